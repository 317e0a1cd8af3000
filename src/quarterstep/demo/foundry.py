"""Topsy Foundry: a straight run over lava, on which down is in turn the floor, the roof and a wall."""

import numpy as np

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.demo import props
from quarterstep.demo.courses import FOUNDRY, add_coins, add_sign, add_trail, begin
from quarterstep.demo.land import Point, add_crag, add_mesa, mesh_of
from quarterstep.demo.palette import BRASS, CINDER, GLOW, GOLD, INK, IRON, LAVA, PLUM, TEAL
from quarterstep.demo.props import X, Y, Z, drum, joined, stood

SEA, ROOF = -250, 1000  # The heights of the lava, and of the roofs that are walked on.
CLOCK_STAR, FURNACE_STAR = FOUNDRY.stars
PLATE = "#8f9bc4"

level = begin(FOUNDRY, pipe=(560, 0, -250), terrain="stone")
level.set_sky("lava", sun=(0.45, 0.7, -0.55), fog=20000)
level.set_music("lava")
level.set_start((0, 0, -200))
level.add_gravity(qs.gravity.Parallel())

Cog = library.TurningPlatform.of(props.gear(520, 90, BRASS, teeth=12), collision=Mesh.cylinder(490, 90, (0, -45, 0)))


class Wheel(library.Thing):
    """A cog that only turns, for show."""

    rate = qs.field(0.6)
    model = props.gear(500, 80, BRASS).rotated(X, 90)

    def update(self, world: qs.World) -> None:
        self.rotation = 0, self.yaw, self.rate * world.tick % 360


class Arrows(library.Thing):
    """Chevrons that drift the way that things fall here, which is along its own y."""

    GAP = 250
    chevron = mesh_of([[(0, 70, 0), (side * 90, -20, 0), (0, 20, 0)] for side in (-1, 1)]).colored(GLOW).glowing()
    model = joined(map((chevron + chevron.rotated(Y, 90)).moved, [(0, rise, 0) for rise in range(0, 1000, GAP)]))
    roll = qs.field(0.0)

    def update(self, world: qs.World) -> None:
        self.position = self.home
        self.rotation = 0, 0, self.roll
        self.move(up=8 * world.tick % self.GAP)


class Flipper(library.TimedSwitch):
    """Turns gravity over, in the bay beside it, for as long as it is on."""

    ticks, channel = 210, "flip"

    def on_press(self, world: qs.World) -> None:
        super().on_press(world)
        world.gravity.switch("bay", True)

    def on_release(self, world: qs.World) -> None:
        super().on_release(world)
        world.gravity.switch("bay", False)


def add_deck(centre: Point, size: Point, up: Point = Y, color: str = "") -> None:
    """Add an iron slab with a brass rim. `centre` is on the face that is walked on, and `size` is as if it faced up."""
    width, thickness, length = size
    slab = Mesh.box(size, (0, -thickness / 2, 0))
    level.add(_turned(slab, up).colored(PLATE, chequer=True), at=centre)
    if color:  # The sun does not reach a roof's underside, so its tiles shine.
        tiles = Mesh.terrain([[3] * 2] * 2, (width, length)).colored(color, chequer=True).glowing()
        level.add(_turned(tiles, up), at=centre, solid=False)
    rims = [Mesh.box((50, 70, length + 20), (side * (width / 2 - 15), -30, 0)) for side in (-1, 1)]
    rims += [Mesh.box((width - 80, 70, 50), (0, -30, side * (length / 2 - 15))) for side in (-1, 1)]
    level.add(_turned(joined(rims), up).colored(GOLD), at=centre, solid=False)


def _turned(mesh: Mesh, up: Point) -> Mesh:
    return mesh.rotated(Z, -np.degrees(np.arctan2(up[0], up[1])))


def add_pillar(x: float, z: float, top: float) -> None:
    shaft = drum(90, SEA, top, IRON, sides=6) + drum(130, SEA, SEA + 160, INK, sides=6)
    level.add(shaft + drum(115, top - 200, top + 20, BRASS, sides=6), at=(x, 0, z), solid=False)


def build_sea() -> None:
    level.add(Mesh.terrain([[SEA] * 2] * 2, (50000, 50000), (0, 0, 6000)).colored(LAVA), surface="lava", solid=False)
    level.add(Mesh.terrain([[SEA] * 2] * 2, (14000, 25000), (0, 0, 8000)), surface="lava", visible=False)
    for number, z in enumerate(range(-1500, 17000, 1900)):
        x = (-1) ** number * (3600 + 700 * (number % 3))
        add_crag(level, (x, 200 + 350 * (number % 4), z), 600 + 130 * (number % 3), SEA - 50, CINDER)


def build_approach() -> None:
    """Plain jumps, then a ferry."""
    add_mesa(level, (0, 0, -200), 850, SEA - 50, CINDER)
    add_sign(level, (-330, 0, 250), "Lava burns, and coins heal. Blue arrows show which way you will fall.", 165)
    stones = (130, 30, 1100), (-200, 90, 1800)
    for at in stones:
        add_mesa(level, at, 290, SEA - 50, CINDER)
    add_coins(level, [(30, 0, 400), *stones])
    level.add_object(library.SlidingPlatform, (-450, 90, 2550), to=(450, 90, 2550), size=1.2, pace=7)
    for at in (-660, 0, 100), (400, 0, 430), (500, 90, 7100), (-700, 220, 15800), (680, 220, 15700):
        level.add(stood(props.crystal(GLOW), at, yaw=at[0]), solid=False)


