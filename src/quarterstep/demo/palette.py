"""The game's colours."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Paint = Callable[[Sequence[float], Sequence[float]], str]

CORAL, GOLD, CREAM, TEAL, BLUE, PLUM = "#f4673a", "#ffc53d", "#fff3dc", "#2fb8ac", "#3b5aa6", "#8a63d2"
WOOD, PLANK, BRASS, IRON, INK = "#8a5a3b", "#d9a566", "#d99a3c", "#59607f", "#1b2145"
GLOW, PINK, SNOW, LAVA = "#7df3ff", "#ff8fb8", "#f4f8ff", "#ff6a1e"

GRASS = "#7ccb58", "#76c556", "#82cf5c"
LEAVES = "#3f9d58", "#4aab5c", "#58b75f"
BLOSSOM = "#ffa9c6", "#ff9bbd", "#ffbcd2"
AUTUMN = "#ffb43c", "#ffa436", "#ffc44e"
NEEDLES = "#2c8560", "#329166"
SAND = "#f2dfa6", "#eed99d", "#f5e4b0"
PAVING = "#f1e3c3", "#e8d6b2", "#f7ecd2"
STONE = "#b9aeb2", "#aca2aa", "#c4b9ba"


class LandColors(NamedTuple):
    """How a piece of land looks: its top, the edge that hangs over, and the layers of its cliffs."""

    top: str
    edge: str
    strata: tuple[tuple[str, ...], ...]


_CLAY = ("#d9a774", "#d09c6b"), ("#c08a62", "#b8815d"), ("#e3b988", "#dcae7e")
_SLATE = ("#a9a6bd", "#a09db6"), ("#908fad", "#8987a6"), ("#b9b5c8", "#b0acc2")
_BASALT = ("#4d4260", "#463b58"), ("#3d334e", "#42384f")

LAWN = LandColors(GRASS[0], "#55ab4c", _CLAY)
ALP = LandColors("#6cc276", "#44a266", _SLATE)
SNOWFIELD = LandColors("#d9e3f7", "#eef3ff", _SLATE)
DUNE = LandColors("#f3cf8e", "#e2ac66", _CLAY)
CINDER = LandColors("#a398bd", "#786b96", _BASALT)


def speckle(colors: Sequence[str], at: Sequence[float]) -> str:
    """One of some colours, chosen by a place."""
    return colors[int(abs(at[0] * 7.1 + at[1] * 3.7 + at[2] * 5.3)) % len(colors)]


def mottled(colors: Sequence[str]) -> Paint:
    """For `Mesh.colored`: each face in one of some colours."""
    return lambda at, _: speckle(colors, at)
