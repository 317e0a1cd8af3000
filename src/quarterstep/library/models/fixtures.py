"""What is built or grows."""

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

TREE_HEIGHT, POLE_HEIGHT = 500, 600
DOOR_WIDTH, DOOR_HEIGHT = 154, 256
PIPE_RADIUS, PIPE_HEIGHT = 130, 170
BOX_SIDE, PARCEL_SIDE = 200, 110
BUTTON_RADIUS, BUTTON_HEIGHT = 95, 28


def _trunk(height: float) -> Mesh:
    return lathe([(48, -30), (40, 0), (25, 40), (18, height)], 6, c.BARK)


def broadleaf() -> Any:
    clumps = (150, (0, 390, 0)), (100, (105, 300, 35)), (92, (-100, 315, 45)), (96, (-15, 300, -110))
    crown = joined(*(ball(radius, (0, 0, 0), c.LEAF, 7).rotated(Z, radius).moved(at) for radius, at in clumps))
    return geo.shadow(330, joined(_trunk(300), graded(crown, c.PINE, "#a5e06a")))


def conifer(tips: str) -> Any:
    tiers = (190, 140, 190), (148, 255, 170), (100, 370, 170)
    boughs = (
        graded(lathe([(0, y + 25), (radius, y), (0, y + height)], 7, c.PINE).rotated(Y, y), "#1f6f55", tips)
        for radius, y, height in tiers
    )
    return geo.shadow(300, joined(_trunk(200), *boughs))


def palm() -> Any:
    joints = (lathe([(20, y), (31 - y / 60, y + 78), (0, y + 80)], 6, c.WOOD) for y in range(-10, 450, 76))
    blade = gem([(-70, 0), (10, -36), (75, 0), (10, 36)], 7, c.LEAF, c.MOSS).rotated(X, -90).moved((65, 0, 0))
    frond = blade.rotated(Z, 16) + blade.rotated(Z, -38).moved((105, 34, 0))
    nuts = around(3, ball(22, (30, 490, 0), c.BARK, 6))
    return geo.shadow(300, joined(*joints, around(7, frond.moved((0, 515, 0))), nuts))


def pole() -> Mesh:
    band = POLE_HEIGHT / 6
    return joined(*(drum(13, n * band, (n + 1) * band, 8, (c.TEAL, c.CREAM)[n % 2]) for n in range(6)))


def board() -> Mesh:
    lines = (block((width, 7, 20), (width / 2 - 46, y, 0), c.BARK) for width, y in ((92, 20), (74, 0), (50, -20)))
    return joined(block((140, 96, 12), (0, 0, 0), c.WOOD), block((122, 78, 17), (0, 0, 0), c.CREAM), *lines)


def signpost() -> Any:
    roof = paired(block((92, 9, 40), (44, 0, 0), c.CORAL).rotated(Z, -17).moved((0, 188, 0)))
    posts = paired(block((14, 168, 14), (66, 82, -2), c.BARK))
    return geo.shadow(130, joined(board().moved((0, 108, 0)), posts, roof))


def door(color: str, badge: Mesh | None = None) -> Mesh:
    width = DOOR_WIDTH / 4
    planks = (block((width - 3, DOOR_HEIGHT, 16), ((n - 1.5) * width, DOOR_HEIGHT / 2, 0), color) for n in range(4))
    straps = (block((DOOR_WIDTH - 2, 16, 22), (0, y, 0), c.SLATE) for y in (42, DOOR_HEIGHT - 42))
    knobs = (ball(11, (52, 112, z), c.GOLD, 6) for z in (-17, 17))
    core = block((DOOR_WIDTH, DOOR_HEIGHT - 2, 8), (0, DOOR_HEIGHT / 2, 0), c.INK)
    return joined(core, *planks, *straps, *knobs, *([badge.moved((0, 160, 0))] if badge else []))


def star_badge() -> Mesh:
    return gem(spikes(5, 60, 28), 30, c.GOLD, c.AMBER)


def doorway(*, dark: bool) -> Mesh:
    jambs = paired(block((30, DOOR_HEIGHT, 44), (DOOR_WIDTH / 2 + 15, DOOR_HEIGHT / 2, 0), c.STONE))
    lintel = block((DOOR_WIDTH + 84, 34, 54), (0, DOOR_HEIGHT + 17, 0), c.STONE)
    beyond = glowing(block((DOOR_WIDTH, DOOR_HEIGHT, 2), (0, DOOR_HEIGHT / 2, 0), c.INK))
    return joined(jambs, lintel, block((40, 50, 62), (0, DOOR_HEIGHT + 20, 0), c.BRASS), *[beyond] * dark)


def pipe() -> Mesh:
    """A riveted copper flue."""
    top, wide = PIPE_HEIGHT, PIPE_RADIUS
    body = graded(
        lathe([(wide - 22, 0), (wide - 12, top / 2), (wide - 22, top - 30)], 10, c.COPPER), "#9c4f33", "#e8925c"
    )
    lip = lathe(
        [(wide - 24, top - 46), (wide, top - 30), (wide, top - 8), (wide - 10, top), (92, top), (86, top - 20)],
        10,
        c.BRASS,
    )
    rivets = around(10, ball(8, (0, 44, wide - 22), c.GOLD, 4) + ball(8, (0, top - 66, wide - 22), c.GOLD, 4))
    return joined(
        body, lip, rivets, drum(wide, 0, 22, 10, c.DEEP_TEAL, 10), glowing(drum(90, top - 22, top - 12, 10, c.INK))
    )


