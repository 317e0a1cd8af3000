"""Makes animations for Pip's joints from key poses."""

from typing import Any, NamedTuple

import numpy as np

from quarterstep.animation.pip_model import HIP_DROP, MIDDLE, SHIN, SOLE, THIGH
from quarterstep.assets.animation import Animation
from quarterstep.numeric.records import Array

Limb = tuple[float, float, float]  # Degrees forward and outward from hanging down, and the bend of the elbow or knee.


class KeyPose(NamedTuple):
    """Angles are degrees. Leans are forward, and turns are to the left."""

    pitch: float = 0  # These three turn the whole body about its middle,
    spin: float = 0
    roll: float = 0
    rise: float = 0  # and these two move it.
    ahead: float = 0
    bend: float = 0  # Of the chest.
    twist: float = 0
    nod: float = 0  # Of the head.
    turn: float = 0
    tilt: float = 0
    toes: float = 0  # Pointed down.
    planted: float = 0  # At 1 the feet are level, and `rise` is the height of the lower sole.
    left_arm: Limb = (0, 16, 14)
    right_arm: Limb = (0, 16, 14)
    left_leg: Limb = (0, 4, 0)
    right_leg: Limb = (0, 4, 0)

    def but(self, *, arms: Limb | None = None, legs: Limb | None = None, **changes: Any) -> "KeyPose":
        both: dict[str, Any] = {"left_arm": arms, "right_arm": arms, "left_leg": legs, "right_leg": legs}
        return self._replace(**{name: limb for name, limb in both.items() if limb} | changes)

    def mirrored(self) -> "KeyPose":
        turned = {name: -getattr(self, name) for name in ("spin", "roll", "twist", "turn", "tilt")}
        arms = self.but(left_arm=self.right_arm, right_arm=self.left_arm, **turned)
        return arms.but(left_leg=self.right_leg, right_leg=self.left_leg)


def _rows(pose: KeyPose) -> Array:
    """The translation, and then each joint's angles."""
    rows = [(pose.pitch, pose.spin, pose.roll), (pose.bend, pose.twist, 0), (pose.nod, pose.turn, pose.tilt)]
    rows += [(0, 0, 0), (0, 0, 0)]  # The antenna and the key move by themselves.
    for side, (forward, out, bend) in ((1, pose.left_arm), (-1, pose.right_arm)):
        rows += [(-forward, 0, 0), (0, 0, side * out), (-bend, 0, 0), (-bend / 5, 0, 0)]
    lengths = []
    for side, (forward, out, bend) in ((1, pose.left_leg), (-1, pose.right_leg)):
        level = np.clip(forward - bend - pose.pitch, -60, 45) * pose.planted
        rows += [(-forward, 0, 0), (0, 0, side * out), (bend, 0, 0), (level + pose.toes, 0, -side * out * pose.planted)]
        hip, spread, thigh, shin = np.cos(
            np.radians([pose.pitch, out, forward - pose.pitch, forward - bend - pose.pitch])
        )
        lengths.append(HIP_DROP * hip + spread * (THIGH * thigh + SHIN * shin) + SOLE)
    return np.array([(0, pose.rise + pose.planted * (max(lengths) - MIDDLE), pose.ahead), *rows])


def _between(times: list[float], poses: list[KeyPose], ticks: int) -> Array:
    numbers = np.array([np.hstack(pose) for pose in poses])
    frames = np.transpose([np.interp(range(ticks), times, column) for column in numbers.T]).tolist()
    return np.array([_rows(KeyPose._make([*row[:-12], *np.reshape(row[-12:], (4, 3)).tolist()])) for row in frames])


def once(keys: dict[int, KeyPose]) -> Animation:
    """Poses by tick. The last is held."""
    frames = _between(list(keys), list(keys.values()), max(keys) + 1)
    return Animation(frames[:, 1:], frames[:, 0], loop=False)


def cycle(ticks: int, *poses: KeyPose) -> Animation:
    """Evenly spaced poses that repeat, with the corners between them rounded off."""
    frames = _between(np.linspace(0, ticks, len(poses) + 1).tolist(), [*poses, poses[0]], ticks)
    reach = max(ticks // len(poses) // 4, 1)
    frames = np.mean([np.roll(frames, shift, axis=0) for shift in (0, *range(-reach, reach + 1))], axis=0)
    return Animation(frames[:, 1:], frames[:, 0])


def repeating(*poses: KeyPose) -> Animation:
    """A pose for each tick. Between two, each angle goes the short way round."""
    frames = np.array(list(map(_rows, poses)))
    return Animation(frames[:, 1:], frames[:, 0])


def stride(ticks: int, *poses: KeyPose) -> Animation:
    """A cycle whose second half mirrors the first."""
    return cycle(ticks, *poses, *(pose.mirrored() for pose in poses))
