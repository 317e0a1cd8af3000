const MacroObject cove_area_2_macro_objs[] = {
    MACRO_OBJECT(macro_coin_line_horizontal, 0, 2000, 300, 0),
    MACRO_OBJECT_WITH_BEH_PARAM(macro_box_three_coins, 0, -2000, 300, 0, 0),
    MACRO_OBJECT_END(),
};
