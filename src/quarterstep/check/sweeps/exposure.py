"""Finds the columns of ceilings that no floor covers, and whether the character can run into them."""

from quarterstep.check.area_geometry import UNREAL
from quarterstep.check.sweeps.columns import (
    Seen,
    Survey,
    add_sample,
    candidate,
    candidates,
    extent,
    height,
    is_ground,
    probe,
    span,
    wall_at_legs,
    where_above,
)
from quarterstep.collision.classic.grid import Grid, surface_at
from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import Int
from quarterstep.state.body import HEIGHT

_MOST_WALLS = 12  # That are climbed past, one over another.
_HIDDEN = -1  # A floor hides a ceiling from steps even when it is this far above it.


@wide_kernel
def try_entering(survey: Survey, x: int, y: float, z: int, from_x: int, from_z: int) -> None:
    """Sight a step between columns that a ceiling under the feet stops, at the first height from y that has no wall.

    The other surface is the floor that the step comes from, and the measure is the ceiling's height.
    """
    for _ in range(_MOST_WALLS):
        wall = wall_at_legs(survey, x, y, z)
        if wall < 0:
            break
        y = max(y, f64(surface_at(survey.plan, wall).upper) - 30.0) + 1.0
    floor, _level, ceiling, top = probe(survey, x, y, z)
    if wall >= 0 or floor < 0 or ceiling < 0 or top > y:
        return
    ground, level, _ceiling, room = probe(survey, from_x, y, from_z)
    if ground < 0 or max(y, level) + HEIGHT >= room:
        return
    row = add_sample(survey, ceiling, ground, x, y, z, top)
    row.rise, row.flags = max(0.0, y - level), Seen.IN_PLAY * is_ground(survey, ground)
    row.from_x, row.from_z = from_x, from_z


@wide_kernel
def _run_from(plan: Grid, ceiling: Surface, x: int, z: int) -> tuple[bool, int]:
    """Whether a floor covers a column of a ceiling, and a later column up to which that stays so."""
    bare_to = x | ((1 << int(plan.fine.shift)) - 1)
    start, end = candidates(plan, Kind.FLOOR, x, z)
    for place in range(start, end):
        floor = Surface.at(plan.statics, candidate(plan, place))
        if floor.upper < ceiling.lower or floor.traits & UNREAL:
            continue
        first, last = span(floor, False, z)
        first, last = where_above(max(first, x), last, z, floor, ceiling, _HIDDEN)
        if first <= last:
            if first == x:
                return True, last
            bare_to = min(bare_to, first - 1)
    return False, bare_to


@wide_kernel
def _sweep_line(survey: Survey, index: int, z: int, entries: bool) -> None:
    ceiling, inside = Surface.at(survey.plan.statics, index), int(survey.plan.bounds) - 1
    first, last = span(ceiling, False, z)
    first, last = max(first, -inside), min(last, inside)
    x = bare_from = first
    while bare_from <= last:
        covered, end = _run_from(survey.plan, ceiling, x, z) if x <= last else (True, x)
        if covered and bare_from < x:
            if entries:
                for column, before in ((bare_from, bare_from - 1), (x - 1, x)):
                    if first <= before <= last:
                        try_entering(survey, column, height(ceiling, column, z) + 1.0, z, before, z)
            else:
                middle = (bare_from + x - 1) // 2
                row = add_sample(survey, index, -1, middle, height(ceiling, middle, z) + 1.0, z, 0.0)
                row.first, row.last = bare_from, x - 1
        x = min(end, last) + 1
        if covered:
            bare_from = x


@Entry
@wide_kernel
def sweep_ceilings(address: int, ceilings: int, count: int, entries: bool) -> None:
    """Sight each run of bare columns or, with `entries`, the steps into them from the same ceiling's covered part."""
    survey = Survey.at(address, 0)
    inside = int(survey.plan.bounds) - 1
    for place in range(count):
        index = int(Int.at(ceilings, place).value)
        first, last = extent(Surface.at(survey.plan.statics, index), True)
        for z in range(max(first, -inside), min(last, inside) + 1):
            _sweep_line(survey, index, z, entries)
