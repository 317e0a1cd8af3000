"""`Object`: a thing in the world, as natives and games see it."""

import math
from typing import Any, ClassVar

import numpy as np

from quarterstep.errors import LARGEST, QuarterstepError, choice, integer, number, sides, triple
from quarterstep.numeric.angles import from_degrees, to_degrees
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.objects import slots
from quarterstep.objects.slots import ACTIVE_FLAGS, FACE_ANGLES, MOVE_ANGLES, POSITION, Active, Moved
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import Routine
from quarterstep.script.names import CONSTANTS, FIELD_COUNT, FIELDS

Axes = tuple[Vec, Vec, Vec]

_RADIANS = math.tau / 0x10000
_LEAST_SCALE, _MOST_SCALE = 1e-3, 1e3
_INVISIBLE = 0x10  # Of its node's flags.
_FRESH = slots.fresh_memory()


class _Gone:
    """Stands in for the memory of an object that has been removed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getitem__(self, *_: object) -> Any:
        raise QuarterstepError(f"the object {self._name!r} is no longer in the world")

    __setitem__ = __getitem__


class Slot:
    """A property over one of an object's slots."""

    def __init__(self, slot: int, doc: str) -> None:
        self._slot, self._float, self.__doc__ = slot, slot in slots.FLOATS, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, thing: "Object | None", owner: type) -> Any:
        return self if thing is None else (thing._floats if self._float else thing._ints)[self._slot]

    def __set__(self, thing: "Object", value: float) -> None:
        if self._float:
            thing._floats[self._slot] = number(self._name, value)
        else:
            thing._ints[self._slot] = wrapped(integer(self._name, value, -(1 << 63), 1 << 63), "s32")


