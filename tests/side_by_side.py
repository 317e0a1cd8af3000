"""Plays the same inputs in Python, in a compiled world and in a batch, and asserts that they agree."""

import numpy as np

import quarterstep as qs
from quarterstep.world import tools


def random_inputs(random, count, ticks):
    sticks = random.integers(-80, 81, (ticks // 10, count, 2)).repeat(10, axis=0)
    return sticks, random.choice([0, 0, 0, 1, 1, 2, 4], (ticks // 5, count)).repeat(5, axis=0)


def is_leaving(world):
    warp = tools.pending_warp(world)
    return bool(warp and not warp.ticks and warp.level != world.level_name)


def assert_all_agree(level, count=8, ticks=200, threads=2, seed=0):
    """Each run starts beside an object. Gives all the events."""
    random = np.random.default_rng(seed)
    python, compiled = qs.World(level), qs.World(level, compiled=True)
    start, batch = python.snapshot(), qs.Batch(level, count, threads, objects=True)
    places = [thing.to_world((20, 60, 20)) for thing in python.objects] or [python.player.position]
    points = [places[number] for number in random.integers(len(places), size=count)]
    sticks, buttons = random_inputs(random, count, ticks)
    batch.place(points)
    track = batch.rollout(sticks, buttons, record=True)
    events = batch.events
    for run, point in enumerate(points):
        expected = []
        for world in (python, compiled):
            world.restore(start)
            world.player.place(point)
        for tick in range(ticks):
            if is_leaving(python):
                assert batch.left[run]
                break
            held = qs.Input.raw(*sticks[tick, run], buttons[tick, run])
            happened = python.step(held)
            assert compiled.step(held) == happened, (run, tick)
            assert python.player.position == tuple(track[tick, run]), (run, tick)
            expected += [(tick, event) for event in happened]
        own = events[events["world"] == run]
        assert list(zip(own["tick"], own["event"], strict=True)) == expected, run
        assert compiled.snapshot() == python.snapshot(), run
        assert batch.snapshot(run) == python.snapshot(), run
    return events
