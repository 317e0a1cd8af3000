"""What the sweeps share: exact spans of columns, the surfaces in a column, and the list of samples.

A line is a row of columns along x at some z, or with `along_z` a row along z at some x.
"""

import math
from enum import IntEnum

from quarterstep.check.area_geometry import LEAST_GROUND_NORMAL, UNREAL
from quarterstep.collision.classic.grid import Grid, list_number, surface_at
from quarterstep.collision.classic.pushes import Push
from quarterstep.collision.classic.queries import find_ceiling, find_floor, find_square_walls, find_walls
from quarterstep.collision.classic.surfaces import Corner, Kind, Surface
from quarterstep.collision.rules import ceiling_search_height
from quarterstep.collision.surface_types import DEADLY, Trait
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.numeric.records import F32, I32, I64, Address, Int, Record

FAR = 1 << 20  # Beyond any classic level.
STEP_UP, STEP_DOWN = 78, 100  # A walk goes on over floors within these of the feet.
WIDEST_GAP = 32  # Anything wider was left on purpose.
WALL_RADIUS = 50


class Seen(IntEnum):
    """The bits of a sample's flags."""

    IN_PLAY = 1  # The character can come here from ground, and no wall keeps it away.
    ENCLOSED = 2  # The gap is narrow along both axes.


class Sample(Record):
    """A point at which a fault shows. It stands for the columns from `first` to `last` along x."""

    surface: I32
    other: I32
    x: F32
    y: F32
    z: F32
    first: I32
    last: I32
    measure: F32  # A width, a depth or a height, as the sweep says.
    rise: F32  # Above the ground.
    flags: I32
    from_x: I32  # For a step that was stopped, the column that it came from.
    from_z: I32


class Survey(Record):
    plan: Grid  # Every triangle, as if it were fixed. It answers questions of geometry.
    real: Address  # The world's own grid, which answers as in play.
    samples: Address
    count: I64  # Past the capacity, samples are only counted.
    capacity: I64
    push: Push
    in_air: I32  # Whether walls are tried as an air step does, which matters where the others are rounded.


@wide_kernel
def add_sample(survey: Survey, surface: int, other: int, x: float, y: float, z: float, measure: float) -> Sample:
    row = Sample.at(survey.samples, min(survey.count, survey.capacity))
    survey.count += 1
    row.surface, row.other, row.x, row.y, row.z = surface, other, x, y, z
    row.first, row.last, row.measure, row.rise, row.flags = int(x), int(x), measure, 0.0, 0
    return row


@wide_kernel
def corner_of(surface: Surface, number: int) -> Corner:
    """Corner 0, 1 or 2; and 3 is corner 0 again."""
    if number == 1:
        return surface.b
    return surface.c if number == 2 else surface.a


@wide_kernel
def edge_on_line(surface: Surface, edge: int, along_z: bool, line: int) -> tuple[int, int]:
    """An edge's test, without overflow, as a slope and a constant. Inside the edge it is not negative."""
    # A ceiling runs the other way round, as seen from above.
    backward = int(surface.kind != Kind.FLOOR)
    start, end = corner_of(surface, edge + backward), corner_of(surface, edge + 1 - backward)
    dx, dz = int(end.x) - int(start.x), int(end.z) - int(start.z)
    constant = int(start.z) * dx - int(start.x) * dz
    return (-dx, constant + dz * line) if along_z else (dz, constant - dx * line)


@wide_kernel
def where_positive(first: int, last: int, slope: float, constant: float) -> tuple[int, int]:
    """The part of a span in which slope * column + constant is not negative. It is exact for an edge's integers."""
    if slope == 0.0:
        return (first, last) if constant >= 0.0 else (FAR, -FAR)
    limit = int(math.floor(max(-f64(FAR), min(constant / abs(slope), f64(FAR)))))
    return (max(first, -limit), last) if slope > 0.0 else (first, min(last, limit))


@wide_kernel
def span(surface: Surface, along_z: bool, line: int) -> tuple[int, int]:
    """The first and last column of a line that a floor or a ceiling covers. The span can be empty."""
    first, last = -FAR, FAR
    for edge in range(3):
        slope, constant = edge_on_line(surface, edge, along_z, line)
        first, last = where_positive(first, last, slope, constant)
    return first, last


