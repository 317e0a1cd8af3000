"""Kernels that give particles their paths at birth, and find them on those paths when they are drawn."""

import math

from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.portable import sine_and_cosine
from quarterstep.numeric.records import F64, Record
from quarterstep.numeric.vectors import Vec, Vector, add, along, clamp, cross, dot, flatten, get, put, scale, sub, unit
from quarterstep.presentation.billboards import put_billboard

_NEAREST = f64(120)  # Particles fade as they come this near the eye.
_LEAST_DRAG = f64(1e-6)
_LEAST_VIGOUR, _MOST_VIGOUR = f64(0.65), f64(1.2)
LONGEST_LIFE = float(_MOST_VIGOUR)
"""As a share of a kind's usual life."""


class Kind(Record):
    """The numbers of a `Burst`, which says what they mean."""

    size: F64
    life: F64
    shape: F64
    growth: F64
    scatter: F64
    outward: F64
    rise: F64
    weight: F64
    drag: F64
    spread: F64
    lift: F64
    lies: F64
    length: F64


class Color(Record):
    rgb: Vector
    alpha: F64


class Seed(Record):
    """What one particle is made from."""

    source: Vector
    up: Vector
    wind: Vector
    born: F64
    way: Vector  # These and the rest are random, from 0 to 1.
    place: Vector
    vigour: Vector


class Particle(Record):
    dies: F64
    born: F64
    start: Vector
    velocity: Vector
    pull: Vector
    axis: Vector  # Of a streak, or across one that lies flat.
    size: F64
    drag: F64
    growth: F64
    length: F64
    shape: F64
    lies: F64
    color: Color


@wide_kernel
def _any_way(chance: Vec) -> Vec:
    rise = 2.0 * chance[0] - 1.0
    sine, cosine = sine_and_cosine(math.tau * chance[1])
    level = math.sqrt(1.0 - rise * rise)
    return level * cosine, rise, level * sine


@wide_kernel
def _vigour(chance: float) -> float:
    return _LEAST_VIGOUR + (_MOST_VIGOUR - _LEAST_VIGOUR) * chance


@wide_kernel
def _bear(particle: Particle, kind: Kind, seed: Seed, color: Color) -> None:
    way, up = _any_way(get(seed.way)), get(seed.up)
    speed, life, size = _vigour(seed.vigour.x), _vigour(seed.vigour.y), _vigour(seed.vigour.z)
    velocity = along(along(get(seed.wind), way, kind.scatter * speed), up, kind.rise * life)
    velocity = along(velocity, unit(flatten(way, up)), kind.outward * speed)
    astray = scale(sub(get(seed.place), (0.5, 0.5, 0.5)), 2.0 * kind.spread)
    put(particle.start, add(along(get(seed.source), up, kind.lift), astray))
    put(particle.velocity, velocity)
    put(particle.pull, scale(up, -kind.weight))
    put(particle.axis, up if kind.lies else unit(velocity))
    put(particle.color.rgb, get(color.rgb))
    particle.color.alpha = color.alpha
    particle.born = seed.born
    particle.dies = seed.born + kind.life * life
    particle.size = kind.size * size
    particle.drag = max(kind.drag, _LEAST_DRAG)
    particle.growth = kind.growth
    particle.length = kind.length
    particle.shape = kind.shape
    particle.lies = kind.lies


@Entry
@wide_kernel
def bear(particles: int, first: int, kind: int, seeds: int, count: int, colors: int, turn: int, tints: int) -> None:
    """Make particles in the rows from `first`. They take the `tints` colours in turn, from number `turn`."""
    for number in range(count):
        color = Color.at(colors, (turn + number) % tints)
        _bear(Particle.at(particles, first + number), Kind.at(kind, 0), Seed.at(seeds, number), color)


@Entry
@wide_kernel
def place(particles: int, count: int, now: float, eye: Vec, right: Vec, up: Vec, back: Vec, vertices: int) -> int:
    """Write a billboard for each particle that is alive and far enough in front of the eye. Say how many are."""
    placed = 0
    for number in range(count):
        particle = Particle.at(particles, number)
        if particle.dies <= now:
            continue
        age = max(now - particle.born, 0.0)
        spent = age / (particle.dies - particle.born)
        coasted = (1.0 - math.exp(-particle.drag * age)) / particle.drag
        offset = along(sub(get(particle.start), eye), get(particle.velocity), coasted)
        offset = along(offset, get(particle.pull), age * age / 2.0)
        size = particle.size * (1.0 + (particle.growth - 1.0) * spent * (2.0 - spent))
        if not particle.lies:
            offset = along(offset, unit(offset), -size)  # Like a ball, it is not cut by what it touches.
        clear = clamp(-dot(offset, back) / _NEAREST - 1.0, 0.0, 1.0)
        if clear == 0.0:
            continue
        across, top = scale(right, size), scale(up, size)
        if particle.lies or particle.length > 0.0:
            axis = get(particle.axis)
            across = scale(unit(cross(axis, back)), size)
            top = scale(axis, particle.length) if particle.length > 0.0 else cross(axis, across)
        alpha = particle.color.alpha * clear * min(2.5 * (1.0 - spent), min(20.0 * spent + 0.3, 1.0))
        put_billboard(vertices, placed, offset, across, top, get(particle.color.rgb), alpha, particle.shape)
        placed += 1
    return placed
