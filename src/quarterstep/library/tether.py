"""Keeps things in their places on an object that moves."""

from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import op, slots
from quarterstep.objects.behavior import Behavior, field
from quarterstep.objects.object import Axes, Object, _mapped, _unmapped


class Tether(Behavior):
    """Carries all the riders of one host, even those that sleep."""

    carrier = field(-1)
    riders = field(())  # For each: its number, whether only its home moves, and its home, up and ahead on the host.

    _before_player = True

    def pull(self, world: Any) -> None:
        objects = self._pool.by_uid
        if not (host := objects.get(self.carrier)):
            self.remove()
            return
        origin, axes = host.position, host._own_axes()
        for uid, home_only, home, up, ahead in self.riders:
            if rider := objects.get(uid):
                _put(rider, _plus(origin, _mapped(axes, home)), home_only)
                if not home_only:
                    rider._take_frame(_mapped(axes, up), _mapped(axes, ahead))

    script = (op.loop(pull),)


def _plus(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def _put(rider: Object, home: Vec, home_only: bool) -> None:
    floats = rider._floats
    for axis in range(3):
        away = floats[slots.POSITION + axis] - floats[slots.HOME + axis]
        floats[slots.HOME + axis] = home[axis]
        if not home_only:
            floats[slots.POSITION + axis] = home[axis] + away


def _pose(host: Object, world: Any, *, as_placed: bool) -> tuple[Vec, Axes]:
    spawns, origin = world._director.area.spawns, host._ints[slots.ORIGIN]
    if as_placed and 0 <= origin < len(spawns):
        return spawns[origin].position, host._axes(spawns[origin].angles)
    return host.position, host._own_axes()


def on_host(point: Vec, host: Object, world: Any, *, as_placed: bool) -> Vec:
    """A point of the world along a host's own axes, with the host where it is or where the level placed it."""
    (x, y, z), axes = _pose(host, world, as_placed=as_placed)
    return _unmapped(axes, _plus(point, (-x, -y, -z)))


def tie(rider: Object, host: Object, world: Any, *, home_only: bool) -> None:
    if host is rider:
        raise QuarterstepError(f"{rider.name} cannot be its own host")
    tethers = (each for each in world._director.pool if type(each) is Tether and each.carrier == host._uid)
    tether = next(tethers, None) or world.spawn(Tether, host.position, carrier=host._uid)
    placed = 0 <= rider._ints[slots.ORIGIN] < len(world._director.area.spawns)
    axes, (_, up, ahead) = _pose(host, world, as_placed=placed)[1], rider._frame()
    seat = on_host(rider.home, host, world, as_placed=placed), _unmapped(axes, up), _unmapped(axes, ahead)
    others = (each for each in tether.riders if each[0] in rider._pool.by_uid)
    tether.riders = (*others, (rider._uid, home_only, *seat))
    tether.pull(world)
