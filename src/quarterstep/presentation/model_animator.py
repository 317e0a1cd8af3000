"""Poses the loaded models of objects. A pose follows from an object's row, so it is right after a rewind too."""

import functools
from typing import NamedTuple

from quarterstep.assets import rig
from quarterstep.assets.model import Clip, FittedRig
from quarterstep.assets.rig import PosedRig
from quarterstep.numeric.records import Array
from quarterstep.objects.object import Object
from quarterstep.world.frame import Frame

_KEPT_POSES = 1024
_STEPS_A_TICK = 2  # As many as a reel has.


class _Seen(NamedTuple):
    tick: int
    clock: int
    running: bool  # A clock stands still while its object sleeps, and while time is stopped.


class ModelAnimator:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._share = 1.0
        self._earlier: dict[Object, _Seen] = {}
        self._latest: dict[Object, _Seen] = {}
        self._posed: dict[tuple[FittedRig, int], PosedRig] = {}

    def next_frame(self, share: float) -> None:
        """It is a fraction of the way through the last tick."""
        self._share = share
        self._earlier = self._latest
        self._latest = {}
        self._posed = {}

    def pose(self, model: FittedRig, subject: object) -> PosedRig:
        """A model that is not its object's own to animate plays its first clip."""
        if (posed := self._posed.get((model, id(subject)))) is None:
            posed = self._posed[model, id(subject)] = self._pose(model, subject)
        return posed

    def _pose(self, model: FittedRig, subject: object) -> PosedRig:
        playing = self._frame.playback(subject, model) if isinstance(subject, Object) else None
        if playing is None or not isinstance(subject, Object):
            return _kept_pose(model, *_moment(model.clips[0], self._frame.tick - 1 + self._share))
        lag = 1 - self._share if self._is_running(subject, playing.ticks) else 0
        ticks = max(playing.ticks - lag, 0)
        now = _moment(playing.clip, ticks)
        if playing.clip_before is None or ticks + 1 >= playing.blend_ticks:
            return _kept_pose(model, *now)
        before = _moment(playing.clip_before, playing.ticks_before + ticks + 1)
        share = (ticks + 1) / playing.blend_ticks
        return model.rig.posed(rig.blend(_rows(model, *before), _rows(model, *now), share), model.fit)

    def _is_running(self, subject: Object, clock: int) -> bool:
        tick, seen = self._frame.tick, self._earlier.get(subject)
        if seen is None or seen.tick != tick:
            seen = _Seen(tick, clock, seen is not None and seen.clock != clock)
        self._latest[subject] = seen
        return seen.running


def _moment(clip: Clip, ticks: float) -> tuple[Clip, int]:
    """A clip, and the step of it that shows at this age."""
    step, steps = round(ticks * _STEPS_A_TICK), clip.ticks * _STEPS_A_TICK
    return clip, step % steps if clip.loops else min(step, steps)


def _rows(model: FittedRig, clip: Clip, step: int) -> Array:
    if clip.take is None:
        return model.rig.rest
    return model.reel(clip.take, clip.loops).pose(step / (clip.ticks * _STEPS_A_TICK))


@functools.lru_cache(_KEPT_POSES)
def _kept_pose(model: FittedRig, clip: Clip, step: int) -> PosedRig:
    return model.rig.posed(_rows(model, clip, step), model.fit)
