"""The indexes against plain searches, and queries at points that should not be asked about."""

import itertools
import math

import numpy as np
import pytest
from support import both_rules, ceiling, floor, level_of, wall, world_of

import quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.numeric.records import address_of

WILD = [math.nan, math.inf, -math.inf, 1e30, -1e300, 2.0**31]


def soup(random, count, reach):
    """Integer triangles of all sizes: level, upright, thin, and large enough to overflow."""
    sizes = random.choice([3, 60, 700, 5000, 40000], (count, 1, 1), p=[0.1, 0.3, 0.3, 0.2, 0.1])
    corners = np.round(random.uniform(-reach, reach, (count, 1, 3)) + random.uniform(-1, 1, (count, 3, 3)) * sizes)
    corners[::2, 1, ::2] = corners[::2, 0, ::2]
    corners[::7, 2] = 2 * corners[::7, 1] - corners[::7, 0] + (1, 0, 0)
    return np.clip(corners, -32768, 32767)


def mesh_of(corners):
    return qs.Mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def points_near(random, corners, count):
    weights = random.dirichlet([0.3] * 3, count)[:, :, None]
    return (corners[random.integers(len(corners), size=count)] * weights).sum(axis=1) + random.normal(
        size=(count, 3)
    ) * 25


def one_by_one(query, points):
    hits = [query(*point) for point in points.tolist()]
    return np.array([(hit.height, hit.surface.index if hit.surface else -1) for hit in hits]).T


@pytest.mark.parametrize("camera", [False, True])
def test_an_array_of_floor_queries_sees_solid_objects_and_what_is_for_the_camera(camera):
    level = level_of(floor(), (floor(300, x=(0, 900)), {"surface": "camera_boundary"}), rules="classic")
    level.add(qs.Mesh.box((2000, 100, 2000)), at=(0, 100, 0), name="lift")
    terrain, points = qs.World(level).terrain, np.random.default_rng(0).uniform(-5000, 5000, (3000, 3))
    found = terrain.find_floors(points, camera=camera)
    assert set(found[0].tolist()) == {-11000, 0, 150} | ({300} if camera else set())
    assert np.array_equal(found, one_by_one(lambda *point: terrain.find_floor(*point, camera=camera), points))


@pytest.mark.parametrize("camera", [False, True])
def test_an_array_of_floor_queries_keeps_the_quirks(camera):
    """Among floors that are intangible, for the camera or too low, and at points that wrap or are not finite."""
    random = np.random.default_rng(0)
    corners = soup(random, 400, 8192)
    corners = corners[np.ptp(corners, axis=1).max(axis=1) < 10_000]  # One that overflows could hide all the rest.
    kinds = ["default", "intangible", "camera_boundary", "no_cam_collision"]
    meshes = [(mesh_of(corners[first::4]), {"surface": kind}) for first, kind in enumerate(kinds)]
    terrain = world_of(*meshes, floor(-12_000), rules="classic", bounds=8192).terrain
    points = points_near(random, corners, 10_001)
    points[::9] += random.choice([0, 65536], points[::9].shape)
    points[::100, 1] = np.resize(WILD[:4], len(points[::100]))
    expected = one_by_one(lambda *point: terrain.find_floor(*point, camera=camera), points)
    assert (expected[1] >= 0).sum() > 500
    assert np.array_equal(terrain.find_floors(points, camera=camera), expected)


@pytest.mark.parametrize("bounds", [8192, 16384, 32768])
@pytest.mark.parametrize("seed", range(3))
def test_the_fine_index_changes_no_answer(seed, bounds):
    random = np.random.default_rng(seed)
    corners = soup(random, 300, bounds)
    level = level_of(mesh_of(corners), rules="classic", bounds=bounds)
    indexed, plain = qs.World(level), qs.World(level)
    grid = plain._state.character.stage.space.grid
    grid.fine = grid.cells
    points = points_near(random, corners, 40_000)
    for query in ("find_floor", "find_ceil"):
        found, expected = (
            getattr(indexed.terrain, f"{query}s")(points),
            one_by_one(getattr(plain.terrain, query), points),
        )
        assert (expected[1] >= 0).sum() > 2000
        assert np.array_equal(found, expected)
    pushes = [
        [world.terrain.find_wall_collisions(*p, 0, 50) for p in points[:6000].tolist()] for world in (indexed, plain)
    ]
    assert sum(push.count for push in pushes[1]) > 500
    assert pushes[0] == pushes[1]


