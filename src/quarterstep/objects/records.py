"""The records through which kernels reach a world's objects and their behaviours. None of them is state."""

from enum import IntEnum, auto

from quarterstep.numeric.kernels import wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.records import F64, I32, I64, Address, Int, Record
from quarterstep.numeric.vectors import Vector
from quarterstep.script.names import List
from quarterstep.state.objects import NO_OBJECT, ObjectRow
from quarterstep.state.world import LIST_COUNT, Head

# The lists of objects in the order of their updating. A list's place here is its rank. The last three never run.
LIST_ORDER = (
    *(List.SPAWNER, List.SURFACE, List.POLELIKE),
    *(List.PLAYER, List.PUSHABLE, List.GENACTOR, List.DESTRUCTIVE, List.LEVEL, List.DEFAULT, List.UNIMPORTANT),
    *(1, 3, 7),
)
SOLID_RANKS = LIST_ORDER.index(List.POLELIKE)  # Only the lists before this rank can be solid, as in the reference.
RANKS_BEFORE_PLAYER = LIST_ORDER.index(List.PLAYER)
UNIMPORTANT_RANK = LIST_ORDER.index(List.UNIMPORTANT)
UPDATED_RANKS = UNIMPORTANT_RANK + 1


class ExtraOp(IntEnum):
    """What the catalog's code has besides the opcodes of behaviour scripts."""

    PAST_THE_END = 0x40
    NOTHING = auto()
    STAY_SOLID = auto()
    BE_SOLID_IF_NEAR = auto()
    STAND_IN = auto()
    TURN_BY_SPINS = auto()
    FLY = auto()
    TAKE_ROOM = auto()
    TAKE_POLE_HEIGHT = auto()
    BE_A_TRUNK = auto()


class Command(Record):
    """A step of a script. Its whole numbers and handles, and its reals, are each in the order of the macro's own."""

    op: I32
    slot: I32  # Its `field`.
    first: I64
    second: I64
    third: I64
    reals: Vector
    more_reals: Vector
    last_reals: Vector


class KindRow(Record):
    """A behaviour."""

    start: I32  # The place of its first command.
    rank: I32  # -1 if its script names a list that there is not.
    solid_as: I32  # The collision that it has from the start, if it is always solid.
    drawn_asleep: I32
    has_gravity: I32
    hooks: I32  # A bit for each `Hook` that it has.
    wake_range: F64
    name_key: I64


class ClipRow(Record):
    """How an animation's clock runs."""

    first_clock: I64
    rate: I64
    loop_start: I32
    loop_end: I32
    flags: I32


class ClipsRow(Record):
    """A table of animations."""

    first: I32
    count: I32


class ShapeEntry(Record):
    """What an object of a kind is as a mover, when it is solid as this collision."""

    kind: I32
    collision: I32
    shape: Address


class Tables(Record):
    """A level's catalog. Rows are added to it, but none ever changes."""

    commands: Address
    kinds: Address
    clips: Address
    clip_tables: Address
    shapes: Address
    shape_count: I64


class Methods(Record):
    """Behaviours' methods as machine code, which scripts call without a request."""

    functions: Address  # An address or 0, for each behaviour and native.
    kind_count: I64
    native_count: I64
    context: Address  # What each is given with its object's row.


class Pool(Record):
    """One world's objects, and how far their updating has come."""

    head: Address
    rows: Address
    row_capacity: I64
    tables: Address
    space: Address
    sources: Address
    rooms: Address  # The room of each of the area's triangles.
    room_count: I64
    methods: Methods  # It has none, except while compiled code runs a tick.
    rests: Address  # See `resting`. It is 0 where no object may rest.

    player: Vector  # Where objects see the character.
    frame: I64  # The tick at which the updating began.
    stop: I32  # The time stop that holds.

    rank: I32
    current: I32  # The row that is being updated, or `NO_OBJECT` at the start of a list.
    in_script: I32  # Whether that row's script is under way.
    budget: I32  # The commands that it may still run in this tick.
    distance: F64  # From it to the character, if its flags ask for that.

    row: I64  # What a request concerns.
    argument: I64

    found: Address  # Room for a row number for each row, in which a kernel gives a list.
    found_count: I64
    boxes: Address  # Room for the index of hitboxes.
    buckets: Address
    bucket_mask: I64
    box_count: I32  # -1 until something asks which objects touch.
    large_boxes: I32
    box_margin: F64


@wide_kernel
def head_of(pool: Pool) -> Head:
    return Head.at(pool.head, 0)


@wide_kernel
def row_at(pool: Pool, number: int) -> ObjectRow:
    return ObjectRow.at(pool.rows, number)


@wide_kernel
def kind_at(pool: Pool, handle: int) -> KindRow:
    return KindRow.at(Tables.at(pool.tables, 0).kinds, handle)


@wide_kernel
def first_of(pool: Pool, rank: int) -> int:
    """The first row of a list."""
    return Int.at(address_in(head_of(pool).table.firsts), rank).value


@wide_kernel
def first_from(pool: Pool, rank: int) -> int:
    """The first row of this list or of a later one."""
    for later in range(rank, LIST_COUNT):
        if first_of(pool, later) != NO_OBJECT:
            return first_of(pool, later)
    return NO_OBJECT


@wide_kernel
def row_after(pool: Pool, row: ObjectRow) -> int:
    """The next row in the order of updating."""
    return row.next if row.next != NO_OBJECT else first_from(pool, row.rank + 1)


@wide_kernel
def note_found(pool: Pool, number: int) -> None:
    Int.at(pool.found, pool.found_count).value = number
    pool.found_count += 1


@wide_kernel
def ask(pool: Pool, request: int, row: int, argument: int) -> int:
    """Return this, to have Python do something."""
    pool.row = row
    pool.argument = argument
    return request
