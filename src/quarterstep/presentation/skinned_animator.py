"""Poses a game's own model. Where that has no animation for a move, it borrows the tumble of Pip's whole body."""

import numpy as np

from quarterstep.animation import pip_model
from quarterstep.animation.clip_matching import fallbacks
from quarterstep.animation.clips import ClipCue
from quarterstep.animation.custom_model import CustomModel
from quarterstep.assets import rig
from quarterstep.assets.animation import duration, loops, posture_of
from quarterstep.assets.reel import Reel
from quarterstep.assets.rig import PosedRig
from quarterstep.character.catalog import Does
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.presentation import pip_clips
from quarterstep.scene import geo
from quarterstep.scene.graph import Node, build
from quarterstep.script.instructions import caller, make
from quarterstep.script.linker import Program
from quarterstep.script.names import Layer
from quarterstep.state.body import HEIGHT, Body

_LINGER = 0.6  # The share of the last clip's pose that is left after each tick.
_TICKS_A_SECOND = 30
_LONGEST_JUMP, _SLACK = 24, 1.5  # A move that is played once takes at most these ticks, or this times Pip's.
_GAITS = ("walk", "run")
_LEAP = 0.25  # How far through its run a model that cannot jump is held while it does.
_LYING = ("swim", "tread", "slide", "crouch", "dead")  # These stand in for a move without any help.
_LOWERED = ("hang", "vault", "climb", "climb_down", "buried")  # The body is below the point that is its feet.
_FOR_ANY_BUILD = {
    *("triple_jump", "backflip", "side_flip", "rollout", "ground_pound"),
    *("sweep", "spin", "celebrate", "crouch"),
}
_UPRIGHT = 45  # Degrees.


class SkinnedAnimator:
    """Its poses have a last row more than the rig's, which carries the whole model about its middle."""

    def __init__(self, custom_model: CustomModel) -> None:
        self.custom_model = custom_model
        self.posed = custom_model.rig.posed(custom_model.still, custom_model.fit)
        self._size = custom_model.height / float(HEIGHT)
        lists = [make("GEO_ASM", layer, self._display_list) for layer in (Layer.OPAQUE, Layer.TRANSPARENT)]
        layout = geo.layout("the character (model)", pip_model.with_shadow_and_hands(*lists))
        self._model = build(Program({}).link(layout, "geo", caller()))

    def cut(self, cue: ClipCue, age: int, body: Body, pips: Array, lean: Array) -> None:
        """`pips` is the translation and the turn of Pip's body, and `lean` the part of those that no clip holds."""
        self._cue, self._clip, self._age, self._linger = cue, self._clip_for(cue), age, 0.0
        self._before = self._now = self._left = self._pose(body, pips, lean)

    def tick(self, cue: ClipCue, body: Body, pips: Array, lean: Array) -> None:
        clip = self._clip_for(cue)
        self._age = self._age + 1
        if cue.clip != self._cue.clip or clip != self._clip:
            self._left = self._now.copy()
            self._linger = 1.0
            if clip != self._clip or (cue.family == clip and not _loops(clip)):
                self._age = 0
        self._cue = cue
        self._clip = clip
        self._linger = self._linger * _LINGER
        pose = self._pose(body, pips, lean)
        if cue.clip == "hang":  # Catching a ledge moves the feet up onto it at once.
            self._left[-1] = self._now[-1] = pose[-1]
        self._before = self._now
        self._now = rig.blend(pose, self._left, self._linger)

    def model(self, share: float) -> Node | None:
        """Posed as at a fraction of the way through the last tick."""
        pose, middle = rig.blend(self._before, self._now, share), np.array([0, pip_model.MIDDLE * self._size, 0])
        carriage = matrices.affine(None, middle) @ rig.as_matrices(pose[-1:])[0] @ matrices.affine(None, -middle)
        self.posed = self.custom_model.rig.posed(pose[:-1], carriage @ self.custom_model.fit)
        return self._model

    def _display_list(self, world: object, reason: str, layer: int) -> tuple[int, PosedRig]:
        return layer, self.posed

    def _clip_for(self, cue: ClipCue) -> str:
        return next((clip for clip in fallbacks(cue) if clip in self.custom_model.reels), "")

    def _pose(self, body: Body, pips: Array, lean: Array) -> Array:
        reel = self.custom_model.reels.get(self._clip)
        pose = reel.pose(self._progress(reel, body)) if reel else self.custom_model.still
        return np.vstack([pose, self._carriage(body, pips, lean)])

    def _progress(self, reel: Reel, body: Body) -> float:
        if self._clip in _GAITS:
            return _LEAP if body.does & Does.FLIES else body.gait / 2 % 1
        if self._cue.progress is not None and self._clip == self._cue.clip:
            return self._cue.progress % 1
        ticks = max(reel.seconds * _TICKS_A_SECOND, 1)
        if _loops(self._clip):
            return self._age / ticks % 1
        most = _LONGEST_JUMP if body.does & Does.FLIES else _SLACK * duration(pip_clips.clip(self._clip))
        return min(self._age / min(ticks, most), 1)

    def _carriage(self, body: Body, pips: Array, lean: Array) -> Array:
        clip = self._cue.clip
        borrows = self._clip not in (clip, *_LYING) and (self.custom_model.is_upright or clip in _FOR_ANY_BUILD)
        shift, turn = pips if borrows else lean
        shift = lean[0] + ((pips[0] if clip in _LOWERED else shift) - lean[0]) * self._size
        row = rig.row_of(posture_of(np.array([shift, turn])).turns[0])
        upright = abs((turn[0] + 180) % 360 - 180) < _UPRIGHT
        if (stoop := shift[1] - lean[0, 1]) < 0 and upright and clip not in _LOWERED:
            row[rig.SCALE][1] += stoop / (pip_model.MIDDLE * self._size) * 0.6  # It cannot bend, so it is squashed,
            row[rig.TRANSLATION][1] -= 0.4 * stoop  # and its feet stay where they were.
        return row


def _loops(clip: str) -> bool:
    return clip not in pip_clips.CLIP_NAMES or loops(pip_clips.clip(clip))
