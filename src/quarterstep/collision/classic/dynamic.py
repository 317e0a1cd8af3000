"""Surfaces of moving objects under classic rules, and how such a platform carries what stands on it."""

from quarterstep.collision.classic.grid import (
    CELL_SHIFT,
    REFERENCE_BOUNDS,
    UNLISTED,
    Grid,
    Link,
    cell_span,
    cells_between,
    list_number,
    surface_at,
)
from quarterstep.collision.classic.surfaces import Corner, Kind, Surface, derive, priority
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import Entry, f32, kernel, outlined
from quarterstep.numeric.records import F32, I32, Address, Int, Point, Record
from quarterstep.numeric.scalars import truncate16

Row = tuple[float, float, float]

_ROUNDING = 4  # Units by which a placed corner may stray outside the box that was worked out for it.


class Platform(Record):
    """A moving object's pose, and its motion over the last tick."""

    model: Address  # Its surfaces in its own space.
    first: I32  # The number of its first dynamic surface.
    count: I32
    x: F32
    y: F32
    z: F32
    pitch: I32
    yaw: I32
    roll: I32
    scale_x: F32
    scale_y: F32
    scale_z: F32
    vx: F32
    vz: F32
    pitch_rate: I32
    yaw_rate: I32
    roll_rate: I32
    low: Point  # The box round its model.
    high: Point
    first_x: I32  # The cells that it may reach.
    last_x: I32
    first_z: I32
    last_z: I32
    placed: I32  # Whether its dynamic surfaces are at this pose.


@kernel
def _rotation(pitch: int, yaw: int, roll: int) -> tuple[Row, Row, Row]:
    sp, cp, sy, cy, sr, cr = sin(pitch), cos(pitch), sin(yaw), cos(yaw), sin(roll), cos(roll)
    return (
        (cy * cr + sp * sy * sr, -cy * sr + sp * sy * cr, cp * sy),
        (cp * sr, cp * cr, -sp),
        (-sy * cr + sp * cy * sr, sy * sr + sp * cy * cr, cp * cy),
    )


@kernel
def _dot(row: Row, x: float, y: float, z: float) -> float:
    return x * row[0] + y * row[1] + z * row[2]


@kernel
def _placed(platform: Platform, row: Row, corner: Corner, offset: float) -> int:
    scaled = row[0] * platform.scale_x, row[1] * platform.scale_y, row[2] * platform.scale_z
    return truncate16(_dot(scaled, f32(corner.x), f32(corner.y), f32(corner.z)) + offset)


@kernel
def _place(platform: Platform, rows: tuple[Row, Row, Row], model: Corner, world: Corner) -> None:
    world.x = _placed(platform, rows[0], model, platform.x)
    world.y = _placed(platform, rows[1], model, platform.y)
    world.z = _placed(platform, rows[2], model, platform.z)


@kernel
def _insert(grid: Grid, number: int, index: int) -> None:
    rank = priority(surface_at(grid, index))
    before, after = -1, int(Int.at(grid.heads, number).value)
    while after >= 0 and priority(surface_at(grid, Link.at(grid.links, after).surface)) >= rank:
        before, after = after, int(Link.at(grid.links, after).next)
    link = Link.at(grid.links, grid.link_count)
    link.surface, link.next = index, after
    if before < 0:
        Int.at(grid.heads, number).value = grid.link_count
    else:
        Link.at(grid.links, before).next = grid.link_count
    grid.link_count += 1


@kernel
def _reach(platform: Platform, row: Row, offset: float, bounds: int) -> tuple[int, int]:
    """The first and last cell along an axis that could list any of a platform's surfaces."""
    low = high = offset
    for axis in range(3):
        factor = row[axis] * (platform.scale_x, platform.scale_y, platform.scale_z)[axis]
        first = factor * (platform.low.x, platform.low.y, platform.low.z)[axis]
        second = factor * (platform.high.x, platform.high.y, platform.high.z)[axis]
        low += min(first, second)
        high += max(first, second)
    unwrapped = 24000.0 if bounds == REFERENCE_BOUNDS else 32000.0
    if not -unwrapped < low <= high < unwrapped:
        return 0, (2 * bounds >> CELL_SHIFT) - 1
    return cells_between(bounds, int(low) - _ROUNDING, int(high) + _ROUNDING, int(low))


