"""What a check gives: findings, each with a cause and a mend."""

import itertools
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from quarterstep.check.paths import ProjectPaths
from quarterstep.errors import Source
from quarterstep.numeric.vectors import Vec

if TYPE_CHECKING:
    from quarterstep.check.area_geometry import AreaGeometry

# Each kind and its colour, in the order in which equally pressing findings are listed.
COLORS = {
    "missing-segment": "#8fb4ff",
    "broken-warp": "#5ee6c0",
    "bad-start": "#ffd9a0",
    "pool-overflow": "#d0d7e2",
    "out-of-range": "#ff9466",
    "degenerate-triangle": "#f2b5d4",
    "bottomless-water": "#6f9bff",
    "drawn-not-solid": "#a8e05f",
    "floor-gap": "#ff6b6b",
    "exposed-ceiling": "#ffb020",
    "shadowed-floor": "#c792ff",
    "leaning-wall": "#ff8ad8",
    "wall-seam": "#4dd8ff",
    "wall-corner": "#9fd8cb",
    "low-clearance": "#e8e46a",
    "no-gravity": "#c792ff",
    "hole": "#ff6b6b",
    "flipped-face": "#ffb020",
}
KINDS = tuple(COLORS)
SUMMARIES = {
    "missing-segment": "A model or a behaviour is used while its data is not loaded",
    "broken-warp": "A warp, a death or a star has nowhere to lead",
    "bad-start": "The character arrives over nothing, over a death plane or inside a solid",
    "pool-overflow": "An area needs more room than its engine has",
    "out-of-range": "Collision lies where the engine cannot find it",
    "degenerate-triangle": "A triangle with no area, which HackerSM64 does not drop",
    "bottomless-water": "A water surface with no bottom floods what lies under it",
    "drawn-not-solid": "What is drawn does not match the collision",
    "floor-gap": "A crack or a hole in the ground",
    "exposed-ceiling": "A ceiling with no floor over it makes an invisible wall",
    "shadowed-floor": "A lower floor is found in the place of a higher one",
    "leaning-wall": "A wall leans enough to count as a floor or a ceiling",
    "wall-seam": "A slit between walls",
    "wall-corner": "A corner at which HackerSM64 misses a wall or a ledge",
    "low-clearance": "Too little headroom to pass",
    "no-gravity": "A place that no gravity reaches",
    "hole": "An opening in a mesh",
    "flipped-face": "Faces that are wound the wrong way",
}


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


class Line(NamedTuple):
    """A line of the source, and what on it has to do with a finding."""

    source: Source
    what: str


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
    lines: tuple[Line, ...] = ()  # Those to blame that are not a surface's. They come before the surfaces' own.
    drawn: tuple[tuple[Vec, ...], ...] = ()  # The triangles of the scenery that it is about.
    subject: str = ""  # What a baseline knows it by, if not by its place and shape: such as `node 0x0B`.
    placed: bool = True  # False if it has no place of its own, and its position is only the area's start.
    known: bool = False  # Whether the baseline has it.
    number: int = 0  # In its report, from 1.

    @property
    def severity(self) -> str:
        return "error" if self.error else "note"

    @property
    def fails(self) -> bool:
        return self.error and not self.known


def at_point(kind: str, subject: str, position: Vec, cause: str, mend: Mend) -> Finding:
    """An error that has no shape. Its subject stands in for its size."""
    return Finding(
        kind=kind,
        error=True,
        surfaces=(),
        size=subject,
        subject=subject,
        cause=cause,
        mend=mend,
        position=position,
        low=position,
        high=position,
    )


class AreaReport(NamedTuple):
    geometry: "AreaGeometry"
    findings: list[Finding]  # The most pressing first.


@dataclass
class Report:
    level: str
    areas: list[AreaReport]
    paths: ProjectPaths
    warnings: list[str] = field(default_factory=list)

    @property
    def listed(self) -> list[tuple["AreaGeometry", Finding]]:
        """All the findings: new errors, then known ones, then notes."""
        found = [(area.geometry, finding) for area in self.areas for finding in area.findings]
        return sorted(found, key=lambda each: (not each[1].error, each[1].known))

    @property
    def fails(self) -> bool:
        return any(finding.fails for _, finding in self.listed)

    def lines(self, area: "AreaGeometry", finding: Finding) -> list[Line]:
        """All of a finding's source lines, those most to blame first."""
        sources = ((area.source(surface), surface) for surface in finding.surfaces)
        surfaces = [Line(source, area.owned_name(surface)) for source, surface in sources if source]
        return [Line(self.paths.of(source), what) for source, what in (*finding.lines, *surfaces)]


def numbered(areas: list[AreaReport]) -> list[AreaReport]:
    """Number the errors of all the areas, and then the notes. No baseline changes that."""
    error_count = sum(finding.error for area in areas for finding in area.findings)
    numbers = {True: itertools.count(1), False: itertools.count(error_count + 1)}
    return [
        AreaReport(geometry, [replace(finding, number=next(numbers[bool(finding.error)])) for finding in findings])
        for geometry, findings in areas
    ]
