"""Whole levels against release a968460, which is taken from the project's git history.

Each side runs in a process of its own, and they take their rounds in turn. The reference's levels are included if
SM64_DECOMP names a checkout. `--memory` also measures what two minutes of rewinding take, which needs several minutes.
"""

import argparse
import contextlib
import functools
import gc
import io
import json
import logging
import math
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
import zipfile
from pathlib import Path

from timing import held_inputs, print_machine

import quarterstep as qs

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "a968460"
REFERENCE_LEVELS = ("bob", "wf", "lll", "ttc")
BUILT_IN_LEVELS = ("demo", "demo:mountain", "demo:planets", "demo:foundry")

TICKS = 600
TICKS_ALONE = 20_000
SNAPSHOTS = 60
REWIND_TICKS = 2 * 60 * 30


@functools.lru_cache(1)
def opened(level):
    """A world, and its start."""
    world = qs.World(qs.load(level))
    return world, world.snapshot()


def at_start(level):
    world, start = opened(level)
    world.restore(start)
    return world


def step(level, ticks):
    """The seconds that a tick takes."""
    world = at_start(level)
    inputs = held_inputs(ticks)
    began = time.perf_counter()
    for held in inputs:
        world.step(held)
    return (time.perf_counter() - began) / len(inputs)


def snapshot_and_restore(level):
    """The seconds that the two take. An untimed tick runs before each, so that both have work to do."""
    world = at_start(level)
    inputs = held_inputs(SNAPSHOTS)
    seconds = 0
    for held in inputs:
        world.step(held)
        began = time.perf_counter()
        saved = world.snapshot()
        seconds += time.perf_counter() - began
        world.step(held)
        began = time.perf_counter()
        world.restore(saved)
        seconds += time.perf_counter() - began
    return seconds / len(inputs)


def rewinding(level):
    """The bytes that the window's timeline holds after two minutes of play, and how many ticks it can then undo."""
    from quarterstep.app.timeline import Timeline

    world = at_start(level)
    inputs = held_inputs(REWIND_TICKS)
    gc.collect()
    tracemalloc.start()
    timeline = Timeline(world)
    for held in inputs:
        timeline.step(held)
    gc.collect()
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    ticks = 0
    while timeline.rewind():
        ticks += 1
    return held_bytes, ticks


MEASURES = {measure.__name__: measure for measure in (step, snapshot_and_restore, rewinding)}


def serve(source):
    """Be one side: answer each line of standard input, which names a measure and its arguments."""
    if not Path(qs.__file__).is_relative_to(source):
        sys.exit(f"{qs.__file__} was imported in place of the one in {source}")
    logging.getLogger("quarterstep").setLevel(logging.ERROR)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(MEASURES[name](*arguments)), flush=True)


@contextlib.contextmanager
def side(source):
    """A function that takes a measure in a process that imports Quarterstep from `source`."""
    command = [sys.executable, __file__, "--serve", source]
    environment = os.environ | {"PYTHONPATH": str(source)}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def ask(measure, *arguments):
            print(json.dumps([measure.__name__, *arguments]), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                sys.exit(f"the process for {source} has stopped")
            return json.loads(answer)

        yield ask


def check_out_release(folder):
    done = subprocess.run(["git", "archive", "--format=zip", RELEASE, "src"], cwd=ROOT, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"this needs a git clone whose history has {RELEASE}")
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(folder)
    return folder / "src"


def compare_times(sides, rounds, title, measure, levels, *arguments):
    print(f"\n{title:<28}{RELEASE:>14}{'Now':>14}{'Times as fast':>16}")
    for name, level in levels.items():
        best = [math.inf] * len(sides)
        for _ in range(rounds):
            best = [min(least, ask(measure, level, *arguments)) for least, ask in zip(best, sides, strict=True)]
        before, now = best
        print(f"{name:<28}{before * 1e6:>11,.2f} us{now * 1e6:>11,.2f} us{before / now:>16.2f}", flush=True)


def compare_memory(sides, levels):
    print(f"\n{'Two minutes of rewinding':<28}{RELEASE:>14}{'Now':>14}{'Share':>16}   Ticks undone")
    for name, level in levels.items():
        (before, ticks_before), (now, ticks_now) = (ask(rewinding, level) for ask in sides)
        figures = f"{before / 1e6:>11,.1f} MB{now / 1e6:>11,.1f} MB{now / before:>16.2f}"
        print(f"{name:<28}{figures}   {ticks_before:,} and {ticks_now:,}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*(REFERENCE_LEVELS if os.environ.get("SM64_DECOMP") else ()), *BUILT_IN_LEVELS]
    parser.add_argument("--levels", nargs="+", choices=names, default=names, help="measure only these")
    parser.add_argument("--rounds", type=int, default=5, help="of which the quickest counts")
    parser.add_argument("--memory", action="store_true", help="also measure rewinding")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
        return

    levels = {name: name for name in options.levels}
    collision_files = {}
    for name in REFERENCE_LEVELS:
        if name in levels:
            course = Path(os.environ["SM64_DECOMP"], "levels", name)
            levels[name] = str(course)
            collision_files[name] = str(course / "areas/1/collision.inc.c")

    print_machine()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        sides = [stack.enter_context(side(source)) for source in (check_out_release(folder), ROOT / "src")]
        compare_times(sides, options.rounds, "World.step", step, levels, TICKS)
        compare_times(sides, options.rounds, "A snapshot with a restore", snapshot_and_restore, levels)
        if collision_files:
            compare_times(sides, options.rounds, "The player alone", step, collision_files, TICKS_ALONE)
        if options.memory:
            compare_memory(sides, levels)


if __name__ == "__main__":
    main()
