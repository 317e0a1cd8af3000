"""Scenery that has the shape of the collision, and is scaled or shifted against it."""

import collections
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic.samples import spread
from quarterstep.check.drawn.scenery import Scenery, names_of
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.wording import amount, counted, point
from quarterstep.collision.surface_types import DEADLY
from quarterstep.numeric.records import Array

_TOLERANCE = 4  # Drawn and solid vertices are each rounded to whole units.
_LEAST_FIT = 0.7  # The share of vertices that must meet.
_LEAST_VERTICES = 12  # Fewer can have the same shape by chance, unless they are nearly all that the area has.
_LEAST_MISS, _PLAIN_MISS = 10, 50  # How far apart the two must be for a note, and for an error.
_PROPOSERS, _PARTNERS, _TRIED = 24, 40, 4
_MOST_SCALE = 128  # Enough for a model that was exported in metres.


class _Fit(NamedTuple):
    """The scenery is the collision, scaled about the origin and then shifted."""

    scale: float
    shift: Array

    def undone(self, drawn: Array) -> Array:
        return (drawn - self.shift) / self.scale


class _Places:
    """A set of points, which can be asked for those that others lie at."""

    def __init__(self, points: Array) -> None:
        offsets = _TOLERANCE * (np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1)
        self._keys = np.unique(np.append(self._key(points.reshape(-1, 1, 3) + offsets), np.iinfo(np.int64).max))

    def hold(self, points: Array) -> Array:
        keys = self._key(points)
        return self._keys[np.searchsorted(self._keys, keys)] == keys

    @staticmethod
    def _key(points: Array) -> Array:
        return np.clip(points // (2 * _TOLERANCE), -(2**19), 2**19).astype(np.int64) @ (1 << 42, 1 << 21, 1)


def misfits(area: AreaGeometry, scenery: Scenery) -> Iterator[tuple[Finding, Array]]:
    """Each finding with its drawn triangles. The whole area is tried first, and then each display list."""
    solid = np.flatnonzero(area.real & (area.owners == 0) & (area.traits & DEADLY == 0))
    undrawn = solid[~_Places(scenery.corners).hold(area.corners[solid]).all(axis=1)]
    loose = np.flatnonzero(~_Places(area.corners).hold(scenery.corners).all(axis=1) & scenery.normals.any(axis=1))
    if not (len(undrawn) and len(loose)):
        return
    fitter = _Fitter(area.corners[undrawn], len(solid))
    parts = [loose[group] for group in topology.groups(scenery.part_numbers[loose])]
    whole = fitter.fit(scenery.corners[loose]) if len(parts) > 1 else None
    found = [(whole, loose)] if whole else [(fitter.fit(scenery.corners[part]), part) for part in parts]
    alike: dict[object, list[tuple[_Fit, Array]]] = collections.defaultdict(list)
    for fit, triangles in found:
        if fit:
            alike[round(fit.scale, 2), *np.round(fit.shift / _LEAST_MISS).tolist()].append((fit, triangles))
    for group in alike.values():
        fit, triangles = group[0][0], np.concatenate([triangles for _, triangles in group])
        surfaces = undrawn[_Places(fit.undone(scenery.corners[triangles])).hold(area.corners[undrawn]).all(axis=1)]
        if len(surfaces) and (finding := _finding(area, scenery, fit, triangles, surfaces)):
            yield finding, triangles


class _Fitter:
    """Finds where some scenery belongs among the triangles of the collision that nothing is drawn at."""

    def __init__(self, undrawn: Array, solid_count: int) -> None:
        self._undrawn = undrawn
        self._solid_count = solid_count
        self._places = _Places(undrawn)
        self._sizes, self._shapes = _shapes(undrawn)

    def fit(self, drawn: Array) -> _Fit | None:
        vertices = np.unique(drawn.reshape(-1, 3), axis=0)
        for fit in self._proposals(drawn):
            if not 1 / _MOST_SCALE <= fit.scale <= _MOST_SCALE:
                continue
            meets = self._places.hold(fit.undone(vertices))
            if meets.sum() < 3:
                continue
            covered = _Places(fit.undone(vertices[meets])).hold(self._undrawn).all(axis=1)
            is_most_of_the_area = covered.sum() >= _LEAST_FIT * self._solid_count
            is_most_of_the_list = meets.mean() >= _LEAST_FIT and meets.sum() >= _LEAST_VERTICES and covered.any()
            if is_most_of_the_area or is_most_of_the_list:
                return fit
        return None

    def _proposals(self, drawn: Array) -> Iterator[_Fit]:
        """The fits that most pairs of like triangles agree on; and that of the boxes, for meshes cut up otherwise."""
        sizes, shapes = _shapes(drawn)
        votes: dict[object, list[_Fit]] = collections.defaultdict(list)
        for index in np.argsort(-sizes)[:_PROPOSERS]:
            alike = np.flatnonzero(np.abs(self._shapes - shapes[index]).max(axis=1) < 0.01)
            alike = alike[np.argsort(-self._sizes[alike], kind="stable")]
            for partner in alike[spread(len(alike), _PARTNERS)]:
                fit = _between(
                    drawn[index].mean(axis=0), sizes[index], self._undrawn[partner].mean(axis=0), self._sizes[partner]
                )
                votes[round(fit.scale, 2), *np.round(fit.shift / _PLAIN_MISS).tolist()].append(fit)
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


def _between(drawn_centre: Array, drawn_size: float, solid_centre: Array, solid_size: float) -> _Fit:
    scale = 1.0 if abs(drawn_size - solid_size) <= 2 else float(drawn_size / solid_size)
    return _Fit(scale, drawn_centre - scale * solid_centre)


def _finding(area: AreaGeometry, scenery: Scenery, fit: _Fit, triangles: Array, surfaces: Array) -> Finding | None:
    solid = area.corners[surfaces].reshape(-1, 3)
    misses = np.linalg.norm(fit.scale * solid + fit.shift - solid, axis=1)
    if misses.max() < _LEAST_MISS:
        return None
    changes, undoing = [], []
    if abs(fit.scale - 1) > 0.002:
        changes.append(f"{fit.scale:.3g} times the size of")
        undoing.append(f"scale it by {1 / fit.scale:.3g} about the origin")
    if np.abs(fit.shift).max() > _TOLERANCE * max(fit.scale, 1):
        changes.append(f"shifted by {point(np.round(fit.shift))} from")
        undoing.insert(0, f"move it by {point(np.round(-fit.shift))}")
    if not changes:
        return None
    parts = scenery.parts_of(triangles)
    both = np.concatenate([solid, fit.scale * solid + fit.shift])
    matched = triangles[_Places(solid).hold(fit.undone(scenery.corners[triangles])).all(axis=1)]
    return Finding(
        kind="drawn-not-solid",
        error=bool(misses.max() >= _PLAIN_MISS and area.ground[surfaces].any()),
        position=vec(solid[misses.argmax()]),
        surfaces=tuple(surfaces.tolist()),
        low=vec(both.min(axis=0)),
        high=vec(both.max(axis=0)),
        size=f"{counted(len(surfaces), 'triangle')}, up to {amount(misses.max())} off",
        cause=f"The scenery of {names_of(parts)} is {', and '.join(changes)} its collision.",
        mend=Mend(
            "Export the scenery and the collision together, with one scale and with the object's transform applied. "
            f"Or change the scenery in its geo layout: {', then '.join(undoing)}."
        ),
        lines=tuple(line for part in parts for line in reversed(part.lines)),
        drawn=scenery.outlines(matched),
    )
