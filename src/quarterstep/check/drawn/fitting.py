"""Finds the scale and the shift by which some drawn triangles are a copy of some solid ones."""

import collections
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.check.classic.samples import spread
from quarterstep.numeric.records import Array

TOLERANCE = 4  # Drawn and solid vertices are each rounded to whole units.

_LEAST_FIT = 0.7  # The share of vertices that must meet.
_LEAST_VERTICES = 12  # Fewer can have the same shape by chance, unless they are nearly all that is solid.
_PROPOSERS = 24  # The largest drawn triangles,
_PARTNERS = 40  # each of which is paired with this many solid ones of its shape.
_LIKE_SHIFTS = 50  # Pairs agree if their shifts round to the same multiple of this.
_TRIED = 4
_MOST_SCALE = 128  # Enough for a model that was exported in metres.


class Fit(NamedTuple):
    """The scenery is the collision, scaled about the origin and then shifted."""

    scale: float
    shift: Array

    def undone(self, drawn: Array) -> Array:
        return (drawn - self.shift) / self.scale


class Places:
    """A set of points, which can be asked for those that others lie at."""

    def __init__(self, points: Array) -> None:
        offsets = TOLERANCE * (np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1)
        self._keys = np.unique(np.append(self._key(points.reshape(-1, 1, 3) + offsets), np.iinfo(np.int64).max))

    def hold(self, points: Array) -> Array:
        keys = self._key(points)
        return self._keys[np.searchsorted(self._keys, keys)] == keys

    @staticmethod
    def _key(points: Array) -> Array:
        return np.clip(points // (2 * TOLERANCE), -(2**19), 2**19).astype(np.int64) @ (1 << 42, 1 << 21, 1)


class Fitter:
    """Finds where some scenery belongs among the triangles of the collision that nothing is drawn at.

    A fit of few vertices counts only if it covers most of `solid_count` triangles.
    """

    def __init__(self, undrawn: Array, solid_count: float) -> None:
        self._undrawn = undrawn
        self._solid_count = solid_count
        self._places = Places(undrawn)
        self._sizes, self._shapes = _shapes(undrawn)

    def fit(self, drawn: Array) -> Fit | None:
        vertices = np.unique(drawn.reshape(-1, 3), axis=0)
        for fit in self._proposals(drawn):
            if not 1 / _MOST_SCALE <= fit.scale <= _MOST_SCALE:
                continue
            meets = self._places.hold(fit.undone(vertices))
            if meets.sum() < 3:
                continue
            covered = Places(fit.undone(vertices[meets])).hold(self._undrawn).all(axis=1)
            is_most_of_the_solid = covered.sum() >= _LEAST_FIT * self._solid_count
            is_most_of_the_list = meets.mean() >= _LEAST_FIT and meets.sum() >= _LEAST_VERTICES and covered.any()
            if is_most_of_the_solid or is_most_of_the_list:
                return fit
        return None

    def _proposals(self, drawn: Array) -> Iterator[Fit]:
        """The fits that most pairs of like triangles agree on; and that of the boxes, for meshes cut up otherwise."""
        sizes, shapes = _shapes(drawn)
        votes: dict[object, list[Fit]] = collections.defaultdict(list)
        for index in np.argsort(-sizes)[:_PROPOSERS]:
            alike = np.flatnonzero(np.abs(self._shapes - shapes[index]).max(axis=1) < 0.01)
            alike = alike[np.argsort(-self._sizes[alike], kind="stable")]
            for partner in alike[spread(len(alike), _PARTNERS)]:
                fit = _between(
                    drawn[index].mean(axis=0), sizes[index], self._undrawn[partner].mean(axis=0), self._sizes[partner]
                )
                votes[round(fit.scale, 2), *np.round(fit.shift / _LIKE_SHIFTS).tolist()].append(fit)
        ranked = sorted(votes.values(), key=lambda fits: (-len(fits), float(np.abs(fits[0].shift).sum())))
        yield from (fits[0] for fits in ranked[:_TRIED])
        yield _between(*_box(drawn), *_box(self._undrawn))


def _shapes(corners: Array) -> tuple[Array, Array]:
    """The size of each triangle, and numbers that only turning or bending it would change."""
    offsets = corners - corners.mean(axis=1, keepdims=True)
    sizes = np.sqrt((offsets**2).sum(axis=(1, 2)))
    normals = np.cross(offsets[:, 0], offsets[:, 1]) / sizes[:, None] ** 2
    return sizes, np.column_stack([np.sort(offsets, axis=1).reshape(-1, 9) / sizes[:, None], normals])


def _box(corners: Array) -> tuple[Array, float]:
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    return (low + high) / 2, float(np.linalg.norm(high - low))


def _between(drawn_centre: Array, drawn_size: float, solid_centre: Array, solid_size: float) -> Fit:
    scale = 1.0 if abs(drawn_size - solid_size) <= 2 else float(drawn_size / solid_size)
    return Fit(scale, drawn_centre - scale * solid_centre)
