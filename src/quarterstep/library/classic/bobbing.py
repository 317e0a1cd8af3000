"""Platforms that bob on lava or on water."""

import math

from quarterstep.library import scenery
from quarterstep.library.classic.placed import second_byte
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, real, whole
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import f32, sin
from quarterstep.objects import slots
from quarterstep.world.world import World


class Bobber(MovingPlatform):
    def _wave(self) -> float:
        return sin(256 * self.timer)

    def update(self, world: World) -> None:
        self.y -= self._wave() * 0.58


class CagePole(scenery.Pole):
    """Keeps to its parent."""

    model = None
    height = 710
    wake_range = math.inf

    def update(self, world: World) -> None:
        if cage := self.parent:
            self.position = cage.position
        super().update(world)


class Cage(Bobber):
    _parts = (CagePole,)
    _POLE_MODEL = 0x39

    def _configure(self) -> None:
        super()._configure()
        self.add_part(CagePole, "bhvDDDMovingPole", self.position, model=self._POLE_MODEL)

    def start(self, world: World) -> None:
        if second_byte(self):
            self.y -= 300

    def update(self, world: World) -> None:
        self.y += f32(self._wave() * (7 if second_byte(self) else -3))


class Bellows(MovingPlatform):
    stretch: float = real(slots.SCALE + 1)

    def update(self, world: World) -> None:
        self.stretch = (sin(128 * self.timer) + 1.0) * 0.3 + 0.4


class Squares(Bobber):
    def start(self, world: World) -> None:
        self.y += 5

    def _sink(self, most: float) -> None:
        if self.timer:
            self.y -= f32(sin(256 * (self.timer - 1)) * most)

    def update(self, world: World) -> None:
        self._sink(0.5)


class Slab(Squares):
    """One that was placed with no yaw rocks instead."""

    def start(self, world: World) -> None:
        pass

    def update(self, world: World) -> None:
        if self.heading:
            self._sink(f32(0.4))
        else:
            self.pitch = int(512 * self._wave())
            self.leave_rider_level()


class Rock(MovingPlatform):
    """Sinks under a rider."""

    dip: int = whole(SPARE)

    wake_range = NEAR

    def update(self, world: World) -> None:
        if self.stood_on:
            self.dip = self.dip + 124 if self.dip < QUARTER_TURN else QUARTER_TURN
        else:
            self.dip = self.dip - 124 if self.dip > 0 else 0
        self.y = self.home_y - 50 - f32(110 * sin(self.dip))
        self.action = 1 if self.dip else 0


class Floater(MovingPlatform):
    """Lies on the water, and gives under a rider. In shallows it lies on the ground."""

    sink: float = real(SPARE)
    level: float = real(SPARE + 1)

    _AFLOAT, _AGROUND = range(2)
    _DRAUGHT = 64

    def _configure(self) -> None:
        super()._configure()
        terrain = self._services.terrain
        water = terrain.find_water_level(self.x, self.z)
        ground = terrain.find_floor(self.x, self.y, self.z).height + self._DRAUGHT
        self.level = max(water, ground)
        self.action = self._AFLOAT if water > ground else self._AGROUND

    def update(self, world: World) -> None:
        if self.action == self._AGROUND:
            self.y = self.level
            return
        if self.stood_on:
            across, ahead = self.player_across_and_ahead()
            self.pitch = 2 * int(ahead)
            self.roll = -2 * int(across)
            self.rise = max(self.rise - 1, 0.0)
            self.sink = min(self.sink + self.rise, 90.0)
        else:
            self.pitch = int(self.pitch / 2)
            self.roll = int(self.roll / 2)
            self.rise = 10
            self.sink = max(self.sink - 5, 0.0)
        self.leave_rider_level()
        self.y = f32(self.level - self.sink) + f32(10 * sin(2048 * self.timer))
