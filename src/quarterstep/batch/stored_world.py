"""`StoredWorld`: the state of one of a batch's worlds, which any thread's `Worker` can run where it lies."""

import threading
from collections.abc import Hashable

from quarterstep.batch.rolling import Seat
from quarterstep.collision.geometry import TerrainType
from quarterstep.objects.resting import Rests
from quarterstep.state.block import Block
from quarterstep.world.compiled.marshal import Mirrors
from quarterstep.world.encoding import Copy
from quarterstep.world.state import State, Values

_SPARE_ROWS = 96  # Memory that is never written costs nothing, and growing is slow.


class StoredWorld:
    __slots__ = ("block", "mirrors", "rests", "seat", "values")
    values: Values

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.mirrors = Mirrors(seat.beside)
        self.move_to(_NO_BLOCK)

    def move_to(self, block: Block) -> None:
        self.block = block
        self.seat.block, self.seat.capacity = block.address, block.capacity
        self.rests = Rests(block.capacity)
        self.seat.rests = self.rests.address

    def take(self, other: "StoredWorld") -> None:
        """Become a copy."""
        self.take_block(other, other.block.head.table.used)
        self.take_beside(other)

    def take_block(self, other: "StoredWorld", rows: int) -> None:
        """And have room for so many rows."""
        rows = max(rows, other.block.head.table.used)
        if self.block is _NO_BLOCK or rows > self.block.capacity:
            self.move_to(Block(rows + _SPARE_ROWS))
        memory = other.block.bytes_in_use()
        self.block.bytes[: len(memory)] = memory
        self.rests.clear()

    def take_beside(self, other: "StoredWorld") -> None:
        """All that is not in the block."""
        self.values = other.values
        self.mirrors.take(other.mirrors)
        self.mirrors.reserve(self.block.capacity)
        self.seat.level, self.seat.setting = other.seat.level, other.seat.setting
        self.seat.warp_leaves, self.seat.left = other.seat.warp_leaves, other.seat.left

    def copy(self) -> Copy:
        return Copy(self.block.copy_bytes(), self.values, dict(self.mirrors.values))


_NO_BLOCK = Block()


class Settings:
    """Numbers all that a tick depends on and that is derived in Python: the area, the start and the tuning."""

    def __init__(self) -> None:
        self.terrain_types: list[TerrainType] = []
        self._numbers: dict[Hashable, int] = {}
        self._kept: list[object] = []  # So that their identities are not used again.
        self._lock = threading.Lock()

    def number_of(self, state: State) -> int:
        baked, tuning = state.character.baked, state.values.tuning
        fixed = state.definitions, state.area, baked, tuning
        key = *map(id, fixed), state.objects.block.start_bytes(), state.tick.script_only_plays
        if key not in self._numbers:
            with self._lock:
                if key not in self._numbers:
                    self._kept.append(fixed)
                    self.terrain_types.append(baked.content.terrain_type)
                    self._numbers[key] = len(self._numbers)
        return self._numbers[key]
