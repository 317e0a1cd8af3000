"""What the character holds."""

from quarterstep.character.catalog import Does
from quarterstep.numeric.kernels import wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import along, put_point
from quarterstep.objects.ground import cast_ray
from quarterstep.objects.motion import set_angles, take_frame
from quarterstep.objects.pool import is_alive, row_of
from quarterstep.objects.records import head_of, row_at
from quarterstep.objects.resting import disturb
from quarterstep.state.body import Happened, Load
from quarterstep.state.objects import NO_OBJECT, Held, ObjectRow
from quarterstep.state.requests import Hook, Request
from quarterstep.state.world import EventCode
from quarterstep.world.character_frame import direction_in_world, facing_of, feet_of
from quarterstep.world.rides_and_poles import is_in_charge, leave_charge
from quarterstep.world.tick_record import Tick, add_event, body_of, call_hook, is_free

_HAND_HEIGHT, _HAND_REACH = 60, 70
_WALL_CLEARANCE = 40


@wide_kernel
def _face_as_character(tick: Tick, row: ObjectRow) -> None:
    head, free = tick.pool.head, is_free(tick)
    take_frame(row, direction_in_world(head, free, 0.0, 1.0, 0.0), direction_in_world(head, free, 0.0, 0.0, 1.0))
    set_angles(row, 0, wrap16(body_of(tick).yaw), 0)


@wide_kernel
def _bring_shell(tick: Tick) -> None:
    pool = tick.pool
    number = row_of(pool, head_of(pool).player.pole)
    if number != NO_OBJECT:
        disturb(pool, number)
        put_point(row_at(pool, number).position, feet_of(pool.head, is_free(tick)))
        _face_as_character(tick, row_at(pool, number))


@wide_kernel
def carry(tick: Tick) -> int:
    """Let go of a pole that the character has left, and move what it rides or holds along with it."""
    pool, player, body = tick.pool, head_of(tick.pool).player, body_of(tick)
    if player.pole != NO_OBJECT and not is_in_charge(body):
        leave_charge(tick)
    if body.does & Does.WALKS_ON_WATER:
        _bring_shell(tick)
    number = row_of(pool, player.held)
    if number == NO_OBJECT or not is_alive(row_at(pool, number)) or row_at(pool, number).held != Held.HELD:
        player.held = NO_OBJECT
        body.load = Load.NONE
        return Request.NONE
    disturb(pool, number)
    row, free = row_at(pool, number), is_free(tick)
    feet, facing = feet_of(pool.head, free), facing_of(pool.head, free)
    up = direction_in_world(pool.head, free, 0.0, 1.0, 0.0)
    hands = along(feet, up, _HAND_HEIGHT if body.load or tick.happened & Happened.THREW else 0)
    wall, distance, _, _ = cast_ray(pool, along(feet, up, _HAND_HEIGHT), facing, _HAND_REACH + _WALL_CLEARANCE)
    put_point(row.position, along(hands, facing, max(0.0, distance - _WALL_CLEARANCE) if wall >= 0 else _HAND_REACH))
    _face_as_character(tick, row)
    row.speed = row.velocity.y = 0.0
    return call_hook(tick, number, Hook.COME_TO_REST)


@wide_kernel
def let_go(tick: Tick) -> int:
    """Release what is held, if the character has thrown or dropped it."""
    player = head_of(tick.pool).player
    if player.held == NO_OBJECT or body_of(tick).load:
        return Request.NONE
    number, thrown = row_of(tick.pool, player.held), tick.happened & Happened.THREW != 0
    row = row_at(tick.pool, number)
    player.held = NO_OBJECT
    row.held = Held.THROWN if thrown else Held.DROPPED
    row.move_flags = 0
    add_event(tick, EventCode.THREW if thrown else EventCode.DROPPED, 0, number)
    return call_hook(tick, number, Hook.ON_THROW) if thrown else Request.NONE
