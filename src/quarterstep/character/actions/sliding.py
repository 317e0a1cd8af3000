"""Slides: crouched, on the butt and on the belly."""

from quarterstep.character.actions.motion import bounce_back, slide, slide_speed
from quarterstep.character.actions.running import move_or_fall
from quarterstep.character.actions.starts import LONG_JUMP_RUN, SWEEP, jump, launch, take_off
from quarterstep.character.animation_clock import Clip, select_clip
from quarterstep.character.body import Stage, has, heading, is_corrected, set_speed
from quarterstep.character.catalog import Action, After, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.floors import is_slippery
from quarterstep.character.steps.results import Ground
from quarterstep.character.steps.shared import ground_step, hug_floor
from quarterstep.collision.rules import Switch
from quarterstep.numeric.angles import HALF_TURN, cos, sin
from quarterstep.numeric.kernels import f32, f64, kernel, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import Body, Button, Sense

_SETTLE_TICKS = 5
_WIDE_BOUNCE = f64(0.9)


@wide_kernel
def _bounced(speed: float) -> float:
    """The reference works this out in float64."""
    return speed * _WIDE_BOUNCE


@kernel
def _slide_step(body: Body, stage: Stage, end: int, variant: int) -> bool:
    """Move, and meet any wall. `end` is the action in which the slide comes to rest."""
    result = ground_step(body, stage)
    if result != Ground.LEFT and not (has(stage, Switch.HACKER) and body.y >= body.floor_height + 80.0):
        hug_floor(body, stage)
    if result == Ground.LEFT:
        take_off(body, Action.AIR_SLIDE if body.action == Action.BUTT_SLIDE else Action.FALL, 0)
    elif result == Ground.HIT_WALL and not is_slippery(body, stage):
        if body.speed > 16.0:
            bounce_back(body)
            return switch_next_tick(body, Action.KNOCKBACK, Knock.BONK)
        set_speed(body, 0.0)
        return switch_next_tick(body, end, variant)
    elif result == Ground.HIT_WALL and body.wall.index >= 0:
        before = slide_speed(body)
        speed = max(f32(_bounced(f64(before))) if is_corrected(body, stage) else before * 0.9, 4.0)
        body.slide_yaw = wrap16(2 * heading(body.wall) - body.slide_yaw + HALF_TURN)
        body.vx = body.slide_x = speed * sin(body.slide_yaw)
        body.vz = body.slide_z = speed * cos(body.slide_yaw)
    return False


@kernel
def _slide_until(body: Body, stage: Stage, end: int, variant: int) -> bool:
    return switch_now(body, end, variant) if slide(body, stage, 4.0) else _slide_step(body, stage, end, variant)


@kernel
def butt_slide(body: Body, stage: Stage) -> bool:
    """The phase notes a press of jump that is still held, where the rules let that wait."""
    if has(stage, Switch.SLIDE_JUMP_BUFFER):
        body.phase = body.pressed & Button.JUMP != 0 or (body.phase != 0 and body.held & Button.JUMP != 0)
    if lasted(body, _SETTLE_TICKS + 1) and (body.pressed & Button.JUMP or body.phase):
        return jump(body, stage, Action.JUMP)
    return _slide_until(body, stage, Action.RECOVER, After.SLIDE)


@kernel
def crouch_slide(body: Body, stage: Stage) -> bool:
    if body.senses & Sense.ABOVE_SLIDE:
        return switch_now(body, Action.BUTT_SLIDE, 0)
    if not lasted(body, 17) and body.pressed & Button.JUMP and body.speed > LONG_JUMP_RUN:
        return jump(body, stage, Action.LONG_JUMP)
    if body.pressed & Button.ATTACK:
        if body.speed < 10.0:
            return switch_now(body, Action.RUNNING_ATTACK, SWEEP)
        body.vy, body.speed = 12.0, max(body.speed, 32.0)
        return take_off(body, Action.SLIDE_KICK, 0)
    if body.pressed & Button.JUMP:
        return jump(body, stage, Action.JUMP)
    return _slide_until(body, stage, Action.CROUCH, 0)


@kernel
def _rolls_out(body: Body, stage: Stage) -> bool:
    if body.senses & Sense.ABOVE_SLIDE or not body.pressed & (Button.JUMP | Button.ATTACK):
        return False
    return launch(body, stage, Action.ROLLOUT)


@kernel
def belly_slide(body: Body, stage: Stage) -> bool:
    """The slide that a steep floor forces on a character facing uphill."""
    if lasted(body, _SETTLE_TICKS + 1) and _rolls_out(body, stage):
        return True
    return _slide_until(body, stage, Action.GET_UP, 0)


@kernel
def dive_slide(body: Body, stage: Stage) -> bool:
    """The slide after a dive. Its timer runs on from the dive's."""
    if _rolls_out(body, stage):
        return True
    lasted(body, 0)
    stretched_out = select_clip(body, stage, Clip.DIVE, body.timer) >= 21
    if slide(body, stage, 8.0) and stretched_out:
        switch_next_tick(body, Action.GET_UP, 0)
    return _slide_step(body, stage, Action.GET_UP, 0)


@kernel
def slide_kick_slide(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.JUMP:
        return jump(body, stage, Action.ROLLOUT)
    if lasted(body, 9) and body.speed < 1.0:
        return switch_now(body, Action.RECOVER, After.SLIDE_KICK)
    slide(body, stage, 1.0)
    if move_or_fall(body, stage) == Ground.HIT_WALL:
        bounce_back(body)
        return switch_next_tick(body, Action.KNOCKBACK, Knock.MEDIUM)
    return False
