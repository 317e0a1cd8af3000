"""A batch against separate worlds, and its own operations."""

import copy
import multiprocessing
import re
import threading

import numpy as np
import pytest
from support import FORWARD, ROOT, both_rules, floor, hold, level_of, random_inputs, wall

import quarterstep as qs
from quarterstep import events
from quarterstep.batch.batch import cast_rays, death_ticks, put_states, take_states
from quarterstep.world import tools
from quarterstep.world.inputs import raw_of


def hazards(rules):
    """Blocks, lava, water and sand, with a way to fall off."""
    level = level_of(
        floor(x=(-1200, 1200), z=(-1200, 400)),
        (floor(x=(-1200, 0), z=(400, 1200)), {"surface": "burning"}),
        (floor(x=(0, 1200), z=(400, 1200)), {"surface": "deep_quicksand"}),
        floor(-600, x=(1200, 2400), z=(-1200, 1200)),
        (floor(-4000), {"surface": "death_plane"}),
        qs.Mesh.box(400, (-600, 150, -600)).rotated((1, 0, 0), 12),
        wall(300, x=(-300, 300)),
        rules=rules,
    )
    level.add_water((1800, -350, 0), size=(1200, 600, 2400))
    return level


def planets():
    level = level_of((qs.Mesh.sphere(600, detail=4) + qs.Mesh.box(800), {"gravity": "surface"}), start=(0, 620, 0))
    level.add(qs.Mesh.box(500, (0, 1300, 0)), gravity="surface")
    return level


LEVELS = {"classic": lambda: hazards("classic"), "free": lambda: hazards("free"), "planets": planets}


def inputs_for(count, ticks):
    raw = np.array([[raw_of(held)[:3] for held in random_inputs(seed, ticks)] for seed in range(count)]).swapaxes(0, 1)
    return raw[..., :2].astype(np.int8), raw[..., 2].astype(np.uint8)


def assert_same(batch, worlds):
    assert [state.tobytes() for state in take_states(batch)] == [
        world._state.character.body_memory.tobytes() for world in worlds
    ]
    names = {"position": "positions", "velocity": "velocities", "up": "ups", "yaw": "yaws", "speed": "speeds"}
    for one, many in (names | {"health": "health", "airborne": "airborne"}).items():
        expected = np.array([getattr(world.player, one) for world in worlds])
        assert getattr(batch, many).astype(expected.dtype).tobytes() == expected.tobytes(), many
    assert batch.facings == pytest.approx(np.array([world.player.facing for world in worlds]), abs=1e-12)
    assert [batch.action_names[action] for action in batch.actions] == [world.player.action for world in worlds]
    assert batch.camera_headings.tolist() == [world.camera.heading for world in worlds]


@pytest.mark.parametrize("name", LEVELS)
def test_a_batch_equals_separate_worlds(name):
    level, (sticks, buttons), random = LEVELS[name](), inputs_for(12, 1500), np.random.default_rng(1)
    batch, worlds = qs.Batch(level, 12, seed=7), [qs.World(level, 7) for _ in range(12)]
    assert_same(batch, worlds)
    points, yaws = random.uniform((-1000, 700, -1000), (2000, 1000, 1000), (12, 3)), random.uniform(-900, 900, 12)
    batch.place(points, yaws)
    for world, point, yaw in zip(worlds, points, yaws, strict=True):
        world.player.place(point, yaw)
    deaths = 0
    for tick in range(len(sticks)):
        batch.step(sticks[tick], buttons[tick])
        found = [w.step(qs.Input.raw(*sticks[tick, n], buttons[tick, n])) for n, w in enumerate(worlds)]
        assert batch.died.tolist() == [any(isinstance(event, events.Died) for event in each) for each in found]
        deaths += batch.died.sum()
        if tick % 50 == 0:
            assert_same(batch, worlds)
    assert deaths > 20 or name == "planets"


