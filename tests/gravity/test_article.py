"""The ray probes of the surface-normal method fail where they are known to, and the default does not."""

import itertools

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, degrees_between, floor, hold, level_of, until, watch

import quarterstep as qs
from quarterstep.gravity import Parallel, Planetoid


def world_on(*meshes, start=(0, 0, 0), **settings):
    return qs.World(level_of(*((mesh, {"gravity": Planetoid(**settings)}) for mesh in meshes), start=start))


def down(mesh, point, up=(0, 1, 0), **settings):
    return world_on(mesh, **settings).gravity.at(point, up=up).direction


def test_torus():
    torus, turns = qs.Mesh.torus(1000, 300), np.radians(np.arange(0.5, 360))
    outward = np.transpose([np.cos(turns), np.sin(turns), 0 * turns])
    points = outward * 350 + (1000, 0, 3)
    article, robust = world_on(torus, probe="centre").gravity, world_on(torus).gravity
    assert np.mean([not any(article.at(point).direction) for point in points]) == pytest.approx(0.57, abs=0.02)
    assert (
        max(degrees_between(robust.at(point).direction, -way) for point, way in zip(points, outward, strict=True)) < 2
    )


def test_concave_shape():
    shape = qs.Mesh.box((4000, 200, 600), (0, -100, 0)) + qs.Mesh.box((200, 3000, 600), (0, 1500, 0))
    assert degrees_between(down(shape, (1500, 80, 0), probe="centre"), (0, -1, 0)) == pytest.approx(90)
    assert down(shape, (1500, 80, 0)) == pytest.approx((0, -1, 0))


def test_hollow_interior():
    shell = qs.Mesh.sphere(1000).inside_out()
    assert down(shell, (0, -900, 0), probe="centre") == (0, 0, 0)
    for probe in ("down", "closest"):
        assert degrees_between(down(shell, (0, -900, 0), probe=probe), (0, -1, 0)) < 4


def test_a_ray_that_misses():
    cube = qs.Mesh.box(1000)
    assert down(cube, (560, 580, 0), probe="down") == (0, 0, 0)
    assert down(cube, (560, 580, 0)) == pytest.approx((-0.6, -0.8, 0))
    article, robust = (world_on(cube, start=(0, 500, 0), probe=probe) for probe in ("down", "closest"))
    assert "fall" in watch(article, FORWARD, 60, "action")
    assert article.player.up == pytest.approx((0, 1, 0))  # The last down is kept.
    assert set(watch(robust, FORWARD, 60, "action")) == {"walk"}


def test_unequal_radii():
    planets = qs.Mesh.sphere(2000), qs.Mesh.sphere(200, (0, 3000, 0))
    article, robust = (world_on(*planets, start=(0, 2100, 0), switch=switch) for switch in ("centre", "surface"))
    for world in (article, robust):
        hold(world, REST, 60)
    assert article.player.position[1] == pytest.approx(2800, abs=2)
    assert robust.player.position[1] == pytest.approx(2000, abs=2)


def test_switching_needs_a_margin_and_the_air():
    world = world_on(floor(0), floor(580).inside_out())
    assert max(y for _, y, _ in watch(world, JUMP, 40, "position")) == pytest.approx(420 + 160)  # 322 against 258.
    world = world_on(floor(0), floor(630).inside_out())
    assert max(y for _, y, _ in watch(world, JUMP, 40, "position")) == pytest.approx(242)  # 322 against 308.


@pytest.mark.parametrize(("probe", "jumps"), [("centre", True), ("closest", False)])
def test_sharp_convex_edge(probe, jumps):
    gravity = world_on(qs.Mesh.box(1000), probe=probe).gravity
    turns = np.radians(np.arange(0.5, 90))
    downs = [gravity.at((500 + 80 * np.sin(turn), 500 + 80 * np.cos(turn), 7)).direction for turn in turns]
    assert max(itertools.starmap(degrees_between, itertools.pairwise(downs))) == pytest.approx(90 if jumps else 1)


def test_an_inside_corner_is_floor_to_a_planetoid_and_a_wall_to_a_field():
    room = qs.Mesh.box(2000, (0, 1000, 0)).inside_out()
    article, robust = world_on(room), qs.World(level_of(room))
    for world in (article, robust):
        hold(world, FORWARD, 60)
    assert (article.player.up, article.player.action) == (pytest.approx((0, 0, -1)), "walk")
    assert robust.player.position == pytest.approx((0, 0, 950))


def test_contact_removes_only_the_normal_part_of_the_velocity():
    """The article's rule would leave no speed at all."""
    world = world_on(qs.Mesh.sphere(2000), start=(0, 2000, 0))
    hold(world, FORWARD, 45)
    until(world, qs.Input(stick=(0, 1), jump=True), "land")
    assert world.player.speed > 28
    assert np.dot(world.player.velocity, world.player.up) == pytest.approx(0, abs=1e-9)


def test_the_rate_is_a_share_of_the_turn_each_tick():
    level = level_of((floor(0), {"gravity": Planetoid(rate=0.25)}), start=(0, 3000, 0))
    level.add_gravity(Parallel((0.2, 1, 0), name="tilt"))
    world = qs.World(level)
    world.gravity.switch("tilt", False)
    tilts = [degrees_between(up, (0, 1, 0)) for up in watch(world, REST, 5, "up")]
    assert np.divide(tilts[1:], tilts[:-1]) == pytest.approx([0.75] * 4, abs=0.002)


def test_the_jump_boost_lasts_250_ms():
    def apex(ticks, boost=2):
        world = world_on(floor(), jump_boost=boost)
        return max(y for _, y, _ in watch(world, JUMP, ticks, "position") + watch(world, REST, 40, "position"))

    assert apex(3) < apex(7) < apex(8) == apex(30)
    speeds = 42 + np.cumsum([0] + [-2] * 7 + [-3] + [-4] * 9)  # Seven whole boosts, and a half.
    assert apex(30) == pytest.approx(speeds[speeds > 0].sum())


def test_inverse_square():
    world = world_on(qs.Mesh.sphere(1000), start=(0, 2920, 0), probe="inverse_square")
    assert world.gravity.at((0, 0, 2000)) == (
        (0, 0, -1),
        Planetoid(probe="inverse_square"),
        pytest.approx(1000, abs=2),
        pytest.approx(0.25),
    )
    assert watch(world, REST, 1, "vertical_speed") == [pytest.approx(-4 / 9)]


def test_without_smoothing_down_is_exactly_toward_the_closest_point():
    world = world_on(qs.Mesh.sphere(1000, detail=6), smooth=False)
    for point in np.random.default_rng(0).normal(size=(50, 3)) * 1500:
        assert (
            degrees_between(world.gravity.at(point).direction, world.terrain.closest_point(point).point - point) < 1e-6
        )


def test_range_and_priority():
    level = level_of((qs.Mesh.sphere(500), {"gravity": Planetoid(range=300, priority=1)}))
    level.add_gravity(Parallel())
    gravity = qs.World(level).gravity
    assert degrees_between(gravity.at((790, 0, 0)).direction, (-1, 0, 0)) < 1
    assert gravity.at((810, 0, 0)).direction == (0, -1, 0)
