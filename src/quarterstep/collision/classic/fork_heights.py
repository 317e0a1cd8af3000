"""The floor and ceiling queries of the forks, and of the reference within other height limits."""

import math

from quarterstep.collision.classic.dynamic import Platform, place_platform, platforms_meeting
from quarterstep.collision.classic.grid import Grid, Link, first_link, is_in_cell, is_outside, list_number, surface_at
from quarterstep.collision.classic.surfaces import (
    REACH,
    Corner,
    Kind,
    Surface,
    covers,
    entry_priority,
    height_of,
    priority,
)
from quarterstep.collision.rules import RulesRow, Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, f32, inlined, kernel, outlined
from quarterstep.numeric.primitives import LANES, address_in, lowest_bit
from quarterstep.numeric.records import F32, I64, Int, Record
from quarterstep.numeric.scalars import truncate16

_ENDLESS = f32(math.inf)


class _Search(Record):
    """What is sought, and the best that a list has given so far."""

    kind: I64
    x: I64
    y: I64
    z: I64
    skip: I64
    index: I64
    height: F32


@kernel
def _is_inside_rounded(start: Corner, end: Corner, x: int, z: int) -> bool:
    return f32(start.z - z) * f32(end.x - start.x) >= f32(start.x - x) * f32(end.z - start.z)


@inlined
@kernel
def _is_over(rules: RulesRow, search: _Search, surface: Surface) -> bool:
    x, z, a, b, c = search.x, search.z, surface.a, surface.b, surface.c
    if search.kind == Kind.FLOOR and rules.switches & Switch.COOP:
        # Quirk(rounded-floor-edges): the test is in floats, so it never overflows, and a large floor can gain a sliver.
        return _is_inside_rounded(a, b, x, z) and _is_inside_rounded(b, c, x, z) and _is_inside_rounded(c, a, x, z)
    return covers(surface, search.kind, x, z)


@inlined
@kernel
def _is_in_reach(rules: RulesRow, search: _Search, surface: Surface, height: float) -> bool:
    y, limited = f32(search.y), rules.switches & Switch.COOP_FIXES != 0
    if rules.switches & Switch.HACKER:
        if search.kind == Kind.CEILING:
            return y <= surface.upper and y <= height <= rules.highest
        top = f32(search.y + int(rules.floor_reach))
        return surface.lower <= top and rules.lowest < height <= top
    if search.kind == Kind.CEILING:
        return y <= height + REACH and not (limited and height > rules.highest)
    return y >= height - REACH and not (limited and height < rules.lowest)


@outlined
@kernel
def _is_listed_before(grid: Grid, search: _Search, later: int, earlier: int) -> bool:
    """Whether the cell would list a moving surface before one that is loaded earlier.

    It goes before the first entry of a lower priority than it enters with. Where those two priorities differ, that can
    be a third surface, which has gone before the earlier one in the same way.
    """
    switches, first, second = grid.rules.switches, surface_at(grid, earlier), surface_at(grid, later)
    least = priority(first, switches)
    if switches & Switch.COOP_FIXES:
        for number in range(first.owner, second.owner):
            place_platform(address_in(grid), number)
        for index in range(earlier + 1, later):
            other = surface_at(grid, index)
            if other.kind == search.kind and least < entry_priority(other, switches):
                if is_in_cell(grid, other, search.x, search.z):
                    least = min(least, priority(other, switches))
    return least < entry_priority(second, switches)


@kernel
def _consider(grid: Grid, search: _Search, surface: Surface, index: int, in_order: bool) -> None:
    """Take a surface that is over the point, if it is the best yet. Unless `in_order`, they come as they are loaded."""
    rules, height = grid.rules, height_of(surface, search.x, search.z)
    if surface.traits & search.skip or not _is_in_reach(rules, search, surface, height):
        return
    nearest, is_floor = rules.switches & Switch.NEAREST_SURFACE != 0, search.kind == Kind.FLOOR
    if search.index < 0:
        wins = True
    elif nearest and height != search.height:
        wins = (height > search.height) == is_floor
    else:
        if is_floor:
            last_wins = rules.switches & Switch.LAST_EQUAL_FLOOR != 0
        else:  # In HackerSM64 a ceiling at the very height of the point ends the search.
            last_wins = nearest and not (rules.switches & Switch.HACKER and height == f32(search.y))
        wins = last_wins != (not in_order and _is_listed_before(grid, search, index, search.index))
    if wins:
        search.index, search.height = index, height


