"""How scouts aim and fire a cannon."""

import math

import numpy as np

from quarterstep.character.actions.wing_and_cannon import AIMING
from quarterstep.numeric.records import Array
from quarterstep.search.input_tree import BEAT, INPUT
from quarterstep.state.body import Button

_TURN = 0x10000
_REACH = 10_000  # A shot's speed squared, over its gravity.
_RATE = 10 * BEAT  # The angle that the barrel turns through in a beat, for each unit of the stick.
_DEAD_ZONE, _TRAVEL = 6, 64
_YAW_SPREAD, _PITCH_SPREAD = 400, 700  # Of the aim.
_LOBS, _FIRES_AT_RANDOM, _LOSES_PATIENCE = 0.25, 0.3, 0.08  # Chances: two for a scout, and one for each beat.


class Gunner:
    """Most scouts aim at one of their targets, as if nothing were in the way. The rest aim anywhere."""

    def __init__(self, count: int, random: np.random.Generator) -> None:
        self._random = random
        self._picks, self._lobs, wildness, self._yaws, self._pitches = random.random((5, count))
        self._is_wild = wildness < _FIRES_AT_RANDOM

    def pick(self, targets: Array) -> Array:
        """One of each scout's own, which come before any NaN."""
        counts = np.count_nonzero(~np.isnan(targets[..., 0]), axis=1)
        return targets[np.arange(len(targets)), (self._picks * counts).astype(int)]

    def beat(self, bodies: Array, ways: Array) -> Array:
        """Inputs of (BEAT, n, 3). `ways` lead to the targets, in each scout's own frame, and are zero for none."""
        (x, y, z), is_wild = ways.T, self._is_wild | ~ways.any(axis=1)
        across = np.sqrt(x * x + z * z)
        root = np.sqrt(np.maximum(_REACH * _REACH - across * across - 2 * _REACH * y, 0))
        pitches = _angles(_REACH + np.where(self._lobs < _LOBS, root, -root), across)
        pitches = np.where(is_wild, self._pitches * _TURN / 4, pitches + (2 * self._pitches - 1) * _PITCH_SPREAD)
        yaws = _angles(x, z) + (2 * self._yaws - 1) * _YAW_SPREAD
        yaws = np.where(is_wild, bodies["variant"] + (self._yaws - 0.5) * _TURN / 2, yaws)
        errors = np.transpose([(bodies["yaw"] - yaws + _TURN / 2) % _TURN - _TURN / 2, bodies["pitch"] - pitches])
        tilts = np.clip(np.trunc(errors / _RATE), -_TRAVEL, _TRAVEL)
        is_on_target = (np.abs(tilts) <= 2).all(axis=1)
        fires = (bodies["phase"] == AIMING) & (is_on_target | (self._random.random(len(ways)) < _LOSES_PATIENCE))
        inputs = np.zeros((BEAT, len(ways), 3), INPUT)
        inputs[..., :2] = tilts + np.sign(tilts) * _DEAD_ZONE
        inputs[-1, fires, 2] = Button.JUMP
        return inputs


def _angles(rise: Array, run: Array) -> Array:
    """Rounded, since the last bits of an arctangent differ between machines."""
    return np.round(np.arctan2(rise, run) * (_TURN / math.tau))
