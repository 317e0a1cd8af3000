"""Lowers an automatic quality while frames are slow."""

import statistics

from quarterstep.render.quality import QUALITIES

_SLOW_FRAME = 1 / 28
_TRIAL_SECONDS, _LEAST_FRAMES = 3, 8
_LEVELS = [name for name in QUALITIES if name != "auto"]  # From the lowest.


class Pacer:
    """It goes by the median frame, so a stall, as on entering an area, counts for nothing."""

    def __init__(self) -> None:
        self._frames: list[float] = []

    def advise(self, quality: str, seconds: float) -> str:
        """The quality to go on with, after a frame of this one that took so long."""
        self._frames.append(seconds)
        if len(self._frames) < _LEAST_FRAMES or sum(self._frames) < _TRIAL_SECONDS:
            return quality
        slow, self._frames = statistics.median(self._frames) > _SLOW_FRAME, []
        return _LEVELS[max(_LEVELS.index(quality) - slow, 0)]
