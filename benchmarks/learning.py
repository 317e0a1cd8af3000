"""The vector environment of whole worlds against Jolt's character controller, and depth pictures against Embree.

    pip install culverin embreex gymnasium        # The first needs Python 3.13.
    SM64_DECOMP=path/to/sm64 python benchmarks/learning.py [steps] [pictures]

A step is all that `step` does with its default keywords: four ticks, the observations, the rewards and the resets.
Jolt moves one character over the first few levels' triangles, as in `batch.py`.
"""

import math
import os
import sys
from pathlib import Path

import gymnasium
import numpy as np
from batch import FEW, TICKS, jolt_mover, random_holds, scatter, surfaces_of
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from timing import best_times, print_machine

import quarterstep as qs
from quarterstep.gym import generate_course, generate_planet

COUNT, STEPS, TICKS_A_STEP, HOLD = 256, 100, 4, 5
JOLT_LEVELS = 4
SIDE, EYE, PITCH = 32, 120, 20


def real_levels():
    checkout = os.environ.get("SM64_DECOMP")
    return {"bob": qs.load(Path(checkout) / "levels/bob")} if checkout else {}


def stepper(levels):
    """Each round goes on from the last. An action is a full stick and perhaps a button, and is held for 20 ticks."""
    envs = gymnasium.make_vec(
        "Quarterstep/World-v0", COUNT, level=levels, start="random", actions="discrete", autoreset_mode="SameStep"
    )
    envs.reset(seed=0)
    random, shape = np.random.default_rng(0), (STEPS // HOLD, COUNT)
    sticks = random.choice([1, 1, 1, 2, 8, 3, 7], shape)  # The stick is relative to the facing, so most go on ahead.
    actions = (9 * random.choice(4, shape, p=[0.55, 0.35, 0.05, 0.05]) + sticks).repeat(HOLD, axis=0)
    return lambda: [envs.step(action) for action in actions]


def jolt_movers(levels):
    random, movers = np.random.default_rng(0), []
    for level in levels[:JOLT_LEVELS]:
        surfaces = surfaces_of(level)
        movers.append(jolt_mover(surfaces, scatter(surfaces, FEW, random), *random_holds(FEW, TICKS, random)))
    return movers


def against_jolt(name, levels):
    ours, *theirs = best_times(stepper(levels), *jolt_movers(levels), rounds=5)
    tick, move = ours / (COUNT * STEPS * TICKS_A_STEP), np.mean(theirs) / (FEW * TICKS)
    print(f"  {name:22}{tick * 1e6:6.2f} us a tick, {tick / move:5.2f} Jolt moves ({move * 1e6:.2f} us)")


def pixel_rays(batch):
    """The origins and the directions, of depth 1, of all the rays of a batch's pictures."""
    down, right = (np.mgrid[:SIDE, :SIDE].reshape(2, -1) - (SIDE - 1) / 2) / (SIDE / 2)
    sine, cosine = math.sin(math.radians(PITCH)), math.cos(math.radians(PITCH))
    own = np.stack([right, -sine - down * cosine, cosine - down * sine], axis=1)
    directions = own @ np.stack([np.cross(batch.facings, batch.ups), batch.ups, batch.facings], axis=1)
    origins = np.broadcast_to((batch.positions + EYE * batch.ups)[:, None], directions.shape)
    return origins, directions


def against_embree(name, level):
    """Embree has the world's triangles alone, and is given its rays. The pictures also have hitboxes and kinds."""
    world, random = qs.World(level), np.random.default_rng(0)
    for _ in range(2):
        world.step()
    surfaces = [world.terrain.surface(index) for index in range(len(world.terrain))]
    scene = EmbreeScene()
    TriangleMesh(scene, np.array([surface.vertices for surface in surfaces], np.float32))
    batch = qs.Batch(world, COUNT, objects=True)
    batch.place(scatter(surfaces, COUNT, random), random.integers(64, size=COUNT) * 360 / 64)
    origins, directions = pixel_rays(batch)
    flat = [np.ascontiguousarray(part.reshape(-1, 3), np.float32) for part in (origins, directions)]
    pictures, single, theirs = best_times(
        lambda: batch.pictures((SIDE, SIDE), pitch=PITCH),
        lambda: batch.ray_cast(origins, directions, hitboxes=False),
        lambda: scene.run(*flat, query="DISTANCE"),
    )
    depths = batch.pictures((SIDE, SIDE), pitch=PITCH, hitboxes=False)[0].ravel()
    agree = np.isclose(np.minimum(depths, 1e9), np.minimum(scene.run(*flat, query="DISTANCE"), 1e9), 1e-3).mean()
    print(f"  {name}, {len(surfaces):,} triangles; the depths agree for {agree:.2%} of the pixels")
    for what, seconds in {"embreex": theirs, "pictures": pictures, "ray_cast": single}.items():
        rate = len(depths) / seconds / 1e6
        print(f"    {what:10}{rate:7.1f} million rays a second, {theirs / seconds:5.2f} times embreex")


if __name__ == "__main__":
    print_machine()
    real, parts = real_levels(), sys.argv[1:] or ["steps", "pictures"]
    if "steps" in parts:
        print(f"\n{COUNT} environments")
        against_jolt("1 course", [generate_course(0)])
        against_jolt("100 courses", list(map(generate_course, range(100))))
        against_jolt("100 planets", list(map(generate_planet, range(100))))
        for name, level in ({"The game's mountain": qs.load("demo:mountain")} | real).items():
            against_jolt(name, [level])
    if "pictures" in parts:
        print(f"\n{COUNT} pictures of {SIDE} x {SIDE}")
        for name, level in ({"A course": generate_course(0), "A planet": generate_planet(0)} | real).items():
            against_embree(name, level)
