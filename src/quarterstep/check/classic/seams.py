"""`wall-seam`: slits between walls, and the harmless gaps at the edges that they share."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, classic_records, vec
from quarterstep.check.classic import samples
from quarterstep.check.classic.fixes import SPACE, gaps_with_mends
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.sweeps.seams import walk_seams
from quarterstep.check.sweeps.surveyor import Surveyor
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

_GENTLE_BEND = 0.5  # The cosine. At a sharper corner nobody expects a wall's reach to go round.
_INTO_WEDGE = 10


def wall_slits(area: AreaGeometry, surveyor: Surveyor) -> Iterator[Finding]:
    """Rounded walls close a slit on the ground, but are not used in the air."""
    in_air = area.rules_in_force.has(Switch.ROUNDED_WALLS)
    slits = surveyor.run(walk_seams, area.open_edges(area.of_kind(Kind.WALL)), False, in_air=in_air)
    for rows, draft in gaps_with_mends(area, slits, SPACE):
        seen = samples.witness(area, rows, -(rows["rise"] // samples.RISE_STEP))
        slips = "The character can slip through in the air." if in_air else "The character can slip through."
        effect = slips if seen.in_play else "No step from the ground passes through it."
        yield Finding(
            kind="wall-seam",
            error=seen.in_play,
            position=seen.position,
            surfaces=samples.surfaces([seen.row["surface"], seen.row["other"]], rows["surface"], rows["other"]),
            size=f"{amount(rows['measure'].max())} wide, {amount(samples.length(rows))} long",
            cause=f"A slit between walls, in which neither pushes. {effect}",
            mend=draft.mend("Move the walls together, or let them overlap."),
            rise=float(seen.row["rise"]),
            **samples.whereabouts(rows),
        )


def welded_seams(area: AreaGeometry, surveyor: Surveyor) -> Iterator[Finding]:
    """Sound levels have these gaps all over, so one note lists all of a sort, with a mark on each seam."""
    if area.rules_in_force.has(Switch.MOVING_POINT):  # The reach of the edges covers them.
        return
    edges = topology.edges_of(area.of_kind(Kind.WALL))
    edges = edges[area.twins[edges] > edges]
    rows = surveyor.run(walk_seams, edges, True)
    if len(rows):
        cause = "On the slanted edges that walls share, rounding leaves single float positions that neither pushes."
        advice = "None is needed: a step tries walls at two heights, and is next to never at such a position."
        yield _seam_note(area, rows["other"], samples.points(rows), cause, advice)
    if wedges := dict(_wedges(area, edges)):
        cause = "One wall is tested along x and the next along z, so their reaches part and leave a wedge between."
        advice = "None is needed: the character dips into the wedge, but is pushed out before it is through."
        yield _seam_note(area, np.array(list(wedges)), np.array(list(wedges.values())), cause, advice)


def _wedges(area: AreaGeometry, edges: Array) -> Iterator[tuple[int, Vec]]:
    """Edges at which a wall bends only gently, each with a point close by that neither side pushes."""
    first, second, places = edges // 3, area.twins[edges] // 3, area.corners.reshape(-1, 3)
    traits = classic_records(area.layout)["traits"]
    turns = (traits[first] ^ traits[second]) & Trait.X_FACING != 0
    gentle = (area.normals[first] * area.normals[second]).sum(axis=1) > _GENTLE_BEND
    for edge in edges[turns & gentle].tolist():
        middle = (places[edge] + places[topology.following(np.array(edge))]) / 2
        way = (area.normals[edge // 3] + area.normals[area.twins[edge] // 3]) / 2
        for x, y, z in (middle + _INTO_WEDGE * way, middle - _INTO_WEDGE * way):
            if max(abs(x), abs(z)) < area.bounds and not area.terrain.find_wall_collisions(x, y, z, 0).count:
                yield edge, vec((x, y, z))
                break


def _seam_note(area: AreaGeometry, edges: Array, marks: Array, cause: str, advice: str) -> Finding:
    pairs = np.column_stack([edges, area.twins[edges]]) // 3
    return Finding(
        kind="wall-seam",
        error=False,
        position=vec(marks[0]),
        surfaces=samples.surfaces(pairs[0], pairs),
        low=vec(marks.min(axis=0)),
        high=vec(marks.max(axis=0)),
        size=counted(len(edges), "seam"),
        cause=cause,
        mend=Mend(advice),
        marks=tuple(map(vec, marks.tolist())),
    )
