"""`leaning-wall`: triangles that were meant as walls, and count as floors or ceilings."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from quarterstep.check.classic import sightings
from quarterstep.check.classic.ceilings import Exposure
from quarterstep.check.classic.mending import PLAN, Draft
from quarterstep.check.findings import Finding
from quarterstep.check.site import Site, vec
from quarterstep.check.sweeps.columns import WALL_RADIUS
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

_WALL_NORMAL = 0.01
_NEARLY_UPRIGHT = 0.06  # A triangle with a flatter normal than this was meant as a wall;
_ROUNDED_UPRIGHT, _ROUNDING = 0.2, 1.5  # so was one with this, if from above it is no wider than rounding makes it.
_LOWEST_WALL = 30  # The character steps over anything lower.
_JUMP = 600
_STACKED = 0.25  # The greatest slant of an edge that was meant to be upright.

# Weights of the three corners, for points all over a triangle, from the middle outward.
_SPOTS = np.array(sorted(((a, b, 12 - a - b) for a in range(13) for b in range(13 - a)), key=max)) / 12


def leaning_walls(site: Site, exposure: Exposure) -> Iterator[Finding]:
    tilt = np.abs(site.normals[:, 1])
    longest = np.linalg.norm((site.corners - np.roll(site.corners, 1, axis=1)) * PLAN, axis=2).max(axis=1)
    thin = np.abs(site.crosses[:, 1]) <= _ROUNDING * longest
    leaning = site.real & (site.kinds != Kind.WALL) & (tilt < np.where(thin, _ROUNDED_UPRIGHT, _NEARLY_UPRIGHT))
    for walls in site.joined(np.flatnonzero(leaning)):
        if finding := _finding(site, walls, exposure.of(walls)[1]):
            yield finding


def _finding(site: Site, walls: Array, stops: Array) -> Finding | None:
    shown = [(wall, spot) for wall in walls.tolist() if (spot := _where_found(site, wall))]
    if not shown:
        return None
    rise, wall, position = min((_rise(site, wall), wall, spot) for wall, spot in shown)
    kind = "floor" if site.kinds[wall] == Kind.FLOOR else "ceiling"
    effect = "The character can pass through it." if kind == "floor" else "It stops the character but does not push."
    if len(stops) and (seen := sightings.witness(site, stops, -stops["rise"])).in_play:
        rise, kind, effect = float(seen.row["rise"]), "ceiling", "With no floor over it, it is an invisible wall."
        wall, position = next((each for each in shown if each[0] == seen.row["surface"]), (wall, position))
    low, high = site.box(walls)
    degrees = math.degrees(math.asin(abs(site.normals[wall, 1])))
    return Finding(
        kind="leaning-wall",
        error=rise < math.inf,
        position=position,
        surfaces=sightings.surfaces([wall], walls),
        low=low,
        high=high,
        size=f"{counted(len(walls), 'triangle')}, {amount(high[1] - low[1])} high",
        cause=f"A wall leans by {degrees:.2f}°, and past 0.57° it counts as a {kind}. {effect}",
        mend=_straighten(site, walls).mend("Make it upright, or give it a clear slope."),
        rise=rise if rise < math.inf else 0,
        marks=tuple(spot for _, spot in shown),
    )


def _where_found(site: Site, wall: int) -> Vec | None:
    """A point on the triangle at which the floor or ceiling query gives it, or at least at which no wall pushes."""
    spots, (nx, ny, nz), first = np.round(_SPOTS @ site.corners[wall]), site.normals[wall], site.corners[wall, 0]
    spots[:, 1] = np.round(first[1] - ((spots[:, 0] - first[0]) * nx + (spots[:, 2] - first[2]) * nz) / ny)
    query = site.terrain.find_floors if site.kinds[wall] == Kind.FLOOR else site.terrain.find_ceils
    found = spots[query(spots)[1] == wall].tolist()
    for x, y, z in found or (_SPOTS @ site.corners[wall]).tolist():
        if not site.terrain.find_wall_collisions(x, y, z, 0).count:
            return x, y, z
    return vec(found[0]) if found else None


def _rise(site: Site, wall: int) -> float:
    """How far above the ground in front the triangle fails to push; infinite if that is nowhere within a jump."""
    if np.ptp(site.corners[wall, :, 1]) < _LOWEST_WALL:
        return math.inf
    spots = _SPOTS[: len(_SPOTS) // 2] @ site.corners[wall]
    fronts = spots + WALL_RADIUS * site.normals[wall] * PLAN
    heights, floors = site.terrain.find_floors(fronts)
    rises = spots[:, 1] - heights
    usable = np.flatnonzero((floors >= 0) & site.ground[floors] & (rises >= _LOWEST_WALL / 2) & (rises <= _JUMP))
    for spot in usable[np.argsort(rises[usable])][:8]:
        x, y, z = spots[spot]
        if not site.terrain.find_wall_collisions(x, y, z, 0).count and not site.buried(fronts[spot]):
            return max(0.0, float(rises[spot]) - 60)
    return math.inf


def _straighten(site: Site, walls: Array) -> Draft:
    """Move a corner of each triangle until it is a wall. No edits are given unless all end up so."""
    draft = Draft(site)
    for wall in walls.tolist():
        if not _upright(draft.corners(np.array([wall]))):
            _straighten_one(draft, wall)
    return draft if _upright(draft.corners(walls)) else Draft(site)


def _straighten_one(draft: Draft, wall: int) -> None:
    corners = draft.corners(np.array([wall]))[0]
    for upper, lower in itertools.permutations(range(3), 2):
        offset = corners[upper] - corners[lower]
        if np.linalg.norm(offset * PLAN) < _STACKED * offset[1]:
            moved, kept = (lower, upper) if draft.moves(3 * wall + upper) else (upper, lower)
            draft.line_up(3 * wall + moved, 3 * wall + kept)
            return
    # No edge is nearly upright, so the corner that is between the others, as seen from above, goes onto their line.
    sides = (np.roll(corners, 1, axis=0) - np.roll(corners, -1, axis=0)) * PLAN
    middle = int(np.linalg.norm(sides, axis=1).argmax())
    way, start = matrices.normalized(sides[middle]), corners[(middle + 1) % 3]
    place = np.round(np.where(PLAN, start + way * (way @ (corners[middle] - start)), corners[middle]))
    if not draft.site.owners[wall]:
        draft.move(3 * wall + middle, place, place)


def _upright(corners: Array) -> bool:
    normals = matrices.normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return bool((np.abs(normals[:, 1]) <= _WALL_NORMAL).all())
