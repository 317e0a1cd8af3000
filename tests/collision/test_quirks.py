"""Each quirk that the source names, shown on a level of its own."""

import re

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, ROOT, ceiling, floor, fork, hold, quad, ramp, until, wall, watch, world_of

import quarterstep as qs
from quarterstep.collision.rules import Switch


def classic(*meshes, **options):
    return world_of(*meshes, rules="classic", bounds=8192, **options)


def throw(world, position, speed=0, vertical=0, action="fall"):
    world.player.place(position)
    world.player.start(action)
    world.player.speed, world.player.vertical_speed = speed, vertical


def test_every_named_quirk_has_a_test():
    named = {
        name
        for path in (ROOT / "src").rglob("*.py")
        for name in re.findall(r"Quirk\(([\w-]+)\)", path.read_text("utf-8"))
    }
    assert len(named) >= 16
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for name in named if f"def test_{name.replace('-', '_')}(" not in tests] == []
    manual = (ROOT / "docs" / "collision.md").read_text("utf-8")
    assert [name for name in named if f"`{name}`" not in manual] == []


def test_parallel_universes():
    terrain = classic(floor(), wall(0)).terrain
    assert terrain.find_floor(65536 + 9, 65536, -65536) == terrain.find_floor(9, 0, 0) != terrain.find_floor(9000, 0, 0)
    assert [terrain.find_wall_collisions(x, 0, -20).count for x in (9, 65536 + 9)] == [1, 0]


@pytest.mark.parametrize(("rules", "passes"), [("classic", False), ("free", True)])
def test_exposed_ceilings(rules, passes):
    world = world_of(floor(), ceiling(300, z=(100, 110)), rules=rules)
    throw(world, (0, 2000, 0), speed=12)
    hold(world, FORWARD, 20)
    assert (world.player.position[2] > 110) == passes


def test_first_hit_ordering():
    slope = quad((0, 900, 900), (900, -900, -900), (-900, -900, -900))
    assert classic(slope, floor(50)).terrain.find_floor(0, 100, 0).height == 0
    assert world_of(slope, floor(50)).terrain.find_floor(0, 100, 0).height == 50


def test_wall_overlap_push():
    assert [classic(*[wall(0)] * count).terrain.find_wall_collisions(0, 0, -40).z for count in (1, 2)] == [-50, -60]


def test_four_wall_limit():
    push = classic(*[wall(0)] * 6).terrain.find_wall_collisions(0, 0, -49)
    assert (push.z, push.count, len(push.walls)) == (-55, 6, 4)


def test_seam_gaps():
    """Outside a corner, each wall's outline ends short of the point."""
    assert classic(qs.Mesh.box(400)).terrain.find_wall_collisions(210, 0, 210).count == 0
    assert world_of(qs.Mesh.box(400)).terrain.find_wall_collisions(210, 0, 210).count == 1


def test_cell_borders():
    assert [
        classic(wall(z)).terrain.find_wall_collisions(0, 0, z - 70, radius=110).count for z in (500, 1024 + 60)
    ] == [1, 0]


def test_stair_stepped_slopes():
    terrain = classic(ramp(45)).terrain
    assert [round(terrain.find_floor(0, 50, z).height, 2) for z in (-1, -0.9, 0.9, 1, 1.9)] == [-1, 0, 0, 1, 1]


@pytest.mark.parametrize(("speed", "passes"), [(350, False), (500, True)])
def test_tunnelling(speed, passes):
    world = classic(floor(), wall(0))
    throw(world, (0, 300, -51), speed)
    world.step()
    assert (world.player.position[2] > 0) == passes


def test_pedro_spots():
    world = classic(floor(-2000), floor(0, z=(100, 500)), ceiling(100, z=(100, 500)))
    throw(world, (0, -10, 98), speed=20)
    world.step(FORWARD)
    assert (world.player.action, world.player.position, world.player.floor.vertices[0][1]) == (
        "land",
        (0, 0, 98),
        -2000,
    )


def test_glitchy_ledge_grab():
    world = classic(floor(-2000), wall(50, y=(-2000, 100)), floor(230, z=(55, 500)))
    throw(world, (0, 0, 0), speed=10)
    world.step(FORWARD)
    assert (world.player.action, world.player.position[1]) == ("ledge_hang", 230)


def test_stale_wall_result():
    """The first quarter hits the wall's lower edge and the later ones are below it, so there is nothing to kick."""
    outcomes = []
    for bottom in (-500, 135):
        world = classic(floor(-2000), wall(52, y=(bottom, 900)))
        throw(world, (0, 0, 0), speed=20, vertical=-40)
        outcomes += watch(world, FORWARD, 1, "action")
    assert outcomes == ["wall_contact", "drop_back"]


def test_stale_ceiling():
    world = classic(floor(), (ceiling(400, z=(-500, 0)), {"surface": "hangable"}), ceiling(400, z=(0, 500)))
    throw(world, (0, 215, -8), speed=30, vertical=30, action="jump")
    world.step(JUMP)
    assert world.player.action == "ceiling_grab"
    assert world.terrain.find_ceil(*world.player.position).surface.type_name == "default"


def test_intangible_over_nothing():
    terrain = classic((floor(70), {"surface": "intangible"})).terrain
    assert terrain.find_floor(0, 100, 0) == (70, None)
    assert terrain.find_floor(0, 100, 0, intangible=True).surface.type_name == "intangible"


def test_height_limits():
    assert [classic(floor(y)).terrain.find_floor(0, 0, 0).surface is None for y in (-11000, -11001)] == [False, True]
    assert [classic(ceiling(y)).terrain.find_ceil(0, 0, 0).surface is None for y in (20000, 20001)] == [False, True]


