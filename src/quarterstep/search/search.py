"""The search itself, a round at a time.

A pass explores with an archive of its own until a scout arrives. The first pass has only the goal to go by. Later ones
follow the route so far: to shorten it, and to mend it from just before wherever a real world spoils it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from quarterstep.batch.batch import put_states
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search.archive import Archive
from quarterstep.search.explore import HAZARD_RADIUS, LEG, ORIGINS, PARTY, SCOUTS, Findings, Foray, Goal
from quarterstep.search.moves import play
from quarterstep.search.portable_level import PortableLevel
from quarterstep.search.verify import Mishap, Verifier
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay
from quarterstep.world.world import World

Runner = Callable[[PortableLevel, Sequence[Foray]], list[Findings]]

_PLACES_A_FORAY, _MOST_FORAYS = 20_000, 32  # Rounds grow with the archive, so that a long search can use a cluster.
_SHORTENINGS = 2
_GUIDE_TICKS = 6  # Between the points of a guide.
_SPARE_ROUNDS = 10  # To shorten a route, beyond two for each leg of it.
_MENDING_ROUNDS = 150  # More, to mend one. After that the search begins again.
_BACK_OFF = 24  # The ticks before a mishap from which to go on, for each time in a row that it has happened.
_SAME_SPOT = 500
_MOST_HAZARDS = 6


def _no_inputs() -> Array:
    return np.zeros((0, 3), np.int8)


@dataclass
class Standing:
    """With the archive, all that decides the rest of a search. Inputs are (ticks, 3)."""

    nearest: Vec
    guide: list[Vec]
    proven: Array  # Played in the world. The pass starts at their end.
    rounds: int = 0
    ticks: int = 0
    deadline: int = 0  # The round at which this pass is given up; 0 for never.
    candidate: Array = field(default_factory=_no_inputs)  # A route that is being shortened.
    shortenings: int = 0
    hazards: list[Vec] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)


class Search:
    """Looks for inputs that take a world's player from where it is to a goal. It takes the world over."""

    def __init__(self, world: World, goal: Goal, seed: int) -> None:
        self.goal, self.seed, self.rehearsal = goal, seed, Verifier(world)
        self.act, self.facing = world.act, world.player.facing
        self.route = Replay(self.rehearsal.start) if self.rehearsal.has_arrived(goal) else None
        self._opening = np.zeros((1 if world.objects else 0, 3), np.int8)  # Objects take a tick to become solid.
        self.standing = Standing(world.player.position, [goal.point], self._opening)
        self.begin_pass()

    @property
    def miss(self) -> float:
        """How near a scout has come to the goal."""
        return math.dist(self.standing.nearest, self.goal.point)

    @property
    def shortening(self) -> bool:
        return len(self.standing.candidate) > 0

    def begin_pass(self) -> None:
        self.rehearsal.seek(self.standing.proven)
        self._course, self._root = PortableLevel(self.rehearsal.world), self.rehearsal.state()
        self.archive = Archive(self._course, self._root, self.standing.guide)

    def advance(self, run: Runner) -> None:
        """Explore for a round. If `run` raises, nothing has changed."""
        standing, archive = self.standing, self.archive
        count = 1 if standing.deadline else min(1 + len(archive) // _PLACES_A_FORAY, _MOST_FORAYS)
        origins = archive.choose(count * ORIGINS, np.random.default_rng((self.seed, standing.rounds, 0)))
        forays = [self._foray(number, places) for number, places in enumerate(np.split(origins, count), 1)]
        findings = run(self._course, forays)
        arrivals = self._arrivals(origins, findings)
        if not arrivals:
            archive.absorb(origins, findings)
        standing.rounds, standing.ticks = standing.rounds + 1, standing.ticks + count * SCOUTS * LEG
        standing.nearest = min(standing.nearest, *(each.closest for each in findings), key=self._distance)
        if arrivals or (standing.rounds == standing.deadline and self.shortening):
            self._consider(min(arrivals + [standing.candidate] * self.shortening, key=len))
        elif standing.rounds == standing.deadline:
            self._begin_again()

    def _distance(self, point: Vec) -> float:
        return math.dist(point, self.goal.point)

    def _foray(self, number: int, places: Array) -> Foray:
        seed, archive = (self.seed, self.standing.rounds, number), self.archive
        return Foray(seed, archive.states[places], archive.places["ticks"][places], self.goal, self.standing.hazards)

    def _arrivals(self, origins: Array, findings: Sequence[Findings]) -> list[Array]:
        """The inputs, from the pass's start, of each foray's first scout to arrive."""
        routes = []
        for places, each in zip(np.split(origins, len(findings)), findings, strict=True):
            if self._distance(each.closest) <= self.goal.radius:
                way = self.archive.trails.inputs_to(self.archive.places["leg"][places[each.closest_scout // PARTY]])
                routes.append(np.concatenate([way, each.inputs[each.closest_scout, : each.closest_length]]))
        return routes

    def _consider(self, inputs: Array) -> None:
        """Set about shortening a route; or if that has been done, try it in the world."""
        standing, batch = self.standing, self._course.batch(1, 1)
        put_states(batch, self._root)
        track = np.reshape(play(batch, inputs[:, None], record=True), (-1, 3))  # type: ignore[arg-type]
        if standing.shortenings < _SHORTENINGS:
            standing.candidate, standing.shortenings = inputs, standing.shortenings + 1
            self._follow(track, _SPARE_ROUNDS)
            return
        standing.candidate, whole = _no_inputs(), np.concatenate([standing.proven, inputs])
        outcome = self.rehearsal.attempt(standing.proven, inputs, track, self.goal)
        if isinstance(outcome, Mishap):
            self._mend(outcome, whole, track)
        else:
            self._finish(whole[:outcome])

    def _follow(self, track: Array, spare_rounds: int) -> None:
        standing = self.standing
        standing.guide = [*map(tuple, track[::_GUIDE_TICKS].tolist()), self.goal.point]
        standing.deadline = standing.rounds + spare_rounds + 2 * len(track) // LEG
        self.begin_pass()

    def _mend(self, mishap: Mishap, inputs: Array, track: Array) -> None:
        """Go on from before a mishap and keep away from it. If that keeps failing, go on from after it."""
        standing, moments = self.standing, self.rehearsal.moments
        standing.mishaps.append(mishap)
        repeats = sum(math.dist(each.position, mishap.position) < _SAME_SPOT for each in standing.mishaps[-8:])
        steady = [tick for tick, moment in enumerate(moments) if moment.steady]
        before = max([len(self._opening), *(tick for tick in steady if tick <= mishap.tick - _BACK_OFF * repeats)])
        after = min((tick for tick in steady if tick > mishap.tick), default=None)
        tick = after if after is not None and len(standing.mishaps) % 2 and repeats > 2 else before
        needed = moments[tick].position, self.goal.point
        standing.hazards = [
            hazard
            for hazard in [*standing.hazards, mishap.position][-_MOST_HAZARDS:]
            if all(math.dist(hazard, point) > 1.5 * HAZARD_RADIUS for point in needed)
        ]
        way = np.concatenate([[moment.position for moment in moments[: len(standing.proven) + 1]], track])
        standing.proven = inputs[:tick]
        self._follow(way[tick:], _MENDING_ROUNDS)

    def _finish(self, inputs: Array) -> None:
        """A route that was put together from pieces is played once more, from the start and unbroken."""
        if self.standing.mishaps:
            self.rehearsal.seek(inputs, afresh=True)
        if self.rehearsal.has_arrived(self.goal):
            self.route = Replay(self.rehearsal.start, [Input.raw(*row) for row in inputs.tolist()])
        else:
            self._begin_again()

    def _begin_again(self) -> None:
        standing = self.standing
        standing.proven, standing.guide, standing.hazards = self._opening, [self.goal.point], []
        standing.deadline = standing.shortenings = 0
        self.begin_pass()
