"""A game's own buttons, and dialogue, at the controls."""

import pygame
import pytest
from fair import fair
from hypothesis import given, settings
from hypothesis import strategies as st

from quarterstep.app.input.bindings import ACTIONS, GAMEPAD, KEYBOARD, Bindings, Control, can_bind
from quarterstep.app.input.controls import Controls
from quarterstep.app.settings import Settings
from quarterstep.level.area import draft_of
from quarterstep.level.buttons import KEY_NAMES, PAD_NAMES

BUTTONS = draft_of(fair()).common.buttons
PAD_Y = Control(GAMEPAD, "y")


@pytest.fixture
def controls(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    chosen = Settings()
    chosen.bindings.use_own("fair", BUTTONS)
    yield Controls(chosen, print)
    pygame.display.quit()


def post(controls, kind, **fields):
    pygame.event.post(pygame.Event(kind, **fields))
    controls.poll(0.03)


def in_game(bindings, name="fair"):
    bindings.use_own(name, BUTTONS)
    return bindings


def test_every_name_that_an_author_can_write_is_a_control():
    named = {KEYBOARD: KEY_NAMES, GAMEPAD: PAD_NAMES}
    assert [name for device in named for name in named[device].values() if not can_bind(Control(device, name))] == []


def test_an_own_button_is_read_and_named_on_either_device(controls):
    post(controls, pygame.KEYDOWN, scancode=pygame.KSCAN_TAB)
    assert (controls.read().own, controls.label("spin")) == ({"spin": False, "whistle": True}, "L")
    post(controls, pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_Y)
    reading = controls.read()
    assert (reading.own["spin"], "rewind" in reading.held) == (True, False)
    assert [controls.label(name) for name in ("spin", "whistle", "rewind")] == ["Y", "Tab", "Backspace"]


def test_a_choice_is_kept_for_its_own_game_and_changes_no_other():
    bindings = in_game(Bindings())
    assert bindings.bind("fair/spin", 0, Control(KEYBOARD, "j")) == "attack"
    again = Bindings.decode(bindings.encode())
    assert [again.action_of(control) for control in (Control(KEYBOARD, "j"), PAD_Y)] == ["attack", "rewind"]
    assert in_game(again, "other").first("other/spin", KEYBOARD).name == "l"
    assert in_game(again).first("fair/spin", KEYBOARD).name == "j"
    again.reset()
    assert again.encode() == Bindings().encode()


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["jump", "attack", "crouch", "fair/spin", "fair/whistle"]),
            st.integers(0, 1),
            st.sampled_from(["space", "j", "k", "l", "tab", "p"]),
        ),
        max_size=8,
    )
)
def test_whatever_is_rebound_works_and_no_control_does_two_things(changes):
    bindings = in_game(Bindings())
    for action, slot, name in changes:
        bindings.bind(action, slot, Control(KEYBOARD, name))
        assert bindings.control(action, KEYBOARD, slot) == Control(KEYBOARD, name)
    places = [(action, KEYBOARD, slot) for action in (*ACTIONS, *bindings.own) for slot in (0, 1)]
    shown = [bindings.control(*place) for place in places]
    assert all(bindings.action_of(control) == place[0] for place, control in zip(places, shown, strict=True) if control)
    again = in_game(Bindings.decode(bindings.encode()))
    assert [again.control(*place) for place in places] == shown


def test_the_keys_of_a_menu_work_a_dialogue_and_do_nothing_once_it_has_closed(controls):
    post(controls, pygame.KEYDOWN, scancode=pygame.KSCAN_DOWN)
    post(controls, pygame.KEYDOWN, scancode=pygame.KSCAN_RETURN)
    reading = controls.read(in_dialogue=True)
    assert (reading.stick, reading.pitch, "jump" in reading.pressed) == ((0, -1), 0, True)
    assert controls.read().held == set()
    post(controls, pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_DPAD_UP)
    assert controls.read(in_dialogue=True).stick == (0, 1)
