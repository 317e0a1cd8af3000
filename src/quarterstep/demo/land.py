"""Land to stand on: mesas, floating isles, causeways and chutes.

What is solid is plain: whole-number floors and upright walls, with no undersides, which under classic rules could be
invisible walls. The crags that are drawn over it stray from it by less than the character's radius.
"""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

import quarterstep as qs
from quarterstep import Mesh
from quarterstep.demo.palette import LAWN, PLANK, WOOD, LandColors, mottled, speckle

Point = tuple[float, float, float]
Spot = tuple[float, float]  # x and z.

_TURF, _STRATUM, _CRAG = 55, 380, 30  # The heights of a top's edge and of a layer of rock; how far rock juts.


def mesh_of(triangles: Any) -> Mesh:
    corners = np.reshape(triangles, (-1, 3))
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3))


def skin(rows: Any, *, closed: bool = False) -> Mesh:
    """The surface through rows of points. Seen from its front, each row runs to the right and lies below the last."""
    grid = np.array(rows, float)
    grid = np.concatenate([grid, grid[:, :1]], axis=1) if closed else grid
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return mesh_of(np.stack([a, b, c, a, c, d], axis=2))


def add_solid(level: qs.Level, mesh: Mesh, **options: Any) -> None:
    """Add unseen collision. Classic rules sort floors by their first corners, so each starts at its highest."""
    triangles = np.round(mesh.triangles)
    order = (triangles[..., 1].argmax(axis=1)[:, None] + np.arange(3)) % 3
    level.add(mesh_of(np.take_along_axis(triangles, order[..., None], axis=1)), visible=False, **options)


def outline(centre: Spot, radius: float, *, sides: int = 0, wobble: float = 0.07) -> list[Spot]:
    """A rough circle, which is always the same for the same place."""
    chance, sides = random.Random(f"{centre}"), sides or 7 + round(radius / 140)
    first = chance.random()
    reaches = [(math.tau * (n + first) / sides, radius * (1 + chance.uniform(-wobble, wobble))) for n in range(sides)]
    return [(round(centre[0] + out * math.sin(turn)), round(centre[1] + out * math.cos(turn))) for turn, out in reaches]


def ring(spots: Sequence[Spot], y: float) -> list[Point]:
    return [(x, y, z) for x, z in spots]


def add_block(level: qs.Level, spots: Sequence[Spot], bottom: float, top: float, **options: Any) -> None:
    """Add the unseen top and sides of a prism."""
    triangles = Mesh.prism(spots, bottom, top).triangles
    add_solid(level, mesh_of(triangles[triangles[..., 1].max(axis=1) > bottom]), **options)


def cliffs(spots: Sequence[Spot], top: float, bottom: float, ground: LandColors, *, root: float = 0) -> Mesh:
    """The sides of a mesa. With a `root` they go on down for that far, to a point."""
    chance, corners = np.random.default_rng(abs(round(sum(spots[0]) + top))), np.array(ring(spots, 0))
    corners = np.stack([corners, (corners + np.roll(corners, -1, axis=0)) / 2], axis=1).reshape(-1, 3)
    middle, count = corners.mean(axis=0), len(corners)
    outward = (corners - middle) / np.linalg.norm(corners - middle, axis=1, keepdims=True)

    def row(y: float, jut: Any, rough: float = 0, share: float = 1) -> Any:
        points = middle + (corners - middle) * share + outward * np.reshape(jut, (-1, 1))
        points[:, 1] = y + chance.uniform(-rough, rough, count)
        return points

    hem = row(top - _TURF, 22)
    hem[::2, 1] -= 34
    layers = max(1, round((top - bottom) / _STRATUM))
    rows = [row(top - _TURF / 2, -8)]
    rows += [
        row(y, chance.uniform(-_CRAG, _CRAG, count), 45 * (y > bottom))
        for y in np.linspace(top, bottom, layers + 1)[1:]
    ]
    rows += [
        row(bottom - root * down, chance.uniform(-1, 1, count) * share * root / 16, share * root / 14, share)
        for down, share in ((0.2, 0.86), (0.45, 0.58), (0.72, 0.27), (1, 0))
        if root
    ]
    mesh = skin([row(top, 0), row(top - 16, 22), hem], closed=True).colored(ground.edge)
    for pair, colors in zip(itertools.pairwise(rows), itertools.cycle(ground.strata)):
        mesh += skin(pair, closed=True).colored(mottled(colors))
    return mesh.one_sided()


