#include <ultra64.h>
#include "sm64.h"
#include "levels/cove/header.h"

/* Fast64 begin persistent block [scripts] */
/* Fast64 end persistent block [scripts] */

const LevelScript level_cove_entry[] = {
    INIT_LEVEL(),
    JUMP_LINK(script_func_global_1),
    SCROLL_TEXTURES(3),
    MARIO(MODEL_MARIO, 0x00000001, bhvMario),
    AREA(2, cove_area_2),
        WARP_NODE(0x0A, LEVEL_COVE, 0x02, 0x0A, WARP_NO_CHECKPOINT),
        OBJECT(MODEL_NONE, 0, 0, 0, 0, 0, 0, (0x0A << 16), bhvInstantActiveWarp),
        OBJECT(MODEL_GOOMBA, 9000, 0, 0, 0, 0, 0, 0x00000000, bhvGoomba),
        OBJECT(MODEL_KITE, -900, 0, 900, 0, 0, 0, 0x00000000, bhvKite),
        MARIO_POS(0x02, 0, 0, 0, 0),
        TERRAIN(cove_area_2_collision),
        MACRO_OBJECTS(cove_area_2_macro_objs),
        TERRAIN_TYPE(TERRAIN_SAND),
    END_AREA(),
    MARIO_POS(0x02, 0, 0, 0, 0),
    CALL(0, lvl_init_or_update),
    CALL_LOOP(1, lvl_init_or_update),
    CLEAR_LEVEL(),
    EXIT(),
};
