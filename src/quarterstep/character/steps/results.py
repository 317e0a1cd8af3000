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
    HIT_CEILING = 7  # HackerSM64's, on the way down. No action heeds it.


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
def brushes(body: Body, wall_heading: int) -> bool:
    """Whether a character on the ground goes more along a wall than into it or out of it."""
    return 0x2AAA <= angle_between(wall_heading, body.yaw) <= 0x5555


@kernel
def is_head_on(body: Body, wall_heading: int) -> bool:
    return angle_between(wall_heading, body.yaw) > 0x6000


@kernel
def wall_on_ground(body: Body) -> int:
    """The result of a move along the ground that ended at the remembered wall, if any. Brushing one is no hit."""
    if body.wall.index < 0 or brushes(body, heading(body.wall)):
        return Ground.NONE
    return Ground.HIT_WALL


@kernel
def wall_in_air(body: Body) -> int:
    """The result of a move through the air that ended at the remembered wall, if any."""
    if body.wall.index < 0:
        return Air.NONE
    if body.wall.traits & Trait.BURNS:
        return Air.HIT_LAVA
    if is_head_on(body, heading(body.wall)):
        body.marks |= Mark.HIT_WALL
        return Air.HIT_WALL
    return Air.NONE
