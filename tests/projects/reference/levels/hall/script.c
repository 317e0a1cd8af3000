#include "sm64.h"

static const LevelScript furniture[] = {
    OBJECT(MODEL_PLANK, 1500, 300, 0, 0, 0, 0, BPARAM2(1), bhvSeesawPlatform),
    OBJECT(MODEL_PLANK, -1500, 300, 0, 0, 0, 0, 0, bhvRaft),
    OBJECT(MODEL_PLANK, 0, 0, 0, 0, 0, 0, 0, bhvPlatformOnTrack),
    OBJECT(MODEL_NONE, 600, 50, -600, 0, 0, 0, BPARAM2(DIALOG_007), bhvMessagePanel),
#ifdef VERSION_JP
    OBJECT(MODEL_NONE, 0, 0, 0, 0, 0, 0, 0, bhvOnlyInJapan),
#endif
    OBJECT_WITH_ACTS(MODEL_NONE, 0, 900, 900, 0, 0, 0, 0, bhv1Up, ACT_2 | ACT_3),
    RETURN(),
};

const LevelScript level_hall_entry[] = {
    INIT_LEVEL(),
    LOAD_MIO0(/*seg*/ 0x07, _hall_segment_7SegmentRomStart, _hall_segment_7SegmentRomEnd),
    LOAD_MODEL_FROM_GEO(MODEL_HALL_RUG, hall_rug_geo),
    LOAD_MODEL_FROM_GEO(MODEL_PLANK, hall_plank_geo),
    MARIO(MODEL_MARIO, 0x00000001, bhvMario),
    AREA(/*index*/ 1, hall_geo),
        JUMP_LINK(furniture),
        OBJECT(MODEL_NONE, -800, 0, -800, 0, 0, 0, BPARAM2(0x32), bhvInstantActiveWarp),
        OBJECT(MODEL_NONE, 0, 0, -2000, 0, 0, 0, BPARAM2(0x0B), bhvWarpPipe),
        WARP_NODE(0x32, LEVEL_HALL, 1, 0x32, WARP_NO_CHECKPOINT),
        WARP_NODE(0x0B, LEVEL_ISLE, 1, 0x0A, WARP_NO_CHECKPOINT),
        WARP_NODE(0x01, LEVEL_ISLE, 1, 0x01, WARP_NO_CHECKPOINT),
        TERRAIN(hall_seg7_collision),
        MACRO_OBJECTS(hall_seg7_macro_objs),
    END_AREA(),
    MARIO_POS(1, 0, 0, 0, 0),
    CALL(0, lvl_init_or_update),
    CALL_LOOP(1, lvl_init_or_update),
    CLEAR_LEVEL(),
    EXIT(),
};
