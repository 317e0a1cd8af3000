"""A batch passes over the sleepers that are at rest. Whatever is done to those, it must agree with a world."""

import numpy as np
from side_by_side import assert_all_agree
from support import floor, level_of

import quarterstep as qs
from quarterstep import library, op


class Sleeper(qs.Behavior):
    wake_range = 350
    turns = qs.field(0)

    def count(self, world):
        self.turns += 1
        if self.turns % 5 == 0:
            self.action = 0

    def on_touch(self, world):
        self.move(up=3)

    script = (op.hitbox(60, 90), op.sensor(), op.loop(count))


class Stone(Sleeper):
    wake_range = 0


class Chick(qs.Behavior):
    def peck(self, world):
        if self.timer % 17 == 16 and (hen := self.parent):
            hen.yaw += 30

    script = (op.loop(peck),)


class Hen(library.Thing):
    wake_range = 0

    def start(self, world):
        self.spawn(Chick)


class Meddler(qs.Behavior):
    def meddle(self, world):
        deed = int(world.random() * 90)
        if deed == 0:
            world.object("first").position = world.player.position
        elif deed == 1:
            for other in self.touching():
                other.move(40)
        elif deed == 2:
            world.spawn(Stone, (900 * world.random(), 0, 0))
        elif deed == 3:
            x, y, z = world.player.position
            world.player.place((-z, y, x))
        elif deed == 4:
            world.player.hit(900)
        elif deed < 9:
            self._upset(world.objects[int(world.random() * len(world.objects))], deed)

    def _upset(self, other, deed):
        if not isinstance(other, Sleeper) or other.name == "first":
            return
        if deed == 5:
            other.action = 1
        elif deed == 6:
            other.tangible = not other.tangible
        elif deed == 7:
            other.remove()
        else:
            other.yaw += 45

    script = (op.hitbox(700, 100), op.loop(meddle))


def test_sleepers_that_are_moved_woken_reached_and_removed_agree():
    level, random = level_of(floor()), np.random.default_rng(1)
    level.add_object(Stone, (0, 0, 1200), name="first")
    level.add_object(Meddler, (0, 0, 0))
    for behavior in [Sleeper, Stone, Hen] * 12:
        level.add_object(behavior, random.uniform(-1500, 1500, 3) * (1, 0, 1))
    assert_all_agree(level, count=12, ticks=300)
