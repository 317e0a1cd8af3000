"""Frames of the two games, and of a crowd, at 960 x 540 and each quality that `auto` can choose on software OpenGL.

Each frame is one pass of the real loop of play, with a tick of a level's replay, the snapshot for rewinding, sound and
the HUD, drawn without a window. Stretches from all along each replay are timed. Python's share is the processor time of
the main thread outside OpenGL's draw calls, in which software OpenGL works on vertices.

The crowd is twenty skinned objects that change clips, eight point lights and 2,000 particles, all in view. --model FILE
gives it a model in place of the example's penguin. Names of levels choose among them.

With --memory it measures growth over 100 warps and 100,000 ticks instead, on Linux.
"""

import argparse
import math
import mmap
import os
import tempfile
import time
from pathlib import Path

import moderngl
import numpy as np
import pygame
from timing import print_machine

import quarterstep as qs
from quarterstep.app import game
from quarterstep.demo.courses import COURSES, HUB
from quarterstep.render.context import windowless_context
from quarterstep.render.quality import SOFTWARE_LADDER

ROOT = Path(__file__).parents[1]
REPLAYS = ROOT / "replays"
LEVELS = {"hub": "demo"} | {course.key: f"demo:{course.key}" for course in COURSES}
LEVELS["lantern"] = ROOT / "examples" / "lantern" / "game.py"
STRETCHES, WARM_FRAMES, TIMED_FRAMES = 12, 2, 6


class Windowless:
    """Stands in for the window."""

    size = 960, 540
    context = None

    def __init__(self, title):
        pygame.display.init()
        self.screen = self.context.framebuffer(
            self.context.renderbuffer(self.size), self.context.depth_renderbuffer(self.size)
        )

    def begin(self):
        self.screen.use()

    def pass_over(self, *_):
        pass

    name = set_icon = fill_screen = show = close = pass_over


class DrawClock:
    """Adds up the main thread's time inside OpenGL's draw calls."""

    def __init__(self):
        self.seconds = 0
        for owner, name in (moderngl.VertexArray, "render"), (moderngl.Context, "copy_framebuffer"):
            setattr(owner, name, self.timed(getattr(owner, name)))

    def timed(self, function):
        def call(*arguments, **options):
            start = time.thread_time()
            function(*arguments, **options)
            self.seconds += time.thread_time() - start

        return call


def crowd(path):
    creature = qs.load_model(path or ROOT / "examples" / "blender" / "hero.glb", height=200)
    clips = min(len(creature.clips), 8)

    class Dancer(qs.Behavior):
        model = qs.geo.shadow(130, creature)

        def dance(self, world):
            if world.random() < 1 / 30:
                self.animate(int(world.random() * clips), blend=6)
            self.yaw += 4
            self.speed = 6
            self.physics()

        script = (qs.op.loop(dance),)

    level = qs.Level("crowd")
    level.set_sky("cave", brightness=0.3)
    level.add(qs.Mesh.box((5000, 1500, 5000), (0, 750, 0)).inside_out().colored("#a8968a"))
    level.set_start((0, 0, -1000))
    for number in range(20):
        level.add_object(Dancer, (300 * (number % 5) - 600, 0, 300 * (number // 5) - 400), yaw=70 * number)
    sparks = qs.Particles(212, colors=("#ffb52e", "#ff6a24"), shape="glow", size=12, life=40, speed=4, rise=6, drag=0)
    for number in range(8):
        at = 900 * math.sin(number * math.pi / 4), 150, 500 + 600 * math.cos(number * math.pi / 4)
        level.add_light(at, ("#ffb060", "#60c8ff")[number % 2], radius=1200, flicker=0.2)
        level.add_emitter(at, sparks)  # Each keeps about 250 alive.
    return level


def opened(name, model):
    """A game, and the ticks over which it is timed."""
    if name == "crowd":
        return game.Game(qs.World(crowd(model))), 600
    path = REPLAYS / f"{name}.json"
    return game.Game(qs.World(qs.load(LEVELS[name])), replay=path), len(qs.Replay.load(path).inputs) - 60


def time_frame(played, clock):
    """Milliseconds: by the clock, in Python, and of all processors."""
    clock.seconds, start = 0, np.array([time.perf_counter(), time.thread_time(), time.process_time()])
    played.frame(game.TICK_SECONDS)
    python = time.thread_time() - clock.seconds
    Windowless.context.finish()
    return ((time.perf_counter(), python, time.process_time()) - start) * 1000


def measure(name, clock, model):
    """For each quality, the median frame of each stretch of a level's replay."""
    played, ticks = opened(name, model)
    stretches = {quality: [] for quality in SOFTWARE_LADDER}
    for first in np.linspace(0, ticks, STRETCHES, endpoint=False):
        while played.world.tick < first:
            played._advance(qs.Input())
        for quality, rows in stretches.items():
            played._renderer._governor.hold(quality)
            frames = [time_frame(played, clock) for _ in range(WARM_FRAMES + TIMED_FRAMES)]
            rows.append(np.median(frames[WARM_FRAMES:], axis=0))
    played.close()
    return stretches


def print_frames(names, model):
    clock = DrawClock()
    print("                                  frames a second     Python, ms     all processors, ms")
    print("level      quality                  mean    worst    mean   worst        mean   worst")
    for name in names:
        for quality, rows in measure(name, clock, model).items():
            (frame, python, total), (slowest, most_python, most) = np.mean(rows, axis=0), np.max(rows, axis=0)
            rates = f"{1000 / frame:9.1f}{1000 / slowest:9.1f}"
            times = f"{python:8.1f}{most_python:8.1f}{total:12.1f}{most:8.1f}"
            print(f"{name:11}{quality.name + ', ' + quality.edges:20}{rates}{times}")


def print_memory():
    """Goes from the hub to each course in turn and back, with 1000 ticks after each warp.

    The first six warps see every level, and fill the two minutes that can be rewound. After them only the first ticks
    in each level go through the loop of play.
    """
    Windowless.size = 96, 54
    played, readings = game.Game(qs.World(qs.load("demo")), save=False), []
    played.menu.close()
    world, places = played.world, [name for course in COURSES for name in (course.name, HUB)]
    for warp in range(1, 109):
        place = places[(warp - 1) % len(places)]
        world.spawn(qs.library.Warp, np.add(world.player.position, (0, 50, 0)), to=(place, "")).on_enter(world)
        for tick in range(1000):
            (played._advance if tick < (600 if warp <= 6 else 40) else world.step)(qs.Input(jump=tick % 30 < 5))
        assert world.level_name == place
        played.frame(game.TICK_SECONDS)
        Windowless.context.finish()
        readings.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    print("warps     ticks   resident memory, MB")
    for warps in (6, 30, 54, 84, 108):
        print(f"{warps:5}{1000 * warps:10,}{readings[warps - 1]:22.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=[*LEVELS, "crowd"])
    parser.add_argument("--model")
    parser.add_argument("--memory", action="store_true")
    asked = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", QUARTERSTEP_CONFIG=settings)
        Windowless.context, game.Window = windowless_context(), Windowless
        print(Windowless.context.info["GL_RENDERER"])
        print_memory() if asked.memory else print_frames(asked.levels, asked.model)
