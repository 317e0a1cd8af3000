"""Scopes, and the names in them."""

import ast
import builtins
import contextlib
import types
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from quarterstep.errors import Source
from quarterstep.world.compiled import source
from quarterstep.world.compiled.emitter import Path
from quarterstep.world.compiled.lowering import Lowering
from quarterstep.world.compiled.values import (
    NONE,
    Const,
    UnsupportedError,
    Value,
)

_MOST_STEPS = 400_000  # Expressions that are translated for one function.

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
            if not source.is_engine(scope.path):
                chain.append(scope)
            scope = scope.caller
        if not chain:
            return None
        own = next(each for each in chain if each.path == chain[-1].path)  # As for an error in Python.
        return Source(own.path, own.line), chain[-1].function.__name__


def only_name(scope: Scope | None, name: str) -> Hashable:
    """The key of a variable that is there while nothing else refers to the list that this name has."""
    return scope, name, "only"


class Scopes(Lowering):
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
