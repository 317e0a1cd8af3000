"""Quicker ways to the queries' answers at a plain point: one that is inside the bounds, with no moving surface near.

Nearly every quarter step ends at one. Its fine cell is found once, for all the queries that the step makes there.
`plain_push` and `plain_ceiling` are only for the reference's rules. The rest hold for the forks too.
"""

import math

from quarterstep.collision.classic.cell_summary import FORK_EDGES, LOWEST_FEELER, NO_EDGE, CellSummary, edge_of
from quarterstep.collision.classic.dynamic import platforms_meeting
from quarterstep.collision.classic.fork_heights import find_height
from quarterstep.collision.classic.grid import Grid, cell_number
from quarterstep.collision.classic.pushes import may_push, wall_depth
from quarterstep.collision.classic.queries import NO_CEILING, NO_FLOOR, first_listed
from quarterstep.collision.classic.surfaces import REACH, Kind, Surface, edge_test, height_of
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, inlined, kernel, outlined
from quarterstep.numeric.primitives import LANES, address_in
from quarterstep.numeric.records import Int

NOT_PLAIN = -1
_ENDLESS = f32(math.inf)


@outlined
@kernel
def _is_clear_of_platforms(grid: Grid, x: float, z: float) -> bool:
    reach = grid.platform_reach
    low, high = (x - reach, -_ENDLESS, z - reach), (x + reach, _ENDLESS, z + reach)
    lanes = 0
    for first in range(0, grid.platform_count, LANES):
        lanes |= platforms_meeting(grid, first, low, high)
    return lanes == 0


@inlined
@kernel
def _is_plain(grid: Grid, summary: CellSummary, x: float, z: float) -> bool:
    return summary.plain != 0 and (not grid.unmarked or _is_clear_of_platforms(grid, x, z))


@inlined
@kernel
def plain_cell(grid: Grid, x: float, z: float) -> int:
    """The number of the fine cell at a point, or `NOT_PLAIN`."""
    if not (abs(x) < f32(grid.bounds) and abs(z) < f32(grid.bounds)):
        return NOT_PLAIN
    cell = cell_number(grid.fine, grid.bounds, int(x), int(z))
    return cell if _is_plain(grid, CellSummary.at(grid.outlooks, cell), x, z) else NOT_PLAIN


@kernel
def is_above_walls(grid: Grid, cell: int, y: float) -> bool:
    """Whether `plain_push` would surely find nothing at this height. It spares a look at the cell's list."""
    return y >= f32(CellSummary.at(grid.outlooks, cell).top) + LOWEST_FEELER


@inlined
@kernel
def plain_push(
    grid: Grid, cell: int, x: float, y: float, z: float, radius: float, skip: int
) -> tuple[float, float, int]:
    """The x, z and last wall of `find_walls` in a plain cell, for a radius that the fine index holds for."""
    place, end = int(Int.at(grid.fine.starts, 3 * cell + Kind.WALL).value), Int.at(grid.fine.starts, 3 * cell + 3).value
    pushed_x, pushed_z, count, last = x, z, 0, -1
    while place < end:
        index = int(Int.at(grid.fine.items, place).value)
        wall = Surface.at(grid.statics, index)
        hit, depth = wall_depth(wall, x, y, z, radius, skip)
        if hit:
            pushed_x, pushed_z = pushed_x + wall.nx * depth, pushed_z + wall.nz * depth
            count, last = count + 1, index if count < 4 else last
        place += 1
    return pushed_x, pushed_z, last


@inlined
@kernel
def is_near_a_wall(grid: Grid, cell: int, point: tuple[float, float, float], radius: float, rounded: bool) -> bool:
    """False only if no wall pushes a point in a plain cell, for a radius that the fine index holds for."""
    for place in range(
        Int.at(grid.fine.starts, 3 * cell + Kind.WALL).value, Int.at(grid.fine.starts, 3 * cell + 3).value
    ):
        if may_push(Surface.at(grid.statics, Int.at(grid.fine.items, place).value), point, radius, rounded):
            return True
    return False


