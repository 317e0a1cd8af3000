"""Gymnasium environments. Importing this registers `Quarterstep/Reach-v0` and `Quarterstep/World-v0`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    message = "quarterstep.gym needs Gymnasium, which is an extra: pip install gymnasium"
    raise ModuleNotFoundError(message, name=error.name) from error

from quarterstep.gym.adapters import to_stable_baselines
from quarterstep.gym.courses import generate_course
from quarterstep.gym.environments import ReachEnv, ReachVectorEnv, WorldEnv, WorldVectorEnv
from quarterstep.gym.planets import generate_planet
from quarterstep.gym.step import Step
from quarterstep.gym.world_task import EnvState

__all__ = [
    "EnvState",
    "ReachEnv",
    "ReachVectorEnv",
    "Step",
    "WorldEnv",
    "WorldVectorEnv",
    "generate_course",
    "generate_planet",
    "to_stable_baselines",
]

gymnasium.register(
    "Quarterstep/Reach-v0",
    entry_point="quarterstep.gym:ReachEnv",
    vector_entry_point="quarterstep.gym:ReachVectorEnv",
    max_episode_steps=200,
)
gymnasium.register(
    "Quarterstep/World-v0",
    entry_point="quarterstep.gym:WorldEnv",
    vector_entry_point="quarterstep.gym:WorldVectorEnv",
    max_episode_steps=500,
)
