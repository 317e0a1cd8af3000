"""`bad-start`: a start or an arrival that is over nothing, over a death plane, or inside a solid."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic.samples import spread
from quarterstep.check.drawn.probes import crossings
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import LevelScript, node_name, warps_of
from quarterstep.check.scripts.warps import arrivals
from quarterstep.check.wording import amount, point
from quarterstep.collision.layout import Layout
from quarterstep.collision.surface_types import Trait
from quarterstep.collision.terrain import Terrain
from quarterstep.level.baked import PLAIN_GRAVITY
from quarterstep.level.builtins import ARRIVALS, WAYS_OUT, Arrival
from quarterstep.level.definitions import Spawn
from quarterstep.level.entrances import ENTRY_NODE, Ground, arrival_at, entry_warp, ground_under
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.vectors import Vec
from quarterstep.script.names import WarpId
from quarterstep.state.body import HEIGHT

_KIND = "bad-start"
_NEAR_OBJECT = 600  # In plan: an object that is this near may be what the character lands on.
_LOW_FALL = 2048  # A death plane takes what is less than this above it.
_TRIED = 40


class _Trouble(NamedTuple):
    where: str  # It follows "is".
    outcome: str
    doubt: str = ""  # Why it may be meant, as a sentence.


def bad_starts(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """In a modder's level. The objects of other acts may stand on solids that this act does not have."""
    if area.frame.baked.has_planetoids:
        return
    definitions = script.current
    ends = definitions.areas[area.index].warp_ends
    faulty = {node: _arrival(script, area, node, ends[node]) for node in arrivals(definitions, area.index)}
    yield from filter(None, faulty.values())
    yield from _instant_warps(script, area)
    if definitions.start and definitions.start_source:
        entry = entry_warp(definitions)
        is_needed = script.starts_the_game or not entry or (entry[0] == area.index and bool(faulty.get(ENTRY_NODE)))
        yield from _written_start(
            script, area, is_needed=is_needed and (script.starts_the_game or bool(entry) or not script.incoming)
        )


def bad_starts_in_python(area: AreaGeometry) -> Iterator[Finding]:
    """Where gravity has a shape of its own, nobody can tell where a fall ends."""
    frame = area.frame
    if frame.baked.fields != [PLAIN_GRAVITY]:
        return
    if (start := frame.baked.content.start) and (trouble := _trouble(area, start.position)):
        yield _finding(area, "the start", start.position, trouble, ())
    ends = frame.areas[area.index].warp_ends
    for name, (index, node) in frame.entrances.items():
        if index == area.index and (trouble := _trouble(area, ends[node].position)):
            yield _finding(
                area, f"the entrance {name!r}", ends[node].position, trouble, (Line(ends[node].source, "the entrance"),)
            )


def _written_start(script: LevelScript, area: AreaGeometry, *, is_needed: bool) -> Iterator[Finding]:
    definitions = script.current
    assert definitions.start
    assert definitions.start_source
    position, lines = definitions.start.position, (Line(definitions.start_source, "MARIO_POS"),)
    doubt = "" if is_needed else "The game enters this level by a warp, so only a level select or a demo starts there."
    if definitions.start_area == area.index and (trouble := _trouble(area, position)):
        yield _finding(area, "MARIO_POS", position, trouble._replace(doubt=doubt or trouble.doubt), lines)
    elif definitions.start_area not in definitions.areas and area.index == script.first_area:
        cause = f"MARIO_POS is in area {definitions.start_area}, which is not defined. {doubt}".strip()
        mend = Mend(f"Give it one of the level's areas: {', '.join(map(str, sorted(definitions.areas)))}.")
        finding = at_point(_KIND, "MARIO_POS", area.frame.player.position, cause, mend)
        yield replace(finding, error=is_needed, lines=lines, placed=False)


def _arrival(script: LevelScript, area: AreaGeometry, node: int, spawn: Spawn) -> Finding | None:
    """A door is sound if either of its sides is."""
    yaw = spawn.angles[1] * DEGREES_A_UNIT
    sides = [arrival_at(spawn.name, spawn.position, yaw, turned=turned).position for turned in (False, True)]
    troubles = [_trouble(area, side, spawn.name) for side in dict.fromkeys(sides)]
    if not (all(troubles) and (trouble := troubles[0])):
        return None
    if not _is_led_to(script, area.index, node):
        if spawn.name in (*WAYS_OUT, "bhvStar"):
            return None
        trouble = trouble._replace(doubt="No warp is known to lead there.")
    elif ARRIVALS.get(spawn.name) in (Arrival.PIPE, Arrival.THROWN_OUT) and trouble.outcome.endswith(
        "falls to its death"
    ):
        trouble = trouble._replace(doubt="It is thrown as it arrives, and may reach ground.")
    name = f"the arrival at node {node_name(node)}"
    return _finding(area, name, sides[0], trouble, (Line(spawn.source, f"the {spawn.name}"),))


