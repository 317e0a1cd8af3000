"""`Terrain`: the collision queries as users call them."""

import math
from typing import Any, NamedTuple

import numpy as np

from quarterstep.collision import space
from quarterstep.collision.classic.queries import NO_CEILING, NO_FLOOR, NO_WATER
from quarterstep.collision.classic.water import find_level
from quarterstep.collision.free.local_triangles import FAR
from quarterstep.collision.free.queries import EITHER_SIDE, WALL_LIMIT
from quarterstep.collision.layout import Layout
from quarterstep.collision.surface_types import CUSTOM_SHIFT, TYPES, Trait
from quarterstep.errors import LARGEST, QuarterstepError, direction, integer, number, triple
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Triple, Vec, read_affine

_KINDS = ("floor", "ceiling", "wall", "degenerate", "water")
_SOLID, _CAMERA = int(Trait.CAMERA_ONLY), int(Trait.CAMERA_PASSES)
_MOST_PUSHES = 8
_MANY_POINTS = 2000  # For so many, it pays to list the movers' surfaces in cells.


class Surface(NamedTuple):
    """One triangle, where it is now."""

    index: int  # type: ignore[assignment]
    """Its place in the file, or in the order of `Level.add`, from 0. Moving objects come last."""
    kind: str
    """`floor`, `wall` or `ceiling` with +y for up; `degenerate` if it has no area; `water` under hacker rules."""
    type: int
    """The id of its surface type."""
    type_name: str
    """Such as `ice`."""
    force: int
    """The direction and strength of its wind or current, packed as in C source."""
    normal: Vec
    """A unit vector, out of its front."""
    vertices: tuple[Vec, Vec, Vec]
    """Its corners."""


class Height(NamedTuple):
    """A floor or ceiling. With none, `surface` is None and `height` is -11000 for a floor and 20000 for a ceiling.

    A project can set other limits.
    """

    height: float
    surface: Surface | None


class WallPush(NamedTuple):
    """A point pushed out of walls: its new `x` and `z`, the `count` that pushed, and the first four `walls`."""

    x: float
    z: float
    count: int  # type: ignore[assignment]
    walls: tuple[Surface, ...]


class Hit(NamedTuple):
    """A `point` on a `surface`, and its `distance`. `normal` is that of the side from which it was found."""

    distance: float
    point: Vec
    normal: Vec
    surface: Surface


