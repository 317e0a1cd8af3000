"""The task of playing whole worlds, for any number of characters."""

import copy
import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from quarterstep.batch.arguments import indices, shaped
from quarterstep.batch.batch import MAX_THREADS
from quarterstep.batch.kernels import Outcome, Rollout
from quarterstep.batch.worlds import Worlds
from quarterstep.errors import QuarterstepError, instance, integer, several
from quarterstep.gym.controls import controller_inputs
from quarterstep.gym.courses import generate_course
from quarterstep.gym.playing import Placing, Play, play
from quarterstep.gym.scoring import ENDING, REWARD, Counted, Rule, Scoring
from quarterstep.gym.starts import Starts, level_number, level_starts
from quarterstep.gym.step import Step
from quarterstep.gym.task import TICKS_A_STEP, Observations, Task
from quarterstep.gym.world_observations import NEARBY, WorldObserver
from quarterstep.importers.loading import load
from quarterstep.level.level import Level
from quarterstep.numeric.angles import HALF_TURN
from quarterstep.numeric.records import Array, address_of
from quarterstep.state.body import Body
from quarterstep.world import tools
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

_SET_UP_TICKS = 2  # Objects set themselves up, and then so do those that they made. That is slow, so it is done once.
_SEEDS = 0x10000


@dataclasses.dataclass(frozen=True)
class EnvState:
    """An environment at one moment. It can be pickled, and so sent to another process."""

    snapshot: Snapshot
    """Its world, which a `World` can restore."""
    steps: int
    """Of its episode so far."""
    _level: int = dataclasses.field(repr=False)
    _totals: Mapping[Counted, float] = dataclasses.field(repr=False, hash=False)
    _terminated: bool = dataclasses.field(repr=False)
    _generator: np.random.Generator = dataclasses.field(repr=False, compare=False)


