"""`quarterstep reach` as a designer uses it."""

import base64
import contextlib
import json
import math
import shutil
import signal
import subprocess
import sys
import time
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from routes import INSIDE, LEDGE, SKY, played, reach, reach_arguments, search_for, shaft_file, vault_file
from support import ROOT, on_posix
from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.cli import app
from quarterstep.search.courses import Threads
from quarterstep.search.saving import resume_search, save_search

SAMPLE = ROOT / "tests" / "samples" / "search-1.json"  # One round toward the ledge, with the seed 0.
SAMPLE_2 = SAMPLE.with_name("search-2.json")  # Toward the inside of the vault.


@pytest.fixture(autouse=True)
def shaft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shaft_file(tmp_path)


@pytest.mark.parametrize("name", ["route.json", "route.m64", "route.csv"])
def test_run_plays_the_saved_route_to_the_goal(shaft, name):
    done = reach(shaft, (900, 0, 0), "-o", name, "--start=-500,0,-500", "--yaw", 70)
    assert (done.exit_code, done.stdout.split()[0]) == (0, "Reached")
    assert "Searching" in done.stderr
    last = CliRunner().invoke(app, ["run", str(shaft), "--inputs", name]).stdout.splitlines()[-1]
    assert math.dist(map(float, last.split(",")[6:9]), (900, 0, 0)) <= 80


def test_what_is_not_found_is_not_called_impossible(shaft, tmp_path):
    done = reach(shaft, SKY, "--budget", 0.1)
    assert done.exit_code == 1
    assert "not found within the budget" in done.stdout
    assert "impossible" not in done.output.lower()
    assert not (tmp_path / "route.json").exists()


def test_a_search_that_runs_out_of_time_does_not_ask_for_a_larger_budget(shaft):
    assert "The same command goes on" in reach(shaft, SKY, "--seconds", 1e-6).stderr


def test_a_larger_budget_goes_on_to_the_route_of_an_unbroken_search(shaft, tmp_path):
    assert reach(shaft, LEDGE, "--budget", 0.01).exit_code == 1
    assert "Resuming route.search after 12,288 ticks" in reach(shaft, LEDGE).stderr
    assert not (tmp_path / "route.search").exists()
    reach(shaft, LEDGE, "-o", "unbroken.json")
    assert (tmp_path / "route.json").read_bytes() == (tmp_path / "unbroken.json").read_bytes()


@pytest.mark.parametrize("way", [*(pytest.param(name, marks=on_posix) for name in ("SIGINT", "SIGTERM")), "kill"])
def test_a_search_that_is_stopped_is_resumed(shaft, tmp_path, way):
    call = [sys.executable, "-m", "quarterstep", *reach_arguments(shaft, SKY, "--threads", 1, "--seconds", 200)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Searching") for line in process.stderr)
        while way == "kill" and process.poll() is None and not (tmp_path / "route.search").exists():
            time.sleep(0.05)
        if way == "kill":
            process.kill()
        else:
            process.send_signal(getattr(signal, way))
        assert "Traceback" not in process.communicate(timeout=100)[1]
    assert process.returncode in ((-9, 1) if way == "kill" else (130,))  # On Windows a killed process gives 1.
    assert "Resuming" in reach(shaft, SKY, "--budget", 0).stderr


def test_a_checkpoint_that_cannot_be_deleted_does_not_fail_the_search(shaft, tmp_path, monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError(13, "It is in use")

    assert reach(shaft, LEDGE, "--budget", 0.01).exit_code == 1
    monkeypatch.setattr(type(tmp_path), "unlink", refuse)
    done = reach(shaft, LEDGE)
    assert (done.exit_code, "cannot be deleted: It is in use" in done.stderr) == (0, True)


def test_the_sample_is_resumed(shaft):
    done = reach(shaft, LEDGE, "--checkpoint", shutil.copy(SAMPLE, "kept"))
    assert "Resuming" in done.stderr
    assert played(qs.load(shaft), qs.Replay.load("route.json"), LEDGE)


def test_the_checkpoint_of_another_search_is_not_resumed(shaft, tmp_path):
    shutil.copy(SAMPLE, "route.search")
    with pytest.raises(qs.QuarterstepError, match="another goal and seed"):
        reach(shaft, SKY, "--seed", 1, "--checkpoint", "route.search")
    assert "another goal" in reach(shaft, (0, 0, -1200)).stderr
    assert (tmp_path / "route.search").read_bytes() == SAMPLE.read_bytes()


def test_the_sample_of_whole_worlds_is_resumed(tmp_path):
    vault = vault_file(tmp_path)
    assert "Resuming" in reach(vault, INSIDE, "--checkpoint", shutil.copy(SAMPLE_2, "kept")).stderr
    assert played(qs.load(vault), qs.Replay.load("route.json"), INSIDE)


@settings(max_examples=20)
@given(
    st.sampled_from(["legs", "places", "stages", "nodes", "edges"]),
    st.integers(0, 1 << 20),
    st.sampled_from([b"\xff" * 8, b"\x7f" * 8, b"\0" * 8]),
)
def test_a_checkpoint_with_a_damaged_array_is_refused_or_harmless(shaft, tmp_path, name, place, word):
    search, runner, path = search_for(qs.World(qs.load(shaft)), SKY), Threads(1), tmp_path / "damaged"
    for _ in range(2):
        search.advance(runner)
    save_search(search, path)
    content = json.loads(path.read_text())
    data = bytearray(zlib.decompress(base64.b64decode(content["archive"][name])))
    first = place * 4 % (len(data) - 8)
    data[first : first + 8] = word
    content["archive"][name] = base64.b64encode(zlib.compress(data)).decode()
    path.write_text(json.dumps(content))
    with contextlib.suppress(qs.QuarterstepError):
        resume_search(search, path)
        search.advance(runner)
        assert search.standing.forays == 2


@settings(max_examples=30)
@given(
    st.sampled_from(sorted(json.loads(SAMPLE.read_text()))),
    st.sampled_from([None, -1, 1e400, "", "eJwDAAAAAAE=", [], [[1]], {}]),
)
def test_a_damaged_checkpoint_is_refused_or_harmless(shaft, tmp_path, field, value):
    (path := tmp_path / "damaged").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {field: value}))
    search = search_for(qs.World(qs.load(shaft)), LEDGE)
    try:
        resume_search(search, path)
    except qs.QuarterstepError as error:
        assert error.where.path == str(path)
    else:
        assert len(search.archive) > 100


@pytest.mark.parametrize(
    ("point", "options", "words"),
    [
        ((1, 2), (), "--to"),
        (("nan", 0, 0), (), "--to"),
        (SKY, ("--radius", 0), "--radius"),
        (SKY, ("--star", "One"), "needs one goal"),
        (SKY, ("--budget", "inf"), "--budget"),
        (SKY, ("--seed", -1), "--seed"),
        (SKY, ("-o", "missing/route.json"), "nothing can be saved here"),
        (SKY, ("-o", "same", "--checkpoint", "same"), "a file each"),
        (SKY, ("--checkpoint", "shaft é.py"), "search file is cut short, or is not JSON"),
    ],
)
def test_bad_input(shaft, point, options, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        reach(shaft, point, *options)
