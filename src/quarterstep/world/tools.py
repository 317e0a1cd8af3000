"""What the engine's own tools do to a world, beyond what a game can. To read a world, they use a `Frame`."""

from collections.abc import Iterator

import numpy as np

from quarterstep.level.content import StartPoint
from quarterstep.level.level import Level
from quarterstep.numeric.angles import to_degrees
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.catalog import Catalog
from quarterstep.objects.object import Object
from quarterstep.objects.records import SOLID_RANKS
from quarterstep.objects.scripted import Scripted
from quarterstep.objects.updating import update_current
from quarterstep.world import areas, level_script, warps
from quarterstep.world.character_state import CharacterState
from quarterstep.world.state import State
from quarterstep.world.world import World


def level_of(world: World) -> Level:
    """The level that it was made from, or last reloaded with."""
    return world._level


def state_of_twin(world: World) -> State:
    """The state of a new world that is just as this one is."""
    twin = World(world._level, act=world.act)
    twin.restore(world.snapshot())
    return twin._state


def twin_of(world: World) -> World:
    """A new world that is just as this one is."""
    twin = World(world._level, act=world.act)
    twin._state.all_levels = world._state.all_levels
    twin.restore(world.snapshot())
    return twin


def worlds_in_each_area(world: World, name: str) -> Iterator[World]:
    """New worlds, in the areas of one of a world's levels. In the area in play, that is its twin."""
    state = (twin := twin_of(world))._state
    level = state.level if name == world.level_name else state.levels[name]
    level_script.enter(state, level, world.act)
    for area in list(state.definitions.areas):
        twin = twin_of(world)
        if (name, area) != (world.level_name, world.area):
            level_script.enter(twin._state, level, world.act, area)
        yield twin


def go_to_level(world: World, name: str) -> None:
    """Begin at the start of another of a world's levels."""
    state = world._state
    state.tune(state.levels[name].common.tuning)
    level_script.enter(state, state.levels[name], world.act)


def catalog_in(world: World) -> Catalog:
    return world._state.objects.catalog


def origin_of(world: World, thing: Object) -> int:
    """Which of its area's spawns an object is, or -1."""
    return world._state.objects.row(thing).origin


def keep_trail(world: World, on: bool) -> None:
    """Start noting quarter steps for `Frame.trail`; or stop, and forget them."""
    world._state.character.keep_trail(on)


def choose_start(world: World, start: StartPoint) -> None:
    """Put the player at a start of the user's choice, where it also respawns, even after a reload."""
    world._chosen_start = start
    areas.put_player(world._state, start)


def chosen_start(world: World) -> StartPoint | None:
    return world._chosen_start


def pending_warp(world: World) -> warps.Pending | None:
    return warps.pending(world._state)


def arrive_again(world: World, warp: warps.Pending, act: int) -> None:
    """Enter a level at once, as a warp once did. Nothing happens if the world no longer has that level."""
    state = world._state
    if warp.level in state.levels:
        level = state.levels[warp.level]
        warps.set_pending(state, warp._replace(ticks=0))
        state.tune(level.common.tuning)
        level_script.enter(state, level, act)


def is_in_level(world: World, digest: str) -> bool:
    """Whether a saved hash is that of the level in play."""
    return world._state.level.has_digest(digest)


def begin_as_saved(world: World, digest: str, area: int) -> None:
    """Begin a new world again as it was in a file with this hash that is older than the corrections to the moves."""
    state = world._state
    play_uncorrected(world)
    level = state.all_levels.saved_in(world.level_name, digest, uncorrected=True)
    if not (level and level.has_digest(digest)) or level is state.level:
        return
    state.tune(level.common.tuning)
    level_script.enter(state, level, world.act, area)
    if world._chosen_start:
        areas.put_player(state, world._chosen_start)


def play_uncorrected(world: World) -> None:
    """Give the character the moves of the first release, as a file of that release does."""
    world._state.character.body.uncorrected = True


def frozen_character(world: World) -> CharacterState:
    """A copy of the player as it now is, among solids that stand still."""
    return world._state.character.frozen_copy()


def is_only_scenery(world: World) -> bool:
    """Whether a batch without objects leaves out nothing that this world has."""
    state = world._state
    common, tick = state.level.common, state.tick
    has_code = common.hooks or common.actions or common.handlers or state.character.baked.content.surface_types
    return not (has_code or world.objects or tick.has_warps or tick.has_instant_warps or world.camera.follow)


def make_objects_solid(world: World) -> None:
    """Load the collision of every scripted object, which in play waits for a first tick and for the player to be near.

    The world is then no longer one that play could lead to.
    """
    state, objects = world._state, world._state.objects

    def update() -> None:
        for number in objects.rows():
            if objects.block.row(number).rank < SOLID_RANKS and not (thing := objects.handle(number)).solid:
                objects.pool.current = number
                objects.drive(lambda: update_current.call(state.address), world)
                if thing.alive and objects.row(thing).collision and not isinstance(thing, Scripted):
                    thing.solid = True

    level_script.update_objects(state, update)
    state.follow_solids(take_poses=True)


def show_body(world: World, state: Array) -> None:
    """Give the player the bytes of another `Body` in the same area, such as a batch's, so that it can be drawn."""
    world._state.character.body_memory.view(np.uint8)[:] = state
    world._state.character.forget_contacts()
    world._state.head.world.tick = world._state.character.body.tick


def point_camera(world: World, way: Vec) -> None:
    """Turn the camera's heading to a direction in the world."""
    world.camera.heading = to_degrees(world._state.character.yaw_toward(way))
