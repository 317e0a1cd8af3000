"""What compiled code and Python both read: tagged values, and the context of one thread."""

from enum import IntEnum, auto

from quarterstep.numeric.records import I64, Address, Record

HOOK_STRIDE = 8


class Tag(IntEnum):
    """What a tagged value's payload is."""

    NONE = 0
    BOOL = auto()
    INT = auto()
    FLOAT = auto()  # Its bits.
    TUPLE = auto()  # The address of a `Sequence`.
    LIST = auto()
    OBJECT = auto()  # Its row.
    CLASS = auto()  # A behaviour's handle in the catalog.
    CONSTANT = auto()  # The number of a text, or of another constant. Only 0, the empty text, is false.
    BEHAVIOR_NAME = auto()  # A behaviour as a field holds it, by its handle.
    DEFERRED = auto()  # A named tuple, or another true value that Python makes when it needs it. See `Sequence`.
    OPAQUE = auto()  # The number of any other Python value, which lasts until the method returns.
    FAILED = auto()  # Python holds an error, and compiled code is returning.


class Tagged(Record):
    tag: I64
    payload: I64


class Sequence(Record):
    """The head of a tuple or a list, which its `Tagged` items follow.

    For a deferred value, the items are arguments, and `capacity` numbers the function that is called with them.
    """

    count: I64
    capacity: I64


class Beside(Record):
    """What compiled code knows of the values that are kept beside one world's block."""

    mirrors: Address  # For each row: 0 if it has no such values, or a `Sequence` of its name and fields.
    progress: Address  # A `Sequence` of names and values in turn.
    has_gone: I64  # Whether any spawn stays away.


class Look(Record):
    """What the `_configure` of a behaviour that only dresses its objects last did."""

    known: I64
    setting: I64
    given_model: I64
    model: I64
    node_flags: I64  # Those that it set.


class Context(Record):
    tick: Address
    beside: Address
    call_python: Address
    result: Tagged  # Of that call.
    source: I64  # The number of the author's line that is running.
    free: Address  # Scratch space for sequences, which is given back before each method.
    end: Address
    first_free: Address
    first_end: Address
    turns_left: I64  # Of loops, in this method.
    methods_run: I64

    hooks: Address  # A function or 0, for each behaviour and hook.
    handlers: Address  # For each request.

    job: Address  # Of a batch; 0 in a single world.
    world: I64  # Its number in the batch.
    tick_number: I64
    setting: I64  # That of the world for which this thread's collision is laid out.
    row_room: I64  # How many rows this thread's scratch space is for.
    bound: I64  # Whether this thread's Python objects are pointed at this world.
    python_has_events: I64  # Of this tick.
    looks: Address  # A `Look` for each behaviour.
    log: Address  # Of this thread's events.
    scene: Address  # What a batch's rays see.
    level_name: I64  # The number of that text. It is no constant, so that levels can share a program.


def offset(name: str) -> int:
    """Of a field of the context."""
    assert Context.dtype.fields
    return Context.dtype.fields[name][1]
