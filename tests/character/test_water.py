"""Swimming, breath, whirlpools and gas."""

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, both_rules, floor, hold, level_of, random_inputs, until, watch

import quarterstep as qs
from quarterstep import events


def pool(rules, depth=3000, start=(0, -1500, -7000), **options):
    level = level_of(floor(-depth, (-8000, 8000), (-8000, 8000)), rules=rules, start=start, **options)
    level.add_water((0, -depth / 2, 0), size=(16000, depth, 16000))
    return level


@both_rules
@pytest.mark.parametrize(("period", "held", "speed"), [(20, 1, 27.5), (21, 1, 17.5), (1, 1, 12)])
def test_stroke_rhythms(rules, period, held, speed):
    world = qs.World(pool(rules))
    speeds = [watch(world, qs.Input(jump=tick % period < held), 1, "speed")[0] for tick in range(500)]
    assert np.mean(speeds[-84:]) == pytest.approx(speed, abs=0.3)


@both_rules
@pytest.mark.parametrize(("terrain", "ticks"), [("grass", 1922), ("snow", 642)])
def test_drowning(rules, terrain, ticks):
    world = qs.World(pool(rules, terrain=terrain))
    assert until(world, REST, "drown", 2000) == ticks
    assert events.Respawned() in hold(world, REST, 100)


@both_rules
def test_a_plunge_ends_afloat_and_breathing(rules):
    world = qs.World(pool(rules, start=(0, 400, 0)))
    world.player.health = 500
    assert events.Splashed() in hold(world, REST, 300)
    assert (world.player.action, world.player.position[1], world.player.health) == ("tread", pytest.approx(-80), 2176)


@both_rules
@pytest.mark.parametrize("strength", [20, -20])
def test_whirlpools(rules, strength):
    level = pool(rules, start=(0, -1500, -800))
    level.add_whirlpool((0, -1500, 0), strength)
    world = qs.World(level)
    hold(world, REST, 30)
    x, _, z = world.player.position
    assert np.sign(800 - np.hypot(x, z)) == np.sign(strength)
    assert abs(x) > 50  # It also swirls.


@both_rules
def test_knockback_and_attack_in_water(rules):
    world = qs.World(pool(rules))
    world.player.hurt(2)
    assert until(world, REST, "tread") == 51
    assert world.player.position[2] < -7300
    assert "punch" in watch(world, qs.Input(attack=True), 10, "strike")


@both_rules
def test_poison_gas(rules):
    level = level_of(floor(), rules=rules)
    level.add_gas((0, 0, 0), size=(600, 400, 600))
    world = qs.World(level)
    assert watch(world, REST, 3, "health") == [2172, 2168, 2164]
    hold(world, FORWARD, 30)
    assert len(set(watch(world, REST, 10, "health"))) == 1


def sea_planet():
    level = level_of(qs.Mesh.sphere(1000), start=(0, -2000, 0))
    level.add_gravity(qs.gravity.Point())
    level.add_water((0, 0, 0), radius=1600)
    return level


def test_swimming_right_round_a_planets_sea():
    world = qs.World(sea_planet())
    hold(world, REST, 300)
    path = np.array(watch(world, JUMP, 900, "position"))
    assert np.linalg.norm(path, axis=1) == pytest.approx(1520, abs=0.5)
    assert path[:, 1].max() > 1500
    world.step()
    until(world, qs.Input(stick=(0, -1), jump=True), "water_jump")
    assert max(np.linalg.norm(watch(world, REST, 15, "position"), axis=1)) == pytest.approx(1520 + 242, abs=3)


def test_random_swimming_stays_above_the_sea_bed():
    world = qs.World(sea_planet())
    radii = [np.linalg.norm(watch(world, held, 1, "position")) for held in random_inputs(1, 5000)]
    assert 998 < min(radii) < 1010


def test_a_floating_block_of_water_is_entered_and_left_from_the_side():
    level = level_of(floor(-3000), start=(0, 300, -600))
    level.add_water((0, 0, 0), size=1000)
    world = qs.World(level)
    world.player.speed = 30
    until(world, FORWARD, "plunge")
    assert world.player.position[1] < 300  # It is not lifted to the surface.
    path = [world.player.position]
    while world.player.action != "fall":
        path += watch(world, JUMP, 1, "position")
    assert path[-1][2] == pytest.approx(500, abs=30)
    assert np.abs(np.diff(path, axis=0)).max() < 30
