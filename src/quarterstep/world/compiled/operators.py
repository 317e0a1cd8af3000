"""Operators: directly on numbers whose types are known, and through the runtime on any others."""

import enum
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from quarterstep.world.compiled import runtime
from quarterstep.world.compiled.emitter import Emitter, as_items, as_scalar, memory_type
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    FLOAT,
    INT,
    Const,
    Dynamic,
    Items,
    Lazy,
    Scalar,
    Table,
    UnsupportedError,
    Value,
    is_games_enum,
    is_named_tuple,
)

Operator = Callable[..., Any]

_OF_FLOATS: dict[Operator, str] = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul"}
_OF_INTS: dict[Operator, str] = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE: dict[Operator, str] = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
_DIVISIONS: dict[Operator, tuple[Operator, Operator | None]] = {
    operator.truediv: (runtime.divide_floats, None),
    operator.mod: (runtime.remainder_of_floats, runtime.remainder_of_ints),
    operator.floordiv: (runtime.quotient_of_floats, runtime.quotient_of_ints),
}
COMPARISONS: dict[Operator, tuple[str, str]] = {
    operator.lt: ("olt", "slt"),
    operator.le: ("ole", "sle"),
    operator.gt: ("ogt", "sgt"),
    operator.ge: ("oge", "sge"),
    operator.eq: ("oeq", "eq"),
    operator.ne: ("une", "ne"),
}
BINARY = {*_OF_INTS, *_BITWISE, *_DIVISIONS, *COMPARISONS, operator.pow, operator.lshift, operator.rshift}
_EXACT_BITS = 54
_LONGEST_REPEAT = 256  # A greater power, shift or repeat is left until the code gets there.


