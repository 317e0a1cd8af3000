"""Every shortcut of a tick against the plain path, and pinned runs that no tuning may change."""

import ctypes
import hashlib
import math

import numpy as np
import pytest
from support import FORKS, floor, fork, interpret_ticks, level_of, random_inputs

import quarterstep as qs
from quarterstep.batch.batch import take_states
from quarterstep.character.steps import probes
from quarterstep.collision.classic.cell_summary import FORK_EDGES, NO_EDGE, CellSummary, survey
from quarterstep.collision.classic.grid import Grid
from quarterstep.collision.classic.shortcuts import open_floor, stays_well_inside
from quarterstep.collision.free import local_triangles
from quarterstep.collision.geometry import Solid
from quarterstep.collision.rules import Switch
from quarterstep.numeric.primitives import LANES
from quarterstep.state.body import Power

KINDS = ["default"] * 4 + ["hangable", "slippery", "quicksand", "intangible", "camera_boundary", "vanish_cap_walls"]


def summaries_of(layout):
    grid = layout.space.grid
    return np.frombuffer(
        ctypes.string_at(grid.outlooks, grid.fine.side**2 * CellSummary.dtype.itemsize), CellSummary.dtype
    )


def numbers(seed, shape, low, high):
    """Whole numbers that no release of NumPy can change."""
    data = hashlib.shake_128(f"{seed} {shape} {low} {high}".encode()).digest(4 * math.prod(shape))
    return low + np.frombuffer(data, "<u4").astype(np.int64).reshape(shape) % (high - low)


