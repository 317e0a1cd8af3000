"""Floor, ceiling and wall queries under classic rules: the reference's, and the way in to those of the forks.

`skip` is a mask of traits: a surface that has any of them is not there.

The reference lists the dynamic surfaces in cells on every tick. Here that is done only when many queries will
follow. Otherwise a query searches the platforms whose boxes it meets, for what the lists would have given.
"""

import math

from quarterstep.collision.classic.dynamic import Platform, place_platform, platforms_meeting
from quarterstep.collision.classic.fork_heights import find_height
from quarterstep.collision.classic.fork_walls import find_walls_in_turn
from quarterstep.collision.classic.grid import (
    INDEXED_RADIUS,
    Grid,
    Link,
    Lists,
    first_link,
    is_in_cell,
    is_outside,
    list_number,
    surface_at,
)
from quarterstep.collision.classic.pushes import Push, record_wall, wall_depth
from quarterstep.collision.classic.surfaces import REACH, Kind, Surface, covers, height_of, priority
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, inlined, kernel, outlined
from quarterstep.numeric.primitives import LANES, address_in, lowest_bit
from quarterstep.numeric.records import Int
from quarterstep.numeric.scalars import truncate16

NO_FLOOR = f32(-11000)
NO_CEILING = f32(20000)
NO_WATER = f32(-11000)

_ENDLESS = f32(math.inf)


@inlined
@kernel
def _height_if_hit(surface: Surface, kind: int, x: int, y: int, z: int, skip: int) -> tuple[bool, float]:
    if not covers(surface, kind, x, z) or surface.traits & skip:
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
                    if hit and f32(priority(surface, 0)) > best_rank and is_in_cell(grid, surface, x, z):
                        best, best_height, best_rank = grid.static_count + index, height, f32(priority(surface, 0))
    return best, best_height


@outlined
@kernel
def _first_unlisted(grid: Grid, kind: int, x: int, y: int, z: int, skip: int, static: float) -> tuple[int, float]:
    """What the lists would give, if that beats the height of the static answer. Otherwise it is a loser too."""
    none, up = (NO_FLOOR, 1.0) if kind == Kind.FLOOR else (NO_CEILING, -1.0)
    farthest = static if up * static >= up * none else -up * _ENDLESS
    index, height = _search_platforms(grid, kind, x, y, z, skip, farthest)
    if index >= 0 and f32(priority(surface_at(grid, index), 0)) < up * farthest:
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
def find_floor(grid: Grid, x: float, y: float, z: float, skip: int, intangible: bool) -> tuple[int, float]:
    """The id and height of the floor at a point, or -1 and the lowest height."""
    if grid.rules.switches:
        return find_height(address_in(grid), Kind.FLOOR, x, y, z, skip, intangible)
    # Quirk(parallel-universes): the point wraps at 16 bits, so floors and ceilings repeat every 65536 units.
    ix, iy, iz = truncate16(x), truncate16(y), truncate16(z)
    if is_outside(grid, ix, iz):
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
    """The id and height of the ceiling at a point, or -1 and the highest height."""
    if grid.rules.switches:
        return find_height(address_in(grid), Kind.CEILING, x, y, z, skip, False)
    ix, iy, iz = truncate16(x), truncate16(y), truncate16(z)
    if is_outside(grid, ix, iz) or not abs(y) < 2147483648.0:
        return -1, NO_CEILING
    index, height = _first_static(grid, Kind.CEILING, ix, iy, iz, skip, NO_CEILING)
    moving, moving_height = _first_dynamic(grid, Kind.CEILING, ix, iy, iz, skip, height)
    return (moving, moving_height) if moving_height < height else (index, height)


@inlined
@kernel
def _add_push(push: Push, wall: Surface, index: int, depth: float) -> None:
    # Quirk(wall-overlap-push): every wall of a pass is tested from the same point, so overlaps push twice.
    push.x += wall.nx * depth
    push.z += wall.nz * depth
    record_wall(push, index)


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
                    if hit and is_in_cell(grid, wall, truncate16(x), truncate16(z)):
                        _add_push(push, wall, grid.static_count + index, depth)


@kernel
def find_walls(grid: Grid, push: Push, x: float, y: float, z: float, radius: float, skip: int) -> None:
    """Push a point out of the walls within `radius` of it, and leave the answer in `push`."""
    if grid.rules.switches & Switch.MOVING_POINT:
        find_walls_in_turn(address_in(grid), address_in(push), (x, y, z), radius, skip, (False, 0.0, 0.0), False)
    else:
        find_square_walls(grid, push, x, y, z, radius, skip)


@kernel
def find_square_walls(grid: Grid, push: Push, x: float, y: float, z: float, radius: float, skip: int) -> None:
    """`find_walls` by the reference's test, which sm64coopdx keeps in the air even where its walls are rounded."""
    push.x, push.z, push.count, push.last = x, z, 0, -1
    ix, iz = truncate16(x), truncate16(z)
    if is_outside(grid, ix, iz):
        return
    radius = min(radius, grid.rules.wall_radius)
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
