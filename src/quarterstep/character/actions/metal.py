"""Under water with the metal cap, which is too heavy to swim in."""

from quarterstep.character.actions.motion import gather_speed, turn_toward, turned
from quarterstep.character.actions.starts import take_off
from quarterstep.character.actions.swimming import drift
from quarterstep.character.body import Stage, set_speed
from quarterstep.character.catalog import Action, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Air, Grab, Ground, Water
from quarterstep.character.steps.shared import air_step, ground_step, hold_still
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.scalars import approach
from quarterstep.state.body import Body, Button, Happened, Power, Sense


@kernel
def _sink(body: Body, stage: Stage) -> bool:
    if body.senses & Sense.STEERING:
        body.yaw = turned(body.yaw, 1024.0 * sin(body.wanted_yaw - body.yaw))
    result = drift(body, stage)
    return (result == Water.HIT_FLOOR or result == Water.CANCELLED) and switch_next_tick(body, Action.METAL_LAND, 0)


@kernel
def _spring(body: Body) -> bool:
    body.vy = 32.0
    body.happened |= Happened.JUMPED
    return switch_now(body, Action.METAL_JUMP, 0)


@kernel
def _stand(body: Body, stage: Stage) -> bool:
    """Also the landing, whose variant is the ticks by which it is longer than one from a fall."""
    if body.action == Action.METAL_STAND and body.pressed & Button.JUMP:
        return _spring(body)
    if body.senses & Sense.STEERING:
        return switch_now(body, Action.METAL_WALK, 0)
    if stage.space.free and body.senses & Sense.OFF_FLOOR and body.timer:
        return switch_now(body, Action.METAL_FALL, 0)
    hold_still(body, stage)
    body.vy = 0.0
    over = lasted(body, 16 + body.variant)
    return over and body.action == Action.METAL_LAND and switch_now(body, Action.METAL_STAND, 0)


@kernel
def _walk(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.JUMP:
        return _spring(body)
    if not body.senses & Sense.STEERING:
        return switch_now(body, Action.METAL_STAND, 0)
    lasted(body, 0)
    gather_speed(body, body.push / 1.5, 1.1, 43.0)
    turn_toward(body, body.wanted_yaw, 2048)
    set_speed(body, min(body.speed, 32.0))
    body.vy = 0.0
    result = ground_step(body, stage)
    if result == Ground.HIT_WALL:
        body.speed = 0.0
    return result == Ground.LEFT and switch_next_tick(body, Action.METAL_FALL, 0)


@kernel
def _jump(body: Body, stage: Stage) -> bool:
    if body.vy > 0.0 and body.y > body.water_level - 100.0:
        return take_off(body, Action.WATER_JUMP, 0)
    lasted(body, 0)
    if body.senses & Sense.STEERING:
        bearing = body.wanted_yaw - body.yaw
        body.speed += 0.8 * cos(bearing)
        body.yaw = turned(body.yaw, 512.0 * sin(bearing))
    else:
        body.speed = approach(body.speed, 0.0, 0.25, 0.25)
    if body.speed > 16.0:
        body.speed -= 1.0
    set_speed(body, body.speed + 2.0 if body.speed < 0.0 else body.speed)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.HIT_WALL:
        set_speed(body, 0.0)
    return result == Air.LANDED and switch_next_tick(body, Action.METAL_LAND, 1)


@kernel
def sunk(body: Body, stage: Stage) -> bool:
    """Run any of the metal cap's actions."""
    if not body.powers & Power.METAL:
        return switch_now(body, Action.TREAD, 0)
    if body.action == Action.METAL_FALL:
        return _sink(body, stage)
    if body.action == Action.METAL_WALK:
        return _walk(body, stage)
    return _jump(body, stage) if body.action == Action.METAL_JUMP else _stand(body, stage)
