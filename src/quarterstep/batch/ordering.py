"""The order in which a thread takes its characters. It changes no result, only the time taken.

The processor predicts a tick's branches from those of the ticks just before, so characters that are doing like things
in like places go together. Their order is known in advance, so their memory is fetched ahead too.
"""

from quarterstep.character.body import Body
from quarterstep.collision.classic.outlooks import Outlook
from quarterstep.collision.classic.shortcuts import NOT_PLAIN, fetch_surroundings, plain_cell
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.primitives import prefetch
from quarterstep.numeric.records import CACHE_LINE, I32, STACK_ROWS, Int, Record

_BODY_SIZE = Body.dtype.itemsize
_FETCH_DISTANCE = 3  # In characters.
_SETTINGS = 1 - Outlook.MOVING
_DOINGS = STACK_ROWS // _SETTINGS


class Turn(Record):
    """One row for each character. All but `taker` are guesses from its last tick, and any of them may be stale."""

    likeness: I32
    cell: I32
    floor: I32
    taker: I32  # Which character has this place in the order.


@kernel
def note_likeness(turn: Turn, body: Body, space: Space) -> None:
    if space.free:
        setting = (body.wall.index >= 0) + 2 * (body.floor.ny < 1.0)
    else:
        turn.cell, turn.floor = plain_cell(space.grid, body.x, body.z), body.floor.index
        outlook = Outlook.MOVING if turn.cell == NOT_PLAIN else Int.at(space.grid.outlooks, turn.cell).value
        setting = max(0, -outlook)
    turn.likeness = setting * _DOINGS + body.action % _DOINGS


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
def fetch_ahead(turns: int, place: int, end: int, bodies: int, space: Space) -> None:
    """Start to bring a later character, and its surroundings, into the cache."""
    if place + _FETCH_DISTANCE < end:
        index = Turn.at(turns, place + _FETCH_DISTANCE).taker
        for offset in range(0, _BODY_SIZE, CACHE_LINE):
            prefetch(bodies + index * _BODY_SIZE + offset)
        if not space.free:
            fetch_surroundings(space.grid, Turn.at(turns, index).cell, Turn.at(turns, index).floor)
