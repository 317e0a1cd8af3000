enum SpecialPresets { special_null_start, special_level_geo_03 = 0x65, special_exit = 0x80 };
