"""What shocks the character, and what grabs and throws it."""

from typing import Any, ClassVar

from quarterstep.errors import number
from quarterstep.library import checks
from quarterstep.library.enemies import Mood, Roamer
from quarterstep.library.models import gear
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.thing import Thing, touched_as
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.script.names import Interact, Subtype
from quarterstep.state.objects import Status
from quarterstep.world.world import World


class Coil(Thing):
    """Shocks whoever touches it, which holds them still for a second."""

    wedges = field(1, check=checks.count)
    """What a shock costs."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    model: ClassVar[Any] = gear.coil()
    setup: ClassVar[Any] = op.hitbox(45, 130), touched_as(Interact.SHOCK)
    _RESTING, _RESTING_TICKS = 1, 90

    def start(self, world: World) -> None:
        self.value = self.wedges

    def update(self, world: World) -> None:
        if self["oInteractStatus"]:  # It rests, so that whoever it has shocked can get clear.
            self["oInteractStatus"] = 0
            self.action = self._RESTING
        elif self.timer >= self._RESTING_TICKS:
            self.action = 0
        self.tangible = not self.action
        self.look = 3 if self.action else self.timer // 2 % 3


class Thrower(Roamer):
    """Chases the character, grabs it from the front and throws it. Eleven presses of jump get free first."""

    hold = field(60, check=checks.ticks)
    """The ticks for which it holds on."""
    throw_speed = field(40.0, check=number)
    """Along its facing; or if negative, over its back."""
    throw_rise = field(40.0, check=number)
    """The upward speed of its throw."""
    hard = field(False)
    """Whether the character takes long to get up."""
    _held_for = field(0)

    chase_pace = 14.0
    model: ClassVar[Any] = gear.thrower()
    animations = ()
    setup = (
        op.hitbox(120, 100),
        op.raw("SET_INTERACT_TYPE", Interact.GRABBABLE),
        op.raw("SET_INTERACT_SUBTYPE", Subtype.SEIZES | Subtype.NOT_GRABBABLE),
    )
    _OVERHEAD = 135
    _RESTING_TICKS = 60

    def update(self, world: World) -> None:
        if self["oInteractStatus"] & Status.GRABBED_PLAYER:
            self._keep_hold(world)
        elif self.action != Mood.AWAY:
            super().update(world)
        elif self.timer >= self._RESTING_TICKS:
            self.tangible = True
            self._calm_down()

    def carry(self, world: World) -> None:
        """Called on each tick on which it holds the character. By default it lifts it overhead, and turns."""
        self.yaw += 3
        world.player.move_to(self.to_world((0, self._OVERHEAD * self.size, 0)))

    def on_blast(self, world: World) -> None:
        world.emit("defeat", self.position)
        self._drop_loot(world)
        self.remove()

    def _keep_hold(self, world: World) -> None:
        player = world.player
        self.action = Mood.CHASING
        self.look = 1
        self.speed = 0
        if player.action != "grabbed":
            self._let_go()
            return
        self.carry(world)
        self._held_for += 1
        if self._held_for > self.hold:
            player.speed = self.throw_speed
            player.vertical_speed = self.throw_rise
            self.value = 1 if self.hard else 0
            self._let_go()

    def _let_go(self) -> None:
        self["oInteractStatus"] = self.look = self._held_for = 0
        self.action = Mood.AWAY
        self.tangible = False
