"""Behaviours as people write them compile, and give what Python gives."""

import re
import runpy

import pytest
from support import FORWARD, JUMP, ROOT
from three_ways import Cases

import quarterstep as qs
from quarterstep.world.compiled.program import program_of

SHARED = """
import dataclasses, enum, itertools, math, types
from typing import NamedTuple

class Mode(enum.IntEnum):
    REST = 0
    HUNT = 1

class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"

    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED

class Side(enum.StrEnum):
    LEFT = "left"

class Can(enum.IntFlag):
    FLY = 1
    SWIM = 2

class Point(NamedTuple):
    x: float
    z: float = 2.0

    def size(self):
        return math.hypot(self.x, self.z)

class Summed(NamedTuple):
    x: float

    def __add__(self, other):
        return Summed(self.x + other.x)

@dataclasses.dataclass(frozen=True)
class Tuning:
    pace: float = 3.5

    @property
    def double(self):
        return 2 * self.pace

TUNING = Tuning()
PACES = types.MappingProxyType({0: 1.5, 1: 4, "fast": 9})
ROUTE = ((0, 0), (100, 50), (300, -20))

def clamp(value, low=0, *, high=1):
    return max(low, min(high, value))

def evens(count):
    for number in range(count):
        if number % 2 == 0:
            yield number

class Spark(qs.Behavior):
    a = qs.field(0)
    PACE = 2

    def pace(self):
        return self.PACE + self.a

class Flame(Spark):
    PACE = 5

    def pace(self):
        return 2 * super().pace()
"""

