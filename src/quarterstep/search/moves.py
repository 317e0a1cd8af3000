"""How scouts play: at random, but in the moves that a player would make, and with an eye on what is happening."""

import math
from enum import IntEnum

import numpy as np

from quarterstep.batch.batch import bodies_of, has_free_rules
from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.records import Array
from quarterstep.search.cells import distances
from quarterstep.search.gunner import Gunner
from quarterstep.search.input_tree import BEAT, INPUT
from quarterstep.search.scouts import AnyScouts, Reading
from quarterstep.state.body import Button
from quarterstep.world.inputs import FULL_TRAVEL

_HEADINGS = 256  # Directions of the stick, from up and to the left.
_ANGLE_SHIFT = 8  # From the engine's angles to headings.
_TURNS = np.arange(_HEADINGS) * (math.tau / _HEADINGS)
_TILTS = (FULL_TRAVEL, 40, 0)
_STICKS = np.round([tilt * np.transpose([-np.sin(_TURNS), np.cos(_TURNS)]) for tilt in _TILTS]).astype(np.int8)


class Situation(IntEnum):
    ON_FOOT = 0
    RUNNING_UP = 1  # On foot, for a scout that seldom leaves the ground.
    LANDING = 2
    IN_AIR = 3
    AT_WALL = 4
    IN_WATER = 5
    CLINGING = 6
    ON_A_POLE = 7
    FLYING = 8


_A, _B, _Z = Button.JUMP, Button.ATTACK, Button.CROUCH

# The buttons through a beat, and the odds of choosing them in each situation.
_GESTURES = {
    (0, 0, 0, 0): (59, 85, 30, 3, 5, 20, 15, 88, 99),
    (_A, _A, _A, _A): (0, 0, 0, 94, 0, 40, 60, 0, 0),  # Rise to the full height, or hang on.
    (0, _A, _A, _A): (22, 5, 65, 0, 95, 40, 25, 12, 0),
    (_Z, _Z + _A, _A, _A): (12, 9, 5, 0, 0, 0, 0, 0, 0),  # A long jump.
    (_Z, _Z, _Z, _Z + _A): (2, 0, 0, 0, 0, 0, 0, 0, 0),  # A backflip.
    (_A, _A + _B, _A, _A): (2, 0, 0, 2, 0, 0, 0, 0, 0),  # A dive or a kick.
    (_Z, 0, 0, 0): (0, 0, 0, 1, 0, 0, 0, 0, 1),  # A ground pound.
    (0, _B, 0, 0): (3, 1, 0, 0, 0, 0, 0, 0, 0),  # Punch, pick up, throw or talk.
}
_BUTTONS = np.array(list(_GESTURES), INPUT)
_PERCENTILES = np.array([np.repeat(np.arange(len(_GESTURES)), odds) for odds in zip(*_GESTURES.values(), strict=True)])

# Chances in a hundred, on each beat.
_VEER, _TURN_ANYWHERE = 12, 5
_TAKE_AIM, _LOSE_AIM = 3, 5
_EASE_ON_LAND, _EASE_IN_WATER = 8, 70  # Of a turn, that the stick is not at full tilt. Swimmers would only circle.
_OWN_BUTTON = 8

# And for a scout's whole leg.
_FOLLOWS, _IS_CURIOUS, _RUNS_UP, _IS_STEADY, _WAITS = 55, 30, 35, 60, 3

_LURE_RANGE = 1200
_LOOK_AHEAD = 2  # The points of a path beyond the nearest.


