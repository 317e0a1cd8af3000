"""Classic floor queries against Embree's downward rays on the same triangles, and the cost of calls from Python.

Needs the `bench` extra.
"""

from functools import partial

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from timing import best_times, classic_levels, held_inputs, player_of, print_machine

import quarterstep as qs

POINTS, CALLS = 1_000_000, 20_000


def points_above_floors(surfaces, random, *, by_area):
    """From 0 to 100 above the floors, in no order, and evenly by area or by triangle. Death planes are left out."""
    floors = np.array([s.vertices for s in surfaces if s.kind == "floor" and s.type_name != "death_plane"])
    areas = np.linalg.norm(np.cross(floors[:, 1] - floors[:, 0], floors[:, 2] - floors[:, 0]), axis=1)
    chosen = floors[random.choice(len(floors), POINTS, p=areas / areas.sum() if by_area else None)]
    points = (chosen * random.dirichlet([1, 1, 1], POINTS)[:, :, None]).sum(axis=1)
    points[:, 1] += random.uniform(0, 100, POINTS)
    return points.astype(np.float32)


def report(name, ours, theirs):
    print(f"  {name:25}{ours * 1e9:8.0f} ns each, {theirs / ours:4.1f} times embreex's speed ({theirs * 1e9:.0f} ns)")


def measure(name, path):
    world = qs.World(qs.load(path))
    terrain = world.terrain
    surfaces = [terrain.surface(index) for index in range(len(terrain))]
    scene = EmbreeScene()
    TriangleMesh(scene, np.array([surface.vertices for surface in surfaces], np.float32))
    down = np.tile(np.float32([0, -1, 0]), (POINTS, 1))

    print(f"\n{name}: {len(surfaces)} triangles")
    points = points_above_floors(surfaces, np.random.default_rng(0), by_area=True)
    in_detail = points_above_floors(surfaces, np.random.default_rng(0), by_area=False)
    for spread, drawn in {"by area": points, "by triangle": in_detail}.items():
        ours, theirs = best_times(partial(terrain.find_floors, drawn), partial(scene.run, drawn, down))
        agree = (terrain.find_floors(drawn)[1] == scene.run(drawn, down)).mean()
        report(f"find_floors, {spread}", ours / POINTS, theirs / POINTS)
        print(f"    both find the same triangle for {agree:.1%} of the points")

    singles, rays = points[:CALLS].tolist(), [(points[n : n + 1], down[:1]) for n in range(CALLS)]
    calls = {
        "find_floor": lambda: [terrain.find_floor(*point).height for point in singles],
        "find_ceil": lambda: [terrain.find_ceil(*point).height for point in singles],
        "find_wall_collisions": lambda: [terrain.find_wall_collisions(*point).x for point in singles],
        "World.step": player_of(world, held_inputs(CALLS)),
    }
    *times, ray = best_times(*calls.values(), lambda: [scene.run(*ray)[0] for ray in rays])
    for call, seconds in zip(calls, times, strict=True):
        report(call, seconds / CALLS, ray / CALLS)


if __name__ == "__main__":
    print_machine()
    for name, path in classic_levels().items():
        measure(name, path)
