const LevelScript level_main_scripts_entry[] = {
    LOAD_MODEL_FROM_GEO(MODEL_LAMP, lamp_geo),
    EXIT(),
};
