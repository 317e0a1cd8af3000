"""Chooses the point lights that a view has room for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.assets.lights import Light
from quarterstep.numeric.records import Array
from quarterstep.scene.traversal import Lens

_FADE = 600  # A light fades out as one that there is no room for comes within this of being as near.
_WAVES = np.array([7.3, 12.9, 21.7])  # Of a flicker, in radians a second.


class Shining(NamedTuple):
    """A row for each light."""

    offsets: Array  # From the eye.
    radii: Array
    colors: Array


def lights_in_view(
    lights: Sequence[Light], places: Array, lens: Lens, focus: Array, most: int, seconds: float
) -> Shining:
    """Of those that reach into the view, the ones that come nearest to the focus."""
    rows = np.array([(*light.color, light.reach, light.flicker) for light in lights])
    colors, radii, flickers = rows[:, :3], rows[:, 3], rows[:, 4]
    offsets = places - lens.eye
    phases = places.sum(axis=1, keepdims=True) / 300
    gains = 1 - flickers * (0.5 + 0.5 * np.sin(_WAVES * seconds + phases).mean(axis=1))
    seen = np.flatnonzero(_outside(lens, offsets) < radii)
    if len(seen) > most:
        gaps = np.linalg.norm(places - focus, axis=1) - radii
        seen = seen[np.argsort(gaps[seen], kind="stable")]
        first_left_out, last_at_full = gaps[seen[most]], gaps[seen[most // 2]]
        fade = min(max(first_left_out - last_at_full, 0), _FADE)
        gains *= np.clip((first_left_out - gaps + 1) / (fade + 1), 0, 1)
        seen = seen[:most]
    return Shining(offsets[seen], radii[seen], colors[seen] * gains[seen, None])


def _outside(lens: Lens, offsets: Array) -> Array:
    """How far each point is beyond the sides of the view."""
    if not lens.spread:
        return np.full(len(offsets), np.inf)
    across, up, back = lens.basis @ offsets.T
    sides = zip((across, up), lens.spread, strict=True)
    return np.maximum(*((np.abs(side) + tangent * back) / math.hypot(1, tangent) for side, tangent in sides))
