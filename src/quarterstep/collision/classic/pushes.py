"""The answer of a wall query, and how each engine's test of one wall moves the point."""

from quarterstep.collision.classic.surfaces import Corner, Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, inlined, kernel, sqrt
from quarterstep.numeric.records import F32, I32, Record

MOST_RECORDED = 4

_EPSILON = f32(2.0**-23)

Triple = tuple[float, float, float]
Travel = tuple[bool, float, float]  # Whether a point is a ground step's, and the x and z of its direction, or zeros.


class Push(Record):
    """The answer of a wall query."""

    x: F32
    z: F32
    count: I32
    wall0: I32
    wall1: I32
    wall2: I32
    wall3: I32
    last: I32  # The last wall recorded, or -1.
    sum_x: F32  # Of the directions in which rounded walls pushed.
    sum_z: F32


@kernel
def recorded_wall(push: Push, place: int) -> int:
    return (push.wall0, push.wall1, push.wall2, push.wall3)[place]


@inlined
@kernel
def record_wall(push: Push, index: int) -> None:
    push.count += 1
    if push.count > MOST_RECORDED:
        return  # Quirk(four-wall-limit): later walls push but are not recorded.
    push.last = index
    if push.count == 1:
        push.wall0 = index
    elif push.count == 2:
        push.wall1 = index
    elif push.count == 3:
        push.wall2 = index
    else:
        push.wall3 = index


@inlined
@kernel
def _within_outline(wall: Surface, x: float, y: float, z: float) -> bool:
    # Quirk(seam-gaps): float tests, along different axes, let a point miss both walls at a seam or hit both.
    if wall.traits & Trait.X_FACING:
        u, u1, u2, u3, facing = -z, f32(-wall.a.z), f32(-wall.b.z), f32(-wall.c.z), wall.nx
    else:
        u, u1, u2, u3, facing = x, f32(wall.a.x), f32(wall.b.x), f32(wall.c.x), wall.nz
    y1, y2, y3 = f32(wall.a.y), f32(wall.b.y), f32(wall.c.y)
    first = (y1 - y) * (u2 - u1) - (u1 - u) * (y2 - y1)
    second = (y2 - y) * (u3 - u2) - (u2 - u) * (y3 - y2)
    third = (y3 - y) * (u1 - u3) - (u3 - u) * (y1 - y3)
    if facing > 0.0:
        return first <= 0.0 and second <= 0.0 and third <= 0.0
    return first >= 0.0 and second >= 0.0 and third >= 0.0


@inlined
@kernel
def wall_depth(wall: Surface, x: float, y: float, z: float, radius: float, skip: int) -> tuple[bool, float]:
    """The reference's test: whether a wall pushes a point, and how far along its normal."""
    if not wall.lower <= y <= wall.upper:
        return False, 0.0
    distance = wall.nx * x + wall.ny * y + wall.nz * z + wall.offset
    if not abs(distance) <= radius or wall.traits & skip:
        return False, 0.0
    return _within_outline(wall, x, y, z), radius - distance


@kernel
def _is_beyond(value: float, first: int, second: int, third: int, radius: float) -> bool:
    low, high = min(first, min(second, third)), max(first, max(second, third))
    return not f32(low) - radius <= value <= f32(high) + radius


@inlined
@kernel
def may_push(wall: Surface, point: Triple, radius: float, rounded: bool) -> bool:
    """The first part of each engine's test, which most walls fail. The rest of the forks' tests take it as passed."""
    x, y, z = point
    if not wall.lower <= y <= wall.upper:
        return False
    if rounded:
        a, b, c = wall.a, wall.b, wall.c
        return not (_is_beyond(x, a.x, b.x, c.x, radius) or _is_beyond(z, a.z, b.z, c.z, radius))
    return abs(wall.nx * x + wall.ny * y + wall.nz * z + wall.offset) <= radius


@kernel
def _between(start: Corner, end: Corner) -> Triple:
    return f32(end.x - start.x), f32(end.y - start.y), f32(end.z - start.z)


@kernel
def _from_corner(corner: Corner, x: float, y: float, z: float) -> Triple:
    return x - f32(corner.x), y - f32(corner.y), z - f32(corner.z)


@kernel
def _dot(first: Triple, second: Triple) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@kernel
def _is_over_face(first: Triple, second: Triple, point: Triple) -> bool:
    """Whether a point lies over the triangle with these two sides. All three start at its first corner."""
    aa, ac, cc = _dot(first, first), _dot(first, second), _dot(second, second)
    wa, wc = _dot(point, first), _dot(point, second)
    scale = aa * cc - ac * ac
    if abs(scale) > _EPSILON:
        scale = 1.0 / scale
    v, w = (cc * wa - ac * wc) * scale, (aa * wc - ac * wa) * scale
    return 0.0 <= v <= 1.0 and 0.0 <= w <= 1.0 and v + w <= 1.0


