"""Particles. Each one's path is fixed at its birth, so it can be drawn at any moment and costs nothing between."""

from typing import NamedTuple

import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple
from quarterstep.presentation.billboards import BillboardShape, billboard_vertices
from quarterstep.scene.traversal import Lens, cross

MOST_PARTICLES = 768  # A new one then takes the place of the oldest.
_NEAREST = 120  # Particles fade as they come this near the eye.
_VECTORS = [(name, float, 3) for name in ("start", "velocity", "pull", "axis")]
_NUMBERS = [(name, float) for name in ("born", "life", "drag", "size", "growth", "length", "shape")]
_ROW = np.dtype([*_VECTORS, *_NUMBERS, ("color", float, 4), ("lies", bool)])


class Burst(NamedTuple):
    """A kind of particle, and how many are made at once. Speeds are units a tick."""

    many: int
    colors: tuple[str, ...]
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


class Particles:
    def __init__(self) -> None:
        self._rows = np.zeros(MOST_PARTICLES, _ROW)
        self._chance = np.random.default_rng(0)
        self._now = self._made = 0

    def clear(self) -> None:
        self._rows["life"] = 0

    def tick(self) -> None:
        self._now += 1

    def add(self, burst: Burst, at: Triple | Array, up: Triple, wind: Triple | Array = (0, 0, 0)) -> None:
        """`at` and `wind`, a velocity that all are given, may have a row for each particle."""
        count, chance, upward = burst.many, self._chance, np.array(up)
        ways, vigour = normalized(chance.normal(size=(count, 3))), chance.uniform(0.65, 1.2, (3, count, 1))
        level = normalized(ways - np.outer(ways @ upward, upward))
        rows = np.zeros(count, _ROW)
        rows["start"] = at + burst.lift * upward + burst.spread * chance.uniform(-1, 1, (count, 3))
        rows["velocity"] = (
            (burst.scatter * ways + burst.outward * level) * vigour[0] + burst.rise * upward * vigour[1] + wind
        )
        rows["pull"], rows["axis"] = -burst.weight * upward, upward if burst.lies else normalized(rows["velocity"])
        rows["born"], rows["life"], rows["size"] = (
            self._now - 1,
            burst.life * vigour[1, :, 0],
            burst.size * vigour[2, :, 0],
        )
        rows["color"] = [color_of(burst.colors[(self._made + n) % len(burst.colors)]) for n in range(count)]
        for name in ("drag", "growth", "length", "shape", "lies"):
            rows[name] = getattr(burst, name)
        self._rows[np.arange(self._made, self._made + count) % MOST_PARTICLES] = rows
        self._made += count

    def vertices(self, lens: Lens, share: float) -> Array | None:
        """Those that are alive at a fraction of the way through the last tick, as billboards."""
        now = self._now - 1 + share
        rows = self._rows[now - self._rows["born"] < self._rows["life"]]
        if not len(rows := rows[rows["life"] > 0]):
            return None
        age, life, drag, size, growth, length = (
            column[:, None]
            for column in (now - rows["born"], *(rows[name] for name in ("life", "drag", "size", "growth", "length")))
        )
        spent, drag = age / life, np.maximum(drag, 1e-6)
        offsets = (
            rows["start"] - lens.eye + rows["velocity"] * (1 - np.exp(-drag * age)) / drag + rows["pull"] * age**2 / 2
        )
        size = size * (1 + (growth - 1) * spent * (2 - spent))
        right, up, back = lens.basis
        offsets -= normalized(offsets) * size * ~rows["lies"][:, None]  # Like a ball, it is not cut by what it touches.
        axis, lies, streaks = rows["axis"], rows["lies"][:, None], length > 0
        aside = normalized(cross(axis, back))
        across = np.where(lies | streaks, aside, right) * size
        along = np.where(streaks, axis * length, np.where(lies, cross(axis, aside), up) * size)
        colors = rows["color"]
        fading = np.minimum(2.5 * (1 - spent), np.minimum(20 * spent + 0.3, 1))
        colors[:, 3:] *= fading * np.clip(-(offsets @ back)[:, None] / _NEAREST - 1, 0, 1)
        return billboard_vertices(offsets, across, along, colors, rows["shape"])
