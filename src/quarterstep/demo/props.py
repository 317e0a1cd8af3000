"""Small scenery. Each mesh stands on its origin."""

import functools
import itertools
import math
import random
from collections.abc import Iterable, Sequence

import numpy as np

import quarterstep as qs
from quarterstep import Mesh, library, op
from quarterstep.demo.land import Point, curve, mesh_of, outline, ring
from quarterstep.demo.palette import (
    CORAL,
    CREAM,
    GOLD,
    LEAVES,
    NEEDLES,
    PAVING,
    PINK,
    SNOW,
    STONE,
    TEAL,
    WOOD,
    mottled,
)

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def drum(radius: float, bottom: float, top: float, color: str, *, sides: int = 8, narrowing: float = 1) -> Mesh:
    middle = 0, (bottom + top) / 2, 0
    return Mesh.cylinder(radius, top - bottom, middle, top=radius * narrowing, sides=sides).colored(color)


def joined(meshes: Iterable[Mesh]) -> Mesh:
    return functools.reduce(Mesh.__add__, meshes)


def stood(mesh: Mesh, at: Sequence[float], up: Sequence[float] = Y, *, yaw: float = 0) -> Mesh:
    """A mesh turned about its own y, and stood on a point with that along `up`."""
    axis = np.cross(Y, up)
    lean = math.degrees(math.atan2(math.hypot(*axis), up[1]))
    return mesh.rotated(Y, yaw).rotated(axis.tolist() if axis.any() else X, lean).moved(at)


def rod(start: Sequence[float], end: Sequence[float], radius: float, color: str, *, sides: int = 5) -> Mesh:
    return stood(drum(radius, 0, math.dist(start, end), color, sides=sides), start, np.subtract(end, start).tolist())


@functools.cache
def tree(colors: tuple[str, ...] = LEAVES) -> Mesh:
    crown = Mesh.sphere(210, (0, 470, 0), detail=2).lumpy(26, 170)
    crown += Mesh.sphere(135, (150, 360, 50), detail=1) + Mesh.sphere(120, (-140, 380, -70), detail=1)
    return drum(44, -30, 340, WOOD, sides=5, narrowing=0.55) + crown.flat().colored(mottled(colors))


@functools.cache
def pine(*, snowy: bool = False) -> Mesh:
    tiers = [(230, 150, 400), (180, 300, 540), (125, 450, 690)]
    colors = (NEEDLES[0], SNOW, SNOW) if snowy else (*NEEDLES, "#3fa070")
    boughs = (drum(*tier, color, sides=7, narrowing=0) for tier, color in zip(tiers, colors, strict=True))
    return joined([drum(36, -30, 170, WOOD, sides=5), *boughs])


@functools.cache
def bush(colors: tuple[str, ...] = LEAVES) -> Mesh:
    balls = Mesh.sphere(95, (0, 45, 0), detail=1) + Mesh.sphere(68, (95, 25, 30), detail=1)
    return balls.flat().colored(mottled(colors))


@functools.cache
def pebble(colors: tuple[str, ...] = STONE) -> Mesh:
    return Mesh.sphere(55, (0, 12, 0), detail=1).scaled((1.2, 0.7, 1)).lumpy(12, 50).colored(mottled(colors))


@functools.cache
def flowers(color: str) -> Mesh:
    """Three blooms in a tuft of grass."""
    petals = Mesh(ring(outline((0, 0), 19, sides=5, wobble=0), 0), [range(5)]).colored(color).glowing()
    eye = mesh_of(ring(outline((0, 0), 8, sides=3, wobble=0), 2)).colored(CORAL if color == GOLD else GOLD)
    blade = mesh_of([(-8, 0, 0), (8, 0, 0), (0, 46, 38)]).colored("#4fae4f")
    bloom = (petals + eye).rotated(X, 35).moved((0, 48, 42)) + blade
    return joined(bloom.scaled(size).rotated(Y, yaw) for size, yaw in ((1, 0), (0.8, 130), (0.9, 245)))


def meadow() -> list[Mesh]:
    """What to strew on grass."""
    return [flowers(CREAM), flowers(GOLD), flowers(PINK), flowers(CREAM), pebble()]


