"""Learns to run to a goal with NumPy alone. Run with `python examples/learning/reach_goals.py [LEVEL]`.

It is the cross-entropy method: try many linear policies at once, and draw the next from around the best.
"""

import sys

import gymnasium
import numpy as np

import quarterstep.gym  # noqa: F401 (registers the environment)

POLICIES, EPISODES, ELITE = 64, 4, 8  # In a generation; for each policy; and the policies that are kept.
GENERATIONS, STEPS = 12, 40


def play(envs, act, seeds):
    """Run one episode in each environment, and give its return and whether it arrived."""
    observations, _ = envs.reset(seed=seeds)
    returns, arrived, going = np.zeros(envs.num_envs), np.zeros(envs.num_envs, bool), np.ones(envs.num_envs, bool)
    while going.any():
        observations, rewards, terminated, truncated, info = envs.step(act(observations))
        returns += going * rewards
        arrived |= going & info["is_success"]
        going &= ~(terminated | truncated)
    return returns, arrived


def linear(weights):
    """The policy of a matrix, or of one for each environment."""
    return lambda observations: np.tanh(np.einsum("...ao,...o->...a", weights, observations))


def learn(level="playground", seed=0):
    """Give the shares of goals that random actions and the learnt policy reach, in episodes not used to learn."""
    envs = gymnasium.make_vec("Quarterstep/Reach-v0", POLICIES * EPISODES, level=level, rays=0, max_episode_steps=STEPS)
    random = np.random.default_rng(seed)
    mean = np.zeros(envs.single_action_space.shape + envs.single_observation_space.shape)
    spread = np.ones_like(mean)
    for generation in range(GENERATIONS):
        weights = random.normal(mean, spread, (POLICIES, *mean.shape))
        same_goals = random.integers(1 << 30, size=EPISODES).tolist() * POLICIES
        returns, arrived = play(envs, linear(np.repeat(weights, EPISODES, axis=0)), same_goals)
        best = weights[np.argsort(returns.reshape(POLICIES, EPISODES).mean(axis=1))[-ELITE:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.2
        print(f"generation {generation + 1}: {arrived.mean():.0%} arrive")

    envs.action_space.seed(seed)
    policies = (lambda _: envs.action_space.sample(), linear(mean))
    return [play(envs, policy, 1 << 30)[1].mean() for policy in policies]


if __name__ == "__main__":
    chance, learnt = learn(*sys.argv[1:2])
    print(f"Of new goals, random actions reach {chance:.0%} and the learnt policy {learnt:.0%}")
