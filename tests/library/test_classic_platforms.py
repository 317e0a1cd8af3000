"""The platforms of level folders, each as a plain slab in a small tree of our own."""

import gzip
import itertools
import math

import pytest
from folders import HALL, lone_level
from support import FORWARD, REST, ROOT, collision_text, hold

import quarterstep as qs
from quarterstep.library.classic import groups, registry, retired, turning
from quarterstep.library.classic.platforms import ShapedPlatform

PLATFORMS = {name: kind for name, kind in registry.BEHAVIORS.items() if issubclass(kind, ShapedPlatform)}
SLAB = "yard_seg7_slab"
HIGH = (2000, 600, 0)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    root = tmp_path_factory.mktemp("tree")
    scripts = [*PLATFORMS, "bhvLLLBowserPuzzlePiece"]
    tables = {kind._shape_tables[0] for kind in PLATFORMS.values() if kind._shape_tables}
    files = {
        "include/sm64.h": "",
        "data/behavior_data.c": "\n".join(
            f"const BehaviorScript {name}[] = {{ BEGIN(9), LOAD_COLLISION_DATA({SLAB}), BREAK() }};" for name in scripts
        ),
        "src/game/behaviors/tables.inc.c": "\n".join(f"Collision *{table}[] = {{ {SLAB} }};" for table in tables)
        + "\nTrajectory *sPlatformOnTrackPaths[] = { yard_seg7_path };",
    }
    return written(root, files)


