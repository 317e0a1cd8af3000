"""The classic arithmetic for behaviours, which are otherwise in float64: float32, and trigonometry from tables.

One sum, product or quotient of two float32 values, put through `f32`, is what float32 arithmetic gives. So is one
that is stored in an object's slot.
"""

from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN
from quarterstep.numeric.angles import angle_of as table_angle
from quarterstep.numeric.angles import sin as table_sine
from quarterstep.numeric.kernels import Entry, kernel, sqrt


@Entry
@kernel
def _rounded(value: float) -> float:
    return value


@Entry
@kernel
def _sine(angle: int) -> float:
    return table_sine(angle)


@Entry
@kernel
def _angle_of(along: float, across: float) -> int:
    return table_angle(along, across) if along != 0.0 or across != 0.0 else 0


@Entry
@kernel
def _length(x: float, y: float, z: float) -> float:
    return sqrt(x * x + y * y + z * z)


def f32(value: float) -> float:
    return _rounded.call(value)


def sin(angle: int) -> float:
    return _sine.call(angle)


def cos(angle: int) -> float:
    return _sine.call(angle + QUARTER_TURN)


def angle_of(along: float, across: float) -> int:
    """The angle whose cosine goes with `along` and whose sine goes with `across`."""
    return _angle_of.call(along, across)


def length(x: float, y: float, z: float) -> float:
    return _length.call(x, y, z)


def signed(angle: int) -> int:
    """From -32768 to 32767."""
    return (angle + HALF_TURN & 0xFFFF) - HALF_TURN
