"""A game's own kinds of particle."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from quarterstep.assets.patch import color_of
from quarterstep.errors import QuarterstepError, choice, integer, number, positive, several

MOST_PARTICLES = 4096  # Alive at once.
SHAPES = ("disc", "square", "sparkle", "ring", "glow")

_LONGEST_LIFE = 1800
_FASTEST = 1e6


@dataclass(frozen=True)
class Particles:
    """A kind of particle, for bursts and emitters. Particles are only drawn, so they never change how a level plays.

    Speeds are units a tick. The speed, size and life of each particle vary by up to a third.
    """

    count: int = 12
    """How many a burst makes, or an emitter makes in a second."""
    _: KW_ONLY
    colors: str | Sequence[str | Sequence[float]] = ("white",)
    """They take turns. A colour may have alpha."""
    shape: str = "disc"
    """`disc`, `square`, `sparkle`, `ring` or `glow`."""
    size: float = 20
    """Its radius at birth."""
    growth: float = 1
    """Its size at death over that at birth."""
    life: float = 20
    """In ticks. It fades toward the end."""
    speed: float = 0
    """In a random direction."""
    rise: float = 0
    """Upward speed."""
    weight: float = 0
    """Downward acceleration. What has a negative weight floats up."""
    drag: float = 0.1
    """About the share of its first speed that it loses in a tick."""
    spread: float = 0
    """How far from the point it may start."""

    def __post_init__(self) -> None:
        given = [self.colors] if isinstance(self.colors, str) else several("colors", self.colors)
        if not given:
            raise QuarterstepError("particles need at least one colour")
        checked = {
            "count": integer("count", self.count, 1, MOST_PARTICLES),
            "colors": tuple(map(color_of, given)),
            "shape": choice("shape", self.shape, SHAPES),
            "size": positive("size", self.size),
            "growth": number("growth", self.growth, 0, 1000),
            "life": number("life", self.life, 1, _LONGEST_LIFE),
            "speed": number("speed", self.speed, 0, _FASTEST),
            "rise": number("rise", self.rise, -_FASTEST, _FASTEST),
            "weight": number("weight", self.weight, -_FASTEST, _FASTEST),
            "drag": number("drag", self.drag, 0, 1),
            "spread": number("spread", self.spread, 0),
        }
        vars(self).update(checked)


@dataclass(frozen=True)
class Emitter:
    """A display list that gives off particles."""

    particles: Particles
    reach = 2000  # Its model is walked while it is this far out of view, so that its particles are there in time.
