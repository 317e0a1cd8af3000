"""The ways to all the places in an archive, as a tree of legs."""

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.search.tables import Table

BEAT = 4  # The ticks from one of a scout's decisions to the next. A wall kick allows five.
LEG = 12 * BEAT  # The ticks that a scout runs for.
ROOT = 0  # The leg of no ticks, which is its own parent.

INPUT = np.dtype("<i2")  # Inputs are rows of three: the stick's x and y, and the buttons.
LEG_ROW = np.dtype([("parent", "<i4"), ("length", "u1"), ("inputs", INPUT, (LEG, 3))])


def idle(ticks: int) -> Array:
    return np.zeros((ticks, 3), INPUT)


class InputTree(Table):
    """Each leg goes on from the end of an earlier one."""

    @classmethod
    def bare(cls) -> "InputTree":
        return cls(np.zeros(1, LEG_ROW))

    def add(self, parents: Array, inputs: Array, lengths: Array) -> Array:
        legs = self.extend(len(parents))
        self.rows["parent"][legs], self.rows["length"][legs] = parents, lengths
        self.rows["inputs"][legs] = inputs * (np.arange(LEG) < lengths[:, None])[..., None]
        return legs

    def inputs_to(self, leg: int) -> Array:
        """All the inputs from the root to the end of a leg."""
        parts = [idle(0)]
        while leg != ROOT:
            leg, length, inputs = self.rows[leg]
            parts.append(inputs[:length])
        return np.concatenate(parts[::-1])

    def ticks_to(self, legs: Array) -> Array:
        ticks = [0]
        for parent, length in self.rows[["parent", "length"]].tolist()[1:]:
            ticks.append(ticks[parent] + length)
        return np.array(ticks)[legs]

    def pruned(self, ends: Array) -> tuple["InputTree", Array]:
        """Only the legs on the way to these ends, and the ends' numbers among them."""
        needed, parent_of = {ROOT}, self.rows["parent"].item
        for leg in ends.tolist():
            while leg not in needed:
                needed.add(leg)
                leg = parent_of(leg)
        legs = np.array(sorted(needed))
        rows = self.rows[legs]
        rows["parent"] = np.searchsorted(legs, rows["parent"])
        return InputTree(rows), np.searchsorted(legs, ends)

    def hashes(self) -> list[int]:
        """Of all the inputs up to the end of each leg. They hold only within a process."""
        inputs, found = self.rows["inputs"], [0]
        for leg, (parent, length) in enumerate(self.rows[["parent", "length"]].tolist()[1:], 1):
            found.append(hash((found[parent], inputs[leg, :length].tobytes())))
        return found
