"""A game's HUD, screens and identity, in the real loop of play but without a window."""

import numpy as np
import pygame
import pytest
from PIL import Image, ImageFont
from support import REST, floor, hold, level_of

import quarterstep as qs
from quarterstep.app import game as game_module
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.overlay import Overlay
from quarterstep.demo.courses import STARS
from quarterstep.render.context import windowless_context

SIZE = 240, 135  # A unit is a quarter of a pixel.


@pytest.fixture(scope="module")
def context(opengl):
    made = windowless_context()
    yield made
    made.gc_mode = None
    made.release()


class NoScene:
    """Stands in for the renderer, so that only what is drawn over the scene shows."""

    def __init__(self, *_, **__):
        self.draw = self.tick = self.cut = self.idle = lambda *_, **__: None


@pytest.fixture
def start(context, monkeypatch):
    """Gives a function that starts a game."""
    screen, games = context.simple_framebuffer(SIZE), []

    class Window:
        size = SIZE

        def __init__(self, title):
            self.context, self.title, self.icon = context, title, None
            self.fill_screen = self.show = self.close = lambda *_: None

        def name(self, title):
            self.title = title

        def set_icon(self, icon):
            self.icon = icon

        def begin(self):
            screen.use()
            screen.clear()

        def pixels(self):
            return np.frombuffer(screen.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3)[::-1]

    def start(level, **options):
        games.append(game_module.Game(qs.World(level), **options))
        return games[-1]

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(game_module, "Window", Window)
    monkeypatch.setattr(game_module, "Renderer", NoScene)
    pygame.display.init()
    yield start
    for game in games:
        game.close()
    pygame.display.quit()


def press(game, names):
    for name in names.split():
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}")))
        game.frame(1.001 / 30)


def wait(game, ticks):
    for _ in range(ticks // 5):
        game.frame(5 / 30)


def showing(game):
    return game.menu.page.title if game.menu.is_open else None


def titled():
    level = level_of(floor())
    level.add_screen("title", "Title", items={"Play": "resume", "Credits": "credits", "Sound": "settings", "Q": "quit"})
    level.add_screen("credits", "Credits", "A name\n" * 40)
    level.add_screen("over", "Game over", items={"Again": "restart", "Anew": "new_game"})
    return level


def test_the_title_holds_play_and_leads_to_other_pages(start):
    game = start(titled())
    wait(game, 10)
    seen = [(press(game, keys), showing(game))[1] for keys in ("ESCAPE", "DOWN RETURN", "ESCAPE", "DOWN RETURN")]
    assert (seen, game.world.tick) == (["Title", "Credits", "Title", "Settings"], 1)
    press(game, "ESCAPE UP UP SPACE")
    wait(game, 5)
    assert (showing(game), game.world.tick > 3, game.world.player.action) == (None, True, "idle")


def test_the_mouse_chooses_on_a_screen(start):
    game = start(titled())
    wait(game, 5)
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(120, 124)))
    wait(game, 5)
    assert not game.running


def test_long_text_rolls(start):
    game = start(titled())
    press(game, "DOWN RETURN")
    wait(game, 20)
    pictures = [(wait(game, ticks), game.window.pixels().copy())[1] for ticks in (5, 5, 30)]
    assert [np.array_equal(pictures[0], later) for later in pictures[1:]] == [True, False]


def test_a_screen_breaks_in_and_ignores_a_late_jump(start):
    level = titled()
    level.every_tick(lambda world: world.tick == 7 and world.show_screen("over"))
    game = start(level)
    press(game, "RETURN")
    wait(game, 10)
    press(game, "SPACE")
    assert (showing(game), game.world.tick) == ("Game over", 8)
    wait(game, 20)
    press(game, "ESCAPE SPACE")
    assert (showing(game), game.world.tick < 3) == (None, True)


