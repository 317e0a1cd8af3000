"""What compiled code sees in place of a world and its parts. This is written in the subset, and is only ever compiled.

A twin has only the members that behaviours use on every tick. For any other, Python calls the real thing.
"""

import operator
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from quarterstep import errors
from quarterstep.character.catalog import NAMES, Action
from quarterstep.character.commands import Command, command
from quarterstep.character.steps.results import Air, Grab, Ground
from quarterstep.collision.layout import name_key
from quarterstep.collision.space import Space
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import LARGEST
from quarterstep.gravity.system import Gravity
from quarterstep.level.linked import Linked
from quarterstep.numeric.records import Byte, Int, Long
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import fields, motion, scripted
from quarterstep.objects.commands import Ask, object_command
from quarterstep.objects.hitboxes import find_touching
from quarterstep.objects.object import Object, as_word
from quarterstep.objects.physics import object_step
from quarterstep.objects.pool import spawn as spawn_row
from quarterstep.objects.records import KindRow, Pool, Tables
from quarterstep.objects.table import ObjectTable
from quarterstep.state.body import Body as BodyRow
from quarterstep.state.body import Button
from quarterstep.state.objects import FIELD_CELLS, NO_OBJECT, ObjectRow
from quarterstep.state.objects import Tag as Cell
from quarterstep.state.world import Head
from quarterstep.world.camera import Camera
from quarterstep.world.character_state import CharacterState
from quarterstep.world.compiled.helper import Helper
from quarterstep.world.compiled.intrinsics import (
    Any_,
    address_of,
    context,
    fail,
    float_of,
    is_constant,
    is_int,
    is_iterator,
    is_kind_of,
    is_number,
    is_sequence,
    known_length,
    narrow,
    outlined,
    payload_of,
    python,
    tag_of,
    tagged,
    thing_at,
    unpack,
)
from quarterstep.world.compiled.records import Beside, Tag
from quarterstep.world.compiled.runtime import count_of, item_of
from quarterstep.world.inputs import FULL_TRAVEL
from quarterstep.world.player import Body, Player
from quarterstep.world.progress import Progress
from quarterstep.world.services import Services

_MOST_FINITE = sys.float_info.max
_FIRST_PART = 1 << 16  # Origins below this are a level's own spawns.
_AIR_STEPS, _GROUND_STEPS = ({int(step): step.name.lower() for step in steps} for steps in (Air, Ground))


class Twin:
    """`real` is the path of attributes from a `Bridge` to the thing that this stands for."""

    real = ""
    real_class: type = object
    left_to_python: tuple[str, ...] = ()  # Of the members that it inherits from the real class.
    refused: tuple[str, ...] = ()


class _Bridge(Twin):
    real = "itself"
    real_class = Helper


BRIDGE: Any_ = _Bridge()


def pool() -> Pool:
    return Pool.at(context().tick, 0)


def head() -> Head:
    return Head.at(pool().head, 0)


def row_of(thing: Any_) -> ObjectRow:
    return ObjectRow.at(pool().rows, payload_of(thing))


def beside() -> Beside:
    return Beside.at(context().beside, 0)


def _ask(what: Ask, first: int = 0, second: int = 0) -> int:
    return object_command.call(context().tick, what, first, second)


def _thing_or_none(row: int) -> Any_:
    return None if row == NO_OBJECT else thing_at(row, None)


def _found() -> Iterator[Any_]:
    place = 0
    while place < pool().found_count:
        yield thing_at(Int.at(pool().found, place).value, None)
        place += 1


# Fields.


def _value_of(thing: Any_, place: int) -> Any_:
    return item_of(tagged(Tag.TUPLE, Long.at(beside().mirrors, payload_of(thing)).value), place)


@outlined
def _read_cell(thing: Any_, index: int) -> Any_:
    row, number = row_of(thing), payload_of(index)
    cell = Byte.at(address_of(row.tags), number).value
    if cell == Cell.OTHER:
        return _value_of(thing, number + 1)
    if cell == Cell.NONE:
        return None
    return cell == Cell.TRUE


