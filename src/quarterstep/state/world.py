"""The head of a world's block: all that changes in it but its objects, whose rows follow.

Files hold the `WorldRow` and the `PlayerRow` by the names of their fields, so a new field is saved with no more ado.
"""

from enum import IntEnum, auto
from typing import Annotated

from quarterstep.gravity.gathering import MOST_SWITCHES
from quarterstep.numeric.records import F32, F64, I32, I64, Int, Long, Record, Span, span
from quarterstep.numeric.vectors import Vector
from quarterstep.state.body import Body

LIST_COUNT = 13
EVENT_ROWS = 32


class CameraMode(IntEnum):
    FOLLOW = 0
    CLOSE = 1
    FREE_ROAM = 2
    BOSS = 3
    EIGHT_DIRECTIONS = 4


class Stop(IntEnum):
    """Bits of time stop."""

    OBJECTS = 1
    PLAYER = 2
    EVERYTHING = 4


class EventCode(IntEnum):
    """The character's own events come first in what a tick reports."""

    JUMPED = 0
    LANDED = auto()
    SPLASHED = auto()
    FOOTSTEP = auto()
    HURT = auto()
    CAMERA_MODE_CHANGED = auto()
    CUE = auto()
    TIMER_STARTED = auto()
    TIMER_STOPPED = auto()
    DIED = auto()
    RESPAWNED = auto()
    COLLECTED = auto()
    STOMPED = auto()
    ATTACKED = auto()
    PICKED_UP = auto()
    THREW = auto()
    DROPPED = auto()
    LOOKED_UP = auto()


class Footing(IntEnum):
    """The value of a footstep, with the bit `ALTERNATIVE`."""

    TERRAIN = 0
    WATER = 1
    QUICKSAND = 2
    ICE = 3
    ALTERNATIVE = 4


class FramingRow(Record):
    """What a shot shows, in the world."""

    eye: Vector
    focus: Vector
    up: Vector
    weight: F64  # From 0 for the camera of play to 1 for this alone.
    fov: F64
    fov_weight: F64  # Likewise, for its field of view.


class ShotRow(Record):
    """A move of the camera that a behaviour asked for. With no weight in `now` or in `goal`, there is none."""

    start: FramingRow
    goal: FramingRow
    now: FramingRow
    own_eye: Vector  # The goal in its director's axes.
    own_focus: Vector
    director: I64  # An object's number, or `NO_OBJECT`.
    tracks: I32  # The goal moves with the director.
    ticks: I32
    elapsed: I32
    ticks_left: I32  # Until it gives control back; 0 for no limit.


class ShakeRow(Record):
    strength: F64
    ticks: I32
    ticks_left: I32


class CameraRow(Record):
    """Its heading is the body's `camera_yaw`."""

    follow: I32
    mode: I32
    swing: I32  # The angle that it has still to swing through.
    zone: I32  # The number of the camera zone that the character is in, from 1; or 0.
    latched: I32  # The stick has been held since before a cut, and keeps its meaning.
    latched_angle: I32  # The way that it was then pushed.
    shot: ShotRow
    shake: ShakeRow


DIRECTION = ("zone", "latched", "latched_angle", "shot", "shake")  # What zones and shots keep in a `CameraRow`.


class BlowRow(Record):
    """A blow of a game's own, which lands when the character next meets objects."""

    reach: F32  # Beyond the body; 0 for no blow.
    arc: F32  # In degrees, centred on the facing.


class PlayerRow(Record):
    """The three objects go by their numbers, with `NO_OBJECT` for none."""

    body: Body
    camera: CameraRow
    held: I64
    pole: I64  # Or the cannon, the shell or the grabber that is in charge of the character.
    ignored: I64  # A pole or a warp just left, which does nothing until the character is clear of it.
    holder: I64  # The object that holds the character.
    buttons: I32  # Those of the last tick, also if the character was frozen in it.
    blow: BlowRow


class RaceRow(Record):
    running: I32
    ticks: I64  # The tick of its start while it runs, and its reading otherwise.


class WarpRow(Record):
    """The level that it leads to is kept beside the block."""

    pending: I32
    ticks: I32
    area: I32
    node: I32
    turned: I32  # It went through a door from the front, and so comes out behind the other.


class FadeRow(Record):
    """A change of the screen into a colour, or out of it."""

    inward: I32
    ticks: I32
    elapsed: I32
    red: I32
    green: I32
    blue: I32


class StartRow(Record):
    """Where the character came in, and so respawns."""

    position: Vector
    yaw: F64  # Degrees.
    facing: Vector  # Or zero.


class WorldRow(Record):
    tick: I64
    random: I32
    area: I32  # -1 while none is loaded.
    room: I32
    blackout: I32
    gamma: I32
    time_stop: I32  # As asked for. It holds from the next tick.
    capacity: I32  # How many objects there may be before an unimportant one is dropped.
    respawn_is_set: I32  # The game has chosen `start`, and so a death takes no warp.
    next_uid: I64
    race: RaceRow
    warp: WarpRow
    fade: FadeRow
    start: StartRow


class TableRow(Record):
    """How the object table's rows are linked. Rows never move."""

    used: I32  # No later row has been written.
    free: I32  # The first free row among those, or `NO_OBJECT`.
    count: I32  # Of the objects in the lists,
    leaving: I32  # and of those among them that have been removed and wait for the end of the tick.
    firsts: Annotated[Span, span(Int, LIST_COUNT)]
    lasts: Annotated[Span, span(Int, LIST_COUNT)]


class EventRow(Record):
    code: I64
    value: I64
    row: I64  # Of the object that it tells of.


class Head(Record):
    player: PlayerRow  # It comes first, so that the block's address is also the body's.
    world: WorldRow
    table: TableRow
    flipped_switches: Annotated[Span, span(Long, MOST_SWITCHES // 64)]
    event_count: I64
    events: Annotated[Span, span(EventRow, EVENT_ROWS)]
