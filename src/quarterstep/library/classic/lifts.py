"""Platforms that go up and down."""

from quarterstep.library.classic.placed import chosen, second_byte
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, approach, real, whole
from quarterstep.numeric.single import f32, sin
from quarterstep.world.world import World


class Elevator(MovingPlatform):
    """Waits at the end that the character is nearer to, and takes it to the other."""

    bottom: float = real(SPARE)
    top: float = real(SPARE + 1)

    _WAITING, _RISING, _SINKING, _RESTING = range(4)
    _BOTTOMS = -51, -461, -512, -2611, -2360, 214, -50
    _STAYING_KIND, _STAYING_TOP = 6, 1945

    def _configure(self) -> None:
        super()._configure()
        self.bottom = chosen(self._BOTTOMS, self._kind())
        self.top = self._STAYING_TOP if self._kind() == self._STAYING_KIND else self.y

    def _kind(self) -> int:
        return second_byte(self)

    def _follows_player(self) -> bool:
        return self._kind() != self._STAYING_KIND

    def _is_high(self, height: float) -> bool:
        return height > (self.bottom + self.top) / 2

    def update(self, world: World) -> None:
        if self.action == self._WAITING:
            self._wait()
        elif self.action != self._RESTING:
            self._travel()
        else:
            self.rise = 0
            if not (self.stood_on or world.player.airborne):
                self._end_rest()

    def _wait(self) -> None:
        if self._follows_player():
            self.y = self.top if self._is_high(self._services.player_position[1]) else self.bottom
        if self.stood_on:
            self.action = self._SINKING if self._is_high(self.y) else self._RISING

    def _travel(self) -> None:
        rising = self.action == self._RISING
        self.rise = approach(self.rise, 10.0 if rising else -10.0, 2.0)
        self.y += self.rise
        if self.y > self.top if rising else self.y < self.bottom:
            self.y = self.top if rising else self.bottom
            if self._follows_player() and self._is_high(self._services.player_position[1]) != rising:
                self.action = self._SINKING if rising else self._RISING
            else:
                self.action = self._RESTING

    def _end_rest(self) -> None:
        self.action = self._WAITING


class MeshElevator(Elevator):
    def _kind(self) -> int:
        return 4


class ReturningElevator(Elevator):
    """Always waits at the top."""

    def _follows_player(self) -> bool:
        return False

    def _end_rest(self) -> None:
        self.action = self._WAITING if self._is_high(self.y) else self._RISING


class OneWayElevator(MovingPlatform):
    """Jolts when it is stood on, and goes down for good."""

    wake_range = NEAR
    _WAITING, _STARTING, _SINKING, _DOWN = range(4)
    _BOTTOM = 128.0
    _JOLT_TICKS = 8

    def _jolt(self) -> float:
        return f32(10 * sin(4096 * self.timer))

    def update(self, world: World) -> None:
        if self.action == self._STARTING:
            self.y = self.home_y - self._jolt()
            if self.timer == self._JOLT_TICKS:
                self.action = self._SINKING
        elif self.action == self._SINKING:
            self.y -= 10
            if self.y < self._BOTTOM:
                self.y = self._BOTTOM
                self.action = self._DOWN
        elif self.action == self._DOWN:
            self.y = self._BOTTOM + (self._jolt() if self.timer < self._JOLT_TICKS else 0.0)
        elif self.stood_on:
            self.action = self._STARTING


class RisingWall(MovingPlatform):
    """Its parameter starts it at the top, halfway down or at the bottom."""

    ticks_left: int = whole(SPARE)

    _LEG_TICKS = 101

    def start(self, world: World) -> None:
        stage = second_byte(self) if second_byte(self) < 3 else 0
        self.y -= 256 * stage
        self.rise = 5.12 if stage == 2 else -5.12
        self.ticks_left = 51 if stage == 1 else 102 if stage == 2 else self._LEG_TICKS

    def update(self, world: World) -> None:
        self.y += self.rise
        self.ticks_left -= 1
        if not self.ticks_left:
            self.rise = -self.rise
            self.ticks_left = self._LEG_TICKS


class Crusher(MovingPlatform):
    """Rises, hangs for a while, and slams down."""

    wait: int = whole(SPARE)

    wake_range = 4000
    _DOWN, _RISING, _FALLING = range(3)

    def _configure(self) -> None:
        super()._configure()
        self._drop_to_floor(self)
        self.y = self.home_y = self.y + 1

    def update(self, world: World) -> None:
        if self.wait:
            self.wait -= 1
        elif self.action == self._DOWN:
            self.action = self._RISING
        elif self.action == self._RISING:
            self.y += 10
            if self.timer >= 40 + second_byte(self):
                self.action = self._FALLING
                self.wait = 10 + int(30 * world.random())
        else:
            self._fall(world)

    def _fall(self, world: World) -> None:
        self.rise -= 4
        self.y = max(self.y + self.rise, self.home_y)
        if self.y == self.home_y:
            self.rise = 0
            self.action = self._DOWN
            self.wait = 30 + int(10 * world.random())


class LargeCrusher(Crusher):
    size = 1.4


class Post(MovingPlatform):
    """Each ground pound drives it further into the ground."""

    size = 0.5  # As its script has it.
    wake_range = 1000
    _DEEPEST = 190

    def update(self, world: World) -> None:
        if self.action:
            self.y = max(self.y + self.rise, self.home_y - self._DEEPEST)
            self.rise = approach(self.rise, 0.0, 25.0)
            if not self.rise and world.player.action != "pound_impact":
                self.action = 0
        elif self.stood_on and world.player.action == "pound_impact":
            self.action = 1
            self.rise = -45