def pad() -> Mesh:
    beam = glowing(graded(lathe([(70, 10), (82, 150)], 8, c.SKY), c.SKY, c.LILAC), 0.3)
    sign = glowing(gem(spikes(4, 62, 24), 4, c.SKY, "white").rotated(X, 90).moved((0, 11, 0)))
    return joined(drum(100, 0, 8, 8, c.STONE, 8), drum(76, 0, 10, 8, c.PLUM), sign, beam)


def flag() -> Any:
    """Lowered, and then raised. The mast stands aside from the middle, where the character comes back."""
    base = joined(drum(95, 0, 5, 8, c.STONE, 5), drum(66, 0, 7, 8, c.SLATE))
    mast = joined(drum(22, 0, 30, 6, c.SLATE, 8), drum(7, 0, 330, 6, c.CREAM), ball(16, (0, 340, 0), c.BRASS, 6))
    outline = (-50, -48), (85, 0), (-50, 48)
    lowered = gem(outline, 5, c.SLATE).scaled(0.7).moved((42, 80, 0))
    raised = glowing(gem(outline, 6, c.TEAL, c.DEEP_TEAL).moved((57, 272, 0)))
    aside = (80, 0, -40)
    return geo.switch(
        joined(base, (mast + lowered).moved(aside)),
        joined(base, (mast + raised).moved(aside), glowing(drum(50, 0, 9, 8, c.TEAL))),
    )


def box(panel: str, frame: str) -> Mesh:
    """A crate with a brace across each side."""
    half, beam = BOX_SIDE / 2, 26
    edge = half - beam / 2
    side = joined(
        block((beam, BOX_SIDE, beam), (edge, 0, edge), frame),
        *(block((BOX_SIDE - 2 * beam, beam, beam), (0, y, edge), frame) for y in (-edge, edge)),
        block((212, 22, 10), (0, 0, half - 9), frame).rotated(Z, 45),
    )
    slats = (block((44, 6, 150), (x, half - 7, 0), panel) for x in (-50, 0, 50))
    return joined(block((BOX_SIDE - 22,) * 3, (0, 0, 0), panel), around(4, side), *slats).moved((0, half, 0))


def parcel() -> Any:
    """A present, tied with a ribbon."""
    side = PARCEL_SIDE
    ribbon = around(2, block((24, side + 3, side + 3), (0, side / 2, 0), c.GOLD)).rotated(Y, 90)
    loop = gem([(-22, 0), (16, -15), (22, 0), (16, 15)], 12, c.GOLD, c.AMBER).moved((22, 0, 0)).rotated(Z, 24)
    body = block((side - 8, side - 24, side - 8), (0, side / 2 - 12, 0), c.CRIMSON)
    lid = block((side, 26, side), (0, side - 13, 0), c.CORAL)
    bow = paired(loop.moved((0, side + 4, 0)))
    return geo.shadow(side, joined(body, lid, ribbon, ribbon.rotated(Y, 90), bow), shape="square")


def button(color: str) -> Any:
    """Up, and then down."""
    base = drum(BUTTON_RADIUS, 0, 12, 8, c.SLATE, 8)
    cap = drum(74, 0, BUTTON_HEIGHT, 8, color, 9) + drum(30, 0, BUTTON_HEIGHT + 2, 4, c.CREAM).rotated(Y, 45)
    return geo.switch(joined(base, cap), joined(base, cap.scaled((1, 0.5, 1))))


def slab() -> Mesh:
    """Its top is at its origin."""
    studs = around(4, drum(16, -4, 3, 6, c.BRASS, 4).moved((165, 0, 165)))
    keel = lathe([(0, -110), (150, -90), (260, -44)], 4, c.SLATE)
    return joined(block((400, 44, 400), (0, -23, 0), c.TEAL), block((290, 4, 290), (0, -1.5, 0), c.CREAM), studs, keel)


def spring() -> Any:
    """At rest, and then pressed and stretched."""
    coil = lathe([(42, -6), (52, 0), (42, 6), (34, 0), (42, -6)], 8, c.STONE)

    def at(height: float) -> Mesh:
        coils = (coil.rotated(Z, (-8, 8)[n % 2]).moved((0, 14 + (height - 26) * (n + 0.5) / 3, 0)) for n in range(3))
        top = drum(76, -14, 0, 8, c.CORAL, 6) + drum(36, -2, 2, 8, c.CREAM)
        return joined(drum(70, 0, 14, 8, c.SLATE, 6), *coils, top.moved((0, height, 0)))

    return geo.switch(at(72), at(40), at(110))


def launcher() -> Any:
    """A hoop, with arrows that point the way out."""
    hoop = lathe([(108, -12), (122, 0), (108, 12), (96, 0), (108, -12)], 12, c.BRASS)
    fin = gem([(-26, -14), (0, -2), (26, -14), (0, 44)], 9, c.CORAL, c.AMBER).moved((0, 8, 112))
    arrows = (lathe([(size, y), (0, y + size)], 4, c.SKY) for size, y in ((46, -25), (36, 20), (26, 60)))
    return geo.shadow(200, joined(hoop, around(6, fin), glowing(joined(*arrows), 0.7)).moved((0, 70, 0)))


def nozzle() -> Mesh:
    """It points along +z from its origin."""
    horn = lathe([(0, -50), (34, -44), (40, -10), (26, 14), (38, 42), (28, 42), (20, 20)], 8, c.SLATE)
    return joined(horn, drum(43, -22, -10, 8, c.BRASS), glowing(drum(24, 20, 28, 8, c.AMBER))).rotated(X, 90)
