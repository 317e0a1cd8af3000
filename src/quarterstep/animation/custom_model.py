"""A game's own model for the character: fitted to its height, with an animation cast for each clip."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from quarterstep.animation.clip_matching import cast
from quarterstep.animation.fitting import STANDING, measure, rig_at
from quarterstep.assets.reel import Reel
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

_LONG = 1.4  # A model that is this many times as long as it is tall goes on all fours, or on wheels.


class CustomModel:
    """`clips` is the names that can be given an animation, and `chosen` the game's own choices among them."""

    fit: Array
    """From the model's space to the character's, where the feet are at the origin."""

    def __init__(
        self,
        path: Path,
        clips: Collection[str],
        chosen: Mapping[str, Any],
        height: float,
        yaw: float,
        warn: Warn,
        hide: Collection[str] = (),
    ) -> None:
        self.rig = rig_at(path, "a character", hide, warn)
        self.height = height
        takes = self.rig.takes
        try:
            numbers = cast([take.name for take in takes], clips, chosen)
        except QuarterstepError as error:
            raise QuarterstepError(error.message, where=Source(str(path)), hint=error.hint) from None
        if takes and not numbers and not chosen:
            names = ", ".join(repr(take.name) for take in takes[:12])
            warn(f"no animation has a name such as idle, walk or jump: choose among {names} with `clips`")
        reels = {number: Reel(self.rig, takes[number]) for number in set(numbers.values())}
        self.reels = {clip: reels[number] for clip, number in numbers.items()}
        standing = next((self.reels[clip] for clip in STANDING if clip in self.reels), None)
        self.still = standing.pose(0) if standing else self.rig.rest  # For when no reel will do.
        size = measure(self.rig, self.still, path, warn)
        self.is_upright = bool(np.ptp(size.points @ matrices.rotation((0, 1, 0), yaw)[2]) < _LONG * size.height)
        for reel in reels.values():
            reel.keep_on_the_spot(self.rig, size.height)
        self.fit = size.fit(height, yaw)
        self._own_height = size.height

    def can_play(self, clip: str) -> bool:
        """Whether it has a reel for a clip. One that is named as the file names it gets its reel here."""
        if clip not in self.reels and (take := self.rig.takes_by_name.get(clip)) is not None:
            reel = Reel(self.rig, self.rig.takes[take])
            reel.keep_on_the_spot(self.rig, self._own_height)
            self.reels[clip] = reel
        return clip in self.reels
