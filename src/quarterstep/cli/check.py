"""The `check` command."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.options import Opening
from quarterstep.errors import warn
from quarterstep.files import checked_path, writable_path, write_atomically
from quarterstep.numeric.kernels import expecting
from quarterstep.world.compiling import FOR_MAKING

_PIPED_WIDTH = 120


def check(
    opening: Opening,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON, not as text.")] = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with a map of the findings.")] = None,
    sarif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the findings as SARIF, for CI.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every error and note, with its whole mend.")] = False,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Fail only on errors that it lacks.")] = None,
    save_baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Accept today's errors.")] = None,
) -> None:
    """Find invisible walls, broken warps and other faults of a level, and say how to mend them.

    The exit status is 1 if there is an error, and 0 if there are only notes.
    """
    from rich.console import Console

    from quarterstep.check import baseline as baselines
    from quarterstep.check.checker import check_level
    from quarterstep.check.data import report_data
    from quarterstep.check.page import report_page
    from quarterstep.check.paths import ProjectPaths
    from quarterstep.check.sarif import report_sarif
    from quarterstep.check.sweeps.surveyor import SWEEPS
    from quarterstep.check.table import print_report

    for output in filter(None, (html, sarif, save_baseline)):
        writable_path(output)
    known = baselines.read_baseline(checked_path(baseline)) if baseline else []
    earlier = baselines.read_baseline(save_baseline) if save_baseline and save_baseline.exists() else []
    paths = ProjectPaths(checked_path(opening.level))
    with paths.shortening_warnings(), expecting(*FOR_MAKING, *SWEEPS):
        report = check_level(opening.world(), paths=paths, every_area=opening.area is None, track=_track)
    for warning in report.warnings:
        warn(warning)
    if save_baseline:
        baselines.save_baseline(report, save_baseline, earlier if opening.area is not None else [])
        known = baselines.read_baseline(save_baseline)
        print(f"Wrote {save_baseline}", file=sys.stderr)
    report = baselines.against(report, known)
    if html:
        write_atomically(html, report_page(report).encode(errors="replace"))
        print(f"Wrote {html}", file=sys.stderr)
    if sarif:
        write_atomically(sarif, json.dumps(report_sarif(report), indent=1).encode())
        print(f"Wrote {sarif}", file=sys.stderr)
    if as_json:
        print(json.dumps(report_data(report)), flush=True)
    else:
        print_report(report, Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH), everything=everything)
    raise typer.Exit(int(report.fails))


def _track(areas: list[int]) -> Iterable[int]:
    """Shows progress as a bar on a terminal, and as a line for each area elsewhere."""
    from rich.console import Console
    from rich.progress import track

    terminal = sys.stderr.isatty()
    for index in track(areas, "Checking", console=Console(stderr=True), transient=True) if terminal else areas:
        if not terminal:
            print(f"Checking area {index}", file=sys.stderr)
        yield index
