"""The small general functions that the behaviour scripts of a tree, and of a modder, call."""

from typing import Any

from quarterstep.objects import slots
from quarterstep.objects.natives import stay_solid
from quarterstep.objects.object import Object
from quarterstep.script.instructions import wrapped
from quarterstep.script.names import FIELDS

_SPINS = FIELDS["oAngleVelPitch"]


def turn_by_its_spins(thing: Object, world: Any) -> None:
    ints = thing._ints
    for axis in range(3):
        ints[slots.FACE_ANGLES + axis] = wrapped(ints[slots.FACE_ANGLES + axis] + ints[_SPINS + axis], "s32")


def fly(thing: Object, world: Any) -> None:
    """By its speed and its gravity, through anything."""
    thing["oVelY"] += thing["oGravity"]
    thing.move(thing.speed, up=thing.vertical_speed)


def take_room(thing: Object, world: Any) -> None:
    thing._ints[slots.ROOM] = thing._pool.host.room_at(thing.position) or -1


def take_pole_height(thing: Object, world: Any) -> None:
    thing._floats[slots.HITBOX + 1] = 10 * thing["oBhvParams2ndByte"]


def do_nothing(thing: Object, world: Any) -> None:
    """For a function that only nudges the character away from a pole."""


NATIVES = {
    "cur_obj_rotate_face_angle_using_vel": turn_by_its_spins,
    "cur_obj_move_using_fvel_and_gravity": fly,
    "bhv_init_room": take_room,
    "bhv_pole_init": take_pole_height,
    "bhv_pole_base_loop": do_nothing,
    "load_object_static_model": stay_solid,
}
