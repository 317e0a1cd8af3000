"""What wanders and gives chase."""

import math
from enum import IntEnum

from quarterstep.library import checks
from quarterstep.library.fire import BLAST_RADIUS, Explosion
from quarterstep.library.models import creatures
from quarterstep.library.pickups import SMALL_RANGE, Coin, scatter
from quarterstep.library.thing import Thing, toward
from quarterstep.numeric.portable import distance
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import behavior_named
from quarterstep.script.names import Interact
from quarterstep.state.objects import Held
from quarterstep.world.world import World

_LONGEST_FALL = 150  # Ticks, after which it has left the level.


class Mood(IntEnum):
    CALM = 0
    RIDING = 1  # Calm, but never asleep, or its host would leave it behind.
    CHASING = 2
    BEATEN = 3
    THROWN = 4
    AWAY = 5


class Roamer(Thing):
    """Wanders near its home, turning back at walls and edges, and chases the character when it is in sight."""

    pace = field(3.0, check=checks.length)
    """Units a tick, while it wanders."""
    chase_pace = field(11.0, check=checks.length)
    """Units a tick, while it gives chase."""
    sight = field(550.0, check=checks.length)
    """The distance at which it notices the character."""
    roam = field(700.0, check=checks.length)
    """How far from home it wanders. It chases twice as far."""
    loot = field(Coin, check=checks.behavior)
    """The behaviour of what it leaves, or None."""
    count = field(1, check=checks.count)
    """Of its loot."""
    _turn = field(0.0)  # Degrees that it has still to turn.
    _falling = field(0)

    wake_range, drawn_asleep = SMALL_RANGE, False
    animations = creatures.GAITS
    _roams = True
    _TURN_RATE = 7

    def start(self, world: World) -> None:
        self._calm_down()

    def update(self, world: World) -> None:
        if self.action <= Mood.RIDING:
            self.wander(world)
            if self._sees(world, self.sight):
                self.on_notice(world)
        else:
            self.chase(world)
        self._walk()

    def on_notice(self, world: World) -> None:
        """It has seen the character. By default it hops and gives chase."""
        self.action, self.speed = Mood.CHASING, 0
        self.vertical_speed = 18 if self.on_ground else self.vertical_speed
        self._play(1)

    def wander(self, world: World) -> None:
        """Choose its speed and yaw for a tick on which it is calm."""
        self.speed = self.pace
        if self._turn:
            step = toward(0, self._turn, self._TURN_RATE)
            self.yaw, self._turn = self.yaw + step, self._turn - step
        elif self.blocked:
            self._turn = 110 + 70 * world.random()
        elif self.distance_to(self.home) > self.roam:
            self.face(self.home, self._TURN_RATE)
        elif self.timer % 50 == 49:
            self._turn = 160 * world.random() - 80

    def chase(self, world: World) -> None:
        """Choose its speed and yaw for a tick of the chase."""
        self.face(self._services.player_position, self._TURN_RATE)
        self.speed = min(self.chase_pace, self.speed + 0.6)
        if not self._sees(world, 1.5 * self.sight):
            self._calm_down()

    def _sees(self, world: World, reach: float) -> bool:
        player = self._services.player_position
        return self.distance_to(player) < reach and distance(player, self.home) < 2 * self.roam + self.sight

    def _calm_down(self) -> None:
        self.action = Mood.RIDING if self.host else Mood.CALM
        self._play(0)

    def _play(self, gait: int) -> None:
        if self._gaits:
            self.animate(self._gaits[gait])
        elif gait < len(self.animations) and self._clip_numbers is None:
            self.animate(gait)

    def _walk(self) -> None:
        self.physics(stop_at_edges=True)
        self._falling = 0 if self.on_ground or self.held else self._falling + 1
        if self._falling > _LONGEST_FALL:
            self.remove()

    def _drop_loot(self, world: World) -> None:
        if self.loot is not None:
            scatter(self, world, behavior_named(self.loot), self.count)


