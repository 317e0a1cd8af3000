"""A world runs without a window, and the same inputs always give the same run. Run these with `pytest`."""

from pathlib import Path

import quarterstep as qs

FORWARD = qs.Input(stick=(0, 1))


def new_world():
    return qs.World(qs.load(Path(__file__).parent))


def hold(world, held, ticks):
    for _ in range(ticks):
        world.step(held)


def test_running_ahead_collects_the_coins():
    world = new_world()
    hold(world, FORWARD, 55)
    assert world.progress["coins"] == 5


def test_the_balloon_reaches_the_star():
    world = new_world()
    world.player.place(world.object("balloon").position)
    hold(world, qs.Input(), 30)
    assert world.progress["stars"] == ("Up and away",)
