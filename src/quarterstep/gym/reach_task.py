"""The task of reaching a goal, for any number of characters."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.batch.batch import Batch, death_ticks, take_states
from quarterstep.errors import integer, positive
from quarterstep.files import PathLike
from quarterstep.gym.controls import controller_inputs
from quarterstep.gym.goals import GoalPicker, given_points, wandered_goals
from quarterstep.gym.observations import Observer
from quarterstep.gym.task import TICKS_A_STEP, Task
from quarterstep.importers.loading import load
from quarterstep.level.level import Level
from quarterstep.numeric.records import Array
from quarterstep.world import tools
from quarterstep.world.world import World

_GOAL_COLOR = (1.0, 0.25, 0.55, 0.6)
_REWARD_DISTANCE = 1000  # Coming this much nearer earns as much as arriving does.


class ReachTask(Task):
    """Its keywords are those of the environments."""

    reset_options = ("goal",)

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
        super().__init__(count, actions, ticks_per_step, render_mode, render_size)
        self._world = World(level if isinstance(level, Level) else load(level), area=area, act=act)
        if self._world.objects:
            self._world.step()  # Objects take a tick to become solid.
        self._batch = Batch(self._world, count, threads)
        for thing in self._world.objects:  # From here on the world is only drawn, and these are not in the batch.
            if thing["oInteractType"] and not thing.solid:
                thing.visible = False
        self._picker = GoalPicker(count)
        self._observer = Observer(self._batch, integer("rays", rays, 0, 1024))
        self._choices = wandered_goals(self._world, self._radius) if goal is None else given_points("goal", goal)
        self._goals = np.zeros((count, 3))
        self._arrived = np.zeros(count, bool)
        self.observation_space = self._observer.space

    def seed_one(self, index: int, seed: int) -> None:
        self._picker.seed(index, seed)

    def draw_from(self, generator: np.random.Generator) -> None:
        self._picker.draw_from(generator)

    def reset(self, where: Array, options: Mapping[str, Any]) -> None:
        goal = options.get("goal")
        choices = self._choices if goal is None else given_points("goal", goal)
        self._goals[where] = choices[self._picker.draw(where, len(choices))]
        self._batch.reset(where)
        self._arrived[where] = False
        self.steps[where] = 0
        self.begun[:] = True

    def step(self, actions: Any) -> tuple[Array, Array]:
        """Give each one's reward, and whether it has arrived or died."""
        self.need_reset("stepped")
        batch = self._batch
        sticks, buttons = controller_inputs(actions, len(batch), self.discrete)
        before = np.linalg.norm(self._goals - batch.positions, axis=1)
        batch.camera_headings = batch.yaws
        track = batch.rollout(sticks, buttons, ticks=self.ticks_per_step, record=True)
        assert track is not None
        misses, died_at = np.linalg.norm(self._goals - track, axis=2), death_ticks(batch)
        alive = (died_at < 0) | (np.arange(self.ticks_per_step)[:, None] < died_at)
        self._arrived = (alive & (misses <= self._radius)).any(axis=0)
        died = batch.died & ~self._arrived
        rewards = np.where(died, -1, (before - misses[-1]) / _REWARD_DISTANCE + self._arrived)
        self.steps += 1
        return rewards, self._arrived | died

    def observe(self) -> tuple[Array, dict[str, Array]]:
        positions = self._batch.positions
        info = {"position": positions, "goal": self._goals.copy(), "is_success": self._arrived.copy()}
        return self._observer.observe(self._goals - positions), info

    def picture(self, index: int) -> Array:
        """The camera looks past the character to its goal."""
        world, goal = self._world, self._goals[index]
        tools.show_body(world, take_states(self._batch, [index])[0])
        tools.point_camera(world, tuple(goal - world.player.position))
        return self.rendering_of(world).picture([self._ball.moved(tuple(goal))])

    @functools.cached_property
    def _ball(self) -> Mesh:
        return Mesh.sphere(self._radius).colored(_GOAL_COLOR)
