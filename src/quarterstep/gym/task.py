"""`Task`: any number of episodes at once. Gymnasium's single and vector environments are both fronts for one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import spaces

from quarterstep.batch.looking import picture_size
from quarterstep.errors import QuarterstepError, choice, integer
from quarterstep.gym.controls import action_space
from quarterstep.numeric.records import Array
from quarterstep.render.quality import LARGEST_SIDE
from quarterstep.world.world import World

if TYPE_CHECKING:
    from quarterstep.gym.rendering import Rendering

TICKS_A_SECOND = 30
TICKS_A_STEP = 4

Observations = Array | dict[str, Array]


class Task(ABC):
    """Each `where` is a mask."""

    reset_options: ClassVar[tuple[str, ...]]
    observation_space: spaces.Space[Any]

    def __init__(
        self, count: int, actions: str, ticks_per_step: int, render_mode: str | None, render_size: Any
    ) -> None:
        self.ticks_per_step = integer("ticks_per_step", ticks_per_step, 1, 300)
        self.discrete = choice("actions", actions, ("continuous", "discrete")) == "discrete"
        self.render_mode = None if render_mode is None else choice("render_mode", render_mode, ("rgb_array",))
        self.action_space = action_space(self.discrete)
        self.steps = np.zeros(count, np.int64)  # Of each episode so far.
        self.begun = np.zeros(count, bool)
        self._render_size = picture_size("render_size", render_size, LARGEST_SIDE)
        self._rendering: Rendering | None = None

    def seed(self, seeds: Sequence[int | None], where: Array) -> None:
        for index in np.flatnonzero(where).tolist():
            if (seed := seeds[index]) is not None:
                self.seed_one(index, integer("seed", seed, 0, 2**128))

    @abstractmethod
    def seed_one(self, index: int, seed: int) -> None: ...

    @abstractmethod
    def draw_from(self, generator: np.random.Generator) -> None:
        """Have episodes depend on this generator, until they are given seeds."""

    @abstractmethod
    def reset(self, where: Array, options: Mapping[str, Any]) -> None:
        """Begin episodes. The options are for these only."""

    @abstractmethod
    def step(self, actions: Any) -> tuple[Array, Array]:
        """Give each one's reward, and whether it has terminated."""

    @abstractmethod
    def observe(self) -> tuple[Observations, dict[str, Array]]:
        """New arrays of the observations and of the info."""

    @abstractmethod
    def picture(self, index: int) -> Array: ...

    def render(self) -> tuple[Array, ...] | None:
        if self.render_mode is None:
            return None
        self.need_reset("rendered")
        return tuple(map(self.picture, range(len(self.steps))))

    def rendering_of(self, world: World) -> "Rendering":
        """It must be the same world each time."""
        from quarterstep.gym.rendering import Rendering  # Loads OpenGL.

        self._rendering = self._rendering or Rendering(world, self._render_size)
        return self._rendering

    def close(self) -> None:
        if self._rendering:
            self._rendering.close()
        self._rendering = None

    def need_reset(self, what: str) -> None:
        if not self.begun.all():
            raise QuarterstepError(f"an environment cannot be {what} before it is reset")


def rows_of(observations: Observations, index: int) -> Any:
    """One environment's."""
    if isinstance(observations, dict):
        return {name: rows[index] for name, rows in observations.items()}
    return observations[index]
