"""What each fine cell holds, in eight bytes, so that a step can tell at a glance how little it has to ask."""

import math

from quarterstep.collision.classic.fine_index import edge_range, may_reach, true_edges
from quarterstep.collision.classic.grid import Grid, cell_number, cell_span
from quarterstep.collision.classic.surfaces import Edge, Kind, Surface, height_of
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f32, kernel
from quarterstep.numeric.records import I8, I16, U16, Int, Record

NO_EDGE = -1
FORK_EDGES = -4  # Added to an edge's number under a fork's rules, so that the reference's quick test passes it over.
LOWEST_FEELER = f32(30)  # Above the feet.
_HEIGHT_ERROR = f32(4)  # More than rounding can put between two heights on the steepest ceiling.
_SAFE_SIZE = 30_000  # No edge test of a smaller floor overflows near it.
_ENDLESS = f32(math.inf)
_SURFACE_SIZE = Surface.dtype.itemsize


class CellSummary(Record):
    """The first choice of floor at each point of a cell is `floor` where its `edge` holds, and `other` elsewhere."""

    floor: U16
    other: U16
    top: I16  # With its feet and its floor above this, a character meets no wall and finds no ceiling.
    edge: I8  # 0, 1 or 2, perhaps with `FORK_EDGES`; or `NO_EDGE` where the floors are not so simple.
    plain: I8  # No dynamic surface is about. If one may be, the rest is not the whole truth.


@kernel
def edge_of(grid: Grid, floor: int, edge: int) -> Edge:
    return Edge.at(grid.statics + floor * _SURFACE_SIZE, edge)


@kernel
def _crossing_edges(grid: Grid, floor: int, x: int, z: int, extent: int) -> tuple[int, int]:
    """How many of a floor's edges fail somewhere in a square, and the last of them. 3 if it is no ordinary floor."""
    if floor > 0xFFFF or Surface.at(grid.statics, floor).traits & (Trait.CAMERA_ONLY | Trait.INTANGIBLE):
        return 3, 0
    count, last = 0, 0
    for edge in range(3):
        least = edge_range(edge_of(grid, floor, edge), x, z, extent)[0]
        if least == -0x8000_0000:
            return 3, 0  # A test that wraps does not split the square in two.
        if least < 0:
            count, last = count + 1, edge
    return count, last


@kernel
def _are_opposite(edge: Edge, other: Edge) -> bool:
    across = int(edge.per_x) == -int(other.per_x) and int(edge.per_z) == -int(other.per_z)
    return across and int(edge.constant) == -int(other.constant)


@kernel
def _height_range(surface: Surface, x: int, z: int, extent: int) -> tuple[float, float]:
    """The least and the greatest height of a floor's plane over a square. Rounding cannot put one outside them."""
    low_x, low_z = extent if surface.nx > 0.0 else 0, extent if surface.nz > 0.0 else 0
    return height_of(surface, x + low_x, z + low_z), height_of(surface, x + extent - low_x, z + extent - low_z)


@kernel
def _least_in_a_fork(grid: Grid, index: int, x: int, z: int, extent: int) -> float:
    """A floor's least height over a square; or minus infinity if a fork might not find it where the reference does."""
    floor = Surface.at(grid.statics, index)
    least, a, b, c = _height_range(floor, x, z, extent)[0], floor.a, floor.b, floor.c
    size = max(max(a.x, max(b.x, c.x)) - min(a.x, min(b.x, c.x)), max(a.z, max(b.z, c.z)) - min(a.z, min(b.z, c.z)))
    may_overflow = size > _SAFE_SIZE and true_edges(floor, x + extent, z + extent, -extent) < 0
    return -_ENDLESS if may_overflow or least < floor.lower or least <= grid.rules.lowest else least


@kernel
def _holds_in_a_fork(grid: Grid, places: tuple[int, int, int], x: int, z: int, extent: int) -> bool:
    """Whether the first floors of a list win wherever they are in reach, and a point is clear of their edge.

    `places` are where the list starts, where the floors that lie side by side end, and where the list ends.
    """
    start, rest, end = places
    least = _ENDLESS
    for place in range(start, rest):
        least = min(least, _least_in_a_fork(grid, Int.at(grid.fine.items, place).value, x, z, extent))
    for place in range(rest, end if grid.rules.switches & Switch.NEAREST_SURFACE else 0):
        if _height_range(Surface.at(grid.statics, Int.at(grid.fine.items, place).value), x, z, extent)[1] >= least:
            return False
    return least > -_ENDLESS


