"""What objects ask of the terrain: the floor under a point, and its room."""

import math

from quarterstep.collision.classic.queries import NO_WATER
from quarterstep.collision.classic.water import find_level
from quarterstep.collision.free.local_triangles import FAR
from quarterstep.collision.free.queries import EITHER_SIDE, WALL_LIMIT
from quarterstep.collision.space import Found, Space, classic_height, free_level, ray_cast
from quarterstep.collision.surface_types import Trait
from quarterstep.errors import LARGEST
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.numeric.portable import hypotenuse
from quarterstep.numeric.records import Int
from quarterstep.numeric.vectors import Vec, along, get_point, put_point, scale
from quarterstep.objects.records import Pool, head_of
from quarterstep.state.objects import ObjectRow

_NOT_THERE = Trait.CAMERA_ONLY | Trait.INTANGIBLE


@wide_kernel
def cast_ray(pool: Pool, start: Vec, toward: Vec, limit: float) -> Found:
    """As `Terrain.ray_cast`."""
    size = hypotenuse(toward[0], toward[1], toward[2])
    if not (size > 0.0 and math.isfinite(start[0] + start[1] + start[2] + size)):
        return -1, 0.0, start, start
    way = toward[0] / size, toward[1] / size, toward[2] / size
    return ray_cast(pool.space, start, way, limit, _NOT_THERE, EITHER_SIDE)


@wide_kernel
def floor_under(pool: Pool, point: Vec) -> int:
    """The id of the surface that `Terrain.find_floor` gives, or -1."""
    x, y, z = point
    if not Space.at(pool.space, 0).free:
        return classic_height(pool.space, False, x, y, z, Trait.CAMERA_ONLY, False)[0]
    if not math.isfinite(x + y + z):
        return -1
    return ray_cast(pool.space, (x, y + 78.0, z), (0.0, -1.0, 0.0), 1e15, _NOT_THERE, WALL_LIMIT)[0]


@wide_kernel
def water_level(pool: Pool, x: float, z: float) -> float:
    """As `Terrain.find_water_level`."""
    if not Space.at(pool.space, 0).free:
        return find_level(pool.space, x, head_of(pool).player.body.y, z, False)
    level = free_level(pool.space, x, z, False) if abs(x) + abs(z) < LARGEST else -f64(FAR)
    return level if level > -FAR else f64(NO_WATER)


@wide_kernel
def room_at(pool: Pool, point: Vec) -> int:
    """0 where there is none."""
    floor = floor_under(pool, point) if pool.room_count else -1
    return Int.at(pool.rooms, floor).value if 0 <= floor < pool.room_count else 0


@wide_kernel
def drop_to_floor(pool: Pool, row: ObjectRow) -> None:
    x, y, z = here = get_point(row.position)
    if not Space.at(pool.space, 0).free:
        row.position.y = classic_height(pool.space, False, x, y + 200.0, z, Trait.CAMERA_ONLY, False)[1]
        return
    up = get_point(row.up)
    surface, _, point, _ = cast_ray(pool, along(here, up, 200.0), scale(up, -1.0), 1e15)
    if surface >= 0:
        put_point(row.position, point)
