"""The places that a search has reached, and the best way known to each."""

from typing import NamedTuple

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.search import cells
from quarterstep.search.chart import PATH_POINTS, Chart
from quarterstep.search.explore import PARTY, WAIT, Findings, Survey
from quarterstep.search.guide import Guide
from quarterstep.search.input_tree import InputTree
from quarterstep.search.tables import KeyedTable

MOST_PLACES = 400_000  # Beyond this, the older half of those that were never tried is forgotten.

PLACE = np.dtype(
    [
        ("key", "<i8"),
        ("position", "<f8", 3),
        ("score", "<f8"),
        ("remaining", "<f4"),  # Along the guide, if there is one.
        *((name, "<i4") for name in ("leg", "tries", "ticks", "cost", "stage", "node", "region", "manner")),
    ],
    align=True,
)
ORIGIN = np.dtype(
    [("key", "<i8"), ("position", "<f8", 3), ("path", "<f8", (PATH_POINTS, 3)), ("leg", "<i4"), ("ticks", "<i4")]
)

_WORTH_REPLACING = 8  # The ticks that a new way to a known place must save.
_PATIENCE = 2  # The tries from a place, after which it is worth waiting there.
_MOST_WAITS = 12


class Plan(NamedTuple):
    """A foray whose findings are still to come. The places that it sets out from may meanwhile be replaced."""

    number: int
    origins: Array


class Archive:
    def __init__(self, guide: Guide | None, trails: InputTree, chart: Chart, stages: Array, places: Array) -> None:
        self.guide = guide
        self.trails = trails
        self.chart = chart
        self.plans: list[Plan] = []
        self._stages, self._places = KeyedTable(stages), KeyedTable(places)
        self._pruned_size = len(trails)

    @classmethod
    def of(cls, guide: Guide | None, trails: InputTree, legs: Array, survey: Survey) -> "Archive":
        """With the places that a survey found at the ends of these legs."""
        archive = cls(guide, trails, Chart(), survey.stages, np.zeros(0, PLACE))
        archive.chart.add_nodes(survey.nodes)
        slots, _ = archive._places.open(_keys_of(survey.visits, 0))
        archive._fill(slots, survey.visits, legs, trails.ticks_to(legs))
        return archive

    def __len__(self) -> int:
        return len(self._places)

    @property
    def places(self) -> Array:
        return self._places.rows

    @property
    def stages(self) -> Array:
        return self._stages.rows

    def plan(self, number: int, slots: Array, paths: Array) -> None:
        """Set out from these places."""
        np.add.at(self.places["tries"], slots, 1)
        origins = np.zeros(len(slots), ORIGIN)
        for name in ("key", "position", "leg", "ticks"):
            origins[name] = self.places[name][slots]
        origins["path"] = paths
        self.plans.append(Plan(number, origins))

    def absorb(self, findings: Findings) -> None:
        """Keep what the first of the plans has found that is new, or better."""
        origins = self.plans.pop(0).origins
        np.add.at(self.places["tries"], self._places.find(origins["key"]), findings.losses // 3)
        slots, is_new = self._stages.open(findings.stages["key"])
        self.stages[slots[is_new]] = findings.stages[is_new]
        numbers = self.chart.add_nodes(findings.nodes)
        starts, ends, counts = findings.edges.T
        self.chart.add_edges(numbers[starts], numbers[ends], counts)

        sources = origins[["leg", "ticks"]][findings.scouts // PARTY]
        ticks = sources["ticks"] + findings.lengths
        kept, keys = self._worth_keeping(findings.visits, ticks)
        legs = self.trails.add(sources["leg"][kept], findings.inputs[findings.scouts[kept]], findings.lengths[kept])
        self._fill(self._places.open(keys)[0], findings.visits[kept], legs, ticks[kept])
        if len(self) > MOST_PLACES:
            self._thin_out()
        if len(self.trails) > 2 * self._pruned_size + MOST_PLACES // 8:
            self.prune()

    def prune(self) -> None:
        """Forget the legs that no longer lead to a place."""
        users = [self.places["leg"], *(plan.origins["leg"] for plan in self.plans)]
        self.trails, legs = self.trails.pruned(np.concatenate(users))
        for user, own in zip(users, np.split(legs, np.cumsum(list(map(len, users)))), strict=False):
            user[:] = own
        self._pruned_size = len(self.trails)

    def _worth_keeping(self, visits: Array, ticks: Array) -> tuple[Array, Array]:
        """Which visits, and their keys.

        Where the search is stuck or the character is held, being there later is another place, since a lift may come.
        """
        places, costs = self.places, ticks + visits["handicap"]
        soonest = self._places.find(_keys_of(visits, 0))
        is_stuck = cells.can_wait(visits["manner"]) & (places["tries"][soonest] >= _PATIENCE)
        waits = np.clip((ticks - places["ticks"][soonest]) // WAIT, 0, _MOST_WAITS)
        is_alike = (soonest >= 0) & (visits["score"] == places["score"][soonest])
        keys = _keys_of(visits, waits * (is_alike & (is_stuck | visits["is_held"])))
        best = cells.best_of_each(keys, -visits["score"], costs)
        slots = self._places.find(keys[best])
        gain = visits["score"][best] - places["score"][slots]
        is_cheaper = costs[best] <= places["cost"][slots] - _WORTH_REPLACING
        best = best[(slots < 0) | (gain > 0) | ((gain == 0) & is_cheaper)]
        return best, keys[best]

    def _fill(self, slots: Array, visits: Array, legs: Array, ticks: Array) -> None:
        places = self.places
        for name in ("position", "score", "manner"):
            places[name][slots] = visits[name]
        places["leg"][slots] = legs
        places["ticks"][slots] = ticks
        places["cost"][slots] = ticks + visits["handicap"]
        places["stage"][slots] = self._stages.find(visits["stage"])
        places["node"][slots] = self.chart.nodes.find(visits["node"])
        places["region"][slots] = cells.regions_of(visits["position"])
        held = slots[visits["is_held"]]
        places["manner"][held] = cells.Manner.CARRIED
        places["region"][held] = places["key"][held] % cells.REGIONS  # Tries from nearby say nothing of it.
        if self.guide:
            places["remaining"][slots] = self.guide.remaining(visits["position"], visits["stage"])

    def _thin_out(self) -> None:
        untried = np.flatnonzero(self.places["tries"] == 0)
        self._places = KeyedTable(np.delete(self.places, untried[: len(untried) // 2]))


def _keys_of(visits: Array, waits: Array | int) -> Array:
    return cells.mixed(visits["cell"], visits["stage"], np.asarray(waits))
