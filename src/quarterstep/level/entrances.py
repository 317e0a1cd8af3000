"""Where play begins in a modder's level.

The real game enters a level by a warp and ignores `MARIO_POS`, so that may be anywhere. It is used only if it is sound.
"""

import math
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from quarterstep.collision.layout import Layout
from quarterstep.collision.surface_types import DEADLY, Trait, cue_of, traits_of
from quarterstep.collision.terrain import Terrain
from quarterstep.formats.collision_source import CollisionData
from quarterstep.level.builtins import ARRIVALS, Arrival
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import AreaDefinition, Definitions, Spawn
from quarterstep.level.linked import Linked
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.portable import cosine, sine
from quarterstep.numeric.vectors import Vec
from quarterstep.script.opcodes import BehaviorOp

ENTRY_NODE = 0x0A
HARMLESS_DROP = 1150

_UNLIKELY = {"bhvStar": 3, "bhvWarp": 2, "bhvWarpPipe": 2, "bhvFadingWarp": 1, "bhvDoorWarp": 1}  # As places to start.
_DOORSTEP = 300  # How far in front of a door the character comes out.
_FALL_OUT_HEIGHT = 2048  # A death plane kills what is less than this above it.
_DEFAULT_STARTS = ((0, 0, 0), (-6558, 0, 6464))  # What Fast64 and RM2C write, and what ROM Manager does.
_SAME_PLACE = 100  # In plan.
_STEP_UP = 100  # A solid object may reach this far above the feet, and still be what they stand on.


class Ground(Enum):
    SAFE = auto()
    NOTHING = auto()
    DEADLY = auto()


class Entrance(NamedTuple):
    """With no `start`, the area's best open ground is taken. `warp` is the object that stands there, if any."""

    area: int
    start: StartPoint | None
    warp: Spawn | None = None


def ground_under(terrain: Terrain, position: Vec) -> Ground:
    """What becomes of a character that is left at a point, as far as the fixed scenery decides."""
    x, y, z = position
    floor = terrain.find_floor(x, y, z)
    if not floor.surface:
        return Ground.NOTHING
    traits = int(traits_of(np.array(floor.surface.type)))
    afloat = min(y, terrain.find_water_level(x, z, y=y))
    if afloat - floor.height > (_FALL_OUT_HEIGHT if traits & Trait.FALL_OUT else _STEP_UP):
        return Ground.SAFE
    return Ground.DEADLY if traits & (DEADLY | Trait.SAND_DEEP) else Ground.SAFE


def entry_warp(definitions: Definitions) -> tuple[int, Spawn] | None:
    """The area and the object of the warp by which a game enters a level."""
    for index in _area_order(definitions):
        if warp := definitions.areas[index].warp_ends.get(ENTRY_NODE):
            return index, warp
    return None


def likeliest_first(behavior: str, node: int) -> tuple[bool, int, int]:
    """A key that sorts the ends of warps as places to start."""
    return node != ENTRY_NODE, _UNLIKELY.get(behavior, 0), node


def arrival_at(behavior: str, position: Vec, yaw: float, *, turned: bool = False) -> StartPoint:
    """Where the character comes out of a warp. It comes out behind a door if it is `turned`."""
    x, y, z = position
    if ARRIVALS.get(behavior) == Arrival.DOOR:
        yaw += 180 if turned else 0
        x += _DOORSTEP * sine.call(math.radians(yaw))
        z += _DOORSTEP * cosine.call(math.radians(yaw))
    return StartPoint((x, y, z), yaw)


def choose_entrance(level: Linked, definitions: Definitions, area: int | None) -> Entrance:
    """The first safe way into an area, or into any if that is None."""

    def choose() -> Entrance:
        candidates = list(_candidates(level, definitions, area))
        areas = {each.area for each in candidates}
        terrains = {index: _terrain(level, definitions.areas[index]) for index in areas}
        safe = (each for each in candidates if _is_safe(each, terrains[each.area], definitions.areas[each.area]))
        return next(safe, Entrance(_first_area(definitions) if area is None else area, None))

    return level.once((Entrance, definitions, area), choose)


def _first_area(definitions: Definitions) -> int:
    if definitions.start_area in definitions.areas:
        return definitions.start_area
    return _area_order(definitions)[0]


def _area_order(definitions: Definitions) -> list[int]:
    return sorted(definitions.areas, key=lambda index: (index != 1, index))


def _terrain(level: Linked, area: AreaDefinition) -> Terrain:
    return Terrain(Layout(level.baked(area).geometry))


def _candidates(level: Linked, definitions: Definitions, area: int | None) -> Iterator[Entrance]:
    index = _first_area(definitions) if area is None else area
    warps = sorted(definitions.areas[index].warp_ends.items(), key=lambda end: likeliest_first(end[1].name, end[0]))
    ways_in = [_by_warp(index, warp) for _, warp in warps]
    entry = ways_in[0] if warps and warps[0][0] == ENTRY_NODE else None
    if area is None and (found := entry_warp(definitions)):
        entry = _by_warp(*found)
    written = Entrance(index, definitions.start) if definitions.start and definitions.start_area == index else None
    preferred = [written, entry]
    if written and entry and _is_leftover(written, entry, _terrain(level, definitions.areas[index])):
        preferred.reverse()
    yield from filter(None, preferred)
    yield from ways_in


def _by_warp(area: int, warp: Spawn) -> Entrance:
    return Entrance(area, arrival_at(warp.name, warp.position, warp.angles[1] * DEGREES_A_UNIT), warp)


def _is_leftover(written: Entrance, entry: Entrance, terrain: Terrain) -> bool:
    """Whether a written start is away from the entry warp, and is an exporter's default or has a fall that hurts."""
    assert written.start
    assert entry.start
    x, y, z = position = written.start.position
    if written.area == entry.area and math.dist(position[::2], entry.start.position[::2]) < _SAME_PLACE:
        return False
    floor = terrain.find_floor(x, y, z).height
    is_dry = terrain.find_water_level(x, z, y=y) <= floor
    return position in _DEFAULT_STARTS or (is_dry and y - floor > HARMLESS_DROP)


def _is_safe(entrance: Entrance, terrain: Terrain, area: AreaDefinition) -> bool:
    assert entrance.start
    position = entrance.start.position
    floor = terrain.find_floor(*position)
    if not floor.surface:
        return False
    if any(_may_catch(spawn, position, floor.height) for spawn in area.spawns):
        return True
    return ground_under(terrain, position) == Ground.SAFE and cue_of(floor.surface.type).kind != "warp"


def _may_catch(spawn: Spawn, position: Vec, floor: float) -> bool:
    """Whether an object's collision, however it is turned in plan, may lie between a point and its floor."""
    x, y, z = np.subtract(position, spawn.position).tolist()
    for step in spawn.behavior.routine.steps:
        shape = step.operands["data"] if step.opcode == BehaviorOp.LOAD_COLLISION else None
        if isinstance(shape, CollisionData) and shape.corners:
            points = np.reshape(shape.corners, (-1, 3))
            within_reach = x * x + z * z <= (points[:, ::2] ** 2).sum(axis=1).max()
            if within_reach and floor - spawn.position[1] < points[:, 1].max() <= y + _STEP_UP:
                return True
    return False
