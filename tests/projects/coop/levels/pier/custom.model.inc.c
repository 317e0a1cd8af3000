static const Vtx pier_dl_vertices[4] = {
    {{{-22000, 0, -22000}, 0, {-11000, -11000}, {0x00, 0x00, 0xff, 0xff}}},
    {{{-22000, 0, 22000}, 0, {-11000, 11000}, {0x00, 0x00, 0xff, 0xff}}},
    {{{22000, 0, 22000}, 0, {11000, 11000}, {0x00, 0x00, 0xff, 0xff}}},
    {{{22000, 0, -22000}, 0, {11000, -11000}, {0x00, 0x00, 0xff, 0xff}}},
};

const Gfx pier_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(pier_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};
