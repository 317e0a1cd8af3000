"""Behaviours that are made up at random give the same values, types and errors on every path."""

import math
import os
import random

import pytest
from three_ways import Cases

SEED = int(os.environ.get("QUARTERSTEP_SEED", "1"))
COUNT = 24

INTS = (0, 1, -1, 2, 3, -7, 64, 255, 2**31, -(2**31), 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**64, -(10**30))
FLOATS = (0.0, -0.0, 0.5, -2.5, 1.5, 3.0, 0.1, 1e-320, 2.0**53, 1e308, math.inf, -math.inf, math.nan)
VALUES = (*INTS, *FLOATS, True, False)
SMALL = (0, 1, -1, 2, 3, -7, 5, 12, True, 0.5, -2.5)

OPERATORS = ("+", "-", "*", "+", "-", "*", "/", "//", "%", "%")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
OF_ONE = (
    *("(-{})", "(+{})", "(not {})", "abs({})", "int({})", "float({})", "round({})", "bool({})", "(~int({}))"),
    *("math.floor({})", "math.ceil({})", "math.sqrt(abs({}))", "math.atan({})", "math.isnan({})", "({} ** 2)"),
    *("(int({}) >> 3)", "(int({}) << 40)", "(int({}) & 255)", "(int({}) % -7)", "(int({}) // -3)", "halved({})"),
)
OF_TWO = (
    *("min({}, {})", "max({}, {})", "({} and {})", "({} or {})", "divmod({}, {})[1]", "math.atan2({}, {})"),
    *("math.hypot({}, {})", "sum(({}, {}))", "(int({}) ^ int({}))", "({}, {})[bool(a)]", "(int({}) << int({}) % 70)"),
    *("(({} > 0) | ({} > 0))", "{{0: {}, 1: {}}}.get(b, 9)", "({} ** (int({}) % 5 - 1))"),
)
SHARED = """
import math

def halved(value):
    if value < 0:
        return -halved_size(-value)
    return halved_size(value)

def halved_size(value):
    return value // 2
"""


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def number(self):
        value = self.random.choice(VALUES if self.random.random() < 0.4 else SMALL)
        return f"({value!r})" if math.isfinite(value) else f"float('{value}')"

    def expression(self, depth=2):
        choose, kind = self.random.choice, self.random.randrange(10)
        if depth == 0 or kind == 0:
            return choose(("a", "b", "c", "x", "y", "self.a", "self.timer", "world.random()", self.number()))
        first, second = self.expression(depth - 1), self.expression(depth - 1)
        if kind < 5:
            return f"({first} {choose(OPERATORS)} {second})"
        if kind == 5:
            return f"({first} {choose(COMPARISONS)} {second})"
        if kind == 6:
            return f"({first} if {self.expression(depth - 1)} else {second})"
        return choose(OF_ONE).format(first) if kind < 9 else choose(OF_TWO).format(first, second)

    def block(self, depth, in_loop):
        lines = [line for _ in range(self.random.randint(1, 2)) for line in self.statement(depth, in_loop)]
        return ["    " + line for line in lines]

    def statement(self, depth=2, in_loop=False):
        choose, kind = self.random.choice, self.random.randrange(12 if depth else 7)
        target = choose(("x", "y", "x", "y", "self.a", "self.b"))
        if kind < 3:
            return [f"{target} = {self.expression()}"]
        if kind == 3:
            return [f"{target} {choose(OPERATORS)}= {self.expression(1)}"]
        if kind == 4:
            return [f"x, y = y, {self.expression(1)}"]
        if kind == 5:
            return [f"seen.append({self.expression(1)})"]
        if kind == 6:
            way_out = choose(("break", "continue") if in_loop else ("self.remove()", "return x"))
            return [f"if {self.expression(1)} > 1:", f"    {way_out}"]
        if kind < 9:
            return [
                f"if {self.expression()}:",
                *self.block(depth - 1, in_loop),
                "else:",
                *self.block(depth - 1, in_loop),
            ]
        if kind == 9:
            counter = f"n{depth}"
            return [f"{counter} = 0", f"while {counter} < 3:", f"    {counter} += 1", *self.block(depth - 1, True)]
        items = choose(("range(2)", "range(self.timer + 2)", "(a, 1.5)", "range(4, -5, -1)"))
        return [f"for y in {items}:", *self.block(0, True), "else:", *self.block(0, in_loop)]

    def body(self):
        lines = [line for _ in range(4) for line in self.statement()]
        return "\n".join([f"x = {self.number()}", "y = c", "seen = []", *lines, "return x, y, seen"])


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    author = Author(SEED)
    return Cases(tmp_path_factory.mktemp("generated"), {f"Made{n}": author.body() for n in range(COUNT)}, SHARED)


def test_every_path_agrees(cases):
    assert not [str(each) for each in cases.refusals.values()]
    chance, kinds = random.Random(SEED), set()
    for number in range(COUNT):
        for _ in range(25):
            values = [chance.choice(chance.choice((VALUES, SMALL))) for _ in range(3)]
            python, compiled, batched = cases.outcomes(f"Made{number}", *values)
            assert python == compiled == batched, f"Made{number} of {cases.path}, with {values}"
            kinds.add(python[-1] if python[0] == "error" else "removed" if python[1] == "[]" else "done")
    assert {"done", "removed", "run raised ZeroDivisionError"} <= kinds
