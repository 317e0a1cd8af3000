"""Ray casts and closest points. Triangles count from both sides; `skip` is a mask of traits to pass through."""

from quarterstep.collision.free.bvh import Node, Part, Parts, Triangle
from quarterstep.collision.poses import pose_part
from quarterstep.numeric.kernels import f64, inlined, sqrt, wide_kernel
from quarterstep.numeric.records import F64, I32, Int, Record
from quarterstep.numeric.vectors import (
    Vec,
    Vector,
    along,
    cross,
    dot,
    get,
    map_point,
    map_vector,
    put,
    sub,
    unit,
    unmap_vector,
)

WALL_LIMIT = f64(0.3)  # A surface is a wall if its normal's part along up is smaller: from 72.5 degrees of tilt.
EITHER_SIDE = f64(-2)  # As `facing`: take a triangle whichever way it faces.
_SEAM = f64(1e-9)  # Triangles are this much larger to a ray, so that none slips between two that share an edge.


class Hit(Record):
    """The best answer so far. A query replaces it only with a nearer one."""

    distance: F64
    point: Vector
    second: F64  # The weights of the second and third corners at the point.
    third: F64
    part: I32  # -1 for no answer.
    slot: I32  # The triangle's row in its part.


@wide_kernel
def reset(hit: Hit, limit: float) -> None:
    hit.distance, hit.part, hit.slot = limit, -1, -1


@wide_kernel
def front_normal(part: Part, triangle: Triangle) -> Vec:
    """The unit normal, in the world, of the side from which the corners run anticlockwise."""
    a = get(triangle.a)
    return unit(unmap_vector(part.to_own, cross(sub(get(triangle.b), a), sub(get(triangle.c), a))))


@wide_kernel
def ray_triangle(start: Vec, step: Vec, a: Vec, b: Vec, c: Vec) -> float:
    """The multiple of `step` at which a ray meets a triangle; negative if it misses."""
    ab, ac, offset = sub(b, a), sub(c, a), sub(start, a)
    across = cross(step, ac)
    volume = dot(ab, across)
    if volume == 0.0:
        return -1.0
    second = dot(offset, across) / volume
    if not -_SEAM <= second <= 1.0 + _SEAM:
        return -1.0
    other = cross(offset, ab)
    third = dot(step, other) / volume
    if not (third >= -_SEAM and second + third <= 1.0 + _SEAM):
        return -1.0
    return dot(ac, other) / volume


@wide_kernel
def _ray_enters(node: Node, start: Vec, inverse: Vec) -> float:
    """How far along a ray enters a node's box; 1e300 if it misses."""
    x1, x2 = (node.low.x - start[0]) * inverse[0], (node.high.x - start[0]) * inverse[0]
    y1, y2 = (node.low.y - start[1]) * inverse[1], (node.high.y - start[1]) * inverse[1]
    z1, z2 = (node.low.z - start[2]) * inverse[2], (node.high.z - start[2]) * inverse[2]
    enters = max(max(min(x1, x2), min(y1, y2)), max(min(z1, z2), 0.0))
    return enters if enters <= min(min(max(x1, x2), max(y1, y2)), max(z1, z2)) else 1e300


@wide_kernel
def _reciprocal(value: float) -> float:
    return 1.0 / value if abs(value) > 1e-100 else 1e100


@wide_kernel
def _push_children(stack: int, size: int, first: int, first_cost: float, second_cost: float, limit: float) -> int:
    """Put those of two sibling nodes that are within the limit on the stack, the nearer on top."""
    nearer = 0 if first_cost <= second_cost else 1
    if max(first_cost, second_cost) <= limit:
        Int.at(stack, size).value = first + 1 - nearer
        size += 1
    if min(first_cost, second_cost) <= limit:
        Int.at(stack, size).value = first + nearer
        size += 1
    return size


@wide_kernel
def cast_part(hit: Hit, parts: Parts, number: int, origin: Vec, direction: Vec, skip: int, facing: float) -> None:
    """Cast a ray with a unit direction at one part. A triangle's front must face the ray by at least `facing`."""
    part = Part.at(parts.rows, number)
    start, step = map_point(part.to_own, origin), map_vector(part.to_own, direction)
    inverse = _reciprocal(step[0]), _reciprocal(step[1]), _reciprocal(step[2])
    stack, size = Int.stack(), 1
    Int.at(stack, 0).value = 0
    while size:
        size -= 1
        node = Node.at(part.nodes, Int.at(stack, size).value)
        if node.count == 0:
            first = _ray_enters(Node.at(part.nodes, node.first), start, inverse)
            second = _ray_enters(Node.at(part.nodes, node.first + 1), start, inverse)
            size = _push_children(stack, size, node.first, first, second, hit.distance)
        for slot in range(node.first, node.first + node.count):
            triangle = Triangle.at(part.triangles, slot)
            distance = ray_triangle(start, step, get(triangle.a), get(triangle.b), get(triangle.c))
            if not 0.0 <= distance <= hit.distance or triangle.traits & skip:
                continue
            if facing == EITHER_SIDE or -dot(front_normal(part, triangle), direction) >= facing:
                hit.distance, hit.part, hit.slot = distance, number, slot
                put(hit.point, along(origin, direction, distance))


