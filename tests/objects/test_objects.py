"""Objects in the world, as a game maker meets them."""

import itertools

import pytest
from support import FORWARD, JUMP, REST, both_rules, degrees_between, floor, hold, level_of, until, wall, watch
from zoo import Coin, Crate, Pole, Walker

import quarterstep as qs
from quarterstep import events, op
from quarterstep.world.tools import pending_warp

ATTACK = qs.Input(attack=True)


def world_with(behavior, at, rules="free", *more, **fields):
    level = level_of(floor(), *more, rules=rules)
    level.add_object(behavior, at, **fields)
    world = qs.World(level)
    world.camera.follow = False
    return world


@both_rules
def test_collecting(rules):
    world = world_with(Coin, (0, 0, 300), rules)
    coin = world.object("Coin")
    assert hold(world, FORWARD, 40).count(events.Collected("Coin", 2)) == 1
    assert (world.objects, coin.alive) == ((), False)
    with pytest.raises(qs.QuarterstepError, match="no longer in the world"):
        coin.move(1)


def test_objects_are_met_in_the_order_of_their_making_whatever_rows_they_take():
    world = qs.World(level_of(floor()))
    for coin in [world.spawn(Coin, (0, 0, 3000)) for _ in range(3)]:
        coin.remove()
    world.step()
    for name in "abcd":
        world.spawn(Coin, world.player.position, name=name)
    assert [event for event in hold(world, REST, 3) if isinstance(event, events.Collected)] == [
        events.Collected(name, 2) for name in "abcd"
    ]


@both_rules
def test_enemies(rules):
    world = world_with(Walker, (0, 0, 300), rules)
    start = world.snapshot()
    assert hold(world, FORWARD, 30).count(events.Hurt(2)) == 1
    assert (world.player.health >> 8, len(world.objects)) == (6, 1)

    world.restore(start)
    world.player.place((0, 400, 300))
    until(world, REST, lambda player: not world.objects)
    assert (world.player.vertical_speed, world.player.health >> 8) == (26, 8)

    for yaw, hits in ((0, True), (180, False)):
        world.restore(start)
        world.player.place((0, 0, 190), yaw)
        assert (events.Attacked("Walker") in hold(world, ATTACK, 10)) == hits


@both_rules
def test_carrying_and_throwing(rules):
    world = world_with(Crate, (0, 0, 100), rules)
    crate = world.object("Crate")
    assert events.PickedUp("Crate") in hold(world, REST, 1) + hold(world, ATTACK, 5) + hold(world, REST, 20)
    assert (world.held, crate.held) == (crate, True)
    assert sum(watch(world, FORWARD, 60, "speed")[-20:]) / 20 == pytest.approx(12.8, abs=0.5)
    assert crate.distance_to(world.player.position) < 100
    hold(world, REST, 30)
    carrying, here = world.snapshot(), world.player.position[2]
    assert events.Threw("Crate") in hold(world, ATTACK, 60)
    assert (world.held, crate.on_ground, crate.speed) == (None, True, pytest.approx(0, abs=0.1))
    assert crate.position[2] - here > 400
    world.restore(carrying)
    assert events.Dropped("Crate") in hold(world, qs.Input(crouch=True), 40)
    assert crate.position == pytest.approx((0, 0, here + 70), abs=1)


@both_rules
def test_poles(rules):
    world = world_with(Pole, (0, 0, 500), rules)
    hold(world, FORWARD, 15)
    until(world, qs.Input(stick=(0, 1), jump=True), "pole", 30)
    hold(world, REST, 20)
    heights = [position[1] for position in watch(world, FORWARD, 20, "position")]
    assert heights[-1] - heights[-2] == pytest.approx(8)
    hold(world, REST, 2)
    holding, base, facing = world.snapshot(), world.player.position[1], world.player.facing
    assert max(position[1] for position in watch(world, JUMP, 30, "position")) - base == pytest.approx(512, abs=1)
    x, _, z = world.player.position
    assert x * facing[0] + (z - 500) * facing[2] < -400  # It leaps the way that its back was turned.

    world.restore(holding)
    assert set(watch(world, FORWARD, 90, "action")) == {"pole"}
    world.step()
    assert until(world, FORWARD, "handstand") == 1


