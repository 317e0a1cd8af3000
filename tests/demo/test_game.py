"""The built-in game: every star can be won, every way in and out works, and the checker finds no error."""

import functools
import math
from pathlib import Path

import pytest

import quarterstep as qs
from quarterstep import library
from quarterstep.check.checker import check_level
from quarterstep.demo.courses import COURSES, HUB, HUB_STAR, MOUNTAIN, PLANETS, STARS
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

REPLAYS = Path(__file__).parents[2] / "replays"
LEVELS = {"hub": "demo"} | {course.key: f"demo:{course.key}" for course in COURSES}
FORWARD = qs.Input(stick=(0, 1))

load = functools.cache(qs.load)
each_course = pytest.mark.parametrize("course", COURSES, ids=lambda course: course.key)


def run(world, held, ticks):
    return [event for _ in range(ticks) for event in world.step(held)]


def said(events):
    return [event.value for event in events if isinstance(event, qs.events.Emitted) and event.name == "say"]


def stand_on(world, kind):
    x, y, z = next(thing for thing in world.objects if isinstance(thing, kind)).to_world((0, 175, 0))
    world.player.place((x, y, z))
    run(world, qs.Input(), 40)


@pytest.mark.parametrize("name", LEVELS)
def test_the_replay_wins_every_star_unhurt_and_ends_in_the_hub(name):
    """If this fails after a change to a level, run `python replays/record.py`."""
    world, replay = qs.World(load(LEVELS[name])), qs.Replay.load(REPLAYS / f"{name}.json")
    start = world.player.position
    world.restore(replay.start)
    assert (world.player.position, dict(world.progress)) == (start, {})
    events = [event for held in replay.inputs for event in world.step(held)]
    stars = {course.key: course.stars for course in COURSES}.get(name, (HUB_STAR,))
    assert (world.progress["stars"], world.level_name, world.race_ticks) == (stars, HUB, 0)
    assert not any(isinstance(event, qs.events.Hurt | qs.events.Died) for event in events)


@pytest.mark.parametrize("name", LEVELS)
def test_the_checker_finds_no_error(name):
    report = check_level(qs.World(load(LEVELS[name])))
    assert [finding for _, finding in report.listed if finding.error] == []


@pytest.mark.parametrize("name", LEVELS)
def test_no_coin_is_sunk_in_the_ground(name):
    world = qs.World(load(LEVELS[name]))
    coins = [thing for thing in world.objects if isinstance(thing, library.Coin)]
    tops = [(coin.to_world((0, 150, 0)), [-part for part in coin.up]) for coin in coins]
    assert len(coins) > 10
    assert [top for top, down in tops if world.terrain.ray_cast(top, down, 125)] == []


@each_course
def test_a_pipe_leads_back_to_the_painting_and_the_painting_to_the_course(course):
    world = qs.World(load(LEVELS[course.key]))
    start = world.player.position
    stand_on(world, library.Pipe)
    assert world.level_name == HUB
    events = run(world, FORWARD, 12) + run(world, qs.Input(stick=(0, 1), jump=True), 20) + run(world, qs.Input(), 90)
    assert any(isinstance(event, qs.events.PaintingEntered) for event in events)
    assert world.level_name == course.name
    assert math.dist(world.player.position, start) < 10


@each_course
def test_a_death_leads_back_to_the_start_of_the_course(course):
    world = qs.World(load(LEVELS[course.key]))
    start = world.player.position
    run(world, qs.Input(stick=(1, 0)), 8)
    world.player.hurt(8)
    assert qs.events.Respawned() in run(world, qs.Input(), 200)
    assert (world.level_name, math.dist(world.player.position, start) < 10) == (course.name, True)


@each_course
def test_a_course_has_its_own_leniency_and_camera_when_entered_from_the_hub(course):
    world = qs.World(load("demo"))
    view = CameraRig(Frame(world))
    world.spawn(library.Warp, (0, 0, 0), to=(course.name, ""))
    world.player.place((0, 0, -120))
    for tick in range(60):
        view.update(world.step(FORWARD if tick < 15 else qs.Input()))
    assert (world.level_name, view.pitch) == (course.name, CameraRig(Frame(qs.World(load(LEVELS[course.key])))).pitch)
    assert (view.pitch > 20) == (course is PLANETS)

    x, y, z = world.player.position
    world.player.place((x, y + 30, z))
    early = [qs.Input(), qs.Input(), *[qs.Input(jump=True)] * 10]
    assert (qs.events.Jumped() in [event for held in early for event in world.step(held)]) == (course is not MOUNTAIN)


def test_the_playground_is_reached_from_the_hub_and_left_again():
    world = qs.World(load("demo"))
    stand_on(world, library.Pipe)
    assert world.level_name == "playground"
    stand_on(world, library.Pipe)
    assert world.level_name == HUB


def test_no_course_is_built_at_the_start():
    world = qs.World(qs.load("demo"))
    run(world, qs.Input(), 5)
    assert [name for name in world._state.levels if world._state.levels.is_made(name)] == [HUB]


@pytest.mark.parametrize(("held", "wins"), [(qs.Input(), False), (FORWARD, True)])
def test_the_race_is_won_only_by_leaning_forward(held, wins):
    world = qs.World(load("demo:mountain"))
    world.camera.follow = True
    world.player.place((-400, 2700, 2280), yaw=283)
    events = run(world, FORWARD, 45) + run(world, held, 380 if wins else 540)
    assert any("seconds. " in text for text in said(events))
    assert world.object("race star").visible == wins


@pytest.mark.parametrize(("stars", "text"), [((), "needs 10 stars"), (STARS[1:], "one more"), (STARS, "is lit")])
def test_the_hub_shows_what_has_been_won(stars, text):
    world = qs.World(load("demo"))
    world.progress["stars"] = stars
    assert text in said(run(world, qs.Input(), 5))[0]
    assert world.object("Beacon").visible == (stars == STARS)
    assert {thing.title for thing in world.objects if thing.name == "Badge" and thing.look} == set(stars) - {HUB_STAR}


def test_a_misspelt_course_is_told_of():
    with pytest.raises(qs.QuarterstepError, match="demo:planets"):
        qs.load("demo:planet")
