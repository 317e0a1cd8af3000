"""The particles that tell of a place: snow and embers in the air, wind over its surfaces, and lava's spitting."""

import numpy as np

from quarterstep.assets import shapes
from quarterstep.collision.surface_types import Trait, traits_of
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.presentation.climate import climate_of
from quarterstep.presentation.particle_presets import AMBIENT
from quarterstep.presentation.particles import ParticlePool
from quarterstep.world.frame import Frame

_AREA_OF_A_VENT = 130**2
_MOST_VENTS = 6000
_NEAR = 2600  # Vents further than this from the character are still.
_TICKS_BETWEEN = {"wind": 70, "lava": 500}  # For each vent.
_MOST_AT_ONCE = 5
_WIND_SPEED = 38
_UPDRAFT_HEIGHT = 900


class Weather:
    """Of one area. A vent is a point of a surface from which particles start."""

    def __init__(self, frame: Frame) -> None:
        self._chance = np.random.default_rng(1)
        self._motes = climate_of(frame).motes
        self._pieces = [piece for piece in frame.baked.content.pieces if piece.position is None]
        points, normals, _ = self._vents(Trait.UPDRAFT)
        rising = points + normals * self._chance.uniform(0, _UPDRAFT_HEIGHT, (len(points), 1)), normals * _WIND_SPEED
        points, _, flows = self._vents(Trait.WIND)
        lava = self._vents(Trait.BURNS)[0]
        sources = ("wind", *rising), ("wind", points, flows * _WIND_SPEED), ("lava", lava, 0 * lava)
        self._sources = [source for source in sources if len(source[1])]

    def blow(self, particles: ParticlePool, position: Vec, up: Vec) -> None:
        if self._motes:
            particles.add(AMBIENT[self._motes], position, up)
        for name, points, velocities in self._sources:
            if not (count := self._chance.poisson(len(points) / _TICKS_BETWEEN[name])):
                continue
            due = (self._chance.random(count) * len(points)).astype(int)
            if len(due := due[np.abs(points[due] - position).max(axis=1) < _NEAR][:_MOST_AT_ONCE]):
                particles.add(AMBIENT[name], points[due], up, velocities[due], count=len(due))

    def _vents(self, trait: int) -> tuple[Array, Array, Array]:
        """Points spread evenly over the triangles with a trait, each with its normal and its flow."""
        chosen = [(piece, rows) for piece in self._pieces if (rows := traits_of(piece.types) & trait != 0).any()]
        corners = np.concatenate([np.zeros((0, 3, 3)), *(piece.mesh.triangles[rows] for piece, rows in chosen)])
        flows = np.concatenate([np.zeros((0, 3)), *(piece.flows[rows] for piece, rows in chosen)])
        areas = shapes.areas(corners)
        sizes = np.linalg.norm(areas, axis=1)
        if not sizes.any():
            return flows[:0], flows[:0], flows[:0]
        count = int(min(sizes.sum() / 2 / _AREA_OF_A_VENT + 1, _MOST_VENTS))
        picks = self._chance.choice(len(sizes), count, p=sizes / sizes.sum())
        points = (corners[picks] * self._chance.dirichlet((1, 1, 1), count)[..., None]).sum(axis=1)
        return points, areas[picks] / sizes[picks, None], flows[picks]
