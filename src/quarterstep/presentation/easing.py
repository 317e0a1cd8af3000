"""Ways for the picture to follow a change smoothly."""

import math
from typing import Generic, TypeVar

import numpy as np

from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

Value = TypeVar("Value", float, Array)


class Spring(Generic[Value]):
    """A value that goes to its target without a jolt and without overshooting."""

    def __init__(self, value: Value) -> None:
        self.value: Value = value
        self.speed: Value = value * 0

    def pull(self, target: Value, ticks: float) -> Value:
        """Go on for one tick. It trails a moving target by `ticks`."""
        rate, gap = 2 / ticks, self.value - target
        drift, decay = self.speed + rate * gap, math.exp(-rate)
        self.value = target + (gap + drift) * decay
        self.speed = (self.speed - rate * drift) * decay
        return self.value


def smoothstep(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def soft_limit(value: float, limit: float) -> float:
    """The value itself up to three quarters of the limit either way, and then ever nearer to the limit."""
    free, rest = 0.75 * limit, 0.25 * limit
    return value if abs(value) <= free else math.copysign(free + rest * math.tanh((abs(value) - free) / rest), value)


def wrapped(degrees: Value) -> Value:
    """From -180 up to 180."""
    return (degrees + 180) % 360 - 180


def yawed(degrees: float) -> Array:
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])


def rotation_between(start: Array, end: Array) -> tuple[Array, float]:
    """The axis and degrees of the rotation from one 3 x 3 matrix to another."""
    turn = end.dot(start.T)
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn.tolist()
    axis = zy - yz, xz - zx, yx - xy
    degrees = math.degrees(math.atan2(math.hypot(*axis), xx + yy + zz - 1))
    return (turn + np.eye(3))[np.argmax(np.diag(turn))] if degrees > 179.9 else np.array(axis), degrees


def turned_toward(start: Array, end: Array, most: float) -> Array:
    """A rotation a quarter of the way to another, but by at most so many degrees."""
    if (start == end).all():
        return end
    axis, degrees = rotation_between(start, end)
    return end if degrees < 1e-4 else matrices.rotation(axis, min(most, degrees / 4), portable=False) @ start
