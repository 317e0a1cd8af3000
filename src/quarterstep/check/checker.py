"""Runs every check on an area, or on a whole level."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.classic.ceilings import Exposure, exposed_ceilings
from quarterstep.check.classic.gaps import floor_gaps, lost_faces
from quarterstep.check.classic.layers import low_clearances, shadowed_floors
from quarterstep.check.classic.leaning import leaning_walls
from quarterstep.check.classic.limits import out_of_range, pool_overflows
from quarterstep.check.classic.seams import wall_slits, welded_seams
from quarterstep.check.findings import KINDS, AreaReport, Finding, Report
from quarterstep.check.free.faces import Sheets, flipped, flipped_faces, holes
from quarterstep.check.free.weightless import weightless_ground, weightless_starts
from quarterstep.check.sweeps.surveyor import prepare_sweeps, surveyor_of
from quarterstep.collision.classic.grid import REFERENCE_BOUNDS
from quarterstep.files import project_root
from quarterstep.formats.decomp.dialects import COOP, HACKER, LONE, REFERENCE, dialect_of
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_FORKS = {
    HACKER: "whose own collision fixes remove some of these faults and whose pools are larger",
    COOP: "whose optional collision fixes remove some of these faults and whose pools are larger",
}
_ON_FOOT = 100  # A fault that is no higher above the ground is met without a jump.


def check_level(first: World, *, every_area: bool = True, track: Callable[[list[int]], Iterable[int]] = iter) -> Report:
    """Check the level of a new world, which is used up. `track` goes through the areas' numbers, to show progress."""
    level, dialect = tools.level_of(first), _dialect(Frame(first))
    if level.rules == "classic":
        prepare_sweeps()
    report = Report(level.name, [])
    for index in track(sorted(Frame(first).areas) if every_area else [first.area]):
        world = first if index == first.area else World(level, area=index, act=first.act)
        tools.make_objects_solid(world)
        report.areas.append(check_area(Frame(world)))
    bounds = max((area.site.bounds or 0 for area in report.areas), default=0)
    if bounds and dialect in _FORKS:
        report.warnings.append(f"this is {dialect}, {_FORKS[dialect]}; the check applied the reference's rules")
    elif bounds > REFERENCE_BOUNDS and dialect == LONE and not Frame(first).common.rules.bounds:
        advice = f"use --bounds {REFERENCE_BOUNDS} for the reference's"
        report.warnings.append(f"the bounds were widened to {bounds} to hold this level; {advice}")
    if joined := [name for name in level._link_all() if name != level.name]:
        report.warnings.append(f"the levels that are joined to this one are not checked: {', '.join(joined)}")
    return report


def _dialect(frame: Frame) -> str:
    """Empty for a level that is not from C source."""
    if frame.dialect:
        return frame.dialect
    data = next((piece.read_from for piece in frame.common.pieces if piece.read_from), None)
    return dialect_of(project_root(Path(data.sources[0].path))) if data and data.sources else ""


def _limits_bind(site: AreaGeometry) -> bool:
    """Whether a level is made for the reference's pools. A tree with wider bounds is patched, and has larger ones."""
    dialect = _dialect(site.frame)
    return dialect == LONE or (dialect == REFERENCE and site.bounds == REFERENCE_BOUNDS)


def check_area(frame: Frame) -> AreaReport:
    """Check the area that a world is in, with its objects where they now are."""
    site = AreaGeometry(frame)
    return AreaReport(site, sorted(_free(site) if site.bounds is None else _classic(site), key=_urgency))


def _free(site: AreaGeometry) -> Iterator[Finding]:
    sheets = Sheets(site)
    wrong = flipped(site, sheets)
    yield from weightless_starts(site)
    yield from weightless_ground(site, wrong)
    yield from holes(site, sheets, wrong)
    yield from flipped_faces(site, sheets, wrong)


def _classic(site: AreaGeometry) -> Iterator[Finding]:
    prepare_sweeps()
    surveyor = surveyor_of(site)
    exposure = Exposure(site, surveyor)
    gaps, walls = list(floor_gaps(site, surveyor)), list(leaning_walls(site, exposure))
    leaning = [index for finding in walls for index in finding.surfaces]
    yield from gaps + walls
    yield from lost_faces(site, gaps)
    yield from exposed_ceilings(site, exposure, leaning, gaps)
    yield from shadowed_floors(site, surveyor, leaning)
    for check in (low_clearances, wall_slits, welded_seams):
        yield from check(site, surveyor)
    yield from out_of_range(site)
    yield from pool_overflows(site, _limits_bind(site))


def _urgency(finding: Finding) -> tuple[bool, bool, int, float]:
    size = math.dist(finding.low, finding.high)
    return not finding.error, finding.error and finding.rise > _ON_FOOT, KINDS.index(finding.kind), -size
