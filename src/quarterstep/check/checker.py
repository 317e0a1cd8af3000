"""Runs every check on an area, or on a whole level."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.classic.ceilings import Exposure, exposed_ceilings, flipped_ground
from quarterstep.check.classic.gaps import floor_gaps, lost_faces
from quarterstep.check.classic.hacker import bottomless_water, degenerate_triangles, wall_corners, walls_at_the_bounds
from quarterstep.check.classic.layers import low_clearances, shadowed_floors
from quarterstep.check.classic.leaning import leaning_walls
from quarterstep.check.classic.limits import out_of_range, pool_overflows
from quarterstep.check.classic.seams import wall_slits, welded_seams
from quarterstep.check.drawn.compare import drawn_not_solid
from quarterstep.check.findings import KINDS, AreaReport, Finding, Report, numbered
from quarterstep.check.free.faces import Sheets, flipped, flipped_faces, holes
from quarterstep.check.free.weightless import weightless_ground, weightless_starts
from quarterstep.check.paths import ProjectPaths
from quarterstep.check.scripts.checks import ScriptChecks
from quarterstep.check.sweeps.surveyor import prepare_sweeps, surveyor_of
from quarterstep.collision.classic.grid import REFERENCE_BOUNDS
from quarterstep.collision.rules import Family, Rules, Switch
from quarterstep.files import project_root
from quarterstep.formats.decomp.dialects import COOP, HACKER, LONE, REFERENCE, dialect_of
from quarterstep.level.area import draft_of
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_FORKS = {HACKER: Family.HACKER, COOP: Family.COOP}
_ON_FOOT = 100  # A fault that is no higher above the ground is met without a jump.


def check_level(
    first: World,
    *,
    paths: ProjectPaths | None = None,
    every_area: bool = True,
    track: Callable[[list[int]], Iterable[int]] = iter,
) -> Report:
    """Check the level of a new world, which is used up. `track` goes through the areas' numbers, to show progress."""
    level, dialect = tools.level_of(first), _dialect(Frame(first))
    if level.rules != "free":
        prepare_sweeps()
    report = Report(level.name, [], paths or ProjectPaths(Path(level.name)))
    scripts = ScriptChecks(draft_of(level), first.act)
    for index in track(sorted(Frame(first).areas) if every_area else [first.area]):
        world = first if index == first.area else World(level, area=index, act=first.act)
        tools.make_objects_solid(world)
        area, findings = check_area(Frame(world))
        report.areas.append(AreaReport(area, sorted([*scripts.findings(area), *findings], key=_urgency)))
    report.areas = numbered(report.areas)
    report.warnings += scripts.warnings()
    bounds = max((area.geometry.bounds or 0 for area in report.areas), default=0)
    if bounds and dialect in _FORKS and level.rules != _FORKS[dialect]:
        report.warnings.append(f"this is {dialect}, but the check applied {level.rules} rules, as it was asked to")
    elif bounds > REFERENCE_BOUNDS and dialect == LONE and Frame(first).common.rules == Rules(Family.CLASSIC):
        advice = f"use --bounds {REFERENCE_BOUNDS} for the reference's"
        report.warnings.append(f"the bounds were widened to {bounds} to hold this level; {advice}")
    if joined := [name for name in draft_of(level).link_all() if name != level.name]:
        report.warnings.append(f"the levels that are joined to this one are not checked: {', '.join(joined)}")
    return report


def _dialect(frame: Frame) -> str:
    """Empty for a level that is not from C source."""
    if frame.dialect:
        return frame.dialect
    data = next((piece.read_from for piece in frame.common.pieces if piece.read_from), None)
    return dialect_of(project_root(Path(data.sources[0].path))) if data and data.sources else ""


def _limits_bind(area: AreaGeometry) -> bool:
    """Whether a level is made for the pools of its rules' engine. The reference with wider bounds has larger ones."""
    dialect, family = _dialect(area.frame), area.rules_in_force.family
    if family is not Family.CLASSIC:
        return dialect == LONE or _FORKS.get(dialect) is family
    return dialect == LONE or (dialect == REFERENCE and area.bounds == REFERENCE_BOUNDS)


def check_area(frame: Frame) -> AreaReport:
    """Check the area that a world is in, with its objects where they now are."""
    area = AreaGeometry(frame)
    return AreaReport(area, sorted(_free(area) if area.bounds is None else _classic(area), key=_urgency))


def _free(area: AreaGeometry) -> Iterator[Finding]:
    sheets = Sheets(area)
    wrong = flipped(area, sheets)
    yield from weightless_starts(area)
    yield from weightless_ground(area, wrong)
    yield from holes(area, sheets, wrong)
    yield from flipped_faces(area, sheets, wrong)


def _classic(area: AreaGeometry) -> Iterator[Finding]:
    prepare_sweeps()
    surveyor = surveyor_of(area)
    exposure = Exposure(area, surveyor)
    gaps, walls = list(floor_gaps(area, surveyor)), list(leaning_walls(area, exposure))
    leaning = [index for finding in walls for index in finding.surfaces]
    yield from gaps + walls
    yield from lost_faces(area, gaps)
    if area.rules_in_force.has(Switch.HACKER):
        yield from flipped_ground(area, exposure, leaning)
        yield from degenerate_triangles(area, _limits_bind(area))
        for own_check in (walls_at_the_bounds, bottomless_water, wall_corners):
            yield from own_check(area)
    else:
        yield from exposed_ceilings(area, exposure, leaning, gaps)
    if not area.rules_in_force.has(Switch.NEAREST_SURFACE):
        yield from shadowed_floors(area, surveyor, leaning)
    for check in (low_clearances, wall_slits, welded_seams):
        yield from check(area, surveyor)
    yield from drawn_not_solid(area)
    yield from out_of_range(area)
    yield from pool_overflows(area, _limits_bind(area))


def _urgency(finding: Finding) -> tuple[bool, bool, int, float]:
    size = math.dist(finding.low, finding.high)
    return not finding.error, finding.error and finding.rise > _ON_FOOT, KINDS.index(finding.kind), -size
