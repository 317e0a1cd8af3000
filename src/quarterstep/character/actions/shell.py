"""Riding a shell, over ground, water and lava."""

from quarterstep.character.actions.flying import burns_on_wall
from quarterstep.character.actions.motion import follow_slope, gather_speed, steer_in_air, turn_toward_stick
from quarterstep.character.actions.starts import launch, take_off
from quarterstep.character.body import Stage, set_speed
from quarterstep.character.catalog import Action, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Air, Ground
from quarterstep.character.steps.shared import skim_air_step, skim_step, stand_on_water
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.state.body import Body, Button

_SLOWEST = f32(24)
_FASTEST = f32(64)


@kernel
def shell_ride(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.JUMP:
        return launch(body, stage, Action.SHELL_JUMP)
    if body.pressed & Button.CROUCH:
        if body.speed < _SLOWEST:
            set_speed(body, _SLOWEST)
        return switch_now(body, Action.CROUCH_SLIDE, 0)
    lasted(body, 0)
    stand_on_water(body, stage)
    target = min(max(body.push * 2.0, _SLOWEST), 48.0 if body.floor.traits & Trait.SLOW else _FASTEST)
    gather_speed(body, target, 1.1, 58.0)
    body.speed = min(body.speed, _FASTEST)
    turn_toward_stick(body, stage)
    follow_slope(body, stage)
    result = skim_step(body, stage)
    if result == Ground.LEFT:
        take_off(body, Action.SHELL_FALL, 0)
    return result == Ground.HIT_WALL and switch_next_tick(body, Action.KNOCKBACK, Knock.MEDIUM)


@kernel
def shell_in_air(body: Body, stage: Stage) -> bool:
    lasted(body, 0)
    steer_in_air(body, stage)
    result = skim_air_step(body, stage)
    if result == Air.LANDED:
        return switch_next_tick(body, Action.SHELL_RIDE, 0)
    if result == Air.HIT_WALL:
        set_speed(body, 0.0)
    return burns_on_wall(body, stage, result)
