"""`Translator`: statements, and copying a function into its caller."""

import ast
import functools
import inspect
import operator
import types
from collections.abc import Sequence

from quarterstep.world.compiled import runtime, source
from quarterstep.world.compiled.calls import Keywords, Linker
from quarterstep.world.compiled.conditions import OPERATORS
from quarterstep.world.compiled.emitter import Globals, Path, as_items, as_scalar, memory_type
from quarterstep.world.compiled.patterns import Patterns
from quarterstep.world.compiled.scopes import Each, Scope, only_name
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    NONE,
    Callee,
    Const,
    Dynamic,
    EndedError,
    Items,
    Lazy,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
)

_Parameter = inspect.Parameter
_STATEMENTS = {"Try": "try", "With": "with", "Delete": "del", "ImportFrom": "import", "ClassDef": "class"}


class Translator(Patterns):
    def __init__(self, shared: Globals, linker: Linker) -> None:
        super().__init__(shared)
        self.linker = linker
        self.scope = Scope(runtime.truth, frozenset())  # type: ignore[arg-type]

    def line_number(self) -> int:
        author, sources = self.scope.author(), self.shared.pools.sources
        return sources.setdefault(author, len(sources)) if author else 0

    # Functions.

    def inline(self, function: types.FunctionType, arguments: list[Value], keywords: Keywords) -> Value:
        self.linker.rely_on(function, "__code__", function.__code__)
        code = function.__code__
        if not keywords and _takes_only(code, len(arguments)):  # The usual case, and much quicker.
            given = dict(zip(code.co_varnames, arguments, strict=False))
        else:
            given = _bound(_signature(function), function.__name__, arguments, keywords)
        values = {
            name: value if isinstance(value, Value) else self.constant(value, name) for name, value in given.items()
        }
        return self._enter_function(source.tree_of(function), function, None, values)

    def nested_function(self, node: source.Function) -> Value:
        scope, listed = self.scope, node.args
        if listed.vararg or listed.kwarg or listed.kwonlyargs or getattr(node, "decorator_list", None):
            raise UnsupportedError("a nested function can have only plain parameters")
        names = [each.arg for each in (*listed.posonlyargs, *listed.args)]
        defaults = [_Parameter.empty] * (len(names) - len(listed.defaults)) + [
            self.value(each) for each in listed.defaults
        ]
        parameters = [
            _Parameter(name, _Parameter.POSITIONAL_OR_KEYWORD, default=default)
            for name, default in zip(names, defaults, strict=True)
        ]

        def call(arguments: list[Value], keywords: Keywords) -> Value:
            values = _bound(inspect.Signature(parameters), getattr(node, "name", "a lambda"), arguments, keywords)
            return self._enter_function(node, scope.function, scope, values)

        return Callee(call)

    def _enter_function(
        self, node: source.Function, function: types.FunctionType, outer: Scope | None, values: Keywords
    ) -> Value:
        names, yields = source.own_names(node)
        caller = self.scope
        if not source.is_engine(function.__code__.co_filename):
            _refuse_recursion(caller, node)

        def run(on_yield: Each | None) -> Value:
            first = next(iter(values.values()), NONE)
            scope = Scope(function, names, outer, caller, node, first, node.lineno, on_yield)
            self.variables.update({(scope, name): value for name, value in values.items()})
            with self.within(scope):
                body = node.body
                self.attempt(
                    self.here(),
                    lambda: self.statements(body) if isinstance(body, list) else self.value(body),
                    scope.returns,
                )
                if not any(isinstance(path.value, Lazy | Callee) for path in scope.returns):  # Those still need them.
                    for path in scope.returns:
                        for name in names:
                            path.variables.pop((scope, name), None)
                return self.join(scope.returns)

        def generate(each: Each) -> None:
            run(each)

        if not yields:
            return run(None)
        is_games = not source.is_engine(function.__code__.co_filename)
        return self.iterator(generate, runs_game_code=is_games or any(map(_runs_game_code, values.values())))

    def _Yield(self, node: ast.Yield) -> Value:
        assert self.scope.on_yield
        self.scope.on_yield(self.value(node.value) if node.value else NONE)
        return NONE

    def _YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.scope.on_yield
        self.iterate(self.value(node.value), self.scope.on_yield)
        return NONE

    # Statements.

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            self.scope.line, kind = node.lineno, type(node).__name__
            if not (method := getattr(self, f"_do_{kind}", None)):
                raise UnsupportedError(f"`{_STATEMENTS.get(kind, kind.lower())}` is not in the subset")
            method(node)

    def _do_Pass(self, node: ast.Pass) -> None:
        """Nothing."""

    def _do_Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" as method), [argument], []) if (
                only_name(self.scope, name) in self.variables
            ):
                added = self.value(argument)
                self._extend(name, Items([added]) if method == "append" else added)
            case _:
                self.value(node.value)

    def _extend(self, name: str, added: Value) -> None:
        scope = self.scope

        def add(item: Value) -> None:
            if only_name(scope, name) not in self.variables:
                raise UnsupportedError(f"{name} cannot be changed while something else may refer to it")
            self.append((scope, name), item)

        self.iterate(added, add)

    def _note_new_list(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name) and isinstance(value, ast.List | ast.ListComp):
            self.variables[only_name(self.scope, target.id)] = NONE

    def _do_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.assign(ast.Name(node.name), self.nested_function(node))

    def _do_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)
        if len(node.targets) == 1:
            self._note_new_list(node.targets[0], node.value)

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))
            self._note_new_list(node.target, node.value)

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            if isinstance(old, Table) or ((sequence := as_items(old)) and sequence.type is list):
                raise UnsupportedError("this list or dict cannot be changed: use a tuple")
            if type(node.op) not in OPERATORS:
                raise UnsupportedError("`@` is not in the subset")
            operand = self.value(node.value)
            may_change = isinstance(node.op, ast.Mult) or not as_scalar(operand)
            if isinstance(old, Dynamic) and isinstance(target, ast.Name) and may_change and not self.in_engine:
                self.apply(runtime.check_unchanging, old)
            self.scope.line = node.lineno
            return self.binary(OPERATORS[type(node.op)], old, operand, wraps=self.wraps)

        target = node.target
        is_new_list = isinstance(target, ast.Name) and only_name(self.scope, target.id) in self.variables
        if isinstance(target, ast.Name) and is_new_list and isinstance(node.op, ast.Add):
            self._extend(target.id, self.value(node.value))
        elif isinstance(target, ast.Name):
            self.assign(target, changed(self._Name(target)))
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            self.set_member(owner, target.attr, changed(self.member(owner, target.attr)))
        else:
            owner, index = self.value(target.value), self.value(target.slice)
            self._set_item(owner, index, changed(self.item(owner, index)))

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            scope = self.scope_of(target.id)
            self.variables[scope, target.id] = value
            self.variables.pop(only_name(scope, target.id), None)
        elif isinstance(target, ast.Attribute):
            self.set_member(self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript):
            self._set_item(self.value(target.value), self.value(target.slice), value)
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in zip(target.elts, self._unpacked(value, target.elts), strict=True):
                self.assign(part.value if isinstance(part, ast.Starred) else part, item)

    def _unpacked(self, value: Value, targets: list[ast.expr]) -> list[Value]:
        star = next((place for place, part in enumerate(targets) if isinstance(part, ast.Starred)), None)
        if star is None:
            return self.unpack(value, len(targets))
        sequence = as_items(self.collect(value, tuple))
        if not sequence or len(sequence.items) < len(targets) - 1:
            raise UnsupportedError("`*` can unpack only a sequence whose length is known, and is enough")
        items, end = sequence.items, len(sequence.items) - (len(targets) - star - 1)
        return [*items[:star], Items(items[star:end], list), *items[end:]]

    def _set_item(self, owner: Value, index: Value, value: Value) -> None:
        if isinstance(owner, Words):
            self.store(memory_type(owner.dtype), self.converted(value, owner.dtype), self.slot_address(owner, index))
        elif isinstance(owner, Thing):
            self.call_member(owner, "__setitem__", [index, value], {})
        elif isinstance(owner, Const) and isinstance(owner.value, Twin):
            self.in_python(operator.setitem, owner, index, value)
        else:
            raise UnsupportedError("an item of a list or a dict cannot be set: build a new tuple")

    def _do_If(self, node: ast.If) -> None:
        (yes, no), ends = self.branch(node.test), list[Path]()
        self.go_on(yes, lambda: self.statements(node.body), ends)
        self.go_on(no, lambda: self.statements(node.orelse), ends)
        self.join(ends)

    def _do_Match(self, node: ast.Match) -> None:
        subject, ends = self.value(node.subject), list[Path]()
        unmatched = [self.here()]
        for case in node.cases:
            self.scope.line = case.pattern.lineno
            yes, unmatched = self.tested(unmatched, functools.partial(self.matches, case, subject))
            self.go_on(yes, functools.partial(self.statements, case.body), ends)
        self.join(ends + unmatched)

    def _do_Return(self, node: ast.Return) -> None:
        self.scope.returns.append(self.here(self.value(node.value)) if node.value else self.here())
        raise EndedError

    def _do_Raise(self, node: ast.Raise) -> None:
        if not node.exc:
            raise UnsupportedError("`raise` needs an error")
        self.intrinsic_fail(Const(throw), self.value(node.exc))

    def _do_Assert(self, node: ast.Assert) -> None:
        def fail() -> None:
            self.intrinsic_fail(Const(throw), self.apply(AssertionError, *([self.value(node.msg)] if node.msg else [])))

        yes, no = self.branch(node.test)
        self.go_on(no, fail, [])
        self.join(yes)

    def _do_Break(self, node: ast.Break) -> None:
        self.scope.loops[-1][0].append(self.here())
        raise EndedError

    def _do_Continue(self, node: ast.Continue) -> None:
        self.scope.loops[-1][1].append(self.here())
        raise EndedError

    def _one_turn(self, body: list[ast.stmt], paths: list[Path], breaks: list[Path]) -> list[Path]:
        """Gives the paths that go round again."""
        scope, continues = self.scope, list[Path]()
        scope.loops.append((breaks, continues))
        self.go_on(paths, lambda: self.statements(body), continues)
        scope.loops.pop()
        return continues

    def _do_For(self, node: ast.For) -> None:
        iterable, breaks = self.value(node.iter), list[Path]()

        def turn(item: Value) -> None:
            self.assign(node.target, item)
            self.join(self._one_turn(node.body, [self.here()], breaks))

        def whole() -> None:
            self.iterate(iterable, turn)
            self.statements(node.orelse)

        self.attempt(self.here(), whole, breaks)
        self.join(breaks)

    def _do_While(self, node: ast.While) -> None:
        breaks: list[Path] = []

        def turn() -> list[Path]:
            try:
                if not self.wraps or self.scope.function is runtime.counted:
                    self.apply(runtime.take_turn)
                yes, no = self.branch(node.test)
            except EndedError:
                return []
            self.go_on(no, lambda: self.statements(node.orelse), breaks)
            return self._one_turn(node.body, yes, breaks)

        self.loop(turn)
        self.join(breaks)


