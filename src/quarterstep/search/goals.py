"""What a search is for: its goal, and a user's own score and notion of a place."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from quarterstep.batch.batch import Batch, bodies_of
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search import cells
from quarterstep.world.frame import Frame
from quarterstep.world.tools import pending_warp
from quarterstep.world.world import World

BatchFunction = Callable[[Batch], ArrayLike]

DEFAULT_RADIUS = 80
MOST_SEED = 2**63 - 1
NOT_PLACED = -1  # As an object's origin.
_TOUCHING = 60  # Feet that are this near to a star touch it.


class Beat(NamedTuple):
    """What a batch's first few characters have just done. Without objects, nothing changes but their bodies."""

    batch: Batch
    track: Array  # (ticks, n, 3)
    areas: Array
    progress: list[Mapping[str, object]] | None  # The distinct ones,
    which_progress: Array | None  # and the number of each character's among them.
    leaving_for: list[str] | None


@dataclass(frozen=True)
class PointGoal:
    point: Vec
    radius: float
    area: int

    def __str__(self) -> str:
        return describe(self.point)

    def is_met(self, beat: Beat) -> Array:
        near = (cells.distances(beat.track, np.array(self.point)) <= self.radius).any(axis=0)
        return near & (beat.areas == self.area) & (bodies_of(beat.batch)["death"][: len(beat.areas)] == 0)

    def is_met_in(self, world: World) -> bool:
        near = math.dist(world.player.position, self.point) <= self.radius
        return near and world.area == self.area and not Frame(world).body.death


@dataclass(frozen=True)
class StarGoal:
    """Only the title is known of a star that the game's own code makes."""

    title: str
    point: Vec | None = None
    area: int | None = None
    origin: int = NOT_PLACED  # Which of its area's spawns it is, or holds it.
    tokens: str = ""  # The set that brings it out.
    is_made_in_play: bool = True

    def __str__(self) -> str:
        return f"the star {self.title!r}"

    def is_met(self, beat: Beat) -> Array:
        if beat.progress is None:
            assert self.point
            return PointGoal(self.point, _TOUCHING, int(beat.areas[0])).is_met(beat)
        return np.array([self.title in stars_in(progress) for progress in beat.progress])[beat.which_progress]

    def is_met_in(self, world: World) -> bool:
        return self.title in stars_in(world.progress)


@dataclass(frozen=True)
class LevelGoal:
    """To set off a warp to another level. `point` is where one is known to be."""

    name: str
    point: Vec | None = None
    area: int | None = None

    def __str__(self) -> str:
        return f"the level {self.name!r}"

    def is_met(self, beat: Beat) -> Array:
        return np.array(beat.leaving_for) == self.name

    def is_met_in(self, world: World) -> bool:
        return bool((warp := pending_warp(world)) and warp.level == self.name)


@dataclass(frozen=True)
class OwnGoal:
    """A function of a batch, which therefore cannot be asked of a `World`."""

    function: BatchFunction
    point: None = None
    area: None = None

    def __str__(self) -> str:
        return "the goal"

    def is_met(self, beat: Beat) -> Array:
        return answer("goal", self.function, beat.batch, "b", "a boolean")[: len(beat.areas)]

    def is_met_in(self, world: World) -> bool:
        return False


Goal = PointGoal | StarGoal | LevelGoal | OwnGoal


class Quest(NamedTuple):
    goal: Goal
    score: BatchFunction | None = None
    place: BatchFunction | None = None

    @property
    def has_functions(self) -> bool:
        return bool(self.score or self.place or isinstance(self.goal, OwnGoal))


def answer(name: str, function: BatchFunction, batch: Batch, kinds: str, what: str, *, rows: bool = False) -> Array:
    """What a user's function gives, if that is a value of these kinds, or with `rows` several, for each world."""
    values = np.asarray(function(batch))
    if values.shape[:1] != (len(batch),) or values.ndim > 1 + rows or values.dtype.kind not in kinds:
        raise QuarterstepError(
            f"{name} must give {what} for each of the batch's {len(batch)} worlds, "
            f"not {values.dtype.name} of the shape {values.shape}"
        )
    return values


def stars_in(progress: Mapping[str, object]) -> tuple[object, ...]:
    stars = progress.get("stars", ())
    return stars if isinstance(stars, tuple) else ()


def describe(point: Vec) -> str:
    """As the options take it."""
    return ",".join(str(round(value)) for value in point)
