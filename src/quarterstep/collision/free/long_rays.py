"""A quicker way to the distance that `cast` gives, through the bundles. At a tie it may name the other triangle."""

from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.queries import Hit, prepare_if_near, ray_triangle
from quarterstep.collision.free.wide_bvh import content, lanes_crossed
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.numeric.primitives import lowest_bit
from quarterstep.numeric.records import I32, Record
from quarterstep.numeric.vectors import Vec, get, map_point, map_vector

_SPARE, _SPARE_SHARE = f64(1e-3), f64(1e-6)  # Boxes are taken to be larger by more than float32 can be out.


class _Waiting(Record):
    """A bundle that has lanes still to be gone into."""

    bundle: I32
    lanes: I32


@wide_kernel
def _reciprocal(value: float) -> float:
    return 1.0 / value if abs(value) > 1e-20 else 1e20


@wide_kernel
def _cast_through_bundles(hit: Hit, part: Part, number: int, start: Vec, step: Vec, skip: int) -> None:
    inverse = _reciprocal(step[0]), _reciprocal(step[1]), _reciprocal(step[2])
    spare = _SPARE + _SPARE_SHARE * (abs(start[0]) + abs(start[1]) + abs(start[2]))
    stack, size, bundle = _Waiting.stack(), 0, 0
    lanes = lanes_crossed(part.bundles, bundle, start, inverse, spare, hit.distance)
    while lanes or size:
        if not lanes:
            size -= 1
            bundle, lanes = int(_Waiting.at(stack, size).bundle), int(_Waiting.at(stack, size).lanes)
        inside = int(content(part.bundles, bundle, lowest_bit(lanes)).value)
        lanes &= lanes - 1
        if inside >= 0:
            _Waiting.at(stack, size).bundle, _Waiting.at(stack, size).lanes = bundle, lanes
            size += 1 if lanes else 0
            bundle, lanes = inside, lanes_crossed(part.bundles, inside, start, inverse, spare, hit.distance)
            continue
        triangle = Triangle.at(part.triangles, ~inside)
        distance = ray_triangle(start, step, get(triangle.a), get(triangle.b), get(triangle.c))
        if 0.0 <= distance <= hit.distance and not triangle.traits & skip:
            hit.distance, hit.part, hit.slot = distance, number, ~inside


@wide_kernel
def cast_long(hit: Hit, parts: Parts, number: int, origin: Vec, direction: Vec, skip: int) -> None:
    """At one part, whose triangles count from either side. The hit's `point` is not set."""
    if prepare_if_near(parts, number, origin, direction, hit.distance):
        part = Part.at(parts.rows, number)
        start, step = map_point(part.to_own, origin), map_vector(part.to_own, direction)
        _cast_through_bundles(hit, part, number, start, step, skip)
