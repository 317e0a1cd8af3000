"""The search as Python calls it."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from quarterstep.batch.batch import Batch
from quarterstep.level.level import Level
from quarterstep.numeric.vectors import Triple
from quarterstep.world.replay import Replay
from quarterstep.world.snapshot import Snapshot


def find_route(
    level: Level,
    goal: Triple | str | Callable[[Batch], ArrayLike],
    *,
    start: Snapshot | None = None,
    score: Callable[[Batch], ArrayLike] | None = None,
    place: Callable[[Batch], ArrayLike] | None = None,
    radius: float | None = None,
    shorten: bool = True,
    seed: int = 0,
    budget: float | None = None,
    seconds: float | None = None,
    threads: int = 1,
    scheduler: str | None = None,
) -> Replay | None:
    """Search for inputs that meet a goal, from the level's start or from a snapshot. None if none are found in time.

    The goal is a point to come within `radius` of (80 by default), a star's title, or a function. Each function is
    given a `Batch`, and gives a value for each of its worlds: `goal` whether it is done, `score` how promising it is,
    and `place` one or more numbers, which are the same for worlds that count as being in the same place.

    `budget` is in millions of ticks. `scheduler` is the address of a Dask cluster. A seed always gives one route,
    unless `seconds` cuts the search short.
    """
    from quarterstep.search import calls  # Not at the top, since that would slow every import of Quarterstep.

    search = calls.search_for(level, start, goal, radius, score, place, seed)
    return calls.found(search, shorten, calls.Means.checked(budget, seconds, threads, scheduler))


def shorten_route(
    level: Level,
    replay: Replay,
    goal: Triple | str | Callable[[Batch], ArrayLike] | None = None,
    *,
    radius: float | None = None,
    seed: int = 0,
    budget: float | None = None,
    seconds: float | None = None,
    threads: int = 1,
    scheduler: str | None = None,
) -> Replay:
    """A replay from the same start that meets the same goal in fewer ticks; or else this one, as far as it meets it.

    Without a goal, that is to win the stars that the replay wins, or if it wins none, to come to where it ends. It
    stops when three passes in a row have saved nothing. The other arguments are those of `find_route`.
    """
    from quarterstep.search import calls

    return calls.shortened(level, replay, goal, radius, seed, calls.Means.checked(budget, seconds, threads, scheduler))
