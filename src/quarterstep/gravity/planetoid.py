"""Planetoids as a level's author describes them, and the smoothed normals that their pull follows."""

import math
from dataclasses import dataclass

import numpy as np

from quarterstep.errors import QuarterstepError, choice, integer, number, positive, triple
from quarterstep.numeric import matrices
from quarterstep.numeric.portable_arrays import cosines
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple

PROBES = ("closest", "down", "centre", "inverse_square")
_SMOOTH_DEGREES = 22  # A vertex is smooth if no face around it is further than this from its normal.


@dataclass(frozen=True, kw_only=True)
class Planetoid:
    """Makes a mesh pull the character toward its own surface. Pass it as `gravity=` when adding the mesh."""

    probe: str = "closest"
    """How down is found: toward the `closest` point; against the normal of the face met by a ray along the present
    `down` or by a ray to the `centre`; or toward the centre with a pull that fades by the `inverse_square` law."""
    smooth: bool = True
    """Whether the `closest` probe follows the curve that small facets stand for, and not the facets."""
    rate: float = 1
    """The fraction of the way that up turns each tick."""
    jump_boost: float = 0
    """Upward speed added each tick while jump is held, for 250 ms after leaving the ground. It replaces the usual
    way of varying a jump's height."""
    switch: str = "surface"
    """When another planetoid takes over from this one: in the air, once its `surface` is 10% nearer; or whenever its
    `centre` is nearer."""
    range: float | None = None
    """How far from its surface it pulls; None is without limit."""
    priority: int = 0
    """It hides fields of lower priority. Fields of this priority or higher hide it."""
    centre: Triple | None = None
    """In the mesh's own space; by default the middle of its bounding box."""
    radius: float | None = None
    """The distance at which an `inverse_square` pull is normal; by default the mean distance of the vertices."""

    def __post_init__(self) -> None:
        choice("probe", self.probe, PROBES)
        choice("switch", self.switch, ("surface", "centre"))
        if not number("rate", self.rate, 0, 1):
            raise QuarterstepError("rate must be above zero, or up would never turn")
        number("jump_boost", self.jump_boost, 0, 1000)
        integer("priority", self.priority, -(2**30), 2**30)
        for name in ("range", "radius"):
            if getattr(self, name) is not None:
                positive(name, getattr(self, name))
        if self.centre is not None:
            triple("centre", self.centre)


def corner_normals(corners: Array) -> Array:
    """The normal at each corner of (n, 3, 3) triangles where the surface is smooth, and zero at creases and rims."""
    tolerance = 1e-6 * max(float(np.ptp(corners.reshape(-1, 3), axis=0).max()), 1e-9)
    cells = np.round((corners.reshape(-1, 3) - corners.min(axis=(0, 1))) / tolerance).astype(np.int64)
    vertex = np.unique((cells[:, 0] << 42) | (cells[:, 1] << 21) | cells[:, 2], return_inverse=True)[1]
    ahead, behind = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    faces = np.cross(ahead, behind).reshape(-1, 3)
    # Weighting by the inverse squares of the two edges is exact for vertices that lie on a sphere.
    squares = ((ahead * ahead).sum(axis=2) * (behind * behind).sum(axis=2)).reshape(-1, 1)
    weighted = faces / np.maximum(squares, 1e-300)
    normals = matrices.normalized(np.transpose([np.bincount(vertex, weighted[:, axis]) for axis in range(3)]))[vertex]
    creased = (normals * matrices.normalized(faces)).sum(axis=1) < cosines(math.radians(_SMOOTH_DEGREES))
    # Round an inner vertex each neighbour comes once ahead and once behind, so their numbers cancel.
    numbers = vertex.reshape(-1, 3)
    unmatched = np.bincount(vertex, (np.roll(numbers, -1, axis=1) - np.roll(numbers, 1, axis=1)).reshape(-1))
    sharp = (np.bincount(vertex, creased) > 0) | (unmatched != 0)
    return (normals * ~sharp[vertex, None]).reshape(-1, 3, 3)
