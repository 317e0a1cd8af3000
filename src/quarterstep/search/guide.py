"""`Guide`: a known way to the goal, which a pass follows in order to shorten it or to mend it."""

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.search import cells
from quarterstep.search.chart import PATH_POINTS

_DETOUR = 2.5  # How much more a unit off the guide counts than one along it.
_ASIDE = 100  # And that grows again with each so many units, or the foot of a cliff seems as good as its top.
_WRONG_STAGE = 5000  # A place in another stage than the guide's seems this much further than any on the guide.
_AT_ONCE = 512  # Places that are measured against all its points.


class Guide:
    def __init__(self, points: Array) -> None:
        self._positions, self._stages = points["position"], points["stage"]
        steps = cells.distances(self._positions[1:], self._positions[:-1])
        self._left = np.append(np.cumsum(steps[::-1])[::-1], 0)

    def remaining(self, positions: Array, stages: Array) -> Array:
        """A guess at the way that is left from each place, in units."""
        parts = (slice(first, first + _AT_ONCE) for first in range(0, len(positions) or 1, _AT_ONCE))
        return np.concatenate([self._by_each_point(positions[part], stages[part]).min(axis=1) for part in parts])

    def paths_from(self, positions: Array, stages: Array) -> Array:
        joins = self._by_each_point(positions, stages).argmin(axis=1)
        return self._positions[np.minimum(joins[:, None] + np.arange(PATH_POINTS), len(self._left) - 1)]

    def _by_each_point(self, positions: Array, stages: Array) -> Array:
        away = cells.distances(positions[:, None], self._positions)
        left = np.where(stages[:, None] == self._stages, self._left, self._left[0] + _WRONG_STAGE)
        return left + _DETOUR * away * (1 + away / _ASIDE)
