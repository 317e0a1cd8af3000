"""Whole levels give the same bits in Python, compiled and in a batch."""

import importlib
import json
import pkgutil
import re

import pytest
from side_by_side import assert_all_agree
from support import REST, ROOT, command, decomp, floor, hold, level_of
from tours import tour

import quarterstep as qs
from quarterstep import library
from quarterstep.level.area import draft_of
from quarterstep.objects.scripted import Scripted, is_behavior
from quarterstep.world.compiled.translation import Translation, refusals_of

REFERENCE_LEVELS = (
    "bbh bitdw bitfs bits bob bowser_1 bowser_2 bowser_3 castle_courtyard castle_grounds castle_inside ccm cotmc ddd "
    "hmc jrb lll pss rr sa sl ssl thi totwc ttc ttm vcutm wdw wf wmotr"
).split()


def descendants(behavior):
    return [each for child in behavior.__subclasses__() for each in (child, *descendants(child))]


def test_the_library_the_stand_ins_and_the_game_all_compile():
    for package in map(importlib.import_module, ("quarterstep.library", "quarterstep.demo")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    ours = [each for each in descendants(Scripted) if is_behavior(each) and each.__module__.startswith("quarterstep.")]
    written = {(each.__module__, each.__qualname__.rpartition(".")[2]): each for each in reversed(ours)}
    assert len(written) > 100
    translation = Translation(draft_of(level_of(floor())).link(), qs.World, frozenset())
    translation.write_kinds([translation.pools.kind_of(each) for each in written.values() if can_be_placed(each)])
    assert list(map(str, translation.refusals.values())) == []


def can_be_placed(behavior):
    """A stand-in that takes its shape from a level folder has none of its own."""
    return not getattr(behavior, "_shape_names", ()) or behavior._shapes


@pytest.mark.parametrize("name", ["demo", "demo:mountain", "demo:planets", "demo:foundry", "playground"])
def test_the_games_levels_agree(name):
    assert "Landed" in assert_all_agree(qs.load(name))["kind"]


def test_the_tutorial_agrees(tmp_path):
    *steps, _ = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "game.py").write_text("\n\n".join(steps))
    assert "Collected" in assert_all_agree(qs.load(tmp_path), count=12)["kind"]


@pytest.mark.parametrize("name", REFERENCE_LEVELS)
def test_the_references_levels_agree(name):
    assert len(assert_all_agree(qs.load(decomp() / "levels" / name), count=12, ticks=300, threads=3))


def test_a_compiled_world_follows_warps_rewinding_and_changes_between_ticks():
    level = qs.load("demo")
    python, compiled = qs.World(level), qs.World(level, compiled=True)
    start, histories = python.snapshot(), []
    for world in (python, compiled):
        hashes = [tour(world, 1, 200)]
        world.progress["stars"] = ("one", "two")
        world.spawn(library.Sign, world.player.position, text="Hello")
        door = next(thing for thing in world.objects if isinstance(thing, library.Warp) and thing.to[0] != "hub")
        world.player.place(door.position)
        hold(world, REST, 60)
        hashes += [world.level_name, tour(world, 2, 300)]
        world.restore(start)
        histories.append([*hashes, tour(world, 3, 200), world.snapshot()])
    assert histories[0] == histories[1]
    assert histories[0][1] != level.name


STUBBORN = """
import quarterstep as qs

seen = []


class Hoarder(qs.Behavior):
    def hoard(self, world):
        seen.append(world.tick)

    script = [qs.op.loop(hoard)]


class Spinner(qs.Behavior):
    def spin(self, world):
        self.yaw += 90

    script = [qs.op.loop(spin)]


level = qs.Level()
level.add(qs.Mesh.box((2000, 100, 2000), (0, -50, 0)))
level.add_object(Hoarder, (0, 0, 500))
level.add_object(Spinner, (0, 0, -500))
"""


@pytest.fixture
def stubborn(tmp_path):
    (path := tmp_path / "game.py").write_text(STUBBORN)
    return path


def test_a_compiled_world_leaves_to_python_only_what_does_not_compile(stubborn):
    level = qs.load(stubborn)
    world = qs.World(level, compiled=True)
    for _ in range(3):
        world.step()
    assert type(world.object("Hoarder")).hoard.__globals__["seen"][-3:] == [1, 2, 3]
    assert world.object("Spinner").yaw == 270
    assert [(each.name, each.where.line) for each in refusals_of(draft_of(level).link(), qs.World)] == [("Hoarder", 9)]


def test_a_batch_refuses_what_does_not_compile_unless_it_is_left_out(stubborn):
    level = qs.load(stubborn)
    with pytest.raises(qs.QuarterstepError, match=r"game.py:9: Hoarder does not compile: seen is a list") as caught:
        qs.Batch(level, 2, objects=True)
    assert "leave_out=['Hoarder']" in caught.value.hint
    batch = qs.Batch(level, 2, objects=True, leave_out=["Hoarder"])
    batch.step((0, 0))
    assert batch.object_positions().tolist() == [[[0, 0, -500]]] * 2
    with pytest.raises(qs.QuarterstepError, match="'Horder' is not one of this level's behaviours"):
        qs.Batch(level, 2, objects=True, leave_out=["Horder"])


def test_info_says_what_does_not_compile(stubborn):
    (line,) = json.loads(command("info", stubborn, "--json").stdout)["uncompiled"]
    assert "game.py:9: Hoarder does not compile: seen is a list" in line