def written(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def world_in(tree, *objects, **options):
    """Each object is a behaviour's name, a position and its first two bytes. Its top is 200 above that position."""
    corners = qs.Mesh.box((300, 200, 300), (0, 100, 0)).triangles.astype(int).tolist()
    data = collision_text(corners).replace("test[]", f"{SLAB}[]")
    data += "const Trajectory yard_seg7_path[] = { TRAJECTORY_POS(0, 2000, 600, 0), TRAJECTORY_POS(1, 2000, 600, 300),"
    data += " TRAJECTORY_POS(2, 2400, 600, 300), TRAJECTORY_END() };"
    area = "".join(f"OBJECT(0, {x}, {y}, {z}, 0, 0, 0, {word} << 16, {name})," for name, (x, y, z), word in objects)
    return qs.World(qs.load(lone_level(tree / "levels", area=area, data=data), **options))


def every(world, kind):
    return [thing for thing in world.objects if isinstance(thing, kind)]


def ridden(tree, name, parameter=0, offset=(0, 0), **options):
    world = world_in(tree, (name, HIGH, parameter), **options)
    world.player.place((HIGH[0] + offset[0], HIGH[1] + 200, HIGH[2] + offset[1]))
    return world, world.object(name)


@pytest.mark.parametrize(("parameter", "rules"), [(0, "classic"), (0x0103, "hacker"), (0xFFFF, "free")])
def test_every_platform_runs_with_any_parameters_and_goes_on_alike_from_a_file(tree, tmp_path, parameter, rules):
    places = [(900 * (n % 8) - 3200, 300, 900 * (n // 8) - 3200) for n in range(len(PLATFORMS))]
    world = world_in(tree, *((name, at, parameter) for name, at in zip(PLATFORMS, places, strict=True)), rules=rules)
    world.player.invulnerable = True
    platforms = [world.object(name) for name in PLATFORMS]
    assert all(isinstance(platform, PLATFORMS[platform.name]) for platform in platforms)
    for platform in platforms:
        x, y, z = platform.position
        world.player.place((x + 40, y + 200, z + 40))
        hold(world, REST, 3)
    world.snapshot().save(tmp_path / "saved.json")
    hold(world, REST, 30)
    expected = world.snapshot()
    world.restore(qs.Snapshot.load(tmp_path / "saved.json"))
    hold(world, REST, 30)
    assert world.snapshot() == expected


@pytest.mark.parametrize("rules", ["classic", "hacker", "free"])
def test_a_rider_goes_out_and_back_with_an_arrow_lift(tree, rules):
    world, lift = ridden(tree, "bhvArrowLift", rules=rules)
    places = []
    for ticks in 62, 32, 62, 32:
        hold(world, REST, ticks)
        places.append(lift.position[0])
        assert world.player.position[0] == pytest.approx(lift.position[0], abs=0.01)
    assert places == [2000, 1616, 1616, 2000]


def test_a_seesaw_tips_under_a_rider_without_turning_it_and_comes_to_rest(tree):
    world, seesaw = ridden(tree, "bhvSeesawPlatform", offset=(0, 100))
    hold(world, REST, 20)
    assert seesaw["oFaceAnglePitch"] > 300
    assert world.player.position[2] == 100
    world.player.place((0, 0, 0))
    hold(world, REST, 200)
    assert (seesaw["oFaceAnglePitch"], seesaw.action) == (0, 0)


def test_a_pyramid_faces_the_point_above_its_rider(tree):
    world, pyramid = ridden(tree, "bhvBitFSTiltingInvertedPyramid", offset=(30, -20))
    hold(world, REST, 8)
    up = [there - here for there, here in zip(pyramid.to_world((0, 1, 0)), pyramid.position, strict=True)]
    size = math.hypot(pyramid.lean_x, pyramid.lean_y, pyramid.lean_z)
    assert pyramid.lean_x > 0.05
    assert pyramid.lean_z < -0.03
    assert up == pytest.approx([pyramid.lean_x / size, pyramid.lean_y / size, pyramid.lean_z / size], abs=0.002)
    assert (world.player.yaw, world.player.position[0] > HIGH[0] + 35) == (0, True)
    assert pyramid.to_world((1, 0, 0))[2] == pytest.approx(pyramid.position[2], abs=0.001)


@pytest.mark.parametrize(("setting", "turn"), [("slow", 2000), ("fast", 4000), ("stopped", 0)])
def test_the_clock_has_three_settings(tree, setting, turn):
    world = world_in(tree, ("bhvTTCCog", HIGH, 0), ("bhvTTCPitBlock", (-2000, 0, 0), 0))
    world.progress["clock"] = setting
    hold(world, REST, 10)
    assert world.object("bhvTTCCog")["oFaceAngleYaw"] == turn
    assert world.object("bhvTTCPitBlock").position[1] == (330 if setting == "stopped" else 0)


def test_an_unknown_setting_of_the_clock_is_refused(tree):
    world = world_in(tree, ("bhvTTCCog", HIGH, 0))
    world.progress["clock"] = "random"
    with pytest.raises(qs.QuarterstepError, match="slow, fast or stopped, not 'random'"):
        world.step()


def test_a_treadmill_carries_its_rider_and_stays(tree):
    world, treadmill = ridden(tree, "bhvTTCTreadmill")
    hold(world, REST, 20)
    assert (treadmill.position, world.player.position[2]) == (HIGH, pytest.approx(84))


def test_a_box_is_pushed_4_a_tick_and_stops_short_of_an_edge(tree):
    world = world_in(tree, ("bhvPushableMetalBox", (0, 0, 3500), 0))
    box, places = world.object("bhvPushableMetalBox"), []
    world.player.place((0, 0, 3200))
    hold(world, REST, 5)
    assert box.position == (0, 0, 3500)
    for _ in range(200):
        world.step(FORWARD)
        places.append(box.position[2])
    assert sorted(set(places)) == list(range(3500, 3853, 4))


@pytest.mark.parametrize("compiled", [False, True])
def test_a_switch_raises_stairs_through_their_stages_for_a_while(tmp_path, compiled):
    heights = [100, 150, 200, 250, 300]
    boxes = [qs.Mesh.box((300, height, 300), (0, height / 2, 0)).triangles.astype(int).tolist() for height in heights]
    data = "".join(collision_text(box).replace("test[]", f"yard_seg7_stage{n}[]") for n, box in enumerate(boxes))
    kinds = (", ".join(f"{{ {level}_seg7_stage{n}, 0 }}" for n in range(5)) for level in ("elsewhere", "yard"))
    table = ", ".join(f"{{ {kind} }}" for kind in kinds)
    files = {
        "include/sm64.h": "",
        "data/behavior_data.c": "",
        "src/game/behaviors/stairs.inc.c": f"struct Frame sFloorSwitchTriggeredAnimationFrames[][5] = {{ {table} }};",
    }
    area = """OBJECT(0, 2000, 0, 0, 0, 0, 0, 1 << 16, bhvAnimatesOnFloorSwitchPress),
        OBJECT(0, 900, 0, 0, 0, 0, 0, 0, bhvFloorSwitchAnimatesObject),"""
    world = qs.World(qs.load(lone_level(written(tmp_path, files) / "levels", area=area, data=data)), compiled=compiled)
    tops = []
    for place, ticks in ((0, 0, 0), 10), ((900, 100, 0), 30), ((0, 0, 0), 220):
        world.player.place(place)
        for _ in range(ticks):
            world.step()
            tops.append(world.terrain.find_floor(2000, 1000, 0).height)
    assert [top for top, _ in itertools.groupby(tops)] == heights + heights[-2::-1]
    assert (tops[10], tops[39], tops[235], tops[245]) == (100, 300, 300, 100)


def test_a_post_is_pounded_into_the_ground(tree):
    world, post = ridden(tree, "bhvWoodenPost")
    hold(world, REST, 10)
    assert post.position == HIGH
    hold(world, qs.Input(jump=True), 5)
    hold(world, qs.Input(crouch=True), 40)
    assert post.position[1] == HIGH[1] - 65


@pytest.mark.parametrize(("name", "top"), [("bhvGrindel", 201), ("bhvThwomp", 281)])
def test_a_crusher_has_its_scripts_size_and_comes_down_on_the_floor(tree, name, top):
    world, tops = world_in(tree, (name, HIGH, 0)), []
    for _ in range(120):
        world.step()
        tops.append(world.terrain.find_floor(2000, 3000, 0).height)
    assert (tops[0], max(tops), min(tops[50:])) == pytest.approx((top, top + 410, top), abs=1)


def test_resting_die_shifts_rider(tree):
    world = world_in(tree, ("bhvToxBox", (2000, 0, 0), 2))
    hold(world, REST, 4 * 29 - 15)  # Four rolls have brought its top up again.
    x, y, z = place = world.object("bhvToxBox").position
    world.player.place((x, y + 200, z - 100))
    hold(world, REST, 2)
    assert (world.object("bhvToxBox").position, world.player.position[2]) == (place, z + 28)


def test_fallen_carriage_turns_rider(tree):
    world, carriage = ridden(tree, "bhvPlatformOnTrack", 0x30)
    hold(world, REST, 94)
    assert carriage.position[0] == pytest.approx(2400, abs=10)
    yaws = carriage.yaw, world.player.yaw
    world.step()
    assert (carriage.yaw, world.player.yaw > yaws[1]) == (yaws[0], True)
    world.player.place((0, 0, 0))
    hold(world, REST, 240)
    assert carriage.position == HIGH


def test_fire_bars_burn_only_near_the_character(tree):
    world = world_in(tree, ("bhvLLLRotatingBlockWithFireBars", HIGH, 0))
    hold(world, REST, 10)
    reaches = sorted(round(flame.distance_to((2000, 700, 0))) for flame in every(world, turning.BarFlame))
    assert reaches == [200, 200, 350, 350, 500, 500, 650, 650]
    assert all(abs(flame.position[2]) > 180 for flame in every(world, turning.BarFlame))
    world.player.place((-2000, 0, 0))
    hold(world, REST, 3)
    assert not every(world, turning.BarFlame)


def test_the_puzzle_shuffles_without_overlap_and_comes_back(tree):
    world = world_in(tree, ("bhvLLLBowserPuzzle", HIGH, 0))
    layouts = []
    for _ in range(27):
        layouts.append(tuple(tile.position for tile in every(world, groups.Tile)))
        hold(world, REST, 25)
    assert {len(set(layout)) for layout in layouts} == {14}
    assert (len(set(layouts)), layouts[-1]) == (13, layouts[0])


def test_a_platform_of_an_old_file_goes_on_as_it_was_and_can_be_saved_again(tmp_path):
    saved = tmp_path / "old.json"
    saved.write_bytes(gzip.decompress((ROOT / "tests/samples/play-2/hall.snapshot.json.gz").read_bytes()))
    world = qs.World(qs.load(HALL))
    world.restore(qs.Snapshot.load(saved))
    world.snapshot().save(tmp_path / "again.json")
    other = qs.World(qs.load(HALL))
    assert not isinstance(other.object("bhvSeesawPlatform"), retired.Seesaw)
    other.restore(qs.Snapshot.load(tmp_path / "again.json"))
    assert isinstance(other.object("bhvSeesawPlatform"), retired.Seesaw)
    assert other.terrain.find_floor(1500, 400, 0).height == pytest.approx(300, abs=2)
