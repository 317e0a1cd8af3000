"""Smooth noise, for lumps, clouds and nebulae."""

import random

import numpy as np

from quarterstep.numeric.records import Array

# Each octave has a wave near each of these evenly spread directions.
_WAYS = ((0, 1, 1.6), (0, -1, 1.6), (1, 1.6, 0), (-1, 1.6, 0), (1.6, 0, 1), (1.6, 0, -1))


def noise(points: Array, seed: int, *, octaves: int = 2) -> Array:
    """A value of about -1 to 1 at each point, with hills about 1 apart. It is a sum of waves that run all ways."""
    chance = random.Random(seed).random  # The one generator whose numbers Python promises to keep.
    x, y, z = (np.ascontiguousarray(points[..., axis]) for axis in range(3))
    total = np.zeros_like(x)
    for octave in range(octaves):
        for way in _WAYS:
            a, b, c = (part + chance() - 0.5 for part in way)
            pace = 2.1**octave * (4 + 4 * chance()) / (a * a + b * b + c * c) ** 0.5
            total += np.sin((a * x + b * y + c * z) * pace + 7 * chance()) * 0.5**octave
    return total / 4
