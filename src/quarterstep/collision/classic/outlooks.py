"""What each fine cell holds, in one number, so that a step can tell at a glance how little it has to ask."""

from enum import IntEnum

from quarterstep.collision.classic.grid import CELL_SHIFT, Grid, Link, cell_number, edge_range, may_reach, surface_at
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import Entry, kernel
from quarterstep.numeric.records import Int


class Outlook(IntEnum):
    """An outlook from 0 up is a floor: the first that every point of the cell finds, with no wall or ceiling about."""

    FLOORS = -1  # No wall or ceiling, but which floor it is depends on the point.
    CLUTTER = -2
    MOVING = -3  # A dynamic surface may be about.


@kernel
def _outlook(grid: Grid, cell: int, x: int, z: int, extent: int) -> int:
    first, last = Int.at(grid.fine.starts, 3 * cell).value, Int.at(grid.fine.starts, 3 * cell + 1).value
    if first == last or last != Int.at(grid.fine.starts, 3 * cell + 3).value:
        return Outlook.CLUTTER
    index = Int.at(grid.fine.items, first).value
    floor = Surface.at(grid.statics, index)
    least = min(edge_range(floor.edge1, x, z, extent)[0], edge_range(floor.edge2, x, z, extent)[0])
    covers = min(least, edge_range(floor.edge3, x, z, extent)[0]) >= 0
    return index if covers and not floor.traits & (Trait.CAMERA_ONLY | Trait.INTANGIBLE) else Outlook.FLOORS


@kernel
def _dynamics_reach(grid: Grid, x: int, z: int, width: int) -> bool:
    for kind in range(3):
        place = int(Int.at(grid.heads, 3 * cell_number(grid.cells, grid.bounds, x, z) + kind).value)
        while place >= 0:
            if may_reach(surface_at(grid, Link.at(grid.links, place).surface), x, z, width):
                return True
            place = int(Link.at(grid.links, place).next)
    return False


@kernel
def _survey_cell(grid: Grid, cell_x: int, cell_z: int, moving: bool, closely: bool) -> None:
    width = 1 << int(grid.fine.shift)
    for z in range(cell_z, cell_z + (1 << CELL_SHIFT), width):
        for x in range(cell_x, cell_x + (1 << CELL_SHIFT), width):
            cell = cell_number(grid.fine, grid.bounds, x, z)
            reached = moving and (not closely or _dynamics_reach(grid, x, z, width))
            Int.at(grid.outlooks, cell).value = Outlook.MOVING if reached else _outlook(grid, cell, x, z, width - 1)


@kernel
def _lists_dynamics(grid: Grid, cell: int) -> bool:
    floors, ceilings = Int.at(grid.heads, 3 * cell).value, Int.at(grid.heads, 3 * cell + 1).value
    return max(max(floors, ceilings), Int.at(grid.heads, 3 * cell + 2).value) >= 0


@Entry
@kernel
def survey(address: int, closely: bool) -> None:
    """Bring a grid's outlooks up to date with its dynamic lists. Any that have never been set must be `MOVING`.

    A cell that lists a dynamic surface is marked whole. Surveying `closely` marks only the fine cells that one can
    reach, which takes longer and holds only if nothing moves again.
    """
    grid = Grid.at(address, 0)
    bounds = int(grid.bounds)
    for z in range(-bounds, bounds, 1 << CELL_SHIFT):
        for x in range(-bounds, bounds, 1 << CELL_SHIFT):
            moving = grid.link_count != 0 and _lists_dynamics(grid, cell_number(grid.cells, bounds, x, z))
            marked = Int.at(grid.outlooks, cell_number(grid.fine, bounds, x, z)).value == Outlook.MOVING
            if moving != marked or (moving and closely):
                _survey_cell(grid, x, z, moving, closely)
