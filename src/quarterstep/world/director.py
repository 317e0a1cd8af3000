"""Runs a world's level script, and does for it and for the objects what they ask of the world."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from quarterstep.collision.surface_types import cue_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import AreaDefinition, Definitions, Spawn, check_area, warp_faults
from quarterstep.level.draft import Levels
from quarterstep.level.interpreter import ACT, AREA, LevelInterpreter
from quarterstep.level.linked import Linked
from quarterstep.numeric.records import address_of
from quarterstep.numeric.rng import next_random
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import slots
from quarterstep.objects.behavior import Behavior
from quarterstep.objects.object import Object
from quarterstep.objects.physics import object_step
from quarterstep.objects.pool import AFTER_PLAYER, BEFORE_OVERLAPS, BEFORE_PLAYER, Pool, appear
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import Step
from quarterstep.script.names import FIELDS
from quarterstep.world import events
from quarterstep.world.solids import Solids
from quarterstep.world.warps import Fade, Warps

if TYPE_CHECKING:
    from quarterstep.world.world import World

NOWHERE = AreaDefinition(None)
_NO_RESPAWN = 0xFF00  # In a spawn's parameters.
_next_random = next_random.kernel.function  # type: ignore[attr-defined]


class Director:
    linked: Linked
    machine: LevelInterpreter
    pool: Pool

    def __init__(self, world: "World", levels: Levels) -> None:
        self.world, self.engine, self.levels = world, world._engine, levels
        self.solids, self.warps = Solids(self.engine), Warps(self)
        self.area, self.area_index, self.room = NOWHERE, -1, 0
        # Spawns, by area and number, that stay away until a reload.
        self.gone: frozenset[tuple[int, int]] = frozenset()
        self.screen: dict[str, Any] = {"blackout": False, "gamma": False, "music": None}
        self.game_frame: Callable[[], None] | None = None  # Set for one use on each tick.
        self._first_area: int | None = None

    @property
    def definitions(self) -> Definitions:
        return self.linked.definitions(self.machine.log)

    def enter(self, linked: Linked, act: int, area: int | None = None) -> None:
        """Start a level's script, and run it until it waits."""
        self.unload_area()
        self.linked, self.gone, self._first_area = linked, frozenset(), area
        self.machine, self.pool = LevelInterpreter(linked.program, linked.entry, self, act), Pool(linked.program, self)
        self.machine.frame()

    def frame(self) -> None:
        self.machine.frame()
        if self.machine.place is None and (warp := self.warps.pending):
            self.engine.tune(self.levels[warp.level].common.tuning)
            self.world._race = False, 0
            self.enter(self.levels[warp.level], self.machine.variables[ACT])

    def play(self, argument: int) -> int:
        """What the script's `lvl_init_or_update` does: start the level, or run a frame and say whether it is over."""
        warp, name = self.warps.pending, self.linked.name
        if argument == 0:
            for fault in () if self.linked.forgiving else warp_faults(self.definitions, name):
                raise fault
        elif not self.game_frame:
            return 0
        elif warp and not warp.ticks and warp.level != name:
            return 1
        if warp and (argument == 0 or not warp.ticks):
            self.warps.arrive(warp)
            self.world._events.append(events.Warped(name, self.area_index))
        elif argument == 0:
            self.begin(self._first_area)
        if argument and (run := self.game_frame):
            self.game_frame = None
            run()
        return int(argument == 0)

    def obey(self, step: Step) -> None:
        opcode, operands, source = step
        if opcode in (0x1B, 0x1C, 0x2A, 0x2C):
            self.unload_area()
        elif opcode == 0x29 and self.area is NOWHERE:
            check_area(operands["area"], self.definitions, self.linked.name, source, "this loads")
            self.load_area(operands["area"])
        elif opcode == 0x2D:
            self.pool.begin(self.world.tick, self.world.player.position, self.room)
            self.pool.update((*BEFORE_OVERLAPS, *BEFORE_PLAYER, *AFTER_PLAYER))
            self.sweep()
        elif opcode == 0x33 and self.area is not NOWHERE:
            color = operands["red"], operands["green"], operands["blue"]
            self.warps.fade = Fade(bool(operands["kind"] & 1), operands["frames"], 0, color)
        elif opcode in (0x34, 0x35):
            self.screen = self.screen | {"blackout" if opcode == 0x34 else "gamma": bool(operands["on"])}
        elif opcode in (0x37, 0x38):
            self.screen = self.screen | {"music": operands.get("sequence")}

    def begin(self, area: int | None) -> None:
        """Put the character at the level's start, or at the start of another area."""
        definitions = self.definitions
        usual = definitions.start_area
        if usual is None or (self.linked.forgiving and usual not in definitions.areas):
            usual = 1 if 1 in definitions.areas else min(definitions.areas, default=0)
        check_area(index := usual if area is None else area, definitions, self.linked.name, None, "play is to start in")
        if index != self.area_index:
            self.load_area(index)
        written = definitions.start if index == definitions.start_area else None
        given = self.linked.common.start if index == usual else None
        if self.linked.forgiving and not given:  # A game enters by a warp, so the written start may be anywhere.
            written = next(filter(self._has_floor, filter(None, (written, *self.warps.entrances()))), None)
        self.put_player(given or written or self.engine.baked.start)

    def _has_floor(self, start: StartPoint) -> bool:
        return self.engine.terrain.find_floor(*start.position).surface is not None

    def put_player(self, start: StartPoint) -> None:
        """This is also where it respawns."""
        self.engine.set_start(start)
        self.engine.place(start)

    def unload_area(self) -> None:
        if self.area is not NOWHERE:
            self.pool.clear()
            self.solids.follow(self.pool, self.linked)
            if self.area.graph:
                self.area.graph.notify(self.world, "unload")
        self.area, self.area_index = NOWHERE, -1

    def load_area(self, index: int) -> None:
        self.unload_area()
        self.area, self.area_index, self.room = self.definitions.areas[index], index, 0
        self.machine.variables[AREA], self.screen = index, self.screen | {"music": self.area.music}
        self.engine.load(self.linked.baked(self.area))
        made = [
            self._place(spawn, origin)
            for origin, spawn in reversed(list(enumerate(self.area.spawns)))
            if spawn.params & _NO_RESPAWN != _NO_RESPAWN and (index, origin) not in self.gone
        ]
        self.solids.follow(self.pool, self.linked)
        for thing in made:
            self.stand_upright(thing)
        self.solids.follow(self.pool, self.linked)
        if self.area.graph:
            self.area.graph.notify(self.world, "load")

    def _place(self, spawn: Spawn, origin: int) -> Object:
        name, values = self.linked.placed(spawn.entry)
        model = self.linked.shown_model(spawn.behavior.routine.owner, spawn.model, self.definitions)
        thing = self.pool.spawn(spawn.behavior, model, spawn.source, name)
        ints, thing.position = thing._ints, spawn.position
        for axis, angle in enumerate(spawn.angles):
            ints[slots.FACE_ANGLES + axis] = ints[slots.MOVE_ANGLES + axis] = angle
        ints[FIELDS["oBhvParams"]], ints[FIELDS["oBhvParams2ndByte"]] = (
            wrapped(spawn.params, "s32"),
            spawn.params >> 16 & 0xFF,
        )
        ints[slots.ORIGIN] = origin
        for field, value in values.items():
            setattr(thing, field, value)
        thing._configure(self.world)
        return thing

    def stand_upright(self, thing: Object) -> None:
        """A new Python object takes its up from gravity, unless it is itself a source of it."""
        if isinstance(thing, Behavior):
            thing._ints[slots.HOME : slots.HOME + 3] = thing._ints[slots.POSITION : slots.POSITION + 3]
            if self.engine.layout.free and thing._stands_upright and not thing.gravity:
                self.step_object(thing, thing._as_array(), False, False)
        appear(thing)

    def sweep(self) -> None:
        if self.pool.leaving:
            self.gone |= {(self.area_index, origin) for origin in self.pool.sweep() if self._stays_away(origin)}
            self.solids.follow(self.pool, self.linked, moving=False)

    def _stays_away(self, origin: int) -> bool:
        return origin >= len(self.area.spawns) or self.area.spawns[origin].kind != "special"

    def due_instant_warp(self) -> int | None:
        """The slot of the instant warp that the character is over, if the area defines it."""
        if not self.area.instant_warps:
            return None
        kind, slot = cue_of(self._floor_type())
        return slot if kind == "instant_warp" and slot in self.area.instant_warps else None

    def warp_instantly(self) -> None:
        if (slot := self.due_instant_warp()) is not None:
            index, offset, source = self.area.instant_warps[slot]
            try:
                check_area(index, self.definitions, self.linked.name, source, "this warp leads to")
            except QuarterstepError as error:
                self.linked.excuse(error, "it does nothing")
                return
            if index != self.area_index:
                self.load_area(index)
                self.engine.set_start(self.engine.baked.start)
            self.engine.shift(offset)
            self.world._events.append(events.InstantWarp(slot))

    def _floor_type(self) -> int:
        player, terrain = self.world.player, self.engine.terrain
        if not self.engine.layout.free:
            return floor.type if (floor := terrain.find_floor(*player.position).surface) else 0
        hit = terrain.ray_cast(np.add(player.position, player.up), np.negative(player.up))
        return hit.surface.type if hit else 0

    def draw(self) -> int:
        body = self.engine.body
        body.random_state = _next_random(body.random_state & 0xFFFF)
        return body.random_state

    def room_at(self, point: Vec) -> int:
        surface = self.engine.terrain.find_floor(*point).surface if self.area.rooms else None
        return self.area.rooms[surface.index] if surface and surface.index < len(self.area.rooms) else 0

    def drop_to_floor(self, thing: Object) -> None:
        (x, y, z), terrain = thing.position, self.engine.terrain
        if not self.engine.layout.free:
            thing.position = x, terrain.find_floor(x, y + 200, z).height, z
        elif hit := terrain.ray_cast(
            [c + 200 * u for c, u in zip((x, y, z), thing.up, strict=True)], [-u for u in thing.up]
        ):
            thing.position = hit.point

    def step_object(self, thing: Object, memory: Any, moves: bool, stops_at_edges: bool) -> None:
        engine = self.engine
        engine.layout.need_parts()
        own = engine.parts_by_uid.get(thing._uid, -1)
        object_step.call(address_of(memory), engine.stage_address, engine.sources_address, own, moves, stops_at_edges)

    def spawn(self, behavior: Any, where: Source, name: str) -> Object:
        return self.pool.spawn(self.linked.program.link(behavior, "behavior", where), 0, where, name)
