"""Works out the edits that close a gap, and puts edits into words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic import samples
from quarterstep.check.findings import Mend, Move, Replace
from quarterstep.check.wording import point, sentence
from quarterstep.collision.classic.surfaces import LEAST_FLOOR_NORMAL, Kind
from quarterstep.numeric.records import Array

PLAN, SPACE = np.array([1.0, 0.0, 1.0]), np.ones(3)  # Weights for distances as seen from above, and for true ones.

_WEDGE_REACH = 100  # The furthest that a vertex is moved to close a gap that goes on widening.
MOST_EDGES = 400  # No edits are worked out for a fault among more.


class FixDraft:
    """A mend in the making. Corners are numbered as in `topology`."""

    def __init__(self, area: AreaGeometry) -> None:
        self.area = area
        self._moves: dict[int, tuple[int, Array, Array]] = {}  # By vertex: a corner, and its own and world places.
        self.replaced: dict[int, Array] = {}
        self._steps: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._moves or self.replaced)

    def corners(self, triangles: Array) -> Array:
        """Where their corners are in the world after the moves."""
        corners, vertices = self.area.corners[triangles], self.area.vertices[triangles]
        for vertex, (_, _, world) in self._moves.items():
            corners[vertices == vertex] = world
        return corners

    def result(self, triangles: Array) -> tuple[Array, Array]:
        """What all the edits make of some triangles of the scenery: the one that each came from, and its corners."""
        parts = [
            self.replaced.get(index, [each]) for index, each in zip(triangles, self.corners(triangles), strict=True)
        ]
        return triangles.repeat([len(part) for part in parts]), np.concatenate(parts)

    def place(self, corner: int) -> tuple[Array, Array]:
        """A corner's own place and its place in the world, after the moves."""
        area, at = self.area, divmod(corner, 3)
        return self._moves.get(area.vertices[at], (corner, area.own[at], area.corners[at]))[1:]

    def moves(self, corner: int) -> bool:
        return self.area.vertices.flat[corner] in self._moves

    def move(self, corner: int, own: Array, world: Array, verb: str = "move") -> None:
        if not self.moves(corner) and (own != self.place(corner)[0]).any():
            self._moves[int(self.area.vertices.flat[corner])] = corner, own, world
            self._steps.append(f"{verb} {self.area.vertex_name(corner)} to {point(own)}")

    def line_up(self, corner: int, target: int, weights: Array = PLAN) -> None:
        """Move a corner to another or, by the weights, straight above or below it."""
        own, world = (
            np.where(weights, new, old) for new, old in zip(self.place(target), self.place(corner), strict=True)
        )
        steps = len(self._steps)
        self.move(corner, own, world)
        if len(self._steps) > steps and (own == self.place(target)[0]).all():
            self._steps[-1] = f"weld {self.area.vertex_name(corner)} to {self.area.vertex_name(target)}"

    def replace(self, surface: int, triangles: Array, words: str) -> None:
        self.replaced[surface] = triangles
        self._steps.append(words)

    def mend(self, otherwise: str, *, summary: str = "") -> Mend:
        """`otherwise` is the advice if there are no edits. A `summary` stands for the list of the steps."""
        moves = [
            Move(corner // 3, vec(self.area.own[divmod(corner, 3)]), vec(own))
            for corner, own, _ in self._moves.values()
        ]
        replaced = [Replace(index, tuple(tuple(map(vec, t)) for t in new)) for index, new in self.replaced.items()]
        return Mend(summary or sentence(self._steps), (*moves, *replaced)) if self else Mend(otherwise)


def upright(corners: Array) -> Array:
    """Which of some triangles are walls."""
    a, b, c = np.moveaxis(corners, -2, 0)
    crosses = np.cross(b - a, c - a)
    return np.abs(crosses[..., 1]) < float(LEAST_FLOOR_NORMAL) * np.linalg.norm(crosses, axis=-1)


def in_a_wall(area: AreaGeometry, corner: int) -> bool:
    return bool((area.kinds[(area.vertices == area.vertices.flat[corner]).any(axis=1)] == Kind.WALL).any())


def _firmness(area: AreaGeometry, corner: int) -> tuple[bool, int, int, int]:
    """Of two corners, the less firm is moved. Along one gap, that should be the one on the same side."""
    body = area.bodies[corner // 3]
    uses = (area.vertices == area.vertices.flat[corner]).sum()
    return in_a_wall(area, corner), int((area.bodies == body).sum()), -int(body), int(uses)


def stacked(area: AreaGeometry, corner: int) -> list[int]:
    """The other corners, straight above or below this one, of the walls that it is in."""
    walls = np.flatnonzero((area.vertices == area.vertices.flat[corner]).any(axis=1) & (area.kinds == Kind.WALL))
    others = topology.edges_of(walls)
    offsets = area.corners.reshape(-1, 3)[others] - area.corners[divmod(corner, 3)]
    return others[~(offsets * PLAN).any(axis=1) & (offsets[:, 1] != 0)].tolist()


class _Projection(NamedTuple):
    share: Array  # How far along each edge the nearest point is, from 0 to 1.
    distance: Array


def _project(points: Array, starts: Array, ends: Array) -> _Projection:
    """Each point (a row) on each edge (a column)."""
    ways, offsets = ends - starts, points[:, None] - starts
    share = np.clip((offsets * ways).sum(axis=2) / np.maximum((ways * ways).sum(axis=1), 1e-9), 0, 1)
    return _Projection(share, np.linalg.norm(offsets - share[..., None] * ways, axis=2))


def gaps_with_mends(area: AreaGeometry, rows: Array, weights: Array) -> Iterator[tuple[Array, FixDraft]]:
    """The samples of each gap, with what closes it. Cracks that are closed by splitting one triangle are one gap."""
    cracks = samples.cracks(rows)
    drafts = [_close_gap(area, crack, weights) for crack in cracks]
    splits = np.array([min(draft.replaced, default=-1 - number) for number, draft in enumerate(drafts)])
    for group in topology.groups(splits):
        gap = np.concatenate([cracks[number] for number in group])
        draft = drafts[group[0]] if len(group) == 1 else _close_gap(area, gap, weights)
        if draft or not samples.widens(gap):
            yield gap, draft
        elif len(tail := gap[samples.thin_tail(gap)]):  # The rest is a notch, whose sides were never meant to meet.
            yield tail, _close_gap(area, tail, weights)


def _close_gap(area: AreaGeometry, rows: Array, weights: Array) -> FixDraft:
    """Weld the vertices that face each other across a gap, and split edges at the vertices that face them."""
    draft, places = FixDraft(area), area.corners.reshape(-1, 3) * weights
    reach = _WEDGE_REACH if samples.widens(rows) else 1.5 * float(rows["measure"].max()) + 2
    edges = area.open_edges(np.array(samples.surfaces(rows["surface"], rows["other"])))
    if len(edges) > MOST_EDGES or len(set(area.owners[edges // 3])) > 1:
        return draft
    seen = samples.points(rows[samples.spread(len(rows), 1000)]) * weights
    distances = _project(seen, places[edges], places[topology.following(edges)]).distance
    # An edge that only ends at the gap has few of the samples beside it.
    beside = distances <= distances.min(axis=1, keepdims=True) + rows["measure"].max() + 1
    edges = edges[beside.any(axis=0)]
    ends = np.concatenate([edges, topology.following(edges)])
    ends = ends[np.unique(area.vertices.flat[ends], return_index=True)[1]]
    _weld(draft, ends, weights, reach)
    split_at(draft, edges, ends, weights, reach)
    return draft


def _weld(draft: FixDraft, ends: Array, weights: Array, reach: float) -> None:
    area, places = draft.area, draft.area.corners.reshape(-1, 3)[ends]
    near = np.linalg.norm((places[:, None] - places) * weights, axis=2) <= reach
    for group in topology.groups(topology.components(len(ends), *np.nonzero(near))):
        if len(group) == 1:
            continue
        *loose, anchor = sorted(ends[group].tolist(), key=lambda corner: _firmness(area, corner))
        for corner in loose:
            level = abs(area.corners[divmod(corner, 3)][1] - area.corners[divmod(anchor, 3)][1]) <= reach
            draft.line_up(corner, anchor, SPACE if level else weights)
            for other in stacked(area, corner) if weights is PLAN else ():  # So that its walls stay upright.
                draft.line_up(other, anchor)


def split_at(draft: FixDraft, edges: Array, ends: Array, weights: Array, reach: float) -> None:
    """Split each edge at those of the corners `ends` that lie beside it."""

    def placed(corners: Array) -> Array:
        return np.array([draft.place(corner)[1] for corner in corners.tolist()]).reshape(-1, 3) * weights

    ends = ends[np.unique(placed(ends), axis=0, return_index=True)[1]]
    found = _project(placed(ends), placed(edges), placed(topology.following(edges)))
    beside = (found.distance <= reach) & (found.share > 0) & (found.share < 1)
    for column, edge in enumerate(edges.tolist()):
        rows = np.flatnonzero(
            beside[:, column] & ~np.isin(draft.area.vertices.flat[ends], draft.area.vertices[edge // 3])
        )
        if len(rows) and found.distance[rows, column].max() > 1e-6:
            _split(draft, edge, ends[rows[np.argsort(found.share[rows, column])]], weights)


def _split(draft: FixDraft, edge: int, between: Array, weights: Array) -> None:
    area, surface = draft.area, edge // 3
    if surface in draft.replaced:
        return
    start, end, apex = (draft.place(3 * surface + (edge + turn) % 3)[0] for turn in range(3))
    added = np.array([draft.place(corner)[0] for corner in between.tolist()])
    heights = (
        start[1]
        + (end[1] - start[1]) * _project(added * weights, start[None] * weights, end[None] * weights).share[:, 0]
    )
    added[:, 1] = np.where(np.abs(added[:, 1] - heights) > _WEDGE_REACH / 10, np.round(heights), added[:, 1])
    rim = [start, *added, end]
    fan = np.array([np.roll((rim[n], rim[n + 1], apex), edge % 3, axis=0) for n in range(len(rim) - 1)])
    names = ", ".join(map(area.vertex_name, between.tolist()))
    draft.replace(surface, fan, f"split {area.triangle_name(surface)} at {names}")
