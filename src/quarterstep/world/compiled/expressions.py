"""Expressions."""

import ast
import builtins
import contextlib
import operator
import types
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from quarterstep.errors import Source
from quarterstep.world.compiled import runtime, source
from quarterstep.world.compiled.calls import Calls, Keywords
from quarterstep.world.compiled.emitter import Path, as_items, as_scalar
from quarterstep.world.compiled.twins import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    NONE,
    Const,
    Dynamic,
    Items,
    Lazy,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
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
_LONGEST_UNROLLED = 8  # Of a constant sequence of numbers.
_CONVERSIONS: dict[int, Callable[[object], object]] = {-1: lambda value: value, 115: str, 114: repr, 97: ascii}

Each = Callable[[Value], None]


@dataclass(eq=False)
class Scope:
    """One call of a function, or a comprehension in it. Its variables go by (the scope, their name)."""

    function: types.FunctionType  # The outermost that it is written in.
    names: frozenset[str]
    outer: "Scope | None" = None  # That it is written in.
    caller: "Scope | None" = None
    node: ast.AST | None = None
    first: Value = NONE  # Its first argument, for `super()`.
    line: int = 0
    on_yield: Each | None = None
    returns: list[Path] = field(default_factory=list)
    loops: list[tuple[list[Path], list[Path]]] = field(default_factory=list)  # The breaks and continues of each.

    @property
    def path(self) -> str:
        return self.function.__code__.co_filename

    def author(self) -> tuple[Source, str] | None:
        """The nearest line of a game's or of the library's that led here, and the method that was called."""
        scope: Scope | None = self
        chain = []
        while scope:
            chain += [] if source.is_engine(scope.path) else [scope]
            scope = scope.caller
        if not chain:
            return None
        own = next(each for each in chain if each.path == chain[-1].path)  # As for an error in Python.
        return Source(own.path, own.line), chain[-1].function.__name__


