"""What follows a world from tick to tick only to be seen: the character's pose, and particles."""

from collections.abc import Iterable, Iterator

import numpy as np

from quarterstep.character.actions.wing_and_cannon import AIMING
from quarterstep.character.catalog import Action, Does, Rest
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.vectors import Vec
from quarterstep.presentation.animator import Animator
from quarterstep.presentation.decorations import up_at
from quarterstep.presentation.emitters import Emitters
from quarterstep.presentation.particle_presets import AIM, EMITTED, OWN
from quarterstep.presentation.particles import ParticlePool, burst_of
from quarterstep.presentation.weather import Weather
from quarterstep.state.body import Power
from quarterstep.world import events
from quarterstep.world.frame import Frame

_HEAD_START = 45  # Ticks of weather that an area has had when it is first seen.
_DUSTY_SPEED = 14
_SURFACE_SWIMMING = 140  # The greatest depth of the feet at which a swimmer makes ripples.
_AT_THE_SURFACE = ("wade", "splash", "ripple")
_BY_EVENT = {
    events.Jumped: "jump",
    events.Landed: "land",
    events.Splashed: "splash",
    events.Hurt: "hit",
    events.Stomped: "land",
    events.Attacked: "hit",
}
_ON_STARTING = {
    Action.POUND_IMPACT: "pound",
    Action.WALL_CONTACT: "jump",
    Action.WATER_JUMP: "splash",
    Action.BURIED: "land",
}
_SKIDS = {
    *(Action.BRAKE, Action.SKID, Action.CROUCH_SLIDE, Action.BUTT_SLIDE),
    *(Action.BELLY_SLIDE, Action.DIVE_SLIDE, Action.SLIDE_KICK_SLIDE),
}
_TRAILING = {Action.TRIPLE_JUMP, Action.BACKFLIP, Action.SIDE_FLIP, Action.LONG_JUMP}
_TRAILING |= {Action.FLYING_JUMP, Action.FLY, Action.CANNON_SHOT, Action.TWIRL}
_ALIGHT = {Action.LAVA_BOOST, Action.BURN_JUMP, Action.BURN_FALL, Action.BURN_RUN}
_AURAS = {Power.METAL: "glint", Power.VANISH_CAP: "haze", Power.WING: "trail"}


class Effects:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.animator = Animator(frame)
        self.particles = ParticlePool()
        self.emitters = Emitters(self.particles)
        self._enter()

    def cut(self) -> None:
        """Forget what has happened, since the world has jumped to another moment."""
        self.animator.cut()
        self.particles.clear()
        self.emitters.cut()
        self._action = self._frame.body.action

    def keep_up(self) -> None:
        """Notice a change of area."""
        if self._baked is not self._frame.baked:
            self._enter()

    def tick(self, happened: Iterable[events.Event] = ()) -> None:
        happened, body, player = list(happened), self._frame.body, self._frame.player
        self.keep_up()
        self.animator.tick(happened)
        self.pass_time()
        for name in self._own(happened):
            depth = body.water_level - body.y if name in _AT_THE_SURFACE else 0
            at = np.add(player.position, np.multiply(player.up, min(max(depth, 0), 2 * _SURFACE_SWIMMING)))
            for burst in OWN[name]:
                self.particles.add(burst, at, player.up)
        for event in happened:
            if isinstance(event, events.Emitted):
                self._burst(event.name, event.at or player.position)
        if body.action == Action.CANNON and body.phase == AIMING and self._frame.tick % 2:
            aim = np.multiply(player.facing, cos(body.pitch)) + np.multiply(player.up, sin(body.pitch))
            self.particles.add(AIM, player.position, aim)
        self._action = body.action

    def _burst(self, name: str, at: Vec) -> None:
        frame = self._frame
        if (kinds := frame.looks.bursts.get(name)) is None:
            for burst in EMITTED.get(name, ()):
                self.particles.add(burst, at, frame.player.up)
            return
        for kind in kinds:
            self.particles.add(burst_of(kind), at, up_at(frame, at))

    def _enter(self) -> None:
        self._baked = self._frame.baked
        self._weather = Weather(self._frame)
        self.cut()
        for _ in range(_HEAD_START):
            self.pass_time()

    def pass_time(self) -> None:
        self.particles.tick()
        self._weather.blow(self.particles, self._frame.player.position, self._frame.player.up)

    def _own(self, happened: list[events.Event]) -> Iterator[str]:
        """The names of the bursts that the character gives off in this tick."""
        body = self._frame.body
        action, depth = Action(body.action), body.water_level - body.y
        for event in happened:
            if isinstance(event, events.Footstep) and (depth > 10 or abs(body.speed) > _DUSTY_SPEED):
                yield "wade" if depth > 10 else "step"
            elif name := _BY_EVENT.get(type(event)):
                yield "wade" if depth > 10 and name in ("jump", "land") else name
        if action != self._action and action in _ON_STARTING:
            yield _ON_STARTING[action]
        if self._frame.tick % 4 == 0 and action != Action.CANNON:
            yield from (name for power, name in _AURAS.items() if body.powers & power)
        if action == Action.SHELL_RIDE:
            yield "wade" if depth > -10 else "skid"
        elif action in (Action.SHOCKED, Action.WATER_SHOCKED):
            yield "zap"
        elif action == Action.IDLE and body.variant == Rest.ASLEEP and body.timer % 40 == 0:
            yield "snore"
        elif action in _SKIDS and abs(body.speed) > 4:
            yield "skid"
        elif action in _TRAILING:
            yield "trail"
        elif action in _ALIGHT:
            yield "scorch"
        elif body.does & Does.SWIMS and self._frame.tick % (4 if abs(body.speed) > 8 else 12) == 0:
            yield "ripple" if depth < _SURFACE_SWIMMING else "bubble"
