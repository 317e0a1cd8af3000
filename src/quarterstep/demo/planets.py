"""The Orrery: seven small worlds round a sun, each with gravity of its own kind, and launchers from one to the next."""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.demo import props
from quarterstep.demo.courses import PLANETS, add_coins, add_sign, begin
from quarterstep.demo.land import Point, skin
from quarterstep.demo.palette import (
    BLOSSOM,
    BLUE,
    BRASS,
    CORAL,
    CREAM,
    GLOW,
    GOLD,
    GRASS,
    LEAVES,
    PINK,
    PLUM,
    TEAL,
    mottled,
    speckle,
)
from quarterstep.demo.props import Y, Z, drum, joined, stood

SUN, ORBIT = (0, -500, 7200), 1900
GARDEN, GARDEN_RADIUS = (0, 0, 0), 900
DIE, DIE_SIDE = (2100, -400, 3500), 1200
DOUGHNUT, DOUGHNUT_RADIUS, DOUGH = (4700, -500, 7300), 900, 400
SWEET, SWEET_RADIUS, SWEET_LENGTH = (1900, -300, 11600), 420, 2200
BOULDER = -2700, -400, 11200
GEODE, GEODE_RADIUS, HOLLOW = (-4700, -900, 6400), 1500, 1250
MOON, MOON_RADIUS = (SUN[0] - ORBIT, SUN[1], SUN[2]), 480
REACH = 900  # Of each world's gravity, above its ground.
SPRINKLES_STAR, GEODE_STAR, MOON_STAR = PLANETS.stars


def way(tilt: float, turn: float = 0) -> Any:
    """The direction that leans by `tilt` degrees from +y, toward the yaw `turn`."""
    return np.array(_direction(tilt, turn))


def _direction(tilt: float, turn: float) -> tuple[float, float, float]:
    tilt, turn = math.radians(tilt), math.radians(turn)
    return math.sin(tilt) * math.sin(turn), math.cos(tilt), math.sin(tilt) * math.cos(turn)


def out(centre: Sequence[float], offset: Any) -> Point:
    x, y, z = np.round(np.add(centre, offset)).tolist()
    return x, y, z


def on_garden(tilt: float, turn: float = 0) -> Point:
    return out(GARDEN, (GARDEN_RADIUS - 4) * way(tilt, turn))


def on_doughnut(turn: float, tilt: float, lift: float = 0) -> Point:
    return out(DOUGHNUT, DOUGHNUT_RADIUS * way(90, turn) + (DOUGH + lift) * way(tilt, turn))


def on_sweet(along: float, tilt: float = 0) -> Point:
    return out(SWEET, (along, 0, 0) + SWEET_RADIUS * way(tilt))


def in_geode(tilt: float, turn: float = 0, lift: float = 0) -> Point:
    return out(GEODE, (HOLLOW - 12 - lift) * way(tilt, turn))


level = begin(PLANETS, pipe=on_garden(48, 115))
level.set_sky("space", fog=60000)
level.set_music("space")
level.set_start(out(GARDEN, (0, GARDEN_RADIUS, 0)))


def add_prop(mesh: Mesh, centre: Point, radius: float, up: Any) -> None:
    """Stand scenery on a ball, or inside one if its radius is negative."""
    level.add(stood(mesh, out(centre, abs(radius) * up), np.sign(radius) * up, yaw=500 * up[0]), solid=False)


def scattered(count: int) -> list[Any]:
    """Directions that are spread evenly."""
    return [way(math.degrees(math.acos(1 - (2 * n + 1) / count)), 137.5 * n) for n in range(count)]


def crater(up: Any) -> Mesh:
    return stood(drum(120, -30, 10, "#b4b0d8", narrowing=0.8), (MOON_RADIUS - 8) * up, up)


