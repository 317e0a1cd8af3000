"""Platforms that follow one of the level's trajectories."""

from quarterstep.library.classic.placed import both_bytes
from quarterstep.library.classic.platforms import NEAR, SPARE, MovingPlatform, approach, real, spring, turned, whole
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import angle_of, f32, length, signed, sin
from quarterstep.objects import slots
from quarterstep.world.world import World

_CARPET, _SKI_LIFT, _CHECKERED = range(3)
_LOOPS, _STAYS, _KEEPS_YAW, _BANKS = 0x100, 0x200, 0x400, 0x800  # Bits of its parameters.
_STOP_MARK = 3


def _eased(angle: int, target: int) -> int:
    return turned(angle, target, max(100, min(500, abs(signed(target - angle)) // 20)))


class Carriage(MovingPlatform):
    """Sets out soon after it is stood on. Past the last waypoint it falls. Left alone, it starts again."""

    passed: int = whole(SPARE)  # The last waypoint that it reached.
    placed_facing: int = whole(SPARE + 1)
    dip: float = real(SPARE + 2)  # Of a carpet.
    was_ridden: int = whole(SPARE + 3)
    sway: float = real(SPARE + 4)  # Of a ski lift.
    yaw_step: int = whole(SPARE + 5)
    roll_step: int = whole(SPARE + 6)
    step_x: float = real(slots.VELOCITY)
    step_z: float = real(slots.VELOCITY + 2)

    wake_range = NEAR
    _shape_tables, _path_tables = ("sPlatformOnTrackCollisionModels",), ("sPlatformOnTrackPaths",)
    _WAITING, _STARTING, _MOVING, _PAUSING, _TEETERING, _FALLING = range(6)
    _BOARDING_TICKS, _PAUSE_TICKS, _LONELY_TICKS = 20, 22, 233
    _FARTHEST = 12000

    def _configure(self) -> None:
        super()._configure()
        self.placed_facing = self.facing
        self.action = self._STARTING

    def start(self, world: World) -> None:
        if self._shape_number() == _CHECKERED:
            self.scale = 1.0, 2.0, 1.0

    def _shape_number(self) -> int:
        return both_bytes(self) >> 4 & 7

    def _count(self) -> int:
        """Of its waypoints."""
        number = both_bytes(self) & 0xF
        return len(self._paths[number]) if number < len(self._paths) else 0

    def _waypoint(self, place: int) -> tuple[int, float, float, float]:
        mark, x, y, z = self._paths[both_bytes(self) & 0xF][place]
        return int(mark), float(x), float(y), float(z)

    def update(self, world: World) -> None:
        is_lift = self._shape_number() == _SKI_LIFT
        lean = self._lean() if is_lift and self.stood_on else 0
        if self.action == self._WAITING:
            self._wait()
        elif self.action == self._STARTING:
            self._go_to_start()
        elif self.action == self._MOVING:
            self._travel()
        elif self.action == self._TEETERING:
            self.carry_rider(self.step_x, self.step_z)
            self._keep_turning_rider()
            self.action = self._FALLING
        elif self.action == self._FALLING:
            self._fall()
        elif self.timer >= self._PAUSE_TICKS:
            self.action = self._MOVING
        if is_lift:
            self._swing(lean)
        elif self._shape_number() == _CARPET:
            self._give_way()

    def _go_to_start(self) -> None:
        if self._count():
            _, self.x, self.y, self.z = self._waypoint(0)
        self.last_x, self.last_z = self.x, self.z
        self.facing = self.last_facing = self.placed_facing
        if both_bytes(self) & _BANKS:
            self.roll = self.last_roll = 0
        self.passed = self.was_ridden = 0
        self.pace = self.rise = self.step_x = self.step_z = 0
        self.action = self._WAITING

    def _wait(self) -> None:
        if not self.stood_on:
            self.timer = 0
        elif self.timer > self._BOARDING_TICKS and self._count() > 1:
            self.action = self._MOVING

    def _travel(self) -> None:
        is_lift = self._shape_number() == _SKI_LIFT
        self.pace = approach(self.pace, 10.0, f32(0.1)) if is_lift else 10.0
        left = self.passed
        is_at_end = self._follow_path()
        if is_at_end and not both_bytes(self) & _LOOPS:
            self.carry_rider(self.step_x, self.step_z)
            self.action = self._TEETERING
        elif is_at_end and is_lift:
            self.action = self._STARTING
        elif is_lift and self.passed != left and self._waypoint(left)[0] == _STOP_MARK:
            self.pace = 0
            self.action = self._PAUSING
        self._turn()
        self._give_up_if_lonely()

    def _give_up_if_lonely(self) -> None:
        if self.stood_on:
            self.timer = 0
        elif self.timer >= self._LONELY_TICKS and not both_bytes(self) & _STAYS:
            self.action = self._STARTING

    def _follow_path(self) -> bool:
        """Go on by its pace, and say whether that takes it past the last waypoint."""
        x, y, z = self.x, self.y, self.z
        goal, count, to_go = self.passed, self._count(), self.pace
        is_at_end = False
        for _ in range(2 * count):  # A loop of no length would never use up the pace.
            passed, goal = goal, goal + 1
            if goal == count:
                if not both_bytes(self) & _LOOPS:
                    return True
                goal, is_at_end = 0, True
            _, next_x, next_y, next_z = self._waypoint(goal)
            dx, dy, dz = f32(next_x - x), f32(next_y - y), f32(next_z - z)
            distance = length(dx, dy, dz)
            to_go = f32(to_go - distance)
            x, y, z = f32(x + dx), f32(y + dy), f32(z + dz)
            if to_go <= 0:
                share = f32(to_go / distance)
                self.passed = passed
                self._step_to(f32(x + f32(dx * share)), f32(y + f32(dy * share)), f32(z + f32(dz * share)))
                break
        return is_at_end

    def _step_to(self, x: float, y: float, z: float) -> None:
        self.step_x, self.rise, self.step_z = x - self.x, y - self.y, z - self.z
        self.x, self.y, self.z = x, y, z
        self.heading = angle_of(self.step_z, self.step_x)

    def _turn(self) -> None:
        facing, roll = self.facing, self.roll
        if not both_bytes(self) & _KEEPS_YAW:
            self.facing = _eased(self.facing, self.heading + QUARTER_TURN)
        if both_bytes(self) & _BANKS:
            self.roll = _eased(self.roll, angle_of(length(self.step_x, 0, self.step_z), -self.rise))
        self.yaw_step = self.facing - facing
        self.roll_step = self.roll - roll

    def _keep_turning_rider(self) -> None:
        # Quirk(fallen-carriage-turns-rider): the rates of its last turn are never cleared.
        self.last_facing = self.facing - self.yaw_step
        self.last_roll = self.roll - self.roll_step

    def _fall(self) -> None:
        if max(abs(self.x), abs(self.y), abs(self.z)) <= self._FARTHEST:
            self.rise -= 1
            self.y += self.rise
            self.shift(self.step_x, self.step_z)
        self._keep_turning_rider()
        self._give_up_if_lonely()

    def _lean(self) -> int:
        """The roll that its rider's weight asks for."""
        return int(-4 * f32(self.player_distance() * sin(self.player_bearing() - self.facing)))

    def _swing(self, lean: int) -> None:
        target = int(f32(f32(f32(self.pace * sin(self.heading)) * -50) + lean)) if self.stood_on else 0
        self.roll, sway = spring(self.roll + int(self.sway), self.sway, target, 5, 6, 1.5)
        self.sway = max(-100.0, min(100.0, sway))
        self.last_roll = self.roll

    def _give_way(self) -> None:
        if self.stood_on and not self.was_ridden:
            self.was_ridden = 1
            self.dip = -8
        self.dip = approach(self.dip, 0.0, 0.5)
        self.y += self.dip
