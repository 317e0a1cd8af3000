"""The `reach` command."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.options import Opening, parse_point
from quarterstep.errors import QuarterstepError, Source, integer, number, positive, warn
from quarterstep.files import writable_path
from quarterstep.search.explore import Goal
from quarterstep.search.run import Limits, Run, describe, describe_mishap
from quarterstep.search.saving import differences, legacy_search, resume_search
from quarterstep.search.search import Search
from quarterstep.world.frame import Frame
from quarterstep.world.replay import companion_of

_CLASSIC_BUDGET, _FREE_BUDGET = 100, 30  # Millions of ticks. Free rules cost more.
_MOST_THREADS = 8  # By default. A foray has too little work for more.
_INTERRUPTED = 130


def reach(
    opening: Opening,
    to: Annotated[str, typer.Option(metavar="X,Y,Z", help="The point for the feet to get to.")],
    radius: Annotated[float, typer.Option(metavar="UNITS", help="How near to it counts.")] = 80,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The replay to write; or a .m64 or .csv.")
    ] = Path("route.json"),
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same route.")] = 0,
    budget: Annotated[
        float | None,
        typer.Option(
            metavar="MILLIONS",
            help=f"Of ticks to try: by default {_CLASSIC_BUDGET}, or {_FREE_BUDGET} under free rules.",
        ),
    ] = None,
    seconds: Annotated[float | None, typer.Option(metavar="N", help="Also stop after this long.")] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where a stopped search is kept, and resumed from. By default OUTPUT, as .search."
        ),
    ] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="They do not change the result.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Search on this Dask cluster.")] = None,
) -> None:
    """Search for inputs that take the character to a point, and save the replay.

    Ctrl-C stops it, and the same command resumes it. The exit status is 1 if no way is found within the budget.
    """
    goal, seed = Goal(parse_point("--to", to), positive("--radius", radius)), integer("--seed", seed, 0, 2**63 - 1)
    threads = min(os.cpu_count() or 1, _MOST_THREADS) if threads is None else integer("--threads", threads, 1, 1024)
    seconds = None if seconds is None else positive("--seconds", seconds)
    budget = None if budget is None else number("--budget", budget, 0)
    writable_path(output)
    kept = writable_path(checkpoint or output.with_suffix(".search"))
    if kept.resolve() in (output.resolve(), (companion_of(output) or output).resolve()):
        raise QuarterstepError("the route and the checkpoint need a file each", where=Source(str(kept)))

    world = opening.world()
    if budget is None:
        budget = _CLASSIC_BUDGET if Frame(world).baked.rules.classic else _FREE_BUDGET
    search = Search(world, goal, seed)
    if kept.exists():
        search = legacy_search(search, kept) or search
    run = Run(search, kept, resumed=_resume(search, kept, named=checkpoint is not None))
    limits = Limits(round(budget * 1e6), seconds)
    run.run(limits, threads, scheduler)
    if search.route is None:
        _report_failure(search, kept, limits, interrupted=run.interrupted)
        raise typer.Exit(_INTERRUPTED if run.interrupted else 1)
    search.route.save(output)
    run.forget()
    print(f"Reached {describe(search.rehearsal.world.player.position)} in {len(search.route.inputs):,} ticks")
    print(f"Wrote {' and '.join(map(str, filter(None, (output, companion_of(output)))))}", file=sys.stderr)


def _resume(search: Search, path: Path, *, named: bool) -> bool:
    """Go on from a checkpoint, if there is one. One of another search is an error only if the user named it."""
    if not path.exists():
        return False
    if not named and (different := differences(search, path)):
        warn(f"{path} is a search with another {different}, so a new one takes its place")
        return False
    resume_search(search, path)
    print(f"Resuming {path} after {search.standing.ticks:,} ticks", file=sys.stderr)
    return True


def _report_failure(search: Search, kept: Path, limits: Limits, *, interrupted: bool) -> None:
    standing = search.standing
    outcome = "stopped" if interrupted else "not found within the budget"
    print(f"A way to {describe(search.goal.point)}: {outcome}, after {standing.ticks:,} ticks")
    print(f"The nearest place reached was {describe(standing.nearest)}, which is {search.miss:,.0f} away")
    if standing.mishaps:
        count, last = len(standing.mishaps), describe_mishap(standing.mishaps[-1])
        print(f"Routes over the scenery alone were found, but play spoiled all {count}; the last {last}")
    elif search.rehearsal.world.objects:
        print("The search does not ride, climb or use the level's objects, nor take its warps")
    more = "" if standing.ticks < limits.ticks else ", with a larger budget,"
    print(f"The same command{more} goes on from {kept}", file=sys.stderr)
