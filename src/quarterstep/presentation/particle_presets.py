"""The particles that go with each thing that can happen."""

from quarterstep.presentation.billboards import BillboardShape
from quarterstep.presentation.particles import Burst

_DUST, _SPRAY, _GOLD = ("#fffaf0f0", "#efe4d0e0"), ("#ffffffe6", "#b5e6ffdc"), ("#ffd84a", "#fff6c2")
_CONFETTI = ("#ffd84a", "#ff7a59", "#7df3ff", "#ffffff", "#c792ff")


def _sparkles(count: int, colors: tuple[str, ...], speed: float, life: float = 16) -> Burst:
    return Burst(count, colors, 26, life, BillboardShape.SPARKLE, growth=0.3, scatter=speed, rise=3, drag=0.16, lift=50)


def _flash(color: str, size: float) -> Burst:
    return Burst(1, (color,), size, 8, BillboardShape.GLOW, growth=2, lift=50)


def _ring(color: str, size: float, life: float = 11) -> Burst:
    return Burst(1, (color,), size / 4, life, BillboardShape.RING, growth=4, lies=True, lift=5)


def _puffs(count: int, size: float, speed: float) -> Burst:
    return Burst(count, _DUST, size, 13, growth=1.9, outward=speed, rise=2.2, drag=0.2, lift=12, spread=8)


_DROPS = Burst(22, _SPRAY, 11, 22, growth=0.5, outward=7, rise=24, weight=2.1, drag=0.02, spread=15)
_BUBBLES = Burst(
    1, ("#e8fbffd8",), 8, 30, BillboardShape.RING, growth=1.6, scatter=1.5, rise=3, weight=-0.15, spread=22, lift=80
)
_SMOKE = Burst(12, ("#4a4458c0", "#77708ab0"), 48, 28, growth=2, scatter=15, rise=7, drag=0.12, lift=60)
_FLAMES = Burst(18, ("#ff6a24", "#ffb52e", "#fff0a0"), 62, 13, growth=0.4, scatter=32, drag=0.2, lift=60)
_SHARDS = Burst(
    14,
    ("#d9a05b", "#8a5a2b", "#f0d0a0"),
    12,
    22,
    BillboardShape.SQUARE,
    scatter=13,
    rise=16,
    weight=1.9,
    drag=0.02,
    lift=50,
)

# By the names that games emit.
EMITTED: dict[str, tuple[Burst, ...]] = {
    "coin": (_flash("#ffe680b0", 55), _sparkles(8, _GOLD, 13)),
    "red_coin": (_flash("#ff9080b0", 65), _sparkles(12, ("#ff5a5a", "#ffd0c8"), 15)),
    "star": (
        _flash("#fff6c2c0", 150),
        _ring("#ffe680", 420, 18),
        _sparkles(44, _CONFETTI, 40, 40)._replace(weight=0.2),
    ),
    "star_appears": (_flash("#fff6c2", 170), _sparkles(26, _GOLD, 34, 30)),
    "life": (_sparkles(16, ("#7dff9a", "#ffffff"), 18, 24),),
    "heal": (_sparkles(10, ("#ff9ec4", "#ffffff"), 8, 24)._replace(weight=-0.4),),
    "explosion": (_ring("#ffd9a0", 460), _SMOKE, _FLAMES, _flash("#fff0b0", 190)),
    "break": (_puffs(7, 30, 14), _SHARDS),
    "switch": (_ring("#7df3ff", 230),),
    "door": (_puffs(6, 20, 10),),
    "warp": (_ring("#c792ff", 260), _sparkles(18, ("#c792ff", "#7df3ff"), 14, 24)._replace(weight=-0.9)),
    "defeat": (_puffs(10, 30, 10)._replace(scatter=9, lift=50), _sparkles(6, _GOLD, 22)),
    "launch": (_ring("#7df3ff", 380), _flash("#c8faff", 130), _sparkles(20, ("#7df3ff", "#ffffff"), 28, 22)),
    "power": (_ring("#ffffffdc", 260), _flash("#fff6c2b0", 90), _sparkles(20, _CONFETTI, 20, 24)),
    "cannon": (_flash("#fff0b0", 170), _SMOKE._replace(scatter=11), _FLAMES._replace(many=10, scatter=22)),
    "bounce": (_ring("#ffffffc8", 190), _puffs(5, 16, 12)),
}

# By what the character does.
OWN: dict[str, tuple[Burst, ...]] = {
    "step": (_puffs(2, 12, 2.5),),
    "jump": (_puffs(4, 13, 7),),
    "land": (_puffs(8, 16, 13),),
    "pound": (_ring("#ffffffdc", 330), _puffs(14, 26, 32), _sparkles(6, _GOLD, 28)),
    "skid": (_puffs(1, 19, 3),),
    "wade": (_ring("#ffffffa0", 110), _DROPS._replace(many=4, size=7, rise=12, life=12, outward=4)),
    "splash": (_ring("#ffffffdc", 280, 22), _ring("#ffffffb0", 160, 18), _DROPS, _BUBBLES._replace(many=8, lift=-130)),
    "ripple": (_ring("#ffffff90", 150, 24),),
    "bubble": (_BUBBLES,),
    "hit": (_flash("#ffffffb0", 60), _sparkles(7, _GOLD, 22, 11)),
    "scorch": (
        _SMOKE._replace(many=1, size=22, scatter=2, rise=2),
        _FLAMES._replace(many=1, size=22, scatter=3, lift=35),
    ),
    "zap": (_sparkles(3, ("#7df3ff", "#ffffff"), 18, 6)._replace(lift=80, spread=45),),
    "glint": (Burst(1, ("#ffffff",), 20, 10, BillboardShape.SPARKLE, growth=0.2, spread=45, lift=85),),
    "haze": (Burst(1, ("#b99af590", "#9be3ff90"), 22, 18, BillboardShape.GLOW, rise=2, spread=40, lift=70),),
    "snore": (_BUBBLES._replace(size=12, life=45, rise=1.5, weight=0, spread=8, lift=110),),
    "trail": (Burst(1, ("#ffffff", "#7df3ff"), 15, 12, BillboardShape.SPARKLE, growth=0.3, spread=26, lift=75),),
}

# Along a cannon's line of fire.
AIM = Burst(1, ("#ffd84a",), 16, 26, growth=2.5, rise=100, drag=0, lift=150)

# In the air round the character, or over a surface.
AMBIENT = {
    "snow": Burst(4, ("#ffffffe6",), 7, 60, scatter=2, rise=-7, drag=0, spread=1300, lift=450),
    "ember": Burst(
        1, ("#ffb52e", "#ff6a24"), 11, 50, BillboardShape.GLOW, growth=0.4, scatter=2, rise=6, drag=0, spread=1100
    ),
    "speck": Burst(1, ("#d8f4ff90",), 6, 70, BillboardShape.RING, scatter=0.6, rise=1.5, drag=0, spread=900),
    "lava": Burst(1, ("#ffd84a", "#ff8a2a"), 11, 26, growth=0.3, outward=2, rise=17, weight=1.1, drag=0),
    "wind": Burst(1, ("#ffffffe0",), 7, 20, BillboardShape.GLOW, drag=0, spread=140, lift=170, length=170),
}
