"""What gives the character a power or a ride, and what handles it roughly."""

from typing import Any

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

AIM_STEP = 2  # The degrees between one look of a cannon and the next.
_HIGHEST_AIM = 90
_PIVOT = 400


def _beanie(color: str, band: str) -> Mesh:
    dome = lathe([(0, 26), (42, 26), (41, 46), (31, 64), (14, 74), (0, 76)], 10, color)
    return joined(dome, drum(47, 18, 32, 10, band, 3), ball(10, (0, 82, 0), band, 6))


def wing_cap() -> Any:
    feather = gem([(0, 0), (30, -9), (62, 0), (30, 9)], 4, "white", c.CREAM)
    wing = joined(*(feather.scaled(1 - n / 6).rotated(Z, 52 - 26 * n) for n in range(3))).moved((36, 46, 0))
    return geo.shadow(90, joined(_beanie(c.CORAL, c.GOLD), paired(wing)))


def metal_cap() -> Any:
    rivets = around(8, ball(5, (0, 25, 47), c.GOLD, 4))
    return geo.shadow(90, joined(graded(_beanie(c.STONE, c.SLATE), c.SLATE, "#f2f6ff"), rivets))


def vanish_cap() -> Any:
    return geo.shadow(60, glowing(_beanie(c.SKY, c.LILAC), 0.6))


def shell() -> Any:
    """A scallop, hollow side up, with its hinge at the back."""
    ribs = (
        ball(1, (0, 0, 0), (c.ROSE, c.CREAM)[n % 2], 6).scaled((19, 17, 72)).moved((0, 0, 66)).rotated(Y, 15 * n)
        for n in range(-3, 4)
    )
    return geo.shadow(150, joined(*ribs, block((70, 24, 34), (0, 0, 12), c.CORAL)).moved((0, 18, -62)))


def cannon() -> Any:
    """On a tower, which in a level folder stands in a pit. Its looks are the pitches of its barrel."""
    tower = lathe([(0, 0), (150, 0), (150, 40), (112, 70), (100, 270), (135, 300), (135, 325), (0, 325)], 10, c.STONE)
    cheeks = paired(block((26, 130, 120), (112, 380, 0), c.WOOD) + ball(24, (128, _PIVOT, 0), c.GOLD, 6))
    tube = lathe(
        [(0, -115), (62, -100), (98, -45), (98, 30), (78, 170), (62, 170), (62, 120), (0, 120)], 12, c.DEEP_TEAL
    )
    lip = lathe([(78, 160), (96, 166), (96, 196), (64, 196), (62, 160)], 12, c.BRASS)
    barrel = joined(tube, lip, drum(103, -5, 20, 12, c.BRASS), drum(61, 120, 150, 12, c.INK)).rotated(X, 90)
    pitches = range(0, _HIGHEST_AIM + 1, AIM_STEP)
    aims = (geo.moved((0, _PIVOT, 0), barrel, rotation=(-pitch, 0, 0)) for pitch in pitches)
    return geo.group(joined(tower, drum(114, 150, 185, 10, c.TEAL), cheeks), geo.switch(*aims))


def whirligig() -> Any:
    blade = gem([(0, 0), (55, -26), (105, 0), (55, 26)], 5, c.LILAC, c.CREAM).rotated(X, -68).moved((8, 62, 0))
    stem = lathe([(0, 0), (48, 0), (40, 14), (12, 26), (10, 62), (0, 62)], 8, c.PLUM)
    return geo.shadow(170, joined(stem, around(5, blade), ball(17, (0, 66, 0), c.GOLD, 6)))


def coil() -> Any:
    """Its looks are three flickers of its arcs, and then none."""
    rings = (drum(34 - 3 * n, 22 + 17 * n, 31 + 17 * n, 8, c.COPPER) for n in range(3))
    body = joined(drum(42, 0, 16, 8, c.SLATE, 5), drum(14, 16, 80, 6, c.INK), *rings, ball(25, (0, 98, 0), c.STONE))
    arcs = glowing(gem(spikes(7, 58, 14), 3, c.SKY, "white"))
    flickers = (arcs.rotated(Z, 47 * n).rotated(Y, 60 * n).moved((0, 98, 0)) for n in range(3))
    return geo.shadow(100, body, geo.switch(*flickers, geo.group()))


def thrower() -> Any:
    """A crab on a wheeled base. Its second look has its claws up."""
    back = ball(1, (0, 0, 0), c.CORAL, 10).scaled((88, 52, 74)).moved((0, 72, 0))
    eyes = paired(joined(ball(17, (30, 116, 52), "white"), ball(8, (30, 117, 66), c.INK, 6)))
    wheels = paired(drum(30, -11, 11, 8, c.INK).rotated(Z, 90).moved((62, 30, 0)))
    pincer = ball(1, (0, 0, 0), c.GOLD, 6).scaled((17, 13, 36))
    arm = joined(block((18, 18, 60), (0, 0, 30), c.CRIMSON), *(pincer.moved((0, y, 86)) for y in (-15, 15)))
    claws = (paired(arm.rotated(X, pitch).moved((72, 78, 18))) for pitch in (0, -92))
    return geo.shadow(210, joined(back, eyes, wheels), geo.switch(*claws))
