"""What is done with the samples of any sweep."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.sweeps.columns import WIDEST_GAP, Seen
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

HIGHEST_REACH = 2000  # A fault that is further than this above the ground is only a note.
RISE_STEP = 50  # Samples whose heights above the ground differ by less are equally good.

_TRIED = 12  # How many of a finding's samples are tried for one that is not inside a solid.
_MARKS = 48
_CRACK_SHAPE = 4  # A crack is at least so many times as long as it is wide,
_WEDGE_SHAPE = 20  # and one that goes on widening is this slender, unlike the sharp corner of a pit.
_THIN = 8, 4, 2, 1  # The widths at which a crack is looked for beside a wide opening.
_TAIL_SHAPE = 12  # It must lead so many times that far from it.
_COMPARED = 256
_NEARLY_WIDEST = WIDEST_GAP - 4


class Witness(NamedTuple):
    """The sample that shows a fault best, and whether the character can meet it."""

    row: Any
    position: Vec
    in_play: bool


def points(rows: Array) -> Array:
    return np.column_stack([rows["x"], rows["y"], rows["z"]]).astype(np.float64)


def in_play(rows: Array) -> Array:
    return (rows["flags"] & Seen.IN_PLAY != 0) & (rows["rise"] <= HIGHEST_REACH)


def spread(count: int, most: int) -> Array:
    """At most so many of the numbers below `count`, evenly apart."""
    taken = min(count, most)
    return (2 * np.arange(taken) + 1) * count // (2 * taken)


def witness(
    area: AreaGeometry, rows: Array, merit: Array, shut_off: Callable[[Any], bool] = lambda row: False
) -> Witness:
    """Of the samples with most merit, the one in the middle; but one that is in play comes before any other."""
    playable = np.flatnonzero(in_play(rows))
    pool = playable if len(playable) else np.arange(len(rows))
    best = pool[merit[pool] == merit[pool].max()]
    places = points(rows[best])
    choices = [
        best[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()],
        *playable[spread(len(playable), _TRIED)],
    ]
    for choice in choices if len(playable) else ():
        if not area.buried(position := vec(points(rows[[choice]])[0])) and not shut_off(rows[choice]):
            return Witness(rows[choice], position, True)
    return Witness(rows[choices[0]], vec(points(rows[choices[:1]])[0]), False)


def whereabouts(rows: Array) -> dict[str, Any]:
    """The box, the marks and the hatching of a finding."""
    low = rows["first"].min(), rows["y"].min(), rows["z"].min()
    high = rows["last"].max(), rows["y"].max(), rows["z"].max()
    marks = tuple(map(vec, points(rows[spread(len(rows), _MARKS)]).tolist()))
    lines = np.unique(rows["z"][rows["first"] < rows["last"]])
    runs = rows[np.isin(rows["z"], lines[spread(len(lines), _MARKS)])]
    hatching = tuple(map(tuple, np.column_stack([runs["first"], runs["last"], runs["z"]]).astype(int).tolist()))
    return {"low": vec(low), "high": vec(high), "marks": marks, "hatching": hatching}


def surfaces(*lists: Any) -> tuple[int, ...]:
    """The triangles of these lists, each once, with those of an earlier list first."""
    return tuple(dict.fromkeys(index for each in lists for index in np.unique(each).tolist() if index >= 0))


def column_count(rows: Array) -> int:
    """How many columns the runs of samples cover."""
    line = rows["z"].astype(np.int64) << 20
    order = np.argsort(line + rows["first"], kind="stable")
    first, last = (line + rows["first"])[order], np.maximum.accumulate((line + rows["last"])[order])
    return int((last + 1 - np.maximum(first, np.append(first[0], last[:-1] + 1))).sum())


def length(rows: Array) -> float:
    return float(np.linalg.norm(np.ptp(points(rows), axis=0))) + 1


def by_surface(area: AreaGeometry, rows: Array) -> list[Array]:
    """The samples in groups, by which of their surfaces hang together."""
    triangles, members = np.unique(rows["surface"], return_inverse=True)
    return [rows[group] for group in topology.groups(topology.sharing(area.vertices[triangles])[members])]


def cracks(rows: Array) -> list[Array]:
    """Samples of narrow gaps in groups, one for each crack or pinhole. The corners of wide openings are left out."""
    labels = topology.clusters(points(rows), (WIDEST_GAP, 4 * WIDEST_GAP, WIDEST_GAP))
    parts = (group if _is_crack(rows[group]) else group[thin_tail(rows[group])] for group in topology.groups(labels))
    kept = [part for part in parts if len(part)]
    if not kept:
        return []
    places = np.concatenate(kept)
    rows, labels = rows[places], labels[places]
    # A crack that is thinner than a column is a dotted line, whose dots lie between the same two triangles.
    low, high = np.sort([rows["surface"], rows["other"]], axis=0).astype(np.int64)
    joined = topology.sharing(np.column_stack([-1 - labels, low << 32 | high]))
    return [rows[group] for group in topology.groups(joined)]


def widens(rows: Array) -> bool:
    return bool(rows["measure"].max() >= _NEARLY_WIDEST)


def thin_tail(rows: Array) -> Array:
    """Which samples of a wide opening, such as the corner of a pit, are of a crack that runs out from it."""
    for width in _THIN:
        thin = rows["measure"] <= width
        if thin.any() and not thin.all():
            narrow, wide = (points(each[spread(len(each), _COMPARED)]) for each in (rows[thin], rows[~thin]))
            if np.linalg.norm(narrow[:, None] - wide, axis=2).min(axis=1).max() >= _TAIL_SHAPE * width:
                return thin
    return np.zeros(len(rows), bool)


def _is_crack(rows: Array) -> bool:
    slenderness = length(rows) / max(float(rows["measure"].max()), 1)
    if widens(rows):
        return slenderness >= _WEDGE_SHAPE
    return slenderness >= _CRACK_SHAPE or bool((rows["flags"] & Seen.ENCLOSED).all())
