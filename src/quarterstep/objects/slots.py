"""An object's 32-bit slots by number, for Python, and the names by which files know them."""

from quarterstep.script.names import FIELD_COUNT, FIELDS, FLOAT_FIELDS
from quarterstep.state.objects import ObjectRow


def offset_of(name: str) -> int:
    """Where a field of an `ObjectRow` begins, in bytes."""
    assert ObjectRow.dtype.fields
    return ObjectRow.dtype.fields[name][1]


def _slot(name: str) -> int:
    return offset_of(name) // 4


FLAGS, INTANGIBLE, POSITION, VELOCITY, SPEED = map(_slot, ("flags", "intangible", "position", "velocity", "speed"))
MOVE_ANGLES, FACE_ANGLES, MOVE_FLAGS = map(_slot, ("move_angles", "face_angles", "move_flags"))
ACTION, TIMER, LOOK, VALUE, HOME, ROOM = map(_slot, ("action", "timer", "look", "value", "home", "room"))
HELD = _slot("held")
SCALE, HITBOX, HITBOX_DROP, HURTBOX = map(_slot, ("scale", "hitbox", "hitbox_drop", "hurtbox"))
NODE_FLAGS, ACTIVE_FLAGS, DELAY, SOLIDITY = map(_slot, ("node_flags", "active_flags", "delay", "solidity"))
ANIMATION, CLOCK, ANIMATION_HEIGHT = map(_slot, ("animation", "animation_clock", "animation_height"))
ORIGIN, FRAMED, UP, AHEAD, DRAWN, WAS_DRAWN = map(_slot, ("origin", "framed", "up", "ahead", "drawn", "was_drawn"))
BLEND_TICKS, BLEND_FROM, BLEND_CLOCK = map(_slot, ("blend_ticks", "blend_from", "blend_clock"))
ATTACHED_TO, ATTACHED_NODE = map(_slot, ("attached_to", "attached_node"))
SLOT_COUNT = _slot("rank")
KIND, MODEL, COLLISION = map(_slot, ("kind", "model", "collision"))  # Handles, which follow the slots.
PLACE = _slot("place")
POSE = _slot("pose")  # Where a moving solid was last taken to be: its position, and then its angles.
TAGS, CELLS = offset_of("tags"), offset_of("cells")  # In bytes.

# The engine's own slots, in order. A name that ends in `.` holds a float.
_OWN = (
    "scale_x. scale_y. scale_z. hit_radius. hit_height. hit_down. hurt_radius. hurt_height. node_flags active_flags "
    "delay animation animation_clock animation_height. solidity origin framed "
    "up_x. up_y. up_z. ahead_x. ahead_y. ahead_z. "
    "drawn_x. drawn_y. drawn_z. drawn_pitch drawn_yaw drawn_roll was_x. was_y. was_z. was_pitch was_yaw was_roll "
    "blend_ticks blend_from blend_clock attached_to attached_node"
).split()
FLOATS = FLOAT_FIELDS | {slot for slot, name in enumerate(_OWN, FIELD_COUNT) if name.endswith(".")}
_SCRIPT_NAMES = {slot: name for name, slot in FIELDS.items()}
NAMES = [_SCRIPT_NAMES.get(slot, f"field_{slot}") for slot in range(FIELD_COUNT)] + [name.rstrip(".") for name in _OWN]
