"""Coins, their formations, extra lives and hearts."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar

from quarterstep.errors import positive
from quarterstep.library import checks
from quarterstep.library.models import carving, treasure
from quarterstep.library.thing import Thing
from quarterstep.numeric.portable import cosine, sine
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import behavior_named
from quarterstep.state.body import FULL_HEALTH
from quarterstep.world.world import World

SMALL_RANGE = 4500.0  # Beyond this, small things sleep and are not drawn.

_TOSSED = 1
_OUT_OF_REACH_TICKS, _BLINK_TICKS = 8, 60


class Pickup(Thing):
    """Turns on the spot until it is collected."""

    spin = field(6.0)
    """Degrees a tick."""
    lifetime = field(400, check=checks.ticks)
    """How many ticks it lasts once it has been tossed."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    setup: ClassVar[Any] = op.hitbox(60, 100), op.collectable(), op.physics(bounce=0.55, friction=0.25)

    def toss(self, speed: float, vertical_speed: float) -> None:
        """Fly along its yaw, bounce to rest, and in time vanish."""
        self.speed, self.vertical_speed, self.action = speed, vertical_speed, _TOSSED

    def update(self, world: World) -> None:
        if self.action == _TOSSED:
            self._tumble()
        if abs(self.speed) < 1:  # It travels by its yaw.
            self.yaw += self.spin

    def _tumble(self) -> None:
        self.physics()
        left = self.lifetime - self.timer
        self.tangible, self.visible = self.timer >= _OUT_OF_REACH_TICKS, left > _BLINK_TICKS or left % 4 < 2
        if left <= 0:
            self.remove()


class Coin(Pickup):
    """Adds its worth to `progress["coins"]`, and heals as many wedges."""

    worth = field(1, check=checks.count)
    """How many coins it counts as."""
    model = treasure.coin(carving.GOLD, carving.AMBER)

    def start(self, world: World) -> None:
        self.value = self.worth

    def on_collect(self, world: World) -> None:
        world.progress["coins"] = world.progress.get("coins", 0) + self.worth
        if self.worth:
            world.player.heal(min(self.worth, 8))
        world.emit("coin", self.position, self.worth)
        self.remove()


class BlueCoin(Coin):
    """Is worth five coins."""

    worth = 5
    model = treasure.coin("#5fb0ff", "#2f62e0", 52)


class ExtraLife(Pickup):
    """Adds one to `progress["lives"]`."""

    spin = 3.0
    model = treasure.sprout()

    def on_collect(self, world: World) -> None:
        world.progress["lives"] = world.progress.get("lives", 0) + 1
        world.emit("life", self.position, world.progress["lives"])
        self.remove()


class Heart(Thing):
    """Heals at a touch, and stays."""

    wedges = field(4, check=checks.count)
    """How much it heals."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    model = treasure.heart()
    setup = op.hitbox(70, 140), op.sensor()
    _WHIRL_TICKS = 30

    def on_touch(self, world: World) -> None:
        if not self.action and self.wedges and world.player.health < FULL_HEALTH:
            world.player.heal(min(self.wedges, 8))
            world.emit("heal", self.position, self.wedges)
            self.action = 1

    def update(self, world: World) -> None:
        self.yaw += 2 + self.action * (self._WHIRL_TICKS - self.timer)
        if self.timer >= self._WHIRL_TICKS:
            self.action = 0


class CoinFormation(Thing):
    """Coins in a `line` along its facing, a `column`, a level `ring`, an upright `hoop` or an `arrow`."""

    shape = field("line", check=checks.one_of("line", "column", "ring", "hoop", "arrow"))
    """`line`, `column`, `ring`, `hoop` or `arrow`."""
    count = field(0, check=checks.count)
    """0 for five in a line or a column, and otherwise eight."""
    spacing = field(160.0, check=positive)
    """Between neighbours."""
    grounded = field(False)
    """Whether each is dropped to the floor below it."""
    kind = field(Coin, check=checks.behavior)
    """The behaviour of its members."""

    wake_range = 0

    def start(self, world: World) -> None:
        for number, offset in enumerate(self._offsets()):
            coin = self._spawn_part(number, behavior_named(self.kind), offset, yaw=self.yaw + 20 * number)
            if coin and self.grounded:
                self._drop_to_floor(coin)

    def _offsets(self) -> Iterator[Vec]:
        total, gap = self.count or (5 if self.shape in ("line", "column") else 8), self.spacing
        radius, shaft = gap / 2 / sine.call(math.pi / max(total, 2)), (total + 1) // 2
        for n in range(total):
            across, along = radius * sine.call(math.tau * n / total), radius * cosine.call(math.tau * n / total)
            barb = (n - shaft) // 2 + 1
            yield {
                "line": (0, 0, gap * (n - (total - 1) / 2)),
                "column": (0, gap * n, 0),
                "ring": (across, 0, along),
                "hoop": (along, radius + across, 0),
                "arrow": (0, 0, gap * (n - 1))
                if n < shaft
                else ((-1) ** n * barb * gap / 2, 0, gap * (shaft - 2 - barb / 2)),
            }[self.shape]


def scatter(source: Thing, world: World, kind: Any, count: int, *, height: float = 40) -> None:
    """Throw out objects all round a thing. A single one goes straight up."""
    first = 360 * world.random()
    for n in range(count):
        made = source.spawn(kind, (0, height, 0), yaw=first + 360 * n / count)
        if isinstance(made, Pickup):
            made.toss(8 * (count > 1), 32)
