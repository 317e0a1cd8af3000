"""HackerSM64's own faults: `degenerate-triangle`, `bottomless-water`, `wall-corner`, and walls at its bounds."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic import samples
from quarterstep.check.findings import Finding, Mend, Replace
from quarterstep.check.sweeps.columns import STEP_DOWN, WALL_RADIUS
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.pushes import MOST_RECORDED
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import WATER_TOP
from quarterstep.collision.terrain import Surface
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.state.body import HEIGHT

_PLAN = np.array([1, 0, 1])
_SHORE_SPACING, _MOST_SHORE_POINTS = 200, 16  # Of the points that are tried along each open edge of water.
_STRIDE = 30  # From the edge of water, to each side.
_MOST_STOREYS = 8
_SHARP_CORNER = 0.95  # The cosine between two walls that the character can be pressed into at once.
_INTO_CORNER = 40  # Its distance from each.
_UNDER_LEDGE = 120  # Its feet, as it passes a ledge that it can grab.
_STEEPEST_LEDGE = 0.90630779


def degenerate_triangles(area: AreaGeometry, binding: bool) -> Iterator[Finding]:
    """One finding for the scenery and one for each model. They are errors only if the level is `binding` C source."""
    traps = area.rules_in_force.has(Switch.DEGENERATES_TRAP)
    if not traps and not area.rules_in_force.has(Switch.DEGENERATE_FLOORS):
        return
    by_model: dict[int, list[int]] = {}
    for index in np.flatnonzero(~area.crosses.any(axis=1)).tolist():
        model = area.model(index)
        by_model.setdefault(id(model.data) if model.data else model.first, []).append(index)
    for triangles in map(np.array, by_model.values()):
        first, phantom = int(triangles[0]), None if traps else _phantom_floor(area, triangles)
        if traps:
            cause = "A triangle has no area. HackerSM64 divides by that as it loads, which can stop a console."
        else:
            cause = "A triangle has no area. This version of HackerSM64 takes it for a level floor."
        if area.model(first).owner and np.cross(*np.diff(area.own[first], axis=0)).any():
            mend = Mend(f"Make {area.triangle_name(first)} larger: the object's scale or rounding flattens it.")
        else:
            names = ", ".join(map(area.triangle_name, triangles.tolist()))
            mend = Mend(f"Delete {names}.", tuple(Replace(index, ()) for index in triangles.tolist()))
        middles = area.corners[triangles].mean(axis=1)
        low, high = area.box(triangles)
        yield Finding(
            kind="degenerate-triangle",
            error=(binding and traps) or phantom is not None,
            position=phantom or vec(middles[0]),
            surfaces=tuple(triangles.tolist()),
            low=low,
            high=high,
            size=counted(len(triangles), "triangle"),
            cause=cause,
            mend=mend,
            marks=tuple(map(vec, middles[samples.spread(len(middles), 48)])),
        )


def _phantom_floor(area: AreaGeometry, triangles: Array) -> Vec | None:
    """A place well away from them at which one of these triangles is the floor, high over the true ground."""
    for index in triangles.tolist():
        for x, y, z in area.corners[index, 0] + [(60, 0, 0), (-60, 0, 0), (0, 0, 60), (0, 0, -60)]:
            found, under = (area.terrain.find_floor(x, height, z).surface for height in (y, y - STEP_DOWN - 80))
            if found and found.index == index and under and area.ground[under.index] and not area.buried((x, y, z)):
                return vec((x, y, z))
    return None


def walls_at_the_bounds(area: AreaGeometry) -> Iterator[Finding]:
    assert area.bounds is not None
    if not area.rules_in_force.has(Switch.NEARBY_CELLS):
        return
    walls = area.of_kind(Kind.WALL)
    walls = walls[area.corners[walls][:, :, ::2].max(axis=(1, 2)) > area.bounds - WALL_RADIUS]
    for group in area.joined(walls):
        middles = area.corners[group].mean(axis=1)
        inside = np.abs(middles[:, ::2]).max(axis=1)
        lost = (middles[:, ::2].max(axis=1) > area.bounds - WALL_RADIUS) & (inside <= area.bounds)
        if not lost.any():
            continue
        spots = np.clip(middles[lost] + area.normals[group[lost]], -np.inf, (area.bounds - 1, np.inf, area.bounds - 1))
        floors = area.terrain.find_floors(spots)[1]
        met = (floors >= 0) & area.ground[floors] & (inside[lost] < area.bounds - 1)
        low, high = area.box(group[lost])
        yield Finding(
            kind="out-of-range",
            error=bool(met.any()),
            position=vec(spots[met.argmax()]),
            surfaces=samples.surfaces([group[lost][met.argmax()]], group[lost]),
            low=low,
            high=high,
            size=counted(int(lost.sum()), "triangle"),
            cause=f"No wall pushes the character within {WALL_RADIUS} of the positive bounds, where HackerSM64's count "
            "of cells wraps round. One that gets there passes through.",
            mend=Mend(f"Move the wall to below {area.bounds - 2 * WALL_RADIUS}, or build with wider bounds."),
        )


def bottomless_water(area: AreaGeometry) -> Iterator[Finding]:
    """Water that the character can walk into from the side, far under its top, as into a wall of water."""
    water = np.flatnonzero(area.kinds == Kind.WATER)
    tops = np.array([index for index in water.tolist() if area.terrain.surface(index).type == WATER_TOP], int)
    for group in area.joined(tops[np.abs(area.normals[tops, 1]) >= 0.01]):
        edges = topology.edges_of(group)
        rim = edges[topology.twins(area.vertices, edges) < 0].tolist()
        flooded = [found for edge in rim for found in _flooded_ground(area, edge)]
        if not flooded:
            continue
        under_a_bed, depth, top, position = max(flooded)
        low, high = area.box(group)
        where = "the storey under its bed" if under_a_bed else "ground that lies open to dry ground"
        yield Finding(
            kind="bottomless-water",
            error=under_a_bed,
            position=position,
            surfaces=samples.surfaces([top], group),
            low=(low[0], position[1], low[2]),
            high=high,
            size=counted(len(group), "triangle"),
            cause=f"Water has no bottom, so it floods {where}, {amount(depth)} below its top.",
            mend=Mend("Put triangles of SURFACE_NEW_WATER_BOTTOM where the water is to end."),
            marks=tuple(flooded[each][3] for each in samples.spread(len(flooded), 48)),
        )


def _flooded_ground(area: AreaGeometry, edge: int) -> Iterator[tuple[bool, float, int, Vec]]:
    """Places under an edge of water. Each has whether there is a floor between, its depth, and the water's triangle."""
    top, terrain = edge // 3, area.terrain
    start, end, third = np.roll(area.corners[top], -(edge % 3), axis=0)
    across = matrices.normalized(np.cross((end - start) * _PLAN, (0, 1, 0)))
    inward = across * np.sign(across @ (third - start)) * _STRIDE
    count = min(_MOST_SHORE_POINTS, 1 + int(np.linalg.norm(end - start) / _SHORE_SPACING))
    for spot in start + (end - start) * ((np.arange(count) + 0.5) / count)[:, None]:
        (x, level, z), (dry_x, _, dry_z) = spot + inward, spot - inward
        y = level
        for storey in range(_MOST_STOREYS):
            y, floor = terrain.find_floor(x, y - STEP_DOWN, z)
            if floor is None:
                break
            beside = terrain.find_floor(dry_x, y, dry_z)
            on_ground = area.ground[floor.index] and beside.surface and abs(beside.height - y) < STEP_DOWN
            swims = terrain.find_water_level(x, z, y=y) > max(y + 2 * HEIGHT, level - STEP_DOWN)
            if on_ground and swims and terrain.find_water_level(dry_x, dry_z, y=y) < y:
                if not terrain.find_wall_collisions(spot[0], y, spot[2]).count and not area.buried((x, y, z)):
                    bed = terrain.ray_cast((x, y + HEIGHT, z), (0, 1, 0), level - y - HEIGHT) if storey else None
                    yield bed is not None, level - y, top, vec((x, y, z))


