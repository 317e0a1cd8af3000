"""A report as SARIF 2.1.0, from which a CI service or an editor puts each finding on its source line."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.baseline import fingerprint
from quarterstep.check.findings import KINDS, SUMMARIES, Finding, Line, Report
from quarterstep.check.wording import point
from quarterstep.errors import Source

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RELATED = 50  # GitHub refuses a result with over 1,000 locations, and shows far fewer.


def report_sarif(report: Report) -> dict[str, Any]:
    rules = [{"id": kind, "shortDescription": {"text": SUMMARIES[kind]}} for kind in KINDS]
    notices = [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": "Quarterstep", "version": version("quarterstep"), "rules": rules}},
        "automationDetails": {"id": f"quarterstep/{report.level}/"},  # So that one level's run leaves another's alone.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(report, area, finding) for area, finding in report.listed],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(report: Report, area: AreaGeometry, finding: Finding) -> dict[str, Any]:
    """A finding in a mesh has no line, so it is put at the top of the level's own file."""
    first, *others = report.lines(area, finding) or [Line(report.paths.of(Source(str(report.paths.level))), "")]
    place = f" at {point(finding.position)}" if finding.placed else ""
    text = f"Finding {finding.number}, in area {area.index}{place}. {finding.cause} {finding.mend.text}"
    related = [
        {"id": number, "message": _message(line.what)} | _location(line.source)
        for number, line in enumerate(others[:_MOST_RELATED], 1)
    ]
    return {
        "ruleId": finding.kind,
        "ruleIndex": KINDS.index(finding.kind),
        "level": finding.severity,
        "message": _message(text),
        "locations": [_location(first.source)],
        "relatedLocations": related,
        "partialFingerprints": {"quarterstep/v1": fingerprint(area, finding)},
        "suppressions": [{"kind": "external", "justification": "It is in the baseline."}] if finding.known else [],
        "properties": {"number": finding.number, "area": area.index},
    }


def _message(text: str) -> dict[str, str]:
    """Square brackets would make a link, and braces a placeholder."""
    return {"text": text.translate({ord(c): f"\\{c}" for c in "[]"} | {ord(c): 2 * c for c in "{}"})}


def _location(source: Source) -> dict[str, Any]:
    file = Path(source.path)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": max(source.line, 1)}}}