class WorldTask(Task):
    """Its keywords are those of the environments."""

    reset_options = ("level", "start")

    def __init__(
        self,
        count: int,
        *,
        level: Any = None,
        reward: Rule = REWARD,
        ending: Rule = ENDING,
        start: Any = None,
        actions: str = "continuous",
        rays: int = 8,
        nearby: Mapping[str, int] = NEARBY,
        pictures: Any = None,
        sight: float = 3000,
        ticks_per_step: int = TICKS_A_STEP,
        area: int | None = None,
        act: int = 1,
        leave_out: Sequence[type | str] = (),
        threads: int = 1,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (480, 320),
    ) -> None:
        super().__init__(count, actions, ticks_per_step, render_mode, render_size)
        threads = integer("threads", threads, 1, MAX_THREADS)
        leave_out = [leave_out] if isinstance(leave_out, str | type) else several("leave_out", leave_out)
        self._scoring = Scoring(count, reward, ending)
        self._observer = WorldObserver(count, rays, nearby, sight, pictures)
        self.observation_space = self._observer.space
        self.levels = _levels(level)
        self.terminated = np.zeros(count, bool)
        self.generators: list[np.random.Generator] = []
        self._lay_out(count)
        self._first_worlds = [_set_up(World(each, area=area, act=act)) for each in self.levels]
        self._worlds = Worlds(self._first_worlds, self._bodies, address_of(self._rollout), threads, None, leave_out)
        self._worlds.prepare(play)
        self._check_names()
        self._named_starts: dict[str, list[Starts]] = {}
        self._starts = self._starts_for(start)
        self._usual_levels = _levels_with(self._starts)
        self._shown: World | None = None

    def __reduce__(self) -> NoReturn:
        hint = "make another with the same keywords, and give its set_state this one's get_state()"
        raise QuarterstepError("an environment of whole worlds cannot be pickled", hint=hint)

    def _lay_out(self, count: int) -> None:
        self._bodies, self._outcomes, self._placings = Body.zeros(count), Outcome.zeros(count), Placing.zeros(count)
        self._sticks, self._buttons = np.zeros((count, 2), np.int8), np.zeros(count, np.int16)
        self._rollout, self._play = Rollout.zeros(1), Play.zeros(1)
        self._play[0] = address_of(self._placings), self._observer.address
        self._play_address = address_of(self._play)
        self._job = job = Rollout.view(self._rollout)
        job.bodies, job.outcomes, job.count = address_of(self._bodies), address_of(self._outcomes), count
        job.sticks.rows, job.buttons.rows = address_of(self._sticks), address_of(self._buttons)
        job.sticks.per_character = job.buttons.per_character = 1

    def _check_names(self) -> None:
        programs = [level.workers[0].program for level in self._worlds.levels]
        names = {kind.name for program in programs for kind in program.catalog.kinds}
        names |= {placed.name for program in programs for placed in program.level.all_placed() if placed.name}
        texts = {each for program in programs for each in program.pools.texts()}
        self._observer.check_names(sorted(names | texts))
        self._scoring.warn_of_misspellings(sorted(names | texts))

    def seed_one(self, index: int, seed: int) -> None:
        self.generators[index] = np.random.default_rng(seed)

    def draw_from(self, generator: np.random.Generator) -> None:
        count = len(self.steps)
        seeds = generator.integers(2**63, size=count).tolist() if count > 1 else []
        self.generators = list(map(np.random.default_rng, seeds)) or [generator]

    def reset(self, where: Array, options: Mapping[str, Any]) -> None:
        chosen, starts = np.flatnonzero(where), self._starts
        if options.get("start") is not None:
            starts = self._starts_for(options["start"])
        levels = self._levels_for(options.get("level"), starts)
        for index in chosen.tolist():
            self._begin(index, starts, levels[index])
        self.steps[chosen] = self.terminated[chosen] = 0
        for total in self._scoring.totals.values():
            total[chosen] = 0
        self._sense(chosen)

    def _starts_for(self, start: Any) -> list[Starts]:
        """Random places are slow to find, and so are kept."""
        if not isinstance(start, str):
            return level_starts(start, self._first_worlds, self._worlds.levels)
        if start not in self._named_starts:
            self._named_starts[start] = level_starts(start, self._first_worlds, self._worlds.levels)
        return self._named_starts[start]

    def _levels_for(self, level: Any, starts: Sequence[Starts]) -> Sequence[Sequence[int]]:
        """Those from which each environment may draw."""
        count = len(self.steps)
        if level is None:
            return [self._usual_levels if starts is self._starts else _levels_with(starts)] * count
        numbers = shaped("the option level", indices("the option level", level, len(starts)), (), (count,))
        for number in np.unique(numbers).tolist():
            if not starts[number].worlds:
                raise QuarterstepError(f"none of the snapshots to start from is of level {number}")
        return np.broadcast_to(numbers, count)[:, None].tolist()

    def _begin(self, index: int, starts: Sequence[Starts], levels: Sequence[int]) -> None:
        for_level, for_world, for_point, turn, seed = self.generators[index].random(5).tolist()
        worlds, points = starts[levels[int(for_level * len(levels))]]
        world = self._worlds[index]
        world.take(worlds[int(for_world * len(worlds))])
        world.block.head.world.random = int(seed * _SEEDS)
        if len(points):
            yaw = int(turn * 2 * HALF_TURN) - HALF_TURN
            self._placings[index] = True, (tuple(points[int(for_point * len(points))]), (0, 0, 0), yaw, yaw)

    def step(self, actions: Any) -> tuple[Array, Array]:
        self.need_reset("stepped")
        self._sticks[:], self._buttons[:] = controller_inputs(actions, len(self.steps), self.discrete)
        step = Step(self._worlds, self._bodies, self._observer, self.steps)
        self._worlds.forget_events()
        self._run(self.ticks_per_step, None)
        self.steps += 1
        rewards, ended = self._scoring.score(step)
        self.terminated = ended | self._worlds.left()
        return rewards, self.terminated.copy()

    def _sense(self, chosen: Array) -> None:
        self._run(0, np.array(list(set(chosen.tolist())), np.intp))
        self.begun[chosen] = True

    def _run(self, ticks: int, chosen: Array | None) -> None:
        self._job.end = ticks
        try:
            self._worlds.run(play, self._play_address, chosen, interruptible=True)
        except BaseException:
            self.begun[:] = self._placings["is_due"] = False  # Some may be half way through a tick.
            raise

    def observe(self) -> tuple[Observations, dict[str, Array]]:
        totals = self._scoring.totals
        info = {"level": self._worlds.level_numbers(), "position": self._observer.vectors("position")}
        return self._observer.observations(), info | {name: totals[name].copy() for name in ("coins", "stars")}

    def picture(self, index: int) -> Array:
        level = self.levels[self._worlds[index].seat.level]
        world = self._shown = self._shown or World(level)
        if tools.level_of(world) is not level:
            world.reload(level)
        world.restore(self._worlds.snapshot(index))
        world.camera.heading = world.player.yaw
        return self.rendering_of(world).picture()

    # State.

    def state_of(self, index: int) -> EnvState:
        if not self.begun[index]:
            raise QuarterstepError("an environment has no state before it is reset")
        totals = {key: float(total[index]) for key, total in self._scoring.totals.items()}
        episode = int(self.steps[index]), self._worlds[index].seat.level, totals, bool(self.terminated[index])
        return EnvState(self._worlds.snapshot(index), *episode, copy.deepcopy(self.generators[index]))

    def set_states(self, chosen: Array, states: Sequence[EnvState]) -> None:
        """If one does not fit, nothing changes."""
        distinct = {id(state): state for state in states}
        stored = {
            key: self._worlds.levels[self._level_of(each)].stored(each.snapshot) for key, each in distinct.items()
        }
        self._worlds.fill(chosen, [stored[id(state)] for state in states])
        for index, state in zip(chosen.tolist(), states, strict=True):
            self.steps[index], self.terminated[index] = state.steps, state._terminated
            self.generators[index] = copy.deepcopy(state._generator)
            for key, total in self._scoring.totals.items():
                total[index] = state._totals.get(key, 0)
        self._sense(chosen)

    def _level_of(self, state: EnvState) -> int:
        """The state may come from an environment that has its levels in another order."""
        likeliest = self._first_worlds[state._level : state._level + 1]
        number = level_number(state.snapshot, [*likeliest, *self._first_worlds]) - len(likeliest)
        return state._level if number < 0 else number

    def copy(self, sources: Array, chosen: Array) -> None:
        if not self.begun[sources].all():
            raise QuarterstepError("an environment has no state before it is reset")
        self._worlds.copy(sources, chosen)
        for values in (self.steps, self.terminated, *self._scoring.totals.values()):
            values[chosen] = values[sources]
        self._sense(chosen)


def _levels(level: Any) -> list[Level]:
    if level is None:
        return [generate_course(0)]
    is_several = isinstance(level, Iterable) and not isinstance(level, str | bytes)
    if not (given := list(level) if is_several else [level]):
        raise QuarterstepError("the list of levels is empty")
    return [load(each) if isinstance(each, str | os.PathLike) else instance("a level", each, Level) for each in given]


def _levels_with(starts: Sequence[Starts]) -> list[int]:
    return [number for number, each in enumerate(starts) if each.worlds]


def _set_up(world: World) -> World:
    for _ in range(_SET_UP_TICKS):
        world.step()
    return world
