"""Dialogue and cutscenes as script steps, without a window."""

import pytest
from fair import Trader, fair
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FORWARD, JUMP, REST, floor, hold, level_of

import quarterstep as qs
from quarterstep import events, op
from quarterstep.world.frame import Frame

ATTACK, DOWN = qs.Input(attack=True), qs.Input(stick=(0, -1))


def tap(world, *inputs):
    return [event for held in inputs for event in world.step(held) + world.step(REST)]


def world_with(*behaviors):
    level = level_of(floor())
    for behavior in behaviors:
        level.add_object(behavior, (0, 0, 150))
    return qs.World(level)


def scripted(*steps):
    return type("Actor", (qs.Behavior,), {"script": steps})


def note(text):
    return lambda self, world: world.emit(text)


def notes(happened):
    return [event.name for event in happened if isinstance(event, events.Emitted)]


@pytest.fixture
def world():
    world = qs.World(fair())
    world.player.place((100, 0, 450), yaw=180)
    hold(world, REST, 3)
    return world


def test_a_talk_goes_through_its_pages_to_an_answer(world):
    assert Frame(world).prompt == "Talk"
    assert tap(world, ATTACK) == [events.Said("Mo", "Hello")]
    assert (world.player.action, round(world.player.yaw), Frame(world).prompt) == ("idle", 326, "")
    tap(world, JUMP, ATTACK)
    assert world.dialogue == qs.Dialogue("Mo", "Apple?", ("Yes", "No", "Later"), 0)
    assert tap(world, JUMP) == [events.Answered("Yes"), events.Said("", "Enjoy")]
    assert tap(world, ATTACK) + hold(world, REST, 5) == []
    assert (world.dialogue, world.player.position, world.progress["apples"]) == (None, (100, 0, 450), 1)
    assert tap(world, ATTACK) == [events.Said("Mo", "Deals: 1")]


@pytest.mark.parametrize(("pushes", "answer"), [([DOWN], "No"), ([DOWN, DOWN], "Later"), ([FORWARD], "Later")])
def test_each_push_of_the_stick_moves_by_one_answer(world, pushes, answer):
    tap(world, ATTACK, JUMP, JUMP)
    for push in pushes:
        hold(world, push, 9)
        world.step()
    assert tap(world, JUMP) == [events.Answered(answer)]
    assert (world.music == "lava", "apples" in world.progress) == (answer == "No", False)


def test_a_held_button_turns_no_more_pages(world):
    hold(world, ATTACK, 20)
    assert world.dialogue.text == "Hello"


def test_the_nearest_is_talked_to_and_only_from_the_ground(world):
    world.spawn(Trader, (100, 0, 350), name="Flo")
    tap(world, JUMP)
    assert (Frame(world).prompt, tap(world, ATTACK), world.dialogue) == ("", [], None)
    hold(world, REST, 40)
    assert tap(world, ATTACK) == [events.Said("Flo", "Hello")]


def test_out_of_reach_attack_is_a_punch(world):
    world.player.place((0, 0, 340))
    world.step(ATTACK)
    assert (world.player.action, world.dialogue, world.object("Mo").idled) == ("attack", None, 4)


def test_two_speakers_take_turns():
    world = world_with(scripted(op.say("One", "Two")), scripted(op.say("Three")))
    said = [event.text for event in tap(world, REST, JUMP, JUMP, JUMP)]
    assert (said, world.dialogue, world.player.airborne) == (["One", "Two", "Three"], None, False)


def test_a_talk_ends_with_its_speaker_or_its_area(world):
    tap(world, ATTACK)
    talking = world.snapshot()
    world.object("Mo").remove()
    assert world.dialogue is None
    assert events.Jumped() in tap(world, REST, JUMP)
    world.restore(talking)
    world.reload(fair())
    assert world.dialogue is None
    assert events.Jumped() in tap(world, REST, JUMP)


def test_a_cutscene_holds_the_character_to_its_end():
    world = world_with(scripted(op.hold_player(op.hold_player(op.say("Look")), op.delay(20)), note("over")))
    tap(world, REST, JUMP)
    assert notes(hold(world, FORWARD, 19)) == ["over"]
    assert world.player.position == (0, 0, 0)
    hold(world, FORWARD, 5)
    assert world.player.position[2] > 20


