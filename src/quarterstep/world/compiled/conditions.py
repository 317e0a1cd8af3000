"""Conditions and comparisons."""

import ast
import functools
import operator
import types
from collections.abc import Callable, Iterable
from typing import Any

from quarterstep.world.compiled import runtime
from quarterstep.world.compiled.emitter import Path, as_items
from quarterstep.world.compiled.records import Tag
from quarterstep.world.compiled.scopes import Scopes
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    Const,
    Dynamic,
    EndedError,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
)

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

Outcome = tuple[list[Path], list[Path]]  # The paths on which a condition is true, and those on which it is false.
Test = Callable[[], Outcome]


class Conditions(Scopes):
    def branch(self, node: ast.expr) -> Outcome:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            no, yes = self.branch(node.operand)
            return yes, no
        if not isinstance(node, ast.BoolOp):
            return self.split(self.peek(node))
        tests = [functools.partial(self.branch, part) for part in node.values]
        return self.all_of(tests) if isinstance(node.op, ast.And) else self.any_of(tests)

    def all_of(self, tests: Iterable[Test]) -> Outcome:
        going = [self.here()]
        failed: list[Path] = []
        for test in tests:
            going, no = self.tested(going, test)
            failed += no
        return going, failed

    def any_of(self, tests: Iterable[Test]) -> Outcome:
        going = [self.here()]
        passed: list[Path] = []
        for test in tests:
            yes, going = self.tested(going, test)
            passed += yes
        return passed, going

    def tested(self, paths: list[Path], test: Test) -> Outcome:
        """From where these paths meet, if there are any."""
        try:
            self.join(paths)
            return test()
        except EndedError:
            return [], []

    def split(self, value: Value) -> Outcome:
        truth = self.truth(value)
        if isinstance(truth, Const):
            return ([self.here()], []) if truth.value else ([], [self.here()])
        yes, no = self.fork(truth.ref)
        return [yes], [no]

    def go_on(self, paths: list[Path], work: Callable[[], Value | None], ends: list[Path]) -> None:
        """From where these paths meet, if there are any."""
        if paths:
            self.join(paths)
            self.attempt(self.here(), work, ends)

    def _IfExp(self, node: ast.IfExp) -> Value:
        yes, no = self.branch(node.test)
        ends: list[Path] = []
        self.go_on(yes, lambda: self.value(node.body), ends)
        self.go_on(no, lambda: self.value(node.orelse), ends)
        return self.join(ends)

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        def rest(parts: list[ast.expr]) -> Value:
            value = self.value(parts[0])
            if len(parts) == 1:
                return value
            return self._unless_decided(value, isinstance(node.op, ast.And), lambda: rest(parts[1:]))

        return rest(node.values)

    def _unless_decided(self, value: Value, is_and: bool, rest: Callable[[], Value]) -> Value:
        yes, no = self.split(value)
        ends = [path._replace(value=value) for path in (no if is_and else yes)]
        self.go_on(yes if is_and else no, rest, ends)
        return self.join(ends)

    def _Compare(self, node: ast.Compare) -> Value:
        def rest(left: Value, place: int) -> Value:
            op, comparator = node.ops[place], node.comparators[place]
            is_last = place + 1 == len(node.ops)
            if not isinstance(op, ast.In | ast.NotIn):
                right = self.value(comparator)
            elif isinstance(comparator, ast.Set) and is_last:  # Only its members matter.
                right = self.value(ast.copy_location(ast.Tuple(comparator.elts), comparator))
            else:
                right = self.peek(comparator)
            result = self._compared(op, left, right)
            return result if is_last else self._unless_decided(result, True, lambda: rest(right, place + 1))

        return rest(self.value(node.left), 0)

    def _compared(self, op: ast.cmpop, left: Value, right: Value) -> Value:
        if isinstance(op, ast.IsNot | ast.NotIn):
            return self.negation(self._compared(ast.Is() if isinstance(op, ast.IsNot) else ast.In(), left, right))
        if isinstance(op, ast.Is):
            return self.identical(left, right)
        return self._contained(left, right) if isinstance(op, ast.In) else self.binary(OPERATORS[type(op)], left, right)

    def identical(self, left: Value, right: Value) -> Value:
        if isinstance(left, Const) and isinstance(right, Const):
            return Const(left.value is right.value)
        for one, other in ((left, right), (right, left)):
            if as_items(one) and one is not other and (as_items(other) or isinstance(other, Dynamic)):
                raise UnsupportedError("`is` cannot compare tuples or lists: use `==`")
        if not all(isinstance(each, Const | Scalar | Dynamic | Thing) for each in (left, right)):
            return Const(left is right)
        a, b = self.boxed(left), self.boxed(right)
        known_tags = {tag for tag in (a.tag, b.tag) if tag.isdecimal()}
        if known_tags <= {str(int(Tag.DEFERRED)), str(int(Tag.OPAQUE))}:
            return self.apply(runtime.identical, a, b)
        if len(known_tags) == 2:
            return Const(False)
        tags = self.emit(f"icmp eq i64 {a.tag}, {b.tag}")
        payloads = self.emit(f"icmp eq i64 {a.payload}, {b.payload}")
        return Scalar(BOOL, self.emit(f"and i1 {tags}, {payloads}"), 2)

    def _contained(self, item: Value, container: Value) -> Value:
        if isinstance(container, Table):
            container = Const(tuple(container.entries))
        if isinstance(container, Const):
            if isinstance(container.value, Twin):
                return self.call_member(container, "__contains__", [item], {})
            if isinstance(item, Const):
                return self.binary(operator.contains, container, item)
            if not isinstance(container.value, tuple | list | dict | frozenset | types.MappingProxyType):
                return self.in_python(operator.contains, container, item)
            members = container.value
            container = Const(tuple(sorted(members, key=repr) if isinstance(members, frozenset) else members))
        return self.apply(runtime.contains, container, item)
