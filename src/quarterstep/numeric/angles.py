"""Angles of 65536 to the turn, with trigonometry from tables. Yaw t points along (x, z) = (sin t, cos t)."""

import math

import numpy as np

from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.scalars import wrap16

QUARTER_TURN = 0x4000
HALF_TURN = 0x8000
DEGREES_A_UNIT = 180 / HALF_TURN

_SINES = np.array([0.0 if i == 2048 else math.sin(math.tau * i / 4096) for i in range(4096)], np.float32)
_ARCTANGENTS = np.array([round(math.atan(i / 1024) * HALF_TURN / math.pi) for i in range(1025)], np.int32)


@kernel
def sin(angle: int) -> float:
    return _SINES[(angle >> 4) & 4095]


@kernel
def cos(angle: int) -> float:
    return _SINES[((angle >> 4) + 1024) & 4095]


@kernel
def angle_of(along: float, across: float) -> int:
    """The angle whose cosine goes with `along` and whose sine goes with `across`."""
    steep = abs(along) < abs(across)
    ratio = (abs(along) if steep else abs(across)) / (abs(across) if steep else abs(along))
    angle = int(_ARCTANGENTS[int(max(0.0, ratio) * 1024.0 + 0.5)])  # 0/0 and NaN come to 0.
    if steep:
        angle = QUARTER_TURN - angle
    if along < 0.0:
        angle = HALF_TURN - angle
    return wrap16(-angle if across < 0.0 else angle)


@kernel
def angle_between(first: int, second: int) -> int:
    """The size of the smaller turn from one angle to another: 0 to a half turn."""
    return abs(wrap16(first - second))


def from_degrees(degrees: float) -> int:
    """The nearest signed 16-bit angle."""
    return (round(math.fmod(degrees, 360) * HALF_TURN / 180) + HALF_TURN) % 0x10000 - HALF_TURN


def to_degrees(angle: int) -> float:
    """Degrees from 0 up to 360."""
    return (angle & 0xFFFF) * DEGREES_A_UNIT
