"""Declared fields: what they can hold, and how an object's row holds it."""

import numbers
import struct
from collections.abc import Callable, Collection, Mapping
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.objects.object import Object
from quarterstep.objects.slots import CELLS, TAGS
from quarterstep.state.objects import FIELD_CELLS, Tag

Check = Callable[[str, Any], Any]

_PLAIN = (float, int, bool, str, type(None))
_FLOAT, _INT, _FALSE, _TRUE, _NONE, _OTHER = map(int, (Tag.FLOAT, Tag.INT, Tag.FALSE, Tag.TRUE, Tag.NONE, Tag.OTHER))
_NUMBERS = int(Tag.NUMBERS)
_CONSTANTS = {_FALSE: False, _TRUE: True, _NONE: None}
_CELL_FORMATS = {_FLOAT: "=d", _INT: "=q"}
_CELL_LIMIT = 1 << 63
_MOST_NUMBERS = 4


class BehaviorName(str):
    """A behaviour as a field holds it: its name, which also leads to the class."""

    behavior: type[Object]

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def plain(what: str, value: Any) -> Any:
    """A value as a field holds it: one that cannot change behind a snapshot's back, and that a file can store."""
    if type(value) in _PLAIN or isinstance(value, BehaviorName):
        return value
    if isinstance(value, tuple | list):
        return tuple([item if type(item) is float else plain(what, item) for item in value])
    if isinstance(value, type) and (name := vars(value).get("_own_name")):
        return name
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if hasattr(value, "tolist"):
        return plain(what, value.tolist())
    raise QuarterstepError(
        f"{what} cannot hold {value!r:.60}", hint="a field holds numbers, text, None, or a tuple of them"
    )


class Field(property):
    """The declared field number `index` of one class. It may have spare cells, for a tuple of numbers."""

    first_spare = spare_count = 0

    def __init__(self, default: Any, check: Check | None, name: str = "a field", index: int = 0) -> None:
        self.check = check
        self.name = name
        self.index = index
        self.default = self.checked(default)
        super().__init__(*(self._in_a_cell() if index < FIELD_CELLS else self._beside_the_row()))

    def checked(self, value: Any) -> Any:
        return plain(self.name, self.check(self.name, value) if self.check else value)

    def _in_a_cell(self) -> tuple[Callable[[Object], Any], Callable[[Object, Any], None]]:
        name, index, default, check = self.name, self.index, self.default, self.check

        def read(thing: Object) -> Any:
            tag = thing._tags[index]
            if not tag:
                return default
            if tag == _FLOAT:
                return thing._real_cells[index]
            if tag == _INT:
                return thing._whole_cells[index]
            if tag == _NUMBERS:
                tags, reals, wholes = thing._tags, thing._real_cells, thing._whole_cells
                return tuple([reals[cell] if tags[cell] == _FLOAT else wholes[cell] for cell in _cells(wholes[index])])
            return thing._table.values[thing._row][index] if tag == _OTHER else _CONSTANTS[tag]

        def write(thing: Object, value: Any) -> None:
            if check:
                value = check(name, value)
            if type(value) is float:
                thing._real_cells[index] = value
                thing._tags[index] = _FLOAT
            elif type(value) is int and -_CELL_LIMIT <= value < _CELL_LIMIT:
                thing._whole_cells[index] = value
                thing._tags[index] = _INT
            elif type(value) is bool:
                thing._tags[index] = _TRUE if value else _FALSE
            else:
                store(thing, self, plain(name, value))

        return read, write

    def _beside_the_row(self) -> tuple[Callable[[Object], Any], Callable[[Object, Any], None]]:
        def read(thing: Object) -> Any:
            return thing._table.values.get(thing._row, {}).get(self.index, self.default)

        def write(thing: Object, value: Any) -> None:
            store(thing, self, self.checked(value))

        return read, write


def share_spare_cells(fields: Collection[Field]) -> None:
    """Give the cells that a class leaves over to the fields that look as if they will hold a point or the like.

    Compiled code can then write those without calling Python.
    """
    first = len(fields)
    for each in sorted(fields, key=lambda each: each.default is None):
        wanted = 3 if each.default is None else len(each.default) if _are_numbers(each.default) else 0
        if wanted <= _MOST_NUMBERS and first + wanted <= FIELD_CELLS:
            each.first_spare, each.spare_count = first, wanted
            first += wanted


def _are_numbers(value: Any) -> bool:
    return type(value) is tuple and all(_tag_of(item) in _CELL_FORMATS for item in value)


def _cells(word: int) -> range:
    first = word & 0xFF
    return range(first, first + (word >> 8))


def store(thing: Object, field: Field, value: object) -> None:
    """A row's other values are replaced and never edited, since snapshots share them."""
    values, row = thing._table.values, thing._row
    changes: dict[int, object] = {}
    write_cell(thing._table.row_bytes(row), changes, field, value)
    if changes:
        values[row] = {**values.get(row, {}), **changes}


def write_cell(row: memoryview, beside: dict[int, object], field: Field, value: Any) -> None:
    """Put a plain value, with no check, into the bytes of a row or among the values beside it."""
    index = field.index
    if index >= FIELD_CELLS:
        beside[index] = value
    elif type(value) is tuple and 0 < len(value) <= field.spare_count and _are_numbers(value):
        for cell, item in enumerate(value, field.first_spare):
            _fill(row, cell, item)
        _fill(row, index, len(value) << 8 | field.first_spare)
        row[TAGS + index] = _NUMBERS
    elif _fill(row, index, value) == _OTHER:
        beside[index] = value


def _fill(row: memoryview, cell: int, value: object) -> int:
    tag = row[TAGS + cell] = _tag_of(value)
    if tag in _CELL_FORMATS:
        struct.pack_into(_CELL_FORMATS[tag], row, CELLS + 8 * cell, value)
    return tag


def _unpacked(row: memoryview, cell: int, tag: int) -> Any:
    return struct.unpack_from(_CELL_FORMATS[tag], row, CELLS + 8 * cell)[0]


def read_cell(row: memoryview, beside: Mapping[int, object], field: Field) -> object:
    """The reverse of `write_cell`."""
    tag = row[TAGS + field.index] if field.index < FIELD_CELLS else _OTHER
    if tag in _CELL_FORMATS:
        return _unpacked(row, field.index, tag)
    if tag == _NUMBERS:
        return tuple(_unpacked(row, cell, row[TAGS + cell]) for cell in _cells(_unpacked(row, field.index, _INT)))
    return beside.get(field.index, field.default) if tag == _OTHER else _CONSTANTS.get(tag, field.default)


def _tag_of(value: object) -> int:
    if type(value) is bool:
        return _TRUE if value else _FALSE
    if type(value) is int and -_CELL_LIMIT <= value < _CELL_LIMIT:
        return _INT
    return _FLOAT if type(value) is float else _NONE if value is None else _OTHER


def field(default: Any, *, check: Check | None = None) -> Any:
    """Declare something that a behaviour remembers. Declared fields are saved and rewound.

    `check(name, value)` is given each new value, and returns the one to keep or raises a `QuarterstepError`.
    """
    if not (check is None or callable(check)):
        raise QuarterstepError(f"check must be a function of a name and a value, not {check!r:.60}")
    return Field(default, check)