def test_huge_triangles():
    assert [classic(floor(0, (-n, n), (-n, n))).terrain.surface(0).kind for n in (20000, 24000)] == ["floor", "ceiling"]
    found = [classic(floor(0, (-100, x), (-100, 100))).terrain.find_floor(3000, 0, 0).surface for x in (24575, 24576)]
    assert [surface is None for surface in found] == [False, True]


def test_ceiling_down_warp():
    level = qs.Level(rules="classic")
    level.add(floor(-3000) + ceiling(-2000, z=(100, 500)))
    level.add_water((0, -1500, 0), size=(8000, 3000, 8000))
    level.set_start((0, -600, 0))
    world = qs.World(level)
    until(world, JUMP, lambda player: player.position[2] > 100)
    assert world.player.position[1] == -2160


def test_backward_long_jump():
    world = classic(floor())
    world.player.speed = -100
    world.player.start("long_jump")
    assert world.player.speed == -150
    world.player.speed = 100
    world.player.start("long_jump")
    assert world.player.speed == 48


def test_instant_skid():
    world = classic(floor())
    hold(world, FORWARD, 40)
    until(world, qs.Input(stick=(0, -1)), "walk")
    world.step(FORWARD)
    assert (world.player.action, world.player.yaw, world.player.speed < -10) == ("walk", 0, True)
    assert np.isfinite(watch(world, REST, 5, "speed")).all()


def triangle(*corners):
    return qs.Mesh(corners, [(0, 1, 2)])


def test_uncounted_corners():
    terrain = world_of(floor(), wall(500, x=(100, 400)), rules="hacker").terrain
    nearly_ahead, beside = (terrain.find_wall_collisions(x, 0, z) for x, z in ((405, 470), (430, 490)))
    assert (nearly_ahead.count > 0, beside.count) == (True, 0)
    assert np.hypot(beside.x - 400, beside.z - 500) == pytest.approx(49, abs=0.1)


def test_walls_met_again():
    for rules, count in (("hacker", 2), (fork("hacker_2_1"), 1)):
        terrain = world_of(floor(), wall(500, y=(0, 100)), rules=rules).terrain
        assert terrain.find_wall_collisions(10, 20, 480).count == count


def test_no_walls_at_the_far_bound():
    walls = wall(16370), wall(16370).rotated((0, 1, 0), 180)
    terrain = world_of(floor(), *walls, rules="hacker").terrain
    assert [terrain.find_wall_collisions(500, 0, z).count for z in (16350, -16350)] == [0, 1]


def test_degenerate_floors():
    point = triangle((500, 300, 500), (500, 300, 500), (500, 300, 500))
    for switch, height in ((Switch.DEGENERATE_FLOORS, 300), (0, 0)):
        terrain = world_of(floor(), point, rules=fork("hacker_2_1", on=switch)).terrain
        assert [terrain.find_floor(x, 400, 900).height for x in (100, 1100)] == [height, 0]


def test_bottomless_water():
    top, bottom = (floor(900), {"surface": 2}), (floor(600, x=(0, 4000)), {"surface": 3})
    terrain = world_of(floor(), top, bottom, rules="hacker").terrain
    assert [terrain.find_water_level(x, 0, y=0) for x in (-100, 100)] == [900, -11000]


def test_unreached_ledge():
    """The first wall has a ledge, and the second, at its side, has none."""
    side = wall(0, y=(0, 1000)).rotated((0, 1, 0), 90).moved((300, 0, 0))
    meshes = floor(), wall(500, x=(100, 300)), floor(1000, (100, 300), (500, 900))
    for more, height in (((), 1000), ((side,), 879)):
        world = world_of(*meshes, *more, rules="hacker")
        throw(world, (249, 880, 449), speed=10, vertical=-4)
        world.player.yaw = 45
        world.step(REST)
        assert (world.player.action, world.player.position[1]) == ("ledge_hang", height)


def test_squared_wind():
    for rules, speed in (("classic", 1.2), ("hacker", 1.44)):
        world = world_of((floor(), {"surface": "horizontal_wind"}), rules=rules)
        throw(world, (0, 1000, 0))
        world.step(REST)
        assert world.player.speed == pytest.approx(speed)


def test_rounded_floor_edges():
    """The point is outside by a forty-thousandth of a unit."""
    large = triangle((-15000, 0, -15001), (-15000, 0, 15000), (15000, 0, 15000))
    for rules, found in (("classic", False), ("coop", True)):
        assert bool(world_of(large, rules=rules).terrain.find_floor(-14999, 0, -15000).surface) == found


def test_unsorted_lists():
    """Of two floors in one plane, the later is listed first, so the earlier is the last of equals and wins."""
    terrain = world_of(floor(), floor(), rules=fork("coop_fixed")).terrain
    assert terrain.find_floor(-500, 0, 700).surface.index < 2


def test_wrong_nearest_point():
    """The same wall, begun at each of its corners, and a point 22 from one of them."""
    corners = (0, 0, 500), (100, 300, 500), (600, 0, 500)
    walls = [triangle(*corners[first:], *corners[:first]) for first in range(3)]
    terrains = [world_of(floor(), each, rules=fork("coop_fixed")).terrain for each in walls]
    assert [terrain.find_wall_collisions(620, 0, 490, 0).count for terrain in terrains] == [1, 0, 1]


def test_out_of_the_back():
    """A quarter of 75 ends 25 behind the wall."""
    for name, side in (("coop_fixed", 1), ("coop", -1)):
        world = world_of(floor(), wall(500), rules=fork(name), start=(300, 0, 450), tuning=qs.Tuning(top_speed=400))
        world.step(FORWARD)
        world.player.move_to((300, 0, 450))
        world.player.speed = 320
        world.step(FORWARD)
        assert np.sign(world.player.position[2] - 500) == side
