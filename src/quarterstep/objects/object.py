"""`Object`: a thing in the world, as natives and games see it. It is a handle to a row of the object table."""

from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn, Protocol

from quarterstep.errors import LARGEST, QuarterstepError, choice, integer, number, sides, triple
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.portable import hypotenuse
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.objects import motion, slots
from quarterstep.objects.physics import object_step
from quarterstep.objects.slots import ACTIVE_FLAGS, FACE_ANGLES, HOME, MOVE_FLAGS, NODE_FLAGS, POSITION, SCALE, UP
from quarterstep.objects.speech import Listener
from quarterstep.script.instructions import caller
from quarterstep.script.names import CONSTANTS, FIELD_COUNT, FIELDS
from quarterstep.state.block import ROW_SIZE, Block
from quarterstep.state.objects import FIELD_CELLS, Active, Drawn, Held, Moved, Solidity

_LEAST_SCALE, _MOST_SCALE = 1e-3, 1e3
USUAL_BLEND = 4
_FIELD_NAMES = [name for name in CONSTANTS if name[0] == "o"]

# Enums' members are slow to look up, and these are read on every tick.
_ACTIVE, _INVISIBLE, _HELD = int(Active.ACTIVE), int(Drawn.INVISIBLE), int(Held.HELD)
_ON_GROUND, _BLOCKED = int(Moved.ON_GROUND), int(Moved.HIT_WALL | Moved.HIT_EDGE)


class Table(Protocol):
    """What an object may ask of the table that holds its row."""

    address: int  # Of its `Pool` record.
    values: dict[int, Mapping[int, object]]  # By row and then by field, those that are not in cells.

    @property
    def host(self) -> Listener: ...
    def row_bytes(self, row: int) -> memoryview: ...
    def remove(self, row: int) -> None: ...
    def animate(self, row: int, index: int) -> None: ...
    def parent_of(self, row: int) -> "Object | None": ...
    def touching(self, row: int) -> list["Object"]: ...
    def carries_player(self, row: int) -> bool: ...
    def holds_player(self, row: int) -> bool: ...
    def hold_player(self, row: int, on: bool) -> None: ...


class _Gone:
    """Stands in for the memory, the row and the address of an object that has been removed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getitem__(self, *_: object) -> NoReturn:
        raise QuarterstepError(f"the object {self._name!r} is no longer in the world")

    __setitem__ = __index__ = __int__ = __hash__ = __getitem__


class Slot(property):
    """A property over one of an object's slots."""

    def __init__(self, name: str, slot: int, doc: str) -> None:
        def read_float(thing: "Object") -> float:
            return thing._floats[slot]

        def write_float(thing: "Object", value: float) -> None:
            thing._floats[slot] = number(name, value)

        def read_int(thing: "Object") -> int:
            return thing._ints[slot]

        def write_int(thing: "Object", value: int) -> None:
            thing._ints[slot] = as_word(name, value)

        super().__init__(*((read_float, write_float) if slot in slots.FLOATS else (read_int, write_int)))
        self.__doc__ = doc


