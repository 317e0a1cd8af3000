static const Lights1 hall_lights = gdSPDefLights1(0x7f, 0x7f, 0x7f, 0xff, 0xff, 0xff, 0x28, 0x28, 0x28);

static const Vtx hall_vertices[4] = {
    {{{-3000, 0, -3000}, 0, {-1500, -1500}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{-3000, 0, 3000}, 0, {-1500, 1500}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{3000, 0, 3000}, 0, {1500, 1500}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{3000, 0, -3000}, 0, {1500, -1500}, {0x00, 0x7f, 0x00, 0xff}}},
};

const Gfx hall_floor_dl[] = {
    gsDPPipeSync(),
    gsDPSetCombineMode(G_CC_MODULATERGB, G_CC_MODULATERGB),
    gsSPTexture(0xFFFF, 0xFFFF, 0, G_TX_RENDERTILE, G_ON),
    gsDPLoadTextureBlock(hall_texture, G_IM_FMT_RGBA, G_IM_SIZ_16b, 32, 32, 0, G_TX_WRAP, G_TX_WRAP, 5, 5, 0, 0),
    gsSPLight(&hall_lights.l, 1),
    gsSPLight(&hall_lights.a, 2),
    gsSPVertex(hall_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsDPSetCombineMode(G_CC_SHADE, G_CC_SHADE),
    gsSPEndDisplayList(),
};

static const Vtx hall_rug_dl_vertices[4] = {
    {{{-200, 0, -200}, 0, {-100, -100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{-200, 0, 200}, 0, {-100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, 200}, 0, {100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, -200}, 0, {100, -100}, {0xff, 0x00, 0x00, 0xff}}},
};

const Gfx hall_rug_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(hall_rug_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};