def _runs_game_code(value: Value) -> bool:
    if isinstance(value, Items):
        return any(map(_runs_game_code, value.items))
    if isinstance(value, Lazy):
        return value.runs_game_code
    return isinstance(value, Callee) or (isinstance(value, Const) and isinstance(value.value, types.FunctionType))


def throw(error: BaseException) -> None:
    raise error


_signature = functools.lru_cache(4096)(functools.partial(inspect.signature, follow_wrapped=False))


def _takes_only(code: types.CodeType, count: int) -> bool:
    takes_more = code.co_kwonlyargcount or code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return code.co_argcount == count and not takes_more


def _bound(signature: inspect.Signature, name: str, arguments: list[Value], keywords: Keywords) -> Keywords:
    try:
        bound = signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise UnsupportedError(f"{name} cannot be called so: {error}") from None
    bound.apply_defaults()
    values = dict(bound.arguments)
    for key, parameter in signature.parameters.items():
        if parameter.kind == _Parameter.VAR_POSITIONAL:
            values[key] = Items(list(values[key]))
        elif parameter.kind == _Parameter.VAR_KEYWORD:
            values[key] = Table(values[key])
    return values


def _refuse_recursion(caller: Scope | None, node: ast.AST) -> None:
    """A function may be in use a few times at once, as `toward` is in its own argument, but not without end."""
    depth = 0
    while caller:
        depth += 1 if caller.node is node else 0
        caller = caller.caller
    if depth > 3:
        raise UnsupportedError("a function cannot call itself")
