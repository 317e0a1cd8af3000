"""Stand-ins for the creatures that level folders name."""

from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.assets.particles import Particles
from quarterstep.library.models import carving as c
from quarterstep.library.models.carving import (
    X,
    Y,
    Z,
    around,
    ball,
    drum,
    gem,
    glowing,
    graded,
    joined,
    lathe,
    paired,
    spikes,
)
from quarterstep.library.models.creatures import eyes
from quarterstep.scene import geo


def _flapping(body: Mesh, wing: Mesh, height: float) -> Any:
    """Three looks, from wings down to wings up."""
    return geo.switch(*(joined(body, paired(wing.rotated(Z, lift))).moved((0, height, 0)) for lift in (-25, 15, 55)))


def moth() -> Any:
    wing = gem([(0, -4), (20, -20), (22, 0), (30, 20), (0, 8)], 2, c.CREAM, c.SKY).rotated(X, 90)
    return _flapping(ball(5, (0, 0, 0), c.INK, 4).scaled((1, 1, 3)), wing, 0)


def flitter() -> Any:
    wing = gem([(20, -16), (52, -30), (66, -8), (100, -12), (70, 28), (20, 18)], 4, c.PLUM, c.LILAC).rotated(X, 90)
    ears = paired(lathe([(10, 24), (0, 58)], 4, c.PLUM).rotated(Z, -22))
    return geo.shadow(110, _flapping(ball(36, (0, 0, 0), c.SLATE) + eyes(13, 8, 27, 11) + ears, wing, 45))


def minnow() -> Mesh:
    body = gem([(-30, 0), (5, -15), (32, 0), (5, 17)], 8, c.SKY, c.AZURE)
    return joined(body, gem([(-22, 0), (-46, 15), (-46, -15)], 2, c.CORAL)).rotated(Y, -90)


def weed() -> Mesh:
    blade = gem([(0, 0), (20, 130), (-4, 330), (-16, 150)], 6, c.MOSS).rotated(Z, -9).moved((30, 0, 0))
    return joined(graded(around(3, blade) + blade.scaled(1.3).moved((-39, 0, 0)), c.DEEP_TEAL, c.LEAF))


def spark() -> Mesh:
    flash = gem(spikes(6, 58, 22), 10, c.SKY, "white")
    return joined(ball(26, (0, 0, 0), c.AZURE), glowing(around(3, flash), 0.75))


def mine() -> Mesh:
    thorn = lathe([(14, 50), (0, 92)], 5, c.CORAL)
    thorns = around(6, thorn.rotated(X, 90)) + around(3, thorn.rotated(X, 35)) + around(3, thorn.rotated(X, 215))
    return joined(ball(60, (0, 0, 0), c.SLATE, 10), thorns).moved((0, 60, 0))


def brazier() -> Mesh:
    bowl = lathe([(0, 0), (26, 0), (18, 16), (44, 44), (46, 62), (34, 62)], 8, c.SLATE)
    return joined(bowl, drum(48, 46, 54, 8, c.BRASS), glowing(ball(32, (0, 58, 0), c.AMBER)))


def snapper() -> Any:
    """A pitcher plant."""
    jug = graded(lathe([(0, 0), (36, 8), (52, 50), (36, 110), (52, 134), (38, 134)], 8, c.MOSS), c.PINE, c.CORAL)
    leaf = gem([(-40, 0), (0, -22), (44, 0), (0, 22)], 5, c.LEAF, c.MOSS).rotated(X, 90).moved((66, 12, 0))
    fangs = around(8, lathe([(7, 130), (0, 158)], 4, c.CREAM).moved((0, 0, 42)))
    return geo.shadow(150, joined(jug, around(5, leaf), fangs, eyes(17, 78, 40)))


def puffball() -> Any:
    """A dandelion clock."""
    seeds = around(8, gem([(0, 0), (62, -14), (74, 0), (62, 14)], 4, "white", c.CREAM).rotated(X, 90).rotated(Z, 12))
    body = (
        ball(42, (0, 48, 0), c.TEAL) + eyes(15, 54, 33) + drum(5, 80, 112, 4, c.MOSS) + ball(13, (0, 114, 0), c.GOLD, 6)
    )
    return geo.shadow(130, joined(body, seeds.moved((0, 108, 0))))


def wisp() -> Any:
    """Bold, and then shy."""
    veil = graded(lathe([(0, 0), (22, 34), (54, 74), (48, 112), (14, 140), (0, 172)], 8, c.SKY), c.PLUM, c.SKY)
    return geo.shadow(100, geo.switch(glowing(veil, 0.85) + joined(eyes(19, 96, 46)), glowing(veil, 0.3)))