def read_field(thing: Any_, field: fields.Field) -> Any_:
    if field.index >= FIELD_CELLS:
        has_values = Long.at(beside().mirrors, payload_of(thing)).value != 0
        return _value_of(thing, field.index + 1) if has_values else field.default
    row = row_of(thing)
    cell = Byte.at(address_of(row.tags), field.index).value
    if cell == Cell.DEFAULT:
        return field.default
    if cell <= Cell.INT:
        return tagged(Tag.FLOAT if cell == Cell.FLOAT else Tag.INT, Long.at(address_of(row.cells), field.index).value)
    return _read_cell(thing, field.index)


def write_field(thing: Any_, field: fields.Field, value: Any_) -> None:
    if field.check is not None:
        value = field.check(field.name, value)
    tag, row = tag_of(value), row_of(thing)
    if tag > Tag.FLOAT or field.index >= FIELD_CELLS:
        if tag != Tag.CONSTANT or value is not read_field(thing, field):
            python(_store, thing, field, value)
        return
    cell = Byte.at(address_of(row.tags), field.index)
    if tag >= Tag.INT:
        Long.at(address_of(row.cells), field.index).value = payload_of(value)
        cell.value = Cell.FLOAT if tag == Tag.FLOAT else Cell.INT
    else:
        cell.value = Cell.NONE if tag == Tag.NONE else Cell.TRUE if payload_of(value) else Cell.FALSE


def _store(thing: Any_, field: fields.Field, value: object) -> None:
    fields.store(thing, field, fields.plain(field.name, value))


def name_of(thing: Any_) -> Any_:
    row, behavior = row_of(thing), type(thing)
    if row.name_key != KindRow.at(Tables.at(pool().tables, 0).kinds, row.kind).name_key:
        return _value_of(thing, 0)
    return behavior._own_name.rpartition(".")[2] if is_constant(behavior) else python(getattr, thing, "name")


# Types.


def kind_or_none(value: Any_) -> int:
    """The handle of an object's behaviour, or -1 for any other value."""
    return row_of(value).kind if tag_of(value) == Tag.OBJECT else -1


def type_of(value: Any_) -> Any_:
    tag = tag_of(value)
    if tag == Tag.OBJECT:
        return tagged(Tag.CLASS, row_of(value).kind)
    if tag == Tag.FLOAT:
        return float
    if tag == Tag.INT:
        return int
    return tuple if tag == Tag.TUPLE else bool if tag == Tag.BOOL else python(type, value)


def is_instance(value: Any_, classes: Any_, simple: tuple[bool, ...]) -> bool:
    """`simple` has the answer for each tag up to a list's."""
    if tag_of(value) == Tag.OBJECT:
        return is_kind_of(row_of(value).kind, classes)
    if tag_of(value) <= Tag.LIST:
        return payload_of(simple[tag_of(value)]) != 0
    return payload_of(python(isinstance, value, classes)) != 0


def is_subclass(value: Any_, classes: Any_) -> bool:
    if tag_of(value) == Tag.CLASS:
        return is_kind_of(payload_of(value), classes)
    return payload_of(python(issubclass, value, classes)) != 0


# The checks of arguments.


def _number(what: str, value: Any_, low: float = -LARGEST, high: float = LARGEST) -> float:
    number = float_of(value if is_number(value) else python(errors.number, what, value, low, high))
    if not (max(low, -_MOST_FINITE) <= number) & (number <= min(high, _MOST_FINITE)):
        fail(errors.number, what, value, low, high)
    return number


def _integer(what: str, value: Any_, low: int, high: int) -> int:
    if not (is_int(value) and low <= payload_of(value) <= high):
        value = python(errors.integer, what, value, low, high)
    return narrow(payload_of(value), max(abs(low), abs(high)).bit_length() + 1)


