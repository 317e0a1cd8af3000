"""Walking, stopping, turning and landing."""

from quarterstep.character.actions.motion import bounce_back, brake, coast, run
from quarterstep.character.actions.starts import (
    LONG_JUMP_RUN,
    chain_jump,
    dive,
    fall,
    interrupt,
    jump,
    launch,
    loses_footing,
    slip,
    third_jump,
    topple,
    walk,
)
from quarterstep.character.animation_clock import Clip, restart_clip, select_clip
from quarterstep.character.body import Stage, has, heading, set_speed
from quarterstep.character.catalog import Action, After, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.floors import grip, push_on_ground
from quarterstep.character.steps.results import Ground
from quarterstep.character.steps.shared import ground_step, lower_onto_ledge
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import HALF_TURN, angle_between
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import approach, wrap16
from quarterstep.state.body import Body, Button, Happened, Sense

_SKID_ANGLE = 0x471C  # 100 degrees.
_HEAD_ON = 0x71C8  # 160 degrees from a wall's normal.
_TURN_TICKS = 18
_STEP_LENGTH = f32(190)


@kernel
def move_or_fall(body: Body, stage: Stage) -> int:
    """A ground step that becomes a fall if it leaves the ground."""
    result = ground_step(body, stage)
    if result == Ground.LEFT:
        fall(body)
    return result


@kernel
def _tread(body: Body) -> None:
    before = body.gait
    body.gait += min(abs(body.speed) + 6.0, 95.0) / _STEP_LENGTH
    if int(body.gait) != int(before):
        body.happened |= Happened.FOOTSTEP
    if not body.gait < 2.0:
        body.gait = body.gait - 2.0 if body.gait < 3.0 else 0.0


@kernel
def _attack_on_the_move(body: Body, stage: Stage) -> bool:
    if body.speed >= stage.tuning.dive_speed and body.stick_size > 48.0:
        body.vy = 20.0
        return dive(body, stage)
    return switch_now(body, Action.RUNNING_ATTACK, 0)


@kernel
def _breaks_stride(body: Body, stage: Stage) -> bool:
    if loses_footing(body, stage):
        return slip(body)
    if body.pressed & Button.JUMP:
        return jump(body, stage, Action.JUMP) if body.action == Action.CRAWL else chain_jump(body, stage)
    return body.pressed & Button.ATTACK != 0 and _attack_on_the_move(body, stage)


@kernel
def _stick_is_reversed(body: Body) -> bool:
    return angle_between(body.wanted_yaw, body.yaw) > _SKID_ANGLE


@kernel
def _stop_walking(body: Body, stage: Stage) -> bool:
    if body.phase:  # It was edging along a wall, which the variant faces.
        body.yaw = body.variant
        return switch_now(body, Action.LEAN, 0)
    brakes = body.speed >= stage.tuning.skid_speed and body.floor.ny >= 0.17364818
    return switch_now(body, Action.BRAKE if brakes else Action.SLOW_DOWN, 0)


@kernel
def _crouches_first(body: Body, stage: Stage) -> bool:
    """Whether crouch is heeded before jump, so that the two together give a long jump."""
    if not (has(stage, Switch.EASIER_LONG_JUMPS) and body.pressed & Button.JUMP and body.pressed & Button.CROUCH):
        return False
    return body.speed > LONG_JUMP_RUN and not (body.load or loses_footing(body, stage))


@kernel
def walking(body: Body, stage: Stage) -> bool:
    if _crouches_first(body, stage):
        return switch_now(body, Action.CROUCH_SLIDE, 0)
    if _breaks_stride(body, stage):
        return True
    if not body.senses & Sense.STEERING:
        return _stop_walking(body, stage)
    if _stick_is_reversed(body) and body.speed >= (
        0.0 if has(stage, Switch.SLOW_SIDE_FLIPS) else stage.tuning.skid_speed
    ):
        # Quirk(instant-skid): straight after a turn, the next one's clock has already run out.
        spent = body.previous == Action.SKID_EXIT and body.timer == 0
        switch_now(body, Action.SKID, 0)
        body.timer = _TURN_TICKS if spent else 0
        return True
    if body.pressed & Button.CROUCH:
        return switch_now(body, Action.CROUCH_SLIDE, 0)

    body.phase, body.timer = 0, 1
    run(body, stage, 1.0)
    _tread(body)
    if move_or_fall(body, stage) == Ground.HIT_WALL:
        if body.speed > 6.0:
            set_speed(body, 6.0)
        if body.wall.index >= 0 and angle_between(heading(body.wall), body.yaw) < _HEAD_ON:
            body.phase, body.variant = 1, wrap16(heading(body.wall) + HALF_TURN)
    if body.speed < 10.0 and not body.load and lower_onto_ledge(body, stage):
        return switch_next_tick(body, Action.LEDGE_DESCEND, 0)
    return False


@kernel
def crawl(body: Body, stage: Stage) -> bool:
    if _breaks_stride(body, stage):
        return True
    if not body.senses & Sense.STEERING or not body.held & Button.CROUCH:
        return switch_now(body, Action.CRAWL_STOP, 0)
    run(body, stage, stage.tuning.crawl_share)
    _tread(body)
    if move_or_fall(body, stage) == Ground.HIT_WALL and body.speed > 10.0:
        set_speed(body, 10.0)
    return False


