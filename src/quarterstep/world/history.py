"""`History`: a world's recent states, for rewinding. All but the latest are kept as their differences from the next."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.world import snapshot
from quarterstep.world.encoding import Copy
from quarterstep.world.state import Values
from quarterstep.world.world import World

_MOST_BYTES = 500 << 20  # A world in which more changes rewinds less far.


class _Undo(NamedTuple):
    """What takes a state to the one before."""

    length: int  # Of that one's block, in words.
    places: Array
    words: Array
    values: Values
    object_values: dict[int, Mapping[int, object] | None]

    @property
    def size(self) -> int:
        return self.places.nbytes + self.words.nbytes


class History:
    def __init__(self, world: World, reach: int) -> None:
        self._state = world._state
        self._reach = reach
        self._latest: Copy | None = None
        self._undos: deque[_Undo] = deque()
        self._size = 0

    def __len__(self) -> int:
        return len(self._undos) + 1 if self._latest else 0

    def push(self) -> None:
        """Remember the world as it now is."""
        earlier, self._latest = self._latest, snapshot.copy_of(self._state)
        if earlier:
            self._undos.append(_difference(earlier, self._latest))
            self._size += self._undos[-1].size
        while self._undos and (len(self) > self._reach or self._size > _MOST_BYTES):
            self._size -= self._undos.popleft().size

    def pop(self) -> None:
        """Take the world to the state that was last remembered, and forget that."""
        assert self._latest
        snapshot.put_back(self._state, self._latest)
        undo = self._undos.pop() if self._undos else None
        self._latest = undo and _undone(self._latest, undo)
        self._size -= undo.size if undo else 0

    def clear(self) -> None:
        self._latest = None
        self._undos.clear()
        self._size = 0


def _words(memory: bytes, length: int) -> Array:
    """Cut or padded to a length."""
    return np.frombuffer(memory[: 4 * length].ljust(4 * length, b"\0"), np.int32)


def _difference(earlier: Copy, later: Copy) -> _Undo:
    old = np.frombuffer(earlier.memory, np.int32)
    places = np.flatnonzero(old != _words(later.memory, len(old))).astype(np.int32)
    before, after = earlier.object_values, later.object_values
    changed = {row: before.get(row) for row in before.keys() | after.keys() if before.get(row) is not after.get(row)}
    return _Undo(len(old), places, old[places], earlier.values, changed)


def _undone(later: Copy, undo: _Undo) -> Copy:
    words = _words(later.memory, undo.length).copy()
    words[undo.places] = undo.words
    object_values = {row: values for row, values in (later.object_values | undo.object_values).items() if values}
    return Copy(words.tobytes(), undo.values, object_values)
