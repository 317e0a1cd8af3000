"""What a level adds to be seen, apart from its meshes. None of it changes how the level plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from quarterstep.assets.lights import Light
from quarterstep.assets.particles import Emitter, Particles
from quarterstep.numeric.vectors import Vec


class Decoration(NamedTuple):
    area: int
    at: Vec
    what: Light | Emitter
    host: str = ""  # The name of an object that carries it, in whose own space `at` then is.


@dataclass(frozen=True)
class Looks:
    """It is replaced and never edited, since worlds share it."""

    decorations: tuple[Decoration, ...] = ()
    bursts: Mapping[str, tuple[Particles, ...]] = field(default_factory=dict)  # By the name that is emitted.

    def within(self, game: "Looks") -> "Looks":
        """Those of a level that a warp has led to. `game` is those of the level in which play began."""
        return Looks(self.decorations, {**game.bursts, **self.bursts})
