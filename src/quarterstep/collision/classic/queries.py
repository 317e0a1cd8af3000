"""Floor, ceiling, wall, water and gas queries under classic rules.

`skip` is a mask of traits: a surface that has any of them is not there.

The reference lists the dynamic surfaces in cells on every tick. Here that is done only when many queries will
follow. Otherwise a query searches the platforms whose boxes it meets, for what the lists would have given.
"""

import math

from quarterstep.collision.classic.dynamic import Platform, place_platform, platforms_meeting
from quarterstep.collision.classic.grid import (
    CELL_SHIFT,
    INDEXED_RADIUS,
    Grid,
    Link,
    Lists,
    cell_span,
    list_number,
    surface_at,
)
from quarterstep.collision.classic.surfaces import Edge, Kind, Surface, priority
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, inlined, kernel, outlined
from quarterstep.numeric.primitives import LANES, address_in, lowest_bit
from quarterstep.numeric.records import F32, I32, Int, Record
from quarterstep.numeric.scalars import truncate16, wrap32

NO_FLOOR = f32(-11000)
NO_CEILING = f32(20000)
NO_WATER = f32(-11000)
REACH = f32(78)  # How far on the wrong side of a floor or ceiling a point still finds it.
MAX_RADIUS = f32(200)

_ENDLESS = f32(math.inf)


class Box(Record):
    """A water or gas box."""

    id: I32
    x1: F32
    z1: F32
    x2: F32
    z2: F32
    level: F32


class Push(Record):
    """The answer of a wall query."""

    x: F32
    z: F32
    count: I32
    wall0: I32
    wall1: I32
    wall2: I32
    wall3: I32
    last: I32  # The last wall recorded, or -1.


@kernel
def edge_test(edge: Edge, x: int, z: int) -> int:
    return wrap32(int(edge.per_x) * x + int(edge.per_z) * z + int(edge.constant))


@kernel
def height_of(surface: Surface, x: int, z: int) -> float:
    # Quirk(stair-stepped-slopes): the height is taken at the truncated point.
    return -(f32(x) * surface.nx + surface.nz * f32(z) + surface.offset) / surface.ny


@inlined
@kernel
def _height_if_hit(surface: Surface, kind: int, x: int, y: int, z: int, skip: int) -> tuple[bool, float]:
    first, second = edge_test(surface.edge1, x, z), edge_test(surface.edge2, x, z)
    third = edge_test(surface.edge3, x, z)
    outside = (first | second | third) < 0 if kind == Kind.FLOOR else (-first | -second | -third) < 0
    if outside or surface.traits & skip:
        return False, 0.0
    height = height_of(surface, x, z)
    return (f32(y) >= height - REACH if kind == Kind.FLOOR else f32(y) <= height + REACH), height


@inlined
@kernel
def first_listed(
    grid: Grid, number: int, kind: int, x: int, y: int, z: int, skip: int, none: float
) -> tuple[int, float]:
    """The first floor or ceiling of a fine list that a point finds."""
    place, end = int(Int.at(grid.fine.starts, number).value), int(Int.at(grid.fine.starts, number + 1).value)
    while place < end:
        index = int(Int.at(grid.fine.items, place).value)
        hit, height = _height_if_hit(Surface.at(grid.statics, index), kind, x, y, z, skip)
        if hit:
            return index, height
        place += 1
    return -1, none


@inlined
@kernel
def _first_static(grid: Grid, kind: int, x: int, y: int, z: int, skip: int, none: float) -> tuple[int, float]:
    return first_listed(grid, list_number(grid.fine, grid.bounds, kind, x, z), kind, x, y, z, skip, none)


@kernel
def first_link(grid: Grid, kind: int, x: int, z: int) -> int:
    return Int.at(grid.heads, list_number(grid.cells, grid.bounds, kind, x, z)).value


