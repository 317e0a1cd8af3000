"""What the character rides or is fired from, and what sets it twirling."""

from typing import Any, ClassVar

from quarterstep.library import checks
from quarterstep.library.models import gear
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.thing import Thing, touched_as
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.script.names import Interact
from quarterstep.world.world import World


class Shell(Thing):
    """Is ridden over ground, water and lava, until it hits a wall or the rider crouches or is hurt."""

    returns = field(90, check=checks.ticks)
    """The ticks until it is back at home after a ride; 0 is never."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    model: ClassVar[Any] = gear.shell()
    setup = op.hitbox(50, 50), touched_as(Interact.KOOPA_SHELL)
    _roams = True
    _RIDDEN, _AWAY = 1, 2

    def update(self, world: World) -> None:
        if self.action == self._AWAY:
            self._wait()
        elif self["oInteractStatus"]:
            self.action = self._RIDDEN
            self.tangible = False
            if world.player.action not in ("shell_ride", "shell_jump", "shell_fall"):
                self._break(world)
        else:
            self.physics()

    def _break(self, world: World) -> None:
        world.emit("break", self.position)
        self["oInteractStatus"] = 0
        self.action = self._AWAY
        self.visible = False
        if not self.returns:
            self.remove()

    def _wait(self) -> None:
        if self.timer >= self.returns:
            self.position = self.home
            self.action = 0
            self.visible = self.tangible = True
            self._services.stand_upright(self)


class Cannon(Thing):
    """Takes in whoever touches it. The stick aims, up to 90 degrees either side of its facing, and jump fires."""

    loading = field(20, check=checks.lasting)
    """The ticks before it can be aimed."""
    _facing = field(0)  # As an angle of 16 bits, while it is in use.

    size = 0.6
    wake_range = SMALL_RANGE
    model: ClassVar[Any] = gear.cannon()
    setup = op.hitbox(150, 150), touched_as(Interact.CANNON_BASE)
    _AT_REST = 45 // gear.AIM_STEP
    _IN_USE = 1

    def start(self, world: World) -> None:
        self.value = self.loading
        self.look = self._AT_REST

    def update(self, world: World) -> None:
        if not self["oInteractStatus"]:
            return
        if not self.action:
            self.action = self._IN_USE
            self._facing = self["oFaceAngleYaw"]
        elif world.player.action != "cannon":
            self._come_to_rest(world)
        elif self.timer + 2 >= self.loading:
            self._follow_aim(world)

    def _follow_aim(self, world: World) -> None:
        (x, y, z), facing = self.position, world.player.facing
        self.face((x + 1000 * facing[0], y + 1000 * facing[1], z + 1000 * facing[2]))
        self.look = max(0, round(self._services.player_pitch / gear.AIM_STEP))

    def _come_to_rest(self, world: World) -> None:
        if world.player.action == "cannon_shot":
            world.emit("cannon", world.player.position)
        self["oInteractStatus"] = self.action = 0
        self["oFaceAngleYaw"] = self["oMoveAngleYaw"] = self._facing
        self.look = self._AT_REST


class Whirligig(Thing):
    """Throws whoever touches it high into a twirl, which comes down slowly."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    model: ClassVar[Any] = gear.whirligig()
    setup = op.hitbox(70, 80), op.sensor()

    def on_touch(self, world: World) -> None:
        if world.player.action != "twirl" or world.player.vertical_speed <= 0:
            world.player.start("twirl")
            world.emit("bounce", self.position)

    def update(self, world: World) -> None:
        self.yaw += 14
