"""Every way in which a game can use the library. Saved samples depend on this file, so it must not change."""

import math

import quarterstep as qs
from quarterstep import Mesh, library, op


class Gem(library.Coin):
    worth = 3
    glints = qs.field(0)

    def update(self, world):
        super().update(world)
        self.glints += 1


class Brute(library.Beetle):
    loot, count = Gem, 2
    setup = op.hitbox(80, 120), op.enemy(2)


class Fountain(library.Thing):
    def spout(self, world):
        self.spawn(Gem, (0, 100, 0), yaw=360 * world.random()).toss(9, 30)

    script = (op.loop(op.delay(40), op.repeat(2, spout)),)


def build(rules):
    level = qs.Level("workshop", rules=rules)
    level.add(Mesh.box((5000, 200, 5000), (0, -100, 0)))
    level.set_start((0, 0, 0))
    level.add_entrance("middle", (0, 0, 0))
    level.on_success("middle")
    settings = {
        "Box": {"contents": library.Coin, "count": 3},
        "Launcher": {"to": (-300, 0, 300)},
        "PathPlatform": {"path": [(900, 200, 0), (900, 100, 700)], "loop": True},
        "SlidingPlatform": {"to": (0, 300, 1900)},
        "Star": {"host": "SlidingPlatform"},
        "Flame": {"channel": "fire"},
        "TimedSwitch": {"channel": "fire"},
        "Sign": {"text": "Mind the keg."},
    } | {name: {"to": "middle"} for name in ("Pipe", "Teleporter", "Warp", "WarpDoor")}
    names = """Beetle BlueCoin BlueCoinSwitch Bomb Box Coin CoinFormation Door Explosion ExtraLife FallingPlatform Flame
        Flamethrower Heart ItemBox Launcher Palm PathPlatform Pine Pipe Platform Pole RedCoin RedCoinStar Scenery Secret
        SecretStar Sign SlidingPlatform Spring Star StrongBox Switch Teleporter Thing TiltingPlatform TimedSwitch Tree
        TurningPlatform Warp WarpDoor""".split()
    raft = library.TurningPlatform.of(Mesh.box((300, 40, 300)))
    kinds = [*(getattr(library, name) for name in names), Gem, Brute, Fountain, raft]
    for number, kind in enumerate(kinds):
        radius = 400 + 35 * number
        at = round(radius * math.sin(2.4 * number)), 0, round(radius * math.cos(2.4 * number))
        level.add_object(kind, at, yaw=40 * number, **settings.get(kind.__name__, {}))
    return level


level = build("free")
