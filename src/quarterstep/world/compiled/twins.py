"""The twins of a world and its parts. This is written in the subset, and is only ever compiled."""

import collections
import operator
from typing import Any, NamedTuple

from quarterstep.character.catalog import NAMES, Action
from quarterstep.character.commands import Command, command
from quarterstep.character.steps.results import Air, Grab, Ground
from quarterstep.collision.layout import name_key
from quarterstep.collision.rules import Switch
from quarterstep.collision.space import Space
from quarterstep.level.buttons import button_bits
from quarterstep.level.linked import Linked
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import motion, scripted
from quarterstep.objects.commands import Ask
from quarterstep.objects.hitboxes import find_touching
from quarterstep.objects.physics import object_step
from quarterstep.objects.pool import spawn as spawn_row
from quarterstep.objects.table import ObjectTable
from quarterstep.state.body import Body as BodyRow
from quarterstep.state.body import Button
from quarterstep.state.objects import NO_OBJECT, Drawn, ObjectRow
from quarterstep.state.world import Head
from quarterstep.world.camera import Camera
from quarterstep.world.character_state import CharacterState
from quarterstep.world.compiled.checks import checked_number, checked_triple
from quarterstep.world.compiled.intrinsics import (
    Any_,
    address_of,
    context,
    is_constant,
    is_int,
    narrow,
    outlined,
    payload_of,
    python,
    tag_of,
    tagged,
    thing_at,
)
from quarterstep.world.compiled.queries import GravityTwin, TerrainTwin
from quarterstep.world.compiled.records import Look, Tag
from quarterstep.world.compiled.rows import (
    ask,
    beside,
    found_things,
    head,
    other_thing,
    pool,
    row_of,
    thing_or_none,
)
from quarterstep.world.compiled.runtime import count_of, item_of
from quarterstep.world.compiled.twin import BRIDGE, Twin
from quarterstep.world.inputs import FULL_TRAVEL
from quarterstep.world.player import Body, Player
from quarterstep.world.progress import Progress
from quarterstep.world.services import Services, pushes_wall
from quarterstep.world.tick_record import Tick

_FIRST_PART = 1 << 16  # Origins below this are a level's own spawns.
_AIR_STEPS, _GROUND_STEPS = ({int(step): step.name.lower() for step in steps} for steps in (Air, Ground))


# Objects.


def _stand_upright(thing: Any_) -> None:
    row = row_of(thing)
    if isinstance(thing, scripted.Scripted):
        row.home.x, row.home.y, row.home.z = row.position.x, row.position.y, row.position.z
        if Space.at(pool().space, 0).free and thing._stands_upright and not thing.gravity:
            object_step.call(context().tick, address_of(row), False, False)
    ask(Ask.APPEAR, payload_of(thing))


def _spawn(behavior: Any_, at: Any_, yaw: Any_ = 0, name: Any_ = "", **values: Any_) -> Any_:
    if tag_of(behavior) != Tag.CLASS:
        return BRIDGE.spawn_in_python(behavior, at, yaw=yaw, name=name, **values)
    if is_constant(behavior) and not all(field in scripted.blueprint_of(behavior).fields for field in values):
        return BRIDGE.spawn_in_python(behavior, at, yaw=yaw, name=name, **values)  # It raises.
    position, degrees = checked_triple("at", at), checked_number("yaw", yaw)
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
    def player_pitch(self) -> float:
        return head().player.body.pitch * DEGREES_A_UNIT

    @property
    def moves_are_corrected(self) -> bool:
        return not (Space.at(pool().space, 0).free or head().player.body.uncorrected)

    @property
    def player_pushes_wall(self) -> bool:
        return pushes_wall(head().player.body)

    @property
    def platforms_carry_by_velocity(self) -> bool:
        space = Space.at(pool().space, 0)
        return not (space.free or space.grid.rules.switches & Switch.MATRIX_PLATFORMS)

    def shift_player(self, x: float, y: float, z: float) -> None:
        body = head().player.body
        body.x += x
        body.y += y
        body.z += z

    @property
    def warp_is_pending(self) -> bool:
        return head().world.warp.pending != 0

    @property
    def attack_is_pressed(self) -> bool:
        return Tick.at(context().tick, 0).pressed & Button.ATTACK != 0

    def configure_unless_placed(self, thing: Any_) -> None:
        if not 0 <= row_of(thing).origin < _FIRST_PART and type(thing)._configure is not scripted.Scripted._configure:
            if thing._only_dresses and context().job:
                self._dress(thing)
            else:
                python(Services.configure_unless_placed, self, thing)

    def _dress(self, thing: Any_) -> None:
        """A level's many coins are all dressed alike, and asking Python for each would make a fresh world slow."""
        look, row = Look.at(context().looks, row_of(thing).kind), row_of(thing)
        if look.known and look.setting == context().setting and look.given_model == row.model:
            row.model = look.model
            row.node_flags |= look.node_flags
            return
        given_model, given_flags = row.model, row.node_flags
        python(Services.configure_unless_placed, self, thing)
        look.setting, look.given_model = context().setting, given_model
        look.model, look.node_flags = row_of(thing).model, row_of(thing).node_flags & ~given_flags
        look.known = not given_flags & Drawn.BILLBOARD

    @property
    def any_is_gone(self) -> bool:
        return beside().has_gone != 0

    def is_gone(self, origin: int) -> bool:
        return self.any_is_gone and BRIDGE.is_gone(origin)

    def number_of(self, thing: Any_) -> int:
        return row_of(thing).uid

    def numbered(self, number: int) -> Any_:
        return thing_or_none(ask(Ask.ROW_OF, number))

    def spawn_child(self, parent: Any_, behavior: Any_, at: Any_, values: Any_, origin: int = -1) -> Any_:
        child = _spawn(behavior, at, **({"yaw": parent.yaw} | values))
        ask(Ask.ADOPT, payload_of(child), payload_of(parent))
        row_of(child).origin = origin
        _stand_upright(child)
        return child

    def stand_upright(self, thing: Any_) -> None:
        _stand_upright(thing)

    def drop_to_floor(self, thing: Any_) -> None:
        ask(Ask.DROP_TO_FLOOR, payload_of(thing))

    def overlap(self, thing: Any_, other: Any_) -> bool:
        return ask(Ask.OVERLAPS, payload_of(thing), payload_of(other)) != 0

    def seat(self, rider: Any_, host: Any_, home: Vec, up: Vec, ahead: Vec, *, home_only: bool) -> None:
        motion.seat.call(address_of(row_of(rider)), address_of(row_of(host)), home, up, ahead, home_only)


