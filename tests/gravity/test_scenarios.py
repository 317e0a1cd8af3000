"""Ways in which character controllers are known to fail, under free rules."""

import itertools
import math

import numpy as np
import pytest
from support import (
    FORWARD,
    JUMP,
    REST,
    both_rules,
    ceiling,
    degrees_between,
    floor,
    hold,
    level_of,
    quad,
    ramp,
    until,
    wall,
    watch,
    world_of,
)

import quarterstep as qs
from quarterstep import gravity
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame


def with_fields(level, *fields):
    for field in fields:
        level.add_gravity(field)
    return qs.World(level)


def test_the_heading_is_continuous_over_the_south_pole():
    world = with_fields(level_of(qs.Mesh.sphere(1000), start=(0, -707, -707)), gravity.Point())
    world.player.place((0, -707, -707), facing=(0, -1, 1))
    facings = watch(world, FORWARD, 70, "facing")
    assert world.player.position[2] > 500
    assert max(itertools.starmap(degrees_between, itertools.pairwise(facings))) < 2


@pytest.mark.parametrize("source", ["field", "surface"])
def test_up_never_oscillates_on_a_cubes_edge(source):
    level = level_of((qs.Mesh.box(1000), {"gravity": source if source == "surface" else None}), start=(0, 500, 470))
    world = with_fields(level, *[gravity.Cube((0, 0, 0), 1000)] * (source == "field"))

    def tilts(held, ticks):
        return [math.degrees(math.atan2(up[2], up[1])) for up in watch(world, held, ticks, "up")]

    creeping, stopping = tilts(qs.Input(stick=(0, 0.28)), 52), tilts(REST, 40)
    returning = tilts(qs.Input(stick=(0, -0.28)), 70)
    assert 25 < stopping[-1] < 65
    assert min(np.diff(creeping + stopping)) > -1e-6
    assert np.ptp(stopping[5:]) < 1e-6
    assert max(np.diff(returning)) < 1e-6
    assert (returning[-1], world.player.action) == (pytest.approx(0, abs=1e-6), "walk")


def test_a_stick_held_under_a_sphere_keeps_to_a_great_circle():
    world = with_fields(level_of(qs.Mesh.sphere(1000), start=(0, -1000, 0)), gravity.Point())
    path = np.array(watch(world, qs.Input(stick=(0.7, -0.7)), 500, "position"))
    assert np.abs(path @ np.linalg.svd(path)[2][2]).max() < 1


def test_an_exact_reversal_turns_at_a_bounded_rate_and_never_mirrors():
    reverse = gravity.Parallel((0, -1, 0), priority=1, name="reverse", active=False)
    world = with_fields(level_of(floor(), ceiling(900)), gravity.Parallel(), reverse)
    world.camera.heading, view = 30, CameraRig(Frame(world))
    hold(world, FORWARD, 20)
    ahead = world.player.facing
    view.cut()
    world.gravity.switch("reverse", True)
    for _ in range(70):
        before = view.now
        world.step(FORWARD)
        view.update()
        assert degrees_between(before.body[:, 1], view.now.body[:, 1]) <= 12.001
        assert degrees_between(before.up, view.now.up) <= 6.001
        assert np.linalg.det(view.now.body) == pytest.approx(1)
    assert degrees_between(world.player.facing, ahead) < 0.1  # Forward still goes the same way.
    assert (world.player.position[1], world.player.action) == (pytest.approx(900), "walk")
    assert view.now.up == pytest.approx((0, -1, 0), abs=1e-3)


def test_priority_decides_and_then_the_blend():
    fields = (
        gravity.Parallel((0, 0, 1)),
        gravity.Point((100, 0, 0), priority=1),
        gravity.Disk((0, -200, 0), 500, priority=1),
    )
    down = with_fields(level_of(), *fields).gravity.at((0, 0, 0))
    assert down.direction == pytest.approx(np.array([4, -1, 0]) / 17**0.5)
    assert down.source is fields[1]


def test_gravity_turns_with_a_spinning_station():
    station = qs.Mesh.box(2000).inside_out(), {"name": "station"}
    world = with_fields(level_of(station, start=(0, -1000, 300)), gravity.Parallel(host="station"))
    for tick in range(1, 181):
        world.object("station").rotation = 0, 0, 1.5 * tick
        world.step()
        assert world.player.action == "idle"
    assert world.player.up == pytest.approx((1, 0, 0), abs=1e-6)
    assert world.player.position == pytest.approx((-1000, 0, 300), abs=0.01)


def test_a_minute_on_a_turntable():
    world, radii = world_of((qs.Mesh.box((2000, 100, 2000), (0, -50, 0)), {"name": "table"}), start=(700, 0, 0)), []
    for tick in range(1, 1801):
        world.object("table").rotation = 0, 3.3 * tick, 0
        world.step()
        radii.append(math.hypot(*world.player.position))
    assert np.ptp(radii) < 0.01
    assert world.player.position == pytest.approx((-700, 0, 0), abs=0.01)


