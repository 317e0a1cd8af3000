"""The character on curved worlds: the carried frame, the stick, the camera and moving planets."""

import itertools
import math

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, degrees_between, floor, hold, level_of, until, watch

import quarterstep as qs
from quarterstep import gravity
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.vectors import transport
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

each_source = pytest.mark.parametrize("source", ["field", "surface"])


def planet(mesh, field, source, start, facing=(0, 0, 1), **options):
    level = level_of((mesh, {"gravity": "surface" if source == "surface" else None, **options}))
    if source == "field":
        level.add_gravity(field)
    level.set_start(start, facing=facing)
    world = qs.World(level)
    hold(world, REST, 20)
    return world


def sphere(source, detail=16):
    return planet(qs.Mesh.sphere(1000, detail=detail), gravity.Point(), source, (0, 1000, 0), (0.3, 0, 1))


def spread(count):
    """Directions spread evenly over a sphere, with both poles."""
    y, turn = np.linspace(1, -1, count), np.arange(count) * 2.399963
    return np.transpose([np.sqrt(1 - y * y) * np.sin(turn), y, np.sqrt(1 - y * y) * np.cos(turn)])


def watch_smoothly(world, inputs):
    """Step, checking that the drawn body and the camera turn no faster than they may. Yields after each tick."""
    view = CameraRig(Frame(world))
    for held in inputs:
        before = view.now
        world.step(held)
        view.update()
        assert degrees_between(before.body[:, 1], view.now.body[:, 1]) <= 12.001
        assert degrees_between(before.up, view.now.up) <= 6.001
        assert np.linalg.det(view.now.body) == pytest.approx(1)
        yield view.now


def run_laps(world, laps, axis, centre=(0, 0, 0)):
    """Hold forward for laps about an axis, never leaving the ground or slowing. Gives the positions."""
    player, turned, path = world.player, 0, [np.array(world.player.position)]
    for tick, _ in enumerate(watch_smoothly(world, itertools.repeat(FORWARD, 6000))):
        path.append(np.array(player.position))
        before, after = (point - centre - np.dot(point - centre, axis) * np.array(axis) for point in path[-2:])
        turned += math.atan2(np.dot(np.cross(before, after), axis), before @ after)
        assert player.action == "walk", (tick, player.position)
        assert tick < 60 or player.speed > 25, (tick, player.position)
        if abs(turned) > laps * math.tau:
            return np.array(path)
    raise AssertionError(f"only {turned / math.tau:.1f} laps")


@each_source
def test_great_circle(source):
    world = sphere(source)
    player, axis, twists = world.player, normalized(np.cross((0, 1, 0), world.player.facing)), []
    path = run_laps(world, 10, axis)
    assert np.abs(path @ axis).max() < 10
    assert min(path[:, 1].max(), -path[:, 1].min()) > 995
    for _ in range(250):
        up, facing = player.up, player.facing
        world.step(FORWARD)
        twists.append(degrees_between(transport(facing, up, player.up), player.facing))
    assert max(twists) < 0.1


def test_transport_round_a_latitude_turns_a_vector():
    ups = [(0.5 * math.sin(turn), 0.75**0.5, 0.5 * math.cos(turn)) for turn in np.linspace(0, math.tau, 400)]
    vector = (1.0, 0.0, 0.0)
    for old, new in itertools.pairwise(ups):
        vector = transport(vector, old, new)
    assert degrees_between(vector, (1, 0, 0)) == pytest.approx(48.2, abs=0.5)


@each_source
def test_the_stick_is_never_inverted(source):
    world = sphere(source)
    for number, up in enumerate(spread(200)):
        for stick in ((1, 0), (0, 1)):
            world.player.place(up * 1000, yaw=37 * number)
            shot, start = CameraRig(Frame(world)).now, np.array(world.player.position)
            hold(world, qs.Input(stick=stick), 3)
            right = np.cross(shot.focus - shot.eye, shot.up)
            assert degrees_between(world.player.position - start, right if stick[0] else np.cross(shot.up, right)) < 10


