"""What the commands write is safe to show and to parse, and a failure to write it is an ordinary error."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import REST, command, floor, level_of

import quarterstep as qs
from quarterstep.app.streams import set_up_streams
from quarterstep.cli.run import trace
from quarterstep.formats.inputs_csv import read_inputs

SQUARE = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n"


@pytest.mark.parametrize("name", ["wall, run", '"glide"', "two\nlines", "#1", "<lambda>"])
def test_a_trace_is_valid_whatever_an_action_is_named(tmp_path, name):
    def run(body):
        pass

    run.__name__ = name
    level = level_of(floor())
    level.add_action(qs.action(airborne=False, when=lambda body: True)(run))
    text = "\n".join(trace(qs.World(level), [REST] * 2))
    last = list(csv.DictReader(io.StringIO(text)))[-1]
    assert (last["action"], last["health"]) == (name, "2176")
    (tmp_path / "trace.csv").write_text(text)
    assert read_inputs(tmp_path / "trace.csv").rows == [(0, 0, 0)] * 2


def test_escape_codes_reach_no_terminal(tmp_path, caplog):
    (tmp_path / "a.obj").write_text(f"mtllib \x1b[31mred\x9b.mtl\n{SQUARE}", encoding="utf-8")
    (tmp_path / "b.c").write_text("#error \x1b[31mred\n")
    assert "?[31mred?.mtl" in command("info", tmp_path / "a.obj").stdout
    qs.load_mesh(tmp_path / "a.obj")
    assert "?[31mred?.mtl" in caplog.text
    with pytest.raises(qs.QuarterstepError, match=r"\?\[31mred"):
        qs.load(tmp_path / "b.c")


WINDOWS_CODE_PAGE = {"PYTHONIOENCODING": "cp1252"}
HOPPER = """
import quarterstep as qs
level = qs.Level("Łąka")
level.add(qs.Mesh.box(900))

@qs.action(airborne=False, when=lambda body: True)
def 跳(body):
    pass

level.add_action(跳)
"""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("info Łąka.py", "Łąka: free rules"),
        ("check Łąka.py", "Łąka"),
        ("run Łąka.py --inputs a.csv", ",跳,"),
        ("new Łąka", "Made a game in Łąka"),
        ("info Łódź.obj", "error: Łódź.obj"),
    ],
)
def test_redirected_output_is_utf_8_with_plain_line_ends(tmp_path, arguments, words):
    (tmp_path / "Łąka.py").write_text(HOPPER, encoding="utf-8")
    (tmp_path / "a.csv").write_text("stick_x,stick_y,a,b,z\n0,0,0,0,0\n0,0,0,0,0\n")
    call = [sys.executable, "-m", "quarterstep", *arguments.split()]
    done = subprocess.run(call, cwd=tmp_path, env=os.environ | WINDOWS_CODE_PAGE, capture_output=True, timeout=300)
    written = (done.stdout + done.stderr).decode("utf-8")
    assert (words in written, "Traceback" in written, "\r" in written) == (True, False, False), written


def test_a_terminal_is_shown_what_it_can_show(monkeypatch):
    """To Python on Windows, NUL is a terminal that has a code page."""
    terminal = io.TextIOWrapper(io.BytesIO(), "cp1252")
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    set_up_streams()
    print("Zoë Ł", end="", flush=True)
    assert terminal.buffer.getvalue() == b"Zo\xeb \\u0141"


def closed_pipe():
    read, write = os.pipe()
    os.close(read)
    return os.fdopen(write, "w")


def full_disk():
    if sys.platform != "linux":
        pytest.skip("this needs /dev/full")
    return Path("/dev/full").open("wb")


@pytest.mark.parametrize(("output", "cause"), [(closed_pipe, "Broken pipe"), (full_disk, "No space left on device")])
@pytest.mark.parametrize("arguments", ["--version", "info a.obj", "run a.obj --inputs a.csv"])
def test_output_that_cannot_be_written(tmp_path, arguments, output, cause):
    (tmp_path / "a.obj").write_text(SQUARE)
    (tmp_path / "a.csv").write_text("stick_x,stick_y,a,b,z\n0,80,0,0,0\n")
    with output() as stream:
        call = [sys.executable, "-m", "quarterstep", *arguments.split()]
        done = subprocess.run(call, cwd=tmp_path, stdout=stream, stderr=subprocess.PIPE, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (2, f"error: cannot write the output: {cause}\n")
