"""`broken-warp`: a way out of an area that has no node, a node that leads nowhere, or a level with no way in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import (
    NOT_PLAYED,
    LevelScript,
    arrivals,
    in_acts,
    node_name,
    node_of,
    warps_of,
)
from quarterstep.check.scripts.ways_out import WayOut, by_objects, by_terrain
from quarterstep.check.wording import capital, some
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.formats.decomp.dialects import LONE
from quarterstep.level import placeholders
from quarterstep.level.builtins import WAYS_OUT
from quarterstep.level.definitions import AreaDefinition, Definitions, EntranceName, WarpNode
from quarterstep.level.draft import Levels
from quarterstep.level.entrances import ENTRY_NODE, entry_warp
from quarterstep.script.names import WarpId

_KIND = "broken-warp"
_FIRST_CREDITS_NODE = 0xF8  # From this on, a node starts the credits and needs no object.
_ROLES = {WarpId.SUCCESS: "a star", WarpId.DEATH: "a death", WarpId.WARP_FLOOR: "a fall or a warp floor"}


class _Fault(NamedTuple):
    """What is wrong at the far end of a warp."""

    text: str  # It follows "leads to".
    mend: str
    lands_elsewhere: bool = False  # sm64coopdx takes another of the area's nodes.
    lacks_only_its_object: bool = False


def broken_warps(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    terrain = list(by_terrain(script, area))
    found: dict[str, dict[int, Finding]] = {}
    acts = script.areas(area.index)
    for act in [act for act in acts if _is_entered(script.acts[act], area.index)] or acts:
        defined = acts[act]
        ways = [*terrain, *by_objects(script, defined)]
        in_this_act = *_missing_nodes(script, area, defined, ways), *_dead_ends(script, act, area, defined, ways)
        for finding in in_this_act:
            found.setdefault(finding.subject, {})[act] = finding
    for by_act in found.values():
        worst = max(by_act.values(), key=lambda finding: finding.error)
        when = in_acts([act for act, finding in by_act.items() if finding.error == worst.error])
        yield replace(worst, cause=f"{worst.cause} That is so{when}.") if when else worst
    yield from _instant_warps(script, area)
    if area.index == script.first_area:
        yield from _no_entry(script, area)


def broken_doors(area: AreaGeometry, levels: Levels) -> Iterator[Finding]:
    """In a level that was written in Python, the warps that name a level or an entrance which is not there."""
    for warp in dict.fromkeys(warps_of(area.frame.areas[area.index])):
        if isinstance(door := warp.level, EntranceName):
            try:
                levels.place(door, warp.source)
            except QuarterstepError as error:
                cause = f"Taking this warp stops the game: {error.message}."
                mend = f"Correct the name{f': {error.hint}' if error.hint else '.'}"
                lines = [Line(warp.source, "the warp")]
                yield _finding(area, f"to {door.level} {door.entrance}".strip(), True, cause, mend, lines)


def _is_entered(definitions: Definitions, index: int) -> bool:
    """Whether an area has the level's entry in this act, or an object or a floor of another area leads to it."""
    if (entry := entry_warp(definitions)) and entry[0] == index:
        return True
    for other in (each for each in definitions.areas.values() if each.index != index):
        taken = {node_of(spawn) for spawn in other.spawns if spawn.name in WAYS_OUT}
        warps = [warp for node, warp in other.nodes.items() if node in taken or node >= WarpId.SUCCESS]
        if any((warp.level, warp.area) == (None, index) for warp in (*warps, *other.paintings.values())):
            return True
        if any(target == index for target, _, _ in other.instant_warps.values()):
            return True
    return False


