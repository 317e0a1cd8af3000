"""Switches, which tell the things of their channel when they go on and off."""

from quarterstep.library import checks
from quarterstep.library.models import carving, fixtures
from quarterstep.library.models.fixtures import BUTTON_HEIGHT, BUTTON_RADIUS
from quarterstep.library.thing import Thing, every
from quarterstep.objects.fields import field
from quarterstep.world.world import World

_HURRY_TICKS = 60  # For this long at the end, it ticks faster.
_BEAT, _HURRIED_BEAT = 15, 5


class Switch(Thing):
    """Goes on when it is stood on. The switches of a channel go on and off together."""

    ticks = field(0, check=checks.ticks)
    """How long it stays on after the character has left it; 0 is for good."""
    pound = field(False)
    """Whether it takes a ground pound."""
    left = field(0)
    """The ticks until it goes off."""

    wake_range = 600
    model = fixtures.button(carving.CORAL)
    collision = carving.drum(BUTTON_RADIUS, 0, BUTTON_HEIGHT - 8, 8, carving.SLATE)

    @property
    def on(self) -> bool:
        """Whether it is on."""
        return bool(self.look)

    def on_press(self, world: World) -> None:
        """It went on. By default the things of its channel are told."""
        self._tell(world, True)

    def on_release(self, world: World) -> None:
        """Its time ran out. By default the things of its channel are told."""
        self._tell(world, False)

    def on_switch(self, world: World, on: bool) -> None:
        self.look = on

    def update(self, world: World) -> None:
        if self.stood_on and (self.on or not self.pound or world.player.action == "pound_impact"):
            self._press(world)
        elif self.action:
            self._count_down(world)

    def _press(self, world: World) -> None:
        if not self.on:
            self.look, self.action = True, bool(self.ticks)
            world.emit("switch", self.position, self.channel)
            self.on_press(world)
        self.left = self.ticks

    def _count_down(self, world: World) -> None:
        self.left -= 1
        if self.left <= 0:
            self.look = self.action = 0
            self.on_release(world)
        elif self.left % (_BEAT if self.left > _HURRY_TICKS else _HURRIED_BEAT) == 0:
            world.emit("tick", self.position, self.left)

    def _tell(self, world: World, on: bool) -> None:
        for thing in every(world, Thing) if self.channel else ():
            if thing.channel == self.channel and thing is not self:
                thing.on_switch(world, on)


class TimedSwitch(Switch):
    """A switch that goes off again."""

    ticks = 400
    model = fixtures.button(carving.PLUM)


class BlueCoinSwitch(Switch):
    """Takes a ground pound, and shows for a while what has the channel `blue coins`."""

    channel, ticks, pound = "blue coins", 240, True
    model = fixtures.button(carving.AZURE)
