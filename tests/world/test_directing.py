"""Camera zones, shots and looking up, as far as they are state. tests/presentation has what they show."""

import json

import numpy as np
import pytest
from support import floor, hold, level_of

import quarterstep as qs
from quarterstep import Input, Mesh, cameras, op
from quarterstep.world.frame import Frame

UP, RIGHT, DOWN, NOTHING = Input(stick=(0, 1)), Input(stick=(1, 0)), Input(stick=(0, -1)), Input()


def playing(level):
    world = qs.World(level)
    world.camera.follow = True
    return world


def zoned(camera, *place, rules="free", **shape):
    level = level_of(floor(), rules=rules)
    level.add_camera_zone(camera, *place, **shape)
    return playing(level)


def way_of(world, held, ticks=25):
    hold(world, held, ticks)
    return np.array(world.player.facing)


@pytest.mark.parametrize("rules", ["free", "classic"])
@pytest.mark.parametrize(
    "camera",
    [
        cameras.SideOn((1, 0, 0)),
        cameras.TopDown((1, 0, 0), pitch=90),
        cameras.Fixed((-900, 500, 0), (0, 0, 0)),
        cameras.Fixed((0, 900, 0), (0, 0, 0), up=(1, 0, 0)),
        cameras.Fixed((-90_000, 500, 0)),
        cameras.Rail([(-900, 400, -4000), (-900, 400, 4000)]),
    ],
    ids=repr,
)
def test_the_stick_goes_by_the_zones_picture(camera, rules):
    assert way_of(zoned(camera, rules=rules), UP) == pytest.approx((1, 0, 0), abs=0.02)
    assert way_of(zoned(camera, rules=rules), Input(stick=(1, 0), turn=30)) == pytest.approx((0, 0, 1), abs=0.02)


def test_a_camera_that_does_not_follow_is_not_steered():
    world = zoned(cameras.SideOn((1, 0, 0)))
    world.camera.follow = False
    assert way_of(world, UP) == pytest.approx((0, 0, 1), abs=0.01)


@pytest.mark.parametrize("toward", [(1, 0, 0), (0, 0, -1), (0.1, 0, 1)])
def test_a_held_stick_keeps_its_meaning_across_a_cut_until_it_is_let_go(toward):
    world = zoned(cameras.SideOn(toward), (0, 0, 2000), size=(8000, 1000, 3600))
    assert way_of(world, UP, 60) == pytest.approx((0, 0, 1), abs=0.01) and world.player.position[2] > 1000
    hold(world, NOTHING, 30)
    assert way_of(world, UP) == pytest.approx(np.divide(toward, np.linalg.norm(toward)), abs=0.01)


def test_a_stick_that_is_rolled_far_round_counts_as_let_go():
    world = zoned(cameras.SideOn((1, 0, 0)), (0, 0, 2000), size=(8000, 1000, 3600))
    hold(world, UP, 40)
    hold(world, Input(stick=(0.7, 0.7)), 2)
    assert abs((world.camera.heading + 180) % 360 - 180) < 1
    assert way_of(world, RIGHT) == pytest.approx((0, 0, 1), abs=0.01)


def test_running_under_a_watching_camera_goes_straight_on():
    world = zoned(cameras.Fixed((0, 600, 700)))
    assert way_of(world, DOWN, 80) == pytest.approx((0, 0, 1), abs=0.05) and world.player.position[2] > 1500


def test_a_side_on_zone_leads_right_round_a_planet():
    level = level_of((Mesh.sphere(700), {"gravity": "surface"}), start=(0, 700, 0))
    level.add_camera_zone(cameras.SideOn((1, 0, 0)))
    world = playing(level)
    path = np.array([(world.step(RIGHT), world.player.position)[1] for _ in range(200)])
    assert np.abs(path[:, 0]).max() < 100 and path[:, 1].min() < -650 and path[20, 2] > 0


def test_priority_wins_and_then_the_smaller_zone():
    level = level_of(floor())
    level.add_camera_zone(cameras.SideOn((1, 0, 0)), (0, 0, 0), radius=500)
    level.add_camera_zone(cameras.SideOn((-1, 0, 0)), (0, 0, 700), size=1000, priority=1)
    level.add_camera_zone(cameras.SideOn((0, 0, -1)))
    world = playing(level)
    for z, heading in ((0, 90), (300, 270), (180, 270), (140, 90), (-520, 90), (-560, 180), (-520, 180)):
        world.player.place((0, 0, z))
        world.step()
        assert world.camera.heading == pytest.approx(heading), z


