"""The game in a real window, on an X server of its own."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab
from support import decomp

import quarterstep as qs


class Desk:
    """The game as a process, with a keyboard, a mouse and a view of the screen."""

    def __init__(self, display, process):
        self.display, self.process = display, process
        self.wait_for(lambda: self.screen().any() and len(np.unique(self.screen()[::9, ::9])) > 50)
        self.window = self.send("search", "--onlyvisible", "--pid", process.pid).split()[0]
        self.send(
            "windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window, "mousemove", 600, 300, "sleep", 0.5
        )

    def send(self, *words):
        call = ["xdotool", *map(str, words)]
        return subprocess.run(call, env=self.display, check=True, capture_output=True, text=True, timeout=60).stdout

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display["DISPLAY"]))

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def play(display, tmp_path):
    """Opens a level, lets a function work the desk, quits from the menu, and gives the states that were recorded."""

    def play(level, work, *options):
        call = [sys.executable, "-m", "quarterstep", "play", str(level), "--record", str(tmp_path / "run.json")]
        with subprocess.Popen([*call, *options], env=display) as process:
            try:
                desk = Desk(display, process)
                work(desk)
                desk.send("key", "--delay", 150, "Escape", "Up", "Return")
                assert process.wait(60) == 0
            finally:
                process.kill()
        world, replay = qs.World(qs.load(level)), qs.Replay.load(tmp_path / "run.json")
        world.restore(replay.start)
        return [
            (world.step(held), world.player.action, world.player.position, world.camera.heading)[1:]
            for held in replay.inputs
        ]

    return play


def run_and_jump(desk):
    desk.send(
        "keydown", "w", "sleep", 1, "keydown", "space", "sleep", 0.5, "keyup", "space", "keyup", "w", "sleep", 1.5
    )


def test_keys_mouse_help_and_resizing(play):
    def work(desk):
        def help_shows():
            return desk.screen()[100:400, 205:220].mean() < 60

        desk.send("key", "h")
        desk.wait_for(help_shows)
        desk.send("key", "h")
        desk.wait_for(lambda: not help_shows())
        run_and_jump(desk)
        desk.send(
            "click", 1, "sleep", 1, "mousedown", 3, "sleep", 0.2, "mousemove", 800, 300, "sleep", 0.3, "mouseup", 3
        )
        assert not desk.screen()[700:790, 1100:1290].any()
        desk.send("windowsize", desk.window, 1300, 800)
        desk.wait_for(lambda: desk.screen()[700:790, 1100:1290].min() > 30)

    actions, positions, headings = zip(*play("playground", work), strict=True)
    assert {"idle", "walk", "jump", "land", "attack"} <= set(actions)
    assert positions[-1][2] > positions[0][2] + 300
    assert max(y for _, y, _ in positions) > 150
    assert headings[-1] == pytest.approx(310, abs=1)


def test_a_replay_is_played_back_and_hands_over(play, tmp_path):
    world = qs.World(qs.load("playground"))
    qs.Replay(world.snapshot(), [qs.Input(jump=True)] * 20).save(tmp_path / "jump.json")

    def work(desk):
        assert desk.send("getwindowname", desk.window).strip() == f"Quarterstep: {world.level_name}"
        desk.send("sleep", 2, "keydown", "w", "sleep", 1, "keyup", "w")

    actions = [action for action, _, _ in play("playground", work, "--replay", tmp_path / "jump.json")]
    assert (actions[0], "walk" in actions[20:]) == ("jump", True)


def test_holding_backspace_rewinds_to_the_beginning(play):
    assert play("playground", lambda desk: desk.send("keydown", "BackSpace", "sleep", 6)) == []


GAME = """
import quarterstep as qs
level = qs.Level("yard")
level.add(qs.Mesh.box((9000, 100, 9000)).colored({color}), at=(0, -50, 0))
level.keep_progress("yard")

@level.every_tick
def count(world):
    world.progress["coins"] = {coins}
"""


def test_saving_a_file_reloads_it_and_errors_show_until_they_are_mended(play, tmp_path, config):
    game, save = tmp_path / "game.py", config / "saves" / "yard.json"
    game.write_text(GAME.format(color=(0, 1, 0), coins=1))

    def work(desk):
        def error_shows():
            return np.median(desk.screen()[40:90, 780:820]) < 70

        def floor_is(channel):
            return desk.screen()[400:440, 100:200].mean(axis=(0, 1)).argmax() == channel

        game.write_text(GAME[:70])
        desk.wait_for(error_shows)
        assert floor_is(1)
        game.write_text(GAME.format(color=(0, 0, 1), coins="1 // 0"))
        desk.wait_for(lambda: floor_is(2) and error_shows())
        game.write_text(GAME.format(color=(1, 0, 0), coins=7))
        desk.wait_for(lambda: floor_is(0) and not error_shows())
        desk.send("key", "--delay", 150, "Escape", "Down", "Down", "Down", "Down", "Return")
        desk.send(
            "mousemove", 622, 162, "sleep", 0.2, "click", 1, "sleep", 0.2, "key", "--delay", 150, "Escape", "Escape"
        )
        desk.send("key", "F11", "sleep", 1, "key", "F11", "sleep", 1, "key", "space", "sleep", 0.5)

    assert "jump" in [action for action, _, _ in play(game, work)]
    assert json.loads(save.read_text())["progress"] == {"coins": 7}
    assert json.loads((config / "settings.json").read_text())["music"] == 50


def test_a_real_level_plays(play):
    actions, positions, _ = zip(*play(decomp() / "levels/bob/areas/1/collision.inc.c", run_and_jump), strict=True)
    assert {"walk", "jump"} <= set(actions)
    assert np.linalg.norm(np.subtract(positions[-1], positions[0])) > 200


def test_a_hot_plugged_gamepad(display):
    call = [sys.executable, Path(__file__).with_name("gamepad_driver.py")]
    display["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1"  # With no window manager, the window gets no focus.
    done = subprocess.run(call, env=display, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    log = json.loads(done.stdout)
    for round in ("first", "second"):
        actions = [log[f"{round} {stage}"]["action"] for stage in ("dead zone", "run", "trigger", "jump", "pulled out")]
        assert actions == ["idle", "walk", "crouch_slide", "long_jump", "idle"]
        assert log[f"{round} rewind"]["tick"] == log[f"{round} jump"]["tick"] - 2
    assert (log["menu"]["action"], log["running"]) == ("idle", False)
    assert log["first pulled out"]["z"] > log["before"]["z"] + 1000
    assert log["second jump"]["heading"] == pytest.approx(360 - 3 * 4.5, abs=0.1)
