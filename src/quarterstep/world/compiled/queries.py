"""The twins of a world's terrain and gravity. This is written in the subset, and is only ever compiled."""

import math

from quarterstep.collision import space
from quarterstep.collision.classic.queries import NO_CEILING, NO_FLOOR
from quarterstep.collision.free.queries import EITHER_SIDE
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import Trait
from quarterstep.collision.terrain import Height, Terrain, distance_limit, level_at, skipped_by_rays
from quarterstep.errors import direction, triple
from quarterstep.gravity.pull import NORMAL_TYPE, Pull, pull_at
from quarterstep.gravity.system import Down, Gravity
from quarterstep.numeric.records import F64, I32, Record
from quarterstep.numeric.vectors import Vector
from quarterstep.world.compiled.helper import Helper
from quarterstep.world.compiled.intrinsics import (
    Any_,
    address_of,
    allocate,
    deferred,
    float_of,
    is_constant,
    is_number,
    python,
)
from quarterstep.world.compiled.records import Tagged
from quarterstep.world.compiled.rows import head, pool
from quarterstep.world.compiled.twin import BRIDGE, Twin


class _HeightQuery(Record):
    point: Vector
    height: F64
    surface: I32


_QUERY_ITEMS, _PULL_ITEMS = (each.dtype.itemsize // Tagged.dtype.itemsize for each in (_HeightQuery, Pull))
_HEIGHT_PLACE = Vector.dtype.itemsize
_SURFACE_PLACE = _HEIGHT_PLACE + 8


class TerrainTwin(Twin):
    real, real_class = "world.terrain", Terrain
    find_floor, find_ceil, _hit = Terrain.find_floor, Terrain.find_ceil, Terrain._hit

    def ray_cast(self, origin: Any_, toward: Any_, max_distance: Any_ = math.inf, *, camera: Any_ = False) -> Any_:
        if not Space.at(pool().space, 0).parts.count:  # Python builds the hierarchies when they are first needed.
            return python(Terrain.ray_cast, self, origin, toward, max_distance, camera=camera)
        start, step = triple("a ray's origin", origin), direction("a ray's direction", toward)
        limit, skip = distance_limit(max_distance), skipped_by_rays(camera)
        return self._hit(space.ray_cast.call(pool().space, start, step, limit, skip, EITHER_SIDE), start)  # type: ignore[misc]

    def find_water_level(self, x: Any_, z: Any_, *, y: Any_ = None) -> Any_:
        if not (is_number(x) and is_number(z) and (y is None or is_number(y))):
            return python(Terrain.find_water_level, self, x, z, y=y)
        height = head().player.body.y if y is None else float_of(y)
        return level_at(pool().space, Space.at(pool().space, 0).free != 0, float_of(x), height, float_of(z), gas=False)

    def _height(self, ceiling: bool, x: Any_, y: Any_, z: Any_, skip: int, intangible: Any_) -> Height:
        if not (is_number(x) and is_number(y) and is_number(z)):
            found = python(Terrain._height, self, ceiling, x, y, z, skip, intangible)
            return Height(found.height, found.surface)
        point = float_of(x), float_of(y), float_of(z)
        if Space.at(pool().space, 0).free:
            index, height = _free_height(ceiling, *point, skip if intangible else skip | Trait.INTANGIBLE)
        else:
            index, height = space.classic_height.call(pool().space, ceiling, *point, skip, bool(intangible))
        return Height(height, None if index < 0 else self._surface(index))

    def _surface(self, index: int) -> Any_:
        return deferred(Terrain.surface, self, index)


def _free_height(ceiling: bool, x: float, y: float, z: float, skip: int) -> tuple[int, float]:
    address = allocate(_QUERY_ITEMS)
    query = _HeightQuery.at(address, 0)
    query.point.x, query.point.y, query.point.z = x, y, z
    answers = address + _HEIGHT_PLACE, address + _SURFACE_PLACE
    space.free_heights.call(pool().space, 1.0 if ceiling else -1.0, address, 1, *answers, skip)
    return query.surface, query.height if query.surface >= 0 else float(NO_CEILING if ceiling else NO_FLOOR)


class GravityTwin(Twin):
    real, real_class = "world.gravity", Gravity

    def at(self, point: Any_, *, types: Any_ = "normal", up: Any_ = (0, 1, 0), ignoring: Any_ = None) -> Any_:
        if not (is_constant(types) and types == "normal" and ignoring is None):
            return python(Gravity.at, self, point, types=types, up=up, ignoring=ignoring)
        pull = Pull.at(allocate(_PULL_ITEMS), 0)
        place, way_up = triple("a point", point), direction("up", up)
        pull_at.call(address_of(pull), pool().sources, pool().space, place, way_up, -1, NORMAL_TYPE, -1)
        has_source = pull.dominant >= 0 or (pull.host >= 0 and pull.planetoid >= 0)
        source = deferred(Helper.gravity_source, BRIDGE, pull.dominant, pull.planetoid) if has_source else None
        return Down((pull.down.x, pull.down.y, pull.down.z), source, pull.distance, pull.strength)