class Moon(library.Thing):
    """Goes round the sun, and spins as it goes."""

    collision = Mesh.sphere(MOON_RADIUS, detail=5)
    model = collision.colored("#e6e4fa") + joined(map(crater, scattered(12)))
    gravity = qs.gravity.Point(distant=MOON_RADIUS, range=750, priority=1)

    def update(self, world: qs.World) -> None:
        x, y, z = _direction(90, 270 - 0.3 * self.timer)
        self.position = SUN[0] + ORBIT * x, SUN[1] + ORBIT * y, SUN[2] + ORBIT * z
        self.yaw += 0.6


def build_sun() -> None:
    fire = Mesh.sphere(640, SUN, detail=4).flat().colored(mottled(("#ffd84e", "#ffc93d", "#ffe372")))
    rays = (stood(drum(120, 0, 260, "#ff9f3c", sides=4, narrowing=0), out(SUN, 610 * up), up) for up in scattered(22))
    level.add(joined([fire, *rays]).glowing(), solid=False)
    for radius, drop in (ORBIT, 0), (4800, 2100), (7200, 1300):
        level.add(orbit(radius).moved(out(SUN, (0, -drop, 0))), solid=False)


def orbit(radius: float) -> Mesh:
    points = [radius * way(90, turn) for turn in range(0, 361, 8)]
    return joined(props.rod(*pair, 14, BRASS, sides=3) for pair in itertools.pairwise(points)).glowing()


def build_garden() -> None:
    """A ball. The first launcher is in plain sight, and the rest is there to be run round."""
    level.add(Mesh.sphere(GARDEN_RADIUS, GARDEN, detail=8).flat().colored(mottled(GRASS)))
    for tilt in range(0, 360, 12):
        add_prop(props.flagstone(tilt).scaled((0.72, 1, 0.72)), GARDEN, GARDEN_RADIUS - 2, way(tilt, 20))
    level.add_gravity(qs.gravity.Point(GARDEN, distant=GARDEN_RADIUS, range=REACH))
    add_sign(level, on_garden(20, -40), "Down is wherever the ground is. Run right round, or step on the launcher.")
    add_coins(level, (on_garden(tilt, 20) for tilt in (14, 28, *range(98, 300, 28))))
    level.add_object(library.Launcher, on_garden(44, 20), to=out(DIE, (-200, DIE_SIDE / 2, -300)))
    for number, (tilt, turn) in enumerate(((52, -65), (62, 72), (110, 110), (125, -60), (85, -115))):
        add_prop(props.tree(BLOSSOM if number % 2 == 0 else LEAVES).scaled(0.7), GARDEN, GARDEN_RADIUS, way(tilt, turn))
    for number, up in enumerate(scattered(60)):
        if abs(up[0] - 0.36 * up[2]) > 0.22:
            add_prop(props.meadow()[number % 5], GARDEN, GARDEN_RADIUS - 6, up)


def build_die() -> None:
    """A cube. Its coins lead over an edge, to a launcher that is out of sight."""
    half = DIE_SIDE / 2
    level.add(Mesh.box(DIE_SIDE, DIE).colored(CREAM))
    level.add_gravity(qs.gravity.Cube(DIE, DIE_SIDE, range=REACH))
    corners, sides = [(-1, -1), (1, 1), (-1, 1), (1, -1)], [(-1, 0), (1, 0)]
    faces = {
        (0, 1, 0): ([*corners, (0, 0)], CORAL),
        (0, -1, 0): (corners[:2], PLUM),
        (0, 0, -1): ([*corners[:2], (0, 0)], TEAL),
        (0, 0, 1): (corners, BLUE),
        (1, 0, 0): ([(0, 0)], CORAL),
        (-1, 0, 0): (corners + sides, PLUM),
    }
    for up, (pips, color) in faces.items():
        dots = (drum(125, 0, 4, color, sides=14).moved((330 * x, half, 330 * z)) for x, z in pips)
        rim = (Mesh.box((DIE_SIDE + 6, 6, 50), (0, half, half - 22)).rotated(Y, turn) for turn in range(0, 360, 90))
        level.add(stood(joined(dots) + joined(rim).colored(GOLD), DIE, up), solid=False)
    half += 2  # A cube's field does not apply on the cube itself, and objects take their up from it.
    trail = [(50, half, -150), (250, half, -50), (470, half, 0), (half, 470, 0), (half, 260, 0)]
    add_coins(level, (out(DIE, offset) for offset in trail))
    level.add_object(library.Beetle, out(DIE, (0, 0, half)), roam=300, count=3)
    level.add_object(library.ItemBox, out(DIE, (0, -half - 280, 0)), contents=library.BlueCoin)
    level.add_object(library.Launcher, out(DIE, (half, -100, 0)), to=on_doughnut(205, 0), arc=0.3)


