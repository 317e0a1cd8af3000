"""`Behavior`: a kind of object, written in Python. It is above the world, so its methods can name `World`."""

from quarterstep.objects.scripted import Scripted
from quarterstep.world.world import World


class Behavior(Scripted, abstract=True):
    """Subclass this: declare what it remembers with `field`, leave waiting to its `script`, and do the rest in methods.

    Place it with `Level.add_object`, or make one with `World.spawn`.
    """

    def on_collect(self, world: World) -> None:
        """The player touched it. By default it goes."""
        self.remove()

    def on_stomp(self, world: World) -> None:
        """The player landed on it. By default it goes."""
        self.remove()

    def on_attack(self, world: World) -> None:
        """The player hit it. By default it goes."""
        self.remove()

    def on_touch(self, world: World) -> None:
        """The player is touching a sensor."""

    def on_throw(self, world: World) -> None:
        """The player threw it. By default `physics` will take it 30 forward and 20 up a tick."""
        self.speed, self.vertical_speed = 30, 20
