"""`leaning-wall`: triangles that were meant as walls, and count as floors or ceilings."""

import math
from collections.abc import Iterator

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic import samples
from quarterstep.check.classic.ceilings import Exposure, nearest_stop
from quarterstep.check.classic.fixes import MOST_EDGES, PLAN, FixDraft, upright
from quarterstep.check.findings import Finding
from quarterstep.check.sweeps.columns import WALL_RADIUS
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

_NEARLY_UPRIGHT = 0.06  # A triangle with a flatter normal than this was meant as a wall;
_ROUNDED_UPRIGHT, _ROUNDING = 0.2, 1.5  # so was one with this, if from above it is no wider than rounding makes it.
_LOWEST_WALL = 30  # The character steps over anything lower.
_JUMP = 600
_FURTHEST_MOVE = 64
_NEARBY = np.array([(x, 0, z) for x in range(-3, 4) for z in range(-3, 4)])

# Weights of the three corners, for points all over a triangle, from the middle outward.
_SPOTS = np.array(sorted(((a, b, 12 - a - b) for a in range(13) for b in range(13 - a)), key=max)) / 12


def leaning_walls(area: AreaGeometry, exposure: Exposure) -> Iterator[Finding]:
    tilt = np.abs(area.normals[:, 1])
    longest = np.linalg.norm((area.corners - np.roll(area.corners, 1, axis=1)) * PLAN, axis=2).max(axis=1)
    thin = np.abs(area.crosses[:, 1]) <= _ROUNDING * longest
    leaning = area.real & (area.kinds != Kind.WALL) & (tilt < np.where(thin, _ROUNDED_UPRIGHT, _NEARLY_UPRIGHT))
    for walls in area.joined(np.flatnonzero(leaning)):
        if finding := _finding(area, walls, exposure.of(walls)[1]):
            yield finding


def _finding(area: AreaGeometry, walls: Array, stops: Array) -> Finding | None:
    shown = [(wall, spot) for wall in walls.tolist() if (spot := _where_found(area, wall))]
    if not shown:
        return None
    rise, wall, position = min((_rise(area, wall), wall, spot) for wall, spot in shown)
    kind = "floor" if area.kinds[wall] == Kind.FLOOR else "ceiling"
    effect = "The character can pass through it." if kind == "floor" else "It stops the character but does not push."
    if len(stops) and (seen := nearest_stop(area, stops)).in_play:
        rise, kind, effect = float(seen.row["rise"]), "ceiling", "With no floor over it, it is an invisible wall."
        wall, position = next((each for each in shown if each[0] == seen.row["surface"]), (wall, position))
    low, high = area.box(walls)
    degrees = math.degrees(math.asin(abs(area.normals[wall, 1])))
    numbers = area.rules_in_force.numbers
    limit = math.degrees(math.asin(numbers.floor_normal if kind == "floor" else -numbers.ceiling_normal))
    return Finding(
        kind="leaning-wall",
        error=rise < math.inf and not _is_tipped(area, wall),
        position=position,
        surfaces=samples.surfaces([wall], walls),
        low=low,
        high=high,
        size=f"{counted(len(walls), 'triangle')}, {amount(high[1] - low[1])} high",
        cause=f"A wall leans by {degrees:.2f}°, and past {limit:.2f}° it counts as a {kind}. {effect}",
        mend=_straighten(area, walls).mend("Make it upright, or give it a clear slope."),
        rise=rise if rise < math.inf else 0,
        marks=tuple(spot for _, spot in shown),
    )


def _is_tipped(area: AreaGeometry, wall: int) -> bool:
    """Whether it leans because its whole object does."""
    return bool(area.owners[wall]) and any(area.layout.poses[area.owners[wall] - 1].angles[::2])


def _where_found(area: AreaGeometry, wall: int) -> Vec | None:
    """A point on the triangle at which the floor or ceiling query gives it, or at least at which no wall pushes."""
    spots, (nx, ny, nz), first = np.round(_SPOTS @ area.corners[wall]), area.normals[wall], area.corners[wall, 0]
    spots[:, 1] = np.round(first[1] - ((spots[:, 0] - first[0]) * nx + (spots[:, 2] - first[2]) * nz) / ny)
    query = area.terrain.find_floors if area.kinds[wall] == Kind.FLOOR else area.terrain.find_ceils
    found = spots[query(spots)[1] == wall].tolist()
    for x, y, z in found or (_SPOTS @ area.corners[wall]).tolist():
        if not area.terrain.find_wall_collisions(x, y, z, 0).count:
            return x, y, z
    return vec(found[0]) if found else None


def _rise(area: AreaGeometry, wall: int) -> float:
    """How far above the ground in front the triangle fails to push; infinite if that is nowhere within a jump."""
    if np.ptp(area.corners[wall, :, 1]) < _LOWEST_WALL:
        return math.inf
    spots = _SPOTS[: len(_SPOTS) // 2] @ area.corners[wall]
    fronts = spots + WALL_RADIUS * area.normals[wall] * PLAN
    heights, floors = area.terrain.find_floors(fronts)
    rises = spots[:, 1] - heights
    usable = np.flatnonzero((floors >= 0) & area.ground[floors] & (rises >= _LOWEST_WALL / 2) & (rises <= _JUMP))
    for spot in usable[np.argsort(rises[usable])][:8]:
        x, y, z = spots[spot]
        if not area.terrain.find_wall_collisions(x, y, z, 0).count and not area.buried(fronts[spot]):
            return max(0.0, float(rises[spot]) - 60)
    return math.inf


def _straighten(area: AreaGeometry, walls: Array) -> FixDraft:
    """Move a corner of each triangle until it is a wall. No edits are given unless all end up so."""
    draft = FixDraft(area)
    for wall in walls.tolist() if len(walls) <= MOST_EDGES else ():
        if not upright(draft.corners(np.array([wall]))).all():
            _straighten_one(draft, wall)
    return draft if upright(draft.corners(walls)).all() else FixDraft(area)


def _straighten_one(draft: FixDraft, wall: int) -> None:
    """Choose the move that leaves most triangles upright: by choice over another corner, and else the shortest."""
    area, corners, choices = draft.area, draft.corners(np.array([wall]))[0], []
    for number in (number for number in range(3) if not draft.moves(3 * wall + number)):
        here, start, end = np.roll(corners, -number, axis=0) * PLAN
        way = matrices.normalized(end - start)
        on_line = np.round(start + way * (way @ (here - start))) + _NEARBY
        # An object's whole numbers are not the world's, so its corners can only be lined up.
        places = np.concatenate([[start, end], on_line[: 0 if area.owners[wall] else None]]) + corners[number] - here
        users = np.flatnonzero((area.vertices == area.vertices[wall, number]).any(axis=1))
        moved = (area.vertices[users] == area.vertices[wall, number])[..., None]
        walls = upright(np.where(moved, places[:, None, None], draft.corners(users)))
        gains = walls.sum(axis=1) - upright(draft.corners(users)).sum()
        distances = np.linalg.norm(places - corners[number], axis=1)
        for option in np.flatnonzero(walls[:, users == wall][:, 0] & (distances <= _FURTHEST_MOVE)).tolist():
            rank = -gains[option], option > 1, distances[option], -corners[number, 1]
            choices.append((rank, number, option, vec(places[option])))
    if choices:
        _, number, option, place = min(choices)
        if option > 1:
            draft.move(3 * wall + number, np.array(place), np.array(place))
        else:
            draft.line_up(3 * wall + number, 3 * wall + (number + 1 + option) % 3)
