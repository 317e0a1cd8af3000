"""Measures how well the follow camera keeps the character in sight, under random input.

    python benchmarks/camera.py [--release SRC] [--ticks N] [PART_OF_A_NAME ...]

`--release` names the `src` folder of another version, which is then measured beside this one. The reference's levels
are included if SM64_DECOMP names a checkout.
"""

import argparse
import functools
import json
import math
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from tight_places import PLACES

import quarterstep as qs

BUILT_IN = ("demo", "demo:mountain", "demo:planets", "demo:foundry", "playground")
HEIGHTS = (40, 90, 140)  # Of the knees, the chest and the head.
ASPECT = 16 / 9
USUAL_LENS = 52  # Degrees, in a level that is built in Python.
FILLING = 0.75  # The share of the picture's height from which the character counts as filling it.
STAY = 300  # Ticks, after which a level is tried from another place.
JOLT = 150  # Units a tick by which the eye's velocity changes.


def camera_of(world):
    """The rig, and a function that says whether a surface belongs to an object that fades."""
    if not (Path(qs.__file__).parent / "presentation").is_dir():  # The first release.
        from quarterstep.world.view import View

        return View(world), lambda surface: False
    from quarterstep.presentation.camera_rig import CameraRig
    from quarterstep.presentation.sight_lines import SMALL_OBJECT
    from quarterstep.world.frame import Frame

    frame = Frame(world)

    def fades(surface):
        return frame.layout.part(frame.layout.locate(surface.index)[0]).radius <= SMALL_OBJECT

    return CameraRig(frame), fades


def random_inputs(draw):
    """As a restless player gives them. The stick is often held back, and the camera is sometimes turned."""
    while True:
        angle = draw.choice([math.pi, 0, draw.uniform(0, math.tau), draw.uniform(0, math.tau)])
        stick = (0, 0) if draw.random() < 0.1 else (math.sin(angle), math.cos(angle))
        turn = draw.choice([-4.5, 4.5]) if draw.random() < 0.12 else 0
        jumps, ticks = draw.random() < 0.4, draw.randint(10, 50)
        for tick in range(ticks):
            yield qs.Input(stick=stick, jump=jumps and tick % 24 < 12, turn=turn if tick < 20 else 0)


def is_blocked(world, eye, point, fades):
    """Surfaces that a level marks for the camera to pass, or that only the camera meets, are taken to be clear."""
    start, way = eye, unit(point - eye)
    while hit := world.terrain.ray_cast(start, way, max(float((point - start) @ way) - 1, 0), camera=True):
        if hit.surface.type_name != "camera_boundary" and not fades(hit.surface):
            return True
        start = hit.point + 0.01 * way
    return False


def has_room(world, place):
    """Whether a character can be put there: over a floor, and not inside anything."""
    chest = np.add(place, (0, HEIGHTS[1], 0))
    return world.terrain.find_floor(*place).surface and not world.terrain.closest_point(chest, 50)


def unit(vector):
    return vector / max(np.linalg.norm(vector), 1e-9)


def look(world, shot, degrees, fades):
    """Whether the character is in clear sight, whether it is wholly out of the picture, and its share of the height."""
    spread = math.tan(math.radians(degrees) / 2) * getattr(shot, "widening", 1)
    ahead = unit(shot.focus - shot.eye)
    right = unit(np.cross(ahead, shot.up))
    points = [shot.feet + height * shot.body[:, 1] for height in HEIGHTS]
    across, over, depth = np.array([right, np.cross(right, ahead), ahead]) @ (np.array(points) - shot.eye).T
    on_screen = (np.abs(across) < depth * spread * ASPECT) & (np.abs(over) < depth * spread)
    clear = sum(not is_blocked(world, shot.eye, point, fades) for point in points)
    return on_screen.all() and clear >= 2, not on_screen.any(), 80 / (math.dist(shot.eye, points[1]) * spread)


def lenses_of(checkout):
    """By level and area, the field of view that its geo layout gives. Both versions draw with that."""
    lenses = {}
    for path in Path(checkout).glob("levels/*/areas/*/geo.inc.c"):
        if found := re.search(r"GEO_CAMERA_FRUSTUM\w*\((\d+)", path.read_text(encoding="utf-8")):
            lenses[path.parents[2].name, int(path.parent.name)] = int(found[1])
    return lenses


