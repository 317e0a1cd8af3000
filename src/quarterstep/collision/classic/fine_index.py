"""Lists the fixed surfaces in their cells, and in the finer index.

The cells decide the answers. A fine cell lists those surfaces of its cell, in the same order, that a query inside it
could hit, so searching it gives the same answer sooner. Where a wall query visits the nearby cells too, the fine cells
along a cell's border also have their walls, in no useful order.
"""

from quarterstep.collision.classic.grid import INDEXED_RADIUS, Grid, Lists, cell_span, list_number
from quarterstep.collision.classic.surfaces import Corner, Edge, Kind, Surface, entry_priority, priority
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f64, kernel, wide_kernel
from quarterstep.numeric.records import Int

_BLOCK = 256  # Fine cells are ruled out in blocks of at least this width.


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


@kernel
def _true_edge(start: Corner, end: Corner, x: int, z: int, extent: int) -> int:
    dx, dz = int(end.x) - int(start.x), int(end.z) - int(start.z)
    return (start.z - z) * dx - (start.x - x) * dz + (max(dz, 0) + max(-dx, 0)) * extent


@kernel
def true_edges(floor: Surface, x: int, z: int, extent: int) -> int:
    """Of a floor's three edge tests without overflow, the least of their greatest values over a square.

    With a negative `extent` the square ends at (x, z), and it is the least of their least values.
    """
    a, b, c = floor.a, floor.b, floor.c
    return min(_true_edge(a, b, x, z, extent), min(_true_edge(b, c, x, z, extent), _true_edge(c, a, x, z, extent)))


@wide_kernel
def _outline_may_reach(wall: Surface, x: float, z: float, half: float) -> bool:
    """For the reference's test, which sees a wall along x or z."""
    if wall.traits & Trait.X_FACING:
        u, u1, u2, u3 = z, f64(wall.a.z), f64(wall.b.z), f64(wall.c.z)
    else:
        u, u1, u2, u3 = x, f64(wall.a.x), f64(wall.b.x), f64(wall.c.x)
    low, high = min(u1, min(u2, u3)), max(u1, max(u2, u3))
    area = abs((u2 - u1) * f64(wall.c.y - wall.a.y) - (u3 - u1) * f64(wall.b.y - wall.a.y))
    # The float32 outline test can pass beyond the tip of a sliver, by its rounding error over the sliver's area.
    heights = abs(f64(wall.upper) - wall.lower) + abs(f64(wall.lower) + wall.upper) / 2.0
    error = 1e-6 * (high - low + abs(u - u1) + half) * (heights + 1.0)
    return max(low - u, u - high) * area <= (half + 1.0) * area + 3.0 * error * (high - low + 1.0)


@wide_kernel
def _stray(wall: Surface, x: float, z: float, half: float) -> float:
    """How far outside a wall rounding can let HackerSM64's test of its face pass. For a sliver there is no limit."""
    a, b, c = wall.a, wall.b, wall.c
    ux, uy, uz = f64(b.x - a.x), f64(b.y - a.y), f64(b.z - a.z)
    vx, vy, vz = f64(c.x - a.x), f64(c.y - a.y), f64(c.z - a.z)
    along = ux * vx + uy * vy + uz * vz
    squared_sine = 1.0 - along * along / ((ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz))
    sides = abs(ux) + abs(uy) + abs(uz) + abs(vx) + abs(vy) + abs(vz)
    lengths = sides + abs(x - a.x) + abs(z - a.z) + 2.0 * half + 10.0
    return 4e-6 * lengths / squared_sine if squared_sine > 2e-5 else 1e9


@wide_kernel
def _has_true_normal(wall: Surface) -> bool:
    """False if the wall is so large that the arithmetic of its normal has overflowed."""
    a, b, c = wall.a, wall.b, wall.c
    first = wall.nx * f64(b.x - a.x) + wall.ny * f64(b.y - a.y) + wall.nz * f64(b.z - a.z)
    second = wall.nx * f64(c.x - a.x) + wall.ny * f64(c.y - a.y) + wall.nz * f64(c.z - a.z)
    return abs(first) + abs(second) < 0.25