@kernel
def push_by_face_or_edge(push: Push, wall: Surface, index: int, y: float, radius: float, reach: float) -> int:
    """HackerSM64's test. Gives 0 if the wall does nothing, 1 if its face pushes, and 2 if an edge in `reach` does."""
    distance = wall.nx * push.x + wall.ny * y + wall.nz * push.z + wall.offset
    first, second, point = _between(wall.a, wall.b), _between(wall.a, wall.c), _from_corner(wall.a, push.x, y, push.z)
    if _is_over_face(first, second, point):
        push.x += wall.nx * (radius - distance)
        push.z += wall.nz * (radius - distance)
        record_wall(push, index)
        return 1
    for number in range(3 if distance >= 0.0 else 0):
        edge = (first, second, _between(wall.b, wall.c))[number]
        start = point if number < 2 else _from_corner(wall.b, push.x, y, push.z)
        if abs(edge[1]) > _EPSILON and 0.0 <= start[1] / edge[1] <= 1.0:
            share = start[1] / edge[1]
            dx, dz = edge[0] * share - start[0], edge[2] * share - start[2]
            gap = sqrt(dx * dx + dz * dz)
            if gap - reach <= 0.0:
                factor = (gap - reach) / gap if gap > _EPSILON else gap
                push.x += dx * factor
                push.z += dz * factor
                # Quirk(uncounted-corners): a push that is over 26 degrees off the normal is not a hit.
                if not dx * factor * wall.nx + dz * factor * wall.nz < -0.9 * (gap - reach):
                    record_wall(push, index)
                return 2
    return 0


@kernel
def _clamped(share: float) -> float:
    return min(max(share, 0.0), 1.0)


@kernel
def _nearest_shares(first: Triple, second: Triple, corner: Triple) -> tuple[float, float]:
    """How far along two sides the triangle's nearest point lies. `corner` leads from the point to where they start."""
    a, b, c = _dot(first, first), _dot(first, second), _dot(second, second)
    d, e = _dot(first, corner), _dot(second, corner)
    s, t, whole = b * e - c * d, b * d - a * e, a * c - b * b
    third = a - 2.0 * b + c
    if s + t < whole:
        if s >= 0.0 and t >= 0.0:
            return s * (1.0 / whole), t * (1.0 / whole)
        return (_clamped(-d / a), 0.0) if t < 0.0 and (s >= 0.0 or d < 0.0) else (0.0, _clamped(-e / c))
    if s < 0.0:
        if not c + e > b + d:
            return 0.0, _clamped(-e / c)
        s = _clamped(((c + e) - (b + d)) / third)
    elif t < 0.0 and a + d <= b + e:
        return _clamped(-e / c), 0.0  # Quirk(wrong-nearest-point): this is the share of the other side.
    else:
        s = _clamped((c + e - b - d) / third)
    return s, 1.0 - s


@kernel
def push_from_nearest(push: Push, wall: Surface, index: int, y: float, radius: float, travel: Travel) -> bool:
    """sm64coopdx's rounded test, and whether it pushes."""
    x, z, a = push.x, push.z, wall.a
    travels, way_x, way_z = travel
    if wall.nx * way_x + wall.nz * way_z > 0.0:
        return False
    first, second = _between(a, wall.b), _between(a, wall.c)
    s, t = _nearest_shares(first, second, (f32(a.x) - x, f32(a.y) - y, f32(a.z) - z))
    near_x = f32(a.x) + s * first[0] + t * second[0]
    near_y = f32(a.y) + s * first[1] + t * second[1]
    near_z = f32(a.z) + s * first[2] + t * second[2]
    gap = sqrt((x - near_x) * (x - near_x) + (z - near_z) * (z - near_z))
    if not (wall.lower <= near_y <= wall.upper and gap <= radius):
        return False
    out_x, out_z = (x - near_x) / max(gap, _EPSILON), (z - near_z) / max(gap, _EPSILON)
    # Quirk(out-of-the-back): a point that travels is pushed out on whichever side of the wall it is.
    if not travels and wall.nx * out_x + wall.nz * out_z < 0.0:
        return False
    push.x, push.z = near_x + out_x * radius, near_z + out_z * radius
    push.sum_x += out_x
    push.sum_z += out_z
    record_wall(push, index)
    return True
