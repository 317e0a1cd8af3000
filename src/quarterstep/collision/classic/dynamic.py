"""Surfaces of moving objects under classic rules, and how such a platform carries what stands on it."""

import math

from quarterstep.collision.classic.grid import Grid, Link, cell_span, surface_at
from quarterstep.collision.classic.surfaces import Corner, Surface, derive, priority
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import Entry, f32, inlined, kernel, outlined, wide_kernel
from quarterstep.numeric.primitives import LANES, boxes_meeting
from quarterstep.numeric.records import F32, I32, Address, Float, Int, Point, Record
from quarterstep.numeric.scalars import truncate16

Row = tuple[float, float, float]

BOX_GROUP_FLOATS = 6 * LANES

_ROUNDING = f32(16)  # More than a placed corner, a height or a wall's range can stray outside a platform's box.
_UNWRAPPED = f32(32000)  # Corners nearer to the origin than this do not wrap,
_LARGEST_SIZE = f32(8000)  # and nor do the edge tests of a platform that is smaller than this.
_ENDLESS = f32(math.inf)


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
    bottom: F32  # Of the box round it in the world.
    top: F32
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
def _insert(grid: Grid, number: int, index: int, place: int) -> None:
    rank = priority(surface_at(grid, index))
    before, after = -1, int(Int.at(grid.heads, number).value)
    while after >= 0 and priority(surface_at(grid, Link.at(grid.links, after).surface)) >= rank:
        before, after = after, int(Link.at(grid.links, after).next)
    link = Link.at(grid.links, place)
    link.surface, link.next = index, after
    if before < 0:
        Int.at(grid.heads, number).value = place
    else:
        Link.at(grid.links, before).next = place


@kernel
def _extent(platform: Platform, row: Row, offset: float) -> tuple[float, float]:
    """The least and the greatest coordinate of a platform along one of the world's axes."""
    low = high = offset
    for axis in range(3):
        factor = row[axis] * (platform.scale_x, platform.scale_y, platform.scale_z)[axis]
        first = factor * (platform.low.x, platform.low.y, platform.low.z)[axis]
        second = factor * (platform.high.x, platform.high.y, platform.high.z)[axis]
        low += min(first, second)
        high += max(first, second)
    return low, high


@kernel
def _set_box(grid: Grid, number: int, low: Row, high: Row) -> None:
    first = number // LANES * BOX_GROUP_FLOATS + number % LANES
    for axis in range(3):
        Float.at(grid.platform_boxes, first + axis * LANES).value = low[axis]
        Float.at(grid.platform_boxes, first + (3 + axis) * LANES).value = high[axis]


@inlined
@wide_kernel
def platforms_meeting(grid: Grid, first: int, low: Row, high: Row) -> int:
    """A bit for each of the `LANES` platforms from `first` on that a query inside a box could find."""
    lanes = boxes_meeting(grid.platform_boxes + 4 * BOX_GROUP_FLOATS * (first // LANES), low, high)
    return lanes & (1 << min(LANES, grid.platform_count - first)) - 1


@kernel
def note_move(grid: Grid, number: int) -> None:
    """Say that a platform has a new pose. Its surfaces are placed only when a query comes inside its box."""
    platform = Platform.at(grid.platforms, number)
    rows = _rotation(platform.pitch, platform.yaw, platform.roll)
    west, east = _extent(platform, rows[0], platform.x)
    bottom, top = _extent(platform, rows[1], platform.y)
    south, north = _extent(platform, rows[2], platform.z)
    size = max(east - west, max(top - bottom, north - south))
    farthest = max(max(-west, east), max(max(-bottom, top), max(-south, north)))
    # The float32 outline test can pass beyond the tip of a sliver of wall, and the further the longer that is.
    margin = _ROUNDING + size * size / (2.0 * _LARGEST_SIZE)
    low, high = (west - margin, bottom - _ROUNDING, south - margin), (east + margin, top + _ROUNDING, north + margin)
    if not (size < _LARGEST_SIZE and farthest < _UNWRAPPED and math.isfinite(west + bottom + south)):
        low, high = (-_ENDLESS, -_ENDLESS, -_ENDLESS), (_ENDLESS, _ENDLESS, _ENDLESS)
    _set_box(grid, number, low, high)
    platform.bottom, platform.top = low[1], high[1]
    platform.placed = grid.listed = False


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
def list_dynamics(address: int) -> int:
    """Enter the placed dynamic surfaces in empty lists, and give the number of links. Without `links`, only count."""
    grid, count = Grid.at(address, 0), 0
    for index in range(grid.dynamic_count):
        surface = Surface.at(grid.dynamics, index)
        first_x, last_x, first_z, last_z = cell_span(grid.bounds, surface)
        for row in range(first_z, last_z + 1):
            for column in range(first_x, last_x + 1):
                if grid.links:
                    _insert(grid, 3 * (row * grid.cells.side + column) + surface.kind, grid.static_count + index, count)
                count += 1
    return count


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