@kernel
def _search_statics(grid: Grid, search: _Search, none: float) -> None:
    search.index, search.height = -1, none
    number = list_number(grid.fine, grid.bounds, search.kind, search.x, search.z)
    for place in range(Int.at(grid.fine.starts, number).value, Int.at(grid.fine.starts, number + 1).value):
        index = int(Int.at(grid.fine.items, place).value)
        if _is_over(grid.rules, search, Surface.at(grid.statics, index)):
            _consider(grid, search, Surface.at(grid.statics, index), index, True)


@outlined
@kernel
def _search_dynamics(grid: Grid, search: _Search, static: float) -> None:
    """`static` is the height to beat."""
    if grid.listed:
        place = first_link(grid, search.kind, search.x, search.z)
        while place >= 0:
            link = Link.at(grid.links, place)
            if _is_over(grid.rules, search, surface_at(grid, link.surface)):
                _consider(grid, search, surface_at(grid, link.surface), link.surface, True)
            place = int(link.next)
        return
    x, y, z, nearest = f32(search.x), f32(search.y), f32(search.z), grid.rules.switches & Switch.NEAREST_SURFACE
    if search.kind == Kind.FLOOR:
        bottom, top = static if nearest else -_ENDLESS, y + grid.rules.floor_reach
    else:
        bottom, top = y - REACH, static if nearest else _ENDLESS
    for first in range(0, grid.platform_count, LANES):
        lanes = platforms_meeting(grid, first, (x, bottom, z), (x, top, z))
        while lanes:
            number = first + lowest_bit(lanes)
            lanes &= lanes - 1
            place_platform(address_in(grid), number)
            platform = Platform.at(grid.platforms, number)
            for index in range(platform.first, platform.first + platform.count):
                surface = Surface.at(grid.dynamics, index)
                if surface.kind == search.kind and _is_over(grid.rules, search, surface):
                    if is_in_cell(grid, surface, search.x, search.z):
                        _consider(grid, search, surface, grid.static_count + index, False)


@Entry
@kernel
def find_height(
    address: int, kind: int, x: float, y: float, z: float, skip: int, intangible: bool
) -> tuple[int, float]:
    """The id and height of the floor or the ceiling at a point of the `Grid` at `address`; or -1 and the limit."""
    grid, search = Grid.at(address, 0), _Search.at(_Search.stack(), 0)
    switches, is_floor = grid.rules.switches, kind == Kind.FLOOR
    none, hacker = grid.rules.lowest if is_floor else grid.rules.highest, switches & Switch.HACKER != 0
    if not (abs(x) < 2147483648.0 and abs(y) < 2147483648.0 and abs(z) < 2147483648.0):
        return -1, none
    if hacker:
        search.x, search.y, search.z = int(x), int(y), int(z)
    else:
        search.x, search.y, search.z = truncate16(x), truncate16(y), truncate16(z)
    if is_outside(grid, search.x, search.z):
        return -1, none
    tangible_only, whole_y = is_floor and not intangible, search.y
    search.kind = kind
    search.skip = skip | Trait.INTANGIBLE if hacker and tangible_only else skip
    _search_statics(grid, search, none)
    if tangible_only and search.index >= 0 and Surface.at(grid.statics, search.index).traits & Trait.INTANGIBLE:
        search.y = int(search.height - 200.0)
        _search_statics(grid, search, none if switches & Switch.COOP_FIXES else search.height)
        search.y = whole_y
    index, height = search.index, search.height
    search.index, search.height = -1, none
    if grid.platform_count:
        _search_dynamics(grid, search, height)
    moving_wins = hacker if search.height == height else (search.height > height) == is_floor
    return (search.index, search.height) if moving_wins else (index, height)
