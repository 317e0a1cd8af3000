"""The search in whole worlds: stars that take switches, coins, boxes, lifts and other levels, and the Python calls."""

import math
import re

import numpy as np
import pytest
from routes import INSIDE, ending, found, played, search_for, vault_file
from support import ROOT, decomp
from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.cli import app, options
from quarterstep.search import archive, scouts
from quarterstep.search.collecting import file_stems
from quarterstep.search.courses import Threads
from quarterstep.search.saving import resume_search, save_search
from quarterstep.search.stars import StarList

# The porch leads to the yard, which has a star of each kind.
GAME = """
import quarterstep as qs
from quarterstep import Mesh, library

yard = qs.Level("yard", rules="classic")
yard.add(Mesh.box((1600, 100, 1600), (0, -50, 0)))
yard.set_start((0, 0, 0))
for at in (600, 0, 600), (-600, 0, 600), (600, 0, -600):
    yard.add_object(library.RedCoin, at)
yard.add_object(library.RedCoinStar, (0, 60, 500), title="Red")
yard.add_object(library.TimedSwitch, (-600, 0, -600), channel="timer", ticks=90)
yard.add_object(library.Star, (600, 60, 0), title="Timed", channel="timer")
yard.add_object(library.Box, (-600, 0, 0), name="Boxed", contents=library.Star)
yard.add_object(library.Star, (0, 9000, 0), title="Sky / high")

level = qs.Level("porch", rules="classic")
level.add(Mesh.box((1500, 100, 1500), (0, -50, 0)))
level.set_start((0, 0, 0))
level.add_level("yard", lambda: yard)
level.add_object(library.Warp, (0, 0, 500), to=("yard", ""))
"""


SHED = """
import quarterstep as qs
from quarterstep import Mesh, library

level = qs.Level("shed")
level.add(Mesh.box((1200, 500, 2000), (0, 250, 0)).inside_out())
for x in -1, 1:
    level.add(Mesh.box((540, 500, 40), (x * 330, 250, 300)))
level.add(Mesh.box((200, 300, 40), (0, 350, 300)))
level.set_start((0, 0, -300))
level.add_object(library.Door, (0, 0, 300), stars=1)
level.add_object(library.Star, (0, 60, 800), title="Inside")
level.add_object(library.Star, (0, 60, -800), title="Outside")
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    (path := tmp_path_factory.mktemp("game") / "game.py").write_text(GAME)
    return qs.load(path)


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return qs.load(vault_file(tmp_path_factory.mktemp("vault")))


@pytest.fixture
def reach(game, tmp_path, monkeypatch):
    """The command, on one copy of the game, so that it is compiled only once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("quarterstep.search.search._SHORTENINGS", 0)
    monkeypatch.setattr(options.Opening, "load", lambda _: game)
    return lambda *words: CliRunner().invoke(app, ["reach", "game.py", *map(str, words)], catch_exceptions=False)


def test_all_stars_wins_those_that_can_be_won_from_the_games_start(game, reach, tmp_path):
    done = reach("--all-stars", "--budget", 0.4, "--threads", 1)
    assert done.exit_code == 1
    assert "Sky / high: not found within the budget" in done.stdout
    assert done.stdout.endswith("Won 3 of 4 stars\n")
    names = ["boxed.json", "red.json", "sky-high.search", "timed.json"]
    assert sorted(path.name for path in (tmp_path / "routes").iterdir()) == names
    for title in ("Boxed", "Red", "Timed"):
        replay = qs.Replay.load(f"routes/{title.lower()}.json")
        assert replay.start == qs.World(game).snapshot()
        assert title in ending(game, replay).progress["stars"]

    replay.inputs = replay.inputs[:-20]
    replay.save("routes/timed.json")
    again = reach("--all-stars", "--budget", 0.4, "--threads", 1)
    assert "Red: still won" in again.stdout
    assert "Timed: won" in again.stdout
    assert "Resuming" in again.stderr


