"""The second example game, from its title to its credits."""

import ast

import pytest
from support import JUMP, REST, ROOT, hold

import quarterstep as qs
from quarterstep import events

FOLDER = ROOT / "examples" / "lantern"


@pytest.fixture(scope="module")
def level():
    return qs.load(FOLDER / "game.py")


@pytest.fixture(scope="module")
def replay():
    return qs.Replay.load(ROOT / "replays" / "lantern.json")


def test_the_replay_plays_from_the_start_to_the_credits(level, replay):
    """If this fails after a change to the game, run `python replays/record.py lantern`."""
    world, happened, fight = qs.World(level), [], {}
    start = world.player.position
    world.restore(replay.start)
    assert (world.tick, world.player.position, level.warnings) == (0, start, [])
    for held in replay.inputs:
        happened += world.step(held)
        if world.area == 3:
            fight.setdefault(world.object("Gloam").hearts, set()).update(thing.name for thing in world.objects)
    assert happened[-1] == events.ScreenShown("credits")
    assert not any(isinstance(event, events.Hurt | events.Died) for event in happened)
    assert events.Answered("Of course") in happened
    assert any(isinstance(event, events.Emitted) and event.name == "checkpoint" for event in happened)
    assert [happened.count(events.Attacked(name)) for name in ("Grub", "Lantern", "Gloam")] == [2, 3, 6]
    assert [fight[hearts] & {"Mothling", "Spore"} for hearts in (5, 3, 1)] == [set(), {"Mothling"}, {"Spore"}]


def test_the_bridge_stays_down_until_the_keeper_has_a_promise(level):
    world = qs.World(level)
    world.player.place((200, 0, -150))
    for held in (qs.Input(attack=True), JUMP, JUMP, qs.Input(stick=(0, -1)), JUMP, JUMP):
        world.step(held)
        hold(world, REST, 20)
    assert (world.dialogue, dict(world.progress), world.object("Bridge").position[1]) == (None, {}, -895)
    assert events.Jumped() in world.step(JUMP)


def test_it_uses_only_the_public_api():
    nodes = [node for path in FOLDER.glob("*.py") for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {module for module in modules if module.startswith("quarterstep")} == {"quarterstep"}
    assert [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")] == []
