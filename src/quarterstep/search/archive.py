"""The places that a search has reached, the best way known to each, and the choice of which to explore from."""

from collections.abc import Sequence

import numpy as np

from quarterstep.batch.batch import put_states
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search import cells
from quarterstep.search.explore import PARTY, Findings, retrace
from quarterstep.search.input_tree import LEG_ROW, ROOT, InputTree, Table
from quarterstep.search.portable_level import PortableLevel
from quarterstep.state.body import Body

MOST_PLACES = 400_000  # Beyond this, a new place is kept only if it is nearer the goal than most.

_PLACE = np.dtype(
    [
        ("key", "i8"),
        ("leg", "i4"),
        ("tries", "i4"),
        ("ticks", "i8"),
        ("cost", "i8"),
        ("region", "i8"),
        ("remaining", "f8"),  # A guess at the way that is left, in units.
    ]
)
_STATE = np.dtype([("bytes", "u1", Body.dtype.itemsize)])
_RETRACERS = 128

_WORTH_REPLACING = 8  # The ticks that a new way to a known place must save.
_APPEAL = np.array([1, 1, 1, 1, 0.3, 0.1])  # Of exploring from a place, by its manner.
_DETOUR = 2.5  # How much more a unit off the guide counts than one along it.
_ASIDE = 100  # And that grows again with each so many units, or the foot of a cliff seems as good as its top.
_TRY_COST, _REGION_TRY_COST = 60, 10  # How much further from the goal a place seems for each try from it, or near it.
_TICK_COST = 10  # And for each tick that it took to get to, when following a guide.


