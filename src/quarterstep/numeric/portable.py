"""Distance and trigonometry that give the same bits on every Python and platform.

The system's `sin` differs between platforms, and `math.dist` and `sum` between versions of Python, so nothing that
decides a run may use them. These use only the operations that IEEE 754 fixes. Each carries twice the precision inside,
so its result is the nearest float64 in all but a very few cases.

Each is an entry: kernels call `sine(x)`, and Python calls `sine.call(x)`. A kernel with no branch also takes NumPy
arrays when it is interpreted, which is how `portable_arrays` shares this source.
"""

import math
from fractions import Fraction

import numpy as np

from quarterstep.numeric.kernels import Entry, f64, inlined, sqrt, wide_kernel

Pair = tuple[float, float]  # A number as a float, and the small part that the float leaves over.

_BITS = 160  # Of the fixed-point numbers from which the table is worked out.
_PI = Fraction("3.14159265358979323846264338327950288419716939937510582")
_STEPS = 256  # In the table's turn.
QUARTER_TURN_STEPS = _STEPS // 4
LARGEST_ANGLE = f64(2**17)  # Beyond it, whole turns are taken off less precisely.
_SPLITTER = f64(2**27 + 1)


def _parts(value: Fraction, *bits: int) -> list[float]:
    """Floats that add up to a value. The first ones end at these bits after the point."""
    parts = []
    for places in bits:
        parts.append(round(value * 2**places) / 2**places)
        value -= Fraction(parts[-1])
    return [*parts, float(value)]


def _sines() -> list[Pair]:
    quarter = []
    for step in range(_STEPS // 4):
        angle = int(2 * _PI * step / _STEPS * 2**_BITS)
        term = total = angle
        for power in range(3, 45, 2):
            term = -(term * angle * angle >> 2 * _BITS) // (power * (power - 1))
            total += term
        exact = Fraction(total, 2**_BITS)
        quarter.append((float(exact), float(exact - Fraction(float(exact)))))
    half = [*quarter, (1.0, 0.0), *quarter[:0:-1]]
    return half + [(0.0 - high, 0.0 - low) for high, low in half]


_SINES, _SINE_RESTS = np.array(_sines()).T.copy()
_STEP, _STEP_REST, _STEP_LAST = map(f64, _parts(2 * _PI / _STEPS, 34, 64))


@wide_kernel
def _exact_sum(a: float, b: float) -> Pair:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@wide_kernel
def _halves(value: float) -> Pair:
    spread = value * _SPLITTER
    high = spread - (spread - value)
    return high, value - high


@wide_kernel
def _exact_product(a: float, b: float) -> Pair:
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    product = a * b
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


@wide_kernel
def multiply_add(a: float, b: float, c: float) -> float:
    """As a fused multiply-add, which rounds once. It has no branch."""
    product, product_rest = _exact_product(a, b)
    total, rest = _exact_sum(product, c)
    return total + (rest + product_rest)


@inlined
@wide_kernel
def sine_of_small_angle(angle: float, shift: int) -> Pair:
    """The sine of an angle up to `LARGEST_ANGLE`, plus so many steps of the table. It has no branch."""
    steps = np.rint(angle / _STEP)
    near, near_rest = _exact_sum(angle - steps * _STEP, -steps * _STEP_REST)
    near_rest -= steps * _STEP_LAST
    here = (np.int64(steps) + shift) % _STEPS
    ahead = (here + QUARTER_TURN_STEPS) % _STEPS
    square = near * near
    sine_tail = near_rest + near * square * (square * (1.0 / 120.0 - square / 5040.0) - 1.0 / 6.0)
    cosine_tail = square * (square * (1.0 / 24.0 - square / 720.0) - 0.5) - near * near_rest
    slope, slope_rest = _exact_product(_SINES[ahead], near)
    total, rest = _exact_sum(_SINES[here], slope)
    rest += slope_rest + _SINE_RESTS[here] + _SINE_RESTS[ahead] * near
    return _exact_sum(total, rest + _SINES[ahead] * sine_tail + _SINES[here] * cosine_tail)


@wide_kernel
def _shifted_sine(angle: float, shift: int) -> Pair:
    """The sine of a finite angle plus so many steps of the table."""
    if abs(angle) > LARGEST_ANGLE:
        angle = np.fmod(angle, math.tau)
    return sine_of_small_angle(angle, shift)


@Entry
@wide_kernel
def sine(radians: float) -> float:
    if radians == 0.0 or not math.isfinite(radians):
        return radians * 0.0
    return _shifted_sine(radians, 0)[0]


@Entry
@wide_kernel
def cosine(radians: float) -> float:
    return _shifted_sine(radians, QUARTER_TURN_STEPS)[0] if math.isfinite(radians) else radians * 0.0


@Entry
@wide_kernel
def sine_and_cosine(radians: float) -> tuple[float, float]:
    """The two share much of their work."""
    if not 0.0 < abs(radians) <= LARGEST_ANGLE:
        return sine(radians), cosine(radians)
    return sine_of_small_angle(radians, 0)[0], sine_of_small_angle(radians, QUARTER_TURN_STEPS)[0]


@wide_kernel
def _rough_arctangent(y: float, x: float) -> float:
    """Within a two-hundredth of a radian."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y))
    angle = ratio * (math.pi / 4.0 + 0.273 * (1.0 - ratio))
    if abs(y) > abs(x):
        angle = math.pi / 2.0 - angle
    return math.copysign(math.pi - angle if x < 0.0 else angle, y)


@Entry
@wide_kernel
def arctangent(y: float, x: float) -> float:
    """As `math.atan2`, for magnitudes from 1e-150 to 1e150, and for zero."""
    if y == 0.0:
        return math.copysign(math.pi if math.copysign(1.0, x) < 0.0 else 0.0, y)
    if not math.isfinite(x + y):
        return math.nan
    angle = _rough_arctangent(y, x)
    for _ in range(2):  # Turn the point back by the angle, and add the little that is left.
        sin, sin_rest = _shifted_sine(angle, 0)
        cos, cos_rest = _shifted_sine(angle, QUARTER_TURN_STEPS)
        up, up_rest = _exact_product(y, cos)
        down, down_rest = _exact_product(x, sin)
        left = ((up - down) + (up_rest - down_rest + y * cos_rest - x * sin_rest)) / (x * cos + y * sin)
        angle += left - left * left * left * (1.0 / 3.0 - left * left / 5.0)
    return angle


@Entry
@wide_kernel
def hypotenuse(x: float, y: float, z: float) -> float:
    """As `math.hypot`, for magnitudes from 1e-150 to 1e150, and for zero."""
    xx, x_rest = _exact_product(x, x)
    yy, y_rest = _exact_product(y, y)
    zz, z_rest = _exact_product(z, z)
    plan, plan_rest = _exact_sum(xx, yy)
    total, rest = _exact_sum(plan, zz)
    root = sqrt(total)
    if not 0.0 < root < 1e150:
        return sqrt(xx + yy + zz)
    square, square_rest = _exact_product(root, root)
    return root + ((total - square) + (rest + plan_rest + x_rest + y_rest + z_rest - square_rest)) / (2.0 * root)


@Entry
@wide_kernel
def cube(value: float) -> float:
    """As `value**3`."""
    square, square_rest = _exact_product(value, value)
    product, rest = _exact_product(square, value)
    return product + (rest + square_rest * value)


def distance(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """Between two points in space."""
    return hypotenuse.call(a[0] - b[0], a[1] - b[1], a[2] - b[2])
