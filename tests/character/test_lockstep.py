"""Random runs of the whole compiled reference, which the corrected moves match to the bit."""

import collections
import re

import numpy as np
import pytest
from support import VECTORS, checkout, rows

import quarterstep as qs
from quarterstep.world import tools

PLACE = ("pos_x", "pos_y", "pos_z")


class Runs:
    """One set's runs, by their collision file and terrain type."""

    def __init__(self, name, root, folder):
        groups, self.states = collections.defaultdict(list), collections.defaultdict(dict)
        for run in rows(f"lockstep/{name}/runs.csv.gz"):
            groups[run["path"], run["terrain"]].append(run)
        for row in rows(f"lockstep/{name}/states.csv.gz"):
            self.states[row["run"]][int(row["tick"])] = row
        self.levels = [(bare_level(root / path, terrain, folder), runs) for (path, terrain), runs in groups.items()]


def bare_level(path, terrain, folder):
    """It has none of its file's objects."""
    bare = re.sub(r"^\s*(COL_SPECIAL_INIT|SPECIAL_OBJECT).*\n", "", path.read_text(), flags=re.M)
    (folder / "bare.inc.c").write_text(bare)
    return qs.load(folder / "bare.inc.c", rules="classic", bounds=8192, terrain=terrain)


def inputs_of(run):
    held = np.array([part.split(":") for part in run["inputs"].split()], int)
    return np.repeat(held[:, 1:], held[:, 0], axis=0)


def start_of(run):
    return [float(np.float32(run[axis])) for axis in "xyz"], int(run["yaw"]) * 360 / 65536


def matches(row, position, speed, vertical_speed, yaw, action, health):
    speeds = (row["forward_speed"], speed), (row["vertical_speed"], vertical_speed)
    return (
        np.array([row[name] for name in PLACE], np.float32).tobytes() == np.array(position, np.float32).tobytes()
        and all(np.float32(wanted) == found for wanted, found in speeds if wanted)
        and (int(row["yaw"]) * 360 / 65536, row["action"], int(row["health"])) == (yaw, action, health)
    )


def first_difference(world, run, states):
    player = world.player
    player.place(*start_of(run))
    world.camera.heading = 0
    for tick, held in enumerate(inputs_of(run).tolist(), 1):
        world.step(qs.Input.raw(*held))
        if tick in states:
            seen = player.position, player.speed, player.vertical_speed, player.yaw, player.action, player.health
            if not matches(states[tick], *seen):
                return tick
    return None


@pytest.fixture(scope="module", params=["synthetic", "real"])
def runs(request, tmp_path_factory):
    root = VECTORS if request.param == "synthetic" else checkout("SM64_DECOMP")
    return Runs(request.param, root, tmp_path_factory.mktemp("lockstep"))


def test_a_world_matches(runs):
    found = {}
    for level, group in runs.levels:
        world = qs.World(level)
        start = world.snapshot()
        for run in group:
            world.restore(start)
            found[run["run"]] = first_difference(world, run, runs.states[run["run"]])
    assert len(found) in (150, 400)
    assert {name: tick for name, tick in found.items() if tick} == {}


def test_a_batch_matches(runs):
    for level, group in runs.levels:
        inputs = np.zeros((max(int(run["ticks"]) for run in group), len(group), 3), int)
        for number, run in enumerate(group):
            inputs[: int(run["ticks"]), number] = inputs_of(run)
        batch = qs.Batch(level, len(group), threads=1)
        batch.place(*zip(*map(start_of, group), strict=True))
        batch.camera_headings = 0
        done = 0
        for tick in sorted({tick for run in group for tick in runs.states[run["run"]] if tick}):
            batch.rollout(inputs[done:tick, :, :2], inputs[done:tick, :, 2])
            done = tick
            actions = [batch.action_names[number] for number in batch.actions]
            seen = batch.positions, batch.speeds, batch.velocities[:, 1], batch.yaws, actions, batch.health
            for run, *state in zip(group, *seen, strict=True):
                row = runs.states[run["run"]].get(tick)
                assert not row or matches(row, *state), (row, state)


def test_without_the_corrections_a_run_goes_wrong_where_the_first_release_did(runs):
    for level, group in runs.levels:
        world = qs.World(level)
        tools.play_uncorrected(world)
        start = world.snapshot()
        for run in group:
            if run["cause"]:
                world.restore(start)
                assert first_difference(world, run, runs.states[run["run"]]) == int(run["first_difference"]), run["run"]
