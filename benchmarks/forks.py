"""A batch's tick under each fork's rules against a Jolt move, as in `batch.py`; and the time that `check` takes.

The levels are those of `batch.py`, and any level folders that are given as arguments, which play by their own rules.
"""

import statistics
import sys
from pathlib import Path

import numpy as np
from batch import COUNT, FEW, TICKS, jolt_mover, random_holds, scatter, stepper, surfaces_of
from timing import best_times, classic_levels, print_machine

import quarterstep as qs
from quarterstep.check.checker import check_level
from quarterstep.formats.decomp.settings import rules_of
from quarterstep.level.area import draft_of

# A small project for each configuration.
SETTINGS = Path(__file__).parents[1] / "tests" / "projects" / "settings"
CONFIGURATIONS = ("hacker", "hacker_2_1", "coop", "coop_fixed")


def under(path, configuration):
    level = qs.load(path, rules="classic")
    draft_of(level).take_rules(rules_of(SETTINGS / configuration))
    return level


def seconds_an_area(level):
    areas = len(check_level(qs.World(level)).areas)
    return best_times(lambda: check_level(qs.World(level)), rounds=1)[0] / areas


def compare(name, levels):
    """`levels` are the same triangles under several rules. Gives the seconds that `check` takes for an area of each."""
    random = np.random.default_rng(0)
    solid = [each for each in surfaces_of(next(iter(levels.values()))) if each.kind not in ("water", "degenerate")]
    points, inputs = scatter(solid, COUNT, random), random_holds(COUNT, TICKS, random)
    steppers = [stepper(level, points, *inputs) for level in levels.values()]
    jolt, *ours = best_times(jolt_mover(solid, points[:FEW], *inputs), *steppers, rounds=5)
    move, checks = jolt / (FEW * TICKS), list(map(seconds_an_area, levels.values()))
    print(f"\n{name}, {len(solid):,} triangles. A Jolt move takes {move * 1e9:.0f} ns.")
    for rules, total, check in zip(levels, ours, checks, strict=True):
        tick = total / (COUNT * TICKS)
        print(f"  {rules:12}{tick * 1e9:7.0f} ns {move / tick:6.1f} times its speed; check takes {check:.2f} s an area")
    return checks


if __name__ == "__main__":
    print_machine()
    for name, path in classic_levels().items():
        compare(name, {"classic": qs.load(path)} | {each: under(path, each) for each in CONFIGURATIONS})
    own = [compare(folder, {(level := qs.load(folder)).rules: level})[0] for folder in sys.argv[1:]]
    if own:
        print(f"\nIn the folders, check takes a median of {statistics.median(own):.2f} s an area.")