@kernel
def lists_a_ceiling(grid: Grid, cell: int) -> bool:
    starts = grid.fine.starts
    return Int.at(starts, 3 * cell + Kind.CEILING).value < Int.at(starts, 3 * cell + Kind.WALL).value


@inlined
@kernel
def _named_floor(grid: Grid, outlook: CellSummary, edge: int, x: int, z: int) -> tuple[int, float, int]:
    """The floor that a summary names at a point, its height, and the test of the edge that chose it."""
    floor, other = int(outlook.floor), int(outlook.other)
    test = edge_test(edge_of(grid, floor, edge), x, z)
    index = floor if test >= 0 else other
    return index, height_of(Surface.at(grid.statics, index), x, z), test


@outlined
@kernel
def _listed_floor(grid: Grid, cell: int, x: int, y: int, z: int) -> tuple[int, float]:
    if grid.rules.switches:
        outlook = CellSummary.at(grid.outlooks, cell)
        if outlook.edge != NO_EDGE:
            index, height, test = _named_floor(grid, outlook, outlook.edge - FORK_EDGES, x, z)
            if f32(y) >= height - grid.sure_reach and abs(test) >= grid.sure_edge:
                return index, height
        return find_height(address_in(grid), Kind.FLOOR, f32(x), f32(y), f32(z), Trait.CAMERA_ONLY, False)
    index, height = first_listed(grid, 3 * cell + Kind.FLOOR, Kind.FLOOR, x, y, z, Trait.CAMERA_ONLY, NO_FLOOR)
    if index < 0 or Surface.at(grid.statics, index).traits & Trait.INTANGIBLE or height < NO_FLOOR:
        return -1, NO_FLOOR
    return index, height


@inlined
@kernel
def _outlook_floor(grid: Grid, outlook: CellSummary, x: int, y: int, z: int) -> tuple[int, float]:
    if outlook.edge >= 0:
        index, height, _ = _named_floor(grid, outlook, outlook.edge, x, z)
        if f32(y) >= height - REACH and height >= NO_FLOOR:
            return index, height
    return -1, NO_FLOOR


@inlined
@kernel
def _floor_in(grid: Grid, cell: int, x: int, y: int, z: int) -> tuple[int, float]:
    index, height = _outlook_floor(grid, CellSummary.at(grid.outlooks, cell), x, y, z)
    return (index, height) if index >= 0 else _listed_floor(grid, cell, x, y, z)


@inlined
@kernel
def plain_floor(grid: Grid, cell: int, x: float, y: float, z: float) -> tuple[int, float]:
    """The floor at a point in a plain cell. -1 leaves the answer to `find_floor`."""
    return _floor_in(grid, cell, int(x), int(y), int(z)) if abs(y) < grid.open_height else (-1, NO_FLOOR)


@inlined
@kernel
def plain_ceiling(grid: Grid, cell: int, x: float, y: float, z: float) -> tuple[int, float]:
    """What `find_ceiling` gives at a point in a plain cell, whose height fits in 16 bits."""
    number = 3 * cell + Kind.CEILING
    index, height = first_listed(grid, number, Kind.CEILING, int(x), int(y), int(z), Trait.CAMERA_ONLY, NO_CEILING)
    return (-1, NO_CEILING) if height > NO_CEILING else (index, height)


@inlined
@kernel
def stays_well_inside(grid: Grid, x: float, y: float, z: float, travel: float) -> bool:
    """Whether `open_floor` may be asked at a point, and wherever else a step of this length can lead."""
    room = f32(grid.bounds - 1) - travel
    return abs(x) < room and abs(z) < room and abs(y) + travel < grid.open_height - 500.0


@inlined
@kernel
def open_floor(grid: Grid, x: float, y: float, z: float) -> tuple[int, float]:
    """The floor under feet that have no wall near and no ceiling above. -1 leaves the answer to the queries."""
    cell = cell_number(grid.fine, grid.bounds, int(x), int(z))
    outlook = CellSummary.at(grid.outlooks, cell)
    if y > f32(outlook.top) and _is_plain(grid, outlook, x, z):
        floor, height = _floor_in(grid, cell, int(x), int(y), int(z))
        if height > f32(outlook.top):
            return floor, height
    return -1, NO_FLOOR
