"""4 x 4 matrices and NumPy vectors, for code outside kernels."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from quarterstep.numeric.portable_arrays import cosines, product, sines
from quarterstep.numeric.records import Array

_IDENTITY = np.eye(4)


def normalized(vectors: Any) -> Array:
    """Vectors at length 1 along the last axis; zero vectors stay zero."""
    array = np.asarray(vectors, np.float64)
    if array.shape == (3,):  # The same sums, in a fraction of the time.
        x, y, z = array.tolist()
        return array / max(math.sqrt(x * x + y * y + z * z), 1e-300)
    return array / np.maximum(np.sqrt((array * array).sum(axis=-1, keepdims=True)), 1e-300)


def cross(first: Array, second: Array) -> Array:
    """`np.cross` along the last axis, with the same bits, in a third of the time for small arrays."""
    crossed = np.empty(first.shape, np.result_type(first, second))
    for axis, one, other in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        crossed[..., axis] = first[..., one] * second[..., other] - first[..., other] * second[..., one]
    return crossed


def rotation(axis: Any, degrees: float, *, portable: bool = True) -> Array:
    """The 3 x 3 right-handed rotation about an axis. Without `portable` it is quicker, but fit only for drawing."""
    x, y, z = normalized(axis).tolist()
    radians = math.radians(degrees)
    sine, cosine = math.sin(radians), math.cos(radians)
    if degrees % 90 == 0:  # Exact, so that turned walls stay upright.
        sine, cosine = round(sine), round(cosine)
    elif portable:
        sine, cosine = _portable_sine_and_cosine(radians)
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    is_exact = (x, y, z).count(0) == 2  # Then the product below rounds nothing, whatever works it out.
    multiply = product if portable and not is_exact else np.matmul
    return _IDENTITY[:3, :3] + sine * skew + multiply((1 - cosine) * skew, skew)


@functools.lru_cache(1024)
def _portable_sine_and_cosine(radians: float) -> tuple[float, float]:
    return float(sines(radians)), float(cosines(radians))


def euler(pitch: float, yaw: float, roll: float) -> Array:
    """The 3 x 3 rotation by roll about z, then pitch about x, then yaw about y, in degrees. It is only for drawing."""
    turn = functools.partial(rotation, portable=False)
    return turn((0, 1, 0), yaw) @ turn((1, 0, 0), pitch) @ turn((0, 0, 1), roll)


def affine(linear: Array | None = None, offset: Sequence[float] | Array = (0, 0, 0)) -> Array:
    """The 4 x 4 matrix that applies a 3 x 3 one and then moves by `offset`."""
    matrix = _IDENTITY.copy()
    if linear is not None:
        matrix[:3, :3] = linear
    matrix[:3, 3] = offset
    return matrix


def box_corners(points: Array) -> Array:
    """The eight corners of the box round some points, each followed by a 1. With no points, they are the origin."""
    ends = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 3))
    return np.array(list(itertools.product(*zip(*ends, strict=True), [1.0])))


def apply(matrix: Array, points: Array) -> Array:
    """Points, along the last axis, mapped by a 4 x 4 matrix. The sums are spelt out, so no BLAS changes the bits."""
    x, y, z = (points[..., axis, None] for axis in range(3))
    return x * matrix[:3, 0] + y * matrix[:3, 1] + z * matrix[:3, 2] + matrix[:3, 3]
