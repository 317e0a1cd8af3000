"""Flames, flamethrowers and explosions."""

import math
from typing import Any, ClassVar

from quarterstep.behavior import Behavior
from quarterstep.errors import number, positive
from quarterstep.library import checks
from quarterstep.library.models import creatures, fixtures
from quarterstep.library.pickups import SMALL_RANGE
from quarterstep.library.thing import Thing
from quarterstep.numeric.portable import sine
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.script.names import Interact, Subtype
from quarterstep.world.world import World

BLAST_RADIUS = 220.0


class Flame(Thing):
    """Hurts at a touch."""

    ignites = field(False)
    """Whether it sets the character alight, in place of knocking it back."""

    wake_range, drawn_asleep = SMALL_RANGE, False
    model: ClassVar[Any] = creatures.flame()
    setup = op.hitbox(32, 80), op.hurts()

    def start(self, world: World) -> None:
        if self.ignites:
            self["oInteractType"] = Interact.FLAME
            self["oInteractionSubtype"] = Subtype.IN_OLD_FILES

    def update(self, world: World) -> None:
        self.yaw += 17
        self.scale = self.size, self.size * (1 + 0.12 * sine.call(0.9 * self.timer + self._uid)), self.size


class Puff(Flame):
    """A flame in flight, which swells and dies."""

    velocity = field((0, 0, 0))
    lifetime = field(20)

    wake_range = math.inf
    setup = op.hitbox(30, 60), op.hurts()

    def update(self, world: World) -> None:
        self.position = [here + step for here, step in zip(self.position, self.velocity, strict=True)]
        self.yaw += 17
        self.scale = self.size * (0.45 + 0.75 * self.timer / self.lifetime)
        if self.timer + 1 >= self.lifetime:
            self.remove()


class Flamethrower(Thing):
    """Sends out a jet along its facing, by fits."""

    reach = field(600.0, check=positive)
    """The length of the jet."""
    pitch = field(0.0, check=number)
    """Degrees above its level; 90 is straight up."""
    burns = field(60, check=checks.ticks)
    """The ticks for which the jet is on."""
    rests = field(60, check=checks.ticks)
    """The ticks for which it is off."""
    phase = field(0, check=checks.ticks)
    """How many ticks into its cycle it starts."""
    ignites = field(False)
    """Whether its jet sets the character alight."""

    wake_range = 3000
    model: ClassVar[Any] = fixtures.nozzle()
    _PACE, _INTERVAL = 30, 3  # Of its puffs: units a tick, and ticks between.

    def start(self, world: World) -> None:
        pitch, yaw, roll = self.rotation
        self.rotation = pitch - self.pitch, yaw, roll

    def update(self, world: World) -> None:
        beat = (world.tick + self.phase) % max(1, self.burns + self.rests)
        if beat < self.burns and beat % self._INTERVAL == 0:
            self._spit(self.to_world((0, 0, self._PACE)), math.ceil(self.reach / self._PACE))

    def _spit(self, next_place: Any, lifetime: int) -> None:
        velocity = [there - here for there, here in zip(next_place, self.position, strict=True)]
        puff = self.spawn(Puff, velocity=velocity, lifetime=lifetime, size=self.size, ignites=self.ignites)
        puff.move(up=-35 * self.size)


class Explosion(Thing):
    """Hurts the character, breaks boxes, beats enemies and sets off bombs."""

    radius = field(BLAST_RADIUS, check=positive)
    """How far it reaches."""

    model = creatures.blast()
    setup = op.hurts(2)
    _TICKS, _HARMFUL_TICKS = 12, 5
    _SWELL = (  # Its size on each tick, as a share of its radius.
        *(0.6498302033262585, 0.8782349609821442, 0.9793978194877366, 0.9985265210694337),
        *(0.9590671056492849, 0.876678800293547, 0.7630807553124861, 0.6275625137672095),
        *(0.4777116920215148, 0.31981829440742254, 0.15912553164600152, 0.05),
    )
    _VICTIMS = Interact.BREAKABLE | Interact.BOUNCE_TOP

    def start(self, world: World) -> None:
        world.emit("explosion", self.position, self.radius)
        self._set_hitbox(self.radius, 2 * self.radius)
        self._lower_hitbox(self.radius)
        for other in world.objects:
            if other is not self and other.alive and other.tangible and self._services.overlap(other, self):
                if isinstance(other, Thing):
                    other.on_blast(world)
                elif isinstance(other, Behavior) and other["oInteractType"] & self._VICTIMS:
                    other.on_attack(world)

    def update(self, world: World) -> None:
        self.scale = self.radius / 100 * self._SWELL[min(self.timer, self._TICKS - 1)]
        self.yaw += 9
        self.tangible = self.timer < self._HARMFUL_TICKS
        if self.timer + 1 >= self._TICKS:
            self.remove()
