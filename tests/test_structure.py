"""The source keeps to its layers: no circles, no bare opcodes, no untyped worlds, and few private names shared."""

import ast

import pytest
import seams
from support import ROOT

MOST_PRIVATE_USES = 20


@pytest.fixture(scope="module")
def engine():
    return seams.modules_of(ROOT / "src" / "quarterstep")


def test_no_modules_import_each_other_in_a_circle(engine):
    assert seams.circle(engine) == []


def test_opcodes_go_by_name(engine):
    assert seams.bare_opcodes(engine) == []


def test_worlds_have_a_type(engine):
    assert seams.untyped_worlds(engine) == []


def test_few_private_names_are_used_across_packages(engine):
    uses = seams.private_uses(engine)
    assert len(uses) <= MOST_PRIVATE_USES, "\n".join(uses)


def package(first, second=""):
    return {"top.a.one": ast.parse(first), "top.b.__init__": ast.parse(second)}


@pytest.mark.parametrize(
    "way_back",
    [
        "import top.a.one",
        "from top.a import one",
        "from ..a.one import thing",
        "if TYPE_CHECKING:\n    from top.a.one import Thing",
        "def later():\n    from top.a.one import thing",
    ],
)
def test_a_circle_is_found_however_it_is_written(way_back):
    assert seams.circle(package("", way_back)) == []
    assert set(seams.circle(package("from top.b import thing", way_back))) == {"top.a.one", "top.b.__init__"}


@pytest.mark.parametrize(
    ("find", "wrong", "right"),
    [
        (seams.bare_opcodes, "step.opcode == 0x2A", "step.opcode == Op.LOAD"),
        (seams.bare_opcodes, "opcode in (Op.END, 3)", "opcode in (Op.END, Op.RETURN)"),
        (seams.bare_opcodes, "match opcode:\n case Op.END | 2: pass", "match opcode:\n case Op.END if n < 2: pass"),
        (seams.untyped_worlds, "def update(world: Any): pass", "def update(world: World, value: Any): pass"),
        (seams.untyped_worlds, "self.host: 'Any | None' = None", "self.host: Host | None = None"),
        (seams.private_uses, "thing._secret", "self._secret"),
        (seams.private_uses, "getattr(thing, '_secret')", "getattr(thing, 'open')"),
        (seams.private_uses, "from top.b import _secret", "def _secret(): pass\nthing._secret"),
    ],
)
def test_a_planted_seam_is_found(find, wrong, right):
    assert len(find(package(wrong, "_secret = 1"))) == 1
    assert find(package(right, "_secret = 1")) == []