def test_a_star_behind_a_door_is_tried_again_once_enough_are_won(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("quarterstep.search.search._SHORTENINGS", 0)
    (tmp_path / "shed.py").write_text(SHED)
    done = CliRunner().invoke(app, ["reach", "shed.py", "--all-stars", "--budget", "0.2"], catch_exceptions=False)
    outcomes = re.findall(r"^(\w+): (won|not found)", done.stdout, re.MULTILINE)
    assert outcomes == [("Inside", "not found"), ("Outside", "won"), ("Inside", "won")]
    assert done.exit_code == 0
    assert ending(qs.load("shed.py"), qs.Replay.load("routes/inside.json")).progress["stars"] == ("Outside", "Inside")


def test_one_star(game, reach):
    assert reach("--star", "boxed").stdout.startswith("Won the star 'Boxed' in ")
    assert ending(game, qs.Replay.load("route.json")).progress["stars"] == ("Boxed",)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "needs one goal"),
        (("--star", "Timer"), "did you mean Timed?"),
        (("--star", "Red", "--radius", 50), "only for --to"),
        (("--all-stars", "--checkpoint", "kept"), "takes no --checkpoint"),
        (("--all-stars", "-o", "route.json"), "needs a folder"),
        (("--all-stars", "-o", "missing/routes"), "nothing can be saved here"),
    ],
)
def test_bad_options(reach, words, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        reach(*words)


def test_titles_give_names_of_files_that_differ():
    stems = file_stems(["The Keeper's Climb", "../up", "?", "!", "NUL", "é à"])
    assert list(stems.values()) == ["the-keepers-climb", "up", "star", "star-2", "nul-star", "é-à"]


def test_a_course_lists_its_own_stars_and_not_those_beyond_its_hub():
    listing = StarList(qs.World(qs.load("demo:foundry")), onward=True)
    assert [star.goal.title for star in listing.find_all()] == ["Against the Clock", "The Furnace Door"]


def test_the_post_under_a_red_coin_of_bob_does_not_swallow_it():
    world = qs.World(qs.load(decomp() / "levels" / "bob"))
    world.player.place((500, 800, 1920))
    for _ in range(3):
        world.step()
    assert world.terrain.find_floor(250, 2000, 1920).height == 973


def test_a_cannon_is_aimed_at_an_island_that_no_jump_reaches():
    level, island = qs.Level("battery", rules="classic"), (1500, 1500, 5000)
    level.add(qs.Mesh.box((12000, 100, 12000), (0, -50, 0)))
    level.add(qs.Mesh.box((600, 100, 600), (1500, 1450, 5000)))
    level.add_object(qs.library.Cannon, (0, 0, 400))
    level.set_start((0, 0, -400))
    assert "cannon_shot" in played(level, qs.find_route(level, island, budget=1, shorten=False), island)


def test_a_key_that_lies_away_from_the_goal_is_fetched(vault):
    route = qs.find_route(vault, INSIDE)
    assert played(vault, route, INSIDE)
    assert ending(vault, route).progress["key"]


def test_neither_stops_nor_threads_nor_forgotten_states_change_a_route(vault, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_PLACES", 300)
    route = found(qs.World(vault), INSIDE).route
    monkeypatch.setattr(scouts, "_MOST_BYTES", 50_000)
    search, runner, stages = search_for(qs.World(vault), INSIDE), Threads(2), set()
    while search.route is None:
        standing = search.standing
        if (stage := (min(standing.forays, 3), bool(search.archive), standing.shortenings)) not in stages:
            stages.add(stage)
            save_search(search, tmp_path / "kept")
            resume_search(search := search_for(qs.World(vault), INSIDE), tmp_path / "kept")
        search.advance(runner)
    assert len(stages) >= 8
    assert search.route == route


def test_a_goal_a_score_and_a_place_of_ones_own_from_a_snapshot(vault):
    world = qs.World(vault)
    world.player.place((0, 0, -1300))
    world.step()

    def place(batch):
        return np.column_stack([batch.speeds // 4, batch.positions[:, 2] // 500])

    start = world.snapshot()
    route = qs.find_route(vault, lambda batch: batch.speeds > 50, start=start, score=lambda b: b.speeds, place=place)
    assert route.start == start
    assert ending(vault, route).player.speed > 50
    assert ending(vault, qs.Replay(start, route.inputs[:-1])).player.speed <= 50


def test_a_goal_may_be_an_event_or_already_met(vault):
    def collects(batch):
        events = batch.events
        return np.isin(np.arange(len(batch)), events["world"][events["kind"] == "Collected"])

    assert ending(vault, qs.find_route(vault, collects, shorten=False)).progress["key"]
    assert len(qs.find_route(vault, lambda batch: batch.health > 0).inputs) <= 2
    assert qs.find_route(vault, lambda batch: batch.health < 0, budget=0.01) is None


@pytest.mark.parametrize("follow", [False, True])
def test_a_replay_that_dawdles_is_shortened(vault, follow):
    world = qs.World(vault)
    world.camera.follow = follow
    inputs = [qs.Input()] * 60 + [qs.Input(turn=9)] * 20 + [qs.Input(stick=(0, 0.6))] * 70
    replay = qs.Replay(world.snapshot(), inputs)
    end = ending(vault, replay).player.position
    assert math.dist(end, (0, 0, 0)) > 400
    shorter = qs.shorten_route(vault, replay)
    assert shorter.start == replay.start
    assert len(shorter.inputs) < 50
    assert played(vault, shorter, end)
    cut = qs.shorten_route(vault, replay, budget=0)
    assert cut.inputs == inputs[: len(cut.inputs)]
    assert played(vault, cut, end)
    with pytest.raises(qs.QuarterstepError, match="never gets to 0,0,1100"):
        qs.shorten_route(vault, replay, INSIDE)


def test_the_manuals_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "routes.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) == 2
    exec("".join(blocks), {})


@pytest.mark.parametrize(
    ("goal", "keywords", "message"),
    [
        (5, {}, "three numbers"),
        ("Nothing", {}, "no star with the title"),
        (lambda: True, {}, "takes a Batch"),
        (lambda batch: True, {}, "goal must give a boolean for each"),
        (lambda batch: batch.speeds, {}, "not float64"),
        (lambda batch: batch.airborne, {"radius": 5}, "only a goal that is a point"),
        (INSIDE, {"score": lambda batch: batch.positions}, "score must give a number for each"),
        (INSIDE, {"score": lambda batch: batch.speeds * np.nan}, "finite"),
        (INSIDE, {"place": lambda batch: ["here"] * len(batch)}, "place must give"),
        (INSIDE, {"start": "here"}, "start must be a Snapshot"),
        (INSIDE, {"budget": -1}, "budget"),
    ],
)
def test_bad_arguments(vault, goal, keywords, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        qs.find_route(vault, goal, **keywords)
