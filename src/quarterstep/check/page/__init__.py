"""A report as one web page, with a map, that needs no other file."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.data import report_data
from quarterstep.check.findings import COLORS, Report
from quarterstep.check.table import rules_of
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.surface_types import Trait

_FOLDER = Path(__file__).parent
_SCRIPTS = "common", "list", "map", "pins", "main"  # In the order in which they run.


def report_page(report: Report) -> str:
    """The level's names reach the page only as JSON, and its script sets them only as text."""
    data = report_data(report)
    data["colors"] = COLORS
    for entry, (area, _) in zip(data["areas"], report.areas, strict=True):
        entry |= _map(area)
    for row, (_, finding) in zip(data["findings"], report.listed, strict=True):
        row["hatching"] = finding.hatching
        row["placed"] = finding.placed
        row["drawn"] = np.round(finding.drawn).astype(np.int64).tolist()
    page, style = ((_FOLDER / f"report.{kind}").read_text("utf-8") for kind in ("html", "css"))
    script = "\n".join((_FOLDER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return Template(page).substitute(
        title=html.escape(report.level),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _map(area: AreaGeometry) -> dict[str, Any]:
    """Nine numbers for each triangle, and a letter for how it is drawn."""
    floors = area.real & (area.kinds == Kind.FLOOR)
    cases = {
        "p": floors & (area.traits & Trait.FALL_OUT != 0),
        "l": floors & (area.traits & Trait.BURNS != 0),
        "o": floors & (area.owners > 0),
        "f": floors,
        "w": area.real & (area.kinds == Kind.WALL),
    }
    return {
        "rules": rules_of(area),
        "corners": np.round(area.corners).astype(np.int64).reshape(-1).tolist(),
        "looks": "".join(np.select(list(cases.values()), list(cases), "-").tolist()),
        "start": area.frame.player.position,
    }
