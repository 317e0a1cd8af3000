"""What steps are asked and what they answer. The numbers are the reference's."""

from enum import IntEnum

from quarterstep.character.body import heading
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import angle_between
from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import Body, Mark


class Ground(IntEnum):
    LEFT = 0
    NONE = 1
    HIT_WALL = 2


class Air(IntEnum):
    NONE = 0
    LANDED = 1
    HIT_WALL = 2
    GRABBED_LEDGE = 3
    GRABBED_CEILING = 4
    HIT_LAVA = 6


class Water(IntEnum):
    NONE = 0
    HIT_FLOOR = 1
    HIT_CEILING = 2
    CANCELLED = 3
    HIT_WALL = 4


class Hang(IntEnum):
    MOVED = 0
    BLOCKED = 1
    LET_GO = 2


class Grab(IntEnum):
    """What an air step may catch hold of."""

    NOTHING = 0
    LEDGE = 1
    CEILING = 2


@kernel
def wall_on_ground(body: Body) -> int:
    """The result of a move along the ground that ended at the remembered wall, if any. Brushing one is no hit."""
    if body.wall.index < 0 or 0x2AAA <= angle_between(heading(body.wall), body.yaw) <= 0x5555:
        return Ground.NONE
    return Ground.HIT_WALL


@kernel
def wall_in_air(body: Body) -> int:
    """The result of a move through the air that ended at the remembered wall, if any."""
    if body.wall.index < 0:
        return Air.NONE
    if body.wall.traits & Trait.BURNS:
        return Air.HIT_LAVA
    if angle_between(heading(body.wall), body.yaw) > 0x6000:
        body.marks |= Mark.HIT_WALL
        return Air.HIT_WALL
    return Air.NONE
