"""What comes of standing idle for long: sleep, or in snow shivering. All are variants of `IDLE`."""

from quarterstep.character.body import Stage
from quarterstep.character.catalog import Action, Rest, lasted, switch_now
from quarterstep.character.steps.shared import floor_height_at, stationary_step
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import HALF_TURN, cos, sin
from quarterstep.numeric.kernels import kernel, outlined
from quarterstep.state.body import WEDGE, Body, Button, Sense

_ROUND_TICKS = 93
_ROUNDS = 10
_DROWSY_TICKS = 244
_BUTTONS = Button.JUMP | Button.ATTACK | Button.CROUCH


@kernel
def _become(body: Body, rest: int) -> None:
    body.variant = rest
    body.timer = body.phase = 0


@outlined
@kernel
def _end_round(body: Body, stage: Stage) -> None:
    """A round counts, in the phase, if there is room to lie down."""
    x, z = body.x + sin(body.yaw + HALF_TURN) * 60.0, body.z + cos(body.yaw + HALF_TURN) * 60.0
    drop = body.y - floor_height_at(body, stage, x, body.y + 100.0, z)
    body.timer = 0
    if abs(drop) <= 24.0 and not body.floor.traits & Trait.DYNAMIC:
        body.phase += 1


@kernel
def pass_the_time(body: Body, stage: Stage) -> None:
    """Count a tick on which an idle character was given nothing to do."""
    if body.variant == Rest.DROWSY:
        if lasted(body, _DROWSY_TICKS):
            _become(body, Rest.ASLEEP)
    elif body.health < (5 if body.variant == Rest.PANTING else 3) * WEDGE:
        _become(body, Rest.PANTING)
    elif body.senses & Sense.IN_GAS or body.load or body.action == Action.STUCK:
        _become(body, Rest.AWAKE)
    elif body.phase >= _ROUNDS:
        _become(body, Rest.SHIVERING if stage.space.terrain_type == TerrainType.SNOW else Rest.DROWSY)
        body.timer = 1
    else:
        body.variant = Rest.AWAKE
        if lasted(body, _ROUND_TICKS):
            _end_round(body, stage)


@outlined
@kernel
def sleep(body: Body, stage: Stage) -> bool:
    """Sleep or shiver. Any input rouses the character, and is then lost."""
    stirs = body.senses & Sense.STEERING != 0 or body.pressed & _BUTTONS != 0
    if stirs and body.variant == Rest.ASLEEP:
        _become(body, Rest.WAKING)
    elif stirs and body.variant == Rest.SHIVERING:
        _become(body, Rest.WARMING)
    lasted(body, 0)
    if (body.variant == Rest.WAKING and body.timer >= 21) or (body.variant == Rest.WARMING and body.timer >= 18):
        return switch_now(body, Action.IDLE, Rest.AWAKE)
    stationary_step(body, stage)
    return False
