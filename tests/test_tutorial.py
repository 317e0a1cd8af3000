"""The tutorial's game does what its text says, at each step."""

import math
import re
import runpy

import pytest
from support import FORWARD, REST, ROOT, hold, until

import quarterstep as qs
from quarterstep import events

*STEPS, TEST = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL)


@pytest.fixture
def after(tmp_path):
    """The world as it is once the step with this text has been added."""

    def after(text):
        count = next(number for number, step in enumerate(STEPS, 1) if text in step)
        (tmp_path / "game.py").write_text("\n\n".join(STEPS[:count]))
        return qs.World(qs.load(tmp_path))

    return after


def on_the_moon(player):
    return not player.airborne and math.hypot(*player.position) > 2200


def test_the_planet_is_run_round(after):
    world = after("def planet")
    until(world, FORWARD, lambda player: player.position[1] < -990)
    until(world, FORWARD, lambda player: player.position[1] > 990)


@pytest.mark.parametrize("jump", ["double_jump", "backflip", "triple_jump"])
def test_only_a_triple_jump_crosses_the_gap_and_the_trees_stand_upright(after, jump):
    world = after("MOON =")
    assert world.object("Tree").up == pytest.approx([part / 995 for part in world.object("Tree").position], abs=0.03)
    world.player.place((0, 345, 945))
    world.player.start(jump)
    until(world, qs.Input(jump=True), lambda player: not player.airborne)
    assert on_the_moon(world.player) == (jump == "triple_jump")


def test_the_gems_are_counted(after):
    world = after("class Gem")
    emitted = [event.name for event in hold(world, FORWARD, 50) if isinstance(event, events.Emitted)]
    assert (emitted, world.progress["coins"]) == (["coin"] * 3, 3)


def test_the_crab_circles_then_hunts_and_leaves_a_gem(after):
    world = after("class Crab")
    crab = world.object("crab")
    assert not hold(world, REST, 130)
    assert 0 < crab.distance_to(crab.home) < 250
    assert world.object("Crab").pace > crab.pace
    saved = world.snapshot()
    world.player.place(crab.to_world((350, -40, 0)))
    assert events.Hurt(1) in hold(world, REST, 120)
    world.restore(saved)
    world.player.place(crab.to_world((0, 200, 40)))
    assert events.Stomped("crab") in hold(world, REST, 40)
    assert world.progress.get("coins", 0) + sum(thing.name == "Gem" for thing in world.objects) == 4


def test_the_lift_leads_to_the_star_and_the_launcher_home(after):
    world = after("Moonshot")
    lift = world.object("lift")
    until(world, FORWARD, lambda player: lift.stood_on)
    until(world, REST, on_the_moon)
    world.player.place(world.player.position, facing=(0, 1, 0))
    until(world, FORWARD, lambda player: world.progress.get("stars") == ("Moonshot",), 90)
    hold(world, REST, 120)
    world.player.place(world.object("Launcher").position)
    until(world, REST, lambda player: not player.airborne and math.dist(player.position, (0, 1000, 0)) < 100)


def test_its_own_test_passes(after, tmp_path):
    after("Moonshot")
    (tmp_path / "test_game.py").write_text(TEST)
    runpy.run_path(str(tmp_path / "test_game.py"))["test_three_gems_lie_ahead"]()
