"""`exposed-ceiling`: ceilings with no floor over them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.classic import samples
from quarterstep.check.classic.fixes import MOST_EDGES, PLAN, FixDraft, in_a_wall, split_at, stacked
from quarterstep.check.classic.gaps import effect_of_gap
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.sweeps.columns import STEP_DOWN, STEP_UP, WIDEST_GAP
from quarterstep.check.sweeps.exposure import sweep_ceilings
from quarterstep.check.sweeps.rims import walk_rims
from quarterstep.check.sweeps.surveyor import Surveyor, trial_surveyor
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Switch, ceiling_search_height
from quarterstep.numeric.records import Array

_LARGEST_ROOF = 32  # Triangles. The ways into a larger roofless ceiling are findings of their own.
_ROUNDING = 3  # How far from an edge rounding can leave a vertex that was on it.


class Exposure:
    """The runs of bare columns of an area's ceilings, and the steps that ceilings stop from below the feet."""

    def __init__(self, area: AreaGeometry, surveyor: Surveyor) -> None:
        ceilings = area.of_kind(Kind.CEILING)
        self.bare = surveyor.run(sweep_ceilings, ceilings, False)
        exposed = np.unique(self.bare["surface"])
        self.stops = self.bare[:0]
        if len(ceilings) and not area.rules_in_force.has(Switch.HACKER):  # It never finds one under the feet.
            rims = area.open_edges(np.concatenate([area.of_kind(Kind.FLOOR), ceilings]))
            from_above = surveyor.run(walk_rims, rims, False)
            self.stops = np.concatenate([from_above, surveyor.run(sweep_ceilings, exposed, True)])
        self.ceilings = np.union1d(exposed, self.stops["surface"][samples.in_play(self.stops)])
        self._places = [
            {int(rows["surface"][group[0]]): group for group in topology.groups(rows["surface"])}
            for rows in (self.bare, self.stops)
        ]

    def of(self, ceilings: Array) -> tuple[Array, Array]:
        """The bare runs and the stopped steps of some ceilings."""
        bare, stops = (
            np.concatenate([np.zeros(0, int), *(places[index] for index in ceilings.tolist() if index in places)])
            for places in self._places
        )
        return self.bare[bare], self.stops[stops]


def exposed_ceilings(
    area: AreaGeometry, exposure: Exposure, leaning: Sequence[int], gaps: list[Finding]
) -> Iterator[Finding]:
    """`leaning` triangles have findings of their own. One of the floor `gaps` may lend its mend."""
    met = np.unique(exposure.stops["surface"][samples.in_play(exposure.stops)])
    for roof in area.joined(np.setdiff1d(exposure.ceilings, leaning)):
        whole = len(roof) <= _LARGEST_ROOF
        for part in [roof] if whole else [*area.joined(np.intersect1d(roof, met)), np.setdiff1d(roof, met)]:
            if len(part) and (finding := _finding(area, part, *exposure.of(part), gaps)):
                yield finding


def flipped_ground(area: AreaGeometry, exposure: Exposure, leaning: Sequence[int]) -> Iterator[Finding]:
    """All that is left of exposed ceilings in HackerSM64: ground that is wound the wrong way is a hole."""
    for roof in area.joined(np.setdiff1d(exposure.ceilings, leaning)):
        if len(roof) > _LARGEST_ROOF or not _is_flipped_ground(area, roof):
            continue
        bare = exposure.of(roof)[0]
        rows = bare[samples.spread(len(bare), 256)]
        rows = rows[area.terrain.find_floors(samples.points(rows))[0] < rows["y"] - STEP_DOWN - 1]
        if not len(rows):
            continue
        seen = samples.witness(area, rows, np.zeros(len(rows)))
        yield Finding(
            kind="floor-gap",
            error=not area.buried(seen.position),
            position=seen.position,
            surfaces=samples.surfaces([seen.row["surface"]], roof),
            size=counted(samples.column_count(bare), "column"),
            cause=f"Ground that is wound the wrong way is a hole. {effect_of_gap(area, seen.position)}",
            mend=_reverse(area, roof),
            **samples.whereabouts(bare),
        )


