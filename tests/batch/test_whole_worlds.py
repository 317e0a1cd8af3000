"""A batch with objects."""

import numpy as np
import pytest
from side_by_side import assert_all_agree, random_inputs
from support import FORWARD, floor, fork, hold, level_of

import quarterstep as qs
from quarterstep import library, op

NORTH = (0, 80)


class Fountain(qs.Behavior):
    def spout(self, world):
        world.spawn(Drop, self.position, name=f"drop {self.timer % 3}", height=world.random())

    script = (op.loop(spout),)


class Drop(qs.Behavior):
    height = qs.field(0.0)

    def rise(self, world):
        self.move(up=10 * self.height)
        if self.timer == 150:
            self.remove()

    script = (op.loop(rise),)


class Director(qs.Behavior):
    def watch(self, world):
        world.camera.follow = True
        world.camera.shot((0, 200, -300), (0, 0, 0), by=self, ticks=3, hold=4, track=True)

    script = (op.loop(watch, op.delay(20), op.shot((0, 100, 500), ticks=9, fov=30), op.shake(), op.end_shot(9)),)


class Divider(qs.Behavior):
    def divide(self, world):
        self.speed = 1 / (world.player.position[0] < 1000)

    script = (op.loop(divide),)


@pytest.fixture(scope="module")
def level():
    """Ahead of the start is a coin. At x = 1000 a warp leads to the cellar, and at x = 2000 one leads out."""
    level, elsewhere = level_of(floor(), name="yard"), level_of(floor(), name="elsewhere")
    cellar = level.area(2)
    cellar.add(floor(-500))
    cellar.add_entrance("cellar", (0, -500, 0))
    cellar.add_object(library.Coin, (0, -500, 1500), name="buried")
    level.add_object(library.Coin, (0, 0, 400))
    level.add_object(library.TurningPlatform, (-1500, 60, 600))
    level.add_warp((1000, 0, 400), "cellar")
    level.add_warp((2000, 0, 400), elsewhere)
    return level


@pytest.fixture
def batch(level):
    batch = qs.Batch(level, 4, 2, objects=True)
    batch.place([(0, 0, 0), (1000, 0, 0), (2000, 0, 0), (3000, 0, 0)])
    return batch


def test_each_world_has_its_own_objects_progress_and_events(batch):
    batch.rollout(NORTH, ticks=40)
    assert batch.progress("coins").tolist() == [1, 0, 0, 0]
    assert batch.progress("stars", ()).tolist() == [()] * 4
    coins = batch.object_positions("Coin")
    assert np.isnan(coins[0]).all()
    assert coins[3].tolist() == [[0, 0, 400]]
    (collected,) = batch.events[batch.events["kind"] == "Collected"]
    assert (collected["world"], collected["name"], collected["value"]) == (0, "Coin", 1)
    batch.step((0, 0))
    assert "Collected" not in batch.events["kind"]


def test_a_warp_inside_the_level_is_taken_and_one_out_of_it_ends_the_run(level, batch):
    for _ in range(12):
        batch.rollout(NORTH, ticks=10)
    assert batch.positions[:, 1].tolist() == [0, -500, 0, 0]
    assert batch.progress("coins").tolist() == [1, 1, 0, 0]
    assert batch.left.tolist() == [False, False, True, False]
    world = qs.World(level)
    world.restore(batch.snapshot(2))
    assert world.tick < 60
    world.step()
    assert world.level_name == "elsewhere"
    with pytest.raises(qs.QuarterstepError, match="snapshot is of 'elsewhere'"):
        batch.restore(world.snapshot())
    batch.reset(batch.left)
    assert not batch.left.any()


def test_reset_and_copy_take_whole_worlds(level, batch):
    batch.rollout(NORTH, ticks=80)
    before = [batch.snapshot(index) for index in range(4)]
    batch.copy([1, 0], where=[0, 1])
    batch.reset([3])
    assert [batch.snapshot(index) for index in range(4)] == [
        before[1],
        before[0],
        before[2],
        qs.World(level).snapshot(),
    ]
    batch.rollout(NORTH, ticks=40)
    world = qs.World(level)
    world.restore(before[1])
    hold(world, FORWARD, 40)
    assert batch.snapshot(0) == world.snapshot()


