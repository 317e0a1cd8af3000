"""A run that is restored at any tick equals the run that never stopped."""

import subprocess
import sys

import pytest
import zoo
from support import ROOT, both_rules, random_inputs

import quarterstep as qs

TICKS = 900
CONTINUE = """
import sys, zoo, quarterstep as qs
for path in sys.argv[2:]:
    world, replay = qs.World(zoo.build(sys.argv[1]), 999), qs.Replay.load(path)
    world.restore(replay.start)
    for held in replay.inputs:
        world.step(held)
    world.snapshot().save(path)
"""


def record(rules, seed):
    world, inputs = qs.World(zoo.build(rules), seed), random_inputs(seed, TICKS)
    inputs[:4] = [qs.Input(attack=True)] * 4  # At the crate in front.
    return world, inputs, [(world.snapshot(), world.step(held)) for held in inputs]


@both_rules
@pytest.mark.parametrize("seed", range(3))
def test_at_every_tick(rules, seed):
    world, inputs, run = record(rules, seed)
    assert {qs.events.Warped, qs.events.PickedUp} <= {type(event) for _, found in run for event in found}
    other = qs.World(zoo.build(rules), 999)
    for tick in reversed(range(TICKS - 2)):  # Backward, so that no state is left over from the tick before.
        target = other if tick % 2 else world
        target.restore(run[tick][0])
        assert [target.step(held) for held in inputs[tick : tick + 2]] == [run[tick][1], run[tick + 1][1]], tick
        assert target.snapshot() == run[tick + 2][0], tick


@both_rules
def test_in_a_new_process(rules, tmp_path):
    world, inputs, run = record(rules, 1)
    paths = {tick: tmp_path / f"{tick}.json" for tick in range(0, TICKS, 83)}
    for tick, path in paths.items():
        qs.Replay(run[tick][0], inputs[tick:]).save(path)
    subprocess.run([sys.executable, "-c", CONTINUE, rules, *paths.values()], cwd=ROOT / "tests", check=True)
    assert [qs.Snapshot.load(path) for path in paths.values()] == [world.snapshot()] * len(paths)
