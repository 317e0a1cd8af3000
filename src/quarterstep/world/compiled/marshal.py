"""Python's values as tagged ones, and the mirrors of those that are kept beside a world's block."""

import array
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from quarterstep.objects.scripted import blueprint_of, is_behavior
from quarterstep.objects.table import NAME
from quarterstep.world.compiled.pools import Pools
from quarterstep.world.compiled.records import Beside, Tag
from quarterstep.world.compiled.values import is_games_enum
from quarterstep.world.state import State

Pair = tuple[int, int]

NONE, BOOL, INT, FLOAT, TUPLE, LIST = map(int, (Tag.NONE, Tag.BOOL, Tag.INT, Tag.FLOAT, Tag.TUPLE, Tag.LIST))
AS_FLOAT, AS_INT = struct.Struct("d"), struct.Struct("q")

_LIMIT = 1 << 63
_SPARE_ADDRESSES = 128  # So that a copy whose block is a little larger can still share them.
_INTS, _BOOLS = (int, np.integer, np.bool_), (bool, np.bool_)


def tagged(value: Any, kept: list[object], other: Callable[[object], Pair]) -> Pair:
    """`kept` is given the memory of any sequences. `other` tags what is neither one of those nor a number."""
    if is_games_enum(value):
        return other(value)
    if isinstance(value, float):
        return FLOAT, AS_INT.unpack(AS_FLOAT.pack(value))[0]
    if value is None:
        return NONE, 0
    if isinstance(value, _INTS) and -_LIMIT <= int(value) < _LIMIT:
        return BOOL if isinstance(value, _BOOLS) else INT, int(value)
    if type(value) not in (tuple, list):
        return other(value)
    words = array.array("q", (len(value), len(value)))
    for item in value:
        words.extend(tagged(item, kept, other))
    kept.append(words)
    return TUPLE if type(value) is tuple else LIST, words.buffer_info()[0]


class Mirror(NamedTuple):
    original: object
    address: int
    memory: list[object]


def _mirror(original: object, items: Sequence[object], pools: Pools) -> Mirror:
    memory: list[object] = []
    return Mirror(original, tagged(tuple(items), memory, pools.tagged)[1], memory)


class _Watched(dict[int, Mapping[int, object]]):
    """A table's values, which note the rows that have changed since their `Mirrors` last followed them."""

    __slots__ = ("changed", "mirrors")

    def __init__(self, values: Mapping[int, Mapping[int, object]], mirrors: "Mirrors") -> None:
        super().__init__(values)
        self.mirrors = mirrors
        self.changed: list[int] = []

    def __setitem__(self, row: int, values: Mapping[int, object]) -> None:
        super().__setitem__(row, values)
        self.changed.append(row)

    def pop(self, row: int, default: Any = None) -> Any:
        if row in self:
            self.changed.append(row)
        return super().pop(row, default)


class Mirrors:
    """One world's values as compiled code reads them. Only Python changes them, and then calls `follow`.

    Its tables are replaced and never edited, so worlds that are copies of each other share them.
    """

    __slots__ = ("_addresses", "_progress", "_rows", "record", "values")

    def __init__(self, record: Beside) -> None:
        self.record = record
        self.values: Mapping[int, Mapping[int, object]] = {}
        self._rows: dict[int, Mirror] = {}
        self._addresses = array.array("q")
        self._progress: Mirror | None = None

    def take(self, other: "Mirrors") -> None:
        """Become a copy."""
        self.values, self._rows, self._progress = other.values, other._rows, other._progress
        self._point_at(other._addresses)
        self.record.progress, self.record.has_gone = other.record.progress, other.record.has_gone

    def values_to_edit(self) -> _Watched:
        return _Watched(self.values, self)

    def reserve(self, rows: int) -> None:
        if rows > len(self._addresses):
            added = rows + _SPARE_ADDRESSES - len(self._addresses)
            self._point_at(self._addresses + array.array("q", bytes(8 * added)))

    def follow(self, state: State, pools: Pools, retired: list[object]) -> None:
        """`retired` is given what is replaced, which compiled code may still be reading."""
        objects, progress = state.objects, state.values.progress
        self.reserve(objects.block.capacity)
        values = objects.values
        if not isinstance(values, _Watched) or values.mirrors is not self:  # The world has been restored.
            objects.values = values = _Watched(values, self)
            values.changed += {*self._rows, *values}
        if values.changed:
            retired += self._rows, self._addresses
            self.values, self._rows = dict(values), self._rows.copy()
            self._point_at(self._addresses[:])
            while values.changed:
                self._follow_row(state, pools, values.changed.pop())
        if not self._progress or self._progress.original is not progress:
            retired.append(self._progress)
            self._progress = _mirror(progress, [part for item in progress.items() for part in item], pools)
            self.record.progress = self._progress.address
        self.record.has_gone = bool(state.values.gone)

    def _follow_row(self, state: State, pools: Pools, row: int) -> None:
        if (values := self.values.get(row)) is None:
            self._rows.pop(row, None)
            self._addresses[row] = 0
        elif row not in self._rows or self._rows[row].original is not values:
            objects = state.objects
            behavior: Any = objects.catalog.kinds[objects.block.row(row).kind].handle_class
            fields = blueprint_of(behavior).fields.values() if is_behavior(behavior) else ()
            items = [values.get(NAME), *(values.get(field.index, field.default) for field in fields)]
            self._rows[row] = _mirror(values, items, pools)
            self._addresses[row] = self._rows[row].address

    def _point_at(self, addresses: "array.array[int]") -> None:
        self._addresses = addresses
        self.record.mirrors = addresses.buffer_info()[0]
