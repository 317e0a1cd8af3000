"""Point lights."""

from collections.abc import Sequence
from dataclasses import dataclass

from quarterstep.assets.patch import color_of
from quarterstep.errors import number
from quarterstep.numeric.vectors import Vec

USUAL_COLOR = "#ffd9a0"
BRIGHTEST = 100


@dataclass(frozen=True)
class Light:
    """It is a display list too, so that a model can carry one."""

    color: Vec  # Times its brightness.
    reach: float
    flicker: float = 0


def point_light(color: str | Sequence[float], radius: float, brightness: float, flicker: float) -> Light:
    """From a user's arguments."""
    red, green, blue, _ = color_of(color)
    gain = number("brightness", brightness, 0, BRIGHTEST)
    return Light((red * gain, green * gain, blue * gain), number("radius", radius, 1), number("flicker", flicker, 0, 1))