@wide_kernel
def _wall_may_reach(wall: Surface, switches: int, x: float, z: float, half: float) -> bool:
    """Whether a wall could be hit from the square around (x, z). Rounding errs toward yes."""
    nx, ny, nz = f64(wall.nx), f64(wall.ny), f64(wall.nz)
    middle, rise = (f64(wall.lower) + wall.upper) / 2.0, abs(f64(wall.upper) - wall.lower) / 2.0
    spread = (abs(nx) + abs(nz)) * half + abs(ny) * rise
    if switches & Switch.MOVING_POINT:
        a, b, c = wall.a, wall.b, wall.c
        beside_x = max(min(a.x, min(b.x, c.x)) - x, x - max(a.x, max(b.x, c.x)))
        beside_z = max(min(a.z, min(b.z, c.z)) - z, z - max(a.z, max(b.z, c.z)))
        stray = _stray(wall, x, z, half) if switches & Switch.HACKER else 0.0
        near = max(beside_x, beside_z) <= half + INDEXED_RADIUS + 1.0 + stray
        if not _has_true_normal(wall):
            return True
    else:
        near = False
    if abs(nx * x + ny * middle + nz * z + wall.offset) > spread + INDEXED_RADIUS + 1.0:
        return False
    return near or (not switches & Switch.HACKER and _outline_may_reach(wall, x, z, half))


@kernel
def may_reach(surface: Surface, switches: int, x: int, z: int, width: int) -> bool:
    """Whether a query in the square of a given width, whose least corner is (x, z), could hit a surface."""
    if surface.kind == Kind.WALL:
        return _wall_may_reach(surface, switches, x + width // 2, z + width // 2, width // 2 + 1)
    if surface.kind == Kind.FLOOR and switches & Switch.COOP:
        return true_edges(surface, x - 1, z - 1, width + 1) >= 0  # Its rounding gains far less than a unit.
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
def _list_in_cells(grid: Grid, order: int) -> None:
    for place in range(grid.static_count):
        index = int(Int.at(order, place).value)
        surface = Surface.at(grid.statics, index)
        first_x, last_x, first_z, last_z = cell_span(grid, surface)
        for row in range(first_z, last_z + 1):
            for cell in range(row * grid.cells.side + first_x, row * grid.cells.side + last_x + 1):
                if surface.kind == Kind.WATER:
                    _note(grid.water, cell, index)
                else:
                    _note(grid.cells, 3 * cell + surface.kind, index)


@kernel
def _insert_in_turn(grid: Grid, start: int, end: int) -> None:
    """Order a list that is in load order, as entering its surfaces one by one does."""
    items, switches = grid.cells.items, grid.rules.switches
    for last in range(start + 1, end):
        index, place = int(Int.at(items, last).value), start
        entering = entry_priority(Surface.at(grid.statics, index), switches)
        while place < last and priority(Surface.at(grid.statics, Int.at(items, place).value), switches) >= entering:
            place += 1
        for later in range(last, place, -1):
            Int.at(items, later).value = Int.at(items, later - 1).value
        Int.at(items, place).value = index


@kernel
def _note_fine(grid: Grid, index: int, column: int, row: int) -> None:
    """Enter a surface in the fine cells of one cell, skipping whole blocks of them where it can."""
    surface, switches = Surface.at(grid.statics, index), grid.rules.switches
    bounds, size, width = int(grid.bounds), 1 << int(grid.cells.shift), 1 << int(grid.fine.shift)
    block = max(width, _BLOCK)
    west, south = column * size - bounds, row * size - bounds
    east, north = west + size, south + size
    if surface.kind == Kind.WALL and switches & Switch.NEARBY_CELLS:
        first_x, last_x, first_z, last_z = cell_span(grid, surface)
        west = max(-bounds, west - width) if column == first_x else west
        east = min(bounds, east + width) if column == last_x else east
        south = max(-bounds, south - width) if row == first_z else south
        north = min(bounds, north + width) if row == last_z else north
    for block_z in range(south, north, block):
        for block_x in range(west, east, block):
            if may_reach(surface, switches, block_x, block_z, block):
                for z in range(block_z, min(block_z + block, north), width):
                    for x in range(block_x, min(block_x + block, east), width):
                        if block == width or may_reach(surface, switches, x, z, width):
                            _note(grid.fine, list_number(grid.fine, bounds, surface.kind, x, z), index)


@Entry
@kernel
def list_statics(address: int, order: int, fine: bool) -> None:
    """Enter the static surfaces in the cells, in the given order; or with `fine`, from the cells in the fine cells.

    Each is run twice. Without item arrays it counts list n into starts[n + 1]. With them, and with that entry set to
    where the list begins, it fills them, which leaves the starts right.
    """
    grid = Grid.at(address, 0)
    cells, side = grid.cells, int(grid.cells.side)
    if not fine:
        _list_in_cells(grid, order)
    for number in range(3 * side * side if cells.items else 0):
        start, end = int(Int.at(cells.starts, number).value), int(Int.at(cells.starts, number + 1).value)
        if fine:
            for place in range(start, end):
                _note_fine(grid, Int.at(cells.items, place).value, number // 3 % side, number // 3 // side)
        elif grid.rules.switches & Switch.COOP_FIXES and number % 3 != Kind.WALL:
            _insert_in_turn(grid, start, end)
