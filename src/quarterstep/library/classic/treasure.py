"""Coins, lives and stars."""

import math

from quarterstep.library import pickups, stars
from quarterstep.library.classic.placed import (
    centre,
    chosen,
    face_camera_if_flat,
    first_byte,
    second_byte,
    wear,
    wears_given_model,
)
from quarterstep.library.thing import Thing, every
from quarterstep.numeric.portable_arrays import sines
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.world.world import World

_COIN_FRAMES = 8
_FLYING = 0x10  # In a formation's parameter.


def star_title(level_name: str, number: int) -> str:
    return f"{level_name} star {number + 1}"


class Coin(pickups.Coin):
    _only_dresses = True

    def _configure(self) -> None:
        if type(self) is Coin:  # Not placed under a name, but made by a formation or a box.
            wear(self, "yellow_coin_geo")
        face_camera_if_flat(self)

    def update(self, world: World) -> None:
        super().update(world)
        if wears_given_model(self):
            self.look = self.timer % _COIN_FRAMES


class RedCoin(stars.RedCoin, Coin):
    pass


class BlueCoin(pickups.BlueCoin, Coin):
    pass


class HiddenBlueCoin(BlueCoin):
    channel = "blue coins"


class CoinFormation(pickups.CoinFormation):
    kind = Coin
    _SHAPES = (
        ("line", 160),
        ("column", 128),
        ("ring", 600 * float(sines(math.pi / 8))),
        ("hoop", 400 * float(sines(math.pi / 8))),
        ("arrow", 150),
    )

    def _configure(self) -> None:
        self.shape, self.spacing = chosen(self._SHAPES, second_byte(self) & 7)
        self.grounded = self.shape not in ("column", "hoop") and not second_byte(self) & _FLYING


class ExtraLife(pickups.ExtraLife):
    def _configure(self) -> None:
        face_camera_if_flat(self)
        self["oGraphYOffset"] = 30 * wears_given_model(self)


class HiddenLife(ExtraLife):
    """Comes out when as many triggers as its parameter says have been touched."""

    wanted = field(0)

    def start(self, world: World) -> None:
        self.wanted = second_byte(self)
        self.show(not self.wanted)

    def count_trigger(self, world: World) -> None:
        self.wanted -= 1
        if not self.wanted:
            self.show(True)
            world.emit("star_appears", self.position)


class LifeTrigger(Thing):
    """Counts for the nearest hidden life."""

    wake_range = 0
    setup = op.hitbox(100, 100), op.sensor()

    def on_touch(self, world: World) -> None:
        self._come_back()
        self.remove()
        if lives := every(world, HiddenLife):
            min(lives, key=lambda life: self.distance_to(life.position)).count_trigger(world)


class LifeOnPole(LifeTrigger):
    def on_touch(self, world: World) -> None:
        self.spawn(pickups.ExtraLife, (0, 50, 0))
        self.remove()


class Heart(pickups.Heart):
    def _configure(self) -> None:
        centre(self, 70)


class Star(stars.Star):
    def _configure(self) -> None:
        self.title = star_title(self._services.level.name, first_byte(self))
        centre(self, 80)


class RedCoinStar(stars.RedCoinStar, Star):
    pass


class StayingRedCoinStar(RedCoinStar):
    exits = False


class SecretStar(stars.SecretStar, Star):
    pass
