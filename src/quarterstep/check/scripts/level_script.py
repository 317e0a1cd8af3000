"""`LevelScript`: what a modder's level defines in each act, and what its project says about entering and leaving it."""

import re
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from quarterstep.errors import QuarterstepError
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.decomp.dialects import COOP
from quarterstep.formats.decomp.settings.headers import Defines
from quarterstep.importers.folder import Folder
from quarterstep.importers.warps_only import link_warps
from quarterstep.level.definitions import AreaDefinition, Definitions, Spawn, WarpNode
from quarterstep.level.linked import Linked
from quarterstep.level.survey import survey
from quarterstep.script.instructions import Instruction, Symbol
from quarterstep.script.tables import MACROS

ACTS = range(1, 7)
NOT_PLAYED = "intro", "menu", "ending"  # These levels run no warps.
COLLISION_HEADER = "include/config/config_collision.h"

_MOST = 1 << 30
_HEADERS = (
    *("include/config.h", "include/config/config_game.h", "include/config/config_debug.h"),
    *(COLLISION_HEADER, "src/engine/surface_load.h", "src/game/object_list_processor.h"),
)
_USUAL_START = "LEVEL_CASTLE_GROUNDS"
_ENTRY_LEVEL = re.compile(r"\bgLevelValues\s*\.\s*entryLevel\s*=\s*(\w{1,99})")


class Incoming(NamedTuple):
    level: str  # That it leads from.
    warp: WarpNode


def node_name(node: int) -> str:
    return f"0x{node:02X}"


def node_of(spawn: Spawn) -> int:
    return spawn.params >> 16 & 0xFF


def in_acts(acts: list[int]) -> str:
    """Words to add to a statement that holds in these acts; none if it holds in all."""
    return "" if len(acts) == len(ACTS) else f" in act{'s' if len(acts) > 1 else ''} {', '.join(map(str, acts))}"


def arrivals(definitions: Definitions, index: int) -> list[int]:
    """The nodes at which a warp into an area works."""
    area = definitions.areas[index]
    return sorted(node for node in area.warp_ends if node in area.nodes or not definitions.needs_destination_nodes)


def warps_of(area: AreaDefinition) -> list[WarpNode]:
    return [*area.nodes.values(), *area.paintings.values()]


def symbols_of(step: Instruction, language: str, kind: str) -> list[Symbol]:
    pairs = zip(MACROS[language][step.op].operands, step.args, strict=True)
    return [value for operand, value in pairs if operand.kind == kind and isinstance(value, Symbol)]


class LevelScript:
    def __init__(self, linked: Linked, folder: Folder, act: int) -> None:
        self.linked = linked
        self.folder = folder
        self.project = folder.project
        self.is_mod = folder.dialect == COOP
        self.acts = {act: survey(linked, act) for act in ACTS}
        self.current = self.acts[act]  # The act whose objects the areas are checked with.
        self.reader = folder.reader.again(folder.sources.constants, {})  # Its warnings are not the level's.
        self.defines = Defines(self.project.root, *_HEADERS)
        self.unread: dict[str, QuarterstepError] = {}  # The other levels that could not be read.
        self._others: dict[str, list[Definitions] | None] = {}

    @property
    def first_area(self) -> int:
        """The one that is given the findings about the whole level."""
        return min(self.acts[1].areas)

    @property
    def constant(self) -> str:
        """By which warps name this level."""
        names = (key for key, folder in self.project.level_folders.items() if folder in self.folder.sources.own_names)
        return next((name for name in names if isinstance(name, str)), f"LEVEL_{self.linked.name.upper()}")

    @cached_property
    def starts_the_game(self) -> bool:
        """Whether the game can begin here, which it does at `MARIO_POS` and not by a warp."""
        named = _ENTRY_LEVEL.findall(self.project.lua.text) or [self.defines.text("START_LEVEL") or _USUAL_START]
        folders = map(self._folder_of, [*named, self.defines.text("TEST_LEVEL")])
        return not self.folder.sources.own_names.isdisjoint(folders)

    def _folder_of(self, constant: str) -> str:
        key = int(constant) if constant.isdecimal() else constant
        return self.project.level_folders.get(key, constant.removeprefix("LEVEL_").lower())

    def limit(self, name: str, usual: int) -> int:
        """The size that the project's headers give to a pool."""
        return int(self.defines.number(name, 1, _MOST) or usual)

    def areas(self, index: int) -> dict[int, AreaDefinition]:
        """An area as it is in each act."""
        return {act: each.areas[index] for act, each in self.acts.items() if index in each.areas}

    def declaration(self, symbol: Symbol | None, kind: str) -> Declaration | None:
        with self.reader.sources.reading():
            return (symbol.scope or self.reader.sources.find(symbol.name, kind)) if symbol else None

    def instructions(self, script: Declaration | None) -> tuple[Instruction, ...]:
        with self.reader.sources.reading():
            return getattr(self.reader.value(script), "instructions", ())

    def steps(
        self, start: Symbol | None, language: str, follows: Container[str] | None = None
    ) -> Iterator[Instruction]:
        """Those of a behaviour or a layout as the tree has it, and of the others that its commands lead to."""
        scripts = [self.declaration(start, language)]
        for script in scripts:
            for step in self.instructions(script):
                yield step
                named = symbols_of(step, language, language) if follows is None or step.op in follows else []
                scripts += [each for symbol in named if (each := self.declaration(symbol, language)) not in scripts]

    def other_level(self, name: str) -> list[Definitions] | None:
        """Another level of the project in each act; None if it has no folder, or cannot be read."""
        if name not in self._others:
            self._others[name] = None
            if folder := self.project.level_folder(name):
                try:
                    with self.folder.sources.reading():
                        linked = link_warps(folder, self.project)
                    self._others[name] = [survey(linked, act) for act in ACTS]
                except QuarterstepError as error:
                    self.unread[name] = error
        return self._others[name]

    @cached_property
    def incoming(self) -> list[Incoming]:
        """The warps of the project's other levels that lead to this one."""
        return list(dict.fromkeys(self._incoming()))

    def _incoming(self) -> Iterator[Incoming]:
        own_names = self.folder.sources.own_names
        for name in self.project.levels_that_may_name(own_names):
            for definitions in (self.other_level(name) or []) if name not in (*own_names, *NOT_PLAYED) else []:
                warps = (warp for area in definitions.areas.values() for warp in warps_of(area))
                yield from (Incoming(name, warp) for warp in warps if warp.level in own_names)
