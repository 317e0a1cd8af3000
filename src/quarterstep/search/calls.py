"""What `find_route` and `shorten_route` do: check their arguments, and run a search with no files and no display."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from quarterstep.batch.batch import Batch
from quarterstep.errors import QuarterstepError, accepts, instance, integer, number, positive, triple
from quarterstep.level.level import Level
from quarterstep.numeric.records import Array
from quarterstep.search.cluster import AbandonedError, Cluster
from quarterstep.search.courses import Runner, Threads
from quarterstep.search.explore import Trace
from quarterstep.search.goals import DEFAULT_RADIUS, MOST_SEED, BatchFunction, Goal, OwnGoal, PointGoal, Quest, stars_in
from quarterstep.search.input_tree import INPUT
from quarterstep.search.scouts import AnyScouts, NotCompiledError
from quarterstep.search.search import Search
from quarterstep.search.stars import StarList
from quarterstep.world import tools
from quarterstep.world.replay import Replay
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

_FRUITLESS_PASSES = 3


class Means(NamedTuple):
    budget: float | None
    ends: float  # By the monotonic clock.
    threads: int
    scheduler: str | None

    @classmethod
    def checked(cls, budget: object, seconds: object, threads: object, scheduler: object) -> Self:
        return cls(
            None if budget is None else number("budget", budget, 0),
            math.inf if seconds is None else time.monotonic() + positive("seconds", seconds),
            integer("threads", threads, 1, 1024),
            None if scheduler is None else instance("scheduler", scheduler, str),
        )

    def pursue(self, search: Search, goes_on: Callable[[], bool]) -> None:
        """Advance a search while it has no route, there is time and this holds."""
        with contextlib.suppress(AbandonedError), self._runner() as runner:
            while search.route is None and goes_on() and time.monotonic() < self.ends:
                search.advance(runner)

    @contextlib.contextmanager
    def _runner(self) -> Iterator[Runner]:
        if self.scheduler is None:
            yield Threads(self.threads)
            return
        with contextlib.closing(Cluster(self.scheduler, self._while_waiting)) as cluster:
            yield cluster

    def _while_waiting(self, _has_workers: bool) -> None:
        if time.monotonic() >= self.ends:
            raise AbandonedError


def search_for(
    level: Level, start: Snapshot | None, goal: object, radius: object, score: object, place: object, seed: object
) -> Search:
    world = _world_at(level, start)
    quest = Quest(_goal_of(world, goal, radius), _function("score", score), _function("place", place))
    return Search(world, quest, integer("seed", seed, 0, MOST_SEED))


def found(search: Search, shorten: object, means: Means) -> Replay | None:
    if not instance("shorten", shorten, bool):
        search.most_shortenings = 0
    means.pursue(search, lambda: search.shortening or search.standing.ticks <= search.budget(means.budget))
    if search.route is None and search.shortening:
        search.settle()
    return search.route


def shortened(level: Level, replay: Replay, goal: object, radius: object, seed: object, means: Means) -> Replay:
    world = _world_at(level, instance("the replay", replay, Replay).start)
    ending, turned = _played(tools.twin_of(world), replay)
    aim = _aim_of(world, ending, radius) if goal is None else _goal_of(world, goal, radius)
    search = Search(world, Quest(aim), integer("seed", seed, 0, MOST_SEED))
    if search.route:
        return search.route
    length = _follow(search, replay, turned)
    lengths = [length]  # Before each pass.

    def goes_on() -> bool:
        standing = search.standing
        if standing.shortenings == len(lengths):
            lengths.append(len(standing.proven) + len(standing.candidate))
        is_stuck = lengths[1:][-1 - _FRUITLESS_PASSES :] == lengths[-1:] * (1 + _FRUITLESS_PASSES)
        return search.shortening and not is_stuck and standing.ticks < search.budget(means.budget)

    search.most_shortenings, search.is_persistent = length + _FRUITLESS_PASSES, True
    means.pursue(search, goes_on)
    if search.route is None and len(search.standing.proven) + len(search.standing.candidate) < length:
        search.settle()
    return search.route or Replay(replay.start, replay.inputs[:length])


def _world_at(level: Level, start: Snapshot | None) -> World:
    world = World(level)
    if start is not None:
        world.restore(instance("start", start, Snapshot))
    return world


def _function(name: str, given: object) -> BatchFunction | None:
    if given is not None and not (callable(given) and accepts(given, 1)):
        raise QuarterstepError(f"{name} must be a function that takes a Batch, not {given!r:.60}")
    return given


def _goal_of(world: World, goal: object, radius: object) -> Goal:
    if radius is not None and (isinstance(goal, str) or callable(goal)):
        raise QuarterstepError("only a goal that is a point has a radius")
    if isinstance(goal, str):
        return StarList(world, onward=False).find(goal).goal
    if callable(goal) and (function := _function("goal", goal)):
        return OwnGoal(function)
    point = triple("a goal that is not a star's title or a function", goal)
    return PointGoal(point, DEFAULT_RADIUS if radius is None else positive("radius", radius), world.area)


class _Ending(NamedTuple):
    """Of a replay, in the level of its start."""

    goal: PointGoal
    stars: tuple[object, ...]


def _played(world: World, replay: Replay) -> tuple[_Ending, dict[int, Snapshot]]:
    """How a replay ends, and the world after each tick in which it does something with the camera."""
    name, turned = world.level_name, {}
    ending = _Ending(PointGoal(world.player.position, DEFAULT_RADIUS, world.area), stars_in(world.progress))
    for tick, held in enumerate(replay.inputs):
        world.step(held)
        if world.level_name != name:
            break
        ending = _Ending(PointGoal(world.player.position, DEFAULT_RADIUS, world.area), stars_in(world.progress))
        if held.turn or held.look_up:
            turned[tick] = world.snapshot()
    return ending, turned


def _aim_of(world: World, ending: _Ending, radius: object) -> Goal:
    titles = [str(title) for title in ending.stars if title not in stars_in(world.progress)]
    if not titles:
        size = DEFAULT_RADIUS if radius is None else positive("radius", radius)
        return PointGoal(ending.goal.point, size, ending.goal.area)
    if len(titles) > 1:
        return _goal_of(world, _HasStars(frozenset(titles)), radius)
    if radius is not None:
        raise QuarterstepError("this replay wins a star, and only a goal that is a point has a radius")
    return StarList(world, onward=False).find_or_assume(titles[0]).goal


@dataclass(frozen=True)
class _HasStars:
    titles: frozenset[str]

    def __call__(self, batch: Batch) -> Array:
        return np.array([self.titles <= set(stars) for stars in batch.progress("stars", ())])


@dataclass(frozen=True)
class _ReplayTrace(Trace):
    """A batch cannot turn the camera, so after such a tick it is given the state that a world then had."""

    turned: Mapping[int, Snapshot]

    def play(self, scouts: AnyScouts, inputs: Array, first: int) -> Array:
        track = scouts.play(inputs)
        for tick in reversed(range(len(inputs))):
            if first + tick in self.turned:
                scouts.batch.restore(self.turned[first + tick], [0])
                track[tick] = scouts.batch.positions[0]
                track[tick + 1 :] = scouts.play(inputs[tick + 1 :])
                break
        return track


def _follow(search: Search, replay: Replay, turned: Mapping[int, Snapshot]) -> int:
    """Have a search set about shortening a replay. Give the ticks after which that meets the goal."""
    rows = np.array(list(map(search.rehearsal.row_of, replay.inputs)), INPUT).reshape(-1, 3)
    standing = search.standing
    standing.whole = True
    standing.proven = rows[: min([len(standing.proven), len(rows) - 1, *turned]) if len(rows) else 0]
    search.take_up(standing)
    skipped = len(standing.proven)
    trace = _ReplayTrace(rows[skipped:], {tick - skipped: state for tick, state in turned.items()})
    try:
        traced = Threads(1).run(search.course, trace)
    except NotCompiledError as error:
        hint = "only a replay on a level that compiles can be shortened"
        raise QuarterstepError(error.message, where=error.where, hint=hint) from None
    if traced.length is None:
        raise QuarterstepError(f"this replay never gets to {search.goal}, so there is nothing to shorten")
    standing.candidate, standing.guide = rows[skipped : skipped + traced.length], traced.guide
    return skipped + traced.length
