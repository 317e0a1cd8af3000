"""Runs every check on an area, or on a whole level."""

import math
from collections.abc import Callable, Iterable, Iterator

from quarterstep.check.classic.ceilings import Exposure, exposed_ceilings
from quarterstep.check.classic.gaps import floor_gaps
from quarterstep.check.classic.layers import low_clearances, shadowed_floors
from quarterstep.check.classic.leaning import leaning_walls
from quarterstep.check.classic.limits import out_of_range, pool_overflows
from quarterstep.check.classic.seams import wall_slits, welded_seams
from quarterstep.check.findings import KINDS, AreaReport, Finding, Report
from quarterstep.check.free.faces import Sheets, flipped, flipped_faces, holes
from quarterstep.check.free.weightless import weightless_ground, weightless_starts
from quarterstep.check.site import Site
from quarterstep.check.sweeps.surveyor import prepare_sweeps, surveyor_of
from quarterstep.level.level import Level
from quarterstep.world.world import World

_ON_FOOT = 100  # A fault that is no higher above the ground is met without a jump.


def check_level(
    level: Level, *, area: int | None = None, act: int = 1, track: Callable[[list[int]], Iterable[int]] = iter
) -> Report:
    """Check one area, or all. `track` is given the areas' numbers to go through, so that it can show progress."""
    first = World(level, area=area, act=act)
    if level.rules == "classic":
        prepare_sweeps()
    report = Report(level.name, [])
    for index in track(sorted(first._director.definitions.areas) if area is None else [area]):
        report.areas.append(check_area(first if index == first.area else World(level, area=index, act=act)))
    return report


def check_area(world: World, *, limits_bind: bool = True) -> AreaReport:
    """Check the area that a world is in, with its objects where they now are."""
    site = Site(world)
    return AreaReport(site, sorted(_free(site) if site.bounds is None else _classic(site, limits_bind), key=_urgency))


def _free(site: Site) -> Iterator[Finding]:
    sheets = Sheets(site)
    wrong = flipped(site, sheets)
    yield from weightless_starts(site)
    yield from weightless_ground(site, wrong)
    yield from holes(site, sheets, wrong)
    yield from flipped_faces(site, wrong)


def _classic(site: Site, limits_bind: bool) -> Iterator[Finding]:
    prepare_sweeps()
    surveyor = surveyor_of(site)
    exposure = Exposure(site, surveyor)
    causes = [*floor_gaps(site, surveyor), *leaning_walls(site, exposure)]
    yield from causes
    yield from exposed_ceilings(site, exposure, causes)
    for check in (shadowed_floors, low_clearances, wall_slits, welded_seams):
        yield from check(site, surveyor)
    yield from out_of_range(site)
    yield from pool_overflows(site, limits_bind)


def _urgency(finding: Finding) -> tuple[bool, bool, int, float]:
    size = math.dist(finding.low, finding.high)
    return not finding.error, finding.error and finding.rise > _ON_FOOT, KINDS.index(finding.kind), -size
