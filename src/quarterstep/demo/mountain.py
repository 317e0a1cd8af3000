"""Mount Whirligig, under classic rules: an island with a lagoon, quicksand, a windy climb and a slide back down."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.demo import props
from quarterstep.demo.courses import MOUNTAIN, add_coins, add_sign, add_trail, begin
from quarterstep.demo.land import (
    Point,
    Spot,
    add_block,
    add_boardwalk,
    add_crag,
    add_mesa,
    add_solid,
    curve,
    mesh_of,
    outline,
    skin,
    swept,
)
from quarterstep.demo.palette import (
    ALP,
    AUTUMN,
    BLUE,
    CORAL,
    CREAM,
    DUNE,
    GOLD,
    GRASS,
    INK,
    LAWN,
    PINK,
    SAND,
    SNOWFIELD,
    TEAL,
    WOOD,
    speckle,
)
from quarterstep.demo.props import X, Z, drum, joined, plant, stood, strew

MEADOW, SEA_BED, QUICKSAND = 120, -900, 50  # Heights. The sea is at 0.
KNOLL = 0, 620, -6400
LAGOON, SANDS = (3700, -4300), (-3100, -3900)
SUMMIT = 0, 2700, 2500
JETTY = 3250, 200, -2700
TOWER = -4600, 1600


def round_the_tower(eighths: int) -> Point:
    turn = eighths * math.tau / 8
    return TOWER[0] - 1150 * math.sin(turn), 2190 - 82 * eighths, TOWER[1] + 1150 * math.cos(turn)


SLIDE = [
    (-1150, 2704, 2440),
    (-2300, 2420, 2650),
    (-3500, 2290, 2750),
    *map(round_the_tower, range(11)),
    (-5200, 1260, 300),
    (-4000, 1140, -900),
    (-2600, 1020, -2000),
    (-1200, 910, -2650),
    (200, 790, -2900),
    (1500, 520, -2800),
    (2600, 240, -2700),
]
RACE_TICKS = 12 * 30
SANDS_STAR, LAGOON_STAR, SUMMIT_STAR, RACE_STAR = MOUNTAIN.stars

level = begin(MOUNTAIN, pipe=(600, KNOLL[1] - 5, -6300), rules="classic", bounds=8192)
level.set_sky("day", sun=(0.36, 0.8, -0.48), fog=30000)
level.set_music("meadow")
level.set_start(KNOLL)


class Sails(library.Thing):
    sail = Mesh.box((26, 470, 20), (0, 235, 0)).colored(WOOD) + Mesh.box((150, 350, 8), (80, 285, 0)).colored(CREAM)
    sail += Mesh.box((152, 70, 12), (80, 390, 0)).colored(CORAL)
    model = joined([*map(sail.rotated, [Z] * 4, range(0, 360, 90)), drum(50, -40, 40, GOLD).rotated(X, 90)])

    def update(self, world: qs.World) -> None:
        self.rotation = 0, self.yaw, 1.5 * world.tick % 360


class Finish(library.Thing):
    """Reads the race clock once the jetty has stopped it, and brings out the star for a fast enough run."""

    reading = qs.field(0)
    judged = qs.field(0)

    def update(self, world: qs.World) -> None:
        stopped, self.reading = world.race_ticks == self.reading, world.race_ticks
        if self.action and self.timer == 120:
            self.action = 0
            world.emit("say", self.position, "")
        if stopped and self.reading != self.judged and self.distance_to(world.player.position) < 900:
            self.judged, self.action = self.reading, 1
            self._judge(world)

    def _judge(self, world: qs.World) -> None:
        verdict = f"The star needs {RACE_TICKS // 30}. The launcher goes back up; hold {{forward}} to slide faster."
        if self.reading <= RACE_TICKS:
            verdict = "That wins the star!"
            star = world.object("race star")
            if isinstance(star, library.Star) and star.hidden:
                star.reveal(world)
        world.emit("say", self.position, f"{self.reading / 30:.1f} seconds. {verdict}")


def _within(x: float, z: float, centre: Spot, inner: float, outer: float) -> float:
    """1 inside a circle, easing to 0 at a wider one."""
    share = min(max((outer - math.dist((x, z), centre)) / (outer - inner), 0), 1)
    return share * share * (3 - 2 * share)


def height(x: float, z: float) -> int:
    bays = 220 * math.sin(5 * math.atan2(x, z) + 1)
    land = max(_within(x, z, (0, 1300), 3800 + bays, 6400 + bays), _within(x, z, (-1100, -3700), 3300, 5000))
    y = SEA_BED + (MEADOW - SEA_BED) * land
    y += (KNOLL[1] - y) * _within(x, z, (0, -6550), 750, 2400)
    y += (MEADOW + 170 - y) * _within(x, z, SANDS, 1700, 2300) * land
    y += (QUICKSAND - y) * _within(x, z, SANDS, 1300, 1850)
    y += (MEADOW - y) * _within(x, z, (3200, -3900), 2100, 3300)
    return round(y + (SEA_BED + 100 - y) * _within(x, z, LAGOON, 500, 1750))


def on_ground(x: float, z: float) -> Point:
    return x, height(x, z), z


def ground_color(at: Sequence[float], _: Sequence[float]) -> str:
    x, y, z = at
    if y < -90 and math.dist((x, z), LAGOON) > 1700:
        return "#8fd6c4" if y > -330 else "#58b4c4" if y > -640 else "#3f94c4"
    return speckle(SAND if y < 85 or math.dist((x, z), SANDS) < 2150 else GRASS, at)


def build_island() -> None:
    chance, steps = np.random.default_rng(3), np.linspace(-8190, 8190, 47)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    grid[1:-1, 1:-1] += chance.uniform(-90, 90, (45, 45, 2))
    faces = defaultdict(list)
    for triangle in skin([[on_ground(x, z) for x, z in row] for row in np.round(grid).tolist()]).triangles:
        heights = set(triangle[:, 1])
        faces["quicksand" if heights == {QUICKSAND} else "deep" if max(heights) < SEA_BED + 80 else "land"].append(
            triangle
        )
    level.add(mesh_of(faces["land"]).colored(ground_color).one_sided())
    level.add(mesh_of(faces["quicksand"]).colored("#d9a45c"), surface="deep_quicksand")
    level.add(mesh_of(faces["deep"]), visible=False)
    level.add(Mesh.terrain([[SEA_BED] * 2] * 2, (64000, 64000)).colored("#3f94c4"), solid=False)
    level.add_water((0, -500, 0), size=(64000, 1000, 64000))
    for x, z in outline((0, 0), 7900, sides=14, wobble=0):
        buoy = drum(80, -30, 50, CREAM, sides=5) + drum(70, 50, 220, CORAL, sides=5, narrowing=0)
        level.add(buoy, at=(x, 0, z), solid=False)


def build_meadow() -> None:
    add_sign(level, on_ground(-330, -5950), "Four stars are on this island. The coins lead to the windmill.", 165)
    add_coins(level, (on_ground(x, z) for x, _, z in curve([(0, 0, -5700), (150, 0, -4300), (0, 0, -2800)], 3)))
    level.add(props.paving([(0, MEADOW, -3900), (-60, MEADOW, -3200), (0, MEADOW, -2600)], 3), solid=False)
    plant(
        level, props.tree(), *(on_ground(*spot) for spot in ((1350, -1700), (-2100, -600), (3300, 200), (-2900, -900)))
    )
    plant(level, props.tree(AUTUMN), *(on_ground(*spot) for spot in ((-1000, -1700), (2700, -900), (3500, 3000))))
    strew(level, props.meadow(), (100, MEADOW, -3200), 950, 22)
    strew(level, props.meadow(), (0, KNOLL[1], -6500), 620, 10)
    level.add_object(library.Beetle, (600, MEADOW, -2300), roam=400)
    level.add_object(library.Bomb, (-1700, MEADOW, -1300), roam=300)
    level.add_object(library.StrongBox, (-1700, MEADOW, -500), contents=library.BlueCoin, count=3)


def build_sands() -> None:
    add_sign(level, on_ground(-1000, -4350), "Quicksand! Keep to the stones. If you sink, jump, and keep jumping.", 100)
    stones = (-1950, 250, -4000), (-2550, 330, -4450), (-3300, 410, -4600), (-3850, 500, -4050)
    for at in stones:
        add_mesa(level, at, 235, 0, DUNE)
    add_coins(level, stones)
    add_mesa(level, (-3400, 640, -3350), 340, 0, DUNE)
    level.add_object(library.Star, (-3400, 700, -3350), title=SANDS_STAR, exits=False)
    level.add_object(library.Launcher, (-3230, 640, -3150), to=(-500, MEADOW, -3800), size=0.8)
    for spot in (-1350, -5000), (-4700, -2700), (-2500, -2050):
        level.add_object(library.Palm, on_ground(*spot), yaw=spot[0], size=1.2)


def build_lagoon() -> None:
    x, z = LAGOON
    add_sign(level, on_ground(1700, -3850), "Something glints down there. {jump} swims, and {forward} dives.", 270)
    add_trail(level, [(2500, -130, -4200), (3000, -400, -4260), (3400, -620, -4300)], 2)
    level.add_object(library.Star, (x, SEA_BED + 170, z), title=LAGOON_STAR, exits=False)
    for number, spot in enumerate([*outline(LAGOON, 420, sides=5), *outline(LAGOON, 850, sides=8)]):
        level.add(stood(props.coral((PINK, GOLD, CORAL)[number % 3]), on_ground(*spot), yaw=50 * number), solid=False)
    for spot in (1800, -4900), (4900, -2800), (4200, -2250):
        level.add_object(library.Palm, on_ground(*spot), yaw=spot[1], size=1.2)


def build_climb() -> None:
    """The way winds once round the mountain, above a broad ledge that catches a fall."""
    add_boardwalk(level, [(0, MEADOW, -2450), (0, 480, -1350), (0, 480, -1050)], 460, MEADOW)
    for at, radius in ((0, 480, -250), 1080), ((1500, 660, 400), 950), ((2350, 840, 1650), 850):
        add_mesa(level, at, radius, 0, LAWN)
        strew(level, props.meadow(), at, radius * 0.5, 5)
    add_trail(level, [(0, 240, -2100), (0, 490, -1350)], 2)
    add_coins(level, [(150, 480, -800), (450, 480, -400), (850, 720, -50), (1400, 660, 350), (1850, 900, 950)])
    level.add_object(library.Beetle, (1750, 660, 200), roam=300)
    plant(level, props.tree(), (-700, 480, -300), (-2450, 760, 300))

    for at, radius in ((-2300, 760, 400), 750), ((-2500, 1000, 3200), 700), ((-1150, 950, 450), 560):
        add_mesa(level, at, radius, 0, ALP)
    add_mesa(level, (-150, 1150, 2550), 1950, 0, ALP)
    add_boardwalk(level, [(2500, 840, 1900), (2370, 1250, 2950), (2310, 1250, 3450)], 420, MEADOW)
    add_mesa(level, (1900, 1250, 3900), 850, 0, ALP)
    steps = (950, 1400, 4650), (130, 1550, 4900)
    for at in steps:
        add_mesa(level, at, 320, 0, ALP)
    add_mesa(level, (-1100, 1700, 4550), 750, 0, ALP)
    add_coins(level, [(2440, 1040, 2400), (2200, 1250, 3600), (1650, 1250, 4200), *steps, (-650, 1700, 4750)])
    level.add_object(library.Heart, (-1100, 1700, 4950))
    plant(level, props.pine(), (-2700, 1000, 3300), (-2250, 760, 100), (1500, 1150, 2900), (-1250, 950, 250))

    add_sign(level, (-1000, 1700, 4150), "A gale blows across this bridge. Lean into it.", 40)
    add_boardwalk(
        level,
        [(-1450, 1700, 4100), (-1500, 1700, 3850), (-1800, 1900, 2350), (-1850, 1900, 2100)],
        440,
        1150,
        surface="horizontal_wind",
        flow=(1, 0, 0),
    )
    add_trail(level, [(-1540, 1730, 3650), (-1760, 1875, 2550)], 3)
    stairs = ((-1800, 1900, 1650), 620), ((-950, 2100, 1150), 520), ((-100, 2300, 1000), 480), ((750, 2500, 1400), 500)
    for at, radius in stairs:
        add_mesa(level, at, radius, 450 if at[1] > 2000 else 0, SNOWFIELD if at[1] > 2000 else ALP)
    add_coins(level, (at for at, _ in stairs))


def build_summit() -> None:
    x, y, z = SUMMIT
    add_mesa(level, SUMMIT, 1050, 1100, SNOWFIELD)
    for at, radius in ((1230, 2400, 3550), 420), ((200, 2850, 3750), 520), ((1400, 1750, 2250), 380):
        add_crag(level, at, radius, 1100, SNOWFIELD)
    plant(level, props.pine(snowy=True), (700, y, 2450), (-2150, 1900, 1400))
    mill = drum(270, 0, 620, CREAM, narrowing=0.7) + drum(250, 620, 860, CORAL, narrowing=0)
    mill += drum(285, 0, 70, BLUE) + Mesh.box((130, 210, 60), (0, 105, -235)).colored(BLUE)
    mill += drum(40, 0, 20, INK).rotated(X, -90).moved((0, 380, -205))
    level.add(mill, at=(x, y, z + 350), solid=False)
    add_block(level, outline((x, z + 350), 260, wobble=0), y, y + 620)
    level.add_object(Sails, (x, y + 680, z + 60), yaw=180)
    level.add_object(library.Star, (x, y + 60, z - 400), title=SUMMIT_STAR, exits=False)


def build_chute() -> None:
    """The slide itself, which is banked so that it carries the character round its bends."""
    path = np.concatenate([[(-640, 2704, 2330)], curve(SLIDE, 4)])
    ways = np.gradient(path, axis=0)
    bends = np.gradient(np.unwrap(np.arctan2(ways[:, 0], ways[:, 2]))) / np.linalg.norm(ways, axis=1)
    banks = np.convolve(np.clip(-520 * bends, -0.45, 0.45), np.ones(5) / 5, "same")
    banks[:3] = banks[-2:] = 0

    def along(*section: Spot) -> Any:
        return swept(path, section, banks)

    floor = along((-300, 80), (-150, 0), (150, 0), (300, 80))
    add_solid(level, skin(floor[:2]), surface="timer_start")
    add_solid(level, skin(floor[1:]), surface="very_slippery")
    add_solid(level, skin(along((-300, 330), (-300, 0))[2:]) + skin(along((300, 0), (300, 330))[2:]))
    hull = along((350, 80), (190, -50), (-190, -50), (-350, 80))
    for number in range(0, len(path) - 1, 2):
        above, below = ((CORAL, "#dd5f38"), ("#f3e6cf", "#ddd3c8"))[number // 2 % 2]
        piece = slice(number, number + 3)
        level.add(
            (skin(floor[piece]).colored(above) + skin(hull[piece]).colored(below).glowing()).one_sided(), solid=False
        )
    for side in (-325, 325):
        rail = along((side - 25, 80), (side, 150), (side + 25, 80))
        level.add(skin(rail).colored(TEAL).one_sided(), solid=False)
    add_coins(level, along((0, 10))[5::4, 0])


def build_race() -> None:
    """What holds the slide up, and its start and finish."""
    for x, y, z in SLIDE[-7:-3]:
        level.add(drum(45, -300, y - 40, CREAM, sides=6), at=(x, 0, z), solid=False)
    for x, y, z in SLIDE[3:14]:
        level.add(props.rod((TOWER[0], y - 300, TOWER[1]), (x, y - 60, z), 30, CREAM), solid=False)
    stripes = (drum(330, y, y + 400, (CREAM, TEAL)[y // 400 % 2]) for y in range(-800, 2400, 400))
    level.add(joined([*stripes, drum(440, 2400, 2900, CORAL, narrowing=0)]), at=(TOWER[0], 0, TOWER[1]), solid=False)
    add_block(level, outline(TOWER, 320, wobble=0), SEA_BED, 2400)

    top, x, z = SUMMIT[1], JETTY[0], JETTY[2]
    add_sign(level, (-560, top, 1950), f"Slide to the jetty in {RACE_TICKS // 30} seconds for a star.", 100)
    level.add(props.bunting((-800, top, 2010), (-880, top, 2780), 600), solid=False)
    add_mesa(level, JETTY, 760, -300, DUNE, surface="timer_end")
    level.add(props.bunting((x - 520, JETTY[1], z - 400), (x - 520, JETTY[1], z + 400), 640), solid=False)
    level.add_object(Finish, JETTY)
    level.add_object(library.Star, (x + 250, JETTY[1] + 60, z - 250), name="race star", title=RACE_STAR, channel="race")
    level.add_object(library.Launcher, (x + 150, JETTY[1], z + 500), to=(200, top, 1900), pace=90, arc=0.5)


def build_distance() -> None:
    for number, at in enumerate(((7000, 2600, 9000), (-7500, 2000, 7000), (-9000, 1500, -6000), (10000, 1700, -2000))):
        level.add(stood(props.cloud(number % 3).scaled(2), at, yaw=40 * number), solid=False)


build_island()
build_meadow()
build_sands()
build_lagoon()
build_climb()
build_summit()
build_chute()
build_race()
build_distance()
