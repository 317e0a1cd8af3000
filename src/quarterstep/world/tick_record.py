"""The record of a tick that is under way, and of what the area in play asks of each tick. None of it is state."""

from enum import IntEnum, auto

from quarterstep.character.body import Stage, is_corrected
from quarterstep.numeric.kernels import wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.records import F64, I32, I64, Address, Record
from quarterstep.numeric.vectors import Vector
from quarterstep.objects.records import Pool, ask, head_of, kind_at, row_at
from quarterstep.state.body import Body
from quarterstep.state.requests import Request
from quarterstep.state.world import BlowRow, EventRow


class Step(IntEnum):
    """The places at which a tick can be resumed, in order."""

    BETWEEN_TICKS = 0
    LEVEL_SCRIPT = auto()
    INSTANT_WARP = auto()
    EVERY_TICK = auto()
    BEGIN = auto()
    UPDATE_SOLIDS = auto()
    MOVE_SOLIDS = auto()
    UPDATE_POLES = auto()
    MEET = auto()
    ACT = auto()
    CARRY = auto()
    LET_GO = auto()
    SEE_PLAYER = auto()
    UPDATE_OTHERS = auto()
    TOUCH_SURFACES = auto()
    SWEEP = auto()
    DROP_SOLIDS = auto()
    WARP_BY_FLOOR = auto()
    WARP_ON_DEATH = auto()
    FINISH_SCRIPT = auto()
    HANDLE_EVENTS = auto()
    END = auto()


class Near(Record):
    """An object that the character may meet in this tick."""

    row: I32
    touched: I32


class Tick(Record):
    pool: Pool  # It comes first, so that the tick's address is also the pool's.

    script_only_plays: I32  # The level script's next frame is nothing but a frame of the game.
    has_hooks: I32
    has_actions: I32
    has_instant_warps: I32
    has_warps: I32
    zone_count: I32
    zones: Address  # Its camera zones.
    handled_codes: I32  # A bit for each `EventCode` that one of the level's handlers may want.
    has_handled_event: I32  # Whether a handler wants an event that is no longer in the buffer.

    step: I32
    began_at: I64
    stick_x: I32
    stick_y: I32
    buttons: I32
    pressed: I32  # Those of the buttons that have just gone down.
    steered: I32  # Whether the input turns the camera.
    script_ran: I32
    actions_left: I32
    happened: I32  # What the character's tick reported.
    planetoid_part: I32  # The mover whose planetoid the character is on, while the movers are renumbered; or -1.

    near: Address  # Room for a `Near` for each row.
    near_count: I32
    met: I32  # How many of those have been dealt with.
    is_taken: I32  # An object has started an action, and so no other may.
    marks: I32  # The body's, from the last tick.
    blow: BlowRow  # The player's, likewise.
    star: I32  # The row of a star that was just collected, or -1.
    feet: Vector  # The character's cylinder when it began to meet them.
    up: Vector
    height: F64


@wide_kernel
def body_of(tick: Tick) -> Body:
    return Body.at(tick.pool.head, 0)


@wide_kernel
def add_event(tick: Tick, code: int, value: int, row: int) -> None:
    head = head_of(tick.pool)
    event = EventRow.at(address_in(head.events), head.event_count)
    event.code, event.value, event.row = code, value, row
    head.event_count += 1


@wide_kernel
def has_event_to_handle(tick: Tick) -> bool:
    head = head_of(tick.pool)
    for number in range(head.event_count if tick.handled_codes else 0):
        if tick.handled_codes >> EventRow.at(address_in(head.events), number).code & 1:
            return True
    return tick.has_handled_event != 0


@wide_kernel
def stage_of(tick: Tick) -> Stage:
    return Stage.at(tick.pool.space, 0)


@wide_kernel
def is_free(tick: Tick) -> bool:
    return stage_of(tick).space.free != 0


@wide_kernel
def moves_are_corrected(tick: Tick) -> bool:
    return is_corrected(body_of(tick), stage_of(tick))


@wide_kernel
def has_hook(tick: Tick, row: int, hook: int) -> bool:
    return kind_at(tick.pool, row_at(tick.pool, row).kind).hooks >> hook & 1 != 0


@wide_kernel
def call_hook(tick: Tick, row: int, hook: int) -> int:
    """The request for an object's hook, if it has that one."""
    return ask(tick.pool, Request.CALL_HOOK, row, hook) if has_hook(tick, row, hook) else Request.NONE
