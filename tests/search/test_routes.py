"""The search finds routes, and they arrive when they are played in a new world."""

import math

import pytest
from routes import LEDGE, found, played, search_for, shaft_file
from support import ROOT, decomp, floor, level_of

import quarterstep as qs
from quarterstep.search.courses import Threads
from quarterstep.search.saving import resume_search, save_search


@pytest.mark.parametrize("rules", ["classic", "hacker", "coop", "free"])
def test_a_ledge_that_needs_wall_kicks(tmp_path, rules):
    level = qs.load(shaft_file(tmp_path), rules=rules)
    assert "wall_kick" in played(level, found(qs.World(level), LEDGE).route, LEDGE)


def test_from_one_planet_to_another():
    level, goal = qs.load(ROOT / "examples" / "two_planets.py"), (0, 1820, 1200)
    assert played(level, found(qs.World(level), goal).route, goal)


def test_the_summit_of_bob():
    level, summit = qs.load(decomp() / "levels" / "bob"), (1636, 4293, -5567)
    assert len(played(level, found(qs.World(level), summit, seed=1).route, summit)) < 1500


REACH = [220]


class Bouncer(qs.Behavior):
    """Throws back whoever comes near, at any height. It does not compile, since it reads a list."""

    def guard(self, world):
        if math.dist(world.player.position[::2], self.position[::2]) < REACH[0]:
            world.player.place((0, 0, 0))

    script = (qs.op.loop(guard),)


@pytest.fixture(scope="module")
def gauntlet():
    """The straight way is barred by objects, which the scouts do not see."""
    level = level_of(floor(0, (-600, 600), (-500, 3500)), rules="classic")
    for x, z in ((0, 800), (-200, 1600), (200, 2400)):
        level.add_object(Bouncer, (x, 0, z))
    return level


def test_a_level_that_does_not_compile_is_searched_as_scenery_and_its_route_is_mended(gauntlet, caplog):
    search = found(qs.World(gauntlet), (0, 0, 3200))
    assert "Bouncer does not compile" in caplog.text
    assert {mishap.culprit for mishap in search.standing.mishaps} == {"Bouncer"}
    assert played(gauntlet, search.route, (0, 0, 3200))


def test_a_search_that_is_saved_and_resumed_at_every_stage_ends_the_same(gauntlet, tmp_path):
    goal, path, stages, runner = (0, 0, 3200), tmp_path / "kept", set(), Threads(1)
    search = search_for(qs.World(gauntlet), goal)
    while search.route is None and search.standing.forays < 2000:
        if (stage := (len(search.archive or ()) > 1, search.shortening, len(search.standing.mishaps))) not in stages:
            stages.add(stage)
            save_search(search, path)
            resume_search(search := search_for(qs.World(gauntlet), goal), path)
        search.advance(runner)
    assert len(stages) >= 5
    assert search.route == found(qs.World(gauntlet), goal).route


def test_the_seed_decides_the_route_and_threads_do_not(tmp_path):
    level = qs.load(shaft_file(tmp_path))
    first, threaded, other = (
        found(qs.World(level), LEDGE, seed, Threads(threads)).route for seed, threads in ((5, 1), (5, 3), (6, 1))
    )
    assert first == threaded != other


def test_shortening_follows_a_way_that_winds_round_under_the_goal():
    """The foot of the tower is the nearest ground to its top, and the only way up starts far off."""
    ramp = qs.Mesh([(-200, 1500, 0), (200, 1500, 0), (200, 0, -5000), (-200, 0, -5000)], [range(4)])
    level = level_of(floor(0, (-1500, 1500), (-6000, 1500)), ramp, rules="classic", start=(600, 0, 0))
    search, lengths, runner = search_for(qs.World(level), (0, 1470, -100)), [], Threads(1)
    while search.route is None and len(lengths) < 2000:
        search.advance(runner)
        lengths.append(len(search.standing.candidate))
    assert len(search.route.inputs) < max(lengths)


def test_a_start_at_the_goal_needs_no_inputs():
    assert search_for(qs.World(level_of(floor())), (0, 0, 50)).route.inputs == []