@pytest.mark.parametrize("name", LEVELS)
def test_threads_and_rollouts_change_nothing(name):
    level, (sticks, buttons) = LEVELS[name](), inputs_for(40, 150)
    sticks, buttons = np.tile(sticks, (1, 30, 1)), np.repeat(buttons, 30, axis=1)
    alone = qs.Batch(level, 1200)
    steps = [(alone.step(*held), alone.positions, alone.died)[1:] for held in zip(sticks, buttons, strict=True)]
    track, died = (np.array(column) for column in zip(*steps, strict=True))
    for threads in (2, 7):
        batch = qs.Batch(level, 1200, threads=threads)
        for tick in range(50):
            batch.step(sticks[tick], buttons[tick])
        assert np.array_equal(batch.rollout(sticks[50:], buttons[50:], record=True), track[50:])
        assert np.array_equal(take_states(batch), take_states(alone))
        assert np.array_equal(death_ticks(batch), np.where(died[50:].any(0), died[50:].argmax(0), -1))


def test_a_long_rollout_can_be_interrupted_between_ticks(monkeypatch):
    level, (sticks, buttons) = hazards("classic"), inputs_for(20, 400)
    whole, split, stopped, expected = (qs.Batch(level, 20, threads=2) for _ in range(4))
    track = whole.rollout(sticks, buttons, record=True)
    expected.rollout(sticks[:70], buttons[:70])
    monkeypatch.setattr("quarterstep.batch.batch._SPELL", 20 * 70)
    assert np.array_equal(split.rollout(sticks, buttons, record=True), track)
    assert np.array_equal(split._outcomes, whole._outcomes)
    assert whole.died.any()

    def interrupted(*arguments, share=stopped._threads.share):
        share(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(stopped._threads, "share", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stopped.rollout(sticks, buttons)
    assert np.array_equal(take_states(stopped), take_states(expected))


def test_inputs_can_be_shared_and_held():
    level, (sticks, buttons) = hazards("classic"), inputs_for(3, 40)
    for given in ((sticks[:, :1], buttons), (sticks[20], buttons[:, :1]), ((0, 80), buttons[20]), (sticks[::-1], 1)):
        short, full = qs.Batch(level, 3), qs.Batch(level, 3)
        assert short.rollout(*given, ticks=40) is None
        full.rollout(np.broadcast_to(given[0], sticks.shape).tolist(), np.broadcast_to(given[1], buttons.shape))
        assert np.array_equal(take_states(short), take_states(full))
        assert short.positions.any()


@pytest.mark.parametrize("kind", [bool, np.float32, np.uint64, ">i2"])
def test_buttons_of_any_kind_and_sticks_in_any_layout(kind):
    level, (sticks, buttons) = hazards("classic"), inputs_for(3, 40)
    usual, odd = qs.Batch(level, 3), qs.Batch(level, 3)
    usual.rollout(sticks, buttons & 1)
    odd.rollout(np.asfortranarray(sticks), np.repeat(buttons & 1, 2, axis=1).astype(kind)[:, ::2])
    assert np.array_equal(take_states(usual), take_states(odd))


@pytest.mark.parametrize("threads", [1, 2, 9])
def test_every_character_takes_each_tick_once(threads):
    level = level_of(floor(), rules="classic")
    for count in (1, 2, 65, 799, 801, 1025, 4000):
        batch = qs.Batch(level, count, threads)
        for ticks in (1, 0, 7, 70):
            batch.rollout((0, 0), ticks=ticks)
        assert set(batch._bodies["tick"].tolist()) == {78}


@both_rules
def test_placing_some_by_facing_and_turning_cameras(rules):
    level = hazards(rules)
    batch, worlds = qs.Batch(level, 4), [qs.World(level) for _ in range(4)]
    points = np.arange(12).reshape(4, 3) * 30
    batch.place(points, 10, facing=(1, 0, 2), where=[False, True, False, True])
    batch.place(points[:2], [20, 30], where=[2, 0])
    batch.place(np.zeros((0, 3)), where=[])
    batch.camera_headings = headings = [-33.3, 0, 400, 90]
    for number, point, yaw, facing in (
        (1, 1, 10, (1, 0, 2)),
        (3, 3, 10, (1, 0, 2)),
        (2, 0, 20, None),
        (0, 1, 30, None),
    ):
        worlds[number].player.place(points[point], yaw, facing=facing)
        worlds[number].camera.heading = headings[number]
        hold(worlds[number], FORWARD, 20)
    batch.rollout((0, 80), ticks=20)
    assert_same(batch, worlds)


def test_reset_copy_take_and_put():
    batch = qs.Batch(hazards("free"), 5)
    fresh = take_states(batch, 0)[0]
    batch.rollout(*inputs_for(5, 100))
    states = take_states(batch)
    assert len(np.unique(states, axis=0)) == 5
    for change, expected in (
        (lambda: batch.copy(3), [3, 3, 3, 3, 3]),
        (lambda: batch.copy(1, [0, 4]), [1, 1, 2, 3, 1]),
        (lambda: batch.copy([1, 2, 3, 4, 0]), [1, 2, 3, 4, 0]),
        (lambda: batch.copy([4, 3, 2, 1, 0], np.arange(5) < 2), [4, 3, 2, 3, 4]),
        (lambda: batch.reset(np.arange(5) % 2 == 1), [0, 5, 2, 5, 4]),
        (lambda: batch.reset(2), [0, 1, 5, 3, 4]),
        (lambda: batch.reset(slice(-2, 0, -2)), [0, 5, 2, 5, 4]),
        (lambda: batch.reset(np.nonzero([1, 0, 0, 0, 1])), [5, 1, 2, 3, 5]),
        (batch.reset, [5] * 5),
    ):
        put_states(batch, states)
        change()
        assert np.array_equal(take_states(batch), np.vstack([states, fresh])[expected])


@both_rules
def test_a_batch_goes_on_from_a_world(rules):
    world, inputs = qs.World(hazards(rules), tuning=qs.Tuning(jump_speed=55)), random_inputs(3, 400)
    for held in inputs[:200]:
        world.step(held)
    before, batch = world.snapshot(), qs.Batch(world, 1)
    for held in inputs[200:]:
        batch.step(raw_of(held)[:2], raw_of(held)[2])
    assert world.snapshot() == before
    for held in inputs[200:]:
        world.step(held)
    assert_same(batch, [world])
    tools.show_body(other := qs.World(hazards(rules)), take_states(batch)[0])
    assert (other.player.position, other.player.action) == (world.player.position, world.player.action)


@both_rules
def test_solid_objects_stand_still(rules):
    level = level_of(floor(), (qs.Mesh.box(400), {"name": "lift", "at": (0, 200, 900)}), rules=rules)
    level.every_tick(lambda world: setattr(world.object("lift"), "position", (3 * world.tick, 200, 900)))
    world = qs.World(level)
    world.player.place((0, 400, 900))
    hold(world, qs.Input(), 10)
    for batch, x in ((qs.Batch(level, 1), 0), (qs.Batch(world, 1), world.player.position[0])):
        batch.place((x, 500, 900))
        batch.rollout((0, 0), ticks=60)
        assert batch.positions[0] == pytest.approx((x, 400, 900))


def test_a_games_own_action_becomes_a_fall():
    level = level_of(floor(), start=(0, 900, 0))
    level.add_action(hover := qs.action(airborne=True)(lambda body: False))
    world = qs.World(level)
    world.player.start(hover)
    batch = qs.Batch(world, 1)
    assert batch.action_names[batch.actions[0]] == "fall"


@pytest.mark.parametrize("name", LEVELS)
def test_rays_are_cast_in_each_characters_frame(name):
    level = LEVELS[name]()
    batch, terrain = qs.Batch(level, 300, threads=2), qs.World(level).terrain
    batch.rollout(*(np.repeat(part, 10, axis=1) for part in inputs_for(30, 90)))
    batch.camera_headings = batch.yaws + 180
    found = cast_rays(batch, [(0, -1, 0), (0.6, 0, 0.8)], height=80, limit=900)
    ways = -batch.ups, 0.6 * np.cross(batch.ups, batch.facings) + 0.8 * batch.facings
    origins = batch.positions + 80 * batch.ups
    hits = [[terrain.ray_cast(origins[n], way[n], 900) for way in ways] for n in range(300)]
    assert found == pytest.approx(np.array([[hit.distance if hit else 900 for hit in row] for row in hits]), rel=0.02)
    assert 0 < (found < 900).sum() < found.size
    assert cast_rays(batch, [(0, -1, 0), (-0.6, 0, -0.8)], height=80, limit=900, by_camera=True) == pytest.approx(found)


def test_two_callers_take_turns():
    shared, alone = (qs.Batch(planets(), 500, threads=threads) for threads in (2, 1))
    callers = [threading.Thread(target=shared.rollout, args=((30, 80),), kwargs={"ticks": 20}) for _ in range(2)]
    for act in (threading.Thread.start, threading.Thread.join):
        for caller in callers:
            act(caller)
    alone.rollout((30, 80), ticks=40)
    assert np.array_equal(take_states(shared), take_states(alone))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_without_the_threads():
    batch = qs.Batch(hazards("classic"), 5000, threads=2)
    batch.step((0, 80))
    child = multiprocessing.get_context("fork").Process(target=batch.step, args=((0, 80),), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.step(np.zeros((2, 2), np.int8)), r"sticks must have the shape \(3, 2\) or \(2,\), not \(2, 2\)"),
        (lambda b: b.step(np.zeros((3, 2))), "sticks must be whole numbers, not float64"),
        (lambda b: b.step([(0, 0), (0, 200), (0, 0)]), r"sticks\[1, 1\] is 200"),
        (lambda b: b.step([(0, 0), (0,)]), "sticks must be an array"),
        (lambda b: b.step(None), "sticks must be whole numbers"),
        (lambda b: b.step((0, 0), [0, 8, 0]), r"buttons\[1\] is 8"),
        (lambda b: b.step((0, 0), np.zeros((3, 1), int)), "buttons must have the shape"),
        (lambda b: b.step((0, 0), [0, 1, 0.5]), r"buttons\[2\] is 0.5"),
        (lambda b: b.step((0, 0), [np.inf, np.nan, 0]), r"buttons\[0\] is inf"),
        (lambda b: b.reset(slice(0, 1.5)), "where cannot be slice"),
        (lambda b: b.rollout((0, 0)), "for one tick"),
        (lambda b: b.rollout((0, 0), ticks=-1), "ticks must be"),
        (lambda b: b.rollout(np.zeros((5, 3, 2), int), np.zeros((4, 3), int)), r"buttons must have the shape \(5, 3\)"),
        (lambda b: b.place([(0, 0, 0), (0, 0, 0), (0, np.nan, 0)]), r"positions\[2, 1\] is nan"),
        (lambda b: b.place((0, 1e30, 0)), "positions must be finite"),
        (lambda b: b.place((0, 0)), "positions must have the shape"),
        (lambda b: b.place("here"), "positions must be numbers"),
        (lambda b: b.place((0, 0, 0), np.inf), "yaw must be finite"),
        (lambda b: b.place((0, 0, 0), facing=(0, 0, 0)), "facing must be a direction"),
        (lambda b: b.reset([True, False]), "a mask must have the shape"),
        (lambda b: b.reset([0.5]), "where must be booleans or indices"),
        (lambda b: b.reset([3]), "where must be from 0 to 2"),
        (lambda b: b.copy(-1), "source must be from 0 to 2"),
        (lambda b: b.copy([0, 1]), "source must have the shape"),
        (lambda b: setattr(b, "camera_headings", [0, np.nan, 0]), "camera_headings"),
        (copy.deepcopy, "cannot be pickled"),
        (lambda b: qs.Batch("playground", 3), "made from a Level or a World"),
        (lambda b: qs.Batch(hazards("free"), 0), "count must be"),
        (lambda b: qs.Batch(hazards("free"), 3, threads=0), "threads must be"),
        (lambda b: qs.Batch(hazards("free"), 3, area=5), "area 5"),
        (lambda b: qs.Batch(hazards("free"), 3, tuning={}), "tuning must be"),
        (lambda b: qs.Batch(qs.World(hazards("free")), 3, act=2), "that world's"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, message):
    batch = qs.Batch(hazards("classic"), 3)
    before = take_states(batch)
    with pytest.raises(qs.QuarterstepError, match=message):
        call(batch)
    assert np.array_equal(take_states(batch), before)


def test_the_code_of_the_page_runs():
    scope = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "batches.md").read_text("utf-8"), re.S)), scope)
    assert scope["track"].shape == (60, 1000, 3)
