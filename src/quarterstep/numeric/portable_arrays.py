"""Trigonometry and linear algebra for NumPy arrays that give the same bits on every platform, and compile nothing.

NumPy picks its `sin`, its complex product and the BLAS behind `@`, `dot` and `linalg` to suit the processor, so what
builds collision or gravity uses these in their place. They are several times slower, so what is only drawn does not.
NumPy's arithmetic, `sqrt`, `sum`, `cross`, and `linalg.norm` along an axis, are the same everywhere.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from quarterstep.numeric.portable import LARGEST_ANGLE, QUARTER_TURN_STEPS, multiply_add, sine_of_small_angle
from quarterstep.numeric.records import Array


def sines(radians: ArrayLike) -> Array:
    """As `portable.sine`, for finite angles."""
    return np.where(np.equal(radians, 0), radians, _shifted_sines(radians, 0))


def cosines(radians: ArrayLike) -> Array:
    """As `portable.cosine`, for finite angles."""
    return _shifted_sines(radians, QUARTER_TURN_STEPS)


def _shifted_sines(radians: ArrayLike, shift: int) -> Array:
    angles = np.asarray(radians, np.float64)
    small = np.where(np.abs(angles) > LARGEST_ANGLE, np.fmod(angles, math.tau), angles)
    return np.asarray(sine_of_small_angle(small, shift)[0])  # type: ignore[arg-type]


def multiply_adds(a: Array, b: Array, c: Array) -> Array:
    """a * b + c, rounded once."""
    return np.asarray(multiply_add(a, b, c))  # type: ignore[arg-type]


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    """Dot products along the last axis.

    Each term is added by a fused multiply-add, as BLAS does on most processors, so it seldom differs from `@`.
    """
    first = np.asarray(a, np.float64)
    second = np.asarray(b, np.float64)
    total = first[..., 0] * second[..., 0] + 0.0
    for index in range(1, first.shape[-1]):
        total = multiply_adds(first[..., index], second[..., index], total)
    return total


def length(vector: Array) -> float:
    return math.sqrt(dot(vector, vector))


def product(a: Array, b: Array) -> Array:
    """As `a @ b`, for matrices or stacks of them."""
    return dot(a[..., :, None, :], np.swapaxes(b, -1, -2)[..., None, :, :])


def inverse(matrix: Array) -> Array:
    """Of a square matrix that has one, by Gauss-Jordan elimination."""
    size = len(matrix)
    rows = np.hstack([matrix, np.eye(size)])
    for column in range(size):
        pivot = column + int(np.argmax(np.abs(rows[column:, column])))
        rows[[column, pivot]] = rows[[pivot, column]]
        others = np.arange(size) != column
        rows[others] -= np.outer(rows[others, column] / rows[column, column], rows[column])
    return rows[:, size:] * (1 / np.diag(rows))[:, None]
