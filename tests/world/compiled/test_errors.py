"""What is outside the subset is refused at its line, and an error in compiled code names its line."""

import pytest
from support import floor, level_of
from three_ways import Cases

import quarterstep as qs
from quarterstep.world.compiled.program import program_of

SHARED = """
import collections, itertools, math, operator, random
import numpy as np
from typing import NamedTuple

ROUTE, NESTED, QUEUE, COUNTER, TOTAL = [1, 2], ([1],), collections.deque([1]), itertools.count(), 0

SMALL = np.int8(100)

class Point(NamedTuple):
    x: float

def count():
    global TOTAL
    TOTAL += 1
    Case.tally += 1

Case.tally = 0

def factorial(number):
    return number * factorial(number - 1) if number else 1  # Recursion

def evens(count):
    yield from range(0, count, 2)

def noisy(number):
    return number + random.random()  # Folded
"""

# Each has the reason that it is refused for. The line is its last, unless a comment marks another with its name.
REFUSED = {
    "List": ("return ROUTE[0]", "ROUTE is a list"),
    "Nested": ("return NESTED", "NESTED holds a list"),
    "Queue": ("return len(QUEUE)", "QUEUE is a deque"),
    "Counter": ("return next(COUNTER)", "COUNTER is a count"),
    "Global": ("return TOTAL", "`global`"),
    "Shared": ("Case.total = a", "outside the world"),
    "Tally": ("return Case.tally", "Case.tally is set by a function"),
    "OwnTally": ("return self.tally", "OwnTally.tally is set by a function"),
    "Random": ("return random.random()", "random is not among"),
    "Folded": ("return max(map(noisy, (1, 2)))", "random is not among"),
    "Recursion": ("return factorial(a)", "cannot call itself"),
    "Twice": ("items = (each for each in (a, b))\nreturn sum(items), sum(items)", "only once"),
    "TwiceKnown": ("items = enumerate((1, 2))\nreturn next(items), next(items)", "only once"),
    "TwiceInLoop": ("items = map(abs, (a, b))\nwhile c:\n    c -= next(items)", "only once"),
    "Zipped": ("return list(zip((world.random() for _ in range(a)), evens(b)))", "only one generator"),
    "RangeTruth": ("return 1 if range(a) else 0", "cannot be a condition"),
    "Alias": ("first = []\nsecond = first\nfirst.append(a)", "`append` cannot"),
    "AliasInLoop": ("first = [1]\nfor each in first:\n    first.append(a)", "`append` cannot"),
    "AliasAdded": ("first = second = []\nfirst += [a]", "cannot be changed"),
    "Removing": ("[a, b].remove(a)", "`remove` cannot"),
    "Identity": ("pair = a, b\nreturn (pair if c else None) is pair", "`is` cannot"),
    "Unset": ("if a:\n    late = 1\nreturn late", "late may have no value"),
    "Trying": ("try:  # Trying\n    pass\nfinally:\n    pass", "`try`"),
    "Printing": ("print(a)", "print is not among"),
    "Stepping": ("world.step()", "cannot step"),
    "BadType": ("return type(a, b)", "type cannot be called so"),
    "BadOperator": ("return operator.add(a)", "add cannot be called so"),
    "BadPoint": ("return Point(a, b)", "Point cannot be called so"),
    "BadKey": ("return {[1]: 2}", "keys of a dict"),
    "NumPy": ("return SMALL * a", "one of NumPy's numbers"),
    "RangeAsText": ("return f'{range(a)}'", "cannot be passed on"),
    "NoSuchMember": ("match self:\n    case Case(colour=1): pass", "members which that class has"),
    "Matrix": ("a @= b", "`@`"),
}

