"""The caps, each of which gives a power for a while."""

from typing import Any, ClassVar

from quarterstep.library import checks
from quarterstep.library.models import gear
from quarterstep.library.pickups import Pickup
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.script.names import Interact
from quarterstep.world.world import World


class Cap(Pickup):
    """Gives its power to whoever touches it."""

    ticks = field(600, check=checks.lasting)
    """How long the power lasts."""
    returns = field(150, check=checks.ticks)
    """The ticks until it is back after being taken; 0 is never. One that came out of a box does not come back."""

    spin = 4.0
    setup = op.hitbox(80, 80), op.raw("SET_INTERACT_TYPE", Interact.CAP), op.physics(bounce=0.3, friction=0.25)
    _power: ClassVar[str] = "wing"
    _AWAY = 2

    def on_touch(self, world: World) -> None:
        player = world.player
        player.give(self._power, ticks=self.ticks)
        if player.action in ("idle", "walk") and not world.held:
            player.start("put_on_cap")
        world.emit("power", self.position, self._power)
        if self.action or not self.returns:
            self.remove()
        else:
            self.action = self._AWAY
            self.visible = self.tangible = False

    def update(self, world: World) -> None:
        if self.action != self._AWAY:
            super().update(world)
        elif self.timer >= self.returns:
            self.action = 0
            self.visible = self.tangible = True


class WingCap(Cap):
    """A third jump, or a shot from a cannon, becomes a flight."""

    ticks = 1800
    model: ClassVar[Any] = gear.wing_cap()


class MetalCap(Cap):
    """Nothing but a fall or a crusher hurts, and the character walks under water."""

    model: ClassVar[Any] = gear.metal_cap()
    _power = "metal"


class VanishCap(Cap):
    """The character passes through enemies, and through `vanish_cap_walls`."""

    model: ClassVar[Any] = gear.vanish_cap()
    _power = "vanish"
