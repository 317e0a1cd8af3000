"""The objects that take charge of the character: cannons, shells, grabbers and poles."""

from quarterstep.character.actions.hazards import RELEASED
from quarterstep.character.actions.poles import can_catch, catch_pole
from quarterstep.character.actions.starts import fall
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Action, Does, Knock, switch_now
from quarterstep.character.commands import Command, command
from quarterstep.numeric.angles import angle_between, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, f64, kernel, sqrt, wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Vec, along, get, get_point
from quarterstep.objects.hitboxes import base_of
from quarterstep.objects.motion import axes_at
from quarterstep.objects.pool import row_of
from quarterstep.objects.records import head_of, row_at
from quarterstep.objects.resting import disturb
from quarterstep.script.names import Subtype
from quarterstep.state.body import Body, Mark
from quarterstep.state.objects import NO_OBJECT, ObjectRow, Status
from quarterstep.world.character_frame import feet_of, point_in_frame, yaw_toward
from quarterstep.world.tick_record import Near, Tick, body_of, is_free, moves_are_corrected, stage_of

_SEAT_HEIGHT = 350  # Of the feet above a cannon, at its usual size.
_SHELL_CLEARANCE = 39  # Beyond the hitbox.
_GRABBER_CLEARANCE = 32
_GRABBING_ANGLE = 0x2AAA
_TRUNK_RADIUS = f32(70)
_RELOADING_TICKS = 6


@wide_kernel
def in_frame(tick: Tick, point: Vec) -> Vec:
    return point_in_frame(tick.pool.head, is_free(tick), point)


@wide_kernel
def is_pole_action(action: int) -> bool:
    return action == Action.POLE or action == Action.HANDSTAND


@wide_kernel
def is_in_charge(body: Body) -> bool:
    """Whether the object that `player.pole` names is in charge of the character."""
    rides = body.does & Does.WALKS_ON_WATER != 0
    return rides or is_pole_action(body.action) or body.action == Action.CANNON or body.action == Action.GRABBED


@wide_kernel
def _yaw_of(tick: Tick, row: ObjectRow) -> int:
    """The way that an object faces, in the character's frame."""
    if not is_free(tick):
        return wrap16(row.face_angles.yaw)
    ahead = axes_at(address_in(row), (0.0, f64(row.face_angles.yaw), 0.0))[2]
    return wrap16(yaw_toward(tick.pool.head, True, ahead))


@kernel
def _bearing_from(body: Body, x: float, z: float) -> int:
    """Of the character from a point."""
    return body.yaw if body.x == x and body.z == z else angle_of(body.z - z, body.x - x)


@kernel
def _aim_push(body: Body, stage: Stage, x: float, z: float, distance: float) -> bool:
    """Whether the character is nearer to a point than `distance`. If so, the stage's `spot` is where it should be."""
    dx, dz, yaw = body.x - x, body.z - z, _bearing_from(body, x, z)
    stage.spot.x = x + distance * sin(yaw)
    stage.spot.z = z + distance * cos(yaw)
    return sqrt(dx * dx + dz * dz) < distance


@wide_kernel
def _push_out(tick: Tick, row: ObjectRow, clearance: int) -> None:
    x, _, z = in_frame(tick, get_point(row.position))
    if _aim_push(body_of(tick), stage_of(tick), f32(x), f32(z), f32(row.hitbox.radius + f32(clearance))):
        command(tick.pool.head, tick.pool.space, Command.NUDGE, 0, 0)


@wide_kernel
def _take_charge(tick: Tick, row: ObjectRow, action: int, variant: int) -> None:
    head_of(tick.pool).player.pole = row.uid
    row.status = Status.INTERACTED
    switch_now(body_of(tick), action, variant)


@wide_kernel
def enter_cannon(tick: Tick, row: ObjectRow) -> bool:
    """Its value is the ticks that it takes to load."""
    body = body_of(tick)
    _take_charge(tick, row, Action.CANNON, _yaw_of(tick, row))
    body.timer = max(int(row.value), 1)
    body.speed = body.vx = body.vy = body.vz = 0.0
    return True


@wide_kernel
def meet_shell(tick: Tick, row: ObjectRow, from_above: bool) -> bool:
    body = body_of(tick)
    if body.does & Does.WALKS_ON_WATER:
        return False
    if not (from_above or body.action == Action.WALK):
        _push_out(tick, row, _SHELL_CLEARANCE)
        return False
    _take_charge(tick, row, Action.SHELL_RIDE, 0)
    return True


