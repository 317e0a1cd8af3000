"""`State`: a world's block, the immutable values that are kept beside it, and what is derived from those."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from quarterstep.character.catalog import traits_of_action
from quarterstep.character.tuning import Tuning
from quarterstep.collision.layout import MoverShape
from quarterstep.errors import QuarterstepError, Source
from quarterstep.gravity import Field, Planetoid
from quarterstep.gravity.system import AttractingShape
from quarterstep.level.baked import Baked
from quarterstep.level.buttons import button_bits
from quarterstep.level.content import called_actions
from quarterstep.level.definitions import AreaDefinition, Definitions
from quarterstep.level.draft import Levels
from quarterstep.level.interpreter import LevelInterpreter, SavedScript
from quarterstep.level.linked import Linked
from quarterstep.numeric.records import address_of, extended
from quarterstep.objects.catalog import Catalog
from quarterstep.objects.scripted import blueprint_of
from quarterstep.objects.table import ObjectTable
from quarterstep.script.linker import Target
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.requests import Hook
from quarterstep.state.world import EventCode
from quarterstep.world.character_state import CharacterState
from quarterstep.world.dialogue import Talk
from quarterstep.world.event_decoder import character_event, codes_of, object_event
from quarterstep.world.events import Event
from quarterstep.world.solids import follow_movers, number_movers
from quarterstep.world.tick_record import Near, Tick

NOWHERE = AreaDefinition(None)


class Values(NamedTuple):
    """The state that is not numbers. None of it is ever edited, so a snapshot only refers to it."""

    level: Linked
    script: SavedScript  # Where the level's script has got to.
    tuning: Tuning
    progress: Mapping[str, Any] = {}
    gone: frozenset[tuple[int, int]] = frozenset()  # Spawns, by area and number, that stay away during this visit.
    music: int | str | None = None
    warp_level: str = ""  # Where a pending warp leads.
    checkpoint: tuple[str, int, int] | None = None
    talk: Talk | None = None


def catalog_of(level: Linked) -> Catalog:
    return level.once(Catalog, lambda: _new_catalog(level))


def _new_catalog(level: Linked) -> Catalog:
    """Levels with the same classes number them alike, in whatever order they are placed, and so can share a program."""
    catalog = Catalog(level.program)
    classes = [] if level.forgiving else [routine for routine in level.own_routines if routine.owner]
    for routine in sorted(classes, key=lambda routine: routine.name):
        catalog.kind_of(Target(routine, 0))
    return catalog


def shape_of(level: Linked, kind: int, collision: int) -> MoverShape:
    """What an object is as a mover, from its handles."""
    catalog = catalog_of(level)

    def make() -> MoverShape:
        behavior, name = catalog.kinds[kind].start.routine.owner, catalog.kinds[kind].name
        gravity = getattr(behavior, "gravity", ())
        if gravity and level.rules.classic:
            message = f"{name} has gravity, and classic rules have none but down"
            raise QuarterstepError(message, where=blueprint_of(behavior).defined_at, hint="use free rules")
        piece, solid = level.solid(catalog.collisions.values[collision], behavior)
        planetoid = gravity if isinstance(gravity, Planetoid) else piece.planetoid
        fields = [gravity] if isinstance(gravity, Field) else [] if isinstance(gravity, Planetoid) else gravity
        return AttractingShape(solid, piece.position or (0, 0, 0), planetoid, fields)

    return catalog.shape(kind, collision, make)


class State:
    """The modules of this package are functions of this. `world` is only passed on to a game's own functions."""

    interpreter: LevelInterpreter  # A working copy of `values.script`.

    def __init__(self, world: object, levels: Levels, level: Linked) -> None:
        memory = Tick.zeros(1)
        self.world = world
        self.all_levels = levels
        self.tick, self.address = Tick.view(memory), address_of(memory)
        self.tick.planetoid_part = -1
        self.values = Values(level, SavedScript(), level.common.tuning)
        self.objects = ObjectTable[Any](catalog_of(level), self.tick.pool, self.address, self._follow_block)
        self.character = CharacterState(level.baked(NOWHERE), self.objects.block)
        self.compiled: Callable[[int], None] | None = None  # What meets a tick's requests in place of Python.
        self.area = NOWHERE
        self.warp_source = Source("a saved warp")  # The line that defined the pending one.
        self.events: list[Event] = []  # Those of this tick that are out of the buffer, but for the character's own.
        self._character_events: list[Event] = []
        self._handled_count = 0
        self._memory = memory
        self._near = Near.zeros(0)
        self._follow_block()
        self._follow_character()
        self.follow_area(NOWHERE)
        body = self.character.body
        body.does, body.falls = traits_of_action(body.action)  # A script may never place it.

    @property
    def level(self) -> Linked:
        return self.values.level

    @property
    def levels(self) -> Levels:
        """Those that a warp from the level in play can lead to."""
        if self.level.legacy:
            return self.all_levels.legacy
        return self.all_levels.retired if self.level.resolver.retired else self.all_levels

    @property
    def definitions(self) -> Definitions:
        return self.level.definitions(self.interpreter.log)

    def change(self, **values: Any) -> None:
        self.values = self.values._replace(**values)

    def tune(self, tuning: Tuning) -> None:
        self.change(tuning=tuning)
        self.character.tune(tuning)

    def load_terrain(self, baked: Baked) -> None:
        self.character.load(baked)
        self._follow_character()

    def follow_area(self, area: AreaDefinition) -> None:
        """Tell the tick what an area of the level in play has."""
        tick, common = self.tick, self.level.common
        self.area = area
        self._rooms = np.array([(room + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000 for room in area.rooms], np.int32)
        tick.pool.rooms, tick.pool.room_count = address_of(self._rooms), len(self._rooms)
        tick.has_hooks = bool(common.hooks)
        tick.has_actions = bool(common.actions)
        self.actions = self.level.once(called_actions, lambda: called_actions(common.actions))
        self.button_bits = button_bits(common.buttons)
        self._handled = tuple(kind for handler in common.handlers for kind in handler.kinds)
        tick.handled_codes = codes_of(self._handled)
        tick.has_instant_warps = bool(area.instant_warps)
        tick.has_warps = bool(area.nodes or area.paintings)
        self.camera_zones = self.level.camera_zones(area)
        tick.zones, tick.zone_count = self.camera_zones.address, self.camera_zones.count

    def follow_solids(self, *, take_poses: bool) -> None:
        """Outside a tick: make collision and gravity follow the objects, or at least drop those that have gone."""
        number_movers.call(self.address, take_poses)
        self.lay_out_solids()

    def lay_out_solids(self) -> None:
        """Make collision and gravity what the block says."""
        while follow_movers.call(self.address, True):
            self.make_room_for_solids()

    def make_room_for_solids(self) -> None:
        """For the movers that a kernel has listed."""
        rows = self.objects.block.rows[self.objects.found()]
        self.character.make_room([shape_of(self.level, *handles) for handles in rows[["kind", "solid_as"]].tolist()])

    def add_event(self, event: Event) -> None:
        self.empty_event_buffer()
        self.events.append(event)
        if isinstance(event, self._handled):
            self.tick.has_handled_event = True

    @property
    def has_events(self) -> bool:
        """Whether any of this tick's are out of the buffer."""
        return bool(self.events or self._character_events)

    def events_to_handle(self) -> list[Event]:
        """Those of this tick that an earlier call has not given. They all stay to be taken."""
        self.empty_event_buffer()
        fresh = (self._character_events + self.events)[self._handled_count :]
        self._handled_count += len(fresh)
        self.tick.has_handled_event = False
        return fresh

    def take_events(self) -> list[Event]:
        """Those of a tick that has ended."""
        self.empty_event_buffer()
        found, self._character_events = self._character_events, []
        self._handled_count = 0
        if self.events:
            found += self.events
            self.events.clear()
        return found

    def drop_events(self) -> None:
        self._event_words[0] = self.tick.has_handled_event = self._handled_count = 0
        self._character_events.clear()
        self.events.clear()

    def empty_event_buffer(self) -> None:
        """This must come before a row that an event tells of is released."""
        words = self._event_words
        for first in range(1, 3 * words[0], 3):
            code, value, row = words[first], words[first + 1], words[first + 2]
            if self._handled and self.tick.handled_codes >> code & 1:
                self.tick.has_handled_event = True
            if row == NO_OBJECT:
                self._character_events.append(character_event(code, value, self._terrain_type))
                continue
            if code == EventCode.COLLECTED and self.objects.has_hook(row, Hook.HARM):  # Its `value` is a field.
                value = self.objects.handle(row).value
            self.events.append(object_event(code, value, self.objects.name_at(row)))
        words[0] = 0

    def _follow_block(self) -> None:
        block = self.objects.block
        self.head = block.head
        self.character.move_to_block(block)
        if block.capacity > len(self._near):
            self._near = extended(Near, self._near, block.capacity)
            self.tick.near = address_of(self._near)
        self._event_words = block.event_words()
        if block.capacity:
            self.character.layout.need_parts()  # Objects cast rays.

    def _follow_character(self) -> None:
        character, objects = self.character, self.objects
        self._terrain_type = character.baked.content.terrain_type
        objects.space = character.layout.space
        objects.pool.space, objects.pool.sources = character.stage_address, character.sources.address
        character.layout.name_of = lambda uid: thing.name if (thing := objects.by_uid(uid)) else ""
        if objects.block.capacity:
            character.layout.need_parts()