@inlined
@wide_kernel
def prepare_if_near(parts: Parts, number: int, origin: Vec, direction: Vec, limit: float) -> bool:
    """Whether a ray with a unit direction comes inside a part's ball. If so, the part's maps are made ready."""
    part = Part.at(parts.rows, number)
    offset = sub(get(part.centre), origin)
    gap = along(offset, direction, -min(limit, max(0.0, dot(offset, direction))))
    if dot(gap, gap) > part.radius * part.radius:
        return False
    if part.stale:
        pose_part(parts.rows, number)
    return True


@wide_kernel
def cast(hit: Hit, parts: Parts, origin: Vec, direction: Vec, skip: int, facing: float, ignored: int) -> None:
    """`cast_part` at every part but the one that is ignored, if that is not -1."""
    for number in range(parts.count):
        if number != ignored and prepare_if_near(parts, number, origin, direction, hit.distance):
            cast_part(hit, parts, number, origin, direction, skip, facing)


@wide_kernel
def share_along(start: Vec, end: Vec, point: Vec) -> float:
    """How far along a segment, from 0 to 1, its nearest point to `point` lies."""
    span = sub(end, start)
    return min(1.0, max(0.0, dot(sub(point, start), span) / dot(span, span)))


@wide_kernel
def plane_weights(point: Vec, a: Vec, b: Vec, c: Vec) -> tuple[float, float]:
    """The weights of `b` and `c` at the nearest point of a triangle's plane."""
    ab, ac, offset = sub(b, a), sub(c, a), sub(point, a)
    normal = cross(ab, ac)
    area = dot(normal, normal)
    return dot(cross(offset, ac), normal) / area, dot(cross(ab, offset), normal) / area


@wide_kernel
def nearest_on_triangle(point: Vec, a: Vec, b: Vec, c: Vec) -> tuple[Vec, float, float]:
    """A triangle's nearest point, with the weights of `b` and `c` there."""
    ab, ac = sub(b, a), sub(c, a)
    second, third = plane_weights(point, a, b, c)
    if second >= 0.0 and third >= 0.0 and second + third <= 1.0:
        return along(along(a, ab, second), ac, third), second, third
    best, found = 1e300, (a, 0.0, 0.0)
    for edge in range(3):
        if edge == 0:
            second, third = share_along(a, b, point), 0.0
        elif edge == 1:
            second, third = 0.0, share_along(a, c, point)
        else:
            third = share_along(b, c, point)
            second = 1.0 - third
        nearest = along(along(a, ab, second), ac, third)
        gap = sub(nearest, point)
        if dot(gap, gap) < best:
            best, found = dot(gap, gap), (nearest, second, third)
    return found


@wide_kernel
def _box_distance(node: Node, point: Vec) -> float:
    """The square of a point's distance from a node's box."""
    x = max(0.0, max(node.low.x - point[0], point[0] - node.high.x))
    y = max(0.0, max(node.low.y - point[1], point[1] - node.high.y))
    z = max(0.0, max(node.low.z - point[2], point[2] - node.high.z))
    return x * x + y * y + z * z


@wide_kernel
def corners_in_world(part: Part, triangle: Triangle) -> tuple[Vec, Vec, Vec]:
    a, b, c = get(triangle.a), get(triangle.b), get(triangle.c)
    if part.moves:
        return map_point(part.to_world, a), map_point(part.to_world, b), map_point(part.to_world, c)
    return a, b, c


@wide_kernel
def closest_in_part(hit: Hit, parts: Parts, number: int, point: Vec, skip: int) -> None:
    """Find one part's nearest point."""
    part = Part.at(parts.rows, number)
    own = map_point(part.to_own, point)
    stack, size = Int.stack(), 1
    Int.at(stack, 0).value = 0
    while size:
        size -= 1
        node = Node.at(part.nodes, Int.at(stack, size).value)
        limit = hit.distance / part.least_scale
        if _box_distance(node, own) > limit * limit:
            continue
        if node.count == 0:
            first = _box_distance(Node.at(part.nodes, node.first), own)
            second = _box_distance(Node.at(part.nodes, node.first + 1), own)
            size = _push_children(stack, size, node.first, first, second, limit * limit)
        for slot in range(node.first, node.first + node.count):
            triangle = Triangle.at(part.triangles, slot)
            a, b, c = corners_in_world(part, triangle)
            nearest, weight_b, weight_c = nearest_on_triangle(point, a, b, c)
            gap = sub(nearest, point)
            if dot(gap, gap) < hit.distance * hit.distance and not triangle.traits & skip:
                hit.distance, hit.part, hit.slot = sqrt(dot(gap, gap)), number, slot
                hit.second, hit.third = weight_b, weight_c
                put(hit.point, nearest)
