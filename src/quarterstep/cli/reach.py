"""The `reach` command."""

import os
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.options import Opening, parse_point
from quarterstep.errors import QuarterstepError, Source, integer, number, positive
from quarterstep.files import checked_path, writable_path
from quarterstep.search.goals import DEFAULT_RADIUS, MOST_SEED, PointGoal
from quarterstep.world.replay import companion_of

_MOST_THREADS = 8  # By default. A foray has too little work for more.
_INTERRUPTED = 130


def reach(
    opening: Opening,
    to: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="The point for the feet to get to.")] = None,
    radius: Annotated[
        float | None, typer.Option(metavar="UNITS", help=f"How near to it counts: by default {DEFAULT_RADIUS}.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The replay to write, by default route.json; or a .m64 or .csv. For --all-stars a folder, routes.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same route.")] = 0,
    budget: Annotated[
        float | None,
        typer.Option(metavar="MILLIONS", help="Of ticks to try for each route: by default 30, or 100 on bare scenery."),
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
    star: Annotated[str | None, typer.Option(metavar="NAME", help="Win the star with this title.")] = None,
    all_stars: Annotated[bool, typer.Option("--all-stars", help="Try to win each star, and report on all.")] = False,
) -> None:
    """Search for inputs that take the character to a point, or that win a star, and save the replay.

    Ctrl-C stops it, and the same command resumes it. The exit status is 1 if a way is not found within the budget.
    """
    if [to is not None, star is not None, all_stars].count(True) != 1:
        raise QuarterstepError("reach needs one goal", hint="give --to=X,Y,Z, --star NAME or --all-stars")
    if radius is not None and to is None:
        raise QuarterstepError("--radius is only for --to")
    point = None if to is None else parse_point("--to", to)
    radius = DEFAULT_RADIUS if radius is None else positive("--radius", radius)
    seed = integer("--seed", seed, 0, MOST_SEED)
    threads = min(os.cpu_count() or 1, _MOST_THREADS) if threads is None else integer("--threads", threads, 1, 1024)
    seconds = None if seconds is None else positive("--seconds", seconds)
    budget = None if budget is None else number("--budget", budget, 0)
    if all_stars:
        output = kept = _checked_folder(output or Path("routes"), checkpoint)
    else:
        output = writable_path(output or Path("route.json"))
        kept = _checked_checkpoint(output, checkpoint)

    from quarterstep.search import commands  # Not at the top, since that would slow every other command.
    from quarterstep.search.run import Run

    world = opening.world()
    run, named = Run(budget, seconds, threads, scheduler), checkpoint is not None
    if point is not None:
        succeeded = commands.go_to(world, PointGoal(point, radius, world.area), run, seed, output, kept, named)
    elif star is not None:
        succeeded = commands.win(world, star, run, seed, output, kept, named)
    else:
        succeeded = commands.win_all(world, run, seed, output)
    if not succeeded:
        raise typer.Exit(_INTERRUPTED if run.interrupted else 1)


def _checked_checkpoint(output: Path, checkpoint: Path | None) -> Path:
    kept = writable_path(checkpoint or output.with_suffix(".search"))
    if kept.resolve() in (output.resolve(), (companion_of(output) or output).resolve()):
        raise QuarterstepError("the route and the checkpoint need a file each", where=Source(str(kept)))
    return kept


def _checked_folder(folder: Path, checkpoint: Path | None) -> Path:
    if checkpoint:
        raise QuarterstepError("--all-stars keeps each star's checkpoint beside its route, so it takes no --checkpoint")
    if not checked_path(folder).is_dir() and (folder.exists() or folder.suffix.lower() in (".json", ".m64", ".csv")):
        raise QuarterstepError(
            "--all-stars writes a replay for each star, and so needs a folder", where=Source(str(folder))
        )
    writable_path(folder / "route.json" if folder.is_dir() else folder)
    return folder