class Operators(Emitter, ABC):
    @abstractmethod
    def apply(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Write a call of a function that is known."""

    @abstractmethod
    def in_python(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Write a call that Python makes."""

    def truth(self, value: Value) -> Const | Scalar:
        if isinstance(value, Const) and isinstance(value.value, Twin) and hasattr(value.value.real_class, "__len__"):
            return self.truth(self.in_python(bool, value))
        if isinstance(value, Const):
            return Const(bool(value.value))
        if isinstance(value, Scalar):
            test = "fcmp une double {}, 0.0" if value.type == FLOAT else "icmp ne i64 {}, 0"
            return value if value.type == BOOL else Scalar(BOOL, self.emit(test.format(value.ref)), 2)
        if isinstance(value, Dynamic):
            return self.truth(self.apply(runtime.truth, value))
        if isinstance(value, Lazy):
            raise UnsupportedError("a range or an iterator cannot be a condition")
        if isinstance(value, Table):
            return Const(bool(value.entries))
        return Const(bool(value.items) if isinstance(value, Items) else True)

    def negation(self, value: Value) -> Value:
        truth = self.truth(value)
        if isinstance(truth, Const):
            return Const(not truth.value)
        return Scalar(BOOL, self.emit(f"xor i1 {truth.ref}, true"), 2)

    def float_ref(self, value: Value) -> str:
        if not (scalar := as_scalar(value)):
            return self.float_ref(self.apply(runtime.as_float, self.boxed(value)))
        return scalar.ref if scalar.type == FLOAT else self.emit(f"sitofp i64 {self.int_ref(scalar)} to double")

    def int_ref(self, value: Value) -> str:
        if not (scalar := as_scalar(value)) or scalar.type == FLOAT:
            return self.int_ref(self.apply(runtime.as_int, self.boxed(value)))
        return scalar.ref if scalar.type == INT else self.emit(f"zext i1 {scalar.ref} to i64")

    def converted(self, value: Value, dtype: np.dtype[Any]) -> str:
        """A number as memory of this type holds it."""
        if dtype.kind == "f":
            ref = self.float_ref(value)
            return ref if dtype.itemsize == 8 else self.emit(f"fptrunc double {ref} to float")
        ref = self.int_ref(self.truth(value) if dtype.kind == "b" else value)
        return ref if dtype.itemsize == 8 else self.emit(f"trunc i64 {ref} to {memory_type(dtype)}")

    def negative(self, value: Value, *, wraps: bool) -> Value:
        scalar = as_scalar(value)
        if scalar and scalar.type != FLOAT:
            return self.binary(operator.sub, Const(0), value, wraps=wraps)
        if scalar and isinstance(value, Const):
            return Const(-value.value)
        if scalar:
            return Scalar(FLOAT, self.emit(f"fneg double {scalar.ref}"))
        return self.apply(runtime.negative, self.boxed(value))

    def binary(self, apply: Operator, left: Value, right: Value, *, wraps: bool = False) -> Value:
        if isinstance(left, Const) and isinstance(right, Const):
            has_twin = isinstance(left.value, Twin) or isinstance(right.value, Twin)
            if has_twin or _may_be_vast(apply, left.value, right.value):
                return self.in_python(apply, left, right)
            try:
                return Const(apply(left.value, right.value))
            except Exception:  # It is raised if the code gets there.
                return self.in_python(apply, left, right)
        if isinstance(left, Lazy) or isinstance(right, Lazy):
            raise UnsupportedError("a range or an iterator cannot be an operand: make it a tuple")
        if apply in _BITWISE and (_is_flag(left) or _is_flag(right)):
            return self.in_python(apply, left, right)
        left, right = _plain_number(left), _plain_number(right)
        if apply in COMPARISONS:
            return self._comparison(apply, left, right)
        a, b = as_scalar(left), as_scalar(right)
        has_float = any(each and each.type == FLOAT for each in (a, b))
        left_may_be_number = a or (isinstance(left, Dynamic) and apply is not operator.mod)  # Text has a `%` too.
        may_be_numbers = left_may_be_number and (b or isinstance(right, Dynamic))
        if has_float and may_be_numbers and apply in _OF_FLOATS:
            operands = f"{self.float_ref(left)}, {self.float_ref(right)}"
            return Scalar(FLOAT, self.emit(f"{_OF_FLOATS[apply]} double {operands}"))
        are_exact = a and b and max(a.bits, b.bits) <= _EXACT_BITS and apply is operator.truediv
        if (has_float or are_exact) and may_be_numbers and apply in _DIVISIONS:
            return self.apply(_DIVISIONS[apply][0], *(Scalar(FLOAT, self.float_ref(each)) for each in (left, right)))
        if a and b and not has_float and (result := self._of_ints(apply, a, b, right, wraps)):
            return result
        return self._of_sequences(apply, left, right) or self.apply(runtime.GENERIC[apply], left, right)

    def _of_ints(self, apply: Operator, a: Scalar, b: Scalar, right: Value, wraps: bool) -> Value | None:
        """None where the result might not fit, or might be an error."""
        constant = right.value if isinstance(right, Const) else None
        if apply in _BITWISE and a.type == b.type == BOOL:
            return Scalar(BOOL, self.emit(f"{_BITWISE[apply]} i1 {a.ref}, {b.ref}"), 2)
        if apply in (operator.mod, operator.floordiv) and constant not in (None, 0, -1):
            of_ints = _DIVISIONS[apply][1]
            assert of_ints
            result = self.apply(of_ints, *(Scalar(INT, self.int_ref(each)) for each in (a, b)))
            return Scalar(INT, self.int_ref(result), b.bits if apply is operator.mod else min(a.bits + 1, 64))
        if apply in _BITWISE:
            is_mask = apply is operator.and_ and constant is not None and constant >= 0
            name, bits = _BITWISE[apply], b.bits if is_mask else max(a.bits, b.bits)
        elif apply in _OF_INTS:
            name, bits = _OF_INTS[apply], a.bits + b.bits if apply is operator.mul else max(a.bits, b.bits) + 1
        elif apply in (operator.lshift, operator.rshift) and constant is not None and 0 <= constant < 64:
            name, bits = ("shl", a.bits + constant) if apply is operator.lshift else ("ashr", a.bits)
        else:
            return None
        if bits > 64 and not wraps:
            return None
        return Scalar(INT, self.emit(f"{name} i64 {self.int_ref(a)}, {self.int_ref(b)}"), min(bits, 64))

    def _of_sequences(self, apply: Operator, left: Value, right: Value) -> Value | None:
        if is_named_tuple(left) or is_named_tuple(right):  # It may have operators of its own.
            return None
        first, second = as_items(left), as_items(right)
        if apply is operator.add and first and second and first.type is second.type:
            return Items(first.items + second.items, first.type)
        if apply is operator.mul and first and isinstance(right, Const) and type(right.value) in (int, bool):
            return Items(first.items * max(right.value, 0), first.type) if right.value <= _LONGEST_REPEAT else None
        if apply is operator.or_ and isinstance(left, Table) and isinstance(right, Table):
            return Table(left.entries | right.entries)
        return None

    def _comparison(self, apply: Operator, left: Value, right: Value) -> Value:
        a, b = as_scalar(left), as_scalar(right)
        of_floats, of_ints = COMPARISONS[apply]
        if a and b and FLOAT not in (a.type, b.type):
            return Scalar(BOOL, self.emit(f"icmp {of_ints} i64 {self.int_ref(a)}, {self.int_ref(b)}"), 2)
        if a and b and all(each.type == FLOAT or each.bits <= _EXACT_BITS for each in (a, b)):
            return Scalar(BOOL, self.emit(f"fcmp {of_floats} double {self.float_ref(a)}, {self.float_ref(b)}"), 2)
        for scalar, other, flipped in ((a, right, False), (b, left, True)):
            if scalar and scalar.type == INT and isinstance(other, Const) and type(other.value) is int:  # A huge one.
                return Const(apply(other.value, 0) if flipped else apply(0, other.value))
        if apply is operator.ne:
            return self.negation(self._comparison(operator.eq, left, right))
        answer = self.boxed(self.apply(runtime.GENERIC[apply], left, right))
        return Scalar(BOOL, self.emit(f"icmp ne i64 {answer.payload}, 0"), 2)


def _is_flag(value: Value) -> bool:
    return isinstance(value, Const) and is_games_enum(value.value) and isinstance(value.value, enum.Flag)


def _plain_number(value: Value) -> Value:
    if isinstance(value, Const) and is_games_enum(value.value) and isinstance(value.value, int):
        return Const(int(value.value))
    return value


def _may_be_vast(apply: Operator, left: object, right: object) -> bool:
    if apply is operator.mul and isinstance(right, str | tuple | list):
        left, right = right, left
    if not isinstance(right, int) or right <= _LONGEST_REPEAT:
        return False
    if apply is operator.mul:
        return isinstance(left, str | tuple | list)
    return apply in (operator.pow, operator.lshift) and isinstance(left, int)
