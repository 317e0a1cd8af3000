"""What an agent senses of a whole world. It is all in the character's own frame: right, up and forward."""

import numpy as np

from quarterstep.batch.kernels import position_of, to_world, velocity_of
from quarterstep.batch.looking import ViewRow, look
from quarterstep.batch.sight import Scene, Seen, from_own_axes, hitbox_kind, is_free
from quarterstep.character.catalog import Does
from quarterstep.numeric.kernels import Entry, f64, sqrt, wide_kernel
from quarterstep.numeric.primitives import prefetch
from quarterstep.numeric.records import F64, I32, I64, Address, Byte, Float, Int, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    Vector,
    clamp,
    dot,
    get,
    get_point,
    length,
    put,
    scale,
    sub,
    unmap_vector,
)
from quarterstep.objects.records import Pool, note_found
from quarterstep.objects.resting import Journey, rests_beyond
from quarterstep.objects.slots import offset_of
from quarterstep.state.block import ROW_SIZE
from quarterstep.state.body import FULL_HEALTH, Body, Button
from quarterstep.state.objects import Active, Drawn, ObjectRow

BODY_SIZE = 12  # Numbers in an observation,
OBJECT_SIZE = 7  # and for each object.

_READ = np.array([offset_of(name) for name in ("position", "held", "active_flags", "kind", "mover")])  # Of each row.
_TOP_SPEED = f64(100)
_HALF_WAY = f64(500)  # The distance at which an object's nearness is 0.5.


class Group(Record):
    """The slots of an observation that are for the nearest objects of one kind, or of one name."""

    kind: I32  # `NOTHING` if it goes by name.
    name_key: I64
    first: I32
    count: I32


class Readings(Record):
    position: Vector
    velocity: Vector
    up: Vector
    facing: Vector


class Senses(Record):
    view_row: Address
    sight: F64
    groups: Address
    group_count: I64
    slot_count: I64
    observations: Address
    size: I64  # Of each.
    readings: Address


class _Slot(Record):
    square: F64  # Of the distance.
    row: I64  # -1 for none.


@wide_kernel
def _write(address: int, place: int, value: float) -> None:
    Float.at(address, place).value = clamp(value, -1.0, 1.0)


@wide_kernel
def _write_vector(address: int, place: int, vector: Vec) -> None:
    for axis in range(3):
        _write(address, place + axis, vector[axis])


@wide_kernel
def _write_flag(address: int, place: int, on: bool) -> None:
    Float.at(address, place).value = 1.0 if on else 0.0


@wide_kernel
def _sense_body(address: int, body: Body, velocity: Vec) -> None:
    _write_vector(address, 0, scale(velocity, 1.0 / _TOP_SPEED))
    _write_flag(address, 3, body.does & Does.FLIES != 0)
    _write_flag(address, 4, body.does & Does.SWIMS != 0)
    _write_flag(address, 5, body.does & Does.CLINGS != 0)
    _write_flag(address, 6, body.wall.index >= 0 or body.wall_kick_timer > 0)
    _write_flag(address, 7, body.chain_timer > 0)
    _write_flag(address, 8, body.buttons & Button.JUMP != 0)
    _write_flag(address, 9, body.buttons & Button.ATTACK != 0)
    _write_flag(address, 10, body.buttons & Button.CROUCH != 0)
    _write(address, 11, f64(body.health) / FULL_HEALTH)


@wide_kernel
def _sense_rays(address: int, view: ViewRow, index: int) -> None:
    rays = view.rays
    for ray in range(rays.count):
        share = Float.at(rays.distances, index * rays.count + ray).value / rays.limit
        _write(address, ray, -share if Byte.at(rays.kinds, index * rays.count + ray).value == Seen.DEADLY else share)


@wide_kernel
def _offer(slots: int, group: Group, row: int, square: float) -> None:
    """Keep a group's slots in order, with the nearest first."""
    place = group.first + group.count - 1
    if not square < _Slot.at(slots, place).square:
        return
    while place > group.first and square < _Slot.at(slots, place - 1).square:
        slot, nearer = _Slot.at(slots, place), _Slot.at(slots, place - 1)
        slot.square, slot.row = nearer.square, nearer.row
        place -= 1
    _Slot.at(slots, place).square, _Slot.at(slots, place).row = square, row


