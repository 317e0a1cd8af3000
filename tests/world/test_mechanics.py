"""A game's own buttons, blows, handlers, respawn points and warps."""

import operator
import pickle

import numpy as np
import pytest
from fair import fair
from folders import HALL
from support import JUMP, REST, both_rules, floor, hold, level_of

import quarterstep as qs
from quarterstep import events, op
from quarterstep.cli.run import trace
from quarterstep.world.compiled.program import program_of

SPIN = qs.Input(spin=True)


@pytest.fixture
def world():
    world = qs.World(fair())
    hold(world, REST, 3)
    return world


def test_inputs_are_equal_by_the_buttons_that_are_down():
    assert qs.Input(spin=False) == REST != SPIN == qs.Input.raw(0, 0, spin=1, whistle=0)
    assert len({qs.Input(spin=False), REST, SPIN}) == 2
    assert pickle.loads(pickle.dumps(SPIN)).spin
    assert repr(SPIN) == "Input(stick=(0.0, 0.0), spin=True)"


def test_a_button_is_pressed_once_and_then_held(world):
    seen = [(world.step(held), world.input.spin, world.pressed.spin)[1:] for held in (SPIN, SPIN, REST)]
    assert seen == [(True, True), (True, False), (False, False)]


def test_a_button_that_is_held_through_a_saved_file_or_a_freeze_is_not_pressed_again(world, tmp_path):
    world.stop_time(freeze="everything")
    hold(world, SPIN, 2)
    world.snapshot().save(tmp_path / "held.json")
    other = qs.World(fair())
    other.restore(qs.Snapshot.load(tmp_path / "held.json"))
    other.step(SPIN)
    assert (other.input.spin, other.pressed.spin) == (True, False)


def test_a_misspelt_button_is_an_error(world):
    with pytest.raises(qs.QuarterstepError, match="did you mean spin"):
        world.step(qs.Input(spni=False))
    with pytest.raises(AttributeError, match="did you mean spin"):
        _ = world.input.spni


@pytest.mark.parametrize(
    ("name", "controls", "complaint"),
    [
        ("spin", {"key": "P"}, "already has"),
        ("jump", {"key": "P"}, "built in"),
        ("air dash", {"key": "P"}, "as you would a variable"),
        ("dash", {}, "nothing would press"),
        ("dash", {"key": "l"}, "same control"),
        ("dash", {"key": "Space"}, "needs that"),
        ("dash", {"pad": "Triangle"}, "pad cannot be"),
    ],
)
def test_a_bad_button_is_refused(name, controls, complaint):
    with pytest.raises(qs.QuarterstepError, match=complaint):
        fair().add_button(name, **controls)


@pytest.mark.parametrize("name", ["run.json", "run.csv", "run.m64"])
def test_every_kind_of_replay_keeps_the_buttons(world, tmp_path, name):
    inputs = [REST, qs.Input(spin=True, crouch=True, turn=5), qs.Input(whistle=True, spin=True), JUMP]
    qs.Replay(world.snapshot(), inputs).save(tmp_path / name)
    found = qs.Replay.load(tmp_path / name).inputs
    assert found == inputs
    assert [held.whistle for held in found] == [False, False, True, False]


def test_a_trace_is_a_table_of_the_same_buttons(world, tmp_path):
    inputs = [SPIN, JUMP]
    (tmp_path / "trace.csv").write_text("\n".join(trace(world, inputs)))
    assert qs.Replay.load(tmp_path / "trace.csv", start=world.snapshot()).inputs == inputs


def test_a_table_of_another_tool_keeps_its_other_buttons_ignored(world, tmp_path):
    (tmp_path / "theirs.csv").write_text("stick_x,stick_y,a,b,z,button_start\n0,0,1,0,0,1\n")
    assert qs.Replay.load(tmp_path / "theirs.csv", start=world.snapshot()).inputs == [JUMP]


def test_a_button_means_nothing_else_in_another_level():
    first, second = level_of(floor(), name="first"), level_of(floor(), name="second")
    first.add_button("spin", key="L")
    second.add_button("dash", key="L")
    first.add_level("second", lambda: second)
    second.every_tick(lambda world: world.input.dash and world.emit("dashed"))
    world = qs.World(first)
    world.warp(second)
    assert hold(world, SPIN, 40) == [events.Warped("second", 1)]


