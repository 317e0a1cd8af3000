"""What `reach` says of a route that it has not found, and of a game's stars."""

from collections.abc import Collection, Sequence
from pathlib import Path

from quarterstep.errors import printable
from quarterstep.search.collecting import Failure
from quarterstep.search.goals import LevelGoal, describe
from quarterstep.search.run import Run, describe_mishap
from quarterstep.search.search import Search
from quarterstep.world.replay import Replay


def tell_of_failure(failure: Failure, run: Run) -> None:
    search, standing = failure.search, failure.search.standing
    print(f"A way to {search.goal}: {_outcome(search, run)}")
    if search.tokens_left:
        print(f"At best it had {search.tokens_left}")
    elif search.goal.point and not search.shortening:
        print(f"The nearest place reached was {describe(standing.nearest)}, which is {search.miss:,.0f} away")
    if standing.mishaps:
        count, last = len(standing.mishaps), describe_mishap(standing.mishaps[-1])
        print(f"Routes over the scenery alone were found, but play spoiled all {count}; the last {last}")
    elif search.rehearsal.world.objects and not standing.whole:
        print("This search did not ride, climb or use the level's objects, nor take its warps")
    more = "" if search.shortening or standing.ticks < search.budget(run.budget) else ", with a larger budget,"
    run.say(f"The same command{more} goes on from {failure.checkpoint}")


def line_for(title: str, outcome: Replay | Failure, path: Path, run: Run, *, was_known: bool) -> str:
    if isinstance(outcome, Replay):
        how = "still won" if was_known else "won"
        return printable(f"{title}: {how} in {len(outcome.inputs):,} ticks, by {path}")
    search = outcome.search
    what = f"a way to {search.goal} was " if isinstance(search.goal, LevelGoal) else ""
    nearest = f"{search.miss:,.0f} away" if search.goal.point and not search.shortening else ""
    best = f"; at best {each}" if (each := search.tokens_left or nearest) else ""
    return printable(f"{title}: {what}{_outcome(search, run)}{best}")


def tell_of_all(titles: Sequence[str], won: Collection[str], tried: Collection[str], run: Run) -> None:
    for title in titles:
        if title not in tried:
            print(printable(f"{title}: not yet tried"))
    print(f"Won {len(won)} of {len(titles)} stars")
    if len(won) < len(titles):
        run.say(f"The same command{'' if run.must_stop else ', with a larger budget,'} goes on with the others")


def _outcome(search: Search, run: Run) -> str:
    if search.shortening:
        words = "found, but stopped while it was being shortened"
    else:
        words = "stopped" if run.interrupted else "not found within the budget"
    return f"{words}, after {search.standing.ticks:,} ticks"
