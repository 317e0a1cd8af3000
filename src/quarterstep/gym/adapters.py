"""The environments in other libraries' interfaces. Each library is imported only when it is asked for."""

from typing import Any

from gymnasium.vector import VectorEnv

from quarterstep.errors import QuarterstepError


def to_stable_baselines(envs: VectorEnv[Any, Any, Any]) -> Any:
    """A Stable-Baselines3 `VecEnv` over one of Quarterstep's vector environments, from `gymnasium.make_vec`."""
    if not isinstance(envs, VectorEnv):
        hint = "make it with gymnasium.make_vec; Stable-Baselines3 takes a single environment as it is"
        raise QuarterstepError(f"this takes a vector environment, not {envs!r:.60}", hint=hint)
    try:
        from quarterstep.gym.stable_baselines import Adapter
    except ModuleNotFoundError as error:
        message = "to_stable_baselines needs Stable-Baselines3: pip install stable-baselines3"
        raise ModuleNotFoundError(message, name=error.name) from error
    return Adapter(envs)
