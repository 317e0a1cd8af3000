"""Which sounds play calls for, and their way to a device."""

import time
import wave

import pygame
import pytest
from support import FORWARD, JUMP, REST, floor, level_of, random_inputs, world_of

import quarterstep as qs
from quarterstep.app.audio import Audio, sounds_beside
from quarterstep.app.settings import Settings
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.sound.cues import Listener, SoundCue
from quarterstep.sound.effects import EFFECTS
from quarterstep.world.frame import Frame


def hear(world, inputs):
    listener, shot = Listener(Frame(world)), CameraRig(Frame(world)).now
    return [cue for held in inputs for cue in listener.hear(world.step(held), shot)]


def names(cues):
    return [next(name for name in cue.names if name in EFFECTS) for cue in cues]


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ([JUMP] + [REST] * 30, ["jump", "land"]),
        ([qs.Input(crouch=True)] * 12 + [qs.Input(crouch=True, jump=True)], ["backflip"]),
        ([qs.Input(attack=True)] + [REST] * 15, ["punch"]),
        ([JUMP] * 6 + [qs.Input(crouch=True)] * 25, ["jump", "spin", "pound"]),
    ],
)
def test_moves_have_their_sounds(inputs, expected):
    heard = names(hear(world_of(floor()), inputs))
    assert [name for name in heard if name != "land" or "land" in expected] == expected


def test_footsteps_follow_the_terrain_and_a_skid_is_heard_once():
    level = qs.Level(terrain="snow")
    level.add(floor())
    heard = names(hear(qs.World(level), [FORWARD] * 50 + [qs.Input(stick=(0, -1))] * 6))
    assert ({*heard}, heard.count("skid")) == ({"step_snow", "step_snow_2", "skid"}, 1)


def test_random_play_asks_only_for_sounds_that_exist():
    cues = hear(qs.World(qs.load("playground")), random_inputs(3, 1500))
    assert len(set(names(cues))) > 8


def test_emitted_sounds_have_a_side_and_fade_with_distance():
    world = qs.World(level_of(floor()))
    world.player.place((0, 0, 0))
    for name, at in (("coin", (-500, 0, 0)), ("coin", (3000, 0, 0)), ("door", (3000, 0, 0)), ("break", (0, 0, 9000))):
        world.emit(name, at)
    world.emit("say", value="")
    coin, door = sorted(hear(world, [REST]))
    assert (coin.volume, coin.pan > 0, 0 < door.volume < 0.5, door.pan < 0) == (1, True, True, True)


@pytest.fixture
def audio():
    reports = []
    audio = Audio(Settings(), reports.append)
    audio.reports = reports
    yield audio
    audio.close()


def until(audio, music, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        audio.update(0.0001 if audio._waiting else 0.05, music)
        time.sleep(0.005)


def test_music_changes_with_the_area_and_gives_way_to_a_star(audio):
    until(audio, "SEQ_LEVEL_SLIDE", lambda: audio.tune == "race")
    music = pygame.Channel(0).get_sound()
    assert music.get_volume() > 0.3
    audio.play([SoundCue(("star",))])
    until(audio, "race", lambda: music.get_volume() == 0)
    until(audio, "race", lambda: music.get_volume() > 0.3)
    until(audio, None, lambda: not pygame.Channel(0).get_busy())


def test_a_games_own_files_play_and_a_bad_one_is_reported(audio, tmp_path):
    (tmp_path / "game.py").write_text("import quarterstep as qs\nlevel = qs.Level()")
    (tmp_path / "sounds").mkdir()
    (tmp_path / "sounds" / "bad.ogg").write_text("not sound")
    for name in ("bell.WAV", "cave.wav"):
        with wave.open(str(tmp_path / "sounds" / name), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000 * 2 * 20))
    audio.use_files(sounds_beside(qs.load(tmp_path)))
    audio.play([SoundCue(("unknown",)), SoundCue(("bad",)), SoundCue(("bell",))])
    until(audio, "cave", lambda: audio.tune == "cave" and pygame.Channel(1).get_busy() and audio.reports)
    assert [round(pygame.Channel(index).get_sound().get_length()) for index in (0, 1)] == [20, 20]
    assert ["bad.ogg" in report for report in audio.reports] == [True]


def test_a_tune_that_does_not_exist_is_reported_once(audio):
    for music in ("hub", "SEQ_LEVEL_CUSTOM", 5, None, "cavern", "cavern"):
        audio.update(0.1, music)
    assert ["no tune or sound file named 'cavern'" in report for report in audio.reports] == [True]


def test_no_device_is_no_error(monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    audio = Audio(Settings(), pytest.fail)
    audio.play([SoundCue(("coin",))])
    audio.update(0.1, "hub")
    audio.close()
    assert (audio.works, audio.tune, capfd.readouterr().err) == (False, None, "")
