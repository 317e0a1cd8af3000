"""`Memory`: the segments and the models that a level's script loads, and the order in which it does."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from quarterstep.check.scripts.level_script import LevelScript, symbols_of
from quarterstep.errors import Source
from quarterstep.formats.cmacro import Call, Declaration
from quarterstep.formats.decomp.segments import LEVEL_DATA, Segments, loads_of
from quarterstep.formats.decomp.sources import calls_of
from quarterstep.script.instructions import Instruction, Symbol

_MAIN_SCRIPT = "level_main_scripts_entry"
_RESIDENT = "group0", "group0_geo", "common1", "common1_geo"  # What the main script loads, in a tree without it.
_GROUP_SCRIPTS = [f"script_func_global_{number}" for number in range(1, 19)]
_JUMPS = "JUMP", "JUMP_LINK", "JUMP_IF", "JUMP_LINK_IF"


class Absent(NamedTuple):
    """A declaration whose segment is not loaded."""

    name: str
    segment: str


class GroupModel(NamedTuple):
    """A model that one of the scripts which levels share would load."""

    script: str
    layout: Symbol


class Memory:
    """As it is when play begins. Both ways of a branch are taken. A mod has no segments, so nothing is ever absent."""

    def __init__(self, script: LevelScript) -> None:
        self.segments = Segments(script.project.root)
        self.slots: dict[int, str] = {}  # What each segment number holds.
        self.loads: dict[str, Source] = {}  # Where the level's own script loads each segment.
        self.models: dict[int | str, Instruction] = {}
        self.terrains: list[Instruction] = []
        self.early_layouts: list[tuple[Source, Absent]] = []  # These were absent when their models were loaded.
        self.early_objects: set[tuple[Source, int | str]] = set()  # And these were placed before their models were.
        self._script = script
        self._sources = script.reader.sources
        self._resident = {*_RESIDENT, *self._sources.own_names}
        if not self.segments.has_linker_script:  # Then nothing says that a level's data is a segment.
            self._resident |= {name + LEVEL_DATA for name in self._sources.own_names}
        self._run_main_script()
        self._run_level_script()

    def holds(self, segment: str) -> bool:
        slot = self.segments.slot_of(segment)
        return segment in self._resident or (slot is not None and self.slots.get(slot) == segment)

    def home_of(self, symbol: Symbol | None, kind: str) -> str | None:
        declaration = None if self._script.is_mod else self._script.declaration(symbol, kind)
        return self.segments.home_of(declaration) if declaration else None

    def absent(self, symbols: list[Symbol], kind: str) -> list[Absent]:
        homes = {symbol.name: self.home_of(symbol, kind) for symbol in symbols}
        return [Absent(name, segment) for name, segment in homes.items() if segment and not self.holds(segment)]

    @cached_property
    def group_models(self) -> dict[int | str, list[GroupModel]]:
        found: dict[int | str, list[GroupModel]] = {}
        for name in () if self._script.is_mod else _GROUP_SCRIPTS:
            for step in self._script.instructions(self._script.declaration(Symbol(name), "level")):
                if step.op == "LOAD_MODEL_FROM_GEO" and step.args[1]:
                    found.setdefault(step.args[0], []).append(GroupModel(name, step.args[1]))
        return found

    def _run_main_script(self) -> None:
        """Its other jumps lead to the levels."""
        main = self._script.declaration(Symbol(_MAIN_SCRIPT), "level")
        for call, step in self._commands(main, set(), ("JUMP_LINK",)):
            self._resident |= {load.segment for load in loads_of(call)}
            if step.op.startswith("LOAD_MODEL_"):
                self.models[step.args[0]] = step

    def _run_level_script(self) -> None:
        waiting: dict[int | str, list[Source]] = {}
        for call, step in self._commands(self._sources.own(self._script.folder.entry_name), set(), _JUMPS):
            for segment, slot in loads_of(call):
                self.loads[segment] = call.source
                if slot is None:
                    self._resident.add(segment)
                else:
                    self.slots[slot] = segment
            if step.op.startswith("LOAD_MODEL_"):
                model = step.args[0]
                self.models[model] = step
                self.early_objects |= {(source, model) for source in waiting.pop(model, [])}
                self.early_layouts += [
                    (step.source, each) for each in self.absent(symbols_of(step, "level", "geo"), "geo")
                ]
            elif step.op.startswith("OBJECT") and step.args[0] not in self.models:
                waiting.setdefault(step.args[0], []).append(step.source)
            elif step.op == "TERRAIN":
                self.terrains.append(step)

    def _commands(
        self, script: Declaration | None, seen: set[Declaration], jumps: tuple[str, ...]
    ) -> Iterator[tuple[Call, Instruction]]:
        """Each script is gone through once. The steps of one that levels share are blamed on the jump to it."""
        if not script or script in seen or not (steps := self._script.instructions(script)):
            return
        seen.add(script)
        for call, step in zip(calls_of(script), steps, strict=False):
            if isinstance(call, Call):
                yield call, step
            if step.op in jumps:
                target = self._script.declaration(step.args[-1], "level")
                is_shared = target and not self._sources.is_own(target)
                for inner_call, inner in self._commands(target, seen, jumps):
                    yield inner_call, replace(inner, source=step.source) if is_shared else inner
