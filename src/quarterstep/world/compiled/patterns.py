"""The patterns of a `match` statement."""

import ast
import operator
from functools import partial

from quarterstep.world.compiled import runtime
from quarterstep.world.compiled.conditions import Outcome
from quarterstep.world.compiled.emitter import as_items
from quarterstep.world.compiled.expressions import Expressions
from quarterstep.world.compiled.values import Const, UnsupportedError, Value

Captures = dict[str, Value]


class Patterns(Expressions):
    def matches(self, case: ast.match_case, subject: Value) -> Outcome:
        captures: Captures = {}

        def bind() -> Outcome:
            """Python sets no name until the whole pattern has matched."""
            for name, value in captures.items():
                self.assign(ast.Name(name), value)
            return self.branch(case.guard) if case.guard else ([self.here()], [])

        return self.all_of([partial(self._fits, case.pattern, subject, captures), bind])

    def _fits(self, pattern: ast.pattern, subject: Value, captures: Captures) -> Outcome:
        match pattern:
            case ast.MatchValue(value):
                return self.split(self.binary(operator.eq, subject, self.value(value)))
            case ast.MatchSingleton(constant):
                return self.split(self.identical(subject, Const(constant)))
            case ast.MatchAs(inner, name):
                if name:
                    captures[name] = subject
                return self._fits(inner, subject, captures) if inner else ([self.here()], [])
            case ast.MatchOr(choices) if not any(
                isinstance(each, ast.MatchAs) and each.name for each in ast.walk(pattern)
            ):
                return self.any_of(partial(self._fits, choice, subject, captures) for choice in choices)
            case ast.MatchSequence(parts):
                return self._fits_sequence(parts, subject, captures)
            case ast.MatchClass(kind, [], names, parts):
                return self._fits_class(self.value(kind), dict(zip(names, parts, strict=True)), subject, captures)
        raise UnsupportedError(f"the pattern `{ast.unparse(pattern):.40}` is not in the subset")

    def _fits_class(self, kind: Value, parts: dict[str, ast.pattern], subject: Value, captures: Captures) -> Outcome:
        if not (isinstance(kind, Const) and all(hasattr(kind.value, name) for name in parts)):
            raise UnsupportedError("a pattern can name only a constant class, and members which that class has")

        def is_instance() -> Outcome:
            return self.split(self.apply(isinstance, subject, kind))

        def member_fits(name: str) -> Outcome:
            return self._fits(parts[name], self.member(subject, name), captures)

        return self.all_of([is_instance, *(partial(member_fits, name) for name in parts)])

    def _fits_sequence(self, parts: list[ast.pattern], subject: Value, captures: Captures) -> Outcome:
        if any(isinstance(part, ast.MatchStar) for part in parts):
            raise UnsupportedError("`*` in a pattern is not in the subset")

        def has_length() -> Outcome:
            if known := as_items(subject):
                return self.split(Const(len(known.items) == len(parts)))
            return self.split(self.apply(runtime.matches_length, self.boxed(subject), Const(len(parts))))

        def items_fit() -> Outcome:
            pairs = zip(parts, self.unpack(subject, len(parts)), strict=True)
            return self.all_of(partial(self._fits, part, item, captures) for part, item in pairs)

        return self.all_of([has_length, items_fit])
