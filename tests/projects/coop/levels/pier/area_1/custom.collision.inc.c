const Collision pier_area_1_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(4),
    COL_VERTEX(-22000, 0, -3000),
    COL_VERTEX(-22000, 0, 3000),
    COL_VERTEX(22000, 0, 3000),
    COL_VERTEX(22000, 0, -3000),
    COL_TRI_INIT(SURFACE_DEFAULT, 2),
    COL_TRI(0, 1, 2),
    COL_TRI(0, 2, 3),
    COL_TRI_STOP(),
    COL_END(),
};