@outlined
@kernel
def _is_in_cell(grid: Grid, surface: Surface, x: int, z: int) -> bool:
    """Whether the cell of a point would list a surface."""
    first_x, last_x, first_z, last_z = cell_span(grid.bounds, surface)
    column, row = (x + grid.bounds) >> CELL_SHIFT, (z + grid.bounds) >> CELL_SHIFT
    return first_x <= column <= last_x and first_z <= row <= last_z


@outlined
@kernel
def _search_platforms(grid: Grid, kind: int, x: int, y: int, z: int, skip: int, farthest: float) -> tuple[int, float]:
    """The floor or ceiling that would be listed first, of the platforms between a point and the height `farthest`."""
    bottom, top = (farthest, f32(y) + REACH) if kind == Kind.FLOOR else (f32(y) - REACH, farthest)
    best, best_height, best_rank = -1, 0.0, -_ENDLESS
    for first in range(0, grid.platform_count, LANES):
        lanes = platforms_meeting(grid, first, (f32(x), bottom, f32(z)), (f32(x), top, f32(z)))
        while lanes:
            number = first + lowest_bit(lanes)
            lanes &= lanes - 1
            platform = Platform.at(grid.platforms, number)
            if (platform.top if kind == Kind.FLOOR else -platform.bottom) < best_rank:
                continue
            place_platform(address_in(grid), number)
            for index in range(platform.first, platform.first + platform.count):
                surface = Surface.at(grid.dynamics, index)
                if surface.kind == kind:
                    hit, height = _height_if_hit(surface, kind, x, y, z, skip)
                    if hit and f32(priority(surface)) > best_rank and _is_in_cell(grid, surface, x, z):
                        best, best_height, best_rank = grid.static_count + index, height, f32(priority(surface))
    return best, best_height


@outlined
@kernel
def _first_unlisted(grid: Grid, kind: int, x: int, y: int, z: int, skip: int, static: float) -> tuple[int, float]:
    """What the lists would give, if that beats the height of the static answer. Otherwise it is a loser too."""
    none, up = (NO_FLOOR, 1.0) if kind == Kind.FLOOR else (NO_CEILING, -1.0)
    farthest = static if up * static >= up * none else -up * _ENDLESS
    index, height = _search_platforms(grid, kind, x, y, z, skip, farthest)
    if index >= 0 and f32(priority(surface_at(grid, index))) < up * farthest:
        # A platform beyond the static surface cannot win, but it may come first in the list and hide this one.
        index, height = _search_platforms(grid, kind, x, y, z, skip, -up * _ENDLESS)
    return index, height if index >= 0 else none


@inlined
@kernel
def _first_dynamic(grid: Grid, kind: int, x: int, y: int, z: int, skip: int, static: float) -> tuple[int, float]:
    """The dynamic floor or ceiling that competes with a static one at the height `static`."""
    none = NO_FLOOR if kind == Kind.FLOOR else NO_CEILING
    if grid.platform_count == 0:
        return -1, none
    if not grid.listed:
        return _first_unlisted(grid, kind, x, y, z, skip, static)
    place = first_link(grid, kind, x, z)
    while place >= 0:
        link = Link.at(grid.links, place)
        hit, height = _height_if_hit(surface_at(grid, link.surface), kind, x, y, z, skip)
        if hit:
            return int(link.surface), height
        place = int(link.next)
    return -1, none


@kernel
def _outside(grid: Grid, x: int, z: int) -> bool:
    return max(abs(x), abs(z)) >= grid.bounds


@kernel
def find_floor(grid: Grid, x: float, y: float, z: float, skip: int, intangible: bool) -> tuple[int, float]:
    """The id and height of the floor at a point, or -1 and `NO_FLOOR`."""
    return inline_floor(grid, x, y, z, skip, intangible)


