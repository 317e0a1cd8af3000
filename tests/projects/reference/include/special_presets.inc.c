#include "special_presets.h"

static struct SpecialPreset sSpecialObjectPresets[] = {
    { special_null_start, 1, 0x00, MODEL_NONE, NULL },
    { special_level_geo_03, 1, 0x00, MODEL_LEVEL_GEOMETRY_03, bhvStaticObject },
    { special_exit, 2, 0x00, MODEL_NONE, bhvDoorWarp },
};
