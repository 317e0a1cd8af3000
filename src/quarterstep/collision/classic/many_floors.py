"""`find_floor` at many points at once.

One search spends most of its time waiting for memory, and on branches that cannot be predicted. So points go in groups,
and each round tries the next listed floor of every point that is still searching, with no branch on what it finds.
"""

from quarterstep.collision.classic.grid import Grid, list_number
from quarterstep.collision.classic.queries import NO_FLOOR, REACH, edge_test, find_floor, first_link, height_of
from quarterstep.collision.classic.surfaces import Kind, Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.primitives import prefetch
from quarterstep.numeric.records import F32, I32, STACK_ROWS, Float, Int, Point, Record

_UNWRAPPED = f32(32767)


class _Search(Record):
    x: I32
    z: I32
    y: F32
    place: I32  # In the fine index: first the number of its list, and then that of the next item to try.
    end: I32


@kernel
def _begin(grid: Grid, points: int, count: int, searches: int, waiting: int) -> int:
    """Start a search for each point, and list those that only static floors can answer. Gives their number."""
    bounds, fine, found = int(grid.bounds), grid.fine, 0
    for row in range(count):
        point, search = Point.at(points, row), _Search.at(searches, row)
        if abs(point.x) < f32(bounds) and abs(point.z) < f32(bounds) and abs(point.y) < _UNWRAPPED:
            x, z = int(point.x), int(point.z)
            number = list_number(fine, bounds, Kind.FLOOR, x, z)
            prefetch(fine.starts + 4 * number)
            search.x, search.y, search.z, search.place = x, f32(int(point.y)), z, number
            Int.at(waiting, found).value = row
            found += 0 if grid.listed and first_link(grid, Kind.FLOOR, x, z) >= 0 else 1
    count, found = found, 0
    for turn in range(count):
        row = Int.at(waiting, turn).value
        search = _Search.at(searches, row)
        place, end = Int.at(fine.starts, search.place).value, Int.at(fine.starts, search.place + 1).value
        prefetch(fine.items + 4 * place)
        search.place, search.end = place, end
        Int.at(waiting, found).value = row
        found += 1 if place < end else 0
    return found


@kernel
def _try_next(grid: Grid, searches: int, waiting: int, count: int, heights: int, indices: int, skip: int) -> int:
    """One round. It leaves in the list the searches that go on, and gives their number."""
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
        Int.at(indices, row).value = index | (hit | ordinary) >> 63
        search.place = place + 1
        Int.at(waiting, left).value = row
        left -= (hit & place + 1 - search.end) >> 63
    return left


@kernel
def find_floors(grid: Grid, points: int, count: int, heights: int, indices: int, skip: int) -> None:
    searches, waiting = _Search.stack(), Int.stack()
    for first in range(0, count, STACK_ROWS):
        end = min(first + STACK_ROWS, count)
        for row in range(first, end):
            Int.at(indices, row).value = -1
        if grid.listed or not grid.platform_count:
            left = _begin(grid, points + 12 * first, end - first, searches, waiting)
            while left:
                left = _try_next(grid, searches, waiting, left, heights + 4 * first, indices + 4 * first, skip)
        for row in range(first, end):
            if Int.at(indices, row).value < 0:  # Whatever is out of the ordinary is left to the plain search.
                point = Point.at(points, row)
                index, height = find_floor(grid, point.x, point.y, point.z, skip, False)
                Float.at(heights, row).value, Int.at(indices, row).value = height, index