def test_a_saved_world_goes_on_in_a_batch(level, batch, tmp_path):
    world = qs.World(level, seed=5)
    world.warp("cellar")
    hold(world, FORWARD, 40)
    world.snapshot().save(tmp_path / "saved.json")
    batch.restore(qs.Snapshot.load(tmp_path / "saved.json"), where=[1, 2])
    other = qs.Batch(world, 1, objects=True)
    for each in (batch, other):
        each.rollout(NORTH, ticks=70)
    hold(world, FORWARD, 70)
    assert world.progress["coins"] == 2
    assert batch.snapshot(1) == batch.snapshot(2) == other.snapshot(0) == world.snapshot()


def test_what_is_left_out_is_gone_from_every_area(level):
    batch = qs.Batch(level, 1, objects=True, leave_out=[library.Coin])
    assert batch.object_positions("Coin").size == 0
    batch.place((1000, 0, 400))
    batch.rollout((0, 0), ticks=30)
    assert batch.positions[0, 1] == -500
    assert batch.object_positions("buried").size == 0


def test_camera_headings_steer_whole_worlds(batch):
    batch.camera_headings = [0, 90, 180, 270]
    batch.rollout(NORTH, ticks=10)
    assert batch.yaws.tolist() == [0, 90, 180, 270]


def test_zones_and_shots_steer_whole_worlds_as_they_do_one():
    level = level_of(floor())
    level.add_object(Director, (100, 0, 0))
    level.add_camera_zone(qs.cameras.SideOn((1, 0, 0)), (0, 0, 0), radius=400)
    assert_all_agree(level, count=3, ticks=100)


@pytest.mark.parametrize("threads", [1, 3])
def test_steps_and_threads_change_nothing(level, threads):
    sticks, buttons = random_inputs(np.random.default_rng(1), 9, 100)
    whole, stepped = qs.Batch(level, 9, objects=True), qs.Batch(level, 9, threads, objects=True)
    for each in (whole, stepped):
        each.place([(500 * place - 1500, 100, 400) for place in range(9)])
    whole.rollout(sticks, buttons)
    for held in zip(sticks, buttons, strict=True):
        stepped.step(*held)
    assert [stepped.snapshot(index) for index in range(9)] == [whole.snapshot(index) for index in range(9)]


@pytest.mark.parametrize("name", ["hacker", "coop_fixed"])
def test_a_forks_rules_hold_in_whole_worlds(name):
    level = level_of(floor(), qs.Mesh.box((500, 300, 500), (400, 100, 0)), rules=fork(name))
    level.add_object(library.TurningPlatform, (-300, 100, 0))
    assert len(assert_all_agree(level, count=3, ticks=150))


def test_worlds_outgrow_their_blocks():
    level = level_of(floor())
    level.add_object(Fountain, (500, 0, 500))
    assert len(assert_all_agree(level, count=3, ticks=200))


def test_an_error_names_its_line_and_its_world_and_a_reset_mends_the_batch():
    level = level_of(floor())
    level.add_object(Divider, (0, 0, 500))
    batch = qs.Batch(level, 5, 2, objects=True)
    batch.place((2000, 0, 0), where=[3])
    with pytest.raises(qs.QuarterstepError, match="divide raised ZeroDivisionError") as caught:
        batch.rollout((0, 0), ticks=5)
    assert caught.value.where.line == Divider.divide.__code__.co_firstlineno + 1
    assert caught.value.__notes__ == ["This was in world 3 of the batch."]
    batch.reset()
    batch.rollout(NORTH, ticks=5)
    assert (batch.speeds > 0).all()


def test_a_batch_without_objects_says_what_needs_them(level):
    with pytest.raises(qs.QuarterstepError, match="snapshot needs a batch of whole worlds"):
        qs.Batch(level, 1).snapshot(0)
    with pytest.raises(qs.QuarterstepError, match="only a batch with objects"):
        qs.Batch(level, 1, leave_out=[library.Coin])
