"""The search itself, a foray at a time.

A pass explores with an archive of its own until a scout meets the goal. The first pass has only the goal to go by.
Later ones follow the route so far: to shorten it, and to mend it from just before wherever objects spoil a route that
was found over scenery alone.

Several forays are under way at once, and their findings are taken in strictly in order. How many depends only on how
far the search has got, so the route is the same whoever runs them.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from quarterstep.errors import QuarterstepError, warn
from quarterstep.numeric.kernels import entries_of, prepare
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search import chart, sensing
from quarterstep.search.archive import Archive, Plan
from quarterstep.search.choosing import choose
from quarterstep.search.courses import Course, Runner, SceneryCourse, Threads, WorldCourse
from quarterstep.search.explore import GUIDE, HAZARD_RADIUS, PARTY, REVISIT_ROOT, Findings, Foray, Trace, guide_of
from quarterstep.search.goals import LevelGoal, OwnGoal, PointGoal, Quest, StarGoal
from quarterstep.search.guide import Guide
from quarterstep.search.input_tree import LEG, InputTree, idle
from quarterstep.search.scouts import NotCompiledError
from quarterstep.search.verify import Mishap, Verifier
from quarterstep.world.frame import Frame
from quarterstep.world.replay import Replay
from quarterstep.world.tools import is_only_scenery
from quarterstep.world.world import World

FOR_SEARCHING = entries_of(chart, sensing)
AT_ONCE = 4  # The forays that are under way, at first and whenever there is a guide.

_WORLD_BUDGET, _CLASSIC_BUDGET, _FREE_BUDGET = 30, 100, 30  # Millions of ticks. The last two are for scenery alone.
_ORIGINS = 32  # Of a foray, at first.
_GUIDED_ORIGINS = {True: 16, False: 32}  # With whole worlds, and without.
_FORAYS_TO_GROW = 400  # After each so many, forays are larger and more are under way, so that a cluster pays.
_MOST_AT_ONCE = 64
_SHORTENINGS = 2
_SPARE_ROUNDS = 10  # Of `AT_ONCE` forays, to shorten a route, beyond two for each leg of it.
_MENDING_ROUNDS = 150  # More, to mend one. After that the search begins again.
_GUIDE_TICKS = 8  # Between the points of a guide for mending.
_BACK_OFF = 24  # The ticks before a mishap from which to go on, for each time in a row that it has happened.
_SAME_SPOT = 500
_MOST_HAZARDS = 6


@dataclass
class Standing:
    """With the archive, all that decides the rest of a search. Inputs are (ticks, 3)."""

    whole: bool  # Whether scouts have whole worlds.
    nearest: Vec
    proven: Array  # Played in the world. The pass starts at their end.
    guide: Array = field(default_factory=lambda: np.zeros(0, GUIDE))
    forays: int = 0  # That have been taken in.
    ticks: int = 0
    deadline: int = 0  # The foray at which this pass is given up; 0 for never.
    candidate: Array = field(default_factory=lambda: idle(0))  # A route that is being shortened.
    is_traced: bool = True  # Whether the guide is the candidate's.
    shortenings: int = 0
    hazards: list[Vec] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)


class Search:
    """Looks for inputs that take a world from where it is to a goal. It takes the world over."""

    def __init__(self, world: World, quest: Quest, seed: int) -> None:
        prepare(*FOR_SEARCHING)
        self.quest, self.goal, self.seed = quest, quest.goal, seed
        self.rehearsal = Verifier(world)
        self.act, self.facing = world.act, world.player.facing
        self.most_shortenings = _SHORTENINGS
        self.is_persistent = False  # Whether a pass that never arrives is followed by another.
        self.route = Replay(self.rehearsal.start) if self.rehearsal.has_met(self.goal) else None
        self._has_objects, self._is_classic = bool(world.objects), Frame(world).baked.rules.classic
        whole = quest.has_functions or not (isinstance(self.goal, PointGoal) and is_only_scenery(world))
        self.take_up(Standing(whole, world.player.position, self._opening(whole)))

    @property
    def miss(self) -> float:
        """How near a scout has come to the goal's point."""
        return self._distance(self.standing.nearest)

    @property
    def shortening(self) -> bool:
        return len(self.standing.candidate) > 0

    @property
    def tokens_left(self) -> str:
        """Of the set that brings out the star, in the best stage so far, such as "2 of the red coins left"."""
        if not (isinstance(self.goal, StarGoal) and self.goal.tokens and self.archive and self.standing.whole):
            return ""
        left = int(self.archive.stages[self.archive.stages["merit"].argmax()]["tokens"])
        return f"{left} of the {self.goal.tokens} left" if left else ""

    def budget(self, millions: float | None) -> int:
        """In ticks. The default depends on what a tick costs."""
        usual = _WORLD_BUDGET if self.standing.whole else _CLASSIC_BUDGET if self._is_classic else _FREE_BUDGET
        return round(1e6 * (usual if millions is None else millions))

    def take_up(self, standing: Standing) -> None:
        """Stand between two passes, at the end of the proven inputs."""
        self.standing = standing
        self.rehearsal.seek(standing.proven)
        self.course: Course = (WorldCourse if standing.whole else SceneryCourse)(self.rehearsal.world, self.quest)
        self._end_pass()

    def advance(self, runner: Runner) -> None:
        """Begin a pass, or take in one foray. If the runner raises an error, the search can still go on from here."""
        try:
            if self.archive is None:
                self._begin_pass(runner)
            else:
                self._take_in_a_foray(self.archive, runner)
        except NotCompiledError as error:
            self._do_without_objects(error)

    def settle(self) -> None:
        """Shorten no more, and try the route in the world."""
        self.most_shortenings = 0
        self._end_pass()
        self._begin_pass(Threads(1))

    def _opening(self, whole: bool) -> Array:
        """Objects take a tick to become solid, and another before they have all set themselves up."""
        return idle((2 if whole else 1) if self._has_objects else 0)

    def _distance(self, point: Vec) -> float:
        return math.dist(point, self.goal.point or point)

    def _do_without_objects(self, error: NotCompiledError) -> None:
        if isinstance(self.goal, LevelGoal) or (isinstance(self.goal, StarGoal) and not self.goal.point):
            raise error
        warn(
            f"{error.message}; so the search sees only the scenery, and tries its routes among the objects", error.where
        )
        self.take_up(Standing(False, self.standing.nearest, self._opening(False)))

    def _end_pass(self) -> None:
        self.archive: Archive | None = None
        self._due: deque[Callable[[], Findings]] = deque()  # For the first of the archive's plans.

    def _begin_pass(self, runner: Runner) -> None:
        standing = self.standing
        if not standing.is_traced:
            traced = runner.submit(self.course, Trace(standing.candidate))()
            standing.candidate, standing.guide = standing.candidate[: traced.length], traced.guide
            standing.is_traced = True
        if self.shortening and standing.shortenings >= self.most_shortenings:
            self._try_in_the_world()
            return
        survey = runner.submit(self.course, REVISIT_ROOT)()
        if survey.has_won and (standing.whole or isinstance(self.goal, OwnGoal)):
            self._finish(standing.proven)
            return
        if self.shortening:
            standing.shortenings += 1
            self._set_deadline(len(standing.candidate), _SPARE_ROUNDS)
        self.archive = Archive.of(self.guide(), InputTree.bare(), REVISIT_ROOT.ends, survey)

    def guide(self) -> Guide | None:
        return Guide(self.standing.guide) if len(self.standing.guide) else None

    def _set_deadline(self, ticks: int, spare_rounds: int) -> None:
        self.standing.deadline = self.standing.forays + AT_ONCE * (spare_rounds + 2 * ticks // LEG)

    def _take_in_a_foray(self, archive: Archive, runner: Runner) -> None:
        standing = self.standing
        self._plan(archive)
        for plan in archive.plans[len(self._due) :]:
            self._due.append(runner.submit(self.course, self._foray(archive, plan)))
        findings, origins = self._due[0](), archive.plans[0].origins
        self._due.popleft()
        standing.forays += 1
        standing.ticks += len(origins) * PARTY * LEG
        standing.nearest = min(standing.nearest, findings.closest or standing.nearest, key=self._distance)
        if findings.arrival:
            scout, length = findings.arrival
            way = archive.trails.inputs_to(origins["leg"][scout // PARTY])
            self._consider(np.concatenate([way, findings.inputs[scout, :length]]))
        elif standing.forays != standing.deadline:
            archive.absorb(findings)
        elif self.shortening:
            if not self.is_persistent:
                standing.shortenings = self.most_shortenings
            self._end_pass()
        else:
            self._begin_again()

    def _plan(self, archive: Archive) -> None:
        standing, growth = self.standing, self.standing.forays // _FORAYS_TO_GROW
        at_once, origins = AT_ONCE, _GUIDED_ORIGINS[standing.whole]
        if not archive.guide:
            at_once = min(AT_ONCE + 2 * growth, _MOST_AT_ONCE)
            origins = min(_ORIGINS << min(growth, 8), self.course.most_origins)
        while len(archive.plans) < at_once:
            number = standing.forays + len(archive.plans)
            archive.plan(number, *choose(archive, origins, np.random.default_rng((self.seed, number, 0))))

    def _foray(self, archive: Archive, plan: Plan) -> Foray:
        origins = plan.origins
        ways, legs = archive.trails.pruned(origins["leg"])
        seed, hazards = (self.seed, plan.number, 1), self.standing.hazards
        return Foray(seed, ways, legs, origins["position"], origins["ticks"], origins["path"], hazards)

    def _consider(self, inputs: Array) -> None:
        if not self.shortening or len(inputs) < len(self.standing.candidate):
            self.standing.candidate, self.standing.is_traced = inputs, False
        self._end_pass()

    def _try_in_the_world(self) -> None:
        standing = self.standing
        inputs, standing.candidate = standing.candidate, idle(0)
        if standing.whole:
            self._finish(np.concatenate([standing.proven, inputs]))
            return
        track = Threads(1).run(self.course, Trace(inputs)).track
        outcome = self.rehearsal.attempt(standing.proven, inputs, track, self.goal)
        if isinstance(outcome, Mishap):
            self._mend(outcome, np.concatenate([standing.proven, inputs]), track)
        else:
            self._finish(outcome)

    def _mend(self, mishap: Mishap, inputs: Array, track: Array) -> None:
        """Go on from before a mishap and keep away from it. If that keeps failing, go on from after it."""
        standing, moments = self.standing, self.rehearsal.moments
        standing.mishaps.append(mishap)
        repeats = sum(math.dist(each.position, mishap.position) < _SAME_SPOT for each in standing.mishaps[-8:])
        steady = [tick for tick, moment in enumerate(moments[: len(inputs)]) if moment.steady]
        first = len(self._opening(False))
        before = max([first, *(tick for tick in steady if tick <= mishap.tick - _BACK_OFF * repeats)])
        after = min((tick for tick in steady if tick > mishap.tick), default=None)
        tick = after if after is not None and len(standing.mishaps) % 2 and repeats > 2 else before
        needed = moments[tick].position, self.goal.point or track[-1]
        standing.hazards = [
            hazard
            for hazard in [*standing.hazards, mishap.position][-_MOST_HAZARDS:]
            if all(math.dist(hazard, point) > 1.5 * HAZARD_RADIUS for point in needed)
        ]
        way = np.concatenate([[moment.position for moment in moments[: len(standing.proven) + 1]], track])[tick:]
        standing.proven = inputs[:tick]
        standing.guide = guide_of(np.concatenate([way[::_GUIDE_TICKS], way[-1:]]))
        self._set_deadline(len(way), _MENDING_ROUNDS)
        self.take_up(standing)

    def _finish(self, inputs: Array) -> None:
        """A route is played once more, from the start and unbroken."""
        standing, rehearsal = self.standing, self.rehearsal
        rehearsal.seek(inputs, afresh=True)
        if isinstance(self.goal, OwnGoal):
            ends = standing.guide["position"][-1:].tolist() if standing.whole else []
            has_arrived = ends in ([], [list(rehearsal.world.player.position)])
        else:
            has_arrived = rehearsal.has_met(self.goal)
        if has_arrived:
            self.route = Replay(rehearsal.start, map(rehearsal.input_of, inputs.tolist()))
        elif standing.whole:
            raise QuarterstepError(
                "a route was found, but the level plays differently in a plain world than in a batch",
                hint="keep all that changes during play in fields or in world.progress",
            )
        else:
            self._begin_again()

    def _begin_again(self) -> None:
        standing = self.standing
        standing.proven, standing.guide, standing.hazards = self._opening(False), standing.guide[:0], []
        standing.deadline = standing.shortenings = 0
        self.take_up(standing)
