"""A batch's rays and pictures, against a world's own rays."""

import math

import numpy as np
import pytest
from support import both_rules, floor, level_of, wall

import quarterstep as qs
from quarterstep.batch.looking import look_without_objects
from quarterstep.gym import generate_course, generate_planet


def named(kinds):
    return np.array(qs.Batch.kind_names)[kinds].tolist()


def pixel_rays(width, height, pitch, fov):
    """In a character's own axes, and of depth 1."""
    zoom, tilt = height / 2 / math.tan(math.radians(fov / 2)), math.radians(pitch)
    down, right = (np.mgrid[:height, :width].reshape(2, -1, 1) - [[[(height - 1) / 2]], [[(width - 1) / 2]]]) / zoom
    return (0, -math.sin(tilt), math.cos(tilt)) + right * (-1, 0, 0) + down * (0, -math.cos(tilt), -math.sin(tilt))


def at_random_play(level, objects, count=12):
    batch, random = qs.Batch(level, count, 2, objects=objects), np.random.default_rng(0)
    for _ in range(6):
        batch.rollout(random.integers(-80, 81, (count, 2)), random.integers(0, 2, count), ticks=12)
    return batch


@both_rules
def test_kinds_of_surface(rules):
    level = level_of(
        floor(x=(-500, 500), z=(-500, 500)),
        (floor(x=(500, 1500), z=(-500, 500)), {"surface": "ice"}),
        (floor(x=(-1500, -500), z=(-500, 500)), {"surface": "lava"}),
        (floor(200), {"surface": "intangible"}),
        qs.Mesh.box((200, 100, 200), (0, 650, 0)),
        wall(400),
        rules=rules,
    )
    origins = [(0, 300, 0), (1000, 300, 0), (-1000, 300, 0), (0, 300, 0), (0, 100, 0), (0, 100, 0)]
    ways = [(0, -5, 0)] * 3 + [(0, 1, 0), (0, 0, 1), (0, 0, -1)]
    distances, kinds = qs.Batch(level, 2).ray_cast(origins, ways)
    assert named(kinds) == [["floor", "slippery", "deadly", "ceiling", "wall", "nothing"]] * 2
    assert distances.tolist() == [[300, 300, 300, 300, 400, math.inf]] * 2
    assert named(qs.Batch(level, 1).ray_cast(origins, ways, 350)[1])[0][3:5] == ["ceiling", "nothing"]


@pytest.mark.parametrize("level", [generate_course(3), generate_planet(3)], ids=repr)
def test_rays_meet_each_worlds_own_solids(level):
    batch, world, random = at_random_play(level, True), qs.World(level), np.random.default_rng(1)
    later = qs.World(level)
    later.player.place(later.object("Lift").to_world((0, 100, 0)))
    for _ in range(45):
        later.step()
    batch.restore(later.snapshot(), where=slice(0, None, 2))
    lifts = batch.object_positions("Lift")[:, :1]
    assert len(np.unique(lifts, axis=0)) > 1
    origins = lifts + random.uniform(-700, 700, (len(batch), 30, 3))
    ways = lifts + random.uniform(-300, 300, origins.shape) - origins
    distances, kinds = batch.ray_cast(origins, ways, 2000, hitboxes=False)
    for index in range(len(batch)):
        world.restore(batch.snapshot(index))
        hits = [world.terrain.ray_cast(*ray, 2000) for ray in zip(origins[index], ways[index], strict=True)]
        assert distances[index] == pytest.approx([hit.distance if hit else math.inf for hit in hits])
    assert {"platform", "wall"} <= set(named(kinds.ravel()))


def test_rays_meet_hitboxes_until_their_objects_go():
    batch = qs.Batch(generate_course(3), 2, objects=True)
    batch.rollout((0, 0), ticks=2)
    coin, beetle, star = (batch.object_positions(name)[0, 0] for name in ("Coin", "Beetle", "Goal"))
    above = np.add([coin, beetle, star], (0, 200, 0))
    distances, kinds = batch.ray_cast(above, (0, -1, 0))
    assert (named(kinds[0]), distances[0].tolist()) == (["pickup", "enemy", "star"], [100, 100, 40])
    assert batch.ray_cast(np.add(coin, (100, 50, 0)), (-1, 0, 0))[0].tolist() == [[40], [40]]
    assert named(batch.ray_cast(above, (0, -1, 0), hitboxes=False)[1][0]) == ["platform", "floor", "floor"]
    batch.place(coin, where=[1])
    batch.rollout((0, 0), ticks=2)
    assert named(batch.ray_cast(above[0], (0, -1, 0))[1]) == [["pickup"], ["platform"]]


