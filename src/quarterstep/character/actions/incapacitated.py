"""Actions in which the player has little or no control."""

import numpy as np

from quarterstep.character.actions.flying import BUTT_FIRST
from quarterstep.character.actions.starts import fall
from quarterstep.character.body import Stage, doom, heading, take_damage
from quarterstep.character.catalog import Action, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Ground
from quarterstep.character.steps.shared import ground_step, hold_still, stationary_step
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import HEIGHT, WEDGE, Body, Button, Death, Sense

# Feet, head and butt first: the tick on which the character comes loose, and the last.
_BURIALS = np.array([(116, 153), (96, 156), (127, 156)], np.int32)

_PRESSED, _FLAT, _RELEASED = 0, 1, 2


@kernel
def die(body: Body, death: int) -> bool:
    doom(body, death, 48)
    return switch_now(body, Action.DEAD, 0)


@kernel
def dead(body: Body, stage: Stage) -> bool:
    lasted(body, 0)
    hold_still(body, stage)
    return False


@kernel
def sink(body: Body, stage: Stage) -> bool:
    """Go under the sand."""
    if body.sand_depth < 180.0:
        body.sand_depth += 5.0
    else:
        doom(body, Death.QUICKSAND, 30)
    stationary_step(body, stage)
    return False


@kernel
def buried(body: Body, stage: Stage) -> bool:
    """Stuck in snow or sand after a long fall. Five presses of jump, which the phase counts, get free sooner."""
    if stage.space.free and body.senses & Sense.OFF_FLOOR:
        return fall(body)
    if body.pressed & Button.JUMP:
        body.phase += 1
        if body.phase >= 5:
            body.timer = max(body.timer, _BURIALS[body.variant, 0] - 1)
    hold_still(body, stage)
    body.vy = 0.0
    if lasted(body, _BURIALS[body.variant, 1]):
        return switch_next_tick(body, Action.POUND_IMPACT if body.variant == BUTT_FIRST else Action.IDLE, 0)
    return False


@kernel
def _slips_out(body: Body, stage: Stage) -> bool:
    """A steep floor or ceiling squeezes the character out sideways. True if that is off an edge."""
    steep_ceiling = body.ceiling.index >= 0 and body.ceiling.ny > -0.5
    if not steep_ceiling and body.floor.ny >= 0.5:
        return False
    away = heading(body.ceiling) if steep_ceiling else heading(body.floor)
    body.vx, body.vy, body.vz = sin(away) * 10.0, 0.0, cos(away) * 10.0
    return ground_step(body, stage) == Ground.LEFT


@kernel
def squished(body: Body, stage: Stage) -> bool:
    """Caught between a floor and a ceiling, one of which moves. The variant counts the ticks."""
    gap = body.ceiling_height - body.floor_height
    if body.phase == _PRESSED:
        if gap > HEIGHT:
            body.squash_timer = 0
            return switch_now(body, Action.IDLE, 0)
        if gap < 10.1:
            body.phase = _FLAT
            if not body.invulnerable_timer:
                take_damage(body, 3)
    elif body.phase == _FLAT:
        body.phase = _RELEASED if gap >= 30.0 else _FLAT
    elif lasted(body, 15) and (gap > HEIGHT or not stage.space.free):
        if body.health < WEDGE:
            doom(body, Death.CRUSHED, 48)
        elif not body.hurting:
            body.squash_timer = 30
            return switch_next_tick(body, Action.IDLE, 0)
    if not stage.space.free and _slips_out(body, stage):
        return switch_next_tick(body, Action.IDLE, 0)
    body.variant += 1
    if body.variant > 301:
        doom(body, Death.CRUSHED, 48)
    hold_still(body, stage)
    body.vy = 0.0
    return False