def _missing_nodes(
    script: LevelScript, area: AreaGeometry, defined: AreaDefinition, ways: list[WayOut]
) -> Iterator[Finding]:
    stranded: dict[int, list[WayOut]] = {}
    for way in ways:
        if defined.nodes.keys().isdisjoint(way.nodes):
            stranded.setdefault(way.nodes[-1], []).append(way)
    outcome = "The screen goes dark and stays so." if script.is_mod else "The game reads a null node, and crashes."
    for node, users in stranded.items():
        cause = (
            f"{capital(users[0].action)} takes warp node {node_name(node)}, which this area does not have. {outcome}"
        )
        hooked = node == WarpId.DEATH and "HOOK_ON_DEATH" in script.project.lua.text
        if hooked:
            cause += " The mod's HOOK_ON_DEATH, which is not run, may prevent that."
        lines = [*(line for way in users for line in way.lines), Line(defined.source, "the area")]
        if not users[0].lines:
            lines.insert(0, lines.pop())
        mend = _add_node(script, defined, node)
        yield _finding(area, f"no node {node_name(node)}", not hooked, cause, mend, lines, users[0])
    if WarpId.DEATH not in defined.nodes.keys() | stranded.keys():
        cause = f"Dying takes warp node {node_name(WarpId.DEATH)}, which this area does not have. {outcome}"
        cause += " Nothing here is known to kill."
        mend = _add_node(script, defined, WarpId.DEATH)
        yield _finding(
            area, f"no node {node_name(WarpId.DEATH)}", False, cause, mend, [Line(defined.source, "the area")]
        )


def _add_node(script: LevelScript, defined: AreaDefinition, node: int) -> str:
    command = (
        f"WARP_NODE({node_name(node)}, {script.constant}, {defined.index}, {node_name(ENTRY_NODE)}, WARP_NO_CHECKPOINT)"
    )
    advice = f"Add a node to the area, such as {command}, with the place that it should lead to."
    if node < WarpId.SUCCESS and (
        usable := [node_name(each) for each in sorted(defined.nodes) if each < WarpId.SUCCESS]
    ):
        advice += f" Or give it the id of a node that is there: {some(usable, 8, ', ')}."
    return advice


def _dead_ends(
    script: LevelScript, act: int, area: AreaGeometry, defined: AreaDefinition, ways: list[WayOut]
) -> Iterator[Finding]:
    users = {next((node for node in way.nodes if node in defined.nodes), None): way for way in reversed(ways)}
    for node, warp in defined.nodes.items():
        is_only_arrived_at = node not in users and node < WarpId.SUCCESS and node in defined.warp_ends
        if is_only_arrived_at or not (fault := _fault(script, act, warp)):
            continue
        way, name = users.get(node), f"node {node_name(node)}"
        taken = bool(way) or node == WarpId.DEATH
        role = f", which {_ROLES[WarpId(node)]} takes," if node in _ROLES else ""
        cause = (
            f"Warp {name}{role} leads to {fault.text}. {_outcome(script, fault) if taken else _unused(defined, node)}"
        )
        lines = [Line(warp.source, f"warp {name}"), *(way.lines if way else ())]
        error = taken and not (fault.lands_elsewhere and node in _ROLES)
        yield _finding(area, name, error, cause, fault.mend, lines, way)
    for slot, warp in defined.paintings.items():
        floors = np.flatnonzero(area.with_cue("painting", divmod(slot, 3)))
        if len(floors) and (fault := _fault(script, act, warp)):
            name = f"painting node {node_name(slot)}"
            cause = f"{capital(name)} leads to {fault.text}. {_outcome(script, fault)}"
            way = WayOut((), "", vec(np.round(area.corners[floors[0]].mean(axis=0))), (), (int(floors[0]),))
            yield _finding(area, name, True, cause, fault.mend, [Line(warp.source, name)], way)


def _outcome(script: LevelScript, fault: _Fault) -> str:
    if fault.lands_elsewhere:
        return "sm64coopdx brings the character out at another node instead."
    return "The warp fails." if script.is_mod else "The game crashes there."


def _unused(defined: AreaDefinition, node: int) -> str:
    for spawn in defined.spawns:
        if 0 < node_of(spawn) == node and placeholders.lacks(spawn.behavior.routine):
            return f"No warp takes it, unless the code of {spawn.name} does."
    return "Nothing here is known to take it."


