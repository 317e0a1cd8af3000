"""Compares what an area draws with its collision."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.drawn.ground import bare_ground
from quarterstep.check.drawn.misfits import model_misfits, scenery_misfits
from quarterstep.check.drawn.scenery import scenery_of
from quarterstep.check.findings import Finding


def drawn_not_solid(area: AreaGeometry) -> Iterator[Finding]:
    """Only C source has scenery of its own. In any other level a mesh is solid unless its author said otherwise."""
    if not area.frame.dialect:
        return
    yield from model_misfits(area)
    scenery = scenery_of(area.frame)
    if not len(scenery.corners):
        return
    explained = np.zeros(len(scenery.corners), bool)
    for finding, triangles in scenery_misfits(area, scenery):
        explained[triangles] |= finding.error
        yield finding
    yield from bare_ground(area, scenery, explained)
