"""Surfaces of moving objects under classic rules, and how such a platform carries what stands on it."""

import math

from quarterstep.collision.classic.grid import Grid, Link, cell_span, surface_at
from quarterstep.collision.classic.surfaces import Corner, Kind, Surface, derive, entry_priority, priority
from quarterstep.collision.rules import Switch
from quarterstep.numeric.angles import angle_of, cos, sin
from quarterstep.numeric.kernels import Entry, f32, inlined, kernel, outlined, wide_kernel
from quarterstep.numeric.primitives import LANES, boxes_meeting
from quarterstep.numeric.records import F32, I32, Address, Float, Int, Point, Record
from quarterstep.numeric.scalars import truncate16

Row = tuple[float, float, float]
Rows = tuple[Row, Row, Row]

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
    last_position: Point
    last_scale: Point
    low: Point  # The box round its model.
    high: Point
    bottom: F32  # Of the box round it in the world.
    top: F32
    placed: I32  # Whether its dynamic surfaces are at this pose.


@kernel
def _product(pitch: float, yaw: float, roll: float, hacker: bool) -> float:
    return yaw * roll * pitch if hacker else pitch * yaw * roll


@outlined
@kernel
def _rotation(pitch: int, yaw: int, roll: int, hacker: bool) -> Rows:
    """HackerSM64 multiplies in another order, which rounds differently."""
    sp, cp, sy, cy, sr, cr = sin(pitch), cos(pitch), sin(yaw), cos(yaw), sin(roll), cos(roll)
    return (
        (cy * cr + _product(sp, sy, sr, hacker), -cy * sr + _product(sp, sy, cr, hacker), cp * sy),
        (cp * sr, cp * cr, -sp),
        (-sy * cr + _product(sp, cy, sr, hacker), sy * sr + _product(sp, cy, cr, hacker), cp * cy),
    )


@kernel
def _rotations(platform: Platform, hacker: bool) -> tuple[Rows, Rows]:
    """A tick ago, and now."""
    pitch, yaw, roll = platform.pitch, platform.yaw, platform.roll
    before = _rotation(pitch - platform.pitch_rate, yaw - platform.yaw_rate, roll - platform.roll_rate, hacker)
    return before, _rotation(pitch, yaw, roll, hacker)


@kernel
def _dot(row: Row, x: float, y: float, z: float) -> float:
    return x * row[0] + y * row[1] + z * row[2]


@kernel
def _placed(platform: Platform, row: Row, corner: Corner, offset: float, hacker: bool) -> int:
    scaled = row[0] * platform.scale_x, row[1] * platform.scale_y, row[2] * platform.scale_z
    turned = _dot(scaled, f32(corner.x), f32(corner.y), f32(corner.z))
    return truncate16((f32(truncate16(turned)) if hacker else turned) + offset)


@kernel
def _place(platform: Platform, rows: Rows, model: Corner, world: Corner, hacker: bool) -> None:
    world.x = _placed(platform, rows[0], model, platform.x, hacker)
    world.y = _placed(platform, rows[1], model, platform.y, hacker)
    world.z = _placed(platform, rows[2], model, platform.z, hacker)


@kernel
def _insert(grid: Grid, number: int, index: int, place: int) -> None:
    switches = grid.rules.switches
    rank = entry_priority(surface_at(grid, index), switches)
    before, after = -1, int(Int.at(grid.heads, number).value)
    while after >= 0 and priority(surface_at(grid, Link.at(grid.links, after).surface), switches) >= rank:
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
    rows = _rotation(platform.pitch, platform.yaw, platform.roll, False)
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
    hacker = grid.rules.switches & Switch.HACKER != 0
    rows = _rotation(platform.pitch, platform.yaw, platform.roll, hacker)
    for place in range(platform.count):
        model, surface = Surface.at(platform.model, place), Surface.at(grid.dynamics, platform.first + place)
        surface.type, surface.traits, surface.force = model.type, model.traits, model.force
        surface.owner = number
        _place(platform, rows, model.a, surface.a, hacker)
        _place(platform, rows, model.b, surface.b, hacker)
        _place(platform, rows, model.c, surface.c, hacker)
        derive(surface, grid.rules)
        if surface.kind == Kind.WATER:
            surface.kind = Kind.DEGENERATE  # Only fixed water is ever found.


@Entry
@kernel
def list_dynamics(address: int) -> int:
    """Enter the placed dynamic surfaces in empty lists, and give the number of links. Without `links`, only count."""
    grid, count = Grid.at(address, 0), 0
    for index in range(grid.dynamic_count):
        surface = Surface.at(grid.dynamics, index)
        first_x, last_x, first_z, last_z = cell_span(grid, surface)
        for row in range(first_z, last_z + 1):
            for column in range(first_x, last_x + 1):
                if grid.links:
                    _insert(grid, 3 * (row * grid.cells.side + column) + surface.kind, grid.static_count + index, count)
                count += 1
    return count


@kernel
def _turn(rows: Rows, vector: Row) -> Row:
    x, y, z = vector
    return _dot(rows[0], x, y, z), _dot(rows[1], x, y, z), _dot(rows[2], x, y, z)


@kernel
def _turn_back(rows: Rows, vector: Row) -> Row:
    a, b, c = rows
    return _turn(((a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2])), vector)


@outlined
@kernel
def carry(platform: Platform, x: float, y: float, z: float) -> Row:
    """Where a platform's last motion takes a rider. Its vertical speed is left to the floor query."""
    x += platform.vx
    z += platform.vz
    if platform.pitch_rate == 0 and platform.yaw_rate == 0 and platform.roll_rate == 0:
        return x, y, z
    before, now = _rotations(platform, False)
    dx, dy, dz = _turn(now, _turn_back(before, (x - platform.x, y - platform.y, z - platform.z)))
    return platform.x + dx, platform.y + dy, platform.z + dz


@kernel
def _rescaled(value: float, before: float, now: float) -> float:
    return value / before * now if before != 0.0 else value


@kernel
def carry_by_pose(platform: Platform, point: Row, yaw: int) -> tuple[Row, int]:
    """HackerSM64's way: where a point that was fixed to a platform now is, from its position; and a yaw likewise."""
    before, now = _rotations(platform, True)
    last, scale = platform.last_position, platform.last_scale
    x, y, z = _turn_back(before, (point[0] - last.x, point[1] - last.y, point[2] - last.z))
    own = (
        _rescaled(x, scale.x, platform.scale_x),
        _rescaled(y, scale.y, platform.scale_y),
        _rescaled(z, scale.z, platform.scale_z),
    )
    facing = _turn(now, _turn_back(before, (sin(yaw), 0.0, cos(yaw))))
    return _turn(now, own), angle_of(facing[2], facing[0])
