"""`shadowed-floor` and `low-clearance`: faults of one surface over another."""

from collections.abc import Iterator, Sequence

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.classic import samples
from quarterstep.check.classic.fixes import MOST_EDGES, FixDraft, upright
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.sweeps.columns import STEP_DOWN
from quarterstep.check.sweeps.overlaps import LEAST_DEPTH, sweep_overlaps
from quarterstep.check.sweeps.surveyor import Surveyor
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Switch
from quarterstep.numeric.records import Array
from quarterstep.state.body import CROUCHED_HEIGHT, HEIGHT

_NOTICED_DEPTH = 25  # A character that sinks less far into a floor comes to no harm.
_LOOKS_PASSABLE = 80  # A space that closes to less than this is plainly not a way through.
_LEAST_PASSAGE = 2500  # Columns.


def shadowed_floors(area: AreaGeometry, surveyor: Surveyor, leaning: Sequence[int]) -> Iterator[Finding]:
    """`leaning` triangles were never meant as floors, and have findings of their own."""
    hidden = surveyor.run(sweep_overlaps, area.of_kind(Kind.FLOOR), False)
    for rows in samples.by_surface(area, hidden[~np.isin(hidden["surface"], leaning)]):
        deep_enough = max(rows["measure"].max() / 2, 1.5 * STEP_DOWN)  # The very deepest is at a corner.
        seen = samples.witness(area, rows, np.minimum(rows["measure"], deep_enough))
        depth = float(seen.row["measure"])
        effect = "falls through it" if depth > STEP_DOWN else "sinks into it"
        yield Finding(
            kind="shadowed-floor",
            error=seen.in_play and depth >= _NOTICED_DEPTH,
            position=seen.position,
            surfaces=samples.surfaces([seen.row["surface"]], [seen.row["other"]], rows["surface"], rows["other"]),
            size=counted(samples.column_count(rows), "column"),
            cause=f"A floor is listed after one that is {amount(depth)} below it, so the character {effect}. "
            "Floors are listed by the height of their first vertex.",
            mend=_reorder(area, rows),
            **samples.whereabouts(rows),
        )


def _reorder(area: AreaGeometry, rows: Array) -> Mend:
    """Start the hidden floors at their highest vertex and, where that is not enough, the others at their lowest."""
    draft = FixDraft(area)
    keys = np.unique(rows["surface"].astype(np.int64) << 32 | rows["other"])
    pairs = [divmod(key, 1 << 32) for key in keys.tolist()]
    for hidden, hiding in pairs if len(pairs) <= MOST_EDGES else ():
        _draw_out(draft, hidden, hiding)
        if area.normals[hiding, 1] < area.normals[hidden, 1]:
            _draw_out(draft, hiding, hidden)
    corners = draft.corners(np.arange(len(area.corners)))
    heights = corners[:, :, 1]
    pairs = [pair for pair in pairs if not draft or _rises(area, pair[0], corners[pair[1]]).min() <= -LEAST_DEPTH]
    firsts: dict[int, int] = {}

    def in_order(hidden: int, hiding: int) -> bool:
        upper, lower = (heights[index, firsts.get(index, 0)] for index in (hidden, hiding))
        return bool(upper > lower or (upper == lower and hidden < hiding))

    for hidden, hiding in pairs:
        for index, first in ((hidden, heights[hidden].argmax()), (hiding, heights[hiding].argmin())):
            if not in_order(hidden, hiding) and heights[index, first] != heights[index, 0]:
                firsts.setdefault(index, int(first))
    stuck = sorted({hiding for hidden, hiding in pairs if not in_order(hidden, hiding) or (hiding, hidden) in pairs})
    if stuck:
        names = ", ".join(map(area.triangle_name, stuck))
        return Mend(f"Cut {names} where the floors cross, and delete the part that is underneath.")
    for index, first in firsts.items():
        words = f"start {area.triangle_name(index)} at {area.vertex_name(3 * index + first)}, keeping its winding"
        draft.replace(index, np.array([[draft.place(3 * index + (first + n) % 3)[0] for n in range(3)]]), words)
    return draft.mend("Delete the part of the lower floor that is underneath.")


