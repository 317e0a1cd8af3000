"""The adapter for Stable-Baselines3. Where that is not installed, its base class has a stand-in."""

import importlib.util
import sys
import types

import gymnasium
import numpy as np
import pytest
from support import floor, level_of

import quarterstep as qs
from quarterstep.gym import to_stable_baselines

NAME = "Quarterstep/Reach-v0"
ADAPTER = "quarterstep.gym.stable_baselines"
AHEAD, REST = [0, 1, 0, 0, 0], [0] * 5


class VecEnv:
    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self.observation_space, self.action_space = num_envs, observation_space, action_space
        self.metadata = {}
        self._reset_seeds()
        self._reset_options()

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _reset_options(self):
        self._options = [{} for _ in range(self.num_envs)]

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else np.atleast_1d(indices)

    def seed(self, seed):
        self._seeds = list(range(seed, seed + self.num_envs))

    def set_options(self, options):
        self._options = options

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()


@pytest.fixture
def library(monkeypatch):
    if not importlib.util.find_spec("stable_baselines3"):
        monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", types.SimpleNamespace(VecEnv=VecEnv))
    yield
    sys.modules.pop(ADAPTER, None)


def vector(**options):
    return gymnasium.make_vec(NAME, 2, **{"level": level_of(floor()), "goal": (0, 0, 300), "rays": 0} | options)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_an_ended_episode_is_told_of_and_begun_again_in_the_same_step(library, mode):
    envs = to_stable_baselines(vector(autoreset_mode=mode, max_episode_steps=6))
    first = envs.reset()
    steps = [envs.step(np.float32([AHEAD, REST])) for _ in range(6)]
    endings = [(index, step) for step in steps for index in np.flatnonzero(step[2])]
    assert [(index, step[3][index]["TimeLimit.truncated"]) for index, step in endings] == [
        (0, False),
        (0, False),
        (1, True),
    ]
    observations, rewards, _, (arrived, waiting) = endings[0][1]
    assert observations[0].tolist() == first[0].tolist()
    assert (rewards[0] > 1, arrived["is_success"], arrived["terminal_observation"][6] > 0) == (True, True, True)
    assert (arrived["position"][2] > 150, waiting.keys()) == (True, {"position", "goal", "is_success"})


def test_seeds_options_and_attributes(library):
    goals = [(x, 0, 900) for x in range(100)]
    envs = to_stable_baselines(vector(goal=goals))
    envs.seed(4)
    assert envs.reset().tolist() == vector(goal=goals).reset(seed=4)[0].tolist()
    envs.set_options([{"goal": (1, 2, 3)}, {"goal": (4, 5, 6)}])
    envs.reset()
    assert [info["goal"].tolist() for info in envs.reset_infos] == [[1, 2, 3], [4, 5, 6]]
    assert envs.get_attr("action_space", 1) == [envs.action_space]
    with pytest.raises(qs.QuarterstepError, match="only some"):
        envs.set_attr("np_random", np.random.default_rng(), 0)


def test_without_the_library_or_a_vector_environment(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", None)
    with pytest.raises(ImportError, match="pip install stable-baselines3"):
        to_stable_baselines(vector())
    with pytest.raises(qs.QuarterstepError, match="make_vec"):
        to_stable_baselines(gymnasium.make(NAME, level=level_of(floor())))
