"""What each fine cell holds, in eight bytes, so that a step can tell at a glance how little it has to ask."""

from quarterstep.collision.classic.grid import CELL_SHIFT, Grid, cell_number, cell_span, edge_range, may_reach
from quarterstep.collision.classic.queries import height_of
from quarterstep.collision.classic.surfaces import Edge, Kind, Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f32, kernel
from quarterstep.numeric.records import I8, I16, U16, Int, Record

NO_EDGE = -1
LOWEST_FEELER = f32(30)  # Above the feet.
_HEIGHT_ERROR = f32(4)  # More than rounding can put between two heights on the steepest ceiling.
_SURFACE_SIZE = Surface.dtype.itemsize


class CellSummary(Record):
    """The first floor listed at each point of a cell is `floor` where its `edge` holds, and `other` elsewhere."""

    floor: U16
    other: U16
    top: I16  # With its feet and its floor above this, a character meets no wall and finds no ceiling.
    edge: I8  # 0, 1 or 2; or `NO_EDGE` where the floors are not so simple.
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
def _note_floors(outlook: CellSummary, grid: Grid, place: int, end: int, x: int, z: int, extent: int) -> None:
    """See whether the first floor of a list covers a square, or leaves to the second all that is beyond one edge."""
    outlook.edge = NO_EDGE
    if place == end:
        return
    floor, other = Int.at(grid.fine.items, place).value, Int.at(grid.fine.items, min(place + 1, end - 1)).value
    count, edge = _crossing_edges(grid, floor, x, z, extent)
    if count == 0:
        outlook.floor, outlook.other, outlook.edge = floor, floor, 0
    elif count == 1:
        other_count, other_edge = _crossing_edges(grid, other, x, z, extent)
        meets = other_count == 1 and _are_opposite(edge_of(grid, floor, edge), edge_of(grid, other, other_edge))
        if meets or other_count == 0:
            outlook.floor, outlook.other, outlook.edge = floor, other, edge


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
            outlook.top, outlook.plain = _top(grid, ceilings, Int.at(starts, 3 * cell + 3).value, x, z, width - 1), 1


@Entry
@kernel
def mark_dynamics(address: int, count: int) -> None:
    """Make a grid's outlooks true of its `count` dynamic surfaces too, for as long as those stay where they are."""
    grid = Grid.at(address, 0)
    bounds, width = int(grid.bounds), 1 << int(grid.fine.shift)
    for index in range(count):
        surface = Surface.at(grid.dynamics, index)
        first_x, last_x, first_z, last_z = cell_span(bounds, surface)
        for z in range((first_z << CELL_SHIFT) - bounds, ((last_z + 1) << CELL_SHIFT) - bounds, width):
            for x in range((first_x << CELL_SHIFT) - bounds, ((last_x + 1) << CELL_SHIFT) - bounds, width):
                if may_reach(surface, x, z, width):
                    CellSummary.at(grid.outlooks, cell_number(grid.fine, bounds, x, z)).plain = 0
