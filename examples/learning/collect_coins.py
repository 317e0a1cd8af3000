"""Trains PPO to collect coins among beetles and lifts, and scores it on levels that it has never seen.

pip install stable-baselines3
python examples/learning/collect_coins.py [STEPS] [FILE_FOR_THE_MODEL]
"""

import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecMonitor

import quarterstep as qs
from quarterstep.gym import generate_course, generate_planet, to_stable_baselines

GENERATORS = {"courses": generate_course, "planets": generate_planet}
TRAINING_SEEDS, TEST_SEEDS = range(100), range(1000, 1050)
TEST_EPISODES = 4  # On each level.
OPTIONS = {
    "actions": "discrete",
    "max_episode_steps": 300,  # 40 seconds.
    "reward": {"coins": 1, "stars": 3, qs.events.Hurt: -0.5, qs.events.Died: -1},
}


class Report(BaseCallback):
    def _on_step(self):
        if self.n_calls % 1000 == 0:
            mean = np.mean([episode["r"] for episode in self.model.ep_info_buffer])
            print(f"{self.num_timesteps:9,} steps: an episode earns {mean:.1f}", flush=True)
        return True


def train(steps):
    levels = [generate(seed) for generate in GENERATORS.values() for seed in TRAINING_SEEDS]
    envs = gymnasium.make_vec("Quarterstep/World-v0", 256, level=levels, start="random", **OPTIONS)
    model = PPO(
        "MlpPolicy",
        VecMonitor(to_stable_baselines(envs)),
        learning_rate=lambda left: 1.5e-3 * left,
        n_steps=32,
        batch_size=1024,
        n_epochs=3,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=0,
        device="cpu",
    )
    return model.learn(steps, Report())


def score(envs, policy):
    """Play each level from its start, and give an episode's mean coins, stars and deaths."""
    count = envs.num_envs
    observations, _ = envs.reset(seed=0, options={"level": np.arange(count) // TEST_EPISODES})
    results, going = np.zeros((3, count)), np.ones(count, bool)
    while going.any():
        observations, _, terminated, truncated, info = envs.step(policy(observations))
        died = terminated & (info["stars"] == 0)
        results[:, going] = np.array([info["coins"], info["stars"], died])[:, going]
        going &= ~(terminated | truncated)
    return results.mean(axis=1)


def compare(model, name, generate):
    levels = list(map(generate, TEST_SEEDS))
    envs = gymnasium.make_vec("Quarterstep/World-v0", TEST_EPISODES * len(levels), level=levels, **OPTIONS)
    envs.action_space.seed(0)
    placed = np.mean([sum(thing.name == "Coin" for thing in qs.World(level).objects) for level in levels])
    print(f"On {len(levels)} unseen {name}, which have {placed:.1f} coins each:")
    policies = {"random": lambda _: envs.action_space.sample(), "PPO": lambda seen: model.predict(seen)[0]}
    for policy_name, policy in policies.items():
        coins, stars, deaths = score(envs, policy)
        print(f"  {policy_name:8}{coins:5.1f} coins; {stars:4.0%} win the star, and {deaths:4.0%} die")


if __name__ == "__main__":
    torch.set_num_threads(1)
    model = train(int(sys.argv[1]) if sys.argv[1:] else 2_000_000)
    print(f"Training took {time.process_time() / 60:.1f} minutes of processor time")
    if sys.argv[2:]:
        model.save(sys.argv[2])
    for name, generate in GENERATORS.items():
        compare(model, name, generate)
