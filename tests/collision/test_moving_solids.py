"""The shortcuts among moving solids against the plain paths: boxes against lists, and short rays against any ray."""

import math

import numpy as np
import pytest
from support import fork, level_of

import quarterstep as qs
from quarterstep.collision.free.queries import EITHER_SIDE, Hit, cast_part, reset
from quarterstep.collision.free.short_rays import cast_short
from quarterstep.collision.geometry import Solid
from quarterstep.collision.layout import Layout, Mover, MoverShape
from quarterstep.collision.poses import Pose
from quarterstep.collision.space import Space, ray_cast
from quarterstep.collision.terrain import Terrain
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.vectors import Vec, get


def triangles(random, count, size):
    """With whole corners. Some are level, some upright and some slivers, and the last repeats the first."""
    corners = np.round(random.uniform(-size, size, (count, 3, 3)) * (1, 0.3, 1))
    corners[::3, :, 1] = corners[::3, :1, 1]
    corners[1::3, 1, ::2] = corners[1::3, 0, ::2]
    corners[4::7, 2] = 2 * corners[4::7, 1] - corners[4::7, 0] + (0, 1, 0)
    corners[-1] = corners[0]
    return corners


def crowded(seed, rules, reach, **options):
    """A layout of forty movers among fixed triangles, and points on and about them all."""
    random = np.random.default_rng(seed)
    fixed = triangles(random, 60, 400) + np.round(random.uniform(-1500, 1500, (60, 1, 3)))
    level = level_of(qs.Mesh(fixed.reshape(-1, 3), np.arange(180).reshape(-1, 3)), rules=rules, **options)
    geometry = qs.World(level)._state.character.layout.geometry
    movers, poses = [], []
    for number in range(40):
        corners, zeros = triangles(random, 12, random.choice([80, 500, 2500, 9000], p=[0.4, 0.45, 0.1, 0.05])), [0] * 12
        solid = Solid(corners, np.int32(zeros), np.int32(zeros), np.zeros((12, 3)), np.arange(12), moves=True)
        movers.append(Mover(number, str(number), MoverShape(solid)))
        position = np.round(random.uniform(-1, 1, 3) * (reach if number % 4 == 0 else 1000))
        angles = random.integers(-70_000, 70_000, 3) * random.choice([0, 0, 1], 3)
        poses.append(Pose(tuple(position), tuple(angles), tuple(random.choice([1, 1, 1, 0.5, 2, -1], 3))))

    def lay_out():
        layout = Layout(geometry)
        layout.need_parts()
        layout.arrange(movers, poses)
        return layout

    terrain = Terrain(lay_out())
    corners = np.array([terrain.surface(index).vertices for index in range(len(terrain))])
    weights = random.dirichlet([0.3] * 3, 4000)[:, :, None]
    points = (corners[random.integers(len(corners), size=4000)] * weights).sum(axis=1)
    points = np.vstack([points + random.normal(size=points.shape) * 60, np.add(corners.reshape(-1, 3), (0, 40, 0))])
    return lay_out, points, random


SIZES = [(2000, 8192), (9000, 8192), (31_000, 8192), (31_000, 32768)]


@pytest.mark.parametrize(
    ("seed", "rules", "reach", "bounds"),
    [
        *((seed, "classic", *size) for seed in range(2) for size in SIZES),
        *((2, name, 9000, 32768) for name in ("hacker", "coop", "coop_fixed")),
    ],
)
def test_searching_the_platforms_finds_what_the_lists_do(seed, rules, reach, bounds):
    lay_out, points, random = crowded(seed, rules if rules == "classic" else fork(rules), reach, bounds=bounds)
    points[::50, 0] += 65536
    radii = random.choice([5, 50, 200], len(points)).tolist()

    def answers(layout):
        terrain = Terrain(layout)
        return [
            (terrain.find_floor(*point), terrain.find_ceil(*point), terrain.find_wall_collisions(*point, 0, radius))
            for point, radius in zip(points.tolist(), radii, strict=True)
        ]

    listed = lay_out()
    listed.list_dynamics()
    expected = answers(listed)
    assert answers(lay_out()) == expected
    assert Terrain(listed).find_floors(points)[0].tolist() == [floor.height for floor, _, _ in expected]
    assert sum(floor.surface is not None and floor.surface.index >= 60 for floor, _, _ in expected) > 100
    assert sum(walls.count > 0 for _, _, walls in expected) > 100


def test_lists_last_only_until_a_solid_moves():
    level = level_of(qs.Mesh.box((100, 10, 100)), rules="classic")
    level.add(qs.Mesh.box((400, 100, 400)), at=(0, 100, 0), name="lift")
    world, points = qs.World(level), np.tile([3000, 500, 0], (5000, 1))
    assert set(world.terrain.find_floors(points)[0]) == {-11000}
    world.object("lift").position = 3000, 100, 0
    world.step()
    assert world.terrain.find_floor(3000, 500, 0).height == 150
    assert set(world.terrain.find_floors(points)[0]) == {150}


@Entry
@wide_kernel
def first_hit(space: int, origin: Vec, way: Vec, limit: float, short: bool) -> tuple[int, int, float, Vec]:
    """By `cast_short`, or by casting at every part."""
    parts, hit = Space.at(space, 0).parts, Hit.at(Hit.stack(), 0)
    reset(hit, limit)
    if short:
        cast_short(hit, parts, origin, way, 0, -1)
    else:
        for number in range(parts.count):
            cast_part(hit, parts, number, origin, way, 0, EITHER_SIDE)
    return hit.part, hit.slot, hit.distance, get(hit.point) if hit.part >= 0 else origin


@pytest.mark.parametrize("rules", ["classic", "free"])
@pytest.mark.parametrize("seed", range(2))
def test_rays_find_what_casting_at_every_posed_part_does(seed, rules):
    lay_out, points, random = crowded(seed, rules, 3000)
    posed, for_short_rays, for_any_ray = lay_out(), lay_out(), lay_out()
    posed.freeze()
    ways = random.normal(size=points.shape)
    ways[::2] = 0, -1, 0
    hits = 0
    for point, way in zip(points.tolist(), ways, strict=True):
        ray = tuple(point), tuple(way / math.hypot(*way)), random.choice([40.0, 120.0, 3000.0])
        part, _, distance, place = expected = first_hit.call(posed.address, *ray, False)
        assert first_hit.call(for_short_rays.address, *ray, True) == expected
        surface, *found, _ = ray_cast.call(for_any_ray.address, *ray, 0, EITHER_SIDE)
        assert found == [distance, place] if part >= 0 else surface == -1
        hits += part >= 0
    assert hits > 1500
