"""The environments: each task behind each of Gymnasium's two interfaces."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from quarterstep.batch.arguments import Selection, indices
from quarterstep.errors import QuarterstepError, instance, several
from quarterstep.gym.interfaces import Info, SingleInterface, VectorInterface
from quarterstep.gym.reach_task import ReachTask
from quarterstep.gym.world_task import EnvState, WorldTask


class ReachEnv(SingleInterface):
    """Take the character from a level's start to a goal. docs/learning.md has the keywords."""

    _task_class = ReachTask


class ReachVectorEnv(VectorInterface):
    """Many of `ReachEnv` in one batch. Each has the episodes that it would have alone, with the same seed."""

    _task_class = ReachTask


class WorldEnv(SingleInterface):
    """Play whole worlds, on one level or many, for a reward of your choice. docs/learning.md has the keywords."""

    _task: WorldTask
    _task_class = WorldTask

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._options = options | {"level": self._task.levels}

    def get_state(self) -> "EnvState":
        """All that decides what happens from now on."""
        return self._task.state_of(0)

    def set_state(self, state: "EnvState") -> tuple[Any, Info]:
        """Go to a state of any environment with these levels, and give the observation and the info there."""
        self._task.set_states(np.zeros(1, np.int32), [instance("a state", state, EnvState)])
        self._np_random, self._np_random_seed = self._task.generators[0], -1
        return self._observe()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self.spec)] = self.spec  # It holds the levels.
        WorldEnv.__init__(twin, **self._options)
        vars(twin).update(copy.deepcopy({name: vars(self)[name] for name in vars(self).keys() - vars(twin)}, memo))
        if self._task.begun.all():
            twin.set_state(self.get_state())
        return twin

    def _seed(self, seed: int) -> None:
        self._task.draw_from(self.np_random)


class WorldVectorEnv(VectorInterface):
    """Many of `WorldEnv` in one batch. Each has the episodes that it would have alone, with the same seed.

    `where` is a mask, a list of indices or a slice. Without it, all are meant.
    """

    _task: WorldTask
    _task_class = WorldTask

    def get_state(self, where: Any = None) -> "list[EnvState]":
        """For each, all that decides what happens from now on."""
        return list(map(self._task.state_of, Selection(where, self.num_envs).indices.tolist()))

    def set_state(self, states: "EnvState | Sequence[EnvState]", where: Any = None) -> tuple[Any, Info]:
        """Go to one state, or to one each, and give the observations and the info of all the environments."""
        chosen = Selection(where, self.num_envs).indices
        given = [states] * len(chosen) if isinstance(states, EnvState) else several("states", states)
        if len(given) != len(chosen):
            raise QuarterstepError(f"there are {len(given)} states for {len(chosen)} environments")
        self._task.set_states(chosen, [instance("a state", state, EnvState) for state in given])
        return self._observe_changed(chosen)

    def copy_state(self, source: Any, where: Any = None) -> tuple[Any, Info]:
        """As `set_state`, and far quicker, from the environment `source` or from one each. Later episodes differ."""
        chosen = Selection(where, self.num_envs)
        self._task.copy(chosen.each("source", indices("source", source, self.num_envs)), chosen.indices)
        return self._observe_changed(chosen.indices)

    def _observe_changed(self, chosen: Any) -> tuple[Any, Info]:
        self._ended[chosen] = (self._task.terminated | (self._task.steps >= self._limit))[chosen]
        return self._observe()