class _Table(Twin):
    real, real_class = "state.objects", ObjectTable
    host = _Services()

    @property
    def address(self) -> int:
        return context().tick

    def remove(self, row: int) -> None:
        ask(Ask.DEACTIVATE, row)

    def animate(self, row: int, index: Any_) -> None:
        if not (is_int(index) and ask(Ask.PLAY_CLIP, row, payload_of(index))):
            BRIDGE.animate(row, index)

    def parent_of(self, row: int) -> Any_:
        return thing_or_none(ask(Ask.PARENT_OF, row))

    def touching(self, row: int) -> Any_:
        find_touching.call(context().tick, row)
        return list(found_things())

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
        bits = {button.name.lower(): int(button) for button in Button} | button_bits(level.common.buttons)
        self.button_bits = tuple(bits.values())
        self.input_class: Any = collections.namedtuple("Input", ["stick", "turn", *bits])  # type: ignore[misc]

    def input(self, buttons: int, stick_x: int, stick_y: int) -> Any_:
        """What stands for an `Input`."""
        down = [buttons & bit != 0 for bit in self.button_bits]
        return self.input_class((stick_x / FULL_TRAVEL, stick_y / FULL_TRAVEL), 0.0, *down)

    @property
    def body(self) -> BodyRow:
        return head().player.body

    @property
    def body_address(self) -> int:
        return pool().head

    def command(self, what: Command, first: int = 0, second: int = 0) -> int:
        return narrow(command.call(pool().head, pool().space, what, first, second), 32)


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
        x, y = (round(min(max(part, -1.0), 1.0) * FULL_TRAVEL) for part in stick)
        character: Any_ = self._character
        return character.input(bits, x, y)


class _Camera(Twin, Camera):
    real, real_class = "world.camera", Camera
    left_to_python = ("shot", "end_shot", "shake")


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


class WorldTwin(Twin):
    real = "world"
    refused = ("step", "snapshot", "restore", "reload")
    progress, terrain, gravity = _Progress(), TerrainTwin(), GravityTwin()

    def __init__(self, level: Linked, real_class: type) -> None:
        character: Any = _Character(level)
        self.real_class = real_class
        self._character = character
        self.player = _Player(character)
        self.camera = _Camera(character)
        self.actor = _Actor(character)

    @property
    def level_name(self) -> Any_:
        return tagged(Tag.CONSTANT, context().level_name)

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
    def input(self) -> Any_:
        tick = Tick.at(context().tick, 0)
        return self._character.input(head().player.buttons, tick.stick_x, tick.stick_y)

    @property
    def pressed(self) -> Any_:
        return self._character.input(Tick.at(context().tick, 0).pressed, 0, 0)

    @property
    def objects(self) -> Any_:
        return _living_objects()

    @property
    def held(self) -> Any_:
        return thing_or_none(ask(Ask.ROW_OF, head().player.held))

    def object(self, name: Any_) -> Any_:
        row = ask(Ask.ROW_NAMED, name_key(name)) if is_constant(name) and isinstance(name, str) else NO_OBJECT
        return other_thing(payload_of(BRIDGE.object_named(name)) if row == NO_OBJECT else row)

    def random(self) -> float:
        return narrow(ask(Ask.DRAW), 18) / 65536

    def spawn(self, behavior: Any_, at: Any_, *, yaw: Any_ = 0, name: Any_ = "", **values: Any_) -> Any_:
        return _spawn(behavior, at, yaw, name, **values)


class _Baked(NamedTuple):
    content: Any


@outlined
def _living_objects() -> Any_:
    ask(Ask.LIST_ROWS, True)
    return tuple(found_things())
