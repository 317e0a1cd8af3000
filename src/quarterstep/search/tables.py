"""Arrays that grow, and finding their rows by key."""

import numpy as np

from quarterstep.numeric.records import Array


class Table:
    """Rows that are added to without copying them all each time."""

    def __init__(self, rows: Array) -> None:
        self._room = self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def extend(self, count: int) -> Array:
        """Add rows of zeros, and give their indices."""
        before = len(self.rows)
        if before + count > len(self._room):
            self._room = np.zeros(2 * (before + count), self.rows.dtype)
            self._room[:before] = self.rows
        self.rows = self._room[: before + count]
        return np.arange(before, before + count)


class KeyedTable(Table):
    """Its rows have a field `key`, in which no two are alike."""

    def __init__(self, rows: Array) -> None:
        super().__init__(rows)
        self._by_key = np.argsort(rows["key"], kind="stable").astype(np.int32)
        self._keys = rows["key"][self._by_key]

    def find(self, keys: Array) -> Array:
        """The row that has each key, or -1."""
        if not len(self):
            return np.full(len(keys), -1)
        ranks = np.searchsorted(self._keys, keys) % len(self)
        return np.where(self._keys[ranks] == keys, self._by_key[ranks], -1)

    def open(self, keys: Array) -> tuple[Array, Array]:
        """The row for each of some distinct keys, and whether that has had to be added."""
        slots = self.find(keys)
        is_new = slots < 0
        slots[is_new] = self.extend(int(is_new.sum()))
        self.rows["key"][slots] = keys
        added = np.flatnonzero(is_new)[np.argsort(keys[is_new])]
        ranks = np.searchsorted(self._keys, keys[added])
        self._keys = np.insert(self._keys, ranks, keys[added])
        self._by_key = np.insert(self._by_key, ranks, slots[added])
        return slots, is_new
