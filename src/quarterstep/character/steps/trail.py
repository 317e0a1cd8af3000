"""A trail of the last few classic quarter steps, for debugging. It is not state: nothing in a tick reads it."""

from enum import IntEnum
from typing import NamedTuple

from quarterstep.character.body import Stage
from quarterstep.character.steps.results import Air, Ground, Hang, Water
from quarterstep.numeric.kernels import kernel, outlined
from quarterstep.numeric.records import F32, I32, Array, Point, Record
from quarterstep.numeric.vectors import Vec
from quarterstep.state.body import HEIGHT, Body

TRAIL_LENGTH = 4

Probe = tuple[int, float, int, float]  # A floor, its height, a ceiling and its height.


class StepKind(IntEnum):
    GROUND = 0
    AIR = 1
    WATER = 2
    HANG = 3


class Footprint(Record):
    """One quarter step. The trail is a ring of these."""

    kind: I32
    result: I32
    intended: Point
    reached: Point
    floor: I32
    floor_height: F32
    ceiling: I32
    ceiling_height: F32
    wall: I32


@outlined
@kernel
def note_attempt(stage: Stage, kind: int, intended: tuple[float, float, float], found: Probe, wall: int) -> None:
    """Begin a footprint with where a quarter aims, and what it finds there."""
    row = Footprint.at(stage.trail, stage.trail_count % TRAIL_LENGTH)
    row.kind, row.wall = kind, wall
    row.intended.x, row.intended.y, row.intended.z = intended
    row.floor, row.floor_height, row.ceiling, row.ceiling_height = found


@kernel
def note_result(body: Body, stage: Stage, result: int) -> None:
    """Finish the footprint, if a trail is being kept."""
    if stage.trail:
        row = Footprint.at(stage.trail, stage.trail_count % TRAIL_LENGTH)
        row.result, row.reached.x, row.reached.y, row.reached.z = result, body.x, body.y, body.z
        stage.trail_count += 1


class QuarterStep(NamedTuple):
    """A footprint as Python reads it. Surfaces are those found at the destination, as indices, with -1 for none."""

    kind: str  # `ground`, `air`, `water` or `hang`.
    intended: Vec
    reached: Vec
    result: str  # What the action was told, such as `none`, `hit_wall` or `landed`.
    obstacle: str  # `out_of_bounds`, `ceiling`, `wall`, or empty.
    floor: int
    ceiling: int
    wall: int


_RESULTS = {StepKind.GROUND: Ground, StepKind.AIR: Air, StepKind.WATER: Water, StepKind.HANG: Hang}


def read_trail(memory: Array, count: int) -> list[QuarterStep]:
    """The last of the `count` quarters that have been noted in a ring, oldest first."""
    numbers = range(max(0, count - TRAIL_LENGTH), count)
    return [_describe(Footprint.view(memory, number % TRAIL_LENGTH)) for number in numbers]


def _describe(row: Footprint) -> QuarterStep:
    kind = StepKind(row.kind)
    intended, reached = ((point.x, point.y, point.z) for point in (row.intended, row.reached))
    result = _RESULTS[kind](row.result).name.lower()
    return QuarterStep(kind.name.lower(), intended, reached, result, _obstacle(row), row.floor, row.ceiling, row.wall)


def _obstacle(row: Footprint) -> str:
    if row.floor == -1:
        return "out_of_bounds"
    if row.kind == StepKind.GROUND:
        under_ceiling = row.result == Ground.HIT_WALL and _feet_on_ground(row) + HEIGHT >= row.ceiling_height
    elif row.kind == StepKind.HANG:
        under_ceiling = row.result == Hang.BLOCKED
    else:
        under_ceiling = max(row.intended.y, row.floor_height) + HEIGHT > row.ceiling_height
    return "ceiling" if under_ceiling else "wall" if row.wall >= 0 else ""


def _feet_on_ground(row: Footprint) -> float:
    return row.intended.y if row.intended.y > row.floor_height + 100 else row.floor_height