@kernel
def _unlist_cells(grid: Grid, first_x: int, last_x: int, first_z: int, last_z: int) -> None:
    for row in range(first_z, last_z + 1):
        for number in range(3 * (row * grid.cells.side + first_x), 3 * (row * grid.cells.side + last_x + 1)):
            Int.at(grid.heads, number).value = UNLISTED


@kernel
def unlist_all(grid: Grid) -> None:
    grid.link_count = 0
    _unlist_cells(grid, 0, grid.cells.side - 1, 0, grid.cells.side - 1)


@kernel
def note_move(grid: Grid, platform: Platform) -> None:
    """Say that a platform has a new pose. Its surfaces are placed only when a query comes to a cell that it reaches."""
    _unlist_cells(grid, platform.first_x, platform.last_x, platform.first_z, platform.last_z)
    rows = _rotation(platform.pitch, platform.yaw, platform.roll)
    platform.first_x, platform.last_x = _reach(platform, rows[0], platform.x, grid.bounds)
    platform.first_z, platform.last_z = _reach(platform, rows[2], platform.z, grid.bounds)
    platform.placed = False
    _unlist_cells(grid, platform.first_x, platform.last_x, platform.first_z, platform.last_z)


@Entry
@kernel
def place_platform(address: int, number: int) -> None:
    """Bring a platform's surfaces to its pose, unless they are there."""
    grid = Grid.at(address, 0)
    platform = Platform.at(grid.platforms, number)
    if platform.placed:
        return
    platform.placed = True
    rows = _rotation(platform.pitch, platform.yaw, platform.roll)
    for place in range(platform.count):
        model, surface = Surface.at(platform.model, place), Surface.at(grid.dynamics, platform.first + place)
        surface.type, surface.traits, surface.force = model.type, model.traits, model.force
        surface.owner = number
        _place(platform, rows, model.a, surface.a)
        _place(platform, rows, model.b, surface.b)
        _place(platform, rows, model.c, surface.c)
        derive(surface)


@Entry
@kernel
def list_cell(address: int, x: int, z: int) -> None:
    """Make the dynamic lists of the cell that holds a point inside the bounds."""
    grid = Grid.at(address, 0)
    bounds = int(grid.bounds)
    if grid.link_count + grid.dynamic_count > grid.link_capacity:
        unlist_all(grid)
    floors = list_number(grid.cells, bounds, Kind.FLOOR, x, z)
    for kind in range(3):
        Int.at(grid.heads, floors + kind).value = -1
    column, row = (x + bounds) >> CELL_SHIFT, (z + bounds) >> CELL_SHIFT
    for number in range(grid.platform_count):
        platform = Platform.at(grid.platforms, number)
        if platform.first_x <= column <= platform.last_x and platform.first_z <= row <= platform.last_z:
            place_platform(address, number)
            for index in range(platform.first, platform.first + platform.count):
                surface = Surface.at(grid.dynamics, index)
                first_x, last_x, first_z, last_z = cell_span(bounds, surface)
                if first_x <= column <= last_x and first_z <= row <= last_z:
                    _insert(grid, floors + surface.kind, grid.static_count + index)


@outlined
@kernel
def carry(platform: Platform, x: float, y: float, z: float) -> Row:
    """Where a platform's last motion takes a rider. Its vertical speed is left to the floor query."""
    x += platform.vx
    z += platform.vz
    if platform.pitch_rate == 0 and platform.yaw_rate == 0 and platform.roll_rate == 0:
        return x, y, z
    dx, dy, dz = x - platform.x, y - platform.y, z - platform.z
    a, b, c = _rotation(
        platform.pitch - platform.pitch_rate, platform.yaw - platform.yaw_rate, platform.roll - platform.roll_rate
    )
    own_x = _dot((a[0], b[0], c[0]), dx, dy, dz)
    own_y = _dot((a[1], b[1], c[1]), dx, dy, dz)
    own_z = _dot((a[2], b[2], c[2]), dx, dy, dz)
    a, b, c = _rotation(platform.pitch, platform.yaw, platform.roll)
    return (
        platform.x + _dot(a, own_x, own_y, own_z),
        platform.y + _dot(b, own_x, own_y, own_z),
        platform.z + _dot(c, own_x, own_y, own_z),
    )
