static const Vtx flag_dl_vertices[4] = {
    {{{-200, 0, -200}, 0, {-100, -100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{-200, 0, 200}, 0, {-100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, 200}, 0, {100, 100}, {0xff, 0x00, 0x00, 0xff}}},
    {{{200, 0, -200}, 0, {100, -100}, {0xff, 0x00, 0x00, 0xff}}},
};

const Gfx flag_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(flag_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};
