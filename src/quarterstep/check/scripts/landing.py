"""What becomes of a character that is put at a point, and where it could be put instead."""

from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.drawn.probes import around, crossings
from quarterstep.check.wording import amount, point
from quarterstep.collision.surface_types import Trait
from quarterstep.level.builtins import ARRIVALS, Arrival
from quarterstep.level.definitions import Spawn
from quarterstep.level.entrances import Ground, ground_under
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.script.names import WarpId
from quarterstep.state.body import HEIGHT

_NEAR_OBJECT = 600  # In plan: an object that is this near may be what the character lands on.
_THROWS = {Arrival.PIPE: 300, Arrival.THROWN_OUT: 1000}  # How far an arrival can carry the character.
_TRIED = 60
_FALLS = "With no input the character falls to its death"


class Trouble(NamedTuple):
    where: str  # It follows "is".
    outcome: str
    doubt: str = ""  # Why it may be meant, as a sentence.


def trouble_at(area: AreaGeometry, position: Vec, behavior: str = "") -> Trouble | None:
    """`behavior` is that of the warp object, if there is one."""
    x, y, z = position
    floor = area.terrain.find_floor(x, y, z)
    if not floor.surface:
        if area.layout.free:
            return None if area.terrain.find_water_level(x, z) > y else Trouble("over no floor", _FALLS)
        return Trouble("over no floor", "The character dies at once", _may_be_caught(area, position, floor.height))
    feet = x, max(y, floor.height), z
    is_shut_in = not area.layout.free and area.buried(feet)
    if is_shut_in and behavior != "bhvWarpPipe":  # A pipe is itself a solid.
        cage = area.inert_object_over(feet)
        doubt = f"The code of {cage.name}, which is not run, may take that solid away." if cage else ""
        return Trouble("inside a solid", "The character is shut in, or is pushed out through a wall", doubt)
    if behavior == "bhvFlyingWarp" or ground_under(area.terrain, position) != Ground.DEADLY:
        return None
    traits = int(area.traits[floor.surface.index])
    doubt = _may_be_caught(area, position, floor.height) or _may_be_thrown_clear(area, position, behavior)
    if traits & Trait.FALL_OUT:
        if traits & Trait.UPDRAFT or WarpId.WARP_FLOOR in area.frame.areas[area.index].nodes:
            doubt = doubt or "The fall may be meant."
        return Trouble("over a death plane", _FALLS, doubt)
    if traits & Trait.SAND_INSTANT:
        return Trouble("over quicksand", _FALLS, doubt)
    hazard = "lava" if traits & Trait.BURNS else "deep quicksand"
    return Trouble(f"over {hazard}", "The character lands in it", doubt or "It may get out alive.")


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


def _may_be_thrown_clear(area: AreaGeometry, position: Vec, behavior: str) -> str:
    if not (reach := _THROWS.get(ARRIVALS.get(behavior, Arrival.STANDING))):
        return ""
    spots = around(position, np.array([reach / 2, reach])).reshape(-1, 3)
    lands = any(ground_under(area.terrain, vec(spot)) == Ground.SAFE for spot in spots)
    return "It is thrown as it arrives, and may reach ground." if lands else ""


def safer_place(area: AreaGeometry, position: Vec) -> str:
    """Advice that names the ground straight above a point, or else some that is near."""
    ground = np.flatnonzero(area.ground)
    rises = crossings(area.corners, ground, np.array([position], float)).rises
    for rise in np.sort(rises[rises > 0]):
        if spot := _if_safe(area, np.add(position, (0, rise, 0))):
            return f"Raise it by {amount(spot[1] - position[1])} to y = {spot[1]:.0f}, where the ground is."
    middles = area.corners[ground].mean(axis=1)
    for middle in middles[np.argsort(np.linalg.norm(middles - position, axis=1))][:_TRIED]:
        if spot := _if_safe(area, middle):
            return f"Move it over safe ground, such as {point(spot)}."
    return "Put a floor under it."


def _if_safe(area: AreaGeometry, place: Array) -> Vec | None:
    """The place in whole numbers, if the character can start there."""
    spot = vec((np.round(place[0]), np.ceil(place[1]), np.round(place[2])))
    return None if trouble_at(area, spot) or area.terrain.find_wall_collisions(*spot).count else spot
