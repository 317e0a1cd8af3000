"""Standing, crouching, and the pauses that end other moves."""

import numpy as np

from quarterstep.character.actions.running import recovery_clip
from quarterstep.character.actions.sleeping import pass_the_time, sleep
from quarterstep.character.actions.starts import SWEEP, chain_jump, fall, interrupt, jump, slip, topple, walk
from quarterstep.character.animation_clock import select_clip
from quarterstep.character.body import Stage, is_corrected
from quarterstep.character.catalog import Action, After, Rest, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.shared import stationary_step
from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import Body, Button, Sense

# Ticks from touchdown, or from coming to rest, to the end of each kind of recovery, in the order of `After`.
_RECOVERY_TICKS = np.array([17, 16, 19, 11, 33, 33, 17, 19, 16, 18, 20, 15], np.int32)


@kernel
def _stand_for(body: Body, stage: Stage, ticks: int, then: int) -> bool:
    stationary_step(body, stage)
    return lasted(body, ticks) and switch_next_tick(body, then, 0)


@kernel
def _loses_ground(body: Body) -> bool:
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)
    return body.senses & Sense.ABOVE_SLIDE != 0 and slip(body)


@kernel
def idle(body: Body, stage: Stage) -> bool:
    """Also `STUCK`, which is standing in sand over the knees."""
    if body.action == Action.IDLE and body.sand_depth > 30.0:
        return switch_now(body, Action.STUCK, 0)
    if body.action == Action.STUCK and body.sand_depth < 30.0:
        return switch_now(body, Action.IDLE, 0)
    if body.variant >= Rest.ASLEEP:
        return _loses_ground(body) or sleep(body, stage)
    if topple(body):
        return True
    if body.pressed & Button.JUMP:
        return jump(body, stage, Action.JUMP)
    if _loses_ground(body):
        return True
    if body.senses & Sense.STEERING:
        body.yaw = body.wanted_yaw
        return walk(body, stage)
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.ATTACK, 0)
    if body.held & Button.CROUCH:
        return switch_now(body, Action.CROUCH_START, 0)
    if is_corrected(body, stage):
        pass_the_time(body, stage)
    stationary_step(body, stage)
    return False


@kernel
def lean(body: Body, stage: Stage) -> bool:
    """Stand against the wall that a walk ended along."""
    if interrupt(body, stage):
        return True
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.ATTACK, 0)
    stationary_step(body, stage)
    return False


@kernel
def crouch(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.JUMP:
        return jump(body, stage, Action.BACKFLIP)
    if _loses_ground(body):
        return True
    if not body.held & Button.CROUCH:
        return switch_now(body, Action.CROUCH_END, 0)
    if body.senses & Sense.STEERING:
        return switch_now(body, Action.CRAWL_START, 0)
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.ATTACK, SWEEP)
    stationary_step(body, stage)
    return False


@kernel
def bend(body: Body, stage: Stage) -> bool:
    """Go down into a crouch, or come up from one."""
    if body.pressed & Button.JUMP and not body.senses & Sense.OFF_FLOOR:
        return jump(body, stage, Action.BACKFLIP)
    if _loses_ground(body):
        return True
    if body.action == Action.CROUCH_START:
        return _stand_for(body, stage, 6, Action.CROUCH)
    return _stand_for(body, stage, 10, Action.IDLE)


@kernel
def change_posture(body: Body, stage: Stage) -> bool:
    """Start or stop crawling, or get up from the belly."""
    if _loses_ground(body):
        return True
    if body.action == Action.GET_UP:
        return _stand_for(body, stage, 39, Action.IDLE)
    return _stand_for(body, stage, 8, Action.CRAWL if body.action == Action.CRAWL_START else Action.CROUCH)


@kernel
def _recovery_is_cut_short(body: Body, stage: Stage) -> bool:
    after = body.variant
    if after == After.SLIDE_KICK:
        return body.senses & Sense.OFF_FLOOR != 0 and fall(body)
    if after == After.BRAKE and (body.senses & Sense.OFF_FLOOR or body.pressed & Button.ATTACK):
        return fall(body) if body.senses & Sense.OFF_FLOOR else switch_now(body, Action.ATTACK, 0)
    if after == After.BRAKE or after == After.SLIDE:
        return interrupt(body, stage)
    if After.LONG_JUMP <= after <= After.LAVA_BOOST and is_corrected(body, stage):
        body.pressed &= ~Button.ATTACK
    if after == After.BACKFLIP and (not body.held & Button.CROUCH or body.timer >= 7):
        body.pressed &= ~Button.JUMP
    if body.pressed & Button.JUMP:
        if after <= After.SIDE_FLIP or after == After.LAVA_BOOST:
            return chain_jump(body, stage)
        return jump(body, stage, Action.BACKFLIP if after == After.BACKFLIP else Action.JUMP)
    if interrupt(body, stage):
        return True
    return body.pressed & Button.ATTACK != 0 and after <= After.BACKFLIP and switch_now(body, Action.ATTACK, 0)


@kernel
def recover(body: Body, stage: Stage) -> bool:
    """The pause after a landing or a stop."""
    if _recovery_is_cut_short(body, stage):
        return True
    after = body.variant
    ends_low = after == After.LONG_JUMP or after == After.SLOW_LONG_JUMP or after == After.SLIDE_KICK
    stationary_step(body, stage)
    lasted(body, 0)
    over = select_clip(body, stage, recovery_clip(after), body.timer) >= _RECOVERY_TICKS[after]
    return over and switch_next_tick(body, Action.CROUCH if ends_low else Action.IDLE, 0)


@kernel
def pound_impact(body: Body, stage: Stage) -> bool:
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)
    if body.senses & Sense.ABOVE_SLIDE:
        return switch_now(body, Action.BUTT_SLIDE, 0)
    stationary_step(body, stage)
    return lasted(body, 7) and switch_next_tick(body, Action.RECOVER, After.SLIDE)