def wall_corners(area: AreaGeometry) -> Iterator[Finding]:
    """Sound levels have these here and there, so one note lists all of a sort, with a mark at each."""
    corners = list(_inside_corners(area))
    crowded = [(pair, spot) for pair, spot in corners if _is_crowded_out(area, pair, spot)]
    if crowded:
        cause = (
            "At a corner on the border of cells, one wall is met in each cell and fills the record of four. "
            "The other still pushes, but cannot be kicked off or grabbed, and does not burn."
        )
        yield _corner_note(crowded, cause, "If it matters, move the corner 100 from the border.")
    if unreached := [(pair, spot) for pair, spot in corners if _misses_ledge(area, spot)]:
        cause = "At a corner one wall has a ledge and the next has none, so a grab begins but does not reach it."
        yield _corner_note(unreached, cause, "If it matters, give both walls a ledge at one height.")


def _inside_corners(area: AreaGeometry) -> Iterator[tuple[tuple[int, int], Vec]]:
    """Pairs of walls that face each other across an edge, with the feet of a character that is under its top."""
    edges = topology.edges_of(area.of_kind(Kind.WALL))
    edges = edges[area.twins[edges] > edges]
    first, second, places = edges // 3, area.twins[edges] // 3, area.corners.reshape(-1, 3)
    starts, ends = places[edges], places[topology.following(edges)]
    cosines = (area.normals[first] * area.normals[second]).sum(axis=1)
    facing = ((area.corners[second].mean(axis=1) - starts) * area.normals[first]).sum(axis=1) > 1
    chosen = facing & (np.abs(cosines) < _SHARP_CORNER) & (np.abs(starts[:, 1] - ends[:, 1]) >= STEP_DOWN)
    tops = np.where((starts[:, 1] > ends[:, 1])[:, None], starts, ends)[chosen]
    ways = (area.normals[first] + area.normals[second])[chosen] / (1 + cosines[chosen, None])
    spots = tops + _INTO_CORNER * ways * _PLAN - (0, _UNDER_LEDGE, 0)
    for wall, other, spot in zip(first[chosen].tolist(), second[chosen].tolist(), spots, strict=True):
        yield (wall, other), vec(spot)


