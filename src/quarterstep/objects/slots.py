"""An object's memory: 32-bit slots, read as ints or floats. Scripts reach the first 80, and the engine has the rest."""

from enum import IntEnum

from quarterstep.script.names import FIELD_COUNT, FIELDS, FLOAT_FIELDS

FLAGS, INTANGIBLE, POSITION, VELOCITY = (FIELDS[name] for name in ("oFlags", "oIntangibleTimer", "oPosX", "oVelX"))
SPEED, MOVE_ANGLES, FACE_ANGLES = (FIELDS[name] for name in ("oForwardVel", "oMoveAnglePitch", "oFaceAnglePitch"))
ACTION, SUB_ACTION, TIMER, LAST_ACTION = (FIELDS[name] for name in ("oAction", "oSubAction", "oTimer", "oPrevAction"))
INTERACT_TYPE, STATUS, HELD = (FIELDS[name] for name in ("oInteractType", "oInteractStatus", "oHeldState"))
HOME, ROOM, MOVE_FLAGS, VALUE = (FIELDS[name] for name in ("oHomeX", "oRoom", "oMoveFlags", "oDamageOrCoinValue"))

# The engine's own, in the order of their slots. Saved files go by these names.
_OWN = (
    "scale_x. scale_y. scale_z. hit_radius. hit_height. hit_down. hurt_radius. hurt_height. node_flags active_flags "
    "delay animation animation_clock animation_height. solidity origin framed "
    "up_x. up_y. up_z. ahead_x. ahead_y. ahead_z. "
    "drawn_x. drawn_y. drawn_z. drawn_pitch drawn_yaw drawn_roll was_x. was_y. was_z. was_pitch was_yaw was_roll"
).split()
OWN = {name.rstrip("."): slot for slot, name in enumerate(_OWN, FIELD_COUNT)}
SLOT_COUNT = FIELD_COUNT + len(OWN)
FLOATS = FLOAT_FIELDS | {OWN[name[:-1]] for name in _OWN if name.endswith(".")}
NAMES = [f"field_{slot}" for slot in range(FIELD_COUNT)] + list(OWN)
for _name, _slot in FIELDS.items():
    NAMES[_slot] = _name

SCALE, HITBOX, HURTBOX = OWN["scale_x"], OWN["hit_radius"], OWN["hurt_radius"]
NODE_FLAGS, ACTIVE_FLAGS, DELAY = OWN["node_flags"], OWN["active_flags"], OWN["delay"]
ANIMATION, CLOCK, SOLIDITY = OWN["animation"], OWN["animation_clock"], OWN["solidity"]
ORIGIN = OWN["origin"]  # Which of its area's spawns it is, or -1.
# Its angles are in this frame, if that is not the world's.
FRAMED, UP, AHEAD = OWN["framed"], OWN["up_x"], OWN["ahead_x"]
DRAWN, WAS_DRAWN = OWN["drawn_x"], OWN["was_x"]  # A position and three angles, now and a tick ago.


class Active(IntEnum):
    ACTIVE = 1
    FAR_AWAY = 2
    UNIMPORTANT = 0x10
    STOPPED_TIME = 0x20
    ALWAYS = 0x100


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
    """Bits of `oMoveFlags`."""

    LANDED = 1
    ON_GROUND = 2
    UNDER_WATER = 0x20
    IN_AIR = 0x80
    HIT_WALL = 0x200
    HIT_EDGE = 0x400


class Status(IntEnum):
    """Bits of `oInteractStatus`. The low byte is the kind of attack."""

    HURT_PLAYER = 0x2000
    WAS_ATTACKED = 0x4000
    INTERACTED = 0x8000


def fresh_memory() -> bytes:
    memory = bytearray(4 * SLOT_COUNT)
    ints, floats = memoryview(memory).cast("i"), memoryview(memory).cast("f")
    values = {
        "oIntangibleTimer": -1,
        "oHealth": 2048,
        "oRoom": -1,
        "oCollisionDistance": 1000,
        "oDrawingDistance": 4000,
    }
    values |= {
        "oDistanceToMario": 19000,
        "hit_radius": 50,
        "hit_height": 100,
        "node_flags": 0x21,
        "active_flags": 0x101,
    }
    values |= dict.fromkeys(("scale_x", "scale_y", "scale_z", "up_y", "ahead_z"), 1) | {"animation": -1, "origin": -1}
    for name, value in values.items():
        (floats if NAMES.index(name) in FLOATS else ints)[NAMES.index(name)] = value
    return bytes(memory)