@both_rules
@pytest.mark.parametrize(("at", "hits"), [((870, 0, 0), True), ((330, 0, 0), True), ((300, 0, 0), False)])
def test_an_own_blow_lands_all_round_within_its_reach(rules, at, hits):
    world = qs.World(fair(rules))
    world.player.place(at, yaw=90)
    hold(world, REST, 3)
    assert hold(world, SPIN, 12) == [events.Emitted("whirl"), *[events.Attacked("Dummy")] * hits]


@pytest.mark.parametrize(("yaw", "hits"), [(90, True), (130, True), (140, False)])
def test_an_own_blow_keeps_to_its_arc(world, yaw, hits):
    world.player.place((400, 0, 0), yaw=yaw)
    world.player.hit(200, arc=90)
    assert (events.Attacked("Dummy") in world.step()) == hits


def test_an_action_with_a_default_for_its_second_parameter_keeps_it():
    level = level_of(floor())
    level.add_action(qs.action(airborne=False, when=lambda body, speed=7: speed == 7)(lambda body: None))
    world = qs.World(level)
    world.step()
    assert world.player.action == "<lambda>"


def test_an_action_can_use_a_function_that_has_no_signature():
    level = level_of(floor())
    level.add_action(qs.action(airborne=True, when=operator.attrgetter("airborne"))(lambda body: None))
    world = qs.World(level)
    hold(world, JUMP, 2)
    assert world.player.action == "<lambda>"


def test_nothing_takes_health_from_an_invulnerable_character():
    level = level_of((floor(), {"surface": "burning"}))
    level.add_gas((0, 0, 0), size=4000)
    world = qs.World(level)
    world.player.invulnerable = True
    assert not world.player.hurt(3)
    assert not any(isinstance(event, events.Hurt) for event in hold(world, REST, 90))
    assert world.player.health == 2176
    world.player.invulnerable = False
    assert events.Hurt(3) in hold(world, REST, 90)


def test_an_object_aims_and_flies_in_three_dimensions(world):
    kite = world.object("Kite")
    kite.face((0, 1100, 800), pitch=True)
    kite.move(float(np.linalg.norm((600, 600, 800))), pitch=True)
    assert kite.position == pytest.approx((0, 1100, 800), abs=0.2)
    kite.face((0, 0, 800), 10, pitch=True)
    assert kite.rotation[0] == pytest.approx(360 - 30.96 + 10, abs=0.02)


def test_handlers_get_events_in_order_and_then_those_that_they_cause():
    level, seen = level_of(floor()), []
    level.on(events.Event)(lambda world, event: seen.append((world.tick, event)))
    level.on(events.Jumped)(lambda world, event: world.emit("hop"))
    world = qs.World(level)
    world.emit("before")
    happened = world.step(JUMP)
    assert happened == [events.Jumped(), events.Emitted("before"), events.Emitted("hop")]
    assert [event for _, event in seen] == happened


def test_handlers_that_feed_each_other_are_stopped():
    level = level_of(floor())
    level.on(events.Emitted, events.Jumped)(lambda world, event: world.emit("again"))
    with pytest.raises(qs.QuarterstepError, match="keep causing"):
        qs.World(level).step(JUMP)


def test_bad_handlers_are_refused_and_errors_name_their_line():
    level = level_of(floor())
    with pytest.raises(qs.QuarterstepError, match="classes of event"):
        level.on(events.Jumped())
    with pytest.raises(qs.QuarterstepError, match="of the world and the event"):
        level.on(events.Died)(lambda world: None)
    level.on(events.Jumped)(broken := lambda world, event: 1 / 0)
    with pytest.raises(qs.QuarterstepError, match="ZeroDivisionError") as caught:
        qs.World(level).step(JUMP)
    assert caught.value.where == (__file__, broken.__code__.co_firstlineno)


@both_rules
def test_a_checkpoint_is_where_the_character_comes_back(rules):
    level = fair(rules)
    level.add_entrance("ward", (1000, 0, 1000))
    level.on_death("ward")
    world = qs.World(level)
    before = world.snapshot()
    world.player.place((50, 0, -550))
    assert hold(world, REST, 9).count(events.Emitted("checkpoint", (0, 0, -600), "Checkpoint")) == 1
    world.player.place((3000, 0, 0))
    assert events.Respawned() in hold(world, REST, 90)
    assert (world.player.position, world.player.facing) == (pytest.approx((0, 0, -600)), pytest.approx((1, 0, 0)))
    world.restore(before)
    world.player.place((3000, 0, 0))
    assert events.Warped("level", 1) in hold(world, REST, 90)


