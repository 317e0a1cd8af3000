"""Small flat shapes, as vertices: particles, stars, and the shadows under objects."""

from enum import IntEnum

import numpy as np

from quarterstep.numeric.records import Array

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)


class BillboardShape(IntEnum):
    DISC = 0
    SQUARE = 1
    SPARKLE = 2
    RING = 3
    GLOW = 4


def billboard_vertices(centres: Array, across: Array, along: Array, colors: Array, shapes: Array) -> Array:
    """Vertices, from a row for each billboard. `across` and `along` go from its centre to its edges."""
    centre, right, top = (np.ascontiguousarray(rows.T, np.float32) for rows in (centres, across, along))
    columns = np.empty((6, 10, len(centres)), np.float32)  # NumPy is quickest along a long last axis.
    columns[:, :3] = centre + _CORNERS[:, :1, None] * right + _CORNERS[:, 1:, None] * top
    columns[:, 3:5] = _CORNERS[..., None]
    columns[:, 5] = shapes
    columns[:, 6:] = colors.T
    return np.ascontiguousarray(columns.transpose(2, 0, 1))
