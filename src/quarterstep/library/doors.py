"""Doors, which open when the character comes up to them."""

from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.library import checks
from quarterstep.library.models import carving, fixtures
from quarterstep.library.models.fixtures import DOOR_HEIGHT, DOOR_WIDTH
from quarterstep.library.scenery import Scenery
from quarterstep.library.thing import Thing, toward
from quarterstep.library.warps import Warp
from quarterstep.numeric.portable import hypotenuse
from quarterstep.objects.fields import field
from quarterstep.world.world import World

_WIDE_OPEN, _SWING_RATE = 100, 14  # Degrees, and degrees a tick.
_REACH, _CLEAR = 150, 230  # It opens within the first of the doorway, and shuts beyond the second.


class Doorway(Scenery):
    model = fixtures.doorway(dark=False)


class DarkDoorway(Scenery):
    model = fixtures.doorway(dark=True)


class Door(Thing):
    """Swings away from the character, and shuts behind it. With a `channel` it opens only while that is on."""

    stars = field(0, check=checks.count)
    """How many it takes to open."""
    framed = field(True)
    """Whether it stands in a doorway of its own."""
    locked = field(False)
    """Whether it stays shut. A `channel` sets this."""
    _angle = field(0.0)  # Degrees from shut,
    _way = field(0)  # and the side to which it is opening, or 0.
    _shut_yaw = field(0.0)
    _refusing = field(False)

    wake_range = 1000
    model = fixtures.door(carving.WOOD)
    collision = Mesh.box((DOOR_WIDTH, DOOR_HEIGHT, 16), (0, DOOR_HEIGHT / 2, 0))
    _frame_kind: Any = Doorway

    def start(self, world: World) -> None:
        self._shut_yaw = self.yaw
        if self.framed:
            self.spawn(self._frame_kind, size=self.size, host=self.host)

    def on_switch(self, world: World, on: bool) -> None:
        self.locked = not on

    def update(self, world: World) -> None:
        self.position, self.yaw = self.home, self._shut_yaw
        x, y, z = (part / self.size for part in self.to_own(world.player.position))
        near = (
            hypotenuse.call(x, z, 0) < (_CLEAR if self._way or self._refusing else _REACH)
            and -100 < y < DOOR_HEIGHT - 60
        )
        if not self._refuses(world, near) and near != bool(self._way):
            self._way = near * (1 if z > 0 else -1)
            if near:
                world.emit("door", self.position)
        self._swing(self._way)

    def _refuses(self, world: World, near: bool) -> bool:
        """Whether it stays shut in the character's face. If that is for want of stars, it says so."""
        short = self.stars - len(world.progress.get("stars", ()))
        if (near and short > 0) != self._refusing:
            self._refusing = not self._refusing
            need = f"This door needs {short} more star{'s' * (short > 1)}."
            world.emit("say", self.position, need if self._refusing else "")
        return near and not self._way and (self.locked or short > 0)

    def _swing(self, way: int) -> None:
        """From the shut pose, turn about the hinge."""
        self._angle = toward(self._angle, way * _WIDE_OPEN, _SWING_RATE)
        self.solid, self.action = not self._angle, bool(self._angle or self._refusing)
        if self._angle:
            self.move(right=self.size * DOOR_WIDTH / 2)
            self.yaw += self._angle
            self.move(right=-self.size * DOOR_WIDTH / 2)


class WarpDoor(Door, Warp):
    """Warps whoever walks into it."""

    model = fixtures.door(carving.DEEP_TEAL, fixtures.star_badge().scaled(0.7))
    _frame_kind = DarkDoorway
    _KNOCK = 75  # The character is stopped 58 from its middle.

    def start(self, world: World) -> None:
        super().start(world)
        self._check_destination(world)

    def update(self, world: World) -> None:
        self.position, self.yaw = self.home, self._shut_yaw
        pending, player = self._services.warp_is_pending, world.player
        if self._way and not pending:
            self._way, self.holds_player = 0, False
        x, y, z = (part / self.size for part in self.to_own(player.position))
        at = abs(x) < DOOR_WIDTH / 2 + 5 and -50 < y < 100
        ahead = self.to_own([feet + way for feet, way in zip(player.position, player.facing, strict=True)])[2]
        pushes = abs(z) < self._KNOCK and abs(ahead / self.size) < abs(z) - 0.3 / self.size and player.speed > 0
        if not self._refuses(world, at and abs(z) < _REACH) and at and pushes and not pending:
            self._way = 1 if z > 0 else -1
            world.emit("door", self.position)
            player.speed, self.holds_player = 0, True
            self._go(world)
        self._swing(self._way)
