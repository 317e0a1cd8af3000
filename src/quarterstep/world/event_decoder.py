"""Turns what a tick's kernel reports into events, and does what surfaces ask."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from quarterstep.character.catalog import Action, Does
from quarterstep.collision.surface_types import CUSTOM_SHIFT, Cue, Grip, Trait, cue_of
from quarterstep.state.body import Death, Happened
from quarterstep.world import events
from quarterstep.world.camera import MODES

if TYPE_CHECKING:
    from quarterstep.world.world import World

_PLAIN_EVENTS = {
    int(Happened.JUMPED): events.Jumped(),
    int(Happened.LANDED): events.Landed(),
    int(Happened.SPLASHED): events.Splashed(),
}
_CUE_EVENTS: dict[str, Callable[[Any], events.Event]] = {
    "warp": lambda _: events.WarpFloor(),
    "look_up": lambda _: events.LookUpSpot(),
    "music": lambda _: events.MusicCue(),
    "instant_warp": events.InstantWarp,
    "ripple": lambda place: events.PaintingRippled(*place),
    "painting": lambda place: events.PaintingEntered(*place),
}


class EventDecoder:
    def __init__(self, world: "World") -> None:
        self._world, self._engine, self._body = world, world._engine, world._body

    def report(self, happened: int) -> list[events.Event]:
        body = self._body
        found: list[events.Event] = [event for bit, event in _PLAIN_EVENTS.items() if happened & bit]
        if happened & Happened.FOOTSTEP:
            found.append(events.Footstep(self._footstep_sound(), bool(body.floor.traits & Trait.NOISY)))
        if happened < Happened.HURT:
            return found
        if happened & Happened.HURT:
            found.append(events.Hurt(body.damage))
            body.damage = 0
        if happened & Happened.CUE:
            found += self._take_cue(cue_of(body.cue))
        if happened & Happened.DIED and body.death:
            found.append(events.Died(Death(body.death).name.lower()))
            if self._world.progress.get("lives"):
                self._world.progress["lives"] -= 1
        if happened & Happened.RESPAWNED:
            self._world._race = False, 0
            found.append(events.Respawned())
        elif happened & Happened.TOUCHED:
            self._touch()
        return found

    def _footstep_sound(self) -> str:
        body = self._body
        if body.y < body.water_level - 10:
            return "water"
        if body.floor.traits & Trait.SAND:
            return "quicksand"
        return (
            "ice"
            if body.floor.traits & Trait.GRIP == Grip.VERY_SLIPPERY
            else self._engine.baked.content.terrain_type.name.lower()
        )

    def _take_cue(self, cue: Cue) -> list[events.Event]:
        found: list[events.Event] = []
        if (mode := cue.value if cue.kind == "camera" else MODES[0]) != self._world.camera._mode:
            self._world.camera._mode = mode
            found.append(events.CameraModeChanged(mode))
        if cue.kind in _CUE_EVENTS:
            found.append(_CUE_EVENTS[cue.kind](cue.value))
        elif cue.kind == "swing" and self._world.camera.follow:
            self._world.camera._start_swing(cue.value)
        elif cue.kind == "timer_start" and not self._world._race[0]:
            self._world._race = True, self._world.tick
            found.append(events.TimerStarted())
        elif cue.kind == "timer_end" and self._world._race[0]:
            self._world._race = False, self._world.race_ticks
            found.append(events.TimerStopped(self._world.race_ticks))
        return found

    def _touch(self) -> None:
        """Call back each of the game's own surface types that the character is touching."""
        body = self._body
        touching = (
            (body.floor, not body.does & Does.FLIES and body.y - body.floor_height < 4),
            (body.wall, True),
            (body.ceiling, body.action in (Action.CEILING_GRAB, Action.CEILING_MOVE)),
        )
        numbers = {contact.type >> CUSTOM_SHIFT for contact, touches in touching if touches}
        for number in sorted(numbers - {0}):
            self._engine.baked.content.surface_types[number].on_touch(self._world)
