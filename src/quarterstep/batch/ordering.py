"""The order in which a thread takes its characters. It changes no result, only the time taken.

The processor predicts a tick's branches from those of the ticks just before, so characters that are doing like things
in like places go together. Their order is known in advance, so their memory is fetched ahead too.
"""

from quarterstep.collision.classic.cell_summary import NO_EDGE, CellSummary
from quarterstep.collision.classic.grid import Grid
from quarterstep.collision.classic.shortcuts import plain_cell
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.primitives import prefetch
from quarterstep.numeric.records import CACHE_LINE, I32, STACK_ROWS, Int, Record
from quarterstep.state.body import Body

_BODY_SIZE, _INT_SIZE, _OUTLOOK_SIZE, _SURFACE_SIZE = (
    kind.dtype.itemsize for kind in (Body, Int, CellSummary, Surface)
)
_FETCH_DISTANCE = 3  # In characters.
_DOINGS = STACK_ROWS // 2  # Actions that are told apart, both in the open and among clutter.


class Turn(Record):
    """One row for each character. All but `taker` are guesses from its last tick, and any of them may be stale."""

    likeness: I32
    cell: I32
    floor: I32
    listed: I32  # Where its cell's lists begin, or -1 if it has no need of them.
    taker: I32  # Which character has this place in the order.


@kernel
def note_likeness(turn: Turn, body: Body, space: Space) -> None:
    if space.free:
        cluttered = body.wall.index >= 0
    else:
        turn.cell, turn.floor = max(0, plain_cell(space.grid, body.x, body.z)), body.floor.index
        outlook = CellSummary.at(space.grid.outlooks, turn.cell)
        cluttered = (body.y <= f32(outlook.top)) | (outlook.edge == NO_EDGE)
        turn.listed = Int.at(space.grid.fine.starts, 3 * turn.cell).value if cluttered else -1
    turn.likeness = cluttered * _DOINGS + body.action % _DOINGS


@kernel
def sort_turns(turns: int, first: int, end: int) -> None:
    """Order a run of characters by their likeness."""
    places, place = Int.stack(), first
    for likeness in range(STACK_ROWS):
        Int.at(places, likeness).value = 0
    for index in range(first, end):
        Int.at(places, Turn.at(turns, index).likeness).value += 1
    for likeness in range(STACK_ROWS):
        tally = Int.at(places, likeness)
        tally.value, place = place, place + tally.value
    for index in range(first, end):
        tally = Int.at(places, Turn.at(turns, index).likeness)
        Turn.at(turns, tally.value).taker = index
        tally.value += 1


@kernel
def _fetch_surroundings(grid: Grid, turn: Turn) -> None:
    for row in range(-1, 2):
        prefetch(grid.outlooks + (turn.cell + row * grid.fine.side) * _OUTLOOK_SIZE)
    for offset in range(0, _SURFACE_SIZE, CACHE_LINE):
        prefetch(grid.statics + turn.floor * _SURFACE_SIZE + offset)
    if turn.listed >= 0:
        prefetch(grid.fine.starts + 3 * turn.cell * _INT_SIZE)
        prefetch(grid.fine.items + turn.listed * _INT_SIZE)


@kernel
def fetch_ahead(turns: int, place: int, end: int, bodies: int, space: Space) -> None:
    """Start to bring a later character, and its surroundings, into the cache."""
    if place + _FETCH_DISTANCE < end:
        index = Turn.at(turns, place + _FETCH_DISTANCE).taker
        for offset in range(0, _BODY_SIZE, CACHE_LINE):
            prefetch(bodies + index * _BODY_SIZE + offset)
        if not space.free:
            _fetch_surroundings(space.grid, Turn.at(turns, index))
