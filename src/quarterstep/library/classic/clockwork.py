"""The works of the clock. On its first tick each reads `world.progress["clock"]`: `slow`, `fast` or `stopped`."""

from quarterstep.errors import QuarterstepError
from quarterstep.library.classic.placed import both_bytes, second_byte
from quarterstep.library.classic.platforms import SPARE, MovingPlatform, real, turned, whole
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import cos, f32, signed, sin
from quarterstep.world.world import World

_SLOW, _FAST, _STOPPED = range(3)


class Clockwork(MovingPlatform):
    setting: int = whole(SPARE + 7)

    def start(self, world: World) -> None:
        name = world.progress.get("clock", "slow")
        if name not in ("slow", "fast", "stopped"):
            raise QuarterstepError(f'progress["clock"] must be slow, fast or stopped, not {name!r}')
        self.setting = _SLOW if name == "slow" else _FAST if name == "fast" else _STOPPED
        self.wind_up()

    def wind_up(self) -> None:
        """Take its first pose."""

    def tick(self) -> None:
        """Move, while the clock goes."""

    def update(self, world: World) -> None:
        if self.setting != _STOPPED:
            self.tick()

    def either(self, slow: int, fast: int) -> int:
        return fast if self.setting == _FAST else slow


class Elevator(Clockwork):
    def wind_up(self) -> None:
        self.rise = self.either(6, 10)

    def tick(self) -> None:
        self.y += self.rise
        if self.stop_between(self.home_y, self.home_y + (100 * both_bytes(self) or 500)):
            self.rise = -self.rise


class Cog(Clockwork):
    _shape_tables = ("sTTCCogCollisionModels",)

    def _shape_number(self) -> int:
        return second_byte(self) >> 1 & 1

    def tick(self) -> None:
        rate = self.either(200, 400)
        self.facing = signed(self.facing + (-rate if second_byte(self) & 1 else rate))


class Spinner(Clockwork):
    def tick(self) -> None:
        self.pitch = signed(self.pitch + self.either(200, 600))


class Hand(Clockwork):
    """Turns by jerks. With a parameter of 1 it is a wheel that is only seen."""

    goal: int = whole(SPARE)

    def _configure(self) -> None:
        super()._configure()
        self.solid = second_byte(self) != 1

    def tick(self) -> None:
        is_wheel = second_byte(self) == 1
        self.facing = turned(self.facing, self.goal, 200)
        if self.facing == self.goal and self.timer > (self.either(20, 5) if is_wheel else self.either(40, 10)):
            self.goal = signed(self.goal - (3276 if is_wheel else 1092))
            self.timer = 0


class Piston(Clockwork):
    wait: int = whole(SPARE)

    _shape_tables = ("sTTCPitBlockCollisionModels",)
    _STROKE = 330

    def wind_up(self) -> None:
        if self.setting == _STOPPED:
            self.y += self._STROKE

    def tick(self) -> None:
        if self.timer <= self.wait:
            return
        self.y += self.rise
        if self.stop_between(self.home_y, self.home_y + self._STROKE):
            rises_next = self.rise < 0
            self.wait = self.either(20, 15) if rises_next else self.either(30, 15)
            self.rise = self.either(11, 18) if rises_next else -self.either(9, 11)
            self.timer = 0


class Bar(Clockwork):
    """Draws back, shoots out of the wall, quivers, and slides in again."""

    offset: float = real(SPARE)
    delay: int = whole(SPARE + 1)

    _WAITING, _DRAWING, _THRUSTING, _RETURNING = range(4)
    _REACH = 250

    def wind_up(self) -> None:
        self.delay = 10 * second_byte(self)
        if self.setting == _STOPPED:
            self.slide_to(self._REACH, QUARTER_TURN - self.heading)

    def tick(self) -> None:
        before = self.offset
        self.offset += self.pace
        if self.action == self._WAITING:
            self._wait()
        elif self.action == self._DRAWING:
            self.pace += f32(0.73)
            if self.pace > 0:
                self.pace = 29
                self.action = self._THRUSTING
        elif self.action == self._THRUSTING:
            self._thrust(before)
        elif self.timer > 30:
            self.pace = -5
            if self.offset < 0:
                self.offset = self.pace = 0
                self.action = self._WAITING
        if self.offset != before:
            self.slide_to(self.offset, QUARTER_TURN - self.heading)

    def _wait(self) -> None:
        if self.timer > self.either(55, 30) + self.delay:
            self.delay = 0
            self.pace = -8
            self.action = self._DRAWING

    def _thrust(self, before: float) -> None:
        gap = self._REACH - self.offset
        if (gap == 0 or gap * (self._REACH - before) < 0) and abs(self.pace) < 8:
            self.pace = 0
            self.action = self._RETURNING
        else:
            gain = f32(6.4 if gap > 0 else -6.4)
            self.pace += f32(gain * f32(2.35)) if gain * self.pace < 0 else gain


class Tumbler(Clockwork):
    """Dips as a warning, and rolls over to its next side."""

    side: int = whole(SPARE)
    wait: int = whole(SPARE + 1)

    _shape_tables = ("sTTCRotatingSolidCollisionModels",)

    def wind_up(self) -> None:
        self.side = 1

    def tick(self) -> None:
        if self.timer <= self.either(120, 40):
            self.rise = -5
        elif self.wait:
            self.wait -= 1
        elif self.rise > 0 and self.y >= self.home_y:
            self._roll_over()
        else:
            self.rise += 0.5
            self.y = min(self.y + self.rise, self.home_y)
            if self.y == self.home_y:
                self.wait = 6

    def _roll_over(self) -> None:
        sides = 3 if second_byte(self) == 1 else 4
        goal = signed(self.side * 0x10000 // sides)
        if self.roll == goal:
            self.side = (self.side + 1) % sides
            self.timer = 0
        self.roll = turned(self.roll, goal, 1200)


class Pendulum(Clockwork):
    rate: int = whole(SPARE)
    gain: int = whole(SPARE + 1)

    def wind_up(self) -> None:
        self.roll = self.last_roll = 6371 if self.setting == _STOPPED else 6500
        self.gain = self.either(13, 22)

    def tick(self) -> None:
        if self.roll * self.gain > 0:
            self.gain = -self.gain
        self.rate += self.gain
        self.roll += self.rate
        self.leave_rider_level()


class Treadmill(Clockwork):
    """Stays where it is, and carries a rider along its heading."""

    wake_range = 1500
    _shape_tables = ("sTTCTreadmillCollisionModels",)

    def _shape_number(self) -> int:
        return second_byte(self) & 1

    def tick(self) -> None:
        pace = 0.084 * self.either(50, 100)
        self.carry_rider(pace * sin(self.heading), pace * cos(self.heading))
