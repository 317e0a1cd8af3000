"""Replays from older rules, and damaged ones."""

import json

import pytest
from support import ROOT, floor, level_of

import quarterstep as qs
from quarterstep.envelope import RULES_VERSION
from quarterstep.world.replay import cue_replay

WITH_A_CRATE = ROOT / "tests" / "samples" / "replay-1-free.json"
NOTICE = "recorded under rules version 1"


def edited(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return path


@pytest.fixture
def alone(tmp_path):
    """A replay of the character alone."""
    qs.Replay(qs.World(level_of(floor())).snapshot(), [qs.Input(jump=True)]).save(tmp_path / "alone.json")
    return tmp_path / "alone.json"


@pytest.mark.parametrize("name", ["again.json", "again.m64", "again.csv"])
def test_an_older_replay_with_objects_says_so_once_even_after_it_is_saved_again(tmp_path, caplog, name):
    qs.Replay.load(WITH_A_CRATE).save(tmp_path / name)
    assert [NOTICE in message for message in caplog.messages] == [True]
    caplog.clear()
    qs.Replay.load(tmp_path / name).save(tmp_path / "third.json")
    assert [NOTICE in message for message in caplog.messages] == [True]
    assert json.loads((tmp_path / "third.json").read_text())["rules_version"] == 1


def test_a_new_recording_from_an_older_start_has_the_present_rules(tmp_path, caplog):
    qs.Replay(qs.Replay.load(WITH_A_CRATE).start, [qs.Input()]).save(tmp_path / "new.json")
    caplog.clear()
    qs.Replay.load(tmp_path / "new.json")
    assert not caplog.messages
    assert json.loads((tmp_path / "new.json").read_text())["rules_version"] == RULES_VERSION


def test_an_older_replay_of_the_character_alone_says_nothing(alone, caplog):
    assert cue_replay(qs.World(level_of(floor())), edited(alone, rules_version=1)) == [qs.Input(jump=True)]
    assert not caplog.messages


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ([0, 0, 0, 0, 0], "$.inputs[1][0]"),
        ([1, 0, 128, 0, 0], "$.inputs[1][2]"),
        ([1, 0, 0, 1 << 16, 0], "$.inputs[1][3]"),
        ([1, 0, 0, 0], "$.inputs[1]"),
        ([10**30, 0, 0, 0, 0], "longer than 50,000,000 ticks"),
    ],
)
def test_a_damaged_run_is_named(alone, run, words):
    with pytest.raises(qs.QuarterstepError) as caught:
        qs.Replay.load(edited(alone, inputs=[[1, 0, 0, 0, 0], run]))
    assert words in caught.value.message
