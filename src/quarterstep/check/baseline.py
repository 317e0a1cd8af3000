"""The baseline: a file of the errors that a level is known to have, so that only new ones fail a check.

An export renumbers triangles and moves their lines, so errors are recognised by their shape and place.
"""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import AreaReport, Finding, Report
from quarterstep.errors import QuarterstepError, Source, instance, integer, triple
from quarterstep.files import read_text, write_atomically
from quarterstep.numeric.vectors import Vec

FORMAT, VERSION = "quarterstep-baseline", 1

_SLACK = 32  # How far an error can shift or grow and still be the same one.
_HINT = "make one with --save-baseline"


class Known(NamedTuple):
    kind: str
    area: int
    low: Vec
    high: Vec
    triangles: frozenset[str]

    def covers(self, other: "Known") -> bool:
        """Whether another error is this one, or a part of it that is left."""
        if (self.kind, self.area) != (other.kind, other.area):
            return False
        margins = np.append(np.subtract(other.low, self.low), np.subtract(self.high, other.high))
        return bool(margins.min() >= -_SLACK and (margins.max() <= _SLACK or self.triangles & other.triangles))


def _known(site: AreaGeometry, finding: Finding) -> Known:
    if finding.kind == "pool-overflow":  # It has no place, so it is known by the limit that it passes.
        return Known(finding.kind, site.area, (0, 0, 0), (0, 0, 0), frozenset())
    shapes = (sorted(np.round(site.corners[index]).astype(int).tolist()) for index in finding.surfaces)
    prints = frozenset(hashlib.sha256(json.dumps(shape).encode()).hexdigest()[:8] for shape in shapes)
    return Known(finding.kind, site.area, finding.low, finding.high, prints)


def save_baseline(report: Report, path: Path, kept: list[Known]) -> None:
    """Write the report's errors, and those of `kept` that are in areas which it does not have."""
    checked = {area.site.area for area in report.areas}
    errors = [_known(site, finding) for site, finding in report.listed if finding.error]
    errors += [error for error in kept if error.area not in checked]
    rows = [
        {
            "kind": error.kind,
            "area": error.area,
            "low": [round(value) for value in error.low],
            "high": [round(value) for value in error.high],
            "triangles": sorted(error.triangles),
        }
        for error in sorted(errors, key=lambda error: (error.area, error.kind, error.low, error.high))
    ]
    lines = ",".join(f"\n  {json.dumps(row)}" for row in rows)  # One to a line, for short diffs.
    write_atomically(path, f'{{"format": "{FORMAT}", "version": {VERSION}, "errors": [{lines}\n]}}\n'.encode())


def read_baseline(path: Path) -> list[Known]:
    where = Source(str(path))
    if not path.exists():
        raise QuarterstepError("there is no such file", where=where, hint=_HINT)
    try:
        saved = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        where = Source(str(path), getattr(error, "lineno", 0))
        raise QuarterstepError("this is not a baseline, since it is not JSON", where=where, hint=_HINT) from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise QuarterstepError("this is not a baseline", where=where, hint=_HINT)
    if saved.get("version") != VERSION:
        message = f"this baseline is of version {saved.get('version')!r:.20}, and only version {VERSION} is known"
        raise QuarterstepError(message, where=where, hint=f"upgrade Quarterstep, or {_HINT}")
    try:
        return [_from_row(instance("an error", row, dict)) for row in instance("errors", saved.get("errors"), list)]
    except QuarterstepError as error:
        raise QuarterstepError(f"this baseline is damaged: {error.message}", where=where, hint=_HINT) from None


def _from_row(row: dict[str, Any]) -> Known:
    return Known(
        instance("kind", row.get("kind"), str),
        integer("area", row.get("area"), -1, 255),
        triple("low", row.get("low")),
        triple("high", row.get("high")),
        frozenset(instance("a triangle", each, str) for each in instance("triangles", row.get("triangles"), list)),
    )


def against(report: Report, baseline: list[Known]) -> Report:
    """The report, with the errors that the baseline has marked as known."""

    def marked(site: AreaGeometry, finding: Finding) -> Finding:
        error = _known(site, finding) if finding.error else None
        return dataclasses.replace(finding, known=bool(error and any(known.covers(error) for known in baseline)))

    areas = [AreaReport(site, [marked(site, finding) for finding in findings]) for site, findings in report.areas]
    return dataclasses.replace(report, areas=areas)
