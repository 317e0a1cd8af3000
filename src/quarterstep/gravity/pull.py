"""Combines a level's fields and planetoids into one direction."""

from enum import IntEnum

from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.queries import (
    EITHER_SIDE,
    Hit,
    cast_part,
    closest_in_part,
    corners_in_world,
    front_normal,
    plane_weights,
    reset,
)
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import Trait
from quarterstep.gravity.shapes import FieldRow, Shape, ask_shape
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import F64, I32, Address, Record
from quarterstep.numeric.vectors import (
    Vec,
    Vector,
    along,
    cross,
    dot,
    get,
    length,
    map_point,
    map_vector,
    put,
    scale,
    sub,
    unit,
    unmap_vector,
)

NORMAL_TYPE = 1
_NO_PRIORITY = -(2**31)
_UNLIMITED = f64(1e15)
_SWITCH_RATIO = f64(0.9)
_REFINED_HEIGHT = f64(100)
_NOT_GROUND = Trait.CAMERA_ONLY | Trait.INTANGIBLE


class Probe(IntEnum):
    CLOSEST = 0
    DOWN = 1
    CENTRE = 2
    INVERSE_SQUARE = 3


class PlanetoidRow(Record):
    centre: Vector
    radius: F64
    range: F64
    rate: F64
    jump_boost: F64
    normals: Address  # Three for each triangle, or 0 for none.
    part: I32
    probe: I32
    by_centre: I32
    priority: I32


class Sources(Record):
    fields: Address
    planetoids: Address
    field_count: I32
    planetoid_count: I32
    own_fields: Address  # An `OwnField` for each of the first fields, which are the area's.
    own_field_count: I32
    own_planetoid_count: I32
    field_capacity: I32
    planetoid_capacity: I32


class Pull(Record):
    """Gravity at a point."""

    down: Vector  # A unit vector; zero if nothing applies, fields cancel or a ray misses.
    distance: F64  # From the dominant field's shape, or from the planetoid's surface.
    share: F64  # The dominant field's part of the blend.
    strength: F64  # 1, except by the inverse-square law.
    rate: F64
    jump_boost: F64
    dominant: I32  # A field, or -1.
    planetoid: I32  # The planetoid that the point belongs to, even if a field hides it; or -1.
    host: I32  # The part that the pull comes from or follows, or -1.
    curved: I32  # Down changes from place to place.
    level_ground: I32  # Down follows the host's surface, so all of that is level.


@wide_kernel
def _blend_fields(pull: Pull, sources: Sources, parts: Parts, point: Vec, types: int, ignored: int) -> int:
    """Set the pull from the fields of highest priority that apply, and give that priority."""
    top, total, weights, heaviest = _NO_PRIORITY, (0.0, 0.0, 0.0), 0.0, 0.0
    for number in range(sources.field_count):
        field = FieldRow.at(sources.fields, number)
        if not field.active or not field.types & types or field.priority < top or 0 <= field.host == ignored:
            continue
        if field.host < 0:
            applies, direction, distance = ask_shape(field, point, 1.0)
        else:
            host = Part.at(parts.rows, field.host)
            stretch = length(get(host.from_placed.y))
            applies, direction, distance = ask_shape(field, map_point(host.to_placed, point), stretch)
            direction = unit(map_vector(host.from_placed, direction))
        if not applies:
            continue
        if field.priority > top:
            top, total, weights, heaviest = int(field.priority), (0.0, 0.0, 0.0), 0.0, 0.0
        height = max(1.0, distance - field.distant)
        weight = 4e6 / (height * height)
        total = along(total, direction, -weight if field.inverse else weight)
        weights += weight
        if weight > heaviest:
            heaviest, pull.dominant, pull.distance, pull.host = weight, number, distance, field.host
            pull.curved = field.form < Shape.PARALLEL_SPHERE
    if pull.dominant >= 0:
        put(pull.down, unit(scale(total, 1.0 / weights)))
        pull.share = heaviest / weights
    return top


@wide_kernel
def _centre_of(planetoid: PlanetoidRow, parts: Parts) -> Vec:
    return map_point(Part.at(parts.rows, planetoid.part).to_world, get(planetoid.centre))


@wide_kernel
def _choose_planetoid(hit: Hit, sources: Sources, parts: Parts, point: Vec, current: int, grounded: bool) -> int:
    """The planetoid that a point belongs to. `hit` gets its nearest point."""
    reset(hit, _UNLIMITED)
    if current >= 0:
        held = PlanetoidRow.at(sources.planetoids, current)
        reset(hit, held.range)
        closest_in_part(hit, parts, held.part, point, _NOT_GROUND)
    chosen = current if hit.part >= 0 else -1
    by_centre = PlanetoidRow.at(sources.planetoids, max(0, chosen)).by_centre != 0
    best = _UNLIMITED
    if chosen >= 0:
        if grounded and not by_centre:
            return chosen
        centre = _centre_of(PlanetoidRow.at(sources.planetoids, chosen), parts)
        best = length(sub(centre, point)) if by_centre else hit.distance * _SWITCH_RATIO
    rival = Hit.at(Hit.stack(), 0)
    for number in range(sources.planetoid_count):
        planetoid = PlanetoidRow.at(sources.planetoids, number)
        to_centre = length(sub(_centre_of(planetoid, parts), point))
        if number == current or (by_centre and to_centre >= best):
            continue
        reset(rival, planetoid.range if by_centre else min(best, planetoid.range))
        closest_in_part(rival, parts, planetoid.part, point, _NOT_GROUND)
        if rival.part >= 0:
            chosen, best = number, to_centre if by_centre else rival.distance
            hit.distance, hit.part, hit.slot = rival.distance, rival.part, rival.slot
            hit.second, hit.third = rival.second, rival.third
            put(hit.point, get(rival.point))
    return chosen


