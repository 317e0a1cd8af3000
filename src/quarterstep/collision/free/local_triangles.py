"""The triangles around one character, in its own frame, and the questions that its steps ask of them.

In that frame +y is up, so a triangle is a wall or not by its normal's y alone. The others are floors to what is above
them and ceilings to what is below.
"""

from quarterstep.collision.free.bvh import Part, Parts, Triangle, greatest, least
from quarterstep.collision.free.queries import WALL_LIMIT, corners_in_world, ray_triangle
from quarterstep.collision.free.wide_bvh import content, lanes_meeting
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f64, inlined, outlined, sqrt, wide_kernel
from quarterstep.numeric.primitives import lowest_bit
from quarterstep.numeric.records import F64, I32, Address, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    Vector,
    add,
    along,
    cross,
    dot,
    get,
    map_point,
    put,
    scale,
    sub,
    unit,
    unmap_point,
)

FAR = f64(1e9)  # The distance of a floor or ceiling that is not there.
FOOT_RADIUS = f64(10)  # A floor this near beside the feet still holds them, so cracks do not leak.
TOUCH = f64(1e-3)  # Surfaces this near to each other, or to the body, touch.
_SPARE = f64(1e-5)  # More than rounding can account for.
_FOOTHOLD_RISE = f64(32)  # What the steepest floor rises within the foot's radius.
_RIM_RISE = f64(0.05)  # A rim that is less than this above the floor is a part of it.
_LEAST_LEAN = f64(1e-6)  # A triangle that is more nearly upright has no height over a point.


class Local(Record):
    """A triangle in the character's frame."""

    a: Vector
    b: Vector
    c: Vector
    normal: Vector
    low: Vector
    high: Vector
    back: F64  # The least and the greatest of its corners along the normal, with a little to spare.
    front: F64
    tilt: F64  # The length of the normal's level part.
    part: I32
    slot: I32
    index: I32
    traits: I32


class Nearby(Record):
    """Every triangle that may reach into the box from `low` to `high`. `rows` has room for the whole level."""

    rows: Address
    count: I32
    walls: I32
    wall_top: F64  # Within the box, no wall is higher than this,
    floor_top: F64  # and no floor or ceiling than this.
    low: Vector
    high: Vector


class Column(Record):
    """What lies straight below and above a point. The triangles are rows of `Nearby`, or -1."""

    floor_height: F64
    ceiling_height: F64
    floor: I32
    ceiling: I32
    beside: I32  # The floor is not under the point but within the foot's radius of it.


class Overlap(Record):
    """The wall that reaches deepest into a cylinder, and the level direction out of it."""

    depth: F64
    x: F64
    z: F64
    wall: I32


class _Branch(Record):
    """A bundle, and those of its lanes that are still to be visited."""

    bundle: I32
    lanes: I32


@wide_kernel
def _magnitudes(a: Vec) -> Vec:
    return abs(a[0]), abs(a[1]), abs(a[2])


@inlined
@wide_kernel
def _apart(low: Vec, high: Vec, other_low: Vector, other_high: Vector) -> bool:
    """Whether there is a gap between two boxes. One comparison is far easier to predict than six."""
    x, y, z = greatest(sub(low, get(other_high)), sub(get(other_low), high))
    return max(x, max(y, z)) > 0.0


@inlined
@wide_kernel
def _beside_edge(start: Vec, end: Vec, other: Vec, centre: Vec, half: Vec) -> float:
    """Above zero if, in plan, a box lies wholly outside the strip between an edge and the other corner."""
    across_x, across_z = end[2] - start[2], start[0] - end[0]
    corner = across_x * (other[0] - start[0]) + across_z * (other[2] - start[2])
    middle = across_x * (centre[0] - start[0]) + across_z * (centre[2] - start[2])
    extent = abs(across_x) * (half[0] + TOUCH) + abs(across_z) * (half[2] + TOUCH) + _SPARE
    return abs(middle - corner / 2.0) - abs(corner / 2.0) - extent


@wide_kernel
def _plane_top(local: Local, centre: Vec, half: Vec) -> float:
    """How high the plane of a floor or ceiling gets over the plan of a box."""
    x, y, z = get(local.normal)
    offset, spread = x * centre[0] + z * centre[2], abs(x) * half[0] + abs(z) * half[2]
    return ((local.front - offset if y > 0.0 else offset - local.back) + spread) / abs(y)


