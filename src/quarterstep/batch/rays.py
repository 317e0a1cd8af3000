"""Rays from every character of a batch."""

import math
from enum import IntEnum

from quarterstep.batch.kernels import position_of
from quarterstep.batch.sight import UNSEEN, Scene, Seen, from_own_axes, hitbox_kind, is_free, ray_hitbox, surface_kind
from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.long_rays import cast_long
from quarterstep.collision.free.queries import Hit, reset
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import sqrt, wide_kernel
from quarterstep.numeric.records import F64, I32, I64, STACK_ROWS, Address, Byte, Float, Record
from quarterstep.numeric.vectors import Vec, Vector, add, dot, get, length, put, sub
from quarterstep.state.body import Body
from quarterstep.state.objects import ObjectRow


class Axes(IntEnum):
    """What origins and directions are given in. All but the world's are from the feet, with y for up."""

    WORLD = 0
    FACING = 1
    CAMERA = 2


class Vectors(Record):
    """An array, and its rows from one character, and from one ray, to the next. Either can be 0."""

    rows: Address
    per_character: I64
    per_ray: I64


class Rays(Record):
    count: I64  # For each character.
    origins: Vectors
    directions: Vectors  # Of length 1.
    axes: I32
    hitboxes: I32
    limit: F64
    distances: Address
    kinds: Address


class _Ray(Record):
    origin: Vector
    direction: Vector
    hit: Hit


@wide_kernel
def _vector(vectors: Vectors, index: int, ray: int) -> Vec:
    return get(Vector.at(vectors.rows, index * vectors.per_character + ray * vectors.per_ray))


@wide_kernel
def _aim(rays: Rays, scene: Scene, index: int, first: int, count: int, bunch: int) -> float:
    """Put some of a character's rays in the world. Gives how far their origins are from the first's, at most."""
    body, spread = Body.at(scene.body, 0), 0.0
    feet, yaw = position_of(body, is_free(scene)), body.camera_yaw if rays.axes == Axes.CAMERA else body.yaw
    for place in range(count):
        origin, direction = _vector(rays.origins, index, first + place), _vector(rays.directions, index, first + place)
        if rays.axes != Axes.WORLD:
            origin, direction = add(feet, from_own_axes(scene, yaw, origin)), from_own_axes(scene, yaw, direction)
        ray = _Ray.at(bunch, place)
        put(ray.origin, origin)
        put(ray.direction, direction)
        reset(ray.hit, rays.limit)
        apart = sub(origin, get(_Ray.at(bunch, 0).origin))
        spread = max(spread, dot(apart, apart))
    return sqrt(spread)


@wide_kernel
def _cast_bunch(parts: Parts, bunch: int, count: int, reach: float) -> None:
    """No ray goes further than `reach` from the first's origin."""
    for number in range(parts.count):
        part = Part.at(parts.rows, number)
        if length(sub(get(part.centre), get(_Ray.at(bunch, 0).origin))) > part.radius + reach:
            continue
        for place in range(count):
            ray = _Ray.at(bunch, place)
            cast_long(ray.hit, parts, number, get(ray.origin), get(ray.direction), UNSEEN)


@wide_kernel
def _first_seen(rays: Rays, scene: Scene, ray: _Ray) -> tuple[float, int]:
    hit, origin, direction = ray.hit, get(ray.origin), get(ray.direction)
    distance, kind = hit.distance, int(Seen.NOTHING)
    if hit.part >= 0:
        part = Part.at(Space.at(scene.space, 0).parts.rows, hit.part)
        kind = surface_kind(scene, part, Triangle.at(part.triangles, hit.slot))
    for number in range(scene.row_count if rays.hitboxes else 0):
        row = ObjectRow.at(scene.rows, number)
        if hitbox_kind(scene, row) and 0.0 < ray_hitbox(row, origin, direction) < distance:
            distance, kind = ray_hitbox(row, origin, direction), hitbox_kind(scene, row)
    return (distance if kind else math.inf), kind


@wide_kernel
def cast_rays_of(rays: Rays, scene: Scene, index: int) -> None:
    """They go in bunches, so that a part which is out of reach is passed over once for all."""
    bunch = _Ray.stack()
    for first in range(0, rays.count, STACK_ROWS):
        count = min(rays.count - first, STACK_ROWS)
        spread = _aim(rays, scene, index, first, count, bunch)
        _cast_bunch(Space.at(scene.space, 0).parts, bunch, count, rays.limit + spread)
        for place in range(count):
            distance, kind = _first_seen(rays, scene, _Ray.at(bunch, place))
            Float.at(rays.distances, index * rays.count + first + place).value = distance
            Byte.at(rays.kinds, index * rays.count + first + place).value = kind