def nearest_stop(area: AreaGeometry, stops: Array) -> samples.Witness:
    """The stopped step that is nearest to the ground. Ground that runs on outside a room's walls does not count."""

    def from_outside(row: Any) -> bool:
        x, z = 2 * row["from_x"] - row["x"], 2 * row["from_z"] - row["z"]
        return area.outside_of(row["surface"], (x, row["y"] - row["rise"], z))

    return samples.witness(area, stops, -(stops["rise"] // samples.RISE_STEP), from_outside)


def _finding(area: AreaGeometry, ceilings: Array, bare: Array, stops: Array, gaps: list[Finding]) -> Finding | None:
    rows = stops if len(stops) else _confirmed(area, bare)
    if not len(rows):
        return None
    seen = nearest_stop(area, rows)
    ceiling, rise = int(seen.row["surface"]), float(seen.row["rise"])
    flipped = _is_flipped_ground(area, ceilings) and not area.buried(seen.position)
    if flipped:
        cause = "A piece of the ground is wound the wrong way, so it is a ceiling and makes an invisible wall."
        mend, rise = _reverse(area, ceilings), 0
    elif seen.in_play:
        rows = rows[samples.in_play(rows)]
        depth = seen.position[1] - seen.row["measure"]
        beside = f"beside ground that is {amount(depth)} above it" if depth > 2 else "on the ground"
        where = f"{amount(rise)} above the ground" if rise > 2 else beside
        cause = f"A ceiling with no floor over it makes an invisible wall, {where}."
        if area.rules_in_force.has(Switch.COOP_FIXES):
            cause += " With the fixes, that reaches about 80 above the ceiling."
        mend = _gap_mend(gaps, rows) or _cover(area, ceilings, rows)
    else:
        cause = "A ceiling has no floor over it, but no way leads there from nearby ground."
        mend = Mend("If the character can get above it, put a floor over it.")
    return Finding(
        kind="exposed-ceiling",
        error=seen.in_play or flipped,
        position=seen.position,
        surfaces=samples.surfaces([ceiling], ceilings),
        size=counted(samples.column_count(bare if len(bare) else rows), "column"),
        cause=cause,
        mend=mend,
        rise=rise,
        **samples.whereabouts(rows if seen.in_play or not len(bare) else bare),
    )


def _is_flipped_ground(area: AreaGeometry, ceilings: Array) -> bool:
    """Whether half or more of their outline runs the same way as that of the ground beside them."""
    outline, ground = (
        topology.ends_of(area.vertices, edges) @ (1 << 32, 1) for edges in (area.open_edges(ceilings), area.loose_edges)
    )
    return 0 < len(outline) <= 2 * int(np.isin(outline, ground).sum())


def _reverse(area: AreaGeometry, ceilings: Array) -> Mend:
    draft = FixDraft(area)
    for index in ceilings.tolist():
        draft.replace(index, area.own[None, index, ::-1], f"reverse the winding of {area.triangle_name(index)}")
    return draft.mend("")


def _confirmed(area: AreaGeometry, bare: Array) -> Array:
    """Some of the runs at which the queries of a step do give a ceiling under the feet."""
    rows = bare[samples.spread(len(bare), 256)]
    places = samples.points(rows)
    floors, under = area.terrain.find_floors(places)
    switches = area.rules_in_force.switches
    places[:, 1] = [ceiling_search_height(switches, floor, y) for floor, y in zip(floors, rows["y"], strict=True)]
    heights, found = area.terrain.find_ceils(places)
    stopped, rows["surface"] = (found >= 0) & (heights <= rows["y"]), found
    return rows[stopped & (under >= 0) if (stopped & (under >= 0)).any() else stopped]


def _gap_mend(gaps: list[Finding], stops: Array) -> Mend | None:
    """The mend of the floor gap that all these steps lead into."""
    places = samples.points(stops[stops["rise"] <= 1])
    slack = 2, STEP_UP, 2
    for gap in gaps if len(places) else ():
        if ((places >= np.subtract(gap.low, slack)) & (places <= np.add(gap.high, slack))).all():
            return gap.mend
    return None


def _cover(area: AreaGeometry, ceilings: Array, stops: Array) -> Mend:
    """Make the ceiling's outline match that of its top, if that covers it; and else give it a top."""
    floors = _floors_near(area, ceilings)
    on_foot = stops["y"][stops["rise"] <= 1]
    tops = floors[area.corners[floors, :, 1].max(axis=1) >= area.corners[ceilings, :, 1].min()]
    tops = tops[area.corners[tops, :, 1].min(axis=1) <= (on_foot.max() + STEP_UP if len(on_foot) else np.inf)]
    draft = FixDraft(area)
    if 0 < len(tops) <= MOST_EDGES:
        for corner in topology.edges_of(ceilings).tolist():
            _line_up_with_top(draft, corner, topology.edges_of(tops))
        if _is_covered(draft, ceilings, tops):
            return draft.mend("")
        # Rounding also bares a ceiling whose straight edge lies under a bent one, or the other way round.
        under, over = area.open_edges(ceilings), area.open_edges(tops)
        for edges, others in ((under, over), (over, under)) if not area.owners[ceilings[0]] else ():
            split_at(draft, edges, np.append(others, topology.following(others)), PLAN, _ROUNDING)
            if _is_covered(draft, ceilings, tops):
                return draft.mend("")
    return _cap(area, ceilings, floors)


def _is_covered(draft: FixDraft, ceilings: Array, tops: Array) -> bool:
    if not draft:
        return False
    (first, under), (second, over) = draft.result(ceilings), draft.result(tops)
    trial = trial_surveyor(draft.area, np.append(first, second), np.concatenate([under, over]))
    return not len(trial.run(sweep_ceilings, np.arange(len(under)), False))


def _cap(area: AreaGeometry, ceilings: Array, floors: Array) -> Mend:
    draft, heights = FixDraft(area), area.corners[floors, :, 1]
    for ceiling in ceilings.tolist():
        # Its first vertex should list it after the floors above and before those below.
        starts = area.corners[ceiling, ::-1, 1]
        above = heights.mean(axis=1) > starts.mean()
        first = ((starts[:, None] > heights[:, 0]) == above).sum(axis=1).argmin()
        draft.replace(ceiling, np.array([area.own[ceiling], np.roll(area.own[ceiling, ::-1], -first, axis=0)]), "")
    names = ", ".join(map(area.triangle_name, ceilings.tolist()))
    return draft.mend("", summary=f"Add a floor over {names}: a copy that is wound the other way will do.")


def _floors_near(area: AreaGeometry, ceilings: Array) -> Array:
    """The floors of the same model that lie over or under the ceilings, or nearly so."""
    floors, (low, high) = area.of_kind(Kind.FLOOR), area.box(ceilings)
    least, most = area.corners[floors].min(axis=1), area.corners[floors].max(axis=1)
    near = (most >= np.subtract(low, WIDEST_GAP)) & (least <= np.add(high, WIDEST_GAP))
    return floors[near[:, ::2].all(axis=1) & (area.owners[floors] == area.owners[ceilings[0]])]


def _line_up_with_top(draft: FixDraft, corner: int, tops: Array) -> None:
    area = draft.area
    offsets = area.corners.reshape(-1, 3)[tops] - area.corners[divmod(corner, 3)]
    distances = np.where(offsets[:, 1] >= 0, np.linalg.norm(offsets * PLAN, axis=1), np.inf)
    best = np.lexsort((offsets[:, 1], distances))[0]
    if 0 < distances[best] <= WIDEST_GAP:
        top = int(tops[best])
        # If the wall on this corner is upright already, it is the top that falls short.
        if stacked(area, corner) and not in_a_wall(area, top):
            draft.line_up(top, corner)
        elif not draft.moves(top):
            draft.line_up(corner, top)