def test_a_camera_that_does_not_roll_keeps_the_stick_true_to_the_screen():
    world = sphere("field")
    for up in spread(60):
        for stick in ((1, 0), (0, -1), (-0.7, 0.7)):
            world.player.place(up * 1000)
            view, start = CameraRig(Frame(world), rolls=False), np.array(world.player.position)
            ahead = normalized(view.now.focus - view.now.eye)
            if abs(ahead @ up) < 0.3:
                continue  # The ground is edge on.
            for _ in range(2):
                world.step(qs.Input(stick=stick, turn=view.stick_turn(stick)))
            right, moved = normalized(np.cross(ahead, (0, 1, 0))), world.player.position - start
            assert degrees_between((moved @ right, moved @ np.cross(right, ahead), 0), (*stick, 0)) < 10


def test_a_held_stick_goes_right_round_under_a_camera_that_does_not_roll():
    world = sphere("field")
    view, lowest = CameraRig(Frame(world), rolls=False), 1
    for _ in range(260):
        world.step(qs.Input(stick=(1, 0), turn=view.stick_turn((1, 0))))
        view.update()
        lowest = min(lowest, world.player.up[1])
    assert lowest < -0.95
    assert world.player.up[1] > 0


@each_source
def test_the_jump_is_the_same_everywhere(source):
    world = sphere(source)
    for up in spread(200):
        world.player.place(up * 1000)
        hold(world, REST, 2)
        start, radii = np.array(world.player.position), []
        while not radii or world.player.airborne:
            world.step(JUMP)
            radii.append(np.linalg.norm(world.player.position))
        assert max(radii) - np.linalg.norm(start) == pytest.approx(242, abs=3)
        assert len(radii) == pytest.approx(22, abs=1)
        assert np.linalg.norm(world.player.position - start) < 5


