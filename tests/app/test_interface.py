"""The controls, the menu and the HUD, without a window."""

import ctypes
import os

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REST, floor, world_of

import quarterstep as qs
from quarterstep.app.input.bindings import ACTIONS, DEVICES, Bindings, Control
from quarterstep.app.input.controls import Controls
from quarterstep.app.session import Session
from quarterstep.app.settings import Settings
from quarterstep.app.ui import hud_pictures, widgets
from quarterstep.app.ui.canvas import TextRun, line_width, with_keys, wrapped
from quarterstep.app.ui.menu import Menu
from quarterstep.app.ui.notices import Notices
from quarterstep.app.ui.overlay import Overlay
from quarterstep.app.ui.pages import Pages
from quarterstep.app.ui.pause_menu import PauseMenu
from quarterstep.app.ui.standard_hud import StandardHud, clock_reading, spoken
from quarterstep.level.buttons import OwnButton
from quarterstep.render.context import windowless_context
from quarterstep.world.frame import Frame


class Screen(Overlay):
    """An overlay that only measures."""

    def __init__(self):
        self._size, self._unit = (960, 540), 1


class Rig:
    def __init__(self):
        self.settings, self.stopped = Settings(), []
        self.controls, self.menu = Controls(self.settings, print), Menu(lambda name: None)
        self.session = Session(world_of(floor()), pytest.fail, save="rig")
        deeds = {"start_over": lambda deed: (self.menu.close(), deed()), "stop": lambda: self.stopped.append(True)}
        pages = Pages(self.menu, self.session, self.settings, self.controls, **deeds)
        self._pause = PauseMenu(self.menu, pages, self.settings, self.controls, Screen())

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        if self._pause.take(self.controls.poll(0.03)):
            self.controls.discard()

    def key(self, name, down=True):
        self.post(pygame.KEYDOWN if down else pygame.KEYUP, scancode=getattr(pygame, f"KSCAN_{name}"))

    def type(self, names):
        """Keys are in capitals, and gamepad buttons are not."""
        for name in names.split():
            if name.isupper():
                self.key(name)
                self.key(name, down=False)
            else:
                for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                    self.post(kind, instance_id=0, button=getattr(pygame, f"CONTROLLER_BUTTON_{name.upper()}"))


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield Rig()
    pygame.display.quit()


def test_no_input_method_is_given_the_keys(rig):
    sdl = ctypes.CDLL("SDL2.dll" if os.name == "nt" else pygame.key.__file__)
    assert not sdl.SDL_IsTextInputActive()
    pygame.key.start_text_input()
    assert sdl.SDL_IsTextInputActive()
    rig.post(pygame.WINDOWFOCUSGAINED)
    assert not sdl.SDL_IsTextInputActive()


def test_the_help_of_own_buttons_is_wrapped_and_scrolls(rig):
    rig.settings.bindings.use_own("rig", [OwnButton("air_dash", "l", "", "{air_dash} in the air. " + "Far. " * 20)])
    rig.type("H")
    rows = rig.menu.page.rows
    assert ([row.label for row in rows[:2]], rows[0].text[0]) == (["Air dash", " "], TextRun("L", True))
    rig.post(pygame.MOUSEWHEEL, y=-1)
    rig.type("DOWN " * 9)
    assert rows[rig.menu.cursor.first_shown + 9].label == "Back"
    rig.type("RETURN")
    assert not rig.menu.is_open


def test_the_key_that_resumes_does_not_jump(rig):
    rig.type("ESCAPE")
    rig.key("SPACE")
    assert (rig.menu.is_open, rig.controls.read().held) == (False, set())
    rig.key("SPACE", down=False)
    rig.key("SPACE")
    assert rig.controls.read().held == {"jump"}


def test_rebinding_swaps_on_a_conflict_and_can_be_cancelled_and_reset(rig):
    rig.type("ESCAPE DOWN DOWN DOWN RETURN RETURN ESCAPE")
    assert (rig.menu.page.title, rig.controls.label("jump")) == ("Controls", "Space")
    rig.type("RETURN a F11 J")
    assert (rig.controls.label("jump"), rig.controls.label("attack"), "Space" in rig.menu.message) == (
        "J",
        "Space",
        True,
    )
    rig.type("start J")
    assert rig.controls.read().held == {"jump"}
    rig.type("ESCAPE DOWN DOWN DOWN RETURN UP UP RETURN")
    assert rig.settings.bindings.encode() == Bindings().encode()


def test_a_gamepad_rebinds_to_a_trigger_and_signs_name_it(rig):
    rig.type("start dpad_down dpad_down dpad_down a dpad_right dpad_right a")
    rig.post(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=pygame.CONTROLLER_AXIS_TRIGGERRIGHT, value=30000)
    assert with_keys("{jump} or {move}, {nope} {", rig.controls.label) == (
        *(
            TextRun("RT", True),
            TextRun(" or "),
            TextRun("Left stick", True),
            TextRun(", "),
            TextRun("{nope}"),
            TextRun(" {"),
        ),
    )


