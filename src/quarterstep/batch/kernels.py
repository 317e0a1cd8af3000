"""The loops over a batch's characters. Each runs the same machine code for one character as a `World` does."""

from enum import IntEnum

from quarterstep.batch.ordering import Turn, fetch_ahead, note_likeness, sort_turns
from quarterstep.character.body import Start
from quarterstep.character.catalog import Does
from quarterstep.character.commands import Command, command
from quarterstep.character.tick import Phase, tick
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import Entry, f64, kernel, threaded_entry, wide_kernel
from quarterstep.numeric.primitives import prefetch, take_ticket
from quarterstep.numeric.records import CACHE_LINE, I8, I32, I64, Address, Int, Record
from quarterstep.numeric.vectors import Vec, Vector, add, get, map_vector, put
from quarterstep.state.body import Body, Happened

_BODY_SIZE, _START_SIZE = Body.dtype.itemsize, Start.dtype.itemsize


class Work(Record):
    """Items that threads take in runs, each as it becomes free."""

    ticket: I32  # The next run to be taken. It comes first, so that the work's address is also its own.
    runs: I32
    starts: Address  # Of each run, and then the end of the last.


class Stick(Record):
    x: I8
    y: I8


class Buttons(Record):
    bits: I8


class Feed(Record):
    """An array of inputs, and its rows from one tick, and from one character, to the next. Either can be 0."""

    rows: Address
    per_tick: I64
    per_character: I64


class Outcome(Record):
    happened: I32  # The bits of `Happened`, from all the ticks.
    died_at: I32  # The first tick, from 0, on which it died; or -1.


class Rollout(Record):
    bodies: Address
    count: I64
    first: I64  # The ticks to run now. Those from 0 up to `first` have been run.
    end: I64
    sticks: Feed
    buttons: Feed
    outcomes: Address
    turns: Address
    track: Address  # A position for each tick and character, or 0.


class Reading(IntEnum):
    POSITION = 0
    VELOCITY = 1
    UP = 2


@kernel
def take_run(address: int, spared: int) -> tuple[int, int]:
    """The start and the end of a run of items that no other thread has. It is empty if at most `spared` are left."""
    work = Work.at(address, 0)
    run = take_ticket(address) if work.ticket + spared < work.runs else work.runs
    return (Int.at(work.starts, run).value, Int.at(work.starts, run + 1).value) if run < work.runs else (0, 0)


@wide_kernel
def to_world(body: Body, free: bool, direction: Vec) -> Vec:
    return map_vector(body.frame, direction) if free else direction


@wide_kernel
def position_of(body: Body, free: bool) -> Vec:
    feet = f64(body.x), f64(body.y), f64(body.z)
    return add(get(body.frame.origin), map_vector(body.frame, feet)) if free else feet


@wide_kernel
def velocity_of(body: Body, free: bool) -> Vec:
    rise = f64(body.vy) if body.does & (Does.FLIES | Does.SWIMS) else 0.0
    return to_world(body, free, (f64(body.vx) + body.drift_x, rise, f64(body.vz) + body.drift_z))


@kernel
def _row_of(feed: Feed, number: int, index: int) -> int:
    return number * feed.per_tick + index * feed.per_character


@wide_kernel
def _roll_one(rollout: Rollout, stage: int, index: int) -> None:
    body, free = Body.at(rollout.bodies, index), Space.at(stage, 0).free != 0
    outcome = Outcome.at(rollout.outcomes, index)
    happened, died_at = (int(outcome.happened), int(outcome.died_at)) if rollout.first else (0, -1)
    for number in range(rollout.first, rollout.end):
        stick = Stick.at(rollout.sticks.rows, _row_of(rollout.sticks, number, index))
        buttons = Buttons.at(rollout.buttons.rows, _row_of(rollout.buttons, number, index))
        happened |= tick(rollout.bodies + index * _BODY_SIZE, stage, stick.x, stick.y, buttons.bits, Phase.ALL)
        if happened & Happened.DIED and died_at < 0:
            died_at = number
        if rollout.track:
            put(Vector.at(rollout.track, number * rollout.count + index), position_of(body, free))
    if happened & Happened.HURT:
        body.damage = 0  # As a world does, on reporting it.
    outcome.happened, outcome.died_at = happened, died_at


@kernel
def _roll_run(rollout: Rollout, stage: int, first: int, end: int) -> None:
    """Take each character through all the ticks before the next, so that its surroundings stay in the cache."""
    space, turns, bodies = Space.at(stage, 0), rollout.turns, rollout.bodies
    for index in range(first, end, CACHE_LINE // 2):
        prefetch(rollout.sticks.rows + 2 * _row_of(rollout.sticks, rollout.first, index))
        prefetch(rollout.buttons.rows + _row_of(rollout.buttons, rollout.first, index))
    sort_turns(turns, first, end)
    for place in range(first, end):
        fetch_ahead(turns, place, end, bodies, space)
        index = Turn.at(turns, place).taker
        _roll_one(rollout, stage, index)
        note_likeness(Turn.at(turns, index), Body.at(bodies, index), space)


@threaded_entry
@kernel
def roll(work: int, spared: int, stage: int, rollout: int) -> None:
    first, end = take_run(work, spared)
    while first < end:
        _roll_run(Rollout.at(rollout, 0), stage, first, end)
        first, end = take_run(work, spared)


@Entry
@kernel
def place_one_by_one(bodies: int, stage: int, indices: int, starts: int, count: int) -> None:
    for number in range(count):
        body = bodies + Int.at(indices, number).value * _BODY_SIZE
        command(body, stage, Command.PLACE, starts + number * _START_SIZE, 0)


@Entry
@wide_kernel
def read_vectors(bodies: int, count: int, free: bool, reading: int, vectors: int) -> None:
    for index in range(count):
        body, vector = Body.at(bodies, index), Vector.at(vectors, index)
        if reading == Reading.POSITION:
            put(vector, position_of(body, free))
        elif reading == Reading.VELOCITY:
            put(vector, velocity_of(body, free))
        else:
            put(vector, to_world(body, free, (0.0, 1.0, 0.0)))