FAILING = {
    "Dividing": "return 1 / a",
    "Indexing": "return (1, 2)[a + 5]",
    "Unpacking": "x, y = [each for each in range(a)]",
    "NoSuchObject": "return world.object('nobody')",
    "NoneAdded": "return self.out + 1.5",
    "TooManyArguments": "return math.sin(a), math.sin(a, b)",
    "NotAClass": "return isinstance(a, 5)",
    "NotAnIterator": "return next((a, b))",
    "NoStep": "return list(range(1, 5, a))",
    "BadPosition": "self.position = a, math.nan, 0",
    "NoLength": "return len(each for each in (a, b))",
    "Lines": "return (1  # Lines\n    // a)",
}
STOPPED = {
    "Endless": ("while not a: pass", "too long"),
    "EndlessInPython": ("while not a: b = str(a)", "too long"),
    "HugeList": ("return [each for each in range(10**11)]", "too long"),
    "Deep": ("for _ in range(10**6): a, b = (a,), (b,)\nreturn a == b", "RecursionError"),
    "ChangedAlias": ("first = second = [each for each in range(a)]\nfirst += [1]", "cannot change this list"),
}


def line_of(cases, name):
    marked = [number for number, line in enumerate(cases.lines, 1) if line.endswith(f"# {name}")]
    after = cases.lines[(first := cases.lines.index(f"class {name}(Case):")) :]
    return marked[0] if marked else first + [*after, ""].index("")


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    return Cases(tmp_path_factory.mktemp("refused"), {name: body for name, (body, _) in REFUSED.items()}, SHARED)


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    bodies = FAILING | {name: body for name, (body, _) in STOPPED.items()}
    return Cases(tmp_path_factory.mktemp("failing"), bodies, SHARED)


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_has_the_line_and_the_reason(refused, name):
    assert str(refused.refusals[name]).startswith(f"{refused.path}:{line_of(refused, name)}: ")
    assert REFUSED[name][1] in refused.refusals[name].reason


def test_a_world_runs_in_python_what_is_refused(refused):
    refused.compiled.restore(refused.start("Recursion", 5))
    refused.compiled.step()
    assert refused.compiled.object("Recursion").out == 120


@pytest.mark.parametrize("name", FAILING)
def test_an_error_is_the_one_that_python_gives(failing, name):
    python, compiled, batched = failing.outcomes(name)
    assert python == compiled == batched
    assert python[:2] == ("error", f"{failing.path}:{line_of(failing, name)}")


@pytest.mark.parametrize("name", STOPPED)
def test_what_would_hang_or_go_wrong_is_stopped_at_its_line(failing, name):
    failing.compiled.restore(failing.start(name))
    with pytest.raises(qs.QuarterstepError, match=STOPPED[name][1]) as caught:
        failing.compiled.step()
    assert str(caught.value.where) == f"{failing.path}:{line_of(failing, name)}"


class Agreeable(qs.Behavior):
    __hash__ = object.__hash__

    def __eq__(self, other):
        return True


class Judge(qs.Behavior):
    def judge(self, world):
        self.value = 2 if world.object("Agreeable") == self else 1

    script = (qs.op.loop(judge),)


def test_an_object_with_its_own_equality_leaves_the_whole_world_to_python():
    level = level_of(floor())
    for behavior in (Agreeable, Judge):
        level.add_object(behavior, (0, 0, 500))
    world = qs.World(level, compiled=True)
    world.step()
    assert world.object("Judge").value == 2
    with pytest.raises(qs.QuarterstepError, match="Agreeable does not compile: it defines __eq__"):
        qs.Batch(level, 1, objects=True)


def test_code_with_no_source_file_is_refused():
    names = {"qs": qs}
    exec("class Typed(qs.Behavior):\n def spin(self, world): self.yaw += 1\n script = qs.op.loop(spin)", names)
    level = qs.Level("typed")
    level.add(qs.Mesh.box(500))
    level.add_object(names["Typed"], (0, 0, 0))
    (refusal,) = program_of(qs.World(level)._state).refusals.values()
    assert "spin has no source file" in refusal.reason
