"""Courses: where a search's scouts set out from and what they seek, in a form that can be sent to another process."""

import copy
import dataclasses
import functools
import threading
import uuid
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from quarterstep.batch.batch import Batch, batch_of
from quarterstep.collision.geometry import Solid
from quarterstep.collision.surface_types import CustomTypes
from quarterstep.errors import QuarterstepError
from quarterstep.gravity.system import PlacedPlanetoid
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content
from quarterstep.level.level import Level
from quarterstep.search.explore import PARTY
from quarterstep.search.goals import Quest
from quarterstep.search.level_files import LevelFiles
from quarterstep.search.scenery_scouts import SceneryScouts
from quarterstep.search.scouts import AnyScouts
from quarterstep.state.world import Head
from quarterstep.world.character_state import frozen
from quarterstep.world.tools import frozen_character, level_of
from quarterstep.world.world import World

Result = TypeVar("Result")
Task = Callable[[AnyScouts], Result]

_kept = threading.local()


class SceneryCourse:
    """A world's collision and gravity as they now are: no files, behaviours or looks, and no addresses."""

    most_origins = 512  # Of a foray.

    def __init__(self, world: World, quest: Quest) -> None:
        character = frozen_character(world)
        self.key = uuid.uuid4().hex
        self._quest = quest
        self._area = world.area
        self._head_layout = Head.dtype
        self._head = character.block.copy_head()
        self._baked = character.baked
        self._tuning = character.tuning
        self._movers, self._poses = character.layout.movers, character.layout.poses

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_baked": _bare_area(self._baked)}

    def scouts(self, threads: int) -> AnyScouts:
        if self._head_layout != Head.dtype:
            raise QuarterstepError("a worker has another release of Quarterstep", hint="install the same one on all")
        return SceneryScouts(self._quest, functools.partial(self._batch, threads=threads), self._area)

    def _batch(self, count: int, threads: int) -> Batch:
        return batch_of(frozen(self._baked, self._head, self._tuning, self._movers, self._poses), count, threads)


class WorldCourse:
    """A whole world as it now is. Its level travels as the files that it was read from."""

    most_origins = 64

    def __init__(self, world: World, quest: Quest) -> None:
        self.key = uuid.uuid4().hex
        self._quest = quest
        self._start = world.snapshot()
        self._act = world.act
        self._level: Level | LevelFiles = level_of(world)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_level": LevelFiles(self._level) if isinstance(self._level, Level) else self._level}

    def scouts(self, threads: int) -> AnyScouts:
        from quarterstep.search.world_scouts import WorldScouts  # Only these need the compiler of behaviours.

        world = World(self._level if isinstance(self._level, Level) else self._level.level(), act=self._act)
        world.restore(self._start)
        return WorldScouts(self._quest, world, self.most_origins * PARTY, threads)


Course = SceneryCourse | WorldCourse


class Runner(Protocol):
    def submit(self, course: Course, task: Task[Result]) -> Callable[[], Result]:
        """Have a task done. What this gives waits for its result."""


class Threads:
    """Runs tasks on this machine, each when its result is asked for."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._last: tuple[Course, AnyScouts] | None = None

    def submit(self, course: Course, task: Task[Result]) -> Callable[[], Result]:
        return functools.partial(self.run, course, task)

    def run(self, course: Course, task: Task[Result]) -> Result:
        """The last course's scouts are kept, with the states that they know."""
        if not (self._last and self._last[0].key == course.key):
            self._last = None  # So that its memory is free for the next.
            self._last = course, course.scouts(self._count)
        return task(self._last[1])


def run_on_this_thread(course: Course, task: Task[Result]) -> Result:
    """For a cluster's workers."""
    runner: Threads = vars(_kept).setdefault("runner", Threads(1))
    return runner.run(course, task)


def _bare(solid: Solid) -> Solid:
    """A copy without the indexes that have been built from it, as are all those that `replace` makes."""
    return dataclasses.replace(solid)


def _bare_planetoid(planetoid: PlacedPlanetoid) -> PlacedPlanetoid:
    return PlacedPlanetoid(planetoid.settings, _bare(planetoid.solid))


def _bare_area(baked: Baked) -> Baked:
    bare, content, geometry = copy.copy(baked), baked.content, baked.geometry
    bare.content = Content(content.name, content.rules, content.terrain_type, content.tuning)
    bare.geometry = dataclasses.replace(geometry, solids=tuple(map(_bare, geometry.solids)), custom_types=CustomTypes())
    bare.planetoids = {part: _bare_planetoid(planetoid) for part, planetoid in baked.planetoids.items()}
    bare.movers = []
    return bare
