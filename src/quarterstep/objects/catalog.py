"""`Catalog`: a level's behaviours as kernels run them, and the things that objects' handles stand for.

All the worlds of a level share one, so a block means the same in each. It grows as they meet new behaviours, but no
entry ever changes, and no entry's number affects a run or reaches a file.
"""

import functools
import itertools
import numbers
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from quarterstep.assets.animation import Animation, clock_of
from quarterstep.collision.layout import MoverShape, name_key
from quarterstep.errors import QuarterstepError, Source
from quarterstep.numeric.records import Record, address_of, extended
from quarterstep.objects.branching import Native, offer_of
from quarterstep.objects.natives import KernelNative, stay_solid
from quarterstep.objects.object import Object
from quarterstep.objects.records import LIST_ORDER, ClipRow, ClipsRow, Command, ExtraOp, KindRow, ShapeEntry, Tables
from quarterstep.objects.scripted import blueprint_of
from quarterstep.objects.speech import Offer
from quarterstep.script.linker import Program, Routine, Step, Target
from quarterstep.script.names import FIELDS, List
from quarterstep.script.opcodes import BehaviorOp as Op
from quarterstep.state.requests import Hook

T = TypeVar("T")

_DROPLET_VALUES = 11
_ROOM_TAKERS = ("bhvHauntedChair", "bhvMadPiano")  # The reference's BEGIN knows these two, and `bhvMessagePanel`.
_REAL_OPERANDS = ("radius", "height", "down", "gravity", "bounciness", "drag", "friction", "buoyancy", "percent")
_FLOAT_OPS = (Op.ADD_FLOAT, Op.SET_FLOAT, Op.SET_RANDOM_FLOAT, Op.ADD_RANDOM_FLOAT)
_PLAYER_HOOKS = (Hook.ON_COLLECT, Hook.ON_STOMP, Hook.ON_ATTACK, Hook.ON_TOUCH, Hook.ON_THROW)


class Kind(NamedTuple):
    """A behaviour: where its objects' scripts start, the class of their handles, and their name unless given one."""

    start: Target
    handle_class: type[Object]
    name: str
    hooks: frozenset[Hook]

    @property
    def source(self) -> Source:
        return self.start.routine.script.source


class _Assembled(NamedTuple):
    op: int
    slot: int = 0
    wholes: Sequence[int] = ()
    reals: Sequence[float] = ()


class Interned(Generic[T]):
    """Values by their handles."""

    def __init__(self, none: T, key: Callable[[T], Hashable], lock: threading.RLock) -> None:
        self.values = [none]
        self._key = key
        self._handles = {key(none): 0}
        self._lock = lock

    def handle(self, value: T) -> int:
        with self._lock:
            if (handle := self._handles.setdefault(self._key(value), len(self.values))) == len(self.values):
                self.values.append(value)
            return handle


class _Rows:
    """An array that is one of the `Tables`. Those that it has outgrown are kept, since a kernel may be reading one."""

    def __init__(self, record: type[Record], tables: Tables, name: str) -> None:
        self._record, self._tables, self._name = record, tables, name
        self._arrays = [record.zeros(0)]
        self.count = 0

    def add(self, count: int = 1) -> int:
        """Give the first of so many new rows."""
        self.count += count
        if self.count > len(self._arrays[-1]):
            self._arrays.append(extended(self._record, self._arrays[-1], 2 * self.count))
            setattr(self._tables, self._name, address_of(self._arrays[-1]))
        return self.count - count

    def __setitem__(self, index: int, row: tuple[object, ...]) -> None:
        self._arrays[-1][index] = row


