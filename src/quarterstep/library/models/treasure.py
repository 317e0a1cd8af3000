"""What is collected."""

from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.library.models import carving as c
from quarterstep.library.models.carving import X, Y, Z, ball, drum, gem, glowing, joined, lathe, paired, spikes
from quarterstep.scene import geo


def coin(rim: str, face: str, radius: float = 42) -> Any:
    """An eight-sided token with a raised rim and a spark in the middle."""
    edge = lathe([(30, -4), (35, -9), (42, -5), (42, 5), (35, 9), (30, 4)], 8, rim)
    token = joined((edge + drum(31, -4, 4, 8, face)).rotated(X, 90), gem(spikes(4, 30, 13), 14, c.CREAM, rim))
    return geo.shadow(1.6 * radius, token.scaled(radius / 42).moved((0, radius + 10, 0)))


def star() -> Any:
    """A cut stone in a halo. The second look is that of one already won."""
    halo = lathe([(88, -3), (94, 0), (88, 3), (84, 0), (88, -3)], 16, c.CREAM).rotated(X, 70).rotated(Z, 20)
    outline = spikes(5, 82, 38)
    new = gem(outline, 30, "#ffe566", "#ffb627")
    won = gem(outline, 30, c.SKY, "#5aa9e6")
    looks = glowing(new) + glowing(halo, 0.8), glowing(won, 0.6)
    return geo.shadow(120, geo.switch(*(look.moved((0, 80, 0)) for look in looks)))


def sprout() -> Any:
    """An acorn that has put out two leaves."""
    nut = lathe([(0, 6), (18, 16), (33, 38), (34, 58)], 8, c.PLANK)
    cap = lathe([(30, 54), (41, 55), (38, 70), (20, 82), (0, 84)], 8, c.BARK)
    leaf = gem([(-30, 0), (-6, -15), (32, 0), (-6, 15)], 6, c.LEAF, c.MOSS).moved((32, 0, 0)).rotated(Z, 28)
    return geo.shadow(70, joined(nut, cap, drum(4, 80, 102, 5, c.MOSS), paired(leaf.moved((0, 98, 0)))))


def heart() -> Any:
    half = [(0, -54), (34, -24), (54, 4), (57, 26), (45, 44), (27, 48), (11, 41)]
    outline = [*half, (0, 28), *((-x, y) for x, y in reversed(half[1:]))]
    return geo.shadow(90, gem(outline, 28, c.ROSE, "#ff5d7d").moved((0, 75, 0)))


def spark() -> Mesh:
    """What marks the place of a star that is still to appear."""
    flat = gem(spikes(5, 70, 32), 1, c.CREAM).rotated(X, -90).rotated(Y, 180).moved((0, 4, 0))
    return glowing(flat + ball(8, (0, 14, 0), c.CREAM, 4), 0.55)
