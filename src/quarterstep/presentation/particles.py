"""Particles. Each one's path is fixed at its birth, so it can be drawn at any moment and costs nothing between."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.assets.particles import MOST_PARTICLES, Particles
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Triple, as_vec
from quarterstep.presentation.billboards import BillboardShape, empty_billboards
from quarterstep.presentation.particle_paths import Kind, Particle, Seed, bear, place
from quarterstep.scene.traversal import Lens

_SEED_NUMBERS = Seed.dtype.itemsize // 8


class Burst(NamedTuple):
    """A kind of particle, and how many are made at once. Speeds are units a tick."""

    many: int
    colors: tuple[str | Sequence[float], ...]
    size: float  # Its radius at birth.
    life: float  # In ticks.
    shape: BillboardShape = BillboardShape.DISC
    growth: float = 1  # Its size at death over that at birth.
    scatter: float = 0  # Speed in any direction,
    outward: float = 0  # speed along the ground,
    rise: float = 0  # and upward.
    weight: float = 0  # Downward acceleration.
    drag: float = 0.1
    spread: float = 0  # How far from the point it may start.
    lift: float = 0  # How far above it.
    lies: bool = False  # Flat on the ground, and not facing the camera.
    length: float = 0  # Of a streak, which points the way that it goes.


@functools.lru_cache(256)
def burst_of(kind: Particles) -> Burst:
    """What a game's own kind of particle stands for."""
    return Burst(
        kind.count,
        tuple(kind.colors),
        kind.size,
        kind.life,
        BillboardShape[kind.shape.upper()],
        growth=kind.growth,
        scatter=kind.speed,
        rise=kind.rise,
        weight=kind.weight,
        drag=kind.drag,
        spread=kind.spread,
    )


class _Recipe:
    """A burst as the kernels read it."""

    def __init__(self, burst: Burst) -> None:
        self._kind = np.array([getattr(burst, name) for name in Kind.dtype.names or ()], float)
        self._palette = np.array(list(map(color_of, burst.colors)), float)
        self.kind = address_of(self._kind)
        self.palette = address_of(self._palette)


_recipe_of = functools.lru_cache(256)(_Recipe)


class ParticlePool:
    """When it is full, a new particle takes the place of the one that had least time left."""

    def __init__(self) -> None:
        self._rows = Particle.zeros(MOST_PARTICLES)
        self._address = address_of(self._rows)
        self._vertices = empty_billboards(MOST_PARTICLES)
        self._vertices_address = address_of(self._vertices)
        self._made = 0
        self.now = 0  # The number of the last tick.
        self.clear()

    def clear(self) -> None:
        self._count = 0  # Of the rows that are in use, by the living and the dead.
        self.chance = np.random.default_rng(0)

    def tick(self) -> None:
        self.now += 1

    def add(
        self,
        burst: Burst,
        at: Triple | Array,
        up: Triple | Array,
        wind: Triple | Array = (0, 0, 0),
        born: Array | None = None,
        count: int | None = None,
    ) -> None:
        """`at`, `up` and `wind`, a velocity that all are given, may have a row for each particle.

        `born` is the moment of each one's birth, if that is not the beginning of the last tick. `count` stands in for
        the burst's own number.
        """
        count = burst.many if count is None else count
        if self._count + count > MOST_PARTICLES:
            self._make_room(count)
        seeds = self.chance.random((count, _SEED_NUMBERS))
        seeds[:, 0:3] = at
        seeds[:, 3:6] = up
        seeds[:, 6:9] = wind
        seeds[:, 9] = self.now - 1 if born is None else born
        recipe = _recipe_of(burst)
        colors = recipe.palette, self._made, len(burst.colors)
        bear.call(self._address, self._count, recipe.kind, address_of(seeds), count, *colors)
        self._count += count
        self._made += count

    def vertices(self, lens: Lens, share: float) -> Array | None:
        """Those that show part of the way through the last tick, as billboards, which last until the next call."""
        now = self.now - 1 + share
        eye, right, up, back = map(as_vec, (lens.eye, *lens.basis))
        count = place.call(self._address, self._count, now, eye, right, up, back, self._vertices_address)
        return self._vertices[:count] if count else None

    def _make_room(self, count: int) -> None:
        deaths = self._rows["dies"][: self._count]
        kept = np.flatnonzero(deaths > self.now - 1)
        if (excess := len(kept) + count - MOST_PARTICLES) > 0:
            kept = np.delete(kept, np.argpartition(deaths[kept], excess - 1)[:excess])
        self._count = len(kept)
        self._rows[: self._count] = self._rows.take(kept)
