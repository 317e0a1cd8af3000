"""Scouts that are characters alone, among scenery and solids that stand still."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from quarterstep.batch.batch import Batch, bodies_of, put_states, take_states
from quarterstep.numeric.records import Array
from quarterstep.search.goals import Beat, Quest
from quarterstep.search.scouts import STAGE, Reading, Scouts

_CAPACITY = 1024
_SMALLEST_BATCH = 32
_KEEPING_BYTES = 150  # What a kept state takes, beyond its body.


class SceneryScouts(Scouts[bytes]):
    """Such a batch moves all its characters, so there is one of each size that is needed."""

    def __init__(self, quest: Quest, make_batch: Callable[[int], Batch], area: int) -> None:
        self._batch_of = functools.cache(make_batch)
        self._stage = np.zeros(1, STAGE)  # There is only one.
        self._stage["area"], self._stage["targets"] = area, np.nan
        self._stage["targets"][:, 0] = quest.goal.point or np.nan
        super().__init__(quest, take_states(self._batch_of(_SMALLEST_BATCH), [0]).tobytes(), _CAPACITY)

    def put(self, states: Sequence[bytes], party: int = 1) -> None:
        self.count = len(states) * party
        self.batch = self._batch_of(max(_SMALLEST_BATCH, 1 << (self.count - 1).bit_length()))
        rows = np.frombuffer(b"".join(states), np.uint8).reshape(len(states), -1)
        put_states(self.batch, np.repeat(rows, party, axis=0), slice(self.count))

    def take(self, indices: Array) -> list[bytes]:
        return [row.tobytes() for row in take_states(self.batch, indices)]

    def play(self, inputs: Array, going: Array | None = None) -> Array:
        return self._roll(inputs)

    def read(self, track: Array) -> Reading:
        count, goal = self.count, self.quest.goal
        stages = np.broadcast_to(self._stage, count)
        beat = Beat(self.batch, track, stages["area"], None, None, None)
        is_alive = bodies_of(self.batch)["death"][:count] == 0
        return Reading(self._visits(beat), goal.is_met(beat), is_alive, stages, stages["targets"][:, 0])

    def size_of(self, state: bytes) -> int:
        return len(state) + _KEEPING_BYTES
