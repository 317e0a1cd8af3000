const BehaviorScript bhvBeacon[] = {
    BEGIN(OBJ_LIST_DEFAULT),
    OR_LONG(oFlags, OBJ_FLAG_UPDATE_GFX_POS_AND_ANGLE | (1 << 20)),
    BREAK(),
};