@wide_kernel
def _list_objects(senses: Senses, scene: Scene, feet: Vec) -> None:
    """Those that may be in sight. Their rows come into the cache while the rays are cast."""
    pool = Pool.at(scene.pool, 0)
    pool.found_count = 0
    reach = senses.sight + length(sub(feet, get(Journey.at(pool.rests, 0).last)))
    for number in range(scene.row_count if senses.slot_count else 0):
        if not rests_beyond(pool, number, reach):
            for offset in _READ:
                prefetch(scene.rows + number * ROW_SIZE + offset)
            note_found(pool, number)


@wide_kernel
def _find_nearest(slots: int, senses: Senses, scene: Scene, feet: Vec) -> None:
    farthest = senses.sight * senses.sight
    for place in range(senses.slot_count):
        _Slot.at(slots, place).square, _Slot.at(slots, place).row = farthest, -1
    for place in range(Pool.at(scene.pool, 0).found_count):
        number = Int.at(Pool.at(scene.pool, 0).found, place).value
        row = ObjectRow.at(scene.rows, number)
        offset = sub(get_point(row.position), feet)
        if not (dot(offset, offset) < farthest and row.active_flags & Active.ACTIVE):
            continue
        kind = hitbox_kind(scene, row)
        if not kind and row.mover >= 0 and row.solid_as:
            kind = Seen.PLATFORM
        if not kind and row.node_flags & Drawn.INVISIBLE:
            continue
        for each in range(senses.group_count):
            group = Group.at(senses.groups, each)
            if (group.kind == kind) if group.kind else (group.name_key == row.name_key):
                _offer(slots, group, number, dot(offset, offset))


@wide_kernel
def _sense_objects(address: int, senses: Senses, scene: Scene, frame: Affine) -> None:
    slots, feet = _Slot.stack(), get(frame.origin)
    _find_nearest(slots, senses, scene, feet)
    for place in range(senses.slot_count):
        slot, first = _Slot.at(slots, place), place * OBJECT_SIZE
        way = motion = (0.0, 0.0, 0.0)
        nearness = 0.0
        if slot.row >= 0:
            row, distance = ObjectRow.at(scene.rows, slot.row), sqrt(slot.square)
            way = scale(sub(get_point(row.position), feet), 1.0 / max(distance, 1.0))
            nearness = _HALF_WAY / (_HALF_WAY + distance)
            motion = sub(get_point(row.drawn.position), get_point(row.was_drawn.position))
        _write_vector(address, first, unmap_vector(frame, way))
        _write(address, first + 3, nearness)
        _write_vector(address, first + 4, scale(unmap_vector(frame, motion), 1.0 / _TOP_SPEED))


@Entry
@wide_kernel
def sense(address: int, scene_address: int, index: int) -> None:
    senses, scene, frame = Senses.at(address, 0), Scene.at(scene_address, 0), Affine.at(Affine.stack(), 0)
    body, view, readings = Body.at(scene.body, 0), ViewRow.at(senses.view_row, 0), Readings.at(senses.readings, index)
    put(frame.x, from_own_axes(scene, body.yaw, (-1.0, 0.0, 0.0)))
    put(frame.y, to_world(body, is_free(scene), (0.0, 1.0, 0.0)))
    put(frame.z, from_own_axes(scene, body.yaw, (0.0, 0.0, 1.0)))
    put(frame.origin, position_of(body, is_free(scene)))
    put(readings.position, get(frame.origin))
    put(readings.velocity, velocity_of(body, is_free(scene)))
    put(readings.up, get(frame.y))
    put(readings.facing, get(frame.z))
    _list_objects(senses, scene, get(frame.origin))
    look(senses.view_row, scene_address, index)
    observation = senses.observations + 4 * senses.size * index
    _sense_body(observation, body, unmap_vector(frame, get(readings.velocity)))
    _sense_rays(observation + 4 * BODY_SIZE, view, index)
    _sense_objects(observation + 4 * (BODY_SIZE + view.rays.count), senses, scene, frame)
