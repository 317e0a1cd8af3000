"""Passing over sleeping objects without reading their rows, which is most of the cost of a large level.

A sleeper that nothing has touched for two ticks comes to rest: until the character has gone a certain distance, its
turn and the search for near objects would change nothing. This only holds where all that can change a row says so with
`disturb`. Python can change any row, so only a batch's worlds have `pool.rests`, and Python's calls clear those.
"""

from quarterstep.numeric.kernels import Entry, f64, sqrt, wide_kernel
from quarterstep.numeric.primitives import prefetch
from quarterstep.numeric.records import CACHE_LINE, I32, Int, Record, address_of
from quarterstep.numeric.vectors import Vec, Vector, clamp, dot, get, get_point, put, sub
from quarterstep.objects.records import SOLID_RANKS, Pool, first_of, head_of, row_at
from quarterstep.objects.slots import offset_of
from quarterstep.state.block import ROW_SIZE
from quarterstep.state.objects import NO_OBJECT, ObjectRow

CHARACTER_REACH = 250  # From its feet. Only a blow of a game's own goes further.

DISTURBED, _DOZING = 0, -1
_STRIDES = 100  # About as far as the character goes in the ticks of one step.
_POSITION, _SCALE, _SOLIDS_PART, _FIELDS_PART = map(offset_of, ("position", "scale", "pose", "tags"))
_FAR = f64(1_000_000)
_LONGEST_JOURNEY = 1 << 30
_ENDLESS_JOURNEY = (1 << 31) - 1  # It outlasts every rest, and the next step begins a new one.


class Journey(Record):
    """How far the character has gone since the rests were cleared. A `Rest` for each row follows this."""

    travelled: I32  # Never less than it really has. It comes first.
    room: I32
    last: Vector


class Rest(Record):
    until: I32  # The object rests while `travelled` is less than this.
    next: I32  # As in its row, while it rests.
    reached: I32  # The character cannot have come to it while `travelled` is less than this.


RESTS_START = Journey.dtype.itemsize


class Rests:
    """The memory for one world."""

    __slots__ = ("_words", "address")

    def __init__(self, rows: int) -> None:
        self._words = Int.zeros((RESTS_START + rows * Rest.dtype.itemsize) // Int.dtype.itemsize)
        self.address = address_of(self._words)
        self.clear()

    def clear(self) -> None:
        self._words[0] = _ENDLESS_JOURNEY


@wide_kernel
def rest_of(pool: Pool, number: int) -> Rest:
    return Rest.at(pool.rests + RESTS_START, number)


@wide_kernel
def is_resting(pool: Pool, number: int) -> bool:
    return pool.rests != 0 and Journey.at(pool.rests, 0).travelled < rest_of(pool, number).until


@wide_kernel
def rests_beyond(pool: Pool, number: int, distance: float) -> bool:
    """Whether an object rests, and is surely further than this from where the character was last seen."""
    return is_resting(pool, number) and rest_of(pool, number).reached - Journey.at(pool.rests, 0).travelled > distance


@wide_kernel
def disturb(pool: Pool, number: int) -> None:
    """Say that a row may be about to change."""
    if pool.rests:
        rest_of(pool, number).until = DISTURBED


@wide_kernel
def travel(pool: Pool, point: Vec) -> None:
    """This comes before any `is_resting` or `doze`, with the point from which the character's distance is taken."""
    if not pool.rests:
        return
    journey, head = Journey.at(pool.rests, 0), head_of(pool)
    step = sub(point, get(journey.last))
    length = sqrt(dot(step, step))
    put(journey.last, point)
    if length < _FAR and journey.travelled < _LONGEST_JOURNEY and journey.room == head.world.room:
        journey.travelled += int(length) + 1 if length else 0
        return
    journey.travelled = 0
    journey.room = head.world.room
    for number in range(head.table.used):
        rest_of(pool, number).until = DISTURBED


@wide_kernel
def _fetch(first: int, end: int) -> None:
    for line in range(first - first % CACHE_LINE, end, CACHE_LINE):
        prefetch(line)


@Entry
@wide_kernel
def fetch_rows(address: int) -> None:
    """Start to bring what a tick reads into the cache. Asking for all at once is quicker."""
    pool = Pool.at(address, 0)
    _fetch(pool.head, pool.rows)
    soon = Journey.at(pool.rests, 0).travelled + _STRIDES
    for number in range(head_of(pool).table.used):
        if rest_of(pool, number).until <= soon:
            row = pool.rows + number * ROW_SIZE
            _fetch(row, row + _SOLIDS_PART)
            _fetch(row + _FIELDS_PART, row + _FIELDS_PART + 1)
    for rank in range(SOLID_RANKS):
        number = first_of(pool, rank)
        while number != NO_OBJECT:
            row = pool.rows + number * ROW_SIZE
            prefetch(row + _POSITION)
            _fetch(row + _SCALE, row + _FIELDS_PART)
            number = int(rest_of(pool, number).next if is_resting(pool, number) else row_at(pool, number).next)


@wide_kernel
def hitbox_reach(row: ObjectRow) -> float:
    """No part of its hitbox is further than this from its position."""
    return f64(row.hitbox.radius) + f64(row.hitbox.height) + abs(f64(row.hitbox_drop))


@wide_kernel
def doze(pool: Pool, number: int, row: ObjectRow, wake_range: float) -> None:
    """An object has slept through its turn."""
    if not pool.rests:
        return
    rest, journey = rest_of(pool, number), Journey.at(pool.rests, 0)
    changes_asleep = row.intangible > 0 or row.attached_to != 0
    if rest.until == DISTURBED or changes_asleep or journey.travelled >= _LONGEST_JOURNEY:
        rest.until = _DOZING
        return
    limit = max(wake_range, CHARACTER_REACH + hitbox_reach(row)) if row.interact_type else wake_range
    gap = sub(get_point(row.position), get(journey.last))
    distance = sqrt(dot(gap, gap))
    spare = distance - limit - 1.0 if limit else _FAR
    rest.until = journey.travelled + int(min(spare, _FAR)) if spare >= 1.0 else _DOZING
    rest.next = row.next
    rest.reached = journey.travelled + int(clamp(distance, 0.0, _FAR))
