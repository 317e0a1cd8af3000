"""The generated courses and planets."""

import numpy as np
import pytest
from support import REST, hold

import quarterstep as qs
from quarterstep import library
from quarterstep.gym import generate_course, generate_planet
from quarterstep.level.area import draft_of

generators = pytest.mark.parametrize("generate", [generate_course, generate_planet])


def digest(level):
    return draft_of(level).link().digest


@generators
def test_a_seed_gives_one_level(generate):
    assert digest(generate(5)) == digest(generate(5))
    positions = [[thing.position for thing in qs.World(generate(seed)).objects] for seed in (5, 6)]
    assert positions[0] != positions[1]


@generators
@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_every_level_has_its_things_and_all_stand_on_something(generate, difficulty):
    for seed in range(6):
        world = qs.World(generate(seed, difficulty=difficulty))
        assert {type(thing).__name__ for thing in world.objects} == {"Coin", "Beetle", "Lift", "Star"}
        hold(world, REST, 5)
        assert (world.player.action, dict(world.progress)) == ("idle", {})
        for beetle in (thing for thing in world.objects if isinstance(thing, library.Beetle)):
            above = beetle.to_world((0, 50, 0))
            assert 45 < world.terrain.ray_cast(above, np.subtract(beetle.position, above)).distance < 90
        star = world.object("Goal")
        world.player.place(star.to_world((0, 250, 0)))
        hold(world, REST, 30)
        assert world.progress["stars"] == ("Goal",)


@generators
def test_difficulty_adds_to_a_level(generate):
    easy, hard = (len(qs.World(generate(1, difficulty=each)).objects) for each in (0, 1))
    assert easy < hard


def test_a_planets_lifts_come_up_beside_its_towers():
    world = qs.World(generate_planet(2))
    lift = world.object("Lift")
    world.player.place(lift.to_world((0, 100, 0)))
    while world.tick < 2 or lift.distance_to(lift.to) > 1:
        world.step()
    up = np.array(lift.position) / np.linalg.norm(lift.position)
    turns = np.linspace(0, 6.28, 24)
    around = [lift.to_world((400 * np.sin(turn), 200, 400 * np.cos(turn))) for turn in turns]
    assert min(world.terrain.ray_cast(point, -up).distance for point in around) < 350


@generators
@pytest.mark.parametrize("arguments", [{"seed": -1}, {"seed": 0.5}, {"seed": 0, "difficulty": 2}])
def test_bad_arguments(generate, arguments):
    with pytest.raises(qs.QuarterstepError, match=list(arguments)[-1]):
        generate(**arguments)
