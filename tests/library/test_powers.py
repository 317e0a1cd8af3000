"""Caps, cannons, shells, twirls, fire, shocks, throws and trunks, under each set of rules and on their side."""

import itertools
import math

import pytest
from support import FORWARD, JUMP, REST, ROOT, VECTORS, checkout, hold, until
from yard import everywhere

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.world import tools

CROUCH = qs.Input(crouch=True)
classic = pytest.mark.parametrize("yard", ["classic"], indirect=True)


def actions(world, held, ticks):
    """Each action that the character goes through."""

    def after_a_step(_):
        world.step(held)
        return world.player.action

    return [name for name, _ in itertools.groupby(map(after_a_step, range(ticks)))]


def add_pool(yard, depth):
    centre, size = yard.point(0, 0, 0), (8000, 2 * depth, 8000)
    yard.level.add_water(centre, size=tuple(map(abs, yard.point(*size))))


def test_powers_add_up_and_end_together(yard):
    player = yard.open().player
    player.vanish = True
    player.give("metal", ticks=10)
    player.give("vanish", ticks=4)
    yard.run(9)
    assert (player.powers, player.power_ticks) == (("metal", "vanish"), 1)
    yard.run(1)
    assert (player.powers, player.vanish) == ((), True)
    player.give("wing")
    assert player.power_ticks == 1800
    player.power_ticks = 0
    assert player.powers == ()
    for wrong in ({"power": "cape"}, {"power": "wing", "ticks": 0}):
        with pytest.raises(qs.QuarterstepError):
            player.give(**wrong)


def test_a_death_ends_them(yard):
    player = yard.open().player
    player.give("wing")
    player.health = 0
    yard.run(60)
    assert (player.action, player.powers) == ("idle", ())


@everywhere
def test_a_cap_is_put_on_and_comes_back(yard):
    yard.add(library.WingCap, (0, 0, 300), ticks=500, returns=70)
    world = yard.open()
    assert actions(world, FORWARD, 60) == ["walk", "put_on_cap", "idle", "walk"]
    assert world.player.powers == ("wing",)
    assert not world.object("WingCap").visible
    yard.run(40, FORWARD)
    assert world.object("WingCap").visible


@everywhere
@pytest.mark.parametrize(("kind", "action"), [(library.MetalCap, "put_on_cap"), (library.Shell, "shell_ride")])
def test_a_box_holds_them(yard, kind, action):
    yard.add(library.ItemBox, (0, 300, 300), contents=kind)
    world = yard.open()
    world.object("ItemBox").burst(world)
    yard.run(70)
    assert action in actions(world, FORWARD, 30)


@everywhere
@pytest.mark.parametrize(("wings", "flight"), [(False, ["belly_slide"]), (True, ["fly"])])
def test_a_cannon_is_aimed_and_fired(yard, wings, flight):
    yard.add(library.Cannon, (0, 0, -3500))
    world = yard.open()
    if wings:
        world.player.give("wing")
    yard.put((0, 0, -3800))
    assert actions(world, FORWARD, 20) == ["walk", "cannon"]
    yard.run(25)
    assert yard.where() == pytest.approx((0, 210, -3500), abs=0.01)
    yard.run(10, qs.Input(stick=(0, 1)))
    assert ("cannon", None) in yard.run(1, JUMP)
    assert actions(world, REST, 50)[:2] == ["cannon_shot", *flight]
    assert yard.where()[0] == pytest.approx(0, abs=1)
    assert yard.where()[2] > -1000


@everywhere
@pytest.mark.parametrize(
    ("kind", "action"), [(library.Cannon, "cannon"), (library.Thrower, "grabbed"), (library.Shell, "shell_ride")]
)
def test_the_character_is_let_go_by_what_is_removed(yard, kind, action):
    yard.add(kind, (0, 0, 300), yaw=180)
    world = yard.open()
    until(world, FORWARD, action)
    yard.run(3)
    world.objects[0].remove()
    assert actions(world, REST, 70)[-1] == "idle"


@everywhere
def test_a_shell_rides_on_water_and_comes_back(yard):
    add_pool(yard, 300)
    yard.build(Mesh.box((1000, 320, 1000), (0, 160, -3000)))
    yard.add(library.Shell, (0, 320, -3000), returns=10)
    world = yard.open()
    yard.put((0, 320, -3300))
    yard.run(50, FORWARD)
    assert (world.player.action, yard.where()[1]) == ("shell_ride", pytest.approx(300, abs=0.01))
    assert yard.where(world.object("Shell")) == pytest.approx(yard.where(), abs=0.01)
    assert actions(world, JUMP, 40) == ["shell_jump", "shell_ride"]
    assert yard.where()[1] == pytest.approx(300, abs=0.01)
    yard.run(30, CROUCH)
    assert yard.where()[1] < 250
    assert yard.where(world.object("Shell")) == pytest.approx((0, 320, -3000), abs=0.01)


