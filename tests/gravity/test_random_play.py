"""A million ticks of random input on generated worlds, checked against their own geometry."""

import numpy as np
import pytest
from support import random_inputs, random_rotation

import quarterstep as qs
from quarterstep import gravity
from quarterstep.numeric import matrices

SEEDS, TICKS = range(5), 25_000
WINDOW = 600  # Ticks in which a character that is not stuck must get somewhere.


def lumpy(random, radius, roughness, detail=8):
    directions = qs.Mesh.sphere(1, detail=detail).triangles.reshape(-1, 3)
    waves = np.sin(directions @ random.normal(size=(3, 6)) * 3.5 + random.uniform(0, 6, 6)).mean(axis=1, keepdims=True)
    return qs.Mesh(directions * radius * (1 + roughness * waves), np.arange(len(directions)).reshape(-1, 3))


def clutter(random, count, spread, thin):
    """Boxes, or single sheets, at all angles and through each other."""
    meshes = []
    for _ in range(count):
        size = random.uniform(150, 900, 3)
        sheet = qs.Mesh(np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]) * size / 2, [(0, 1, 2, 3)])
        mesh = sheet if thin else qs.Mesh.box(size)
        if random.random() < 0.7:
            mesh = mesh.rotated(random.normal(size=3), random.uniform(0, 360))
        meshes.append(mesh.moved(random.uniform(-1, 1, 3) * spread))
    return meshes


def generate(kind, random):
    """Meshes, whether each is a closed solid, and their gravity."""
    room = qs.Mesh.box((3600, 2400, 3600), (0, 800, 0)).inside_out()
    match kind:
        case "bumpy":
            return [lumpy(random, 1200, 0.5)], gravity.Point()
        case "bumpy planetoid":
            return [lumpy(random, 1200, 0.5)], None
        case "concave":
            return [qs.Mesh.torus(800, 350, detail=5), *clutter(random, 5, 900, thin=False)], gravity.Ring(
                (0, 0, 0), 800
            )
        case "concave planetoid":
            return [qs.Mesh.torus(800, 350, detail=5), *clutter(random, 5, 900, thin=False)], None
        case "hollow":
            return [lumpy(random, 1600, 0.4).inside_out()], gravity.Point(inverse=True)
        case "hollow planetoid":
            return [lumpy(random, 1600, 0.4).inside_out()], None
        case "thin-walled":
            return [room, *clutter(random, 40, (1700, 400, 1700), thin=True)], gravity.Parallel()
    return [room, *clutter(random, 16, (1700, 400, 1700), thin=False)], gravity.Parallel()


def build(kind, seed):
    random, turn = np.random.default_rng(seed), random_rotation(seed)
    meshes, field = generate(kind, random)
    whole, level, up = sum(meshes[1:], meshes[0]).rotated(*turn), qs.Level(), matrices.rotation(*turn)[:, 1]
    level.add(whole, gravity=None if field else "surface")
    if isinstance(field, gravity.Parallel):
        field = gravity.Parallel(up)
    elif isinstance(field, gravity.Ring):
        field = gravity.Ring((0, 0, 0), 800, normal=up)
    if field:
        level.add_gravity(field)
    return qs.World(level), whole.triangles


def crossings(triangles, starts, ends):
    """Which segments pass through a triangle. This is independent of the engine's own queries."""
    a, b, c = triangles.transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    offsets = (normals * a).sum(axis=1)
    centres, crossed = triangles.mean(axis=1), np.zeros(len(starts), bool)
    reach = np.linalg.norm(triangles - centres[:, None], axis=2).max(axis=1)
    for first in range(0, len(starts), 250):
        p, q = starts[first : first + 250], ends[first : first + 250]
        low, high = np.minimum(p, q).min(axis=0), np.maximum(p, q).max(axis=0)
        near = np.flatnonzero(np.linalg.norm(centres - np.clip(centres, low, high), axis=1) <= reach)
        before, after = p @ normals[near].T - offsets[near], q @ normals[near].T - offsets[near]
        segment, column = np.nonzero(before * after < 0)
        share = before[segment, column] / (before - after)[segment, column]
        points, t = p[segment] + (q - p)[segment] * share[:, None], near[column]
        sides = [(np.cross(v[t] - u[t], points - u[t]) * normals[t]).sum(axis=1) for u, v in ((a, b), (b, c), (c, a))]
        crossed[first + segment[np.min(sides, axis=0) >= 0]] = True
    return crossed


def test_the_check_itself_sees_a_crossing():
    starts, ends = np.array([(0, 0, 0), (0, 0, 0), (9, 80, 3.0)]), np.array([(70, 1, 2), (40, 1, 2), (9, -80, 3.0)])
    assert crossings(qs.Mesh.box(100).triangles, starts, ends).tolist() == [True, False, True]


KINDS = [
    "bumpy",
    "bumpy planetoid",
    "concave",
    "concave planetoid",
    "hollow",
    "hollow planetoid",
    "thin-walled",
    "boxes",
]


def test_that_makes_a_million_ticks():
    assert len(KINDS) * len(SEEDS) * TICKS >= 1_000_000


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_never_inside_through_stuck_or_nan(kind, seed):
    world, triangles = build(kind, seed)
    player, states = world.player, []
    for held in random_inputs(seed, TICKS):
        player.health = 2176
        assert qs.events.Respawned() not in world.step(held)
        states.append((*player.position, *player.up, *player.velocity))
    states = np.array(states)
    feet, up = states[:, :3], states[:, 3:6]
    centres = feet + 80 * up
    assert np.isfinite(states).all()
    assert np.linalg.norm(up, axis=1) == pytest.approx(1)
    assert np.flatnonzero(crossings(triangles, feet + 0.1 * up, feet + 159.9 * up)).tolist() == [], "inside a surface"
    assert np.flatnonzero(crossings(triangles, centres[:-1], centres[1:])).tolist() == [], "through a surface"
    travel = [np.ptp(centres[first : first + WINDOW], axis=0).max() for first in range(0, TICKS - WINDOW, 100)]
    assert min(travel) > 150, f"stuck from tick {100 * np.argmin(travel)}"
