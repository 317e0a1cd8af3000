"""`floor-gap`: cracks and pinholes in floors."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check.classic import sightings
from quarterstep.check.classic.mending import PLAN, gaps_with_mends
from quarterstep.check.findings import Finding, Replace
from quarterstep.check.site import Site
from quarterstep.check.sweeps.rims import walk_rims
from quarterstep.check.sweeps.surveyor import Surveyor
from quarterstep.check.wording import amount
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric.vectors import Vec

_SNUG = 4  # A wider gap beside an object is its room to move, unless there is no floor at all.
_ADVICE = "Move the floors together, or lay a floor under the gap."


def floor_gaps(site: Site, surveyor: Surveyor) -> Iterator[Finding]:
    for rows, draft in gaps_with_mends(
        site, surveyor.run(walk_rims, site.open_edges(site.of_kind(Kind.FLOOR)), True), PLAN
    ):
        seen = sightings.witness(site, rows, np.zeros(len(rows)))
        sides = [int(seen.row["surface"]), int(seen.row["other"])]
        mover = site.model(max(sides)).owner if site.owners[sides[0]] != site.owners[sides[1]] else ""
        advice = f"Move or widen {mover} until it meets the floor beside it." if mover else _ADVICE
        mend = draft.mend(advice)
        width, length = float(rows["measure"].max()), sightings.length(rows)
        shape = "A pinhole" if length < 4 * width else "A crack"
        origin = "at a T-junction" if any(isinstance(edit, Replace) for edit in mend.edits) else "between floors"
        yield Finding(
            kind="floor-gap",
            error=seen.in_play and not (mover and width > _SNUG and site.terrain.find_floor(*seen.position).surface),
            position=seen.position,
            surfaces=sightings.surfaces(sides, rows["surface"], rows["other"]),
            size=f"{amount(width)} wide, {amount(length)} long",
            cause=f"{shape} {origin}. {_effect(site, seen.position)}",
            mend=mend,
            **sightings.whereabouts(rows),
        )


def _effect(site: Site, position: Vec) -> str:
    x, y, z = position
    floor = site.terrain.find_floor(x, y, z)
    if floor.surface is None:
        return "It has no floor at all, so it is an invisible wall."
    if site.terrain.find_ceil(x, floor.height + 80, z).height <= y:
        return "It bares the ceiling below, so it is an invisible wall."
    return f"The character drops through it, to a floor {amount(y - floor.height)} lower."
