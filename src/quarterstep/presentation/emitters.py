"""Emitters, which give off particles for as long as they are drawn."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from quarterstep.assets.particles import MOST_PARTICLES, Emitter, Particles
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.presentation.particle_paths import LONGEST_LIFE
from quarterstep.presentation.particles import ParticlePool, burst_of

_TICKS_A_SECOND = 30
_FURTHEST = 8000  # From what the camera looks at.


class Emitters:
    def __init__(self, pool: ParticlePool) -> None:
        self._pool = pool
        self.cut()

    def cut(self) -> None:
        """When they are next drawn, they will seem to have been going for a long time."""
        self._until = -math.inf

    def run(self, emitters: Iterable[tuple[Emitter, Array]], focus: Array, share: float) -> None:
        """Make the particles that have come due since the last frame. Each emitter is given with its matrix."""
        now = self._pool.now - 1 + share
        ticks = now - self._until
        if ticks <= 0:
            return
        self._until = now
        by_kind = defaultdict(list)
        for emitter, matrix in emitters:
            by_kind[emitter.particles].append(matrix)
        for kind, placed in by_kind.items():
            self._give_off(kind, np.array(placed), focus, now, min(ticks, LONGEST_LIFE * kind.life))

    def _give_off(self, kind: Particles, matrices: Array, focus: Array, now: float, ticks: float) -> None:
        chance = self._pool.chance
        near = matrices[np.abs(matrices[:, :3, 3] - focus).max(axis=1) < _FURTHEST]
        due = min(kind.count * ticks / _TICKS_A_SECOND, MOST_PARTICLES / max(len(near), 1))
        sources = near.repeat((due + chance.random(len(near))).astype(int), axis=0)[:MOST_PARTICLES]
        if count := len(sources):
            born = now - ticks * chance.random(count)
            self._pool.add(burst_of(kind), sources[:, :3, 3], normalized(sources[:, :3, 1]), born=born, count=count)