BODIES = {
    "Lookup": "return {0: 5, 1: 7.5}.get(a, 10 * b), PACES.get(a), PACES['fast'], a in PACES, {(1, 2): 3}[1, 2]",
    "MissingKey": "return PACES[a]",
    "Helpers": "return clamp(a), clamp(b, -1, high=2), TUNING.pace * a, TUNING.double, ROUTE[a % 3][1]",
    "IntEnums": """
        mode = Mode.HUNT if a else Mode.REST
        self.action = mode
        self.b = Mode.HUNT
        return mode.name, mode is Mode.HUNT, self.b is Mode.HUNT, self.b == Mode.HUNT, Mode(a % 2).name, mode + 1
    """,
    "Flags": "can = Can.FLY | (a % 4)\nreturn repr(can), Can.SWIM in can, repr(~Can.FLY), repr(+Mode.HUNT)",
    "Enums": "colour = Colour.RED if a else Colour.BLUE\nreturn colour.value, Colour.RED.other().name, colour == 'red'",
    "TextEnums": "side = Side.LEFT if a else 'left'\nreturn repr(side), side == 'left', side is Side.LEFT",
    "NamedTuples": """
        point = Point(a) if b else Point(z=a, x=1)
        x, z = point
        self.c = point
        return point.size(), x, z, point[a % 2], point + point, repr(point * 2), repr(point), point == (1, 2)
    """,
    "OwnOperator": "return Summed(a) + Summed(b)",
    "Lists": """
        found = []
        for number in range(a):
            if len(found) < 3 and number not in found:
                found.append(number * b)
        found += [1, 2]
        found.extend(evens(b))
        return found, found[-1], sorted(found, key=lambda each: -each), list(reversed(found))
    """,
    "Match": """
        match (a, b) if c else a:
            case 0 | 1:
                return "few"
            case (0, other) if other > 1:
                return other
            case (Mode.HUNT, _) as both:
                return both
            case int():
                return "number"
        return "none"
    """,
    "LoopElse": """
        for first in range(a):
            count = 0
            while count < b:
                count += 1
                if count * first == 6:
                    break
            else:
                continue
            return first, count
        else:
            return -1
    """,
    "EndlessRange": "for number in range(10**18):\n    if number > a:\n        return number",
    "Closures": """
        total = a
        def plus(more, early=total):
            return total + more + early
        total = b
        return plus(1), [each() for each in [lambda: number for number in (1, 2)]]
    """,
    "Order": """
        def bump():
            self.a += 1
            return self.a
        self.a += bump()
        lazy = (bump() for _ in range(3))
        return self.a, bump() < bump() < 0 < bump(), any(each > 4 for each in lazy), bump()
    """,
    "Unpacking": "first, *rest = a, b, c\n(x, y), z = (first, rest), 3\nreturn x, y, z, (*rest, x)",
    "Iterators": """
        pairs = [x * y for x, y in zip(range(a), (4, 5, 6))], [each for each in enumerate(evens(b), 1)]
        return pairs, next(evens(a), None), sum(0.1 * each for each in range(b)), max(map(clamp, (2, -1)))
    """,
    "Zipping": """
        def drawn(count):
            return (world.random() for _ in range(count))
        first = [(x, y, world.random()) for x, y in zip(range(a), drawn(b))]
        return first, list(zip(drawn(a), (1, 2))), list(zip((1, 2), drawn(b), strict=True))
    """,
    "Text": "self.c = f'{a:03d} {b!r}'\nreturn self.c.upper(), a in {1, 2}, 'x' * a",
    "Points": """
        self.out = [(1, 2.5, a), (True, 0), (), (1, 2, 3, 4), (2**70, 1.0)][b % 5]
        before, self.out = self.out, [a / 2, -0.0]
        return (before, self.out) if c else before
    """,
    "Limits": "return int(a) - 1 - (2**63 - 1) == -(2**63), a * 2**62 * 4, -7 % (b + 1), 2**1000 > a",
    "NeverReached": "if a > 100:\n    return 9**10**10, (0,) * 10**12, sum(range(10**15))",
    "Types": "return isinstance(world, qs.World), isinstance(a, int | float), type(a) is int, isinstance(self, Spark)",
    "Spawning": """
        made = world.spawn(Flame if a else Spark, self.position, a=b, name="made")
        world.progress["made"] = world.progress.get("made", 0) + 1
        world.emit("made", at=made.position)
        if c:
            made.remove()
        return made.pace(), made.alive, [each.name for each in world.objects if isinstance(each, Spark)]
    """,
    "Moving": """
        self.face(world.player.position, 10 * a)
        self.speed = b
        self.physics()
        x, y, z = self.position
        floor = world.terrain.find_floor(x, y + 50, z)
        return floor.height if floor else None, self.distance_to(world.object("Lookup").position), len(self.touching())
    """,
    "Progress": "if a:\n    world.progress['a'] = a\nreturn bool(world.progress), len(world.progress), len({1: a})",
    "Placing": """
        self.position = (part + a for part in self.position)
        self.scale = 1e-3 if b == 2 else 1 + b
        return self.__class__.__name__
    """,
    "MatchObject": "match world.object(self.name):\n    case Spark() | Case(a=0):\n        return 1\nreturn 2",
    "Asserting": "assert a < 2, 'too many'\nif b == 3:\n    raise ValueError(f'{b}')",
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return Cases(tmp_path_factory.mktemp("subset"), BODIES, SHARED)


def test_nothing_is_refused(cases):
    assert not [str(each) for each in cases.refusals.values()]


@pytest.mark.parametrize("name", BODIES)
def test_every_path_agrees(cases, name):
    kinds = set()
    for values in ((0, 0, 0), (1, 2, 1), (0, 3, 1), (4, 5, 0), (3, 0, 1)):
        python, compiled, batched = cases.outcomes(name, *values)
        assert python == compiled == batched, values
        kinds.add(python[0])
    assert "done" in kinds


def test_a_constant_is_read_again_for_each_world(tmp_path):
    cases = Cases(tmp_path, {"Reader": "return PACE + Case.MORE"}, "PACE = 1\nCase.MORE = 10")
    start = cases.start("Reader")
    for pace, more in ((1, 10), (2, 10), (2, 20)):
        cases.names["Reader"].body.__globals__["PACE"] = pace
        cases.names["Case"].MORE = more
        world = qs.World(cases.level, compiled=True)
        world.restore(start)
        world.step()
        assert world.object("Reader").out == pace + more


def assert_plays_alike(level):
    python, compiled = qs.World(level), qs.World(level, compiled=True)
    assert not [str(each) for each in program_of(compiled._state).refusals.values()]
    for tick in range(150):
        held = qs.Input(stick=(0, 1), jump=True) if tick % 50 > 35 else JUMP if tick % 7 == 0 else FORWARD
        assert python.step(held) == compiled.step(held)
        assert python.player.position == compiled.player.position
        assert [each.position for each in python.objects] == [each.position for each in compiled.objects]


@pytest.mark.parametrize("name", ["glide.py", "moving_world.py", "objects.py"])
def test_an_example_compiles(name):
    assert_plays_alike(qs.load(ROOT / "examples" / name))


def test_the_starter_game_compiles():
    assert_plays_alike(qs.load(ROOT / "src" / "quarterstep" / "template" / "starter"))


def code_of(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_tutorial_compiles(tmp_path):
    (tmp_path / "game.py").write_text("\n\n".join(code_of("tutorial.md")[:-1]))
    assert_plays_alike(qs.load(tmp_path))


def test_the_manual_page_compiles(tmp_path):
    (path := tmp_path / "page.py").write_text("\n\n".join(code_of("compiling.md")))
    assert_plays_alike(runpy.run_path(str(path))["level"])
