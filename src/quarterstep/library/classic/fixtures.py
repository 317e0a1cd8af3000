"""Trees, poles, signs, boxes, switches and fire."""

import math
from typing import Any

from quarterstep.library import boxes, caps, fire, pickups, rides, scenery, stars, switches
from quarterstep.library.classic.placed import (
    centre,
    chosen,
    dialog,
    face_camera_if_flat,
    first_byte,
    given_layout,
    second_byte,
)
from quarterstep.library.classic.treasure import Coin, star_title
from quarterstep.library.models import creatures, wildlife
from quarterstep.library.thing import Thing
from quarterstep.objects import op
from quarterstep.objects.scripted import behavior_named
from quarterstep.scene import geo
from quarterstep.script.names import Subtype
from quarterstep.world.world import World

HIDDEN = "hidden objects"  # As a channel.


class Tree(scenery.Tree):
    model = None  # The level chooses which.

    def _configure(self) -> None:
        face_camera_if_flat(self)


class Pole(scenery.Pole):
    """What is seen of it is part of the level."""

    model = None

    def _configure(self) -> None:
        self.height = 10 * second_byte(self) or 1


class GiantPole(scenery.Pole):
    model, height = None, 2100

    def start(self, world: World) -> None:
        super().start(world)
        if self._services.moves_are_corrected:
            self["oInteractionSubtype"] |= Subtype.NO_HANDSTAND


class WallSign(scenery.Sign):
    model, reach = None, 180

    def _configure(self) -> None:
        self.text = dialog(self, second_byte(self))


class Signpost(WallSign):
    model = scenery.Sign.model

    def _configure(self) -> None:
        super()._configure()
        self._drop_to_floor(self)


class Friend(Signpost):
    model = wildlife.keeper()
    _own_look = True

    def update(self, world: World) -> None:
        super().update(world)
        if self.action:
            self.face(world.player.position, 10)


class Guide(Friend):
    """Its dialog is in the other byte."""

    def _configure(self) -> None:
        self.text = dialog(self, first_byte(self))


class Box(boxes.Box):
    contents: Any = Coin
    _KINDS = (0, 1), (3, 1), (5, 1), (0, 1.5)  # Coins, and size.

    def _configure(self) -> None:
        (self.count, self.size), self.look = chosen(self._KINDS, second_byte(self)), 1


class HiddenBox(Box):
    channel = HIDDEN
    _shape_names = None, "wdw_seg7_collision_07018528", "wdw_seg7_collision_07018528"

    def _configure(self) -> None:
        self.count, self.look = 3, 1
        if (shape := chosen(self._shapes, second_byte(self))) and (spawn := self._spawn_record()):
            self._services.set_collision(self, shape)
            self._services.set_model(self, spawn.model)
            self.contents = None

    def start(self, world: World) -> None:
        self._configure()  # Its script has just made it a box again.

    def burst(self, world: World) -> None:
        if self.contents:
            super().burst(world)


class ItemBox(boxes.ItemBox):
    """One that holds a cap or a shell comes back. Those need no switch to have been pressed."""

    _own_look = True
    _CONTENTS = (
        *((kind, 1) for kind in (caps.WingCap, caps.MetalCap, caps.VanishCap, rides.Shell)),
        *((Coin, count) for count in (1, 3, 10)),
        *((kind, 1) for kind in (pickups.ExtraLife, stars.Star, pickups.ExtraLife)),
        *[(stars.Star, 1)] * 5,
    )
    _FIRST_COIN, _FIRST_STAR, _SECOND_STAR = 4, 8, 10
    _AWAY, _AWAY_TICKS = 1, 300

    def _configure(self) -> None:
        self.contents, self.count = chosen(self._CONTENTS, second_byte(self))
        if self._services.level.resolver.retired and second_byte(self) < self._FIRST_COIN:
            self.contents, self.count = None, 0

    def burst(self, world: World) -> None:
        if second_byte(self) >= self._FIRST_COIN or self.contents is None:
            super().burst(world)
        elif not self.action:
            world.emit("break", self.to_world((0, 50, 0)))
            self.action = self._AWAY
            self.visible = self.tangible = self.solid = False
            made = self.spawn(behavior_named(self.contents), (0, 40, 0), returns=0)
            if isinstance(made, pickups.Pickup):
                made.toss(0, 20)

    def update(self, world: World) -> None:
        if self.action and self.timer >= self._AWAY_TICKS:
            self.action = 0
            self.show(True)

    def _release_star(self, world: World, kind: type[stars.Star]) -> None:
        later = second_byte(self) != self._FIRST_STAR
        number = first_byte(self) | (second_byte(self) - self._SECOND_STAR + 1) * later
        self.spawn(kind, (0, 20, 0), title=star_title(world.level_name, number)).reveal(world)


class SmallBox(Thing):
    """Is carried, and breaks where it lands when it has been thrown."""

    wake_range, model = pickups.SMALL_RANGE, boxes.Box.model.scaled(0.4)
    setup = op.hitbox(60, 80), op.carryable()
    _own_look = True
    _THROWN = 1
    _COINS = 3

    def on_throw(self, world: World) -> None:
        super().on_throw(world)
        self.action = self._THROWN

    def update(self, world: World) -> None:
        self.physics()
        if self.action == self._THROWN and (self.on_ground or self.blocked):
            world.emit("break", self.position)
            pickups.scatter(self, world, Coin, self._COINS)
            self.remove()


class Switch(switches.TimedSwitch):
    channel, size = HIDDEN, 1.4
    _own_look = True


class BlueCoinSwitch(switches.BlueCoinSwitch):
    _own_look = True


class Flame(fire.Flame):
    model = geo.switch(fire.Flame.model, creatures.flame("#3a5bff", "#4fc3ff", "#e0f7ff"))
    _own_look = True

    def _configure(self) -> None:
        self.look = "blue" in given_layout(self).lower()
        centre(self, 40)

    def start(self, world: World) -> None:
        if self._services.moves_are_corrected:
            self.ignites = True
            self._set_hitbox(50, 25)
            self._lower_hitbox(25)
        super().start(world)


class LooseFlame(Flame):
    """One that another object makes, and so has no parameters."""

    wake_range = math.inf
    _configure = fire.Flame._configure

    def start(self, world: World) -> None:
        centre(self, 40)
        super().start(world)


class Flamethrower(fire.Flamethrower):
    """Its mouth is part of the level."""

    model, reach, rests = None, 900, 75
    _UPWARD = 4

    def _configure(self) -> None:
        self.pitch = 90 * (second_byte(self) == self._UPWARD)

    def start(self, world: World) -> None:
        self.ignites = self._services.moves_are_corrected
        super().start(world)


class Weed(scenery.Scenery):
    model = wildlife.weed()
    _own_look = True
