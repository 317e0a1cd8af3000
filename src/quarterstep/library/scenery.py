"""Scenery, things to climb, and signs."""

from typing import Any, ClassVar

from quarterstep.errors import positive
from quarterstep.library import checks
from quarterstep.library.models import carving, fixtures
from quarterstep.library.thing import Thing, every
from quarterstep.objects import op, slots
from quarterstep.objects.fields import field
from quarterstep.objects.natives import TRUNK_TICKS
from quarterstep.script.names import Subtype
from quarterstep.world.world import World


class Scenery(Thing):
    """Only seen, unless `of` is given a `collision`."""

    wake_range = 0.0


class Climbed(Scenery):
    """Under SM64's rules it is caught from as far as the reference's are, and pushes away whoever walks into it."""

    _RADIUS = 80

    def _begin(self, world: World) -> None:
        super()._begin(world)
        if self._services.moves_are_corrected:
            self._floats[slots.HITBOX] = self._RADIUS * max(self.size, 1)
            self["oInteractionSubtype"] |= Subtype.TRUNK
            self.value = world.tick + TRUNK_TICKS


class Tree(Climbed):
    """Its trunk is climbed as a pole."""

    model = fixtures.broadleaf()
    setup = op.pole(fixtures.TREE_HEIGHT)


class Pine(Tree):
    """A tree for a mountain."""

    model = fixtures.conifer(carving.MOSS)


class Palm(Tree):
    """A tree for a shore."""

    model = fixtures.palm()


class Pole(Climbed):
    """Is climbed."""

    height = field(float(fixtures.POLE_HEIGHT), check=positive)
    """How far up it can be climbed."""

    model: ClassVar[Any] = fixtures.pole()
    setup = op.pole(fixtures.POLE_HEIGHT)

    def start(self, world: World) -> None:
        self._set_hitbox(60, self.height)
        if type(self).model is Pole.model:
            self.scale = self.size, self.height / fixtures.POLE_HEIGHT, self.size


class Sign(Thing):
    """Emits `say` with its text when the character comes near, and with an empty text when it leaves."""

    text = field("", check=checks.text)
    """A control in braces, such as `{jump}`, is shown as its key or button."""
    reach = field(260.0, check=positive)
    """The distance at which it is read."""

    wake_range = 2000
    model = fixtures.signpost()
    _READ = 1
    _SLACK = 40  # So that the text does not flicker at the edge of its reach.

    def update(self, world: World) -> None:
        near = self.distance_to(self._services.player_position) < self.reach + self._SLACK * self.action
        if near and not self.action:
            self.action = self._READ
            world.emit("say", self.position, self.text)
        elif self.action and not near:
            self._fall_silent(world)

    def on_switch(self, world: World, on: bool) -> None:
        if self.action and not on:
            self._fall_silent(world)
        super().on_switch(world, on)

    def _fall_silent(self, world: World) -> None:
        self.action = 0
        other = next((sign for sign in every(world, Sign) if sign.action), None)
        world.emit("say", (other or self).position, other.text if other else "")