def measure(level, lenses, ticks, roams):
    """The ticks that were seen, lost and filled; and how much the eye's velocity changed on each."""
    draw, world = random.Random(0), qs.World(level)
    world.camera.follow = True
    start, places = world.snapshot(), [thing.to_world((0, 60, 0)) for thing in world.objects]
    places = [place for place in places if has_room(world, place)] if roams else []
    (rig, fades), inputs, eyes = camera_of(world), random_inputs(draw), []
    result = {"ticks": ticks, "seen": 0, "lost": 0, "filled": 0, "jolts": []}
    for tick in range(ticks):
        if tick % STAY == 0:
            world.restore(start)
            if tick:
                world.player.place(draw.choice(places) if places else world.player.position, draw.uniform(0, 360))
            rig.cut()
            eyes.clear()
        before = world.player.position
        rig.update(happened := world.step(next(inputs)))
        names = {type(event).__name__ for event in happened}
        if math.dist(before, world.player.position) > 400 or names & {"Warped", "Respawned", "InstantWarp"}:
            eyes.clear()
        shot = rig.between(1)
        eyes.append(shot.eye)
        seen, lost, size = look(world, shot, lenses.get((world.level_name, world.area), USUAL_LENS), fades)
        result["seen"] += bool(seen)
        result["lost"] += bool(lost)
        result["filled"] += bool(size > FILLING)
        if len(eyes) > 2:
            result["jolts"].append(round(float(np.linalg.norm(eyes[-1] - 2 * eyes[-2] + eyes[-3])), 1))
    return result


def measure_all(ticks, wanted):
    """By group and name."""
    cases = [("tight places", name, make, {}, False) for name, make in PLACES.items()]
    cases += [("built-in levels", name, functools.partial(qs.load, name), {}, True) for name in BUILT_IN]
    if checkout := os.environ.get("SM64_DECOMP"):
        lenses = lenses_of(checkout)
        for path in sorted(Path(checkout).glob("levels/*/areas/1/collision.inc.c")):
            folder = path.parents[2]
            cases.append(("reference levels", folder.name, functools.partial(qs.load, folder), lenses, True))
    results = {}
    for group, name, make, lenses, roams in cases:
        if not wanted or any(part in f"{group} {name}" for part in wanted):
            results.setdefault(group, {})[name] = measure(make(), lenses, ticks, roams)
    return results


def summary(results):
    ticks, seen, lost, filled = (sum(each[name] for each in results) for name in ("ticks", "seen", "lost", "filled"))
    jolts = np.concatenate([each["jolts"] for each in results])
    sharp = f"{np.percentile(jolts, 99):5.0f}{jolts.max():6.0f}{1000 * (jolts > JOLT).mean():7.1f}"
    return f"{100 * seen / ticks:8.2f}%{lost:6}{filled:7} {sharp}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("wanted", nargs="*")
    parser.add_argument("--release")
    parser.add_argument("--ticks", type=int, default=3000)
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    versions = [measure_all(options.ticks, options.wanted)]
    if options.json:
        print(json.dumps(versions[0]))
        return
    if options.release:
        command = [sys.executable, __file__, "--json", f"--ticks={options.ticks}", *options.wanted]
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": options.release})
        versions.append(json.loads(printed))
    print("A jolt is the change of the eye's velocity in a tick: the 99th percentile, the sharpest, and how many ticks")
    print(f"in 1000 have more than {JOLT}." + (" The release is on the right." if options.release else ""))
    print(f"{'':22}" + f"{'in sight':>9}{'lost':>6}{'filled':>7} {'99%':>5}{'most':>6}{'/1000':>7} |" * len(versions))
    for group, names in versions[0].items():
        for name in names:
            print(f"  {name:20}" + "".join(f"{summary([each[group][name]])} |" for each in versions))
        print(f"{group:22}" + "".join(f"{summary(list(each[group].values()))} |" for each in versions))
    everything = [[result for group in each.values() for result in group.values()] for each in versions]
    print(f"{'all':22}" + "".join(f"{summary(each)} |" for each in everything))


if __name__ == "__main__":
    main()
