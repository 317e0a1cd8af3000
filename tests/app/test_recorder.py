"""A recording's file is kept up to date during play."""

import time

import pytest
from support import FORWARD, JUMP, floor, world_of

import quarterstep as qs
from quarterstep.app.recorder import SAVE_SECONDS, Recorder
from quarterstep.app.timeline import Timeline


def until(recorder, condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        recorder.update(SAVE_SECONDS)
        time.sleep(0.01)


def holds(path, inputs):
    return path.exists() and qs.Replay.load(path).inputs == inputs


@pytest.mark.parametrize("name", ["run.json", "run.m64", "run.csv"])
def test_the_file_follows_play_and_rewinding_before_it_is_closed(tmp_path, name):
    timeline, path = Timeline(world_of(floor()), records=True), tmp_path / name
    recorder = Recorder(timeline, path, pytest.fail)
    for held in (FORWARD, FORWARD, JUMP):
        timeline.step(held)
    until(recorder, lambda: holds(path, [FORWARD, FORWARD, JUMP]))
    timeline.rewind()
    timeline.step(FORWARD)
    until(recorder, lambda: holds(path, [FORWARD] * 3))
    timeline.step(JUMP)
    recorder.close()
    assert holds(path, [FORWARD] * 3 + [JUMP])


def test_a_failure_is_told_once_and_play_goes_on(tmp_path):
    timeline, path, reports = Timeline(world_of(floor()), records=True), tmp_path / "gone" / "run.json", []
    recorder = Recorder(timeline, path, reports.append)
    timeline.step(JUMP)
    until(recorder, lambda: reports)
    path.parent.mkdir()
    until(recorder, lambda: holds(path, [JUMP]))
    recorder.close()
    assert ["the recording goes on" in report for report in reports] == [True]
