"""A vector environment as Stable-Baselines3 wants one. Only `to_stable_baselines` imports this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from stable_baselines3.common.vec_env import VecEnv

from quarterstep.errors import QuarterstepError
from quarterstep.gym.interfaces import Info
from quarterstep.gym.task import rows_of
from quarterstep.numeric.records import Array

Indices = int | Sequence[int] | None


class Adapter(VecEnv):  # type: ignore[misc]
    """It resets an environment in the step that ends its episode, whatever the `autoreset_mode`."""

    def __init__(self, envs: VectorEnv[Any, Any, Any]) -> None:
        self._envs = envs
        self._actions: Array | None = None
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Any:
        seeds, options = self._seeds, self._options
        self._reset_seeds()
        self._reset_options()
        if all(each is options[0] or not (each or options[0]) for each in options):
            observations, info = self._envs.reset(seed=seeds, options=options[0] or None)
        else:
            for mask, own in zip(np.eye(self.num_envs, dtype=bool), options, strict=True):
                observations, info = self._envs.reset(seed=seeds, options=own | {"reset_mask": mask})
        self.reset_infos = _each(info, self.num_envs)
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[Info]]:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        ended, infos = terminated | truncated, _each(info, self.num_envs)
        if "final_obs" in info:
            finals, last, fresh = _each(info["final_info"], self.num_envs), info["final_obs"], infos.copy()
        elif ended.any():
            finals, last = infos, {index: rows_of(observations, index) for index in np.flatnonzero(ended).tolist()}
            observations, info = self._envs.reset(options={"reset_mask": ended})
            fresh = _each(info, self.num_envs)
        for index in np.flatnonzero(ended).tolist():
            timed_out = bool(truncated[index] and not terminated[index])
            self.reset_infos[index] = fresh[index]
            infos[index] = finals[index] | {"terminal_observation": last[index], "TimeLimit.truncated": timed_out}
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> Sequence[object]:
        return self._envs.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        name = f"single_{attr_name}" if attr_name in ("observation_space", "action_space") else attr_name
        return [getattr(self._envs.unwrapped, name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._need_all(f"set {attr_name}", indices)
        setattr(self._envs.unwrapped, attr_name, value)

    def env_method(self, method_name: str, *arguments: Any, indices: Indices = None, **keywords: Any) -> list[Any]:
        """It is called once, on the vector environment. Unless it gives a list, each has the same result."""
        self._need_all(f"call {method_name}", indices)
        result = getattr(self._envs.unwrapped, method_name)(*arguments, **keywords)
        return result if isinstance(result, list) else [result] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _need_all(self, what: str, indices: Indices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise QuarterstepError(f"these environments are one batch, so you cannot {what} for only some of them")


def _each(info: Info, count: int) -> list[Info]:
    """A vector environment's info, as one for each environment."""
    infos: list[Info] = [{} for _ in range(count)]
    for name, column in info.items():
        if not name.startswith(("_", "final_")):
            values = (
                _each(column, count) if isinstance(column, dict) else column.tolist() if column.ndim == 1 else column
            )
            for index in np.flatnonzero(info.get(f"_{name}", np.ones(count))).tolist():
                infos[index][name] = values[index]
    return infos
