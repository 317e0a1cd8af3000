"""float64 vectors and affine maps for kernels. A vector is a tuple in flight and a `Vector` record at rest."""

from collections.abc import Sequence

import numpy as np

from quarterstep.numeric.kernels import sqrt, wide_kernel
from quarterstep.numeric.records import F64, Array, Point, Record

Vec = tuple[float, float, float]
Triple = Sequence[float] | Array  # A vector as a user may give it.


class Vector(Record):
    x: F64
    y: F64
    z: F64


class Affine(Record):
    """The map p -> origin + p.x * x + p.y * y + p.z * z."""

    x: Vector
    y: Vector
    z: Vector
    origin: Vector


@wide_kernel
def get(vector: Vector) -> Vec:
    return vector.x, vector.y, vector.z


@wide_kernel
def put(vector: Vector, value: Vec) -> None:
    vector.x, vector.y, vector.z = value


@wide_kernel
def get_point(point: Point) -> Vec:
    return point.x, point.y, point.z


@wide_kernel
def put_point(point: Point, value: Vec) -> None:
    point.x, point.y, point.z = value


@wide_kernel
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@wide_kernel
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@wide_kernel
def scale(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@wide_kernel
def along(start: Vec, step: Vec, amount: float) -> Vec:
    """start + step * amount."""
    return start[0] + step[0] * amount, start[1] + step[1] * amount, start[2] + step[2] * amount


@wide_kernel
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@wide_kernel
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@wide_kernel
def length(a: Vec) -> float:
    return sqrt(dot(a, a))


@wide_kernel
def unit(a: Vec) -> Vec:
    """`a` at length 1, or zero if it has no direction."""
    size = length(a)
    return scale(a, 1.0 / size) if size > 1e-12 else (0.0, 0.0, 0.0)


@wide_kernel
def flatten(a: Vec, axis: Vec) -> Vec:
    """`a` without its part along a unit axis."""
    return along(a, axis, -dot(a, axis))


@wide_kernel
def clamp(value: float, low: float, high: float) -> float:
    """The nearest value in the range; `low` for NaN."""
    return min(high, max(low, value))


@wide_kernel
def transport(a: Vec, old: Vec, new: Vec) -> Vec:
    """Turn `a` by the smallest rotation that takes the unit vector `old` to `new`. They must not be opposite."""
    axis = cross(old, new)
    once = cross(axis, a)
    return along(add(a, once), cross(axis, once), 1.0 / (1.0 + dot(old, new)))


@wide_kernel
def map_vector(affine: Affine, a: Vec) -> Vec:
    return along(along(scale(get(affine.x), a[0]), get(affine.y), a[1]), get(affine.z), a[2])


@wide_kernel
def map_point(affine: Affine, point: Vec) -> Vec:
    return add(get(affine.origin), map_vector(affine, point))


@wide_kernel
def unmap_vector(frame: Affine, a: Vec) -> Vec:
    """Multiply by the transpose, which undoes `map_vector` for an orthonormal frame."""
    return dot(get(frame.x), a), dot(get(frame.y), a), dot(get(frame.z), a)


@wide_kernel
def unmap_point(frame: Affine, point: Vec) -> Vec:
    """Undo `map_point` for an orthonormal frame."""
    return unmap_vector(frame, sub(point, get(frame.origin)))


def as_vec(array: Array) -> Vec:
    x, y, z = array.tolist()
    return x, y, z


def read_vector(vector: Vector) -> Vec:
    """`get`, for Python."""
    return vector.x, vector.y, vector.z


def write_vector(vector: Vector, value: Vec | Array) -> None:
    """`put`, for Python."""
    vector.x, vector.y, vector.z = value


def read_affine(affine: Affine) -> Array:
    """An affine map as a 4 x 4 matrix."""
    matrix = np.eye(4)
    matrix[:3] = np.transpose([read_vector(column) for column in (affine.x, affine.y, affine.z, affine.origin)])
    return matrix


def write_affine(affine: Affine, matrix: Array) -> None:
    """Set an affine map from a 4 x 4 matrix."""
    for column, value in zip((affine.x, affine.y, affine.z, affine.origin), matrix[:3].T.tolist(), strict=True):
        write_vector(column, value)
