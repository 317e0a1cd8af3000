"""The one record through which kernels reach a world's collision, and the queries that Python calls on it."""

import math

from quarterstep.collision.classic.grid import Grid
from quarterstep.collision.classic.many_floors import find_floors
from quarterstep.collision.classic.pushes import Push
from quarterstep.collision.classic.queries import find_ceiling, find_floor, find_walls
from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.local_triangles import FAR, TOUCH, Local, Nearby, Overlap, find_overlap, gather
from quarterstep.collision.free.queries import WALL_LIMIT, Hit, cast, closest_in_part, front_normal, reset
from quarterstep.collision.free.volumes import surface_height
from quarterstep.collision.poses import pose_part
from quarterstep.numeric.kernels import Entry, kernel, wide_kernel
from quarterstep.numeric.records import I32, Address, Double, Float, Int, Point, Record
from quarterstep.numeric.vectors import Affine, Vec, Vector, get, put

Found = tuple[int, float, Vec, Vec]  # A surface's id or -1, the distance, the point and the front normal.


class Whirlpool(Record):
    centre: Vector
    strength: I32  # Negative for one that pushes away.
    wide: I32


class Movers(Record):
    """The moving solids. Their parts follow the fixed ones, and so do their surface ids."""

    rows: Address
    count: I32
    capacity: I32
    first_part: I32
    first_id: I32
    surface_count: I32
    surface_capacity: I32


class Space(Record):
    grid: Grid  # Free rules use only its `rules`. It comes first, so that the space's address is also the grid's.
    free: I32
    terrain_type: I32
    movers: Movers
    parts: Parts
    volumes: Address
    volume_count: I32
    whirlpool_count: I32
    whirlpools: Address


@Entry
@kernel
def classic_height(
    space: int, ceiling: bool, x: float, y: float, z: float, skip: int, intangible: bool
) -> tuple[int, float]:
    grid = Space.at(space, 0).grid
    return find_ceiling(grid, x, y, z, skip) if ceiling else find_floor(grid, x, y, z, skip, intangible)


@Entry
@kernel
def classic_heights(space: int, ceiling: bool, points: int, count: int, heights: int, indices: int, skip: int) -> None:
    grid = Space.at(space, 0).grid
    if not ceiling and not grid.rules.switches:
        find_floors(grid, points, count, heights, indices, skip)
        return
    for row in range(count):
        point = Point.at(points, row)
        if ceiling:
            index, height = find_ceiling(grid, point.x, point.y, point.z, skip)
        else:
            index, height = find_floor(grid, point.x, point.y, point.z, skip, False)
        Float.at(heights, row).value, Int.at(indices, row).value = height, index


@Entry
@kernel
def classic_walls(
    space: int, x: float, y: float, z: float, offset: float, radius: float, skip: int
) -> tuple[float, float, int, tuple[int, int, int, int]]:
    push = Push.at(Push.stack(), 0)
    push.wall0 = push.wall1 = push.wall2 = push.wall3 = -1
    find_walls(Space.at(space, 0).grid, push, x, y + offset, z, radius, skip)
    return push.x, push.z, push.count, (push.wall0, push.wall1, push.wall2, push.wall3)


@wide_kernel
def _found(parts: Parts, hit: Hit) -> Found:
    if hit.part < 0:
        return -1, 0.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    part = Part.at(parts.rows, hit.part)
    triangle = Triangle.at(part.triangles, hit.slot)
    return part.first_id + triangle.index, hit.distance, get(hit.point), front_normal(part, triangle)


@Entry
@wide_kernel
def ray_cast(space: int, origin: Vec, direction: Vec, limit: float, skip: int, facing: float) -> Found:
    parts, hit = Space.at(space, 0).parts, Hit.at(Hit.stack(), 0)
    reset(hit, limit)
    cast(hit, parts, origin, direction, skip, facing, -1)
    return _found(parts, hit)


@Entry
@wide_kernel
def closest_point(space: int, point: Vec, limit: float, skip: int) -> Found:
    parts, hit = Space.at(space, 0).parts, Hit.at(Hit.stack(), 0)
    reset(hit, limit)
    for number in range(parts.count):
        if Part.at(parts.rows, number).stale:
            pose_part(parts.rows, number)
        closest_in_part(hit, parts, number, point, skip)
    return _found(parts, hit)


@Entry
@wide_kernel
def free_heights(space: int, up: float, points: int, count: int, heights: int, indices: int, skip: int) -> None:
    """The floors (`up` is -1) or ceilings (+1) nearest to points, from 78 on their wrong side, with +y for up."""
    parts, hit = Space.at(space, 0).parts, Hit.at(Hit.stack(), 0)
    for row in range(count):
        x, y, z = get(Vector.at(points, row))
        reset(hit, 1e15)
        if math.isfinite(x + y + z):
            cast(hit, parts, (x, y - 78.0 * up, z), (0.0, up, 0.0), skip, WALL_LIMIT, -1)
        Int.at(indices, row).value, _, point, _ = _found(parts, hit)
        Double.at(heights, row).value = point[1]


@Entry
@wide_kernel
def free_wall(space: int, rows: int, point: Vec, radius: float, skip: int) -> tuple[int, float, float]:
    """The wall that reaches deepest into a level disc, with +y for up, and the x and z that are just clear of it."""
    frame, nearby = Affine.at(Affine.stack(), 0), Nearby.at(Nearby.stack(), 0)
    overlap = Overlap.at(Overlap.stack(), 0)
    put(frame.x, (1.0, 0.0, 0.0))
    put(frame.y, (0.0, 1.0, 0.0))
    put(frame.z, (0.0, 0.0, 1.0))
    put(frame.origin, point)
    nearby.rows, overlap.wall, overlap.depth = rows, -1, TOUCH
    gather(nearby, Space.at(space, 0).parts, frame, (0.0, 0.0, 0.0), (radius, 1.0, radius), skip)
    find_overlap(nearby, overlap, 0.0, 0.0, 0.0, 0.0, radius, True)
    if overlap.wall < 0:
        return -1, point[0], point[2]
    return (
        Local.at(rows, overlap.wall).index,
        point[0] + overlap.x * overlap.depth,
        point[2] + overlap.z * overlap.depth,
    )


@Entry
@wide_kernel
def free_level(address: int, x: float, z: float, gas: bool) -> float:
    """The highest surface of water or gas over a point of the plan."""
    space = Space.at(address, 0)
    return surface_height(space.volumes, space.volume_count, gas, (x, 0.0, z), (0.0, 1.0, 0.0), FAR)
