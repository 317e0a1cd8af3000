"""A row of the object table: all that one object is, with no pointers.

It begins with 32-bit slots. Scripts reach the first 80 by number, and the engine has the rest.
"""

from enum import IntEnum
from typing import Annotated

from quarterstep.collision.poses import Angles, PoseRow
from quarterstep.numeric.records import F32, I32, I64, Byte, Int, Long, Point, Record, Span, span

STACK_SLOTS = 8
FIELD_CELLS = 16  # Declared fields beyond these are kept with the values that are not numbers.
NO_OBJECT = -1  # As an object's number, or as its row.


class Active(IntEnum):
    """Bits of `active_flags`, which are all clear once the object has been removed."""

    ACTIVE = 1
    FAR_AWAY = 2
    UNIMPORTANT = 0x10
    STOPPED_TIME = 0x20
    ALWAYS = 0x100


class Drawn(IntEnum):
    """Bits of `node_flags`."""

    ACTIVE = 1
    BILLBOARD = 4
    INVISIBLE = 0x10
    ANIMATING = 0x20


class Solidity(IntEnum):
    NONE = 0
    THIS_TICK = 1
    ALWAYS = 2


class Held(IntEnum):
    FREE = 0
    HELD = 1
    THROWN = 2
    DROPPED = 3


class Moved(IntEnum):
    """Bits of `move_flags`."""

    LANDED = 1
    ON_GROUND = 2
    UNDER_WATER = 0x20
    IN_AIR = 0x80
    HIT_WALL = 0x200
    HIT_EDGE = 0x400


class Status(IntEnum):
    """Bits of `status`. The low byte is the kind of attack."""

    GRABBED_PLAYER = 0x800
    HURT_PLAYER = 0x2000
    WAS_ATTACKED = 0x4000
    INTERACTED = 0x8000


class Attached(IntEnum):
    """To what."""

    NOTHING = 0
    PARENT = 1
    PLAYER = 2


class Tag(IntEnum):
    """What a declared field holds."""

    DEFAULT = 0
    FLOAT = 1  # In its cell.
    INT = 2  # In its cell.
    FALSE = 3
    TRUE = 4
    NONE = 5
    OTHER = 6  # Text, a tuple or a very large int, which is kept beside the block.
    NUMBERS = 7  # A short tuple in spare cells. Its own cell has the first of those, and above 8 bits their count.


class Hitbox(Record):
    radius: F32
    height: F32


class DrawnPose(Record):
    position: Point
    angles: Angles


class ObjectRow(Record):
    """Handles are numbers in the level's catalog, where 0 stands for none."""

    slot_0: I32
    flags: I32
    slots_2_to_4: Annotated[Span, span(Int, 3)]
    intangible: I32  # Ticks for which it stays so, or -1 for good.
    position: Point
    velocity: Point
    speed: F32
    left_speed: F32
    up_speed: F32
    move_angles: Angles
    face_angles: Angles
    drawing_offset: F32
    particles: I32
    gravity: F32
    floor_height: F32
    move_flags: I32
    look: I32
    slots_27_to_34: Annotated[Span, span(Int, 8)]
    spins: Angles
    slot_38: I32
    held: I32
    wall_radius: F32
    drag: F32
    interact_type: I32
    status: I32
    parent_offset: Point
    second_byte: I32
    slot_48: I32
    action: I32
    sub_action: I32
    timer: I32
    bounciness: F32
    player_distance: F32
    player_bearing: I32
    home: Point
    friction: F32
    buoyancy: F32
    sound: I32
    opacity: I32
    value: I32
    health: I32
    parameters: I32
    last_action: I32
    subtype: I32
    collision_distance: F32
    loot_coins: I32
    drawing_distance: F32
    room: I32
    slots_71_to_79: Annotated[Span, span(Int, 9)]

    scale: Point
    hitbox: Hitbox
    hitbox_drop: F32  # How far below its position both boxes begin.
    hurtbox: Hitbox
    node_flags: I32
    active_flags: I32
    delay: I32
    animation: I32  # Its number among `animations`, or -1.
    animation_clock: I32
    animation_height: F32
    solidity: I32
    origin: I32  # Which of its area's spawns it is, or -1.
    framed: I32  # Whether its angles are in the frame of `up` and `ahead`, and not in the world's.
    up: Point
    ahead: Point
    drawn: DrawnPose
    was_drawn: DrawnPose  # A tick ago.
    blend_ticks: I32  # That a loaded model takes to go over to its animation,
    blend_from: I32  # from the one of this number,
    blend_clock: I32  # as it was at this reading.
    attached_to: I32
    attached_node: I32  # Of the model that it is drawn on.

    rank: I32  # Of its list, in the order of updating.
    uid: I64  # Its number, which no other object of this visit to the level has. `NO_OBJECT` in a free row.
    name_key: I64
    kind: I64  # A handle to its behaviour.
    next: I32  # The next row of its list, or the next free row.
    parent_row: I32
    parent: I64  # Its own number if it has none.
    child: I64
    model: I32
    collision: I32
    animations: I32

    place: I32  # Of its next command, in the catalog's code.
    depth: I32
    stacked_places: I32  # A bit for each slot of the stack that holds a place, and not a count.
    call_stack: Annotated[Span, span(Int, STACK_SLOTS)]

    mover: I32  # Its number among the moving solids, or -1. The rest of this group holds only for those.
    solid_as: I32  # The collision that it had when its pose was taken.
    pose: PoseRow
    pose_before: PoseRow

    tags: Annotated[Span, span(Byte, FIELD_CELLS)]
    cells: Annotated[Span, span(Long, FIELD_CELLS)]