@functools.cache
def crystal(color: str) -> Mesh:
    shard = drum(34, -30, 150, color, sides=5, narrowing=1.3) + drum(44, 150, 230, color, sides=5, narrowing=0)
    return shard + shard.scaled(0.6).rotated(Z, 35) + shard.scaled(0.7).rotated(Z, 30).rotated(Y, 140)


@functools.cache
def coral(color: str) -> Mesh:
    finger = drum(14, -20, 170, color, sides=4, narrowing=2.2)
    return joined(finger.scaled(1 - n / 10).rotated(Z, 11 * n).rotated(Y, 130 * n) for n in range(5)).glowing()


@functools.cache
def cloud(seed: int) -> Mesh:
    chance = random.Random(seed)
    puffs = (
        Mesh.sphere(size, (along, size * 0.25, chance.uniform(-140, 140)), detail=2)
        for along, size in ((-520, 250), (-170, 400), (250, 330), (560, 210))
    )
    return joined(puffs).scaled((1, 0.7, 1)).colored(lambda _, out: _cloud_color(out[1])).glowing()


def _cloud_color(rise: float) -> tuple[float, float, float]:
    light = min(1, 0.55 + 0.7 * rise)
    return 0.84 + 0.16 * light, 0.89 + 0.11 * light, 1


def flagstone(number: int) -> Mesh:
    corners = ring(outline((0, 0), 100 + number % 11, sides=6, wobble=0.14), 3)
    return Mesh(corners, [range(6)]).rotated(Y, 47 * number).colored(PAVING[number % len(PAVING)])


def paving(points: Sequence[Point], steps: int) -> Mesh:
    """Stepping stones along a curve."""
    return joined(flagstone(number).moved(at) for number, at in enumerate(curve(points, steps)))


def bunting(start: Point, end: Point, height: float = 430) -> Mesh:
    """A string of flags between two posts."""
    tops = np.add([start, end], (0, height, 0))
    count = round(math.dist(start, end) / 95)
    shares = np.linspace(0, 1, count + 1)
    line = np.linspace(tops[0], tops[1], count + 1) - np.multiply.outer(shares * (1 - shares), (0, 300, 0))
    flags = (
        mesh_of([near, far, (near + far) / 2 - (0, 95, 0)]).colored((CORAL, GOLD, TEAL, CREAM)[number % 4]).glowing()
        for number, (near, far) in enumerate(itertools.pairwise(line))
    )
    post = drum(16, -20, height + 20, CREAM, sides=5) + Mesh.sphere(30, (0, height + 35, 0), detail=1).colored(GOLD)
    return joined([*flags, post.moved(start), post.moved(end)])


def gear(radius: float, thickness: float, color: str, *, teeth: int = 10) -> Mesh:
    """A cog wheel that lies flat, with its top at the origin."""
    corners = [
        (math.tau * (tooth + share) / teeth, radius * out)
        for tooth in range(teeth)
        for share, out in ((0, 0.84), (0.12, 1), (0.42, 1), (0.54, 0.84))
    ]
    wheel = Mesh.prism([(round(out * math.sin(a)), round(out * math.cos(a))) for a, out in corners], -thickness, 0)
    return (
        wheel.colored(color)
        + drum(radius * 0.55, -thickness - 3, 3, WOOD, sides=teeth)
        + drum(radius * 0.45, -thickness - 5, 5, color, sides=teeth)
    )


class Trunk(library.Scenery):
    """What is climbed of a tree. The tree itself is fixed scenery, so that it casts a shadow and costs less to draw."""

    setup = op.pole(560)


def plant(level: qs.Level, mesh: Mesh, *places: Point) -> None:
    """Add trees."""
    for at in places:
        level.add(stood(mesh, at, yaw=at[0] + at[2]), solid=False)
        level.add_object(Trunk, at)


def strew(level: qs.Level, meshes: Sequence[Mesh], at: Point, radius: float, count: int) -> None:
    """Add things here and there on level ground round a point, leaving its middle clear."""
    chance = random.Random(f"{at}")
    for number in range(count):
        turn, out = math.tau * (number + chance.random()) / count, radius * chance.uniform(0.5, 1)
        place = at[0] + out * math.sin(turn), at[1], at[2] + out * math.cos(turn)
        level.add(stood(chance.choice(meshes), place, yaw=chance.uniform(0, 360)), solid=False)
