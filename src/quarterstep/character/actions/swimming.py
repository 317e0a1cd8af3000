"""In the water."""

import numpy as np

from quarterstep.character.actions.motion import eased_rate
from quarterstep.character.actions.starts import dive, fall, launch, walk
from quarterstep.character.body import Stage, doom, has
from quarterstep.character.catalog import Action, Does, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Water
from quarterstep.character.steps.shared import FLOAT_DEPTH, floor_height_at, shift_to_depth, water_step
from quarterstep.collision.rules import Switch
from quarterstep.numeric.angles import HALF_TURN, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import approach, approach_int, wrap16
from quarterstep.state.body import WEDGE, Body, Button, Death, Happened, Mark, Power

SLOWEST_STROKE = 16  # The speed above which water drags; strokes in rhythm raise it.
_FASTEST_STROKE = 28
_STEEPEST_PITCH = 0x3F00


@kernel
def plunge_in(body: Body, stage: Stage) -> bool:
    dived = body.action == Action.DIVE or body.action == Action.DIVE_SLIDE or body.action == Action.BELLY_SLIDE
    dived = dived or body.action == Action.UPDRAFT or body.action == Action.FLY or body.action == Action.CANNON_SHOT
    body.speed, body.vy, body.yaw_rate = body.speed / 4.0, body.vy / 2.0, 0
    body.pitch_rate = 0
    if not dived:
        body.pitch = 0
    if not has(stage, Switch.NO_PLUNGE_UPWARP):
        shift_to_depth(body, stage, 100.0)
    body.happened |= Happened.SPLASHED
    return switch_now(body, Action.PLUNGE, dived)


@kernel
def leaves_water(body: Body, stage: Stage) -> bool:
    """What can interrupt any action in the water: its surface, having no breath left, or the weight of metal."""
    surface = body.water_level - FLOAT_DEPTH
    if has(stage, Switch.HACKER) and surface > body.floor_height and body.y - surface >= 50.0:
        body.yaw_rate = 0  # It has swum out of the side of the water, over water that is lower.
        return dive(body, stage) if body.held & Button.JUMP else fall(body)
    if body.y > surface and not (surface > body.floor_height and shift_to_depth(body, stage, FLOAT_DEPTH)):
        body.yaw_rate = 0
        return fall(body) if stage.space.free and body.y > body.floor_height + 100.0 else walk(body, stage)
    if body.health < WEDGE and not body.does & Does.INVULNERABLE:
        doom(body, Death.DROWNED, 90)
        return switch_now(body, Action.DROWN, 0)
    sinks = body.powers & Power.METAL != 0 and Action.TREAD <= body.action <= Action.FLUTTER
    return sinks and switch_now(body, Action.METAL_FALL, 0)


@kernel
def _near_surface(body: Body) -> bool:
    return body.water_level - FLOAT_DEPTH - body.y < 400.0 and not body.powers & Power.METAL


@kernel
def _buoyancy(body: Body, resting: bool) -> float:
    if body.powers & Power.METAL:
        return -2.0 if body.does & Does.INVULNERABLE else -18.0
    return 1.25 if _near_surface(body) else -2.0 if resting else 0.0


@kernel
def head_along_pitch(body: Body) -> None:
    body.vx = body.speed * cos(body.pitch) * sin(body.yaw)
    body.vz = body.speed * cos(body.pitch) * cos(body.yaw)


@kernel
def _steer(body: Body) -> None:
    """The stick turns and pitches the swimmer directly, whatever the camera does."""
    body.yaw_rate = eased_rate(int(body.yaw_rate), -int(10.0 * body.stick_x), 16)
    body.yaw = wrap16(body.yaw + body.yaw_rate)
    change = 256 if body.pitch < 0 else 512
    body.pitch = approach_int(body.pitch, -int(252.0 * body.stick_y), change, change)


@kernel
def _swim(body: Body, stage: Stage, drags_from: float, resting: bool) -> int:
    _steer(body)
    speed = min(max(body.speed - 2.0 if resting else body.speed, 0.0), stage.tuning.swim_top_speed)
    body.speed = speed - 0.5 if speed > drags_from else speed
    head_along_pitch(body)
    body.vy = body.speed * sin(body.pitch) + _buoyancy(body, resting)
    return water_step(body, stage)


@kernel
def _floor_pitch(body: Body, stage: Stage) -> int:
    """How steeply the floor rises along the facing, by the gentler of its two sides."""
    dx, dz = sin(body.yaw + HALF_TURN) * 5.0, cos(body.yaw + HALF_TURN) * 5.0
    behind = floor_height_at(body, stage, body.x + dx, body.y + 100.0, body.z + dz) - body.y
    ahead = body.y - floor_height_at(body, stage, body.x - dx, body.y + 100.0, body.z - dz)
    return -angle_of(5.0, behind if behind * behind < ahead * ahead else ahead)