def build_doughnut() -> None:
    """A torus, with red coins that wind round it and through its hole."""
    level.add(Mesh.torus(DOUGHNUT_RADIUS, DOUGH, DOUGHNUT, detail=9).colored("#f0b972"))
    turns, chance = range(0, 360, 5), random.Random(4)
    icing = [
        [on_doughnut(turn, share * (88 + 13 * math.sin(math.radians(9 * turn))), 9) for turn in turns]
        for share in np.linspace(-1, 1, 11)
    ]
    level.add(skin(icing, closed=True).smooth().colored(PINK), solid=False)
    level.add_gravity(qs.gravity.Ring(DOUGHNUT, DOUGHNUT_RADIUS, distant=DOUGH, range=REACH))
    for number in range(70):
        turn, tilt = 137.5 * number, chance.uniform(-55, 55)
        sprinkle = Mesh.box((90, 24, 26)).colored((CREAM, TEAL, GOLD, PLUM)[number % 4])
        level.add(stood(sprinkle, on_doughnut(turn, tilt, 8), way(tilt, turn), yaw=chance.uniform(0, 180)), solid=False)
    add_sign(level, on_doughnut(222, -25), "Eight red coins wind round this doughnut. They bring out a star.", 140)
    add_coins(level, (on_doughnut(185 - 36 * n, 45 * n) for n in range(8)), library.RedCoin)
    level.add_object(library.RedCoinStar, on_doughnut(262, 0, 60), title=SPRINKLES_STAR, exits=False)
    level.add_object(library.Launcher, on_doughnut(335, 10), to=on_sweet(SWEET_LENGTH / 2 - 50))


def build_sweet() -> None:
    """A capsule, with rings of flame that each leave one way through."""
    body = Mesh.capsule(SWEET_RADIUS, SWEET_LENGTH, detail=5).rotated(Z, 90)
    level.add(body.colored(TEAL), at=SWEET)
    ends = (out(SWEET, (side * SWEET_LENGTH / 2, 0, 0)) for side in (-1, 1))
    level.add_gravity(qs.gravity.Segment(*ends, distant=SWEET_RADIUS, range=REACH))
    for along in range(-1000, 1001, 400):
        band = drum(SWEET_RADIUS + 6, -70, 70, CREAM, sides=20).rotated(Y, 9).smooth().rotated(Z, 90)
        level.add(band, at=out(SWEET, (along, 0, 0)), solid=False)
    for along, gap in (600, 55), (-200, -55):
        for tilt in range(gap + 45, gap + 316, 30):
            level.add_object(library.Flame, on_sweet(along, tilt), size=1.3)
    add_coins(
        level, (on_sweet(*spot) for spot in ((800, 35), (600, 55), (350, 30), (50, -30), (-200, -55), (-500, -30)))
    )
    level.add_object(library.Launcher, on_sweet(-950), to=out(BOULDER, (650, 640, 0)))