def test_only_zones_that_steer_make_it_another_level():
    start = zoned(cameras.Follow(distance=500)).snapshot()
    qs.World(level_of(floor())).restore(start)
    with pytest.raises(qs.QuarterstepError, match="differs"):
        zoned(cameras.SideOn()).restore(start)
    zoned(cameras.SideOn(distance=900, fov=30), blend=0).restore(zoned(cameras.SideOn()).snapshot())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zoned(cameras.SideOn), "brackets"),
        (lambda: zoned("side"), "a zone's camera"),
        (lambda: zoned(cameras.SideOn(), size=100), "needs a `centre`"),
        (lambda: zoned(cameras.SideOn(), (0, 0, 0)), "either `size`"),
        (lambda: zoned(cameras.SideOn(), blend=-1), "blend"),
        (lambda: zoned(cameras.Fixed((0, 9, 0), (0, 0, 0), up=(0, 1, 0))), "must not lie along"),
        (lambda: cameras.Fixed((1, 2, 3), [1, 2, 3]), "must be apart"),
        (lambda: cameras.Rail([(1, 2, 3), (1, 2, 3)]), "two or more points"),
        (lambda: cameras.Follow(fov=0), "fov"),
        (lambda: cameras.View(), "needs a kind"),
        (lambda: op.shot((0, 0, 0)), "must be apart"),
        (lambda: op.shake(ticks=0), "ticks"),
        (lambda: playing(level_of(floor())).camera.shot((1, 0, 0), (0, 0, 0), track=True), "only track an object"),
    ],
)
def test_mistakes_are_refused(make, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        make()


class Statue(qs.Behavior):
    script = (
        op.delay(5),
        op.shot((0, 100, 500), (0, 100, 0), ticks=10, fov=30),
        op.shake(30, 8),
        op.shot((300, 100, 0), ticks=10),
        op.delay(10),
        op.end_shot(10),
    )


def with_statue():
    level = level_of(floor())
    level.add_object(Statue, (1000, 0, 0), yaw=90, name="statue")
    return playing(level)


def framing(world):
    now = Frame(world).camera.shot.now
    return now.eye.x, now.eye.y, now.eye.z, now.weight


def test_a_script_moves_the_camera_in_its_objects_axes_and_gives_it_back():
    world = with_statue()
    seen = [(world.step(), framing(world))[1] for _ in range(50)]
    weights = [each[3] for each in seen]
    assert weights[:5] == [0] * 5 and weights[5:15] == sorted(set(weights[5:15])) and weights[45:] == [0] * 5
    assert seen[14] == pytest.approx((1500, 100, 0, 1)) and seen[30] == pytest.approx((1000, 100, -300, 1))
    assert world.camera.heading == 0


def test_a_shot_goes_on_alike_from_a_file_saved_at_any_point(tmp_path):
    world = with_statue()
    for _ in range(7):
        hold(world, RIGHT, 6)
        world.snapshot().save(tmp_path / "saved.json")
        other = with_statue()
        other.restore(qs.Snapshot.load(tmp_path / "saved.json"))
        hold(world, UP, 1), hold(other, UP, 1)
        assert other.snapshot() == world.snapshot() and framing(other) == framing(world)


def test_a_file_with_a_damaged_shot_is_refused(tmp_path):
    with_statue().snapshot().save(path := tmp_path / "saved.json")
    path.write_text(json.dumps(json.loads(path.read_text())).replace('"weight": 0.0', '"weight": 7.0'))
    with pytest.raises(qs.QuarterstepError, match="weight"):
        qs.Snapshot.load(path)


def test_a_shot_ends_with_its_object_unless_it_has_a_time_of_its_own():
    for asked, weight in (({}, 0), ({"hold": 20}, 1)):
        world = with_statue()
        world.camera.shot((0, 100, 500), (0, 0, 0), by=world.object("statue"), ticks=4, **asked)
        world.object("statue").remove()
        hold(world, NOTHING, 24)
        assert framing(world)[3] == weight
        hold(world, NOTHING, 5)
        assert framing(world)[3] == 0


def test_a_shot_can_track_its_object_and_be_asked_for_on_every_tick():
    world = with_statue()
    statue = world.object("statue")
    for _ in range(4):
        world.camera.shot((0, 100, 500), (0, 0, 0), by=statue, ticks=4, track=True)
        statue.move(up=10)
        world.step()
    assert framing(world) == pytest.approx((1500, 140, 0, 1))


def test_a_stick_that_is_pushed_during_a_shot_goes_by_its_picture():
    world = playing(level_of(floor()))
    hold(world, UP, 5)
    world.camera.shot((900, 300, 0), (0, 0, 0), ticks=0)
    assert way_of(world, UP) == pytest.approx((0, 0, 1), abs=0.01)
    hold(world, NOTHING, 20)
    assert way_of(world, UP) == pytest.approx((-1, 0, 0), abs=0.01)


@pytest.mark.parametrize("name", ["run.json", "run.csv", "run.m64"])
def test_looking_up_from_the_floor_for_it_warps_and_replays(name, tmp_path):
    level = level_of((floor(z=(-500, 500)), {"surface": "look_up_warp"}), floor(z=(500, 4000)))
    level.add_entrance("sky", (0, 0, 3000))
    level.on_look_up("sky")
    world = qs.World(level)
    qs.Replay(world.snapshot(), [NOTHING] * 50 + [Input(look_up=True)] * 40).save(tmp_path / name)
    happened = [world.step(held) for held in qs.Replay.load(tmp_path / name).inputs]
    assert [tick for tick, events in enumerate(happened) if qs.events.LookedUp() in events] == [50]
    assert world.player.position[2] == 3000
