"""The search on a real Dask cluster: a scheduler and two workers, each a process on 127.0.0.1."""

import contextlib
import json
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import time

import distributed
import pytest
from routes import INSIDE, LEDGE, SKY, found, reach, reach_arguments, search_for, shaft_file, vault_file
from support import ROOT, on_posix

import quarterstep as qs
from quarterstep.search import cluster
from quarterstep.search.courses import Threads
from quarterstep.search.level_files import LevelFiles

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


@on_posix
def test_a_cluster_gives_the_route_of_one_machine_even_if_a_worker_dies(dask, tmp_path, monkeypatch):
    (client, processes), file = dask, vault_file(tmp_path)
    frozen, tasks, workers = [], [], client.scheduler_info()["workers"]

    def kill_the_frozen(_):
        for process in frozen:
            process.kill()

    class Freezing(cluster.Cluster):
        def submit(self, course, task):
            tasks.append(task)
            if len(tasks) == 2:  # It holds the course, so it is given forays, which it never finishes.
                holder = client.who_has()[f"course-{course.key}"][0]
                frozen.append(processes[workers[holder]["name"]])
                frozen[0].send_signal(signal.SIGSTOP)
            return super().submit(course, task)

    level, address = qs.load(file), client.scheduler.address
    with contextlib.closing(Freezing(address, kill_the_frozen)) as runner:
        route = found(qs.World(level), INSIDE, seed=3, runner=runner).route
    assert (frozen[0].poll(), len(client.nthreads())) == (-signal.SIGKILL, 1)
    assert route == found(qs.World(level), INSIDE, seed=3).route

    own = {"goal": lambda batch: batch.progress("key", False), "shorten": False}
    assert qs.find_route(level, **own, scheduler=address) == qs.find_route(level, **own)

    shaft, output = shaft_file(tmp_path), tmp_path / "route.json"
    assert reach(shaft, (0, 0, 0), "-o", output, "--scheduler", address).exit_code == 0
    assert qs.Replay.load(output) == found(qs.World(qs.load(shaft)), (0, 0, 0)).route

    level.set_start((0, 0, 100))
    with pytest.raises(qs.QuarterstepError, match="not as a file has it"):
        qs.find_route(level, INSIDE, scheduler=address)

    for name in ("first", "second"):
        processes[name].kill()
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.5)
    with pytest.raises(qs.QuarterstepError, match="no workers"):
        reach(shaft, LEDGE, "-o", output, "--scheduler", address)
    assert (tmp_path / "route.search").exists()


@on_posix
def test_a_frozen_scheduler_holds_nothing_up(dask, tmp_path, monkeypatch):
    (client, processes), shaft, kept = dask, shaft_file(tmp_path), tmp_path / "route.search"
    options, scheduler = (
        ("-o", tmp_path / "route.json", "--scheduler", client.scheduler.address),
        processes["scheduler"],
    )

    call = [sys.executable, "-m", "quarterstep", *reach_arguments(shaft, SKY, *options)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("Searching") for line in process.stderr)
            scheduler.send_signal(signal.SIGSTOP)
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=50)[1]
        finally:
            process.kill()
            scheduler.send_signal(signal.SIGCONT)
    assert (process.returncode, kept.exists()) == (130, True)

    def freeze_and_submit(*arguments, submit=cluster.Cluster.submit):
        scheduler.send_signal(signal.SIGSTOP)
        return submit(*arguments)

    monkeypatch.setattr(cluster.Cluster, "submit", freeze_and_submit)
    monkeypatch.setattr(cluster, "_CLOSING_SECONDS", 0)
    try:
        kept.unlink()
        assert (reach(shaft, SKY, *options, "--seconds", 2).exit_code, kept.exists()) == (1, True)
        scheduler.send_signal(signal.SIGCONT)
        monkeypatch.setattr(cluster, "SILENT_SECONDS", 0.5)
        with pytest.raises(qs.QuarterstepError, match="stopped answering"):
            reach(shaft, SKY, *options)
    finally:
        scheduler.send_signal(signal.SIGCONT)


def test_a_worker_that_lacks_a_levels_files_is_sent_them(tmp_path):
    (folder := tmp_path / "game").mkdir()
    shutil.copytree(ROOT / "tests" / "samples" / "levels" / "ferry", folder / "ferry")
    levels = [qs.load(vault_file(folder)), qs.load(folder / "ferry")]
    starts = [qs.World(level).snapshot() for level in levels]
    sent = [pickle.dumps(LevelFiles(level)) for level in levels]
    shutil.rmtree(folder)
    for start, files in zip(starts, sent, strict=True):
        assert qs.World(pickle.loads(files).level()).snapshot() == start


@pytest.mark.parametrize("name", ["two_planets", "moving_world", "objects", "faulty_harbour"])
def test_scenery_that_has_been_sent_plays_as_it_does_here(name):
    class Both:
        def submit(self, course, task):
            here, there = Threads(1).run(course, task), Threads(1).run(pickle.loads(pickle.dumps(course)), task)
            assert (here.visits == there.visits).all()
            return lambda: there

    begun = search_for(qs.World(qs.load(ROOT / "examples" / f"{name}.py")), SKY)
    begun.standing.whole = False
    begun.take_up(begun.standing)
    for _ in range(2):
        begun.advance(Both())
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
