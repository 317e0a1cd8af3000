"""The loop over a batch's whole worlds. This is written in the subset, and is only ever compiled."""

from collections.abc import Iterator
from operator import methodcaller

from quarterstep.batch.kernels import Feed, Outcome, Rollout, Stick
from quarterstep.collision.space import Space
from quarterstep.numeric.records import I16, I32, I64, Address, Int, Record
from quarterstep.numeric.vectors import Vector
from quarterstep.objects.resting import fetch_rows
from quarterstep.state.block import ROWS_START
from quarterstep.state.body import Body, Happened
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.world import EventRow
from quarterstep.world.character_frame import feet_of
from quarterstep.world.compiled.driver import finish_tick
from quarterstep.world.compiled.intrinsics import address_of, context, instruction, python
from quarterstep.world.compiled.records import Beside
from quarterstep.world.compiled.rows import head, pool
from quarterstep.world.compiled.runtime import MOST_TURNS
from quarterstep.world.compiled.twin import BRIDGE
from quarterstep.world.solids import follow_movers
from quarterstep.world.tick import begin_tick
from quarterstep.world.tick_record import Tick

INTS_WRAP = True
LOG_ROWS = 4096

# The methods of a `Worker` that this calls.
_TAKE_SETTING, _LAY_OUT_SOLIDS = methodcaller("take_setting"), methodcaller("lay_out_solids")
_TAKE_EVENTS, _EMPTY_LOG = methodcaller("take_events"), methodcaller("empty_log")
_COPY = "call i8 @copy(i64 {}, i64 {}, i64 {})"
_BODY_SIZE = Body.dtype.itemsize


class Seat(Record):
    """One world of a batch."""

    beside: Beside  # It comes first, so that the seat's address is also its own.
    block: Address
    capacity: I64
    rests: Address
    setting: I64  # Worlds with the same number have the same terrain, start and tuning.
    warp_leaves: I64  # Whether a pending warp leads to another level.
    left: I64  # Whether it has come to a warp to another level.
    level: I64  # Its number among the batch's.


class Job(Record):
    """A loop over some of one level's worlds: those in `order` from the place `ticket` up to `end`."""

    ticket: I64  # It comes first, so that the job's address is also its own.
    end: I64
    stopped: I64  # By an error on some thread.
    seats: Address
    order: Address
    rollout: Address
    argument: Address  # For the loop's own use.


class Buttons(Record):
    """With those of the game's own."""

    bits: I16


class Logged(Record):
    """One of the character's own events."""

    world: I32
    tick: I32
    code: I32
    value: I32
    setting: I32


class Log(Record):
    rows: Address  # Room for `LOG_ROWS`.
    count: I64


def job() -> Job:
    return Job.at(context().job, 0)


def entered_worlds() -> Iterator[tuple[Seat, int]]:
    """Enter, one by one, those of the job's worlds that no other thread has taken."""
    ticket = instruction("ptr", "inttoptr i64 {} to ptr", context().job)
    while (place := instruction("i64", "atomicrmw add ptr {}, i64 1 monotonic", ticket)) < job().end:
        if not job().stopped:
            index = Int.at(job().order, place).value
            seat = Seat.at(job().seats, index)
            _enter(seat, index)
            yield seat, index


def roll(_: int) -> None:
    """Take each world through all the ticks before the next, so that it stays in the cache."""
    for seat, index in entered_worlds():
        run_ticks(seat, index)


def run_ticks(seat: Seat, index: int) -> None:
    """Those of the job's rollout, in the world that has been entered."""
    rollout = Rollout.at(job().rollout, 0)
    outcome, number = Outcome.at(rollout.outcomes, index), rollout.first
    if number == 0:
        outcome.died_at = -1
    while number < rollout.end:
        warp = head().world.warp
        if warp.pending and warp.ticks == 0 and seat.warp_leaves:
            seat.left = True
        if not seat.left:
            _tick(rollout, number, index)
            if Tick.at(context().tick, 0).happened & Happened.DIED and outcome.died_at < 0:
                outcome.died_at = number
        if rollout.track:
            point = Vector.at(rollout.track, number * rollout.count + index)
            point.x, point.y, point.z = feet_of.call(pool().head, Space.at(pool().space, 0).free != 0)
        number += 1
    instruction("i8", _COPY, rollout.bodies + index * _BODY_SIZE, pool().head, _BODY_SIZE)


def _enter(seat: Seat, index: int) -> None:
    """What restoring a snapshot does, but with no copy."""
    here, objects = context(), pool()
    here.beside, here.world, here.bound = address_of(seat), index, False
    if seat.setting != here.setting or seat.capacity > here.row_room:
        python(_TAKE_SETTING, BRIDGE)
    objects.head, objects.rows, objects.row_capacity = seat.block, seat.block + ROWS_START, seat.capacity
    objects.rests = seat.rests
    objects.box_count = -1
    fetch_rows.call(here.tick)
    if follow_movers.call(here.tick, True):
        python(_LAY_OUT_SOLIDS, BRIDGE)


def _row_of(feed: Feed, number: int, index: int) -> int:
    return number * feed.per_tick + index * feed.per_character


def _tick(rollout: Rollout, number: int, index: int) -> None:
    here = context()
    stick = Stick.at(rollout.sticks.rows, _row_of(rollout.sticks, number, index))
    buttons = Buttons.at(rollout.buttons.rows, _row_of(rollout.buttons, number, index))
    here.tick_number = number
    finish_tick(begin_tick.call(here.tick, stick.x, stick.y, buttons.bits, 0))
    here.turns_left = MOST_TURNS  # For the loops below. No method may have run yet, or the last may have used them all.
    if here.python_has_events or (head().event_count and not _log_events()):
        python(_TAKE_EVENTS, BRIDGE)


def _log_events() -> bool:
    """False, with nothing done, if any tells of an object. Only Python knows its name."""
    here, events, count = context(), address_of(head().events), head().event_count
    if any(EventRow.at(events, place).row != NO_OBJECT for place in range(count)):
        return False
    log = Log.at(here.log, 0)
    if log.count + count > LOG_ROWS:
        python(_EMPTY_LOG, BRIDGE)
    for place in range(count):
        event, logged = EventRow.at(events, place), Logged.at(log.rows, log.count + place)
        logged.world, logged.tick, logged.setting = here.world, here.tick_number, here.setting
        logged.code, logged.value = event.code, event.value
    log.count += count
    head().event_count = 0
    return True
