"""`PackedWorld`: one of a batch's worlds, put by in little room."""

import numpy as np

from quarterstep.batch.rolling import Seat
from quarterstep.batch.stored_world import StoredWorld
from quarterstep.numeric.records import Array

_BYTES_BESIDE_A_ROW = 50  # Roughly, for its mirror's address and its values.


class PackedWorld:
    """It keeps the words of its block that differ from those of `base`, a world that must not change."""

    __slots__ = ("_base", "_beside", "_places", "_used", "_words")

    def __init__(self, world: StoredWorld, base: StoredWorld) -> None:
        words, known = _words_of(world), _words_of(base)
        differs = np.ones(len(words), bool)
        differs[: len(known)] = words[: len(known)] != known[: len(words)]
        self._base = base
        self._used = world.block.head.table.used
        self._places = np.flatnonzero(differs).astype(np.int32)
        self._words = words[differs]
        self._beside = StoredWorld(Seat.view(Seat.zeros(1)))
        self._beside.take_beside(world)

    @property
    def size(self) -> int:
        """In bytes."""
        return self._places.nbytes + self._words.nbytes + self._used * _BYTES_BESIDE_A_ROW

    def unpack(self, into: StoredWorld) -> None:
        into.take_block(self._base, self._used)
        into.block.memory.view(np.int64)[self._places] = self._words
        into.take_beside(self._beside)


def _words_of(world: StoredWorld) -> Array:
    return np.frombuffer(world.block.bytes_in_use(), np.int64)
