E_MODEL_FLAG = smlua_model_util_get_id("flag_geo")
LEVEL_PIER = level_register("level_pier_entry", COURSE_NONE, "Pier", "pier", 28000, 0x28, 0x28, 0x28)
smlua_text_utils_dialog_replace(DIALOG_003, 1, 4, 30, 200, ("No fishing."))
