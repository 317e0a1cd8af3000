"""The colours of bare collision: by floor, wall or ceiling, and by surface type."""

import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.collision.surface_types import Grip, Trait, traits_of
from quarterstep.numeric.records import Array

FLOOR, STEEP_FLOOR, WALL, CEILING = "#7cc06b", "#c2b46e", "#cbbba8", "#c9707c"
WATER, GAS = (0.04, 0.58, 0.92, 0.6), (0.72, 0.82, 0.2, 0.4)

# The first row whose traits, under its mask, are as given.
_BY_TRAIT = (
    (Trait.BURNS, Trait.BURNS, "#ff5a1f"),
    (Trait.CUSTOM, Trait.CUSTOM, "#f06fd0"),
    (Trait.UPDRAFT, Trait.UPDRAFT, "#9be8e0"),
    (Trait.FALL_OUT, Trait.FALL_OUT, "#3a3358"),
    (Trait.SAND_INSTANT, Trait.SAND_INSTANT, "#7d5127"),
    (Trait.SAND_DEEP, Trait.SAND_DEEP, "#ad7c3e"),
    (Trait.SAND_60, Trait.SAND_60, "#d6a857"),
    (Trait.SAND_25, Trait.SAND_25, "#e4c078"),
    (Trait.SAND_10, Trait.SAND_10, "#efd79c"),
    (Trait.HANGABLE, Trait.HANGABLE, "#f2c12e"),
    (Trait.WIND, Trait.WIND, "#c6efe4"),
    (Trait.CURRENT, Trait.CURRENT, "#3f8fd6"),
    (Trait.VANISH_PASSES, Trait.VANISH_PASSES, "#7f8cf0"),
    (Trait.INTANGIBLE, Trait.INTANGIBLE, "#e6e0f5"),
    (Trait.SLOW, Trait.SLOW, "#8a7b55"),
    (Trait.GRIP, Grip.VERY_SLIPPERY, "#b9e3fa"),
    (Trait.GRIP, Grip.SLIPPERY, "#7fc4d6"),
    (Trait.GRIP, Grip.NOT_SLIPPERY, "#4f9e63"),
    (Trait.CUE, Trait.CUE, "#b591e3"),
    (Trait.HARD, Trait.HARD, "#8d96a3"),
    (Trait.CAMERA_PASSES, Trait.CAMERA_PASSES, "#d9b9a0"),
    (Trait.NOISY, Trait.NOISY, "#a3cc62"),
)


def surface_colors(types: Array, rises: Array, wall_limit: float) -> Array:
    """An RGBA row for each triangle, from its type and the upward part of its normal."""
    traits = traits_of(types)
    colors = np.empty((len(types), 4))
    steepness = np.clip((0.9 - rises) / 0.2, 0, 1)[:, None]
    colors[:] = np.array(color_of(FLOOR)) * (1 - steepness) + np.array(color_of(STEEP_FLOOR)) * steepness
    colors[rises <= wall_limit], colors[rises < -wall_limit] = color_of(WALL), color_of(CEILING)
    plain = colors.copy()
    for mask, value, color in reversed(_BY_TRAIT):
        colors[traits & mask == value] = color_of(color)
    # Grip and cues mean nothing off a floor, so such a wall or ceiling is still chiefly a wall or ceiling.
    muted = (rises <= wall_limit) & (traits & (Trait.BURNS | Trait.HANGABLE | Trait.VANISH_PASSES | Trait.CUSTOM) == 0)
    colors[muted] = 0.8 * plain[muted] + 0.2 * colors[muted]
    return colors