class Expressions(Calls):
    scope: Scope

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def nested_function(self, node: source.Function) -> Value: ...

    @property
    def in_engine(self) -> bool:
        return source.is_engine(self.scope.path)

    @property
    def wraps(self) -> bool:
        """Whether ints wrap here, as they do in the runtime."""
        names = self.scope.function.__globals__
        return self.in_engine and (names["__package__"] == __package__ or "INTS_WRAP" in names)

    @contextlib.contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        previous, self.scope = self.scope, scope
        try:
            yield
        except UnsupportedError as error:
            if not error.where and not source.is_engine(scope.path):
                error.where = Source(scope.path, scope.line)
            raise
        finally:
            self.scope = previous

    def value(self, node: ast.expr) -> Value:
        self.scope.line = node.lineno
        if not (method := getattr(self, f"_{type(node).__name__}", None)):
            raise UnsupportedError(f"`{ast.unparse(node):.40}` is not in the subset")
        return method(node)

    # Conditions.

    def branch(self, node: ast.expr) -> tuple[list[Path], list[Path]]:
        """The paths on which a condition is true, and those on which it is false."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            no, yes = self.branch(node.operand)
            return yes, no
        if not isinstance(node, ast.BoolOp):
            return self.split(self.value(node))
        is_and, going, decided = isinstance(node.op, ast.And), [self.here()], list[Path]()
        for part in node.values:
            outcome: list[tuple[list[Path], list[Path]]] = []
            self.go_on(going, lambda part=part, outcome=outcome: outcome.append(self.branch(part)), [])  # type: ignore[misc]
            yes, no = outcome[0] if outcome else ([], [])
            going, decided = (yes, decided + no) if is_and else (no, decided + yes)
        return (going, decided) if is_and else (decided, going)

    def split(self, value: Value) -> tuple[list[Path], list[Path]]:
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
        (yes, no), ends = self.branch(node.test), list[Path]()
        self.go_on(yes, lambda: self.value(node.body), ends)
        self.go_on(no, lambda: self.value(node.orelse), ends)
        return self.join(ends)

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        def rest(parts: list[ast.expr]) -> Value:
            value = self.value(parts[0])
            return (
                self._unless_decided(value, isinstance(node.op, ast.And), lambda: rest(parts[1:]))
                if parts[1:]
                else value
            )

        return rest(node.values)

    def _unless_decided(self, value: Value, is_and: bool, rest: Callable[[], Value]) -> Value:
        yes, no = self.split(value)
        ends = [path._replace(value=value) for path in (no if is_and else yes)]
        self.go_on(yes if is_and else no, rest, ends)
        return self.join(ends)

    def _Compare(self, node: ast.Compare) -> Value:
        def rest(left: Value, place: int) -> Value:
            right = self.value(node.comparators[place])
            result = self._compared(node.ops[place], left, right)
            return (
                result
                if place + 1 == len(node.ops)
                else self._unless_decided(result, True, lambda: rest(right, place + 1))
            )

        return rest(self.value(node.left), 0)

    def _compared(self, op: ast.cmpop, left: Value, right: Value) -> Value:
        if isinstance(op, ast.IsNot | ast.NotIn):
            return self.negation(self._compared(ast.Is() if isinstance(op, ast.IsNot) else ast.In(), left, right))
        if isinstance(op, ast.Is):
            return self._identical(left, right)
        return self._contained(left, right) if isinstance(op, ast.In) else self.binary(OPERATORS[type(op)], left, right)

    def _identical(self, left: Value, right: Value) -> Value:
        if isinstance(left, Const) and isinstance(right, Const):
            return Const(left.value is right.value)
        if not all(isinstance(each, Const | Scalar | Dynamic | Thing) for each in (left, right)):
            return Const(left is right)
        a, b = self.boxed(left), self.boxed(right)
        if a.tag.isdecimal() and b.tag.isdecimal() and a.tag != b.tag:
            return Const(False)
        tags, payloads = self.emit(f"icmp eq i64 {a.tag}, {b.tag}"), self.emit(f"icmp eq i64 {a.payload}, {b.payload}")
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

    # Names and members.

    def _Constant(self, node: ast.Constant) -> Value:
        return Const(node.value)

    def scope_of(self, name: str) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def _Name(self, node: ast.Name) -> Value:
        name, function = node.id, self.scope.function
        if scope := self.scope_of(name):
            if (scope, name) not in self.variables:
                raise UnsupportedError(
                    f"{name} may have no value here, or may be one of several functions or iterators"
                )
            return self.variables[scope, name]
        if source.is_rebound(function, name):
            raise UnsupportedError(f"{name} is changed by a `global` or `nonlocal` statement: keep it in a field")
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        owner, key = (cells[name], "cell_contents") if name in cells else (function.__globals__, name)
        if name in cells or name in function.__globals__:
            value = cells[name].cell_contents if name in cells else function.__globals__[name]
            self.linker.rely_on(owner, key, value)
            return self.constant(value, name)
        if not hasattr(builtins, name):
            raise UnsupportedError(f"{name} is not defined")
        return Const(getattr(builtins, name))

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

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
        return self.binary(OPERATORS[type(node.op)], self.value(node.left), self.value(node.right), wraps=self.wraps)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        value = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return self.negation(value)
        if isinstance(node.op, ast.USub):
            return self.negative(value, wraps=False)
        if isinstance(node.op, ast.Invert):
            return self.binary(operator.xor, value, Const(-1))
        scalar = as_scalar(value)
        return value if scalar and scalar.type != BOOL else self.binary(operator.mul, value, Const(1))

    def _Subscript(self, node: ast.Subscript) -> Value:
        return self.item(self.value(node.value), self.value(node.slice))

    def item(self, owner: Value, index: Value) -> Value:
        if isinstance(owner, Words):
            return self.read(self.slot_address(owner, index), owner.dtype)
        if isinstance(owner, Thing) or (isinstance(owner, Const) and isinstance(owner.value, Twin)):
            return self.call_member(owner, "__getitem__", [index], {})
        if isinstance(owner, Const) and isinstance(owner.value, dict | types.MappingProxyType):
            owner = Table({key: Const(value) for key, value in owner.value.items()})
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
        return self.apply(runtime.indexed, self.boxed(owner), index)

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
        with contextlib.suppress(ValueError):
            if len(constants) == len(parts):
                return Const(_formatted(*constants))
        return self.in_python(_formatted, *parts)

    # Sequences.

    def _Tuple(self, node: ast.Tuple) -> Value:
        return self._displayed(node.elts, tuple)

    def _List(self, node: ast.List) -> Value:
        return self._displayed(node.elts, list)

    def _Set(self, node: ast.Set) -> Value:
        return self.apply(set, self._displayed(node.elts, tuple))

    def _Dict(self, node: ast.Dict) -> Value:
        entries = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if not (key and isinstance(known := self.value(key), Const)):
                raise UnsupportedError("the keys of a dict must be constants")
            entries[known.value] = self.value(value)
        return Table(entries)

    def _displayed(self, nodes: Sequence[ast.expr], kind: type) -> Value:
        if not any(isinstance(node, ast.Starred) for node in nodes):
            return Items([self.value(node) for node in nodes], kind)

        def run(each: Each) -> None:
            for node in nodes:
                if isinstance(node, ast.Starred):
                    self.iterate(self.value(node.value), each)
                else:
                    each(self.value(node))

        return self.collect(Lazy(run), kind)

    def _GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp) -> Value:
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        names = frozenset(each.id for each in targets if isinstance(each, ast.Name))
        scope, first = Scope(self.scope.function, names, self.scope, self.scope), self.value(node.generators[0].iter)

        def run(each: Each, depth: int = 0) -> None:
            if depth == len(node.generators):
                each(self.value(node.elt))
                return
            loop = node.generators[depth]

            def turn(item: Value) -> None:
                self.assign(loop.target, item)
                test = ast.BoolOp(ast.And(), loop.ifs)
                yes, ends = self.branch(test) if loop.ifs else ([self.here()], [])
                self.go_on(yes, lambda: run(each, depth + 1), ends)
                self.join(ends)

            with self.within(scope):
                self.iterate(self.value(loop.iter) if depth else first, turn)

        return Lazy(run)

    def _ListComp(self, node: ast.ListComp) -> Value:
        return self.collect(self._GeneratorExp(node), list)

    def iterate(self, iterable: Value, each: Each) -> None:
        scope = self.scope

        def in_its_scope(item: Value) -> None:
            with self.within(scope):
                each(item)

        if isinstance(iterable, Table):
            iterable = Const(tuple(iterable.entries))
        if (
            isinstance(iterable, Const)
            and isinstance(iterable.value, range)
            and len(iterable.value) > _LONGEST_UNROLLED
        ):
            iterable = self.apply(
                runtime.counted, *map(Const, (iterable.value.start, iterable.value.stop, iterable.value.step))
            )
        if (
            isinstance(iterable, Const)
            and not isinstance(iterable.value, Twin | set)
            and hasattr(iterable.value, "__iter__")
        ):
            constants = tuple(iterable.value)
            is_long = len(constants) > _LONGEST_UNROLLED and all(
                isinstance(item, int | float | str) for item in constants
            )
            iterable = (
                self.boxed(Const(constants)) if is_long else Items([self.constant(item, "this") for item in constants])
            )
        if isinstance(iterable, Items):
            for item in iterable.items:
                each(item)
            return
        lazy = iterable if isinstance(iterable, Lazy) else self.apply(runtime.items, self.boxed(iterable))
        assert isinstance(lazy, Lazy)
        lazy.run(in_its_scope)

    def collect(self, iterable: Value, kind: type) -> Value:
        key = object()
        self.variables[key] = Items([], kind)

        def add(item: Value) -> None:
            so_far = self.variables[key]
            grown = (
                Items([*so_far.items, item], kind)
                if isinstance(so_far, Items)
                else self.apply(runtime.appended, so_far, item)
            )
            self.variables[key] = grown

        self.iterate(iterable, add)
        return self.variables.pop(key)


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args


def _formatted(*parts: Any) -> str:
    """From each value of an f-string with its conversion and its format."""
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return "".join(format(_CONVERSIONS[conversion](value), form) for value, conversion, form in triples)
