"""The small general functions that the behaviour scripts of a tree, and of a modder, call."""

from quarterstep.objects.natives import KernelNative, stay_solid
from quarterstep.objects.records import ExtraOp

NATIVES = {
    "cur_obj_rotate_face_angle_using_vel": KernelNative("turn_by_its_spins", ExtraOp.TURN_BY_SPINS),
    "cur_obj_move_using_fvel_and_gravity": KernelNative("fly", ExtraOp.FLY),
    "bhv_init_room": KernelNative("take_room", ExtraOp.TAKE_ROOM),
    "bhv_pole_init": KernelNative("take_pole_height", ExtraOp.TAKE_POLE_HEIGHT),
    "bhv_pole_base_loop": KernelNative("be_a_trunk", ExtraOp.BE_A_TRUNK),
    "load_object_static_model": stay_solid,
}