def test_camera_settings_reach_the_reading(rig):
    rig.type("LEFT UP")
    usual = rig.controls.read()
    rig.type("ESCAPE UP UP UP RETURN DOWN DOWN RIGHT RIGHT DOWN RETURN start LEFT UP")
    changed = rig.controls.read()
    assert (changed.turn, changed.pitch) == (-1.5 * usual.turn, 1.5 * usual.pitch) != (0, 0)


def test_the_mouse_drags_a_slider_only_from_its_track(rig):
    rig.type("ESCAPE UP UP UP RETURN")
    for start, expected in ((260, 70), (540, 100)):
        rig.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(start, 118))
        rig.post(pygame.MOUSEMOTION, pos=(740, 200), rel=(0, 0))
        rig.post(pygame.MOUSEBUTTONUP, button=1, pos=(740, 200))
        assert (rig.settings.music, rig.settings.effects) == (expected, 80)


def test_erasing_must_be_confirmed(rig):
    rig.session.world.progress["coins"] = 3
    rig.type("ESCAPE UP UP RETURN RETURN")
    assert rig.session.world.progress
    rig.type("RETURN DOWN RETURN")
    assert (rig.session.world.progress, rig.menu.is_open, rig.stopped) == ({}, False, [])


@settings(max_examples=30)
@given(
    st.lists(
        st.sampled_from("ESCAPE RETURN RETURN UP DOWN DOWN LEFT RIGHT DELETE H J a b x y start".split()), min_size=40
    )
)
def test_no_presses_break_the_menu_or_bind_a_control_twice(rig, names):
    rig.type(" ".join(names))
    bindings = rig.settings.bindings
    bound = [bindings.control(action, device, slot) for action in ACTIONS for device in DEVICES for slot in (0, 1)]
    assert len(set(filter(None, bound))) == len(list(filter(None, bound)))
    assert Settings.decode(rig.settings.encode()).encode() == rig.settings.encode()


def test_an_action_that_a_file_does_not_mention_cannot_share_a_key():
    bindings = Bindings.decode({"keyboard": {"jump": ["r"], "of_a_later_release": ["t"]}})
    assert (bindings.action_of(Control("keyboard", "r")), bindings.first("restart", "keyboard")) == ("jump", None)


@settings(max_examples=40)
@given(st.text("aWé {}\n\t\r<", max_size=300))
def test_any_text_is_wrapped_whole_and_within_its_width(text):
    lines = wrapped((TextRun(text),), 20, 150)
    assert "".join(piece.text for line in lines for piece in line).replace(" ", "") == "".join(text.split())
    assert all(line_width(tuple(piece for piece in line if piece.text != " "), 20) <= 150 for line in lines)


def test_long_texts_stay_on_the_screen():
    text = "Wide words\n" * 30 + "x" * 3000
    for picture in (hud_pictures.sign(1, (TextRun(text),)), hud_pictures.title(1, text), hud_pictures.banner(1, text)):
        assert np.less(picture.size, (960, 300)).all()


def test_counters_show_only_what_the_level_uses_and_rewind_with_it():
    world = world_of(floor())
    hud, before = StandardHud(Frame(world), Notices(), str), world.snapshot()
    assert hud.counters() == {}
    world.progress.update(coins=0, stars=("a", "b"), lives="many")
    world.emit("red_coin", value=3)
    world.emit("say", value="Hello")
    hud.tick(world.step(REST))
    assert (hud.counters(), hud.told.sign) == ({"stars": "2", "coins": "0", "red_coins": "3"}, "Hello")
    world.restore(before)
    hud.rewind()
    assert (hud.counters(), hud.told.sign) == ({}, "")


def test_details_are_kept_out_of_a_normal_game():
    hud = StandardHud(Frame(world_of(floor())), notices := Notices(), str)
    for shown in ([], ["WarpFloor"]):
        hud.shows_details = bool(shown)
        hud.tick([qs.events.WarpFloor()])
        assert list(notices.showing) == shown


def test_headings_and_the_clock():
    assert [spoken(name) for name in ("castle_grounds", "zoë's hill", "The BIG one")] == [
        *("Castle Grounds", "Zoë's Hill", "The BIG one")
    ]
    assert (clock_reading(1861, running=False), clock_reading(29, running=True)) == ("1:02.03", "0:00.9")


def test_a_picture_is_painted_once_and_drawn_in_its_corner(opengl):
    context, painted = windowless_context(), []
    frame = context.simple_framebuffer((960, 540))
    frame.use()
    overlay = Overlay(context)

    def paint(unit, count):
        painted.append(count)
        return widgets.icon(unit, "coin", None)

    for count in "1112":
        frame.clear()
        overlay.begin((960, 540))
        overlay.show(paint, count, anchor=(1, 0))
    rows, columns = np.frombuffer(frame.read(), np.uint8).reshape(540, 960, 3)[::-1].any(axis=2).nonzero()
    context.release()
    assert (painted, rows.max() < 44, columns.min() > 880) == (["1", "2"], True, True)