def test_a_new_game_asks_before_it_erases_a_save(start):
    game = start(titled(), save="slot")
    press(game, "RETURN")
    game.world.progress["coins"] = 4
    game.world.show_screen("over")
    wait(game, 30)
    press(game, "DOWN RETURN")
    assert (showing(game), game.world.progress) == ("Erase progress?", {"coins": 4})
    press(game, "DOWN RETURN")
    assert (showing(game), game.world.progress) == (None, {})


def test_a_pause_item_that_changes_the_world_leaves_a_true_recording(start, tmp_path):
    level = level_of(floor())
    level.add_pause_item("Look", lambda world: None)
    level.add_pause_item("Leap", lambda world: world.player.place((500, 900, 0)))
    level.add_pause_item("Leave", qs.World.quit)
    game = start(level, record=tmp_path / "run.json")
    wait(game, 10)
    press(game, "ESCAPE DOWN RETURN")
    assert len(game.session.timeline.recording.inputs) == game.world.tick
    press(game, "ESCAPE DOWN DOWN RETURN W W ESCAPE DOWN DOWN DOWN RETURN")
    recording, world = game.session.timeline.recording, qs.World(level)
    world.restore(recording.start)
    for held in recording.inputs:
        world.step(held)
    assert (world.player.position, world.player.position[1] > 800) == (game.world.player.position, True)
    assert not game.running


def test_a_replay_has_no_title(start, tmp_path):
    qs.Replay(qs.World(titled()).snapshot(), [REST] * 9).save(tmp_path / "run.json")
    assert showing(start(titled(), replay=tmp_path / "run.json")) is None


def test_identity_names_the_window_and_withholds_keys(start, tmp_path):
    Image.new("RGB", (9, 7)).save(tmp_path / "icon.png")
    level = level_of(floor())
    level.set_game("Hop", icon=tmp_path / "icon.png", rewind=False, debug_keys=False)
    game = start(level)
    press(game, "W BACKSPACE BACKSPACE F3 F4 F6 F7")
    assert (game.window.title, game.window.icon.size, game.world.tick) == ("Hop", (9, 7), 7)
    assert not (game.hud.shows_details or game.inspector.showing or game.inspector.frozen)
    for keys in ("H", "H ESCAPE DOWN DOWN DOWN RETURN"):
        press(game, keys)
        labels = " ".join(row.label for row in game.menu.page.rows)
        assert "ump" in labels and not any(word in labels for word in ("back time", "Rewind", "Freeze"))


def test_the_hud_and_the_screens_follow_a_warp_and_parts_can_be_hidden(start):
    level, cellar = titled(), level_of(floor(), name="cellar")
    level.hide_hud()
    level.add_warp((0, 0, 0), cellar)
    level.hud(lambda hud, world: world.level_name == "cellar" and hud.box("left", size=(40, 40), color="red"))
    game = start(level)
    game.world.progress.update(coins=3, lives=2)
    press(game, "RETURN")
    assert not game.window.pixels().any()
    game.world.warp((cellar.name, ""))
    wait(game, 60)
    assert game.window.pixels().max(axis=(0, 1)).tolist() == [255, 0, 0]
    game.world.show_screen("credits")
    wait(game, 5)
    assert showing(game) == "Credits"


def test_an_error_in_a_hud_or_a_menu_names_its_line(start):
    level = level_of(floor())
    level.hud(lambda hud, world: hud.text("Hello", "topleft"))
    with pytest.raises(qs.QuarterstepError, match=r"test_screens.py:\d+: an anchor cannot be 'topleft'\n.*top_left"):
        wait(start(level), 5)
    level.add_screen("credits")
    level.add_pause_item("Credits", "credit")
    with pytest.raises(qs.QuarterstepError, match=r"test_screens.py:\d+: the item 'Credits' leads to 'credit'"):
        start(level)
    with pytest.raises(qs.QuarterstepError, match="no screen named 'credit'\n  hint: did you mean credits"):
        qs.World(level).show_screen("credit")


@pytest.mark.parametrize("keyword", ["icon", "font"])
def test_a_file_of_the_wrong_kind_is_refused_at_once(keyword):
    with pytest.raises(qs.QuarterstepError, match=r"test_screens.py: this (cannot be read as a pic|is not a font)"):
        qs.Level().set_game("Hop", **{keyword: __file__})