SHAPES = {
    "cube": (qs.Mesh.box(1200), gravity.Cube((0, 0, 0), 1200), (37, 600, 0), (0, 0, 1), (1, 0, 0), (0, 0, 0)),
    "cube askew": (
        qs.Mesh.box(1200),
        gravity.Cube((0, 0, 0), 1200),
        (-400, 600, 0),
        (0.04, 0, 1),
        (1, 0, 0),
        (0, 0, 0),
    ),
    "torus, the long way": (
        qs.Mesh.torus(1000, 300),
        gravity.Ring((0, 0, 0), 1000),
        (1300, 0, 0),
        (0, 0, 1),
        (0, 1, 0),
        (0, 0, 0),
    ),
    "torus, the short way": (
        qs.Mesh.torus(1000, 300),
        gravity.Ring((0, 0, 0), 1000),
        (1300, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
        (1000, 0, 0),
    ),
    "capsule": (
        qs.Mesh.capsule(400, 1200),
        gravity.Segment((0, -600, 0), (0, 600, 0)),
        (400, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
        (0, 0, 0),
    ),
    "hollow": (
        qs.Mesh.sphere(1000).inside_out(),
        gravity.Point(inverse=True),
        (0, -990, 0),
        (0, 0, 1),
        (1, 0, 0),
        (0, 0, 0),
    ),
}


@each_source
@pytest.mark.parametrize("shape", SHAPES)
def test_three_laps(shape, source):
    mesh, field, start, facing, axis, centre = SHAPES[shape]
    world = planet(mesh, field, source, start, facing)
    path = run_laps(world, 3, axis, centre)
    assert max(world.terrain.closest_point(point).distance for point in path) < 3


@each_source
def test_a_long_jump_does_not_go_into_orbit(source):
    world = planet(qs.Mesh.sphere(500), gravity.Point(), source, (0, 500, 0))
    hold(world, FORWARD, 45)
    world.step(qs.Input(stick=(0, 1), crouch=True))
    world.step(qs.Input(stick=(0, 1), crouch=True, jump=True))
    assert world.player.action == "long_jump"
    assert until(world, FORWARD, "land") < 40


@each_source
@pytest.mark.parametrize("offset", [0, 60, 150])
def test_a_jump_between_unequal_planets(source, offset):
    level, planets = qs.Level(), [((0, 0, 0), 1500), ((offset, 2380, 0), 400)]
    for centre, radius in planets:
        level.add(qs.Mesh.sphere(radius, centre), gravity=gravity.Planetoid() if source == "surface" else None)
        if source == "field":
            level.add_gravity(gravity.Point(centre, distant=radius))
    level.set_start((0, 1500, 0))
    world, sources = qs.World(level), []
    for _ in watch_smoothly(world, [JUMP] * 70):
        sources.append(id(world.player.gravity.source))
    assert len(list(itertools.groupby(sources))) == 2
    outward = np.subtract(world.player.position, planets[1][0])
    assert world.player.action == "idle"
    assert np.linalg.norm(outward) == pytest.approx(400, abs=2)
    assert degrees_between(world.player.up, outward) < 1


@each_source
def test_standing_on_a_spinning_orbiting_planet(source):
    world = planet(qs.Mesh.sphere(800), gravity.Point(host="planet"), source, (300, 700, 240), name="planet")
    thing, own = world.object("planet"), []
    for tick in range(300):
        thing.position = 3000 * math.sin(tick / 80), 500 * math.sin(tick / 30), 3000 * (1 - math.cos(tick / 80))
        thing.rotation = 1.3 * tick, 0.8 * tick, 0.5 * tick
        world.step()
        assert world.player.action == "idle"
        own.append(qs.numeric.matrices.euler(*thing.rotation).T @ np.subtract(world.player.position, thing.position))
    assert np.linalg.norm(np.array(own) - own[0], axis=1).max() < 1


@each_source
def test_a_jump_on_a_moving_planet_comes_down_where_it_began(source):
    world = planet(qs.Mesh.sphere(800), gravity.Point(host="planet"), source, (0, 800, 0), name="planet")
    for tick in range(30):
        world.object("planet").position = 40 * tick, 0, 0
        world.step(JUMP)
    assert world.player.position == pytest.approx((40 * 29, 800, 0), abs=3)


@pytest.mark.parametrize(
    "fields",
    [
        [gravity.Point((0, 580, 0))],
        [gravity.Parallel((0, 1, 0)), gravity.Parallel((0, -1, 0))],
        [gravity.Point((9000, 0, 0), range=10)],
        [gravity.Parallel(), gravity.Parallel((0, -1, 0), size=(4000, 500, 4000), priority=1)],
        [gravity.Point((0, 0, 0)), gravity.Point((0, 1160, 0))],
    ],
    ids=["centre", "cancelling", "none", "reversal", "saddle"],
)
def test_degenerate_gravity(fields):
    level = level_of(floor(-1000), start=(0, 500, 0))
    for field in fields:
        level.add_gravity(field)
    world = qs.World(level)
    for shot in watch_smoothly(world, [REST] * 100 + [FORWARD] * 50):
        assert np.isfinite([world.player.position, world.player.velocity, shot.eye]).all()
        assert np.linalg.norm(world.player.up) == pytest.approx(1)


def test_without_gravity_up_stays_as_it_was():
    level = level_of(start=(0, 0, 0))
    level.add_gravity(gravity.Parallel((1, 0, 0), range=200))
    world = qs.World(level)
    assert watch(world, REST, 30, "up")[-1] == pytest.approx((1, 0, 0))
    assert world.player.gravity.source is None


def test_a_new_field_keeps_the_velocity_in_the_world():
    level = level_of(floor())
    level.add_gravity(gravity.Parallel())
    level.add_gravity(gravity.Parallel((-1, 0, 0), priority=1, name="side", active=False))
    world = qs.World(level)
    hold(world, FORWARD, 45)
    hold(world, qs.Input(stick=(0, 1), jump=True), 3)
    before = world.player.velocity
    world.gravity.switch("side", True)
    world.step(qs.Input(stick=(0, 1), jump=True))
    assert world.player.up == pytest.approx((-1, 0, 0))
    assert world.player.velocity == pytest.approx((0, before[1] - 4, before[2]), abs=1.3)


@pytest.mark.parametrize(("up", "ticks"), [((1, 0, 0), 17), ((0, -1, 0), 25)])
def test_the_drawn_body_catches_up(up, ticks):
    level = level_of(start=(0, 0, 0))
    level.add_gravity(gravity.Parallel())
    level.add_gravity(gravity.Parallel(up, priority=1, name="new", active=False))
    world = qs.World(level)
    shots = watch_smoothly(world, [REST] * 60)
    next(shots)
    world.gravity.switch("new", True)
    errors = [degrees_between(shot.body[:, 1], up) for shot in shots]
    assert errors[ticks - 1] < 1 < errors[ticks - 2]
