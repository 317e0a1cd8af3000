"""The checker against putting every column of an area through `find_floors` and `find_ceils`.

The scan is given every advantage: only the columns within the level's outline, at one height, with only the queries
timed. To find what the checker does, it would have to ask at each storey, and then make sense of the answers.
"""

import os
import statistics
import time
from pathlib import Path

import numpy as np
from timing import best_times, classic_levels, print_machine

import quarterstep as qs
from quarterstep.check.checker import check_level

LINES = 16  # Of columns, in one call.


def scan(terrain, bounds):
    """The seconds in the queries, and the number of columns."""
    corners = np.array([terrain.surface(index).vertices for index in range(len(terrain))]).reshape(-1, 3)
    (west, _, north), (east, top, south) = corners.min(axis=0), corners.max(axis=0)
    xs, zs = (np.arange(max(low, 1 - bounds), min(high + 1, bounds)) for low, high in ((west, east), (north, south)))
    seconds = 0.0
    for lines in np.array_split(zs, len(zs) // LINES):
        points = np.empty((len(lines) * len(xs), 3), np.float32)
        points[:, 0], points[:, 1], points[:, 2] = np.tile(xs, len(lines)), top, lines.repeat(len(xs))
        start = time.perf_counter()
        floors, _ = terrain.find_floors(points)
        seconds += time.perf_counter() - start
        points[:, 1] = floors + 80
        start = time.perf_counter()
        terrain.find_ceils(points)
        seconds += time.perf_counter() - start
    return seconds, len(xs) * len(zs)


def time_check(level, rounds):
    return best_times(lambda: check_level(qs.World(level)), rounds=rounds)[0]


def compare(name, path):
    level = qs.load(path)
    area = check_level(qs.World(level)).areas[0].geometry
    ours, (theirs, columns) = time_check(level, 3), scan(area.terrain, area.bounds)
    print(f"{name:20}{len(area.corners):10,}{columns:14,}{theirs:8.2f} s{ours:8.2f} s{theirs / ours:8.1f}")


if __name__ == "__main__":
    print_machine()
    print(f"\n{'Area':20}{'Triangles':>10}{'Columns':>14}{'Scan':>10}{'Check':>10}{'Ratio':>8}")
    for name, path in classic_levels().items():
        compare(name, path)
    if checkout := os.environ.get("SM64_DECOMP"):
        times = {file: time_check(qs.load(file), 1) for file in Path(checkout).glob("levels/*/areas/*/collision.inc.c")}
        slowest = max(times, key=times.get)
        compare(f"{slowest.parts[-4]} {slowest.parts[-2]}", slowest)
        median = statistics.median(times.values())
        print(f"\nThe last is the slowest of the reference's {len(times)} areas. The median takes {median:.2f} s.")
