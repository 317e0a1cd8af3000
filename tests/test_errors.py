"""Warnings reach standard error, or wherever the host program sends them."""

import subprocess
import sys

LOAD = "import quarterstep; quarterstep.load_mesh('bare.obj')"
ROUTE = "import logging; logging.getLogger('quarterstep').addHandler(logging.FileHandler('log.txt'))"
WARNING = "warning: bare.obj: the material library lost.mtl is left out: it is not in the project's folder\n"


def standard_error(folder, program):
    (folder / "bare.obj").write_text("mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n")
    return subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, check=True
    ).stderr


def test_a_warning_is_printed_by_default(tmp_path):
    assert standard_error(tmp_path, LOAD) == WARNING


def test_a_host_program_can_take_the_warnings(tmp_path):
    assert standard_error(tmp_path, f"{ROUTE}; {LOAD}") == ""
    assert (tmp_path / "log.txt").read_text() == WARNING
