"""Trees, signs, doors, warps, boxes and switches."""

import math

import pytest
from support import FORWARD, JUMP, REST, floor, hold, until, watch
from yard import everywhere

import quarterstep as qs
from quarterstep import library

ATTACK, CROUCH = qs.Input(attack=True), qs.Input(crouch=True)


def warps(world, held, ticks):
    return sum(isinstance(event, qs.events.Warped) for event in hold(world, held, ticks))


@everywhere
@pytest.mark.parametrize(("kind", "fields", "top"), [(library.Pine, {}, 500), (library.Pole, {"height": 900}, 900)])
def test_climbing(yard, kind, fields, top):
    yard.add(kind, (0, 0, 150), **fields)
    world = yard.open()
    until(world, qs.Input(stick=(0, 1), jump=True), "pole")
    yard.run(200, FORWARD)
    assert top - 110 <= yard.where()[1] <= top


@everywhere
def test_signs_speak_in_turn(yard):
    yard.add(library.Sign, (100, 0, 400), text="One")
    yard.add(library.Sign, (100, 0, 700), text="Two")
    yard.open()
    assert [text for _, text in yard.run(80, FORWARD)] == ["One", "Two", "Two", ""]


@everywhere
@pytest.mark.parametrize("yaw", [0, 180])
def test_a_door_lets_one_through_and_shuts(yard, yaw):
    yard.add(library.Door, (0, 0, 400), yaw=yaw)
    door = yard.open().object("Door")
    while not door._angle:
        yard.run(1, FORWARD)
    yard.run(3, FORWARD)
    assert yard.where(door)[2] > 430
    yard.run(40, FORWARD)
    assert (yard.where()[2] > 900, door.solid, door.position, door.yaw) == (True, True, door.home, yaw)


@everywhere
def test_a_door_that_needs_stars(yard):
    yard.add(library.Door, (0, 0, 400), stars=2)
    world = yard.open()
    assert yard.run(60, FORWARD) == [("say", "This door needs 2 more stars.")]
    assert yard.where()[2] < 400
    world.progress["stars"] = ["a", "b"]
    assert yard.run(30, FORWARD) == [("say", ""), ("door", None)]
    assert yard.where()[2] > 500


@everywhere
@pytest.mark.parametrize("kind", [library.Warp, library.WarpDoor])
def test_walking_into_a_warp(yard, kind):
    yard.add(kind, (0, 0, 400), to="there")
    yard.level.add_entrance("there", yard.point(2000, 0, 0))
    world = yard.open()
    for _ in range(2):
        yard.put((0, 0, 0))
        assert warps(world, FORWARD, 70) == 1
        assert yard.where()[0] == pytest.approx(2000, abs=1)


@everywhere
@pytest.mark.parametrize(("kind", "top"), [(library.Pipe, 170), (library.Teleporter, 0), (library.Warp, 0)])
def test_a_pair_of_warps_does_not_bounce(yard, kind, top):
    for x, name, other in ((-900, "west", "east"), (900, "east", "west")):
        yard.add(kind, (x, 0, 0), to=other)
        yard.level.add_entrance(name, yard.point(x, 0, 0))
    world = yard.open()
    yard.put((-900, top + 40, 0))
    assert warps(world, REST, 200) == 1
    x, y, z = yard.where()
    assert (x, y, z > 150) == (pytest.approx(900, abs=1), pytest.approx(0, abs=1), kind is library.Pipe)
    assert [thing.solid for thing in yard.all(kind)] == [kind is library.Pipe] * 2


def test_running_over_a_teleporter_does_nothing(yard):
    yard.add(library.Teleporter, (0, 0, 300), to="home")
    yard.level.add_entrance("home", (0, 0, 0))
    assert warps(yard.open(), FORWARD, 70) == 0


def test_a_warp_to_another_level(yard):
    other = qs.Level("other")
    other.add(floor())
    other.add_entrance("gate", (500, 0, 0))
    yard.level.on_death(other)
    yard.add(library.Warp, (0, 0, 300), to=("other", "gate"))
    world = yard.open()
    warps(world, FORWARD, 60)
    assert (world.level_name, world.player.position[0]) == ("other", 500)


@everywhere
@pytest.mark.parametrize("how", ["punch", "pound", "butt"])
def test_breaking_a_box(yard, how):
    yard.add(library.Box, (0, 300 * (how == "butt"), 500), contents=library.Coin, count=3)
    world = yard.open()
    yard.put({"punch": (0, 0, 345), "pound": (0, 400, 500), "butt": (0, 0, 500)}[how])
    told = yard.run(2) + yard.run(40, {"punch": ATTACK, "pound": CROUCH, "butt": JUMP}[how])
    assert (told.count(("break", None)), yard.all(library.Box)) == (1, [])
    assert len(yard.all(library.Coin)) + world.progress.get("coins", 0) == 3
    yard.run(400)
    assert world.objects == ()