def test_sliding_along_a_wall_of_many_pieces_is_steady():
    world = world_of(floor(), *(wall(100, (x, x + 37)) for x in range(-500, 3500, 37)))
    world.player.place((0, 0, 0), yaw=80)
    path = np.array(watch(world, FORWARD, 100, "position"))[50:]
    assert path[:, 2] == pytest.approx(50)
    assert np.diff(path[:, 0]) == pytest.approx(31.2, abs=0.8)  # The run itself varies from 31.0 to 32.3.


def test_no_creep_on_a_slope():
    path = watch(world_of(ramp(10)), REST, 300, "position")
    assert np.ptp(path, axis=0).max() < 1e-6


@pytest.mark.parametrize("degrees", [8, 20, 45, 90, 135])
def test_no_jitter_in_a_corner(degrees):
    side = wall(0, (0, 3000)).rotated((0, 1, 0), 90)
    world = world_of(
        floor(), *(side.rotated((0, 1, 0), turn).moved((0, 0, 1000)) for turn in (degrees / 2, -degrees / 2))
    )
    world.player.place((4, 0, -500))
    path = watch(world, FORWARD, 200, "position")
    assert np.ptp(path[-50:], axis=0).max() < 0.01
    assert path[-1][2] == pytest.approx(1000 - 50 / math.sin(math.radians(degrees / 2)), abs=2)


@pytest.mark.parametrize("speed", [5, 30, 150])
def test_a_lift_never_loses_its_rider(speed):
    world = world_of((qs.Mesh.box((500, 50, 500), (0, -25, 0)), {"name": "lift"}))
    for tick in range(80):
        height = speed * (20 - abs(tick % 40 - 20))
        world.object("lift").position = 0, height, 0
        world.step()
        assert (world.player.action, world.player.position[1]) == ("idle", pytest.approx(height))


def test_the_head_stops_at_a_thin_low_ceiling():
    world = world_of(floor(), ceiling(200))
    world.player.speed = 30
    world.player.start("triple_jump")
    assert max(y for _, y, _ in watch(world, JUMP, 20, "position")) == pytest.approx(40)


@pytest.mark.parametrize("speed", [500, 3000, 1e6])
@pytest.mark.parametrize("action", ["fall", "butt_slide", "dive"])
@pytest.mark.parametrize("tilt", [0, 10, 25, -30])
def test_nothing_tunnels(tilt, action, speed):
    barrier = wall(0, (-9000, 9000), (-3000, 90000)).rotated((1, 0, 0), tilt).moved((0, 0, 800))
    world, normal = world_of(floor(), barrier), (0, math.sin(math.radians(tilt)), -math.cos(math.radians(tilt)))
    world.player.place((0, 0 if action == "butt_slide" else 300, 0))
    world.player.start(action)
    for _ in range(6):
        world.player.speed = speed
        world.step()
        assert np.dot(np.subtract(world.player.position, (0, 0, 800)), normal) > -0.01
        assert world.player.position[1] > -0.01


def test_a_fall_at_any_speed_lands():
    world = world_of(floor(), start=(0, 1000, 0))
    world.player.vertical_speed = -3000
    world.step()
    assert world.player.position[1] == pytest.approx(0)


@pytest.mark.parametrize("growth", [0.01, 0.5])
def test_a_platform_that_grows(growth):
    world = world_of((qs.Mesh.box(400), {"name": "block"}), start=(100, 200, 0))
    for tick in range(1, 30):
        world.object("block").scale = 1 + growth * tick
        world.step()
        assert (world.player.action, world.player.position[1]) == ("idle", pytest.approx(200 * (1 + growth * tick)))


def test_a_tilting_platform_neither_tilts_nor_shifts_its_rider():
    world = world_of((qs.Mesh.box((900, 40, 900), (0, -20, 0)), {"name": "raft"}), start=(200, 0, 100))
    for tick in range(121):
        world.object("raft").rotation = 12 * math.sin(tick * math.tau / 40), 0, 0
        world.step()
        assert world.player.up == pytest.approx((0, 1, 0))
    assert world.player.position == pytest.approx((200, 0, 100), abs=0.01)


@pytest.mark.parametrize("speed", [20, 400])
def test_a_moving_wall_pushes_and_never_passes(speed):
    world = world_of(floor(x=(-500, 500), z=(-9000, 500)), (wall(0), {"name": "wall", "at": (0, 0, 333)}))
    for tick in range(1, 20):
        world.object("wall").position = 0, 0, 333 - speed * tick
        world.step()
        assert world.player.position[2] < 333 - speed * tick - 49


def block(name, at, size=(200, 600, 2000)):
    return qs.Mesh.box(size), {"name": name, "at": at}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("drift", [(0, 0, 0), (0, 0, 0.01), (-0.5, 0, 0), (3, 0, 0), (-60, 0, 0)])
