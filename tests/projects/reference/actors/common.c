static const Vtx lamp_dl_vertices[4] = {
    {{{-60, 0, -60}, 0, {-30, -30}, {0xff, 0xff, 0x00, 0xff}}},
    {{{-60, 0, 60}, 0, {-30, 30}, {0xff, 0xff, 0x00, 0xff}}},
    {{{60, 0, 60}, 0, {30, 30}, {0xff, 0xff, 0x00, 0xff}}},
    {{{60, 0, -60}, 0, {30, -30}, {0xff, 0xff, 0x00, 0xff}}},
};

const Gfx lamp_dl[] = {
    gsSPClearGeometryMode(G_LIGHTING),
    gsSPVertex(lamp_dl_vertices, 4, 0),
    gsSP2Triangles(0, 1, 2, 0x0, 0, 2, 3, 0x0),
    gsSPSetGeometryMode(G_LIGHTING),
    gsSPEndDisplayList(),
};
