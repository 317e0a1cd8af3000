"""The constants and object fields that scripts may name without any header."""

from enum import IntEnum


class List(IntEnum):
    """The lists of objects."""

    PLAYER = 0
    DESTRUCTIVE = 2
    GENACTOR = 4
    PUSHABLE = 5
    LEVEL = 6
    DEFAULT = 8
    SURFACE = 9
    POLELIKE = 10
    SPAWNER = 11
    UNIMPORTANT = 12


class Flag(IntEnum):
    """Bits of `oFlags`."""

    UPDATE_GFX_POS_AND_ANGLE = 0x1
    MOVE_XZ_USING_FVEL = 0x2
    MOVE_Y_WITH_TERMINAL_VEL = 0x4
    SET_FACE_YAW_TO_MOVE_YAW = 0x8
    SET_FACE_ANGLE_TO_MOVE_ANGLE = 0x10
    COMPUTE_DIST_TO_MARIO = 0x40
    ACTIVE_FROM_AFAR = 0x80
    TRANSFORM_RELATIVE_TO_PARENT = 0x200
    HOLDABLE = 0x400
    SET_THROW_MATRIX_FROM_TRANSFORM = 0x800
    COMPUTE_ANGLE_TO_MARIO = 0x2000
    PERSISTENT_RESPAWN = 0x4000


class Interact(IntEnum):
    """Bits of `oInteractType`."""

    GRABBABLE = 1 << 1
    DOOR = 1 << 2
    DAMAGE = 1 << 3
    COIN = 1 << 4
    CAP = 1 << 5
    POLE = 1 << 6
    KOOPA = 1 << 7
    BREAKABLE = 1 << 9
    WARP_DOOR = 1 << 11
    STAR_OR_KEY = 1 << 12
    WARP = 1 << 13
    CANNON_BASE = 1 << 14
    BOUNCE_TOP = 1 << 15
    FLAME = 1 << 18
    KOOPA_SHELL = 1 << 19
    BOUNCE_TOP2 = 1 << 20
    HIT_FROM_BELOW = 1 << 22
    SHOCK = 1 << 29


class Subtype(IntEnum):
    """Bits of `oInteractionSubtype`."""

    GRABS_MARIO = 0x4  # It is heavy.
    TWIRL_BOUNCE = 0x80  # It is springy.
    NOT_GRABBABLE = 0x200
    NO_EXIT = 0x400
    TRUNK = 1 << 24  # From here on, they are our own. It is a pole that pushes the character away.
    NO_HANDSTAND = 1 << 25
    SEIZES = 1 << 26  # It grabs the character.
    IN_OLD_FILES = 1 << 27  # It burns, shocks or is ridden also in a world from a file that is older than those moves.


class Layer(IntEnum):
    FORCE = 0
    OPAQUE = 1
    OPAQUE_DECAL = 2
    OPAQUE_INTER = 3
    ALPHA = 4
    TRANSPARENT = 5
    TRANSPARENT_DECAL = 6
    TRANSPARENT_INTER = 7


class WarpId(IntEnum):
    """Warp nodes with a meaning of their own."""

    SUCCESS = 0xF0
    DEATH = 0xF1
    LOOK_UP = 0xF2
    WARP_FLOOR = 0xF3


FIELD_COUNT = 80
TESTS = ("AND", "NAND", "EQ", "NEQ", "LT", "LEQ", "GT", "GEQ")
VARIABLES = ("SAVE_FILE_NUM", "COURSE_NUM", "ACT_NUM", "LEVEL_NUM", "AREA_INDEX")

# Runs of slots that all objects share, from the given one. A name that ends in `.` holds a float.
_FIELD_RUNS = {
    0x01: "Flags",
    0x05: "IntangibleTimer PosX. PosY. PosZ. VelX. VelY. VelZ. ForwardVel. LeftVel. UpVel. MoveAnglePitch MoveAngleYaw "
    "MoveAngleRoll FaceAnglePitch FaceAngleYaw FaceAngleRoll GraphYOffset. ActiveParticleFlags Gravity. FloorHeight. "
    "MoveFlags AnimState",
    0x23: "AngleVelPitch AngleVelYaw AngleVelRoll Animations HeldState WallHitboxRadius. DragStrength. InteractType "
    "InteractStatus ParentRelativePosX. ParentRelativePosY. ParentRelativePosZ. BhvParams2ndByte",
    0x31: "Action SubAction Timer Bounciness. DistanceToMario. AngleToMario HomeX. HomeY. HomeZ. Friction. Buoyancy. "
    "SoundStateID Opacity DamageOrCoinValue Health BhvParams PrevAction InteractionSubtype CollisionDistance. "
    "NumLootCoins DrawingDistance. Room",
}
_FIELDS = [(f"o{name}", first + n) for first, run in _FIELD_RUNS.items() for n, name in enumerate(run.split())]
FIELDS = {name.rstrip("."): slot for name, slot in _FIELDS}
FLOAT_FIELDS = frozenset(slot for name, slot in _FIELDS if name.endswith("."))


def _prefixed(prefix: str, names: type[IntEnum] | tuple[str, ...]) -> dict[str, int]:
    pairs = enumerate(names) if isinstance(names, tuple) else ((member.value, member.name) for member in names)
    return {prefix + name: value for value, name in pairs}


CONSTANTS = {
    **FIELDS,
    **{name.replace("Bhv", "Beh"): slot for name, slot in FIELDS.items() if "Bhv" in name},
    **_prefixed("OBJ_LIST_", List),
    **_prefixed("OBJ_FLAG_", Flag),
    **_prefixed("INTERACT_", Interact),
    **_prefixed("INT_SUBTYPE_", Subtype),
    **_prefixed("LAYER_", Layer),
    **_prefixed("WARP_NODE_", WarpId),
    **_prefixed("OP_", TESTS),
    **_prefixed("OP_", ("SET", "GET")),
    **_prefixed("VAR_CURR_", VARIABLES),
    **_prefixed("TERRAIN_", ("GRASS", "STONE", "SNOW", "SAND", "SPOOKY", "WATER", "SLIDE")),
    **_prefixed("WARP_TRANSITION_FADE_", ("FROM_COLOR", "INTO_COLOR")),
    **_prefixed("SHADOW_CIRCLE_", ("9_VERTS", "4_VERTS")),
    **_prefixed("", ("FALSE", "TRUE")),
    **{f"WARP_NODE_{id:02X}": id for id in range(256)},
    **{f"ACT_{act}": 1 << act - 1 for act in range(1, 7)},
    "ALL_ACTS": 0x3F,
    "NULL": 0,
    "MODEL_NONE": 0,
    "SCREEN_WIDTH": 320,
    "SCREEN_HEIGHT": 240,
    "SHADOW_CIRCLE_PLAYER": 99,
    "WARP_NO_CHECKPOINT": 0,
    "WARP_CHECKPOINT": 0x80,
}
