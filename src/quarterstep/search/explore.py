"""The tasks that a search shares out. What one finds depends on nothing but the task and the course."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search import cells
from quarterstep.search.input_tree import BEAT, INPUT, LEG, ROOT, InputTree
from quarterstep.search.moves import Pilot
from quarterstep.search.scouts import VISIT, AnyScouts, Reading

PARTY = 8  # The scouts that leave each origin.
HAZARD_RADIUS = 200
WAIT = 8 * BEAT  # A scout that is still in a cell after so long has waited there.

NODE = np.dtype([("key", "<i8"), ("position", "<f8", 3), ("area", "<i4")], align=True)
GUIDE = np.dtype([("position", "<f8", 3), ("stage", "<i8")])

_GUIDE_BEATS = 2  # Between the points of a guide.


class Findings(NamedTuple):
    """The best visits to each cell, with the scout that made each and its ticks from its origin."""

    inputs: Array  # (scouts, LEG, 3)
    visits: Array
    scouts: Array
    lengths: Array
    stages: Array
    nodes: Array
    edges: Array  # Two of `nodes`, and how many times a scout went from the first to the second.
    losses: Array  # How many of each origin's party did not last.
    closest: Vec | None  # To the goal's point.
    arrival: tuple[int, int] | None  # The quickest scout to meet the goal, and its ticks.


@dataclass(frozen=True)
class Foray:
    """Sends a party of scouts out from the end of each of some legs."""

    seed: tuple[int, ...]
    ways: InputTree
    origins: Array
    positions: Array  # Where those should be,
    ticks: Array  # and how long each took to get to.
    paths: Array  # For the pilot.
    hazards: Sequence[Vec]  # Points to keep away from.

    def __call__(self, scouts: AnyScouts) -> Findings:
        scouts.go_to(self.ways, self.origins, PARTY)
        readings = [scouts.read_now()]
        if not np.array_equal(readings[0].visits["position"][::PARTY], self.positions):
            raise QuarterstepError(
                "this search's inputs no longer lead where they did",
                hint="if the level has changed, delete the checkpoint; on a cluster, all need the same Quarterstep",
            )
        inputs, going, won = self._scout(scouts, readings)
        begun, lengths = np.repeat(self.ticks, PARTY), np.arange(len(readings))[:, None] * BEAT
        visits = np.stack([reading.visits for reading in readings])
        arrival = None
        if won.any():
            beat, scout = divmod(int(np.argmin(np.where(won, begun + lengths, np.inf))), scouts.count)
            arrival = scout, beat * BEAT
        beats, chosen = _worth_telling(visits, going, begun)
        areas = np.stack([reading.stages["area"] for reading in readings])
        return Findings(
            inputs.swapaxes(0, 1),
            visits[beats, chosen],
            chosen,
            beats * BEAT,
            _stages_in(readings, visits["stage"], going),
            *_graph_of(visits, areas, going),
            np.count_nonzero(~going[-1].reshape(-1, PARTY), axis=1),
            _closest(scouts, visits["position"], areas, going),
            arrival,
        )

    def _scout(self, scouts: AnyScouts, readings: list[Reading]) -> tuple[Array, Array, Array]:
        """Add a reading for each beat. Give the inputs; and for each reading, who could go on and who had just won."""
        pilot = Pilot(scouts, np.repeat(self.paths, PARTY, axis=0), np.random.default_rng(self.seed))
        inputs = np.empty((LEG, scouts.count, 3), INPUT)
        going, won = np.zeros((2, LEG // BEAT + 1, scouts.count), bool)
        going[0] = True
        for beat, first in enumerate(range(0, LEG, BEAT), 1):
            ticks, were_going = slice(first, first + BEAT), going[beat - 1]
            inputs[ticks] = pilot.beat(readings[-1])
            readings.append(reading := scouts.read(scouts.play(inputs[ticks], were_going)))
            won[beat] = were_going & reading.has_won
            going[beat] = were_going & reading.can_go_on
            for hazard in self.hazards:
                going[beat] &= cells.distances(reading.visits["position"], np.array(hazard)) > HAZARD_RADIUS
        return inputs, going, won


def _worth_telling(visits: Array, going: Array, begun: Array) -> tuple[Array, Array]:
    """The beats and the scouts of the cheapest visit to each cell, and of the latest if that has been a wait.

    Of a time in which the character is held, only the end of a leg is of use.
    """
    is_of_use = going & ~visits["is_held"]
    is_of_use[-1] = going[-1]
    beats, scouts = np.nonzero(is_of_use[1:])
    beats += 1
    found, ticks = visits[beats, scouts], begun[scouts] + beats * BEAT
    keys = cells.mixed(found["cell"], found["stage"])
    cheapest = cells.best_of_each(keys, -found["score"], ticks + found["handicap"])
    has_waited = (beats * BEAT >= WAIT) & cells.can_wait(found["manner"])
    waits = np.flatnonzero(has_waited | found["is_held"])
    chosen = np.union1d(cheapest, waits[cells.best_of_each(keys[waits], -ticks[waits])])
    return beats[chosen], scouts[chosen]


def _stages_in(readings: Sequence[Reading], keys: Array, going: Array) -> Array:
    _, firsts = np.unique(keys[going], return_index=True)
    return np.array([readings[beat].stages[scout] for beat, scout in np.argwhere(going)[firsts]])


def _graph_of(visits: Array, areas: Array, going: Array) -> tuple[Array, Array]:
    keys, firsts, numbers = np.unique(visits["node"][going], return_index=True, return_inverse=True)
    nodes = np.zeros(len(keys), NODE)
    nodes["key"], nodes["position"], nodes["area"] = keys, visits["position"][going][firsts], areas[going][firsts]
    passed = np.zeros(going.shape, np.int64)
    passed[going] = numbers
    moved = going[1:] & (passed[1:] != passed[:-1])
    pairs, counts = np.unique(passed[:-1][moved] * len(keys) + passed[1:][moved], return_counts=True)
    return nodes, np.transpose([*np.divmod(pairs, len(keys)), counts]).astype(np.int32)


def _closest(scouts: AnyScouts, positions: Array, areas: Array, going: Array) -> Vec | None:
    goal = scouts.quest.goal
    if not goal.point or not len(positions := positions[going & (areas == goal.area)]):
        return None
    x, y, z = positions[np.argmin(cells.distances(positions, np.array(goal.point)))].tolist()
    return x, y, z


class Survey(NamedTuple):
    visits: Array
    stages: Array
    nodes: Array
    has_won: bool  # At the first of the places.


@dataclass(frozen=True)
class Revisit:
    """Tells what is at the ends of some legs."""

    ways: InputTree
    ends: Array

    def __call__(self, scouts: AnyScouts) -> Survey:
        scouts.go_to(self.ways, self.ends)
        reading = scouts.read_now()
        visits, going = reading.visits[None], np.ones((1, scouts.count), bool)
        nodes, _ = _graph_of(visits, reading.stages["area"][None], going)
        return Survey(reading.visits, _stages_in([reading], visits["stage"], going), nodes, bool(reading.has_won[0]))


REVISIT_ROOT = Revisit(InputTree.bare(), np.array([ROOT]))


class Traced(NamedTuple):
    length: int | None  # The ticks after which the goal was first met.
    guide: Array
    track: Array


@dataclass(frozen=True)
class Trace:
    """Plays inputs from the root until they meet the goal, and makes a guide of their way."""

    inputs: Array

    def __call__(self, scouts: AnyScouts) -> Traced:
        scouts.go_to(InputTree.bare(), np.array([ROOT]))
        visits, tracks, length = [scouts.read_now().visits], [np.zeros((0, 1, 3))], None
        for first in range(0, len(self.inputs), BEAT):
            before, beat = scouts.take(np.array([0])), self.inputs[first : first + BEAT, None]
            track = self.play(scouts, beat, first)
            if (reading := scouts.read(track)).has_won[0]:
                scouts.put(before)
                track, reading = self._until_won(scouts, beat, first)
                length = first + len(track)
            visits.append(reading.visits)
            tracks.append(track)
            if length:
                break
        passed = np.concatenate([*visits[:-1:_GUIDE_BEATS], visits[-1]], dtype=VISIT)
        return Traced(length, guide_of(passed["position"], passed["stage"]), np.concatenate(tracks)[:, 0])

    def play(self, scouts: AnyScouts, inputs: Array, first: int) -> Array:
        """`first` is the number of the first of these ticks."""
        return scouts.play(inputs)

    def _until_won(self, scouts: AnyScouts, beat: Array, first: int) -> tuple[Array, Reading]:
        track = []
        for tick in range(len(beat)):
            track.append(self.play(scouts, beat[tick : tick + 1], first + tick))
            if (reading := scouts.read(track[-1])).has_won[0]:
                break
        return np.concatenate(track), reading


def guide_of(positions: Array, stages: Array | int = 0) -> Array:
    guide = np.zeros(len(positions), GUIDE)
    guide["position"], guide["stage"] = positions, stages
    return guide
