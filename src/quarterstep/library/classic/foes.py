"""More creatures of ours in the places of classic ones: those that shove, throw, hide or swim."""

import math

from quarterstep.library import enemies, pickups
from quarterstep.library.classic.creatures import Circler, Crawler, Flitter, Wisp
from quarterstep.library.enemies import Mood
from quarterstep.library.models import wildlife
from quarterstep.library.thing import Thing, every
from quarterstep.numeric.portable import cosine, sine
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.world.world import World


class Shover(enemies.Roamer):
    """Charges, and knocks the character back unharmed. Blows knock it back in turn, and a fall beats it."""

    sight, chase_pace, roam = 800.0, 16.0, 400.0
    wake_range = 2000
    model, animations = wildlife.ram(), ()
    setup = op.hitbox(70, 120), op.breakable()
    _own_look = True
    _RECOIL, _REACH, _FATAL_DROP = 30, 100, 100

    def on_attack(self, world: World) -> None:
        self.face(world.player.position)
        self.action = Mood.THROWN
        self.speed = -self._RECOIL

    def update(self, world: World) -> None:
        if self.action == Mood.THROWN:
            self._recoil(world)
        elif self.distance_to(world.player.position) < self._REACH and not self._services.player_is_dying:
            self._shove(world)
        else:
            super().update(world)

    def _shove(self, world: World) -> None:
        self.on_attack(world)
        self.speed /= 3
        world.emit("bounce", self.position)
        world.player.start("fall")
        world.player.yaw = self.yaw + 180
        world.player.speed = -self._RECOIL
        world.player.vertical_speed = 24

    def _recoil(self, world: World) -> None:
        self.speed = min(self.speed + 1.5, 0)
        self.physics()
        if self.position[1] < self.home[1] - self._FATAL_DROP:
            world.emit("defeat", self.position)
            self.position = self.home
            self._drop_loot(world)
            self.remove()
        elif self.on_ground and not self.speed:
            self._calm_down()


class Missile(Thing):
    """Flies along its yaw until it meets something."""

    model = wildlife.pellet()
    setup = op.hitbox(25, 50), op.hurts(), op.physics(gravity=1, radius=20)
    _LONGEST_FLIGHT = 90

    def update(self, world: World) -> None:
        self.physics()
        if self.on_ground or self.blocked or self.timer > self._LONGEST_FLIGHT:
            self.remove()


class Lobber(enemies.Beetle):
    """Stays where it is, turns to a character who is near, and lobs things at it."""

    sight, count, wedges = 1200.0, 3, 2
    wake_range, drawn_asleep = 1500, True
    model, animations = wildlife.snow_heap(), ()
    setup = op.hitbox(65, 170), op.enemy()
    _own_look = True
    _INTERVAL, _FLIGHT_TICKS, _HAND = 70, 30, 120

    def update(self, world: World) -> None:
        if self.action == Mood.BEATEN:
            super().update(world)
        elif self.distance_to(world.player.position) < self.sight:
            self.face(world.player.position, 6)
            if self.timer % self._INTERVAL == self._INTERVAL - 1:
                self._throw(world)

    def _throw(self, world: World) -> None:
        _, height, distance = self.to_own(world.player.position)
        missile = self.spawn(Missile, (0, self._HAND, 0))
        missile.speed = max(distance, 0) / self._FLIGHT_TICKS
        missile.vertical_speed = (height + 60 - self._HAND) / self._FLIGHT_TICKS + self._FLIGHT_TICKS / 2


class Watcher(Lobber):
    """An eye on a stalk."""

    sight, count, loot = 700.0, 1, pickups.BlueCoin
    model = wildlife.watcher()


class Burrow(Thing):
    """Marks a place where a mole may come up."""

    wake_range = 0
    model = wildlife.molehill()
    _own_look = True

    def _configure(self) -> None:
        self._drop_to_floor(self)


class Mole(Lobber):
    """Comes up from a burrow near the character, throws a stone, and goes down again."""

    loot, wedges = None, 1
    wake_range, drawn_asleep = 2500, False
    model = wildlife.mole()
    setup = op.hitbox(60, 90), op.enemy()
    _HAND = 60
    _ROUND_TICKS, _UP_TICKS = 120, 80
    _TOO_CLOSE = 150

    def start(self, world: World) -> None:
        super().start(world)
        self.visible = self.tangible = False

    def update(self, world: World) -> None:
        beat = self.timer % self._ROUND_TICKS
        if self.action == Mood.BEATEN:
            super().update(world)
        elif beat == 1:
            self._come_up(world)
        elif beat == self._UP_TICKS:
            self.visible = self.tangible = False
        elif self.visible:
            self.face(world.player.position, 12)
            if beat == self._UP_TICKS // 2:
                self._throw(world)

    def _come_up(self, world: World) -> None:
        player = world.player.position
        burrows = [each for each in every(world, Burrow) if self._TOO_CLOSE < each.distance_to(player) < self.sight]
        if burrows:
            self.position = burrows[int(len(burrows) * world.random())].position
            self._services.stand_upright(self)
            self.visible = self.tangible = True


class Clam(Thing):
    """Opens for a character who is near, and hurts as it snaps shut."""

    wake_range = 600
    model = wildlife.clam()
    setup = op.hitbox(150, 80), op.hurts(2)
    _own_look = True
    _SHUT, _OPEN, _SNAPPING = range(3)
    _OPEN_TICKS, _SNAP_TICKS, _SHUT_TICKS = 120, 8, 60

    def update(self, world: World) -> None:
        if self.action == self._SHUT:
            self.action = self._OPEN if self.timer > self._SHUT_TICKS else self._SHUT
        elif self.timer > (self._OPEN_TICKS if self.action == self._OPEN else self._SNAP_TICKS):
            self.action = self._SNAPPING if self.action == self._OPEN else self._SHUT
        self.look = self.action == self._OPEN
        self.tangible = self.action == self._SNAPPING


class Cactus(enemies.Beetle):
    """Tall and slow."""

    pace, chase_pace, sight, wedges, loot = 2.0, 5.0, 1500.0, 2, pickups.BlueCoin
    model, animations = wildlife.cactus(), ()
    setup = op.hitbox(50, 360), op.enemy()
    _own_look = True


class Skater(Crawler):
    """Runs on the water, or on the ground where that is higher."""

    level = field(0.0)

    def _configure(self) -> None:
        x, _, z = self.position
        self.level = self._services.terrain.find_water_level(x, z)

    def _walk(self) -> None:
        x, y, z = self.position
        if y > self.level:
            super()._walk()
            return
        self.position, self.vertical_speed = (x, self.level, z), 0
        self.physics()
        x, y, z = self.position
        self.position = x, max(y, self.level), z


class Wisps(Thing):
    """Three in a ring."""

    wake_range = 0
    _RADIUS = 250

    def start(self, world: World) -> None:
        for number in range(3):
            turn = math.tau * number / 3
            self._spawn_part(number, Wisp, (self._RADIUS * sine.call(turn), 50, self._RADIUS * cosine.call(turn)))


class Swooper(Flitter):
    count = 5


class Bird(Circler):
    radius, rate, size = 500, 2, 2.5
    model = wildlife.moth()

    def update(self, world: World) -> None:
        super().update(world)
        self.move(up=400)
        self.look = abs(self.timer // 2 % 4 - 2)


class Shark(Circler):
    radius, rate = 1700, 0.7
    model = wildlife.minnow().scaled(7)
    setup = op.hitbox(100, 100), op.hurts(3)
