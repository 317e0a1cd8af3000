"""Coins, an enemy to stomp, a crate to punch up and throw, a pole, a ferry, and a ring that warps to a moon."""

import math

import quarterstep as qs
from quarterstep import Mesh, geo, op


class Coin(qs.Behavior):
    model = geo.shadow(70, Mesh.sphere(45, (0, 50, 0), detail=4).scaled((1, 1, 0.25)).colored("#ffc53d"))

    def spin(self, world):
        self.yaw += 6

    script = op.collectable(), op.loop(spin)


def foot(x):
    return geo.joint((x, 45, 0), Mesh.sphere(24, (0, -30, 12), detail=3).scaled((1, 1, 1.5)).colored("#3d2c5a"))


class Beetle(qs.Behavior):
    """Patrols, and leaves a coin when it is beaten."""

    pace = qs.field(4.0)  # Units per tick. Declared fields are saved and rewound.
    reach = qs.field(300.0)  # From home.

    shell = Mesh.sphere(65, (0, 75, 0), detail=5).colored("#9b5de5")
    eye = Mesh.sphere(20, (0, 95, 52), detail=3).colored("white") + Mesh.sphere(10, (0, 96, 67)).colored("black")
    model = geo.shadow(150, shell, eye.moved((-24, 0, 0)), eye.moved((24, 0, 0)), foot(-34), foot(34))
    animations = (qs.Animation([[(swing, 0, 0), (-swing, 0, 0)] for swing in (0, 15, 30, 15, 0, -15, -30, -15)]),)

    def patrol(self, world):
        if self.blocked or self.distance_to(self.home) > self.reach:
            self.face(self.home, 12)
        self.speed = self.pace
        self.physics(stop_at_edges=True)

    def on_stomp(self, world):
        world.spawn(Coin, self.position)
        self.remove()

    on_attack = on_stomp
    script = op.hitbox(65, 130), op.enemy(), op.loop(patrol)


class Crate(qs.Behavior):
    """Beats any beetle that it is thrown at."""

    bands = Mesh.box((106, 20, 106), (0, 10, 0)) + Mesh.box((106, 20, 106), (0, 92, 0))
    model = geo.shadow(120, Mesh.box(100, (0, 50, 0)).colored("#d9a05b"), bands.colored("#8a5a2b"), shape="square")

    def tumble(self, world):
        self.physics()
        for other in self.touching() if self.speed > 10 else ():
            if isinstance(other, Beetle):
                other.on_attack(world)

    script = op.hitbox(60, 100), op.carryable(), op.physics(bounce=0.4, friction=0.2), op.loop(tumble)


class Pole(qs.Behavior):
    model = (
        Mesh.capsule(12, 600, (0, 300, 0), detail=4).colored("white")
        + Mesh.sphere(24, (0, 600, 0), detail=3).colored("#ffc53d")
        + Mesh.box((150, 90, 6), (-85, 520, 0)).colored("#ef476f")
    )
    script = op.pole(600)


class Ferry(qs.Behavior):
    """Crosses, rests for a second and comes back."""

    pace = qs.field(6.0)
    model = Mesh.box((400, 50, 400), (0, -25, 0)).colored("coral")

    def cross(self, world):
        self.move(forward=self.pace)

    def turn_back(self, world):
        self.pace = -self.pace

    script = op.solid(), op.loop(op.repeat(80, cross), op.delay(30), turn_back)


def island(area, x, top, z, width, length):
    area.add(Mesh.box((width, 60, length)).colored("#7ac74f"), at=(x, top - 30, z))
    area.add(Mesh.box((width - 60, top + 340, length - 60)).colored("#c9a27a"), at=(x, (top - 460) / 2, z))


def ring(area, at, to):
    hoop = Mesh.torus(130, 18, detail=8).rotated((1, 0, 0), 90).moved((0, 148, 0))
    area.add(hoop.colored("#4cc9f0"), at=at, solid=False)
    area.add_warp(at, to, radius=60)


level = qs.Level("objects")
island(level, 0, 0, 0, 1800, 1600)
island(level, 750, 420, 650, 500, 500)
island(level, -300, 0, 2100, 1000, 800)
level.set_start((0, 0, -500))
level.add_object(Beetle, (-420, 0, 100), yaw=130)
level.add_object(Crate, (300, 0, -230), yaw=20)
level.add_object(Pole, (380, 0, 250))
level.add_object(Ferry, (-300, 0, 1010))
level.add_object(Coin, (750, 460, 650))
for step in range(5):
    level.add_object(Coin, (-20 - 14 * step**2, 30, 200 * step - 150), yaw=20 * step)
level.add_entrance("island", (-300, 0, 1900), yaw=180)
ring(level, (-300, 0, 2300), "moon")

moon = level.area(2)
moon.add(Mesh.sphere(800).colored("#b8b8ff"), gravity="surface")
moon.add_entrance("moon", (0, 695, 400))
moon.add_object(Beetle, (800, 0, 0), pace=7, reach=2000)
for turn in range(60, 360, 30):
    moon.add_object(Coin, (0, 830 * math.cos(math.radians(turn)), 830 * math.sin(math.radians(turn))))
ring(moon, (0, 795, 0), "island")

if __name__ == "__main__":
    qs.play(level)
