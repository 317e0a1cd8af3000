"""How the stick and the floor change the speed: running, sliding and steering in the air."""

import numpy as np

from quarterstep.character.body import Stage, has, heading, set_speed
from quarterstep.character.catalog import Action, Does, Knock
from quarterstep.character.floors import blow_in_air, faces_downhill, grip, is_slope, push_on_ground, tilt
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, kernel, sqrt
from quarterstep.numeric.scalars import approach, approach_int, wrap16
from quarterstep.state.body import Body, Load, Sense

FULL_PUSH = f32(32)

# By grip: default, not slippery, slippery, very slippery.
_SLOPE_GAIN = np.array([1.7, 0.0, 2.7, 5.3], np.float32)
_BRAKING = np.array([2.0, 3.0, 0.7, 0.2], np.float32)
_SLIDE_PULL = np.array([7.0, 5.0, 8.0, 10.0], np.float32)
_SLIDE_RETENTION = np.array([0.92, 0.92, 0.96, 0.98], np.float32)


@kernel
def top_speed(stage: Stage) -> float:
    return max(stage.tuning.top_speed, stage.tuning.run_speed)


@kernel
def wanted_speed(body: Body, stage: Stage) -> float:
    speed = body.push * (stage.tuning.run_speed / FULL_PUSH)
    return speed if not body.load else speed * (0.1 if body.load == Load.HEAVY else 0.4)


@kernel
def turn_toward(body: Body, yaw: int, rate: int) -> None:
    body.yaw = wrap16(yaw - approach_int(wrap16(yaw - body.yaw), 0, rate, rate))


@kernel
def turn_toward_stick(body: Body, stage: Stage) -> None:
    turn_toward(body, body.wanted_yaw, int(stage.tuning.turn_rate / 11.25 * 2048.0))


@kernel
def turned(angle: int, amount: float) -> int:
    """The sum is made in float32, and cut toward zero."""
    return wrap16(int(f32(angle) + amount))


@kernel
def eased_rate(rate: int, target: int, gain: int) -> int:
    """A rate of turning, a tick on. It builds by `gain`, eases by twice that, and dies or reverses by 64."""
    if target == 0:
        return approach_int(rate, 0, 64, 64)
    side = 1 if target > 0 else -1
    along = rate * side
    return side * (min(along + 64, gain) if along < 0 else approach_int(along, side * target, gain, 2 * gain))


@kernel
def gather_speed(body: Body, target: float, gain: float, drag: float) -> None:
    """Gain speed up to a target, and lose it above that unless the floor is tilted."""
    if body.speed <= 0.0:
        body.speed += gain
    elif body.speed <= target:
        body.speed += gain - body.speed / drag
    elif body.floor.ny >= 0.95:
        body.speed -= 1.0


@kernel
def follow_slope(body: Body, stage: Stage) -> None:
    """Gain or lose speed on a slope, and set the velocity from it."""
    if is_slope(body, stage):
        staggers = body.action == Action.KNOCKBACK and body.variant & Knock.STRENGTH == Knock.SOFT
        gain = _SLOPE_GAIN[Grip.DEFAULT if staggers else grip(body, stage)] * tilt(body)
        body.speed += gain if faces_downhill(body) else -gain
    set_speed(body, body.speed)
    body.slide_yaw, body.vy = body.yaw, 0.0
    push_on_ground(body)


@kernel
def run(body: Body, stage: Stage, share: float) -> None:
    """Speed up toward a share of what the stick asks for, and turn toward it."""
    tuning = stage.tuning
    target = wanted_speed(body, stage) * share
    if body.floor.traits & Trait.SLOW:
        target = min(target, tuning.slow_floor_speed)
    if body.sand_depth > 10.0:
        target *= 6.25 / body.sand_depth
    pace = max(1.0, tuning.run_speed / FULL_PUSH)
    gather_speed(body, target, tuning.run_acceleration * pace, tuning.run_drag)
    body.speed = min(body.speed, top_speed(stage))
    if has(stage, Switch.TURNS_BY_SPEED) and body.speed < 16.0 and not (body.load or body.does & Does.CROUCHES):
        body.yaw = body.wanted_yaw
    turn_toward_stick(body, stage)
    follow_slope(body, stage)


@kernel
def brake(body: Body, stage: Stage, effort: float) -> bool:
    """Slow down as well as the floor allows. True on coming to rest."""
    loss = effort * _BRAKING[grip(body, stage)]
    body.speed = approach(body.speed, 0.0, loss, loss)
    stopped = body.speed == 0.0
    follow_slope(body, stage)
    return stopped


@kernel
def coast(body: Body, stage: Stage, retention: float) -> None:
    """Keep a share of the speed, on ground that is not a slope."""
    follow_slope(body, stage)
    if not is_slope(body, stage):
        body.speed *= retention
        if body.speed * body.speed < 1.0:
            set_speed(body, 0.0)


@kernel
def slide_speed(body: Body) -> float:
    return sqrt(body.slide_x * body.slide_x + body.slide_z * body.slide_z)


