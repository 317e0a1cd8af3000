"""`Model`: a file's rig, fitted to the engine's units, with the clips that it can play."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from quarterstep.assets.animation import Animation, Playing, animation_from_struct
from quarterstep.assets.reel import Reel
from quarterstep.assets.rig import Rig
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.numeric.records import Array

LONGEST_BLEND = 300  # Ticks.
LONGEST_CLIP = 15_000  # Twice this must fit the 15 bits in which an object's clock counts ticks.


class Clip(NamedTuple):
    """One way of playing a take."""

    take: int | None  # None for the rig at rest.
    ticks: int
    loops: bool

    def clock(self) -> Animation:
        """What an object's clock runs by. It counts ticks, and goes round only after the longest blend is over."""
        start = self.ticks * math.ceil(LONGEST_BLEND / self.ticks) if self.loops else 0
        end = start + self.ticks if self.loops else max(self.ticks, LONGEST_BLEND) + 1
        return animation_from_struct((0 if self.loops else Playing.ONCE, 0, 0, start, end), [0], [1, 0] * 3)


class FittedRig:
    """The engine's side of a `Model`, and the display list that draws it.

    Its clips are the one that plays from the start, and then each take twice: looping, and played once. `roles`
    has the takes whose names suggest `idle`, `walk` and `run`.
    """

    def __init__(self, name: str, rig: Rig, fit: Array, size: float, reach: float, roles: Mapping[str, int]) -> None:
        self.name = name
        self.rig = rig
        self.fit = fit  # From the file's space to the object's.
        self.reach = reach
        self._size = size  # Its height in the file's space.
        self._reels: dict[tuple[int, bool], Reel] = {}
        self.ticks = [min(max(round(take.seconds * 30), 1), LONGEST_CLIP) for take in rig.takes]
        first = roles.get("idle")
        self.clips = [Clip(first, 1 if first is None else self.ticks[first], True)]
        self.clips += [Clip(take, ticks, loops) for take, ticks in enumerate(self.ticks) for loops in (True, False)]
        self.clocks = tuple(clip.clock() for clip in self.clips)
        walk = roles.get("walk", roles.get("run"))
        self.gaits = () if walk is None else (walk, roles.get("run", walk))  # The takes for going slowly and quickly.

    def reel(self, take: int, loops: bool) -> Reel:
        """It is sampled when it is first played. One that loops is kept on the spot."""
        if (take, loops) not in self._reels:
            reel = Reel(self.rig, self.rig.takes[take])
            if loops:
                reel.keep_on_the_spot(self.rig, self._size)
            self._reels[take, loops] = reel
        return self._reels[take, loops]

    def clip_numbers(self) -> dict[str | int, int]:
        """The looping clip of each take, by its name and by its number. The next clip plays it once."""
        takes: list[tuple[str | int, int]] = [*self.rig.takes_by_name.items(), *enumerate(range(len(self.ticks)))]
        return {key: 1 + 2 * take for key, take in takes}

    def no_such_clip(self, wanted: object) -> QuarterstepError:
        names = [take.name for take in self.rig.takes]
        if not names:
            return QuarterstepError(f"{self.name} has no animations, so it cannot play {wanted!r:.60}")
        hint = suggest(wanted, filter(None, names)) or "the model's `clips` lists them"
        return QuarterstepError(f"{self.name} has no animation {wanted!r:.60}", hint=hint)


class Model:
    """A glTF model with its animations, from `load_model`. It can be a behaviour's `model`, or a child in `geo`."""

    def __init__(self, fitted: FittedRig) -> None:
        self._fitted = fitted

    @property
    def clips(self) -> Mapping[str, int]:
        """The name of each animation, and its length in ticks."""
        takes = zip(self._fitted.rig.takes, self._fitted.ticks, strict=True)
        return MappingProxyType({take.name: ticks for take, ticks in takes})

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names of its bones and other nodes, for `hide` and `World.attach`."""
        return tuple(filter(None, self._fitted.rig.names))

    def __repr__(self) -> str:
        return f"<Model {self._fitted.name!r} with {len(self._fitted.ticks)} animations>"


def fitted_rig_of(model: Model) -> FittedRig:
    return model._fitted
