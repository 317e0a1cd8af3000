"""The search on a real Dask cluster: a scheduler and two workers, each a process on 127.0.0.1."""

import contextlib
import json
import pickle
import signal
import socket
import subprocess
import sys
import time

import distributed
import pytest
from routes import LEDGE, found, reach, shaft_file
from support import ROOT

import quarterstep as qs
from quarterstep.search import cluster, search
from quarterstep.search.explore import Goal, Threads

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    """A client, and the processes by name. The workers have no nanny, so one that is killed stays dead."""
    note, processes = tmp_path / "scheduler.json", {}

    def start(name, kind, *options):
        call = [sys.executable, "-m", "dask", kind, *LOCAL, *options]
        processes[name] = subprocess.Popen(call, cwd=tmp_path, stderr=subprocess.DEVNULL)

    try:
        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", note)
        while not (note.exists() and note.read_text().endswith("}")):
            assert processes["scheduler"].poll() is None
            time.sleep(0.05)
        address = json.loads(note.read_text())["address"]
        for name in ("first", "second"):
            start(name, "worker", address, "--name", name, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def test_a_cluster_gives_the_route_of_one_machine_even_if_a_worker_dies(dask, tmp_path, monkeypatch):
    (client, processes), file = dask, shaft_file(tmp_path)
    monkeypatch.setattr(search, "_PLACES_A_FORAY", 100)  # So that a small search has work for both.
    monkeypatch.setattr(search, "_MOST_FORAYS", 2)
    frozen, rounds, workers = [], [], client.scheduler_info()["workers"]

    def kill_the_frozen(_):
        for process in frozen:
            process.kill()

    def run(course, forays):
        rounds.append(len(forays))
        if len(rounds) == 3:  # It holds the course, so it is given forays, which it never finishes.
            holder = client.who_has()[f"course-{course.key}"][0]
            frozen.append(processes[workers[holder]["name"]])
            frozen[0].send_signal(signal.SIGSTOP)
        return runner(course, forays)

    with contextlib.closing(cluster.Cluster(client.scheduler.address, kill_the_frozen)) as runner:
        route = found(qs.World(qs.load(file)), LEDGE, seed=3, runner=run).route
    assert rounds[2] == 2
    assert (frozen[0].poll(), len(client.nthreads())) == (-signal.SIGKILL, 1)
    assert route == found(qs.World(qs.load(file)), LEDGE, seed=3).route

    output, options = tmp_path / "route.json", ("--seed", 3, "--scheduler", client.scheduler.address)
    assert reach(file, LEDGE, "-o", output, *options).exit_code == 0
    assert qs.Replay.load(output) == route

    for name in ("first", "second"):
        processes[name].kill()
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.5)
    with pytest.raises(qs.QuarterstepError, match="no workers"):
        reach(file, LEDGE, "-o", output, *options)
    assert (tmp_path / "route.search").exists()


@pytest.mark.parametrize("name", ["two_planets", "moving_world", "objects", "faulty_harbour"])
def test_a_course_that_has_been_sent_plays_as_it_does_here(name):
    def run(course, forays):
        sent = pickle.loads(pickle.dumps(course))
        sent.key = "another"  # Or the batch of the first would serve.
        (here,), (there,) = Threads(1)(course, forays), Threads(1)(sent, forays)
        assert (here.keys.tolist(), here.closest) == (there.keys.tolist(), there.closest)
        return [there]

    begun = search.Search(qs.World(qs.load(ROOT / "examples" / f"{name}.py")), Goal((0, 9000, 0), 80), 0)
    begun.advance(run)
    assert len(begun.archive) > 20


def test_an_address_with_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as held, pytest.raises(qs.QuarterstepError, match="no Dask scheduler answers"):
        held.bind(("127.0.0.1", 0))  # Ours, and not listening.
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        reach(shaft_file(tmp_path), LEDGE, "-o", tmp_path / "route.json", "--scheduler", address)


def test_without_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(qs.QuarterstepError, match="pip install distributed"):
        cluster.Cluster("tcp://127.0.0.1:0", print)
