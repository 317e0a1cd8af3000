"""A report as plain data, for `--json` and for the page."""

from typing import Any

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import Finding, Move, Replace, Report


def report_data(report: Report) -> dict[str, Any]:
    return {
        "level": report.level,
        "areas": [
            {"area": area.index, "rules": area.rules, "bounds": area.bounds, "triangles": len(area.corners)}
            for area, _ in report.areas
        ],
        "warnings": report.warnings,
        "findings": [_finding(report, area, finding) for area, finding in report.listed],
    }


def _finding(report: Report, area: AreaGeometry, finding: Finding) -> dict[str, Any]:
    return {
        "number": finding.number,
        "kind": finding.kind,
        "severity": finding.severity,
        "area": area.index,
        "position": finding.position,
        "surfaces": finding.surfaces,
        "known": finding.known,
        "size": finding.size,
        "low": finding.low,
        "high": finding.high,
        "cause": finding.cause,
        "mend": finding.mend.text,
        "edits": [_edit(edit) for edit in finding.mend.edits],
        "sources": [_source(report, area, surface) for surface in finding.surfaces],
        "lines": [{"file": file, "line": line, "what": what} for (file, line), what in report.lines(area, finding)],
        "marks": finding.marks,
    }


def _edit(edit: Move | Replace) -> dict[str, Any]:
    if isinstance(edit, Move):
        return {"surface": edit.surface, "move": edit.start, "to": edit.end}
    return {"surface": edit.surface, "replace_with": edit.triangles}


def _source(report: Report, area: AreaGeometry, surface: int) -> dict[str, Any]:
    source = area.source(surface)
    file, line = report.paths.of(source) if source else (None, None)
    return {"surface": surface, "file": file, "line": line, "object": area.model(surface).owner or None}
