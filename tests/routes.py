"""Levels to search, and ways of running a search."""

import math

from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.cli import app
from quarterstep.search.courses import Threads
from quarterstep.search.goals import PointGoal, Quest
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

# A corridor with a roof. A gate across it goes once the key, which lies the other way, has been taken.
INSIDE = (0, 0, 1100)
GATES = """
import quarterstep as qs


class Key(qs.Behavior):
    script = qs.op.hitbox(60, 100), qs.op.collectable()

    def on_collect(self, world):
        world.progress["key"] = True
        self.remove()


class Gate(qs.Behavior):
    def watch(self, world):
        if "key" in world.progress:
            self.remove()

    script = qs.op.solid(qs.Mesh.box((1000, 900, 200), (0, 400, 0))), qs.op.loop(watch)
"""
VAULT = """
from gates import Gate, Key

import quarterstep as qs

level = qs.Level("vault", rules="classic")
level.add(qs.Mesh.box((800, 600, 2800), (0, 300, 0)).inside_out())
level.add_object(Key, (200, 0, -1100))
level.add_object(Gate, (0, 0, 600))
level.set_start((0, 0, 0))
"""


def shaft_file(folder):
    (path := folder / "shaft é.py").write_text(SHAFT)
    return path


def vault_file(folder):
    (folder / "gates.py").write_text(GATES)
    (path := folder / "vault.py").write_text(VAULT)
    return path


def search_for(world, point, seed=0):
    return Search(world, Quest(PointGoal(point, 80, world.area)), seed)


def finished(search, runner=None, forays=2000):
    """A search that has been run until it has a route."""
    runner = runner or Threads(1)
    while search.route is None:
        assert search.standing.forays < forays, search.miss
        search.advance(runner)
    return search


def found(world, point, seed=0, runner=None):
    return finished(search_for(world, point, seed), runner)


def ending(level, replay):
    """A plain world that has played a replay."""
    world = qs.World(level)
    world.restore(replay.start)
    for held in replay.inputs:
        world.step(held)
    return world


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
