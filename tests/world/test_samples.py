"""What earlier releases saved opens whole, and plays on as it did."""

import gzip
import pickle

import pytest
from folders import COVE, HALL, PIER, STEPPE
from support import ROOT

import quarterstep as qs

SAMPLES = ROOT / "tests" / "samples"
WORKSHOP = SAMPLES / "levels" / "workshop.py"
GAME = {"hub": "demo", "mountain": "demo:mountain", "planets": "demo:planets", "foundry": "demo:foundry"}
STARS = {"hub": 1, "mountain": 4, "planets": 3, "foundry": 2}
LEVELS = GAME | {"playground": "playground", "workshop": WORKSHOP, "workshop-classic": WORKSHOP}
LEVELS |= {"menagerie": SAMPLES / "levels" / "menagerie", "hall": HALL, "steppe": STEPPE, "pier": PIER, "cove": COVE}


def sample(name):
    return gzip.decompress((SAMPLES / "play-1" / f"{name}.gz").read_bytes())


def opened(kind, name, folder):
    (folder / name).write_bytes(sample(name))
    return kind.load(folder / name)


def fresh_world(name):
    return qs.World(qs.load(LEVELS[name], rules="classic" if name.endswith("classic") else None))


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


@pytest.mark.parametrize("name", GAME)
def test_a_version_1_replay_wins_its_stars(name, tmp_path):
    world, replay = fresh_world(name), opened(qs.Replay, f"{name}.stars.json", tmp_path)
    world.restore(replay.start)
    for held in replay.inputs:
        world.step(held)
    assert len(world.progress["stars"]) == STARS[name]


def test_a_version_1_pickle_opens(tmp_path):
    assert pickle.loads(sample("workshop.pickle")) == opened(qs.Snapshot, "workshop.snapshot.json", tmp_path)
