"""`View`: the rays and the pictures that a batch is asked for, and the loops that fill them."""

import math
from typing import Any

import numpy as np

from quarterstep.batch.arguments import finite
from quarterstep.batch.kernels import take_run
from quarterstep.batch.pictures import Pictures, take_picture_of
from quarterstep.batch.rays import Axes, Rays, Vectors, cast_rays_of
from quarterstep.batch.sight import Scene
from quarterstep.collision.terrain import distance_limit
from quarterstep.errors import QuarterstepError, instance, integer, number, triple
from quarterstep.numeric.kernels import Entry, kernel, threaded_entry, wide_kernel
from quarterstep.numeric.records import Address, Array, Record, address_of
from quarterstep.numeric.vectors import Triple, write_vector
from quarterstep.state.body import Body

EYE = (0, 120, 0)

_BODY_SIZE = Body.dtype.itemsize
_LARGEST_SIDE = 4096
_RAYS_A_TICK = 16  # A picture's rays are far quicker than single ones.


class ViewRow(Record):
    bodies: Address  # In a batch without objects.
    rays: Rays
    pictures: Pictures


@Entry
@wide_kernel
def look(address: int, scene: int, index: int) -> None:
    view = ViewRow.at(address, 0)
    cast_rays_of(view.rays, Scene.at(scene, 0), index)
    if view.pictures.width:
        take_picture_of(view.pictures, Scene.at(scene, 0), index)


@threaded_entry
@kernel
def look_without_objects(work: int, spared: int, stage: int, view: int) -> None:
    address = Scene.stack()
    scene = Scene.at(address, 0)
    scene.space = stage
    scene.row_count = 0
    first, end = take_run(work, spared)
    while first < end:
        for index in range(first, end):
            scene.body = ViewRow.at(view, 0).bodies + index * _BODY_SIZE
            look(view, address, index)
        first, end = take_run(work, spared)


class View:
    """It holds the memory that its record names. `cost` is about that of one character's share, in ticks."""

    def __init__(self, count: int) -> None:
        self._memory = [ViewRow.zeros(1)]
        self._count = count
        self.row, self.address = ViewRow.view(self._memory[0]), address_of(self._memory[0])
        self.cost = 1

    def add_rays(
        self, origins: Array, directions: Array, limit: float, axes: Axes, hitboxes: bool
    ) -> tuple[Array, Array]:
        """Give the arrays for the distances and the kinds. The directions must have length 1."""
        rays = self.row.rays
        try:
            count, rays.count, _ = np.broadcast_shapes(origins.shape, directions.shape, (self._count, 1, 3))
        except ValueError:
            count = -1
        if count != self._count:
            shapes = f"({self._count}, rays, 3), and {origins.shape} and {directions.shape} do not"
            raise QuarterstepError(f"origins and toward must broadcast to {shapes}", hint="give one each as [:, None]")
        self._connect(rays.origins, origins)
        self._connect(rays.directions, directions)
        rays.axes = axes
        rays.hitboxes = instance("hitboxes", hitboxes, bool)
        rays.limit = distance_limit(limit)
        distances, kinds = self._results(rays.count)
        rays.distances, rays.kinds = address_of(distances), address_of(kinds)
        self.cost += rays.count
        return distances, kinds

    def add_pictures(
        self, size: object, eye: Triple, pitch: float, fov: float, limit: float, hitboxes: bool
    ) -> tuple[Array, Array]:
        """Give the arrays for the depths and the kinds."""
        pictures, tilt = self.row.pictures, math.radians(number("pitch", pitch, -90, 90))
        pictures.width, pictures.height = picture_size("size", size)
        pictures.zoom = pictures.height / 2 / math.tan(math.radians(number("fov", fov, 1, 179)) / 2)
        write_vector(pictures.eye, triple("eye", eye))
        write_vector(pictures.ahead, (0, -math.sin(tilt), math.cos(tilt)))
        pictures.hitboxes = instance("hitboxes", hitboxes, bool)
        pictures.limit = distance_limit(limit)
        depths, kinds = self._results(pictures.height, pictures.width)
        pictures.depths, pictures.kinds = address_of(depths), address_of(kinds)
        self.cost += pictures.width * pictures.height // _RAYS_A_TICK
        return depths, kinds

    def _connect(self, vectors: Vectors, array: Array) -> None:
        rows = np.ascontiguousarray(array.reshape((1, 1, *array.shape)[-3:]), np.float64)
        characters, rays, _ = rows.shape
        vectors.rows = address_of(rows)
        vectors.per_character = rays if characters > 1 else 0
        vectors.per_ray = rays > 1
        self._memory.append(rows)

    def _results(self, *shape: int) -> tuple[Array, Array]:
        try:
            self._memory += np.empty((self._count, *shape), np.float32), np.empty((self._count, *shape), np.uint8)
        except MemoryError:
            message = f"there is not enough memory for {self._count * math.prod(shape):,} rays"
            raise QuarterstepError(message, hint="ask for fewer") from None
        return self._memory[-2], self._memory[-1]


def vectors(what: str, values: Any) -> Array:
    array = finite(what, values)
    if array.shape[-1:] != (3,):
        raise QuarterstepError(f"{what} must be vectors of three numbers, not an array of shape {array.shape}")
    return array


def unit_vectors(what: str, values: Any) -> Array:
    array = vectors(what, values)
    lengths = np.linalg.norm(array, axis=-1, keepdims=True)
    if not lengths.all():
        raise QuarterstepError(f"{what} must be directions, but one has no length")
    return array / lengths


def picture_size(what: str, size: Any, largest: int = _LARGEST_SIDE) -> tuple[int, int]:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise QuarterstepError(f"{what} must be a width and a height, not {size!r:.60}") from None
    return integer("a width", width, 1, largest), integer("a height", height, 1, largest)