@wide_kernel
def meet_grabber(tick: Tick, row: ObjectRow, attacks: bool) -> bool:
    body, yaw = body_of(tick), _yaw_of(tick, row)
    x, _, z = in_frame(tick, get_point(row.position))
    counts_down = body.invulnerable_timer != 0 or body.marks & Mark.PROTECTED != 0
    is_safe = body.does & Does.INVULNERABLE != 0 or (counts_down and (attacks or body.does & Does.FLIES != 0))
    if is_safe or angle_between(_bearing_from(body, f32(x), f32(z)), yaw) > _GRABBING_ANGLE:
        for _ in range(0 if body.action == Action.GRABBED else 2):  # Rounding can leave something for a second push.
            _push_out(tick, row, _GRABBER_CLEARANCE)
        return False
    _take_charge(tick, row, Action.GRABBED, 0)
    row.status |= Status.GRABBED_PLAYER
    body.yaw = yaw
    return True


@wide_kernel
def meet_pole(tick: Tick, row: ObjectRow) -> bool:
    pool, body, player = tick.pool, body_of(tick), head_of(tick.pool).player
    height = f64(body.y) - in_frame(tick, base_of(row))[1]
    if moves_are_corrected(tick):
        if not can_catch(body) or (player.pole == row.uid and is_pole_action(body.previous)):
            return False
        catch_pole(body)
        body.pole_height = height
    else:
        if not (can_catch(body) and (body.action <= Action.DIVE or body.action > Action.DEAD)):
            return False
        command(pool.head, pool.space, Command.START, Action.POLE, 0)
        body.pole_height = max(0.0, height)
    player.pole = row.uid
    return True


@kernel
def _push_from_trunk(body: Body, dx: float, dz: float) -> None:
    distance = sqrt(dx * dx + dz * dz)
    if distance < _TRUNK_RADIUS:
        body.x += (_TRUNK_RADIUS - distance) / _TRUNK_RADIUS * dx
        body.z += (_TRUNK_RADIUS - distance) / _TRUNK_RADIUS * dz


@wide_kernel
def push_from_trunks(tick: Tick) -> None:
    """Those among the near objects. A trunk's value is the tick from which it pushes."""
    body, (x, y, z) = body_of(tick), get(tick.feet)
    if is_pole_action(body.action) or not moves_are_corrected(tick):
        return
    for place in range(tick.near_count):
        row = row_at(tick.pool, Near.at(tick.near, place).row)
        base = f64(row.position.y)
        pushes = row.subtype & Subtype.TRUNK != 0 and body.tick >= row.value
        if pushes and base - 10.0 < y < base + f64(row.hitbox.height) + 30.0:
            _push_from_trunk(body, f32(x - f64(row.position.x)), f32(z - f64(row.position.z)))


@wide_kernel
def _follow_pole(tick: Tick, row: ObjectRow) -> None:
    body = body_of(tick)
    body.pole_x, body.pole_bottom, body.pole_z = in_frame(tick, base_of(row))
    body.pole_top = f64(body.pole_bottom) + f64(row.hitbox.height)
    if row.subtype & Subtype.NO_HANDSTAND:
        body.marks |= Mark.NO_HANDSTAND


@wide_kernel
def follow_charge(tick: Tick) -> None:
    """Tell the character of the object that is in charge of it. A pole that has gone leaves one of no height."""
    pool, body = tick.pool, body_of(tick)
    number = row_of(pool, head_of(pool).player.pole)
    if number == NO_OBJECT and is_pole_action(body.action):
        body.pole_x, body.pole_bottom, body.pole_z = in_frame(tick, feet_of(pool.head, is_free(tick)))
        body.pole_top = body.pole_bottom
        return
    if number == NO_OBJECT:
        fall(body)
        return
    row = row_at(pool, number)
    if body.action == Action.CANNON:
        seat = along(get_point(row.position), get_point(row.up), _SEAT_HEIGHT * f64(row.scale.y))
        body.x, body.y, body.z = body.safe_x, body.safe_y, body.safe_z = in_frame(tick, seat)
        body.peak_height = body.y
        row.intangible = _RELOADING_TICKS
        disturb(pool, number)
    elif is_pole_action(body.action):
        _follow_pole(tick, row)
    elif body.action == Action.GRABBED and not row.status & Status.GRABBED_PLAYER:  # One with a value throws hard.
        body.yaw = _yaw_of(tick, row)
        body.phase = RELEASED
        body.variant = Knock.HARD if row.value else Knock.MEDIUM


@wide_kernel
def leave_charge(tick: Tick) -> None:
    """Forget the object that was in charge. A pole cannot be caught again at once."""
    body, player = body_of(tick), head_of(tick.pool).player
    if is_pole_action(body.previous) and moves_are_corrected(tick):
        return
    if not moves_are_corrected(tick) and body.previous != Action.CANNON and body.previous != Action.GRABBED:
        player.ignored = player.pole
    player.pole = NO_OBJECT
