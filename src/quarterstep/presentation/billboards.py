"""Small flat shapes, as vertices: particles, stars, and the shadows under objects."""

from enum import IntEnum

import numpy as np

from quarterstep.numeric.records import Array

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], float)


class BillboardShape(IntEnum):
    DISC = 0
    SQUARE = 1
    SPARKLE = 2
    RING = 3
    GLOW = 4


def billboard_vertices(centres: Array, across: Array, along: Array, colors: Array, shapes: Array) -> Array:
    """Vertices, from a row for each billboard. `across` and `along` go from its centre to its edges."""
    vertices = np.empty((len(centres), 6, 10), np.float32)
    vertices[..., :3] = centres[:, None] + _CORNERS[:, :1] * across[:, None] + _CORNERS[:, 1:] * along[:, None]
    vertices[..., 3:5], vertices[..., 5], vertices[..., 6:] = _CORNERS, shapes[:, None], colors[:, None]
    return vertices
