"""Surfaces of moving objects under classic rules, and how such a platform carries what stands on it."""

from quarterstep.collision.classic.grid import CELL_SHIFT, Grid, Link, cell_span, list_number, surface_at
from quarterstep.collision.classic.surfaces import Corner, Surface, derive, priority
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import Entry, f32, kernel, outlined
from quarterstep.numeric.records import F32, I32, Address, Int, Record
from quarterstep.numeric.scalars import truncate16

Row = tuple[float, float, float]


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


@Entry
@kernel
def load_platform(address: int, platforms: int, number: int, capacity: int) -> bool:
    """Add a platform's surfaces to the dynamic lists. False if that would take more than `capacity` links."""
    grid, platform = Grid.at(address, 0), Platform.at(platforms, number)
    bounds = int(grid.bounds)
    rows = _rotation(platform.pitch, platform.yaw, platform.roll)
    for place in range(platform.count):
        model, surface = Surface.at(platform.model, place), Surface.at(grid.dynamics, platform.first + place)
        _place(platform, rows, model.a, surface.a)
        _place(platform, rows, model.b, surface.b)
        _place(platform, rows, model.c, surface.c)
        derive(surface)
        first_x, last_x, first_z, last_z = cell_span(bounds, surface)
        for row in range(first_z, last_z + 1):
            for column in range(first_x, last_x + 1):
                if grid.link_count == capacity:
                    return False
                x, z = (column << CELL_SHIFT) - bounds, (row << CELL_SHIFT) - bounds
                index = grid.static_count + platform.first + place
                _insert(grid, list_number(grid.cells, bounds, surface.kind, x, z), index)
    return True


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
