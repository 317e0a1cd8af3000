"""Solid things that move. `of(mesh)` gives any of them a game's own shape."""

import itertools
import math
from typing import Any, ClassVar

from quarterstep.assets.mesh import Mesh
from quarterstep.errors import QuarterstepError, number, positive
from quarterstep.library import checks
from quarterstep.library.models import fixtures
from quarterstep.library.thing import Thing, toward
from quarterstep.numeric.portable import distance
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.fields import field
from quarterstep.world.world import World

_AXES = ("pitch", "yaw", "roll")


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)


class Platform(Thing):
    """Stands still. With a `channel` it is there only while that is on."""

    wake_range = 0.0
    model: ClassVar[Any] = fixtures.slab()
    collision: ClassVar[Mesh | None] = Mesh.box((400, 46, 400), (0, -23, 0))


class Driven(Platform):
    """Its pose follows a clock, which with a `channel` runs only while that is on."""

    # Calls of `float` here tell the compiler a field's type, which makes the arithmetic that follows quicker.

    pause = field(0, check=checks.ticks)
    """Ticks of rest at each stop."""
    clock = field(0, check=checks.ticks)
    """Ticks into its cycle. Give a starting value to put platforms out of step."""
    running = field(True)
    """Whether its clock runs. A `channel` sets this."""

    wake_range = math.inf

    def on_switch(self, world: World, on: bool) -> None:
        self.running = on

    def _legs(self, ticks: float) -> tuple[float, float]:
        """How many legs of this length, each with its rest, are done, and the share of the present one."""
        done, into = divmod(float(self.clock), ticks + self.pause)
        return done, min(1.0, into / ticks)


class TurningPlatform(Driven):
    """Turns steadily; or, with a `pause`, by `step` degrees at a time."""

    rate = field(1.0, check=number)
    """Degrees a tick."""
    axis = field("yaw", check=checks.one_of(*_AXES))
    """`pitch`, `yaw` or `roll`."""
    step = field(90.0, check=positive)
    """Degrees from one pause to the next."""
    _first = field((0, 0, 0))

    def start(self, world: World) -> None:
        self._first = self.rotation

    def update(self, world: World) -> None:
        if self.running and self.rate:
            self.clock += 1
            done, share = self._legs(self.step / abs(float(self.rate)))
            self._turn(math.copysign(self.step, self.rate) * (done + (_eased(share) if self.pause else share)))

    def _turn(self, degrees: float) -> None:
        self.rotation = [angle + degrees * (axis == self.axis) for angle, axis in zip(self._first, _AXES, strict=True)]


class PathPlatform(Driven):
    """Goes from where it is placed through the points of `path`, and back the same way or on round a `loop`."""

    path = field((), check=checks.points)
    """Points in the world."""
    pace = field(8.0, check=positive)
    """Units a tick, on average: it eases out of and into its stops."""
    loop = field(False)
    """Whether it goes on from the last point to its start, and not back."""
    waits = field(False)
    """Whether it stays at its start until it is stood on, as a lift does."""
    _stations = field(())  # Each point's distance along the way, and its offset from home.

    pause = 20

    def start(self, world: World) -> None:
        home = self._placed_at()
        points = [home, *self._points(), *[home] * bool(self.loop)]
        distances = list(itertools.accumulate(map(distance, points, points[1:]), initial=0.0))
        if not distances[-1]:
            raise QuarterstepError(f"{self.name} has nowhere to go", where=self._source(), hint=self._HINT)
        offsets = ([there - here for there, here in zip(point, home, strict=True)] for point in points)
        self._stations = tuple(zip(distances, offsets, strict=True))

    def update(self, world: World) -> None:
        length = float(self._stations[-1][0])
        ticks = float(math.ceil(length / self.pace))
        if self.running and not (self.waits and self._is_at_start(ticks) and not self.stood_on):
            self.clock += 1
        done, share = self._legs(ticks)
        share = _eased(share) if self.pause or not self.loop else share
        self._go_to(length * (1 - share if done % 2 and not self.loop else share))

    _HINT = "give it a `path`"

    def _is_at_start(self, ticks: float) -> bool:
        return bool(self.clock % ((ticks + self.pause) * (1 if self.loop else 2)) == 0)

    def _points(self) -> tuple[Vec, ...]:
        return self.path

    def _go_to(self, distance: float) -> None:
        for (near, start), (far, end) in itertools.pairwise(self._stations):
            near, far = float(near), float(far)
            if distance <= far and far > near:
                share = (distance - near) / (far - near)
                self.position = [
                    home + a + (float(b) - a) * share for home, a, b in zip(self.home, start, end, strict=True)
                ]
                return


class SlidingPlatform(PathPlatform):
    """Goes to a point and back."""

    to = field(None, check=checks.point)
    """The far end, in the world."""
    _HINT = "give it a point as `to`"

    def _points(self) -> tuple[Vec, ...]:
        return (self.to,) if self.to else ()


class TiltingPlatform(Platform):
    """Dips under the character, and rights itself."""

    limit = field(25.0, check=checks.length)
    """Degrees."""
    rate = field(0.5, check=positive)
    """Degrees a tick, with the character 200 from its middle."""
    axis = field("both", check=checks.one_of("both", "pitch", "roll"))
    """`both`, `pitch` or `roll`."""
    _tilt = field((0.0, 0.0))

    wake_range = 3000
    _ARM = 200

    def update(self, world: World) -> None:
        pitch, roll = self._tilt
        if self.stood_on:
            x, _, z = self.to_own(world.player.position)
            pitch = toward(0, pitch + self.rate * z / self._ARM * (self.axis != "roll"), self.limit)
            roll = toward(0, roll - self.rate * x / self._ARM * (self.axis != "pitch"), self.limit)
        elif pitch or roll:
            pitch, roll = toward(pitch, 0, self.rate / 2), toward(roll, 0, self.rate / 2)
        else:
            return
        self._tilt, self.rotation, self.action = (pitch, roll), (pitch, self.yaw, roll), bool(pitch or roll)


class FallingPlatform(Platform):
    """Shudders when it is stood on, falls, and comes back."""

    delay = field(24, check=checks.ticks)
    """The ticks for which it shudders."""
    returns = field(120, check=checks.ticks)
    """The ticks from its fall until it is back."""

    wake_range = 3000
    _SHAKING, _FALLING = 1, 2
    _FALL_TICKS, _FASTEST = 60, 40

    def update(self, world: World) -> None:
        if self.action == self._SHAKING:
            self.move(up=1.5 * (-1) ** (self.timer + 1))
            if self.timer >= self.delay:
                self.action = self._FALLING
        elif self.action == self._FALLING:
            self._fall()
        elif self.stood_on:
            self.action = self._SHAKING

    def _fall(self) -> None:
        if self.timer < self._FALL_TICKS:
            self.move(up=-min(self.timer, self._FASTEST))
        elif self.solid:
            self.solid = self.visible = False
            self.position = self.home
        elif self.timer >= self.returns:
            self.solid, self.visible, self.action = True, True, 0
