"""Runs the sweeps over a set of triangles."""

from dataclasses import replace

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.sweeps.columns import Sample, Survey
from quarterstep.check.sweeps.exposure import sweep_ceilings
from quarterstep.check.sweeps.overlaps import sweep_overlaps
from quarterstep.check.sweeps.rims import walk_rims
from quarterstep.check.sweeps.seams import walk_seams
from quarterstep.collision.classic.grid import Grid
from quarterstep.collision.geometry import Solid, StaticIndex
from quarterstep.collision.rules import Switch
from quarterstep.numeric.kernels import Entry, prepare
from quarterstep.numeric.records import Array, address_of

Sweep = Entry[[int, int, int, bool], None]

_FIRST_CAPACITY = 1 << 20  # Pages that are never written cost nothing.

SWEEPS = sweep_ceilings, sweep_overlaps, walk_rims, walk_seams


def prepare_sweeps() -> None:
    prepare(*SWEEPS)


class Surveyor:
    def __init__(self, index: StaticIndex, real: int) -> None:
        self._index = index
        self._memory = Survey.zeros(1)
        self._survey = Survey.view(self._memory)
        self._survey.plan = Grid.view(index.grid)
        self._survey.real = real

    def run(self, sweep: Sweep, things: Array, option: bool, *, in_air: bool = False) -> Array:
        """The samples of a sweep over some triangles or edges."""
        survey, numbers = self._survey, np.ascontiguousarray(things, np.int32)
        survey.in_air = in_air
        capacity = _FIRST_CAPACITY
        while True:
            rows = Sample.zeros(capacity + 1)
            survey.samples, survey.capacity, survey.count = address_of(rows), capacity, 0
            sweep.call(address_of(self._memory), address_of(numbers), len(numbers), option)
            if survey.count <= capacity:
                return rows[: survey.count]
            capacity = survey.count


def surveyor_of(area: AreaGeometry) -> Surveyor:
    if not area.layout.movers and not area.rules_in_force.has(Switch.DEGENERATE_FLOORS):
        return Surveyor(area.layout.geometry.static_index, area.layout.address)
    return trial_surveyor(area, np.arange(len(area.corners)), area.corners)


def trial_surveyor(area: AreaGeometry, triangles: Array, corners: Array) -> Surveyor:
    """A surveyor of only these triangles, numbered from 0, with other corners."""
    # Only the geometry is asked for, so the lists need no order and have no use for triangles without an area.
    switches = area.rules_in_force.switches & ~(Switch.DEGENERATE_FLOORS | Switch.COOP_FIXES)
    rules = replace(area.rules_in_force, switches=switches)
    nothing = np.zeros(len(triangles), np.int32)
    index = StaticIndex(Solid(corners, nothing, nothing, np.zeros((len(triangles), 3)), nothing), rules)
    index.surfaces["traits"] |= area.traits[triangles]
    return Surveyor(index, area.layout.address)
