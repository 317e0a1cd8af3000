#include "levels/pier/header.h"

const LevelScript level_pier_entry[] = {
    INIT_LEVEL(),
    MARIO(MODEL_MARIO, 0x00000001, bhvMario),
    AREA(1, pier_area_1),
        OBJECT(E_MODEL_FLAG, 20000, 0, 300, 0, 0, 0, 0, id_bhvStaticObject),
        OBJECT_EXT(E_MODEL_NONE, 20600, 0, 0, 0, 0, 0, 0, bhvFromLua),
        OBJECT(E_MODEL_NONE, 19000, 0, 0, 0, 0, 0, (3 << 16), id_bhvMessagePanel),
        TERRAIN(pier_area_1_collision),
    END_AREA(),
    MARIO_POS(1, 0, 20000, 0, 0),
    CALL(0, lvl_init_or_update),
    CALL_LOOP(1, lvl_init_or_update),
    CLEAR_LEVEL(),
    EXIT(),
};
