"""What each shape of field answers at a point: whether it applies, the direction of its pull, and a distance."""

import math
from enum import IntEnum

from quarterstep.collision.free.queries import share_along
from quarterstep.numeric.kernels import f64, sqrt, wide_kernel
from quarterstep.numeric.portable import arctangent
from quarterstep.numeric.records import F64, I32, Address, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    Vector,
    along,
    clamp,
    dot,
    flatten,
    get,
    length,
    scale,
    sub,
    unit,
    unmap_point,
)

Answer = tuple[bool, Vec, float]

_TINY = f64(0.001)  # Shorter vectors have no direction.


class Shape(IntEnum):
    POINT = 0
    CUBE = 1
    RING = 2
    SEGMENT = 3
    WIRE = 4
    CONE = 5
    PARALLEL_SPHERE = 6
    PARALLEL_BOX = 7
    PARALLEL_CYLINDER = 8


class Region(IntEnum):
    """The optional regions of a shape. A cube has instead a bit for each face: +x, -x, +y, -y, +z, -z."""

    BELOW = 1
    INNER = 2
    OUTER = 4
    START = 8
    END = 16


class FieldRow(Record):
    """A field where it was placed. In `frame`, y is the axis, z starts a sector and x is a quarter turn into it."""

    frame: Affine  # Orthonormal.
    half: Vector  # A box's half extents along the frame's axes.
    up: Vector
    radius: F64
    width: F64
    height: F64
    top_cut: F64
    sector: F64  # Radians.
    base_distance: F64
    range: F64
    distant: F64
    points: Address
    point_count: I32
    form: I32
    regions: I32
    distance_axis: I32
    priority: I32
    types: I32
    inverse: I32
    host: I32  # A part, or -1.
    active: I32


@wide_kernel
def _outside() -> Answer:
    return False, (0.0, 0.0, 0.0), 0.0


@wide_kernel
def _toward(target: Vec, point: Vec, on_it: Vec) -> Answer:
    """The pull toward a target; `on_it` is the direction for a point that has arrived."""
    gap = sub(target, point)
    distance = length(gap)
    return True, scale(gap, 1.0 / distance) if distance > _TINY else on_it, distance


@wide_kernel
def _polar(field: FieldRow, point: Vec) -> tuple[float, float, Vec]:
    """A point's height along the axis, its distance from the axis, and the unit direction away from the axis."""
    axis, offset = get(field.frame.y), sub(point, get(field.frame.origin))
    outward = flatten(offset, axis)
    distance = length(outward)
    if distance <= _TINY:
        outward = flatten((0.0, 0.0, 1.0), axis)
        if length(outward) <= _TINY:
            outward = (1.0, 0.0, 0.0)
    return dot(offset, axis), distance, unit(outward)


@wide_kernel
def _in_sector(field: FieldRow, outward: Vec) -> bool:
    if field.sector >= 2.0 * math.pi:
        return True
    angle = arctangent(dot(outward, get(field.frame.x)), dot(outward, get(field.frame.z)))
    return (angle if angle >= 0.0 else angle + 2.0 * math.pi) <= field.sector


@wide_kernel
def _cube(field: FieldRow, point: Vec) -> Answer:
    own, half = unmap_point(field.frame, point), get(field.half)
    beyond = 0
    for axis in range(3):
        if abs(own[axis]) > half[axis]:
            beyond |= (1 if own[axis] > 0.0 else 2) << 2 * axis
    if beyond == 0 or beyond & ~field.regions:
        return _outside()
    nearest = along(get(field.frame.origin), get(field.frame.x), clamp(own[0], -half[0], half[0]))
    nearest = along(nearest, get(field.frame.y), clamp(own[1], -half[1], half[1]))
    nearest = along(nearest, get(field.frame.z), clamp(own[2], -half[2], half[2]))
    return _toward(nearest, point, unit(sub(nearest, point)))


