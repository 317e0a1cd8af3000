"""Fixtures for the tests that need OpenGL or a display. Where `CI` is set they fail rather than skip."""

import logging
import os
import shutil
import subprocess
import uuid

import pytest
from hypothesis import HealthCheck, settings

from quarterstep import QuarterstepError
from quarterstep.app.photograph import FOR_SHOWING
from quarterstep.batch import kernels as batch_kernels
from quarterstep.check.sweeps.surveyor import SWEEPS
from quarterstep.numeric.kernels import entries_of, prepare
from quarterstep.search.search import FOR_SEARCHING

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    # Once, before any worker or child process needs it.
    prepare(*FOR_SHOWING, *SWEEPS, *entries_of(batch_kernels), *FOR_SEARCHING)


@pytest.fixture(autouse=True)
def config(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own settings and saves, or makes a noise."""
    folder = tmp_path_factory.getbasetemp() / f"config-{uuid.uuid4().hex}"
    monkeypatch.setenv("QUARTERSTEP_CONFIG", str(folder))
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    return folder


@pytest.fixture(autouse=True)
def warnings_on_standard_error(monkeypatch):
    """As in a program that has not set up logging. pytest has, which would otherwise keep them from `capsys`."""
    monkeypatch.setattr(logging.getLogger("quarterstep"), "handlers", [logging.lastResort])


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"this needs {what}")
    pytest.skip(f"this needs {what}")


@pytest.fixture(scope="session")
def opengl():
    from quarterstep.render.context import windowless_context

    try:
        windowless_context().release()
    except QuarterstepError as error:
        lacking(f"OpenGL: {error}")


@pytest.fixture
def display(opengl, config):
    """The environment of a process that is to use a new, empty X server."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        lacking("Xvfb and xdotool")
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server, os.fdopen(read) as pipe:
        os.close(write)
        try:
            yield os.environ | {"DISPLAY": f":{pipe.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()
