"""What an agent observes. It is all in the character's own frame, so it means the same under any gravity."""

import math

import numpy as np
from gymnasium import spaces

from quarterstep.batch.batch import Batch, bodies_of, cast_rays
from quarterstep.character.catalog import Does
from quarterstep.numeric.records import Array
from quarterstep.state.body import FULL_HEALTH, Button

STATE_SIZE = 16

_HALF_WAY = 1000  # The distance to the goal that is observed as 0.5.
_TOP_SPEED = 100
_EYE_HEIGHT, _SIGHT = 120, 2000
_DIP = math.radians(20)  # Of the rays that feel for the ground. On the level they meet it 330 units away.


def rings(rays: int) -> Array:
    """Directions in a character's own axes: two rings of so many, and with any there is also one up and one down."""
    turns = np.linspace(0, math.tau, rays, endpoint=False)
    ring = np.transpose([-np.sin(turns), np.zeros(rays), np.cos(turns)])
    dipped = ring * math.cos(_DIP) - (0, math.sin(_DIP), 0)
    return np.concatenate([ring, dipped, [(0, 1, 0), (0, -1, 0)]]) if rays else ring


class Observer:
    def __init__(self, batch: Batch, rays: int) -> None:
        self._batch = batch
        self._rays = rings(rays)
        self.space = spaces.Box(-1, 1, (STATE_SIZE + len(self._rays),), np.float32)

    def observe(self, to_goals: Array) -> Array:
        """A row for each character, given the way from each to its goal."""
        batch, bodies = self._batch, bodies_of(self._batch)
        ups, facings = batch.ups, batch.facings
        frames = np.stack([np.cross(facings, ups), ups, facings], axis=1)
        distances = np.linalg.norm(to_goals, axis=1, keepdims=True)
        seen = np.empty((len(batch), *self.space.shape), np.float32)
        seen[:, 0:3] = np.einsum("nij,nj->ni", frames, to_goals / np.maximum(distances, 1))
        seen[:, 3:4] = distances / (distances + _HALF_WAY)
        seen[:, 4:7] = np.einsum("nij,nj->ni", frames, batch.velocities / _TOP_SPEED)
        seen[:, 7:10] = bodies["does"][:, None] & (Does.FLIES, Does.SWIMS, Does.CLINGS) != 0
        seen[:, 10] = (bodies["wall"]["index"] >= 0) | (bodies["wall_kick_timer"] > 0)
        seen[:, 11] = bodies["chain_timer"] > 0
        seen[:, 12:15] = bodies["buttons"][:, None] & (Button.JUMP, Button.ATTACK, Button.CROUCH) != 0
        seen[:, 15] = bodies["health"] / FULL_HEALTH
        if len(self._rays):
            seen[:, STATE_SIZE:] = cast_rays(batch, self._rays, height=_EYE_HEIGHT, limit=_SIGHT) / _SIGHT
        return seen.clip(-1, 1, out=seen)