@pytest.mark.parametrize("bounds", [8192, 32768])
def test_the_fine_index_has_all_the_walls_of_the_nearby_cells(bounds):
    """The plain world has one fine cell with every wall in it, so whatever touches a wall is left to the cells."""
    random = np.random.default_rng(bounds)
    corners = soup(random, 300, bounds)
    level = level_of(mesh_of(corners), rules="hacker", bounds=bounds)
    indexed, plain = qs.World(level), qs.World(level)
    walls = np.int32([index for index in range(300) if plain.terrain.surface(index).kind == "wall"])
    starts, fine = np.int32([0, 0, 0, len(walls)]), plain._state.character.stage.space.grid.fine
    fine.starts, fine.items, fine.shift, fine.side = starts.ctypes.data, walls.ctypes.data, 16, 1
    points = points_near(random, corners, 8000).tolist()
    pushes = [[world.terrain.find_wall_collisions(*p, 0, 50) for p in points] for world in (indexed, plain)]
    assert sum(push.count for push in pushes[1]) > 500
    assert pushes[0] == pushes[1]


@both_rules
@pytest.mark.parametrize("seed", range(3))
def test_rays_and_closest_points_agree_with_a_plain_search(rules, seed):
    random = np.random.default_rng(seed)
    corners = np.round(random.uniform(-900, 900, (200, 1, 3)) + random.uniform(-200, 200, (200, 3, 3)))
    world = world_of(mesh_of(corners[:100]), (mesh_of(corners[100:]), {"name": "half"}), rules=rules)
    half = world.object("half")
    half.position, half.rotation, half.scale = (30, -80, 10), (20, 50, -70), (0.5, 1, 2)
    world.step()
    corners[100:] = corners[100:] * half.scale @ qs.numeric.matrices.euler(*half.rotation).T + half.position
    a, b, c = corners.transpose(1, 0, 2)
    steps = np.array([(i, j) for i in range(41) for j in range(41 - i)]) / 40
    samples = (a[:, None] + steps[:, :1] * (b - a)[:, None] + steps[:, 1:] * (c - a)[:, None]).reshape(-1, 3)
    for origin, way in zip(random.uniform(-1200, 1200, (60, 3)), random.normal(size=(60, 3)), strict=True):
        way /= np.linalg.norm(way)
        systems = np.stack([np.broadcast_to(-way, a.shape), b - a, c - a], axis=2)
        distance, u, v = np.linalg.solve(systems, (origin - a)[..., None])[..., 0].T
        distance[(distance < 0) | (u < 0) | (v < 0) | (u + v > 1)] = math.inf
        hit = world.terrain.ray_cast(origin, 7 * way)
        assert (hit.distance if hit else math.inf) == pytest.approx(distance.min())
        if hit:
            assert (hit.surface.index, hit.point) == (distance.argmin(), pytest.approx(origin + way * hit.distance))
            assert np.dot(hit.normal, way) < 0
            assert world.terrain.ray_cast(origin, way, hit.distance - 0.01) is None
        nearest, sampled = world.terrain.closest_point(origin), np.linalg.norm(samples - origin, axis=1).min()
        assert sampled - 12 < nearest.distance <= sampled + 1e-6
        assert world.terrain.closest_point(nearest.point).distance < 1e-6


def test_no_ray_slips_between_triangles():
    ball = qs.Mesh.sphere(1000, detail=5)
    terrain = world_of(ball).terrain
    for target in (*ball.triangles[:, 0], *ball.triangles[:, :2].mean(axis=1)):
        assert terrain.ray_cast((0, 0, 0), target).point == pytest.approx(target)


def test_free_rules_hold_any_extent():
    far = np.array([3e9, -2e9, 1e9])
    world = world_of(floor().moved(far), floor(-1e7, (-1e8, 1e8), (-1e8, 1e8)), start=far)
    assert world.terrain.find_floor(5e7, 0, 0).height == -1e7
    for _ in range(60):
        world.step(qs.Input(stick=(0, 1)))
    assert world.player.position - far == pytest.approx((0, 0, 1518), abs=1)