@wide_kernel
def _consider(
    nearby: Nearby, part: Part, number: int, slot: int, frame: Affine, centre: Vec, half: Vec, skip: int
) -> None:
    triangle = Triangle.at(part.triangles, slot)
    a, b, c = corners_in_world(part, triangle)
    a, b, c = unmap_point(frame, a), unmap_point(frame, b), unmap_point(frame, c)
    low, high = least(a, least(b, c)), greatest(a, greatest(b, c))
    beside = max(_beside_edge(a, b, c, centre, half), _beside_edge(b, c, a, centre, half))
    if max(beside, _beside_edge(c, a, b, centre, half)) > 0.0 or _apart(low, high, nearby.low, nearby.high):
        return
    normal = unit(cross(sub(b, a), sub(c, a)))
    wall = abs(normal[1]) < WALL_LIMIT
    if triangle.traits & (skip if wall else skip & ~Trait.VANISH_PASSES):
        return
    local = Local.at(nearby.rows, nearby.count)
    put(local.a, a)
    put(local.b, b)
    put(local.c, c)
    put(local.normal, normal)
    put(local.low, low)
    put(local.high, high)
    first, second, third = dot(normal, a), dot(normal, b), dot(normal, c)
    local.back, local.front = min(first, min(second, third)) - _SPARE, max(first, max(second, third)) + _SPARE
    local.tilt = sqrt(normal[0] * normal[0] + normal[2] * normal[2])
    local.part, local.slot, local.index, local.traits = number, slot, part.first_id + triangle.index, triangle.traits
    nearby.count += 1
    if wall:
        nearby.walls, nearby.wall_top = nearby.walls + 1, max(nearby.wall_top, high[1])
    else:
        nearby.floor_top = max(nearby.floor_top, min(high[1], _plane_top(local, centre, half)))


@wide_kernel
def _reach_of(affine: Affine, half: Vec) -> Vec:
    """Half the size of the upright box that holds another when that is mapped."""
    reach = along(scale(_magnitudes(get(affine.x)), half[0]), _magnitudes(get(affine.y)), half[1])
    return along(reach, _magnitudes(get(affine.z)), half[2])


@wide_kernel
def _box_in(affine: Affine, centre: Vec, half: Vec) -> tuple[Vec, Vec]:
    middle, reach = map_point(affine, centre), _reach_of(affine, half)
    return sub(middle, reach), add(middle, reach)


@outlined
@wide_kernel
def gather(nearby: Nearby, parts: Parts, frame: Affine, centre: Vec, half: Vec, skip: int) -> None:
    """Collect the triangles around a box in the frame."""
    nearby.count = nearby.walls = 0
    nearby.wall_top = nearby.floor_top = -FAR
    put(nearby.low, sub(centre, half))
    put(nearby.high, add(centre, half))
    stack, middle, reach = _Branch.stack(), map_point(frame, centre), _reach_of(frame, half)
    for number in range(parts.count):
        part = Part.at(parts.rows, number)
        low, high = _box_in(part.to_own, middle, reach) if part.moves else (sub(middle, reach), add(middle, reach))
        bundle, lanes, depth = 0, lanes_meeting(part.bundles, 0, low, high), 0
        while lanes:
            inside, lanes = int(content(part.bundles, bundle, lowest_bit(lanes)).value), lanes & (lanes - 1)
            if inside < 0:
                _consider(nearby, part, number, ~inside, frame, centre, half, skip)
            else:
                _Branch.at(stack, depth).bundle, _Branch.at(stack, depth).lanes = bundle, lanes
                depth += lanes != 0
                bundle, lanes = inside, lanes_meeting(part.bundles, inside, low, high)
            if not lanes and depth:
                depth -= 1
                bundle, lanes = int(_Branch.at(stack, depth).bundle), int(_Branch.at(stack, depth).lanes)


@inlined
@wide_kernel
def holds(nearby: Nearby, centre: Vec, half: Vec) -> bool:
    """Whether what was gathered covers a box."""
    low, high = sub(sub(centre, half), get(nearby.low)), sub(get(nearby.high), add(centre, half))
    room = least(low, high)
    return min(room[0], min(room[1], room[2])) >= 0.0


@wide_kernel
def forget(nearby: Nearby) -> None:
    """Mark what was gathered as out of date."""
    nearby.low.x = 1e300


@wide_kernel
def is_wall(nearby: Nearby, row: int) -> bool:
    return abs(Local.at(nearby.rows, row).normal.y) < WALL_LIMIT


