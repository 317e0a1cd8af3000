"""How a free-rules tick, the load and the memory grow with the mesh. The peer is the mesh a tenth the size.

The meshes are bumpy planets whose triangles are all about 150 units across, so a larger mesh is a larger planet.
"""

import tracemalloc

import numpy as np
from timing import best_times, held_inputs, player_of, print_machine

import quarterstep as qs

TICKS = 30_000


def planet(triangles):
    detail = round((triangles / 20) ** 0.5)
    directions = qs.Mesh.sphere(1, detail=detail).triangles.reshape(-1, 3)
    ground = directions * 125 * detail
    return ground + directions * 25 * np.sin(ground / 200).sum(axis=1, keepdims=True)


def open_world(corners, source):
    level = qs.Level()
    level.add(
        qs.Mesh(corners, np.arange(len(corners)).reshape(-1, 3)), gravity="surface" if source == "surface" else None
    )
    if source == "field":
        level.add_gravity(qs.gravity.Point())
    level.set_start(corners[0] * (1 + 50 / np.linalg.norm(corners[0])))
    return qs.World(level)


def peak_memory(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(source, meshes):
    openers = [lambda corners=corners: open_world(corners, source) for corners in meshes]
    ticks = best_times(*(player_of(opener(), held_inputs(TICKS)) for opener in openers))
    columns = np.array(
        [
            np.array(ticks) / TICKS * 1e6,
            np.array(best_times(*openers, rounds=3)) * 1e3,
            [peak_memory(opener) / 1e6 for opener in openers],
        ]
    )
    print(f"\n{source} gravity\n  triangles       World.step, us             load, ms      peak memory, MB")
    for number, corners in enumerate(meshes):
        ratios = [f"(x{ratio:.2f})" if number else "" for ratio in columns[:, number] / columns[:, number - 1]]
        print(
            f"  {len(corners) // 3:9,}"
            + "".join(f"{value:12.2f} {ratio:8}" for value, ratio in zip(columns[:, number], ratios, strict=True))
        )


if __name__ == "__main__":
    print_machine()
    meshes = [planet(triangles) for triangles in (2_000, 20_000, 200_000)]
    for source in ("field", "surface"):
        measure(source, meshes)
