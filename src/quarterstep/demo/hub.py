"""Lantern Isle, where the game begins: three paintings, signs that teach the moves, and a lighthouse to climb."""

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.demo import props
from quarterstep.demo.courses import (
    FOUNDRY,
    HUB,
    HUB_STAR,
    MOUNTAIN,
    PLANETS,
    SAVE,
    STARS,
    add_coins,
    add_sign,
    add_trail,
)
from quarterstep.demo.gallery import add_painting
from quarterstep.demo.land import add_isle, add_mesa, add_solid
from quarterstep.demo.palette import AUTUMN, BLOSSOM, BLUE, CORAL, CREAM, GOLD, INK, PLUM, TEAL
from quarterstep.demo.props import X, Y, drum, joined, plant, stood, strew
from quarterstep.demo.screens import add_screens

level = qs.Level(HUB)
level.keep_progress(SAVE)
level.set_sky("day", sun=(-0.2, 0.7, -0.68), fog=26000)
level.set_music("hub")
level.set_start((0, 200, -2350))
add_screens(level)

TOWER = 250, 700, 3500  # The foot of the lighthouse.
TOWER_HEIGHT = 760


def stars_missing(world: qs.World) -> int:
    won = world.progress.get("stars", ())
    return len([title for title in STARS if title not in won])


class Beacon(library.Thing):
    """The lighthouse's lamp, which is lit by the last star. The ending follows, once."""

    beam = drum(20, 0, 3000, "#fff2b066", narrowing=14).rotated(X, 90)
    model = (Mesh.sphere(125, detail=3).colored("#fff6c4") + beam + beam.rotated(Y, 180)).glowing()

    def update(self, world: qs.World) -> None:
        self.yaw += 1.5
        self.visible = not stars_missing(world)
        if self.visible and "ended" not in world.progress:
            if self.action == 0:
                self.action = 1  # This starts its timer, which leaves time to see the light.
            elif self.timer == 120:
                world.progress["ended"] = True
                world.show_screen("ending")


class Welcome(library.Sign):
    """Tells how many stars are still to be found."""

    reach = 480.0

    def update(self, world: qs.World) -> None:
        if not self.action and self.distance_to(world.player.position) < self.reach:  # It is about to be read.
            self.write(stars_missing(world))
        super().update(world)

    def write(self, missing: int) -> None:
        self.text = "The lamp is lit! Thank you for playing. Now make a game of your own: quarterstep new FOLDER"
        if missing:
            wanted = f"{missing} stars" if missing > 1 else "one more star"
            self.text = f"The lighthouse needs {wanted}. Run with {{move}}, and jump into a painting with {{jump}}."


def build_lawn() -> None:
    add_isle(level, (0, 0, 0), 2250)
    add_isle(level, (0, 200, -2450), 800)
    add_mesa(level, (0, 100, -1850), 560, -40)
    level.add_object(Welcome, (330, 200, -2080), yaw=200)
    level.add(props.paving([(0, 0, -1150), (30, 0, -500), (0, 0, 300), (-80, 0, 1200)], 3), solid=False)
    level.add(props.paving([(230, 0, -380), (480, 0, -200), (680, 0, 30)], 1), solid=False)
    add_trail(level, [(0, 100, -1500), (40, 0, -900), (330, 0, -330), (690, 40, 130)], 2)
    add_painting(level, 0, MOUNTAIN, (850, 0, 480), 205, TEAL)
    add_sign(level, (-300, 0, -900), "Look around with {camera}. {centre} puts the camera behind you.", 165)

    add_sign(level, (1050, 0, -1150), "{attack} punches. In the air, {crouch} pounds the ground.", 230)
    for at in (1400, 0, -1050), (1480, 0, -830):
        level.add_object(library.Box, at, yaw=20, contents=library.Coin, count=3, size=0.8)

    level.add_level("playground", playground)
    level.add_object(library.Pipe, (-1350, 0, -1050), to=("playground", ""))
    level.add_entrance("playground", (-1350, 0, -1050), yaw=70)
    add_sign(level, (-1050, 0, -1300), "This pipe leads to the playground, which has every kind of surface.", 140)

    plant(level, props.tree(BLOSSOM), (-1400, 0, -1550), (-900, 0, 1750))
    plant(level, props.tree(), (-1950, 0, -350), (1750, 0, -1250), (1100, 0, 1500))
    strew(level, props.meadow(), (0, 0, -750), 1050, 30)
    strew(level, props.meadow(), (-200, 0, 700), 520, 8)
    strew(level, props.meadow(), (1600, 0, -250), 480, 8)
    strew(level, props.meadow(), (0, 200, -2450), 680, 12)
    for at in (330, 0, 800), (-560, 0, -1400), (600, 0, -1420), (-1700, 0, -800):
        level.add(stood(props.bush(), at, yaw=at[0]), solid=False)


def playground() -> qs.Level:
    """The playground, with a way back."""
    made = qs.load("playground")
    made.add_object(library.Pipe, (-500, 0, -100), to=(HUB, "playground"))
    made.add_label("Lantern Isle", (-500, 300, -100))
    return made