class Catalog:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._lock = lock = threading.RLock()
        self._memory = Tables.zeros(1)
        self._tables = tables = Tables.view(self._memory)
        self.address = address_of(self._memory)
        self.kinds: list[Kind] = []
        self.places: list[Target] = []  # Of each command, and of the end of each routine.
        self.offers: Mapping[int, Offer] = {}  # By the places at which objects wait to be talked to.
        self.models = Interned[int | str](0, lambda key: key, lock)
        self.collisions = Interned[object](None, id, lock)
        self.animations = Interned[Sequence[Animation] | None](None, id, lock)
        self.natives = Interned[Native](stay_solid, id, lock)
        self._commands = _Rows(Command, tables, "commands")
        self._kind_rows = _Rows(KindRow, tables, "kinds")
        self._clips = _Rows(ClipRow, tables, "clips")
        self._clip_tables = _Rows(ClipsRow, tables, "clip_tables")
        self._shape_rows = _Rows(ShapeEntry, tables, "shapes")
        self._clip_tables.add()  # For the handle 0.
        self._first_places: dict[Routine, int] = {}
        self._kind_handles: dict[Target, int] = {}
        self._shapes: dict[tuple[int, int], MoverShape] = {}

    def place_of(self, target: Target) -> int:
        routine, index = target
        with self._lock:
            if routine not in self._first_places:
                self._assemble(routine)
            return self._first_places[routine] + index

    def kind_of(self, start: Target) -> int:
        """The handle of the behaviour whose script starts here."""
        with self._lock:
            if start not in self._kind_handles:
                routine = start.routine
                handle = self._kind_handles[start] = self._kind_rows.add()
                name = routine.script.name.rpartition(".")[2]
                self.kinds.append(Kind(start, routine.owner or Object, name, _hooks_of(routine)))
                self._kind_rows[handle] = self._kind_row(self.kinds[handle])
            return self._kind_handles[start]

    def animations_handle(self, table: Sequence[Animation] | None) -> int:
        with self._lock:
            handle = self.animations.handle(table)
            if table is not None and handle == self._clip_tables.count:
                first = self._clips.add(len(table))
                for number, animation in enumerate(table, first):
                    self._clips[number] = clock_of(animation)
                self._clip_tables[self._clip_tables.add()] = first, len(table)
            return handle

    def shape(self, kind: int, collision: int, make: Callable[[], MoverShape]) -> MoverShape:
        """What an object of a kind is as a mover. `make` is called the first time."""
        if (kind, collision) not in self._shapes:
            shape = make()
            with self._lock:
                if (kind, collision) not in self._shapes:
                    self._shape_rows[self._shape_rows.add()] = kind, collision, shape.address
                    self._tables.shape_count = self._shape_rows.count
                    self._shapes[kind, collision] = shape
        return self._shapes[kind, collision]

    def _kind_row(self, kind: Kind) -> tuple[object, ...]:
        routine, index = kind.start
        steps, behavior = routine.steps[index:], kind.handle_class
        order = steps[0].operands["list"] if steps and steps[0].opcode == Op.BEGIN else List.DEFAULT
        rank = LIST_ORDER.index(order) if order in LIST_ORDER else -1
        solid_as = self.collisions.handle(_lasting_collision(steps))
        has_gravity = bool(getattr(behavior, "gravity", ()))
        bits = bool(behavior.drawn_asleep), has_gravity, sum(1 << hook for hook in kind.hooks)
        return self.place_of(kind.start), rank, solid_as, *bits, behavior.wake_range, name_key(kind.name)

    def _assemble(self, routine: Routine) -> None:
        count = len(routine.steps) + 1
        first = self._first_places[routine] = self._commands.add(count)
        self.places += [Target(routine, index) for index in range(count)]
        offers = (offer_of(step.operands.get("function")) for step in routine.steps)
        self.offers = {**self.offers, **{place: offer for place, offer in enumerate(offers, first) if offer}}
        commands = [*(self._command(step, routine) for step in routine.steps), _Assembled(ExtraOp.PAST_THE_END)]
        for place, (op, slot, wholes, reals) in enumerate(commands, first):
            padded = (*reals, *[0] * 9)
            self._commands[place] = op, slot, *(*wholes, 0, 0, 0)[:3], padded[:3], padded[3:6], padded[6:9]

    def _command(self, step: Step, routine: Routine) -> _Assembled:
        opcode, operands, _ = step
        try:
            match opcode:
                case Op.BEGIN:
                    return _beginning(routine)
                case Op.CALL_NATIVE:
                    return self._call(operands["function"])
                case Op.CALL | Op.GOTO:
                    return _Assembled(opcode, wholes=[self.place_of(operands["target"])])
                case Op.LOAD_COLLISION:
                    return _Assembled(opcode, wholes=[self.collisions.handle(operands["data"])])
                case Op.LOAD_ANIMATIONS:
                    return self._loading_animations(operands["field"], operands["table"])
                case Op.SPAWN_WATER_DROPLET:
                    return self._droplet(operands["data"], step)
        except QuarterstepError as error:  # It is raised only if an object comes to this command.
            return self._call(functools.partial(_fail, error))  # With no file of its own, the command is blamed.
        given = {name: value for name, value in operands.items() if name != "field" and value is not None}
        reals = {name: value for name, value in given.items() if name in _REAL_OPERANDS or opcode in _FLOAT_OPS}
        wholes = [self._whole(name, value) for name, value in given.items() if name not in reals]
        return _Assembled(opcode, operands.get("field") or 0, wholes, list(reals.values()))

    def _whole(self, name: str, value: Any) -> int:
        return self.models.handle(value) if name == "model" else self.kind_of(value) if name == "behavior" else value

    def _call(self, function: Native | None) -> _Assembled:
        if function is None or isinstance(function, KernelNative):
            return _Assembled(function.op if function else ExtraOp.NOTHING)
        return _Assembled(Op.CALL_NATIVE, wholes=[self.natives.handle(function)])

    def _loading_animations(self, slot: int, table: object) -> _Assembled:
        if slot != FIELDS["oAnimations"]:
            return _Assembled(ExtraOp.NOTHING)
        if not (table is None or (isinstance(table, Sequence) and all(isinstance(each, Animation) for each in table))):
            raise QuarterstepError("this needs a table of animations")
        return _Assembled(Op.LOAD_ANIMATIONS, wholes=[self.animations_handle(table)])

    def _droplet(self, data: object, step: Step) -> _Assembled:
        if data is None:
            return _Assembled(ExtraOp.NOTHING)
        fits = isinstance(data, tuple) and len(data) == _DROPLET_VALUES and isinstance(data[0], int)
        if not (isinstance(data, tuple) and fits and all(isinstance(each, numbers.Real) for each in data[3:])):
            raise QuarterstepError(f"a droplet's settings are the {_DROPLET_VALUES} values of a WaterDropletParams")
        flags, model, behavior, *reals = data
        kind = self.kind_of(self.program.link(behavior, "behavior", step.source))
        return _Assembled(step.opcode, 0, [flags & 0xFFFF, self.models.handle(model), kind], reals)