def _is_led_to(script: LevelScript, index: int, node: int) -> bool:
    """A node that leads to itself is only there to be arrived at."""
    if node == ENTRY_NODE and (entry := entry_warp(script.acts[1])) and entry[0] == index:
        return True
    for area in script.acts[1].areas.values():
        own = area.nodes.get(node) if area.index == index and node < WarpId.SUCCESS else None
        if any((warp.level, warp.area, warp.node) == (None, index, node) for warp in warps_of(area) if warp is not own):
            return True
    return any((warp.area, warp.node) == (index, node) for _, warp in script.incoming)


def _instant_warps(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """The character keeps its height over the floor, so any floor at all in a column will do."""
    areas = script.current.areas
    for slot, (index, offset, source) in areas[area.index].instant_warps.items():
        floors = np.flatnonzero(area.with_cue("instant_warp", slot))
        if index not in areas or not len(floors):
            continue
        middles = area.corners[floors].mean(axis=1)
        ends = middles + offset
        ends[:, 1] = np.iinfo(np.int16).max - HEIGHT
        if (Terrain(Layout(script.linked.baked(areas[index]).geometry)).find_floors(ends)[1] < 0).all():
            cause = (
                f"Instant warp {slot} moves the character to {point(np.round(middles[0] + offset))} in area {index}, "
            )
            cause += "which is over no floor. It dies at once."
            mend = Mend("Correct the warp's displacement, or put a floor where it leads.")
            finding = at_point(_KIND, f"instant warp {slot}", vec(np.round(middles[0])), cause, mend)
            yield replace(finding, lines=(Line(source, "the instant warp"),), surfaces=tuple(floors.tolist()))


def _trouble(area: AreaGeometry, position: Vec, behavior: str = "") -> _Trouble | None:
    """`behavior` is that of the warp object, if there is one. A pipe is itself a solid."""
    floor = area.terrain.find_floor(*position)
    swims = area.terrain.find_water_level(position[0], position[2]) > position[1]
    if not floor.surface:
        if area.layout.free:
            return None if swims else _Trouble("over no floor", "The character falls to its death")
        return _Trouble("over no floor", "The character dies at once", _may_be_caught(area, position, floor.height))
    feet = position[0], max(position[1], floor.height), position[2]
    if not area.layout.free and behavior != "bhvWarpPipe" and area.buried(feet):
        return _Trouble("inside a solid", "The character is shut in, or is pushed out through a wall")
    traits = int(area.traits[floor.surface.index])
    if behavior == "bhvFlyingWarp" or ground_under(area.terrain, position) != Ground.DEADLY:
        return None
    doubt = _may_be_caught(area, position, floor.height)
    if traits & Trait.FALL_OUT:
        if traits & Trait.UPDRAFT or WarpId.WARP_FLOOR in area.frame.areas[area.index].nodes:
            doubt = doubt or "The fall may be meant."
        return _Trouble("over a death plane", "With no input the character falls to its death", doubt)
    if traits & Trait.SAND_INSTANT:
        return _Trouble("over quicksand", "With no input the character falls to its death", doubt)
    hazard = "lava" if traits & Trait.BURNS else "deep quicksand"
    return _Trouble(f"over {hazard}", "The character lands in it", doubt or "It may get out alive.")


def _may_be_caught(area: AreaGeometry, position: Vec, floor: float) -> str:
    def is_under(spawn: Spawn) -> bool:
        x, y, z = np.subtract(spawn.position, position).tolist()
        return floor < spawn.position[1] and y <= HEIGHT and np.hypot(x, z) <= _NEAR_OBJECT

    for spawn in filter(is_under, area.unknown_solids):
        return f"The code of {spawn.name}, which is not run, may put a floor there."
    for spawn in filter(is_under, area.frame.spawns):
        if spawn.name == "bhvWarp" and spawn.position[1] < position[1] - HEIGHT:
            return "It may be meant to fall into the bhvWarp below."
    return ""


def _safe_place(area: AreaGeometry, position: Vec) -> str:
    """Advice that names ground straight above the point, or else the nearest."""
    ground = np.flatnonzero(area.ground)
    column = crossings(area.corners, ground, np.array([position], float))
    above = [np.add(position, (0, rise, 0)) for rise in np.sort(column.rises[column.rises > 0])]
    middles = area.corners[ground].mean(axis=1)
    nearest = middles[np.argsort(np.linalg.norm(middles - position, axis=1))]
    for spot in (*above, *nearest[:_TRIED], *nearest[spread(len(nearest), _TRIED)]):
        x, y, z = np.round(spot[0]), np.ceil(spot[1]), np.round(spot[2])
        if not _trouble(area, vec((x, y, z))) and not area.terrain.find_wall_collisions(x, y, z).count:
            if any(spot is each for each in above):
                return f"Raise it by {amount(y - position[1])} to y = {y:.0f}, where the ground is."
            return f"Move it over safe ground, such as {point((x, y, z))}."
    return "Put a floor under it."


def _finding(area: AreaGeometry, name: str, position: Vec, trouble: _Trouble, lines: tuple[Line, ...]) -> Finding:
    title = name if name.isupper() else name[:1].upper() + name[1:]
    cause = f"{title} is {trouble.where}. {trouble.outcome}. {trouble.doubt}".strip()
    finding = at_point(
        _KIND, name.removeprefix("the "), vec(np.round(position, 2)), cause, Mend(_safe_place(area, position))
    )
    return replace(finding, error=not trouble.doubt, lines=lines)
