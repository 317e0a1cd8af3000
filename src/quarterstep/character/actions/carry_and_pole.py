"""Climbing poles, and picking up, throwing and putting down objects."""

from quarterstep.character.actions.motion import turn_round
from quarterstep.character.actions.poles import TIP
from quarterstep.character.actions.starts import fall, launch, take_off
from quarterstep.character.body import Stage, set_speed
from quarterstep.character.catalog import Action, Does, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.shared import floor_height_at, shift_to, stationary_step
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import WEDGE, Body, Button, Happened, Load, Sense


@kernel
def _hold_pole(body: Body, stage: Stage) -> bool:
    """Go to the pole, wherever it now is; or step off its foot."""
    y = body.pole_bottom + body.pole_height
    floor = floor_height_at(body, stage, body.pole_x, max(y, body.y), body.pole_z)
    set_speed(body, 0.0)
    shift_to(body, stage, body.pole_x, max(y, floor), body.pole_z)
    body.pole_height = min(body.pole_height, max(body.y - body.pole_bottom, 0.0))  # A ceiling ends the climb.
    body.safe_x, body.safe_y, body.safe_z = body.x, body.y, body.z
    if y < floor:
        return switch_next_tick(body, Action.IDLE, 0)
    return y < body.pole_bottom and not fall(body)


@kernel
def _leaves_pole(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.CROUCH or body.health < WEDGE or not body.pole_top > body.pole_bottom:
        body.speed, body.vy = -2.0, 0.0
        return take_off(body, Action.DROP_BACK, 0)
    if not body.pressed & Button.JUMP:
        return False
    if body.action == Action.POLE:
        turn_round(body)
    return launch(body, stage, Action.WALL_KICK)


@kernel
def pole(body: Body, stage: Stage) -> bool:
    """The vertical speed is that of sliding down. The phase says that the stick has been let go at the top."""
    if _leaves_pole(body, stage):
        return True
    highest = body.pole_top - body.pole_bottom - TIP
    if not lasted(body, 13):
        body.vy = 0.0
    elif body.stick_y > 16.0:
        if body.phase:
            return switch_now(body, Action.HANDSTAND, 0)
        body.pole_height, body.vy = body.pole_height + body.stick_y / 8.0, 0.0
    else:
        body.vy = max(body.vy - 0.5, -16.0) if body.stick_y < -16.0 else 0.0
        body.pole_height += body.vy
        body.phase = body.pole_height > highest - 0.4
    body.pole_height = min(body.pole_height, max(highest, 0.0))
    body.yaw = wrap16(body.yaw - int(body.stick_x * 16.0))
    return _hold_pole(body, stage)


@kernel
def handstand(body: Body, stage: Stage) -> bool:
    if not lasted(body, 18):
        body.pressed &= ~Button.JUMP
    elif body.stick_y < -16.0:
        return switch_now(body, Action.POLE, 0)
    if _leaves_pole(body, stage):
        return True
    body.pole_height = body.pole_top - body.pole_bottom - TIP * (1.0 - min(f32(body.timer) / 17.0, 1.0))
    body.yaw = wrap16(body.yaw - int(body.stick_x * 16.0))
    return _hold_pole(body, stage)


@kernel
def _release(body: Body, how: int) -> None:
    if body.load:
        body.load = Load.NONE
        body.happened |= how


@kernel
def handle(body: Body, stage: Stage) -> bool:
    """Pick up, throw or put down."""
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)
    throws = body.action == Action.THROW
    over = lasted(body, 22 if throws else 13)
    if body.action != Action.PICK_UP and body.timer == 7:
        _release(body, Happened.THREW if throws else Happened.DROPPED)
    stationary_step(body, stage)
    return over and switch_next_tick(body, Action.IDLE, 0)


@kernel
def mind_load(body: Body) -> bool:
    """Before an action, with something in hand: attack throws it, crouch puts it down, and most moves drop it."""
    if not body.does & Does.CARRIES:
        _release(body, Happened.DROPPED)
        return False
    throws, stoops = body.pressed & Button.ATTACK != 0, body.held & Button.CROUCH != 0
    body.pressed &= 0 if body.load == Load.HEAVY else Button.JUMP
    body.held &= Button.JUMP
    if body.does & Does.FLIES:
        if throws and not body.throw_timer:
            body.throw_timer = 4
        return False
    if body.action == Action.PICK_UP or body.action == Action.THROW or body.action == Action.PUT_DOWN:
        return False
    return (throws or stoops) and switch_now(body, Action.THROW if throws else Action.PUT_DOWN, 0)


@kernel
def finish_air_throw(body: Body) -> None:
    if body.throw_timer:
        body.throw_timer -= 1
        if body.throw_timer <= 0:
            body.throw_timer = 0
            _release(body, Happened.THREW)
