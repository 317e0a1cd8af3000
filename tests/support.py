"""What many tests share: the vectors, small levels, and ways of driving a world."""

import contextlib
import csv
import dataclasses
import functools
import gzip
import math
import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import quarterstep as qs
from quarterstep.formats.decomp.scripts import SCRIPT_TYPES
from quarterstep.formats.decomp.settings import rules_of
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.importers.from_source import FromSource
from quarterstep.level.area import draft_of
from quarterstep.world.inputs import from_raw
from quarterstep.world.tick import begin_tick, resume_tick

ROOT = Path(__file__).parents[1]
VECTORS = ROOT / "tests" / "vectors"
FORWARD = qs.Input(stick=(0, 1))
JUMP = qs.Input(jump=True)
REST = qs.Input()
_REPOSITORIES = {
    "SM64_DECOMP": "n64decomp/sm64",
    "HACKER_SM64": "HackerN64/HackerSM64",
    "TARREY_TOWN": "Reonu/Tarrey-Town-64",
    "SLIDE64": "CasiniLoogi/slide64",
    "HANGOUT_MAP": "SprSn64/sm64coopdx-hangoutmap",
}

FORKS = ("hacker", "hacker_2_1", "hacker_tuned", "coop", "coop_fixed", "coop_square")

both_rules = pytest.mark.parametrize("rules", ["classic", "free"])
on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's modes, pipes or signals")


def rows(path):
    path = VECTORS / path
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file))
    assert found
    return found


def bits(value):
    """A value's float32 bits, which tell -0 from 0."""
    return struct.pack("<f", float(value)).hex()


def symlink(path, target):
    """Windows lets only some users make a link, and Wine makes none."""
    with contextlib.suppress(OSError) if os.name == "nt" else contextlib.nullcontext():
        path.symlink_to(target, (path.parent / target).is_dir())
    if not path.is_symlink():
        pytest.skip("this needs symbolic links")


def checkout(variable):
    if not (path := os.environ.get(variable)):
        pytest.skip(f"set {variable} to a checkout of {_REPOSITORIES[variable]}")
    return Path(path)


def decomp():
    return checkout("SM64_DECOMP")


def read_scripts(paths):
    """Every script in C files, static ones too; and the origin that links them."""
    origin = FromSource(SourceFiles.of_files(list(paths)))
    declared = [each for unit in origin.sources.units for each in unit.declarations.values()]
    return [origin.reader.value(each) for each in declared if each.type in SCRIPT_TYPES], origin


def quad(*corners):
    return qs.Mesh(corners, [range(len(corners))])


def floor(y=0, x=(-4000, 4000), z=(-4000, 4000)):
    return quad((x[0], y, z[0]), (x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0]))


def ceiling(y, x=(-4000, 4000), z=(-4000, 4000)):
    return floor(y, x, z).inside_out()


def wall(z, x=(-1000, 1000), y=(0, 1000)):
    """A wall that faces -z."""
    return quad((x[0], y[0], z), (x[0], y[1], z), (x[1], y[1], z), (x[1], y[0], z))


def ramp(degrees, length=3000):
    """A floor through the origin that rises toward +z."""
    rise = math.tan(math.radians(degrees)) * length
    return quad((-3000, -rise, -length), (-3000, rise, length), (3000, rise, length), (3000, -rise, -length))


@functools.cache
def fork(name, *, on=0, off=0):
    """The rules of a project in `projects/settings`, perhaps with other switches."""
    rules = rules_of(ROOT / "tests" / "projects" / "settings" / name)
    return dataclasses.replace(rules, switches=rules.switches & ~off | on)


def level_of(*meshes, rules="free", start=(0, 0, 0), **options):
    """A level of meshes, each alone or with the options of `Level.add`. `rules` is a name, or what `fork` gives."""
    level = qs.Level(rules=getattr(rules, "family", rules), **options)
    if not isinstance(rules, str):
        draft_of(level).take_rules(dataclasses.replace(rules, bounds=options.get("bounds", rules.bounds)))
    for mesh in meshes:
        mesh, keywords = mesh if isinstance(mesh, tuple) else (mesh, {})
        level.add(mesh, **keywords)
    if start is not None:
        level.set_start(start)
    return level


def world_of(*meshes, **options):
    return qs.World(level_of(*meshes, **options))


def hold(world, held, ticks):
    """Step, and give all the events."""
    return [event for _ in range(ticks) for event in world.step(held)]


def watch(world, held, ticks, what):
    """Step, and give an attribute of the player after each tick."""
    return [(world.step(held), getattr(world.player, what))[1] for _ in range(ticks)]


def until(world, held, done, limit=600):
    """Step until the player is in an action, or a function of it is true. Gives the number of ticks."""
    for ticks in range(1, limit + 1):
        world.step(held)
        if world.player.action == done if isinstance(done, str) else done(world.player):
            return ticks
    raise AssertionError(
        f"no {done} in {limit} ticks; the player is in {world.player.action} at {world.player.position}"
    )


def random_inputs(seed, ticks):
    """Input as a person gives it: directions and buttons that are held for a while."""
    random = np.random.default_rng(seed)
    inputs, stick, buttons = [], (0, 0), 0
    for chances in random.random((ticks, 7)).tolist():
        if chances[0] < 0.06:
            size = 0 if chances[1] < 0.15 else 80 if chances[1] < 0.8 else 80 * chances[2]
            stick = round(size * math.sin(math.tau * chances[3])), round(size * math.cos(math.tau * chances[3]))
        for bit, chance, press, release in zip(
            (1, 2, 4), chances[4:], (0.08, 0.012, 0.012), (0.15, 0.5, 0.15), strict=True
        ):
            buttons ^= bit * (chance < (release if buttons & bit else press))
        inputs.append(from_raw((*stick, buttons, 0)))
    return inputs


def interpret_ticks(monkeypatch):
    """Have worlds run their ticks' kernels as Python, which checks every index."""
    for entry in (begin_tick, resume_tick):
        monkeypatch.setattr(entry, "call", entry.interpret)


def degrees_between(a, b):
    return math.degrees(math.atan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


def random_rotation(seed):
    random = np.random.default_rng(seed)
    return random.normal(size=3), random.uniform(30, 330)


def collision_text(triangles, tail=""):
    """Collision source for triangles, each given as three corners and perhaps a surface type."""
    corners = "".join(f"    COL_VERTEX({x}, {y}, {z}),\n" for triangle in triangles for x, y, z in triangle[:3])
    faces = "".join(
        f"    COL_TRI_INIT({(*triangle, 'SURFACE_DEFAULT')[3]}, 1),\n    COL_TRI({3 * n}, {3 * n + 1}, {3 * n + 2}),\n"
        for n, triangle in enumerate(triangles)
    )
    start = f"const Collision test[] = {{\n    COL_INIT(),\n    COL_VERTEX_INIT({3 * len(triangles)}),\n"
    return f"{start}{corners}{faces}    COL_TRI_STOP(),\n{tail}    COL_END(),\n}};\n"


def command(*arguments, cwd=None, **environment):
    """Run `quarterstep` with no display."""
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL_" not in name}
    if sys.platform != "linux":  # Other systems always have one.
        blind["SDL_VIDEODRIVER"] = "dummy"
    call = [sys.executable, "-m", "quarterstep", *map(str, arguments)]
    return subprocess.run(call, cwd=cwd, env=blind | environment, capture_output=True, encoding="utf-8", timeout=300)
