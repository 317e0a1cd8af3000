"""Winning a game's stars, each from the game's start and by way of the levels that lead to it."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, warn
from quarterstep.search.goals import Goal, LevelGoal, Quest, StarGoal
from quarterstep.search.run import Run
from quarterstep.search.scouts import NotCompiledError
from quarterstep.search.search import Search
from quarterstep.search.stars import ListedStar
from quarterstep.world import tools
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

_LONGEST_WARP = 600  # Ticks.
_LONGEST_NAME = 60


class Failure(NamedTuple):
    search: Search
    checkpoint: Path


class Collector:
    """Its routes begin where `world` now is. It takes the world over."""

    def __init__(self, world: World, run: Run, seed: int) -> None:
        self._world, self._run, self._seed = world, run, seed
        self._start = world.snapshot()
        self._ways: dict[tuple[Snapshot, LevelGoal], list[Input] | Failure] = {}

    def start_with(self, stars: Iterable[str]) -> Snapshot:
        """The start of a game in which these have been won."""
        self._world.restore(self._start)
        if titles := tuple(stars):
            self._world.progress["stars"] = titles
        return self._world.snapshot()

    def win(self, star: ListedStar, start: Snapshot, checkpoint: Path, *, named: bool) -> Replay | Failure:
        """The checkpoint is left for the caller to forget, once the route is safe."""
        inputs: list[Input] = []
        self._world.restore(start)
        for goal in star.way:
            try:
                way = self._enter(goal, checkpoint.with_name(f"{file_stem(goal.name)}.way.search"))
            except NotCompiledError as error:
                warn(f"{error.message}; so the route begins in {goal.name!r}", error.where)
                tools.go_to_level(self._world, goal.name)
                start, inputs = self._world.snapshot(), []
                continue
            if isinstance(way, Failure):
                return way
            inputs += way
        search = self._search(star.goal, checkpoint, named=named)
        return Replay(start, inputs + search.route.inputs) if search.route else Failure(search, checkpoint)

    def still_wins(self, goal: StarGoal, start: Snapshot, path: Path) -> Replay | None:
        """The inputs in a file, if they win the star from this start in the level as it now is."""
        if not path.exists():
            return None
        try:
            inputs = Replay.load(path).inputs
            self._world.restore(start)
            for tick, held in enumerate(inputs, 1):
                self._world.step(held)
                if goal.is_met_in(self._world):
                    return Replay(start, inputs[:tick])
        except QuarterstepError as error:
            warn(f"{error.message}; so it is searched for anew", error.where or path)
        return None

    def _search(self, goal: Goal, checkpoint: Path, *, named: bool) -> Search:
        return self._run.pursue(Search(self._world, Quest(goal), self._seed), checkpoint, named=named)

    def _enter(self, goal: LevelGoal, checkpoint: Path) -> list[Input] | Failure:
        """Take the world into another level. Each way is looked for only once."""
        world, start = self._world, self._world.snapshot()
        if (start, goal) not in self._ways:
            search = self._search(goal, checkpoint, named=False)
            self._ways[start, goal] = search.route.inputs if search.route else Failure(search, checkpoint)
            if search.route:
                self._run.forget(checkpoint)
        if isinstance(way := self._ways[start, goal], Failure):
            return way
        world.restore(start)
        played = []
        for held in itertools.chain(way, itertools.repeat(Input(), _LONGEST_WARP)):
            world.step(held)
            played.append(held)
            if world.level_name == goal.name and not tools.pending_warp(world):
                return played
        raise QuarterstepError(
            f"the warp to {goal.name!r} was set off, but has not arrived {_LONGEST_WARP} ticks later"
        )


def file_stem(title: str) -> str:
    """A name for a file that any system takes."""
    words = re.findall(r"[^\W_]+", title.casefold().replace("'", ""))
    stem = "-".join(words)[:_LONGEST_NAME] or "star"
    return f"{stem}-star" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem) else stem


def file_stems(titles: Iterable[str]) -> dict[str, str]:
    """One for each title, and no two alike."""
    stems: dict[str, str] = {}
    for title in titles:
        stem = file_stem(title)
        choices = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        stems[title] = next(each for each in choices if each not in stems.values())
    return stems
