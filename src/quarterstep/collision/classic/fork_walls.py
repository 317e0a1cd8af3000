"""HackerSM64's wall query and sm64coopdx's rounded one, which test each wall from where the last left the point."""

from quarterstep.collision.classic.dynamic import Platform, place_platform, platforms_meeting
from quarterstep.collision.classic.grid import (
    INDEXED_RADIUS,
    Grid,
    Link,
    Lists,
    cell_number,
    is_in_cell,
    is_outside,
    list_number,
    surface_at,
)
from quarterstep.collision.classic.pushes import Push, Travel, may_push, push_by_face_or_edge, push_from_nearest
from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.collision.rules import Switch
from quarterstep.numeric.kernels import Entry, f32, inlined, kernel, outlined
from quarterstep.numeric.primitives import LANES, address_in, lowest_bit
from quarterstep.numeric.records import F32, I32, I64, Int, Record
from quarterstep.numeric.scalars import truncate16

_CELL_MARGIN = f32(64)  # A cell lists nothing that lies further outside it.
_EDGE_PUSH = 2


class _Query(Record):
    skip: I64
    y: F32
    radius: F32
    travels: I32
    way_x: F32
    way_z: F32
    edge_reach: F32
    touched: I32  # Whether any wall has acted, counted or not.
    cell: I32  # The fine cell that the point has stayed in, or -1.


@outlined
@kernel
def _test_wall(grid: Grid, push: Push, query: _Query, wall: Surface, index: int) -> None:
    if grid.rules.switches & Switch.HACKER:
        acted = push_by_face_or_edge(push, wall, index, query.y, query.radius, query.edge_reach)
        if acted == _EDGE_PUSH:
            query.edge_reach += 0.01
    else:
        travel = query.travels != 0, query.way_x, query.way_z
        acted = int(push_from_nearest(push, wall, index, query.y, query.radius, travel))
    if acted:
        query.touched = True
        if cell_number(grid.fine, grid.bounds, truncate16(push.x), truncate16(push.z)) != query.cell:
            query.cell = -1


@inlined
@kernel
def _try_wall(grid: Grid, push: Push, query: _Query, wall: Surface, index: int) -> None:
    rounded = grid.rules.switches & Switch.ROUNDED_WALLS != 0
    if may_push(wall, (push.x, query.y, push.z), query.radius, rounded) and not wall.traits & query.skip:
        _test_wall(grid, push, query, wall, index)


@kernel
def _pass_statics(grid: Grid, lists: Lists, push: Push, query: _Query, x: int, z: int) -> None:
    number = list_number(lists, grid.bounds, Kind.WALL, x, z)
    query.edge_reach = query.radius - 1.0
    for place in range(Int.at(lists.starts, number).value, Int.at(lists.starts, number + 1).value):
        index = int(Int.at(lists.items, place).value)
        _try_wall(grid, push, query, Surface.at(grid.statics, index), index)


@outlined
@kernel
def _pass_dynamics(grid: Grid, push: Push, query: _Query, x: int, z: int) -> None:
    """The moving walls of the cell whose least corner is (x, z)."""
    query.edge_reach = query.radius - 1.0
    if grid.listed:
        place = int(Int.at(grid.heads, list_number(grid.cells, grid.bounds, Kind.WALL, x, z)).value)
        while place >= 0:
            link = Link.at(grid.links, place)
            _try_wall(grid, push, query, surface_at(grid, link.surface), link.surface)
            place = int(link.next)
        return
    margin, size = _CELL_MARGIN + abs(query.radius), f32(1 << int(grid.cells.shift))
    low, high = (f32(x) - margin, query.y, f32(z) - margin), (f32(x) + size + margin, query.y, f32(z) + size + margin)
    for first in range(0, grid.platform_count, LANES):
        lanes = platforms_meeting(grid, first, low, high)
        while lanes:
            number = first + lowest_bit(lanes)
            lanes &= lanes - 1
            place_platform(address_in(grid), number)
            platform = Platform.at(grid.platforms, number)
            for index in range(platform.first, platform.first + platform.count):
                wall = Surface.at(grid.dynamics, index)
                if wall.kind == Kind.WALL and wall.lower <= query.y <= wall.upper and is_in_cell(grid, wall, x, z):
                    _try_wall(grid, push, query, wall, grid.static_count + index)


@kernel
def _begin(push: Push, query: _Query, x: float, z: float) -> None:
    push.x, push.z = x, z
    push.count, push.last = 0, -1
    push.sum_x = push.sum_z = 0.0
    query.touched = False


@kernel
def _cell_of(grid: Grid, coordinate: float) -> int:
    """HackerSM64's index of a cell. It rounds toward zero, and then wraps."""
    # Quirk(no-walls-at-the-far-bound): past the last cell the index is 0, so the range of cells is empty.
    inside, shift = int(coordinate) + grid.bounds, int(grid.cells.shift)
    return (inside >> shift if inside >= 0 else -(-inside >> shift)) & grid.cells.side - 1


@kernel
def _borders_on_cells(grid: Grid, x: int, z: int) -> bool:
    """Whether the fine cell of a point may also list the walls of nearby cells."""
    size, width = 1 << int(grid.cells.shift), 1 << int(grid.fine.shift)
    return (
        grid.rules.switches & Switch.NEARBY_CELLS != 0
        and min((x + width) & size - 1, (z + width) & size - 1) < 2 * width
    )


@Entry
@kernel
def find_walls_in_turn(
    address: int, answer: int, point: tuple[float, float, float], radius: float, skip: int, travel: Travel, plain: bool
) -> None:
    """Push a point out of the walls of the `Grid` at `address`, and leave the `Push` at `answer`.

    With `plain`, the caller knows that no moving wall is near the point.
    """
    grid, push, query = Grid.at(address, 0), Push.at(answer, 0), _Query.at(_Query.stack(), 0)
    x, query.y, z = point
    query.travels, query.way_x, query.way_z = travel
    query.radius = radius = min(radius, grid.rules.wall_radius)
    query.skip = skip
    _begin(push, query, x, z)
    ix, iz, unwrapped = truncate16(x), truncate16(z), max(abs(x), abs(z)) < 32768.0
    if is_outside(grid, ix, iz) or not radius > -2e9 or (grid.rules.switches & Switch.HACKER and not unwrapped):
        return
    # The fine index shows whether any fixed wall would begin to move the point, but cannot follow it out of its cell.
    clear, query.cell = radius <= INDEXED_RADIUS and unwrapped, cell_number(grid.fine, grid.bounds, ix, iz)
    if clear:
        _pass_statics(grid, grid.fine, push, query, ix, iz)
        clear = not query.touched
        settled = clear or (query.cell >= 0 and not _borders_on_cells(grid, ix, iz))
        if settled and (plain or not grid.platform_count):
            return
        _begin(push, query, x, z)
    shift, reach = int(grid.cells.shift), radius if grid.rules.switches & Switch.NEARBY_CELLS else 0.0
    for column in range(_cell_of(grid, f32(ix) - reach), _cell_of(grid, f32(ix) + reach) + 1):
        for row in range(_cell_of(grid, f32(iz) - reach), _cell_of(grid, f32(iz) + reach) + 1):
            # Quirk(walls-met-again): a wall that lies in several of these cells pushes, and is recorded, in each.
            corner_x, corner_z = (column << shift) - grid.bounds, (row << shift) - grid.bounds
            if grid.platform_count:
                _pass_dynamics(grid, push, query, corner_x, corner_z)
            if query.touched or not clear:
                _pass_statics(grid, grid.cells, push, query, corner_x, corner_z)