def build_boulder() -> None:
    """A lumpy mesh, which pulls toward its own surface."""
    rock = Mesh.sphere(700, detail=7).scaled((1.7, 0.95, 1)).lumpy(150, 1100, seed=5)
    paint = mottled(("#d98a62", "#cf7f5a", "#e2966c"))
    level.add(rock.colored(paint), at=BOULDER, gravity=qs.gravity.Planetoid(range=REACH))
    faces = rock.triangles
    middles, normals = faces.mean(axis=1), np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])

    def face_toward(toward: Any) -> int:
        return int(np.argmax(middles @ toward / np.linalg.norm(middles, axis=1)))

    for number, face in enumerate(map(face_toward, scattered(16)[2:])):
        prop = props.crystal(GLOW) if number % 2 else props.pebble().scaled(1.6)
        level.add(stood(prop, out(BOULDER, middles[face]), normals[face], yaw=70 * number), solid=False)
    add_coins(level, (out(BOULDER, middles[face_toward(way(tilt, 90))]) for tilt in (25, 5, -15, -35)))
    level.add_object(library.Heart, out(BOULDER, middles[face_toward(way(50, 0))]))
    level.add_object(library.Beetle, out(BOULDER, middles[face_toward(way(130, 180))]), count=3)
    launcher = out(BOULDER, middles[face_toward(way(58, 255))])
    level.add_object(library.Launcher, launcher, to=out(GEODE, GEODE_RADIUS * way(28, 15)))


def agate(at: Sequence[float], _: Sequence[float]) -> str:
    """Bands of colour to either side of the way round the inside of the geode."""
    bands = ("#b9a4f5", "#c4b1f8"), ("#8a6ee6", "#8064dc"), ("#5a48b8", "#5240a8"), ("#2f8fb8", "#2a84ad")
    return speckle(bands[min(int(abs(at[0] - GEODE[0]) / 270), 3)], at)


def build_geode() -> None:
    """A hollow ball. A pipe leads in, where gravity points outward, and the star is on the far side."""
    crust = Mesh.sphere(GEODE_RADIUS, GEODE, detail=7).flat().colored(mottled(("#7468b8", "#6c60ae", "#7d71c2")))
    lining = Mesh.sphere(HOLLOW, GEODE, detail=7).flat().inside_out()
    level.add(crust + lining.colored(agate))
    level.add_gravity(qs.gravity.Point(GEODE, distant=GEODE_RADIUS, range=REACH))
    level.add_gravity(qs.gravity.Point(GEODE, inverse=True, range=(HOLLOW + GEODE_RADIUS) / 2, priority=1))
    for number, up in enumerate(scattered(44)):
        crystal = props.crystal((GLOW, PINK, CREAM)[number % 3])
        if abs(up[0]) > 0.22:
            add_prop(crystal.scaled(1 + number % 4 / 4), GEODE, -HOLLOW, up)
        if number % 2 and up[1] < 0.9:
            add_prop(crystal.scaled(1.5), GEODE, GEODE_RADIUS - 15, up)

    top = out(GEODE, (0, GEODE_RADIUS - 8, 0))
    add_sign(
        level, out(GEODE, (GEODE_RADIUS - 8) * way(16, 60)), "This world is hollow. Stand on the pipe to go in.", 0
    )
    level.add_object(library.Pipe, top, to="inside")
    level.add_entrance("outside", top, yaw=130)
    level.add_object(library.Pipe, in_geode(180), to="outside")
    level.add_entrance("inside", in_geode(180))
    add_coins(level, (in_geode(tilt) for tilt in range(150, 10, -20)))
    level.add_object(library.Star, in_geode(4, lift=60), title=GEODE_STAR, exits=False)
    add_coins(level, (in_geode(tilt, 180) for tilt in range(30, 160, 30)))
    launcher = out(GEODE, (GEODE_RADIUS - 8) * way(36, 130))
    level.add_object(library.Launcher, launcher, to=out(MOON, (0, MOON_RADIUS, 0)), onto="moon")


def build_moon() -> None:
    level.add_object(Moon, MOON, name="moon")
    level.add_object(library.Star, out(MOON, (0, -MOON_RADIUS - 60, 0)), title=MOON_STAR, host="moon")
    for tilt in (45, 80, 115, 150):
        level.add_object(library.Coin, out(MOON, MOON_RADIUS * way(tilt, 90)), host="moon")


build_sun()
build_garden()
build_die()
build_doughnut()
build_sweet()
build_boulder()
build_geode()
build_moon()
