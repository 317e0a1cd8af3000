"""Gymnasium's two interfaces, in front of a task."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from quarterstep.batch.arguments import shaped
from quarterstep.errors import QuarterstepError, choice, instance, integer, suggest, warn
from quarterstep.gym.task import TICKS_A_SECOND, TICKS_A_STEP, Task, rows_of
from quarterstep.numeric.records import Array

Info = dict[str, Any]


def _metadata(ticks_per_step: int) -> Info:
    return {"render_modes": ["rgb_array"], "render_fps": TICKS_A_SECOND / ticks_per_step}


def _checked(options: Info | None, known: Sequence[str]) -> Info:
    if not isinstance(options, Mapping | None):
        raise QuarterstepError(f"options must be a dict, not {options!r:.60}")
    for name in options or ():
        if name not in known:
            warn(f"reset has no option {name!r}, so it is ignored; {suggest(name, known)}")
    return options or {}


class _Interface:
    """What the two have alike. Gymnasium gives them no common base."""

    _task: Task
    _task_class: ClassVar[Callable[..., Task]]
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    @property
    def np_random(self) -> np.random.Generator:
        """Set it to have later episodes drawn from a generator of your own."""
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = instance("np_random", value, np.random.Generator), -1
        self._task.draw_from(value)


class SingleInterface(_Interface, gymnasium.Env[Any, Any]):
    metadata = _metadata(TICKS_A_STEP)

    def __init__(self, **options: Any) -> None:
        self._task = task = type(self)._task_class(1, **options)
        self.observation_space = task.observation_space
        self.action_space = task.action_space
        self.metadata = _metadata(task.ticks_per_step)
        self.render_mode = task.render_mode
        task.draw_from(self.np_random)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Begin an episode. The `options` are for this one only."""
        super().reset(seed=seed)
        if seed is not None:
            self._seed(seed)
        self._task.reset(np.ones(1, bool), _checked(options, self._task.reset_options))
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        rewards, ended = self._task.step([action])
        observation, info = self._observe()
        return observation, float(rewards[0]), bool(ended[0]), False, info

    def render(self) -> Any:
        frames = self._task.render()
        return frames and frames[0]

    def close(self) -> None:
        self._task.close()

    def _seed(self, seed: int) -> None:
        self._task.seed([seed], np.ones(1, bool))

    def _observe(self) -> tuple[Any, Info]:
        observations, info = self._task.observe()
        return rows_of(observations, 0), {
            name: rows[0] if rows.ndim > 1 else rows.item() for name, rows in info.items()
        }


class VectorInterface(_Interface, VectorEnv[Any, Array, Array]):
    def __init__(
        self,
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self._mode = AutoresetMode(choice("autoreset_mode", mode, (each.value for each in AutoresetMode)))
        unlimited = max_episode_steps in (None, -1)
        self._limit = np.inf if unlimited else integer("max_episode_steps", max_episode_steps, 1, 2**62)
        self.num_envs = integer("num_envs", num_envs, 1, 2**31)
        self._task = task = type(self)._task_class(self.num_envs, **options)
        self.single_observation_space = task.observation_space
        self.single_action_space = task.action_space
        self.observation_space = batch_space(task.observation_space, self.num_envs)
        self.action_space = batch_space(task.action_space, self.num_envs)
        self.metadata = _metadata(task.ticks_per_step) | {"autoreset_mode": self._mode}
        self.render_mode = task.render_mode
        self._ended = np.zeros(self.num_envs, bool)
        task.draw_from(self.np_random)

    def reset(self, *, seed: int | list[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """One seed gives the environments `seed`, `seed + 1` and so on. `options` may also have a `reset_mask`."""
        options = _checked(options, [*self._task.reset_options, "reset_mask"])
        count = self.num_envs
        where = shaped("reset_mask", np.asarray(options.get("reset_mask", np.ones(count)), bool), (count,))
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = list(range(int(seed), int(seed) + count))
        if seed is not None:
            if len(seed) != count:
                raise QuarterstepError(f"there are {len(seed)} seeds for {count} environments")
            self._task.seed(seed, where)
        self._begin(where, options)
        return self._observe()

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        if self._mode == AutoresetMode.DISABLED and self._ended.any():
            raise QuarterstepError(
                f"environment {self._ended.argmax()} has ended", hint="call reset(options={'reset_mask': ended})"
            )
        rewards, terminated = self._task.step(actions)
        if (waiting := self._ended.copy()).any():  # Their step is only a reset, whatever their actions were.
            self._begin(waiting, {})
            rewards[waiting], terminated[waiting] = 0, False
        truncated = self._task.steps >= self._limit
        self._ended = terminated | truncated
        final = self._restart_ended() if self._mode == AutoresetMode.SAME_STEP and self._ended.any() else {}
        observations, info = self._observe()
        return observations, rewards, terminated, truncated, info | final

    def render(self) -> Any:
        return self._task.render()

    def close_extras(self, **_: Any) -> None:
        self._task.close()

    def _begin(self, where: Array, options: Info) -> None:
        self._task.reset(where, options)
        self._ended[where] = False

    def _restart_ended(self) -> Info:
        """Begin new episodes at once, and give the entries of the info that tell of the old ones."""
        ended, last = self._ended.copy(), np.full(self.num_envs, None, object)
        observations, info = self._task.observe()
        for index in np.flatnonzero(ended).tolist():
            last[index] = rows_of(observations, index)
        self._begin(ended, {})
        return {"final_obs": last, "_final_obs": ended, "final_info": _masked(info, ended), "_final_info": ended.copy()}

    def _observe(self) -> tuple[Any, Info]:
        observations, info = self._task.observe()
        return observations, _masked(info, np.ones(self.num_envs, bool))


def _masked(info: Info, mask: Array) -> Info:
    """With the entries that say which environments each value is for."""
    return info | {f"_{name}": mask.copy() for name in info}