def rubble(seed, rules, reach, count=150):
    """Triangles of all sizes and kinds, some level and some upright, with a floor and a pool; and their middles."""
    sizes = np.array([60, 300, 900, reach // 2])[numbers(seed, (count, 1, 1), 0, 4)]
    corners = numbers(seed, (count, 1, 3), -reach, reach) // (1, 5, 1)
    corners = corners + numbers(seed, (count, 3, 3), -100, 100) * sizes // 100
    corners[::3, :, 1] = corners[::3, :1, 1]
    corners[1::3, 1, ::2] = corners[1::3, 0, ::2]
    corners = np.clip(corners, -32000, 32000)
    meshes = [(qs.Mesh(each, [(0, 1, 2)]), {"surface": KINDS[n % len(KINDS)]}) for n, each in enumerate(corners)]
    level = level_of(*meshes, floor(-300, (-reach, reach), (-reach, reach)), rules=rules)
    level.add_water((reach // 2, -200, 0), size=(reach // 2, 500, reach))
    return level, corners.sum(axis=1) // 3 + (0, 30, 0)


def add_blocks(level, seed, reach):
    """Boxes, whose faces share edges and whose undersides are ceilings; some are tilted."""
    places, sizes = numbers(seed, (20, 3), -reach, reach) // (2, 20, 2), numbers(seed, (20, 3), 20, reach // 3)
    for number, (place, size) in enumerate(zip(places, sizes // (1, 8, 1), strict=True)):
        level.add(qs.Mesh.box(size, place).rotated((1, 2, 0), 7 * (number % 3)))


def add_movers(level):
    for number in range(3):
        level.add(qs.Mesh.box((600, 100 + 150 * number, 400)), name=f"mover {number}", at=(700 * number, -250, 300))

    @level.every_tick
    def move(world):
        for number in range(3):
            mover, turn = world.object(f"mover {number}"), world.tick / (25 + 10 * number) + number
            mover.position = 1200 * math.sin(turn), 150 * number * math.sin(turn) - 250, 1100 * math.cos(turn / 2)
            mover.yaw = world.tick * number


def play_crowd(level, points, ticks=200, *, uncorrected=False):
    """The batch after a run from each point, some at great speed or through vanish walls; and its track."""
    count = len(points)
    batch = qs.Batch(level, count)
    batch.place(points, numbers(1, (count,), 0, 360))
    batch._bodies["speed"][::5] = np.resize([-300, 90, 400, 3000, 70_000], len(points[::5]))
    batch._bodies["uncorrected"] = uncorrected
    batch._bodies["powers"][::7] = Power.VANISH
    sticks = np.repeat(numbers(2, (ticks // 20, count, 2), -90, 90), 20, axis=0)
    buttons = np.repeat(np.array([0, 0, 0, 0, 1, 1, 1, 2, 4, 5])[numbers(3, (ticks // 5, count), 0, 10)], 5, axis=0)
    return batch, batch.rollout(sticks, buttons, record=True)


def play_alone(level, points, ticks):
    """The player's whole state after each tick of a run from each point."""
    world, states = qs.World(level), []
    for seed, point in enumerate(points):
        world.player.place(point)
        for held in random_inputs(seed, ticks):
            world.step(held)
            states.append(world._state.character.body_memory.tobytes())
    return states


@pytest.mark.parametrize("reach", [1500, 5000, 12_000, 30_000])
@pytest.mark.parametrize("seed", range(3))
def test_classic_shortcuts_change_nothing(seed, reach, monkeypatch):
    def play():
        level, points = rubble(seed, "classic", reach)
        add_blocks(level, seed, reach)
        add_movers(level)
        anywhere = numbers(seed, (600, 3), -reach, reach) // (1, 20, 1)
        batch, track = play_crowd(level, np.vstack([points, anywhere]))
        return summaries_of(batch._character.layout), track.tobytes(), take_states(batch).tobytes()

    outlooks, *quick = play()
    monkeypatch.setattr(survey, "call", lambda _: None)  # Then no cell is plain, and no shortcut applies.
    no_outlooks, *plain = play()
    assert set(outlooks["edge"].tolist()) == {NO_EDGE, 0, 1, 2}
    assert outlooks["plain"].any()
    assert not no_outlooks["plain"].any()
    assert quick == plain


@pytest.mark.parametrize("name", FORKS)
def test_a_forks_shortcuts_and_fine_index_change_nothing(name, monkeypatch):
    """Without them every query reads the whole of each cell that it visits."""
    seed = FORKS.index(name)
    reach = (1500, 5000, 14_000)[seed % 3] * (2 if name == "coop_square" else 1)

    def play():
        level, points = rubble(seed, fork(name), reach)
        add_blocks(level, seed, reach)
        add_movers(level)
        batch, track = play_crowd(level, np.vstack([points, numbers(seed, (400, 3), -reach, reach) // (1, 20, 1)]), 100)
        return summaries_of(batch._character.layout), track.tobytes(), take_states(batch).tobytes()

    def without_fine_index(address):
        grid = Grid.at(address, 0)
        grid.fine = grid.cells

    outlooks, *quick = play()
    assert set(outlooks["edge"].tolist()) == {NO_EDGE, *range(FORK_EDGES, FORK_EDGES + 3)}
    monkeypatch.setattr(survey, "call", lambda _: None)
    assert quick == list(play()[1:])
    if not fork(name).has(Switch.NEARBY_CELLS):  # There the fine index has the nearby cells' walls too.
        monkeypatch.setattr(survey, "call", without_fine_index)
        assert quick == list(play()[1:])


@pytest.mark.parametrize(
    ("seed", "rules"), [(0, "classic"), (1, "classic"), (2, "classic"), (3, "hacker"), (4, "coop")]
)
def test_classic_shortcuts_change_nothing_among_moving_solids(seed, rules, monkeypatch):
    def play():
        level, _ = rubble(seed, rules, 3000, count=30)
        add_movers(level)
        return play_alone(level, numbers(seed, (25, 3), -1500, 1500) // (1, 8, 1), 60)

    quick = play()
    monkeypatch.setattr(survey, "call", lambda _: None)
    assert quick == play()


@pytest.mark.parametrize("reach", [3000, 30_000])
def test_open_floors_are_what_the_queries_find(reach):
    """Also where edge tests overflow, and at whole numbers, which can lie on an edge or at a limit of height."""
    level, middles = rubble(4, "classic", reach)
    add_blocks(level, 4, reach)
    world, found = qs.World(level), 0
    terrain, grid = world.terrain, Grid.at(world._state.character.stage_address, 0)
    corners = np.array([terrain.surface(index).vertices for index in range(len(terrain))]).reshape(-1, 3)
    points = np.vstack([corners, np.repeat(middles, 16, axis=0)])
    points += numbers(4, points.shape, -70, 70) * numbers(5, points.shape, 0, 2)
    for x, y, z in points.tolist():
        index, height = open_floor(grid, x, y, z) if stays_well_inside(grid, x, y, z, 0) else (-1, 0)
        if index >= 0:
            hit, found = terrain.find_floor(x, y, z), found + 1
            assert (hit.surface.index, hit.height) == (index, height)
            assert terrain.find_ceil(x, height + 80, z).surface is None
            assert not any(terrain.find_wall_collisions(x, y, z, up, 50).count for up in (30, 60, 150))
    assert found > 300


def test_standing_movers_mark_only_their_own_batch():
    level = level_of(floor(), rules="classic")
    add_movers(level)
    layout = qs.Batch(level, 1)._character.layout
    assert 0.9 < summaries_of(layout)["plain"].mean() < 1
    assert layout.geometry.static_index.outlooks["plain"].all()
    assert summaries_of(qs.World(level)._state.character.layout)["plain"].all()


def free_rubble(curved, count):
    level, points = rubble(1, "free", 8 * count + 500, count)
    add_movers(level)
    if curved:
        level.add(qs.Mesh.box(500, (0, 300, 0)), gravity="surface")
    return level, points


@pytest.mark.parametrize("curved", [False, True])
def test_bundles_hide_no_triangle(curved, monkeypatch):
    def play():
        level, points = free_rubble(curved, 300)
        return play_crowd(level, points[:100], 100)[1].tobytes(), play_alone(level, points[:5], 100)

    def loosened(solid, build=Solid.tree._make):
        tree = build(solid)
        boxes = tree.bundles.view(np.float32).reshape(-1, 7, LANES)
        boxes[:, :3] -= 1e9
        boxes[:, 3:6] += 1e9
        return solid.__dict__.setdefault("loosened", tree)

    quick = play()
    monkeypatch.setattr(Solid, "tree", property(loosened))
    assert quick == play()


@pytest.mark.parametrize("curved", [False, True])
def test_free_shortcuts_change_nothing(curved, monkeypatch):
    """The plain path is interpreted. It rules out no triangle by its plane or its edges, and always feels for walls."""
    level, points = free_rubble(curved, 24)
    quick = play_alone(level, points[:6], 15)
    monkeypatch.setattr(local_triangles, "_SPARE", 1e30)
    monkeypatch.setattr(probes, "_passes_over_all", lambda *_: False)
    interpret_ticks(monkeypatch)
    assert quick == play_alone(level, points[:6], 15)


@pytest.mark.parametrize(
    ("rules", "uncorrected", "expected"),
    [
        ("classic", True, "423bf0e7aa716bc2"),
        ("classic", False, "bbf742fc1c9af425"),
        ("free", False, "95dbfa2de2d187f4"),
    ],
)
def test_runs_keep_their_bits_from_release_to_release(rules, uncorrected, expected):
    """Saved replays depend on it. Only a new version of the rules may change these."""
    digest = hashlib.sha256()
    for seed, reach in enumerate((900, 2500, 12_000)):
        level, points = rubble(seed, rules, reach)
        if rules == "free" and not seed:
            level.add(qs.Mesh.box(700, (0, 600, 0)), gravity="surface")
        digest.update(play_crowd(level, points, uncorrected=uncorrected)[1].astype("<f8").tobytes())
    assert digest.hexdigest()[:16] == expected
