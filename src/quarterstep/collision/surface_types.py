"""The table of surface types: what each id is called and what it does."""

import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from quarterstep.collision.rules import Switch
from quarterstep.errors import QuarterstepError, integer, suggest
from quarterstep.numeric.once import lock_of, once_function
from quarterstep.numeric.records import Array


class Grip(IntEnum):
    """The slipperiness classes. A surface's class is the low two bits of its traits."""

    DEFAULT = 0
    NOT_SLIPPERY = 1
    SLIPPERY = 2
    VERY_SLIPPERY = 3


class Trait(IntEnum):
    """What kernels know of a surface, as bits."""

    GRIP = 3
    HAS_FORCE = 1 << 2
    CAMERA_ONLY = 1 << 3
    CAMERA_PASSES = 1 << 4
    VANISH_PASSES = 1 << 5
    INTANGIBLE = 1 << 6
    BURNS = 1 << 7
    HANGABLE = 1 << 8
    SLOW = 1 << 9
    FALL_OUT = 1 << 10
    CURRENT = 1 << 11
    DRIFTS = 1 << 12
    WIND = 1 << 13
    UPDRAFT = 1 << 14
    HARD = 1 << 15
    SAND_10 = 1 << 16
    SAND_25 = 1 << 17
    SAND_60 = 1 << 18
    SAND_DEEP = 1 << 19
    SAND_INSTANT = 1 << 20
    SAND = 31 << 16
    NOISY = 1 << 21
    CUE = 1 << 22  # The world is told when the character comes over it.
    CUE_WHEN_NEAR = 1 << 23  # ... but only from under 80 above it.
    CUSTOM = 1 << 24  # A game's own type, with a callback.
    DYNAMIC = 1 << 25  # Not a type's trait: the triangle belongs to something that moves.
    X_FACING = 1 << 26  # Nor is this: a classic wall that is tested as seen along x.
    # These three are given only by a fork's rules.
    ALWAYS_SLIDES = 1 << 27
    NEVER_STEEP = 1 << 28
    NO_LEDGE = 1 << 29


class Cue(NamedTuple):
    """What coming over a floor means to the world."""

    kind: str
    value: Any = None


class TypeInfo(NamedTuple):
    id: int
    name: str
    traits: int
    effect: str
    cue: Cue | None = None


