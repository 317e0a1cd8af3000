"""Questions about any set of triangles, drawn or solid, whose answers do not depend on a family's quirks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple

_BEARINGS = 16
_CELL = 256
_MOST_CELLS = 128  # Along a side.
_PAIRS_AT_ONCE = 500_000


class Crossings(NamedTuple):
    """Where upright lines pass through triangles: the number of a line's point, the triangle, and how far above."""

    points: Array
    triangles: Array
    rises: Array

    def nearest(self, count: int, allowed: Array) -> tuple[Array, Array]:
        """For each of `count` points, the allowed triangle that is nearest, and its rise. With none, -1 and NaN."""
        chosen = np.flatnonzero(allowed)
        chosen = chosen[np.lexsort((np.abs(self.rises[chosen]), self.points[chosen]))]
        chosen = chosen[np.unique(self.points[chosen], return_index=True)[1]]
        triangles, rises = np.full(count, -1), np.full(count, np.nan)
        triangles[self.points[chosen]] = self.triangles[chosen]
        rises[self.points[chosen]] = self.rises[chosen]
        return triangles, rises


def runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: the run that each item is in, and its place in that."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def around(centre: Triple, distances: Array) -> Array:
    """Level points at these distances from a place. There is a row of them for each of some bearings."""
    bearings = np.arange(_BEARINGS) * (2 * np.pi / _BEARINGS)
    ways = np.column_stack([np.sin(bearings), 0 * bearings, np.cos(bearings)])
    return np.add(centre, ways[:, None] * distances[:, None])


def crossings(corners: Array, triangles: Array, points: Array) -> Crossings:
    """Of the upright lines through `points` with some of the triangles that `corners` holds."""
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for near_points, near in _pairs_nearby(corners[triangles], points) if len(points) else ():
        a, b, c = (corners[triangles[near]] - points[near_points, None]).transpose(1, 0, 2)
        weights = np.array([p[:, 2] * q[:, 0] - p[:, 0] * q[:, 2] for p, q in ((b, c), (c, a), (a, b))])
        total = weights.sum(axis=0)
        within = (total != 0) & (weights * np.sign(total) >= 0).all(axis=0)
        rises = (weights * (a[:, 1], b[:, 1], c[:, 1])).sum(axis=0)[within] / total[within]
        found.append((near_points[within], triangles[near[within]], rises))
    return Crossings(*map(np.concatenate, zip(*found, strict=True)))


def _pairs_nearby(corners: Array, points: Array) -> Iterator[tuple[Array, Array]]:
    """Each point with each triangle whose box reaches the point's cell of a grid, in batches."""
    plan = points[:, ::2]
    origin = plan.min(axis=0)
    size = max(_CELL, np.ptp(plan, axis=0).max() / (_MOST_CELLS - 1))
    keys = ((plan - origin) // size).astype(int) @ (_MOST_CELLS, 1)
    order = np.argsort(keys)
    starts = np.searchsorted(keys[order], np.arange(_MOST_CELLS**2 + 1))
    low = np.clip((corners[:, :, ::2].min(axis=1) - origin) // size, 0, _MOST_CELLS).astype(int)
    high = np.clip((corners[:, :, ::2].max(axis=1) - origin) // size + 1, 0, _MOST_CELLS).astype(int)
    # The points of the cells that a box has in one row are together in the order.
    triangles, rows = runs(high[:, 0] - low[:, 0])
    row_keys = (low[triangles, 0] + rows) * _MOST_CELLS
    firsts = starts[row_keys + low[triangles, 1]]
    counts = starts[row_keys + high[triangles, 1]] - firsts
    ends = np.flatnonzero(np.diff(np.cumsum(counts) // _PAIRS_AT_ONCE)) + 1
    for batch in np.split(np.arange(len(counts)), ends):
        strips, places = runs(counts[batch])
        yield order[firsts[batch[strips]] + places], triangles[batch[strips]]


class Obstacles:
    """Triangles that are in the way from either side."""

    def __init__(self, corners: Array) -> None:
        self._corners = corners
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)

    def block(self, start: Array, end: Array) -> bool:
        near = ((self._high >= np.minimum(start, end)) & (self._low <= np.maximum(start, end))).all(axis=1)
        a, b, c = (self._corners[near] - start).transpose(1, 0, 2)
        way = end - start
        weights = np.array([np.cross(p, q) @ way for p, q in ((b, c), (c, a), (a, b))])
        total = weights.sum(axis=0)
        reach = (a * np.cross(b, c)).sum(axis=1) * np.sign(total)
        within = (weights * np.sign(total) >= 0).all(axis=0)
        return bool((within & (reach > 0) & (reach <= np.abs(total))).any())
