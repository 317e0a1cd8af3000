"""Rewinding and playing back, and what the view and the notices make of a tick, without a window."""

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, floor, level_of, random_inputs, world_of

import quarterstep as qs
from quarterstep.app.timeline import Timeline
from quarterstep.app.ui.standard_hud import detail_of
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame


class Wanderer(qs.Behavior):
    def wander(self, world):
        self.move(forward=10 * world.random())

    script = qs.op.loop(wander)


def busy_world():
    level = level_of(floor())
    level.add_object(Wanderer, (900, 0, 0))
    return qs.World(level)


def advance(timeline, inputs):
    for held in inputs:
        timeline.step(held)


def test_each_rewind_undoes_one_tick_as_far_as_it_reaches():
    world, past = busy_world(), []
    timeline = Timeline(world, reach=20)
    for held in random_inputs(1, 50):
        past.append(world.snapshot())
        timeline.step(held)
    for _ in range(20):
        assert timeline.rewind()
        assert world.snapshot() == past.pop()
    assert (timeline.rewind(), world.tick) == (False, 30)


def test_rewinding_reaches_two_minutes():
    world = world_of(floor())
    timeline = Timeline(world)
    advance(timeline, [REST] * 3610)
    while timeline.rewind():
        pass
    assert world.tick == 10


def test_a_crowded_world_rewinds_less_far(monkeypatch):
    def reach(most_bytes):
        monkeypatch.setattr("quarterstep.world.history._MOST_BYTES", most_bytes)
        timeline = Timeline(busy_world())
        advance(timeline, [REST] * 60)
        return sum(timeline.rewind() for _ in range(60))

    assert 1 < reach(1000) < reach(2000) < reach(1 << 20) == 60


def test_a_recording_drops_what_was_rewound(tmp_path):
    world = busy_world()
    timeline = Timeline(world, records=True)
    advance(timeline, [FORWARD] * 40)
    for _ in range(15):
        timeline.rewind()
    advance(timeline, [JUMP] * 10)
    timeline.recording.save(tmp_path / "run.json")
    replay, other = qs.Replay.load(tmp_path / "run.json"), busy_world()
    assert replay.inputs == [FORWARD] * 25 + [JUMP] * 10
    other.restore(replay.start)
    for held in replay.inputs:
        other.step(held)
    assert other.snapshot() == world.snapshot()


def test_playback_rewinds_and_then_hands_over():
    playback = [FORWARD] * 5 + [REST] * 5
    timeline = Timeline(busy_world(), playback, records=True)
    advance(timeline, [JUMP] * 7)
    for _ in range(4):
        timeline.rewind()
    advance(timeline, [JUMP] * 6)
    assert timeline.playing_back
    advance(timeline, [JUMP] * 3)
    assert (timeline.playing_back, timeline.recording.inputs) == (False, [*playback, JUMP, JUMP])


def test_a_player_who_has_taken_over_keeps_control_until_a_restart():
    world = busy_world()
    beginning, timeline = world.snapshot(), Timeline(world, [FORWARD] * 5, records=True)
    advance(timeline, [JUMP] * 6)
    for _ in range(3):
        timeline.rewind()
    timeline.step(JUMP)
    assert timeline.recording.inputs == [FORWARD] * 3 + [JUMP]
    timeline.restart()
    assert (timeline.playing_back, timeline.rewind(), timeline.recording.inputs) == (True, False, [])
    assert world.snapshot() == beginning


def test_deaths_and_surface_cues_are_details_and_dealings_with_objects_are_not():
    events = qs.events
    named = events.Stomped, events.Attacked, events.PickedUp, events.Threw, events.Dropped, events.Emitted
    quiet = [events.Jumped(), events.Collected("coin", 1), events.Warped("level", 2), *(kind("it") for kind in named)]
    assert not any(map(detail_of, quiet))
    assert (detail_of(events.Died("crushed")), detail_of(events.WarpFloor())) == ("Died(cause='crushed')", "WarpFloor")


@pytest.mark.parametrize("instant", [False, True])
def test_the_view_cuts_on_a_short_warp_and_glides_otherwise(instant):
    level = level_of(floor(), (floor(1, (-200, 200), (300, 900)), {"surface": "instant_warp_1b"}))
    if instant:
        level.add_instant_warp(0, (600, 0, 0))
    else:
        level.add_entrance("beside", (600, 0, 0))
        level.add_warp((0, 0, 400), "beside")
    world = qs.World(level)
    camera_rig = CameraRig(Frame(world))
    for _ in range(100):
        camera_rig.update(world.step(FORWARD))
        glide = np.linalg.norm(camera_rig.between(1).feet - camera_rig.between(0).feet)
        if world.player.position[0] > 300:
            break
        assert glide > 0
    assert (world.player.position[0], glide) == (pytest.approx(600), 0)