@kernel
def _swim_ahead(body: Body, stage: Stage) -> bool:
    """Swim, and pitch away from whatever is in the way."""
    result = _swim(body, stage, f32(body.stroke_limit), False)
    if result == Water.HIT_FLOOR:
        body.pitch = max(body.pitch, _floor_pitch(body, stage))
    elif result == Water.HIT_CEILING and body.pitch > -0x3000:
        body.pitch -= 256
    elif result == Water.HIT_WALL and body.stick_y == 0.0:
        body.pitch = approach_int(body.pitch, _STEEPEST_PITCH if body.pitch > 0 else -_STEEPEST_PITCH, 512, 512)
    return False


@kernel
def drift(body: Body, stage: Stage) -> int:
    """Come to rest without steering."""
    body.yaw_rate = 0
    body.speed = approach(body.speed, 0.0, 1.0, 1.0)
    body.vy = approach(body.vy, _buoyancy(body, True), 2.0, 1.0)
    body.pitch = approach_int(body.pitch, 0, 512, 512)
    head_along_pitch(body)
    return water_step(body, stage)


@kernel
def _jumps_out(body: Body, stage: Stage) -> bool:
    height = body.y + 1.5
    afloat = (height if stage.space.free else np.trunc(height)) >= body.water_level - FLOAT_DEPTH
    if not (body.pressed & Button.JUMP and afloat and body.pitch >= 0 and body.stick_y < -60.0):
        return False
    body.yaw_rate = 0
    return launch(body, stage, Action.WATER_JUMP)


@kernel
def plunge(body: Body, stage: Stage) -> bool:
    """The variant says whether it began as a dive."""
    settled = 0.0 if _near_surface(body) else -5.0
    late = lasted(body, 21)
    if drift(body, stage) == Water.HIT_FLOOR or body.vy >= settled or late:
        if body.powers & Power.METAL:
            return switch_next_tick(body, Action.METAL_FALL, 0)
        return switch_next_tick(body, Action.FLUTTER if body.variant or body.held & Button.JUMP else Action.TREAD, 0)
    return False


@kernel
def tread(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.WATER_ATTACK, 0)
    if body.pressed & Button.JUMP:
        body.stroke_limit = SLOWEST_STROKE
        return switch_now(body, Action.STROKE, 0)
    _swim(body, stage, 16.0, True)
    return False


@kernel
def stroke(body: Body, stage: Stage) -> bool:
    """The phase notes a press that came too early, which starts the stroke again and breaks the rhythm."""
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.WATER_ATTACK, 0)
    if lasted(body, 14):
        return switch_now(body, Action.FLUTTER, 0)
    if _jumps_out(body, stage):
        return True
    body.speed += 0.5 if body.timer < 6 else 1.5 if body.timer >= 9 else 0.0
    if 2 <= body.timer < 6 and body.pressed & Button.JUMP:
        body.phase = 1
    if body.timer == 9 and body.phase:
        body.timer, body.phase, body.stroke_limit = 1, 0, SLOWEST_STROKE
    return _swim_ahead(body, stage)


@kernel
def _keep_rhythm(body: Body) -> None:
    body.stroke_limit = min(body.stroke_limit + 1, _FASTEST_STROKE)


@kernel
def glide(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.WATER_ATTACK, 0)
    if body.timer >= 15:
        return switch_now(body, Action.TREAD, 0)
    if _jumps_out(body, stage):
        return True
    if body.timer >= 7:
        if body.held & Button.JUMP:
            if body.timer == 7:
                _keep_rhythm(body)
            return switch_now(body, Action.STROKE, 0)
        body.stroke_limit = SLOWEST_STROKE
    body.timer += 1
    body.speed -= 0.25
    return _swim_ahead(body, stage)


@kernel
def flutter(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.ATTACK:
        return switch_now(body, Action.WATER_ATTACK, 0)
    if not body.held & Button.JUMP:
        if body.timer == 0:
            _keep_rhythm(body)
        return switch_now(body, Action.GLIDE, 0)
    body.speed = approach(body.speed, stage.tuning.flutter_speed, 0.1, 0.15)
    body.timer, body.stroke_limit = 1, SLOWEST_STROKE
    return _swim_ahead(body, stage)


@kernel
def water_attack(body: Body, stage: Stage) -> bool:
    if body.speed < 7.0:
        body.speed += 1.0
    _swim(body, stage, 16.0, False)
    if 3 <= body.timer <= 6:
        body.marks |= Mark.PUNCHING
    return lasted(body, 32) and switch_next_tick(body, Action.TREAD, 0)


@kernel
def go_limp(body: Body, stage: Stage) -> bool:
    """Be knocked back in the water, or drown."""
    drift(body, stage)
    if body.action == Action.WATER_KNOCKBACK and lasted(body, 51):
        if body.variant & Knock.HURT:
            body.invulnerable_timer = stage.tuning.invulnerable_ticks
        return switch_next_tick(body, Action.TREAD, 0)
    return False