def test_a_subclass_can_override_a_test():
    class Patient(qs.Behavior):
        def is_due(self, world):
            return False

        script = op.wait_until(is_due), op.when(is_due, note("due"))

    class Hasty(Patient):
        def is_due(self, world):
            return True

    assert [notes(world_with(kind).step()) for kind in (Patient, Hasty)] == [[], ["due"]]


def test_the_steps_work_in_a_raw_script():
    world = world_with(qs.Script("bhvGuide", op.raw("BEGIN", 8), op.loop(op.talkable(), op.say("Hi", speaker="Al"))))
    assert tap(world, REST, ATTACK, ATTACK) == [events.Said("Al", "Hi")]
    assert (world.player.action, world.player.strike) == ("idle", None)


def blocks(inner):
    body = st.lists(inner, max_size=3).map(tuple)
    return st.tuples(st.just("when"), st.booleans(), body, body) | st.tuples(
        st.just("ask"), st.integers(0, 2), body, body, body
    )


@settings(max_examples=25)
@given(st.lists(st.recursive(st.text("abcdef", min_size=1, max_size=3), blocks, max_leaves=8), max_size=3))
def test_nested_branches_do_what_python_would(program):
    def written(item):
        match item:
            case ("when", truth, first, second):
                return op.when(lambda self, world: truth, *map(written, first), otherwise=[*map(written, second)])
            case ("ask", wanted, *bodies):
                return op.ask(str(wanted), {str(n): [*map(written, body)] for n, body in enumerate(bodies)})
        return note(item)

    def expected(items):
        for item in items:
            match item:
                case ("when", truth, first, second):
                    yield from expected(first if truth else second)
                case ("ask", wanted, *bodies):
                    yield from expected(bodies[wanted])
                case _:
                    yield item

    world = world_with(scripted(*map(written, program), note("end")))
    happened = world.step()
    while page := world.dialogue:
        happened += tap(world, JUMP if page.selected == int(page.text) else DOWN)
    assert notes(happened) == [*expected(program), "end"]


def test_a_talk_goes_on_alike_from_a_file_saved_at_any_tick(world, tmp_path):
    inputs = [ATTACK, ATTACK, REST, JUMP, REST, JUMP, DOWN, DOWN, JUMP, JUMP, REST, ATTACK, REST]
    moments = [(world.snapshot(), world.step(held)) for held in inputs]
    assert [events.Answered("No")] in [happened for _, happened in moments]
    other = qs.World(fair())
    for tick, (snapshot, _) in enumerate(moments):
        snapshot.save(tmp_path / "talk.json")
        other.restore(qs.Snapshot.load(tmp_path / "talk.json"))
        assert [other.step(held) for held in inputs[tick:]] == [happened for _, happened in moments[tick:]]
        assert other.snapshot() == world.snapshot()


@pytest.mark.parametrize(
    ("write", "complaint"),
    [
        (op.say, "nothing to say"),
        (lambda: op.say(["a", "b"]), "a page that is not text"),
        (lambda: op.ask("?", ["Yes", "No"]), "takes a dict"),
        (lambda: op.ask("?", {"Yes": "Thanks"}), "made of instructions"),
        (lambda: op.wait_until(lambda world: True), "of the object and the world"),
        (lambda: op.when(True), "of the object and the world"),
        (lambda: op.loop(op.talkable), "with its brackets"),
    ],
)
def test_a_bad_step_is_refused(write, complaint):
    with pytest.raises(qs.QuarterstepError, match=complaint):
        write()


@pytest.mark.parametrize("step", [op.wait_until, op.say])
def test_an_error_in_a_test_or_a_page_names_its_line(step):
    def broken(self, world):
        return world.progress["nothing"]

    with pytest.raises(qs.QuarterstepError, match="broken raised KeyError") as caught:
        world_with(scripted(step(broken))).step()
    assert caught.value.where == (__file__, broken.__code__.co_firstlineno + 1)
