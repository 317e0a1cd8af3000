"""Members, calls, arithmetic, subscripts and text."""

import ast
import contextlib
import operator
from collections.abc import Callable
from typing import Any

from quarterstep.world.compiled import runtime
from quarterstep.world.compiled.calls import Keywords, refuse_iterators
from quarterstep.world.compiled.conditions import OPERATORS
from quarterstep.world.compiled.emitter import as_items
from quarterstep.world.compiled.sequences import Sequences
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    INT,
    NONE,
    Const,
    Items,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
    nameless,
)

_UNARY: dict[type, Callable[[Any], Any]] = {ast.UAdd: operator.pos, ast.USub: operator.neg, ast.Invert: operator.invert}
_CONVERSIONS: dict[int, Callable[[object], object]] = {
    -1: lambda value: value,
    ord("s"): str,
    ord("r"): repr,
    ord("a"): ascii,
}


class Expressions(Sequences):
    def _Constant(self, node: ast.Constant) -> Value:
        return Const(node.value)

    def _Attribute(self, node: ast.Attribute) -> Value:
        if not _is_super(node.value):
            return self.member(self.value(node.value), node.attr)
        scope = self.scope
        while scope.outer:
            scope = scope.outer
        first, after = scope.first, self._Name(ast.Name("__class__"))
        behavior = first.type if isinstance(first, Thing) else type(first.value) if isinstance(first, Const) else None
        if not (behavior and isinstance(after, Const) and after.value in behavior.__mro__):
            raise UnsupportedError("super() needs an object whose class is known")
        return self.member_of_class(first, behavior, node.attr, after.value)

    def _Call(self, node: ast.Call) -> Value:
        is_member = isinstance(node.func, ast.Attribute) and not _is_super(node.func.value)
        callee = self.value(node.func.value if isinstance(node.func, ast.Attribute) and is_member else node.func)
        is_len = isinstance(callee, Const) and callee.value is len and not is_member
        if is_len and len(node.args) == 1 and not node.keywords:
            return self.apply(len, self.peek(node.args[0]))
        if not (spread := as_items(self._displayed(node.args, tuple))):
            raise UnsupportedError("how many arguments `*` gives must be known: unpack them first")
        keywords: Keywords = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            if keyword.arg is None and not isinstance(value, Table):
                raise UnsupportedError("`**` needs a dict that is written out here")
            keywords |= value.entries if keyword.arg is None and isinstance(value, Table) else {str(keyword.arg): value}
        self.scope.line = node.lineno
        if isinstance(node.func, ast.Attribute) and is_member:
            return self.call_member(callee, node.func.attr, spread.items, keywords)
        return self.call(callee, spread.items, keywords)

    def _Lambda(self, node: ast.Lambda) -> Value:
        return self.nested_function(node)

    # Operators.

    def _BinOp(self, node: ast.BinOp) -> Value:
        if type(node.op) not in OPERATORS:
            raise UnsupportedError("`@` is not in the subset")
        left, right = self.value(node.left), self.value(node.right)
        self.scope.line = node.lineno
        return self.binary(OPERATORS[type(node.op)], left, right, wraps=self.wraps)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        value = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return self.negation(value)
        if isinstance(value, Const):
            with contextlib.suppress(TypeError):
                return Const(_UNARY[type(node.op)](value.value))
        if isinstance(node.op, ast.USub):
            return self.negative(value, wraps=False)
        if not isinstance(value, Scalar):
            return self.apply(runtime.inverted if isinstance(node.op, ast.Invert) else runtime.positive, value)
        if isinstance(node.op, ast.Invert):
            return self.binary(operator.xor, value, Const(-1))
        return Scalar(INT, self.int_ref(value), value.bits) if value.type == BOOL else value

    def _Subscript(self, node: ast.Subscript) -> Value:
        return self.item(self.peek(node.value), self.value(node.slice))

    def item(self, owner: Value, index: Value) -> Value:
        if isinstance(owner, Words):
            return self.read(self.slot_address(owner, index), owner.dtype)
        if isinstance(owner, Thing) or (isinstance(owner, Const) and isinstance(owner.value, Twin)):
            return self.call_member(owner, "__getitem__", [index], {})
        owner = self.as_table(owner) or owner
        if isinstance(index, Const):
            with contextlib.suppress(LookupError, TypeError):
                if isinstance(owner, Table | Const):
                    return (
                        owner.entries[index.value]
                        if isinstance(owner, Table)
                        else self.constant(owner.value[index.value], "this")
                    )
                if isinstance(owner, Items):
                    found = owner.items[index.value]
                    return Items(found, list if owner.type is list else tuple) if isinstance(found, list) else found
        if isinstance(owner, Table):
            return self.apply(runtime.looked_up, owner.pairs(), index)
        return self.apply(runtime.indexed, self.boxed(nameless(owner)), index)

    def _Slice(self, node: ast.Slice) -> Value:
        return self.apply(slice, *(self.value(part) if part else NONE for part in (node.lower, node.upper, node.step)))

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        parts: list[Value] = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                value = self.value(part.value)
                parts += [
                    value,
                    Const(part.conversion),
                    self.value(part.format_spec) if part.format_spec else Const(""),
                ]
            else:
                parts += [self.value(part), Const(-1), Const("")]
        constants = [
            each.value for each in parts if isinstance(each, Const) and isinstance(each.value, str | int | float)
        ]
        with contextlib.suppress(ValueError, OverflowError):
            if len(constants) == len(parts):
                return Const(_formatted(*constants))
        refuse_iterators(parts)
        return self.in_python(_formatted, *parts)


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args


def _formatted(*parts: Any) -> str:
    """From each value of an f-string with its conversion and its format."""
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return "".join(format(_CONVERSIONS[conversion](value), form) for value, conversion, form in triples)
