"""What the floor does to the character: grip, drift, wind, currents and quicksand."""

import numpy as np

from quarterstep.character.body import Stage, has
from quarterstep.character.catalog import Does
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import QUARTER_TURN, angle_between, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, kernel, sqrt
from quarterstep.numeric.scalars import truncate16
from quarterstep.state.body import Body

# By grip: default, not slippery, slippery, very slippery. The first three are the cosines of a least tilt.
_SLIPPERY_FROM = np.array([0.7880108, 0.0, 0.9396926, 0.9848077], np.float32)
_SLOPE_FROM = np.array([0.9659258, 0.9396926, 0.9848077, 0.9961947], np.float32)
_STEEP_FROM = np.array([0.8660254, 0.8660254, 0.9396926, 0.9659258], np.float32)
_ONE_DEGREE = f32(0.9998477)

_DRIFT_SPEEDS = np.array([12, 8, 4, 0], np.float32)
_CURRENT_SPEEDS = np.array([28, 12, 8, 4], np.float32)


@kernel
def grip(body: Body, stage: Stage) -> int:
    """The floor's slipperiness class."""
    if body.floor.traits & Trait.GRIP:
        return body.floor.traits & Trait.GRIP
    if stage.space.terrain_type == TerrainType.SLIDE:
        return Grip.VERY_SLIPPERY
    return Grip.NOT_SLIPPERY if body.does & Does.CRAWLS and body.floor.ny > 0.5 else Grip.DEFAULT


@kernel
def _slides_at_any_tilt(body: Body, stage: Stage) -> bool:
    on_a_slide = stage.space.terrain_type == TerrainType.SLIDE and body.floor.ny < _ONE_DEGREE
    return on_a_slide or body.floor.traits & Trait.ALWAYS_SLIDES != 0


@kernel
def is_slippery(body: Body, stage: Stage) -> bool:
    """Whether the floor is steep enough to force a slide."""
    return body.floor.ny <= _SLIPPERY_FROM[grip(body, stage)] or _slides_at_any_tilt(body, stage)


@kernel
def is_slope(body: Body, stage: Stage) -> bool:
    """Whether the floor is steep enough to change the speed."""
    return body.floor.ny <= _SLOPE_FROM[grip(body, stage)] or _slides_at_any_tilt(body, stage)


@kernel
def faces_downhill(body: Body) -> bool:
    return angle_between(body.floor_angle, body.yaw) < QUARTER_TURN and not body.floor.traits & Trait.ALWAYS_SLIDES


@kernel
def is_steep(body: Body, stage: Stage) -> bool:
    """Whether a jump from here is a steep jump."""
    if body.floor.traits & (Trait.ALWAYS_SLIDES | Trait.NEVER_STEEP):
        return body.floor.traits & Trait.ALWAYS_SLIDES != 0
    return body.floor.ny <= _STEEP_FROM[grip(body, stage)] and not faces_downhill(body)


@kernel
def tilt(body: Body) -> float:
    """The sine of the floor's tilt."""
    return sqrt(body.floor.nx * body.floor.nx + body.floor.nz * body.floor.nz)


@kernel
def push_on_ground(body: Body) -> None:
    """Add the drift of moving sand, or the wind, to the velocity."""
    floor = body.floor
    if floor.traits & Trait.DRIFTS:
        strength = _DRIFT_SPEEDS[floor.calm & 3]
    elif not floor.traits & Trait.WIND:
        return
    elif body.does & Does.MOVES:
        strength = body.speed * 0.5 if body.speed > 0.0 else 8.0
        if angle_between(body.yaw, floor.flow) >= QUARTER_TURN:
            strength = -strength
        strength *= cos(body.yaw - floor.flow)
    else:
        strength = 3.2 + f32(body.tick & 3)
    body.vx += strength * sin(floor.flow)
    body.vz += strength * cos(floor.flow)


@kernel
def blow_in_air(body: Body, stage: Stage) -> None:
    """Horizontal wind, which takes the place of steering."""
    body.slide_x += 1.2 * sin(body.floor.flow)
    body.slide_z += 1.2 * cos(body.floor.flow)
    squared = body.slide_x * body.slide_x + body.slide_z * body.slide_z
    speed = sqrt(squared)
    forward = min(speed, 32.0)
    if has(stage, Switch.HACKER):  # Quirk(squared-wind): it takes the root only to limit the speed.
        forward = 48.0 if speed > 48.0 else min(squared, 32.0)
    if speed > 48.0:
        body.slide_x = body.slide_x * 48.0 / speed
        body.slide_z = body.slide_z * 48.0 / speed
    body.vx, body.vz = body.slide_x, body.slide_z
    body.slide_yaw = angle_of(body.slide_z, body.slide_x)
    body.speed = forward * cos(body.yaw - body.slide_yaw)


@kernel
def current(body: Body) -> tuple[float, float]:
    """The x and z of the current over the floor."""
    speed = _CURRENT_SPEEDS[body.floor.calm & 3]
    return speed * sin(body.floor.flow), speed * cos(body.floor.flow)


@kernel
def whirl(stage: Stage, dx: float, dy: float, dz: float, strength: int, wide: bool) -> tuple[float, float, float]:
    """The pull of a whirlpool whose centre is at this offset."""
    level = sqrt(dx * dx + dz * dz)
    hacker = has(stage, Switch.HACKER)
    distance = sqrt(dx * dx + dz * dz + dy * dy if hacker else level * level + dy * dy)
    pitch = angle_of(level, dy)
    yaw = angle_of(dz, dx) - truncate16(8192000.0 / (distance + 1000.0))
    reach = 4000.0 if wide and strength >= 0 and not hacker else 2000.0
    pull = f32(strength) * (1.0 - distance / reach) if distance < reach and (strength < 0 or distance >= 26.0) else 0.0
    return pull * cos(pitch) * sin(yaw), pull * sin(pitch), pull * cos(pitch) * cos(yaw)


@kernel
def sink_in_sand(body: Body, rate: float) -> bool:
    """Sink by `rate` if the floor is quicksand. True if that is fatal."""
    sand = body.floor.traits & Trait.SAND
    if not sand:
        body.sand_depth = 0.0
        return False
    if sand == Trait.SAND_INSTANT:
        body.sand_depth = max(body.sand_depth, 1.1)
        return True
    body.sand_depth = max(body.sand_depth, 1.1) + rate
    if sand == Trait.SAND_DEEP:
        return body.sand_depth >= 160.0
    body.sand_depth = min(body.sand_depth, 10.0 if sand == Trait.SAND_10 else 25.0 if sand == Trait.SAND_25 else 60.0)
    return False
