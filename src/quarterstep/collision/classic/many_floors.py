"""`find_floor` at many points at once.

One search spends most of its time waiting for memory, and on branches that cannot be predicted. So points go in groups,
and each pass does one thing for every point that is still searching, with no branch on what it finds. The first floor
to be tried is the one that the cell's summary names, and then come those that the cell lists.
"""

import math

from quarterstep.collision.classic.cell_summary import CellSummary, edge_of
from quarterstep.collision.classic.dynamic import platforms_meeting
from quarterstep.collision.classic.grid import Grid, cell_number, first_link
from quarterstep.collision.classic.queries import NO_FLOOR, find_floor
from quarterstep.collision.classic.surfaces import REACH, Kind, Surface, edge_test, height_of
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.primitives import LANES, address_in, prefetch
from quarterstep.numeric.records import F32, I32, STACK_ROWS, U16, Float, Int, Point, Record

_UNWRAPPED, _ENDLESS = f32(32767), f32(math.inf)
_SUMMARY_SIZE, _POINT_SIZE = CellSummary.dtype.itemsize, Point.dtype.itemsize


class _Floor(Record):
    """A summary begins with two of these."""

    number: U16


class _Search(Record):
    x: I32
    z: I32
    y: F32
    cell: I32
    place: I32  # Of the next item to try in the cell's list,
    end: I32  # and of the end of that.


@kernel
def _mask_if_negative(value: int) -> int:
    return value >> 63


@kernel
def _is_over_platform(grid: Grid, search: _Search) -> bool:
    x, z, lanes = f32(search.x), f32(search.z), 0
    for first in range(0, grid.platform_count, LANES):
        lanes |= platforms_meeting(grid, first, (x, -_ENDLESS, z), (x, search.y + REACH, z))
    return lanes != 0


@kernel
def _begin(grid: Grid, points: int, count: int, searches: int, waiting: int) -> int:
    """Start a search for each point, and list those that only static floors can answer. Gives their number."""
    bounds, found = int(grid.bounds), 0
    doubtful, doubtful_count = Int.stack(), 0
    for row in range(count):
        point, search = Point.at(points, row), _Search.at(searches, row)
        if abs(point.x) < f32(bounds) and abs(point.z) < f32(bounds) and abs(point.y) < _UNWRAPPED:
            x, z = int(point.x), int(point.z)
            cell = cell_number(grid.fine, bounds, x, z)
            prefetch(grid.outlooks + _SUMMARY_SIZE * cell)
            search.x, search.y, search.z, search.cell = x, f32(int(point.y)), z, cell
            Int.at(waiting, found).value = Int.at(doubtful, doubtful_count).value = row
            is_clear = _mask_if_negative(first_link(grid, Kind.FLOOR, x, z)) & 1 if grid.listed else 1
            found += is_clear
            doubtful_count += 1 - is_clear
    for turn in range(doubtful_count):
        Int.at(waiting, found).value = row = Int.at(doubtful, turn).value
        found += 0 if _is_over_platform(grid, _Search.at(searches, row)) else 1
    return found


@kernel
def _try_summaries(grid: Grid, searches: int, waiting: int, count: int, heights: int, indices: int) -> int:
    """Like the other passes, it leaves in the list the searches that go on, and gives their number."""
    left = 0
    for turn in range(count):
        row = Int.at(waiting, turn).value
        search = _Search.at(searches, row)
        x, z, summary = int(search.x), int(search.z), CellSummary.at(grid.outlooks, search.cell)
        floor, edge = int(summary.floor), int(summary.edge)
        beyond = _mask_if_negative(edge_test(edge_of(grid, floor, max(0, edge)), x, z))
        index = int(_Floor.at(address_in(summary), beyond & 1).number)
        height = height_of(Surface.at(grid.statics, index), x, z)
        failed = _mask_if_negative(edge | (0 if search.y >= height - REACH else -1) | (0 if height >= NO_FLOOR else -1))
        Float.at(heights, row).value = height
        Int.at(indices, row).value = index | failed
        Int.at(waiting, left).value = row
        left += failed & 1
    return left


@kernel
def _open_lists(grid: Grid, searches: int, waiting: int, count: int) -> int:
    fine, found = grid.fine, 0
    for turn in range(count):
        row = Int.at(waiting, turn).value
        search = _Search.at(searches, row)
        number = 3 * search.cell + Kind.FLOOR
        place, end = Int.at(fine.starts, number).value, Int.at(fine.starts, number + 1).value
        prefetch(fine.items + 4 * place)
        search.place, search.end = place, end
        Int.at(waiting, found).value = row
        found += 1 if place < end else 0
    return found


@kernel
def _try_next(grid: Grid, searches: int, waiting: int, count: int, heights: int, indices: int, skip: int) -> int:
    items, statics, left = grid.fine.items, grid.statics, 0
    for turn in range(count):
        row = Int.at(waiting, turn).value
        search = _Search.at(searches, row)
        x, z, place = int(search.x), int(search.z), int(search.place)
        index = int(Int.at(items, place).value)
        floor = Surface.at(statics, index)
        height = height_of(floor, x, z)
        # Each of these is negative if the test fails.
        inside = edge_test(floor.edge1, x, z) | edge_test(floor.edge2, x, z) | edge_test(floor.edge3, x, z)
        hit = inside | -(floor.traits & skip) | (0 if search.y >= height - REACH else -1)
        ordinary = -(floor.traits & Trait.INTANGIBLE) | (0 if height >= NO_FLOOR else -1)
        Float.at(heights, row).value = height
        Int.at(indices, row).value = index | _mask_if_negative(hit | ordinary)
        search.place = place + 1
        Int.at(waiting, left).value = row
        left += _mask_if_negative(hit & (place + 1 - search.end)) & 1
    return left


@kernel
def find_floors(grid: Grid, points: int, count: int, heights: int, indices: int, skip: int) -> None:
    searches, waiting = _Search.stack(), Int.stack()
    for first in range(0, count, STACK_ROWS):
        end = min(first + STACK_ROWS, count)
        for row in range(first, end):
            Int.at(indices, row).value = -1
        if grid.listed or not grid.platform_count:
            left = _begin(grid, points + _POINT_SIZE * first, end - first, searches, waiting)
            if skip == Trait.CAMERA_ONLY and grid.static_count:
                left = _try_summaries(grid, searches, waiting, left, heights + 4 * first, indices + 4 * first)
            left = _open_lists(grid, searches, waiting, left)
            while left:
                left = _try_next(grid, searches, waiting, left, heights + 4 * first, indices + 4 * first, skip)
        for row in range(first, end):
            if Int.at(indices, row).value < 0:  # Whatever is out of the ordinary is left to the plain search.
                point = Point.at(points, row)
                index, height = find_floor(grid, point.x, point.y, point.z, skip, False)
                Float.at(heights, row).value, Int.at(indices, row).value = height, index
