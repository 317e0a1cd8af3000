"""The starter game, exported, moved and played. It takes minutes, so it runs only with `pytest -m export`."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from desk import Desk
from PIL import Image

import quarterstep as qs
from quarterstep.template import start_game

pytestmark = pytest.mark.export

MOST_BYTES = 335_000_000
ADDITIONS = """
import colorsys  # The engine does not use it.
import hashlib
import os
import random

level.set_game("Łąka's game", icon="art/face.png")

if "TOUR" in os.environ:
    for name in ("playground", "demo:mountain", "demo:planets", "demo:foundry"):
        world, dice, seen = qs.World(qs.load(name)), random.Random(1), hashlib.sha256()
        for _ in range(150):
            held = qs.Input(stick=(dice.uniform(-1, 1), dice.uniform(-1, 1)), jump=dice.random() < 0.4)
            for _ in range(10):
                world.step(held)
                seen.update(repr([world.player.position, *(each.position for each in world.objects)]).encode())
        print(name, seen.hexdigest())
    raise SystemExit


@level.every_tick
def crash(world):
    if "CRASH" in os.environ:
        world.progress["share"] = 1 / 0
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The game's source, and the program as a player has it: out of the zip, in another folder."""
    root = tmp_path_factory.mktemp("export")
    start_game(game := root / "my game")
    (game / "art").mkdir()
    Image.new("RGBA", (32, 32), "orchid").save(game / "art" / "face.png")
    with (game / "game.py").open("a", encoding="utf-8") as file:
        file.write(ADDITIONS)
    subprocess.run([sys.executable, "-m", "quarterstep", "export", game, "-o", root / "dist"], check=True)
    (path,) = (root / "dist").glob("my game-*.zip")
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            (root / "Łąka" / archive.extract(member, root / "Łąka")).chmod(member.external_attr >> 16)
    assert {each.name for each in (root / "dist").iterdir()} == {"my game", path.name}
    shutil.rmtree(root / "dist")
    return game.rename(root / "source"), root / "Łąka" / "my game" / "my game"


@pytest.fixture
def bare(display, tmp_path):
    """An environment with no Python and no cache."""
    (home := tmp_path / "home").mkdir()
    return {"DISPLAY": display["DISPLAY"], "SDL_AUDIODRIVER": "dummy", "HOME": str(home), "TMPDIR": str(home)}


def test_it_is_played_with_keys_and_compiles_nothing(exported, bare, display, tmp_path):
    game, program = exported
    command = [program, "--record", "run.json"]
    with subprocess.Popen(command, env=bare, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        try:
            desk = Desk(display, process, tmp_path / "run.json", first_key="Return")
            assert desk.send("getwindowname", desk.window) == "Łąka's game\n"
            desk.hold("w", lambda held: held.stick[1] > 0, 20)
            desk.hold("space", lambda held: held.jump, 5)
            desk.send("key", "Escape", "Up", "Return")
            assert process.wait(90) == 0
        finally:
            process.kill()
        assert b"Compiling" not in process.stderr.read()
    world, replay = qs.World(qs.load(game)), qs.Replay.load(tmp_path / "run.json")
    world.restore(replay.start)
    actions = {(world.step(held), world.player.action)[1] for held in replay.inputs}
    assert {"walk", "jump"} <= actions
    assert not [*(tmp_path / "home").rglob("*.bin"), *program.parent.glob("crash.log")]


def test_it_gives_the_same_bits(exported):
    game, program = exported
    frozen = subprocess.run([program], env={"TOUR": "1", "HOME": str(game)}, capture_output=True, check=True)
    code = "import os, sys, quarterstep; os.environ['TOUR'] = '1'; quarterstep.load(sys.argv[1])"
    assert frozen.stdout.count(b"\n") == 4
    assert frozen.stdout == subprocess.check_output([sys.executable, "-c", code, game])


def test_it_is_small_and_has_its_licences(exported):
    folder = exported[1].parent
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < MOST_BYTES
    assert not [file for file in files if {"numba", "llvmlite", "test_game.py"} & set(file.relative_to(folder).parts)]
    licences = (folder / "LICENSES.txt").read_text("utf-8")
    for words in (
        "PYTHON SOFTWARE FOUNDATION",
        "NumPy Developers",
        "LESSER GENERAL",
        "Secret Labs",
        "quarterstep",
        "SDL",
    ):
        assert words in licences
    assert Image.open(folder / "icon.png").getpixel((0, 0)) == (218, 112, 214, 255)


def test_a_crash_leaves_a_log(exported, bare, display):
    program = exported[1]
    done = subprocess.run([program], env=bare | {"CRASH": "1"}, capture_output=True, encoding="utf-8", timeout=90)
    log = program.with_name("crash.log")
    text = log.read_text("utf-8")
    log.unlink()
    assert (done.returncode, str(log) in done.stderr) == (1, True)
    assert 'world.progress["share"] = 1 / 0' in text
