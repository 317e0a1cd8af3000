"""`floor-gap`: cracks and pinholes in floors."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic import samples
from quarterstep.check.classic.fixes import PLAN, FixDraft, gaps_with_mends
from quarterstep.check.findings import Finding, Replace
from quarterstep.check.sweeps.rims import walk_rims
from quarterstep.check.sweeps.surveyor import Surveyor
from quarterstep.check.wording import amount, some
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric.vectors import Vec

_SNUG = 4  # A wider gap beside an object is its room to move, unless there is no floor at all.
_ADVICE = "Move the floors together, or lay a floor under the gap."


def floor_gaps(area: AreaGeometry, surveyor: Surveyor) -> Iterator[Finding]:
    for rows, draft in gaps_with_mends(
        area, surveyor.run(walk_rims, area.open_edges(area.of_kind(Kind.FLOOR)), True), PLAN
    ):
        seen = samples.witness(area, rows, np.zeros(len(rows)))
        sides = [int(seen.row["surface"]), int(seen.row["other"])]
        mover = area.model(max(sides)).owner if area.owners[sides[0]] != area.owners[sides[1]] else ""
        advice = f"Move or widen {mover} until it meets the floor beside it." if mover else _ADVICE
        mend = draft.mend(advice)
        width, length = float(rows["measure"].max()), samples.length(rows)
        shape = "A pinhole" if length < 4 * width else "A crack"
        origin = "at a T-junction" if any(isinstance(edit, Replace) for edit in mend.edits) else "between floors"
        yield Finding(
            kind="floor-gap",
            error=seen.in_play and not (mover and width > _SNUG and area.terrain.find_floor(*seen.position).surface),
            position=seen.position,
            surfaces=samples.surfaces(sides, rows["surface"], rows["other"]),
            size=f"{amount(width)} wide, {amount(length)} long",
            cause=f"{shape} {origin}. {effect_of_gap(area, seen.position)}",
            mend=mend,
            **samples.whereabouts(rows),
        )


def lost_faces(area: AreaGeometry, gaps: list[Finding]) -> Iterator[Finding]:
    """Three-sided holes in the ground that are too wide for `gaps`. With nothing under them, they are no pits."""
    assert area.bounds is not None
    edges, terrain = area.loose_edges, area.terrain
    highest = min(area.rules_in_force.heights.highest, 0x7FFF)
    for loop in topology.loops(topology.ends_of(area.vertices, edges)):
        corners, beside = edges[loop][::-1], samples.surfaces(edges[loop] // 3)
        if len(loop) != 3 or any(len({*beside} & {*gap.surfaces}) > 1 for gap in gaps):
            continue
        a, b, c = rim = area.corners.reshape(-1, 3)[corners]
        x, _, z = position = vec(np.round(rim.mean(axis=0)))
        if np.cross(b - a, c - b)[1] <= 0 or terrain.find_floor(x, highest, z).surface:
            continue
        fenced = terrain.find_wall_collisions(*vec((a + b) / 2)).count
        if fenced or terrain.closest_point(position, 2) or max(abs(x), abs(z)) >= area.bounds:
            continue
        draft, names = FixDraft(area), some([area.vertex_name(corner) for corner in corners.tolist()], 3, ", ")
        added = np.array([area.own[beside[0]], area.own.reshape(-1, 3)[corners]])
        draft.replace(beside[0], added, f"add a triangle of {names}")
        yield Finding(
            kind="floor-gap",
            error=not area.buried(position),
            position=position,
            surfaces=beside,
            low=vec(rim.min(axis=0)),
            high=vec(rim.max(axis=0)),
            size=f"{amount(np.ptp(rim, axis=0).max())} across",
            cause=f"A triangle is missing. {effect_of_gap(area, position)}",
            mend=draft.mend(""),
        )


def effect_of_gap(area: AreaGeometry, position: Vec) -> str:
    x, y, z = position
    floor = area.terrain.find_floor(x, y, z)
    if floor.surface is None:
        return "It has no floor at all, so it is an invisible wall."
    if area.ceiling_met(position).height <= y:
        return "It bares the ceiling below, so it is an invisible wall."
    return f"The character drops through it, to a floor {amount(y - floor.height)} lower."
