"""The task of reaching a goal, for any number of characters. Both environments are this."""

import contextlib
from typing import TYPE_CHECKING, Any

import numpy as np

from quarterstep.batch.batch import Batch, death_ticks
from quarterstep.errors import QuarterstepError, choice, integer, positive
from quarterstep.files import PathLike
from quarterstep.gym.controls import action_space, controller_inputs
from quarterstep.gym.goals import GoalPicker, given_goals, wandered_goals
from quarterstep.gym.observations import Observer
from quarterstep.importers.loading import load
from quarterstep.level.level import Level
from quarterstep.numeric.records import Array
from quarterstep.render.quality import LARGEST_SIDE
from quarterstep.world.world import World

if TYPE_CHECKING:
    from quarterstep.gym.rendering import Rendering

TICKS_A_SECOND = 30
TICKS_A_STEP = 4

_REWARD_DISTANCE = 1000  # Coming this much nearer earns as much as arriving does.


class Task:
    """Its keywords are those of the environments."""

    def __init__(
        self,
        count: int,
        *,
        level: Level | PathLike = "playground",
        goal: Any = None,
        radius: float = 150,
        actions: str = "continuous",
        rays: int = 8,
        ticks_per_step: int = TICKS_A_STEP,
        area: int | None = None,
        act: int = 1,
        threads: int = 1,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (480, 320),
    ) -> None:
        self._radius = positive("radius", radius)
        self.ticks_per_step = integer("ticks_per_step", ticks_per_step, 1, 300)
        self._discrete = choice("actions", actions, ("continuous", "discrete")) == "discrete"
        self.render_mode = None if render_mode is None else choice("render_mode", render_mode, ("rgb_array",))
        self._size = _checked_size(render_size)
        self._world = World(level if isinstance(level, Level) else load(level), area=area, act=act)
        if self._world.objects:
            self._world.step()  # Objects take a tick to become solid.
        self._batch = Batch(self._world, count, threads)
        self._picker = GoalPicker(count)
        self._observer = Observer(self._batch, integer("rays", rays, 0, 1024))
        self._choices = wandered_goals(self._world, self._radius) if goal is None else given_goals(goal)
        self._goals = np.zeros((count, 3))
        self._begun = False
        self._arrived = np.zeros(count, bool)
        self._rendering: Rendering | None = None
        self.observation_space = self._observer.space
        self.action_space = action_space(self._discrete)

    def seed(self, seeds: list[int | None], where: Array) -> None:
        for index in np.flatnonzero(where).tolist():
            if (seed := seeds[index]) is not None:
                self._picker.seed(index, integer("seed", seed, 0, 2**128))

    def reset(self, where: Array, goal: Any = None) -> None:
        """Begin an episode for each character of a mask. A `goal` is for this episode only."""
        choices = self._choices if goal is None else given_goals(goal)
        self._goals[where] = choices[self._picker.draw(where, len(choices))]
        self._batch.reset(where)
        self._arrived[where] = False
        self._begun = True

    def step(self, actions: Any) -> tuple[Array, Array]:
        """Give each one's reward, and whether it has arrived or died."""
        self._need_reset("stepped")
        batch = self._batch
        sticks, buttons = controller_inputs(actions, len(batch), self._discrete)
        before = np.linalg.norm(self._goals - batch.positions, axis=1)
        batch.camera_headings = batch.yaws
        track = batch.rollout(sticks, buttons, ticks=self.ticks_per_step, record=True)
        assert track is not None
        misses, died_at = np.linalg.norm(self._goals - track, axis=2), death_ticks(batch)
        alive = (died_at < 0) | (np.arange(self.ticks_per_step)[:, None] < died_at)
        self._arrived = (alive & (misses <= self._radius)).any(axis=0)
        died = batch.died & ~self._arrived
        rewards = np.where(died, -1, (before - misses[-1]) / _REWARD_DISTANCE + self._arrived)
        return rewards, self._arrived | died

    def observe(self) -> tuple[Array, dict[str, Array]]:
        """The observations, and the arrays of the info."""
        positions = self._batch.positions
        info = {"position": positions, "goal": self._goals.copy(), "is_success": self._arrived.copy()}
        return self._observer.observe(self._goals - positions), info

    def render(self) -> tuple[Array, ...] | None:
        """A picture of each character and its goal."""
        if self.render_mode is None:
            return None
        from quarterstep.gym.rendering import Rendering  # Loads OpenGL.

        self._need_reset("rendered")
        rendering = self._rendering = self._rendering or Rendering(self._world, self._size, self._radius)
        return tuple(rendering.picture(self._batch, index, goal) for index, goal in enumerate(self._goals))

    def close(self) -> None:
        if self._rendering:
            self._rendering.close()
        self._rendering = None

    def _need_reset(self, what: str) -> None:
        if not self._begun:
            raise QuarterstepError(f"an environment cannot be {what} before it is reset")


def _checked_size(size: Any) -> tuple[int, int]:
    with contextlib.suppress(TypeError, ValueError):
        width, height = size
        return integer("a width", width, 1, LARGEST_SIDE), integer("a height", height, 1, LARGEST_SIDE)
    raise QuarterstepError(f"render_size must be a width and a height, not {size!r}")
