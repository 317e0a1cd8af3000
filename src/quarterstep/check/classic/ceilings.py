"""`exposed-ceiling`: ceilings with no floor over them."""

from collections.abc import Iterator, Sequence

import numpy as np

from quarterstep.check import topology
from quarterstep.check.classic import sightings
from quarterstep.check.classic.mending import PLAN, Draft, attachment, stacked
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.site import Site, vec
from quarterstep.check.sweeps.columns import WIDEST_GAP
from quarterstep.check.sweeps.exposure import sweep_ceilings
from quarterstep.check.sweeps.rims import walk_rims
from quarterstep.check.sweeps.surveyor import Surveyor, trial_surveyor
from quarterstep.check.wording import amount, counted, some
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric.records import Array

_LARGEST_ROOF = 32  # Triangles. The ways into a larger roofless ceiling are findings of their own.
_RISE_STEP = 50  # Sightings whose heights above the ground differ by less are equally good.


class Exposure:
    """The runs of bare columns of an area's ceilings, and the steps that ceilings stop from below the feet."""

    def __init__(self, site: Site, surveyor: Surveyor) -> None:
        ceilings = site.of_kind(Kind.CEILING)
        self.bare = surveyor.run(sweep_ceilings, ceilings, False)
        rims = site.open_edges(np.concatenate([site.of_kind(Kind.FLOOR), ceilings])) if len(ceilings) else ceilings
        exposed = np.unique(self.bare["surface"])
        self.stops = np.concatenate([surveyor.run(walk_rims, rims, False), surveyor.run(sweep_ceilings, exposed, True)])
        self.ceilings = np.union1d(exposed, self.stops["surface"][sightings.in_play(self.stops)])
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


def exposed_ceilings(site: Site, exposure: Exposure, others: Sequence[Finding]) -> Iterator[Finding]:
    """A leaning wall among the `others` already accounts for its ceilings, and a floor gap can lend its mend."""
    leaning = [index for other in others if other.kind == "leaning-wall" for index in other.surfaces]
    met = np.unique(exposure.stops["surface"][sightings.in_play(exposure.stops)])
    gaps = [other for other in others if other.kind == "floor-gap"]
    for roof in site.joined(np.setdiff1d(exposure.ceilings, leaning)):
        whole = len(roof) <= _LARGEST_ROOF
        for part in [roof] if whole else [*site.joined(np.intersect1d(roof, met)), np.setdiff1d(roof, met)]:
            if len(part) and (finding := _finding(site, part, *exposure.of(part), gaps)):
                yield finding


def _finding(site: Site, ceilings: Array, bare: Array, stops: Array, gaps: list[Finding]) -> Finding | None:
    rows = stops if len(stops) else _confirmed(site, bare)
    if not len(rows):
        return None
    seen = sightings.witness(site, rows, -(rows["rise"] // _RISE_STEP))
    ceiling, rise = int(seen.row["surface"]), float(seen.row["rise"])
    if seen.in_play:
        rows = rows[sightings.in_play(rows)]
        depth = seen.position[1] - seen.row["measure"]
        where = f"{amount(rise)} above the ground" if rise > 1 else f"beside ground that is {amount(depth)} above it"
        cause = f"A ceiling with no floor over it makes an invisible wall, {where}."
        mend = _gap_mend(gaps, rows) or _cover(site, ceilings)
    else:
        cause = "A ceiling has no floor over it, but no way leads there from nearby ground."
        mend = Mend("If the character can get above it, put a floor over it.")
    return Finding(
        kind="exposed-ceiling",
        error=seen.in_play,
        position=seen.position,
        surfaces=sightings.surfaces([ceiling], ceilings),
        size=counted(sightings.column_count(bare if len(bare) else rows), "column"),
        cause=cause,
        mend=mend,
        rise=rise,
        **sightings.whereabouts(rows if seen.in_play or not len(bare) else bare),
    )


def _confirmed(site: Site, bare: Array) -> Array:
    """Some of the runs at which the queries of a step do give a ceiling under the feet."""
    rows = bare[sightings.spread(len(bare), 256)]
    places = sightings.points(rows)
    floors, under = site.terrain.find_floors(places)
    places[:, 1] = floors + 80
    heights, found = site.terrain.find_ceils(places)
    stopped, rows["surface"] = (found >= 0) & (heights <= rows["y"]), found
    return rows[stopped & (under >= 0) if (stopped & (under >= 0)).any() else stopped]


def _gap_mend(gaps: list[Finding], stops: Array) -> Mend | None:
    """The mend of the floor gap that all these steps lead into."""
    places = sightings.points(stops[stops["rise"] <= 1])
    for gap in gaps if len(places) else ():
        if ((places >= np.subtract(gap.low, 2)) & (places <= np.add(gap.high, 2))).all():
            return gap.mend
    return None


def _cover(site: Site, ceilings: Array) -> Mend:
    """Line the ceiling's corners up with those of its top if that covers it, and else give it a top."""
    draft, floors = Draft(site), _floors_over(site, ceilings)
    for corner in topology.edges_of(ceilings).tolist() if len(floors) else ():
        _line_up_with_top(draft, corner, topology.edges_of(floors))
    triangles = np.concatenate([ceilings, floors])
    if draft:
        trial = trial_surveyor(site, triangles, draft.corners(triangles))
        if not len(trial.run(sweep_ceilings, np.arange(len(ceilings)), False)):
            return draft.mend("")
    draft = Draft(site)
    for ceiling in ceilings.tolist():
        back = site.own[ceiling, ::-1]
        # Listed early it cannot be hidden by the ground below, and listed late it cannot hide a top above.
        first = back[:, 1].argmin() if len(floors) else back[:, 1].argmax()
        draft.replace(ceiling, np.array([site.own[ceiling], np.roll(back, -first, axis=0)]), "")
    names = some([site.triangle_name(ceiling) for ceiling in ceilings.tolist()], 2, ", ")
    return draft.mend("", summary=f"Add a floor over {names}: a copy that is wound the other way will do.")


def _floors_over(site: Site, ceilings: Array) -> Array:
    floors, (low, high) = site.of_kind(Kind.FLOOR), map(vec, site.box(ceilings))
    least, most = site.corners[floors].min(axis=1), site.corners[floors].max(axis=1)
    near = (most >= np.subtract(low, WIDEST_GAP * PLAN)).all(axis=1) & (least <= np.add(high, WIDEST_GAP))[:, ::2].all(
        axis=1
    )
    return floors[near & (site.owners[floors] == site.owners[ceilings[0]])]


def _line_up_with_top(draft: Draft, corner: int, tops: Array) -> None:
    site = draft.site
    offsets = site.corners.reshape(-1, 3)[tops] - site.corners[divmod(corner, 3)]
    distances = np.where(offsets[:, 1] >= 0, np.linalg.norm(offsets * PLAN, axis=1), np.inf)
    best = np.lexsort((offsets[:, 1], distances))[0]
    if 0 < distances[best] <= WIDEST_GAP:
        top = int(tops[best])
        # If the wall on this corner is upright already, it is the top that falls short.
        if stacked(site, corner) and not attachment(site, top)[0]:
            draft.line_up(top, corner)
        elif not draft.moves(top):
            draft.line_up(corner, top)
