"""Forays: the units of work that a search shares out. What one finds depends on nothing but the foray."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.batch.batch import Batch, bodies_of, put_states, take_states
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search.cells import cell_keys, cheapest_of_each, distances, health_costs
from quarterstep.search.moves import BEAT, Pilot, play
from quarterstep.search.portable_level import PortableLevel

ORIGINS = 128  # The places from which one foray sets out,
PARTY = 8  # and the scouts that leave each.
SCOUTS = ORIGINS * PARTY
LEG = 12 * BEAT  # The ticks that a scout runs for.
HAZARD_RADIUS = 200

_kept = threading.local()


class Goal(NamedTuple):
    point: Vec
    radius: float


class Foray(NamedTuple):
    seed: tuple[int, ...]
    states: Array  # Of its origins,
    ticks: Array  # and how long each took to get to.
    goal: Goal
    hazards: list[Vec]  # Points to keep away from.


class Findings(NamedTuple):
    """The cheapest visit to each cell, and the best approach to the goal: the first arrival, or else the nearest."""

    inputs: Array  # (SCOUTS, LEG, 3)
    keys: Array
    costs: Array
    scouts: Array
    lengths: Array  # The ticks from the scout's origin.
    closest: Vec
    closest_scout: int
    closest_length: int


def explore(course: PortableLevel, foray: Foray, threads: int = 1) -> Findings:
    """Send scouts out from each origin."""
    batch, goal = _batch_for(course, threads), np.array(foray.goal.point)
    put_states(batch, np.repeat(foray.states, PARTY, axis=0))
    pilot, positions = Pilot(batch, goal, np.random.default_rng(foray.seed)), batch.positions
    inputs, track = np.empty((LEG, SCOUTS, 3), np.int8), np.empty((LEG, SCOUTS, 3))
    keys, costs = np.empty((2, LEG // BEAT, SCOUTS), np.int64)
    alive, going = np.empty(keys.shape, bool), np.ones(SCOUTS, bool)
    begun = np.repeat(foray.ticks, PARTY)
    for beat, first in enumerate(range(0, LEG, BEAT)):
        ticks = slice(first, first + BEAT)
        inputs[ticks] = pilot.beat(positions)
        track[ticks] = play(batch, inputs[ticks], record=True)
        positions = track[ticks][-1]
        going &= bodies_of(batch)["death"] == 0
        for hazard in foray.hazards:
            going &= distances(positions, np.array(hazard)) > HAZARD_RADIUS
        alive[beat], keys[beat] = going, cell_keys(bodies_of(batch), positions)
        costs[beat] = begun + ticks.stop + health_costs(bodies_of(batch))

    visits = np.flatnonzero(alive)
    beats, scouts = np.divmod(visits[cheapest_of_each(keys.flat[visits], costs.flat[visits])], SCOUTS)
    misses = np.where(np.repeat(alive, BEAT, axis=0), distances(track, goal), np.inf)
    arrivals = np.where(misses <= foray.goal.radius, begun + np.arange(LEG)[:, None], np.inf)
    tick, scout = divmod(int(np.argmin(arrivals if np.isfinite(arrivals).any() else misses)), SCOUTS)
    x, y, z = track[tick, scout].tolist() if alive.any() else [np.inf] * 3
    visited = keys[beats, scouts], costs[beats, scouts], scouts, (beats + 1) * BEAT
    return Findings(inputs.swapaxes(0, 1), *visited, (x, y, z), scout, tick + 1)


def retrace(batch: Batch, states: Array, inputs: Array, lengths: Array) -> tuple[Array, Array]:
    """Where legs of (n, LEG, 3) inputs lead from these states, each after its own ticks: the states and positions."""
    ends, positions = np.empty_like(states), np.empty((len(states), 3))
    order = np.argsort(lengths, kind="stable")
    for first in range(0, len(order), len(batch)):
        legs = np.resize(order[first : first + len(batch)], len(batch))  # Some twice, to fill the last batch.
        put_states(batch, states[legs])
        done = 0
        for length in np.unique(lengths[legs]).tolist():
            play(batch, inputs[legs, done:length].swapaxes(0, 1))
            ending, done = np.flatnonzero(lengths[legs] == length), length
            ends[legs[ending]], positions[legs[ending]] = take_states(batch, ending), batch.positions[ending]
    return ends, positions


def _batch_for(course: PortableLevel, threads: int) -> Batch:
    """Each thread keeps its last batch, since a course's indexes take a while to build."""
    if getattr(_kept, "key", None) != (course.key, threads):
        _kept.batch, _kept.key = course.batch(SCOUTS, threads), (course.key, threads)
    return _kept.batch


class Threads:
    """Runs forays on this machine."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __call__(self, course: PortableLevel, forays: Sequence[Foray]) -> list[Findings]:
        return [explore(course, foray, self._count) for foray in forays]
