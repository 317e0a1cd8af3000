"""Levels to search, and ways of running a search."""

import math

from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.cli import app
from quarterstep.search.explore import Goal, Threads
from quarterstep.search.search import Search

LEDGE, SKY = (0, 1500, 1300), (0, 9000, 0)

# The ledge is far higher than any jump, and there is a wall to kick off in front of it.
SHAFT = """
import quarterstep as qs

level = qs.Level("shaft", rules="classic")
level.add(qs.Mesh.box((4000, 100, 4000), (0, -50, 0)))
level.add(qs.Mesh.box((1200, 1500, 600), (0, 750, 1300)))
level.add(qs.Mesh.box((1200, 1900, 200), (0, 950, 450)))
level.set_start((0, 0, -1200))
"""


def shaft_file(folder):
    (path := folder / "shaft é.py").write_text(SHAFT)
    return path


def found(world, point, seed=0, runner=None, rounds=400):
    """A search that has been run until it has a route."""
    search = Search(world, Goal(point, 80), seed)
    while search.route is None:
        assert search.standing.rounds < rounds, search.miss
        search.advance(runner or Threads(1))
    return search


def played(level, replay, point):
    """The actions of a replay in a new world, in which it must arrive."""
    world = qs.World(level)
    world.restore(replay.start)
    actions = [(world.step(held), world.player.action)[1] for held in replay.inputs]
    assert math.dist(world.player.position, point) <= 80
    return actions


def reach_arguments(level, point, *options):
    return ["reach", str(level), f"--to={','.join(map(str, point))}", *map(str, options)]


def reach(level, point, *options):
    return CliRunner().invoke(app, reach_arguments(level, point, *options), catch_exceptions=False)
