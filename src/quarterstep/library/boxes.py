"""Boxes to break."""

from typing import Any, ClassVar

from quarterstep.assets.mesh import Mesh
from quarterstep.library import checks
from quarterstep.library.models import carving, fixtures
from quarterstep.library.models.fixtures import BOX_SIDE, PARCEL_SIDE
from quarterstep.library.pickups import Coin, scatter
from quarterstep.library.stars import Star
from quarterstep.library.thing import Thing
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import behavior_named
from quarterstep.world.world import World


class Box(Thing):
    """Solid until it is hit, pounded, jumped into from below or blown up."""

    contents = field(None, check=checks.behavior)
    """The behaviour of what comes out. A star takes the box's name, if it was given one."""
    count = field(1, check=checks.count)
    """Of its contents."""

    wake_range = 0
    model = fixtures.box(carving.PLANK, carving.WOOD)
    collision = Mesh.box(BOX_SIDE, (0, BOX_SIDE / 2, 0))
    setup: ClassVar[Any] = op.hitbox(0.6 * BOX_SIDE, BOX_SIDE + 10), op.breakable()

    def on_attack(self, world: World) -> None:
        self.burst(world)

    def on_blast(self, world: World) -> None:
        self.burst(world)

    def burst(self, world: World) -> None:
        """Break, and let its contents out."""
        world.emit("break", self.to_world((0, 50 * self.size, 0)))
        self.remove()
        if self.contents is None:
            return
        if issubclass(kind := behavior_named(self.contents), Star):
            self._come_back()
            self._release_star(world, kind)
        else:
            scatter(self, world, kind, self.count)

    def _release_star(self, world: World, kind: type[Star]) -> None:
        name = self.name * (self.name != type(self).__name__)
        self.spawn(kind, (0, 20, 0), name=name, host=self.host).reveal(world)


class StrongBox(Box):
    """Only an explosion breaks it."""

    model = fixtures.box(carving.STONE, carving.SLATE)
    setup = op.hitbox(0.6 * BOX_SIDE, BOX_SIDE)


class ItemBox(Box):
    """A small one that hangs in the air."""

    contents: Any = Coin
    model = fixtures.parcel()
    collision = Mesh.box(PARCEL_SIDE, (0, PARCEL_SIDE / 2, 0))
    setup = op.hitbox(0.6 * PARCEL_SIDE, PARCEL_SIDE + 10), op.breakable()
