"""The grid of cells that lists surfaces. `fine_index.py` fills the cells, and a finer index that follows from them."""

from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.collision.rules import RulesRow, Switch
from quarterstep.numeric.kernels import kernel, outlined
from quarterstep.numeric.records import F32, I32, Address, Int, Record
from quarterstep.numeric.scalars import wrap16

REFERENCE_BOUNDS = 8192
INDEXED_RADIUS = 50  # Wall queries up to this radius can use the fine index.


class Lists(Record):
    """A square of cells with a list for each kind of surface. List n is items[starts[n] : starts[n + 1]]."""

    starts: Address
    items: Address
    shift: I32  # A cell is 1 << shift units wide.
    side: I32


class Link(Record):
    """An entry in a cell's list of dynamic surfaces."""

    surface: I32
    next: I32


class Grid(Record):
    rules: RulesRow  # It comes first, so that the grid's address is also its own.
    bounds: I32
    extent: I32  # A point is outside if it is this far out along x or z.
    open_height: F32  # Nearer than this to y = 0, neither "no floor" nor "no ceiling" is in a character's way.
    sure_reach: F32  # A floor that is this far above a point is found, however its height is rounded.
    sure_edge: I32  # An edge's test that is this far from 0 puts a point on just one of the floors that share it.
    platform_reach: F32  # How far outside a platform's box its walls can meet a query of the indexed radius.
    static_count: I32
    statics: Address
    cells: Lists
    fine: Lists
    water: Lists  # One list for each cell. It has no items unless there are water surfaces.
    outlooks: Address  # For each fine cell: an `Outlook`.
    dynamics: Address  # Dynamic surface n has the id static_count + n.
    dynamic_count: I32
    platform_count: I32
    platforms: Address
    platform_boxes: Address  # Round each platform, in groups as `boxes_meeting` reads them.
    heads: Address  # The first link of each cell's lists of dynamic surfaces, or -1.
    links: Address
    listed: I32  # Whether those lists hold. They are made only for many queries between moves.
    unmarked: I32  # Whether there are platforms of which the summaries know nothing.
    box_count: I32
    boxes: Address


@kernel
def cell_number(lists: Lists, bounds: int, x: int, z: int) -> int:
    """Which cell holds a point inside the bounds."""
    shift = int(lists.shift)
    return ((z + bounds) >> shift) * int(lists.side) + ((x + bounds) >> shift)


@kernel
def list_number(lists: Lists, bounds: int, kind: int, x: int, z: int) -> int:
    """Which list holds the surfaces of a kind at a point inside the bounds. A cell's three lists are neighbours."""
    return 3 * cell_number(lists, bounds, x, z) + kind


@kernel
def surface_at(grid: Grid, index: int) -> Surface:
    if index < grid.static_count:
        return Surface.at(grid.statics, index)
    return Surface.at(grid.dynamics, index - grid.static_count)


@kernel
def is_outside(grid: Grid, x: int, z: int) -> bool:
    return max(abs(x), abs(z)) >= grid.extent


@kernel
def first_link(grid: Grid, kind: int, x: int, z: int) -> int:
    return Int.at(grid.heads, list_number(grid.cells, grid.bounds, kind, x, z)).value


@kernel
def _cells_between(grid: Grid, first: int, second: int, third: int) -> tuple[int, int]:
    """The first and last cell along an axis that list something with these coordinates."""
    bounds, shift, switches = int(grid.bounds), int(grid.cells.shift), grid.rules.switches
    low, high = min(first, min(second, third)) + bounds, max(first, max(second, third)) + bounds
    if bounds == REFERENCE_BOUNDS and not switches & (Switch.HACKER | Switch.COOP):
        low, high = wrap16(low), wrap16(high)  # Quirk(huge-triangles): from 24576 on, the span wraps.
    low, high = max(0, low), max(0, high)
    if not switches & Switch.NO_CELL_MARGIN:
        # Quirk(cell-borders): the margin is about 50, so a query with a larger radius misses walls in the next cell.
        low, high = max(0, low - 50), high + 49
    return low >> shift, min(grid.cells.side - 1, high >> shift)


@kernel
def cell_span(grid: Grid, surface: Surface) -> tuple[int, int, int, int]:
    """The first and last cell along x, and along z, that list a surface. The range can be empty."""
    if surface.kind == Kind.DEGENERATE:
        return 0, -1, 0, -1
    first_x, last_x = _cells_between(grid, surface.a.x, surface.b.x, surface.c.x)
    first_z, last_z = _cells_between(grid, surface.a.z, surface.b.z, surface.c.z)
    return first_x, last_x, first_z, last_z


@outlined
@kernel
def is_in_cell(grid: Grid, surface: Surface, x: int, z: int) -> bool:
    """Whether the cell of a point would list a surface."""
    first_x, last_x, first_z, last_z = cell_span(grid, surface)
    column, row = (x + grid.bounds) >> grid.cells.shift, (z + grid.bounds) >> grid.cells.shift
    return first_x <= column <= last_x and first_z <= row <= last_z