@both_rules
def test_the_same_questions_under_both_rules(rules):
    level = level_of(floor(10), ceiling(500), wall(100), rules=rules)
    level.add_water((0, 0, 0), size=(400, 100, 400))
    level.add_gas((900, 0, 0), size=(400, 600, 400))
    terrain = qs.World(level).terrain
    assert (terrain.find_floor(1, 400, 2).height, terrain.find_ceil(1, 20, 2).height) == (10, 500)
    assert (terrain.find_floor(1, -100, 2), terrain.find_ceil(1, 600, 2)) == ((-11000, None), (20000, None))
    push = terrain.find_wall_collisions(0, 0, 80, offset_y=60, radius=50)
    assert (push.x, push.z, push.count, push.walls[0].kind, push.walls[0].normal) == (0, 50, 1, "wall", (0, 0, -1))
    assert [terrain.find_water_level(x, 0) for x in (0, 900)] == [pytest.approx(50), -11000]
    assert [terrain.find_poison_gas_level(x, 0) for x in (0, 900)] == [-11000, pytest.approx(300)]


@both_rules
def test_wild_points_find_nothing(rules):
    terrain = world_of(floor(), ceiling(500), wall(0), rules=rules).terrain
    points = [point for wild in WILD for point in ((wild, 50, 0), (0, 50, wild), (wild, wild, wild))]
    for x, y, z in points:
        assert (terrain.find_floor(x, y, z), terrain.find_ceil(x, y, z)) == ((-11000, None), (20000, None))
        assert terrain.find_wall_collisions(x, y, z).count == 0
        assert terrain.find_water_level(x, z) == terrain.find_poison_gas_level(x, z) == -11000
    assert terrain.find_floor(0, math.nan, 0).surface is terrain.find_ceil(0, math.nan, 0).surface is None
    assert set(terrain.find_floors(points)[1]) == set(terrain.find_ceils(points)[1]) == {-1}
    for offset, radius in itertools.product(WILD, repeat=2):
        assert terrain.find_wall_collisions(0, 0, -10, offset, radius).count == 0


@both_rules
def test_arrays_of_any_usual_kind(rules):
    terrain, points = world_of(floor(7), rules=rules).terrain, np.arange(30).reshape(5, 6)[:, ::2]
    frozen = points.astype(np.float32)
    frozen.flags.writeable = False
    for given in (points, points.tolist(), np.asfortranarray(points, ">f8"), frozen):
        assert terrain.find_floors(given)[0].tolist() == [7] * 5
    assert [len(array) for array in (*terrain.find_floors([]), *terrain.find_ceils(np.zeros((0, 3))))] == [0] * 4


@both_rules
@pytest.mark.parametrize(
    "ask",
    [
        lambda terrain: terrain.find_floor("a", 0, 0),
        lambda terrain: terrain.find_ceil(None, 0, 0),
        lambda terrain: terrain.find_floor(10**400, 0, 0),
        lambda terrain: terrain.find_wall_collisions(0, 0, [1]),
        lambda terrain: terrain.find_floors(np.zeros((4, 2))),
        lambda terrain: terrain.find_floors([[1, 2, 3], [1]]),
        lambda terrain: terrain.find_floors(3),
        lambda terrain: terrain.ray_cast((0, 0, math.nan), (0, 1, 0)),
        lambda terrain: terrain.ray_cast((0, 0, 0), (0, 0, 0)),
        lambda terrain: terrain.closest_point((0, 0)),
        lambda terrain: terrain.surface(2),
    ],
)
def test_bad_arguments_are_errors(rules, ask):
    with pytest.raises(qs.QuarterstepError):
        ask(world_of(floor(), rules=rules).terrain)


@both_rules
def test_a_level_with_nothing_solid(rules):
    world = world_of(qs.Mesh([(0, 0, 0), (1, 1, 1), (2, 2, 2)], [(0, 1, 2)]), rules=rules, start=None)
    assert world.terrain.surface(0).kind == "degenerate"
    assert world.terrain.ray_cast((0, 9, 0), (0, -1, 0)) is world.terrain.closest_point((0, 0, 0)) is None
    assert qs.events.Respawned() in [event for _ in range(150) for event in world.step()]


def test_many_triangles_in_one_place_stay_within_the_traversal_stack():
    nested = [[(0, 0, 0), (0, 0, 1.5**n), (1.5**n, 0, 0)] for n in range(-20, 60)] * 20
    solid = draft_of(level_of(mesh_of(np.array(nested)))).bake().geometry.solids[0]
    depths = {0: 1}
    for number, node in enumerate(solid.tree.nodes):
        if node["count"] == 0:
            depths |= dict.fromkeys((node["first"], node["first"] + 1), depths[number] + 1)
    assert 28 < max(depths.values()) < qs.numeric.records.STACK_ROWS
    assert address_of(solid.tree.nodes) % 64 == 0
