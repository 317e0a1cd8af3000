"""Whole worlds in a batch, with all their objects running, against a move of Jolt's character controller.

    pip install culverin==0.14.0        # It needs Python 3.13.
    SM64_DECOMP=path/to/sm64 python benchmarks/whole_worlds.py [LEVEL...]

Characters are scattered over the floors and hold random inputs. Each round goes on from where the last one ended.
The worlds begin after their objects have set themselves up; what that costs in a batch is given apart.
"""

import math
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from batch import FEW, TICKS, jolt_mover, peak_megabytes, random_holds, scatter, surfaces_of
from timing import best_times, print_machine

import quarterstep as qs
from quarterstep.batch.batch import bodies_of

COUNT, CROWD = 500, 10_000
SET_UP_TICKS = 2
LEVELS = ("bob", "wf", "lll", "ttc")


def set_up_world(level):
    world = qs.World(level)
    for _ in range(SET_UP_TICKS):
        world.step()
    return world


def scattered(level, count, threads=1):
    random = np.random.default_rng(0)
    points = scatter(surfaces_of(level), count, random)
    batch = qs.Batch(set_up_world(level), count, threads, objects=True)
    batch.place(points)
    return batch, points, random_holds(count, TICKS, random)


class Runner:
    """Notes the least that a tick has cost. Worlds that have left the level stand still, so only real ticks count."""

    def __init__(self, level, threads=1, *, by_steps=False):
        self.batch, self.points, self.inputs = scattered(level, COUNT, threads)
        self.by_steps = by_steps
        self.cost = math.inf

    def __call__(self):
        batch = self.batch
        before, start = bodies_of(batch)["tick"].sum(), time.perf_counter()
        if self.by_steps:
            for held in zip(*self.inputs, strict=True):
                batch.step(*held)
        else:
            batch.rollout(*self.inputs)
        self.cost = min(self.cost, (time.perf_counter() - start) / (bodies_of(batch)["tick"].sum() - before))
        left = np.flatnonzero(batch.left)
        batch.reset(left)
        batch.place(self.points[left], where=left)


def set_up_seconds(level):
    batch = qs.Batch(level, 50, objects=True)
    (seconds,) = best_times(lambda: (batch.reset(), batch.rollout((0, 0), ticks=SET_UP_TICKS)), rounds=2)
    return seconds / len(batch)


def against_jolt(name, path):
    level = qs.load(path)
    _, points, inputs = scattered(level, FEW)
    runners = {
        "rollout": Runner(level),
        "rollout, two threads": Runner(level, 2),
        "step": Runner(level, by_steps=True),
    }
    jolt, *_ = best_times(jolt_mover(surfaces_of(level), points, *inputs), *runners.values(), rounds=5)
    costs = {"Jolt move": jolt / (FEW * TICKS)} | {what: runner.cost for what, runner in runners.items()}
    print(f"\n{name}, {len(set_up_world(level).objects)} objects")
    for what, cost in costs.items():
        print(f"  {what:22}{cost * 1e6:7.2f} us {cost / costs['Jolt move']:6.2f} Jolt moves")
    print(f"  a world's first {SET_UP_TICKS} ticks take {set_up_seconds(level) * 1e3:.1f} ms")
    print(f"  two threads give {costs['rollout'] / costs['rollout, two threads']:.2f} times one")


def crowd(path):
    level = qs.load(path)
    scattered(level, 2, 2)
    before = peak_megabytes()
    batch, _, inputs = scattered(level, CROWD, 2)
    start = time.perf_counter()
    batch.rollout(*inputs)
    return time.perf_counter() - start, peak_megabytes() - before, peak_megabytes()


def first_batch(path):
    """With the engine's own kernels loaded, and no behaviour in the cache."""
    level = qs.load(path)
    qs.Batch(level, 1).step((0, 0))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QUARTERSTEP_CACHE"] = folder
        waits = []
        for each in (level, qs.load(path)):
            start = time.perf_counter()
            qs.Batch(each, 1, objects=True)
            waits.append(time.perf_counter() - start)
    return waits


def in_a_new_process(function, path):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, (path,))


if __name__ == "__main__":
    print_machine()
    folder = Path(os.environ["SM64_DECOMP"]) / "levels"
    for name in sys.argv[1:] or LEVELS:
        against_jolt(name, folder / name)
    if not sys.argv[1:]:
        first, cached = in_a_new_process(first_batch, folder / "bob")
        print(f"\nThe first batch of bob takes {first:.1f} s, and {cached:.1f} s from the cache")
        seconds, megabytes, whole = in_a_new_process(crowd, folder / "bob")
        print(f"{CROWD:,} worlds of bob take {seconds:.1f} s for their first {TICKS} ticks")
        print(f"They take {megabytes:.0f} MB, in a process of {whole:.0f} MB")
