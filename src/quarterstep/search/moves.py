"""How scouts play: at random, but in the moves that a player would make, and with an eye on what is happening."""

import math
from enum import IntEnum

import numpy as np

from quarterstep.batch.batch import Batch, bodies_of, has_free_rules
from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.records import Array
from quarterstep.state.body import Button
from quarterstep.world.inputs import FULL_TRAVEL

BEAT = 4  # The ticks from one decision to the next. A wall kick allows five.

_HEADINGS = 256  # Directions of the stick, from up and to the left.
_ANGLE_SHIFT = 8  # From the engine's angles to headings.
_TURNS = np.arange(_HEADINGS) * (math.tau / _HEADINGS)
_TILTS = (FULL_TRAVEL, 40, 0)
_STICKS = np.round([tilt * np.transpose([-np.sin(_TURNS), np.cos(_TURNS)]) for tilt in _TILTS]).astype(np.int8)


class Situation(IntEnum):
    ON_FOOT = 0
    LANDING = 1
    IN_AIR = 2
    AT_WALL = 3
    IN_WATER = 4
    CLINGING = 5


_A, _B, _Z = Button.JUMP, Button.ATTACK, Button.CROUCH

# The buttons through a beat, and the odds of choosing them in each situation.
_GESTURES = {
    (0, 0, 0, 0): (62, 30, 3, 5, 20, 15),
    (_A, _A, _A, _A): (0, 0, 93, 0, 40, 60),  # Rise to the full height, or hang on.
    (0, _A, _A, _A): (22, 65, 0, 95, 40, 25),
    (_Z, _Z + _A, _A, _A): (12, 5, 0, 0, 0, 0),  # A long jump.
    (_Z, _Z, _Z, _Z + _A): (2, 0, 0, 0, 0, 0),  # A backflip.
    (_A, _A + _B, _A, _A): (2, 0, 3, 0, 0, 0),  # A dive or a kick.
    (_Z, 0, 0, 0): (0, 0, 1, 0, 0, 0),  # A ground pound.
}
_BUTTONS = np.array(list(_GESTURES), np.int8)
_PERCENTILES = np.array([np.repeat(np.arange(len(_GESTURES)), odds) for odds in zip(*_GESTURES.values(), strict=True)])

# Chances in a hundred, on each beat.
_VEER, _TURN_ANYWHERE, _AIM = 12, 5, 3
_EASE_ON_LAND, _EASE_IN_WATER = 8, 70  # Of a turn, that the stick is not at full tilt. Swimmers would only circle.


class Pilot:
    """Chooses the inputs of a batch's characters, a beat at a time. Some head for the goal, and the rest wander."""

    def __init__(self, batch: Batch, goal: Array, random: np.random.Generator) -> None:
        self._batch, self._goal, self._random = batch, goal, random
        count = len(batch)
        self._aims = self._roll() < 25
        self._headings = np.where(self._roll() < 50, self._facings(), random.integers(_HEADINGS, size=count))
        self._tilts = self._new_tilts(situations(bodies_of(batch)))

    def beat(self, positions: Array) -> Array:
        """The next inputs, as (BEAT, n, 3): the stick's x and y, and the buttons."""
        count, situation, chance = len(self._batch), situations(bodies_of(self._batch)), self._roll()
        veers, turns = chance < _VEER, chance >= 100 - _TURN_ANYWHERE
        swing = self._random.integers(-_HEADINGS // 2, _HEADINGS // 2, count)
        self._headings += np.where(turns, swing, veers * (swing // 4))
        self._tilts = np.where(turns | veers, self._new_tilts(situation), self._tilts)
        self._aims ^= self._roll() < np.where(self._aims, 3 * _AIM, _AIM)
        self._aims &= situation != Situation.AT_WALL
        self._headings = np.where(self._aims, self._bearings(positions), self._headings)
        # After a wall kick the way on is the way that the wall sends one.
        kicking = bodies_of(self._batch)["action"] == Action.WALL_KICK
        self._headings = np.where(kicking & (self._roll() < 70), self._facings(), self._headings)

        inputs = np.empty((BEAT, count, 3), np.int8)
        inputs[..., :2] = _STICKS[self._tilts, self._headings % _HEADINGS]
        inputs[..., 2] = _BUTTONS[_PERCENTILES[situation, self._roll()]].T
        return inputs

    def _roll(self) -> Array:
        return self._random.integers(100, size=len(self._batch), dtype=np.int32)

    def _new_tilts(self, situation: Array) -> Array:
        roll = self._roll()
        return (roll < np.where(situation == Situation.IN_WATER, _EASE_IN_WATER, _EASE_ON_LAND)) * (1 + roll % 2)

    def _facings(self) -> Array:
        bodies = bodies_of(self._batch)
        return (bodies["yaw"] - bodies["camera_yaw"]) >> _ANGLE_SHIFT

    def _bearings(self, positions: Array) -> Array:
        """The headings that lead toward the goal."""
        bodies, (x, y, z) = bodies_of(self._batch), (self._goal - positions).T
        if has_free_rules(self._batch):
            x, z = (x * axis["x"] + y * axis["y"] + z * axis["z"] for axis in map(bodies["frame"].__getitem__, "xz"))
        yaws = np.round(np.arctan2(x, z) * (_HEADINGS / math.tau)).astype(np.int32)
        return yaws - (bodies["camera_yaw"] >> _ANGLE_SHIFT)


def situations(bodies: Array) -> Array:
    does, action = bodies["does"], bodies["action"]
    found = np.where(action == Action.LAND, Situation.LANDING, Situation.ON_FOOT)
    found[does & Does.FLIES != 0] = Situation.IN_AIR
    found[does & Does.SWIMS != 0] = Situation.IN_WATER
    found[does & Does.CLINGS != 0] = Situation.CLINGING
    found[(action == Action.WALL_CONTACT) | (bodies["wall_kick_timer"] > 0)] = Situation.AT_WALL
    return found


def play(batch: Batch, inputs: Array, *, record: bool = False) -> Array | None:
    """Run a batch through inputs of (ticks, n, 3)."""
    return batch.rollout(inputs[..., :2], inputs[..., 2], record=record)
