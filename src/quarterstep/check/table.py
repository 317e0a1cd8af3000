"""A report as a table for the terminal."""

import collections

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import Finding, Report
from quarterstep.check.wording import counted, point, some
from quarterstep.errors import printable

_SHOWN = 20  # Rows for an area, unless all are asked for.


def plain(text: str, style: str = "") -> Text:
    """Text that may hold a level's own names, which must not act as markup or as a terminal's commands."""
    return Text(printable(text), style)


def rules_of(area: AreaGeometry) -> str:
    return f"{area.rules} rules" + (f", bounds ±{area.bounds}" if area.bounds else "")


def print_report(report: Report, console: Console, *, everything: bool) -> None:
    hidden = 0
    for area, findings in report.areas:
        title = f"{report.level}, area {area.index}: {counted(len(area.corners), 'triangle')}, {rules_of(area)}"
        console.print(plain(title, "bold"))
        rows = _by_mend([finding for finding in findings if everything or finding.fails])
        shown = rows if everything else rows[:_SHOWN]
        if shown:
            console.print(_table(area, shown))
        hidden += len(findings) - sum(map(len, shown))
        console.print(plain(_tally(findings)), end="\n\n")
    if len(report.areas) > 1:
        console.print(plain(f"In all: {_tally([finding for _, finding in report.listed])}", "bold"))
    if hidden:
        console.print(plain(f"--all lists the other {hidden:,}, and --html FILE puts them on a map.", "dim"))


def _by_mend(findings: list[Finding]) -> list[list[Finding]]:
    """One row for the errors that the same edits mend, such as those of every copy of an object."""
    rows: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        rows.setdefault(
            (finding.mend.text, finding.fails) if finding.mend.edits and finding.error else number, []
        ).append(finding)
    return list(rows.values())


def _table(area: AreaGeometry, rows: list[list[Finding]]) -> Table:
    table = Table("Fault", "Place", "Cause and mend", box=box.HORIZONTALS, show_lines=True, pad_edge=False)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    table.columns[2].overflow = "fold"
    for first, *others in rows:
        status = "known error" if first.known else first.severity
        fault = Text("\n").join([plain(first.kind, "bold"), plain(status, "red" if first.fails else "dim")])
        place = plain(f"{point(first.position)}\n{first.size}")
        lines = [plain(first.cause), plain(first.mend.text, "green")]
        if others:
            lines.append(plain(f"That also mends: {some([f'{f.kind} at {point(f.position)}' for f in others], 2)}."))
        if first.surfaces:
            lines.append(plain(_places(area, first), "dim"))
        table.add_row(fault, place, Text("\n").join(lines))
    return table


def _places(area: AreaGeometry, finding: Finding) -> str:
    """The first triangles, each file named once."""
    parts, last = [], None
    for surface in finding.surfaces:
        source, owner = area.source(surface), area.model(surface).owner
        if source:
            parts.append(str(source.line) if source.path == last else str(source))
            last = source.path
        else:
            parts.append(f"triangle {surface}" + (f" of {owner}" if owner else ""))
    return some(parts, 4, ", ")


def _tally(findings: list[Finding]) -> str:
    kinds = collections.Counter(finding.kind for finding in findings if finding.fails)
    known, notes = sum(finding.known for finding in findings), sum(not finding.error for finding in findings)
    noun = "new error" if known else "error"
    errors = f"{counted(kinds.total(), noun)} ({', '.join(f'{n} {kind}' for kind, n in kinds.items())})"
    parts = [errors if kinds else f"No {noun}s", *([f"{known:,} in the baseline"] if known else [])]
    return f"{', '.join([*parts, counted(notes, 'note')])}."
