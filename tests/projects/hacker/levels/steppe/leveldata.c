static const Vtx steppe_vertices[4] = {
    {{{-14000, 0, -14000}, 0, {-7000, -7000}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{-14000, 0, 14000}, 0, {-7000, 7000}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{14000, 0, 14000}, 0, {7000, 7000}, {0x00, 0x7f, 0x00, 0xff}}},
    {{{14000, 0, -14000}, 0, {7000, -7000}, {0x00, 0x7f, 0x00, 0xff}}},
};

const Gfx steppe_dl[] = {
    gsSPLightColor(LIGHT_1, 0x000000ff),
    gsSPLightColor(LIGHT_2, 0x0000ffff),
    gsSPVertex(steppe_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0),
    gsSPEndDisplayList(),
};

static const Vtx beacon_dl_vertices[4] = {
    {{{-200, 0, -200}, 0, {-100, -100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{-200, 0, 200}, 0, {-100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, 200}, 0, {100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, -200}, 0, {100, -100}, {0xff, 0x00, 0x00, 0xff}}},
};

const Gfx beacon_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(beacon_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};

const Collision steppe_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(4),
    COL_VERTEX(-14000, 0, -14000),
    COL_VERTEX(-14000, 0, 14000),
    COL_VERTEX(14000, 0, 14000),
    COL_VERTEX(14000, 0, -14000),
    COL_TRI_INIT(SURFACE_DEFAULT, 2),
    COL_TRI(0, 1, 2),
    COL_TRI(0, 2, 3),
    COL_TRI_STOP(),
    COL_END(),
};
