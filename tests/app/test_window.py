"""The game in a real window, on an X server of its own."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from desk import Desk
from support import decomp

import quarterstep as qs


@pytest.fixture
def play(display, tmp_path):
    """Opens a level, lets a function work the desk, quits from the menu, and gives the states that were recorded."""

    def play(level, work, *options, quits=True):
        call = [sys.executable, "-m", "quarterstep", "play", str(level), "--record", str(tmp_path / "run.json")]
        with subprocess.Popen([*call, *options], env=display) as process:
            try:
                desk = Desk(display, process, tmp_path / "run.json")
                work(desk)
                if quits:
                    desk.send("key", "Escape", "Up", "Return")
                    assert process.wait(90) == 0
            finally:
                process.kill()
        world, replay = qs.World(qs.load(level)), qs.Replay.load(tmp_path / "run.json")
        world.restore(replay.start)
        return [
            (world.step(held), world.player.action, world.player.position, world.camera.heading)[1:]
            for held in replay.inputs
        ]

    return play


def goes_forward(held):
    return held.stick[1] > 0


def jump_and_run(desk):
    desk.hold("space", lambda held: held.jump, 30)
    desk.hold("w", goes_forward, 20)
    desk.wait_for(lambda: desk.inputs()[-30:] == [qs.Input()] * 30)


def test_keys_mouse_help_and_resizing(play):
    def work(desk):
        def help_shows():
            return desk.screen()[100:400, 205:220].mean() < 60

        desk.send("key", "h")
        desk.wait_for(help_shows)
        desk.send("key", "h")
        desk.wait_for(lambda: not help_shows())
        jump_and_run(desk)
        desk.send("click", 1)
        desk.wait_for(lambda: any(held.attack for held in desk.inputs()))
        desk.send("mousedown", 3)
        desk.let_ticks_run()
        desk.send("mousemove", 800, 300)
        desk.wait_for(lambda: any(held.turn for held in desk.inputs()))
        desk.send("mouseup", 3)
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
        desk.let_ticks_run(30)
        desk.hold("w", goes_forward, 5)

    actions = [action for action, _, _ in play("playground", work, "--replay", tmp_path / "jump.json")]
    assert (actions[0], "walk" in actions[20:]) == ("jump", True)


def test_holding_backspace_rewinds_to_the_beginning(play):
    def work(desk):
        assert desk.inputs()
        desk.send("keydown", "BackSpace")
        desk.wait_for(lambda: not desk.inputs())

    assert play("playground", work) == []


def test_a_recording_outlives_a_game_that_is_killed(play):
    def work(desk):
        desk.hold("w", goes_forward, 5)
        desk.process.kill()

    assert "walk" in [action for action, _, _ in play("playground", work, quits=False)]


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

    def setting(name):
        file = config / "settings.json"
        return json.loads(file.read_text()).get(name) if file.exists() else None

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
        desk.send("key", "Escape", "Down", "Down", "Down", "Down", "Return")
        desk.send("mousemove", 622, 126, "click", 1)
        desk.wait_for(lambda: setting("music") == 50)
        desk.send("key", "Escape", "Escape")
        for full in (True, False):
            desk.send("key", "F11")
            desk.wait_for(lambda full=full: setting("full_screen") == full)
            desk.let_ticks_run()
        desk.hold("space", lambda held: held.jump, 1)

    assert "jump" in [action for action, _, _ in play(game, work)]
    assert json.loads(save.read_text())["progress"] == {"coins": 7}
    assert setting("music") == 50


def test_a_real_level_plays(play):
    actions, positions, _ = zip(*play(decomp() / "levels/bob/areas/1/collision.inc.c", jump_and_run), strict=True)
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
