"""Rotations as unit quaternions, x, y, z and w along the last axis of an array."""

import functools

import numpy as np

from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.portable_arrays import product
from quarterstep.numeric.records import Array

_IDENTITY = np.eye(3).ravel()


def as_matrices(turns: Array) -> Array:
    """A 3 x 3 matrix for each."""
    x, y, z, w = np.moveaxis(turns, -1, 0)
    skew = np.stack([0 * x, -z, y, z, 0 * x, -x, -y, x, 0 * x], axis=-1).reshape(*np.shape(x), 3, 3)
    return np.eye(3) + 2 * np.asarray(w)[..., None, None] * skew + product(2 * skew, skew)


@functools.cache
def _by_pairs() -> Array:
    """What the product of each pair of a quaternion's parts adds to its matrix."""
    parts = np.eye(4)
    turned = as_matrices(parts[:, None] + parts) - as_matrices(parts[:, None] - parts)
    return turned.reshape(16, 9) / 4


def quick_matrices(turns: Array) -> Array:
    """`as_matrices` for an (n, 4) array, in a fraction of the time. It is fit only for drawing."""
    pairs = (turns[:, :, None] * turns[:, None, :]).reshape(-1, 16)
    return (pairs @ _by_pairs() + _IDENTITY).reshape(-1, 3, 3)


def from_matrix(rotation: Array) -> Array:
    """The one nearest to a 3 x 3 matrix."""
    axis, trace = (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]], np.trace(rotation)
    products = np.block([[rotation + rotation.T - trace * np.eye(3), axis[:, None]], [axis, trace]])
    return np.linalg.eigh(products)[1][:, -1]


def between(start: Array, end: Array, share: float | Array) -> Array:
    """A share of the way, at a steady rate and the short way round."""
    cosine = (start * end).sum(axis=-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return normalized(np.sin((1 - share) * angle) * start + np.sin(share * angle) * np.where(cosine < 0, -end, end))
