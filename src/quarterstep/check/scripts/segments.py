"""`missing-segment`: a model or a behaviour whose data is not in memory when the game needs it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import LevelScript, symbols_of
from quarterstep.check.scripts.memory import Memory
from quarterstep.check.wording import some
from quarterstep.errors import Source
from quarterstep.formats.decomp.dialects import HACKER
from quarterstep.formats.decomp.segments import GEO, LEVEL_DATA
from quarterstep.level.definitions import Spawn
from quarterstep.script.instructions import Symbol

_KIND = "missing-segment"
_BEHAVIOR_DATA = {"LOAD_ANIMATIONS": ("data", "animations"), "LOAD_COLLISION_DATA": ("collision", "collision")}


class _Need(NamedTuple):
    """Something that reads from a segment that is not there."""

    segment: str
    user: str
    reason: str  # A clause that ends where the segment's name goes.
    source: Source
    area: int
    spawn: Spawn | None = None


class SegmentCheck:
    """There is one finding for each group that is missing, in the area of the first thing that needs it."""

    def __init__(self, script: LevelScript) -> None:
        self._script = script
        self._memory = Memory(script)
        self._spawns = _spawns_of_all_acts(script)
        self._needs: dict[str, list[_Need]] = {}
        for need in (*self._needs_of_the_script(), *self._needs_of_objects()):
            self._needs.setdefault(need.segment.removesuffix(GEO), []).append(need)

    def findings(self, area: AreaGeometry) -> Iterator[Finding]:
        for group, needs in self._needs.items():
            if needs[0].area == area.index:
                yield self._missing_group(area, group, needs)
        yield from self._missing_models(area)

    def _needs_of_the_script(self) -> Iterator[_Need]:
        """A layout is read as its model is loaded, and its display lists only when they are drawn."""
        first = self._script.first_area
        for source, (name, segment) in self._memory.early_layouts:
            yield _Need(segment, name, f"The layout {name} is read from", source, first)
        for step in self._memory.terrains:
            for name, segment in self._memory.absent(symbols_of(step, "level", "collision"), "collision"):
                yield _Need(segment, name, f"The collision {name} is in", step.source, first)

    def _needs_of_objects(self) -> Iterator[_Need]:
        known: dict[object, list[tuple[str, str]]] = {}
        for index, spawn in self._spawns:
            if (key := (spawn.name, spawn.model)) not in known:
                known[key] = [*self._absent_for_behavior(spawn), *self._absent_for_model(spawn)]
            yield from (
                _Need(segment, spawn.name, reason, spawn.source, index, spawn) for segment, reason in known[key]
            )

    def _absent_for_behavior(self, spawn: Spawn) -> Iterator[tuple[str, str]]:
        for step in self._script.steps(Symbol(spawn.name), "behavior"):
            if step.op in _BEHAVIOR_DATA:
                kind, noun = _BEHAVIOR_DATA[step.op]
                for name, segment in self._memory.absent(symbols_of(step, "behavior", kind), kind):
                    yield segment, f"{spawn.name} takes its {noun}, {name}, from"

    def _absent_for_model(self, spawn: Spawn) -> Iterator[tuple[str, str]]:
        if not (load := self._memory.models.get(spawn.model)):
            return
        lists = symbols_of(load, "level", "list")
        for layout in symbols_of(load, "level", "geo"):
            for step in self._script.steps(layout, "geo"):
                lists += symbols_of(step, "geo", "list")
        for name, segment in self._memory.absent(lists, "list"):
            yield segment, f"The model of {spawn.name} draws {name}, which is in"

    def _missing_group(self, area: AreaGeometry, group: str, needs: list[_Need]) -> Finding:
        first = needs[0]
        fault, mend = self._diagnosis(group, needs)
        cause = f"{first.reason} {first.segment}, but {fault}. The game reads whatever is there, and may crash."
        if others := list(dict.fromkeys(need.user for need in needs if need.user != first.user)):
            cause += f" It is also needed by {some(others, 3, ', ')}."
        lines = list(dict.fromkeys(Line(need.source, f"{need.user} needs {need.segment}") for need in needs))
        if load := self._memory.loads.get(first.segment):
            lines.append(Line(load, f"{first.segment} is loaded"))
        position = vec(first.spawn.position) if first.spawn else area.frame.player.position
        return replace(
            at_point(_KIND, group, position, cause, Mend(mend)), lines=tuple(lines), placed=bool(first.spawn)
        )

    def _diagnosis(self, group: str, needs: list[_Need]) -> tuple[str, str]:
        """Why the segment is not there, and what to do."""
        memory, segment = self._memory, needs[0].segment
        slot, load = memory.segments.slot_of(segment), memory.loads.get(segment)
        own_names = self._script.folder.sources.own_names
        if slot is None or (group.endswith(LEVEL_DATA) and group.removesuffix(LEVEL_DATA) not in own_names):
            return "that is another level's", "Copy it into this level's own files, or use something else."
        if load and memory.holds(segment):
            mend = "Move that load up to just after INIT_LEVEL(), before any model is loaded."
            return f"that is not loaded until line {load.line}", mend
        commands = self._commands_for(group, needs)
        if holder := memory.slots.get(slot):
            mend = f"Only one group fits there. Load {group} in its place, with {commands}. "
            mend += "Or move what you need of it into a group that is loaded."
            return f"segment 0x{slot:02X} holds {holder} instead", mend
        if load:
            return "that is loaded as the wrong segment number", f"Load it with {commands}."
        return "the script never loads that", f"After INIT_LEVEL(), add {commands}."

    def _commands_for(self, group: str, needs: list[_Need]) -> str:
        """Those that load what is lacking of a group, and the models of its objects."""
        memory, packing = self._memory, "yay0" if self._script.folder.dialect == HACKER else "mio0"
        commands = []
        for segment in (group,) if group.endswith(LEVEL_DATA) else (group, group + GEO):
            if not memory.holds(segment):
                command = "LOAD_RAW" if segment.endswith(GEO) else f"LOAD_{packing.upper()}"
                symbol = segment if segment.endswith((GEO, LEVEL_DATA)) else f"{segment}_{packing}"
                slot = memory.segments.slot_of(segment)
                commands.append(f"{command}(0x{slot:02X}, _{symbol}SegmentRomStart, _{symbol}SegmentRomEnd)")
        unloaded = {need.spawn.model for need in needs if need.spawn} - memory.models.keys()
        choices = [each for model in unloaded for each in memory.group_models.get(model, [])]
        scripts = sorted({each.script for each in choices if memory.home_of(each.layout, "geo") == group + GEO})
        return " and ".join(commands) + "".join(
            f", and after ALLOC_LEVEL_POOL(), JUMP_LINK({name})" for name in scripts
        )

    def _missing_models(self, area: AreaGeometry) -> Iterator[Finding]:
        """An object whose behaviour lacks a group has been told of already."""
        memory = self._memory
        told = {need.spawn.model for needs in self._needs.values() for need in needs if need.spawn}
        users: dict[int | str, list[Spawn]] = {}
        for spawn in (spawn for index, spawn in self._spawns if index == area.index and spawn.model not in told):
            is_unloaded = spawn.model not in memory.models and spawn.model in memory.group_models
            if is_unloaded or (spawn.source, spawn.model) in memory.early_objects:
                users.setdefault(spawn.model, []).append(spawn)
        for model, spawns in users.items():
            first, name = spawns[0], f"model 0x{model:02X}" if isinstance(model, int) else model
            lines = [Line(spawn.source, f"the {spawn.name}") for spawn in spawns]
            if load := memory.models.get(model):
                cause = f"The {first.name} is placed before its {name} is loaded, so it is not drawn."
                mend = f"Move the load, at line {load.source.line}, above the AREA."
                lines.append(Line(load.source, "the model is loaded"))
            else:
                choices = ", or ".join(
                    f"JUMP_LINK({script}) for {layout}" for script, layout in memory.group_models[model]
                )
                cause = f"The {first.name} has {name}, which this level never loads, so it is not drawn."
                mend = f"Load the segments of its group, and then its models with {choices}."
            yield replace(at_point(_KIND, name, vec(first.position), cause, Mend(mend)), lines=tuple(lines))


def _spawns_of_all_acts(script: LevelScript) -> list[tuple[int, Spawn]]:
    """Each once, with the number of its area."""
    found: dict[object, tuple[int, Spawn]] = {}
    for definitions in script.acts.values():
        for index, area in definitions.areas.items():
            found |= {(index, spawn.source, spawn.name, spawn.position): (index, spawn) for spawn in area.spawns}
    return list(found.values())
