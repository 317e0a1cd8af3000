"""Keeps things in their places on an object that moves."""

from quarterstep.errors import QuarterstepError
from quarterstep.library.served import Served
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.motion import Axes
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import in_python
from quarterstep.world.services import Services
from quarterstep.world.world import World


class Tether(Served):
    """Carries all the riders of one host, even those that sleep."""

    carrier = field(-1)
    riders = field(())  # For each: its number, whether only its home moves, and its home, up and ahead on the host.

    _before_player = True

    def pull(self, world: World) -> None:
        services = self._services
        if not (host := services.numbered(self.carrier)):
            self.remove()
            return
        for number, home_only, home, up, ahead in self.riders:
            if rider := services.numbered(number):
                services.seat(rider, host, home, up, ahead, home_only=home_only)

    script = (op.loop(pull),)


def _along(axes: Axes, vector: Vec) -> Vec:
    (x, y, z), (a, b, c) = vector, axes
    return a[0] * x + a[1] * y + a[2] * z, b[0] * x + b[1] * y + b[2] * z, c[0] * x + c[1] * y + c[2] * z


def _pose(services: Services, host: Object, *, as_placed: bool) -> tuple[Vec, Axes]:
    if as_placed and (spawn := services.spawn_of(host)):
        return spawn.position, services.axes_of(host, spawn.angles)
    return host.position, services.axes_of(host)


def on_host(services: Services, point: Vec, host: Object, *, as_placed: bool) -> Vec:
    """A point of the world along a host's own axes, with the host where it is or where the level placed it."""
    (x, y, z), axes = _pose(services, host, as_placed=as_placed)
    return _along(axes, (point[0] - x, point[1] - y, point[2] - z))


@in_python
def tie(services: Services, world: World, rider: Object, host: Object, *, home_only: bool) -> None:
    if host is rider:
        raise QuarterstepError(f"{rider.name} cannot be its own host")
    carrier = services.number_of(host)
    tethers = (each for each in world.objects if isinstance(each, Tether) and each.carrier == carrier)
    tether = next(tethers, None) or world.spawn(Tether, host.position, carrier=carrier)
    placed = services.spawn_of(rider) is not None
    axes, (up, ahead) = _pose(services, host, as_placed=placed)[1], services.frame_of(rider)
    seat = on_host(services, rider.home, host, as_placed=placed), _along(axes, up), _along(axes, ahead)
    others = (each for each in tether.riders if services.numbered(each[0]))
    tether.riders = (*others, (services.number_of(rider), home_only, *seat))
    tether.pull(world)
