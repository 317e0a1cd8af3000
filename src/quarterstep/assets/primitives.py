"""The triangles of cylinders, prisms, terrain and ribbons, which run anticlockwise from outside."""

import numpy as np

from quarterstep.assets import shapes
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.portable_arrays import cosines, sines
from quarterstep.numeric.records import Array

_LIP_LEAN = 0.35  # How far a ribbon's lip leans out, for each unit that it rises.


def _with_area(triangles: Array) -> Array:
    return triangles[shapes.areas(triangles).any(axis=1)]


def _cap(ring: Array) -> Array:
    return ring[shapes.triangulate(ring, np.array([len(ring)]))[0]]


def _tube(rings: Array) -> Array:
    """The closed solid through a series of outlines, each anticlockwise as seen from the next."""
    skin = shapes.sheet(np.concatenate([rings, rings[:, :1]], axis=1))
    return _with_area(np.concatenate([skin, _cap(rings[0][::-1]), _cap(rings[-1])]))


def _ring(outline: Array, y: float) -> Array:
    return np.insert(outline, 1, y, axis=1)


def cylinder(bottom: float, top: float, height: float, sides: int) -> Array:
    turn = (np.arange(sides) + 0.5) * (2 * np.pi / sides)
    circle = np.round(np.transpose([sines(turn), cosines(turn)]), 12)
    return _tube(np.array([_ring(circle * bottom, -height / 2), _ring(circle * top, height / 2)]))


def prism(outline: Array, bottom: float, top: float) -> Array:
    outline = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    x, z = outline.T
    if not (area := float((z * np.roll(x, -1)).sum() - (x * np.roll(z, -1)).sum())):
        raise QuarterstepError("the outline encloses nothing", hint="give three or more corners, in order round it")
    outline = outline if area > 0 else outline[::-1]
    return _tube(np.array([_ring(outline, bottom), _ring(outline, top)]))


def terrain(heights: Array, width: float, depth: float) -> Array:
    """Rows run along x, and follow each other along z. Triangles that touch a NaN are left out."""
    z, x = (np.linspace(-side / 2, side / 2, count) for side, count in zip((depth, width), heights.shape, strict=True))
    grid = np.stack(np.broadcast_arrays(x, heights, z[:, None]), axis=-1)
    triangles = shapes.sheet(grid.transpose(1, 0, 2))
    return triangles[~np.isnan(triangles).any(axis=(1, 2))]


def curve(path: Array, steps: int) -> Array:
    """A Catmull-Rom curve through the points, with `steps` pieces from each to the next."""
    padded = np.concatenate([2 * path[:1] - path[1:2], path, 2 * path[-1:] - path[-2:-1]])
    a, b, c, d = (padded[start : start + len(path) - 1, None] for start in range(4))
    t = (np.arange(steps) / steps)[:, None]
    points = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return np.concatenate([points.reshape(-1, 3), path[-1:]])


def ribbon(path: Array, width: float, lip: float, thickness: float, up: Array) -> Array:
    ways = normalized(np.diff(path, axis=0))
    ahead = normalized(np.concatenate([ways[:1], ways[:-1] + ways[1:], ways[-1:]]))
    left = normalized(np.cross(up, ahead))
    if not (ways.any(axis=1).all() and left.any(axis=1).all()):
        raise QuarterstepError("a ribbon's path cannot stand still, double back or run straight along `up`")
    edge, rim = width / 2, width / 2 + lip * _LIP_LEAN
    half = (
        [(edge, -thickness), (rim + thickness, lip), (rim, lip), (edge, 0)] if lip else [(edge, -thickness), (edge, 0)]
    )
    across, rise = np.transpose([*half, *((-x, y) for x, y in reversed(half))])
    return _tube(path[:, None] + left[:, None] * across[:, None] + up * rise[:, None])
