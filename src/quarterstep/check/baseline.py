"""The baseline: a file of the errors that a level is known to have, so that only new ones fail a check.

An export renumbers triangles and moves their lines, so errors are recognised by their shape and place.
"""

import collections
import dataclasses
import hashlib
import itertools
import json
import operator
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import AreaReport, Finding, Report
from quarterstep.envelope import Content, FileKind, convert
from quarterstep.errors import LARGEST, QuarterstepError, Source

_SLACK = 32  # How far an error can shift or grow and still be the same one.
_HINT = "make one with --save-baseline"

Coordinate = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]


class Known(Struct, frozen=True):
    """An error, as a baseline keeps it: the box round it, and a hash of each of its triangles; or its subject."""

    kind: str
    area: Annotated[int, Meta(ge=-1, le=255)]
    low: tuple[Coordinate, Coordinate, Coordinate]
    high: tuple[Coordinate, Coordinate, Coordinate]
    triangles: frozenset[str]
    subject: str = ""

    def covers(self, other: "Known") -> bool:
        """Whether another error is this one, or a part of it that is left."""
        if (self.kind, self.area, self.subject) != (other.kind, other.area, other.subject):
            return False
        margins = [*map(operator.sub, other.low, self.low), *map(operator.sub, self.high, other.high)]
        return min(margins) >= -_SLACK and (max(margins) <= _SLACK or not self.triangles.isdisjoint(other.triangles))


class _Index:
    """Finds the few known errors that could cover another: those that start near it, or share a triangle with it."""

    def __init__(self, baseline: list[Known]) -> None:
        self._by_cell: dict[tuple[int, ...], list[Known]] = collections.defaultdict(list)
        self._by_triangle: dict[str, list[Known]] = collections.defaultdict(list)
        for known in baseline:
            self._by_cell[tuple(map(_cell, known.low))].append(known)
            for triangle in known.triangles:
                self._by_triangle[triangle].append(known)

    def covers(self, error: Known) -> bool:
        cells = itertools.product(*(range(_cell(at - _SLACK), _cell(at + _SLACK) + 1) for at in error.low))
        near = (known for cell in cells for known in self._by_cell.get(cell, ()))
        sharing = (known for triangle in error.triangles for known in self._by_triangle.get(triangle, ()))
        return any(known.covers(error) for known in itertools.chain(near, sharing))


def _cell(coordinate: float) -> int:
    return int(coordinate // (2 * _SLACK))


class _SavedBaseline(Struct):
    errors: list[Known]


def _one_error_a_line(document: Content) -> str:
    """A layout that keeps diffs short."""
    lines = ",".join(f"\n  {json.dumps(row)}" for row in document["errors"])
    return json.dumps(document | {"errors": []}).replace("[]", f"[{lines}\n]")


_FILE = FileKind("baseline", layout=_one_error_a_line, format="quarterstep-baseline", hint=_HINT)


def _known(area: AreaGeometry, finding: Finding) -> Known:
    if finding.subject or finding.kind == "pool-overflow":  # It is the same error wherever it shows.
        return Known(finding.kind, area.index, (0, 0, 0), (0, 0, 0), frozenset(), finding.subject)
    triangles = finding.drawn or area.corners[list(finding.surfaces)]
    prints = frozenset(_hash(sorted(np.round(corners).astype(int).tolist()))[:8] for corners in triangles)
    return Known(finding.kind, area.index, finding.low, finding.high, prints)


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def fingerprint(area: AreaGeometry, finding: Finding) -> str:
    """What stays the same for a finding when its lines move and its triangles are renumbered."""
    return _hash(_row(_known(area, finding)))[:32]


def _row(error: Known) -> dict[str, object]:
    return {
        "kind": error.kind,
        "area": error.area,
        "low": [round(value) for value in error.low],
        "high": [round(value) for value in error.high],
        "triangles": sorted(error.triangles),
    } | ({"subject": error.subject} if error.subject else {})


def save_baseline(report: Report, path: Path, kept: list[Known]) -> None:
    """Write the report's errors, and those of `kept` that are in areas which it does not have."""
    checked = {area.geometry.index for area in report.areas}
    errors = [_known(area, finding) for area, finding in report.listed if finding.error]
    errors += [error for error in kept if error.area not in checked]
    errors.sort(key=lambda error: (error.area, error.kind, error.low, error.high, error.subject))
    _FILE.save(path, {"errors": list(map(_row, errors))})


def read_baseline(path: Path) -> list[Known]:
    if not path.exists():
        raise QuarterstepError("there is no such file", where=Source(str(path)), hint=_HINT)
    return _FILE.load(path, lambda document: convert(document.content, _SavedBaseline).errors)


def against(report: Report, baseline: list[Known]) -> Report:
    """The report, with the errors that the baseline has marked as known."""
    index = _Index(baseline)

    def marked(area: AreaGeometry, finding: Finding) -> Finding:
        return dataclasses.replace(finding, known=bool(finding.error) and index.covers(_known(area, finding)))

    areas = [AreaReport(area, [marked(area, finding) for finding in findings]) for area, findings in report.areas]
    return dataclasses.replace(report, areas=areas)