def _is_crowded_out(area: AreaGeometry, pair: tuple[int, int], feet: Vec) -> bool:
    push = area.terrain.find_wall_collisions(*feet, 30)
    recorded = [wall.index for wall in push.walls]
    if push.count <= MOST_RECORDED or len(set(recorded)) == len(recorded):
        return False
    return any(all(area.normals[wall] @ area.normals[other] < _SHARP_CORNER for other in recorded) for wall in pair)


def _misses_ledge(area: AreaGeometry, feet: Vec) -> bool:
    terrain, y = area.terrain, feet[1]
    lower = terrain.find_wall_collisions(*feet, 30)
    if lower.count < 2 or terrain.find_wall_collisions(*feet, 150).count:
        return False

    def has_ledge(wall: Surface) -> bool:
        height, floor = terrain.find_floor(lower.x - 60 * wall.normal[0], y + HEIGHT, lower.z - 60 * wall.normal[2])
        least = _STEEPEST_LEDGE if area.rules_in_force.has(Switch.NO_STEEP_LEDGES) else 0
        return floor is not None and height >= y + 100 and floor.normal[1] >= least

    *others, last = map(has_ledge, lower.walls)
    under = terrain.find_floor(lower.x, y, lower.z)
    return any(others) and not last and under.surface is not None and under.height < y and not area.buried(feet)


def _corner_note(corners: list[tuple[tuple[int, int], Vec]], cause: str, advice: str) -> Finding:
    pairs, marks = (np.array(column) for column in zip(*corners, strict=True))
    return Finding(
        kind="wall-corner",
        error=False,
        position=vec(marks[0]),
        surfaces=samples.surfaces(pairs[0], pairs),
        low=vec(marks.min(axis=0)),
        high=vec(marks.max(axis=0)),
        size=counted(len(pairs), "corner"),
        cause=cause,
        mend=Mend(advice),
        marks=tuple(map(vec, marks.tolist())),
    )
