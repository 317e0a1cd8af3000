"""Stars, and the red coins and secrets that bring them out."""

import math
from typing import ClassVar

import numpy as np

from quarterstep.collision.surface_types import DEADLY, traits_of
from quarterstep.library import checks
from quarterstep.library.models import carving, treasure
from quarterstep.library.pickups import Coin
from quarterstep.library.thing import Thing, every
from quarterstep.numeric.portable import sine
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import in_python
from quarterstep.world.player import Player
from quarterstep.world.world import World

_WAITING, _RISING, _LANDING, _CHEERING, _LEAVING = range(5)
_RISE_TICKS, _LANDING_TICKS, _CHEER_TICKS = 24, 60, 45
_SAFE_DROP = 1000  # With no floor this near, the character celebrates in the air.
_OVERHEAD = 230
_ON_FOOT = ("walk", "land", "brake", "slow_down", "recover", "crouch")


class Star(Thing):
    """Adds its title to `progress["stars"]`. After a celebration the area's `on_success` follows, if it has one."""

    title = field("", check=checks.text)
    """What it is known by. By default its name, or if it was given none, its level and place."""
    exits = field(True)
    """Whether the area's `on_success` follows."""
    _perch = field(None)  # Where the character is kept, if it won the star over a drop.

    wake_range = 12_000
    model = treasure.star()
    setup = op.hitbox(80, 160), op.collectable(0)

    def start(self, world: World) -> None:
        place = ", ".join(str(round(part)) for part in self.position)
        named = self.name != type(self).__name__
        self.title = self.title or (self.name if named else f"{world.level_name} {world.area} ({place})")
        self.look = self.title in world.progress.get("stars", ())
        self._come_back()

    def reveal(self, world: World) -> None:
        """Come out with a flourish."""
        self.show(True)
        self.action, self.tangible = _RISING, False
        world.emit("star_appears", self.position)

    def on_switch(self, world: World, on: bool) -> None:
        if on and self.hidden:
            self.reveal(world)
        elif not on and self.action <= _RISING:
            self.show(False)

    def on_collect(self, world: World) -> None:
        if self.title not in (won := world.progress.get("stars", ())):
            world.progress["stars"] = (*won, self.title)
        world.emit("star", self.position, self.title)
        player = world.player
        player.heal(8)
        if player.airborne:
            player.start("fall")
            player.vertical_speed = 0
            self._perch = None if _is_over_safe_ground(world) else player.position
        self.action, self.tangible, self.holds_player = _LANDING, False, True

    def update(self, world: World) -> None:
        self.yaw += 4 if self.action == _WAITING else 16
        if self.action == _WAITING:
            self.look = self.title in world.progress.get("stars", ())
        elif self.action == _RISING:
            self.scale = self.size * sine.call(math.pi / 2 * min(1, (self.timer + 1) / _RISE_TICKS))
            if self.timer >= _RISE_TICKS:
                self.action, self.tangible = _WAITING, True
        elif self.action == _LEAVING and not self._services.warp_is_pending:
            self.remove()
        else:
            self._celebrate(world, world.player)

    def _celebrate(self, world: World, player: Player) -> None:
        player.speed = 0
        if self._perch:
            player.move_to(self._perch)
            player.vertical_speed = 0
        goal = (feet + _OVERHEAD * up for feet, up in zip(player.position, player.up, strict=True))
        self.position = [here + (there - here) * 0.3 for here, there in zip(self.position, goal, strict=True)]
        if self.action == _LANDING:
            if self._perch or not player.airborne or self.timer >= _LANDING_TICKS:
                self.action = _CHEERING
        elif self.action == _CHEERING:
            self._cheer(world, player)

    def _cheer(self, world: World, player: Player) -> None:
        """Turn to the camera and leap."""
        if self.timer == 0 and player.action in _ON_FOOT:
            player.start("idle")
        player.yaw += ((world.camera.heading - player.yaw) % 360 - 180) * 0.3
        if self.timer == 10 and player.action == "idle":
            player.start("jump")
        if self.timer >= _CHEER_TICKS:
            self.action = _LEAVING
            if self.exits:
                self._services.succeed()


@in_python
def _is_over_safe_ground(world: World) -> bool:
    player = world.player
    above = [here + 10 * up for here, up in zip(player.position, player.up, strict=True)]
    floor = world.terrain.ray_cast(above, [-part for part in player.up], _SAFE_DROP)
    return bool(floor and not traits_of(np.array(floor.surface.type)) & DEADLY)


class Token(Thing):
    """One of a set. Taking the last of them brings out the area's stars for that set."""

    _found = field(0)  # How many of the set have been taken.
    _set: ClassVar[str] = ""

    def _count_taken(self, world: World) -> None:
        """Those that were taken before the area was last left stay away."""
        self._found = self._count_gone() if self._services.any_is_gone else 0

    @in_python
    def _count_gone(self) -> int:
        gone = self._services.gone_spawns()
        return sum(getattr(spawn.behavior.routine.owner, "_set", "") == self._set for spawn in gone)

    def _take(self, world: World) -> int:
        self.remove()
        for other in every(world, Token):
            other._found += other._set == self._set
        for star in every(world, SetStar):
            star._check(world)
        return self._found + 1


class RedCoin(Token, Coin):
    """Is worth two coins. Taking the last in an area brings out its `RedCoinStar`."""

    worth = 2
    model = treasure.coin(carving.CORAL, carving.CRIMSON, 46)
    _set = "red coins"

    def start(self, world: World) -> None:
        super().start(world)
        self._count_taken(world)

    def on_collect(self, world: World) -> None:
        super().on_collect(world)
        world.emit("red_coin", self.position, self._take(world))


class Secret(Token):
    """An unseen place to be found."""

    wake_range = 0
    setup = op.hitbox(100, 100), op.sensor()
    _set = "secrets"

    def start(self, world: World) -> None:
        self._count_taken(world)

    def on_touch(self, world: World) -> None:
        world.emit("red_coin", self.position, self._take(world))


class Marker(Thing):
    wake_range = 0
    model = treasure.spark()


class SetStar(Star):
    """Hidden until none of a set of tokens is left."""

    _set: ClassVar[str] = ""

    def _check(self, world: World) -> None:
        if self.hidden and not any(token._set == self._set for token in every(world, Token)):
            self.reveal(world)
            for marker in every(world, Marker):
                if marker.parent is self:
                    marker.remove()

    def start(self, world: World) -> None:
        super().start(world)
        self.show(False)
        self.action = _RISING  # Awake, until formations have made their coins and it has counted them.

    def _rest(self, world: World) -> None:
        self.action = _WAITING
        self._check(world)

    script = op.delay(1), _rest, Star.script


class RedCoinStar(SetStar):
    """Appears when the area has no red coin left."""

    _set = RedCoin._set

    def start(self, world: World) -> None:
        super().start(world)
        self._drop_to_floor(self.spawn(Marker, host=self.host))


class SecretStar(SetStar):
    """Appears when the area has no secret left."""

    _set = Secret._set