def _triple(what: str, value: Any_) -> Vec:
    if is_iterator(value):
        value = tuple(value)
    if known_length(value) is None:
        if not (is_sequence(value) and count_of(value) == 3):
            value = python(errors.triple, what, value)
    elif known_length(value) != 3:
        fail(errors.triple, what, value)
    x, y, z = unpack(value, 3)
    return _number(what, x), _number(what, y), _number(what, z)


def _choice(what: str, value: Any_, known: Any_) -> Any_:
    if value not in tuple(known):
        fail(errors.choice, what, value, known)
    return value


def _instance(what: str, value: Any_, kind: type) -> Any_:
    if kind is str and tag_of(value) == Tag.CONSTANT and payload_of(value) == 0:
        return value
    return python(errors.instance, what, value, kind)


def _as_word(what: str, value: Any_) -> int:
    return payload_of(value if is_int(value) else python(as_word, what, value))


def _plain(what: str, value: Any_) -> Any_:
    if tag_of(value) == Tag.CLASS:
        return tagged(Tag.BEHAVIOR_NAME, payload_of(value))
    return value if tag_of(value) <= Tag.FLOAT else python(fields.plain, what, value)


def _behavior_named(name: Any_) -> Any_:
    if tag_of(name) == Tag.BEHAVIOR_NAME:
        return tagged(Tag.CLASS, payload_of(name))
    return python(scripted.behavior_named, name)


def _move(thing: Any_, forward: Any_ = 0, *, up: Any_ = 0, right: Any_ = 0) -> None:
    if is_number(forward) and is_number(up) and is_number(right):
        ahead, above, aside = float_of(forward), float_of(up), float_of(right)
        if abs(ahead) + abs(above) + abs(aside) < LARGEST / 2:
            motion.move.call(thing._address, ahead, above, aside)
            return
    python(Object.move, thing, forward, up=up, right=right)


TWINS: dict[object, Any_] = {
    Object.move: _move,
    errors.number: _number,
    errors.integer: _integer,
    errors.triple: _triple,
    errors.choice: _choice,
    errors.instance: _instance,
    as_word: _as_word,
    fields.plain: _plain,
    scripted.behavior_named: _behavior_named,
}


# Objects.


def _stand_upright(thing: Any_) -> None:
    row = row_of(thing)
    if isinstance(thing, scripted.Scripted):
        row.home.x, row.home.y, row.home.z = row.position.x, row.position.y, row.position.z
        if Space.at(pool().space, 0).free and thing._stands_upright and not thing.gravity:
            object_step.call(context().tick, address_of(row), False, False)
    _ask(Ask.APPEAR, payload_of(thing))


def _spawn(behavior: Any_, at: Any_, yaw: Any_ = 0, name: Any_ = "", **values: Any_) -> Any_:
    if tag_of(behavior) != Tag.CLASS:
        return BRIDGE.spawn_in_python(behavior, at, yaw=yaw, name=name, **values)
    if is_constant(behavior) and not all(field in scripted.blueprint_of(behavior).fields for field in values):
        return BRIDGE.spawn_in_python(behavior, at, yaw=yaw, name=name, **values)  # It raises.
    position, degrees = _triple("at", at), _number("yaw", yaw)
    while request := spawn_row.call(context().tick, payload_of(behavior), 0):
        BRIDGE.serve_spawn(request)
    thing = thing_at(pool().row, behavior)
    if name != "":
        BRIDGE.name_row(payload_of(thing), name)
    thing.position = position
    thing.yaw = degrees
    for field, value in values.items():
        setattr(thing, field, value)
    _stand_upright(thing)
    return thing


