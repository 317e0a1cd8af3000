"""Chooses a start for a level that names none: safe, level, open ground near the middle."""

import math
from typing import NamedTuple

import numpy as np

from quarterstep.collision.geometry import Geometry
from quarterstep.collision.layout import Layout
from quarterstep.collision.surface_types import Trait
from quarterstep.collision.terrain import Terrain
from quarterstep.gravity.system import Gravity
from quarterstep.level.content import StartPoint
from quarterstep.numeric import matrices
from quarterstep.numeric.portable_arrays import cosines, dot, inverse, length, sines
from quarterstep.numeric.records import Array

_CANDIDATES = 160
_FINALISTS = 24
_LONG_VIEW = 4000
_HAZARDS = Trait.BURNS | Trait.SAND | Trait.FALL_OUT | Trait.WIND | Trait.CUE
_UNREAL = Trait.CAMERA_ONLY | Trait.INTANGIBLE
_BEARINGS = np.arange(8) * (math.tau / 8)
_AHEAD = cosines(_BEARINGS)
_ASIDE = sines(_BEARINGS)


class _Spot(NamedTuple):
    score: float
    position: Array
    up: Array


def find_start(
    layout: Layout, terrain: Terrain, gravity: Gravity, low: Array, high: Array, *, flat: bool
) -> StartPoint:
    """`flat` is whether one field gives all of the gravity."""
    middle, span = (low + high) / 2, length(high - low) + 1
    spots = [
        spot
        for position, normal, traits in _candidates(layout, flat=flat)
        if (spot := _assess(layout.geometry, terrain, gravity, position, normal, traits))
    ]
    if not spots:
        return StartPoint((float(middle[0]), float(high[1]) + 200, float(middle[2])))
    spots = [s._replace(score=s.score - 4 * length(s.position - middle) / span) for s in spots]
    choices = []
    for spot in sorted(spots, key=lambda spot: -spot.score)[:_FINALISTS]:
        ways = _ways(spot.up)
        runs = np.array([_clear_run(terrain, spot, way) for way in ways])
        # Face the middle, with ground and a view ahead and room for the camera behind.
        views = np.array([_view(terrain, spot, way) for way in ways])
        merits = runs + np.roll(runs, 4) + 1.5 * views + dot(ways, matrices.normalized(middle - spot.position))
        choices.append((spot.score + 4 * float(runs.mean() + views.mean()), spot, ways[np.argmax(merits)]))
    _, spot, way = max(choices, key=lambda choice: choice[0])
    x, y, z = spot.position.tolist()
    if spot.up[1] == 1:
        return StartPoint((x, y, z), round(math.degrees(math.atan2(way[0], way[2]))))
    return StartPoint((x, y, z), facing=tuple(way.tolist()))


def _candidates(layout: Layout, *, flat: bool) -> list[tuple[Array, Array, int]]:
    """Points spread over the surface by area, with its normal and traits. If gravity is `flat`, floors are favoured."""
    solids = [*layout.geometry.solids, *(mover.solid for mover in layout.movers)]
    offsets = [(0.0, 0.0, 0.0)] * layout.first_mover + [pose.position for pose in layout.poses]
    corners = np.concatenate([solid.corners + offset for solid, offset in zip(solids, offsets, strict=True)])
    traits = np.concatenate([solid.traits for solid in solids])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas, normals = np.linalg.norm(normals, axis=1), matrices.normalized(normals)
    found: list[tuple[Array, Array, int]] = []
    usable = (areas > 0) & (traits & _UNREAL == 0)
    safe = usable & (traits & _HAZARDS == 0)
    for pool in (
        safe & (normals[:, 1] > 0.9),
        *(() if flat and (safe & (normals[:, 1] > 0.9)).sum() > 50 else [usable]),
    ):
        if not (rows := np.flatnonzero(pool)).size:
            continue
        totals, steps = np.cumsum(areas[rows]), np.arange(_CANDIDATES // 2) + 0.5
        chosen = rows[np.searchsorted(totals, steps / len(steps) * totals[-1])]
        second, third = steps * 0.7548777 % 1, steps * 0.5698403 % 1  # A sequence that fills a square evenly.
        weights = np.abs([second, third] - (second + third > 1) * 1.0)
        weights = 0.1 + 0.7 * np.array([1 - weights.sum(axis=0), *weights])
        points = (weights.T[:, :, None] * corners[chosen]).sum(axis=1)
        found += zip(points, normals[chosen], traits[chosen], strict=True)
    return found


def _assess(
    geometry: Geometry, terrain: Terrain, gravity: Gravity, position: Array, normal: Array, traits: int
) -> _Spot | None:
    """Score a point to stand on; None if one cannot."""
    for side in (normal, -normal):
        up: Array = 0.0 - np.asarray(gravity.at(position + 80 * side, up=side).direction, np.float64)
        if (level := float(dot(up, side))) >= 0.5:
            break
    else:
        return None
    flipped = side is not normal
    if geometry.rules.classic:
        x, y, z = np.round(position).tolist()
        floor = terrain.find_floor(x, y + 5, z)
        if floor.surface is None or abs(floor.height - y) > 10:
            return None
        position = np.array([x, floor.height, z])
    score = (
        8 * min(level, 0.99)
        + 3 * up[1]
        - 12 * flipped
        - 30 * bool(traits & _HAZARDS)
        - 2 * bool(traits & Trait.DYNAMIC)
    )
    score -= 3 * (traits & Trait.GRIP >= 2)
    if above := terrain.ray_cast(position + up, up):
        inside_a_solid = dot(above.surface.normal, up) > 0
        score -= 25 if above.distance < 200 else 10 * inside_a_solid + 2 * (above.distance < 700)
    if terrain.closest_point(position + 90 * up, 55):
        score -= 15
    for fluid in geometry.fluids:
        own = matrices.apply(inverse(fluid.matrix), position + 20 * up)
        score -= 14 * (np.linalg.norm(own, 2 if fluid.ball else np.inf, axis=0) < 1)
    return _Spot(float(score), position, up)


def _ways(up: Array) -> Array:
    """Eight level directions."""
    ahead = matrices.normalized(np.cross(np.eye(3)[0 if abs(up[0]) < 0.9 else 1], up))
    return np.outer(_AHEAD, ahead) + np.outer(_ASIDE, np.cross(up, ahead))


def _view(terrain: Terrain, spot: _Spot, way: Array) -> float:
    """How far, from 0 to 1, one can see in a direction."""
    hit = terrain.ray_cast(spot.position + 300 * spot.up, way, _LONG_VIEW)
    return hit.distance / _LONG_VIEW if hit else 1


def _clear_run(terrain: Terrain, spot: _Spot, way: Array) -> float:
    """How far, from 0 to 1, the ground goes on in a direction."""
    eye, distances = spot.position + 200 * spot.up, (200, 500, 1000)
    wall = terrain.ray_cast(eye, way, distances[-1])
    for reached, distance in enumerate(distances):
        if (wall and wall.distance < distance) or not terrain.ray_cast(
            eye + distance * way, -spot.up, 300 + distance / 2
        ):
            return reached / len(distances)
    return 1