@wide_kernel
def _blend_normals(planetoid: PlanetoidRow, part: Part, slot: int, second: float, third: float, away: Vec) -> Vec:
    """A triangle's corner normals on the side of `away`, which stands in for those of sharp corners."""
    total, weights = (0.0, 0.0, 0.0), (1.0 - second - third, second, third)
    for corner in range(3):
        normal = unit(unmap_vector(part.to_own, get(Vector.at(planetoid.normals, 3 * slot + corner))))
        if dot(normal, normal) == 0.0:
            normal = away
        total = along(total, normal, weights[corner] if dot(normal, away) >= 0.0 else -weights[corner])
    return unit(total)


@wide_kernel
def _away_from_surface(planetoid: PlanetoidRow, part: Part, hit: Hit, point: Vec) -> Vec:
    """The direction from the nearest point, bent toward the vertex normals where the surface is smooth."""
    away = sub(point, get(hit.point))
    away = unit(away) if hit.distance > 0.001 else front_normal(part, Triangle.at(part.triangles, hit.slot))
    if planetoid.normals == 0:
        return away
    up = _blend_normals(planetoid, part, hit.slot, hit.second, hit.third, away)
    # The normal that counts is the one under the feet, which is along up and not at the nearest point. On a faceted
    # ball, following it there makes up exactly radial, so a straight run does not wander.
    a, b, c = corners_in_world(part, Triangle.at(part.triangles, hit.slot))
    start = along(get(hit.point), away, min(hit.distance, _REFINED_HEIGHT))
    for _ in range(2 if dot(up, away) < 1.0 - 1e-12 else 0):
        face = cross(sub(b, a), sub(c, a))
        second, third = plane_weights(along(start, up, dot(sub(a, start), face) / dot(up, face)), a, b, c)
        if min(min(second, third), 1.0 - second - third) > -0.5:  # Not NaN, and not far outside the triangle.
            up = _blend_normals(planetoid, part, hit.slot, second, third, away)
    return up


@wide_kernel
def _follow_planetoid(pull: Pull, planetoid: PlanetoidRow, parts: Parts, hit: Hit, point: Vec, up: Vec) -> None:
    part = Part.at(parts.rows, planetoid.part)
    to_centre = sub(_centre_of(planetoid, parts), point)
    pull.dominant, pull.host, pull.distance, pull.share = -1, planetoid.part, hit.distance, 1.0
    pull.rate, pull.jump_boost, pull.curved = planetoid.rate, planetoid.jump_boost, 1
    pull.level_ground = planetoid.probe != Probe.INVERSE_SQUARE
    if planetoid.probe == Probe.CLOSEST:
        put(pull.down, scale(_away_from_surface(planetoid, part, hit, point), -1.0))
    elif planetoid.probe == Probe.INVERSE_SQUARE:
        ratio = planetoid.radius * part.least_scale / max(length(to_centre), 1.0)
        put(pull.down, unit(to_centre))
        pull.strength = min(ratio * ratio, 100.0)
    else:
        ray = unit(to_centre) if planetoid.probe == Probe.CENTRE else scale(up, -1.0)
        reset(hit, length(to_centre) if planetoid.probe == Probe.CENTRE else _UNLIMITED)
        cast_part(hit, parts, planetoid.part, point, ray, _NOT_GROUND, EITHER_SIDE)
        normal = front_normal(part, Triangle.at(part.triangles, hit.slot)) if hit.part >= 0 else (0.0, 0.0, 0.0)
        put(pull.down, normal if dot(normal, ray) > 0.0 else scale(normal, -1.0))


@wide_kernel
def find_pull(
    pull: Pull,
    sources: Sources,
    parts: Parts,
    point: Vec,
    up: Vec,
    planetoid: int,
    grounded: bool,
    types: int,
    ignored: int,
) -> None:
    """Gravity for something at `point` that has had this `up` and belonged to this `planetoid`, or to -1.

    Only fields of the given types count, and none that the part `ignored` hosts.
    """
    put(pull.down, (0.0, 0.0, 0.0))
    pull.distance, pull.share, pull.strength, pull.rate, pull.jump_boost = 0.0, 1.0, 1.0, 1.0, 0.0
    pull.dominant, pull.planetoid, pull.host, pull.curved, pull.level_ground = -1, -1, -1, 0, 0
    priority = _blend_fields(pull, sources, parts, point, types, ignored)
    if sources.planetoid_count and types & NORMAL_TYPE:
        hit = Hit.at(Hit.stack(), 0)
        pull.planetoid = _choose_planetoid(hit, sources, parts, point, planetoid, grounded)
        if pull.planetoid >= 0:
            chosen = PlanetoidRow.at(sources.planetoids, pull.planetoid)
            if chosen.priority > priority and chosen.part != ignored:
                _follow_planetoid(pull, chosen, parts, hit, point, up)


@Entry
@wide_kernel
def pull_at(pull: int, sources: int, space: int, point: Vec, up: Vec, planetoid: int, types: int, ignored: int) -> None:
    parts = Space.at(space, 0).parts
    find_pull(Pull.at(pull, 0), Sources.at(sources, 0), parts, point, up, planetoid, False, types, ignored)
