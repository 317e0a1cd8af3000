"""Fire, enemies and platforms."""

import math

import pytest
from support import FORWARD, REST, hold
from yard import everywhere

import quarterstep as qs
from quarterstep import Mesh, library

ATTACK = qs.Input(attack=True)


def wedges(world):
    return world.player.health >> 8


@everywhere
def test_a_flame_hurts(yard):
    yard.add(library.Flame, (0, 0, 200))
    assert qs.events.Hurt(1) in hold(yard.open(), FORWARD, 30)


@everywhere
@pytest.mark.parametrize(("at", "pitch", "burnt"), [(500, 0, True), (900, 0, False), (500, 90, False)])
def test_a_flamethrower_burns_along_its_reach(yard, at, pitch, burnt):
    yard.add(library.Flamethrower, (0, 60, at), yaw=180, pitch=pitch)
    world = yard.open()
    yard.run(100)
    assert (wedges(world) < 8, yard.all(library.Flame)) == (burnt, [])


@everywhere
def test_a_beetle_wanders_near_home_and_keeps_off_edges(yard):
    yard.build(Mesh.box((500, 300, 3000), (2500, 150, 0)))
    yard.add(library.Beetle, (2500, 300, 0), roam=400)
    beetle = yard.open().object("Beetle")
    places = [(yard.run(20), yard.where(beetle))[1] for _ in range(40)]
    assert 200 < max(math.dist(place, (2500, 300, 0)) for place in places) < 520
    assert [place[1] for place in places] == pytest.approx([300] * 40, abs=1)


@everywhere
def test_a_beetle_chases_and_is_stomped_for_a_coin(yard):
    yard.add(library.Beetle, (0, 0, 450), wedges=2)
    world = yard.open()
    start = world.snapshot()
    assert qs.events.Hurt(2) in hold(world, REST, 100)
    world.restore(start)
    yard.put((0, 160, 450))
    assert yard.run(80) == [("defeat", None), ("coin", 1)]
    assert (wedges(world), world.objects) == (8, ())


@everywhere
def test_a_bomb_chases_explodes_and_comes_back(yard):
    yard.add(library.Bomb, (0, 0, 400))
    world = yard.open()
    bomb = world.object("Bomb")
    assert ("explosion", 220) in yard.run(152)
    assert (world.player.action, bomb.visible) == ("knockback", False)
    yard.put((0, 0, -2000))
    yard.run(155)
    assert (bomb.visible, bomb.look, bomb.distance_to(bomb.home) < 50) == (True, 0, True)


@everywhere
def test_a_thrown_bomb_breaks_boxes_beats_enemies_and_sets_off_others(yard):
    yard.add(library.Bomb, (0, 0, 100), pace=0, chase_pace=0, returns=0, name="first")
    yard.add(library.StrongBox, (0, 0, 600))
    yard.add(library.Beetle, (200, 0, 500), pace=0, sight=0)
    yard.add(library.Bomb, (-200, 0, 500), pace=0, sight=0, returns=0)
    world = yard.open()
    yard.run(5, ATTACK)
    yard.run(20)
    assert world.held.name == "first"
    told = [name for name, _ in yard.run(70, ATTACK)]
    assert (sorted(told), wedges(world)) == (["break", "defeat", "explosion", "explosion"], 8)
    assert {thing.name for thing in world.objects} == {"Coin"}


def test_a_bomb_that_is_held_too_long_leaves_the_hands(yard):
    yard.add(library.Bomb, (0, 0, 100), pace=0, chase_pace=0, fuse=60, loot=None)
    world = yard.open()
    yard.run(5, ATTACK)
    yard.run(90)
    assert (world.held, wedges(world)) == (None, 6)


@everywhere
def test_a_turning_platform_carries_round(yard):
    yard.add(library.TurningPlatform.of(Mesh.box((1200, 40, 1200))), (0, 300, 0), rate=3, pause=40)
    world = yard.open()
    world.restore(qs.World(yard.level).snapshot())
    yard.put((0, 320, 500))
    yard.run(60)
    assert yard.where() == pytest.approx((500, 320, 0), abs=12)


@everywhere
def test_a_lift_waits_goes_and_comes_back(yard):
    yard.add(library.SlidingPlatform, (0, 100, 900), to=yard.point(300, 500, 900), waits=True, pace=10)
    lift = yard.open().object("SlidingPlatform")
    yard.run(30)
    assert lift.position == lift.home
    yard.put((0, 100, 900))
    yard.run(60)
    assert yard.where() == pytest.approx((300, 500, 900), abs=2)
    yard.put((0, 0, 0))
    yard.run(200)
    assert lift.position == lift.home


@everywhere
def test_a_path_is_followed_round_while_its_switch_is_on(yard):
    corners = [(500, 300, 1000), (500, 300, 1500), (0, 300, 1500)]
    path = [yard.point(*corner) for corner in corners]
    yard.add(library.PathPlatform, (0, 300, 1000), path=path, loop=True, pause=0, pace=10, channel="power")
    yard.add(library.Switch, (0, 0, -500), channel="power")
    platform = yard.open().object("PathPlatform")
    yard.run(20)
    yard.put((0, 20, -500))
    for corner in (*corners, (0, 300, 1000), corners[0]):
        yard.run(50)
        assert yard.where(platform) == pytest.approx(corner, abs=11)


@everywhere
@pytest.mark.parametrize("spot", [(150, 0), (0, -150)])
def test_a_tilting_platform_dips_and_rights_itself(yard, spot):
    yard.add(library.TiltingPlatform, (0, 400, 0), limit=10, yaw=90)
    platform = yard.open().object("TiltingPlatform")
    yard.put((spot[0], 400, spot[1]))
    yard.run(60)
    assert yard.where()[1] == pytest.approx(400 - 150 * math.sin(math.radians(10)), abs=3)
    yard.put((900, 0, 0))
    yard.run(60)
    assert platform.rotation == (0, 90, 0)


@everywhere
def test_a_falling_platform_falls_and_returns(yard):
    yard.add(library.FallingPlatform, (0, 400, 0))
    platform = yard.open().object("FallingPlatform")
    yard.put((0, 400, 0))
    yard.run(100)
    assert (yard.where()[1], platform.solid) == (pytest.approx(0), False)
    yard.run(60)
    assert (platform.solid, platform.position) == (True, platform.home)
