"""`out-of-range` and `pool-overflow`: what does not fit the engine's numbers or its memory."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic import samples
from quarterstep.check.classic.fixes import FixDraft
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.wording import counted
from quarterstep.collision.classic.grid import REFERENCE_BOUNDS
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Family, Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

MOST_BOXES, MOST_OBJECT_VERTICES = 20, 200
MOST_COOP_VERTICES = 4095

_ENGINES = {Family.CLASSIC: "The reference", Family.HACKER: "HackerSM64", Family.COOP: "sm64coopdx"}

_OVERFLOW = 2.0**31
_CELLS_WRAP = 24576
_SAFE_EXTENT = 30_000  # No test of a smaller triangle overflows within its cells.
_SAMPLES = 129  # Along each side of the cells of a huge triangle.


def out_of_range(area: AreaGeometry) -> Iterator[Finding]:
    assert area.bounds is not None
    heights, reach = area.corners[:, :, 1], np.abs(area.corners[:, :, ::2]).max(axis=2)
    rules = area.rules_in_force
    lowest, highest = rules.heights
    may_wrap = area.bounds == REFERENCE_BOUNDS and rules.family is Family.CLASSIC
    wraps: Array = (area.corners[:, :, ::2].max(axis=(1, 2)) >= _CELLS_WRAP) & may_wrap
    lost_below = lowest + 0.5 if rules.has(Switch.HACKER) else lowest  # It does not find one at the limit itself.
    cases = (
        (
            reach - area.bounds,
            f"This lies beyond the bounds of ±{area.bounds}, where there is no collision."
            + (f" From {_CELLS_WRAP} on, a triangle is lost inside them too." if wraps.any() else ""),
            "Move it inside the bounds, or build with wider ones.",
        ),
        (
            (lost_below - heights) * (area.kinds == Kind.FLOOR)[:, None],
            f"No floor is found below y = {lowest}, so the space over this one is out of bounds.",
            f"Raise it above {lowest}.",
        ),
        (
            (heights - highest) * (area.kinds == Kind.CEILING)[:, None],
            f"No ceiling is found above y = {highest}.",
            f"Lower it below {highest}.",
        ),
    )
    for number, (excess, cause, advice) in enumerate(cases):
        for triangles in area.joined(np.flatnonzero(area.real & (excess > 0).any(axis=1))):
            needed = area.ground[triangles] | wraps[triangles]
            if number == 1:  # Even a death plane is missed, since without it nobody can jump into the pit.
                needed |= area.traits[triangles] & Trait.FALL_OUT != 0
            worst = int(triangles[np.lexsort((excess[triangles].max(axis=1), needed))[-1]])
            position = _point_beyond(area.corners[worst], excess[worst])
            yield _finding(area, "out-of-range", [worst], triangles, position, bool(needed.any()), cause, Mend(advice))
    yield from _overflows(area)


def _point_beyond(corners: Array, excess: Array) -> Vec:
    """A point of a triangle near its furthest corner, and still past the limit."""
    far, spread = corners[excess.argmax()], float(np.ptp(corners, axis=0).max())
    return vec(far + (corners.mean(axis=0) - far) * min(0.5, excess.max() / 2 / spread))


def _overflows(area: AreaGeometry) -> Iterator[Finding]:
    huge = (area.traits & Trait.CAMERA_ONLY == 0) & (np.ptp(area.corners, axis=1).max(axis=1) > _SAFE_EXTENT)
    shown = {index: spot for index in np.flatnonzero(huge).tolist() if (spot := _where_it_overflows(area, index))}
    for triangles in area.joined(np.array(list(shown), int)):
        draft, first = FixDraft(area), int(triangles[0])
        for index in triangles.tolist():
            draft.replace(index, _quartered(area.own[index]), f"cut {area.triangle_name(index)} into smaller ones")
        cause = "A triangle is so large that its 32-bit arithmetic overflows. It is missed, or found where it is not."
        yield _finding(area, "out-of-range", [first], triangles, shown[first], True, cause, draft.mend(""))


def _where_it_overflows(area: AreaGeometry, index: int) -> Vec | None:
    assert area.bounds is not None
    corners, cross = area.corners[index], area.crosses[index]
    if np.abs(cross).max() >= _OVERFLOW:
        return vec(np.round(corners.mean(axis=0)))
    if area.kinds[index] not in (Kind.FLOOR, Kind.CEILING):
        return None
    low, high = (
        np.clip(end, 1 - area.bounds, area.bounds - 1) for end in (corners.min(0) - 1024, corners.max(0) + 1024)
    )
    x, z = (each.ravel() for each in np.meshgrid(*np.round(np.linspace(low[::2], high[::2], _SAMPLES)).T))
    y = corners[0, 1] - ((x - corners[0, 0]) * cross[0] + (z - corners[0, 2]) * cross[2]) / cross[1]
    spots = np.column_stack([x, y, z])
    sides = [
        np.cross(end - start, spots - start)[:, 1] for start, end in zip(corners, np.roll(corners, -1, 0), strict=True)
    ]
    outside = (np.sign(cross[1]) * np.array(sides) < 0).any(axis=0)
    query = area.terrain.find_floors if area.kinds[index] == Kind.FLOOR else area.terrain.find_ceils
    phantoms = np.flatnonzero(outside & (query(spots)[1] == index))
    return vec(spots[phantoms[len(phantoms) // 2]]) if len(phantoms) else None


def _quartered(corners: Array) -> Array:
    """The triangle, halved along every side until the parts are safe."""
    parts = corners[None]
    while np.ptp(parts, axis=1).max() > _SAFE_EXTENT:
        points = np.concatenate([parts, np.round((parts + np.roll(parts, -1, axis=1)) / 2)], axis=1)
        parts = points[:, [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)]].reshape(-1, 3, 3)
    return parts


def pool_overflows(area: AreaGeometry, binding: bool) -> Iterator[Finding]:
    """The limits are `binding` on a level that is made for its engine; for any other they give notes."""
    geometry, kept = area.layout.geometry, np.flatnonzero(area.kinds != Kind.DEGENERATE)
    fixed, entries = kept[area.owners[kept] == 0], int(geometry.static_index.starts[0][-1])
    fewer = "Simplify the collision, split the area, or enlarge the pool."
    needs = [("water and gas boxes", len(geometry.boxes), MOST_BOXES, fixed[:0], binding, "Merge some of the boxes.")]
    family = geometry.rules.family
    if pools := geometry.rules.static_pools:
        needs[:0] = [
            ("triangles", len(fixed), pools[0], fixed[pools[0] :], binding, fewer),
            ("entries in the cells' lists", entries, pools[1], fixed[-1:], binding, fewer),
        ]
    most_vertices = MOST_COOP_VERTICES if family is Family.COOP else MOST_OBJECT_VERTICES
    for model in {id(model.data): model for model in area.models if model.owner}.values():
        if model.data and model.data.corners:
            what, first = f"vertices in the collision of {model.owner}", np.array([model.first])
            needs.append((what, model.data.vertex_count, most_vertices, first, binding, "Split the object."))
    for what, count, most, triangles, error, advice in needs:
        if count > most:
            cause = f"The area has {count:,} {what}. {_ENGINES[family]} has room for {most:,}, and writes past the end."
            position = vec(area.corners[triangles[0]].mean(axis=0)) if len(triangles) else area.frame.player.position
            yield _finding(
                area,
                "pool-overflow",
                [],
                triangles[:1],
                position,
                error,
                cause,
                Mend(advice),
                f"{count - most:,} too many",
            )


def _finding(
    area: AreaGeometry,
    kind: str,
    worst: list[int],
    triangles: Array,
    position: Vec,
    error: bool,
    cause: str,
    mend: Mend,
    size: str = "",
) -> Finding:
    low, high = area.box(triangles) if len(triangles) else (position, position)
    return Finding(
        kind=kind,
        error=error,
        position=position,
        surfaces=samples.surfaces(worst, triangles),
        low=low,
        high=high,
        size=size or counted(len(triangles), "triangle"),
        cause=cause,
        mend=mend,
    )
