"""All of an area's objects: making them, updating them in order, and finding those that touch."""

import itertools
import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from quarterstep.errors import QuarterstepError, Source
from quarterstep.numeric.angles import angle_of, cos, sin
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import interpreter, slots
from quarterstep.objects.hitboxes import Cells
from quarterstep.objects.interpreter import Code
from quarterstep.objects.natives import stay_solid
from quarterstep.objects.object import Object, _mapped
from quarterstep.objects.slots import ACTION, ACTIVE_FLAGS, FLAGS, LAST_ACTION, POSITION, SUB_ACTION, TIMER, Active
from quarterstep.script.linker import Program, Routine, Target
from quarterstep.script.names import FIELDS, Flag, Interact, List

FIRST_CAPACITY = 240
MOST_OBJECTS = 30_720  # The first capacity, doubled seven times.

BEFORE_OVERLAPS = (List.SPAWNER, List.SURFACE)
BEFORE_PLAYER = (List.POLELIKE,)
AFTER_PLAYER = (List.PLAYER, List.PUSHABLE, List.GENACTOR, List.DESTRUCTIVE, List.LEVEL, List.DEFAULT, List.UNIMPORTANT)
_ORDER = (*BEFORE_OVERLAPS, *BEFORE_PLAYER, *AFTER_PLAYER, 1, 3, 7)  # The last three are never updated.

_DISTANCE, _BEARING, _DRAWING_DISTANCE = (
    FIELDS[name] for name in ("oDistanceToMario", "oAngleToMario", "oDrawingDistance")
)
_RELATIVE = FIELDS["oParentRelativePosX"]
_ANY_DISTANCE = math.inf
_ONLY_DRAWN = int(Flag.UPDATE_GFX_POS_AND_ANGLE)
_LOOKS_FOR_PLAYER = int(Flag.COMPUTE_DIST_TO_MARIO | Flag.COMPUTE_ANGLE_TO_MARIO)
_WAS, _DRAWN = slice(slots.WAS_DRAWN, slots.WAS_DRAWN + 6), slice(slots.DRAWN, slots.DRAWN + 6)


class Stop:
    """Bits of time stop."""

    OBJECTS, PLAYER, EVERYTHING = 1, 2, 4


