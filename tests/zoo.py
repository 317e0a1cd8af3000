"""A level with one of each kind of object, close together, and a second area and a second level to warp to."""

import math

import quarterstep as qs
from quarterstep import op


class Coin(qs.Behavior):
    model = qs.Mesh.sphere(30, (0, 40, 0), detail=4)
    script = (op.collectable(2),)


class Walker(qs.Behavior):
    model = qs.geo.shadow(90, qs.geo.joint((0, 40, 0), qs.Mesh.box(80)))
    animations = (qs.Animation([[(0, 0, -9)], [(0, 0, 0)], [(0, 0, 9)]]),)
    pace = qs.field(0.0)
    turns = qs.field(())

    def walk(self, world):
        self.speed = self.pace
        self.physics(stop_at_edges=True)
        if self.blocked or world.random() < 0.03:
            self.yaw, self.turns = 360 * world.random(), (*self.turns[-2:], world.tick)

    script = (op.enemy(2), op.loop(walk))


class Crate(qs.Behavior):
    model = qs.Mesh.box(70, (0, 35, 0))

    def fall(self, world):
        self.physics()

    script = (op.physics(friction=0.3), op.carryable(), op.loop(fall))


class Pole(qs.Behavior):
    script = (op.pole(600),)


class Fountain(qs.Behavior):
    def spout(self, world):
        world.spawn(Spark, self.position, yaw=360 * world.random())

    def finish(self, world):
        world.succeed()

    script = (op.repeat(40, op.delay(5), spout), finish)


class Spark(qs.Behavior):
    def drift(self, world):
        self.move(9, up=3)

    script = (op.collectable(), op.repeat(20, drift), op.remove())


class Platform(qs.Behavior):
    model = qs.Mesh.box((500, 40, 500))

    def sway(self, world):
        self.yaw += 2
        self.scale = 1 + 0.2 * math.sin(self.timer / 20)
        self.move(up=2 * math.cos(self.timer / 20))

    script = (op.solid(), op.loop(sway))


def fill(area):
    area.add(qs.Mesh.box((1800, 1600, 1800), (0, 800, 0)).inside_out())
    for n in range(12):
        area.add_object((Coin, Walker, Crate)[n % 3], (600 * math.sin(n), 0, 600 * math.cos(n)), yaw=30 * n)
    area.add_object(Walker, (300, 0, -300), pace=6)
    area.add_object(Crate, (0, 0, 100))
    for x, z in ((-200, 250), (-300, -100), (200, -100), (-700, 700), (700, -700)):
        area.add_object(Pole, (x, 0, z))
    area.add_object(Fountain, (0, 0, -500))
    area.add_object(Platform, (350, 10, 350))
    area.set_start((0, 0, 0))


def build(rules):
    level, other = qs.Level("zoo", rules=rules), qs.Level("annex", rules=rules)
    for area in (level, level.area(2), other):
        fill(area)
    level.area(2).add_entrance("cellar", (0, 0, 0))
    for area, to in ((level, "cellar"), (level.area(2), other), (other, level)):
        area.add_warp((-750, 0, -750), to)
        area.on_success(to)
    return level
