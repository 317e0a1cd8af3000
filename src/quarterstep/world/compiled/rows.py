"""Objects' rows, fields and types. This is written in the subset, and is only ever compiled."""

from collections.abc import Iterator

from quarterstep.numeric.records import Byte, Int, Long
from quarterstep.objects import fields
from quarterstep.objects.commands import Ask, object_command
from quarterstep.objects.records import KindRow, Pool, Tables
from quarterstep.objects.resting import DISTURBED, RESTS_START, Rest
from quarterstep.state.objects import FIELD_CELLS, NO_OBJECT, ObjectRow
from quarterstep.state.objects import Tag as Cell
from quarterstep.state.world import Head
from quarterstep.world.compiled.intrinsics import (
    Any_,
    address_of,
    allocate,
    context,
    is_constant,
    is_kind_of,
    is_sequence,
    narrow,
    outlined,
    payload_of,
    python,
    tag_of,
    tagged,
    thing_at,
)
from quarterstep.world.compiled.records import Beside, Tag, Tagged
from quarterstep.world.compiled.runtime import count_of, item_of, items


def pool() -> Pool:
    return Pool.at(context().tick, 0)


def head() -> Head:
    return Head.at(pool().head, 0)


def row_of(thing: Any_) -> ObjectRow:
    return ObjectRow.at(pool().rows, payload_of(thing))


def beside() -> Beside:
    return Beside.at(context().beside, 0)


def ask(what: Ask, first: int = 0, second: int = 0) -> int:
    return object_command.call(context().tick, what, first, second)


def disturb_row(row: int) -> None:
    """As `resting.disturb`."""
    if rests := pool().rests:
        Rest.at(rests + RESTS_START, row).until = DISTURBED


def other_thing(row: int) -> Any_:
    """Compiled code gets every object but its own and new ones from here, since it may go on to change it."""
    disturb_row(row)
    return thing_at(row, None)


def thing_or_none(row: int) -> Any_:
    return None if row == NO_OBJECT else other_thing(row)


def found_things() -> Iterator[Any_]:
    place = 0
    while place < pool().found_count:
        yield other_thing(Int.at(pool().found, place).value)
        place += 1


# Fields.


def _value_of(thing: Any_, place: int) -> Any_:
    return item_of(tagged(Tag.TUPLE, Long.at(beside().mirrors, payload_of(thing)).value), place)


def _read_numbers(row: ObjectRow, word: int) -> Any_:
    first, count = word & 0xFF, narrow(word >> 8, 8)
    numbers, place = allocate(count), 0
    while place < count:
        item = Tagged.at(numbers, place + 1)
        item.tag = Tag.FLOAT if Byte.at(address_of(row.tags), first + place).value == Cell.FLOAT else Tag.INT
        item.payload = Long.at(address_of(row.cells), first + place).value
        place += 1
    return tagged(Tag.TUPLE, numbers)


@outlined
def _write_numbers(thing: Any_, index: Any_, first: Any_, room: Any_, value: Any_) -> bool:
    """False, with nothing done, unless the value is a sequence of no more than `room` ints and floats."""
    if not (is_sequence(value) and 0 < count_of(value) <= payload_of(room)):
        return False
    if not all(Tag.INT <= tag_of(item) <= Tag.FLOAT for item in items(value)):
        return False
    row, place = row_of(thing), 0
    while place < count_of(value):
        _write_number(row, payload_of(first) + place, item_of(value, place))
        place += 1
    Long.at(address_of(row.cells), payload_of(index)).value = narrow(place, 8) << 8 | payload_of(first)
    Byte.at(address_of(row.tags), payload_of(index)).value = Cell.NUMBERS
    return True


def _write_number(row: ObjectRow, cell: int, value: Any_) -> None:
    Long.at(address_of(row.cells), cell).value = payload_of(value)
    Byte.at(address_of(row.tags), cell).value = Cell.FLOAT if tag_of(value) == Tag.FLOAT else Cell.INT


@outlined
def _read_cell(thing: Any_, index: int) -> Any_:
    row, number = row_of(thing), payload_of(index)
    cell = Byte.at(address_of(row.tags), number).value
    if cell == Cell.OTHER:
        return _value_of(thing, number + 1)
    if cell == Cell.NUMBERS:
        return _read_numbers(row, Long.at(address_of(row.cells), number).value)
    if cell == Cell.NONE:
        return None
    return cell == Cell.TRUE


def read_field(thing: Any_, field: fields.Field) -> Any_:
    if field.index >= FIELD_CELLS:
        has_values = Long.at(beside().mirrors, payload_of(thing)).value != 0
        return _value_of(thing, field.index + 1) if has_values else field.default
    row = row_of(thing)
    cell = Byte.at(address_of(row.tags), field.index).value
    if cell == Cell.DEFAULT:
        return field.default
    if cell <= Cell.INT:
        return tagged(Tag.FLOAT if cell == Cell.FLOAT else Tag.INT, Long.at(address_of(row.cells), field.index).value)
    return _read_cell(thing, field.index)


def write_field(thing: Any_, field: fields.Field, value: Any_) -> None:
    if field.check is not None:
        value = field.check(field.name, value)
    tag, row = tag_of(value), row_of(thing)
    if tag > Tag.FLOAT or field.index >= FIELD_CELLS:
        if field.spare_count and _write_numbers(thing, field.index, field.first_spare, field.spare_count, value):
            return
        if tag != Tag.CONSTANT or value is not read_field(thing, field):
            python(_store, thing, field, value)
    elif tag >= Tag.INT:
        _write_number(row, field.index, value)
    else:
        cell = Byte.at(address_of(row.tags), field.index)
        cell.value = Cell.NONE if tag == Tag.NONE else Cell.TRUE if payload_of(value) else Cell.FALSE


def _store(thing: Any_, field: fields.Field, value: object) -> None:
    fields.store(thing, field, fields.plain(field.name, value))


def name_of(thing: Any_) -> Any_:
    row, behavior = row_of(thing), type(thing)
    if row.name_key != KindRow.at(Tables.at(pool().tables, 0).kinds, row.kind).name_key:
        return _value_of(thing, 0)
    return behavior._own_name.rpartition(".")[2] if is_constant(behavior) else python(getattr, thing, "name")


# Types.


def kind_or_none(value: Any_) -> int:
    """The handle of an object's behaviour, or -1 for any other value."""
    return row_of(value).kind if tag_of(value) == Tag.OBJECT else -1


def type_of(value: Any_) -> Any_:
    tag = tag_of(value)
    if tag == Tag.OBJECT:
        return tagged(Tag.CLASS, row_of(value).kind)
    if tag == Tag.FLOAT:
        return float
    if tag == Tag.INT:
        return int
    return tuple if tag == Tag.TUPLE else bool if tag == Tag.BOOL else python(type, value)


def is_instance(value: Any_, classes: Any_, simple: tuple[bool, ...]) -> bool:
    """`simple` has the answer for each tag up to a list's."""
    if tag_of(value) == Tag.OBJECT:
        return is_kind_of(row_of(value).kind, classes)
    if tag_of(value) <= Tag.LIST:
        return payload_of(simple[tag_of(value)]) != 0
    return payload_of(python(isinstance, value, classes)) != 0


def is_subclass(value: Any_, classes: Any_) -> bool:
    if tag_of(value) == Tag.CLASS:
        return is_kind_of(payload_of(value), classes)
    return payload_of(python(issubclass, value, classes)) != 0