@inlined
@wide_kernel
def first_crossed(nearby: Nearby, start: Vec, end: Vec) -> int:
    """A triangle that the segment touches or passes through, or -1."""
    step = sub(end, start)
    low, high = least(start, end), greatest(start, end)
    low, high = sub(low, (TOUCH, TOUCH, TOUCH)), add(high, (TOUCH, TOUCH, TOUCH))
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        if not _apart(low, high, local.low, local.high):
            if 0.0 < ray_triangle(start, step, get(local.a), get(local.b), get(local.c)) <= 1.001:
                return row
    return -1


@inlined
@wide_kernel
def _nearer(best: Vec, start: Vec, end: Vec, x: float, z: float) -> Vec:
    """Of `best` and a segment's points, the nearest to the upright line at (x, z), as (x offset, y, z offset)."""
    dx, dz, px, pz = end[0] - start[0], end[2] - start[2], start[0] - x, start[2] - z
    share = min(1.0, max(0.0, -(px * dx + pz * dz) / (dx * dx + dz * dz)))
    px, pz = px + dx * share, pz + dz * share
    if px * px + pz * pz < best[0] * best[0] + best[2] * best[2]:
        return px, start[1] + (end[1] - start[1]) * share, pz
    return best


@inlined
@wide_kernel
def _covers(local: Local, x: float, z: float) -> bool:
    ax, az, bx, bz = local.a.x - x, local.a.z - z, local.b.x - x, local.b.z - z
    cx, cz = local.c.x - x, local.c.z - z
    first, second, third = az * bx - ax * bz, bz * cx - bx * cz, cz * ax - cx * az
    if local.normal.y > 0.0:
        return min(first, min(second, third)) >= 0.0
    return max(first, max(second, third)) <= 0.0


@inlined
@wide_kernel
def _replaces(nearby: Nearby, row: int, gain: float, other: int) -> bool:
    """Whether a triangle that is `gain` nearer beats another. Of two in one plane, the later one added wins."""
    if other < 0 or abs(gain) > 10.0 * TOUCH:
        return gain > 0.0
    return Local.at(nearby.rows, row).index > Local.at(nearby.rows, other).index


@wide_kernel
def _find_foothold(nearby: Nearby, column: Column, centre: Vec) -> None:
    """Take a floor just beside the line instead, if what is on the line is far below it or is a wall."""
    x, y, z = centre
    on_wall = column.floor >= 0 and is_wall(nearby, column.floor)
    lowest = max(nearby.low.y, column.floor_height + (-1.0 if on_wall else _FOOTHOLD_RISE))
    if nearby.floor_top < lowest:
        return
    low, high = (x - FOOT_RADIUS, lowest, z - FOOT_RADIUS), (x + FOOT_RADIUS, y, z + FOOT_RADIUS)
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        if _apart(low, high, local.low, local.high) or abs(local.normal.y) < WALL_LIMIT or _covers(local, x, z):
            continue
        a, b, c = get(local.a), get(local.b), get(local.c)
        dx, height, dz = _nearer(_nearer(_nearer((FAR, 0.0, 0.0), a, b, x, z), b, c, x, z), c, a, x, z)
        if dx * dx + dz * dz <= FOOT_RADIUS * FOOT_RADIUS and lowest < height < y - _FOOTHOLD_RISE:
            column.floor, column.beside, lowest = row, 1, height
            column.floor_height = max(column.floor_height, height)


@wide_kernel
def find_column(nearby: Nearby, column: Column, centre: Vec) -> None:
    """The nearest surfaces of any kind below and above a point, within the gathered box."""
    x, y, z = centre
    column.floor, column.ceiling, column.beside = -1, -1, 0
    column.floor_height, column.ceiling_height = -FAR, FAR
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        normal = local.normal
        if abs(normal.y) < _LEAST_LEAN or not _covers(local, x, z):
            continue
        height = local.a.y - (normal.x * (x - local.a.x) + normal.z * (z - local.a.z)) / normal.y
        if not nearby.low.y <= height <= nearby.high.y:
            continue
        if height > y:
            if _replaces(nearby, row, column.ceiling_height - height, column.ceiling):
                column.ceiling, column.ceiling_height = row, height
        elif _replaces(nearby, row, height - column.floor_height, column.floor):
            column.floor, column.floor_height = row, height
    _find_foothold(nearby, column, centre)