@wide_kernel
def _ring(field: FieldRow, point: Vec) -> Answer:
    """A flat ring. A disk is one as wide as its radius."""
    height, distance, outward = _polar(field, point)
    inner = max(0.0, field.radius - field.width)
    needs = Region.BELOW if height < 0.0 else 0
    needs |= Region.INNER if distance < inner else Region.OUTER if distance > field.radius else 0
    if needs & ~field.regions or not _in_sector(field, outward):
        return _outside()
    target = along(get(field.frame.origin), outward, clamp(distance, inner, field.radius))
    return _toward(target, point, scale(get(field.frame.y), -1.0))


@wide_kernel
def _segment(field: FieldRow, point: Vec) -> Answer:
    height, _, outward = _polar(field, point)
    needs = Region.START if height < 0.0 else Region.END if height > field.height else 0
    if needs & ~field.regions or not _in_sector(field, outward):
        return _outside()
    target = along(get(field.frame.origin), get(field.frame.y), clamp(height, 0.0, field.height))
    return _toward(target, point, (0.0, 0.0, 0.0))


@wide_kernel
def _wire(field: FieldRow, point: Vec) -> Answer:
    best, target = 1e300, point
    for piece in range(field.point_count - 1):
        start, end = get(Vector.at(field.points, piece)), get(Vector.at(field.points, piece + 1))
        nearest = along(start, sub(end, start), share_along(start, end, point))
        gap = sub(nearest, point)
        if dot(gap, gap) < best:
            best, target = dot(gap, gap), nearest
    return _toward(target, point, (0.0, 0.0, 0.0))


@wide_kernel
def _cone(field: FieldRow, point: Vec) -> Answer:
    height, distance, outward = _polar(field, point)
    centre, axis = get(field.frame.origin), get(field.frame.y)
    top_radius, top = field.top_cut * field.radius, (1.0 - field.top_cut) * field.height
    if height < 0.0:
        if not field.regions & Region.BELOW:
            return _outside()
        return _toward(along(centre, outward, min(distance, field.radius)), point, axis)
    if distance <= top_radius + _TINY:
        return True, scale(axis, -1.0), max(0.0, height - top)
    foot, rim = along(centre, outward, field.radius), along(along(centre, outward, top_radius), axis, top)
    slant = sqrt(field.radius * field.radius + field.height * field.height)
    inward = along(scale(outward, -field.height / slant), axis, -field.radius / slant)
    _, direction, gap = _toward(along(foot, sub(rim, foot), share_along(foot, rim, point)), point, inward)
    if gap > _TINY and distance < field.radius * (1.0 - height / field.height):
        return True, scale(direction, -1.0), 0.0
    return True, direction, gap


@wide_kernel
def _parallel(field: FieldRow, point: Vec, stretch: float) -> Answer:
    own, extra = unmap_point(field.frame, point), 0.0
    if field.form == Shape.PARALLEL_SPHERE:
        inside = field.range < 0.0 or length(own) * stretch < field.range
    elif field.form == Shape.PARALLEL_BOX:
        inside = abs(own[0]) <= field.half.x and abs(own[1]) <= field.half.y and abs(own[2]) <= field.half.z
        if field.distance_axis >= 0:
            extra = abs(own[field.distance_axis])
    else:
        extra = sqrt(own[0] * own[0] + own[2] * own[2])
        inside = 0.0 <= own[1] <= field.height and extra <= field.radius
    return inside, scale(get(field.up), -1.0), field.base_distance + extra * stretch


@wide_kernel
def ask_shape(field: FieldRow, point: Vec, stretch: float) -> Answer:
    """A field's answer at a point of the space in which it was placed, which has since grown by `stretch`."""
    if field.form >= Shape.PARALLEL_SPHERE:
        return _parallel(field, point, stretch)
    if field.form == Shape.POINT:
        answer = _toward(get(field.frame.origin), point, (0.0, 0.0, 0.0))
    elif field.form == Shape.CUBE:
        answer = _cube(field, point)
    elif field.form == Shape.SEGMENT:
        answer = _segment(field, point)
    elif field.form == Shape.WIRE:
        answer = _wire(field, point)
    elif field.form == Shape.CONE:
        answer = _cone(field, point)
    else:
        answer = _ring(field, point)
    applies, direction, distance = answer
    distance *= stretch
    return applies and (field.range < 0.0 or distance < field.range + field.distant), direction, distance
