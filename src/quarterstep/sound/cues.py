"""Which sounds a tick calls for."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.numeric.matrices import normalized
from quarterstep.presentation.camera_rig import Shot
from quarterstep.world import events
from quarterstep.world.frame import Frame

_NEAR, _FAR = 600, 6000  # A sound is at its loudest within the first distance, and unheard beyond the second.
_WIDEST_PAN = 0.7
_LAST_POWER_TICKS = 90
_HEARD_EVERYWHERE = ("star", "star_appears", "life", "tick", "say", "warp")

_EVENTS = {
    events.Said: "say",
    events.Answered: "menu_choose",
    events.Splashed: "splash",
    events.Hurt: "hurt",
    events.Died: "death",
    events.Stomped: "hit",
    events.Attacked: "hit",
    events.PickedUp: "grab",
    events.Dropped: "grab",
    events.Threw: "kick",
    events.TimerStarted: "race_start",
    events.TimerStopped: "race_end",
    events.PaintingEntered: "warp",
}
# What is heard as an action begins.
_ACTIONS = {
    **dict.fromkeys(("skid", "brake"), "skid"),
    **dict.fromkeys(("crouch_slide", "butt_slide", "belly_slide"), "slide"),
    **dict.fromkeys(("ledge_hang", "ceiling_grab", "pole"), "grab"),
    **dict.fromkeys(("knockback", "drop_back", "squished"), "bonk"),
    **dict.fromkeys(("stroke", "water_attack"), "stroke"),
    **dict.fromkeys(("ground_pound", "rollout"), "spin"),
    **dict.fromkeys(("dive", "slide_kick"), "dive"),
    "pound_impact": "pound",
    **dict.fromkeys(("lava_boost", "burn_jump", "burn_fall"), "burn"),
    **dict.fromkeys(("shocked", "water_shocked"), "shock"),
    **dict.fromkeys(("flying_jump", "fly"), "soar"),
    **dict.fromkeys(("metal_land", "metal_jump"), "clank"),
    "cannon": "door",
    "shell_ride": "slide",
    "twirl": "twirl",
    "grabbed": "grab",
    "thrown": "dive",
}


class SoundCue(NamedTuple):
    """A sound to play: the first of these names that there is a sound for."""

    names: tuple[str, ...]
    volume: float = 1
    pan: float = 0  # From -1, left, to 1.


class Listener:
    """Hears a world, tick by tick."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._action = frame.player.action
        self._strike = frame.player.strike
        self._other_foot = False
        self._power_ticks = frame.player.power_ticks
        self._dialogue = frame.dialogue

    def hear(self, happened: Sequence[events.Event], shot: Shot) -> list[SoundCue]:
        """The sounds of the tick that has just run. Of several alike, only the loudest is kept."""
        cues = [
            *self._of_moves(),
            *self._of_choosing(),
            *self._of_powers(),
            *(cue for event in happened if (cue := self._of_event(event, shot))),
        ]
        if any(isinstance(event, events.Emitted) for event in happened):  # It has a sound of its own.
            cues = [cue for cue in cues if cue.names != ("collect",)]
        return list({cue.names: cue for cue in sorted(cues, key=lambda cue: cue.volume) if cue.volume}.values())

    def _of_moves(self) -> Iterator[SoundCue]:
        action, strike = self._frame.player.action, self._frame.player.strike
        if action != self._action and action in _ACTIONS:
            yield SoundCue((_ACTIONS[action],))
        if strike and strike != self._strike:
            yield SoundCue(("punch" if strike == "punch" else "kick",))
        self._action = action
        self._strike = strike

    def _of_powers(self) -> Iterator[SoundCue]:
        """A cap's last seconds are counted off."""
        before, left = self._power_ticks, self._frame.player.power_ticks
        if before == left + 1 and left <= _LAST_POWER_TICKS and left % 30 == 0:
            yield SoundCue(("tick" if left else "power_ends",))
        self._power_ticks = left

    def _of_choosing(self) -> Iterator[SoundCue]:
        before, now = self._dialogue, self._frame.dialogue
        if before and now and before.text == now.text and before.selected != now.selected:
            yield SoundCue(("menu_move",))
        self._dialogue = now

    def _of_event(self, event: events.Event, shot: Shot) -> SoundCue | None:
        match event:
            case events.Jumped():
                return None if self._action in _ACTIONS else SoundCue((self._action, "jump"))
            case events.Landed():
                return SoundCue(("land",))
            case events.Footstep(sound):
                self._other_foot = not self._other_foot
                name = "step_metal" if "metal" in self._frame.player.powers else f"step_{sound}"
                return SoundCue((name,) if self._other_foot else (f"{name}_2", name))
            case events.Collected():
                return SoundCue(("collect",))
            case events.Emitted("say", _, text) if not text:
                return None
            case events.Emitted():
                return self._of_emitted(event, shot)
        return SoundCue((_EVENTS[type(event)],)) if type(event) in _EVENTS else None

    def _of_emitted(self, event: events.Emitted, shot: Shot) -> SoundCue:
        names = (f"red_coin_{event.value}", event.name) if event.name == "red_coin" else (event.name,)
        if event.at is None or event.name in _HEARD_EVERYWHERE:
            return SoundCue(names)
        share = (math.dist(event.at, self._frame.player.position) - _NEAR) / (_FAR - _NEAR)
        right = normalized(np.cross(shot.focus - shot.eye, shot.up))
        pan = _WIDEST_PAN * float(normalized(event.at - shot.eye) @ right)
        return SoundCue(names, (1 - min(max(share, 0), 1)) ** 2, pan)
