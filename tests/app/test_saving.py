"""Saved progress and settings."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REST, ROOT, floor, level_of

import quarterstep as qs
from quarterstep.app.saves import Save, save_path
from quarterstep.app.session import Session
from quarterstep.app.settings import Settings, SettingsFile

SAMPLES = ROOT / "tests" / "samples"


def game():
    """A coin on each tick, and a star on the fifth."""
    level = level_of(floor())
    level.keep_progress("game")

    @level.every_tick
    def earn(world):
        world.progress["coins"] = world.progress.get("coins", 0) + 1
        if world.tick == 4:
            world.progress["stars"] = ("fifth",)

    return level


def played(ticks=0, report=pytest.fail, **options):
    session = Session(qs.World(game()), report, **options)
    for _ in range(ticks):
        session.step(REST)
    return session


def saved():
    return json.loads(save_path("game").read_text())["progress"]


def test_progress_outlasts_a_run_and_a_star_is_written_at_once():
    session = played(7)
    assert saved() == {"coins": 5, "stars": ["fifth"]}
    session.flush()
    assert played().world.progress == {"coins": 7, "stars": ("fifth",)}
    assert played(save=False).world.progress == played(save="other").world.progress == {}


def test_rewinding_writes_nothing_and_never_takes_a_star():
    session = played(7)
    while session.rewind():
        session.flush()
    assert saved() == {"coins": 7, "stars": ["fifth"]}
    session.step(REST)
    session.flush()
    assert saved() == {"coins": 1, "stars": ["fifth"]}


def test_a_replay_neither_reads_nor_writes_the_save(tmp_path):
    qs.Replay(qs.World(game()).snapshot(), [REST] * 2).save(tmp_path / "run.json")
    played(7).flush()
    session = played(90, replay=tmp_path / "run.json")
    session.flush()
    assert (session.world.progress["coins"], saved()["coins"]) == (90, 7)


def test_a_restart_keeps_saved_progress_and_erasing_does_not():
    session, unsaved = played(7), played(7, save=False)
    session.restart()
    unsaved.restart()
    assert (session.world.tick, session.world.progress["coins"], unsaved.world.progress) == (0, 7, {})
    session.erase_progress()
    assert (session.world.progress, saved(), session.rewind()) == ({}, {}, False)


def test_the_samples_are_read(config):
    assert Save(SAMPLES / "save-1.json", pytest.fail).progress == {
        "coins": 37,
        "lives": 4,
        "stars": ("summit", "Zoë's race"),
        "best": (("slide", 20.5),),
        "key": None,
    }
    config.mkdir()
    shutil.copy(SAMPLES / "settings-1.json", config / "settings.json")
    read = SettingsFile(pytest.fail).settings
    assert (read.music, read.invert_y, read.quality, read.camera_speed) == (30, True, "medium", 150)
    assert [read.bindings.first(action, "keyboard").name for action in ("jump", "attack")] == ["j", "space"]


HEAD = '{"format": "quarterstep save", "version": '


@pytest.mark.parametrize("text", ["", "\0\0\0", HEAD, HEAD + "1}", HEAD + '"x"}', HEAD + '1, "progress": {"a": {}}}'])
def test_a_damaged_save_is_kept_aside_and_reported(text, tmp_path):
    for number in (1, 2):
        (path := tmp_path / "a.json").write_text(text)
        played(5, (reports := []).append, save=path)
        assert (tmp_path / f"a.json.damaged-{number}").read_text() == text
        assert [f"kept as a.json.damaged-{number}" in report for report in reports] == [True]
        assert played(save=path).world.progress["coins"] == 5


@pytest.mark.parametrize("text", [HEAD + '2, "slots": []}', '{"format": "quarterstep replay"}', "[]"])
def test_a_newer_or_a_foreign_file_is_never_written_to(text, tmp_path):
    (path := tmp_path / "a.json").write_text(text)
    session = played(70, (reports := []).append, save=path)
    session.erase_progress()
    assert (path.read_text(), len(reports), list(tmp_path.iterdir())) == (text, 1, [path])


def test_a_folder_that_cannot_be_written_is_reported_once_and_tried_again(config):
    config.write_text("in the way")
    session = played(200, (reports := []).append)
    assert (session.world.tick, len(reports)) == (200, 1)
    config.unlink()
    session.flush()
    assert saved()["coins"] == 200


def test_names_and_paths(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (save_path("Zoë: 2"), save_path("a.json")) == (config / "saves" / "Zoë_ 2.json", tmp_path / "a.json")
    for wrong in ("", True, 3):
        with pytest.raises(qs.QuarterstepError, match="a name or a path"):
            played(save=wrong)


def test_settings_are_written_only_when_changed_and_damaged_ones_are_kept_aside(config):
    file = SettingsFile(pytest.fail)
    file.flush()
    assert not config.exists()
    file.settings.effects = 10
    file.flush()
    assert SettingsFile(pytest.fail).settings.effects == 10
    path = config / "settings.json"
    path.write_text(path.read_text().replace('"space"', '"spice"'))
    assert SettingsFile((reports := []).append).settings.effects == Settings().effects
    assert ("'spice'" in reports[0], (config / "settings.json.damaged-1").exists()) == (True, True)


words = st.sampled_from(["jump", "keyboard", "gamepad", "bindings", "music", "quality", "progress", "stars", "a"])
values = st.recursive(
    st.none() | st.integers() | words, lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=4
)


@settings(max_examples=60)
@given(st.dictionaries(words, values))
def test_no_file_stops_play(config, content):
    config.mkdir(exist_ok=True)
    for kind, read in (("settings", SettingsFile), ("save", lambda report: Save(config / "save.json", report))):
        (path := config / f"{kind}.json").write_text(
            json.dumps(content | {"format": f"quarterstep {kind}", "version": 1})
        )
        read((reports := []).append)
        assert path.exists() != bool(reports)