class Pilot:
    """Chooses scouts' inputs, a beat at a time. Some follow a path, some make for what is near, and the rest wander.

    `paths` is (n, points, 3), with NaN for a scout that has none.
    """

    def __init__(self, scouts: AnyScouts, paths: Array, random: np.random.Generator) -> None:
        self._batch, self._count, self._own_buttons = scouts.batch, scouts.count, scouts.own_buttons
        self._paths, self._random = paths, random
        self._bodies = bodies_of(self._batch)[: self._count]
        self._is_curious = self._roll() < _IS_CURIOUS
        self._aims = self._is_curious | (self._roll() < _FOLLOWS)
        self._runs_up = self._roll() < _RUNS_UP
        self._is_steady = self._roll() < _IS_STEADY  # It keeps its heading in the air, and climbs poles.
        self._waits = self._roll() < _WAITS
        self._errors = (self._roll() - self._roll()) // 8 * (self._roll() < 60)  # Of its aim.
        self._headings = np.where(self._roll() < 50, self._facings(), random.integers(_HEADINGS, size=self._count))
        self._tilts = self._new_tilts(self._situations())
        self._gunner = Gunner(self._count, random)

    def beat(self, reading: Reading) -> Array:
        """The next inputs, as (BEAT, n, 3)."""
        situation, positions = self._situations(), reading.visits["position"]
        self._wander(situation)
        ways = self._in_own_frame(self._points_ahead(positions, reading.lures) - positions)
        self._aims ^= self._roll() < np.where(self._aims, _LOSE_AIM, _TAKE_AIM)
        self._aims &= situation != Situation.AT_WALL
        aiming = self._aims & ways.any(axis=1)
        self._headings = np.where(aiming, self._bearings(ways) + self._errors, self._headings)
        # After a wall kick the way on is the way that the wall sends one.
        kicking = self._bodies["action"] == Action.WALL_KICK
        self._headings = np.where(kicking & (self._roll() < 70), self._facings(), self._headings)

        sticks = _STICKS[self._tilts, self._headings % _HEADINGS]
        sticks[(situation == Situation.ON_A_POLE) & self._is_steady] = 0, FULL_TRAVEL
        if (gliding := aiming & ((situation == Situation.IN_WATER) | (situation == Situation.FLYING))).any():
            sticks[gliding] = self._gliding_sticks(ways)[gliding]
        inputs = np.empty((BEAT, self._count, 3), INPUT)
        inputs[..., :2] = sticks
        inputs[..., 2] = _BUTTONS[_PERCENTILES[situation, self._roll()]].T
        for bit in self._own_buttons:
            inputs[:, self._roll() < _OWN_BUTTON, 2] |= bit
        if (in_cannon := self._bodies["action"] == Action.CANNON).any():
            targets = self._in_own_frame(self._gunner.pick(reading.stages["targets"]) - positions)
            inputs[:, in_cannon] = self._gunner.beat(self._bodies, targets)[:, in_cannon]
        inputs[:, self._waits] = 0
        return inputs

    def _roll(self) -> Array:
        return self._random.integers(100, size=self._count, dtype=np.int32)

    def _wander(self, situation: Array) -> None:
        chance, is_free = self._roll(), ~(self._is_steady & (situation == Situation.IN_AIR))
        veers, turns = is_free & (chance < _VEER), is_free & (chance >= 100 - _TURN_ANYWHERE)
        swing = self._random.integers(-_HEADINGS // 2, _HEADINGS // 2, self._count)
        self._headings += np.where(turns, swing, veers * (swing // 4))
        self._tilts = np.where(turns | veers, self._new_tilts(situation), self._tilts)

    def _new_tilts(self, situation: Array) -> Array:
        roll = self._roll()
        return (roll < np.where(situation == Situation.IN_WATER, _EASE_IN_WATER, _EASE_ON_LAND)) * (1 + roll % 2)

    def _points_ahead(self, positions: Array, lures: Array) -> Array:
        ahead = np.argmin(distances(self._paths, positions[:, None]), axis=1) + _LOOK_AHEAD
        points = self._paths[np.arange(self._count), np.minimum(ahead, self._paths.shape[1] - 1)]
        is_lured = self._is_curious & (distances(lures, positions) < _LURE_RANGE)
        return np.where(is_lured[:, None], lures, points)

    def _in_own_frame(self, ways: Array) -> Array:
        """It is zero for a scout that has nothing to aim at."""
        ways[np.isnan(ways)] = 0
        if not has_free_rules(self._batch):
            return ways
        (x, y, z), axes = ways.T, map(self._bodies["frame"].__getitem__, "xyz")
        return np.transpose([x * axis["x"] + y * axis["y"] + z * axis["z"] for axis in axes])

    def _facings(self) -> Array:
        return (self._bodies["yaw"] - self._bodies["camera_yaw"]) >> _ANGLE_SHIFT

    def _bearings(self, ways: Array) -> Array:
        yaws = np.round(np.arctan2(ways[:, 0], ways[:, 2]) * (_HEADINGS / math.tau)).astype(np.int32)
        return yaws - (self._bodies["camera_yaw"] >> _ANGLE_SHIFT)

    def _gliding_sticks(self, ways: Array) -> Array:
        """In water and in flight the stick turns the character, and pushing it up dives."""
        turns = (self._headings - self._facings() + _HEADINGS // 2) % _HEADINGS - _HEADINGS // 2
        slopes = ways[:, 1] / (1 + distances(ways, np.zeros(3)))
        return np.clip(np.transpose([-4 * turns, -1.2 * FULL_TRAVEL * slopes]), -FULL_TRAVEL, FULL_TRAVEL)

    def _situations(self) -> Array:
        does, action = self._bodies["does"], self._bodies["action"]
        found = np.where(self._runs_up, Situation.RUNNING_UP, Situation.ON_FOOT)
        found[(action == Action.LAND) & ~self._runs_up] = Situation.LANDING
        found[does & Does.FLIES != 0] = Situation.IN_AIR
        found[does & Does.SWIMS != 0] = Situation.IN_WATER
        found[does & Does.CLINGS != 0] = Situation.CLINGING
        found[(action == Action.POLE) | (action == Action.HANDSTAND)] = Situation.ON_A_POLE
        found[action == Action.FLY] = Situation.FLYING
        found[(action == Action.WALL_CONTACT) | (self._bodies["wall_kick_timer"] > 0)] = Situation.AT_WALL
        return found