class Object:
    """A thing in the world. Its numbers are 32 bits wide, and its angles are whole 65536ths of a turn.

    Scripts written as C macros name its fields, which are `thing["oHealth"]`; a slot's number gives it as an int.
    """

    __slots__ = (
        *("_ints", "_floats", "_memory", "_uid", "_name", "_pool", "_list", "_kind", "_code", "_index", "_stack"),
        *("_model", "_collision", "_animations", "_parent", "_child", "_values", "_array", "__weakref__"),
        *("_place", "_settled"),
    )
    _ints: Any
    _floats: Any

    wake_range: ClassVar[float] = math.inf
    """After its first tick it sleeps while its `action` is 0 and the character is at least this far away."""
    drawn_asleep: ClassVar[bool] = True
    """Whether it is drawn while it sleeps."""

    speed = Slot(slots.SPEED, "Along its yaw, for `physics`.")
    vertical_speed = Slot(slots.VELOCITY + 1, "Along its up, for `physics`.")
    value = Slot(slots.VALUE, "The wedges that it costs to touch, or its worth when collected.")
    action = Slot(slots.ACTION, "A number for the behaviour's own use. Changing it restarts `timer`.")
    timer = Slot(slots.TIMER, "The ticks that it has been in this action.")
    look = Slot(FIELDS["oAnimState"], "Which child a `geo.switch` shows.")

    def __init__(self, pool: Any, uid: int, kind: Routine, name: str) -> None:
        self._pool, self._uid, self._kind, self._name = pool, uid, kind, name
        self._attach(_FRESH)
        self._list, self._index, self._parent, self._child = 0, 0, uid, -1
        self._code: Any = None
        self._stack: list[Any] = []
        self._values: list[Any] = []
        self._model: Any = 0
        self._collision: Any = None
        self._animations: Any = None

    def _attach(self, memory: bytes) -> None:
        self._memory = bytearray(memory)
        self._array: Any = None
        self._ints, self._floats = memoryview(self._memory).cast("i"), memoryview(self._memory).cast("f")
        self._place = self._floats[POSITION : POSITION + 3]
        self._settled = b""  # Its memory when it last slept, which shows at once that nothing has touched it.

    def _configure(self, world: Any) -> None:
        """Take its settings from its parameters, as soon as a level has placed it."""

    def _detach(self) -> None:
        self._ints = self._floats = self._values = _Gone(self._name)  # type: ignore[assignment]

    @property
    def name(self) -> str:
        """The name that it was given, or else its behaviour's."""
        return self._name

    @property
    def alive(self) -> bool:
        """False once it has been removed. Anything else about it then raises an error, from the end of that tick."""
        return not isinstance(self._ints, _Gone) and bool(self._ints[ACTIVE_FLAGS] & Active.ACTIVE)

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
        return tuple(self._floats[slots.HOME : slots.HOME + 3])

    @property
    def rotation(self) -> Vec:
        """Pitch, yaw and roll in its own frame, in degrees. Roll is applied first, then pitch, then yaw."""
        pitch, yaw, roll = map(to_degrees, self._ints[FACE_ANGLES : FACE_ANGLES + 3])
        return pitch, yaw, roll

    @rotation.setter
    def rotation(self, degrees: Triple) -> None:
        for axis, angle in enumerate(triple("rotation", degrees)):
            self._ints[FACE_ANGLES + axis] = self._ints[MOVE_ANGLES + axis] = from_degrees(angle)

    @property
    def yaw(self) -> float:
        """Its facing in its own frame, in degrees: 0 is +z and 90 is +x."""
        return to_degrees(self._ints[FACE_ANGLES + 1])

    @yaw.setter
    def yaw(self, degrees: float) -> None:
        self._ints[FACE_ANGLES + 1] = self._ints[MOVE_ANGLES + 1] = from_degrees(number("yaw", degrees))

    @property
    def scale(self) -> Vec:
        """Along its own axes. One number sets all three."""
        return tuple(self._floats[slots.SCALE : slots.SCALE + 3])

    @scale.setter
    def scale(self, factors: float | Triple) -> None:
        for axis, factor in enumerate(sides("scale", factors)):
            self._floats[slots.SCALE + axis] = number("scale", factor, _LEAST_SCALE, _MOST_SCALE)

    @property
    def up(self) -> Vec:
        """Against the gravity that it last felt."""
        return tuple(self._floats[slots.UP : slots.UP + 3])

    @property
    def parent(self) -> "Object | None":
        """The object that spawned it, while that is in the world."""
        return self._pool.by_uid.get(self._parent) if self._parent != self._uid else None

    @property
    def held(self) -> bool:
        """Whether the character is carrying it."""
        return self._ints[slots.HELD] == slots.Held.HELD

    @property
    def visible(self) -> bool:
        """Whether it is drawn."""
        return not self._ints[slots.NODE_FLAGS] & _INVISIBLE

    @visible.setter
    def visible(self, on: bool) -> None:
        self._ints[slots.NODE_FLAGS] = self._ints[slots.NODE_FLAGS] & ~_INVISIBLE | (0 if on else _INVISIBLE)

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
        return self._ints[slots.SOLIDITY] != slots.Solidity.NONE

    @solid.setter
    def solid(self, on: bool) -> None:
        if on and self._collision is None:
            raise QuarterstepError(f"{self._name} has nothing to be solid as", hint="put op.solid() in its script")
        self._ints[slots.SOLIDITY] = slots.Solidity.ALWAYS if on else slots.Solidity.NONE

    @property
    def stood_on(self) -> bool:
        """Whether the character stands on it, or hangs from it."""
        return self._pool.host.solids.underfoot() == self._uid

    @property
    def holds_player(self) -> bool:
        """While this is on, the character ignores its input and touches only collectables. One object can hold it."""
        return self._pool.holder == self._uid

    @holds_player.setter
    def holds_player(self, on: bool) -> None:
        if on or self.holds_player:
            self._pool.holder = self._uid if on else -1

    @property
    def on_ground(self) -> bool:
        """Whether `physics` left it on a floor."""
        return bool(self._ints[slots.MOVE_FLAGS] & Moved.ON_GROUND)

    @property
    def blocked(self) -> bool:
        """Whether `physics` stopped it at a wall or an edge."""
        return bool(self._ints[slots.MOVE_FLAGS] & (Moved.HIT_WALL | Moved.HIT_EDGE))

    def move(self, forward: float = 0, *, up: float = 0, right: float = 0) -> None:
        """Go straight, by its yaw and its own up, through anything."""
        floats, ints = self._floats, self._ints
        if not abs(forward) + abs(up) + abs(right) < LARGEST:
            raise QuarterstepError(f"a move must be finite, not {(forward, up, right)}")
        sine, cosine = math.sin(turn := ints[FACE_ANGLES + 1] * _RADIANS), math.cos(turn)
        step = forward * sine - right * cosine, up, forward * cosine + right * sine
        x, y, z = _mapped(self._frame(), step) if ints[slots.FRAMED] else step
        floats[POSITION] += x
        floats[POSITION + 1] += y
        floats[POSITION + 2] += z

    def physics(self, *, stop_at_edges: bool = False) -> None:
        """Go by `speed` and `vertical_speed` for a tick: along the ground, up to walls, and down with gravity."""
        if not self.held:
            self._pool.host.step_object(self, self._as_array(), True, bool(stop_at_edges))

    def face(self, point: Triple, most: float = 180) -> None:
        """Turn toward a point, by at most this many degrees."""
        (x, y, z), (own_x, own_y, own_z) = triple("the point", point), self.position
        across, _, along = _unmapped(self._frame(), (x - own_x, y - own_y, z - own_z))
        self.yaw += max(-most, min(most, (math.degrees(math.atan2(across, along)) - self.yaw + 180) % 360 - 180))

    def to_world(self, offset: Triple) -> Vec:
        """The point at an offset along its own axes, where +y is its up and +z ahead. Its scale is not applied."""
        x, y, z = _mapped(self._own_axes(), triple("the offset", offset))
        own_x, own_y, own_z = self.position
        return own_x + x, own_y + y, own_z + z

    def to_own(self, point: Triple) -> Vec:
        """The reverse of `to_world`."""
        (x, y, z), (own_x, own_y, own_z) = triple("the point", point), self.position
        return _unmapped(self._own_axes(), (x - own_x, y - own_y, z - own_z))

    def distance_to(self, point: Triple) -> float:
        """From its position, in a straight line."""
        return math.dist(self.position, triple("the point", point))

    def touching(self) -> list["Object"]:
        """The other objects whose hitboxes overlapped its own when any object first asked in this tick."""
        return self._pool.touching(self)

    def animate(self, index: int) -> None:
        """Play one of its animations, unless that is already playing."""
        if not 0 <= index < len(self._animations or ()):
            raise QuarterstepError(f"{self._name} has {len(self._animations or ())} animations, and no number {index}")
        if self._ints[slots.ANIMATION] != index:
            self._ints[slots.ANIMATION], self._ints[slots.CLOCK] = index, self._animations[index]._first_clock()

    def remove(self) -> None:
        """Leave the world at the end of the tick."""
        self._pool.deactivate(self)

    def __getitem__(self, field: str | int) -> Any:
        slot = _slot_of(field)
        return (self._floats if isinstance(field, str) and slot in slots.FLOATS else self._ints)[slot]

    def __setitem__(self, field: str | int, value: float) -> None:
        slot = _slot_of(field)
        if isinstance(value, float) or (isinstance(field, str) and slot in slots.FLOATS):
            self._floats[slot] = number(str(field), value)
        else:
            self._ints[slot] = wrapped(integer(str(field), value, -(1 << 63), 1 << 63), "s32")

    def __repr__(self) -> str:
        return f"<Object {self._name!r}>"

    def _as_array(self) -> Any:
        if self._array is None:
            self._array = np.frombuffer(self._memory, np.float32)
        return self._array

    def _frame(self) -> Axes:
        ux, uy, uz, ax, ay, az = self._floats[slots.UP : slots.UP + 6]
        return (uy * az - uz * ay, uz * ax - ux * az, ux * ay - uy * ax), (ux, uy, uz), (ax, ay, az)

    def _axes(self, angles: Any) -> Axes:
        """Its own x, y and z in the world, when it has these angles."""
        pitch, yaw, roll = angles[0] * _RADIANS, angles[1] * _RADIANS, angles[2] * _RADIANS
        sp, sy, sr = math.sin(pitch), math.sin(yaw), math.sin(roll)
        cp, cy, cr = math.cos(pitch), math.cos(yaw), math.cos(roll)
        x = cy * cr + sp * sy * sr, cp * sr, sp * cy * sr - sy * cr
        y = sp * sy * cr - cy * sr, cp * cr, sy * sr + sp * cy * cr
        z = cp * sy, -sp, cp * cy
        if not self._ints[slots.FRAMED]:
            return x, y, z
        frame = self._frame()
        return _mapped(frame, x), _mapped(frame, y), _mapped(frame, z)

    def _own_axes(self) -> Axes:
        return self._axes(self._ints[FACE_ANGLES : FACE_ANGLES + 3])

    def _take_frame(self, up: Vec, ahead: Vec) -> None:
        for slot, value in enumerate((*up, *ahead), slots.UP):
            self._floats[slot] = value
        self._ints[slots.FRAMED] = up != (0, 1, 0) or ahead != (0, 0, 1)

    _bearings = property(fset=lambda self, pair: self._take_frame(*pair))  # So that a level can place it with a frame.

    def _show(self) -> None:
        """Draw it where it is."""
        ints = self._ints
        ints[slots.DRAWN : slots.DRAWN + 3] = ints[POSITION : POSITION + 3]
        ints[slots.DRAWN + 3 : slots.DRAWN + 6] = ints[FACE_ANGLES : FACE_ANGLES + 3]
        self._floats[slots.DRAWN + 1] += self._floats[_GRAPH_OFFSET]


_GRAPH_OFFSET = FIELDS["oGraphYOffset"]
_FIELD_NAMES = [name for name in CONSTANTS if name[0] == "o"]


def _slot_of(field: str | int) -> int:
    if isinstance(field, str):
        return FIELDS.get(field) or CONSTANTS[choice("an object's field", field, _FIELD_NAMES)]
    return integer("an object's slot", field, 0, FIELD_COUNT - 1)


def _mapped(axes: Axes, vector: Vec) -> Vec:
    (x, y, z), (a, b, c) = vector, axes
    return a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z


def _unmapped(axes: Axes, vector: Vec) -> Vec:
    (x, y, z), (a, b, c) = vector, axes
    return a[0] * x + a[1] * y + a[2] * z, b[0] * x + b[1] * y + b[2] * z, c[0] * x + c[1] * y + c[2] * z