@inlined
@kernel
def inline_floor(grid: Grid, x: float, y: float, z: float, skip: int, intangible: bool) -> tuple[int, float]:
    """`find_floor`, for a loop that does nothing else."""
    # Quirk(parallel-universes): the point wraps at 16 bits, so floors and ceilings repeat every 65536 units.
    ix, iy, iz = truncate16(x), truncate16(y), truncate16(z)
    if _outside(grid, ix, iz):
        return -1, NO_FLOOR
    index, height = _first_static(grid, Kind.FLOOR, ix, iy, iz, skip, NO_FLOOR)
    if index >= 0 and not intangible and Surface.at(grid.statics, index).traits & Trait.INTANGIBLE:
        # Quirk(intangible-over-nothing): with nothing below, the height stays although there is no surface.
        index, height = _first_static(grid, Kind.FLOOR, ix, int(height - 200.0), iz, skip, height)
    moving, moving_height = _first_dynamic(grid, Kind.FLOOR, ix, iy, iz, skip, height)
    # Quirk(height-limits): "none" competes too, so it beats a static floor below -11000.
    return (moving, moving_height) if moving_height > height else (index, height)


@kernel
def find_ceiling(grid: Grid, x: float, y: float, z: float, skip: int) -> tuple[int, float]:
    """The id and height of the ceiling at a point, or -1 and `NO_CEILING`."""
    ix, iy, iz = truncate16(x), truncate16(y), truncate16(z)
    if _outside(grid, ix, iz) or not abs(y) < 2147483648.0:
        return -1, NO_CEILING
    index, height = _first_static(grid, Kind.CEILING, ix, iy, iz, skip, NO_CEILING)
    moving, moving_height = _first_dynamic(grid, Kind.CEILING, ix, iy, iz, skip, height)
    return (moving, moving_height) if moving_height < height else (index, height)


@inlined
@kernel
def _within_outline(wall: Surface, x: float, y: float, z: float) -> bool:
    # Quirk(seam-gaps): float tests, along different axes, let a point miss both walls at a seam or hit both.
    if wall.traits & Trait.X_FACING:
        u, u1, u2, u3, facing = -z, f32(-wall.a.z), f32(-wall.b.z), f32(-wall.c.z), wall.nx
    else:
        u, u1, u2, u3, facing = x, f32(wall.a.x), f32(wall.b.x), f32(wall.c.x), wall.nz
    y1, y2, y3 = f32(wall.a.y), f32(wall.b.y), f32(wall.c.y)
    first = (y1 - y) * (u2 - u1) - (u1 - u) * (y2 - y1)
    second = (y2 - y) * (u3 - u2) - (u2 - u) * (y3 - y2)
    third = (y3 - y) * (u1 - u3) - (u3 - u) * (y1 - y3)
    if facing > 0.0:
        return first <= 0.0 and second <= 0.0 and third <= 0.0
    return first >= 0.0 and second >= 0.0 and third >= 0.0


@inlined
@kernel
def wall_depth(wall: Surface, x: float, y: float, z: float, radius: float, skip: int) -> tuple[bool, float]:
    """Whether a wall pushes a point, and how far along its normal."""
    if not wall.lower <= y <= wall.upper:
        return False, 0.0
    distance = wall.nx * x + wall.ny * y + wall.nz * z + wall.offset
    if not abs(distance) <= radius or wall.traits & skip:
        return False, 0.0
    return _within_outline(wall, x, y, z), radius - distance


@inlined
@kernel
def _add_push(push: Push, wall: Surface, index: int, depth: float) -> None:
    # Quirk(wall-overlap-push): every wall of a pass is tested from the same point, so overlaps push twice.
    push.x += wall.nx * depth
    push.z += wall.nz * depth
    push.count += 1
    if push.count > 4:
        return  # Quirk(four-wall-limit): later walls push but are not recorded.
    push.last = index
    if push.count == 1:
        push.wall0 = index
    elif push.count == 2:
        push.wall1 = index
    elif push.count == 3:
        push.wall2 = index
    else:
        push.wall3 = index


