"""Plays the character's clips: blends from each to the next, and adds what no clip holds."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from quarterstep.animation.clips import ClipCue, cue_of
from quarterstep.animation.pip_model import Eyes, Joint
from quarterstep.assets.animation import Posture, duration, pose_after, pose_change, pose_on, posture_of
from quarterstep.character.catalog import Action, Does
from quarterstep.errors import suggest, warn
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.records import Array
from quarterstep.presentation import pip_clips
from quarterstep.presentation.skinned_animator import SkinnedAnimator
from quarterstep.scene.graph import Node
from quarterstep.state.body import HEIGHT, Body, Load
from quarterstep.world import events
from quarterstep.world.frame import Frame

_LINGER = 0.55  # The share of the last clip's pose that is left after each tick.
_CELEBRATION_TICKS = 55
_BLINK_PERIOD, _BLINK_TICKS = 103, 4
_ARMS = slice(1 + Joint.LEFT_ARM, 1 + Joint.LEFT_LEG)  # A pose's first row is its translation.
_WHOLE = slice(0, 2 + Joint.HIPS)
_CHEST, _ANTENNA, _KEY = (1 + joint for joint in (Joint.CHEST, Joint.ANTENNA, Joint.KEY))
_HANDLING = (Action.PICK_UP, Action.THROW, Action.PUT_DOWN)
_YIELD_TO_CHEERING = {
    "idle",
    "pant",
    "land",
    "recover",
    "flourish",
    "jump",
    "double_jump",
    "fall",
    "tread",
    "slow_down",
    "brake",
}
_HAPPY = {"celebrate", "flourish", "slide", "air_slide", "triple_jump", "updraft", "handstand", "twirl", "shell_jump"}
_SLEEPY = {"sleep", "shiver"}
_PITCHED = (Action.DIVE, Action.FLY, Action.CANNON_SHOT)
_SHELL_HEIGHT = 30
_STEEPEST_BANK = 55


class Stance(NamedTuple):
    """How the character stands at one moment. It is the subject of its model's switches."""

    posture: Posture
    stretch: float  # Scales the height.
    showing_off: float  # At 1 it faces the camera.
    look: int
    model: Node | None = None  # A game's own, already posed.


class _Spring:
    """A number that wobbles toward a target."""

    def __init__(self) -> None:
        self.value = self.speed = 0.0

    def follow(self, target: float) -> float:
        self.speed = 0.62 * self.speed + 0.36 * (target - self.value)
        self.value += self.speed
        return self.value


