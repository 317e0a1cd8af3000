"""The ways to all the places in an archive, as a tree of legs."""

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.search.explore import LEG

ROOT = 0  # The leg of no ticks, which is its own parent.

LEG_ROW = np.dtype([("parent", "<i4"), ("length", "u1"), ("inputs", "i1", (LEG, 3))])


class Table:
    """Rows that are added to without copying them all each time."""

    def __init__(self, rows: Array) -> None:
        self._room = self.rows = rows

    def extend(self, count: int) -> Array:
        """Add rows of zeros, and give their indices."""
        before = len(self.rows)
        if before + count > len(self._room):
            self._room = np.zeros(2 * (before + count), self.rows.dtype)
            self._room[:before] = self.rows
        self.rows = self._room[: before + count]
        return np.arange(before, before + count)


class InputTree(Table):
    """Each leg goes on from the end of an earlier one."""

    def add(self, parents: Array, inputs: Array, lengths: Array) -> Array:
        legs = self.extend(len(parents))
        self.rows["parent"][legs], self.rows["length"][legs] = parents, lengths
        self.rows["inputs"][legs] = inputs * (np.arange(LEG) < lengths[:, None])[..., None]
        return legs

    def inputs_to(self, leg: int) -> Array:
        """All the inputs from the root to the end of a leg, as (ticks, 3)."""
        parts = [np.zeros((0, 3), np.int8)]
        while leg != ROOT:
            leg, length, inputs = self.rows[leg]
            parts.append(inputs[:length])
        return np.concatenate(parts[::-1])

    def pruned(self, ends: Array) -> tuple["InputTree", Array]:
        """Only the legs on the way to these ends, and the ends' numbers among them."""
        needed, parents = np.arange(len(self.rows)) == ROOT, self.rows["parent"]
        legs = ends
        while len(legs := np.unique(legs[~needed[legs]])):
            needed[legs], legs = True, parents[legs]
        numbers, rows = np.cumsum(needed) - 1, self.rows[needed]
        rows["parent"] = numbers[rows["parent"]]
        return InputTree(rows), numbers[ends]

    def generations(self) -> list[Array]:
        """The legs that leave the root, then those that go on from them, and so on."""
        depths = [0] * len(self.rows)
        for leg, parent in enumerate(self.rows["parent"].tolist()[1:], 1):
            depths[leg] = depths[parent] + 1
        return np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths)))[1:-1]