def keeper() -> Any:
    """A stout owl, for whoever has something to say."""
    body = lathe([(0, 4), (32, 6), (46, 42), (40, 88), (24, 108), (0, 112)], 8, c.WOOD)
    tuft = lathe([(11, 96), (0, 134)], 4, c.BARK).rotated(Z, -10).moved((6, 0, 4))
    wing = ball(30, (0, 0, 0), c.BARK, 6).scaled((0.4, 1.1, 0.9)).moved((44, 48, -4))
    beak = lathe([(7, 0), (0, 18)], 4, c.AMBER).rotated(X, 110).moved((0, 70, 38))
    trim = paired(tuft + wing + ball(11, (16, 6, 26), c.AMBER, 4))
    return geo.shadow(110, joined(body, ball(30, (0, 40, 20), c.CREAM), eyes(16, 82, 30, 15), beak, trim))


def ram() -> Any:
    """A fleece with horns."""
    horn = lathe([(15, 0), (11, 34), (0, 62)], 5, c.BRASS).rotated(X, 55).rotated(Y, 25).moved((24, 92, 36))
    hooves = paired(drum(14, 0, 30, 5, c.INK).moved((28, 0, 24)) + drum(14, 0, 30, 5, c.INK).moved((28, 0, -26)))
    head = ball(34, (0, 70, 44), c.SLATE) + eyes(14, 78, 69, 11)
    return geo.shadow(150, joined(ball(56, (0, 66, -6), c.CREAM), head, paired(horn), hooves))


def pellet() -> Any:
    return geo.shadow(50, joined(ball(24, (0, 24, 0), c.STONE, 6)))


def snow_heap() -> Any:
    """A drift with a crown of icicles."""
    heap = graded(lathe([(0, 0), (72, 0), (62, 60), (44, 120), (0, 150)], 8, "white"), c.SKY, "white")
    icicles = around(5, lathe([(10, 120), (0, 190)], 4, c.AZURE).rotated(X, 9))
    return geo.shadow(160, joined(heap, icicles, eyes(18, 92, 46)))


def watcher() -> Any:
    """A bud on a stalk, which stares."""
    stalk = lathe([(0, 0), (40, 0), (14, 24), (10, 90)], 6, c.PINE)
    petals = around(6, gem([(0, 0), (40, -16), (74, 0), (40, 16)], 4, c.PLUM, c.LILAC).rotated(X, 90).rotated(Z, 20))
    return geo.shadow(
        130, joined(stalk, petals.moved((0, 84, 0)), ball(46, (0, 126, 0), c.ROSE), eyes(17, 132, 36, 16))
    )


def molehill() -> Mesh:
    return joined(lathe([(84, 0), (62, 18), (46, 18), (40, 6)], 8, c.BARK), drum(44, 0, 7, 8, c.INK))


def mole() -> Mesh:
    body = lathe([(40, 0), (42, 50), (28, 84), (0, 94)], 8, c.SLATE)
    paws = paired(ball(14, (34, 34, 26), c.ROSE, 5))
    return joined(body, paws, ball(10, (0, 56, 42), c.ROSE, 5), eyes(14, 70, 27, 9))


def clam() -> Any:
    """Shut, and open."""
    lower = lathe([(0, 0), (90, 8), (140, 40), (0, 30)], 10, c.LILAC)
    upper = lathe([(0, 10), (140, 0), (90, 34), (0, 44)], 10, c.PLUM).moved((0, 0, 130))
    return geo.switch(*(joined(lower, upper.rotated(X, -lift).moved((0, 40, -130))) for lift in (0, 55)))


def cactus() -> Any:
    trunk = graded(lathe([(0, 0), (38, 0), (48, 60), (48, 310), (26, 352), (0, 360)], 8, c.MOSS), c.PINE, c.LEAF)
    thorn = lathe([(6, 44), (0, 72)], 4, c.CREAM).rotated(X, 90)
    thorns = (around(5, thorn).rotated(Y, height).moved((0, height, 0)) for height in (70, 140, 210))
    return geo.shadow(130, joined(trunk, *thorns, ball(18, (0, 364, 0), c.CORAL, 6), eyes(17, 290, 40)))


def spray() -> Any:
    return geo.emitter(Particles(6, colors="#ffffff50", shape="glow", size=170, growth=2, life=40, rise=5, spread=120))
