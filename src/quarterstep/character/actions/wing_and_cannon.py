"""The wing cap and the cannon."""

from quarterstep.character.actions.flying import burns_on_wall, land_sliding, touch_down
from quarterstep.character.actions.motion import eased_rate, mirror, steer_in_air
from quarterstep.character.actions.starts import dive, fall, rebound, take_off
from quarterstep.character.actions.swimming import head_along_pitch
from quarterstep.character.body import Stage, set_speed
from quarterstep.character.catalog import Action, After, lasted, switch_next_tick
from quarterstep.character.steps.results import Air, Grab
from quarterstep.character.steps.shared import air_step, hold_still, shift_to
from quarterstep.numeric.angles import QUARTER_TURN, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, f64, kernel, sqrt, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import Body, Button, Power, Sense

CRUISING_SPEED = f32(32)  # At this speed a flight's nose neither rises nor drops.
AIMING = 1  # The phase of `CANNON` once it has been loaded.

_STEEPEST_FLIGHT = 0x2AAA
_PULL_OUT = 0x180  # In each tick.
_FIRST_AIM = 0x2000
_HIGHEST_AIM = 0x38E3
_SHOT_SPEED = f32(100)
_BARREL = f32(120)
_SHOT_DRAG = f64(0.05)


@kernel
def put_on_cap(body: Body, stage: Stage) -> bool:
    if stage.space.free and body.senses & Sense.OFF_FLOOR:
        return fall(body)
    hold_still(body, stage)
    return lasted(body, 37) and switch_next_tick(body, Action.IDLE, 0)


@kernel
def flying_jump(body: Body, stage: Stage) -> bool:
    """The third jump of a chain, with wings. Flight begins at its top."""
    if body.pressed & Button.ATTACK:
        return dive(body, stage)
    if body.pressed & Button.CROUCH:
        return take_off(body, Action.GROUND_POUND, 0)
    lasted(body, 0)
    if body.vy < 4.0:
        if body.speed < CRUISING_SPEED:
            set_speed(body, CRUISING_SPEED)
        take_off(body, Action.FLY, 0)
    steer_in_air(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        return touch_down(body, stage, After.DOUBLE_JUMP)
    if result == Air.HIT_WALL:
        mirror(body)
    return burns_on_wall(body, stage, result)


@kernel
def _steepest_flight(body: Body, stage: Stage) -> int:
    """A flight that enters a new field of gravity may be too steep in that. It pulls out over some ticks."""
    return max(_STEEPEST_FLIGHT, abs(int(body.pitch)) - _PULL_OUT) if stage.space.free else _STEEPEST_FLIGHT


@kernel
def _steer_flight(body: Body, stage: Stage) -> None:
    """The stick pitches and turns. Climbing costs speed, and the nose drops as speed is lost."""
    body.pitch_rate = eased_rate(int(body.pitch_rate), -int(body.stick_y * (body.speed / 5.0)), 32)
    body.yaw_rate = eased_rate(int(body.yaw_rate), -int(body.stick_x * (body.speed / 4.0)), 16)
    body.yaw = wrap16(body.yaw + body.yaw_rate)
    body.speed -= 2.0 * (f32(body.pitch) / 16384.0) * f32(body.pull.strength) + 0.1
    body.speed = max(body.speed - 0.5 * (1.0 - cos(body.yaw_rate)), 0.0)
    spare = body.speed - CRUISING_SPEED
    lift = spare * 6.0 if body.speed > 16.0 else spare * 10.0 if body.speed > 4.0 else -1024.0
    pitch = int(f32(body.pitch) + lift) + body.pitch_rate
    steepest = _steepest_flight(body, stage)
    body.pitch = min(max(pitch, -steepest), steepest)
    head_along_pitch(body)
    body.vy = body.speed * sin(body.pitch)
    body.slide_x, body.slide_z = body.vx, body.vz


@kernel
def _crash(body: Body) -> None:
    set_speed(body, -16.0)
    body.pitch = 0
    rebound(body)


@kernel
def fly(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.CROUCH:
        return take_off(body, Action.GROUND_POUND, 5)
    if not body.powers & Power.WING:
        return fall(body)
    lasted(body, 0)
    _steer_flight(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        body.pitch = 0
        return land_sliding(body, Action.DIVE_SLIDE, 8)
    if result == Air.HIT_WALL and body.wall.index >= 0:
        _crash(body)
    elif result == Air.HIT_WALL:
        body.pitch = max(body.pitch - 512, -_STEEPEST_FLIGHT)
    return burns_on_wall(body, stage, result)


@kernel
def cannon(body: Body, stage: Stage) -> bool:
    """Wait, aim and fire. The variant is the yaw that the cannon faces, and the timer counts down its loading."""
    if body.phase != AIMING:
        body.timer = max(body.timer - 1, 0)
        if not body.timer:
            body.phase = AIMING
            body.pitch = _FIRST_AIM
            body.yaw = wrap16(body.variant)
        return False
    body.pitch = min(max(body.pitch - int(body.stick_y * 10.0), 0), _HIGHEST_AIM)
    aside = wrap16(body.yaw - body.variant) - int(body.stick_x * 10.0)
    body.yaw = wrap16(body.variant + min(max(aside, -QUARTER_TURN), QUARTER_TURN))
    if body.pressed & Button.JUMP:
        body.speed = _SHOT_SPEED * cos(body.pitch)
        body.vy = _SHOT_SPEED * sin(body.pitch)
        out = _BARREL * cos(body.pitch)
        x, z = body.x + out * sin(body.yaw), body.z + out * cos(body.yaw)
        shift_to(body, stage, x, body.y + _BARREL * sin(body.pitch), z)
        take_off(body, Action.CANNON_SHOT, 0)
    return False


@wide_kernel
def _dragged(speed: float) -> float:
    """The reference works this out in float64."""
    return speed - _SHOT_DRAG


@kernel
def cannon_shot(body: Body, stage: Stage) -> bool:
    lasted(body, 0)
    set_speed(body, body.speed)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.NONE:
        body.pitch = wrap16(angle_of(body.speed, body.vy))
    elif result == Air.LANDED:
        body.pitch = 0
        land_sliding(body, Action.DIVE_SLIDE, 0)
    elif result == Air.HIT_WALL:
        _crash(body)
    burns_on_wall(body, stage, result)
    if body.powers & Power.WING and body.vy < 0.0:
        if stage.space.free and result == Air.NONE:  # In a new field of gravity the shot may be falling fast.
            body.speed = sqrt(body.speed * body.speed + body.vy * body.vy)
        take_off(body, Action.FLY, 0)
    body.speed = f32(_dragged(f64(body.speed)))
    if body.speed < 10.0:
        set_speed(body, 10.0)
    return False
