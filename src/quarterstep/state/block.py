"""`Block`: the memory of one world's state."""

import numpy as np

from quarterstep.numeric.records import CACHE_LINE, Array, Byte, address_of, extended
from quarterstep.state.objects import ObjectRow
from quarterstep.state.world import Head

ROWS_START = -(-Head.dtype.itemsize // CACHE_LINE) * CACHE_LINE
ROW_SIZE = ObjectRow.dtype.itemsize


class Block:
    """A `Head`, and then `capacity` object rows. It holds no address, so a copy of its bytes is a whole state."""

    def __init__(self, capacity: int = 0, start: Array | None = None) -> None:
        written = Byte.zeros(0) if start is None else start.view(Byte.dtype)
        self.capacity = capacity
        self.memory = extended(Byte, written, ROWS_START + capacity * ROW_SIZE).view(np.uint8)
        self.address = address_of(self.memory)
        self.head = Head.view(self.memory)
        self.rows = self.memory[ROWS_START:].view(ObjectRow.dtype)
        self.rows_address = address_of(self.rows)
        self.bytes = self.memory.data

    def row(self, number: int) -> ObjectRow:
        return ObjectRow.view(self.rows, number)

    def row_bytes(self, number: int) -> memoryview:
        start = ROWS_START + number * ROW_SIZE
        return self.bytes[start : start + ROW_SIZE]

    def part(self, *names: str) -> Array:
        """A field of the head, or of one of its records, as an array of one row."""
        found = self.memory[: Head.dtype.itemsize].view(Head.dtype)
        for name in names:
            found = found[name]
        return found

    def words_from(self, name: str) -> memoryview:
        """The head as 64-bit words, from one of its fields to its end."""
        assert Head.dtype.fields
        return self.bytes[Head.dtype.fields[name][1] : Head.dtype.itemsize].cast("q")

    def copy_head(self) -> bytes:
        return self.bytes[:ROWS_START].tobytes()

    def copy_bytes(self) -> bytes:
        return self.bytes_in_use().tobytes()

    def bytes_in_use(self) -> memoryview:
        return self.bytes[: ROWS_START + self.head.table.used * ROW_SIZE]
