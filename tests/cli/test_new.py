"""`quarterstep new`, and the game that it makes."""

import errno
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from support import FORWARD, JUMP, REST, command, hold, symlink, until

import quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.level.level import load_again
from quarterstep.template import FILES, start_game


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def game(tmp_path):
    start_game(tmp_path / "game")
    return tmp_path / "game"


def test_the_command_makes_a_game_whose_tests_pass(tmp_path):
    title = "Île&d'or" if os.name == "nt" else 'Île "d\'or"'  # Windows allows no double quote in a name.
    done = command("new", name := f"jeux/{title}", cwd=tmp_path)
    assert (done.returncode, "quarterstep play ." in done.stdout) == (0, True)
    go_there = next(line for line in done.stdout.splitlines() if line.startswith("  cd "))
    subprocess.run(f"{go_there} && mkdir arrived", shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / name / "arrived").is_dir()
    assert qs.load(tmp_path / name).name == title
    tests = [test for name, test in runpy.run_path(str(tmp_path / name / "test_game.py")).items() if "test_" in name]
    assert [test() for test in tests] == [None, None, None]


def test_it_can_be_won_and_forgives_a_late_jump(game):
    world = qs.World(qs.load(game))
    until(world, FORWARD, lambda player: player.position[2] > 1130)
    until(world, REST, lambda player: player.position[2] > 2160)
    until(world, FORWARD, lambda player: player.position[2] > 2950)
    until(world, REST, lambda player: world.progress.get("stars"), 60)
    world = qs.World(qs.load(game))
    world.player.place((0, 0, -900), yaw=180)
    until(world, FORWARD, "fall")
    assert qs.events.Jumped() in hold(world, REST, 1) + hold(world, JUMP, 1)


def test_an_edit_to_either_file_is_loaded(game):
    level = qs.load(game)
    assert draft_of(level).files() == [game / "behaviors.py", game / "game.py"]
    (game / "behaviors.py").write_text((game / "behaviors.py").read_text().replace("75.0", "90.0"))
    assert qs.World(load_again(level)).object("balloon").lift == 90


def test_run_as_a_script_it_reloads_its_behaviours_too(game):
    driver = """
import pathlib, runpy, sys, quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.level.level import load_again
def play(level, reload):
    path = pathlib.Path("behaviors.py")
    path.write_text(path.read_text().replace("75.0", "90.00"))
    print(reload, path.absolute() in draft_of(level).files(), qs.World(load_again(level)).object("balloon").lift)
qs.play, sys.path[0] = play, str(pathlib.Path.cwd())
runpy.run_path("game.py", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", driver], cwd=game, capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True", "90.0"], done.stderr


def test_a_folder_keeps_what_it_has(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "notes.txt").write_text("mine")
    symlink(tmp_path / "link", "real")
    start_game(tmp_path / "link")
    assert {path.name for path in (tmp_path / "real").iterdir()} == {"notes.txt", *FILES}


@pytest.mark.parametrize(
    ("prepare", "target", "message"),
    [
        (lambda here: (here / "README.md").write_text("mine"), ".", "already has README.md"),
        (lambda here: (here / "game.py").mkdir(), ".", "already has game.py"),
        (lambda here: symlink(here / "test_game.py", "elsewhere"), ".", "already has test_game.py"),
        (lambda here: (here / "x").write_text("mine"), "x", "x: this is a file"),
        (lambda here: (here / "x").write_text("mine"), "x/y/z", "x: this is a file"),
        (lambda here: symlink(here / "x", "nowhere"), "x", "a link that leads nowhere"),
        (lambda here: (here / "README.md").write_text("mine"), "new/..", "nothing was written"),
        (lambda here: None, "new/" + "long" * 99, "nothing was written"),
    ],
)
def test_nothing_is_written_when_something_is_in_the_way(tmp_path, prepare, target, message):
    prepare(tmp_path)
    before = tree(tmp_path)
    with pytest.raises(qs.QuarterstepError, match=message):
        start_game(tmp_path / target)
    assert tree(tmp_path) == before


def test_nothing_is_left_when_the_disk_fills(tmp_path, monkeypatch):
    def refuse_the_last(path, mode="r", *arguments, opener=Path.open, **options):
        if (path.name, mode) == ("README.md", "x"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return opener(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse_the_last)
    with pytest.raises(qs.QuarterstepError, match="No space left"):
        start_game(tmp_path / "a" / "b")
    assert not tree(tmp_path)