class Terrain:
    """A world's collision. Distances are engine units, and the floor, ceiling and wall queries take +y for up.

    Those queries find nothing at a NaN, infinite or enormous point. With `camera=True` a query is the camera's: it
    passes through the surfaces that the camera does, and meets those that only the camera does.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._address = layout.address
        self._free = layout.free
        self._fixed_surfaces: dict[int, Surface] = {}

    def __len__(self) -> int:
        """The number of triangles, degenerate ones included."""
        return self._layout.surface_count

    def surface(self, index: int) -> Surface:
        """The triangle with this index, as `find_floors` gives it."""
        return self._surface(integer("a surface index", index, 0, len(self) - 1))

    def find_floor(self, x: float, y: float, z: float, *, camera: bool = False, intangible: bool = False) -> Height:
        """The floor under a point, or at most 78 above it. `intangible=True` finds intangible floors too."""
        return self._height(False, x, y, z, _CAMERA if camera else _SOLID, intangible)

    def find_ceil(self, x: float, y: float, z: float, *, camera: bool = False) -> Height:
        """The ceiling over a point, or at most 78 below it."""
        return self._height(True, x, y, z, _CAMERA if camera else _SOLID, False)

    def find_floors(self, points: Any, *, camera: bool = False) -> tuple[Array, Array]:
        """`find_floor` for an (n, 3) array, on one thread: the heights, and the surface indices with -1 for none."""
        return self._heights(False, points, _CAMERA if camera else _SOLID, False)

    def find_ceils(self, points: Any, *, camera: bool = False) -> tuple[Array, Array]:
        """`find_ceil` for an (n, 3) array, as `find_floors`."""
        return self._heights(True, points, _CAMERA if camera else _SOLID, False)

    def find_wall_collisions(
        self,
        x: float,
        y: float,
        z: float,
        offset_y: float = 60,
        radius: float = 50,
        *,
        camera: bool = False,
        vanish: bool = False,
    ) -> WallPush:
        """Push a point out of the walls within `radius` of it, at the height `y + offset_y`."""
        skip = _CAMERA if camera else _SOLID | (Trait.VANISH_PASSES if vanish else 0)
        if self._free:
            return self._free_walls(*_floats(x, y, z, offset_y, radius), skip=skip | Trait.INTANGIBLE)
        try:
            x, z, count, walls = space.classic_walls.call(self._address, x, y, z, offset_y, radius, skip)
        except (TypeError, ValueError, OverflowError):
            raise _not_numbers(x, y, z, offset_y, radius) from None
        return WallPush(x, z, count, tuple(map(self._surface, walls[:count])) if count else ())

    def find_water_level(self, x: float, z: float, *, y: float | None = None) -> float:
        """The height of the water's surface, or -11000.

        Under hacker rules water can have a bottom, so it is sought from the height `y`, by default the player's.
        """
        return self._level(x, self._layout.player_height() if y is None else y, z, False)

    def find_poison_gas_level(self, x: float, z: float) -> float:
        """The height of the top of the gas, or -11000."""
        return self._level(x, 0, z, True)

    def ray_cast(
        self, origin: Triple, toward: Triple, max_distance: float = math.inf, *, camera: bool = False
    ) -> Hit | None:
        """The first surface, from either side, along the direction `toward`; None if none is within reach."""
        start, step = triple("a ray's origin", origin), direction("a ray's direction", toward)
        self._layout.need_parts()
        found = space.ray_cast.call(
            self._address, start, step, distance_limit(max_distance), skipped_by_rays(camera), EITHER_SIDE
        )
        return self._hit(found, start)

    def closest_point(self, point: Triple, max_distance: float = math.inf, *, camera: bool = False) -> Hit | None:
        """The nearest point of any surface; None if none is within reach."""
        start = triple("a point", point)
        self._layout.need_parts()
        return self._hit(
            space.closest_point.call(self._address, start, distance_limit(max_distance), skipped_by_rays(camera)), start
        )

    def _height(self, ceiling: bool, x: float, y: float, z: float, skip: int, intangible: bool) -> Height:
        if self._free:
            heights, indices = self._heights(ceiling, [_floats(x, y, z)], skip, intangible)
            index, height = int(indices[0]), float(heights[0])
        else:
            try:
                index, height = space.classic_height.call(self._address, ceiling, x, y, z, skip, intangible)
            except (TypeError, ValueError, OverflowError):
                raise _not_numbers(x, y, z) from None
        return Height(height, None if index < 0 else self._fixed_surfaces.get(index) or self._surface(index))

    def _heights(self, ceiling: bool, points: Any, skip: int, intangible: bool) -> tuple[Array, Array]:
        real = np.float64 if self._free else np.float32
        try:
            with np.errstate(over="ignore"):
                array = np.require(points, real, ["C", "A"])
        except (TypeError, ValueError, OverflowError):
            raise QuarterstepError("points must be an (n, 3) array of numbers") from None
        if array.shape != (0,) and (array.ndim != 2 or array.shape[1] != 3):
            raise QuarterstepError(f"points must be an (n, 3) array, not one of shape {array.shape}")
        heights, indices = np.empty(len(array), real), np.empty(len(array), np.int32)
        arrays = address_of(array), len(array), address_of(heights), address_of(indices)
        if self._free:
            space.free_heights.call(
                self._address, 1 if ceiling else -1, *arrays, skip | (not intangible) * Trait.INTANGIBLE
            )
            heights[indices < 0] = NO_CEILING if ceiling else NO_FLOOR
        else:
            if len(array) >= _MANY_POINTS:
                self._layout.list_dynamics()
            space.classic_heights.call(self._address, ceiling, *arrays, skip)
        return heights, indices

    def _free_walls(self, x: float, y: float, z: float, offset: float, radius: float, *, skip: int) -> WallPush:
        walls: list[int] = []
        rows = self._layout.scratch()
        while len(walls) < _MOST_PUSHES and abs(x) + abs(y + offset) + abs(z) + abs(radius) < LARGEST:
            index, x, z = space.free_wall.call(self._address, address_of(rows), (x, y + offset, z), radius, skip)
            if index < 0:
                break
            walls.append(index)
        walls = list(dict.fromkeys(walls))
        return WallPush(x, z, len(walls), tuple(map(self._surface, walls[:4])))

    def _level(self, x: float, y: float, z: float, gas: bool) -> float:
        return level_at(self._address, self._free, *_floats(x, y, z), gas=gas)

    def _hit(self, found: space.Found, start: Vec) -> Hit | None:
        index, distance, point, normal = found
        if index < 0:
            return None
        x, y, z = start[0] - point[0], start[1] - point[1], start[2] - point[2]
        if normal[0] * x + normal[1] * y + normal[2] * z < 0:
            normal = 0.0 - normal[0], 0.0 - normal[1], 0.0 - normal[2]
        return Hit(distance, point, normal, self._surface(index))

    def _surface(self, index: int) -> Surface:
        if known := self._fixed_surfaces.get(index):
            return known
        layout, geometry = self._layout, self._layout.geometry
        part, solid, row = layout.locate(index)
        if self._free:
            corners = solid.corners[row]
            if solid.moves:
                corners = matrices.apply(read_affine(layout.part(part).to_world), corners)
            normal = matrices.normalized(np.cross(corners[1] - corners[0], corners[2] - corners[0]))
            kind = 3 if not normal.any() else 2 if abs(normal[1]) < WALL_LIMIT else int(normal[1] < 0)
        else:
            statics = geometry.static_index.surfaces
            record = layout.dynamic_surface(part, index) if solid.moves else statics[index]
            corners = np.array([record[name].tolist() for name in "abc"], float)
            kind = int(record["kind"])
            normal = np.array([record["nx"], record["ny"], record["nz"]]) * (kind != 3)
        id = int(solid.types[row])
        own, like = id >> CUSTOM_SHIFT, id & 0xFFFF
        name = geometry.custom_types[own].name if own else TYPES[like].name if like in TYPES else f"{like:#04x}"
        a, b, c = map(tuple, corners.tolist())
        surface = Surface(index, _KINDS[kind], like, name, int(solid.forces[row]), tuple(normal.tolist()), (a, b, c))
        if not solid.moves:
            self._fixed_surfaces[index] = surface
        return surface


class Touch(NamedTuple):
    """Where a ray meets a surface, without the cost of describing that."""

    point: Vec
    normal: Vec  # Toward the ray's origin.
    type: int
    moves: bool


def first_touch(terrain: Terrain, origin: Vec, toward: Vec, reach: float) -> Touch | None:
    """`Terrain.ray_cast` for the engine, with a finite origin and a direction of length 1."""
    layout = terrain._layout
    layout.need_parts()
    index, _, point, (x, y, z) = space.ray_cast.call(
        terrain._address, origin, toward, reach, skipped_by_rays(False), EITHER_SIDE
    )
    if index < 0:
        return None
    _, solid, row = layout.locate(index)
    normal = (-x, -y, -z) if x * toward[0] + y * toward[1] + z * toward[2] > 0 else (x, y, z)
    return Touch(point, normal, int(solid.types[row]) & 0xFFFF, solid.moves)


def level_at(address: int, is_free: bool, *point: float, gas: bool) -> float:
    """Of water or gas, in the `Space` at an address."""
    x, y, z = point
    if not is_free:
        return find_level.call(address, x, y, z, gas)
    level = space.free_level.call(address, x, z, gas) if abs(x) + abs(z) < LARGEST else -FAR
    return level if level > -FAR else float(NO_WATER)


def skipped_by_rays(camera: bool) -> int:
    return _CAMERA if camera else _SOLID | Trait.INTANGIBLE


def distance_limit(distance: float) -> float:
    return 1e15 if isinstance(distance, float) and distance == math.inf else number("max_distance", distance, 0)


def _not_numbers(*values: object) -> QuarterstepError:
    return QuarterstepError(f"a query takes numbers that fit a float, not {values!r}")


def _floats(*values: float) -> tuple[float, ...]:
    try:
        return tuple(map(float, values))
    except (TypeError, ValueError, OverflowError):
        raise _not_numbers(*values) from None