class _Services(Twin):
    real, real_class = "state.objects.host", Services

    @property
    def player_position(self) -> Vec:
        seen = pool().player
        return seen.x, seen.y, seen.z

    @property
    def player_start(self) -> Vec:
        start = head().world.start.position
        return start.x, start.y, start.z

    @property
    def player_is_dying(self) -> bool:
        return head().player.body.death != 0

    @property
    def warp_is_pending(self) -> bool:
        return head().world.warp.pending != 0

    def configure_unless_placed(self, thing: Any_) -> None:
        if not 0 <= row_of(thing).origin < _FIRST_PART and type(thing)._configure is not scripted.Scripted._configure:
            python(Services.configure_unless_placed, self, thing)

    @property
    def any_is_gone(self) -> bool:
        return beside().has_gone != 0

    def is_gone(self, origin: int) -> bool:
        return self.any_is_gone and BRIDGE.is_gone(origin)

    def number_of(self, thing: Any_) -> int:
        return row_of(thing).uid

    def numbered(self, number: int) -> Any_:
        return _thing_or_none(_ask(Ask.ROW_OF, number))

    def spawn_child(self, parent: Any_, behavior: Any_, at: Any_, values: Any_, origin: int = -1) -> Any_:
        child = _spawn(behavior, at, **({"yaw": parent.yaw} | values))
        _ask(Ask.ADOPT, payload_of(child), payload_of(parent))
        row_of(child).origin = origin
        _stand_upright(child)
        return child

    def stand_upright(self, thing: Any_) -> None:
        _stand_upright(thing)

    def drop_to_floor(self, thing: Any_) -> None:
        _ask(Ask.DROP_TO_FLOOR, payload_of(thing))

    def overlap(self, thing: Any_, other: Any_) -> bool:
        return _ask(Ask.OVERLAPS, payload_of(thing), payload_of(other)) != 0

    def seat(self, rider: Any_, host: Any_, home: Vec, up: Vec, ahead: Vec, *, home_only: bool) -> None:
        motion.seat.call(address_of(row_of(rider)), address_of(row_of(host)), home, up, ahead, home_only)


class _Table(Twin):
    real, real_class = "state.objects", ObjectTable
    host = _Services()

    @property
    def address(self) -> int:
        return context().tick

    def remove(self, row: int) -> None:
        _ask(Ask.DEACTIVATE, row)

    def animate(self, row: int, index: Any_) -> None:
        if not (is_int(index) and _ask(Ask.PLAY_CLIP, row, payload_of(index))):
            BRIDGE.animate(row, index)

    def parent_of(self, row: int) -> Any_:
        return _thing_or_none(_ask(Ask.PARENT_OF, row))

    def touching(self, row: int) -> Any_:
        find_touching.call(context().tick, row)
        return list(_found())

    def carries_player(self, row: int) -> bool:
        mover, space = ObjectRow.at(pool().rows, row).mover, Space.at(pool().space, 0)
        return mover >= 0 and head().player.body.platform == (mover + space.movers.first_part if space.free else mover)

    def holds_player(self, row: int) -> bool:
        return head().player.holder == ObjectRow.at(pool().rows, row).uid

    def hold_player(self, row: int, on: Any_) -> None:
        if on:
            head().player.holder = ObjectRow.at(pool().rows, row).uid
        elif self.holds_player(row):
            head().player.holder = NO_OBJECT


TABLE = _Table()


# The character.


class _Block(Twin):
    @property
    def head(self) -> Head:
        return head()


class _Character(Twin):
    real, real_class = "state.character", CharacterState
    block = _Block()
    shift, to_local, to_world, yaw_toward = (
        getattr(CharacterState, name) for name in ("shift", "to_local", "to_world", "yaw_toward")
    )

    def __init__(self, level: Linked) -> None:
        self.free = level.rules.free
        self.baked = _Baked(level.common)

    @property
    def body(self) -> BodyRow:
        return head().player.body

    @property
    def body_address(self) -> int:
        return pool().head

    def command(self, what: Command, first: int = 0, second: int = 0) -> int:
        return narrow(command.call(pool().head, pool().space, what, first, second), 32)