@both_rules
def test_physics_falls_bounces_and_stops_at_walls(rules):
    class Ball(qs.Behavior):
        def roll(self, world):
            self.speed = 10
            self.physics()

        script = (op.physics(bounce=0.5, radius=40), op.loop(roll))

    world = world_with(Ball, (500, 400, 0), rules, wall(600))
    ball = world.object("Ball")
    heights = [(world.step(), ball.position[1])[1] for _ in range(90)]
    assert 70 < max(heights[heights.index(0) :]) < 130
    assert (ball.position, ball.blocked, ball.on_ground) == (pytest.approx((500, 0, 560), abs=1), True, True)


def test_objects_walk_round_a_planet():
    class Rover(qs.Behavior):
        def roll(self, world):
            self.speed = 20
            self.physics()

        script = (op.loop(roll),)

    level = level_of((qs.Mesh.sphere(800, detail=24), {"gravity": "surface"}), start=(0, 800, 0))
    level.add_object(Rover, (900, 0, 0))
    world = qs.World(level)
    rover, turned = world.object("Rover"), []
    for _ in range(130):
        world.step()
        assert degrees_between(rover.up, rover.position) < 8
        turned.append(degrees_between(rover.position, (1, 0, 0)))
    assert (max(turned) > 170, rover.distance_to((0, 0, 0))) == (True, pytest.approx(800, abs=10))


@both_rules
def test_platforms_carry(rules):
    class Deck(qs.Behavior):
        model = qs.Mesh.box((800, 40, 800), (0, -20, 0))

        def go(self, world):
            self.yaw += 3
            self.move(up=4)

        script = (op.solid(), op.delay(1), op.repeat(30, go))

    world = world_with(Deck, (0, 100, 0), rules)
    world.player.place((200, 100, 0))
    hold(world, REST, 40)
    assert world.player.position == pytest.approx((0, 220, -200), abs=8)
    assert degrees_between(world.player.facing, (1, 0, 0)) < 1


def test_objects_host_gravity():
    class Moon(qs.Behavior):
        model = qs.Mesh.sphere(500)
        gravity = qs.gravity.Planetoid()

        def go(self, world):
            self.move(10)

        script = (op.solid(), op.loop(go))

    level = level_of(start=(700, 0, 0))
    level.add_object(Moon)
    world = qs.World(level)
    hold(world, REST, 150)
    assert not world.player.airborne
    assert world.object("Moon").distance_to(world.player.position) == pytest.approx(500, abs=20)
    assert world.player.position[2] > 1000


def test_time_stop():
    world = world_with(Coin, (0, 0, 3000))
    stopper = world.spawn(Coin, (0, 0, -3000))
    world.stop_time(stopper)
    hold(world, FORWARD, 5)
    assert ([thing.timer for thing in world.objects], world.player.speed > 0) == ([0, 5], True)
    world.stop_time(stopper, freeze="player")
    assert len(set(watch(world, FORWARD, 5, "position"))) == 1
    world.resume_time()
    world.step()
    assert [thing.timer for thing in world.objects] == [1, 11]


def test_the_pool_grows_to_its_limit():
    world = world_with(Coin, (0, 0, 3000))
    with pytest.raises(qs.QuarterstepError, match=r"test_objects\.py.*30,720"):
        [world.spawn(Coin, (0, 0, 3000)) for _ in range(40_000)]
    assert len(world.objects) == 30_720


def test_touching_agrees_with_all_pairs():
    world = world_with(Coin, (0, 0, 3000))
    kinds = [Coin] * 120 + [Pole] * 5 + [type("Mast", (qs.Behavior,), {"script": op.pole(2000)})]
    things = [world.spawn(kind, [900 * world.random() + shift for shift in (1000, -450, 0)]) for kind in kinds]
    world.step()
    expected = [[b for b in things if b is not a and world._state.objects.host.overlap(b, a)] for a in things]
    assert ([thing.touching() for thing in things], any(expected)) == (expected, True)


