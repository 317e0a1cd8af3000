"""Doors, pipes and the other warps. Each warp leads where the node in its second byte does."""

from quarterstep.library import doors, warps
from quarterstep.library.classic.placed import first_byte
from quarterstep.library.thing import Thing
from quarterstep.objects import op
from quarterstep.script.names import Interact
from quarterstep.world.world import World

_USUAL_RADIUS, _WIDEST = 50, 10_000


def _radius(warp: Thing) -> int:
    return {0: _USUAL_RADIUS, 0xFF: _WIDEST}.get(first_byte(warp), 10 * first_byte(warp))


class ByNode(warps.Warp):
    def _check_destination(self, world: World) -> None:
        """A node that is missing is reported when it is used, since many are only ways in."""

    def _go(self, world: World) -> None:
        self._services.warp_through(self)


class Zone(Thing):
    wake_range = 0
    setup = op.hitbox(_USUAL_RADIUS, 50), op.raw("SET_INTERACT_TYPE", Interact.WARP)

    def start(self, world: World) -> None:
        self._set_hitbox(_radius(self), 50)


class Teleporter(warps.Teleporter, ByNode):
    model = None

    def _configure(self) -> None:
        self.radius = max(self.radius, _radius(self))


class Pipe(warps.Pipe, ByNode):
    _GROWTH = 1.2
    _HEIGHT = warps.Pipe._HEIGHT * _GROWTH
    _SPAN = -10, _HEIGHT + 10
    model, collision = warps.Pipe.model.scaled(_GROWTH), warps.Pipe.collision.scaled(_GROWTH)


class Door(doors.Door):
    """It asks for no stars and no key, so that all of a level can be tried."""

    framed = False


class WarpDoor(doors.WarpDoor, ByNode):
    framed = False

    def _go(self, world: World) -> None:
        self._services.warp_through(self, turned=self._way > 0)
