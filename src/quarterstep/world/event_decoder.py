"""Turns a tick's event records into `Event`s."""

import functools
from collections.abc import Callable
from typing import Any

from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.surface_types import cue_of
from quarterstep.state.body import Death
from quarterstep.state.world import EventCode, Footing
from quarterstep.world import events
from quarterstep.world.camera import MODES

_CUES: dict[str, Callable[[Any], events.Event]] = {
    "warp": lambda _: events.WarpFloor(),
    "look_up": lambda _: events.LookUpSpot(),
    "music": lambda _: events.MusicCue(),
    "instant_warp": events.InstantWarp,
    "ripple": lambda place: events.PaintingRippled(*place),
    "painting": lambda place: events.PaintingEntered(*place),
}
_OF_THE_CHARACTER: dict[int, Callable[[int], events.Event]] = {
    EventCode.JUMPED: lambda _: events.Jumped(),
    EventCode.LANDED: lambda _: events.Landed(),
    EventCode.SPLASHED: lambda _: events.Splashed(),
    EventCode.HURT: events.Hurt,
    EventCode.CAMERA_MODE_CHANGED: lambda mode: events.CameraModeChanged(MODES[mode]),
    EventCode.CUE: lambda type: _CUES[cue_of(type).kind](cue_of(type).value),
    EventCode.TIMER_STARTED: lambda _: events.TimerStarted(),
    EventCode.TIMER_STOPPED: events.TimerStopped,
    EventCode.DIED: lambda death: events.Died(Death(death).name.lower()),
    EventCode.RESPAWNED: lambda _: events.Respawned(),
    EventCode.LOOKED_UP: lambda _: events.LookedUp(),
}
_OF_AN_OBJECT: dict[int, Callable[[str], events.Event]] = {
    EventCode.STOMPED: events.Stomped,
    EventCode.ATTACKED: events.Attacked,
    EventCode.PICKED_UP: events.PickedUp,
    EventCode.THREW: events.Threw,
    EventCode.DROPPED: events.Dropped,
}


def codes_of(kinds: tuple[type[events.Event], ...]) -> int:
    """A bit for each code whose record may become an event of one of these classes."""
    return sum(1 << code for code in EventCode if kinds and any(issubclass(each, kinds) for each in _kinds_of(code)))


def _kinds_of(code: EventCode) -> list[type[events.Event]]:
    if code == EventCode.CUE:
        return [type(event((0, 0))) for event in _CUES.values()]
    return [getattr(events, code.name.title().replace("_", ""))]


@functools.lru_cache(256)
def character_event(code: int, value: int, terrain: TerrainType) -> events.Event:
    if code != EventCode.FOOTSTEP:
        return _OF_THE_CHARACTER[code](value)
    footing = Footing(value & ~Footing.ALTERNATIVE)
    sound = terrain.name if footing == Footing.TERRAIN else footing.name
    return events.Footstep(sound.lower(), bool(value & Footing.ALTERNATIVE))


def object_event(code: int, value: int, name: str) -> events.Event:
    return events.Collected(name, value) if code == EventCode.COLLECTED else _OF_AN_OBJECT[code](name)
