static const Vtx isle_dl_vertices[4] = {
    {{{-1500, 0, -1500}, 0, {-750, -750}, {0x00, 0xff, 0x00, 0xff}}},
    {{{-1500, 0, 1500}, 0, {-750, 750}, {0x00, 0xff, 0x00, 0xff}}},
    {{{1500, 0, 1500}, 0, {750, 750}, {0x00, 0xff, 0x00, 0xff}}},
    {{{1500, 0, -1500}, 0, {750, -750}, {0x00, 0xff, 0x00, 0xff}}},
};

const Gfx isle_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(isle_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};

const Collision isle_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(4),
    COL_VERTEX(-1500, 0, -1500),
    COL_VERTEX(-1500, 0, 1500),
    COL_VERTEX(1500, 0, 1500),
    COL_VERTEX(1500, 0, -1500),
    COL_TRI_INIT(SURFACE_DEFAULT, 2),
    COL_TRI(0, 1, 2),
    COL_TRI(0, 2, 3),
    COL_TRI_STOP(),
    COL_END(),
};
