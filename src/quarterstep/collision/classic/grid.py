"""The grid of cells that lists surfaces, and the finer index derived from it.

The cells, 1024 units square, decide the answers. A fine cell lists those surfaces of its cell, in the same order,
that a query inside it could hit, so searching it gives the same answer sooner.
"""

from quarterstep.collision.classic.surfaces import Edge, Kind, Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f64, kernel, wide_kernel
from quarterstep.numeric.records import I32, Address, Int, Record
from quarterstep.numeric.scalars import wrap16

CELL_SHIFT = 10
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
    bounds: I32
    static_count: I32
    statics: Address
    cells: Lists
    fine: Lists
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
def cells_between(bounds: int, first: int, second: int, third: int) -> tuple[int, int]:
    """The first and last cell along an axis that list something with these coordinates."""
    low, high = min(first, min(second, third)) + bounds, max(first, max(second, third)) + bounds
    if bounds == REFERENCE_BOUNDS:
        low, high = wrap16(low), wrap16(high)  # Quirk(huge-triangles): from 24576 on, the span wraps.
    # Quirk(cell-borders): the margin is about 50, so a query with a larger radius misses walls in the next cell.
    last = (2 * bounds >> CELL_SHIFT) - 1
    return max(0, (max(0, low) - 50) >> CELL_SHIFT), min(last, (max(0, high) + 49) >> CELL_SHIFT)


@kernel
def cell_span(bounds: int, surface: Surface) -> tuple[int, int, int, int]:
    """The first and last cell along x, and along z, that list a surface. The range can be empty."""
    if surface.kind == Kind.DEGENERATE:
        return 0, -1, 0, -1
    first_x, last_x = cells_between(bounds, surface.a.x, surface.b.x, surface.c.x)
    first_z, last_z = cells_between(bounds, surface.a.z, surface.b.z, surface.c.z)
    return first_x, last_x, first_z, last_z


@kernel
def edge_range(edge: Edge, x: int, z: int, extent: int) -> tuple[int, int]:
    """The least and the greatest of an edge's test over the square from (x, z) to (x + extent, z + extent)."""
    per_x, per_z = int(edge.per_x), int(edge.per_z)
    corner = per_x * x + per_z * z + int(edge.constant)
    low = corner + (min(per_x, 0) + min(per_z, 0)) * extent
    high = corner + (max(per_x, 0) + max(per_z, 0)) * extent
    laps = (low + 0x8000_0000) >> 32
    if laps != (high + 0x8000_0000) >> 32:
        return -0x8000_0000, 0x7FFF_FFFF  # The test wraps inside the square.
    return low - (laps << 32), high - (laps << 32)


@kernel
def _edge_excludes(edge: Edge, sign: int, x: int, z: int, extent: int) -> bool:
    """Whether an edge's test fails at every point of a square."""
    low, high = edge_range(edge, x, z, extent)
    return high < 0 if sign > 0 else low > 0


@wide_kernel
def _wall_may_reach(wall: Surface, x: float, z: float, half: float) -> bool:
    """Whether a wall could be hit from the square around (x, z). Rounding errs toward yes."""
    nx, ny, nz = f64(wall.nx), f64(wall.ny), f64(wall.nz)
    middle, rise = (f64(wall.lower) + wall.upper) / 2.0, abs(f64(wall.upper) - wall.lower) / 2.0
    spread = (abs(nx) + abs(nz)) * half + abs(ny) * rise
    if abs(nx * x + ny * middle + nz * z + wall.offset) > spread + INDEXED_RADIUS + 1.0:
        return False
    if wall.traits & Trait.X_FACING:
        u, u1, u2, u3 = z, f64(wall.a.z), f64(wall.b.z), f64(wall.c.z)
    else:
        u, u1, u2, u3 = x, f64(wall.a.x), f64(wall.b.x), f64(wall.c.x)
    low, high = min(u1, min(u2, u3)), max(u1, max(u2, u3))
    area = abs((u2 - u1) * f64(wall.c.y - wall.a.y) - (u3 - u1) * f64(wall.b.y - wall.a.y))
    # The float32 outline test can pass beyond the tip of a sliver, by its rounding error over the sliver's area.
    error = 1e-6 * (high - low + abs(u - u1) + half) * (2.0 * rise + abs(middle) + 1.0)
    return max(low - u, u - high) * area <= (half + 1.0) * area + 3.0 * error * (high - low + 1.0)


@kernel
def may_reach(surface: Surface, x: int, z: int, width: int) -> bool:
    """Whether a query in the square of a given width, whose least corner is (x, z), could hit a surface."""
    if surface.kind == Kind.WALL:
        return _wall_may_reach(surface, x + width // 2, z + width // 2, width // 2 + 1)
    sign = 1 if surface.kind == Kind.FLOOR else -1
    return not (
        _edge_excludes(surface.edge1, sign, x, z, width - 1)
        or _edge_excludes(surface.edge2, sign, x, z, width - 1)
        or _edge_excludes(surface.edge3, sign, x, z, width - 1)
    )


@kernel
def _note(lists: Lists, number: int, index: int) -> None:
    cursor = Int.at(lists.starts, number + 1)
    if lists.items:
        Int.at(lists.items, cursor.value).value = index
    cursor.value += 1


@kernel
def _note_fine(grid: Grid, index: int, cell_x: int, cell_z: int) -> None:
    """Enter a surface in the fine cells of one cell, skipping whole blocks of them where it can."""
    surface = Surface.at(grid.statics, index)
    width = 1 << int(grid.fine.shift)
    block = max(width, 256)
    for block_z in range(cell_z, cell_z + (1 << CELL_SHIFT), block):
        for block_x in range(cell_x, cell_x + (1 << CELL_SHIFT), block):
            if may_reach(surface, block_x, block_z, block):
                for z in range(block_z, block_z + block, width):
                    for x in range(block_x, block_x + block, width):
                        if may_reach(surface, x, z, width):
                            _note(grid.fine, list_number(grid.fine, grid.bounds, surface.kind, x, z), index)


@Entry
@kernel
def list_statics(address: int, order: int) -> None:
    """Enter the static surfaces in the cells and the fine cells, in the given order.

    This is run twice. Without item arrays it counts list n into starts[n + 1]. With them, and with that entry set to
    where the list begins, it fills them, which leaves the starts right.
    """
    grid = Grid.at(address, 0)
    bounds = int(grid.bounds)
    for place in range(grid.static_count):
        index = int(Int.at(order, place).value)
        surface = Surface.at(grid.statics, index)
        first_x, last_x, first_z, last_z = cell_span(bounds, surface)
        for row in range(first_z, last_z + 1):
            for column in range(first_x, last_x + 1):
                x, z = (column << CELL_SHIFT) - bounds, (row << CELL_SHIFT) - bounds
                _note(grid.cells, list_number(grid.cells, bounds, surface.kind, x, z), index)
                _note_fine(grid, index, x, z)
