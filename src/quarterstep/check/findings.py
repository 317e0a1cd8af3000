"""What a check gives: findings, each with a cause and a mend."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from quarterstep.numeric.vectors import Vec

if TYPE_CHECKING:
    from quarterstep.check.area_geometry import AreaGeometry

# Each kind and its colour, in the order in which equally pressing findings are listed.
COLORS = {
    "pool-overflow": "#d0d7e2",
    "out-of-range": "#ff9466",
    "floor-gap": "#ff6b6b",
    "exposed-ceiling": "#ffb020",
    "shadowed-floor": "#c792ff",
    "leaning-wall": "#ff8ad8",
    "wall-seam": "#4dd8ff",
    "low-clearance": "#e8e46a",
    "no-gravity": "#c792ff",
    "hole": "#ff6b6b",
    "flipped-face": "#ffb020",
}
KINDS = tuple(COLORS)


class Move(NamedTuple):
    """Move a vertex of the model that has this surface, in every triangle that uses it."""

    surface: int
    start: Vec
    end: Vec


class Replace(NamedTuple):
    """Put these triangles where the surface was."""

    surface: int
    triangles: tuple[tuple[Vec, ...], ...]


class Mend(NamedTuple):
    """What to do, in words and, where it can be worked out, as edits in the coordinates of the model."""

    text: str
    edits: tuple[Move | Replace, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: str
    error: bool
    position: Vec  # A point at which the fault shows.
    surfaces: tuple[int, ...]  # Those most to blame come first.
    low: Vec
    high: Vec
    size: str
    cause: str
    mend: Mend
    rise: float = 0  # How far above the ground one must be to meet it.
    marks: tuple[Vec, ...] = ()  # More points at which it shows.
    hatching: tuple[tuple[int, ...], ...] = ()  # Some of its runs of columns, each as a first and last x, and z.
    known: bool = False  # Whether the baseline has it.

    @property
    def severity(self) -> str:
        return "error" if self.error else "note"

    @property
    def fails(self) -> bool:
        return self.error and not self.known


class AreaReport(NamedTuple):
    geometry: "AreaGeometry"
    findings: list[Finding]  # The most pressing first.


@dataclass
class Report:
    level: str
    areas: list[AreaReport]
    warnings: list[str] = field(default_factory=list)

    @property
    def listed(self) -> list[tuple["AreaGeometry", Finding]]:
        """All the findings: new errors, then known ones, then notes."""
        found = [(area.geometry, finding) for area in self.areas for finding in area.findings]
        return sorted(found, key=lambda each: (not each[1].error, each[1].known))

    @property
    def fails(self) -> bool:
        return any(finding.fails for _, finding in self.listed)
