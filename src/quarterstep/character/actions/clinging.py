"""Hanging from ledges and ceilings."""

from quarterstep.character.actions.motion import turn_toward_stick
from quarterstep.character.actions.starts import fall, interrupt, take_off
from quarterstep.character.body import Stage, has, is_corrected, set_speed
from quarterstep.character.catalog import Action, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.classic import hanging_height
from quarterstep.character.steps.results import Hang
from quarterstep.character.steps.shared import floor_height_at, hang_step, hold_still, shift_to
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import QUARTER_TURN, angle_between, cos, sin
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.state.body import HEIGHT, Body, Button, Sense

_STEEPEST_LEDGE = f32(0.9063078)  # The cosine of 25 degrees.


@kernel
def _let_go(body: Body, stage: Stage) -> bool:
    x, z = body.x - 60.0 * sin(body.yaw), body.z - 60.0 * cos(body.yaw)
    shift_to(body, stage, x, max(body.y - 100.0, floor_height_at(body, stage, x, body.y, z)), z)
    body.vy, body.speed = 0.0, -8.0
    return take_off(body, Action.DROP_BACK, 0)


@kernel
def _hold_on(body: Body, stage: Stage) -> None:
    hold_still(body, stage)
    body.vy = 0.0


@kernel
def _step_in(body: Body, stage: Stage) -> None:
    shift_to(body, stage, body.x + 14.0 * sin(body.yaw), body.y, body.z + 14.0 * cos(body.yaw))
    body.safe_x, body.safe_z = body.x, body.z


@kernel
def ledge_hang(body: Body, stage: Stage) -> bool:
    """The position is already on top of the ledge; only the drawing hangs below it."""
    room, ready = body.ceiling_height - body.floor_height >= HEIGHT, lasted(body, 10)
    if body.floor.ny < _STEEPEST_LEDGE or body.pressed & Button.CROUCH or body.senses & Sense.OFF_FLOOR:
        return _let_go(body, stage)
    if room and body.pressed & Button.JUMP:
        return switch_now(body, Action.LEDGE_VAULT, 0)
    if ready and body.senses & Sense.STEERING:
        if angle_between(body.wanted_yaw, body.yaw) > QUARTER_TURN:
            return _let_go(body, stage)
        if room:
            return switch_now(body, Action.LEDGE_CLIMB, 0)
    behind = floor_height_at(body, stage, body.x - 30.0 * sin(body.yaw), body.y + 100.0, body.z - 30.0 * cos(body.yaw))
    if room and body.y - behind < 100.0:
        return switch_now(body, Action.LEDGE_VAULT, 0)
    _hold_on(body, stage)
    return False


@kernel
def ledge_move(body: Body, stage: Stage) -> bool:
    """Vault up, climb up, or lower oneself to hang."""
    if body.senses & Sense.OFF_FLOOR:
        return _let_go(body, stage)
    if body.action == Action.LEDGE_CLIMB and body.timer >= (28 if is_corrected(body, stage) else 27):
        if body.pressed & Button.JUMP or body.senses & (Sense.STEERING | Sense.ABOVE_SLIDE):
            _step_in(body, stage)
            return interrupt(body, stage)
    _hold_on(body, stage)
    if body.action == Action.LEDGE_DESCEND:
        return lasted(body, 10) and switch_next_tick(body, Action.LEDGE_HANG, 0)
    if lasted(body, 17 if body.action == Action.LEDGE_VAULT else 35):
        _step_in(body, stage)
        return switch_next_tick(body, Action.IDLE, 0)
    return False


@kernel
def _releases_ceiling(body: Body, stage: Stage) -> bool:
    if has(stage, Switch.BETTER_HANGING):
        holds = body.pressed & (Button.JUMP | Button.ATTACK) == 0
    else:
        holds = body.held & Button.JUMP != 0
    if holds and body.pressed & Button.CROUCH:
        return take_off(body, Action.GROUND_POUND, 0)
    return not (holds and body.ceiling.traits & Trait.HANGABLE) and fall(body)


@kernel
def ceiling_grab(body: Body, stage: Stage) -> bool:
    """The variant is the hand that reaches next."""
    eager = has(stage, Switch.BETTER_HANGING) and body.timer >= 1 and body.push > 16.0
    if (lasted(body, 31) or eager) and body.senses & Sense.STEERING:
        return switch_now(body, Action.CEILING_MOVE, body.variant)
    if _releases_ceiling(body, stage):
        return True
    set_speed(body, 0.0)
    body.vy = 0.0
    shift_to(body, stage, body.x, body.ceiling_height - hanging_height(stage), body.z)
    body.safe_x, body.safe_y, body.safe_z = body.x, body.y, body.z
    return False


@kernel
def ceiling_move(body: Body, stage: Stage) -> bool:
    """Hand over hand. A reach that has begun is finished, except with HackerSM64's better hanging."""
    if _releases_ceiling(body, stage):
        return True
    better = has(stage, Switch.BETTER_HANGING)
    if lasted(body, 19 + body.variant) or (better and not body.senses & Sense.STEERING):
        body.variant, body.timer = 1 - body.variant, 0
        if not body.senses & Sense.STEERING:
            switch_now(body, Action.CEILING_GRAB, body.variant)
            body.timer = 31
            return True
    turn_toward_stick(body, stage)
    set_speed(body, min(body.speed + 1.0, body.push / 2.0 if better else stage.space.grid.rules.hanging_speed))
    body.slide_yaw, body.vy = body.yaw, 0.0
    if hang_step(body, stage) == Hang.LET_GO and not better:
        fall(body)
    return False
