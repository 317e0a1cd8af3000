"""The scripts and functions that every level can name without defining them."""

from enum import Enum
from typing import Any

from quarterstep.animation import pip_model
from quarterstep.level.content import Piece
from quarterstep.level.interpreter import play
from quarterstep.numeric.once import once_function
from quarterstep.objects import natives as object_natives
from quarterstep.scene import natives as scene_natives
from quarterstep.script.instructions import Script, make
from quarterstep.script.names import Flag, Interact, List


class Arrival(Enum):
    STANDING = 0
    DOOR = 1
    PIPE = 2
    AIRBORNE = 3
    THROWN_OUT = 4


_ARRIVALS = {
    Arrival.STANDING: "InstantActiveWarp Star FadingWarp SwimmingWarp",
    Arrival.DOOR: "DoorWarp",
    Arrival.PIPE: "Warp WarpPipe ExitPodiumWarp",
    Arrival.AIRBORNE: "AirborneWarp SpinAirborneWarp SpinAirborneCircleWarp HardAirKnockBackWarp FlyingWarp",
    Arrival.THROWN_OUT: "DeathWarp "
    + " ".join(f"{how}{why}Warp" for how in ("Painting", "Airborne", "Launch") for why in ("StarCollect", "Death")),
}
ARRIVALS = {f"bhv{name}": arrival for arrival, names in _ARRIVALS.items() for name in names.split()}
WAYS_OUT = ("bhvWarp", "bhvWarpPipe", "bhvExitPodiumWarp", "bhvFadingWarp", "bhvDoorWarp")  # A touch takes their node.


def script(name: str, list: int, *body: Any) -> Script:
    """A behaviour that sets itself up, is drawn where it is, and rests."""
    return Script(
        name, make("BEGIN", list), make("OR_INT", "oFlags", Flag.UPDATE_GFX_POS_AND_ANGLE), body, make("BREAK")
    )


def touchable(name: str, interaction: int, radius: float, height: float) -> Script:
    settings = make("SET_HITBOX", radius, height), make("SET_INT", "oIntangibleTimer", 0)
    return script(name, List.LEVEL, make("SET_INTERACT_TYPE", interaction), settings)


class WarpZone(Script):
    """The behaviour of what `Area.add_warp` places."""

    def __init__(self, radius: float) -> None:
        super().__init__("bhvWarp", touchable("bhvWarp", Interact.WARP, radius, 160).instructions)
        self.radius = radius


class MovingPiece(Script):
    """The behaviour of a mesh that was added with a name."""

    def __init__(self, name: str, piece: Piece) -> None:
        solid = make("LOAD_COLLISION_DATA", piece), make("CALL_NATIVE", object_natives.stay_solid)
        super().__init__(name, script(name, List.SURFACE, solid).instructions)
        self.piece = piece


@once_function
def symbols() -> dict[str, Any]:
    scripts = {name: script(name, List.DEFAULT) for name in (*ARRIVALS, "bhvMario", "bhvStaticObject")}
    for name in WAYS_OUT:
        scripts[name] = touchable(name, Interact.WARP_DOOR if "Door" in name else Interact.WARP, 70, 100)
    scripts["bhvStar"] = touchable("bhvStar", Interact.STAR_OR_KEY, 80, 50)
    return (
        scripts
        | scene_natives.NATIVES
        | object_natives.NATIVES
        | {"lvl_init_or_update": play, "pip_geo": pip_model.layout(0)}
    )
