"""What earlier releases saved opens whole, and plays on as it did."""

import gzip
import pickle

import pytest
import typer
from folders import COVE, HALL, PIER, STEPPE
from support import REST, ROOT, hold, until

import quarterstep as qs
from quarterstep.cli.options import Opening
from quarterstep.cli.reach import reach

SAMPLES = ROOT / "tests" / "samples"
WORKSHOP = SAMPLES / "levels" / "workshop.py"
GAME = {"hub": "demo", "mountain": "demo:mountain", "planets": "demo:planets", "foundry": "demo:foundry"}
STARS = {"hub": 1, "mountain": 4, "planets": 3, "foundry": 2}
LEVELS = GAME | {"playground": "playground", "workshop": WORKSHOP, "workshop-classic": WORKSHOP}
LEVELS |= {"menagerie": SAMPLES / "levels" / "menagerie", "hall": HALL, "steppe": STEPPE, "pier": PIER, "cove": COVE}
LEVELS["ferry"] = SAMPLES / "levels" / "ferry"
VERSION_2_LEVELS = {name: LEVELS[name] for name in ("workshop", "menagerie", "hall")}
VERSION_2_LEVELS["nursery"] = SAMPLES / "levels" / "nursery.py"


def sample(name, version=1):
    return gzip.decompress((SAMPLES / f"play-{version}" / f"{name}.gz").read_bytes())


def opened(kind, name, folder, version=1):
    (folder / name).write_bytes(sample(name, version))
    return kind.load(folder / name)


def fresh_world(name):
    return qs.World(qs.load((LEVELS | VERSION_2_LEVELS)[name], rules="classic" if name.endswith("classic") else None))


def seen(world):
    objects = [(thing.name, type(thing).__name__, thing.position, thing.action, thing.timer) for thing in world.objects]
    return world.tick, world.player.position, world.player.action, dict(world.progress), objects


@pytest.mark.parametrize("name", LEVELS)
def test_a_version_1_replay_leads_to_its_snapshot(name, tmp_path):
    played, replay = fresh_world(name), opened(qs.Replay, f"{name}.replay.json", tmp_path)
    played.restore(replay.start)
    for held in replay.inputs:
        played.step(held)
    restored = fresh_world(name)
    restored.restore(opened(qs.Snapshot, f"{name}.snapshot.json", tmp_path))
    assert seen(played) == seen(restored)


def test_a_level_that_is_now_read_otherwise_goes_on_as_it_was_in_a_version_1_file(tmp_path):
    world = fresh_world("ferry")
    today = world.snapshot()
    assert world.player.position == (2000, 100, 0)
    world.restore(opened(qs.Replay, "ferry.replay.json", tmp_path).start)
    world.snapshot().save(tmp_path / "again.json")

    for each in (world, fresh_world("ferry")):
        each.restore(qs.Snapshot.load(tmp_path / "again.json"))
        until(each, REST, lambda player: player.position[1] < -500)  # The raft was not solid.
        until(each, REST, lambda player: player.position == (0, 0, 0))
    world.restore(today)
    assert world.snapshot() == fresh_world("ferry").snapshot()


def test_a_version_1_file_keeps_what_a_game_has_added_to_a_folder(tmp_path):
    level, ticks = qs.load(LEVELS["ferry"]), []
    level.every_tick(lambda world: ticks.append(world.tick))
    world = qs.World(level)
    world.restore(opened(qs.Snapshot, "ferry.snapshot.json", tmp_path))
    world.step()
    assert ticks == [170]


def test_a_version_1_search_resumes_under_the_rules_that_it_had(tmp_path, capsys):
    (tmp_path / "route.search").write_bytes(sample("ferry.search"))
    with pytest.raises(typer.Exit):
        reach(Opening(str(LEVELS["ferry"]), start="2000,0,0"), "2000,3000,0", output=tmp_path / "route.json", budget=0)
    assert "Resuming" in capsys.readouterr().err


@pytest.mark.parametrize("name", GAME)
def test_a_version_1_replay_wins_its_stars(name, tmp_path):
    world, replay = fresh_world(name), opened(qs.Replay, f"{name}.stars.json", tmp_path)
    world.restore(replay.start)
    for held in replay.inputs:
        world.step(held)
    assert len(world.progress["stars"]) == STARS[name]


def test_a_version_1_pickle_opens(tmp_path):
    assert pickle.loads(sample("workshop.pickle")) == opened(qs.Snapshot, "workshop.snapshot.json", tmp_path)


@pytest.mark.parametrize("name", VERSION_2_LEVELS)
def test_a_version_2_replay_leads_to_its_snapshot(name, tmp_path):
    played, replay = fresh_world(name), opened(qs.Replay, f"{name}.replay.json", tmp_path, 2)
    played.restore(replay.start)
    for held in replay.inputs:
        played.step(held)
    restored = fresh_world(name)
    restored.restore(opened(qs.Snapshot, f"{name}.snapshot.json", tmp_path, 2))
    assert seen(played) == seen(restored)
    assert played.snapshot() == restored.snapshot()


def test_a_version_3_replay_leads_to_its_snapshot_whose_question_is_then_answered(tmp_path):
    level = qs.load(SAMPLES / "levels" / "market.py")
    played, restored, replay = qs.World(level), qs.World(level), opened(qs.Replay, "market.replay.json", tmp_path, 3)
    played.restore(replay.start)
    assert qs.events.Attacked("Jar") in [event for held in replay.inputs for event in played.step(held)]
    restored.restore(opened(qs.Snapshot, "market.snapshot.json", tmp_path, 3))
    assert played.snapshot() == restored.snapshot()
    assert restored.step(qs.Input(jump=True)) == [qs.events.Answered("Yes"), qs.events.Said("Grocer", "Thank you")]


def test_a_version_4_replay_leads_to_its_snapshot_whose_flight_goes_on(tmp_path):
    level = qs.load(SAMPLES / "levels" / "fairground.py")
    played, restored = qs.World(level), qs.World(level)
    replay = opened(qs.Replay, "fairground.replay.json", tmp_path, 4)
    played.restore(replay.start)
    for held in replay.inputs:
        played.step(held)
    restored.restore(opened(qs.Snapshot, "fairground.snapshot.json", tmp_path, 4))
    assert played.snapshot() == restored.snapshot()
    hold(restored, REST, 20)
    assert (restored.player.action, restored.player.power_ticks) == ("fly", 1682)
    assert restored.player.position == (-56.77259826660156, 1604.51904296875, 1985.076904296875)


def test_a_version_2_pickle_gives_each_spawned_object_its_own_behaviour():
    world = fresh_world("nursery")
    world.restore(pickle.loads(sample("nursery.pickle", 2)))
    walkers = [thing for thing in world.objects if thing.name == "Walker"]
    before = [(thing.position, thing.steps) for thing in walkers]
    for _ in range(30):
        world.step()
    paces = [thing.distance_to(at) / (thing.steps - steps) for thing, (at, steps) in zip(walkers, before, strict=True)]
    assert paces == pytest.approx([1, 5, 1], abs=0.01)
    assert world.object("riser").position[1] == 20 + 2 * world.tick