def _beginning(routine: Routine) -> _Assembled:
    if routine.script.name == "bhvMessagePanel":
        return _Assembled(Op.SET_FLOAT, FIELDS["oCollisionDistance"], reals=[150])
    return _Assembled(ExtraOp.TAKE_ROOM if routine.script.name in _ROOM_TAKERS else ExtraOp.NOTHING)


def _lasting_collision(steps: Sequence[Step]) -> object:
    """What a script makes an object always solid as, before it first waits or branches."""
    collision = None
    for step, following in itertools.pairwise(steps):
        if Op.DELAY <= step.opcode <= Op.BREAK_UNUSED:
            break
        if step.opcode == Op.LOAD_COLLISION and following.operands.get("function") is stay_solid:
            collision = step.operands["data"]
    return collision


def _hooks_of(routine: Routine) -> frozenset[Hook]:
    if routine.owner is None:
        return frozenset()
    fields, hooks = blueprint_of(routine.owner).fields, list(_PLAYER_HOOKS)
    if "value" in fields:
        hooks.append(Hook.HARM)
    if "speed" in fields or "vertical_speed" in fields:
        hooks.append(Hook.COME_TO_REST)
    return frozenset(hooks)


def _fail(error: QuarterstepError, thing: Object, world: object) -> None:
    raise QuarterstepError(error.message, where=error.where, hint=error.hint)
