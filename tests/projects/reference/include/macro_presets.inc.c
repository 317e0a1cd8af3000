#include "macro_presets.h"

static struct MacroPreset sMacroObjectPresets[] = {
    { bhvYellowCoin, MODEL_NONE, 0 },
    { bhvCoinFormation, MODEL_NONE, 2 },
    { bhvLamp, MODEL_LAMP, 0 },
};