@pytest.mark.parametrize(
    ("level", "objects"), [(generate_course(4), True), (generate_planet(4), True), ("playground", False)], ids=str
)
@pytest.mark.parametrize(
    ("size", "eye", "pitch", "fov", "limit"),
    [
        ((32, 32), (0, 120, 0), 20, 90, math.inf),
        ((41, 17), (30, 400, -700), 0, 50, 1800),
        ((5, 9), (0, 2500, 0), 90, 170, 9e3),
    ],
)
def test_each_pixel_is_what_its_ray_meets(level, objects, size, eye, pitch, fov, limit):
    batch = at_random_play(qs.load(level) if isinstance(level, str) else level, objects)
    depths, kinds = batch.pictures(size, eye=eye, pitch=pitch, fov=fov, max_distance=limit)
    assert depths.shape == kinds.shape == (len(batch), *size[::-1])
    rays = pixel_rays(*size, pitch, fov)
    distances, expected = batch.ray_cast(eye, rays, own_axes=True)
    along = distances / np.linalg.norm(rays, axis=1)
    expected[along > limit], along[along > limit] = 0, math.inf
    assert np.isclose(depths.reshape(along.shape), along, rtol=1e-4).mean() > 0.9995  # A ray may graze an edge.
    assert (kinds.reshape(along.shape) == expected).mean() > 0.999
    assert len(np.unique(kinds)) > 1


@both_rules
def test_a_picture_is_upright_and_no_ray_slips_between_triangles(rules):
    quarters = [qs.Mesh.box((1000, 1000, 100), (x, y, 550)) for x in (-500, 500) for y in (-380, 620)]
    depths, _ = qs.Batch(level_of(floor(), *quarters, rules=rules), 1).pictures((9, 9), fov=20)
    assert depths[0] == pytest.approx(np.full((9, 9), 500))
    _, kinds = qs.Batch(level_of(floor(), quarters[1], rules=rules), 1).pictures((2, 2), fov=60)
    assert named(kinds[0]) == [["nothing", "wall"], ["floor", "floor"]]  # Facing +z, -x is on the right.


@pytest.mark.parametrize("far", [0, 3e7])
def test_rays_along_axes_and_edges_miss_nothing_however_far_from_the_origin(far):
    random = np.random.default_rng(0)
    boxes = [qs.Mesh.box(100, 100 * cell + far + 0.3) for cell in random.integers(-4, 5, (60, 3))]
    level = level_of(*boxes, start=(far, far + 900, far))
    origins, ways = 50 * random.integers(-12, 13, (400, 3)) + far + 0.3, random.integers(-1, 2, (400, 3))
    ways[~ways.any(axis=1)] = 1
    terrain, found = qs.World(level).terrain, qs.Batch(level, 1).ray_cast(origins, ways)[0][0]
    hits = [terrain.ray_cast(*ray) for ray in zip(origins, ways, strict=True)]
    assert found == pytest.approx([hit.distance if hit else math.inf for hit in hits], abs=1e-3)
    assert 50 < np.isfinite(found).sum() < 350


def test_interpreted_kernels_see_the_same(monkeypatch):
    batch, rays = qs.Batch(generate_planet(1), 1), pixel_rays(4, 4, 20, 90)
    compiled = *batch.ray_cast((0, 120, 0), rays, own_axes=True), *batch.pictures((4, 4), pitch=20)
    monkeypatch.setattr(look_without_objects, "call", look_without_objects.interpret)
    interpreted = *batch.ray_cast((0, 120, 0), rays, own_axes=True), *batch.pictures((4, 4), pitch=20)
    assert [each.tolist() for each in interpreted] == [each.tolist() for each in compiled]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda batch: batch.ray_cast((0, 0, 0), (0, 0, 0)), "no length"),
        (lambda batch: batch.ray_cast((0, math.nan, 0), (0, 1, 0)), "origins must be finite"),
        (lambda batch: batch.ray_cast((0, 0), (0, 1, 0)), "three numbers"),
        (lambda batch: batch.ray_cast(np.ones((4, 2, 3)), (0, 1, 0)), r"broadcast to \(3, rays, 3\)"),
        (lambda batch: batch.ray_cast(np.ones((1, 3, 2, 3)), (0, 1, 0)), "broadcast"),
        (lambda batch: batch.ray_cast((0, 0, 0), (0, 1, 0), -1), "max_distance"),
        (lambda batch: batch.pictures(32), "a width and a height"),
        (lambda batch: batch.pictures((0, 4)), "a width"),
        (lambda batch: batch.pictures(fov=180), "fov"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        call(qs.Batch(level_of(floor()), 3))
