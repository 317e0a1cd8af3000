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


def floor_gaps(site: Site, surveyor: Surveyor) -> Iterator[Finding]:
    for rows, draft in gaps_with_mends(
        site, surveyor.run(walk_rims, site.open_edges(site.of_kind(Kind.FLOOR)), True), PLAN
    ):
        seen = sightings.witness(site, rows, np.zeros(len(rows)))
        mend = draft.mend("Move the floors together, or lay a floor under the gap.")
        width, length = float(rows["measure"].max()), sightings.length(rows)
        shape = "A pinhole" if length < 4 * width else "A crack"
        origin = "at a T-junction" if any(isinstance(edit, Replace) for edit in mend.edits) else "between floors"
        yield Finding(
            kind="floor-gap",
            error=seen.in_play,
            position=seen.position,
            surfaces=sightings.surfaces([seen.row["surface"], seen.row["other"]], rows["surface"], rows["other"]),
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