class Archive:
    """It starts with one place, `root`. `guide` is points along a known way, or else just the goal."""

    def __init__(self, course: PortableLevel, root: Array, guide: Sequence[Vec]) -> None:
        self._batch, self._guide = course.batch(_RETRACERS, 1), np.array(guide)
        self._guided = len(guide) > 1
        steps = cells.distances(self._guide[1:], self._guide[:-1])
        self._left = np.append(np.cumsum(steps[::-1])[::-1], 0)
        put_states(self._batch, root)
        self._root, self._root_position = root, self._batch.positions[:1]
        self.restore(InputTree(np.zeros(1, LEG_ROW)), np.array([ROOT]), np.array([0]))

    def __len__(self) -> int:
        return len(self.places)

    @property
    def places(self) -> Array:
        return self._places.rows

    @property
    def states(self) -> Array:
        return self._states.rows["bytes"]

    def restore(self, trails: InputTree, legs: Array, tries: Array) -> None:
        """Hold the places at the ends of these legs, whose states are found by playing the legs again."""
        rows, count = trails.rows, len(trails.rows)
        states, positions = np.tile(self._root, (count, 1)), np.tile(self._root_position, (count, 1))
        ticks = np.zeros(count, np.int64)
        for generation in trails.generations():
            parents, inputs, lengths = (rows[name][generation] for name in ("parent", "inputs", "length"))
            states[generation], positions[generation] = retrace(self._batch, states[parents], inputs, lengths)
            ticks[generation] = ticks[parents] + lengths
        self.trails, self._pruned_size = trails, count
        self._places, self._states = Table(np.zeros(len(legs), _PLACE)), Table(np.zeros(len(legs), _STATE))
        self._fill(np.arange(len(legs)), legs, ticks[legs], states[legs], positions[legs])
        self.places["tries"] = tries
        self._by_key = np.argsort(self.places["key"], kind="stable")
        self._keys = self.places["key"][self._by_key]

    def choose(self, count: int, random: np.random.Generator) -> Array:
        """Places to explore from: some that seem nearest the goal, and some from where little has been tried."""
        places, guided = self.places, self._guided
        tries, regions, appeal = places["tries"], places["region"], _APPEAL[cells.manners_of(places["key"])]
        region_tries = np.bincount(regions, tries, cells.REGIONS)[regions]
        seeming = places["remaining"] + _TRY_COST * tries + _REGION_TRY_COST * region_tries
        if guided:
            seeming += _TICK_COST * places["cost"]
        nearest = np.argsort(seeming, kind="stable")[: count * 3 // 4 if guided else count // 4]

        crowds = np.bincount(regions, appeal, cells.REGIONS)[regions]
        odds = np.cumsum(appeal / ((1 + crowds) * (1 + tries) * (1 + region_tries) * (1 + region_tries)))
        novel = np.searchsorted(odds, random.random(count - len(nearest)) * odds[-1])
        return np.concatenate([nearest, novel])

    def absorb(self, origins: Array, findings: Sequence[Findings]) -> None:
        """Keep what forays from these places found that is new, or cheaper."""
        np.add.at(self.places["tries"], origins, 1)
        keys, costs, lengths, inputs = (
            np.concatenate([getattr(each, name) for each in findings])
            for name in ("keys", "costs", "lengths", "inputs")
        )
        scouts = np.concatenate([each.scouts + number * len(each.inputs) for number, each in enumerate(findings)])
        best = cells.cheapest_of_each(keys, costs)
        slots = self._slots(keys[best])
        wanted = (slots < 0) | (costs[best] <= self.places["cost"][slots] - _WORTH_REPLACING)
        best, slots = best[wanted], slots[wanted]
        starts, inputs, lengths = origins[scouts[best] // PARTY], inputs[scouts[best]], lengths[best]

        states, positions = retrace(self._batch, self.states[starts], inputs, lengths)
        if not np.array_equal(cells.cell_keys(_bodies(states), positions), keys[best]):
            raise QuarterstepError(
                "a worker's scouts ended elsewhere than they do here", hint="install the same Quarterstep on all"
            )
        kept = np.flatnonzero((slots >= 0) | self._has_room_for(positions))
        slots, before = slots[kept], self.places[starts[kept]]
        slots[slots < 0] = self._open(keys[best[kept]][slots < 0])
        legs = self.trails.add(before["leg"], inputs[kept], lengths[kept])
        self._fill(slots, legs, before["ticks"] + lengths[kept], states[kept], positions[kept])
        if len(self.trails.rows) > 2 * self._pruned_size:
            self.prune()

    def prune(self) -> None:
        """Forget the legs that no longer lead to a place."""
        self.trails, self.places["leg"] = self.trails.pruned(self.places["leg"])
        self._pruned_size = len(self.trails.rows)

    def _slots(self, keys: Array) -> Array:
        """The place that has each key, or -1."""
        ranks = np.searchsorted(self._keys, keys) % len(self)
        return np.where(self._keys[ranks] == keys, self._by_key[ranks], -1)

    def _has_room_for(self, positions: Array) -> Array:
        if len(self) < MOST_PLACES:
            return np.ones(len(positions), bool)
        return self._remaining(positions) < np.sort(self.places["remaining"])[MOST_PLACES // 100]

    def _open(self, keys: Array) -> Array:
        """Make places for new keys, which are in order."""
        slots, ranks = self._places.extend(len(keys)), np.searchsorted(self._keys, keys)
        self._states.extend(len(keys))
        self._keys, self._by_key = np.insert(self._keys, ranks, keys), np.insert(self._by_key, ranks, slots)
        return slots

    def _fill(self, slots: Array, legs: Array, ticks: Array, states: Array, positions: Array) -> None:
        places, bodies = self.places, _bodies(states)
        self.states[slots] = states
        places["key"][slots], places["leg"][slots] = cells.cell_keys(bodies, positions), legs
        places["ticks"][slots], places["cost"][slots] = ticks, ticks + cells.health_costs(bodies)
        places["region"][slots], places["remaining"][slots] = cells.regions_of(positions), self._remaining(positions)

    def _remaining(self, positions: Array) -> Array:
        least = np.full(len(positions), np.inf)
        for point, left in zip(self._guide, self._left, strict=True):
            away = cells.distances(positions, point)
            least = np.minimum(least, left + _DETOUR * away * (1 + self._guided * away / _ASIDE))
        return least


def _bodies(states: Array) -> Array:
    return states.view(Body.dtype)[:, 0]