def build_roof() -> None:
    """The floor ends, and the way goes on overhead, where lava runs in gutters."""
    add_deck((0, 90, 3550), (900, 340, 1000))
    add_sign(level, (300, 90, 3300), "Walk into the arrows.")
    level.add_gravity(qs.gravity.Parallel((0, -1, 0), centre=(0, 500, 5350), size=(900, 1100, 3300), priority=1))
    for z in (3950, 5350, 6750):
        add_deck((0, ROOF, z), (1000, 120, 1000), (0, -1, 0), TEAL)
        for x in (-580, 580):
            add_pillar(x, z, ROOF + 120)
    for z in (4650, 6050):
        level.add(Mesh.box((1000, 80, 400), (0, ROOF + 80, z)).colored(LAVA), surface="lava")
    for x in (-300, 300):
        level.add_object(Arrows, (x, -100, 3800))
    add_trail(level, [(0, ROOF, 4250), (0, ROOF - 200, 4650), (0, ROOF, 5050)], 2)
    add_trail(level, [(0, ROOF, 5650), (0, ROOF - 200, 6050), (0, ROOF, 6450)], 2)
    add_coins(level, [(0, ROOF, 6850)])


def build_bay() -> None:
    """An island to rest on, with a switch that turns a side bay over for a few seconds."""
    add_mesa(level, (0, 90, 7600), 900, SEA - 50, CINDER)
    level.add_object(library.Heart, (350, 90, 7700))
    add_sign(level, (-330, 90, 8050), "This switch turns gravity over for seven seconds. Be quick!", 150)
    level.add_object(Flipper, (-560, 90, 7650), size=1.2)
    level.add_object(Arrows, (-560, 0, 7650), channel="flip")
    bay = qs.gravity.Parallel(
        (0, -1, 0), centre=(-1650, 550, 7650), size=(2700, 1000, 700), priority=1, name="bay", active=False
    )
    level.add_gravity(bay)
    for x, width in (-850, 1200), (-2450, 1200):
        add_deck((x, ROOF, 7650), (width, 120, 760), (0, -1, 0), PLUM)
    level.add(Mesh.box((400, 80, 760), (-1650, ROOF + 80, 7650)).colored(LAVA), surface="lava")
    for z in (7200, 8100):
        add_pillar(-2450, z, ROOF + 120)
    add_coins(level, [(-1100, ROOF - 170, 7650), (-1650, ROOF - 320, 7650), (-2200, ROOF - 170, 7650)])
    level.add_object(library.Star, (-2700, ROOF - 200, 7650), title=CLOCK_STAR, exits=False, channel="flip")
    add_mesa(level, (-2650, 90, 7650), 600, SEA - 50, CINDER)
    level.add_object(library.Launcher, (-2350, 90, 7900), to=(0, 90, 7900), arc=0.15)


def build_wall() -> None:
    """Down is sideways, between jets of flame."""
    add_deck((0, 90, 8800), (700, 340, 800))
    level.add_gravity(qs.gravity.Parallel((-1, 0, 0), centre=(150, 550, 10150), size=(1100, 1000, 2500), priority=1))
    add_deck((600, 520, 10200), (1100, 120, 2900), (-1, 0, 0), "#5b8fd9")
    for z in (9300, 11100):
        add_pillar(790, z, 1150)
    for y in (230, 480):
        level.add_object(Arrows, (-500, y, 9000), roll=-90)
    for z, phase in (9900, 0), (10600, 50):
        level.add_object(library.Flamethrower, (600, 1000, z), yaw=270, reach=800, burns=45, rests=55, phase=phase)
    add_trail(level, [(600, 330, 9450), (600, 500, 10250), (600, 500, 11200)], 2)


def build_furnace() -> None:
    """A cog and two stones that fall lead to the last star."""
    add_deck((250, 0, 11850), (1100, 250, 1100))
    level.add_object(Cog, (0, 40, 13050), rate=1.2)
    level.add(drum(110, SEA, 0, IRON), at=(0, 0, 13050), solid=False)
    stones = (-150, 100, 14000), (150, 160, 14700)
    for at in stones:
        level.add_object(library.FallingPlatform, at, size=1.1)
    add_coins(level, [(0, 45, 13050), *stones])
    add_mesa(level, (0, 220, 16100), 1000, SEA - 50, CINDER)
    level.add_object(library.Star, (0, 280, 15750), title=FURNACE_STAR)

    at = 0, 220, 16700
    body = drum(640, 0, 900, IRON, sides=10, narrowing=0.85) + drum(544, 900, 1300, INK, sides=10, narrowing=0.45)
    level.add(body + drum(230, 1300, 2200, IRON, sides=10), at=at)
    hoops = (drum(radius, y, y + 70, BRASS, sides=10) for radius, y in ((650, 0), (570, 850), (270, 1290), (270, 2140)))
    door = drum(300, 0, 60, "#e8402a", sides=12).glowing().moved((0, 20, 0)) + drum(360, 0, 60, BRASS, sides=12)
    door += joined(Mesh.box((36, 30, 600 - abs(x) * 0.7), (x, 90, 0)).colored(INK) for x in range(-200, 201, 100))
    level.add(joined([*hoops, door.rotated(X, -90).moved((0, 400, -570))]), at=at, solid=False)
    level.add_object(library.Flame, (0, 2350, 16700), size=7)
    for x, y, size, rate in (-950, 900, 1.3, 0.5), (900, 700, 1, -0.65), (1250, 1380, 0.7, 0.93):
        level.add_object(Wheel, (x, y, 16900), size=size, rate=rate)


build_sea()
build_approach()
build_roof()
build_bay()
build_wall()
build_furnace()
