"""The twirl: a high bounce, and a slow fall that holding jump makes slower."""

from quarterstep.character.actions.flying import burns_on_wall
from quarterstep.character.actions.motion import mirror, steer_loosely
from quarterstep.character.actions.starts import fall, take_off
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Action, lasted, switch_next_tick
from quarterstep.character.steps.results import Air, Grab
from quarterstep.character.steps.shared import air_step, stationary_step
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.scalars import approach_int, wrap16
from quarterstep.state.body import Body, Button, Sense


@kernel
def level_out(body: Body) -> None:
    """Lose the pitch of a flight, a shot or a jump out of water."""
    if body.action == Action.FLY or body.action == Action.CANNON_SHOT or body.action == Action.WATER_JUMP:
        body.pitch = 0


@kernel
def start_twirl(body: Body) -> bool:
    level_out(body)
    body.vy = 80.0
    return take_off(body, Action.TWIRL, 0)


@kernel
def twirl(body: Body, stage: Stage) -> bool:
    lasted(body, 0)
    body.yaw_rate = approach_int(body.yaw_rate, 8192 if body.held & Button.JUMP else 6144, 512, 512)
    body.spin = wrap16(body.spin + body.yaw_rate)
    steer_loosely(body)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        return switch_next_tick(body, Action.TWIRL_LAND, 0)
    if result == Air.HIT_WALL:
        mirror(body)
    return burns_on_wall(body, stage, result)


@kernel
def twirl_land(body: Body, stage: Stage) -> bool:
    """Spin to a stop, and face wherever that leaves the character."""
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)
    stationary_step(body, stage)
    body.yaw_rate = max(body.yaw_rate - 1024, 0)
    body.spin = wrap16(body.spin + body.yaw_rate)
    if not lasted(body, 11):
        return False
    body.yaw = wrap16(body.yaw + body.spin)
    return switch_next_tick(body, Action.IDLE, 0)
