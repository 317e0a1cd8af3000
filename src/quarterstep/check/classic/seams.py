"""`wall-seam`: slits between walls, and the single points that rounding leaves on their shared edges."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check import topology
from quarterstep.check.classic import sightings
from quarterstep.check.classic.mending import SPACE, close_gap
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.site import Site, vec
from quarterstep.check.sweeps.seams import walk_seams
from quarterstep.check.sweeps.surveyor import Surveyor
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind


def wall_slits(site: Site, surveyor: Surveyor) -> Iterator[Finding]:
    for rows in sightings.cracks(surveyor.run(walk_seams, site.open_edges(site.of_kind(Kind.WALL)), False)):
        seen = sightings.witness(site, rows, -rows["rise"])
        draft = close_gap(site, rows, SPACE)
        if sightings.widens(rows) and not draft:
            continue
        effect = "The character can slip through." if seen.in_play else "No step from the ground passes through it."
        yield Finding(
            kind="wall-seam",
            error=seen.in_play,
            position=seen.position,
            surfaces=sightings.surfaces([seen.row["surface"], seen.row["other"]], rows["surface"], rows["other"]),
            size=f"{amount(rows['measure'].max())} wide, {amount(sightings.length(rows))} long",
            cause=f"A slit between walls, in which neither pushes. {effect}",
            mend=draft.mend("Move the walls together, or let them overlap."),
            rise=float(seen.row["rise"]),
            **sightings.whereabouts(rows),
        )


def rounded_seams(site: Site, surveyor: Surveyor) -> Iterator[Finding]:
    """Nearly every slanted seam has such points, so one note lists them all, with a mark on each seam."""
    edges = topology.edges_of(site.of_kind(Kind.WALL))
    rows = surveyor.run(walk_seams, edges[site.twins[edges] > edges], True)
    if len(rows):
        pairs, marks = np.column_stack([rows["surface"], site.twins[rows["other"]] // 3]), sightings.points(rows)
        yield Finding(
            kind="wall-seam",
            error=False,
            position=vec(marks[0]),
            surfaces=sightings.surfaces(pairs[0], pairs),
            low=vec(marks.min(axis=0)),
            high=vec(marks.max(axis=0)),
            size=counted(len(rows), "seam"),
            cause="On the slanted edges that walls share, rounding leaves single float positions that neither pushes.",
            mend=Mend("None is needed: a step tries walls at two heights, and is next to never at such a position."),
            marks=tuple(map(vec, marks.tolist())),
        )
