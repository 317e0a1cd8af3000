"""Gymnasium environments. Importing this registers `Quarterstep/Reach-v0`, for `gymnasium.make` and `make_vec`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    message = "quarterstep.gym needs Gymnasium, which is an extra: pip install gymnasium"
    raise ModuleNotFoundError(message, name=error.name) from error

from quarterstep.gym.environments import ReachEnv, ReachVectorEnv

__all__ = ["ReachEnv", "ReachVectorEnv"]

gymnasium.register(
    "Quarterstep/Reach-v0",
    entry_point="quarterstep.gym:ReachEnv",
    vector_entry_point="quarterstep.gym:ReachVectorEnv",
    max_episode_steps=200,
)
