const MacroObject hall_seg7_macro_objs[] = {
    MACRO_OBJECT(macro_yellow_coin_1, 0, 0, 0, 700),
    MACRO_OBJECT(macro_ring_of_coins, 0, -1500, 200, 1500),
    MACRO_OBJECT_WITH_BHV_PARAM(macro_lamp, 90, 1500, 0, 1500, 0),
    MACRO_OBJECT_END(),
};