class Pool:
    """`host` gives what objects need of the world: `world`, `draw`, `drop_to_floor`, `room_at` and `step_object`."""

    def __init__(self, program: Program, host: Any) -> None:
        self.program, self.host = program, host
        self.lists: dict[int, list[Object]] = {int(number): [] for number in _ORDER}
        self.by_uid: dict[int, Object] = {}
        self.next_uid, self.capacity = 0, FIRST_CAPACITY
        self.stop = self.stop_asked = 0
        self.frame, self.room = 0, 0  # The world's tick and the player's room,
        self.player: Vec = (0.0, 0.0, 0.0)  # and its position, as objects see them.
        self.holder = -1  # The number of the object that holds the player.
        self.leaving: list[Object] = []
        self.last_saved: dict[int, tuple[tuple[Any, ...], Any]] = {}  # By number: what it was, and that as saved.
        self._codes: dict[Routine, Code] = {}
        self._cells: Cells | None = None

    def __iter__(self) -> Iterator[Object]:
        """In update order."""
        return itertools.chain.from_iterable(self.lists.values())

    def code_of(self, routine: Routine) -> Code:
        return self._codes.get(routine) or self._codes.setdefault(routine, Code(routine, self))

    def blank(self, uid: int, kind: Routine, name: str) -> Object:
        thing = (kind.owner or Object)(self, uid, kind, name)
        thing._values = list(getattr(kind.owner, "_fields", {}).values())
        return thing

    def spawn(self, start: Target, model: Any, where: Source, name: str = "") -> Object:
        """A new object at the origin, at the end of its list."""
        self._make_room(where)
        routine, index = start
        thing = self.blank(self.next_uid, routine, name or routine.script.name.rpartition(".")[2])
        steps = routine.steps[index:]
        thing._list = steps[0].operands["list"] if steps and steps[0].opcode == 0 else int(List.DEFAULT)
        if thing._list not in self.lists:
            raise QuarterstepError(f"there is no list of objects numbered {thing._list}", where=steps[0].source)
        thing._code, thing._index, thing._model = self.code_of(routine), index, model
        thing._ints[ACTIVE_FLAGS] |= Active.UNIMPORTANT * (thing._list == List.UNIMPORTANT)
        # What is always solid is so from the start, and can be stood on before the first tick.
        for load, call in itertools.pairwise(itertools.takewhile(lambda step: not 0 < step.opcode < 0x0C, steps)):
            if load.opcode == 0x2A and call.operands.get("function") is stay_solid:
                thing._collision, thing._ints[slots.SOLIDITY] = load.operands["data"], slots.Solidity.ALWAYS
        self.lists[thing._list].append(thing)
        self.by_uid[thing._uid] = thing
        self.next_uid += 1
        return thing

    def spawn_child(self, parent: Object, start: Target, model: Any, where: Source) -> Object:
        child = self.spawn(start, model, where)
        child._parent = parent._uid
        for first, count in ((POSITION, 3), (slots.MOVE_ANGLES, 6), (slots.FRAMED, 7)):
            child._ints[first : first + count] = parent._ints[first : first + count]
        appear(child)
        return child

    def _make_room(self, where: Source) -> None:
        if len(self.by_uid) - len(self.leaving) < self.capacity:
            return
        if spare := next((thing for thing in self.lists[List.UNIMPORTANT] if thing.alive), None):
            self.deactivate(spare)
        elif self.capacity < MOST_OBJECTS:
            self.capacity *= 2
        else:
            raise QuarterstepError(f"this would make more than the limit of {MOST_OBJECTS:,} objects", where=where)

    def deactivate(self, thing: Object) -> None:
        if thing._ints[ACTIVE_FLAGS]:
            thing._ints[ACTIVE_FLAGS] = 0
            self.leaving.append(thing)

    def begin(self, frame: int, player: Vec, room: int) -> None:
        if room != self.room:
            for thing in self:
                thing._settled = b""
        self.frame, self.player, self.room, self.stop, self._cells = frame, player, room, self.stop_asked, None

    def update(self, lists: Sequence[int]) -> None:
        player, distance = self.player, math.dist
        for number in lists:
            for thing in self.lists[number]:  # This also reaches those that are spawned meanwhile.
                ints, reach = thing._ints, thing.wake_range
                drowsy = reach < _ANY_DISTANCE and thing._index and not (ints[ACTION] or ints[LAST_ACTION])
                if drowsy and (not reach or distance(thing._place, player) >= reach):
                    if thing._memory != thing._settled:
                        self._sleep(thing)
                    continue
                ints[_WAS] = ints[_DRAWN]
                if ints[ACTIVE_FLAGS] and (not self.stop or self._runs_in_time_stop(thing)):
                    self._update(thing)

    def sweep(self) -> list[int]:
        """Remove what was deactivated. Gives the spawns of the area that are not to come back."""
        gone = [thing._ints[slots.ORIGIN] for thing in self.leaving if not thing._ints[FLAGS] & Flag.PERSISTENT_RESPAWN]
        for number in {thing._list for thing in self.leaving}:
            self.lists[number] = [thing for thing in self.lists[number] if thing._ints[ACTIVE_FLAGS]]
        for thing in self.leaving:
            self.by_uid.pop(thing._uid)._detach()
        self.leaving, self._cells = [], None
        self.holder = self.holder if self.holder in self.by_uid else -1
        return [origin for origin in gone if origin >= 0]

    def clear(self) -> None:
        for thing in self:
            self.deactivate(thing)
        self.sweep()
        self.stop = self.stop_asked = 0

    def shares_room(self, thing: Object) -> bool:
        return thing._ints[slots.ROOM] in (-1, self.room) or self.room == 0

    def touching(self, thing: Object) -> list[Object]:
        self._cells = self._cells or Cells(self)
        return self._cells.touching(thing)

    def _runs_in_time_stop(self, thing: Object) -> bool:
        ints = thing._ints
        door = ints[slots.INTERACT_TYPE] & (Interact.DOOR | Interact.WARP_DOOR) and not self.stop & Stop.PLAYER
        return not self.stop & Stop.EVERYTHING and bool(
            door or ints[ACTIVE_FLAGS] & (Active.UNIMPORTANT | Active.STOPPED_TIME)
        )

    def _sleep(self, thing: Object) -> None:
        """Keep a sleeper drawn where it is, since others may move it."""
        ints = thing._ints
        ints[_WAS] = ints[_DRAWN]
        thing._show()
        ints[slots.NODE_FLAGS] = ints[slots.NODE_FLAGS] & ~1 | (thing.drawn_asleep and self.shares_room(thing))
        if ints[_WAS] == ints[_DRAWN]:
            thing._settled = bytes(thing._memory)

    def _update(self, thing: Object) -> None:
        ints = thing._ints
        if not thing.drawn_asleep:
            ints[slots.NODE_FLAGS] |= 1
        distance = self._look_for_player(thing) if ints[FLAGS] & _LOOKS_FOR_PLAYER else 0.0
        if ints[slots.SOLIDITY] == 1:
            ints[slots.SOLIDITY] = 0
        if ints[ACTION] != ints[LAST_ACTION]:
            ints[TIMER], ints[SUB_ACTION], ints[LAST_ACTION] = 0, 0, ints[ACTION]
        interpreter.run(thing)
        if ints[ACTION] != ints[LAST_ACTION]:
            ints[TIMER], ints[SUB_ACTION], ints[LAST_ACTION] = 0, 0, ints[ACTION]
        elif ints[TIMER] < 0x3FFF_FFFF:
            ints[TIMER] += 1
        if ints[FLAGS] == _ONLY_DRAWN and ints[slots.ROOM] == -1:
            thing._show()
        else:
            self._apply_flags(thing)
            self._decide_visibility(thing, distance)
        if ints[slots.ANIMATION] >= 0:
            ints[slots.CLOCK] = thing._animations[ints[slots.ANIMATION]]._advance(ints[slots.CLOCK])

    def _look_for_player(self, thing: Object) -> float:
        flags, distance = thing._ints[FLAGS], 0.0
        there, here = self.player, thing._place
        x, y, z = array("f", (there[0] - here[0], there[1] - here[1], there[2] - here[2]))
        if flags & Flag.COMPUTE_DIST_TO_MARIO:
            squares = array("f", (x * x, y * y, z * z))  # Each store rounds to float32.
            squares[0] += squares[1]
            squares[0] += squares[2]
            thing._floats[_DISTANCE] = math.sqrt(squares[0])
            distance = thing._floats[_DISTANCE]
        if flags & Flag.COMPUTE_ANGLE_TO_MARIO:
            thing._ints[_BEARING] = angle_of(z, x) if x or z else 0
        return distance

    def _apply_flags(self, thing: Object) -> None:
        ints, floats, flags = thing._ints, thing._floats, thing._ints[FLAGS]
        face, move, velocity = slots.FACE_ANGLES, slots.MOVE_ANGLES, slots.VELOCITY
        if flags & Flag.SET_FACE_ANGLE_TO_MOVE_ANGLE:
            ints[face : face + 3] = ints[move : move + 3]
        if flags & Flag.SET_FACE_YAW_TO_MOVE_YAW:
            ints[face + 1] = ints[move + 1]
        if flags & Flag.MOVE_XZ_USING_FVEL:
            for axis, function in ((0, sin), (2, cos)):
                floats[velocity + axis] = floats[slots.SPEED] * float(function(ints[move + 1]))
                floats[POSITION + axis] += floats[velocity + axis]
        if flags & Flag.MOVE_Y_WITH_TERMINAL_VEL:
            floats[velocity + 1] = max(floats[velocity + 1], -70)
            floats[POSITION + 1] += floats[velocity + 1]
        if flags & Flag.TRANSFORM_RELATIVE_TO_PARENT and (parent := thing.parent):
            axes = parent._own_axes()
            x, y, z = (
                offset * scale for offset, scale in zip(floats[_RELATIVE : _RELATIVE + 3], parent.scale, strict=True)
            )
            for axis, (base, offset) in enumerate(zip(parent.position, _mapped(axes, (x, y, z)), strict=True)):
                floats[POSITION + axis] = base + offset
            thing._take_frame(axes[1], axes[2])
        if flags & (_ONLY_DRAWN | Flag.TRANSFORM_RELATIVE_TO_PARENT | Flag.SET_THROW_MATRIX_FROM_TRANSFORM):
            thing._show()

    def _decide_visibility(self, thing: Object, distance: float) -> None:
        ints, wanted = thing._ints, Flag.COMPUTE_DIST_TO_MARIO | Flag.ACTIVE_FROM_AFAR
        if ints[slots.ROOM] != -1:
            if self.room:
                ints[slots.NODE_FLAGS] = ints[slots.NODE_FLAGS] & ~1 | self.shares_room(thing)
        elif ints[FLAGS] & wanted == Flag.COMPUTE_DIST_TO_MARIO and thing._collision is None and ints[ACTIVE_FLAGS]:
            if distance > thing._floats[_DRAWING_DISTANCE]:
                ints[slots.NODE_FLAGS] &= ~1
                ints[ACTIVE_FLAGS] |= Active.FAR_AWAY
            elif ints[slots.HELD] == slots.Held.FREE:
                ints[slots.NODE_FLAGS] |= 1
                ints[ACTIVE_FLAGS] &= ~Active.FAR_AWAY


def appear(thing: Object) -> None:
    """Draw a new object where it is, with no glide from the origin."""
    thing._show()
    thing._ints[_WAS] = thing._ints[_DRAWN]
