"""Walks along the edges at which floors and ceilings end, to find what a step across them meets.

A line of columns cannot leave a floor, or come under a ceiling, without crossing such an edge.
"""

import math

from quarterstep.check.area_geometry import UNREAL
from quarterstep.check.sweeps.columns import (
    FAR,
    STEP_DOWN,
    STEP_UP,
    WIDEST_GAP,
    Seen,
    Survey,
    add_sample,
    candidate,
    candidates,
    corner_of,
    edge_on_line,
    floor_at,
    height,
    is_ground,
    nearest,
    span,
    wall_at_legs,
    where_positive,
)
from quarterstep.check.sweeps.exposure import try_entering
from quarterstep.collision.classic.grid import Grid
from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import Int

Step = tuple[int, int, int, int]  # A column's x and z, and the way to its neighbour.


@wide_kernel
def _to_floor(plan: Grid, step: Step, lowest: float, highest: float, reach: int) -> tuple[int, int]:
    """How many columns on there is a floor between two heights, and which. Past `reach` there is none."""
    x, z, dx, dz = step
    along_z, way = dz != 0, dx + dz
    line, here = (x, z) if along_z else (z, x)
    found, distance = -1, reach + 1
    for ahead in range(0, reach + WIDEST_GAP, WIDEST_GAP):  # No fine cell is narrower than that.
        start, end = candidates(plan, Kind.FLOOR, x + dx * min(ahead, reach), z + dz * min(ahead, reach))
        for place in range(start, end):
            index = candidate(plan, place)
            floor = Surface.at(plan.statics, index)
            if floor.upper < lowest or floor.lower > highest or floor.traits & UNREAL:
                continue
            first, last = span(floor, along_z, line)
            away = first - here if way > 0 else here - last
            if (
                first <= last
                and 0 < away < distance
                and lowest <= height(floor, x + dx * away, z + dz * away) <= highest
            ):
                found, distance = index, away
    return distance, found


@wide_kernel
def _look_for_gap(survey: Survey, surface: int, floor: int, level: float, step: Step, reach: int) -> None:
    """The step is from the first column past a floor's edge. The measure is the gap's width."""
    x, z, dx, dz = step
    below, depth = nearest(survey.plan, Kind.FLOOR, x, level + STEP_UP, z, -1)
    if depth >= level - STEP_DOWN:
        return
    if survey.plan.rules.switches and floor_at(survey, x, level, z)[1] >= level - STEP_DOWN:
        return  # A fork's floor can reach past its true edge.
    # A column with no floor at all is a wall, so it is a fault even on the way to a far lower floor.
    lowest, highest = -f64(FAR) if below < 0 else level - STEP_DOWN, level + STEP_UP
    width, other = _to_floor(survey.plan, step, lowest, highest, reach)
    if other < 0:
        return
    shielded = wall_at_legs(survey, x, level, z) >= 0
    if shielded and nearest(survey.plan, Kind.FLOOR, x, highest, z, 1)[0] >= 0:
        return  # The inside of a thin wall.
    left = _to_floor(survey.plan, (x, z, dz, dx), lowest, highest, reach)[0]
    across = left + _to_floor(survey.plan, (x, z, -dz, -dx), lowest, highest, reach)[0] - 1
    row = add_sample(survey, surface, other, x, level, z, min(width, across))
    row.flags = Seen.ENCLOSED * (across <= WIDEST_GAP) + Seen.IN_PLAY * (is_ground(survey, floor) and not shielded)


@wide_kernel
def _leave_floor(survey: Survey, surface: int, y: float, step: Step, gaps: bool, reach: int) -> None:
    """The step is from the last column inside an edge, which is at about the height y."""
    plan, (x, z, dx, dz) = survey.plan, step
    floor, level = nearest(plan, Kind.FLOOR, x, y + STEP_UP, z, -1)
    if level < y - STEP_DOWN:
        return
    if gaps:
        _look_for_gap(survey, surface, floor, level, (x + dx, z + dz, dx, dz), reach)
        return
    ceiling, under = nearest(plan, Kind.CEILING, x + dx, level, z + dz, -1)
    if ceiling >= 0 and under > nearest(plan, Kind.FLOOR, x + dx, level + STEP_UP, z + dz, -1)[1]:
        try_entering(survey, x + dx, level, z + dz, x, z)


@wide_kernel
def _come_over_ceiling(survey: Survey, y: float, step: Step) -> None:
    plan, (x, z, dx, dz) = survey.plan, step
    ceiling, level = nearest(plan, Kind.CEILING, x, y + STEP_UP, z, -1)
    if ceiling < 0:
        return
    top, cover = nearest(plan, Kind.FLOOR, x, level - 1.0, z, 1)
    # The next floor up is the ceiling's own top, unless another solid's underside comes first.
    if top < 0 or nearest(plan, Kind.CEILING, x, level + 1.0, z, 1)[1] <= cover + 1.0:
        try_entering(survey, x, level + 1.0, z, x + dx, z + dz)


@wide_kernel
def _walk(survey: Survey, index: int, edge: int, along_z: bool, gaps: bool) -> None:
    surface, inside = Surface.at(survey.plan.statics, index), int(survey.plan.bounds) - 1
    start, end = corner_of(surface, edge), corner_of(surface, edge + 1)
    first, last = (int(start.x), int(end.x)) if along_z else (int(start.z), int(end.z))
    if first == last:
        return
    # A line takes more columns to cross a slanted gap. The lines along the other axis take the fewer past 45 degrees.
    run_x, run_z = abs(f64(end.x) - f64(start.x)), abs(f64(end.z) - f64(start.z))
    reach = int(WIDEST_GAP * math.sqrt(run_x * run_x + run_z * run_z) / max(run_x, run_z))
    for line in range(max(min(first, last), -inside), min(max(first, last), inside) + 1):
        slope, constant = edge_on_line(surface, edge, along_z, line)
        low, high = where_positive(-FAR, FAR, slope, constant)
        column, way = (low, -1) if slope > 0 else (high, 1)
        y = start.y + f64(end.y - start.y) * (line - first) / (last - first)
        step = (line, column, 0, way) if along_z else (column, line, way, 0)
        if surface.kind == Kind.FLOOR:
            _leave_floor(survey, index, y, step, gaps, reach)
        else:
            _come_over_ceiling(survey, y, step)


@Entry
@wide_kernel
def walk_rims(address: int, edges: int, count: int, gaps: bool) -> None:
    """Sight the narrow gaps beside edges or, without `gaps`, the ceilings that bar the way from above."""
    survey = Survey.at(address, 0)
    for place in range(2 * count):
        edge = int(Int.at(edges, place // 2).value)
        _walk(survey, edge // 3, edge % 3, place % 2 == 1, gaps)
