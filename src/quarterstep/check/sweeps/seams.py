"""Walks along the edges of walls, to find the points between two of them that neither pushes."""

import math

from quarterstep.check.sweeps.columns import (
    WALL_RADIUS,
    WIDEST_GAP,
    Seen,
    Survey,
    add_sample,
    corner_of,
    distance_from,
    floor_at,
    is_ground,
    wall_at,
)
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.rules import Switch
from quarterstep.numeric.kernels import Entry, f32, f64, wide_kernel
from quarterstep.numeric.records import Int
from quarterstep.numeric.vectors import Vec, along, cross, dot, unit

_SPACING = 4  # Of the points that are tried along an open edge.
_THINNEST = f64(1 / 128)  # A slit that is thinner than this is lost in rounding.
_IN_LINE = 8  # How far from a slit the plane of the wall beyond it may be.
_ALIKE = f64(0.7)  # The least cosine between two walls that are meant as one.
_FLOAT_TRIES = 512
_GOLDEN = f64(0.6180339887498949)


@wide_kernel
def _wall_in_line(survey: Survey, normal: Vec, point: Vec) -> int:
    """A wall that goes on, at a point, from one with this normal; or -1."""
    index = wall_at(survey, point[0], point[1], point[2])
    if index < 0:
        return -1
    wall = Surface.at(survey.plan.statics, index)
    alike = dot(normal, (f64(wall.nx), f64(wall.ny), f64(wall.nz))) > _ALIKE
    return index if alike and abs(distance_from(wall, point[0], point[1], point[2])) <= _IN_LINE else -1


@wide_kernel
def _is_open(survey: Survey, point: Vec, normal: Vec) -> bool:
    """Whether nothing pushes at a point in a wall's plane. HackerSM64's edges reach only forward, counted or not."""
    if wall_at(survey, point[0], point[1], point[2]) >= 0:
        return False
    for number in range(3 if survey.plan.rules.switches & Switch.HACKER else 0):
        x, y, z = along(point, normal, (0.0, 1.0, WALL_RADIUS / 2.0)[number])
        if wall_at(survey, x, y, z) >= 0 or survey.push.x != f32(x) or survey.push.z != f32(z):
            return False
    return True


@wide_kernel
def _lets_legs_by(survey: Survey, feet: Vec, normal: Vec) -> bool:
    """Whether a wall is open at both of the heights that a step tries."""
    x, y, z = feet
    upper = 150.0 if survey.in_air else 60.0
    return _is_open(survey, (x, y + upper, z), normal) and _is_open(survey, (x, y + 30.0, z), normal)


@wide_kernel
def _look_for_slit(survey: Survey, index: int, normal: Vec, point: Vec, outward: Vec) -> None:
    """The measure is the slit's width."""
    x, y, z = along(point, outward, _THINNEST)
    if wall_at(survey, x, y, z) >= 0:
        return
    clear, width, other = _THINNEST, 0.125, -1
    while other < 0:
        width *= 2.0
        if width > WIDEST_GAP:
            return
        other = _wall_in_line(survey, normal, along(point, outward, width))
    for _ in range(8):
        middle = (clear + width) / 2.0
        if _wall_in_line(survey, normal, along(point, outward, middle)) < 0:
            clear = middle
        else:
            width = middle
    x, y, z = along(point, outward, width / 2.0)
    if _is_open(survey, (x, y, z), normal):
        floor, level = floor_at(survey, x + normal[0] * WALL_RADIUS, y, z + normal[2] * WALL_RADIUS)
        passes = is_ground(survey, floor) and y >= level and _lets_legs_by(survey, (x, y, z), normal)
        row = add_sample(survey, index, other, x, y, z, width)
        row.rise, row.flags = max(0.0, y - level), Seen.IN_PLAY * passes


@wide_kernel
def _look_for_rounding(survey: Survey, edge: int, start: Vec, way: Vec) -> None:
    """Points on a shared edge round to one side of it or the other, where each wall's test can round the wrong way."""
    for number in range(1, _FLOAT_TRIES):
        x, y, z = along(start, way, 0.02 + 0.96 * (number * _GOLDEN % 1.0))
        if max(abs(x), abs(z)) < survey.plan.bounds and wall_at(survey, x, y, z) < 0:
            add_sample(survey, edge // 3, edge, x, y, z, 0.0)
            return


@Entry
@wide_kernel
def walk_seams(address: int, edges: int, count: int, shared: bool) -> None:
    """Sight the slits beside open edges. For `shared` ones, sight a point that both walls miss, with the edge."""
    survey = Survey.at(address, 0)
    for place in range(count):
        edge = int(Int.at(edges, place).value)
        wall = Surface.at(survey.plan.statics, edge // 3)
        a, b = corner_of(wall, edge % 3), corner_of(wall, edge % 3 + 1)
        start, way = (f64(a.x), f64(a.y), f64(a.z)), (f64(b.x - a.x), f64(b.y - a.y), f64(b.z - a.z))
        if shared:
            _look_for_rounding(survey, edge, start, way)
            continue
        normal = f64(wall.nx), f64(wall.ny), f64(wall.nz)
        outward, points = unit(cross(way, normal)), 1 + int(math.sqrt(dot(way, way)) / _SPACING)
        for number in range(points):
            _look_for_slit(survey, edge // 3, normal, along(start, way, (number + 0.5) / points), outward)