class Beetle(Roamer):
    """Hurts at a touch. A stomp, a blow or a blast beats it, and it leaves its loot."""

    wedges = field(1, check=checks.count)
    """What a touch costs."""

    model = creatures.beetle()
    setup = op.hitbox(62, 100), op.enemy()
    _SQUASH_TICKS = 14

    def start(self, world: World) -> None:
        super().start(world)
        self.value = self.wedges

    def defeat(self, world: World) -> None:
        """Be squashed, and then leave its loot."""
        if self.action != Mood.BEATEN:
            self.action, self.tangible = Mood.BEATEN, False
            world.emit("defeat", self.position)

    def on_stomp(self, world: World) -> None:
        self.defeat(world)

    def on_attack(self, world: World) -> None:
        self.defeat(world)

    def on_blast(self, world: World) -> None:
        self.defeat(world)

    def update(self, world: World) -> None:
        if self.action != Mood.BEATEN:
            super().update(world)
        elif self.timer < self._SQUASH_TICKS:
            flat = min(1, (self.timer + 1) / 3)
            self.scale = [self.size * factor for factor in (1 + 0.3 * flat, 1 - 0.75 * flat, 1 + 0.3 * flat)]
        else:
            self._drop_loot(world)
            self.remove()


class Bomb(Roamer):
    """Lights its fuse on seeing the character or being picked up. Thrown or kicked, it goes off where it hits."""

    sight, chase_pace = 420.0, 13.0
    fuse = field(150, check=checks.ticks)
    """The ticks for which it burns."""
    returns = field(150, check=checks.ticks)
    """The ticks until it is back at home after going off; 0 is never."""
    _burnt = field(0)

    model = creatures.keg()
    setup = op.hitbox(55, 110), op.carryable(), op.raw("SET_INTERACT_TYPE", Interact.GRABBABLE | Interact.BREAKABLE)
    _WARNING_TICKS, _CHAIN_TICKS = 45, 6
    _UNSEEN = 600  # It comes back only when the character is this far from its home.

    def update(self, world: World) -> None:
        if self.action == Mood.AWAY:
            self._wait(world)
            return
        if self.held:
            self.action = Mood.CHASING
        elif self.action == Mood.THROWN:
            self.physics()
            if self.on_ground or self.blocked or any(isinstance(other, Roamer) for other in self.touching()):
                self._burnt = self.fuse
        else:
            super().update(world)
        if self.action >= Mood.CHASING:
            self._burn(world)

    def chase(self, world: World) -> None:
        self.face(self._services.player_position, self._TURN_RATE)
        self.speed = min(self.chase_pace, self.speed + 0.6) if self._sees(world, math.inf) else 0
        if self.distance_to(self._services.player_position) < 90 * self.size:
            self.speed = 0

    def on_throw(self, world: World) -> None:
        self.action, self.speed, self.vertical_speed = Mood.THROWN, 28, 24

    def on_attack(self, world: World) -> None:
        self.face(world.player.position)
        self.yaw += 180
        self.on_throw(world)

    def on_blast(self, world: World) -> None:
        self.action, self._burnt = Mood.CHASING, max(self._burnt, self.fuse - self._CHAIN_TICKS)

    def explode(self, world: World) -> None:
        """Go off now."""
        self.action = Mood.AWAY
        self["oHeldState"] = Held.FREE
        self.visible = self.tangible = False
        self.spawn(Explosion, (0, 50 * self.size, 0), radius=BLAST_RADIUS * self.size)
        self._drop_loot(world)
        self.loot = None
        if not self.returns:
            self.remove()

    def _burn(self, world: World) -> None:
        self._burnt += 1
        left = self.fuse - self._burnt
        self.look = 2 if left < self._WARNING_TICKS and left % 6 < 3 else 1
        if left <= 0:
            self.explode(world)

    def _wait(self, world: World) -> None:
        if self.timer >= self.returns and distance(self.home, self._services.player_position) > self._UNSEEN:
            self.position, self.speed, self.vertical_speed, self._burnt, self.look = self.home, 0, 0, 0, 0
            self.visible = self.tangible = True
            self._services.stand_upright(self)
            self._calm_down()
