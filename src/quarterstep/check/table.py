"""A report as the terminal shows it."""

import collections
import itertools
import textwrap
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import Finding, Report
from quarterstep.check.wording import counted, point, some
from quarterstep.errors import printable

_SHOWN = 20  # Findings for an area, unless all are asked for.
_LONGEST_MEND = 400  # Characters, likewise.
_MOST_FILES = 3
_MOST_LINES = 4  # Of each file.
_INDENT = " " * 6
_LEAST_WIDTH = 30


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
        groups = _by_mend([finding for finding in findings if everything or finding.fails])
        shown = groups if everything else groups[:_SHOWN]
        for group in shown:
            lines = _entry(report, area, group, console.width, everything=everything)
            console.print(Text("\n").join([Text(), *lines]), soft_wrap=True)  # A path is never broken.
        if shown:
            console.print()
        hidden += len(findings) - sum(map(len, shown))
        console.print(plain(_tally(findings)), end="\n\n")
    if len(report.areas) > 1:
        console.print(plain(f"In all: {_tally([finding for _, finding in report.listed])}", "bold"))
    if hidden:
        console.print(plain(f"--all lists the other {hidden:,}, and --html FILE puts them on a map.", "dim"))


def _by_mend(findings: list[Finding]) -> list[list[Finding]]:
    """One group for the errors that the same edits mend, such as those of every copy of an object."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        shares = finding.mend.edits and finding.error
        groups.setdefault((finding.mend.text, finding.fails) if shares else finding.number, []).append(finding)
    return list(groups.values())


def _entry(report: Report, area: AreaGeometry, group: list[Finding], width: int, *, everything: bool) -> Iterator[Text]:
    def paragraph(text: str, style: str = "") -> Iterator[Text]:
        lines = textwrap.wrap(text, max(width - len(_INDENT), _LEAST_WIDTH), break_on_hyphens=False)
        return (plain(_INDENT + line, style) for line in lines)

    first, *others = group
    yield _heading(first)
    yield from paragraph(first.cause)
    mend = first.mend.text
    if not everything:
        mend = textwrap.shorten(mend, _LONGEST_MEND, placeholder=" ... (--all gives the rest)")
    yield from paragraph(mend, "green")
    if others:
        names = [f"#{other.number} {other.kind} at {point(other.position)}" for other in others]
        yield from paragraph(f"That also mends: {some(names, len(names) if everything else 2)}.")
    yield from (plain(_INDENT + place, "dim") for place in _places(report, area, first))


def _heading(finding: Finding) -> Text:
    status = "known error" if finding.known else finding.severity
    place = f"at {point(finding.position)}, {finding.size}" if finding.placed else finding.size
    parts = (
        plain(f"#{finding.number}".ljust(len(_INDENT) - 2), "bold"),
        plain(finding.kind, "bold"),
        plain(status, "red" if finding.fails else "dim"),
        plain(place),
    )
    return Text("  ").join(parts)


def _places(report: Report, area: AreaGeometry, finding: Finding) -> Iterator[str]:
    """A line for each of the first files, with its first lines; and one for the triangles that have no file."""
    files: dict[str, list[str]] = {}
    for source in dict.fromkeys(line.source for line in report.lines(area, finding)):
        files.setdefault(source.path, []).append(str(source.line))
    for path, numbers in itertools.islice(files.items(), _MOST_FILES):
        yield f"{path}:{some(numbers, _MOST_LINES, ', ')}"
    if unwritten := [area.owned_name(surface) for surface in finding.surfaces if not area.source(surface)]:
        yield some(unwritten, _MOST_LINES, ", ")


def _tally(findings: list[Finding]) -> str:
    kinds = collections.Counter(finding.kind for finding in findings if finding.fails)
    known, notes = sum(finding.known for finding in findings), sum(not finding.error for finding in findings)
    noun = "new error" if known else "error"
    errors = f"{counted(kinds.total(), noun)} ({', '.join(f'{n} {kind}' for kind, n in kinds.items())})"
    parts = [errors if kinds else f"No {noun}s", *([f"{known:,} in the baseline"] if known else [])]
    return f"{', '.join([*parts, counted(notes, 'note')])}."
