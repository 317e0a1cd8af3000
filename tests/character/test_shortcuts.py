"""Every shortcut of a tick against the plain path, and pinned runs that no tuning may change."""

import hashlib
import math

import numpy as np
import pytest
from support import both_rules, floor, level_of, random_inputs

import quarterstep as qs
from quarterstep.character.body import Power
from quarterstep.character.steps import feelers
from quarterstep.character.tick import tick
from quarterstep.collision import geometry
from quarterstep.collision.classic.outlooks import Outlook, survey
from quarterstep.collision.free import nearby

KINDS = ["default"] * 4 + ["hangable", "slippery", "quicksand", "intangible", "camera_boundary", "vanish_cap_walls"]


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


def add_movers(level):
    for number in range(3):
        level.add(qs.Mesh.box((600, 100 + 150 * number, 400)), name=f"mover {number}", at=(700 * number, -250, 300))

    @level.every_tick
    def move(world):
        for number in range(3):
            mover, turn = world.object(f"mover {number}"), world.tick / (25 + 10 * number) + number
            mover.position = 1200 * math.sin(turn), 150 * number * math.sin(turn) - 250, 1100 * math.cos(turn / 2)
            mover.yaw = world.tick * number


def play_crowd(level, points, ticks=200):
    """The batch after a run from each point, some at great speed or through vanish walls; and its track."""
    count = len(points)
    batch = qs.Batch(level, count)
    batch.place(points, numbers(1, (count,), 0, 360))
    batch._bodies["speed"][::5] = np.resize([-300, 90, 400, 3000, 70_000], len(points[::5]))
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
            states.append(world._engine.body_memory.tobytes())
    return states


def leave_unsurveyed(monkeypatch):
    """In levels that are made from now on every cell stays `MOVING`, where no classic shortcut applies."""
    monkeypatch.setattr(survey, "call", lambda *_: None)


@pytest.mark.parametrize("reach", [1500, 5000, 12_000, 30_000])
@pytest.mark.parametrize("seed", range(3))
def test_classic_shortcuts_change_nothing(seed, reach, monkeypatch):
    def play():
        level, points = rubble(seed, "classic", reach)
        add_movers(level)
        anywhere = numbers(seed, (450, 3), -reach, reach) // (1, 20, 1)
        batch, track = play_crowd(level, np.vstack([points, anywhere]))
        return set(np.minimum(batch._engine.layout._outlooks, 0).tolist()), track.tobytes(), batch._take().tobytes()

    outlooks, *quick = play()
    leave_unsurveyed(monkeypatch)
    no_outlooks, *plain = play()
    assert (outlooks, no_outlooks) == ({0, *Outlook}, {Outlook.MOVING})
    assert quick == plain


def test_classic_shortcuts_keep_clear_of_what_moves(monkeypatch):
    def play():
        level, _ = rubble(0, "classic", 2500, count=30)
        add_movers(level)
        return play_alone(level, numbers(0, (20, 3), -1200, 1200) // (1, 10, 1), 200)

    quick = play()
    leave_unsurveyed(monkeypatch)
    assert quick == play()


def test_one_worlds_movers_leave_no_mark_on_another():
    level, _ = rubble(0, "classic", 2500, count=30)
    add_movers(level)
    layout = qs.World(level)._engine.layout
    assert Outlook.MOVING in layout._outlooks
    assert Outlook.MOVING not in layout.geometry.static_index.outlooks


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

    quick, build = play(), geometry.build_bundles
    monkeypatch.setattr(geometry, "build_bundles", lambda lows, highs, slots: build(lows - 1e9, highs + 1e9, slots))
    assert quick == play()


@pytest.mark.parametrize("curved", [False, True])
def test_free_shortcuts_change_nothing(curved, monkeypatch):
    """The plain path is interpreted. It rules out no triangle by its plane or its edges, and always feels for walls."""
    level, points = free_rubble(curved, 24)
    quick = play_alone(level, points[:6], 15)
    monkeypatch.setattr(nearby, "_SPARE", 1e30)
    monkeypatch.setattr(feelers, "_passes_over_all", lambda *_: False)
    monkeypatch.setattr(tick, "call", tick.interpret)
    assert quick == play_alone(level, points[:6], 15)


@both_rules
def test_runs_keep_their_bits_from_release_to_release(rules):
    """Saved replays depend on it. Only a new version of the rules may change these."""
    digest = hashlib.sha256()
    for seed, reach in enumerate((900, 2500, 12_000)):
        level, points = rubble(seed, rules, reach)
        if rules == "free" and not seed:
            level.add(qs.Mesh.box(700, (0, 600, 0)), gravity="surface")
        digest.update(play_crowd(level, points)[1].astype("<f8").tobytes())
    assert digest.hexdigest()[:16] == {"classic": "423bf0e7aa716bc2", "free": "95dbfa2de2d187f4"}[rules]