@kernel
def _note_floors(outlook: CellSummary, grid: Grid, place: int, end: int, x: int, z: int, extent: int) -> None:
    """See whether the first floor of a list covers a square, or leaves to the second all that is beyond one edge."""
    outlook.edge = NO_EDGE
    if place == end:
        return
    floor, other = Int.at(grid.fine.items, place).value, Int.at(grid.fine.items, min(place + 1, end - 1)).value
    count, edge = _crossing_edges(grid, floor, x, z, extent)
    forked = grid.rules.switches != 0
    first_edge = FORK_EDGES if forked else 0
    if count == 0:
        if not forked or _holds_in_a_fork(grid, (place, place + 1, end), x, z, extent):
            outlook.floor, outlook.other, outlook.edge = floor, floor, first_edge
    elif count == 1:
        other_count, other_edge = _crossing_edges(grid, other, x, z, extent)
        meets = other_count == 1 and _are_opposite(edge_of(grid, floor, edge), edge_of(grid, other, other_edge))
        holds = meets or other_count == 0
        if holds and forked:
            # Where the second runs on under the first, the first must be the higher.
            holds = _holds_in_a_fork(grid, (place, place + 2, end), x, z, extent) and (
                meets or _holds_in_a_fork(grid, (place, place + 1, place + 2), x, z, extent)
            )
        if holds:
            outlook.floor, outlook.other, outlook.edge = floor, other, first_edge + edge


@kernel
def _top(grid: Grid, place: int, end: int, x: int, z: int, extent: int) -> int:
    """The `top` of a square, from its stretch of listed ceilings and walls."""
    top = -32768.0
    while place < end:
        surface = Surface.at(grid.statics, Int.at(grid.fine.items, place).value)
        if surface.kind == Kind.WALL:
            top = max(top, surface.upper - LOWEST_FEELER + 1.0)
        else:
            highest = height_of(surface, x + extent * (surface.nx > 0.0), z + extent * (surface.nz > 0.0))
            top = max(top, highest + _HEIGHT_ERROR)
        place += 1
    return int(min(top, 32767.0))


@kernel
def _depends_on_vanishing(grid: Grid, cell: int) -> bool:
    """Whether a fine cell has a floor or a ceiling that only some characters meet."""
    if grid.rules.switches & Switch.VANISH_FLOORS:
        starts = grid.fine.starts
        for place in range(Int.at(starts, 3 * cell).value, Int.at(starts, 3 * cell + Kind.WALL).value):
            if Surface.at(grid.statics, Int.at(grid.fine.items, place).value).traits & Trait.VANISH_PASSES:
                return True
    return False


@Entry
@kernel
def survey(address: int) -> None:
    """Work out a grid's outlooks from its static surfaces."""
    grid = Grid.at(address, 0)
    bounds, width, starts = int(grid.bounds), 1 << int(grid.fine.shift), grid.fine.starts
    for z in range(-bounds, bounds, width):
        for x in range(-bounds, bounds, width):
            cell = cell_number(grid.fine, bounds, x, z)
            outlook, ceilings = CellSummary.at(grid.outlooks, cell), Int.at(starts, 3 * cell + Kind.CEILING).value
            _note_floors(outlook, grid, Int.at(starts, 3 * cell).value, ceilings, x, z, width - 1)
            outlook.top = _top(grid, ceilings, Int.at(starts, 3 * cell + 3).value, x, z, width - 1)
            outlook.plain = not _depends_on_vanishing(grid, cell)


@Entry
@kernel
def mark_dynamics(address: int, count: int) -> None:
    """Make a grid's outlooks true of its `count` dynamic surfaces too, for as long as those stay where they are."""
    grid = Grid.at(address, 0)
    bounds, width = int(grid.bounds), 1 << int(grid.fine.shift)
    size, spill = 1 << int(grid.cells.shift), width if grid.rules.switches & Switch.NEARBY_CELLS else 0
    for index in range(count):
        surface = Surface.at(grid.dynamics, index)
        if surface.kind == Kind.DEGENERATE:
            continue
        first_x, last_x, first_z, last_z = cell_span(grid, surface)
        west, east = max(0, first_x * size - spill), min(2 * bounds, (last_x + 1) * size + spill)
        south, north = max(0, first_z * size - spill), min(2 * bounds, (last_z + 1) * size + spill)
        for z in range(south - bounds, north - bounds, width):
            for x in range(west - bounds, east - bounds, width):
                if may_reach(surface, grid.rules.switches, x, z, width):
                    CellSummary.at(grid.outlooks, cell_number(grid.fine, bounds, x, z)).plain = 0