def build_terrace() -> None:
    """Two easy jumps lead up to the second painting."""
    add_mesa(level, (-800, 160, -100), 340, -40)
    add_isle(level, (-1600, 330, 750), 900)
    add_coins(level, [(-330, 0, -500), (-560, 200, -320), (-800, 160, -100), (-1000, 370, 100), (-1250, 330, 350)])
    add_painting(level, 1, PLANETS, (-1700, 330, 1000), 150, PLUM)
    strew(level, props.meadow(), (-1600, 330, 750), 780, 12)


def build_outpost() -> None:
    """The third painting is a long jump away."""
    add_isle(level, (3300, -60, 2000), 900)
    add_sign(level, (1900, 0, 150), "Long jump: run, press {crouch}, then {jump}. If you fall, hold {rewind}.", 215)
    add_trail(level, [(1850, 0, 520), (2380, 190, 1060), (2900, -40, 1590)], 2)
    add_painting(level, 2, FOUNDRY, (3550, -60, 2200), 232, CORAL)
    plant(level, props.tree(AUTUMN), (3000, -60, 2650), (3800, -60, 1500))
    strew(level, props.meadow(), (3300, -60, 2000), 760, 10)


def build_lighthouse() -> None:
    """A double jump, a backflip and wall kicks lead to a star."""
    add_mesa(level, (-150, 300, 2050), 680, -300, root=500)
    add_mesa(level, (-150, 700, 3350), 1000, -100, root=1500)
    add_sign(
        level, (-380, 0, 1080), "Jump again just as you land to go higher. At a run, a third jump is higher still."
    )
    add_sign(level, (200, 300, 2000), "Backflip: stand with your back to the cliff, hold {crouch} and press {jump}.")
    add_sign(level, (-600, 700, 2850), "Wall kick: jump at a wall, and press {jump} again as you hit it.")
    add_trail(level, [(-100, 150, 1250), (-120, 400, 1550)], 1)
    add_trail(level, [(-230, 900, 3500), (-230, 1350, 3500)], 2)
    level.add(props.bunting((-750, 0, 1300), (480, 0, 1300), 620), solid=False)

    band = TOWER_HEIGHT / 4
    tower = joined(
        Mesh.box((560, band, 560), (0, band * (n + 0.5), 0)).colored((CREAM, CORAL)[n % 2]) for n in range(4)
    )
    lantern = drum(170, 0, 60, BLUE) + drum(95, 60, 260, INK) + drum(220, 260, 430, CORAL, narrowing=0)
    add_solid(level, (tower + lantern.moved((0, TOWER_HEIGHT, 0))).moved(TOWER))
    bars = (drum(12, 60, 260, CREAM, sides=4).moved((150, 0, 0)).rotated(Y, 45 * n) for n in range(8))
    lantern = joined([lantern, *bars, Mesh.sphere(34, (0, 445, 0), detail=1).colored(GOLD)])
    trim = Mesh.box((600, 40, 600), (0, TOWER_HEIGHT - 18, 0)) + Mesh.box((130, 200, 20), (0, 100, -280))
    windows = (drum(45, 0, 20, INK).rotated(X, -90).moved((0, band * n, -275)) for n in (1.5, 2.5))
    level.add(joined([tower, trim.colored(BLUE), *windows, lantern.moved((0, TOWER_HEIGHT, 0))]), at=TOWER, solid=False)
    level.add_object(Beacon, (TOWER[0], TOWER[1] + TOWER_HEIGHT + 160, TOWER[2]))

    for number in range(4):
        course = Mesh.box((400, band, 560), (-630, TOWER[1] + band * (number + 0.5), TOWER[2]))
        level.add(course.colored((CREAM, TEAL)[number % 2]))
    level.add(Mesh.box((440, 40, 600), (-630, TOWER[1] + TOWER_HEIGHT - 18, TOWER[2])).colored(BLUE), solid=False)
    level.add_object(library.Star, (-630, TOWER[1] + TOWER_HEIGHT + 60, TOWER[2]), title=HUB_STAR)


def build_distance() -> None:
    for at, radius in (
        ((6500, 500, 8000), 800),
        ((-5200, 900, 7000), 650),
        ((-6500, -300, -500), 700),
        ((4500, 0, -5500), 600),
    ):
        add_isle(level, at, radius)
        plant(level, props.tree(BLOSSOM if radius < 700 else AUTUMN), at)
    clouds = (-4200, -700, 3200), (4300, -1100, -400), (2600, -300, 6500), (-3600, -1200, -3600), (-8000, 0, 9500)
    for number, at in enumerate([*clouds, (9000, -600, 5000), (1500, -1300, -6000)]):
        level.add(stood(props.cloud(number % 3).scaled(1.7), at, yaw=25 * number), solid=False)


build_lawn()
build_terrace()
build_outpost()
build_lighthouse()
build_distance()