@outlined
@wide_kernel
def find_rim(nearby: Nearby, column: Column, centre: Vec) -> None:
    """Take for the floor any higher triangle whose very rim the line below a point touches.

    Gravity that points at a rim puts the line exactly there, where rounding decides whether `find_column` feels it.
    """
    x, y, z = centre
    lowest = max(nearby.low.y, column.floor_height + _RIM_RISE)
    if max(nearby.floor_top, nearby.wall_top) < lowest:
        return
    low, high = (x - TOUCH, lowest, z - TOUCH), (x + TOUCH, y, z + TOUCH)
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        if _apart(low, high, local.low, local.high) or abs(local.normal.y) < _LEAST_LEAN:
            continue
        a, b, c = get(local.a), get(local.b), get(local.c)
        dx, height, dz = _nearer(_nearer(_nearer((FAR, 0.0, 0.0), a, b, x, z), b, c, x, z), c, a, x, z)
        if dx * dx + dz * dz <= TOUCH * TOUCH and lowest < height <= y:
            column.floor, column.floor_height, column.beside = row, height, 0
            lowest = height


@wide_kernel
def _at_height(start: Vec, end: Vec, y: float) -> Vec:
    return along(start, sub(end, start), (y - start[1]) / (end[1] - start[1]))


@inlined
@wide_kernel
def _nearer_on_edge(best: Vec, start: Vec, end: Vec, x: float, z: float, bottom: float, top: float) -> Vec:
    """`_nearer` for the piece between two heights of an edge that does not fall."""
    if start[1] > top or end[1] < bottom:
        return best
    first = _at_height(start, end, bottom) if start[1] < bottom else start
    return _nearer(best, first, _at_height(start, end, top) if end[1] > top else end, x, z)


@inlined
@wide_kernel
def _nearer_on_cut(best: Vec, a: Vec, b: Vec, c: Vec, x: float, z: float, y: float) -> Vec:
    """`_nearer` for the level cut through a triangle whose corners are in rising order."""
    if not a[1] < y < c[1]:
        return best
    return _nearer(best, _at_height(a, c, y), _at_height(a, b, y) if y < b[1] else _at_height(b, c, y), x, z)


@outlined
@wide_kernel
def _measure_overlap(
    overlap: Overlap, local: Local, row: int, x: float, z: float, bottom: float, top: float, radius: float
) -> None:
    a, b, c = get(local.a), get(local.b), get(local.c)
    if a[1] > b[1]:
        a, b = b, a
    if b[1] > c[1]:
        b, c = c, b
    if a[1] > b[1]:
        a, b = b, a
    best = _nearer_on_cut(_nearer_on_cut((FAR, 0.0, 0.0), a, b, c, x, z, bottom), a, b, c, x, z, top)
    best = _nearer_on_edge(_nearer_on_edge(best, a, b, x, z, bottom, top), b, c, x, z, bottom, top)
    best = _nearer_on_edge(best, a, c, x, z, bottom, top)
    distance = sqrt(best[0] * best[0] + best[2] * best[2])
    if radius - distance > overlap.depth:
        away = unit((-best[0], 0.0, -best[2]) if distance > TOUCH else (local.normal.x, 0.0, local.normal.z))
        overlap.depth, overlap.x, overlap.z, overlap.wall = radius - distance, away[0], away[2], row


@inlined
@wide_kernel
def find_overlap(
    nearby: Nearby, overlap: Overlap, x: float, z: float, bottom: float, top: float, radius: float, walls: bool
) -> None:
    """Find what reaches deepest into an upright cylinder, if it is deeper than what `overlap` holds.

    That is sought among the walls, or else among the floors and ceilings.
    """
    if walls and nearby.walls == 0:
        return
    reach, middle, half_height = radius + TOUCH, (x, (bottom + top) / 2.0, z), (top - bottom) / 2.0
    low, high = (x - reach, bottom, z - reach), (x + reach, top, z + reach)
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        upright, offset = abs(local.normal.y), dot(get(local.normal), middle)
        # To be the deepest it must reach the narrower cylinder that the deepest so far just touches.
        extent = (radius - overlap.depth) * local.tilt + half_height * upright
        off_its_plane = max(offset - local.front, local.back - offset) > extent
        if not (off_its_plane or (upright < WALL_LIMIT) != walls or _apart(low, high, local.low, local.high)):
            _measure_overlap(overlap, local, row, x, z, bottom, top, radius)