def test_a_games_font_sets_its_hud_and_its_menus(start, tmp_path):
    (thin := tmp_path / "thin.ttf").write_bytes(ImageFont.load_default(9).font_bytes)
    widths, menus = [], []
    for font in (None, thin):
        level = level_of(floor())
        level.set_game("Hop", font=font)
        level.hud(lambda hud, world: widths.append([hud.text("Wide words", font=own) for own in (None, thin)]))
        press(game := start(level), "W ESCAPE")
        menus.append(game.window.pixels().copy())
    assert (widths[0][0] != widths[0][1] == widths[1][0], np.array_equal(*menus)) == (True, False)


def drawn(context, size, draw):
    """The pixels, and what `draw` gives."""
    screen, overlay = context.simple_framebuffer(size), Overlay(context)
    screen.use()
    screen.clear()
    overlay.begin(size)
    given = draw(Hud(overlay, {"jump": "Space"}.get, lambda: 0))
    return np.frombuffer(screen.read(), np.uint8).reshape(size[1], size[0], 3)[::-1], given


@pytest.mark.parametrize("unit", [0.5, 2])
def test_a_bar_keeps_its_place_and_share_at_any_size(context, unit):
    def draw(hud):
        return hud.bar(0.25, "bottom_right", offset=(-4, 0), size=(200, 20), color="red")

    pixels, given = drawn(context, (int(1200 * unit), int(540 * unit)), draw)
    rows, columns = np.array(pixels.any(axis=2).nonzero()) / unit
    red = (pixels[..., 0] > 200).nonzero()[1] / unit
    assert given == (200, 20)
    assert np.allclose([columns.min(), columns.max(), rows.max(), red.max()], [980, 1180, 524, 1031], atol=3)


def test_pixel_art_stays_sharp_and_text_wraps(context, tmp_path):
    Image.fromarray(np.array([[(255, 0, 0), (0, 0, 255)]], np.uint8)).save(tmp_path / "art.png")
    pixels, given = drawn(context, (960, 540), lambda hud: hud.picture(tmp_path / "art.png", height=50))
    assert (given, len(np.unique(pixels[:90, :150].reshape(-1, 3), axis=0))) == ((100, 50), 3)
    _, (line, wrapped) = drawn(context, SIZE, lambda hud: [hud.text("Hop {jump} " * 4, width=w) for w in (900, 200)])
    assert (wrapped[0] < 215 < line[0], round(wrapped[1] / line[1])) == (True, 4)


def test_a_wrong_value_in_a_call_of_the_hud_raises_no_raw_error(context):
    wrong = None, "x", -1, 10**400, float("nan"), [], (1, "x"), object(), lambda unit: 3, Image.new("L", (0, 0))
    calls = {
        "text": ("text", "anchor", "offset", "size", "color", "width", "font", "opacity", "scale"),
        "picture": ("image", "height"),
        "bar": ("share", "size"),
        "box": ("size", "color", "opacity"),
    }
    right = {"text": {"text": "a"}, "picture": {"image": "star"}, "bar": {"share": 1}, "box": {}}

    def refusals(hud):
        for call, names in calls.items():
            for arguments in ({name: value} for name in names for value in wrong):
                try:
                    getattr(hud, call)(**right[call] | arguments)
                except qs.QuarterstepError as error:
                    yield error

    assert len(drawn(context, SIZE, lambda hud: list(refusals(hud)))[1]) > 120


def test_the_built_in_game_has_a_title_and_ends_once(start):
    game = start(qs.load("demo"), save=False)
    assert showing(game) == game.window.title == "Lantern Isle"
    world = game.world
    assert qs.events.ScreenShown("ending") not in hold(world, REST, 150)
    world.progress["stars"] = STARS
    assert hold(world, REST, 300).count(qs.events.ScreenShown("ending")) == 1
