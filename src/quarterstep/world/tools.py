"""What the engine's own tools do to a world, beyond what a game can. To read a world, they use a `Frame`."""

import numpy as np

from quarterstep.level.content import StartPoint
from quarterstep.level.level import Level
from quarterstep.numeric.angles import to_degrees
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.behavior import Behavior
from quarterstep.objects.pool import BEFORE_OVERLAPS
from quarterstep.world.world import World


def level_of(world: World) -> Level:
    """The level that it was made from, or last reloaded with."""
    return world._level


def keep_trail(world: World, on: bool) -> None:
    """Start noting quarter steps for `Frame.trail`; or stop, and forget them."""
    world._engine.keep_trail(on)


def choose_start(world: World, start: StartPoint) -> None:
    """Put the player at a start of the user's choice, where it also respawns, even after a reload."""
    world._chosen_start = start
    world._director.put_player(start)


def make_objects_solid(world: World) -> None:
    """Load the collision of every scripted object, which in play waits for a first tick and for the player to be near.

    The world is then no longer one that play could lead to.
    """
    director, pool = world._director, world._director.pool
    pool.begin(world.tick, world.player.position, director.room)
    for thing in (thing for number in BEFORE_OVERLAPS for thing in pool.lists[number] if not thing.solid):
        pool._update(thing)
        if thing.alive and thing._collision is not None and not isinstance(thing, Behavior):
            thing.solid = True
    director.sweep()
    director.solids.follow(pool, director.linked)


def show_body(world: World, state: Array) -> None:
    """Give the player the bytes of another `Body` in the same area, such as a batch's, so that it can be drawn."""
    world._engine.body_memory.view(np.uint8)[:] = state
    world._engine.forget_contacts()


def point_camera(world: World, way: Vec) -> None:
    """Turn the camera's heading to a direction in the world."""
    world.camera.heading = to_degrees(world._engine.yaw_toward(way))
