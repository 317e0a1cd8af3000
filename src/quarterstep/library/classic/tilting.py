"""Platforms that rock, swing, or tip under a rider."""

from quarterstep.collision.classic.rotation import rotated
from quarterstep.library.classic.platforms import NEAR, SPARE, Machine, MovingPlatform, approach, real, spring, whole
from quarterstep.library.thing import every
from quarterstep.numeric.single import angle_of, cos, f32, length, sin
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import op
from quarterstep.world.world import World


class Hull(Machine):
    """What is seen of a ship that rocks."""

    def update(self, world: World) -> None:
        self.pitch = int(1024 * sin(256 * (self.timer + 1)))
        self.roll = 0


class Deck(Hull, MovingPlatform):
    pass


class Cargo(MovingPlatform):
    """Slides about on the nearest deck."""

    across: float = real(SPARE)
    above: float = real(SPARE + 1)
    ahead: float = real(SPARE + 2)
    ship: int = whole(SPARE + 3)

    setup = op.hitbox(130, 100), op.hurts()

    def start(self, world: World) -> None:
        self.ship = -1
        if decks := every(world, Deck):
            deck = min(decks, key=lambda each: self.distance_to(each.position))
            x, y, z = deck.position
            self.ship = self._services.number_of(deck)
            self.across, self.above, self.ahead = self.x - x, self.y - y, self.z - z

    def update(self, world: World) -> None:
        if self.timer and (deck := self._services.numbered(self.ship)):
            pitch, yaw, roll = deck["oFaceAnglePitch"], deck["oFaceAngleYaw"], deck["oFaceAngleRoll"]
            x, y, z = rotated.call(pitch, yaw, roll, self.across, self.above, self.ahead)
            deck_x, deck_y, deck_z = deck.position
            self.x, self.y, self.z = deck_x + x, deck_y + y, deck_z + z
            self.last_x, self.last_z = self.x, self.z
            self.pitch = pitch
            self.leave_rider_level()
        self.ahead += f32(20 * sin(256 * self.timer))


class Seesaw(MovingPlatform):
    rate: float = real(SPARE)

    wake_range = NEAR
    _shape_tables = ("sSeesawPlatformCollisionModels",)
    _FASTEST = 50.0

    def update(self, world: World) -> None:
        if self.stood_on:
            self.pitch += int(self.rate)
            lever = f32(self.player_distance() * cos(self.player_bearing() - self.heading))
            self.rate += f32(lever * f32(0.04 if lever * self.rate < 0 else 0.02))
            self.rate = max(-self._FASTEST, min(self._FASTEST, self.rate))
        elif self.action:
            self.pitch, self.rate = spring(self.pitch + int(self.rate), self.rate, 0, 6, 3, 3)
        self.leave_rider_level()
        self.action = 1 if self.pitch or self.rate else 0


class Trapdoor(MovingPlatform):
    rate: int = whole(SPARE)

    wake_range = NEAR
    _LEVEL, _TIPPING, _FREE = range(3)
    _RIGHTING = 200

    def update(self, world: World) -> None:
        if self.stood_on:
            self.rate = int(f32(self.player_distance() * cos(self.player_bearing())))
            self.pitch += self.rate
            self.last_pitch = self.pitch
            self.action = self._TIPPING
        else:
            if abs(self.pitch) < 3000 or self.timer > 15:
                self._right_itself()
            self.action = self._FREE if self.pitch or self.rate else self._LEVEL
        self.pitch += self.rate

    def _right_itself(self) -> None:
        if abs(self.pitch) < self._RIGHTING:
            self.pitch = self.last_pitch = self.rate = 0
        else:
            self.rate = -self._RIGHTING if self.pitch > 0 else self._RIGHTING


class Swing(MovingPlatform):
    rate: int = whole(SPARE)

    def start(self, world: World) -> None:
        self.roll = self.last_roll = 8192

    def update(self, world: World) -> None:
        self.rate += 4 if self.roll < 0 else -4
        self.roll += self.rate


class Pyramid(MovingPlatform):
    """Its top comes to face the point 500 above a rider. Its angles are the nearest to those axes."""

    lean_x: float = real(SPARE)
    lean_y: float = real(SPARE + 1)
    lean_z: float = real(SPARE + 2)
    was_ridden: int = whole(SPARE + 3)

    wake_range = NEAR

    def start(self, world: World) -> None:
        self.lean_y = 1
        self.facing = self.last_facing = 0

    def update(self, world: World) -> None:
        ridden = self.stood_on
        if ridden:
            self._lean_under_rider()
        elif self.action:
            self._lean_toward(0.0, 1.0, 0.0)
        self.was_ridden = 1 if ridden else 0

    def _lean_under_rider(self) -> None:
        """The reference carries the rider by the change in its axes, and does not turn it."""
        x, y, z = self.player_offset()
        old_x, old_y, old_z = self._along_axes(x, y, z)
        share = f32(1 / length(x, 500, z))
        self._lean_toward(f32(x * share), f32(500 * share), f32(z * share))
        if self._services.platforms_carry_by_velocity:
            self.leave_rider_level()
            self.last_facing = self.facing
            if self.was_ridden:
                new_x, new_y, new_z = self._along_axes(x, y, z)
                self._services.shift_player(f32(new_x - old_x), f32(new_y - old_y), f32(new_z - old_z))

    def _along_axes(self, x: float, y: float, z: float) -> Vec:
        size = length(self.lean_x, self.lean_y, self.lean_z)
        up_x, up_y, up_z = self.lean_x / size, self.lean_y / size, self.lean_z / size
        flat = length(up_x, up_y, 0)
        return (
            x * up_y / flat + y * up_x - z * up_x * up_z / flat,
            -x * up_x / flat + y * up_y - z * up_y * up_z / flat,
            y * up_z + z * flat,
        )

    def _lean_toward(self, x: float, y: float, z: float) -> None:
        step = f32(0.01)
        self.lean_x = approach(self.lean_x, x, step)
        self.lean_y = approach(self.lean_y, y, step)
        self.lean_z = approach(self.lean_z, z, step)
        x, y, z = self.lean_x, self.lean_y, self.lean_z
        self.action = 1 if x or z or y != 1 else 0
        # Its x axis is along (y, -x, 0), and its z axis along (-x * z, -y * z, x * x + y * y).
        flat = x * x + y * y
        self.pitch = angle_of(length(x * z, 0, flat), y * z)
        self.facing = angle_of(flat, -x * z)
        self.roll = angle_of(y * length(x, y, 0), -x * length(x, y, z))


class RaisedPyramid(Pyramid):
    def start(self, world: World) -> None:
        super().start(world)
        self.y += 5