@wide_kernel
def extent(surface: Surface, along_z: bool) -> tuple[int, int]:
    a, b, c = (surface.a.z, surface.b.z, surface.c.z) if along_z else (surface.a.x, surface.b.x, surface.c.x)
    return min(a, min(b, c)), max(a, max(b, c))


@wide_kernel
def height(surface: Surface, x: int, z: int) -> float:
    across = f64(x - surface.a.x) * surface.nx + f64(z - surface.a.z) * surface.nz
    return surface.a.y - across / surface.ny


@wide_kernel
def where_above(first: int, last: int, z: int, upper: Surface, lower: Surface, least: float) -> tuple[int, int]:
    """The part of a span along x in which one surface is at least so far above another."""
    constant = height(upper, 0, z) - height(lower, 0, z)
    slope = f64(lower.nx) / lower.ny - f64(upper.nx) / upper.ny
    return where_positive(first, last, slope, constant - least)


@wide_kernel
def candidates(plan: Grid, kind: int, x: int, z: int) -> tuple[int, int]:
    """The places, for `candidate`, of the surfaces of a kind that may be in a column's fine cell."""
    if max(abs(x), abs(z)) >= plan.bounds:
        return 0, 0
    number = list_number(plan.fine, plan.bounds, kind, x, z)
    return Int.at(plan.fine.starts, number).value, Int.at(plan.fine.starts, number + 1).value


@wide_kernel
def candidate(plan: Grid, place: int) -> int:
    return Int.at(plan.fine.items, place).value


@wide_kernel
def _covers(surface: Surface, x: int, z: int) -> bool:
    for edge in range(3):
        slope, constant = edge_on_line(surface, edge, False, z)
        if slope * x + constant < 0:
            return False
    return True


@wide_kernel
def nearest(plan: Grid, kind: int, x: int, y: float, z: int, way: int) -> tuple[int, float]:
    """The nearest floor or ceiling above (`way` is 1) or below (-1) a point, whatever the order of the lists."""
    found, distance = -1, f64(FAR)
    start, end = candidates(plan, kind, x, z)
    for place in range(start, end):
        index = candidate(plan, place)
        surface = Surface.at(plan.statics, index)
        if not surface.traits & UNREAL and _covers(surface, x, z):
            away = way * (height(surface, x, z) - y)
            if 0.0 <= away < distance:
                found, distance = index, away
    return found, y + way * distance


@wide_kernel
def floor_at(survey: Survey, x: float, y: float, z: float) -> tuple[int, float]:
    index, level = find_floor(Grid.at(survey.real, 0), x, y, z, Trait.CAMERA_ONLY, False)
    return index, level


@wide_kernel
def probe(survey: Survey, x: int, y: float, z: int) -> tuple[int, float, int, float]:
    """The floor and the ceiling, with their heights, that a step to a point meets."""
    floor, level = floor_at(survey, x, y, z)
    real = Grid.at(survey.real, 0)
    ceiling, top = find_ceiling(real, x, ceiling_search_height(real.rules.switches, level, y), z, Trait.CAMERA_ONLY)
    return floor, level, ceiling, top


@wide_kernel
def wall_at(survey: Survey, x: float, y: float, z: float) -> int:
    """A wall that pushes a point, or -1."""
    if survey.in_air:
        find_square_walls(Grid.at(survey.real, 0), survey.push, x, y, z, WALL_RADIUS, Trait.CAMERA_ONLY)
    else:
        find_walls(Grid.at(survey.real, 0), survey.push, x, y, z, WALL_RADIUS, Trait.CAMERA_ONLY)
    return survey.push.last


@wide_kernel
def wall_at_legs(survey: Survey, x: float, y: float, z: float) -> int:
    """A wall at either of the heights that a ground step tries."""
    wall = wall_at(survey, x, y + 60.0, z)
    return wall if wall >= 0 else wall_at(survey, x, y + 30.0, z)


@wide_kernel
def distance_from(wall: Surface, x: float, y: float, z: float) -> float:
    return wall.nx * x + wall.ny * y + wall.nz * z + wall.offset


@wide_kernel
def is_ground(survey: Survey, floor: int) -> bool:
    if floor < 0:
        return False
    surface = surface_at(survey.plan, floor)
    return surface.ny >= LEAST_GROUND_NORMAL and not surface.traits & DEADLY
