"""Particles. Each one's path is fixed at its birth, so it can be drawn at any moment and costs nothing between."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.assets.particles import MOST_PARTICLES, Particles
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple
from quarterstep.presentation.billboards import BillboardShape, billboard_vertices
from quarterstep.scene.traversal import Lens, cross

_NEAREST = 120  # Particles fade as they come this near the eye.
_VECTORS = [(name, float, 3) for name in ("start", "velocity", "pull", "axis")]
_NUMBERS = [(name, float) for name in ("born", "life", "size", "drag", "growth", "length", "shape", "lies")]
_ROW = np.dtype([*_VECTORS, *_NUMBERS, ("color", float, 4)])
_LEAST_DRAG = 1e-6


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


@functools.lru_cache(256)
def _palette(colors: tuple[str | Sequence[float], ...]) -> Array:
    return np.array(list(map(color_of, colors)))


class ParticlePool:
    """When it is full, a new particle takes the place of the one that had least time left."""

    def __init__(self) -> None:
        self._rows = np.zeros(MOST_PARTICLES, _ROW)
        self._deaths = np.zeros(MOST_PARTICLES)
        self._made = 0
        self.now = 0  # The number of the last tick.
        self.clear()

    def clear(self) -> None:
        self._deaths[:] = -np.inf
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
    ) -> None:
        """`at`, `up` and `wind`, a velocity that all are given, may have a row for each particle.

        `born` is the moment of each one's birth, if that is not the beginning of the last tick.
        """
        count, chance, upward = burst.many, self.chance, np.asarray(up)
        ways, vigour = normalized(chance.normal(size=(count, 3))), chance.uniform(0.65, 1.2, (3, count, 1))
        velocity = burst.scatter * vigour[0] * ways + burst.rise * vigour[1] * upward + wind
        if burst.outward:
            velocity += burst.outward * vigour[0] * normalized(ways - (ways * upward).sum(1, keepdims=True) * upward)
        rows = np.zeros(count, _ROW)
        rows["start"] = at + burst.lift * upward + burst.spread * chance.uniform(-1, 1, (count, 3))
        rows["velocity"] = velocity
        rows["pull"] = -burst.weight * upward
        if burst.lies or burst.length:
            rows["axis"] = upward if burst.lies else normalized(velocity)
        rows["born"] = self.now - 1 if born is None else born
        rows["life"] = burst.life * vigour[1, :, 0]
        rows["size"] = burst.size * vigour[2, :, 0]
        rows["drag"] = max(burst.drag, _LEAST_DRAG)
        rows["color"] = _palette(burst.colors).take((self._made + np.arange(count)) % len(burst.colors), axis=0)
        for name in ("growth", "length", "shape", "lies"):
            rows[name] = getattr(burst, name)
        places = np.flatnonzero(self._deaths <= self.now - 1)[:count]
        if len(places) < count:
            places = np.argpartition(self._deaths, count - 1)[:count]
        self._rows[places] = rows
        self._deaths[places] = rows["born"] + rows["life"]
        self._made += count

    def vertices(self, lens: Lens, share: float) -> Array | None:
        """Those that are alive at a fraction of the way through the last tick, as billboards."""
        now = self.now - 1 + share
        rows = self._rows.take(np.flatnonzero(self._deaths > now))
        if not len(rows):
            return None
        age = np.maximum(now - rows["born"], 0)
        spent = age / rows["life"]
        coasted = (1 - np.exp(-rows["drag"] * age)) / rows["drag"]
        offsets = rows["start"] - lens.eye + rows["velocity"] * coasted[:, None] + rows["pull"] * (age**2 / 2)[:, None]
        size = (rows["size"] * (1 + (rows["growth"] - 1) * spent * (2 - spent)))[:, None]
        lies = rows["lies"] != 0
        # Like a ball, it is not cut by what it touches.
        offsets -= normalized(offsets) * np.where(lies[:, None], 0, size)
        right, up, back = lens.basis
        across, along = right * size, up * size
        if len(aimed := np.flatnonzero(lies | (rows["length"] > 0))):
            axis, length = rows["axis"][aimed], rows["length"][aimed, None]
            aside = normalized(cross(axis, back))
            across[aimed] = aside * size[aimed]
            along[aimed] = np.where(length > 0, axis * length, cross(axis, aside) * size[aimed])
        colors = rows["color"]
        fading = np.minimum(2.5 * (1 - spent), np.minimum(20 * spent + 0.3, 1))
        colors[:, 3] *= fading * np.clip(-(offsets @ back) / _NEAREST - 1, 0, 1)
        return billboard_vertices(offsets, across, along, colors, rows["shape"])
