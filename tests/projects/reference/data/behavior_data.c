const BehaviorScript bhvLamp[] = {
    BEGIN(OBJ_LIST_DEFAULT),
    OR_INT(oFlags, OBJ_FLAG_UPDATE_GFX_POS_AND_ANGLE),
    SET_INT(oAngleVelYaw, LAMP_TURN_RATE),
    BEGIN_LOOP(),
        CALL_NATIVE(cur_obj_rotate_face_angle_using_vel),
    END_LOOP(),
};

const BehaviorScript bhvRaft[] = {
    BEGIN(OBJ_LIST_SURFACE),
    OR_INT(oFlags, OBJ_FLAG_UPDATE_GFX_POS_AND_ANGLE),
    LOAD_COLLISION_DATA(hall_seg7_collision_plank),
    BEGIN_LOOP(),
        CALL_NATIVE(bhv_raft_loop),
    END_LOOP(),
};

const BehaviorScript bhvNeverPlaced[] = {
    BEGIN(OBJ_LIST_DEFAULT),
    LOAD_COLLISION_DATA(nothing_defines_this),
    BREAK(),
};