@inlined
@kernel
def _try_wall(push: Push, wall: Surface, index: int, x: float, y: float, z: float, radius: float, skip: int) -> None:
    hit, depth = wall_depth(wall, x, y, z, radius, skip)
    if hit:
        _add_push(push, wall, index, depth)


@kernel
def _static_walls(grid: Grid, lists: Lists, push: Push, number: int, y: float, radius: float, skip: int) -> None:
    x, z = push.x, push.z
    place, end = int(Int.at(lists.starts, number).value), int(Int.at(lists.starts, number + 1).value)
    while place < end:
        index = int(Int.at(lists.items, place).value)
        _try_wall(push, Surface.at(grid.statics, index), index, x, y, z, radius, skip)
        place += 1


@outlined
@kernel
def _unlisted_walls(grid: Grid, push: Push, y: float, radius: float, skip: int) -> None:
    x, z = push.x, push.z
    # A wall's outline is tested along x or z, which may be at 45 degrees to its normal.
    reach = 1.5 * radius if max(abs(x), abs(z)) < 32768.0 else _ENDLESS
    for first in range(0, grid.platform_count, LANES):
        lanes = platforms_meeting(grid, first, (x - reach, y, z - reach), (x + reach, y, z + reach))
        while lanes:
            number = first + lowest_bit(lanes)
            lanes &= lanes - 1
            place_platform(address_in(grid), number)
            platform = Platform.at(grid.platforms, number)
            for index in range(platform.first, platform.first + platform.count):
                wall = Surface.at(grid.dynamics, index)
                if wall.kind == Kind.WALL:
                    hit, depth = wall_depth(wall, x, y, z, radius, skip)
                    if hit and _is_in_cell(grid, wall, truncate16(x), truncate16(z)):
                        _add_push(push, wall, grid.static_count + index, depth)


@kernel
def find_walls(grid: Grid, push: Push, x: float, y: float, z: float, radius: float, skip: int) -> None:
    """Push a point out of the walls within `radius` of it, and leave the answer in `push`."""
    push.x, push.z, push.count, push.last = x, z, 0, -1
    ix, iz = truncate16(x), truncate16(z)
    if _outside(grid, ix, iz):
        return
    radius = min(radius, MAX_RADIUS)
    if grid.platform_count and not grid.listed:
        _unlisted_walls(grid, push, y, radius, skip)
    place = first_link(grid, Kind.WALL, ix, iz) if grid.listed else -1
    while place >= 0:
        link = Link.at(grid.links, place)
        _try_wall(push, surface_at(grid, link.surface), link.surface, x, y, z, radius, skip)
        place = int(link.next)
    # The fine index only holds for a point that is really in its cell: not pushed, and not wrapped.
    indexed = radius <= INDEXED_RADIUS and push.count == 0 and max(abs(x), abs(z)) < 32768.0
    lists = grid.fine if indexed else grid.cells
    _static_walls(grid, lists, push, list_number(lists, grid.bounds, Kind.WALL, ix, iz), y, radius, skip)


@kernel
def may_be_in_a_box(grid: Grid, x: float, z: float) -> bool:
    """False only where there is neither water nor gas. It is quicker than asking for each."""
    depth = 0.0
    for index in range(grid.box_count):
        box = Box.at(grid.boxes, index)
        depth = max(depth, min(min(x - box.x1, box.x2 - x), min(z - box.z1, box.z2 - z)))
    return depth > 0.0


@kernel
def find_level(grid: Grid, x: float, z: float, gas: bool) -> float:
    """The height of the water, or of the gas, at a point; `NO_WATER` if there is none."""
    for index in range(grid.box_count):
        box = Box.at(grid.boxes, index)
        fits = box.id >= 50 and box.id % 10 == 0 if gas else box.id < 50
        if fits and box.x1 < x < box.x2 and box.z1 < z < box.z2:
            return box.level
    return NO_WATER
