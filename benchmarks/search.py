"""The route search on a Dask cluster of two workers, against one thread.

    python benchmarks/search.py [LEVEL STAR]

It starts the cluster itself, on 127.0.0.1. Each side is the whole `reach` command in a new process, so its time
includes opening and compiling the level, which each worker does for itself.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import distributed

WORKERS = 2
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def seconds_to_reach(level, star, output, *options):
    began = time.perf_counter()
    command = [sys.executable, "-m", "quarterstep", "reach", level, "--star", star, "-o", output, *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout)
    print(done.stdout.strip())
    return time.perf_counter() - began


def seconds_on_a_cluster(level, star, output):
    note, processes = output.with_name("scheduler.json"), []

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *LOCAL]
        processes.append(subprocess.Popen(command, cwd=output.parent, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", note)
        while not (note.exists() and note.read_text(encoding="utf-8").endswith("}")):
            time.sleep(0.05)
        address = json.loads(note.read_text(encoding="utf-8"))["address"]
        for _ in range(WORKERS):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address) as client:
            client.wait_for_workers(WORKERS, timeout=120)
        return seconds_to_reach(level, star, output, "--scheduler", address)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main():
    checkout = os.environ.get("SM64_DECOMP")
    usual = (f"{checkout}/levels/bob", "bob star 4") if checkout else ("demo:planets", "Heart of the Geode")
    level, star = sys.argv[1:] or usual
    with tempfile.TemporaryDirectory() as folder:
        alone, shared = Path(folder, "alone.json"), Path(folder, "shared.json")
        one = seconds_to_reach(level, star, alone, "--threads", "1")
        two = seconds_on_a_cluster(level, star, shared)
        same = alone.read_bytes() == shared.read_bytes()
    print(f"One thread: {one:.0f} s. {WORKERS} workers: {two:.0f} s, or {one / two:.2f} times as fast.")
    print("The routes are the same." if same else "THE ROUTES DIFFER.")


if __name__ == "__main__":
    main()
