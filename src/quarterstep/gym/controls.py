"""An agent's actions, as a controller's stick and buttons."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from quarterstep.batch.arguments import finite, indices, shaped
from quarterstep.numeric.records import Array
from quarterstep.state.body import Button
from quarterstep.world.inputs import FULL_TRAVEL

_BUTTONS = np.array([Button.JUMP, Button.ATTACK, Button.CROUCH], np.uint8)

_TURNS = np.arange(8) * (math.tau / 8)
_STICKS = np.round(FULL_TRAVEL * np.array([(0, 0), *np.transpose([np.sin(_TURNS), np.cos(_TURNS)])])).astype(np.int8)
_CHORDS = np.array([0, Button.JUMP, Button.ATTACK, Button.CROUCH, Button.CROUCH | Button.JUMP], np.uint8)


def action_space(discrete: bool) -> spaces.Space[Any]:
    if discrete:
        return spaces.Discrete(len(_STICKS) * len(_CHORDS))
    return spaces.Box(-1, 1, (2 + len(_BUTTONS),), np.float32)


def controller_inputs(actions: Any, count: int, discrete: bool) -> tuple[Array, Array]:
    """The raw sticks and the buttons of an action for each of `count` characters."""
    if discrete:
        numbers = shaped("actions", indices("actions", actions, len(_STICKS) * len(_CHORDS)), (count,))
        chords, sticks = np.divmod(numbers, len(_STICKS))
        return _STICKS[sticks], _CHORDS[chords]
    values = shaped("actions", finite("actions", actions), (count, 2 + len(_BUTTONS)))
    return np.round(values[:, :2].clip(-1, 1) * FULL_TRAVEL).astype(np.int8), (values[:, 2:] > 0) @ _BUTTONS