@kernel
def slow_down(body: Body, stage: Stage) -> bool:
    if _breaks_stride(body, stage):
        return True
    if body.senses & Sense.STEERING:
        return walk(body, stage)
    if body.pressed & Button.CROUCH:
        return switch_now(body, Action.CROUCH_SLIDE, 0)
    icy = grip(body, stage) == Grip.VERY_SLIPPERY
    set_speed(body, approach(body.speed, 0.0, 1.0, 1.0))
    push_on_ground(body)
    if body.speed == 0.0:
        return switch_now(body, Action.IDLE, 0)
    _tread(body)
    if move_or_fall(body, stage) == Ground.HIT_WALL:
        if icy:
            bounce_back(body)
        else:
            set_speed(body, 0.0)
    return False


@kernel
def braking(body: Body, stage: Stage) -> bool:
    if interrupt(body, stage):
        return True
    if brake(body, stage, stage.tuning.braking):
        return switch_now(body, Action.RECOVER, After.BRAKE)
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.RUNNING_ATTACK, 0)
    if move_or_fall(body, stage) != Ground.HIT_WALL:
        return False
    if body.speed > 16.0:
        bounce_back(body)
        return switch_next_tick(body, Action.KNOCKBACK, Knock.MEDIUM)
    set_speed(body, 0.0)
    return switch_next_tick(body, Action.RECOVER, After.BRAKE)


@kernel
def _leaves_turn(body: Body, stage: Stage) -> bool:
    if body.senses & Sense.ABOVE_SLIDE:
        return slip(body)
    return body.pressed & Button.JUMP != 0 and jump(body, stage, Action.SIDE_FLIP)


@kernel
def _face_stick(body: Body, speed: float) -> None:
    body.yaw = body.wanted_yaw
    set_speed(body, speed)


@kernel
def skid(body: Body, stage: Stage) -> bool:
    """Brake against the stick. The turn is timed from when the speed falls below 18, and runs on into `SKID_EXIT`."""
    if _leaves_turn(body, stage):
        return True
    if not body.senses & Sense.STEERING:
        return switch_now(body, Action.BRAKE, 0)
    if not _stick_is_reversed(body):
        return walk(body, stage)
    turned = body.timer
    if brake(body, stage, stage.tuning.braking):
        _face_stick(body, stage.tuning.start_speed)
        switch_now(body, Action.SKID_EXIT, 0)
        body.timer = turned
        return True
    move_or_fall(body, stage)
    if body.speed >= 18.0:
        body.timer = 0
    elif turned + 1 >= _TURN_TICKS:
        _face_stick(body, -body.speed if body.speed > 0.0 else stage.tuning.start_speed)
        walk(body, stage)
    elif body.action == Action.SKID:
        body.timer += 1
    return False


@kernel
def skid_exit(body: Body, stage: Stage) -> bool:
    if _leaves_turn(body, stage):
        return True
    if has(stage, Switch.REPEATED_TURNS) and _stick_is_reversed(body):
        return switch_now(body, Action.SKID, 0)
    run(body, stage, 1.0)
    _tread(body)
    over = lasted(body, _TURN_TICKS)
    move_or_fall(body, stage)
    if over:
        walk(body, stage)
    return False


@kernel
def _jump_from_landing(body: Body, stage: Stage) -> bool:
    after = body.variant
    if after == After.DOUBLE_JUMP:
        return launch(body, stage, third_jump(body, stage))
    if after <= After.SIDE_FLIP:
        return jump(body, stage, Action.DOUBLE_JUMP)
    if after == After.TRIPLE_JUMP or not body.held & Button.CROUCH:
        return False
    return jump(body, stage, Action.BACKFLIP if after == After.BACKFLIP else Action.LONG_JUMP)


@kernel
def recovery_clip(after: int) -> int:
    """A landing and its recovery share one animation."""
    return Clip.RECOVERY + (int(After.TRIPLE_JUMP) if after == After.BACKFLIP else after)


@kernel
def land(body: Body, stage: Stage) -> bool:
    """The ticks after touchdown, in which the character cannot steer but can jump again."""
    after, long = body.variant, body.variant >= After.LONG_JUMP
    if long and has(stage, Switch.NO_BACKWARD_LONG_JUMPS):
        body.speed = max(body.speed, 0.0)
    if after == After.TRIPLE_JUMP or (after >= After.BACKFLIP and not body.held & Button.CROUCH):
        body.pressed &= ~Button.JUMP
    if topple(body):
        return True
    body.chain_timer = 0 if after == After.TRIPLE_JUMP or after == After.BACKFLIP else stage.tuning.chain_ticks
    if loses_footing(body, stage):
        return slip(body)
    if lasted(body, 6 if long else 4):
        spent = body.timer - 1
        switch_now(body, Action.RECOVER, after)
        body.timer = spent
        return True
    if body.pressed & Button.JUMP and _jump_from_landing(body, stage):
        return True
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)

    if body.senses & Sense.STEERING:
        coast(body, stage, 0.98)
    elif body.speed >= stage.tuning.skid_speed:
        brake(body, stage, stage.tuning.braking)
    else:
        body.vy = 0.0
    ticks = body.timer
    if move_or_fall(body, stage) == Ground.HIT_WALL:
        restart_clip(body)
        ticks = 1
    select_clip(body, stage, recovery_clip(after), ticks)
    if body.floor.traits & Trait.SAND:
        body.sand_depth += f32(4 - body.timer) * 3.5 - 0.5
    return False


@kernel
def struggle(body: Body, stage: Stage) -> bool:
    """What a jump comes to in quicksand."""
    if lasted(body, 13):
        switch_now(body, Action.RECOVER, After.JUMP)
        body.timer = 6
        return True
    if body.timer <= 6:
        body.sand_depth -= f32(7 - body.timer) * 0.8
        if body.sand_depth < 1.0:
            body.sand_depth = 1.1
    coast(body, stage, 0.95)
    move_or_fall(body, stage)
    return False
