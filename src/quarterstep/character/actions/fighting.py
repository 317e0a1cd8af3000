"""Attacking and being knocked back."""

import numpy as np

from quarterstep.character.actions.motion import brake, coast, follow_slope
from quarterstep.character.actions.running import move_or_fall
from quarterstep.character.actions.starts import SWEEP, air_kick, interrupt, loses_footing, slip, take_off, walk
from quarterstep.character.animation_clock import Clip, select_clip
from quarterstep.character.body import Stage, set_speed, take_blow
from quarterstep.character.catalog import Action, Does, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Ground
from quarterstep.character.steps.shared import ground_step, wall_at
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN, angle_between, cos, sin
from quarterstep.numeric.kernels import kernel, outlined
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import WEDGE, Body, Button, Mark, Power

# The variants of an attack are a punch (0), a second punch (1), a kick (2) and the sweep. For each: the first and last
# ticks on which it hits, the first from which another blow can follow, and its length.
_BLOWS = np.array([(4, 7, 6, 16), (3, 6, 5, 18), (2, 9, 99, 27), (0, 0, 0, 0), (4, 9, 99, 25)], np.int32)
_SWING_TICKS = 5  # Of a first punch. The rest of it is another animation.
_LUNGE = np.array([10, 7, 5, 3, 2, 1, 1, 0], np.float32)

# For each strength, backward and forward: the ticks for which the character skids, and those until it is in control.
_KNOCKS = np.array([(101, 25), (23, 31), (44, 81), (33, 41), (101, 25), (21, 31), (22, 81), (33, 41)], np.int32)


@kernel
def _strike(body: Body, stage: Stage) -> None:
    """Go on with the blow. Its own count of ticks is the phase."""
    body.phase += 1
    blow = body.variant
    if blow == SWEEP:
        body.phase = select_clip(body, stage, Clip.SWEEP, body.phase)
    elif blow == 0 and body.phase <= _SWING_TICKS:
        body.phase = min(select_clip(body, stage, Clip.PUNCH, body.phase), _SWING_TICKS)
    if _BLOWS[blow, 0] <= body.phase <= _BLOWS[blow, 1]:
        body.marks |= Mark.SWEEPING if blow == SWEEP else Mark.KICKING if blow == 2 else Mark.PUNCHING
    if body.phase < _BLOWS[blow, 3]:
        if body.phase >= _BLOWS[blow, 2] and body.pressed & Button.ATTACK:
            body.variant, body.phase = blow + 1, 0
    elif body.action == Action.ATTACK:
        switch_next_tick(body, Action.CROUCH if blow == SWEEP else Action.IDLE, 0)
    elif blow == SWEEP:
        switch_next_tick(body, Action.CROUCH_SLIDE, 0)
    else:
        walk(body, stage)


@kernel
def attack(body: Body, stage: Stage) -> bool:
    if interrupt(body, stage):
        return True
    if body.timer == 0 and body.held & Button.JUMP:
        return air_kick(body)
    set_speed(body, 0.0 if body.variant == SWEEP else _LUNGE[min(body.timer, 7)])
    body.timer += 1
    _strike(body, stage)
    ground_step(body, stage)
    return False


@kernel
def running_attack(body: Body, stage: Stage) -> bool:
    if loses_footing(body, stage):
        return slip(body)
    if body.timer == 0 and body.held & Button.JUMP:
        return air_kick(body)
    body.timer += 1
    _strike(body, stage)
    if body.speed >= 0.0:
        brake(body, stage, 0.5)
    else:
        body.speed = min(body.speed + 8.0, 0.0)
        follow_slope(body, stage)
    move_or_fall(body, stage)
    return False


@outlined
@kernel
def recoil_from_wall(body: Body, stage: Stage) -> None:
    """A blow that lands on a wall throws the character back."""
    x, z = body.x + 50.0 * sin(body.yaw), body.z + 50.0 * cos(body.yaw)
    if wall_at(body, stage, x, body.y + 80.0, z, 5.0) and (body.action != Action.RUNNING_ATTACK or body.speed >= 0.0):
        if body.action == Action.ATTACK:
            body.action, body.does = Action.RUNNING_ATTACK, Does.MOVES
        set_speed(body, -48.0)


@kernel
def knockback(body: Body, stage: Stage) -> bool:
    """Skid and sit up."""
    kind, forward = body.variant & (Knock.STRENGTH | Knock.FORWARD), body.variant & Knock.FORWARD
    lasted(body, 0)
    ticks = select_clip(body, stage, Clip.KNOCKBACK + kind, body.timer)
    body.speed = min(max(body.speed, -32.0), 32.0)
    if ticks <= _KNOCKS[kind, 0]:
        coast(body, stage, 0.9)
    else:
        set_speed(body, 0.1 if body.speed >= 0.0 else -0.1)
    if ground_step(body, stage) == Ground.LEFT:
        forward = Knock.FORWARD if body.speed >= 0.0 else 0
        take_off(body, Action.AIR_KNOCKBACK, Knock.MEDIUM | forward | body.variant & Knock.HURT)
    elif ticks >= _KNOCKS[kind, 1]:
        if body.variant & Knock.HURT and body.health >= WEDGE:
            body.invulnerable_timer = stage.tuning.invulnerable_ticks
        switch_next_tick(body, Action.IDLE, 0)
    return False


@kernel
def is_protected(body: Body) -> bool:
    """Whether enemies, flames and shocks do nothing just now."""
    if body.invulnerable_timer or body.marks & Mark.PROTECTED or body.does & (Does.INVULNERABLE | Does.HELPLESS):
        return True
    return body.powers & (Power.INVULNERABLE | Power.VANISH_CAP) != 0 or body.death != 0


@kernel
def suffer(body: Body, wedges: int, toward_source: int) -> bool:
    """Take a hit from the direction of a yaw. False if the character cannot be hurt just now."""
    if is_protected(body):
        return False
    take_blow(body, wedges)
    strength = Knock.HARD if wedges >= 4 else Knock.MEDIUM if wedges >= 2 else Knock.SOFT
    variant = strength | (0 if body.powers & Power.METAL else Knock.HURT)
    speed = 28.0 if body.does & Does.SWIMS else 16.0
    if angle_between(toward_source, body.yaw) <= QUARTER_TURN:
        body.yaw, speed = toward_source, -max(body.speed, speed)
    else:
        body.yaw, speed = wrap16(toward_source + HALF_TURN), max(body.speed, speed)
        variant |= Knock.FORWARD
    set_speed(body, speed)
    if body.does & Does.SWIMS:
        return switch_now(body, Action.WATER_KNOCKBACK, variant)
    if body.does & Does.GROUNDED:
        return switch_now(body, Action.KNOCKBACK, variant)
    body.vy = min(body.vy, 0.0)
    return take_off(body, Action.AIR_KNOCKBACK, variant)