class _Buttons(NamedTuple):
    """An `Input`."""

    stick: tuple[float, float]
    jump: bool
    attack: bool
    crouch: bool
    turn: float


class _Player(Twin, Player):
    real, real_class = "world.player", Player
    left_to_python = ("place", "floor", "gravity")

    @property
    def action(self) -> str:
        body = head().player.body
        if body.action == Action.CUSTOM:
            return tuple([each.name for each in self._character.baked.content.actions])[body.variant]
        return NAMES[body.action]


class _Actor(_Player, Body):
    real, real_class = "actor", Body

    def air_step(self) -> str:
        return _AIR_STEPS[self._character.command(Command.AIR_STEP, Grab.NOTHING)]

    def ground_step(self) -> str:
        return _GROUND_STEPS[self._character.command(Command.GROUND_STEP)]

    def _buttons(self, bits: int, stick: tuple[float, float]) -> Any_:
        x, y = (round(min(max(part, -1.0), 1.0) * FULL_TRAVEL) / FULL_TRAVEL for part in stick)
        return _Buttons((x, y), bits & Button.JUMP != 0, bits & Button.ATTACK != 0, bits & Button.CROUCH != 0, 0.0)


class _Camera(Twin, Camera):
    real, real_class = "world.camera", Camera


class _Progress(Twin):
    real, real_class = "world.progress", Progress

    def get(self, name: Any_, default: Any_ = None) -> Any_:
        if tag_of(name) != Tag.CONSTANT:
            return BRIDGE.progress_of(name, default)
        pairs, place = tagged(Tag.TUPLE, beside().progress), 0
        while place < count_of(pairs):
            if item_of(pairs, place) is name:
                return item_of(pairs, place + 1)
            place += 2
        return default

    def __getitem__(self, name: Any_) -> Any_:
        value = self.get(name, BRIDGE)
        return python(operator.getitem, self, name) if value is BRIDGE else value

    def __contains__(self, name: Any_) -> bool:
        return self.get(name, BRIDGE) is not BRIDGE


class _Terrain(Twin):
    real, real_class = "world.terrain", Terrain


class _Gravity(Twin):
    real, real_class = "world.gravity", Gravity


class WorldTwin(Twin):
    real = "world"
    refused = ("step", "snapshot", "restore", "reload")
    progress, terrain, gravity = _Progress(), _Terrain(), _Gravity()

    def __init__(self, level: Linked, real_class: type) -> None:
        character: Any = _Character(level)
        self.real_class = real_class
        self.level_name = level.name
        self.player = _Player(character)
        self.camera = _Camera(character)
        self.actor = _Actor(character)

    @property
    def tick(self) -> int:
        return head().world.tick

    @property
    def area(self) -> int:
        return head().world.area

    @property
    def race_ticks(self) -> int:
        world = head().world
        return world.tick - world.race.ticks if world.race.running else world.race.ticks

    @property
    def objects(self) -> Any_:
        return _living_objects()

    @property
    def held(self) -> Any_:
        return _thing_or_none(_ask(Ask.ROW_OF, head().player.held))

    def object(self, name: Any_) -> Any_:
        row = _ask(Ask.ROW_NAMED, name_key(name)) if is_constant(name) and isinstance(name, str) else NO_OBJECT
        return thing_at(payload_of(BRIDGE.object_named(name)) if row == NO_OBJECT else row, None)

    def random(self) -> float:
        return narrow(_ask(Ask.DRAW), 18) / 65536

    def spawn(self, behavior: Any_, at: Any_, *, yaw: Any_ = 0, name: Any_ = "", **values: Any_) -> Any_:
        return _spawn(behavior, at, yaw, name, **values)


class _Baked(NamedTuple):
    content: Any


@outlined
def _living_objects() -> Any_:
    _ask(Ask.LIST_ROWS, True)
    return tuple(_found())
