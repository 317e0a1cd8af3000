"""A slope that a switch turns into steps for a while."""

import math

from quarterstep.library.classic import fixtures
from quarterstep.library.classic.placed import chosen, second_byte
from quarterstep.library.classic.platforms import SPARE, ShapedPlatform, whole
from quarterstep.world.world import World

_CHANNEL = "stairs"


class StairSwitch(fixtures.Switch):
    channel, ticks = _CHANNEL, 200


class Stairs(ShapedPlatform):
    """Each kind has five stages, with a model and a shape for each. Its `action` is whether the switch is on."""

    stage: int = whole(SPARE)

    channel, wake_range = _CHANNEL, math.inf
    _shape_tables = "sFloorSwitchTriggeredAnimationFrames", "D_80331A54"
    _STAGES, _STAGE_TICKS = 5, 2
    _FIRST_MODELS = 0x45, 0x3F, 0x45  # Of each kind. The later stages have the numbers below.
    _LINGERING_TICKS = 50, 0, 0

    def _configure(self) -> None:
        super()._configure()
        self._services.set_model(self, chosen(self._FIRST_MODELS, second_byte(self)) - self.stage)

    def _shape_number(self) -> int:
        return self._STAGES * chosen((0, 1, 2), second_byte(self)) + self.stage

    def on_switch(self, world: World, on: bool) -> None:
        self.action = on

    def update(self, world: World) -> None:
        if self.action and self.stage < self._STAGES - 1 and self.timer % self._STAGE_TICKS:
            self.stage += 1
            self._configure()
        elif not self.action and self.stage and self.timer >= chosen(self._LINGERING_TICKS, second_byte(self)):
            self.stage -= 1
            self._configure()
