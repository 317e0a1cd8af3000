"""Smooth noise, for lumps, clouds and nebulae."""

import random

import numpy as np

from quarterstep.numeric.records import Array

_WAVES = 6  # In each octave.


def noise(points: Array, seed: int, *, octaves: int = 2) -> Array:
    """A value of about -1 to 1 at each point, with hills about 1 apart. It is a sum of waves that run all ways."""
    chance = random.Random(seed).random  # The one generator whose numbers Python promises to keep.
    x, y, z = (np.ascontiguousarray(points[..., axis]) for axis in range(3))
    total = np.zeros_like(x)
    for octave in range(octaves):
        for _ in range(_WAVES):
            a, b, c = (chance() - 0.5 for _ in range(3))
            pace = 2.1**octave * (4 + 4 * chance()) / (a * a + b * b + c * c) ** 0.5
            total += np.sin((a * x + b * y + c * z) * pace + 7 * chance()) * 0.5**octave
    return total / 4
