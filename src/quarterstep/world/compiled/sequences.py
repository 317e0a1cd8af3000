"""Tuples, lists and dicts that are written out, comprehensions, and going through a sequence."""

import ast
from collections.abc import Hashable, Iterable, Sequence

from quarterstep.world.compiled import runtime
from quarterstep.world.compiled.conditions import Conditions
from quarterstep.world.compiled.constants import constant_key
from quarterstep.world.compiled.emitter import as_items
from quarterstep.world.compiled.scopes import Each, Scope
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    Const,
    Items,
    Lazy,
    Table,
    UnsupportedError,
    Value,
)

_LONGEST_UNROLLED = 8  # Of a constant sequence of numbers.


class Sequences(Conditions):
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
        scope = Scope(self.scope.function, names, self.scope, self.scope)
        first = self.value(node.generators[0].iter)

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