class Object:
    """A thing in the world. Its numbers are 32 bits wide, and its angles are whole 65536ths of a turn.

    Scripts written as C macros name its fields, which are `thing["oHealth"]`; a slot's number gives it as an int.
    """

    __slots__ = (
        *("_table", "_row", "_address", "_uid", "_name", "__weakref__"),
        *("_ints", "_floats", "_tags", "_whole_cells", "_real_cells"),  # Views of its row.
    )
    _table: Table
    _row: int
    _address: int
    _uid: int
    _name: str
    _ints: memoryview
    _floats: "memoryview[float]"
    _tags: memoryview
    _whole_cells: memoryview
    _real_cells: "memoryview[float]"

    wake_range: ClassVar[float] = float("inf")
    """After its first tick it sleeps while its `action` is 0 and the character is at least this far away."""
    drawn_asleep: ClassVar[bool] = True
    """Whether it is drawn while it sleeps."""

    speed: Any = Slot("speed", slots.SPEED, "Along its yaw, for `physics`.")
    vertical_speed: Any = Slot("vertical_speed", slots.VELOCITY + 1, "Along its up, for `physics`.")
    value: Any = Slot("value", slots.VALUE, "The wedges that it costs to touch, or its worth when collected.")
    action: Any = Slot("action", slots.ACTION, "A number for the behaviour's own use. Changing it restarts `timer`.")
    timer: Any = Slot("timer", slots.TIMER, "The ticks that it has been in this action.")
    look: Any = Slot("look", slots.LOOK, "Which child a `geo.switch` shows.")

    def __init__(self, *arguments: object, **keywords: object) -> None:
        hint = "give the class itself to Level.add_object or World.spawn"
        raise QuarterstepError(f"{type(self).__name__} is made by a world", where=caller(), hint=hint)

    @property
    def name(self) -> str:
        """The name that it was given, or else its behaviour's."""
        return self._name

    @property
    def alive(self) -> bool:
        """False once it has been removed. Anything else about it then raises an error, from the end of that tick."""
        return type(self._ints) is memoryview and self._ints[ACTIVE_FLAGS] & _ACTIVE != 0

    @property
    def position(self) -> Vec:
        """Of its base. A solid object moves there during the next tick, and carries what stands on it."""
        floats = self._floats
        return floats[POSITION], floats[POSITION + 1], floats[POSITION + 2]

    @position.setter
    def position(self, position: Triple) -> None:
        floats = self._floats
        floats[POSITION], floats[POSITION + 1], floats[POSITION + 2] = triple("position", position)

    @property
    def home(self) -> Vec:
        """Where it began."""
        floats = self._floats
        return floats[HOME], floats[HOME + 1], floats[HOME + 2]

    @property
    def rotation(self) -> Vec:
        """Pitch, yaw and roll in its own frame, in degrees. Roll is applied first, then pitch, then yaw."""
        ints = self._ints
        pitch, yaw, roll = ints[FACE_ANGLES] & 0xFFFF, ints[FACE_ANGLES + 1] & 0xFFFF, ints[FACE_ANGLES + 2] & 0xFFFF
        return pitch * DEGREES_A_UNIT, yaw * DEGREES_A_UNIT, roll * DEGREES_A_UNIT

    @rotation.setter
    def rotation(self, degrees: Triple) -> None:
        pitch, yaw, roll = triple("rotation", degrees)
        motion.set_rotation.call(self._address, pitch, yaw, roll)

    @property
    def yaw(self) -> float:
        """Its facing in its own frame, in degrees: 0 is +z and 90 is +x."""
        return (self._ints[FACE_ANGLES + 1] & 0xFFFF) * DEGREES_A_UNIT

    @yaw.setter
    def yaw(self, degrees: float) -> None:
        if not (type(degrees) is float and -LARGEST < degrees < LARGEST):
            degrees = number("yaw", degrees)
        motion.set_yaw.call(self._address, degrees)

    @property
    def scale(self) -> Vec:
        """Along its own axes. One number sets all three."""
        floats = self._floats
        return floats[SCALE], floats[SCALE + 1], floats[SCALE + 2]

    @scale.setter
    def scale(self, factors: float | Triple) -> None:
        floats = self._floats
        x, y, z = triple("scale", factors) if type(factors) is tuple else sides("scale", factors)
        if not _LEAST_SCALE <= min(x, y, z) <= max(x, y, z) <= _MOST_SCALE:
            for factor in sides("scale", factors):
                number("scale", factor, _LEAST_SCALE, _MOST_SCALE)
        floats[SCALE], floats[SCALE + 1], floats[SCALE + 2] = x, y, z

    @property
    def up(self) -> Vec:
        """Against the gravity that it last felt."""
        floats = self._floats
        return floats[UP], floats[UP + 1], floats[UP + 2]

    @property
    def parent(self) -> "Object | None":
        """The object that spawned it, while that is in the world."""
        return self._table.parent_of(self._row)

    @property
    def held(self) -> bool:
        """Whether the character is carrying it."""
        return self._ints[slots.HELD] == _HELD

    @property
    def visible(self) -> bool:
        """Whether it is drawn."""
        return not self._ints[NODE_FLAGS] & _INVISIBLE

    @visible.setter
    def visible(self, on: bool) -> None:
        ints = self._ints
        ints[NODE_FLAGS] = ints[NODE_FLAGS] & ~_INVISIBLE if on else ints[NODE_FLAGS] | _INVISIBLE

    @property
    def tangible(self) -> bool:
        """Whether its hitbox touches things."""
        return self._ints[slots.INTANGIBLE] == 0

    @tangible.setter
    def tangible(self, on: bool) -> None:
        self._ints[slots.INTANGIBLE] = 0 if on else -1

    @property
    def solid(self) -> bool:
        """Whether it is collided with. Only an object whose script has `op.solid` can be."""
        return self._ints[slots.SOLIDITY] != 0

    @solid.setter
    def solid(self, on: bool) -> None:
        if on and not self._ints[slots.COLLISION]:
            raise QuarterstepError(f"{self._name} has nothing to be solid as", hint="put op.solid() in its script")
        self._ints[slots.SOLIDITY] = Solidity.ALWAYS if on else Solidity.NONE

    @property
    def stood_on(self) -> bool:
        """Whether the character stands on it, or hangs from it."""
        return self._table.carries_player(self._row)

    @property
    def holds_player(self) -> bool:
        """While this is on, the character ignores its input and touches only collectables. One object can hold it."""
        return self._table.holds_player(self._row)

    @holds_player.setter
    def holds_player(self, on: bool) -> None:
        self._table.hold_player(self._row, on)

    @property
    def on_ground(self) -> bool:
        """Whether `physics` left it on a floor."""
        return self._ints[MOVE_FLAGS] & _ON_GROUND != 0

    @property
    def blocked(self) -> bool:
        """Whether `physics` stopped it at a wall or an edge."""
        return self._ints[MOVE_FLAGS] & _BLOCKED != 0

    def move(self, forward: float = 0, *, up: float = 0, right: float = 0, pitch: bool = False) -> None:
        """Go straight, by its yaw and its own up, through anything. With `pitch`, go by its whole rotation."""
        try:
            if abs(forward) + abs(up) + abs(right) < LARGEST:
                if pitch:
                    self.position = self.to_world((-float(right), up, forward))
                else:
                    motion.move.call(self._address, forward, up, right)
                return
        except (TypeError, ValueError, OverflowError):
            pass
        raise QuarterstepError(f"a move must be finite, not {(forward, up, right)!r:.80}")

    def physics(self, *, stop_at_edges: bool = False) -> None:
        """Go by `speed` and `vertical_speed` for a tick: along the ground, up to walls, and down with gravity."""
        object_step.call(self._table.address, self._address, True, stop_at_edges)

    def face(self, point: Triple, most: float = 180, *, pitch: bool = False) -> None:
        """Turn toward a point, by at most this many degrees. With `pitch`, also tip up or down by at most as many."""
        x, y, z = triple("the point", point)
        degrees = most if isinstance(most, float) else number("most", most)
        motion.face.call(self._address, x, y, z, degrees)
        if pitch:
            motion.pitch_toward.call(self._address, x, y, z, degrees)

    def to_world(self, offset: Triple) -> Vec:
        """The point at an offset along its own axes, where +y is its up and +z ahead. Its scale is not applied."""
        x, y, z = triple("the offset", offset)
        return motion.to_world.call(self._address, x, y, z)

    def to_own(self, point: Triple) -> Vec:
        """The reverse of `to_world`."""
        x, y, z = triple("the point", point)
        return motion.to_own.call(self._address, x, y, z)

    def distance_to(self, point: Triple) -> float:
        """From its position, in a straight line."""
        x, y, z = triple("the point", point)
        floats = self._floats
        return hypotenuse.call(floats[POSITION] - x, floats[POSITION + 1] - y, floats[POSITION + 2] - z)

    def touching(self) -> list["Object"]:
        """The other objects whose hitboxes overlapped its own when any object first asked in this tick."""
        return self._table.touching(self._row)

    def animate(self, index: int | str, *, loop: bool = True, blend: int = USUAL_BLEND, restart: bool = False) -> bool:
        """Play an animation, unless that is already playing and `restart` is off.

        With a `Model`, give the name or the number of one of its clips, which takes over in `blend` ticks. Without
        `loop` it stops on its last pose, and the result says whether it has got there. With any other model, give the
        number of one of the behaviour's `animations`.
        """
        if isinstance(index, str) or not loop or integer("blend", blend, 0, 0x7FFF) != USUAL_BLEND:
            raise QuarterstepError(
                f"{self.name} has no model from load_model, so it has no names of clips, `loop` or `blend`",
                hint="make the Model itself, or something made of it with geo, the behaviour's `model`",
            )
        if integer("index", index, -0x8000_0000, 0x7FFF_FFFF) < 0 or self._ints[slots.ANIMATION] != index:
            self._table.animate(self._row, index)
        elif restart:
            self._start_clip(index)
        return False

    def remove(self) -> None:
        """Leave the world at the end of the tick."""
        self._table.remove(self._row)

    def __getitem__(self, field: str | int) -> Any:
        slot = _slot_of(field)
        return (self._floats if isinstance(field, str) and slot in slots.FLOATS else self._ints)[slot]

    def __setitem__(self, field: str | int, value: float) -> None:
        slot = _slot_of(field)
        if isinstance(value, float) or (isinstance(field, str) and slot in slots.FLOATS):
            self._floats[slot] = number(str(field), value)
        else:
            self._ints[slot] = as_word(str(field), value)

    def _start_clip(self, number: int) -> None:
        self._ints[slots.ANIMATION] = -1
        self._table.animate(self._row, number)

    def _take_frame(self, frame: tuple[Vec, Vec]) -> None:
        up, ahead = frame
        for slot, value in enumerate((*up, *ahead), UP):
            self._floats[slot] = value
        self._ints[slots.FRAMED] = up != (0, 1, 0) or ahead != (0, 0, 1)

    _bearings = property(fset=_take_frame)  # So that a level can place it with a frame, as it sets a field.

    def __repr__(self) -> str:
        return f"<Object {self._name!r}>"