def add_mesa(
    level: qs.Level,
    at: Point,
    radius: float,
    bottom: float,
    ground: LandColors = LAWN,
    *,
    root: float = 0,
    **options: Any,
) -> list[Spot]:
    """Add flat-topped land, with the middle of its top at a point, and give its outline."""
    x, top, z = at
    spots = outline((x, z), radius)
    if root:
        add_solid(level, Mesh.prism(spots, bottom, top), **options)
    else:
        add_block(level, spots, bottom, top, **options)
    cap = Mesh(ring(spots, top), [range(len(spots))]).colored(ground.top, chequer=True).one_sided()
    level.add(cap + cliffs(spots, top, bottom, ground, root=root), solid=False)
    return spots


def add_isle(level: qs.Level, at: Point, radius: float, ground: LandColors = LAWN) -> list[Spot]:
    """Add a mesa that floats."""
    return add_mesa(level, at, radius, at[1] - 300, ground, root=1.1 * radius)


def add_crag(level: qs.Level, at: Point, radius: float, bottom: float, ground: LandColors) -> None:
    """Add a tower of rock whose peak, which is too steep to stand on, rises from a point."""
    x, y, z = at
    spots, tip = outline((x, z), radius), (x, y + 1.7 * radius, z)
    faces = [(*pair, tip) for pair in itertools.pairwise(ring([*spots, spots[0]], y))]
    add_solid(level, mesh_of(faces) + skin([ring(spots, y), ring(spots, bottom)], closed=True))
    peak = mesh_of(faces).colored(lambda at, _: speckle((ground.top, ground.top, ground.edge), at))
    level.add(peak + cliffs(spots, y, bottom, ground), solid=False)


def curve(points: Sequence[Point], steps: int) -> Any:
    """Points along a smooth curve through these, with `steps` from each to the next."""
    path = np.array(points, float)
    padded = np.concatenate([2 * path[:1] - path[1:2], path, 2 * path[-1:] - path[-2:-1]])
    ways, t = (padded[2:] - padded[:-2]) / 2, (np.arange(steps) / steps)[:, None, None]
    eased = t * t * (3 - 2 * t)
    along = path[:-1] * (1 - eased) + path[1:] * eased + t * (1 - t) * (ways[:-1] * (1 - t) - ways[1:] * t)
    return np.concatenate([along.transpose(1, 0, 2).reshape(-1, 3), path[-1:]])


def swept(path: Any, section: Sequence[Spot], banks: Any = 0) -> Any:
    """For each point of a path, a row of a section's points, which are given as a way to the left and a height.

    `banks` is how steeply each row rises to the left.
    """
    path = np.array(path, float)
    left = np.cross((0, 1, 0), np.gradient(path, axis=0))
    left /= np.linalg.norm(left, axis=1, keepdims=True)
    left[:, 1] = banks
    across, rise = np.transpose(section)
    return np.round(path[:, None] + left[:, None] * across[:, None] + np.multiply.outer(rise, (0, 1, 0)))


def add_boardwalk(level: qs.Level, path: Sequence[Point], width: float, bottom: float, **options: Any) -> None:
    """Add a road of planks along straight stretches, on trestles that stand at the height `bottom`."""
    half = width / 2
    add_solid(level, skin(swept(path, [(-half, 0), (half, 0)])), **options)
    for start, end in itertools.pairwise(np.array(path, float)):
        count = round(math.dist(start, end) / 110)
        line = np.linspace(start, end, count + 1)
        for number, (near, far) in enumerate(itertools.pairwise(line)):
            plank = Mesh.ribbon([near, far + (near - far) * 0.08], width + 20, thickness=30, detail=1)
            level.add(plank.colored((PLANK, "#cd9757", "#e2b276")[number % 3]), at=(0, 5, 0), solid=False)
        for x, y, z in swept(line, [(-half, 0), (half, 0)])[1::4].reshape(-1, 3):
            post = Mesh.cylinder(24, y + 70 - bottom, (x, (y + 70 + bottom) / 2, z), sides=5)
            level.add(post.colored(WOOD), solid=False)
