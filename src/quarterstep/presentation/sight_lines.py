"""How far back an eye can go from a point and still see it. Thin things and small objects are not in its way."""

import numpy as np

from quarterstep.collision.free.bvh import Part, Triangle
from quarterstep.collision.free.queries import (
    EITHER_SIDE,
    Hit,
    cast_part,
    closest_in_part,
    corners_in_world,
    front_normal,
    prepare_if_near,
    reset,
)
from quarterstep.collision.poses import pose_part
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import Array, Double, address_of
from quarterstep.numeric.vectors import Vec, Vector, along, as_vec, cross, dot, get, length, scale, sub, unit
from quarterstep.world.frame import Frame

CLEARANCE = f64(30)  # Kept between the eye and any surface; more than the near plane's corners need.
SMALL_OBJECT = f64(420)  # The radius up to which a solid object fades, and does not move the camera.

_THIN = f64(130)  # The greatest width and depth of a post or a beam that is ignored.
_DOOR_SPAN, _DOOR_DEPTH = f64(280), f64(65)  # How far from a point of a door, and from its plane, its wall is.
_SIDE_STEPS = 4
_MOST_THIN_THINGS = 4


@wide_kernel
def _is_scenery(space: Space, number: int) -> bool:
    return Part.at(space.parts.rows, number).radius > SMALL_OBJECT


@wide_kernel
def _find_scenery(hit: Hit, space: Space, point: Vec, limit: float) -> bool:
    """The nearest point of it, if that is within a limit."""
    reset(hit, limit)
    for number in range(space.parts.count):
        part = Part.at(space.parts.rows, number)
        if _is_scenery(space, number) and length(sub(get(part.centre), point)) < part.radius + limit:
            if part.stale:
                pose_part(space.parts.rows, number)
            closest_in_part(hit, space.parts, number, point, Trait.CAMERA_PASSES)
    return hit.part >= 0


@wide_kernel
def _is_door(space: Space, found: Hit, up: Vec) -> bool:
    """Whether a small object that a ray has met fills a gap in a wall, with scenery above it and to one side."""
    part, hit = Part.at(space.parts.rows, found.part), Hit.at(Hit.stack(), 0)
    point, side = get(found.point), cross(front_normal(part, Triangle.at(part.triangles, found.slot)), up)
    if length(side) < 0.9 or not _find_scenery(hit, space, along(point, up, _DOOR_SPAN), _DOOR_DEPTH):
        return False
    left, right = along(point, side, _DOOR_SPAN), along(point, side, -_DOOR_SPAN)
    return _find_scenery(hit, space, left, _DOOR_DEPTH) or _find_scenery(hit, space, right, _DOOR_DEPTH)


@wide_kernel
def _cast(hit: Hit, space: Space, start: Vec, way: Vec, limit: float, up: Vec) -> bool:
    """A ray at the scenery, and at doors."""
    trial = Hit.at(Hit.stack(), 0)
    reset(hit, limit)
    for number in range(space.parts.count):
        if not prepare_if_near(space.parts, number, start, way, hit.distance):
            continue
        if not _is_scenery(space, number):
            reset(trial, hit.distance)
            cast_part(trial, space.parts, number, start, way, Trait.CAMERA_PASSES, EITHER_SIDE)
            if trial.part < 0 or not _is_door(space, trial, up):
                continue
        cast_part(hit, space.parts, number, start, way, Trait.CAMERA_PASSES, EITHER_SIDE)
    return hit.part >= 0


@wide_kernel
def _is_broad(part: Part, triangle: Triangle) -> bool:
    a, b, c = corners_in_world(part, triangle)
    longest = max(length(sub(b, a)), max(length(sub(c, b)), length(sub(a, c))))
    return length(cross(sub(b, a), sub(c, a))) > _THIN * longest