def test_only_declared_fields_can_be_set():
    with pytest.raises(qs.QuarterstepError, match="Walker has no field pase"):
        qs.Level().add_object(Walker, pase=1)
    walker = world_with(Walker, (0, 0, 900), pace=3).object("Walker")
    assert walker.pace == 3
    with pytest.raises(AttributeError):
        walker.mood = 1
    with pytest.raises(qs.QuarterstepError, match="cannot hold"):
        walker.pace = {}


def test_physics_uses_a_declared_speed():
    class Puck(qs.Behavior):
        speed = qs.field(8.0)

        def glide(self, world):
            self.physics()

        script = (op.physics(friction=0.5), op.loop(glide))

    world = world_with(Puck, (0, 0, 900), speed=16)
    hold(world, REST, 30)
    assert (world.objects[0].speed < 0.01, 915 < world.objects[0].position[2] < 950) == (True, True)


def set_undeclared(thing, world):
    thing.mood = 1


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"__init__": lambda self: None}, "__init__"),
        ({"position": qs.field(1)}, "another name"),
        ({"script": (op.collectable,)}, "brackets"),
        ({"script": set_undeclared}, "qs.field"),
        ({"script": lambda self, world: Coin()}, "add_object"),
        ({"script": lambda self, world: world.step()}, "its own ticks"),
        ({"script": lambda self, world: world.restore(world.snapshot())}, "its own ticks"),
    ],
)
def test_common_mistakes_are_explained(members, message):
    with pytest.raises(qs.QuarterstepError, match=rf"(?s)test_objects\.py.*{message}"):
        world_with(type("Mistaken", (qs.Behavior,), members), (0, 0, 900)).step()


def test_acts():
    level = level_of(floor())
    level.add_object(Coin, (0, 0, 900), acts=range(1, 6))
    assert [len(qs.World(level, act=act).objects) for act in (1, 5, 6)] == [1, 1, 0]


@both_rules
def test_warps_between_areas_and_levels(rules):
    level, hub = level_of(floor(), rules=rules), level_of(floor(500), name="hub", rules=rules, start=(0, 500, 0))
    cave = level.area(2)
    cave.add(floor(-900))
    cave.add_entrance("mouth", (50, -900, 60), yaw=90)
    cave.on_success(hub)
    level.add_warp((0, 0, 300), "mouth")
    hub.on_death((level, "mouth"))
    world = qs.World(level)
    until(world, FORWARD, lambda player: pending_warp(world))
    assert events.Warped("level", 2) in hold(world, REST, 25)
    assert (world.player.position, world.player.yaw) == (pytest.approx((50, -900, 60), abs=0.1), 90)
    world.succeed()
    assert events.Warped("hub", 1) in hold(world, REST, 40)
    assert world.player.position == pytest.approx((0, 500, 0), abs=0.1)
    world.player.hurt(8)
    assert events.Warped("level", 2) in hold(world, REST, 250)
    assert world.player.health >> 8 == 8
    assert qs.World(level, area=2).player.position[1] == pytest.approx(-900, abs=1)


@both_rules
def test_instant_and_painting_warps(rules):
    level = level_of(floor(z=(-900, 500)), (floor(z=(500, 900)), {"surface": 0x1B}), rules=rules)
    level.add_instant_warp(0, (0, 0, -1000))
    world, path, found = qs.World(level), [], []
    for _ in range(200):
        found += world.step(FORWARD)
        path.append(world.player.position[2])
    assert (max(path) < 560, min(path) < -400) == (True, True)
    assert found.count(events.InstantWarp(0)) == sum(after < before for before, after in itertools.pairwise(path))

    level = level_of((floor(), {"surface": 0xD3 + 3}), floor(100, x=(500, 900)), rules=rules)
    level.add_entrance("beyond", (700, 100, 0))
    level.add_painting(1, "beyond")
    world = qs.World(level)
    assert events.Warped("level", 1) in hold(world, REST, 90)
    assert world.player.position == pytest.approx((700, 100, 0), abs=0.1)
