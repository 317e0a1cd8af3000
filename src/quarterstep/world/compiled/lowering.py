"""Translates what `intrinsics` declares, and the built-in functions that need the translator's own knowledge."""

from typing import Any

from quarterstep.world.compiled import rows
from quarterstep.world.compiled.calls import Calls
from quarterstep.world.compiled.constants import constant_of
from quarterstep.world.compiled.emitter import CONTEXT, TAGS, as_items, as_scalar
from quarterstep.world.compiled.records import Context, Tag
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Callee,
    Const,
    Dynamic,
    Items,
    Lazy,
    Row,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
    nameless,
)

_SIMPLE_TYPES = (type(None), bool, int, float, tuple, list)  # By tag.
_SCALAR_TYPES = {FLOAT: float, INT: int, BOOL: bool}


class Lowering(Calls):
    def intrinsic_context(self) -> Value:
        return Row(CONTEXT, Context.dtype)

    def intrinsic_tag_of(self, value: Value) -> Value:
        if isinstance(value, Items | Lazy):
            return Const(int(Tag.TUPLE if isinstance(value, Items) and value.type is not list else Tag.LIST))
        if scalar := as_scalar(value):
            return Const(int(TAGS[scalar.type]))
        tag = self.boxed(value).tag
        return Const(int(tag)) if tag.isdecimal() else Scalar(INT, tag, 8)

    def intrinsic_payload_of(self, value: Value) -> Value:
        if (scalar := as_scalar(value)) and scalar.type == INT:
            return Const(int(value.value)) if isinstance(value, Const) else scalar
        plain = self.collect(value, list) if isinstance(value, Lazy) else scalar or nameless(value)
        return Scalar(INT, self.boxed(plain).payload)

    def intrinsic_is_int(self, value: Value) -> Value:
        return self._has_tag(value, Tag.BOOL, Tag.INT)

    def intrinsic_is_number(self, value: Value) -> Value:
        return self._has_tag(value, Tag.BOOL, Tag.FLOAT)

    def intrinsic_is_sequence(self, value: Value) -> Value:
        return self._has_tag(value, Tag.TUPLE, Tag.LIST)

    def _has_tag(self, value: Value, first: Tag, last: Tag) -> Value:
        tag = self.intrinsic_tag_of(value)
        if isinstance(tag, Const):
            return Const(first <= tag.value <= last)
        past_first = self.emit(f"sub i64 {self.int_ref(tag)}, {int(first)}")
        return Scalar(BOOL, self.emit(f"icmp ule i64 {past_first}, {last - first}"), 2)

    def intrinsic_float_of(self, number: Value) -> Value:
        if as_scalar(number):
            return Const(float(number.value)) if isinstance(number, Const) else Scalar(FLOAT, self.float_ref(number))
        boxed = self.boxed(number)
        is_float = self.emit(f"icmp eq i64 {boxed.tag}, {int(Tag.FLOAT)}")
        same = self.emit(f"bitcast i64 {boxed.payload} to double")
        converted = self.emit(f"sitofp i64 {boxed.payload} to double")
        return Scalar(FLOAT, self.emit(f"select i1 {is_float}, double {same}, double {converted}"))

    def intrinsic_tagged(self, tag: Value, payload: Value) -> Value:
        return Dynamic(self.int_ref(tag), self.int_ref(payload))

    def intrinsic_is_known(self, value: Value) -> Value:
        return Const(not isinstance(value, Dynamic))

    def intrinsic_is_constant(self, value: Value) -> Value:
        return Const(isinstance(value, Const))

    def intrinsic_known_length(self, value: Value) -> Value:
        if isinstance(value, Table):
            return Const(len(value.entries))
        return Const(len(sequence.items) if (sequence := as_items(value)) else None)

    def intrinsic_unpack(self, value: Value, count: Const) -> Value:
        return Items(self.unpack(value, count.value))

    def intrinsic_collect(self, iterable: Value, kind: Const) -> Value:
        return self.collect(iterable, kind.value)

    def intrinsic_collect_early(self, iterable: Value) -> Value:
        if isinstance(iterable, Lazy) and iterable.runs_game_code:
            raise UnsupportedError("`zip` can take only one generator: make the others tuples")
        return self.collect(iterable, tuple)

    def intrinsic_runs_game_code(self, value: Value) -> Value:
        return Const(isinstance(value, Lazy) and value.runs_game_code)

    def intrinsic_is_iterator(self, value: Value) -> Value:
        return Const(isinstance(value, Lazy))

    def intrinsic_narrow(self, value: Value, bits: Const) -> Value:
        return value if isinstance(value, Const) else Scalar(INT, self.int_ref(value), min(bits.value, 64))

    def intrinsic_instruction(self, type: Const, text: Const, *operands: Value) -> Value:
        scalars = [as_scalar(each) for each in operands]
        ref = self.emit(text.value.format(*(each.ref for each in scalars if each)))
        return Scalar(type.value, ref, 2 if type.value == BOOL else 64)

    def intrinsic_library_call(self, name: Const, *values: Value) -> Value:
        self.shared.declarations[f"declare double @{name.value}({', '.join([FLOAT] * len(values))}) nobuiltin"] = None
        operands = ", ".join(f"double {self.float_ref(value)}" for value in values)
        return Scalar(FLOAT, self.emit(f"call double @{name.value}({operands}) nobuiltin"))

    def intrinsic_allocate(self, count: Value) -> Value:
        return Scalar(INT, self.emit(f"call i64 @allocate(i64 {CONTEXT}, i64 {self.int_ref(count)})"))

    def intrinsic_deferred(self, function: Const, *arguments: Value) -> Value:
        return self.deferred(function.value, list(arguments))

    def intrinsic_address_of(self, row: Value) -> Value:
        assert isinstance(row, Row)
        return Scalar(INT, row.address)

    def intrinsic_thing_at(self, row: Value, behavior: Value) -> Value:
        return Thing(self.int_ref(row), behavior.value if isinstance(behavior, Const) else None)

    def intrinsic_is_kind_of(self, kind: Value, classes: Const) -> Value:
        answer = self.checked_call(self.linker.subclass_test(classes.value), [str(int(Tag.CLASS)), self.int_ref(kind)])
        return self.truth(Scalar(INT, answer.payload))

    def intrinsic_call_address(self, address: Value, row: Value) -> Value:
        callee = self.emit(f"inttoptr i64 {self.int_ref(address)} to ptr")
        self.checked_call(callee, [str(int(Tag.OBJECT)), self.int_ref(row)])
        return NONE

    def intrinsic_type(self, value: Value) -> Value:
        return Const(known) if (known := _known_type(value)) else self.apply(rows.type_of, value)

    def intrinsic_isinstance(self, value: Value, classes: Value) -> Value:
        if not _are_classes(wanted := constant_of(classes)):
            return self.in_python(isinstance, value, classes)
        if known := _known_type(value):
            return Const(issubclass(known, wanted))
        simple = tuple(issubclass(each, wanted) for each in _SIMPLE_TYPES)
        return self.apply(rows.is_instance, value, Const(wanted), Const(simple))

    def intrinsic_issubclass(self, value: Value, classes: Value) -> Value:
        wanted = constant_of(classes)
        if not _are_classes(wanted) or (isinstance(value, Const) and not isinstance(value.value, type)):
            return self.in_python(issubclass, value, classes)
        if isinstance(value, Const):
            return Const(issubclass(value.value, wanted))
        return self.apply(rows.is_subclass, value, Const(wanted))

    def intrinsic_getattr(self, owner: Value, name: Value, *default: Value) -> Value:
        if isinstance(name, Const) and isinstance(name.value, str) and not default:
            return self.member(owner, name.value)
        return self.in_python(getattr, owner, name, *default)

    def intrinsic_setattr(self, owner: Value, name: Value, value: Value) -> Value:
        if not (isinstance(name, Const) and isinstance(name.value, str)):
            raise UnsupportedError("the name of a field must be known when the code is compiled")
        self.set_member(owner, name.value, value)
        return NONE


def _are_classes(classes: Any) -> bool:
    try:
        issubclass(object, classes)
    except TypeError:
        return False
    return True


def _known_type(value: Value) -> type | None:
    if isinstance(value, Lazy | Callee):
        raise UnsupportedError("the type of a function, a range or an iterator cannot be asked")
    if isinstance(value, Const):
        return value.value.real_class if isinstance(value.value, Twin) else type(value.value)
    if isinstance(value, Scalar):
        return _SCALAR_TYPES[value.type]
    if isinstance(value, Items | Thing):
        return value.type
    return {Words: memoryview, Table: dict}.get(type(value))
