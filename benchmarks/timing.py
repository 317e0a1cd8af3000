"""What the benchmarks share."""

import math
import os
import platform
import time
from pathlib import Path

import numpy as np

import quarterstep as qs


def best_times(*functions, rounds=7):
    """The least seconds that each takes. They run in turn, so that a slow spell of the machine falls on all."""
    best = [math.inf] * len(functions)
    for _ in range(rounds):
        for number, function in enumerate(functions):
            start = time.perf_counter()
            function()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def classic_levels():
    """The playground, and the reference's first course if SM64_DECOMP names a checkout."""
    levels = {"playground": "playground"}
    if checkout := os.environ.get("SM64_DECOMP"):
        levels["bob"] = Path(checkout) / "levels/bob/areas/1/collision.inc.c"
    return levels


def held_inputs(ticks, seed=0):
    """Random directions at full stick, each held for 20 ticks, with a jump in a third of them."""
    random = np.random.default_rng(seed)
    turns, jumps = random.uniform(0, math.tau, ticks // 20), random.random(ticks // 20) < 1 / 3
    held = [
        qs.Input(stick=(math.sin(turn), math.cos(turn)), jump=jump) for turn, jump in zip(turns, jumps, strict=True)
    ]
    return [each for each in held for _ in range(20)]


def player_of(world, inputs):
    """A function that plays the inputs from where the world now is."""
    start = world.snapshot()

    def play():
        world.restore(start)
        for held in inputs:
            world.step(held)

    return play


def print_machine():
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, one thread")