def test_a_shell_rides_from_a_shore_across_the_sea_of_a_planet_and_up_the_other_shore():
    level = qs.Level()
    level.add(Mesh.sphere(2000, (0, 200, 0)))
    level.add_gravity(qs.gravity.Point((0, 0, 0)))
    level.add_water((0, 0, 0), radius=2050)
    level.set_start((0, 2200, 0))
    level.add_object(library.Shell, (0, 2180, 250))
    world = qs.World(level)
    until(world, FORWARD, "shell_ride")
    heights = []
    for _ in range(260):
        world.step(FORWARD)
        assert world.player.action == "shell_ride"
        heights.append(math.hypot(*world.player.position))
    assert min(heights) == pytest.approx(2050, abs=5)
    assert max(heights[heights.index(min(heights)) :]) > 2150


@everywhere
def test_metal_walks_under_water(yard):
    add_pool(yard, 2000)
    world = yard.open()
    yard.put((0, 500, 0))
    world.player.give("metal", ticks=200)
    world.player.health = 2176
    assert actions(world, FORWARD, 80) == ["metal_fall", "metal_land", "metal_walk"]
    assert actions(world, JUMP, 70) == ["metal_jump", "metal_land", "metal_stand"]
    assert world.player.health == 2176
    assert actions(world, REST, 60) == ["metal_stand", "tread"]


@everywhere
@pytest.mark.parametrize(
    ("kind", "fields", "expected", "lost"),
    [
        (library.Flame, {"ignites": True}, ["burn_jump", "burn_run", "walk"], 710),
        (library.Coil, {}, ["shocked", "idle"], 256),
        (library.Whirligig, {}, ["twirl"], 0),
        (library.Thrower, {"yaw": 180, "hold": 20}, ["grabbed", "thrown", "knockback"], 0),
    ],
)
def test_what_a_touch_starts(yard, kind, fields, expected, lost):
    yard.add(kind, (0, 0, 300), **fields)
    world = yard.open()
    until(world, FORWARD, expected[0])
    assert actions(world, FORWARD, 80)[: len(expected)] == expected
    assert 2176 - world.player.health == lost


@pytest.mark.parametrize("power", ["metal", "vanish"])
def test_caps_ward_off_fire_and_enemies(yard, power):
    yard.add(library.Flame, (0, 0, 300), ignites=True)
    yard.add(library.Beetle, (0, 0, 700), pace=0, sight=0)
    world = yard.open()
    world.player.give(power)
    assert actions(world, FORWARD, 70) == ["walk"]
    assert len(yard.all(library.Beetle)) == (power == "vanish")


def test_struggling_gets_free(yard):
    yard.add(library.Thrower, (0, 0, 300), yaw=180, hold=500)
    world = yard.open()
    until(world, FORWARD, "grabbed")
    for _ in range(10):
        yard.run(1, JUMP)
        yard.run(1)
    assert world.player.action == "grabbed"
    assert actions(world, JUMP, 2) == ["thrown"]
    assert world.player.speed < 10


@classic
def test_a_trunk_pushes_from_its_twelfth_tick_but_not_in_an_old_file(yard):
    yard.add(library.Tree, (0, 0, 35))
    world, old = qs.World(yard.level), qs.World(yard.level)
    tools.play_uncorrected(old)
    hold(world, REST, 11)
    assert world.player.position == (0, 0, 0)
    world.step()
    assert world.player.position == (0, 0, -17.5)
    hold(old, REST, 30)
    assert old.player.position == (0, 0, 0)


def test_a_flight_goes_from_the_planet_to_a_moon_without_a_jolt():
    world = qs.World(qs.load(ROOT / "examples" / "powers.py"))
    until(world, FORWARD, "cannon")
    hold(world, REST, 25)
    until(world, JUMP, "fly")
    course = world.player.velocity
    while world.player.action == "fly":
        assert math.dist(course, world.player.velocity) < 10
        assert world.tick < 600
        course = world.player.velocity
        world.step(qs.Input(stick=(0, 0.5)))
    assert math.dist(world.player.position, (0, 4300, 5200)) == pytest.approx(900, abs=30)


def test_a_replay_reaches_the_floating_island_by_cannon():
    world = qs.World(qs.load(checkout("SM64_DECOMP") / "levels" / "bob"))
    seen = set()
    for held in qs.Replay.load(VECTORS / "real" / "bob_island.csv", start=world.snapshot()).inputs:
        world.step(held)
        seen.add(world.player.action)
    x, y, z = world.player.position
    assert "cannon_shot" in seen
    assert (world.player.action, y) == ("idle", 3072)
    assert world.terrain.find_floor(x, y - 1000, z).height < y - 2000  # There is only air under it.


def test_a_lone_file_takes_a_terrain_type():
    world = qs.World(qs.load(VECTORS / "moves" / "flat.collision.inc.c", terrain="snow"))
    world.player.place((0, 1100, 0))
    assert "buried" in actions(world, REST, 40)
    with pytest.raises(qs.QuarterstepError, match="terrain cannot be"):
        qs.load(VECTORS / "moves" / "flat.collision.inc.c", terrain="sleet")
    with pytest.raises(qs.QuarterstepError, match="own terrain type"):
        qs.load("playground", terrain="snow")
