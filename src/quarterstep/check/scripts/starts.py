"""`bad-start`: a start or an arrival that is over nothing, over a death plane, or inside a solid."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.landing import Trouble, safer_place, trouble_at
from quarterstep.check.scripts.level_script import LevelScript, arrivals, node_name, warps_of
from quarterstep.check.wording import capital, point
from quarterstep.collision.layout import Layout
from quarterstep.collision.terrain import Terrain
from quarterstep.level.baked import PLAIN_GRAVITY
from quarterstep.level.builtins import WAYS_OUT
from quarterstep.level.definitions import Spawn
from quarterstep.level.entrances import ENTRY_NODE, arrival_at, entry_warp
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.vectors import Vec
from quarterstep.script.names import WarpId

_KIND = "bad-start"
_ABOVE_ALL = 32_000
_UNUSED = "The game enters this level by a warp, so only a level select or a demo starts there."


def bad_starts(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """In a modder's level, and in one act: the objects of another may stand on solids that this one lacks."""
    if area.frame.baked.has_planetoids:
        return
    ends = script.current.areas[area.index].warp_ends
    found = {node: _arrival(script, area, node, ends[node]) for node in arrivals(script.current, area.index)}
    yield from filter(None, found.values())
    yield from _instant_warps(script, area)
    entry = found.get(ENTRY_NODE)
    if finding := _written_start(script, area):
        is_used = script.starts_the_game or bool(entry and entry.error) or not _has_a_way_in(script)
        yield finding if is_used else replace(finding, error=False, cause=f"{finding.cause} {_UNUSED}")


def bad_starts_in_python(area: AreaGeometry) -> Iterator[Finding]:
    """Where gravity has a shape of its own, nobody can tell where a fall ends."""
    frame = area.frame
    if frame.baked.fields != [PLAIN_GRAVITY]:
        return
    if (start := frame.baked.content.start) and (trouble := trouble_at(area, start.position)):
        yield _finding(area, "the start", start.position, trouble)
    ends = frame.areas[area.index].warp_ends
    entrances = {name: ends[node] for name, (index, node) in frame.entrances.items() if index == area.index}
    for name, end in entrances.items():
        if trouble := trouble_at(area, end.position):
            yield _finding(area, f"the entrance {name!r}", end.position, trouble, Line(end.source, "the entrance"))


def _has_a_way_in(script: LevelScript) -> bool:
    return bool(entry_warp(script.current) or script.incoming)


def _written_start(script: LevelScript, area: AreaGeometry) -> Finding | None:
    definitions = script.current
    if not (definitions.start and definitions.start_source):
        return None
    position, line = definitions.start.position, Line(definitions.start_source, "MARIO_POS")
    if definitions.start_area == area.index and (trouble := trouble_at(area, position)):
        return _finding(area, "MARIO_POS", position, trouble, line)
    if definitions.start_area in definitions.areas or area.index != script.first_area:
        return None
    cause = f"MARIO_POS is in area {definitions.start_area}, which is not defined."
    mend = Mend(f"Give it one of the level's areas: {', '.join(map(str, sorted(definitions.areas)))}.")
    return replace(at_point(_KIND, "MARIO_POS", area.frame.player.position, cause, mend), lines=(line,), placed=False)


def _arrival(script: LevelScript, area: AreaGeometry, node: int, spawn: Spawn) -> Finding | None:
    """A door is sound if either of its sides is."""
    yaw = spawn.angles[1] * DEGREES_A_UNIT
    sides = [arrival_at(spawn.name, spawn.position, yaw, turned=turned).position for turned in (False, True)]
    troubles = [trouble_at(area, side, spawn.name) for side in dict.fromkeys(sides)]
    if not (all(troubles) and (trouble := troubles[0])):
        return None
    if not _is_led_to(script, area.index, node):
        if spawn.name in (*WAYS_OUT, "bhvStar"):
            return None
        trouble = trouble._replace(doubt="No warp is known to lead there.")
    name = f"the arrival at node {node_name(node)}"
    return _finding(area, name, sides[0], trouble, Line(spawn.source, f"the {spawn.name}"))


def _is_led_to(script: LevelScript, index: int, node: int) -> bool:
    """A node that leads to itself is only there to be arrived at."""
    if node == ENTRY_NODE and (entry := entry_warp(script.current)) and entry[0] == index:
        return True
    for area in script.current.areas.values():
        own = area.nodes.get(node) if area.index == index and node < WarpId.SUCCESS else None
        if any((warp.level, warp.area, warp.node) == (None, index, node) for warp in warps_of(area) if warp is not own):
            return True
    return any((warp.area, warp.node) == (index, node) for _, warp in script.incoming)


def _instant_warps(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """The character may be at any height over the floor, so any floor at all in a column will do."""
    areas = script.current.areas
    for slot, (index, offset, source) in areas[area.index].instant_warps.items():
        floors = np.flatnonzero(area.with_cue("instant_warp", slot))
        if index not in areas or not len(floors):
            continue
        middles = np.round(area.corners[floors].mean(axis=1))
        columns = middles + offset
        columns[:, 1] = _ABOVE_ALL
        _, found = Terrain(Layout(script.linked.baked(areas[index]).geometry)).find_floors(columns)
        if (found < 0).all():
            end = f"{point(middles[0] + offset)} in area {index}"
            cause = f"Instant warp {slot} moves the character to {end}, which is over no floor. It dies at once."
            mend = Mend("Correct the warp's displacement, or put a floor where it leads.")
            finding = at_point(_KIND, f"instant warp {slot}", vec(middles[0]), cause, mend)
            yield replace(finding, lines=(Line(source, "the instant warp"),), surfaces=tuple(floors.tolist()))


def _finding(area: AreaGeometry, name: str, position: Vec, trouble: Trouble, *lines: Line) -> Finding:
    cause = f"{capital(name)} is {trouble.where}. {trouble.outcome}. {trouble.doubt}".strip()
    mend = Mend(safer_place(area, position))
    finding = at_point(_KIND, name.removeprefix("the "), vec(np.round(position, 2)), cause, mend)
    return replace(finding, error=not trouble.doubt, lines=lines)
