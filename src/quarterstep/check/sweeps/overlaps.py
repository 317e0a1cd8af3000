"""Finds where a floor lies under another that it hides, or close under a ceiling."""

from quarterstep.check.area_geometry import UNREAL
from quarterstep.check.sweeps.columns import (
    Seen,
    Survey,
    add_sample,
    corner_of,
    edge_on_line,
    extent,
    floor_at,
    height,
    is_ground,
    probe,
    span,
    wall_at_legs,
    where_above,
)
from quarterstep.collision.classic.grid import cell_span
from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import Int
from quarterstep.state.body import HEIGHT

LEAST_DEPTH = 2  # Surfaces that are nearer than this count as one.
_CLEARANCE_STRIDE = 16


@wide_kernel
def _beside(surface: Surface, other: Surface) -> bool:
    """Whether an edge of one has all of the other on it or beyond it, as seen from above."""
    for edge in range(3):
        within = False
        for number in range(3):
            corner = corner_of(other, number)
            slope, constant = edge_on_line(surface, edge, False, corner.z)
            within = within or slope * corner.x + constant > 0
        if not within:
            return True
    return False


@wide_kernel
def _sight_hiding(survey: Survey, lower: int, upper: int, z: int, first: int, last: int) -> None:
    """The surface is the hidden floor, and the measure is how far under it the floor that is found lies."""
    floor, hidden = Surface.at(survey.plan.statics, lower), Surface.at(survey.plan.statics, upper)
    deeper_first = height(hidden, first, z) - height(floor, first, z) > height(hidden, last, z) - height(floor, last, z)
    columns = last - first + 1
    for tried in range(columns):
        step = (tried + columns // 4) % columns  # From near the deep end, but clear of the walls that may stand there.
        x = first + step if deeper_first else last - step
        y = height(hidden, x, z)
        found, level = floor_at(survey, x, y, z)
        if found >= 0 and level <= y - LEAST_DEPTH + 0.5:
            row = add_sample(survey, upper, found, x, y, z, y - level)
            row.first, row.last = first, last
            row.flags = Seen.IN_PLAY * (is_ground(survey, upper) and wall_at_legs(survey, x, y, z) < 0)
            return


@wide_kernel
def _sight_squeeze(survey: Survey, lower: int, upper: int, z: int, first: int, last: int) -> None:
    """The surface is the ceiling, and the measure is the least headroom of the run."""
    floor, ceiling = Surface.at(survey.plan.statics, lower), Surface.at(survey.plan.statics, upper)
    least = min(height(ceiling, first, z) - height(floor, first, z), height(ceiling, last, z) - height(floor, last, z))
    columns = last - first + 1
    for tried in range(0, columns, _CLEARANCE_STRIDE):
        x = first + (tried + columns // 2) % columns
        y = height(floor, x, z)
        found, level, above, top = probe(survey, x, y, z)
        if found >= 0 and above >= 0 and abs(level - y) < 1.0 and level + HEIGHT >= top:
            row = add_sample(survey, upper, lower, x, level, z, least)
            row.first, row.last = first, last
            row.flags = Seen.IN_PLAY * (is_ground(survey, lower) and wall_at_legs(survey, x, y, z) < 0)
            return


@wide_kernel
def _sweep_pair(survey: Survey, lower: int, upper: int) -> None:
    floor, other = Surface.at(survey.plan.statics, lower), Surface.at(survey.plan.statics, upper)
    inside = int(survey.plan.bounds) - 1
    (near, far), (other_near, other_far) = extent(floor, True), extent(other, True)
    for z in range(max(max(near, other_near), -inside), min(min(far, other_far), inside) + 1):
        (first, last), (other_first, other_last) = span(floor, False, z), span(other, False, z)
        first, last = max(max(first, other_first), -inside), min(min(last, other_last), inside)
        first, last = where_above(first, last, z, other, floor, LEAST_DEPTH)
        if other.kind == Kind.CEILING:
            first, last = where_above(first, last, z, floor, other, -f64(HEIGHT))
            if first <= last:
                _sight_squeeze(survey, lower, upper, z, first, last)
        elif first <= last:
            _sight_hiding(survey, lower, upper, z, first, last)


@wide_kernel
def _may_meet(floor: Surface, lower: int, other: Surface, upper: int) -> bool:
    if other.traits & UNREAL or other.upper < floor.lower:
        return False
    if other.kind == Kind.CEILING:
        return other.lower <= floor.upper + HEIGHT
    # Fixed and moving floors have lists of their own.
    listed_first = floor.a.y > other.a.y or (floor.a.y == other.a.y and lower < upper)
    return listed_first and not (floor.traits ^ other.traits) & Trait.DYNAMIC


@Entry
@wide_kernel
def sweep_overlaps(address: int, floors: int, count: int, ceilings: bool) -> None:
    """Sight the floors that these floors hide or, with `ceilings`, the ceilings that leave no room over them."""
    survey = Survey.at(address, 0)
    plan, kind = survey.plan, int(Kind.CEILING) if ceilings else int(Kind.FLOOR)
    for number in range(count):
        lower = int(Int.at(floors, number).value)
        floor = Surface.at(plan.statics, lower)
        first_x, last_x, first_z, last_z = cell_span(plan, floor)
        for row in range(first_z, last_z + 1):
            for column in range(first_x, last_x + 1):
                cell = 3 * (row * plan.cells.side + column) + kind
                for place in range(Int.at(plan.cells.starts, cell).value, Int.at(plan.cells.starts, cell + 1).value):
                    upper = int(Int.at(plan.cells.items, place).value)
                    other = Surface.at(plan.statics, upper)
                    if not _may_meet(floor, lower, other, upper):
                        continue
                    other_x, _, other_z, _ = cell_span(plan, other)
                    first_shared = column == max(first_x, other_x) and row == max(first_z, other_z)
                    if first_shared and not (_beside(floor, other) or _beside(other, floor)):
                        _sweep_pair(survey, lower, upper)