class Animator:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._skinned: SkinnedAnimator | None = None
        self._missing: set[str] = set()  # Clips that have been warned of.
        self.cut()

    def cut(self) -> None:
        """Take the pose of the world as it now is, with no blending."""
        body = self._frame.body
        self._tick = self._frame.tick
        self._cheering = 0
        self._showing_off = 0.0
        self._cue = self._cue_of(body)
        self._age = body.timer
        self._load = body.load
        self._yaw = body.yaw
        self._squash = _Spring()
        self._sway = _Spring()
        self._bank = 0.0
        self._winding = 0.0
        self._before = self._now = self._pose(body)
        self._leftover = np.zeros_like(self._now)
        self._stretches = 1.0, 1.0
        self._choose_model()

    def tick(self, happened: Iterable[events.Event]) -> None:
        body = self._frame.body
        self._tick = self._frame.tick
        self._cheering = max(self._cheering - 1, 0)
        for event in happened:
            self._react(event)
        cue = self._cue_of(body)
        if self._cheering and cue.clip in _YIELD_TO_CHEERING:
            cue = ClipCue("celebrate")
        changed = (cue.clip, body.load) != (self._cue.clip, self._load)
        self._age = self._age + 1 if cue.clip == self._cue.clip else 0
        self._cue = cue
        self._load = body.load
        self._follow_through(body)
        pose = self._pose(body)
        if changed:
            self._leftover = pose_change(pose, self._now)
            if cue.clip == "hang":  # Catching a ledge moves the feet up onto it at once.
                self._leftover[0] = 0
        self._leftover *= _LINGER
        self._before = self._now
        self._now = pose + self._leftover
        if self._skinned:
            self._skinned.tick(self._own_cue(body), body, pose[_WHOLE], self._lean(body))

    def stance(self, share: float) -> Stance:
        """At a fraction of the way through the last tick."""
        if self._tick != self._frame.tick:
            self.cut()
        body, (before, now) = self._frame.body, self._stretches
        stretch = (before + (now - before) * share) * (1 - 0.6 * min(body.squash_timer / 10, 1))
        if body.action == Action.SQUISHED:
            stretch = min(max((body.ceiling_height - body.floor_height) / float(HEIGHT), 0.06), 1)
        pose = self._before + pose_change(self._before, self._now) * share
        model = self._skinned.model(share) if self._skinned else None
        return Stance(posture_of(pose), stretch, self._showing_off, self._eyes(body), model)

    def _choose_model(self) -> None:
        """Use the game's own model for the character, if it has one."""
        custom_model = self._frame.custom_model
        if custom_model is not (self._skinned and self._skinned.custom_model):
            self._skinned = SkinnedAnimator(custom_model) if custom_model else None
        if self._skinned:
            body = self._frame.body
            self._skinned.cut(self._own_cue(body), self._age, body, self._now[_WHOLE], self._lean(body))

    def _cue_of(self, body: Body) -> ClipCue:
        """A game's own action may ask for a clip. Where that is missing, the one that it would have had stands in."""
        cue, clip, model = cue_of(body), self._frame.action_clip, self._frame.custom_model
        if clip is None:
            return cue
        if (model and model.can_play(clip)) or clip in pip_clips.CLIP_NAMES:
            return ClipCue(clip, cue.family)
        if clip not in self._missing:
            self._missing.add(clip)
            known = [*pip_clips.CLIP_NAMES, *(model.rig.takes_by_name if model else ())]
            hint = suggest(clip, known) or "the manual's page on the character lists its clips"
            warn(f"the character has no clip {clip!r} for the action {self._frame.player.action}; {hint}")
        return cue

    def _own_cue(self, body: Body) -> ClipCue:
        """A game's own model may have a clip for the game's own action."""
        if (
            self._skinned
            and body.action == Action.CUSTOM
            and self._frame.player.action in self._skinned.custom_model.reels
        ):
            return self._cue._replace(clip=self._frame.player.action)
        return self._cue

    def _react(self, event: events.Event) -> None:
        if isinstance(event, events.Jumped):
            self._squash.speed = 0.24
        elif isinstance(event, events.Landed | events.Hurt):
            self._squash.speed = -0.26
            self._sway.speed = 45
        elif isinstance(event, events.Emitted) and event.name == "star":
            self._cheering = _CELEBRATION_TICKS

    def _follow_through(self, body: Body) -> None:
        """Move what lags behind the body."""
        flying, pace = body.does & Does.FLIES, min(abs(body.speed), 60)
        self._stretches = self._stretches[1], 1 + self._squash.follow(min(abs(body.vy) / 700, 0.1) if flying else 0)
        self._sway.follow(-math.copysign(pace, body.speed) * (1 + 0.3 * math.sin(2 * math.pi * body.gait)))
        self._winding += 0 if body.action == Action.DEAD else 3 + 0.7 * pace
        self._bank = 0.7 * self._bank - 0.3 * self._lean_into_turn(body, pace)
        self._yaw = body.yaw
        self._showing_off += 0.25 * ((1 if self._cue.clip == "celebrate" else 0) - self._showing_off)

    def _lean_into_turn(self, body: Body, pace: float) -> float:
        if body.action == Action.FLY:
            return min(max(body.yaw_rate * DEGREES_A_UNIT * 18, -_STEEPEST_BANK), _STEEPEST_BANK)
        if body.action not in (Action.WALK, Action.SHELL_RIDE):
            return 0
        turn = ((body.yaw - self._yaw + 0x8000) % 0x10000 - 0x8000) * DEGREES_A_UNIT
        return min(max(turn * pace / 16, -22), 22)

    def _pose(self, body: Body) -> Array:
        clip = pip_clips.clip(self._cue.clip if self._cue.clip in pip_clips.CLIP_NAMES else self._cue.family)
        pose = pose_after(clip, self._age if self._cue.progress is None else self._cue.progress * duration(clip))
        if body.load and body.action not in _HANDLING:
            carrying = pose_on(pip_clips.clip("carry_heavy" if body.load == Load.HEAVY else "carry"), 0)
            pose[_ARMS], pose[_CHEST] = carrying[_ARMS], carrying[_CHEST]
        pose[_WHOLE] += self._lean(body)
        pose[_ANTENNA, 0], pose[_KEY, 2] = self._sway.value, self._winding % 360
        return pose

    def _lean(self, body: Body) -> Array:
        """How the whole body is moved and turned, whatever its clip."""
        swims = body.does & (Does.SWIMS | Does.SUNK) == Does.SWIMS
        pitch = body.pitch * DEGREES_A_UNIT if swims or body.action in _PITCHED else 0
        spin = body.spin * DEGREES_A_UNIT if body.action in (Action.TWIRL, Action.TWIRL_LAND) else 0
        rise = _SHELL_HEIGHT if body.does & Does.WALKS_ON_WATER else -body.sand_depth
        if body.action == Action.HANDSTAND:  # The pose stands on the pole's tip, wherever the rules put the feet.
            rise = min(body.pole_top - body.y, 0) if self._frame.baked.rules.classic else 0
        return np.array([(0, rise, 0), (-pitch, spin, self._bank)])

    def _eyes(self, body: Body) -> Eyes:
        if self._cue.clip in _SLEEPY:
            return Eyes.SHUT
        if body.does & Does.INVULNERABLE:
            return Eyes.DAZED
        if self._cheering or self._cue.clip in _HAPPY:
            return Eyes.HAPPY
        return Eyes.SHUT if self._tick % _BLINK_PERIOD >= _BLINK_PERIOD - _BLINK_TICKS else Eyes.OPEN
