"""Platforms that turn about the vertical."""

from quarterstep.library.classic.fixtures import LooseFlame
from quarterstep.library.classic.placed import chosen, first_byte, second_byte
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, whole
from quarterstep.numeric.single import f32, signed, sin
from quarterstep.objects.fields import field
from quarterstep.world.world import World


class Turner(MovingPlatform):
    rate: int = whole(SPARE)

    def _configure(self) -> None:
        super()._configure()
        self.rate = self._first_rate()

    def _first_rate(self) -> int:
        return 256

    def update(self, world: World) -> None:
        self.facing = signed(self.facing + self.rate)


class Hexagon(Turner):
    pass


class Carousel(Turner):
    def _first_rate(self) -> int:
        return 128


class Bridge(Turner):
    def _first_rate(self) -> int:
        return -128


class Octagon(Turner):
    _shape_tables = ("sOctagonalPlatformCollision",)

    def _first_rate(self) -> int:
        return int(chosen((300, -300, 600, -600), first_byte(self)))


class Turntable(Turner):
    _shape_tables = "sRotatingPlatformData", "sWFRotatingPlatformData"

    def _first_rate(self) -> int:
        return signed(first_byte(self) << 8) // 16

    def start(self, world: World) -> None:
        if second_byte(self) == 1:
            self.scale = 1.5, 1.5, 1.5


class Plank(Turner):
    """Rests, and makes a half turn."""

    _REST, _TURN = 62, 128

    def update(self, world: World) -> None:
        if self.timer % (self._REST + self._TURN) >= self._REST:
            super().update(world)


class Ring(Turner):
    """Slows to a halt when it is stood on, and starts again."""

    _STEADY, _SLOWING, _STILL, _STARTING = range(4)
    _LAST_TICK = 129

    def update(self, world: World) -> None:
        if self.action == self._STEADY:
            self.rate = -256
            is_over = self.stood_on
        elif self.action == self._STILL:
            self.rate = 0
            is_over = self.timer >= self._LAST_TICK or not self.stood_on
        else:
            swell = 256 * sin(128 * self.timer)
            self.rate = -int(f32(256 - swell) if self.action == self._SLOWING else swell)
            is_over = self.timer >= self._LAST_TICK
        if is_over:
            self.action = (self.action + 1) % 4
        super().update(world)


class BarFlame(LooseFlame):
    """Goes round with its parent for as long as that burns."""

    arm = field(0)

    def start(self, world: World) -> None:
        super().start(world)
        self._set_hitbox(50, 100)
        self._lower_hitbox(50)

    def update(self, world: World) -> None:
        hub = self.parent
        if hub is None or hub.action != FireBars.BURNING:
            self.remove()
            return
        self.position = hub.to_world((0, 100, self.arm))
        super().update(world)


class FireBars(Turner):
    """Lights two bars of flames and turns, while the character is near."""

    WAITING, LIGHTING, BURNING, OUT = range(4)

    wake_range = NEAR + 1
    _OUT_OF_RANGE = 3200

    def _configure(self) -> None:
        super()._configure()
        self.solid = second_byte(self) == 0
        self.action = self.OUT

    def _first_rate(self) -> int:
        return -256

    def update(self, world: World) -> None:
        if self.action == self.BURNING:
            super().update(world)
            if self.player_distance() > self._OUT_OF_RANGE:
                self.action = self.OUT
        elif self.action == self.LIGHTING:
            self._light()
        elif self.action == self.OUT:
            self.action = self.WAITING
        elif self.player_distance() < NEAR:
            self.action = self.LIGHTING

    def _light(self) -> None:
        self.action = self.BURNING
        self.facing = self.last_facing = 0
        for number in range(8 if second_byte(self) == 0 else 6):
            arm = (200 + 150 * (number // 2)) * (-1 if number % 2 else 1)
            self.spawn(BarFlame, (0, 100, arm), arm=arm)
