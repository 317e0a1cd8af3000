"""A batch's tick against one move of Jolt's character controller, on the same triangles. The peer needs Python 3.13.

Characters start all over the floors and hold random inputs. A tick is the whole character: input, actions, four
quarter steps and health. A Jolt move is one `Character.move`, with its velocity worked out beforehand. Jolt, and a
`World`, take one character through the first 200 of the same runs, so they have the warmer cache.
"""

import math
import multiprocessing
import re
import time
from pathlib import Path

import culverin
import numpy as np
from timing import best_times, classic_levels, print_machine

import quarterstep as qs

COUNT, TICKS, HOLD = 10_000, 100, 20
FEW = 200
METRE = 100  # Jolt's tolerances suit metres.
TO_METRES_A_SECOND = 30 / METRE


def surfaces_of(level):
    terrain = qs.World(level).terrain
    return [terrain.surface(index) for index in range(len(terrain))]


def scatter(surfaces, count, random):
    """Points spread evenly over the floors."""
    floors = np.array([s.vertices for s in surfaces if s.normal[1] > 0.5 and s.type_name != "death_plane"])
    areas = np.linalg.norm(np.cross(floors[:, 1] - floors[:, 0], floors[:, 2] - floors[:, 0]), axis=1)
    chosen = random.choice(len(floors), count, p=areas / areas.sum())
    return np.einsum("nk,nkd->nd", random.dirichlet((1, 1, 1), count), floors[chosen])


def random_holds(count, ticks, random):
    """For each tick, sticks at full travel and buttons. Each character changes them every 20 ticks, in its own time."""
    shape = ticks // HOLD + 2, count
    turns = random.uniform(0, math.tau, shape)
    sticks = np.round(80 * np.stack([np.sin(turns), np.cos(turns)], axis=-1)).astype(np.int8)
    buttons = random.choice(np.array([0, 1, 2, 4], np.uint8), shape, p=[0.55, 0.35, 0.05, 0.05])
    phases, everyone = random.integers(0, HOLD, count), np.arange(count)
    holds = [(tick + phases) // HOLD for tick in range(ticks)]
    return np.array([sticks[hold, everyone] for hold in holds]), np.array([buttons[hold, everyone] for hold in holds])


def stepper(level, points, sticks, buttons, threads=1):
    """A function that plays the inputs from the points, a `step` at a time."""
    batch = qs.Batch(level, len(points), threads=threads)

    def play():
        batch.reset()
        batch.place(points)
        for held in zip(sticks, buttons, strict=True):
            batch.step(*held)

    return play


def roller(level, points, sticks, buttons):
    batch = qs.Batch(level, len(points))
    return lambda: (batch.reset(), batch.place(points), batch.rollout(sticks, buttons))


def jolt_mover(surfaces, points, sticks, buttons):
    """A function that takes one Jolt character through a run from each point: same size, speed, jump and gravity."""
    world, corners = culverin.PhysicsWorld(), np.array([s.vertices for s in surfaces], np.float32) / METRE
    world.create_mesh_body((0, 0, 0), (0, 0, 0, 1), corners.ravel(), np.arange(corners.size // 3, dtype=np.uint32))
    world.step(1 / 30)
    character = world.create_character((0, 0, 0), height=160 / METRE, radius=50 / METRE)
    runs = []
    for number, point in enumerate(points):
        character.set_position(start := tuple(np.add(point, (0, 85, 0)) / METRE))
        velocities, rise, was_down = [], 0, False
        for (x, y), down in zip(sticks[:, number].tolist(), (buttons[:, number] == 1).tolist(), strict=True):
            rise = (50 if down and not was_down else 0) if character.is_grounded() and rise <= 0 else max(rise - 4, -75)
            velocities.append(tuple(speed * TO_METRES_A_SECOND for speed in (-x * 32 / 80, rise, y * 32 / 80)))
            character.move(velocities[-1], 1 / 30)
            was_down = down
        runs.append((start, velocities))

    def play(move=character.move, _keeps_alive=world):
        for start, velocities in runs:
            character.set_position(start)
            for velocity in velocities:
                move(velocity, 1 / 30)

    return play


def lone_player(surfaces, rules, points, sticks, buttons):
    """A function that takes a world's player through a run from each point, on the same triangles with no objects."""
    level = qs.Level(rules=rules)
    for kind in sorted({surface.type for surface in surfaces}):
        corners = np.reshape([surface.vertices for surface in surfaces if surface.type == kind], (-1, 3))
        level.add(qs.Mesh(corners, np.arange(len(corners)).reshape(-1, 3)), surface=kind)
    level.set_start(points[0])
    world = qs.World(level)
    runs = [[qs.Input.raw(*sticks[t, n], buttons[t, n]) for t in range(TICKS)] for n in range(len(points))]

    def play():
        for point, inputs in zip(points.tolist(), runs, strict=True):
            world.player.place(point)
            for held in inputs:
                world.step(held)

    return play


def against_jolt(name, path, rules):
    level, random = qs.load(path, rules=rules), np.random.default_rng(0)
    surfaces = surfaces_of(level)
    points, inputs = scatter(surfaces, COUNT, random), random_holds(COUNT, TICKS, random)
    timed = {
        "Jolt move": (jolt_mover(surfaces, points[:FEW], *inputs), FEW),
        "Batch.step": (stepper(level, points, *inputs), COUNT),
        "Batch.step, two threads": (stepper(level, points, *inputs, threads=2), COUNT),
        "Batch.rollout": (roller(level, points, *inputs), COUNT),
        "World.step, player alone": (lone_player(surfaces, rules, points[:FEW], *inputs), FEW),
    }
    seconds = best_times(*(function for function, _ in timed.values()), rounds=9 if rules == "classic" else 5)
    costs = {what: total / (runs * TICKS) for (what, (_, runs)), total in zip(timed.items(), seconds, strict=True)}
    print(f"\n{name}, {rules} rules, {len(surfaces):,} triangles")
    for what, cost in costs.items():
        print(f"  {what:26}{cost * 1e9:7.0f} ns {costs['Jolt move'] / cost:6.1f} times the speed of a Jolt move")
    print(f"  two threads give {costs['Batch.step'] / costs['Batch.step, two threads']:.2f} times one")


def crowd(path, copies):
    """The seconds of a tick among so many times 100,000 characters, and the most megabytes that the process held."""
    level, random = qs.load(path), np.random.default_rng(0)
    points, (sticks, buttons) = scatter(surfaces_of(level), 100_000, random), random_holds(100_000, HOLD, random)
    batch, seconds = qs.Batch(level, copies * len(points)), []
    batch.place(np.tile(points, (copies, 1)))
    for tick in range(HOLD):
        held, start = (np.tile(sticks[tick], (copies, 1)), np.tile(buttons[tick], copies)), time.perf_counter()
        batch.step(*held)
        seconds.append(time.perf_counter() - start)
    return np.median(seconds) / len(batch), peak_megabytes()


def peak_megabytes():
    status = Path("/proc/self/status")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6 if status.exists() else math.nan


def crowds(name, path):
    print(f"\n{name}, each crowd in a process of its own")
    for copies in (1, 10):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            cost, megabytes = pool.apply(crowd, (path, copies))
        print(f"  {copies * 100_000:9,} characters{cost * 1e9:13.0f} ns {megabytes:6.0f} MB at most, in all")


if __name__ == "__main__":
    print_machine()
    levels = classic_levels()
    for name, path in levels.items():
        for rules in ("classic", "free"):
            against_jolt(name, path, rules)
    crowds(*[*levels.items()][-1])