def attach(thing: Object, block: Block, row: int) -> None:
    """Point a handle at a row."""
    memory = block.row_bytes(row)
    cells = memory[slots.CELLS : slots.CELLS + 8 * FIELD_CELLS]
    thing._row = row
    thing._address = block.rows_address + row * ROW_SIZE
    thing._ints = memory.cast("i")
    thing._floats = memory.cast("f")
    thing._tags = memory[slots.TAGS : slots.TAGS + FIELD_CELLS]
    thing._whole_cells = cells.cast("q")
    thing._real_cells = cells.cast("d")


def number_of(thing: Object) -> int:
    """The number that it keeps for life."""
    return thing._uid


def detach(thing: Object) -> None:
    """From now on, using a handle raises an error."""
    gone: Any = _Gone(thing._name)
    thing._row = thing._address = gone
    thing._ints = thing._floats = thing._tags = thing._whole_cells = thing._real_cells = gone


def _slot_of(field: str | int) -> int:
    if isinstance(field, str):
        return FIELDS.get(field) or CONSTANTS[choice("an object's field", field, _FIELD_NAMES)]
    return integer("an object's slot", field, 0, FIELD_COUNT - 1)


def as_word(what: str, value: object) -> int:
    """A whole number wrapped to 32 bits."""
    if type(value) is not bool:
        value = integer(what, value, -(1 << 63), 1 << 63)
    return (value + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000
