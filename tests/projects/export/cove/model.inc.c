Gfx cove_dl_sand_ci4_aligner[] = {gsSPEndDisplayList()};
u8 cove_dl_sand_ci4[] = {
    0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11,
    0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11,
};

u8 cove_dl_sand_pal_rgba16[] = {
    0x00, 0x01, 0xff, 0xc1,
};

Vtx cove_dl_sand_vtx_0[4] = {
    {{{-10000, 0, -10000}, 0, {-5000, -5000}, {0, 127, 0, 255}}},
    {{{-10000, 0, 10000}, 0, {-5000, 5000}, {0, 127, 0, 255}}},
    {{{10000, 0, 10000}, 0, {5000, 5000}, {0, 127, 0, 255}}},
    {{{10000, 0, -10000}, 0, {5000, -5000}, {0, 127, 0, 255}}},
};

Gfx cove_dl_sand_tri_0[] = {
    gsSPVertex(cove_dl_sand_vtx_0 + 0, 4, 0),
    gsSP1Triangle(0, 1, 2, 0),
    gsSP1Triangle(0, 2, 3, 0),
    gsSPEndDisplayList(),
};

Gfx mat_cove_dl_sand[] = {
    gsDPPipeSync(),
    gsDPSetCombineLERP(0, 0, 0, TEXEL0, 0, 0, 0, ENVIRONMENT, 0, 0, 0, TEXEL0, 0, 0, 0, ENVIRONMENT),
    gsSPTexture(65535, 65535, 0, 0, 1),
    gsDPSetTextureLUT(G_TT_RGBA16),
    gsDPSetTextureImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, cove_dl_sand_pal_rgba16),
    gsDPSetTile(0, 0, 0, 256, 5, 0, G_TX_WRAP | G_TX_NOMIRROR, 0, 0, G_TX_WRAP | G_TX_NOMIRROR, 0, 0),
    gsDPLoadTLUTCmd(5, 1),
    gsDPSetTextureImage(G_IM_FMT_CI, G_IM_SIZ_16b, 1, cove_dl_sand_ci4),
    gsDPSetTile(G_IM_FMT_CI, G_IM_SIZ_16b, 0, 0, 7, 0, G_TX_WRAP, 0, 0, G_TX_WRAP, 0, 0),
    gsDPLoadBlock(7, 0, 0, 7, 2048),
    gsDPSetTile(G_IM_FMT_CI, G_IM_SIZ_4b, 1, 0, 0, 0, G_TX_WRAP, 1, 0, G_TX_WRAP, 4, 0),
    gsDPSetTileSize(0, 0, 0, 60, 4),
    gsSPEndDisplayList(),
};

Gfx cove_dl_sand_mesh[] = {
    gsSPDisplayList(mat_cove_dl_sand),
    gsSPDisplayList(cove_dl_sand_tri_0),
    gsDPSetTextureLUT(G_TT_NONE),
    gsSPEndDisplayList(),
};
