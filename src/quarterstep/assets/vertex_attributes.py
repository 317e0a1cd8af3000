"""Works out the normals, colours and texture coordinates of triangles, given as (n, 3, 3) corners."""

import math
from typing import Any

import numpy as np

from quarterstep.assets import shapes
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array

_LARGEST_TEXTURE = 4096
_WELD = 64  # Corners that agree to 1/64 of a unit are the same.
# For a face that looks along +x, +y, +z, -x, -y and -z: the ways in which a picture runs right and down.
_RIGHT = np.array([(0, 0, -1), (1, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 0), (-1, 0, 0)])
_DOWN = np.array([(0, -1, 0), (0, 0, 1), (0, -1, 0), (0, -1, 0), (0, 0, -1), (0, -1, 0)])


def face_normals(corners: Array) -> Array:
    return normalized(shapes.areas(corners))


def fingerprints(rows: Array) -> Array:
    """A 64-bit hash of each row of whole numbers, along the last axis."""
    mixed = np.zeros(rows.shape[:-1], np.uint64)
    for column in np.moveaxis(rows, -1, 0):
        mixed = (mixed + column.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed


def _places(corners: Array) -> Array:
    return fingerprints(np.round(corners * _WELD).astype(np.int64))


def is_closed(corners: Array) -> bool:
    """Whether they face out and leave no gap, so that their backs cannot be seen from outside."""
    starts = _places(corners)
    edges = np.stack([starts, np.roll(starts, 1, axis=1)], axis=-1)
    paired = fingerprints(edges).sum() == fingerprints(edges[..., ::-1]).sum()
    return bool(paired and len(corners) and ((corners[:, 0] - corners[0, 0]) * shapes.areas(corners)).sum() > 1e-6)


def smooth_normals(corners: Array, crease: float) -> Array:
    """At each corner, the mean of the faces that meet there and are within `crease` degrees of its own."""
    places, faces = _places(corners).ravel(), np.repeat(face_normals(corners), 3, axis=0)
    onward, back = (normalized(np.roll(corners, turn, axis=1) - corners) for turn in (-1, 1))
    shares = faces * np.arccos(np.clip((onward * back).sum(axis=2), -1, 1)).reshape(-1, 1)
    order, sums = np.argsort(places), shares.copy()
    firsts, gap = np.arange(len(order)), 1
    while len(firsts := firsts[firsts + gap < len(order)]):
        firsts = firsts[places[order[firsts]] == places[order[firsts + gap]]]
        one, other = order[firsts], order[firsts + gap]
        alike = (faces[one] * faces[other]).sum(axis=1, keepdims=True) >= math.cos(math.radians(crease)) - 1e-9
        sums[one] += shares[other] * alike
        sums[other] += shares[one] * alike
        gap += 1
    return normalized(sums).reshape(-1, 3, 3)


def box_uvs(corners: Array, low: Array, size: Array) -> Array:
    """Each triangle as seen along the axis that it faces most, with the picture upright and filling a box's side."""
    normals = face_normals(corners) * (1, 1.001, 1)
    side = np.argmax(np.concatenate([normals, -normals], axis=1), axis=1)
    inside = (corners - low) / np.maximum(size, 1e-9) - 0.5
    return np.stack([(inside * ways[side, None]).sum(axis=2) for ways in (_RIGHT, _DOWN)], axis=-1) + 0.5


def texture_of(image: Any) -> Array:
    """RGBA bytes from a Pillow image, or from an array of bytes or of numbers from 0 to 1."""
    try:
        pixels = np.array(image.convert("RGBA") if hasattr(image, "convert") else image)
    except ValueError:
        pixels = np.zeros(0)
    if pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or pixels.dtype.kind not in "iuf" or not pixels.size:
        message = "a texture is a Pillow image, or an array of shape (height, width, 3 or 4)"
        raise QuarterstepError(message, hint="open a file with PIL.Image.open")
    if max(pixels.shape) > _LARGEST_TEXTURE:
        raise QuarterstepError(f"a texture can be at most {_LARGEST_TEXTURE} pixels wide and high")
    pixels = np.round(pixels * 255) if pixels.dtype.kind == "f" else pixels
    if not 0 <= pixels.min() <= pixels.max() <= 255:
        raise QuarterstepError("a texture's values are whole numbers from 0 to 255, or floats from 0 to 1")
    return np.dstack([pixels, np.full(pixels.shape[:2], 255)])[..., :4].astype(np.uint8)