@pytest.mark.parametrize("by_handler", [False, True])
def test_a_character_that_is_warped_on_dying_arrives_in_health(by_handler):
    level = level_of(floor())
    level.add_entrance("ward", (1000, 0, 1000))
    if by_handler:
        level.add_entrance("yard", (0, 0, 0))
        level.on_death("yard")
        level.on(events.Died)(lambda world, event: world.warp("ward"))
        level.on(events.Died)(lambda world, event: world.progress.update(deaths=world.progress.get("deaths", 0) + 1))
    else:
        level.on_death("ward")
    world = qs.World(level)
    world.player.health = 0
    assert hold(world, REST, 200).count(events.Died("hurt")) == 1
    assert (world.player.health, world.player.position) == (2176, (1000, 0, 1000))
    assert world.progress.get("deaths", 0) == by_handler


def test_warp_reaches_other_levels_and_music_lasts_until_then():
    home, attic = level_of(floor(), name="home"), level_of(floor(), name="attic")
    attic.add_entrance("hatch", (500, 0, 0))
    attic.set_music("space")
    home.add_level("attic", lambda: attic)
    world = qs.World(home)
    for to, complaint in ((("attic", "hacth"), "did you mean hatch"), (("cellar", ""), "not joined"), (7, "cannot")):
        with pytest.raises(qs.QuarterstepError, match=complaint):
            world.warp(to)
    world.music = "race"
    world.warp(("attic", "hatch"))
    assert (hold(world, REST, 10), world.music) == ([], "race")
    assert events.Warped("attic", 1) in hold(world, REST, 20)
    assert (world.player.position, world.music) == ((500, 0, 0), "space")
    world.warp(home)
    assert events.Warped("home", 1) in hold(world, REST, 30)


def test_all_of_it_works_in_a_level_folder():
    class Guide(qs.Behavior):
        script = op.wait_until(lambda self, world: world.pressed.spin), op.say("Hello")

    level = qs.load(HALL)
    level.add_button("spin", key="L")
    level.on(events.Said)(lambda world, event: world.progress.update(heard=event.text))
    world = qs.World(level)
    hold(world, REST, 60)
    here = world.player.position
    world.spawn(Guide, here)
    world.spawn(qs.library.Checkpoint, here)
    hold(world, SPIN, 3)
    world.step(JUMP)
    assert (world.progress["heard"], world.dialogue) == ("Hello", None)
    world.player.health = 0
    assert events.Respawned() in hold(world, REST, 90)
    assert world.player.position == here
    world.warp((world.level_name, world.area, 0x0A))
    assert events.Warped(world.level_name, world.area) in hold(world, REST, 30)


def test_python_compiled_worlds_and_batches_agree():
    level, random, count, ticks = fair(), np.random.default_rng(1), 6, 240
    python, compiled, batch = qs.World(level), qs.World(level, compiled=True), qs.Batch(level, count, 2, objects=True)
    assert not program_of(compiled._state).refusals
    start, points = python.snapshot(), [(0, 0, 450), (420, 0, 0), (0, 0, -500)] * 2
    sticks = random.choice([-80, 0, 0, 0, 0, 80], (ticks // 4, count, 2)).repeat(4, axis=0)
    buttons = random.choice([0, 0, 1, 2, 2, 16, 32, 32], (ticks // 3, count)).repeat(3, axis=0)
    batch.place(points)
    batch.rollout(sticks, buttons)
    for run, point in enumerate(points):
        for world in (python, compiled):
            world.restore(start)
            world.player.place(point)
        expected = []
        for stick, bits in zip(sticks[:, run], buttons[:, run], strict=True):
            held = qs.Input.raw(*stick, bits & 7, spin=bits & 16, whistle=bits & 32)
            expected += (happened := python.step(held))
            assert compiled.step(held) == happened
        assert list(batch.events["event"][batch.events["world"] == run]) == expected
        assert python.snapshot() == compiled.snapshot() == batch.snapshot(run)
    assert {"Said", "Answered", "Attacked"} <= set(batch.events["kind"])
    assert {"Kite", "checkpoint", "whirl"} <= set(batch.events["name"])


def test_a_batch_refuses_buttons_that_it_would_not_heed():
    with pytest.raises(qs.QuarterstepError, match="16 for spin with objects=True"):
        qs.Batch(fair(), 1).step((0, 0), 16)