@kernel
def _steer_slide(body: Body, amount: float) -> None:
    """Bend the slide's velocity and keep its length."""
    before, push = slide_speed(body), body.push / FULL_PUSH
    body.slide_x += body.slide_z * push * amount * 0.05
    body.slide_z -= body.slide_x * push * amount * 0.05
    after = slide_speed(body)
    if before > 0.0 and after > 0.0:
        body.slide_x = body.slide_x * before / after
        body.slide_z = body.slide_z * before / after


@kernel
def _face_along_slide(body: Body, stage: Stage) -> bool:
    """Turn toward the line of travel, whichever way along it is nearer. True if that is backward."""
    offset = wrap16(body.yaw - body.slide_yaw)
    backward = abs(offset) > QUARTER_TURN
    if offset != -QUARTER_TURN or has(stage, Switch.HACKER):
        line = 0 if not backward else HALF_TURN if offset > 0 else -HALF_TURN
        body.yaw = wrap16(body.slide_yaw + approach_int(offset, line, 512, 512))
    return backward


@kernel
def slide(body: Body, stage: Stage, least_speed: float) -> bool:
    """Slide for a tick. True if the slide is over."""
    floor_grip, bearing = grip(body, stage), body.wanted_yaw - body.slide_yaw
    lean = cos(bearing)
    if lean < 0.0 and body.speed >= 0.0:
        lean *= 0.5 + 0.5 * body.speed / 100.0
    retention = body.push / FULL_PUSH * lean * 0.02 + _SLIDE_RETENTION[floor_grip]
    _steer_slide(body, sin(bearing))
    pull, downhill = _SLIDE_PULL[floor_grip] * tilt(body), heading(body.floor)
    body.slide_x = (body.slide_x + pull * sin(downhill)) * retention
    body.slide_z = (body.slide_z + pull * cos(downhill)) * retention
    body.slide_yaw = angle_of(body.slide_z, body.slide_x)
    backward = _face_along_slide(body, stage)
    body.vx, body.vy, body.vz = body.slide_x, 0.0, body.slide_z
    push_on_ground(body)
    speed, limit = slide_speed(body), stage.tuning.slide_top_speed
    if speed > limit:  # The velocity is already set, so the limit acts a tick late.
        body.slide_x, body.slide_z = body.slide_x * limit / speed, body.slide_z * limit / speed
    body.speed = -speed if backward else speed
    if is_slope(body, stage) or speed * speed >= least_speed * least_speed:
        return False
    set_speed(body, 0.0)
    return True


@kernel
def _fly(body: Body, stage: Stage, turns: bool) -> None:
    if body.floor.traits & Trait.WIND:
        blow_in_air(body, stage)
        return
    tuning, sidestep = stage.tuning, 0.0
    body.speed = approach(body.speed, 0.0, tuning.air_drag, tuning.air_drag)
    if body.senses & Sense.STEERING:
        push, bearing = body.push / FULL_PUSH, body.wanted_yaw - body.yaw
        if turns:
            body.speed += tuning.air_acceleration * cos(bearing) * push
            body.yaw = turned(body.yaw, 512.0 * sin(bearing) * push)
        else:
            body.speed += push * cos(bearing) * tuning.air_acceleration
            sidestep = push * sin(bearing) * tuning.air_sidestep
    if body.speed > (top_speed(stage) if body.action == Action.LONG_JUMP else tuning.run_speed):
        body.speed -= 1.0
    if body.speed < -16.0:
        body.speed += 2.0
    body.vx = body.slide_x = body.speed * sin(body.yaw) + sidestep * sin(body.yaw + QUARTER_TURN)
    body.vz = body.slide_z = body.speed * cos(body.yaw) + sidestep * cos(body.yaw + QUARTER_TURN)


@kernel
def steer_in_air(body: Body, stage: Stage) -> None:
    """The stick speeds up, slows down and sidesteps. The facing is fixed."""
    _fly(body, stage, False)


@kernel
def bank_in_air(body: Body, stage: Stage) -> None:
    """The stick speeds up, slows down and turns."""
    _fly(body, stage, True)


@kernel
def face_off_wall(body: Body) -> None:
    """Mirror the facing about the wall's normal, so that it still points into the wall."""
    if body.wall.index >= 0:
        body.yaw = wrap16(2 * heading(body.wall) - body.yaw)


@kernel
def bounce_back(body: Body) -> None:
    """Leave a wall backward, at the angle of a reflection."""
    face_off_wall(body)
    set_speed(body, -body.speed)


@kernel
def turn_round(body: Body) -> None:
    body.yaw = wrap16(body.yaw + HALF_TURN)


@kernel
def mirror(body: Body) -> None:
    """Face the way that a ball would leave the wall."""
    face_off_wall(body)
    turn_round(body)


@kernel
def steer_loosely(body: Body) -> None:
    """The air control of a lava boost and a twirl, in which the character always goes forward."""
    if body.senses & Sense.STEERING:
        push, bearing = body.push / FULL_PUSH, body.wanted_yaw - body.yaw
        body.speed += cos(bearing) * push
        body.yaw = turned(body.yaw, sin(bearing) * push * 1024.0)
        if body.speed < 0.0:
            turn_round(body)
            body.speed = -body.speed
        if body.speed > 32.0:
            body.speed -= 2.0
    set_speed(body, body.speed)
