"""The commands, run as a user runs them, with no display."""

import csv
import io
import json
import sys

import numpy as np
import pytest
from PIL import Image
from support import ROOT, VECTORS, command, decomp, rows

import quarterstep as qs

MOVES = VECTORS / "moves"


def table(done):
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_run_prints_a_trace_as_the_vectors_have_it():
    options = "--inputs", MOVES / "long_jump.csv", "--camera-heading", 0, "--start=0,0,-6000", "--yaw", 0
    found, expected = table(command("run", MOVES / "flat.collision.inc.c", *options)), rows("moves/long_jump.csv")
    assert found == [row | {"up_x": "0", "up_y": "1", "up_z": "0"} for row in expected]


def test_run_plays_a_replay_and_refuses_one_of_another_level(tmp_path):
    level = ROOT / "examples" / "two_planets.py"
    world = qs.World(qs.load(level))
    world.player.place((0, -1000, 0))
    qs.Replay(world.snapshot(), [qs.Input(jump=True)] * 10).save(tmp_path / "run.json")
    done = command("run", level, "--inputs", tmp_path / "run.json", "--start=0,2000,0")
    assert "a start of its own" in done.stderr
    last = table(done)[-1]
    assert (last["frame"], float(last["pos_y"]), float(last["up_y"])) == (
        "10",
        pytest.approx(-1240, abs=3),
        pytest.approx(-1, abs=0.01),
    )
    assert "saved in the level 'two planets'" in command("run", "playground", "--inputs", tmp_path / "run.json").stderr


def test_play_refuses_a_replay_by_name_before_it_looks_for_a_display(tmp_path):
    path = tmp_path / "run.json"
    qs.Replay(qs.World(qs.Level("elsewhere")).snapshot()).save(path)
    done = command("play", "playground", "--replay", path)
    assert (done.returncode, "run.json: this was saved in the level 'elsewhere'" in done.stderr) == (2, True)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(qs.QuarterstepError, match=r"run\.json: this has format version 99"):
        qs.play(qs.load("playground"), replay=path)


TWO_AREAS = """
import quarterstep as qs
level = qs.Level()
for index in (1, 2):
    level.area(index).add(qs.Mesh.box((4000, 100, 4000), (0, -50, 0)))
    level.area(index).set_start((100 * index, 0, 0))
level.every_tick(lambda world: world.player.place((world.area, 0, world.act)))
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], [100, 1, 1]), (["--area", 2, "--act", 3], [200, 2, 3]), (["--area", 2, "--start=700,0,0"], [700, 2, 1])],
)
def test_area_and_act(tmp_path, options, expected):
    (tmp_path / "level.py").write_text(TWO_AREAS)
    (tmp_path / "inputs.csv").write_text("stick_x,stick_y,a,b,z\n0,0,0,0,0\n")
    start, after = table(command("run", "level.py", "--inputs", "inputs.csv", *options, cwd=tmp_path))
    assert [float(start["pos_x"]), float(after["pos_x"]), float(after["pos_z"])] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["play", "gone.obj"], "gone.obj: there is no such file"),
        (["play", "."], "has no script.c"),
        (["play", "inputs.csv"], "not a level"),
        (["play"], "no display"),
        (["play", "--start=1,2"], "--start must be three numbers"),
        (["play", "--start=1,nan,3"], "finite"),
        (["play", "--bounds", "9"], "choose 8192"),
        (["play", "playground", "--gravity", "surface"], "no gravity but down"),
        (["play", "--rules", "galaxy"], "galaxy"),
        (["shot", "-o", "picture.txt"], "not the name of a picture"),
        (["play", "--area", "5"], "area 5, which"),
        (["shot", "--act", "7"], "act must be"),
        (["shot", "--size", "0x9"], "--size"),
        (["run", "playground", "--inputs", "broken.py"], "no column named"),
        (["run", "broken.py", "--inputs", "inputs.csv"], "broken.py:2: radius must be above zero"),
        (["run", "later.py", "--inputs", "inputs.csv"], "later.py:3: ZeroDivisionError"),
    ],
)
def test_bad_input_is_status_2_without_a_traceback(tmp_path, arguments, message):
    (tmp_path / "inputs.csv").write_text("stick_x,stick_y,a,b,z\n0,0,0,0,0\n")
    (tmp_path / "broken.py").write_text("import quarterstep as qs\nqs.Mesh.sphere(-1)\n")
    (tmp_path / "later.py").write_text(
        "import quarterstep as qs\nlevel = qs.Level()\nlevel.every_tick(lambda world: 1 / 0)\n"
    )
    done = command(*arguments, cwd=tmp_path)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert message in done.stderr


def assert_is_a_picture(path, size):
    pixels = np.asarray(Image.open(path))
    assert pixels.shape == (size[1], size[0], 3)
    assert len(np.unique(pixels.reshape(-1, 3) // 16, axis=0)) > 20


def test_without_a_display_a_recorded_run_is_played_and_no_file_is_overwritten(opengl, tmp_path):
    (tmp_path / "quarterstep.png").write_text("mine")
    done = command(cwd=tmp_path)
    assert (done.returncode, "no display" in done.stderr, "triple_jump" in done.stdout) == (0, True, True)
    assert_is_a_picture(tmp_path / "quarterstep-1.png", (1280, 720))
    assert (tmp_path / "quarterstep.png").read_text() == "mine"


@pytest.mark.parametrize("options", [[], ["--overview"], ["--rules", "free", "--inputs", MOVES / "triple_jump.csv"]])
def test_shot(opengl, tmp_path, options):
    assert command("shot", "playground", "-o", tmp_path / "é shot.png", "--size", "400x300", *options).returncode == 0
    assert_is_a_picture(tmp_path / "é shot.png", (400, 300))


def test_shot_of_a_real_level(opengl, tmp_path):
    assert command("shot", decomp() / "levels/bob/areas/1/collision.inc.c", "-o", tmp_path / "bob.png").returncode == 0
    assert_is_a_picture(tmp_path / "bob.png", (1280, 720))


def test_a_whole_command_runs_without_the_compiler(tmp_path):
    (tmp_path / "a.obj").write_text("v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n")
    (tmp_path / "a.csv").write_text("stick_x,stick_y,a,b,z\n0,80,1,0,0\n")
    compiled, interpreted = (
        command("run", "a.obj", "--inputs", "a.csv", cwd=tmp_path, NUMBA_DISABLE_JIT=off) for off in "01"
    )
    assert (interpreted.returncode, interpreted.stdout) == (0, compiled.stdout), interpreted.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="hides Mesa from its loader")
def test_without_opengl_it_names_what_to_install(tmp_path):
    done = command("shot", cwd=tmp_path, __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path))
    assert (done.returncode, "Traceback" in done.stderr, list(tmp_path.iterdir())) == (2, False, [])
    assert "apt install libgl1 libegl1 libgl1-mesa-dri" in done.stderr
