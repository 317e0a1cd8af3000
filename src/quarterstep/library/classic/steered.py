"""A platform that its rider steers with four buttons."""

from quarterstep.collision.classic.rotation import rotated
from quarterstep.library.classic.platforms import NEAR, SPARE, Machine, MovingPlatform, real, whole
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import cos, f32, sin
from quarterstep.objects.scripted import in_python
from quarterstep.world.world import World

# The platform's actions. From 1 to 4 it goes that many quarter turns from +z.
_STILL, _SHAKING, _ABANDONED = 0, 5, 6


class Button(Machine):
    """Sends its parent its own way, and stays down while that goes so."""

    way: int = whole(SPARE)
    height: float = real(SPARE + 1)

    wake_range = NEAR
    _UP, _SINKING, _DOWN, _RISING = range(4)
    HIGHEST, _LOWEST, ARM = 51.0, 41.0, 204

    def update(self, world: World) -> None:
        platform = self.parent
        if platform is None:
            return
        if self.action == self._UP:
            if self.timer >= 30 and self.stood_on:
                platform.action = self.way
                self.action = self._SINKING
        elif self.action == self._SINKING:
            self.height = max(self.height - 4, self._LOWEST)
            if self.height == self._LOWEST:
                self.action = self._DOWN
        elif self.action == self._RISING:
            self.height = min(self.height + 4, self.HIGHEST)
            if self.height == self.HIGHEST:
                self.action = self._UP
        elif platform.action != self.way:
            self.action = self._RISING
        pitch, yaw, roll = platform["oFaceAnglePitch"], platform["oFaceAngleYaw"], platform["oFaceAngleRoll"]
        turn = QUARTER_TURN * self.way
        x, y, z = rotated.call(pitch, yaw, roll, self.ARM * sin(turn), self.height, self.ARM * cos(turn))
        base_x, base_y, base_z = platform.position
        self.x, self.y, self.z = base_x + x, base_y + y, base_z + z
        self.carry_rider(platform["oVelX"], platform["oVelZ"])


class SteeredPlatform(MovingPlatform):
    """Goes until it bumps into a wall, and then comes back. Once it is left behind, it starts again at home."""

    next_way: int = whole(SPARE)

    wake_range = NEAR
    _shape_names = ("hmc_seg7_collision_controllable_platform_sub",)
    _parts = (Button,)
    _BUTTON_MODEL = 0x37
    _SHAKE_TICKS, _ABANDONED_TICKS = 32, 190

    def _shape_number(self) -> int:
        return 0

    def _configure(self) -> None:
        super()._configure()
        for way in 4, 2, 1, 3:
            turn = QUARTER_TURN * way
            at = self.point_at(Button.ARM * sin(turn), Button.HIGHEST, Button.ARM * cos(turn))
            button = self.add_part(Button, "bhvControllablePlatformSub", at, self._shapes[-1], self._BUTTON_MODEL)
            button.way = way
            button.height = Button.HIGHEST
            button.facing = turn

    def update(self, world: World) -> None:
        is_ridden = self.stood_on or self._has_rider_on_a_button()
        self["oVelX"] = self["oVelZ"] = 0.0
        if self.action == _SHAKING:
            self._shake()
            return
        if self.action == _STILL:
            self.pitch = int(self.pitch / 2)
            self.roll = int(self.roll / 2)
        elif self.action == _ABANDONED:
            self._wait_for_rider(is_ridden)
        else:
            self._drive(world)
        if is_ridden:
            x, _, z = self.player_offset()
            self.pitch = 4 * int(z)
            self.roll = -4 * int(x)
        self.leave_rider_level()
        self.x += self["oVelX"]
        self.z += self["oVelZ"]

    def _has_rider_on_a_button(self) -> bool:
        if self.player_distance() > 2 * Button.ARM:
            return False
        buttons = (self.part(place) for place in range(4))
        return any(button is not None and button.stood_on for button in buttons)

    def _drive(self, world: World) -> None:
        way = self.action
        self["oVelX"], self["oVelZ"] = 10 * sin(QUARTER_TURN * way), 10 * cos(QUARTER_TURN * way)
        if self._feel_for_walls(world):
            self.next_way = (way + 1) % 4 + 1
            self.action = _SHAKING
        if self.player_distance() >= 400:
            self.action = _ABANDONED

    @in_python
    def _feel_for_walls(self, world: World) -> bool:
        """Whether it bumps into one. A wall that only grazes a corner shifts it."""
        ahead_x, ahead_z = sin(QUARTER_TURN * self.action), cos(QUARTER_TURN * self.action)
        pushes = []
        for side in 250, 0, -250:
            x, z = f32(self.x + 300 * ahead_x + side * ahead_z), f32(self.z + 300 * ahead_z + side * ahead_x)
            found = world.terrain.find_wall_collisions(x, self.y, z, offset_y=10, radius=50)
            pushes.append((found.x - x, found.z - z) if found.count else None)
        left, middle, right = pushes
        if middle or (left and right):
            return True
        x, z = left or right or (0, 0)
        if abs(x * ahead_x + z * ahead_z) >= 1:
            return True
        self.x = self.last_x = self.x + x
        self.z = self.last_z = self.z + z
        return False

    def _shake(self) -> None:
        is_over = self.timer == self._SHAKE_TICKS
        angle = int(f32(f32(sin(4096 * self.timer) * f32(182.04444)) * 10))
        self.y = self.home_y + f32(20 * sin(8192 * self.timer))
        if is_over:
            self.pitch = self.roll = 0
            self.action = self.next_way
        elif self.next_way % 2:
            self.roll = angle
        else:
            self.pitch = angle
        self.leave_rider_level()

    def _wait_for_rider(self, is_ridden: bool) -> None:
        if is_ridden:
            self.action = _STILL
        elif self.timer >= self._ABANDONED_TICKS:
            self.x = self.last_x = self.home_x
            self.z = self.last_z = self.home_z
            self.action = _STILL
