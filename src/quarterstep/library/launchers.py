"""What throws the character."""

import itertools
import math

from quarterstep.errors import QuarterstepError, positive
from quarterstep.library import checks
from quarterstep.library.models import fixtures
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.tether import on_host
from quarterstep.library.thing import Thing
from quarterstep.numeric.portable import arctangent, cube, distance, hypotenuse
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import in_python
from quarterstep.world.player import Player
from quarterstep.world.world import World


class Spring(Thing):
    """Throws whoever touches it straight up."""

    height = field(900.0, check=positive)
    """How high it throws."""

    wake_range = 0
    model = fixtures.spring()
    setup = op.hitbox(55, 80), op.sensor()
    _RECOIL = 1, 2, 2, 2, 0, 1, 0, 2, 0  # Its looks after a bounce.

    def on_touch(self, world: World) -> None:
        player, gravity = world.player, world.tuning.gravity
        if self.action and player.vertical_speed > 0:
            return
        player.start("fall" if world.held else "triple_jump")
        player.vertical_speed = math.sqrt(2 * gravity * self.height) - gravity / 2
        world.emit("bounce", self.position)
        self.action, self.timer = 1, 0

    def update(self, world: World) -> None:
        if self.action:
            self.look = self._RECOIL[min(self.timer, len(self._RECOIL) - 1)]
            self.action = self.timer < len(self._RECOIL)


class Launcher(Thing):
    """Throws whoever touches it along an arc that comes down on a point, whatever the gravity on the way."""

    to = field(None, check=checks.point)
    """The point on which the character comes down."""
    onto = field("", check=checks.text)
    """The name of a moving object that carries `to`."""
    arc = field(0.4, check=checks.length)
    """How far the way swings out from the ground at each end, as a share of the distance."""
    pace = field(60.0, check=positive)
    """Units a tick."""
    _flight = field(None)  # Where it began, the way out, and how many ticks it takes.

    wake_range = 2 * SMALL_RANGE
    model = fixtures.launcher()
    setup = op.hitbox(80, 140), op.sensor()
    _WINDING, _FLYING = 1, 2
    _WIND_TICKS, _FEET_FIRST_TICKS = 10, 12
    _SWING = 0.06
    _SEAT, _RELEASE = 40, 130  # The heights of the feet above it at the start, and above `to` at the end.

    def start(self, world: World) -> None:
        if self.to is None:
            raise QuarterstepError(
                f"{self.name} has nowhere to go", where=self._source(), hint="give it a point as `to`"
            )
        if self.onto:
            self._find(self.onto, world)

    def on_touch(self, world: World) -> None:
        if not self.action:
            self.action, self.holds_player = self._WINDING, True

    def update(self, world: World) -> None:
        self.yaw += 25 if self.action else 2
        if self.action and (not self.holds_player or self._services.player_is_dying):
            self._let_go()
        elif self.action == self._WINDING:
            pairs = zip(world.player.position, self.to_world((0, self._SEAT, 0)), strict=True)
            self._carry(world.player, [here + 0.4 * (seat - here) for here, seat in pairs], "fall")
            if self.timer >= self._WIND_TICKS:
                self._take_off(world)
        elif self.action == self._FLYING:
            self._fly(world, world.player)

    def _goal(self, world: World) -> Vec:
        if not self.onto:
            return self.to
        host = world.object(self.onto)
        return host.to_world(on_host(self._services, self.to, host, as_placed=True))

    def _take_off(self, world: World) -> None:
        start = world.player.position
        self._flight = start, self.up, 1
        path = self._points(world, [step / 16 for step in range(17)])
        length = 0.0
        for here, there in itertools.pairwise(path):
            length += distance(here, there)
        self._flight, self.action = (start, self.up, max(math.ceil(length / self.pace), 8)), self._FLYING
        world.emit("launch", self.position)

    def _points(self, world: World, shares: list[float]) -> list[Vec]:
        """On a Bezier curve that leaves along the launcher's up and arrives along gravity."""
        (start, up, _), goal = self._flight, self._goal(world)
        swing, there = self.arc * distance(start, goal), _up_at(world, goal, up)
        handles = [
            (start, up, 0),
            (start, up, swing),
            (goal, there, self._RELEASE + swing),
            (goal, there, self._RELEASE),
        ]
        return [_on_curve(handles, share) for share in shares]

    def _fly(self, world: World, player: Player) -> None:
        done, ticks = self.timer + 1, self._flight[2]
        (there,) = self._points(world, [done / ticks])
        x, _, z = self._services.offset_from_player(there)
        if hypotenuse.call(x, z, 0) > self.pace / 4:
            player.yaw = math.degrees(arctangent.call(x, z))
            if world.camera.follow:  # It swings round to show where the flight leads.
                world.camera.heading += self._SWING * ((player.yaw - world.camera.heading + 180) % 360 - 180)
        self._carry(player, there, "dive" if ticks - done > self._FEET_FIRST_TICKS and not world.held else "fall")
        if done >= ticks:
            player.vertical_speed = -20
            self._let_go()

    def _carry(self, player: Player, position: Triple, action: str) -> None:
        player.move_to(position)
        player.start(action)  # Afresh on each tick, so that the flight does not count as a fall.
        player.speed = player.vertical_speed = 0

    def _let_go(self) -> None:
        self.action, self.holds_player, self._flight = 0, False, None


def _on_curve(handles: list[tuple[Vec, Vec, float]], t: float) -> Vec:
    weights = cube.call(1 - t), 3 * t * ((1 - t) * (1 - t)), 3 * t * t * (1 - t), cube.call(t)
    x = y = z = 0.0
    for weight, (base, way, out) in zip(weights, handles, strict=True):
        x += weight * (base[0] + way[0] * out)
        y += weight * (base[1] + way[1] * out)
        z += weight * (base[2] + way[2] * out)
    return x, y, z


@in_python
def _up_at(world: World, point: Vec, default: Vec) -> Vec:
    """Against gravity, as it is felt just off the ground by a point that may be on it."""
    if near := world.terrain.closest_point(point, 60):
        (x, y, z), normal = near.point, near.surface.normal
        point = x + 80 * normal[0], y + 80 * normal[1], z + 80 * normal[2]
    x, y, z = world.gravity.at(point).direction
    return (-x, -y, -z) if x or y or z else default
