"""A quicker way to `cast`'s answer for a short ray: test the few triangles whose boxes meet the ray's own box."""

from quarterstep.collision.free.bvh import Part, Parts, Triangle, greatest, least
from quarterstep.collision.free.queries import EITHER_SIDE, Hit, cast_part, prepare_if_near, ray_triangle
from quarterstep.collision.free.wide_bvh import content, lanes_meeting
from quarterstep.numeric.kernels import f64, outlined, wide_kernel
from quarterstep.numeric.primitives import LANES, lowest_bit
from quarterstep.numeric.records import STACK_ROWS, Int
from quarterstep.numeric.vectors import Vec, add, along, dot, get, map_point, map_vector, put, sub

_MISSED, _UNSURE = -1, -2
_SPARE = f64(0.125)  # More than a ray can pass outside a triangle and still meet it.
_SURELY_INSIDE = f64(5e-7)  # The hierarchy's boxes are twice this much larger than their triangles.


@wide_kernel
def _is_in_box(triangle: Triangle, point: Vec) -> bool:
    a, b, c = get(triangle.a), get(triangle.b), get(triangle.c)
    x, y, z = greatest(sub(least(a, least(b, c)), point), sub(point, greatest(a, greatest(b, c))))
    return max(x, max(y, z)) < _SURELY_INSIDE


@wide_kernel
def _nearest(part: Part, start: Vec, step: Vec, limit: float, skip: int) -> tuple[int, float]:
    """The slot and distance of the first triangle along a ray in a part's own space.

    It is `_UNSURE` where the shape of the hierarchy would decide: at a tie, and for a hit just outside its box.
    """
    end, spare = along(start, step, limit), (_SPARE, _SPARE, _SPARE)
    low, high = sub(least(start, end), spare), add(greatest(start, end), spare)
    best, tied = _MISSED, False
    stack, size = Int.stack(), 1
    Int.at(stack, 0).value = 0
    while size:
        if size > STACK_ROWS - LANES:
            return _UNSURE, limit
        size -= 1
        bundle = int(Int.at(stack, size).value)
        lanes = lanes_meeting(part.bundles, bundle, low, high)
        while lanes:
            inside = int(content(part.bundles, bundle, lowest_bit(lanes)).value)
            lanes &= lanes - 1
            if inside >= 0:
                Int.at(stack, size).value = inside
                size += 1
                continue
            triangle = Triangle.at(part.triangles, ~inside)
            distance = ray_triangle(start, step, get(triangle.a), get(triangle.b), get(triangle.c))
            if 0.0 <= distance <= limit and not triangle.traits & skip:
                tied = best != _MISSED and distance == limit
                best, limit = ~inside, distance
    if best != _MISSED and (tied or not _is_in_box(Triangle.at(part.triangles, best), along(start, step, limit))):
        return _UNSURE, limit
    return best, limit


@wide_kernel
def parts_to_ask(parts: Parts, centre: Vec, reach: float) -> int:
    """A count of parts, beyond which none comes within reach of a point. Mostly it leaves only the fixed scenery."""
    for number in range(parts.count - 1, -1, -1):
        part = Part.at(parts.rows, number)
        gap, limit = sub(get(part.centre), centre), part.radius + reach
        if not dot(gap, gap) > limit * limit:
            return number + 1
    return 0


@outlined
@wide_kernel
def cast_short(hit: Hit, parts: Parts, origin: Vec, direction: Vec, skip: int, ignored: int) -> None:
    """As `cast` at either side of the triangles."""
    for number in range(parts.count):
        if number == ignored or not prepare_if_near(parts, number, origin, direction, hit.distance):
            continue
        part = Part.at(parts.rows, number)
        start, step = map_point(part.to_own, origin), map_vector(part.to_own, direction)
        slot, distance = _nearest(part, start, step, hit.distance, skip)
        if slot == _UNSURE:
            cast_part(hit, parts, number, origin, direction, skip, EITHER_SIDE)
        elif slot != _MISSED:
            hit.distance, hit.part, hit.slot = distance, number, slot
            put(hit.point, along(origin, direction, distance))