@wide_kernel
def _way_round(space: Space, point: Vec, way: Vec, side: Vec, up: Vec) -> float:
    """How far to one side a ray must start to get past what is at a point, and back to its line behind that."""
    hit = Hit.at(Hit.stack(), 0)
    for step in range(1, _SIDE_STEPS + 1):
        aside = _THIN * f64(step) / f64(_SIDE_STEPS)
        before = along(along(point, side, aside), way, -_THIN / 2.0)
        if not _cast(hit, space, before, way, 2.0 * _THIN, up):
            if not _cast(hit, space, along(point, way, 1.5 * _THIN), side, aside, up):
                return aside
    return 1e9


@wide_kernel
def _is_thin(space: Space, point: Vec, way: Vec, up: Vec) -> bool:
    side = unit(cross(way, up))
    for _ in range(2):  # A post, and then a beam.
        one = _way_round(space, point, way, side, up)
        if one <= _THIN and one + _way_round(space, point, way, scale(side, -1.0), up) <= 1.3 * _THIN:
            return length(side) > 0.0
        side = cross(way, side)
    return False


@wide_kernel
def _room(space: Space, start: Vec, span: Vec, up: Vec, clearance: float, thin_things: int) -> float:
    hit, way, reach, passed = Hit.at(Hit.stack(), 0), unit(span), length(span), 0.0
    for count in range(thin_things + 1):
        rest = reach + 3.0 * clearance - passed
        if passed >= reach or not _cast(hit, space, along(start, way, passed), way, rest, up):
            return reach
        part = Part.at(space.parts.rows, hit.part)
        triangle, distance = Triangle.at(part.triangles, hit.slot), passed + hit.distance
        if count == thin_things or _is_broad(part, triangle) or not _is_thin(space, get(hit.point), way, up):
            slant = max(abs(dot(front_normal(part, triangle), way)), 1.0 / 3.0)
            return min(reach, max(distance - clearance / slant, distance / 2.0))
        passed = distance + 1.5 * _THIN
    return reach


@Entry
@wide_kernel
def _rooms(space: int, start: Vec, spans: int, count: int, up: Vec, thin_things: int, rooms: int) -> None:
    for row in range(count):
        span = get(Vector.at(spans, row))
        Double.at(rooms, row).value = _room(Space.at(space, 0), start, span, up, CLEARANCE, thin_things)


@Entry
@wide_kernel
def _one_room(space: int, start: Vec, span: Vec, up: Vec, clearance: float) -> float:
    return _room(Space.at(space, 0), start, span, up, clearance, _MOST_THIN_THINGS)


@Entry
@wide_kernel
def _pushed_clear(address: int, point: Vec) -> Vec:
    space, hit = Space.at(address, 0), Hit.at(Hit.stack(), 0)
    for _ in range(3):  # A corner has three sides.
        if not _find_scenery(hit, space, point, CLEARANCE - 1.0):
            break
        point = along(point, unit(sub(point, get(hit.point))), CLEARANCE - hit.distance)
    return point


class SightLines:
    """For one tick's scenery. `up` tells posts from beams."""

    def __init__(self, frame: Frame, up: Array) -> None:
        frame.layout.need_parts()
        self._address = frame.layout.address
        self._up = as_vec(up)

    def room(self, start: Array, span: Array, clearance: float = CLEARANCE) -> float:
        """How much of a span's length is clear."""
        return float(_one_room.call(self._address, as_vec(start), as_vec(span), self._up, clearance))

    def rooms(self, start: Array, spans: Array, *, heeds_thin: bool = False) -> Array:
        """`room` for an (n, 3) array of spans."""
        thin_things = 0 if heeds_thin else _MOST_THIN_THINGS
        spans, rooms = np.ascontiguousarray(spans), np.empty(len(spans))
        _rooms.call(
            self._address, as_vec(start), address_of(spans), len(spans), self._up, thin_things, address_of(rooms)
        )
        return rooms

    def joins(self, start: Array, end: Array) -> bool:
        """Whether nothing is between two points."""
        span = end - start
        return self.room(start, span, 0) >= float(np.sqrt(span @ span)) - 1e-6

    def pushed_clear(self, point: Array) -> Array:
        """A point, slid away from the surfaces that are nearer than the clearance."""
        return np.array(_pushed_clear.call(self._address, as_vec(point)))
