"""Expressions."""

import ast
import builtins
import contextlib
import functools
import operator
import types
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from quarterstep.errors import Source
from quarterstep.world.compiled import runtime, source
from quarterstep.world.compiled.calls import Keywords, refuse_iterators
from quarterstep.world.compiled.constants import constant_key
from quarterstep.world.compiled.emitter import Path, as_items
from quarterstep.world.compiled.lowering import Lowering
from quarterstep.world.compiled.records import Tag
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    BOOL,
    INT,
    NONE,
    Const,
    Dynamic,
    EndedError,
    Items,
    Lazy,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
    nameless,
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
_MOST_STEPS = 400_000  # Expressions that are translated for one function.
_UNARY: dict[type, Callable[[Any], Any]] = {ast.UAdd: operator.pos, ast.USub: operator.neg, ast.Invert: operator.invert}
_CONVERSIONS: dict[int, Callable[[object], object]] = {-1: lambda value: value, 115: str, 114: repr, 97: ascii}

Each = Callable[[Value], None]
Outcome = tuple[list[Path], list[Path]]  # The paths on which a condition is true, and those on which it is false.
Test = Callable[[], Outcome]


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


def only_name(scope: Scope | None, name: str) -> Hashable:
    """The key of a variable that is there while nothing else refers to the list that this name has."""
    return scope, name, "only"


class Expressions(Lowering):
    scope: Scope
    _steps = 0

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

    def check_unassigned(self, owner: type | types.ModuleType, name: str) -> None:
        if not self.in_engine and source.is_assigned(self.scope.function, owner, name):
            raise UnsupportedError(f"{owner.__name__}.{name} is set by a function in this file: keep it in a field")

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
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise UnsupportedError("it is too long once its short loops and its calls are written out")
        if not (method := getattr(self, f"_{type(node).__name__}", None)):
            raise UnsupportedError(f"`{ast.unparse(node):.40}` is not in the subset")
        return method(node)

    # Conditions.

    def branch(self, node: ast.expr) -> Outcome:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            no, yes = self.branch(node.operand)
            return yes, no
        if not isinstance(node, ast.BoolOp):
            return self.split(self.peek(node))
        tests = [functools.partial(self.branch, part) for part in node.values]
        return self.all_of(tests) if isinstance(node.op, ast.And) else self.any_of(tests)

    def all_of(self, tests: Iterable[Test]) -> Outcome:
        going, failed = [self.here()], list[Path]()
        for test in tests:
            going, no = self.tested(going, test)
            failed += no
        return going, failed

    def any_of(self, tests: Iterable[Test]) -> Outcome:
        going, passed = [self.here()], list[Path]()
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
            comparator = node.comparators[place]
            if isinstance(node.ops[place], ast.In | ast.NotIn):
                is_set = isinstance(comparator, ast.Set) and place + 1 == len(node.ops)
                right = (
                    self._displayed(comparator.elts, tuple)
                    if isinstance(comparator, ast.Set) and is_set
                    else self.peek(comparator)
                )
            else:
                right = self.value(comparator)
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

    # Names and members.

    def _Constant(self, node: ast.Constant) -> Value:
        return Const(node.value)

    def scope_of(self, name: str) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def peek(self, node: ast.expr) -> Value:
        """A value that is only looked at, so that a list which it names gets no second name."""
        self.scope.line = node.lineno
        return self._named(node.id) if isinstance(node, ast.Name) else self.value(node)

    def _Name(self, node: ast.Name) -> Value:
        self.variables.pop(only_name(self.scope_of(node.id), node.id), None)
        return self._named(node.id)

    def _named(self, name: str) -> Value:
        function = self.scope.function
        if scope := self.scope_of(name):
            if (scope, name) not in self.variables:
                raise UnsupportedError(
                    f"{name} may have no value here, or may be one of several functions or iterators"
                )
            return self.variables[scope, name]
        if source.is_rebound(function, name):
            raise UnsupportedError(f"{name} is changed by a `global` or `nonlocal` statement: keep it in a field")
        closure = function.__closure__
        cells = dict(zip(function.__code__.co_freevars, closure, strict=True)) if closure else {}
        owner, key = (cells[name], "cell_contents") if name in cells else (function.__globals__, name)
        if name in cells or name in function.__globals__:
            try:
                value = cells[name].cell_contents if name in cells else function.__globals__[name]
            except ValueError:
                raise UnsupportedError(f"{name} has no value yet") from None
            self.linker.rely_on(owner, key, value)
            return self.constant(value, name)
        if not hasattr(builtins, name):
            raise UnsupportedError(f"{name} is not defined")
        self.linker.rely_on(owner, key, None)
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
        if (
            isinstance(callee, Const)
            and callee.value is len
            and len(node.args) == 1
            and not (node.keywords or is_member)
        ):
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
            if not key:
                raise UnsupportedError("`**` in a dict is not in the subset")
            known = constant_key(self.value(key))
            entries[known] = self.value(value)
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

        return self.iterator(run, runs_game_code=not self.in_engine)

    def _ListComp(self, node: ast.ListComp) -> Value:
        return self.collect(self._GeneratorExp(node), list)

    def iterate(self, iterable: Value, each: Each) -> None:
        scope = self.scope

        def in_its_scope(item: Value) -> None:
            with self.within(scope):
                each(item)

        if isinstance(iterable, Table):
            iterable = Const(tuple(iterable.entries))
        if isinstance(iterable, Const):
            iterable = self._constant_items(iterable)
        if isinstance(iterable, Items):
            for item in iterable.items:
                each(item)
            return
        lazy = iterable if isinstance(iterable, Lazy) else self.apply(runtime.items, self.boxed(iterable))
        assert isinstance(lazy, Lazy)
        lazy.run(in_its_scope)

    def _constant_items(self, iterable: Const) -> Value:
        constant = iterable.value
        if isinstance(constant, range) and constant[_LONGEST_UNROLLED:]:
            if max(map(abs, bounds := (constant.start, constant.stop, constant.step))) >= 1 << 63:
                raise UnsupportedError("this range is too wide")
            return self.apply(runtime.counted, *map(Const, bounds))
        if isinstance(constant, Twin) or not isinstance(constant, Iterable):
            return iterable
        items = tuple(constant)
        if len(items) > _LONGEST_UNROLLED and all(type(item) in (bool, int, float, str) for item in items):
            return self.boxed(Const(items))
        return Items([self.constant(item, "an item") for item in items])

    def collect(self, iterable: Value, kind: type) -> Value:
        key = object()
        self.variables[key] = Items([], kind)
        self.iterate(iterable, lambda item: self.append(key, item))
        return self.variables.pop(key)

    def append(self, key: Hashable, item: Value) -> None:
        """To the sequence in this variable, which nothing else may refer to."""
        so_far = self.variables[key]
        if known := as_items(so_far):
            grown: Value = Items([*known.items, item], known.type)
        else:
            grown = self.apply(runtime.appended, so_far, item)
        self.variables[key] = grown


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args


def _formatted(*parts: Any) -> str:
    """From each value of an f-string with its conversion and its format."""
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return "".join(format(_CONVERSIONS[conversion](value), form) for value, conversion, form in triples)