def test_a_piston_crushes_against_a_wall_whether_or_not_that_moves(drift, order):
    world = world_of(floor(), *[block("wall", (450, 300, 0)), block("piston", (-300, 300, 0))][::order])
    for tick in range(1, 20):
        wall_at = np.add((450, 300, 0), np.multiply(drift, tick))
        world.object("wall").position = wall_at
        world.object("piston").position = -300 + 60 * tick, 300, 0
        if qs.events.Died("crushed") in world.step():
            break
        assert -200 + 60 * tick <= world.player.position[0] <= wall_at[0] - 100
    assert wall_at[0] - 100 - (-200 + 60 * tick) < 100


def test_two_pistons_at_right_angles_both_push():
    across = block("across", (0, 300, -160), size=(6000, 600, 200))
    world = world_of(floor(), block("along", (-160, 300, 0), size=(200, 600, 6000)), across)
    for tick in range(1, 10):
        world.object("along").position = -160 + 90 * tick, 300, 0
        world.object("across").position = 0, 300, -160 + 90 * tick
        assert qs.events.Died("crushed") not in world.step()
        assert world.player.position == pytest.approx((90 * tick, 0, 90 * tick), abs=0.01)


@pytest.mark.parametrize(
    ("start", "end", "expected"), [(-300, 3000, 0), (-2000, 1e6, 0), (-700, 200, 400), (-3000, 20, 220)]
)
def test_a_solid_that_is_set_far_away_flings_nobody(start, end, expected):
    world = world_of(floor(), block("block", (start, 300, 0)))
    world.step()
    world.object("block").position = end, 300, 0
    hold(world, REST, 3)
    assert world.player.position == pytest.approx((expected, 0, 0), abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_a_fall_onto_the_rim_of_a_leaning_sheet_never_passes_it(seed):
    random = np.random.default_rng(seed)
    corners = np.array([(-300, 0, 0), (300, 0, 0), (0, -400, 60)]) + random.uniform(-9, 9, (3, 3))
    world = world_of((qs.Mesh(corners, [(0, 1, 2)]), {"gravity": "surface"}), start=(random.uniform(-99, 99), 200, 0))
    for _ in range(20):
        world.step()
        feet, up = np.array(world.player.position), np.array(world.player.up)
        assert min(world.terrain.closest_point(feet + height * up).distance for height in range(8, 156)) > 0.6


def test_the_terrain_is_reloaded_under_the_character():
    reloaded, untouched = world_of(floor()), world_of(floor())
    for world in (reloaded, untouched):
        hold(world, FORWARD, 30)
        hold(world, JUMP, 5)
    reloaded.reload(level_of(qs.Mesh.box(100, (-900, 0, 0)), floor(z=(-4000, 0)), floor(z=(0, 4000))))
    assert np.allclose(watch(reloaded, FORWARD, 40, "position"), watch(untouched, FORWARD, 40, "position"))
    assert len(reloaded.terrain) == 16


@pytest.mark.parametrize("gap", [0, 0.01, 5, 15])
def test_a_crack_neither_leaks_nor_snags(gap):
    planks = [floor(z=(z, z + 100 - gap)) for z in range(-500, 2500, 100)]
    cracked, whole = world_of(*planks), world_of(floor())
    assert np.array(watch(cracked, FORWARD, 80, "position")) == pytest.approx(
        np.array(watch(whole, FORWARD, 80, "position"))
    )
    cracked.player.place((0, 400, -gap / 2))
    until(cracked, REST, "land")


@pytest.mark.parametrize("width", [30, 60, 95])
def test_a_slot_too_narrow_to_enter_can_be_left(width):
    world = world_of(*(qs.Mesh.box(1000, (0, -500, side * (500 + width / 2))) for side in (1, -1)), start=(0, 200, 0))
    until(world, REST, "idle")
    assert world.player.position[1] >= -30
    until(world, qs.Input(stick=(0, 1), jump=True), lambda player: player.position[2] > 200 and not player.airborne)


def test_a_crevice_between_walls_is_stood_in_and_jumped_from():
    sides = [quad((-900, 0, 0), (-900, 2000, side * 300), (900, 2000, side * 300), (900, 0, 0)) for side in (1, -1)]
    world = world_of(*sides, start=(0, 900, 10))
    until(world, REST, "idle")
    resting = world.player.position[1]
    assert set(watch(world, REST, 30, "action")) == {"idle"}
    assert max(y for _, y, _ in watch(world, JUMP, 20, "position")) == pytest.approx(resting + 242, abs=1)


def test_a_slide_that_gets_nowhere_finds_a_footing():
    world = world_of(ramp(60), ramp(-60), start=(0, 347, 200))
    assert 45 < until(world, REST, "idle") < 200
    assert max(y for _, y, _ in watch(world, JUMP, 20, "position")) > 240


@both_rules
@pytest.mark.parametrize("rise", [10, 25])
def test_stairs(rules, rise):
    world = world_of(
        floor(),
        *(qs.Mesh.box((900, rise, 4000), (0, (step + 0.5) * rise, 2300 + 70 * step)) for step in range(12)),
        rules=rules,
    )
    assert set(watch(world, FORWARD, 60, "action")) == {"walk"}
    assert world.player.position[1] == pytest.approx(12 * rise)
