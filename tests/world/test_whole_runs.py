"""Play among the objects of whole levels: it goes on alike from a saved file, and is the same on every machine."""

import gzip
import random

import pytest
from folders import COVE, HALL, PIER, STEPPE
from support import ROOT, decomp
from tours import hash_of, in_a_new_process, seen, tour, tour_tick

import quarterstep as qs
from quarterstep.world import tools
from quarterstep.world.snapshot import area_index, level_hash

SAMPLES = ROOT / "tests" / "samples"
WORKSHOP, MENAGERIE = SAMPLES / "levels" / "workshop.py", SAMPLES / "levels" / "menagerie"
GAME = {"hub": "demo", "mountain": "demo:mountain", "planets": "demo:planets", "foundry": "demo:foundry"}
SAVES = 4
LONGEST_WAIT = 150  # Ticks before each save.
TICKS_AFTER = 60


def saves_of_a_tour(level, seed, folder):
    """Files that are saved at random ticks, each with the hash of the ticks after it and the snapshot of their end."""
    world, waits, saves = qs.World(qs.load(level), seed), random.Random(seed), {}
    for number in range(SAVES):
        for _ in range(waits.randrange(LONGEST_WAIT)):
            tour_tick(world, seed)
        world.snapshot().save(path := folder / f"{seed}-{number}.json")
        saves[path] = tour(world, seed, TICKS_AFTER), world.snapshot()
    return saves


def check_saves(levels, folder):
    saves = [saves_of_a_tour(level, seed, folder) for seed, level in enumerate(levels)]
    jobs = [(level, seed, TICKS_AFTER, [*reversed(saves[seed])]) for seed, level in enumerate(levels)]
    hashes = iter(in_a_new_process(jobs))
    for level, seed, _, paths in jobs:
        for path in paths:
            assert (next(hashes), qs.Snapshot.load(path)) == saves[seed][path], (level, path.name)


def test_a_save_of_each_of_our_levels_goes_on_alike_in_a_new_process(tmp_path):
    check_saves([*GAME.values(), "playground", WORKSHOP, MENAGERIE, HALL, STEPPE, PIER, COVE], tmp_path)


@pytest.mark.parametrize("quarter", range(4))
def test_a_save_of_each_reference_level_goes_on_alike_in_a_new_process(quarter, tmp_path):
    levels = sorted(path.parents[2] for path in decomp().glob("levels/*/areas/1/collision.inc.c"))
    assert len(levels) == 30
    check_saves(levels[quarter::4], tmp_path)


# Saved replays depend on these. Only a new version of the rules, or a change to the level, may change one.
TOURS = {
    (WORKSHOP, "free"): "6e5cc11b8277fa57",
    (WORKSHOP, "classic"): "5617db2230b2e7f2",
    (MENAGERIE, "classic"): "0229a593a1ee174f",
}
UNCORRECTED_TOURS = {WORKSHOP: "52d84f0faeffa99d", MENAGERIE: "d04656ba96425506"}  # Those of rules version 2.
WINNING_RUNS = {
    "hub": "8126f79c90be0475",
    "mountain": "0c6b364fe8f34a82",
    "planets": "5550442f46b7bdeb",
    "foundry": "3106c6e8bcdb6dda",
}


@pytest.mark.parametrize(("level", "rules"), TOURS, ids=[f"{level.stem}-{rules}" for level, rules in TOURS])
def test_a_tour_of_the_library_keeps_its_bits(level, rules):
    world = qs.World(qs.load(level, rules=rules), 7)
    assert hash_of([tour(world, 7, 20) for _ in range(120)]) == TOURS[level, rules]


@pytest.mark.parametrize("level", UNCORRECTED_TOURS, ids=[level.stem for level in UNCORRECTED_TOURS])
def test_a_tour_from_an_older_file_keeps_the_bits_that_it_had(level):
    world = qs.World(qs.load(level, rules="classic"), 7)
    start = world.snapshot()
    tools.begin_as_saved(world, level_hash(start), area_index(start))
    assert hash_of([tour(world, 7, 20) for _ in range(120)]) == UNCORRECTED_TOURS[level]


@pytest.mark.parametrize("name", WINNING_RUNS)
def test_a_winning_run_keeps_its_bits(name, tmp_path):
    """That of the planets flies from launchers, which once summed their paths differently in each Python."""
    (path := tmp_path / "run.json").write_bytes(
        gzip.decompress((SAMPLES / f"play-1/{name}.stars.json.gz").read_bytes())
    )
    world, run = qs.World(qs.load(GAME[name])), []
    world.camera.follow = True
    for held in qs.Replay.load(path).inputs:
        run.append((world.step(held), seen(world) if world.tick % 20 == 0 else world.player.position))
    assert world.progress["stars"]
    assert hash_of(run) == WINNING_RUNS[name]