def _types() -> list[TypeInfo]:
    def cued(id: int, name: str, effect: str, kind: str, value: Any = None, traits: int = 0) -> TypeInfo:
        return TypeInfo(id, name, traits | Trait.CUE, effect, Cue(kind, value))

    def camera(id: int, name: str, mode: str, traits: int = 0) -> TypeInfo:
        return cued(id, name, f"Camera mode `{mode}` while over it", "camera", mode, traits)

    def painting(id: int, name: str, first: int, kind: str, traits: int = 0) -> TypeInfo:
        event = "PaintingRippled" if kind == "ripple" else "PaintingEntered"
        near = ", from under 80 above it" if traits else ""
        return cued(id, name, f"Raises `{event}`{near}", kind, divmod(id - first, 3), traits)

    inert = "Ordinary ground"
    moving = Trait.HAS_FORCE | Trait.DRIFTS
    hard = "A long fall on snow or sand does not stick in it"
    passes = "The camera passes through"
    row = TypeInfo
    clock = {0xF4: "ttc_painting_1", 0xF5: "ttc_painting_2", 0xF6: "ttc_painting_3"}
    return [
        row(0x00, "default", 0, inert),
        row(0x01, "burning", Trait.BURNS, "Lava, as a floor or a wall: costs 3 wedges and throws the character up"),
        row(0x04, "0004", Trait.HAS_FORCE, "Ordinary ground; its force is not read"),
        row(0x05, "hangable", Trait.HANGABLE, "A ceiling to hang from"),
        row(0x09, "slow", Trait.SLOW, "Running speed is 24, not 32"),
        row(0x0A, "death_plane", Trait.FALL_OUT, "The character falls out when under 2048 above it"),
        camera(0x0B, "close_camera", "close"),
        row(0x0D, "water", 0, inert),
        row(0x0E, "flowing_water", Trait.HAS_FORCE | Trait.CURRENT, "A current carries swimmers above it"),
        row(0x12, "intangible", Trait.INTANGIBLE, "A floor that the character falls through"),
        row(0x13, "very_slippery", Grip.VERY_SLIPPERY, "A slide"),
        row(0x14, "slippery", Grip.SLIPPERY, "Less grip"),
        row(0x15, "not_slippery", Grip.NOT_SLIPPERY, "More grip"),
        row(0x16, "ttm_vines", 0, inert),
        cued(0x1A, "mgr_music", "Raises `MusicCue`", "music"),
        *(cued(0x1B + i, f"instant_warp_{0x1B + i:02x}", "Raises `InstantWarp`", "instant_warp", i) for i in range(4)),
        row(0x21, "shallow_quicksand", Trait.SAND_10, "Quicksand 10 deep"),
        row(0x22, "deep_quicksand", Trait.SAND_DEEP, "Quicksand that kills at a depth of 160"),
        row(0x23, "instant_quicksand", Trait.SAND_INSTANT, "Quicksand that kills on contact"),
        row(0x24, "deep_moving_quicksand", moving | Trait.SAND_DEEP, "Drifting quicksand that kills at a depth of 160"),
        row(0x25, "shallow_moving_quicksand", moving | Trait.SAND_25, "Drifting quicksand 25 deep"),
        row(0x26, "quicksand", Trait.SAND_60, "Quicksand 60 deep"),
        row(0x27, "moving_quicksand", moving | Trait.SAND_60, "Drifting quicksand 60 deep"),
        row(0x28, "wall_misc", 0, "The camera does not rise to see over it"),
        row(0x29, "noise_default", Trait.NOISY, "`Footstep` events are marked `alternative`"),
        row(0x2A, "noise_slippery", Trait.NOISY | Grip.SLIPPERY, "Less grip; `alternative` footsteps"),
        row(0x2C, "horizontal_wind", Trait.HAS_FORCE | Trait.WIND, "Wind on it and above it"),
        row(0x2D, "instant_moving_quicksand", moving | Trait.SAND_INSTANT, "Drifting quicksand that kills on contact"),
        row(0x2E, "ice", Grip.VERY_SLIPPERY, "A slide, on which the shadow is fainter"),
        cued(0x2F, "look_up_warp", "Raises `LookUpSpot`", "look_up"),
        row(0x30, "hard", Trait.HARD, hard),
        cued(0x32, "warp", "Raises `WarpFloor`", "warp"),
        cued(0x33, "timer_start", "Starts the race clock and raises `TimerStarted`", "timer_start"),
        cued(0x34, "timer_end", "Stops the race clock and raises `TimerStopped`", "timer_end"),
        row(0x35, "hard_slippery", Trait.HARD | Grip.SLIPPERY, hard),
        row(0x36, "hard_very_slippery", Trait.HARD | Grip.VERY_SLIPPERY, hard),
        row(0x37, "hard_not_slippery", Trait.HARD | Grip.NOT_SLIPPERY, hard),
        row(0x38, "vertical_wind", Trait.UPDRAFT | Trait.FALL_OUT, "An updraft, over a death plane"),
        camera(0x65, "boss_fight_camera", "boss"),
        camera(0x66, "camera_free_roam", "free_roam"),
        row(0x68, "thi3_wallkick", 0, inert),
        camera(0x69, "camera_8_dir", "eight_directions"),
        cued(0x6E, "camera_middle", "The camera swings behind the character", "swing", 0),
        cued(0x6F, "camera_rotate_right", "The camera swings 60° to the right", "swing", 60),
        cued(0x70, "camera_rotate_left", "The camera swings 60° to the left", "swing", -60),
        row(0x72, "camera_boundary", Trait.CAMERA_ONLY, "Solid for the camera only"),
        row(0x73, "noise_very_slippery_73", Grip.VERY_SLIPPERY, "A slide"),
        row(0x74, "noise_very_slippery_74", Grip.VERY_SLIPPERY, "A slide"),
        row(0x75, "noise_very_slippery", Grip.VERY_SLIPPERY, "A slide"),
        row(0x76, "no_cam_collision", Trait.CAMERA_PASSES, passes),
        row(0x77, "no_cam_collision_77", Trait.CAMERA_PASSES, passes),
        row(0x78, "no_cam_col_very_slippery", Trait.CAMERA_PASSES | Grip.VERY_SLIPPERY, passes),
        camera(0x79, "no_cam_col_slippery", "close", Grip.SLIPPERY),
        row(0x7A, "switch", Trait.CAMERA_PASSES | Grip.NOT_SLIPPERY, passes),
        row(0x7B, "vanish_cap_walls", Trait.VANISH_PASSES, "A wall that the `vanish` power passes"),
        *(painting(id, f"painting_wobble_{id:02x}", 0xA6, "ripple") for id in range(0xA6, 0xD3)),
        *(painting(id, clock.get(id, f"painting_warp_{id:02x}"), 0xD3, "painting") for id in range(0xD3, 0xFD)),
        painting(0xFD, "wobbling_warp", 0xD3, "painting", Trait.CUE_WHEN_NEAR),
        painting(0xFF, "trapdoor", 0xD3, "painting", Trait.CUE_WHEN_NEAR),
    ]


TYPES = {info.id: info for info in _types()}
TYPE_IDS = {info.name: info.id for info in TYPES.values()}
STREAM_MARKERS = range(0x40, 0x45)  # Not types: they separate the sections of classic collision data.

WATER_TOP, WATER_BOTTOM, SUPER_SLIPPERY = 0x02, 0x03, 0x07  # In HackerSM64.
_RAYS_ONLY = 0x03  # In sm64coopdx.

# The names of C source, with those that HackerSM64 and sm64coopdx add. Under other rules theirs are ordinary ground.
C_NAMES = {f"SURFACE_{name.upper()}": id for name, id in TYPE_IDS.items()} | {
    "SURFACE_NEW_WATER": WATER_TOP,
    "SURFACE_NEW_WATER_BOTTOM": WATER_BOTTOM,
    "SURFACE_RAYCAST": _RAYS_ONLY,
}