def _rises(area: AreaGeometry, floor: int, points: Array) -> Array:
    """How far points are above a floor's plane."""
    return (points - area.corners[floor, 0]) @ area.normals[floor] / area.normals[floor, 1]


def _draw_out(draft: FixDraft, floor: int, cover: int) -> None:
    """Slide a floor's corners that are sunk under another up to it. No order suits two floors that cross."""
    area = draft.area
    corners, depths = area.corners[floor], -_rises(area, cover, area.corners[floor])
    for sunk in np.flatnonzero(depths >= _NOTICED_DEPTH).tolist() if not area.owners[floor] else ():
        if not area.terrain.closest_point(np.add(corners[sunk], (0, depths[sunk], 0)), LEAST_DEPTH):
            continue  # The cover does not go on this far.
        # Along the shortest edge that comes out, of any floor that has the corner: in a ramp, that is its side.
        uses = area.vertices == area.vertices[floor, sunk]
        ends = area.corners[uses.any(axis=1) & area.ground].reshape(-1, 3)
        rises = _rises(area, cover, ends)
        ways = (ends - corners[sunk])[rises > 0] * (depths[sunk] / (depths[sunk] + rises[rises > 0]))[:, None]
        if not len(ways):
            continue
        place = np.round(corners[sunk] + ways[np.linalg.norm(ways, axis=1).argmin()])
        walls = uses.any(axis=1) & (area.kinds == Kind.WALL)
        if upright(np.where(uses[walls, :, None], place, area.corners[walls])).all():
            draft.move(3 * floor + sunk, place, place)


def low_clearances(area: AreaGeometry, surveyor: Surveyor) -> Iterator[Finding]:
    needed = CROUCHED_HEIGHT if area.rules_in_force.has(Switch.COOP) else HEIGHT
    for rows in samples.by_surface(area, surveyor.run(sweep_overlaps, np.flatnonzero(area.ground), True)):
        seen = samples.witness(area, rows, np.zeros(len(rows)))
        least, columns = float(rows["measure"].min()), samples.column_count(rows)
        moves = area.owners[seen.row["surface"]] != area.owners[seen.row["other"]]
        passage = least >= _LOOKS_PASSABLE and columns >= _LEAST_PASSAGE and not moves
        crawls = area.rules_in_force.has(Switch.COOP) and least > CROUCHED_HEIGHT
        effect = "so the character must crawl" if crawls else f"and the character needs more than {needed:.0f} to go in"
        yield Finding(
            kind="low-clearance",
            error=seen.in_play and passage and not crawls,
            position=seen.position,
            surfaces=samples.surfaces([seen.row["surface"]], [seen.row["other"]], rows["surface"], rows["other"]),
            size=counted(columns, "column"),
            cause=f"The headroom falls to {amount(least)}, {effect}.",
            mend=_raise(area, rows, int(HEIGHT + 2 - least)) if passage else Mend("If it is a way through, widen it."),
            **samples.whereabouts(rows),
        )


def _raise(area: AreaGeometry, rows: Array, lift: int) -> Mend:
    """Raise the whole solid if it is apart from the floor, and else only its ceiling."""
    ceilings, draft = np.unique(rows["surface"]), FixDraft(area)
    body = area.bodies[ceilings[0]]
    apart = body not in area.bodies[rows["other"]]
    for corner in topology.edges_of(np.flatnonzero(area.bodies == body) if apart else ceilings).tolist():
        at = divmod(corner, 3)
        draft.move(corner, np.add(area.own[at], (0, lift, 0)), np.add(area.corners[at], (0, lift, 0)))
    names = ", ".join(map(area.triangle_name, ceilings.tolist()))
    return draft.mend("", summary=f"Raise {'the solid that has ' * apart}{names} by {lift}, or wall the space off.")
