"""A display list as it is drawn: triangles in batches, each with the classic machine's state that colours it."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from quarterstep.numeric.records import Array

Color = tuple[float, ...]  # From 0 to 1.


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # (height, width, 4) bytes, from the top row.
    repeats: tuple[bool, bool]
    nearest: bool
    placeholder: bool = False


class Coordinate(IntEnum):
    X = 0
    Y = 1
    Z = 2
    S = 3
    T = 4


class Scroll(NamedTuple):
    """How a coordinate moves as ticks pass. It is only seen, and depends on nothing but the tick."""

    coordinate: Coordinate
    speed: float  # A tick.
    period: float = math.inf  # It starts again when it has gone this far.
    interval: int = 0  # The ticks from one jump to the next, if it does not glide.
    frequency: float = 0  # In radians a tick, of a wave. Its speed then goes as the cosine.
    phase: float = 0

    def offset(self, ticks: float) -> float:
        if self.interval:
            ticks = round(ticks, 3) // self.interval * self.interval
        if self.frequency:
            return self.speed * (math.sin(self.frequency * ticks + self.phase) - math.sin(self.phase)) / self.frequency
        return math.fmod(self.speed * math.cos(self.phase) * ticks, self.period)

    def scaled(self, factor: float) -> "Scroll":
        return self._replace(speed=self.speed * factor, period=self.period * abs(factor or 1))


class Sampler(NamedTuple):
    picture: Picture
    mapping: tuple[float, float, float, float]  # The scale, then the offset, from a vertex's s and t to the picture.
    scrolls: tuple[Scroll, ...] = ()  # Of that offset.


class Light(NamedTuple):
    color: Color
    direction: tuple[float, ...]  # Toward it, in the camera's space.


class Fog(NamedTuple):
    """Its share is `gain` times z/w, plus `offset`."""

    color: Color
    gain: float
    offset: float


class Blending(NamedTuple):
    translucent: bool = False
    cutout: bool = False
    decal: bool = False
    tests_depth: bool = True
    writes_depth: bool = True
    backdrop: bool = False  # It lies behind everything, wherever its vertices are.


class Paint(NamedTuple):
    combiner: tuple[str, ...]  # A, B, C and D of (A - B) * C + D: for colour and then alpha, in one cycle or two.
    samplers: tuple[Sampler | None, Sampler | None]
    environment: Color
    primitive: Color
    detail: float  # The primitive's level-of-detail fraction.
    lights: tuple[Light, ...] | None  # The last is ambient. None if vertices have colours.
    generated: str  # How s and t come from normals: `sphere` or `linear`; empty if vertices have their own.
    fog: Fog | None
    culls: str  # `back`, `front` or nothing.
    blending: Blending
    tinted: bool = False  # Lit vertices have colours as well as normals.
    scrolls: tuple[Scroll, ...] = ()  # Of the vertices' positions.


class PaintedTriangles(NamedTuple):
    paint: Paint
    vertices: Array  # float32 rows, three to a triangle: x, y, z, s, t, a colour or a normal, alpha, and any tint.


class Painted:
    """`centre` and `radius` are of a ball round it. It is `complete` if none of its pictures is a placeholder."""

    def __init__(self, batches: tuple[PaintedTriangles, ...]) -> None:
        self.batches = batches
        points = np.concatenate([batch.vertices[:, :3] for batch in batches] or [np.zeros((1, 3))])
        self.centre: Array = (points.min(axis=0) + points.max(axis=0)) / 2
        self.radius = float(np.linalg.norm(points - self.centre, axis=1).max())
        self.reach = float(np.linalg.norm(self.centre)) + self.radius
        self.complete = not any(each.picture.placeholder for batch in batches for each in batch.paint.samplers if each)