CUSTOM_SHIFT = 16  # A game's own type is its number in the level, from 1, above the id of the type that it is like.
DEADLY = int(Trait.FALL_OUT | Trait.BURNS | Trait.SAND_INSTANT)  # What nobody can stay on.

_CUSTOM_NUMBERS = range(1, 0x8000)
_NUMBERS_IN_PLAY = range(0x1000, 0x8000)
_NOT_SOLID = Trait.CAMERA_ONLY | Trait.CAMERA_PASSES  # Every query passes over a surface that has both.


def traits_of(types: Array, switches: int = 0) -> Array:
    """The traits of each id, under rules with these switches. Ids that the table lacks are ordinary ground."""
    traits = _table_of_traits(switches)[np.minimum(types & 0xFFFF, 256)]
    return (traits | np.where(types >> CUSTOM_SHIFT, Trait.CUSTOM, 0)).astype(np.int32)


@once_function
def _table_of_traits(switches: int) -> Array:
    traits = np.array([TYPES[id].traits if id in TYPES else 0 for id in range(257)], np.int32)
    warps = [id for id, info in TYPES.items() if info.cue and info.cue.kind in ("instant_warp", "look_up", "painting")]
    additions = (
        (Switch.HACKER, [WATER_TOP, WATER_BOTTOM], _NOT_SOLID),
        (Switch.SUPER_SLIPPERY, [SUPER_SLIPPERY], Trait.ALWAYS_SLIDES | Grip.VERY_SLIPPERY),
        (Switch.ROUGH_FLOORS_NOT_STEEP, [TYPE_IDS["not_slippery"]], Trait.NEVER_STEEP),
        (Switch.NO_UNSAFE_LEDGES, [*warps, *np.flatnonzero(traits & (Trait.BURNS | Trait.SAND))], Trait.NO_LEDGE),
        (Switch.COOP, [_RAYS_ONLY], _NOT_SOLID),
        (Switch.COOP, [TYPE_IDS["vanish_cap_walls"]], Trait.CAMERA_PASSES),
    )
    for switch, ids, added in additions:
        if switches & switch:
            traits[ids] |= added
    return traits


def cue_of(type: int) -> Cue:
    """What a surface of this type asks of the game. Its kind is empty if it asks nothing."""
    info = TYPES.get(type & 0xFFFF)
    return info.cue if info and info.cue else Cue("")


def type_id(surface: str | int) -> int:
    """The id of a built-in type, given as an id, as `"ice"` or as `"SURFACE_ICE"`. `"lava"` is `"burning"`."""
    if not isinstance(surface, str):
        if (id := integer("a surface type", surface, 0, 0xFFFF)) in STREAM_MARKERS:
            raise QuarterstepError(f"{id:#x} marks a section of collision data and is not a surface type")
        return id
    name = surface.lower().removeprefix("surface_")
    if name == "lava":
        name = "burning"
    if name not in TYPE_IDS:
        raise QuarterstepError(f"there is no surface type {surface!r}", hint=suggest(name, TYPE_IDS))
    return TYPE_IDS[name]


@dataclass(frozen=True)
class SurfaceType:
    """A game's own kind of surface. Pass it as `surface=` when adding a mesh to a level.

    `on_touch` is called with the world after every tick in which the character stands on it, runs into it or hangs
    from it. In all else it behaves as the built-in type `like`.
    """

    name: str
    """As `Surface.type_name` gives it."""
    on_touch: Callable[[Any], object]
    like: str | int = "default"

    def __post_init__(self) -> None:
        type_id(self.like)
        if not callable(self.on_touch):
            raise QuarterstepError(f"on_touch of surface type {self.name!r} must be a function of the world")


class CustomTypes(dict[int, SurfaceType]):
    """A level's own surface types, by their numbers. Those that it is built with are numbered from 1.

    A behaviour that is first spawned in play may bring another. Its number comes from its name, and so does not depend
    on what any world has spawned before, unless two names should give the same one.
    """

    def id_of(self, surface: str | int | SurfaceType, *, in_play: bool = False) -> int:
        """The id of a built-in type or of a game's own, which is added if it is new."""
        if not isinstance(surface, SurfaceType):
            return type_id(surface)
        with lock_of(self):
            number = next((number for number, known in self.items() if known == surface), None)
            if number is None:
                number = self._unused_number(surface.name, in_play)
                self[number] = surface
        return number << CUSTOM_SHIFT | type_id(surface.like)

    def _unused_number(self, name: str, in_play: bool) -> int:
        first = _CUSTOM_NUMBERS[len(self) % len(_CUSTOM_NUMBERS)]
        if in_play:
            first = _NUMBERS_IN_PLAY[zlib.crc32(str(name).encode()) % len(_NUMBERS_IN_PLAY)]
        for number in itertools.chain([first], _CUSTOM_NUMBERS):
            if number not in self:
                return number
        raise QuarterstepError(f"a level can have {len(_CUSTOM_NUMBERS):,} surface types of its own")
