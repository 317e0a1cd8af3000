"""Solids that roll, tumble and hop."""

from typing import ClassVar

from quarterstep.library.classic.placed import second_byte
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, real, turned, whole
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN
from quarterstep.numeric.single import cos, f32, length, signed, sin
from quarterstep.world.world import World


class Log(MovingPlatform):
    """Rolls toward the side that its rider is on, within a circle, and goes home when it is left."""

    rate: int = whole(SPARE)

    wake_range = NEAR
    _HEADING: ClassVar[int] = 0
    _CENTRE: ClassVar[tuple[int, int]] = 0, 0
    _SQUARED_RADIUS: ClassVar[int] = 0

    def update(self, world: World) -> None:
        if self.stood_on:
            _, ahead = self.player_across_and_ahead()
            self.rate = max(-512, min(512, self.rate + (16 if ahead > 0 else -16)))
        else:
            self.rate = turned(self.rate, 0 if self._is_home() else 256, 16)
        self.heading = self._HEADING
        self.pitch = signed(self.pitch + self.rate)
        pace = int(self.rate / 64)
        x, z = f32(pace * sin(self.heading)), f32(pace * cos(self.heading))
        out_x, out_z = f32(self.x + x) - self._CENTRE[0], f32(self.z + z) - self._CENTRE[1]
        if out_x * out_x + out_z * out_z <= self._SQUARED_RADIUS:
            self.shift(x, z)
        self.action = 1 if self.rate or not self._is_home() else 0

    def _is_home(self) -> bool:
        return length(self.x - self.home_x, 0, self.z - self.home_z) < 100


class LavaLog(Log):
    _HEADING, _CENTRE, _SQUARED_RADIUS = 16383, (5120, 6016), 1048576


class MountainLog(Log):
    _HEADING, _CENTRE, _SQUARED_RADIUS = 8810, (3970, 3654), 271037


_FORWARD, _LEFT, _BACK, _RIGHT, _STAY = range(5)  # The first four are quarter turns from the heading.
_ROUTES = tuple(
    tuple(map("FLBR.".index, route))
    for route in ("FFRRBBRRB.FFF.BBLLFFLLBBB.F", "FFLLL.RRRBBRBB.FFL", "FFFFF.BBBBBL.RRB.FL")
)


class Die(MovingPlatform):
    """A hollow cube that tumbles along the route that its parameter names."""

    step: int = whole(SPARE)
    way: int = whole(SPARE + 1)

    _STARTING, _ROLLING, _RESTING = range(3)
    _ROLL_TICKS, _REST_TICKS = 8, 21

    def start(self, world: World) -> None:
        self.y = self.home_y = self.y + 256

    def update(self, world: World) -> None:
        if self.action == self._ROLLING:
            self._tumble()
        elif self.action == self._STARTING:
            self._take_next_step()
        else:
            # Quirk(resting-die-shifts-rider): its velocity is never cleared.
            heading = self.heading + QUARTER_TURN * self.way
            self.carry_rider(64 * sin(heading), 64 * cos(heading))
            if self.timer + 1 == self._REST_TICKS:
                self._take_next_step()

    def _take_next_step(self) -> None:
        route = _ROUTES[second_byte(self) if second_byte(self) < len(_ROUTES) else 0]
        way = int(route[self.step])
        self.step = (self.step + 1) % len(route)
        if way == _STAY:
            self.timer = -1
        else:
            self.way = way
            self.action = self._ROLLING

    def _tumble(self) -> None:
        self.y = 99.41124 * sin(4096 * (self.timer + 1)) + self.home_y + 3
        self.advance(64, self.heading + QUARTER_TURN * self.way)
        if self.way in (_FORWARD, _BACK):
            self.pitch = signed(self.pitch + (2048 if self.way == _FORWARD else -2048))
        else:
            self.roll = signed(self.roll + (2048 if (self.way == _RIGHT) == (self.pitch >= 0) else -2048))
        self.leave_rider_level()
        if self.timer + 1 == self._ROLL_TICKS:
            self.action = self._RESTING


def _dragged(speed: float) -> float:
    loss = f32(f32(speed * speed) * 0.001)
    return f32(speed - loss if speed > 0 else speed + loss)


class Hopper(MovingPlatform):
    """Hops along its heading, and turns back when it has landed far from home."""

    goal: int = whole(SPARE)
    strayed: float = real(SPARE + 1)

    _STANDING, _HOPPING = range(2)

    def start(self, world: World) -> None:
        self.scale = 0.9, 0.9, 0.9
        self.goal = self.heading
        self.facing = self.last_facing = signed(self.heading + QUARTER_TURN)
        self._services.drop_to_floor(self)
        self.home_y = self.y

    def update(self, world: World) -> None:
        if self.action == self._HOPPING:
            self._fly(world)
        else:
            self._stand(world)
        self.facing = signed(self.heading + QUARTER_TURN)

    def _stand(self, world: World) -> None:
        if signed(self.heading - self.goal):
            self.heading = turned(self.heading, self.goal, 1024)
            self.timer = 0
        elif self.timer > 60 and self.strayed > 300:
            self.goal = signed(self.goal + HALF_TURN)
            self.strayed = 0
        elif self.timer > 60:
            self.action = self._HOPPING
            self.pace = 11
            self.rise = 70
            self._fly(world)

    def _fly(self, world: World) -> None:
        x, z = _dragged(f32(self.pace * sin(self.heading))), _dragged(f32(self.pace * cos(self.heading)))
        self.pace = length(x, 0, z)
        self.shift(x, z)
        ground = world.terrain.find_floor(self.x, self.y, self.z).height
        self.rise = max(self.rise - (16 if self.rise < 0 else 4), -78.0)
        self.y += self.rise
        if self.y < ground:
            self.y = ground
            self.strayed = length(self.x - self.home_x, 0, self.z - self.home_z)
            self.action = self._STANDING


class Roller(MovingPlatform):
    """Makes twenty rolls along z, slowest at the ends, rests, and comes back."""

    rolls: int = whole(SPARE)  # Or -1 while it rests.
    way: int = whole(SPARE + 1)

    _ROLLS, _REST_TICKS = 20, 32

    def start(self, world: World) -> None:
        self.way = 1

    def update(self, world: World) -> None:
        if self.rolls < 0:
            if self.timer < self._REST_TICKS:
                return
            self.rolls = self.timer = 0
        extra = max(abs(10 - self.rolls) - 6, 0)
        if self.timer == 8 + extra:
            self._end_roll()
        slowness = 1 if extra == 0 else 2 if extra <= 2 else 4
        self.z += self.way * (20 // slowness)
        self.pitch = signed(self.pitch + self.way * (1024 // slowness))
        self.y = self.home_y + abs(f32(23 * sin(4 * self.pitch)))

    def _end_roll(self) -> None:
        self.timer = 0
        self.rolls += 1
        if self.rolls == self._ROLLS:
            self.rolls = -1
            self.way = -self.way
