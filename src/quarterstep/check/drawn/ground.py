"""Ground that is drawn, looks walkable, and has no collision.

Much of any level is drawn and not solid on purpose. So a patch is reported only if the character can get at it, and is
an error only if its material is solid ground elsewhere, which is what makes a player trust it.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic.samples import spread
from quarterstep.check.drawn.probes import Obstacles, around, crossings, runs
from quarterstep.check.drawn.scenery import Scenery, names_of
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.wording import amount, point
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.surface_types import DEADLY, Trait
from quarterstep.level.builtins import ARRIVALS, Arrival
from quarterstep.numeric.records import Array
from quarterstep.state.body import HEIGHT

_LEAST_NORMAL = 0.8  # What is steeper does not invite a walk.
_SPACING = 80  # Between samples, unless that would make too many.
_MOST_SAMPLES, _MOST_TO_A_TRIANGLE = 60_000, 600
_SLACK = 120  # A floor that is this near to the drawn one stands for it.
_EXACT = 12  # One that is this near shows that a material is meant as ground,
_LEAST_TRUST = 0.1  # if this share of the material has one, or if it makes this share of all the ground.
_INSIDE = 600  # What has the back of a floor this near above it is inside a solid.
_LEAST_AREA, _LEAST_ODD_AREA = 200**2, 400**2  # Of a patch of a trusted material, and of any other.
_LEAST_SURE_AREA = 280**2  # What is smaller is often the top of a lamp or a post.
_LEAST_WIDTH = 100
_HARMLESS_DROP = 300
_REACHES = 60, 200, 400, 700  # How far out from the edge of the ground the character is tried.
_STEP, _JUMP_UP, _JUMP_DOWN = 80, 300, 600
_TRIED = 16
_NEAR_OBJECT = 300
_BEHIND_A_DOOR = 800  # The ground that is this near to a warp door may be where only the cutscene walks.
_PAST_A_WARP = 5000  # And scenery goes on this far past an instant warp, so that the change does not show.
_PAST_A_WALL = 3000
_LEAVING = "warp", "instant_warp", "painting"  # The cues of floors that take the character away.
_MARKS = 48
_WIDEST_HOLE = 6000
_MEANT = re.compile(r"no_?col|ignore|oob|deco|fake|back(drop|ground)|sky|cloud|water|lava", re.IGNORECASE)


class _Footing(NamedTuple):
    """What some points of the scenery have under them. A floor of -1 is none."""

    floors: Array
    drops: Array
    bare: Array  # It has no collision, and is in the open.
    exact: Array


class _Leaps(NamedTuple):
    """Tries from the edges of the ground. Each lands on a bare triangle, or has -1."""

    grounds: Array
    starts: Array
    ends: Array
    triangles: Array
    footing: _Footing


class _Leap(NamedTuple):
    """A way from solid ground on to a bare triangle."""

    start: Array
    end: Array
    floor: int  # Under the end.
    drop: float

    @property
    def is_a_step(self) -> bool:
        offset = self.end - self.start
        return bool(np.hypot(*offset[::2]) < _REACHES[1] and abs(offset[1]) <= _STEP)


class _Patch(NamedTuple):
    samples: Array
    size: float  # Its area.
    leap: _Leap
    doubt: str


def bare_ground(area: AreaGeometry, scenery: Scenery, explained: Array) -> Iterator[Finding]:
    """`explained` marks the triangles that another finding covers."""
    return _Survey(area, scenery, np.flatnonzero((scenery.normals[:, 1] >= _LEAST_NORMAL) & ~explained)).findings()


class _Survey:
    def __init__(self, area: AreaGeometry, scenery: Scenery, level_triangles: Array) -> None:
        self._area = area
        self._scenery = scenery
        self._level_triangles = level_triangles
        self._owners, self._points, self._weights = _samples(scenery, level_triangles)
        self._footing = self._footing_at(self._points)

    def findings(self) -> Iterator[Finding]:
        bare = np.flatnonzero(self._footing.bare)
        if not len(bare):
            return
        triangles, members = np.unique(self._owners[bare], return_inverse=True)
        groups = topology.groups(topology.sharing(self._scenery.vertices[triangles])[members])
        notes: dict[object, list[_Patch]] = {}  # One for each display list and each doubt.
        for patch in filter(None, (self._judge(bare[group]) for group in groups)):
            if patch.doubt:
                part = self._scenery.part_numbers[self._owners[patch.samples[0]]]
                notes.setdefault((part, patch.doubt), []).append(patch)
            else:
                yield self._finding([patch])
        yield from map(self._finding, notes.values())

    def _footing_at(self, points: Array) -> _Footing:
        area, count = self._area, len(points)
        solid = crossings(area.corners, np.flatnonzero(area.real & (area.kinds != Kind.WALL)), points)
        is_floor = area.kinds[solid.triangles] == Kind.FLOOR
        nearest, offsets = solid.nearest(count, is_floor)
        floors, rises = solid.nearest(count, is_floor & (solid.rises < 0))
        exact = (np.abs(offsets) <= _EXACT) & np.append(area.ground, False)[nearest]
        over, heights = solid.nearest(count, solid.rises > 0)
        inside = (heights < HEIGHT) | ((heights < _INSIDE) & (np.append(area.kinds, -1)[over] == Kind.FLOOR))
        bare = ~(np.abs(offsets) <= _SLACK) & ~inside
        bare[bare] = ~self._hidden(points[bare])
        return _Footing(floors, -rises, bare, exact)

    def _hidden(self, points: Array) -> Array:
        """Whether there is other scenery close over each point."""
        scenery = self._scenery
        drawn = crossings(scenery.corners, np.flatnonzero(scenery.opaque), points)
        over, heights = drawn.nearest(len(points), drawn.rises > 1)
        return (heights < HEIGHT) | ((heights < _INSIDE) & (scenery.normals[over, 1] > 0))

    @cached_property
    def _trusted(self) -> Array:
        """For each material, whether it is solid ground elsewhere."""
        materials = self._scenery.materials[self._owners]
        walked = np.bincount(materials, self._weights * self._footing.exact)
        drawn = np.bincount(materials, self._weights)
        return (walked >= _LEAST_AREA) & (walked >= _LEAST_TRUST * np.minimum(drawn, walked.sum()))

    @cached_property
    def _obstacles(self) -> Obstacles:
        return Obstacles(np.concatenate([self._area.corners[self._area.real], self._scenery.corners]))

    @cached_property
    def _leaps(self) -> _Leaps:
        grounds, rims, outward = _rims(self._area)
        ends = np.concatenate([rims + reach * outward for reach in _REACHES])
        drawn = crossings(self._scenery.corners, self._level_triangles, ends)
        landed, rises = drawn.nearest(len(ends), (drawn.rises <= _JUMP_UP) & (drawn.rises >= -_JUMP_DOWN))
        ends[:, 1] += rises
        kept = np.flatnonzero(landed >= 0)
        footing, origins = self._footing_at(ends[kept]), kept % max(len(rims), 1)
        return _Leaps(grounds[origins], rims[origins], ends[kept], np.where(footing.bare, landed[kept], -1), footing)

    def _leap_onto(self, triangles: Array) -> _Leap | None:
        """One of the shortest that nothing is in the way of."""
        grounds, starts, ends, landed, footing = self._leaps
        onto = np.flatnonzero(np.isin(landed, triangles))
        lengths = np.linalg.norm(ends[onto] - starts[onto], axis=1) // _REACHES[1]
        for group in topology.groups(lengths):
            tried = onto[group[spread(len(group), _TRIED)]]
            for at in tried[np.argsort(np.abs(np.arange(len(tried)) - len(tried) // 2), kind="stable")]:
                leap = _Leap(starts[at], ends[at], int(footing.floors[at]), float(footing.drops[at]))
                if self._is_seen_from(grounds[at], landed[at]) and self._is_clear(leap) and self._has_run_up(leap):
                    return leap
        return None

    def _hop_onto(self, samples: Array) -> _Leap | None:
        """A jump straight up, from ground that is under the patch."""
        floors, drops = self._footing.floors[samples], self._footing.drops[samples]
        low = np.flatnonzero(np.append(self._area.ground, False)[floors] & (drops <= _JUMP_DOWN))
        for at in low[spread(len(low), _TRIED)]:
            end = self._points[samples[at]]
            start = end - (0, drops[at], 0)
            if self._is_seen_from(floors[at], self._owners[samples[at]]) and self._is_in_play(start):
                return _Leap(start, end, int(floors[at]), float(drops[at]))
        return None

    def _is_seen_from(self, ground: int, triangle: int) -> bool:
        rooms = self._area.frame.areas[self._area.index].rooms
        if ground >= len(rooms):  # It is an object's, whose room is not known; or the area has none.
            return not rooms
        room = rooms[ground]
        return not room or bool({0, room} & self._scenery.parts[self._scenery.part_numbers[triangle]].rooms)

    @cached_property
    def _warp_doors(self) -> Array:
        spawns = self._area.frame.spawns
        doors = [each.position for each in spawns if ARRIVALS.get(each.name) == Arrival.DOOR]
        return np.reshape(doors, (-1, 3))

    def _is_in_play(self, start: Array) -> bool:
        by_a_door = (np.linalg.norm(self._warp_doors - start, axis=1) < _BEHIND_A_DOOR).any()
        return not by_a_door and not self._area.buried(start)

    def _is_clear(self, leap: _Leap) -> bool:
        top = max(leap.start[1], leap.end[1]) + HEIGHT / 2
        path = [leap.start + np.array([0, 1, 0]), *((x, top, z) for x, _, z in (leap.start, leap.end))]
        legs = zip(np.array(path[:-1]), np.array(path[1:]), strict=True)
        return not any(self._obstacles.block(*leg) for leg in legs) and self._is_in_play(leap.start)

    def _has_run_up(self, leap: _Leap) -> bool:
        """Ground often goes on past the level's last wall. From there, that wall is close or is seen from behind."""
        back = (leap.start - leap.end) * (1, 0, 1)
        hit = self._area.terrain.ray_cast(leap.start + np.array([0, HEIGHT / 2, 0]), back, _PAST_A_WALL)
        if not hit or hit.surface.kind != "wall":
            return True
        return bool(hit.distance > _LEAST_WIDTH and np.dot(hit.surface.normal, back) < 0)

    def _judge(self, samples: Array) -> _Patch | None:
        """None if these samples are too few to matter, cannot be got at, or are plainly not ground."""
        scenery, points = self._scenery, self._points[samples]
        triangles, size = np.unique(self._owners[samples]), float(self._weights[samples].sum())
        trusted = bool(self._trusted[scenery.materials[triangles[0]]])
        if size < (_LEAST_AREA if trusted else _LEAST_ODD_AREA) or not (trusted or scenery.opaque[triangles[0]]):
            return None
        if size / (np.linalg.norm(np.ptp(points[:, ::2], axis=0)) + _SPACING) < _LEAST_WIDTH:
            return None
        leap = self._leap_onto(triangles) or (self._hop_onto(samples) if trusted else None)
        if not leap or self._is_water(points) or not (trusted or leap.is_a_step):
            return None
        return _Patch(samples, size, leap, self._doubt(triangles[0], points, size, leap))

    def _finding(self, patches: list[_Patch]) -> Finding:
        _, size, leap, doubt = max(patches, key=lambda patch: patch.size)
        samples = np.concatenate([patch.samples for patch in patches])
        points, triangles = self._points[samples], np.unique(self._owners[samples])
        parts = self._scenery.parts_of(triangles)
        extent = f"about {round(size**0.5, -1):.0f} across"
        return Finding(
            kind="drawn-not-solid",
            error=not doubt,
            position=vec(np.round(leap.end)),
            surfaces=(),
            low=vec(points.min(axis=0)),
            high=vec(points.max(axis=0)),
            size=extent if len(patches) == 1 else f"{len(patches)} places, up to {extent}",
            cause=f"Ground that is drawn by {names_of(parts)} has no collision. "
            f"The character can {'walk' if leap.is_a_step else 'jump'} there from {point(np.round(leap.start))}, "
            f"and {_fate(self._area, leap)}.{doubt}",
            mend=Mend(
                "Give this mesh collision: in Fast64, untick its Ignore Collision and export the level again. "
                "If it is only scenery, wall it off or make it look unlike the ground."
            ),
            marks=tuple(map(vec, np.round(points[spread(len(points), _MARKS)]))),
            lines=tuple(line for part in parts for line in part.lines),
            drawn=self._scenery.outlines(triangles),
        )

    def _is_surrounded(self, spot: Array) -> bool:
        """Whether a place has a floor or a wall in every direction, and so is a hole in the level and not its edge."""
        area, points = self._area, around(spot, np.arange(_SPACING, _WIDEST_HOLE, _SPACING))
        floors = crossings(area.corners, area.of_kind(Kind.FLOOR), points.reshape(-1, 3))
        open_ways = np.delete(points[:, 0] - spot, floors.points // points.shape[1], axis=0)
        return all(area.terrain.ray_cast(spot + np.array([0, HEIGHT / 2, 0]), way, _WIDEST_HOLE) for way in open_ways)

    def _is_water(self, points: Array) -> bool:
        tried = points[spread(len(points), _TRIED)].tolist()
        wet = [abs(self._area.terrain.find_water_level(x, z, y=y - _SLACK) - y) <= _SLACK for x, y, z in tried]
        return 2 * sum(wet) >= len(wet)

    def _doubt(self, triangle: int, points: Array, size: float, leap: _Leap) -> str:
        """Why it may be meant, as a sentence to end the cause with; empty if there is no such reason."""
        if not self._scenery.opaque[triangle]:
            return " It is see-through, so it may be a liquid or a decoration."
        if self._scenery.scrolling[triangle]:
            return " Its texture scrolls, so it may be a liquid."
        if not self._trusted[self._scenery.materials[triangle]]:
            return " Its material is not solid ground elsewhere, so it may be a liquid or a decoration."
        if _MEANT.search(self._scenery.parts[self._scenery.part_numbers[triangle]].name.rpartition("_dl_")[2]):
            return " Its name suggests that this is meant."
        if self._area.distance_to(self._area.with_cue("instant_warp"), leap.start) < _PAST_A_WARP:
            return " An instant warp may take the character away before that."
        ends = points[[*points[:, ::2].argmin(axis=0), *points[:, ::2].argmax(axis=0)]]
        if leap.floor < 0 and not (leap.is_a_step and all(map(self._is_surrounded, ends))):
            return " That may be meant as the edge of the level."
        if leap.floor >= 0 and self._area.ground[leap.floor] and leap.drop <= _HARMLESS_DROP:
            return " The drop is small."
        for spawn in self._area.unknown_solids:
            if np.linalg.norm(points - spawn.position, axis=1).min() <= _NEAR_OBJECT:
                return f" The code of {spawn.name}, which is not run, may make it solid."
        return "" if size >= _LEAST_SURE_AREA else " It is small."


def _fate(area: AreaGeometry, leap: _Leap) -> str:
    if leap.floor < 0:
        return "meets an invisible wall, since there is no floor under it"
    if area.traits[leap.floor] & Trait.FALL_OUT:
        return "falls through it to a death plane"
    return (
        f"falls through it to a {'deadly ' if area.traits[leap.floor] & DEADLY else ''}floor {amount(leap.drop)} lower"
    )


def _samples(scenery: Scenery, triangles: Array) -> tuple[Array, Array, Array]:
    """Points spread over the triangles: the triangle of each, its position, and the area that it stands for."""
    areas = scenery.crosses[triangles, 1] / 2
    wanted = np.minimum(areas / _SPACING**2, _MOST_TO_A_TRIANGLE)
    counts = np.ceil(wanted * _MOST_SAMPLES / max(wanted.sum(), _MOST_SAMPLES)).astype(int)
    owners, places = runs(counts)
    # A lattice that fills a square evenly, which is then squeezed into the triangle.
    out, along = np.sqrt((places + 0.5) / counts[owners]), (0.5 + 0.618034 * places) % 1
    shares = np.column_stack([1 - out, out * (1 - along), out * along])
    points = (shares[:, :, None] * scenery.corners[triangles[owners]]).sum(axis=1)
    return triangles[owners], points, (areas / counts)[owners]


def _rims(area: AreaGeometry) -> tuple[Array, Array, Array]:
    """Points just inside the edges where the ground ends: the triangle of each, its place, and the way out."""
    edges = topology.edges_of(np.flatnonzero(area.ground))
    edges = edges[topology.twins(area.vertices, edges) < 0]
    edges = edges[~np.any([area.with_cue(kind) for kind in _LEAVING], axis=0)[edges // 3]]
    starts, ends = (area.corners.reshape(-1, 3)[each] for each in (edges, topology.following(edges)))
    lengths = np.linalg.norm((ends - starts)[:, ::2], axis=1)
    counts = np.ceil(lengths / max(_SPACING, len(_REACHES) * lengths.sum() / _MOST_SAMPLES)).astype(int)
    owners, places = runs(counts)
    ways = (ends - starts)[owners]
    outward = np.cross(ways, (0, 1, 0)) / lengths[owners, None]
    points = starts[owners] + ways * ((places + 0.5) / counts[owners])[:, None] - outward
    return edges[owners] // 3, points, outward
