"""How the forks' moves and platforms differ from the reference's. No vectors cover these."""

import numpy as np
import pytest
from support import (
    FORKS,
    FORWARD,
    JUMP,
    REST,
    ceiling,
    floor,
    fork,
    hold,
    level_of,
    ramp,
    random_inputs,
    until,
    wall,
    watch,
    world_of,
)

import quarterstep as qs
from quarterstep.collision.rules import Switch

BACK = qs.Input(stick=(0, -1))
CROUCH = qs.Input(crouch=True)


def without_and_with(switch, play, name="hacker"):
    """What a function of the rules gives as a switch is off, and on."""
    return play(fork(name, off=switch)), play(fork(name, on=switch))


def dropped(rules, height, *meshes, **options):
    world = world_of(floor(), *meshes, rules=rules, **options)
    world.player.place((0, height, 0))
    return world


def test_fall_damage():
    def play(rules):
        world = dropped(rules, 3500)
        hold(world, REST, 90)
        return world.player.health

    hurt, whole = without_and_with(Switch.NO_FALL_DAMAGE, play)
    assert hurt < whole


def test_burial():
    def play(rules):
        return "buried" in watch(dropped(rules, 1500, terrain="snow"), REST, 60, "action")

    assert without_and_with(Switch.NO_BURIAL, play) == (True, False)


@pytest.mark.parametrize("name", ["hacker", "coop_fixed"])
def test_a_ground_pound_beside_a_wall(name):
    def play(rules):
        world = dropped(rules, 1200, wall(30, y=(0, 700)))
        world.step(CROUCH)
        return "pound_impact" in watch(world, REST, 60, "action")

    assert without_and_with(Switch.NO_POUND_BONK, play, name) == (False, True)


def test_a_plunge():
    def play(rules):
        level = level_of(floor(-2000), rules=rules, start=(0, 600, 0))
        level.add_water((0, -1000, 0), size=(4000, 2000, 4000))
        world = qs.World(level)
        until(world, REST, "plunge")
        return world.player.position[1]

    lifted, kept = without_and_with(Switch.NO_PLUNGE_UPWARP, play)
    assert kept < lifted - 10


@pytest.mark.parametrize(("rules", "action"), [("classic", "tread"), ("hacker", "fall")])
def test_swimming_out_over_lower_water(rules, action):
    level = level_of(floor(-2000), rules=rules, start=(-500, -200, 0))
    level.add_water((-1000, -1000, 0), size=2000)
    level.add_water((1000, -1500, 0), size=(2000, 1000, 2000))
    world = qs.World(level)
    world.player.move_to((500, -200, 0))
    world.step(REST)
    assert world.player.action == action


def test_jump_and_crouch_together():
    def play(rules):
        world = world_of(floor(), rules=rules)
        hold(world, FORWARD, 20)
        return watch(world, qs.Input(stick=(0, 1), jump=True, crouch=True), 1, "action")[0]

    assert without_and_with(Switch.EASIER_LONG_JUMPS, play) == ("ground_pound", "long_jump")


def test_backward_speed_on_landing_a_long_jump():
    def play(rules):
        world = dropped(rules, 0)
        world.player.start("long_jump")
        until(world, BACK, "land")
        return watch(world, BACK, 1, "speed")[0] < 0

    assert without_and_with(Switch.NO_BACKWARD_LONG_JUMPS, play) == (True, False)


def reversed_after(ticks, what):
    def play(rules):
        world = world_of(floor(), rules=rules)
        hold(world, FORWARD, ticks)
        return watch(world, BACK, 1, what)[0]

    return play


def test_turning_at_a_low_speed():
    assert without_and_with(Switch.SLOW_SIDE_FLIPS, reversed_after(6, "action")) == ("walk", "skid")
    assert without_and_with(Switch.TURNS_BY_SPEED, reversed_after(3, "yaw")) == (348.75, 180)


def test_a_turn_within_a_turn():
    def play(rules):
        world = world_of(floor(), rules=rules)
        hold(world, FORWARD, 30)
        until(world, BACK, "skid_exit")
        return watch(world, FORWARD, 1, "action")[0]

    assert without_and_with(Switch.REPEATED_TURNS, play) == ("skid_exit", "skid")


def test_a_jump_that_is_held_from_the_start_of_a_slide():
    def play(rules):
        world = world_of((ramp(-20), {"surface": "very_slippery"}), rules=rules)
        until(world, REST, "butt_slide")
        return "jump" in watch(world, JUMP, 10, "action")

    assert without_and_with(Switch.SLIDE_JUMP_BUFFER, play) == (False, True)


def test_a_jump_up_a_steep_rough_floor():
    def play(rules):
        world = world_of((ramp(40), {"surface": "not_slippery"}), rules=rules)
        hold(world, FORWARD, 5)
        return watch(world, qs.Input(stick=(0, 1), jump=True), 1, "action")[0]

    assert without_and_with(Switch.ROUGH_FLOORS_NOT_STEEP, play) == ("steep_jump", "jump")


