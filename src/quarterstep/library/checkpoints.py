"""`Checkpoint`: a place to come back to."""

from typing import Any, ClassVar

from quarterstep.errors import positive
from quarterstep.library.models import fixtures
from quarterstep.library.thing import Thing, every
from quarterstep.numeric.portable import distance
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.world.world import World


class Checkpoint(Thing):
    """A flag that goes up at a touch. The character then respawns at its foot, facing as it does."""

    radius = field(150.0, check=positive)
    """How near the character must come."""

    wake_range = 0
    model: ClassVar[Any] = fixtures.flag()
    setup = op.sensor()
    _HEIGHT = 400

    @property
    def on(self) -> bool:
        """Whether it is the one that was touched last."""
        return bool(self.look)

    def start(self, world: World) -> None:
        self._set_hitbox(self.radius * self.size, self._HEIGHT * self.size)

    def on_touch(self, world: World) -> None:
        if self.on and distance(self._services.player_start, self.position) < 1:
            return
        was_on = self.on
        for other in every(world, Checkpoint):
            other.look = other is self
        x, y, z = self.position
        ahead_x, ahead_y, ahead_z = self.to_world((0, 0, 1))
        world.set_respawn(self.position, facing=(ahead_x - x, ahead_y - y, ahead_z - z))
        if not was_on:
            world.emit("checkpoint", self.position, self.name)
