"""What moves by itself."""

from typing import Any

from quarterstep.assets.animation import Animation
from quarterstep.assets.mesh import Mesh
from quarterstep.library.models import carving as c
from quarterstep.library.models.carving import (
    X,
    Y,
    Z,
    around,
    ball,
    block,
    drum,
    gem,
    glowing,
    graded,
    joined,
    lathe,
    paired,
    spikes,
)
from quarterstep.scene import geo

_SWINGS = (0, 12, 22, 26, 22, 12, 0, -12, -22, -26, -22, -12)
# A walk and a run, for models whose first two joints are their legs.
GAITS = tuple(Animation([[(swing, 0, 0), (-swing, 0, 0)] for swing in _SWINGS], rate=rate) for rate in (1, 2))


def eyes(apart: float, y: float, z: float, size: float = 13) -> Mesh:
    return paired(ball(size, (apart, y, z), "white", 6) + ball(size / 2, (apart - 1, y, z + 0.7 * size), c.INK, 6))


def legs(apart: float, hip: float, color: str, rows: tuple[float, ...] = (0,)) -> Any:
    leg = drum(6, 8 - hip, 0, 4, c.INK) + ball(14, (0, 0, 0), color, 6).scaled((1, 0.7, 1.4)).moved((0, 9 - hip, 6))
    side = joined(*(leg.moved((0, 0, z)) for z in rows))
    return geo.joint((-apart, hip, 0), side), geo.joint((apart, hip, 0), side)


def beetle() -> Any:
    dome = lathe([(0, 24), (60, 28), (66, 44), (56, 76), (32, 98), (0, 104)], 10, c.PLUM)
    shell = graded(dome, "#4b2c94", c.LILAC).scaled((1, 1, 1.1)).moved((0, 0, -12))
    spots = paired(
        ball(13, (36, 83, 6), c.GOLD, 6) + ball(12, (50, 62, -38), c.GOLD, 6) + ball(10, (20, 90, -40), c.GOLD, 6)
    )
    horn = lathe([(11, 0), (7, 26), (0, 52)], 5, c.CREAM).rotated(X, 22).moved((0, 74, 66))
    brows = paired(block((24, 6, 8), (0, 0, 0), c.CORAL).rotated(Z, 22).moved((16, 70, 86)))
    head = ball(34, (0, 50, 56), c.INK) + eyes(16, 56, 80) + horn + brows
    return geo.shadow(150, joined(shell, spots, head), legs(46, 32, c.AMBER, (-32, 22)))


def keg() -> Any:
    """A powder keg on legs: calm, with its fuse lit, and flushed."""

    def body(color: str) -> Mesh:
        staves = lathe([(0, 24), (36, 24), (47, 50), (47, 80), (36, 106), (0, 106)], 10, color)
        hoops = drum(44, 31, 40, 10, c.INK) + drum(44, 91, 100, 10, c.INK)
        fuse = drum(12, 106, 114, 6, c.BRASS) + drum(4, 0, 30, 4, c.CREAM).rotated(X, -20).moved((0, 110, 0))
        return joined(staves, hoops, fuse, eyes(17, 68, 41))

    flash = gem(spikes(5, 24, 9), 8, c.GOLD, "white")
    spark = glowing((flash + flash.rotated(Y, 90)).moved((0, 144, -12)))
    looks = body(c.CRIMSON), body(c.CRIMSON) + spark, body(c.AMBER) + spark
    return geo.shadow(110, geo.switch(*looks), legs(20, 30, c.SLATE))


def flame(outer: str = "#ff4d2e", middle: str = c.AMBER, inner: str = "#fff0a0") -> Mesh:
    tongue = lathe([(0, 0), (30, 12), (38, 40), (20, 82), (0, 130)], 5, outer)
    licks = around(3, tongue.scaled(0.6).rotated(Z, -20).moved((14, 2, 0)))
    return glowing(graded(tongue.scaled(0.62), "white", inner)) + glowing(graded(tongue + licks, middle, outer), 0.75)


def blast() -> Mesh:
    """Of radius 100, about its origin."""
    puffs = around(5, ball(48, (50, 8, 0), c.AMBER, 6)) + around(3, ball(44, (26, 48, 0), c.AMBER, 6))
    return glowing(graded(puffs + ball(60, (0, -20, 0), c.AMBER, 6), c.CORAL, "#fff0a0"), 0.85)
