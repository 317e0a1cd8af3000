"""The triangles around one character, in its own frame, and the questions that its steps ask of them.

In that frame +y is up, so a triangle is a wall or not by its normal's y alone. The others are floors to what is above
them and ceilings to what is below.
"""

from quarterstep.collision.free.hierarchy import Node, Part, Parts, Triangle, greatest, least
from quarterstep.collision.free.queries import WALL_LIMIT, corners_in_world, ray_triangle
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f64, sqrt, wide_kernel
from quarterstep.numeric.records import F64, I32, Address, Int, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    Vector,
    add,
    along,
    cross,
    get,
    map_point,
    map_vector,
    put,
    scale,
    sub,
    unit,
    unmap_point,
)

FAR = f64(1e9)  # The distance of a floor or ceiling that is not there.
FOOT_RADIUS = f64(10)  # A floor this near beside the feet still holds them, so cracks do not leak.
TOUCH = f64(1e-3)  # Surfaces this near to each other, or to the body, touch.
_FOOTHOLD_RISE = f64(32)  # What the steepest floor rises within the foot's radius.


class Local(Record):
    """A triangle in the character's frame."""

    a: Vector
    b: Vector
    c: Vector
    normal: Vector
    low: Vector
    high: Vector
    part: I32
    slot: I32
    index: I32
    traits: I32


class Nearby(Record):
    """Every triangle that may reach into the box from `low` to `high`. `rows` has room for the whole level."""

    rows: Address
    count: I32
    walls: I32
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


@wide_kernel
def _magnitudes(a: Vec) -> Vec:
    return abs(a[0]), abs(a[1]), abs(a[2])


@wide_kernel
def _apart(low: Vec, high: Vec, other_low: Vector, other_high: Vector) -> bool:
    return (
        (low[0] > other_high.x)
        | (high[0] < other_low.x)
        | (low[1] > other_high.y)
        | (high[1] < other_low.y)
        | (low[2] > other_high.z)
        | (high[2] < other_low.z)
    )


@wide_kernel
def _consider(nearby: Nearby, parts: Parts, number: int, slot: int, frame: Affine, skip: int) -> None:
    part = Part.at(parts.rows, number)
    triangle = Triangle.at(part.triangles, slot)
    a, b, c = corners_in_world(part, triangle)
    a, b, c = unmap_point(frame, a), unmap_point(frame, b), unmap_point(frame, c)
    low, high = least(a, least(b, c)), greatest(a, greatest(b, c))
    if _apart(low, high, nearby.low, nearby.high):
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
    local.part, local.slot, local.index, local.traits = number, slot, part.first_id + triangle.index, triangle.traits
    nearby.count += 1
    nearby.walls += 1 if wall else 0


@wide_kernel
def gather(nearby: Nearby, parts: Parts, frame: Affine, centre: Vec, half: Vec, skip: int) -> None:
    """Collect the triangles around a box in the frame."""
    nearby.count = nearby.walls = 0
    put(nearby.low, sub(centre, half))
    put(nearby.high, add(centre, half))
    stack = Int.stack()
    for number in range(parts.count):
        part = Part.at(parts.rows, number)
        middle = map_point(part.to_own, map_point(frame, centre))
        reach = scale(_magnitudes(map_vector(part.to_own, get(frame.x))), half[0])
        reach = along(reach, _magnitudes(map_vector(part.to_own, get(frame.y))), half[1])
        reach = along(reach, _magnitudes(map_vector(part.to_own, get(frame.z))), half[2])
        low, high = sub(middle, reach), add(middle, reach)
        Int.at(stack, 0).value, size = 0, 1
        while size:
            size -= 1
            node = Node.at(part.nodes, Int.at(stack, size).value)
            if _apart(low, high, node.low, node.high):
                continue
            if node.count == 0:
                Int.at(stack, size).value, Int.at(stack, size + 1).value = node.first, node.first + 1
                size += 2
            for slot in range(node.first, node.first + node.count):
                _consider(nearby, parts, number, slot, frame, skip)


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


@wide_kernel
def _nearer(best: Vec, start: Vec, end: Vec, x: float, z: float) -> Vec:
    """Of `best` and a segment's points, the nearest to the upright line at (x, z), as (x offset, y, z offset)."""
    dx, dz, px, pz = end[0] - start[0], end[2] - start[2], start[0] - x, start[2] - z
    share = min(1.0, max(0.0, -(px * dx + pz * dz) / (dx * dx + dz * dz)))
    px, pz = px + dx * share, pz + dz * share
    if px * px + pz * pz < best[0] * best[0] + best[2] * best[2]:
        return px, start[1] + (end[1] - start[1]) * share, pz
    return best


@wide_kernel
def _covers(local: Local, x: float, z: float) -> bool:
    ax, az, bx, bz = local.a.x - x, local.a.z - z, local.b.x - x, local.b.z - z
    cx, cz = local.c.x - x, local.c.z - z
    first, second, third = az * bx - ax * bz, bz * cx - bx * cz, cz * ax - cx * az
    if local.normal.y > 0.0:
        return min(first, min(second, third)) >= 0.0
    return max(first, max(second, third)) <= 0.0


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
        if abs(normal.y) < 1e-6 or not _covers(local, x, z):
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


@wide_kernel
def _at_height(start: Vec, end: Vec, y: float) -> Vec:
    return along(start, sub(end, start), (y - start[1]) / (end[1] - start[1]))


@wide_kernel
def _nearer_on_edge(best: Vec, start: Vec, end: Vec, x: float, z: float, bottom: float, top: float) -> Vec:
    """`_nearer` for the piece between two heights of an edge that does not fall."""
    if start[1] > top or end[1] < bottom:
        return best
    first = _at_height(start, end, bottom) if start[1] < bottom else start
    return _nearer(best, first, _at_height(start, end, top) if end[1] > top else end, x, z)


@wide_kernel
def _nearer_on_cut(best: Vec, a: Vec, b: Vec, c: Vec, x: float, z: float, y: float) -> Vec:
    """`_nearer` for the level cut through a triangle whose corners are in rising order."""
    if not a[1] < y < c[1]:
        return best
    return _nearer(best, _at_height(a, c, y), _at_height(a, b, y) if y < b[1] else _at_height(b, c, y), x, z)


@wide_kernel
def find_overlap(
    nearby: Nearby, overlap: Overlap, x: float, z: float, bottom: float, top: float, radius: float, walls: bool
) -> None:
    """Find what reaches deepest into an upright cylinder, if it is deeper than what `overlap` holds.

    That is sought among the walls, or else among the floors and ceilings.
    """
    if walls and nearby.walls == 0:
        return
    reach = radius + TOUCH
    low, high = (x - reach, bottom, z - reach), (x + reach, top, z + reach)
    for row in range(nearby.count):
        local = Local.at(nearby.rows, row)
        if (abs(local.normal.y) < WALL_LIMIT) != walls or _apart(low, high, local.low, local.high):
            continue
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
