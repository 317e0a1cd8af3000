"""Caps, cannons and shells, and the creatures that throw the character."""

from quarterstep.library import caps, hazards, rides
from quarterstep.library.classic.placed import second_byte
from quarterstep.numeric.angles import sin
from quarterstep.world.world import World

_FIRST_YAW = 16384 * float(sin(15360))  # Where a cannon of parameter 0 ends the turn that it makes while loading.


class WingCap(caps.WingCap):
    returns = 0
    _own_look = True


class MetalCap(caps.MetalCap):
    returns = 0
    _own_look = True


class VanishCap(caps.VanishCap):
    returns = 0
    _own_look = True


class Shell(rides.Shell):
    returns = 0
    _own_look = True


class Cannon(rides.Cannon):
    """It stands in a pit, and is always open."""

    size, loading = 1.0, 124
    _own_look = True
    _DEPTH = 340

    def start(self, world: World) -> None:
        super().start(world)
        self.move(up=-self._DEPTH)
        turn = (second_byte(self) + 128) % 256 - 128
        self["oFaceAngleYaw"] = self["oMoveAngleYaw"] = int(_FIRST_YAW + 256 * turn)


class Thrower(hazards.Thrower):
    count = 5
    _own_look = True


class GreatThrower(Thrower):
    """It cannot be picked up, and so gives no star."""

    size, pace, chase_pace, throw_speed, throw_rise = 2.0, 2.0, 5.0, 50.0, 50.0


class Flipper(Thrower):
    """Throws at once, high over its back."""

    size, hold, throw_speed, throw_rise, hard = 0.8, 1, -45.0, 95.0, True

    def carry(self, world: World) -> None:
        """It throws from where it finds the character."""
