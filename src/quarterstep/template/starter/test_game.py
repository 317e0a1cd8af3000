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


def test_a_fall_leads_back_to_the_checkpoint():
    world = new_world()
    world.player.place((0, 0, 2600))
    hold(world, qs.Input(), 5)
    world.player.place((3000, 0, 0))
    hold(world, qs.Input(), 200)
    assert world.player.position[2] > 2500
