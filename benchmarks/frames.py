"""Frames of a busy course at 960 x 540, at each quality. The peer is the same course's scenery with no objects.

Python's share is the processor time of the main thread outside OpenGL's draw calls: the tick, the camera, particles,
traversal and the setting up of each draw. Software OpenGL works on vertices inside those calls.

With --memory it measures growth over 100 warps and 100,000 ticks instead, on Linux.
"""

import math
import mmap
import sys
import time
from pathlib import Path

import moderngl
import numpy as np
from timing import print_machine

import quarterstep as qs
from quarterstep import Mesh, geo, op
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.world.view import View

SIZE, FRAMES = (960, 540), 120


class Coin(qs.Behavior):
    model = geo.shadow(70, Mesh.cylinder(42, 12, sides=12).rotated((1, 0, 0), 90).moved((0, 70, 0)).colored("#ffc53d"))

    def spin(self, world):
        self.yaw += 8

    script = op.loop(spin)


class Beetle(qs.Behavior):
    foot = Mesh.sphere(24, (0, -28, 10), detail=2).colored("#3d2c5a")
    shell = Mesh.sphere(60, (0, 80, 0), detail=3).colored("#9b5de5")
    model = geo.shadow(130, shell, geo.joint((30, 45, 0), foot), geo.joint((-30, 45, 0), foot))
    animations = (
        qs.Animation([[(side * 30 * math.sin(n * math.tau / 12), 0, 0) for side in (1, -1)] for n in range(12)]),
    )

    def wander(self, world):
        self.yaw += 3
        self.move(forward=5)

    script = op.loop(wander)


def height(x, z):
    peak = 2600 * math.exp(-((x - 1200) ** 2 + (z - 3800) ** 2) / 1900**2)
    lake = 600 * math.exp(-((x + 1500) ** 2 + (z + 600) ** 2) / 1100**2)
    return peak - lake + 130 * math.sin(x / 700) * math.sin(z / 900) + 35 * math.sin(x / 170 + z / 230)


def ground_color(at, normal):
    return "#f4f8ff" if at[1] > 1900 else "#a8968a" if normal[1] < 0.76 else "#ecd9a0" if at[1] < -130 else "#79c25a"


def course(objects):
    level, chance = qs.Level(), np.random.default_rng(7)
    level.add(Mesh.terrain(height, (14000, 14000), detail=110).colored(ground_color))
    level.add_water((-1500, -500, -600), size=(3400, 620, 3400))
    slide = [(1200, 2700, 3600), (-300, 1900, 3300), (-600, 1200, 1900), (900, 600, 900), (1900, 150, -300)]
    level.add(Mesh.ribbon(slide, 420, lip=90, detail=10).colored("#ff9166"), surface="ice")
    tree = Mesh.cylinder(34, 240, (0, 100, 0), sides=6).colored("#8a5a3b")
    tree += Mesh.sphere(180, (0, 350, 0), detail=2).lumpy(24, 200).colored("#3f9d58")
    for x, z in chance.uniform(-6500, 6500, (150, 2)):
        level.add(tree, at=(x, height(x, z), z))
    for number, (x, z) in enumerate(chance.uniform(-3500, 3500, (objects, 2))):
        level.add_object(Coin if number % 4 else Beetle, (x, height(x, z) + 10, z))
    level.set_start((0, 200, -3200))
    return level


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


def measure(context, clock, level, quality):
    """The median milliseconds of a frame: by the clock, in Python, and of all processors."""
    world = qs.World(level)
    view, renderer, rows = View(world), Renderer(context, world, quality=quality), []
    for frame in range(FRAMES):
        clock.seconds, start = 0, np.array([time.perf_counter(), time.thread_time(), time.process_time()])
        happened = world.step(qs.Input(stick=(0, 0.9), jump=frame % 40 > 30))
        view.update(happened)
        renderer.tick(happened)
        renderer.draw(view.between(0.5), SIZE, 0.5)
        python = time.thread_time() - clock.seconds
        context.finish()
        rows.append((time.perf_counter(), python, time.process_time()) - start)
    return np.median(rows, axis=0) * 1000


def memory_over_warps(context):
    """Resident megabytes after 10 warps between two areas, and after 100 more with 1000 ticks between each."""
    level = course(0)
    moon = level.area(2)
    moon.add(Mesh.sphere(900).colored("#b8b8ff"), gravity="surface")
    moon.add_entrance("moon", (0, 950, 0))
    level.add_entrance("home", (0, 200, -3200))
    world, readings = qs.World(level), []
    renderer = Renderer(context, world, quality="medium")
    for warp in range(110):
        world.warp("home" if warp % 2 else "moon")
        for tick in range(1000):
            happened = world.step(qs.Input(jump=tick % 30 < 5))
            if tick < 60:
                renderer.tick(happened)
        renderer.draw(View(world).now, (96, 54))
        context.finish()
        readings.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    return readings[9], readings[-1]


if __name__ == "__main__":
    print_machine()
    context, clock, busy, bare = windowless_context(), DrawClock(), course(200), course(0)
    screen = context.framebuffer(context.renderbuffer(SIZE), context.depth_renderbuffer(SIZE))
    screen.use()
    if "--memory" in sys.argv:
        print("Resident memory: {:.0f} MB after 10 warps, and {:.0f} MB after 110".format(*memory_over_warps(context)))
        sys.exit()
    triangles = sum(len(piece.mesh) for piece in busy._content.pieces)
    print(f"{context.info['GL_RENDERER']}; {triangles:,} triangles of scenery and 200 objects")
    print("quality   frames a second   frame, ms   Python, ms   all processors, ms   over the peer")
    for quality in ("low", "medium", "high"):
        (frame, python, total), peer = (measure(context, clock, level, quality) for level in (busy, bare))
        print(f"{quality:9}{1000 / frame:16.1f}{frame:12.1f}{python:13.1f}{total:21.1f}{frame / peer[0]:15.2f}x")
