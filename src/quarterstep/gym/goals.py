"""Where episodes lead: the goals that there are, and each environment's draws from them."""

import math
from typing import Any

import numpy as np

from quarterstep.batch.arguments import finite
from quarterstep.batch.batch import Batch
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.state.body import Button
from quarterstep.world.inputs import FULL_TRAVEL
from quarterstep.world.world import World

_WANDERERS, _STRETCHES, _STRETCH_TICKS = 256, 10, 15
_LEAST_RADII = 3  # From the start to a goal.


def given_points(what: str, given: Any) -> Array:
    points = finite(what, given)
    if points.ndim not in (1, 2) or points.shape[-1] != 3 or not points.size:
        raise QuarterstepError(f"{what} must be a point or a list of points, not an array of shape {points.shape}")
    return points.reshape(-1, 3).copy()


def wandered_places(world: World, count: int, stretches: int, starts: Array | None = None) -> Array:
    """Where `count` characters at random play have stood or swum, so that all can be reached on any level."""
    batch, random = Batch(world, count), np.random.default_rng(0)
    if starts is not None:
        batch.place(np.resize(starts, (count, 3)))
    turns, alive, found = random.uniform(0, math.tau, count), np.ones(count, bool), []
    for _ in range(stretches):
        turns += random.normal(0, 0.5, count)
        sticks = np.round(FULL_TRAVEL * np.transpose([np.sin(turns), np.cos(turns)])).astype(np.int8)
        batch.rollout(sticks, (random.random(count) < 0.25) * int(Button.JUMP), ticks=_STRETCH_TICKS)
        alive &= ~batch.died
        found.append(batch.positions[alive & ~batch.airborne])
    return np.concatenate(found)


def wandered_goals(world: World, radius: float) -> Array:
    """Places that random play reaches within five seconds."""
    places = wandered_places(world, _WANDERERS, _STRETCHES)
    if not len(goals := places[np.linalg.norm(places - world.player.position, axis=1) > _LEAST_RADII * radius]):
        raise QuarterstepError(
            "random play finds nowhere for a goal, away from this level's start",
            hint="give goal=(x, y, z), or a smaller radius",
        )
    return goals


class GoalPicker:
    """A SplitMix64 generator for each environment, so that one's episodes depend only on its own seed."""

    def __init__(self, count: int) -> None:
        self._states = np.zeros(count, np.uint64)
        self.draw_from(np.random.default_rng())

    def draw_from(self, generator: np.random.Generator) -> None:
        """Until an environment is seeded, each of its draws comes from this."""
        self._generator = generator
        self._unseeded = np.ones(len(self._states), bool)

    def seed(self, index: int, seed: int) -> None:
        self._states[index] = seed % 2**64
        self._unseeded[index] = False

    def draw(self, where: Array, limit: int) -> Array:
        """The next number under `limit`, for each environment of a mask."""
        if (fresh := where & self._unseeded).any():
            self._states[fresh] = self._generator.integers(2**64, size=fresh.sum(), dtype=np.uint64)
        self._states[where] += np.uint64(0x9E37_79B9_7F4A_7C15)
        mixed = self._states[where]
        mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58_476D_1CE4_E5B9)
        mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D0_49BB_1331_11EB)
        return (mixed ^ mixed >> 31) % np.uint64(limit)
