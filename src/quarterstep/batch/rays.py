"""Rays from every character of a batch."""

import math
from enum import IntEnum

from quarterstep.batch.kernels import position_of
from quarterstep.batch.sight import UNSEEN, Scene, Seen, from_own_axes, hitbox_kind, is_free, ray_hitbox, surface_kind
from quarterstep.collision.free.bvh import Part, Triangle
from quarterstep.collision.free.long_rays import cast_long
from quarterstep.collision.free.queries import Hit, reset
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import wide_kernel
from quarterstep.numeric.records import F64, I32, I64, Address, Byte, Float, Record
from quarterstep.numeric.vectors import Vec, Vector, add, get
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


@wide_kernel
def _vector(vectors: Vectors, index: int, ray: int) -> Vec:
    return get(Vector.at(vectors.rows, index * vectors.per_character + ray * vectors.per_ray))


@wide_kernel
def _first_seen(rays: Rays, scene: Scene, origin: Vec, direction: Vec) -> tuple[float, int]:
    parts, hit = Space.at(scene.space, 0).parts, Hit.at(Hit.stack(), 0)
    reset(hit, rays.limit)
    cast_long(hit, parts, origin, direction, UNSEEN)
    distance, kind = hit.distance, int(Seen.NOTHING)
    if hit.part >= 0:
        part = Part.at(parts.rows, hit.part)
        kind = surface_kind(scene, part, Triangle.at(part.triangles, hit.slot))
    for number in range(scene.row_count if rays.hitboxes else 0):
        row = ObjectRow.at(scene.rows, number)
        if hitbox_kind(scene, row) and 0.0 < ray_hitbox(row, origin, direction) < distance:
            distance, kind = ray_hitbox(row, origin, direction), hitbox_kind(scene, row)
    return (distance if kind else math.inf), kind


@wide_kernel
def cast_rays_of(rays: Rays, scene: Scene, index: int) -> None:
    body = Body.at(scene.body, 0)
    feet, yaw = position_of(body, is_free(scene)), body.camera_yaw if rays.axes == Axes.CAMERA else body.yaw
    for ray in range(rays.count):
        origin, direction = _vector(rays.origins, index, ray), _vector(rays.directions, index, ray)
        if rays.axes != Axes.WORLD:
            origin, direction = add(feet, from_own_axes(scene, yaw, origin)), from_own_axes(scene, yaw, direction)
        distance, kind = _first_seen(rays, scene, origin, direction)
        Float.at(rays.distances, index * rays.count + ray).value = distance
        Byte.at(rays.kinds, index * rays.count + ray).value = kind
