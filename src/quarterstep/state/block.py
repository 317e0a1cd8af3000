"""`Block`: the memory of one world's state."""

import functools

import numpy as np

from quarterstep.numeric.records import CACHE_LINE, Array, Byte, address_of, extended
from quarterstep.state.objects import ObjectRow
from quarterstep.state.world import Head

ROWS_START = -(-Head.dtype.itemsize // CACHE_LINE) * CACHE_LINE
ROW_SIZE = ObjectRow.dtype.itemsize


def _place_in_head(*names: str) -> slice:
    layout, start = Head.dtype, 0
    for name in names:
        assert layout.fields
        start += layout.fields[name][1]
        layout = layout[name]
    return slice(start, start + layout.itemsize)


_SWITCHES, _EVENT_COUNT, _EVENTS = map(_place_in_head, ("flipped_switches", "event_count", "events"))
_START = _place_in_head("world", "start")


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

    @functools.cached_property
    def row_words(self) -> Array:
        """A line of 64-bit words for each row."""
        return self.rows.view(np.int64).reshape(-1, ROW_SIZE // 8)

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

    @property
    def flipped_switches(self) -> Array:
        return self.memory[_SWITCHES]

    def start_bytes(self) -> bytes:
        """Where the character came in."""
        return self.bytes[_START].tobytes()

    def event_words(self) -> memoryview:
        """The count of the events, and then their rows."""
        return self.bytes[_EVENT_COUNT.start : _EVENTS.stop].cast("q")

    def copy_head(self) -> bytes:
        return self.bytes[:ROWS_START].tobytes()

    def copy_bytes(self) -> bytes:
        return self.bytes_in_use().tobytes()

    def bytes_in_use(self) -> memoryview:
        return self.bytes[: ROWS_START + self.head.table.used * ROW_SIZE]