def _fault(script: LevelScript, act: int, warp: WarpNode) -> _Fault | None:
    """None if it works, or if that cannot be known."""
    if warp.node >= _FIRST_CREDITS_NODE or warp.level in NOT_PLAYED:
        return None
    if warp.level is None:
        fault = _fault_within(script, script.acts[act], warp, "")
        in_other_acts = (area.warp_ends.get(warp.node) for area in script.areas(warp.area).values())
        if fault and fault.lacks_only_its_object and (end := next(filter(None, in_other_acts), None)):
            return fault._replace(
                mend=f"The {end.name} at line {end.source.line} is only in other acts. Give it all of them."
            )
        return fault
    name = str(warp.level)
    if acts := script.other_level(name):
        faults = [_fault_within(script, definitions, warp, f" of {name}") for definitions in acts]
        return faults[0] if all(faults) else None
    if name in script.unread or not script.project.lacks_level(name):
        return None
    where = "register it with level_register" if script.is_mod else "add it to levels/ and to levels/level_defines.h"
    hint = suggest(name, sorted(set(script.project.level_folders.values())))
    mend = f"Lead it to another level, or {where}." + (f" {capital(hint)}" if hint.endswith("?") else "")
    return _Fault(f"the level {name}, which the project does not have", mend)


def _fault_within(script: LevelScript, definitions: Definitions, warp: WarpNode, of_level: str) -> _Fault | None:
    if warp.area not in definitions.areas:
        mend = f"Add that area, or lead it to one of: {', '.join(map(str, sorted(definitions.areas)))}."
        return _Fault(f"area {warp.area}{of_level}, which is not defined", mend)
    if warp.node in (working := arrivals(definitions, warp.area)):
        return None
    area, node = definitions.areas[warp.area], node_name(warp.node)
    lacks, needs = [], []
    if warp.node not in area.warp_ends:
        lacks.append("no warp object")
        needs.append(f"a warp object, such as a bhvAirborneWarp, whose second parameter byte is {node}")
    if warp.node not in area.nodes and definitions.needs_destination_nodes:
        lacks.append("no WARP_NODE")
        needs.append(f"a WARP_NODE whose id is {node}")
    mend = f"Give area {warp.area}{of_level} {', and '.join(needs)}."
    if working:
        mend += f" Or lead the warp to one of: {some(list(map(node_name, working)), 8, ', ')}."
    text = f"node {node} of area {warp.area}{of_level}, which has {' and '.join(lacks)}"
    return _Fault(text, mend, script.is_mod and bool(working), len(lacks) == 1 and warp.node not in area.warp_ends)


def _instant_warps(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    areas = script.current.areas
    for slot, (index, _, source) in areas[area.index].instant_warps.items():
        if index in areas:
            continue
        floors = np.flatnonzero(area.with_cue("instant_warp", slot))
        cause = f"Instant warp {slot} leads to area {index}, which is not defined. "
        cause += "The game is left with no area." if len(floors) else "No floor here takes it."
        mend = f"Add that area, or lead it to one of: {', '.join(map(str, sorted(areas)))}."
        yield _finding(area, f"instant warp {slot}", bool(len(floors)), cause, mend, [Line(source, "the instant warp")])


def _no_entry(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    ways_in = {(index, node) for each in script.acts.values() for index in each.areas for node in arrivals(each, index)}
    if script.starts_the_game or script.linked.name in NOT_PLAYED or any(node == ENTRY_NODE for _, node in ways_in):
        return
    if any((each.warp.area, each.warp.node) in ways_in for each in script.incoming):
        return
    definitions = script.acts[1]
    entry = WarpNode(None, area.index, ENTRY_NODE)
    fault = _fault_within(script, definitions, entry, "")
    assert fault
    cause = f"The level has no entry. A level is usually entered at {fault.text}."
    if script.incoming:
        level, warp = script.incoming[0]
        cause += f" The warp from {level} to node {node_name(warp.node)} of area {warp.area} does not work."
    elif ways_in:
        cause += " No other level leads to any of its other nodes."
    lines = [Line(definitions.areas[area.index].source, "the area")]
    lines += [Line(warp.source, f"a warp from {level}") for level, warp in script.incoming]
    mend = fault.mend.partition(" Or ")[0]
    is_sure = bool(script.incoming) or not (ways_in or script.folder.dialect == LONE)  # A lone folder may be the first.
    yield _finding(area, "no entry", is_sure, cause, mend, lines)


def _finding(
    area: AreaGeometry,
    subject: str,
    error: bool,
    cause: str,
    mend: str,
    lines: Iterable[Line],
    way: WayOut | None = None,
) -> Finding:
    finding = at_point(_KIND, subject, way.position if way else area.frame.player.position, cause, Mend(mend))
    return replace(finding, error=error, lines=tuple(lines), surfaces=way.surfaces if way else (), placed=bool(way))
