"""Water and gas under classic rules: boxes, and HackerSM64's water surfaces."""

import math

from quarterstep.collision.classic.grid import Grid, cell_number, is_outside
from quarterstep.collision.classic.surfaces import Kind, Surface, covers, height_of
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import WATER_BOTTOM, WATER_TOP
from quarterstep.numeric.kernels import Entry, f32, kernel
from quarterstep.numeric.records import F32, I32, Int, Record

_ENDLESS = f32(math.inf)
_FARTHEST = f32(2**31)


class Box(Record):
    """A water or gas box."""

    id: I32
    x1: F32
    z1: F32
    x2: F32
    z2: F32
    level: F32


@kernel
def may_be_wet(grid: Grid, x: float, z: float) -> bool:
    """False only where there is neither water nor gas. It is quicker than asking for each."""
    depth = -1.0  # HackerSM64 truncates the point, which can bring it into a box.
    for index in range(grid.box_count):
        box = Box.at(grid.boxes, index)
        depth = max(depth, min(min(x - box.x1, box.x2 - x), min(z - box.z1, box.z2 - z)))
    return depth > -1.0 or grid.water.items != 0


@kernel
def box_level(grid: Grid, x: float, z: float, gas: bool, edge: float) -> float:
    """The level of the first box of water, or of gas, that a point is inside or within `edge` of."""
    for index in range(grid.box_count):
        box = Box.at(grid.boxes, index)
        fits = box.id >= 50 and box.id % 10 == 0 if gas else box.id < 50
        if fits and box.x1 - edge < x < box.x2 + edge and box.z1 - edge < z < box.z2 + edge:
            return box.level
    return grid.rules.lowest


@kernel
def _height_over(water: Surface, type: int, x: int, z: int) -> tuple[bool, float]:
    """Whether a water surface of a type is over or under a point, whichever way it faces; and its height there."""
    if water.type & 0xFFFF != type or abs(water.ny) < 0.01:
        return False, 0.0
    return covers(water, Kind.FLOOR if water.ny > 0.0 else Kind.CEILING, x, z), height_of(water, x, z)


@kernel
def _surface_level(grid: Grid, x: int, y: int, z: int) -> float:
    """The highest top that is under the next bottom above the point; or the lowest height if there is none."""
    cell, bottom, level = cell_number(grid.water, grid.bounds, x, z), _ENDLESS, grid.rules.lowest
    start, end = Int.at(grid.water.starts, cell).value, Int.at(grid.water.starts, cell + 1).value
    for place in range(start, end):
        found, height = _height_over(
            Surface.at(grid.statics, Int.at(grid.water.items, place).value), WATER_BOTTOM, x, z
        )
        if found and height >= f32(y + int(grid.rules.floor_reach)):
            bottom = height
    # Quirk(bottomless-water): a top with no bottom floods everything under it.
    for place in range(start, end):
        found, height = _height_over(Surface.at(grid.statics, Int.at(grid.water.items, place).value), WATER_TOP, x, z)
        if found and level < height <= bottom:
            level = height
    return f32(int(level))


@Entry
@kernel
def find_level(address: int, x: float, y: float, z: float, gas: bool) -> float:
    """The height of the water, or of the gas, at a point of the `Grid` at `address`; or the lowest height.

    Only HackerSM64's water surfaces depend on y, which is the height of the character's feet.
    """
    grid = Grid.at(address, 0)
    if grid.rules.switches & Switch.HACKER:
        if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST and abs(z) < _FARTHEST):
            return grid.rules.lowest
        x, z = f32(int(x)), f32(int(z))
        if grid.water.items and not gas and not is_outside(grid, int(x), int(z)):
            level = _surface_level(grid, int(x), int(y), int(z))
            if level != grid.rules.lowest:
                return level
    # With HackerSM64's truncation all of these are whole numbers, so half a unit takes in the edges.
    return box_level(grid, x, z, gas, 0.5 if grid.rules.switches & Switch.BOX_EDGES and not gas else 0.0)