@everywhere
def test_landing_on_a_box_and_punching_a_strong_one_do_nothing(yard):
    yard.add(library.Box, (900, 0, 0))
    yard.add(library.StrongBox, (0, 0, 155))
    world = yard.open()
    yard.run(20, ATTACK)
    yard.put((900, 400, 0))
    yard.run(30)
    assert (len(world.objects), world.object("Box").stood_on, world.object("StrongBox").stood_on) == (2, True, False)


@everywhere
def test_a_star_in_an_item_box(yard):
    yard.add(library.ItemBox, (0, 280, 0), contents=library.Star, name="Boxed")
    world = yard.open()
    assert yard.run(50, JUMP) == [("break", None), ("star_appears", None)]
    yard.run(1)
    yard.run(20, JUMP)
    assert world.progress["stars"] == ("Boxed",)


@everywhere
def test_a_timed_switch_shows_boxes_for_a_while(yard):
    yard.add(library.TimedSwitch, (0, 0, 300), channel="bridge", ticks=100)
    yard.add(library.Box, (900, 0, 0), channel="bridge")
    yard.add(library.Box, (-900, 0, 0), channel="other")
    world = yard.open()

    def state():
        return [(box.visible, box.solid) for box in yard.all(library.Box)]

    assert state() == [(False, False)] * 2
    assert yard.run(30, FORWARD)[0] == ("switch", "bridge")
    yard.put((900, 300, 0))
    assert {name for name, _ in yard.run(60)} == {"tick"}
    assert (state(), yard.where()[1]) == ([(True, True), (False, False)], pytest.approx(200))
    yard.run(60)
    assert (state()[0], yard.where()[1], world.object("TimedSwitch").on) == ((False, False), pytest.approx(0), False)


@everywhere
def test_blue_coins_take_a_pound(yard):
    yard.add(library.BlueCoinSwitch, (0, 0, 0))
    yard.add(library.CoinFormation, (0, 0, 700), kind=library.BlueCoin, channel="blue coins")
    world = yard.open()
    assert yard.run(70, FORWARD) == []
    yard.put((0, 300, 0))
    assert ("switch", "blue coins") in yard.run(2) + yard.run(40, CROUCH)
    yard.run(90, FORWARD)
    assert world.progress["coins"] == 25


@everywhere
def test_a_spring_reaches_its_height_and_never_hurts(yard):
    yard.add(library.Spring, (0, 0, 500), height=2000)
    world = yard.open()
    yard.put((0, 0, 500))
    heights = [(yard.run(1), yard.where()[1])[1] for _ in range(200)]
    assert (max(heights[:40]), world.player.health >> 8) == (pytest.approx(2000, abs=40), 8)


@everywhere
def test_a_launcher_lands_on_its_point(yard):
    yard.add(library.Launcher, (0, 0, 300), to=yard.point(3000, 0, -3000), arc=0.8)
    world = yard.open()
    assert ("launch", None) in yard.run(50, FORWARD)
    until(world, REST, "idle")
    assert (yard.where(), world.player.health >> 8) == (pytest.approx((3000, 0, -3000), abs=5), 8)


@pytest.mark.parametrize("side", [(0, 1, 0), (0, -1, 0), (1, 0, 0), (0, 0, -1)])
def test_a_launcher_reaches_a_planet_that_moves_and_carries_a_star(side):
    class Moon(qs.Behavior):
        model = qs.Mesh.sphere(500, detail=8)
        gravity = qs.gravity.Planetoid()

        def drift(self, world):
            self.yaw += 1
            self.position = 0, 0, self.position[2] + 5

        script = qs.op.solid(), qs.op.loop(drift)

    level, spot = qs.Level(), (500 * side[0], 500 * side[1], 7000 + 500 * side[2])
    level.add(qs.Mesh.sphere(600, detail=8), gravity="surface")
    level.set_start((0, 600, 0))
    level.add_object(Moon, (0, 0, 7000))
    level.add_object(library.Launcher, (0, 600, 0), to=spot, onto="Moon")
    level.add_object(library.Scenery, spot, host="Moon")
    world = qs.World(level)
    assert "dive" in watch(world, REST, 30, "action")
    until(world, REST, "idle")
    assert math.dist(world.player.position, world.object("Scenery").position) < 25
    assert world.player.health >> 8 == 8
