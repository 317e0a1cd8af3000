const Collision hall_seg7_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(4),
    COL_VERTEX(-3000, 0, -3000),
    COL_VERTEX(-3000, 0, 3000),
    COL_VERTEX(3000, 0, 3000),
    COL_VERTEX(3000, 0, -3000),
    COL_TRI_INIT(SURFACE_DEFAULT, 2),
    COL_TRI(0, 1, 2),
    COL_TRI(0, 2, 3),
    COL_TRI_STOP(),
    COL_SPECIAL_INIT(3),
    SPECIAL_OBJECT_WITH_YAW(special_null_start, 0, 0, 0, 0),
    SPECIAL_OBJECT_WITH_YAW(special_level_geo_03, 0, 5, 300, 0),
    SPECIAL_OBJECT_WITH_YAW_AND_PARAM(special_exit, 0, 0, 2500, 128, 1),
    COL_END(),
};

const Collision hall_seg7_collision_plank[] = {
    COL_INIT(),
    COL_VERTEX_INIT(4),
    COL_VERTEX(-200, 0, -200),
    COL_VERTEX(-200, 0, 200),
    COL_VERTEX(200, 0, 200),
    COL_VERTEX(200, 0, -200),
    COL_TRI_INIT(SURFACE_DEFAULT, 2),
    COL_TRI(0, 1, 2),
    COL_TRI(0, 2, 3),
    COL_TRI_STOP(),
    COL_END(),
};

const Trajectory hall_seg7_trajectory[] = {
    TRAJECTORY_POS(0, /*pos*/ 2500, 200, -2500),
    TRAJECTORY_POS(1, /*pos*/ 2500, 800, -1500),
    TRAJECTORY_END(),
};
