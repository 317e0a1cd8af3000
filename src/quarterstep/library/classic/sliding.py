"""Platforms that go to and fro."""

from quarterstep.library.classic.placed import both_bytes, chosen, second_byte
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, approach, real, whole
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN
from quarterstep.numeric.single import cos, f32, length, signed, sin
from quarterstep.world.world import World


class Squarer(MovingPlatform):
    """Goes round a square, from the side that its parameter names."""

    _SIDE_TICKS = 62

    def update(self, world: World) -> None:
        if self.timer:
            self.heading = QUARTER_TURN * ((second_byte(self) + (self.timer - 1) // self._SIDE_TICKS) % 4)
        self.advance(10, self.heading)


class Reciprocator(MovingPlatform):
    """Its `offset` runs between 0 and `span`."""

    offset: float = real(SPARE)
    span: float = real(SPARE + 1)

    def _run_to_an_end(self) -> bool:
        """Go by `pace` for a tick, and say whether it is at an end."""
        self.offset = max(0.0, min(self.span, self.offset + self.pace))
        return not 0 < self.offset < self.span


class Slider(Reciprocator):
    _shape_tables = "sSlidingPlatform2CollisionData", "sSlidingPlatformsCollisionData"
    _BACKWARD = 0x40
    _WAIT = 10

    def _configure(self) -> None:
        super()._configure()
        self.span = 50 * (both_bytes(self) & 0x3F)
        self.pace = -10 if self._rises() else -15
        if both_bytes(self) & self._BACKWARD:
            self.heading += HALF_TURN

    def _shape_number(self) -> int:
        return both_bytes(self) >> 7 & 7

    def _rises(self) -> bool:
        return 5 <= self._shape_number() <= 6

    def update(self, world: World) -> None:
        if self.timer <= self._WAIT:
            return
        if self._run_to_an_end():
            self.pace = -self.pace
            self.timer = 0
        if self._rises():
            self.y = self.home_y + (self.offset if both_bytes(self) & self._BACKWARD else -self.offset)
        else:
            self.slide_to(-self.offset, self.heading)


class Shuttle(Reciprocator):
    """Sets out when it is stood on, and comes back."""

    wait: int = whole(SPARE + 2)

    _shape_tables = ("sActivatedBackAndForthPlatformCollisionModels",)
    _TURNING_KIND, _SHORT_KIND = 0, 2
    _VERTICAL = 0x80
    _WAIT, _DIP = 20, 20

    def _configure(self) -> None:
        super()._configure()
        self.span = 50 * (both_bytes(self) & 0x7F) - (12 if self._shape_number() == self._SHORT_KIND else 0)

    def _shape_number(self) -> int:
        return both_bytes(self) >> 8 & 3

    def update(self, world: World) -> None:
        ridden = self.stood_on
        if not self.pace:
            self.pace = 10 if ridden else 0
            self.wait = self._WAIT
        elif self.wait:
            self.wait -= 1
        elif self._run_to_an_end() or (self.pace > 0 and self.player_distance() > NEAR):
            self._turn_back(ridden)
        if both_bytes(self) & self._VERTICAL:
            self.y = self.home_y + self.offset
        else:
            self.y += -6 if ridden else 6
            self.stop_between(self.home_y - self._DIP, self.home_y)
            self.slide_to(-self.offset, self.heading)

    def _turn_back(self, ridden: bool) -> None:
        self.wait = self._WAIT
        self.pace = -self.pace if ridden or self.pace > 0 else 0.0
        if self._shape_number() == self._TURNING_KIND:
            self.facing = self.last_facing = signed(self.facing + HALF_TURN)


class ArrowLift(MovingPlatform):
    """Goes the way that it points when it is stood on, and comes back."""

    wake_range = NEAR
    _READY, _SETTLING, _AWAY = range(3)
    _SETTLING_TICKS, _LEG_TICKS, _REST_TICKS = 60, 32, 62

    def _configure(self) -> None:
        super()._configure()
        self.action = self._SETTLING

    def update(self, world: World) -> None:
        if self.action == self._AWAY:
            self._travel()
        elif self.action == self._READY or self.timer > self._SETTLING_TICKS:
            self.action = self._AWAY if self.stood_on else self._READY

    def _travel(self) -> None:
        returning = self.timer - self._LEG_TICKS - self._REST_TICKS
        if self.timer < self._LEG_TICKS:
            self.advance(12, self.heading - QUARTER_TURN)
        elif returning == self._LEG_TICKS:
            self.action = self._SETTLING
        elif returning >= 0:
            self.advance(12, self.heading + QUARTER_TURN)


class Raft(MovingPlatform):
    """Crosses the lava and comes back, and dips under a rider. Its height takes no account of its home."""

    dip: int = whole(SPARE)
    phase: int = whole(SPARE + 1)
    bob: float = real(SPARE + 2)

    _STARTING, _RESTING, _RUNNING, _BRAKING = range(4)
    _PAUSE_TICKS = 31

    def _configure(self) -> None:
        super()._configure()
        self.heading = 0 if self._waits_for_a_rider() else QUARTER_TURN

    def _waits_for_a_rider(self) -> bool:
        return second_byte(self) == 1

    def update(self, world: World) -> None:
        self._steer()
        self.advance(self.pace, self.heading)
        self.dip = min(self.dip + 1024, QUARTER_TURN) if self.stood_on else max(self.dip - 1024, 0)
        if self.dip in (0, QUARTER_TURN):
            self.phase = signed(self.phase + 2048)
            self.bob -= 2 * sin(self.phase)
        self.y = self.bob - f32(80 * sin(self.dip))

    def _steer(self) -> None:
        ticks, waits = self.timer + 1, self._waits_for_a_rider()
        if self.action == self._RUNNING:
            self.pace = approach(self.pace, 9.0, f32(0.3))
            if ticks == (476 if waits else 221):
                self.action = self._BRAKING
        elif self.action == self._BRAKING:
            self.pace = approach(self.pace, 0.0, f32(0.3))
            if ticks == self._PAUSE_TICKS:
                self.heading = signed(self.heading + HALF_TURN)
                self.action = self._RUNNING if waits and self.heading else self._RESTING
        elif self.action == self._STARTING:
            if waits or ticks == 2:
                self.action = self._RESTING
        elif self.stood_on if waits else ticks == self._PAUSE_TICKS:
            self.action = self._RUNNING


class PushedBox(MovingPlatform):
    """Slides along level ground when the character walks into it."""

    wake_range = 1000
    _REACH, _HEIGHT = 220 + 37, 300
    _PLAYER_HEIGHT = 160

    def update(self, world: World) -> None:
        x, y, z = self.player_offset()
        is_touched = length(x, 0, z) < self._REACH and -self._PLAYER_HEIGHT <= y <= self._HEIGHT
        if not (is_touched and self._services.player_pushes_wall):
            return
        facing = round(world.player.yaw * HALF_TURN / 180)
        if abs(signed(facing - self.player_bearing())) > QUARTER_TURN:
            heading = facing + QUARTER_TURN // 2 & 0xC000
            ahead = world.terrain.find_floor(self.x + 150 * sin(heading), self.y, self.z + 150 * cos(heading))
            if abs(ahead.height - self.y) < 8:
                self.advance(4, heading)


class Drawer(Reciprocator):
    """Slides out of a wall along its heading, and back. Each waits a while of its own before its first time."""

    wait: int = whole(SPARE + 2)

    wake_range = NEAR
    _REST = 100

    def _configure(self) -> None:
        super()._configure()
        self.span = 510
        self.pace = chosen((10, 10, 15, 20), second_byte(self))
        self.facing -= QUARTER_TURN

    def start(self, world: World) -> None:
        self.wait = int(self._REST * world.random())

    def update(self, world: World) -> None:
        if self.wait:
            self.wait -= 1
            return
        if self._run_to_an_end():
            self.pace = -self.pace
            self.wait = 60 if self.offset else self._REST
        self.slide_to(self.offset, QUARTER_TURN - self.heading)


class Ram(Drawer):
    """Shoves the character off a ledge."""

    def _configure(self) -> None:
        super()._configure()
        self.span = 530
        self.pace = 25


class LargeRam(Ram):
    def _configure(self) -> None:
        super()._configure()
        self.facing += QUARTER_TURN
        self.heading += QUARTER_TURN
