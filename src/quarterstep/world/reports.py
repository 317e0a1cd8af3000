"""Turns what the character's tick reports into event records, and does what the floor's cue asks."""

from enum import IntEnum, auto

import numpy as np

from quarterstep.collision.surface_types import Grip, Trait, cue_of
from quarterstep.numeric.angles import from_degrees
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.objects.records import head_of
from quarterstep.state.body import Body, Button, Happened
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.world import CameraMode, EventCode, Footing
from quarterstep.world.camera import start_swing
from quarterstep.world.tick_record import Tick, add_event, body_of

_TYPE_COUNT = 257  # The last stands for every id that has no cue.


class CueKind(IntEnum):
    NONE = 0
    CAMERA = auto()
    SWING = auto()
    TIMER_START = auto()
    TIMER_END = auto()
    WARP = auto()  # From here on, each is only told of.
    PAINTING = auto()
    RIPPLE = auto()
    INSTANT_WARP = auto()
    LOOK_UP = auto()
    MUSIC = auto()


def _cue_row(type: int) -> tuple[int, int]:
    kind, value = cue_of(type)
    number = CameraMode[value.upper()] if kind == "camera" else from_degrees(value) if kind == "swing" else 0
    return CueKind[kind.upper() or "NONE"], number


_CUE_KINDS, _CUE_VALUES = np.array([_cue_row(type) for type in range(_TYPE_COUNT)], np.int32).T.copy()


@wide_kernel
def cue_kind(type: int) -> int:
    return _CUE_KINDS[min(type & 0xFFFF, _TYPE_COUNT - 1)]


@wide_kernel
def _tell(tick: Tick, code: int, value: int) -> None:
    add_event(tick, code, value, NO_OBJECT)


@wide_kernel
def _footing(body: Body) -> int:
    if body.y < f64(body.water_level) - 10.0:
        return Footing.WATER
    if body.floor.traits & Trait.SAND:
        return Footing.QUICKSAND
    return Footing.ICE if body.floor.traits & Trait.GRIP == Grip.VERY_SLIPPERY else Footing.TERRAIN


@wide_kernel
def _take_cue(tick: Tick, type: int) -> None:
    head = head_of(tick.pool)
    camera, race = head.player.camera, head.world.race
    kind, value = cue_kind(type), _CUE_VALUES[min(type & 0xFFFF, _TYPE_COUNT - 1)]
    mode = value if kind == CueKind.CAMERA else CameraMode.FOLLOW
    if mode != camera.mode:
        camera.mode = mode
        _tell(tick, EventCode.CAMERA_MODE_CHANGED, mode)
    if kind >= CueKind.WARP:
        _tell(tick, EventCode.CUE, type)
    elif kind == CueKind.SWING and camera.follow:
        start_swing(head.player, value)
    elif kind == CueKind.TIMER_START and not race.running:
        race.running = True
        race.ticks = head.world.tick
        _tell(tick, EventCode.TIMER_STARTED, 0)
    elif kind == CueKind.TIMER_END and race.running:
        race.running = False
        race.ticks = head.world.tick - race.ticks
        _tell(tick, EventCode.TIMER_STOPPED, race.ticks)


@wide_kernel
def looks_up(tick: Tick) -> bool:
    """Whether the character has just begun to look up from a floor that is meant for that."""
    body = body_of(tick)
    begins = body.pressed & Button.LOOK_UP != 0 or tick.happened & Happened.CUE != 0
    return body.held & Button.LOOK_UP != 0 and begins and cue_kind(body.cue) == CueKind.LOOK_UP


@wide_kernel
def report(tick: Tick) -> None:
    body, happened = body_of(tick), tick.happened
    if happened & Happened.JUMPED:
        _tell(tick, EventCode.JUMPED, 0)
    if happened & Happened.LANDED:
        _tell(tick, EventCode.LANDED, 0)
    if happened & Happened.SPLASHED:
        _tell(tick, EventCode.SPLASHED, 0)
    if happened & Happened.FOOTSTEP:
        _tell(
            tick, EventCode.FOOTSTEP, _footing(body) | (Footing.ALTERNATIVE if body.floor.traits & Trait.NOISY else 0)
        )
    if happened & Happened.HURT:
        _tell(tick, EventCode.HURT, body.damage)
        body.damage = 0
    if happened & Happened.CUE:
        _take_cue(tick, body.cue)
    if looks_up(tick):
        _tell(tick, EventCode.LOOKED_UP, 0)
    if happened & Happened.DIED and body.death:
        _tell(tick, EventCode.DIED, body.death)
    if happened & Happened.RESPAWNED:
        race = head_of(tick.pool).world.race
        race.running = race.ticks = 0
        _tell(tick, EventCode.RESPAWNED, 0)
