"""Things that move of themselves and are not platforms. They play like the classic ones in kind."""

import math

from quarterstep.library import scenery
from quarterstep.library.classic.fixtures import LooseFlame, SmallBox
from quarterstep.library.classic.placed import second_byte
from quarterstep.library.classic.platforms import SPARE, Machine, turned, whole
from quarterstep.library.models import wildlife
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.thing import Thing
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import signed, sin
from quarterstep.objects.fields import field
from quarterstep.world.world import World


class TravellingPole(scenery.Pole):
    """Hangs from a rail, and goes along it and back, for 100 times its parameter."""

    model = None
    height = 800
    wake_range = math.inf
    _PACE, _REST = 10, 20

    def update(self, world: World) -> None:
        travel = 100 * second_byte(self) // self._PACE
        leg, into = divmod(self.timer, travel + self._REST)
        if into >= self._REST:
            self.move(-self._PACE if leg % 2 else self._PACE)
        super().update(world)


class Oar(Machine):
    """Rows. One with a parameter is on the other side of its ship."""

    placed_pitch: int = whole(SPARE)

    wake_range = 2 * SMALL_RANGE

    def _configure(self) -> None:
        self.placed_pitch = self.pitch

    def update(self, world: World) -> None:
        stroke = 1024 * self.timer
        self.facing = self.heading + int((-8192 if second_byte(self) else 8192) * sin(stroke))
        self.pitch = self.placed_pitch + int(2048 * sin(stroke + QUARTER_TURN))


class Mist(scenery.Scenery):
    """Spray at the foot of a waterfall."""

    model = wildlife.spray()
    _own_look = True


class TopplingPillar(Machine):
    """Turns to a character who comes near, falls on it and breaks."""

    rate: int = whole(SPARE)

    wake_range = 1500
    _STANDING, _TURNING, _FALLING = range(3)
    _NOTICE, _TURN_TICKS = 1300, 10
    _LENGTH, _THICKNESS, _WEDGES = 1800, 150, 3

    def update(self, world: World) -> None:
        if self.action == self._FALLING:
            self._topple(world)
        elif self.action == self._TURNING:
            self.facing = turned(self.facing, self.player_bearing(), 4096)
            if self.timer >= self._TURN_TICKS:
                self.action = self._FALLING
        elif self.player_distance() < self._NOTICE:
            self.action = self._TURNING

    def _topple(self, world: World) -> None:
        self.rate += 1 + int(4 * sin(self.pitch))
        self.pitch = signed(self.pitch + self.rate)
        across, along, ahead = self.to_own(world.player.position)
        if 0 < along < self._LENGTH and math.hypot(across, ahead) < self._THICKNESS:
            world.player.hurt(self._WEDGES, source=self.to_world((0, along, -self._THICKNESS)))
        if self.pitch > 0x3900:
            world.emit("break", self.to_world((0, self._LENGTH / 2, 0)))
            self.remove()


class Fireball(LooseFlame):
    """Bounds along its yaw at the height where it began, and dies down."""

    size = 2.0
    _PACE, _BOUND_TICKS, _BOUNDS, _HEIGHT = 20, 24, 3, 260

    def update(self, world: World) -> None:
        share = self.timer % self._BOUND_TICKS / self._BOUND_TICKS
        self.move(self._PACE, up=self.home[1] + 4 * self._HEIGHT * share * (1 - share) - self.position[1])
        if self.timer >= self._BOUNDS * self._BOUND_TICKS:
            self.remove()


class FireballSource(Thing):
    """Sends out a fireball now and then, while the character is near."""

    wait = field(0)

    wake_range = 2000

    def update(self, world: World) -> None:
        if self.wait:
            self.wait -= 1
        elif self.timer:
            self.spawn(Fireball)
            self.wait = 80 + int(100 * world.random())


class JumpingBox(SmallBox):
    """Hops where it stands. It can be carried, and holds five coins."""

    _COINS = 5

    def update(self, world: World) -> None:
        if self.on_ground and not self.held and self.action != self._THROWN and self.timer % 40 == 0:
            self.vertical_speed = 18
        super().update(world)
