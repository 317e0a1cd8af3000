// The written start is over a death plane, dying leads to a level by its number, and a Lua behaviour is solid.
const Collision bob_collision[] = {
    COL_INIT(), COL_VERTEX_INIT(6),
    COL_VERTEX(-8000, -3000, -8000), COL_VERTEX(0, -3000, 8000), COL_VERTEX(8000, -3000, -8000),
    COL_VERTEX(1000, 0, -1000), COL_VERTEX(2000, 0, 1000), COL_VERTEX(3000, 0, -1000),
    COL_TRI_INIT(SURFACE_DEATH_PLANE, 1), COL_TRI(0, 1, 2),
    COL_TRI_INIT(SURFACE_DEFAULT, 1), COL_TRI(3, 4, 5),
    COL_TRI_STOP(), COL_END(),
};

const Collision raft_collision[] = {
    COL_INIT(), COL_VERTEX_INIT(3),
    COL_VERTEX(-300, 0, -300), COL_VERTEX(0, 0, 300), COL_VERTEX(300, 0, -300),
    COL_TRI_INIT(SURFACE_DEFAULT, 1), COL_TRI(0, 1, 2),
    COL_TRI_STOP(), COL_END(),
};

const LevelScript level_bob_entry[] = {
    INIT_LEVEL(),
    AREA(1, NULL),
        TERRAIN(bob_collision),
        OBJECT(0, 2000, 100, 0, 0, 0, 0, 0x000A0000, id_bhvAirborneWarp),
        OBJECT(0, 0, -400, 0, 0, 0, 0, 0, id_bhvRaft),
        WARP_NODE(10, 9, 1, 10, 0),
        WARP_NODE(241, 24, 1, 10, 0),
    END_AREA(),
    MARIO_POS(1, 0, 0, 0, 0),
    CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), CLEAR_LEVEL(), EXIT(),
};
