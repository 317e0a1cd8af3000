"""What in an area makes the game look for a warp node: warp objects and floors, stars, and the ways to die."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Line
from quarterstep.check.scripts.level_script import LevelScript, node_of
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.surface_types import Trait
from quarterstep.formats.decomp.dialects import HACKER
from quarterstep.level.builtins import WAYS_OUT
from quarterstep.level.definitions import AreaDefinition, Spawn
from quarterstep.library.enemies import Roamer
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.script.names import WarpId
from quarterstep.state.body import HEIGHT

_LOOK_UP = 0xF2
_FALLING = int(WarpId.WARP_FLOOR), int(WarpId.DEATH)
_GAS_ID = 50
_STAR_GIVERS = {
    f"bhv{name}"
    for name in """Star HiddenStar HiddenRedCoinStar KingBobomb WhompKingBoss BigBully BigChillBully
    BigBullyWithMinions EyerokBoss WigglerHead GhostHuntBigBoo BalconyBigBoo MerryGoRoundBooManager TuxiesMother
    RacingPenguin KoopaRaceEndpoint MantaRay JetStreamRingSpawner""".split()
}
_STAYS = re.compile(r"\bgServerSettings\s*\.\s*stayInLevelAfterStar\s*=\s*(?:true|[12])\b")
_BOXED_STARS = 8, 10, 11, 12, 13, 14  # The contents of a bhvExclamationBox.


class WayOut(NamedTuple):
    """It takes the first of its `nodes` that the area has."""

    nodes: tuple[int, ...]
    action: str  # As the subject of a sentence.
    position: Vec
    lines: tuple[Line, ...] = ()
    surfaces: tuple[int, ...] = ()


def by_objects(script: LevelScript, area: AreaDefinition) -> Iterator[WayOut]:
    stars_stop_play = "NON_STOP_STARS" not in script.defines and not _STAYS.search(script.project.lua.text)
    for spawn in area.spawns:
        owner = spawn.behavior.routine.owner
        if spawn.name in (*WAYS_OUT, "bhvBooCage"):
            yield _by_object(spawn, node_of(spawn), f"using the {spawn.name}")
        elif spawn.name in _STAR_GIVERS or (spawn.name == "bhvExclamationBox" and node_of(spawn) in _BOXED_STARS):
            if stars_stop_play:
                yield _by_object(spawn, WarpId.SUCCESS, f"winning the star of the {spawn.name}")
        elif isinstance(owner, type) and issubclass(owner, Roamer):
            yield _by_object(spawn, WarpId.DEATH, f"dying to the {spawn.name}")


def _by_object(spawn: Spawn, node: int, action: str) -> WayOut:
    return WayOut((int(node),), action, vec(spawn.position), (Line(spawn.source, f"the {spawn.name}"),))


def by_terrain(script: LevelScript, area: AreaGeometry) -> Iterator[WayOut]:
    floors = area.real & (area.kinds == Kind.FLOOR)
    # In HackerSM64 the force of a warp floor or a death plane may name its node.
    named = area.forces & 0xFF if script.folder.dialect == HACKER else np.zeros_like(area.forces)
    for action, chosen in (
        ("falling to the death plane", floors & (area.traits & Trait.FALL_OUT != 0)),
        ("stepping on the warp floor", area.with_cue("warp")),
    ):
        for node in np.unique(named[chosen]).tolist():
            yield _by_floor(area, chosen & (named == node), (node,) if node else _FALLING, action)
    for action, chosen, node in (
        ("dying in the lava", area.real & (area.traits & Trait.BURNS != 0), WarpId.DEATH),
        ("dying in the quicksand", floors & (area.traits & (Trait.SAND_INSTANT | Trait.SAND_DEEP) != 0), WarpId.DEATH),
        ("looking up from this floor", area.with_cue("look_up"), _LOOK_UP),
    ):
        if chosen.any():
            yield _by_floor(area, chosen, (int(node),), action)
    for id, west, north, east, south, top in area.layout.geometry.boxes:
        x, z = (west + east) / 2, (north + south) / 2
        floor = area.terrain.find_floor(x, top, z)
        if floor.surface and top - floor.height > HEIGHT:
            yield WayOut((int(WarpId.DEATH),), "dying in the gas" if id >= _GAS_ID else "drowning", vec((x, top, z)))


def _by_floor(area: AreaGeometry, chosen: Array, nodes: tuple[int, ...], action: str) -> WayOut:
    first = int(chosen.argmax())
    return WayOut(nodes, action, vec(np.round(area.corners[first].mean(axis=0))), (), (first,))
