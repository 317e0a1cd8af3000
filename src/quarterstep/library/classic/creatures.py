"""Creatures of ours that take the places of the classic ones. They play like them in kind, and not tick for tick."""

import math

from quarterstep.library import enemies, fire, pickups
from quarterstep.library.classic.placed import centre, chosen, second_byte
from quarterstep.library.enemies import Mood
from quarterstep.library.models import wildlife
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.thing import Thing, toward
from quarterstep.numeric.portable import cosine, sine
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.script.names import Interact
from quarterstep.world.world import World

_SIZES = (1, 1), (2.3, 2), (0.4, 1)  # With the wedges that each takes.


class Walker(enemies.Beetle):
    def _configure(self) -> None:
        self.size, self.wedges = chosen(_SIZES, second_byte(self) & 3)


class Walkers(Thing):
    """Three or more, in a ring."""

    wake_range = 0
    _RADIUS = 500

    def start(self, world: World) -> None:
        total, (size, wedges) = 3 + (second_byte(self) >> 2), chosen(_SIZES, second_byte(self) & 3)
        for number in range(total):
            turn = math.tau * number / total
            offset = self._RADIUS * cosine.call(turn), 0, self._RADIUS * sine.call(turn)
            self._spawn_part(number, enemies.Beetle, offset, size=size, wedges=wedges)


class Crawler(enemies.Beetle):
    count = 3


class Drifter(Crawler):
    """A stomp throws the character high."""

    chase_pace = 4
    model, animations = wildlife.puffball(), ()
    setup = op.hitbox(70, 100), op.enemy(springy=True)
    _own_look = True


class Snapper(enemies.Beetle):
    pace, chase_pace, roam, loot = 0, 0, 10_000, pickups.BlueCoin
    model, animations = wildlife.snapper(), ()
    setup = op.hitbox(60, 150), op.enemy()
    _own_look = True


class Flitter(enemies.Beetle):
    """Keeps to the height of its home, and swoops at the character."""

    sight, chase_pace, count = 900, 9, 2
    model, animations = wildlife.flitter(), ()
    _own_look = True
    _CLIMB = 6

    def _walk(self) -> None:
        height = (self._services.player_position if self.action == Mood.CHASING else self.home)[1]
        self.move(self.speed, up=toward(0, height - self.position[1], self._CLIMB))
        self._flap()

    def _flap(self) -> None:
        self.look = abs(self.timer // 2 % 4 - 2)


class Wisp(Flitter):
    """Fades and keeps still while the character faces it."""

    chase_pace, count, loot = 6, 1, pickups.BlueCoin
    model = wildlife.wisp()

    def chase(self, world: World) -> None:
        super().chase(world)
        watched = abs((world.player.yaw - self.yaw) % 360 - 180) < 50
        self.look, self.tangible, self.speed = watched, not watched, self.speed * (not watched)

    def _flap(self) -> None:
        if self.action != Mood.CHASING:
            self.look, self.tangible = 0, True


class Bomb(enemies.Bomb):
    def _configure(self) -> None:
        if second_byte(self) == 1:
            self.pace = self.sight = 0


class Circler(Thing):
    """Goes round its home."""

    radius = field(200.0)
    rate = field(4.0)
    """Degrees a tick."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    _own_look = True

    def update(self, world: World) -> None:
        self.position, self.yaw = self.home, self.yaw + self.rate
        self.move(right=self.radius, up=20 * sine.call(self.timer / 7))


class Spark(Circler):
    model = wildlife.spark().moved((0, 40, 0))
    setup = op.hitbox(40, 80), op.hurts()

    def _configure(self) -> None:
        self.radius = chosen((200, 300, 400, 0), second_byte(self))
        centre(self, 40)

    def start(self, world: World) -> None:
        if self._services.moves_are_corrected:
            self["oInteractType"] = Interact.SHOCK


class Moth(Circler):
    radius, rate = 120, 3
    model = wildlife.moth()

    def update(self, world: World) -> None:
        super().update(world)
        self.move(up=60)
        self.look = abs(self.timer % 4 - 2)


class Minnow(Circler):
    model = wildlife.minnow()


class Shoal(Thing):
    wake_range = 0

    def start(self, world: World) -> None:
        for number in range(5):
            self.spawn(Minnow, (0, 30 * number, 0), yaw=17 * number, radius=220 + 45 * number, rate=1.2)


class Mine(Thing):
    wake_range = 0
    model = wildlife.mine()
    setup = op.hitbox(70, 120), op.sensor()
    _own_look = True

    def on_touch(self, world: World) -> None:
        self.spawn(fire.Explosion, (0, 60, 0))
        self.remove()


class Spitter(fire.Flamethrower):
    """Spits a flame at a character who is near."""

    wake_range, reach, burns, rests = 800, 700, 1, 110
    model = wildlife.brazier()
    _own_look = True
    _PACE = 16

    def _configure(self) -> None:
        centre(self, 50)

    def start(self, world: World) -> None:
        self.ignites = self._services.moves_are_corrected
        super().start(world)

    def update(self, world: World) -> None:
        self.face(world.player.position)
        super().update(world)