def test_a_level_floor_of_type_7():
    def play(rules):
        return set(watch(world_of((floor(), {"surface": 7}), rules=rules), FORWARD, 5, "action"))

    assert without_and_with(Switch.SUPER_SLIPPERY, play) == ({"walk"}, {"belly_slide"})


def under_a_net(rules):
    return world_of(floor(), (ceiling(350, z=(-300, 300)), {"surface": "hangable"}), rules=rules)


def test_any_jump_takes_hold_of_a_ceiling():
    def play(rules):
        world = under_a_net(rules)
        world.player.start("backflip")
        return "ceiling_grab" in watch(world, JUMP, 8, "action")

    assert without_and_with(Switch.ANY_JUMP_HANGS, play) == (False, True)


def test_better_hanging_needs_no_button_and_stops_at_the_edge():
    world = under_a_net(fork("hacker", on=Switch.BETTER_HANGING))
    until(world, JUMP, "ceiling_grab")
    assert max(watch(world, FORWARD, 60, "speed")) == 16
    assert (world.player.action, world.player.position[1]) == ("ceiling_move", 350 - 144)
    assert 280 < world.player.position[2] < 301
    assert watch(world, qs.Input(attack=True), 1, "airborne") == [True]


@pytest.mark.parametrize(("rules", "passes"), [("classic", False), ("coop", True)])
def test_crawling_under_a_low_ceiling(rules, passes):
    world = world_of(floor(), ceiling(120, z=(100, 400)), rules=rules)
    hold(world, FORWARD, 30)
    assert world.player.position[2] < 100
    hold(world, REST, 20)
    hold(world, CROUCH, 10)
    hold(world, qs.Input(stick=(0, 1), crouch=True), 60)
    assert (world.player.position[2] > 150) == passes


def test_bouncy_bounds():
    def play(rules):
        world = world_of(floor(z=(-4000, 300)), rules=rules)
        return min(z for _, _, z in watch(world, FORWARD, 40, "position")[25:]) < 270

    assert without_and_with(Switch.BOUNCY_BOUNDS, play, "coop") == (False, True)


def on_a_lift(rules, motion=(0, 0, 0), turn=0):
    level = level_of(floor(-3000), rules=rules, start=(200, 0, 0))
    level.add(qs.Mesh.box((1000, 100, 1000), (0, -50, 0)), at=(0, 0, 0), name="lift")

    @level.every_tick
    def move(world):
        lift = world.object("lift")
        lift.position = tuple(np.add(lift.position, motion))
        lift.yaw += turn

    world = qs.World(level)
    hold(world, REST, 5)
    return world


@pytest.mark.parametrize(("rules", "carried"), [("classic", False), ("hacker", True), (fork("hacker_2_1"), True)])
def test_a_platform_carries_downward_by_its_pose(rules, carried):
    world = on_a_lift(rules)
    world.object("lift").position = 0, -300, 0
    world.step(REST)
    assert (world.player.position[1] == -300) == carried


def test_a_turning_platform_carries_the_place_and_the_yaw():
    world = on_a_lift("hacker", turn=5)
    hold(world, REST, 13)
    assert world.player.position == pytest.approx((0, 0, -200), abs=20)
    assert world.player.yaw == pytest.approx(90, abs=6)


def test_a_jump_keeps_a_platforms_motion():
    def launch(rules):
        world = on_a_lift(rules, (10, 20, 0))
        world.step(JUMP)
        x, speed = world.player.position[0], world.player.vertical_speed
        world.step(JUMP)
        return world.player.position[0] - x, world.player.vertical_speed - speed

    assert without_and_with(Switch.UPWARD_INERTIA, launch) == ((0, -4), (0, 16))
    assert without_and_with(Switch.LATERAL_INERTIA, launch) == ((0, 16), (10, 16))


def test_a_ride_is_saved_and_goes_on_alike(tmp_path):
    world = on_a_lift(fork("hacker", on=Switch.LATERAL_INERTIA), (7, 9, 3), turn=3)
    inputs = [FORWARD] * 6 + [JUMP] * 12
    snapshots = [(world.snapshot(), world.step(held))[0] for held in inputs]
    end = world.snapshot()
    for tick in (3, 7, 10):
        snapshots[tick].save(tmp_path / "ride.json")
        world.restore(qs.Snapshot.load(tmp_path / "ride.json"))
        for held in inputs[tick:]:
            world.step(held)
        assert world.snapshot() == end


@pytest.mark.parametrize("name", FORKS)
def test_a_batch_plays_as_a_world_does(name):
    level = level_of(floor(), qs.Mesh.box((500, 300, 500), (400, 100, 0)), ceiling(500, z=(200, 900)), rules=fork(name))
    level.add(qs.Mesh.box((400, 120, 400)), at=(-300, 0, 0), name="plinth")
    world, batch, inputs = qs.World(level), qs.Batch(level, 1), random_inputs(FORKS.index(name), 400)
    raw = np.array([held._raw[:3] for held in inputs])[:, None]
    track = batch.rollout(raw[:, :, :2], raw[:, :, 2], record=True)
    assert [(world.step(held), world.player.position)[1] for held in inputs] == [*map(tuple, track[:, 0].tolist())]
