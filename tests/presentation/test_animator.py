"""Pip's clips, and how they are played."""

import itertools

import numpy as np
import pytest
from support import REST, floor, random_inputs, world_of

import quarterstep as qs
from quarterstep.animation.clips import FAMILIES, cue_of
from quarterstep.animation.pip_model import Eyes
from quarterstep.assets.animation import duration, pose_after, pose_change, posture_of
from quarterstep.character.catalog import Action, traits_of_action
from quarterstep.presentation import pip_clips
from quarterstep.presentation.actors import sight_of
from quarterstep.presentation.animator import Animator
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.model_animator import ModelAnimator
from quarterstep.presentation.shadow_receivers import ShadowReceivers
from quarterstep.scene.traversal import traverse
from quarterstep.state.body import Body
from quarterstep.world.frame import Frame

FORWARD = qs.Input(stick=(0, 1))


def play(world, animator, inputs):
    for held in inputs:
        animator.tick(world.step(held))
        yield animator.stance(1)


def corners(world, stance):
    """Of all that is drawn of the character, from its feet."""
    frame = Frame(world)
    sight = sight_of(frame, CameraRig(frame).now, (64, 64), 1, stance, ShadowReceivers(frame), ModelAnimator(frame))
    (drawn,) = traverse(Frame(world).graph, sight)
    parts = [(matrix, what.triangles.reshape(-1, 3)) for _, matrix, what in drawn.draws if isinstance(what, qs.Mesh)]
    return (
        np.concatenate([points @ matrix[:3, :3].T + matrix[:3, 3] for matrix, points in parts]) - world.player.position
    )


def test_every_action_has_a_clip_and_a_family():
    body, clips = Body.view(Body.zeros(1)), set()
    for body.action in Action:
        body.does = traits_of_action(body.action)[0]
        clips.add(cue_of(body).clip)
        assert cue_of(body).family in FAMILIES
    assert len(clips) == len(Action) - 9  # Some of the powers' actions look like others, as a metal jump does.
    assert clips - {"custom"} | set(FAMILIES) <= pip_clips.CLIP_NAMES


def test_no_two_clips_look_alike():
    samples = {
        name: np.array(
            [pose_after(pip_clips.clip(name), share * duration(pip_clips.clip(name))) for share in (0, 0.3, 0.6)]
        )
        for name in pip_clips.CLIP_NAMES
    }
    for one, other in itertools.combinations(samples, 2):
        assert np.abs(samples[one] - samples[other]).max() > 10, (one, other)


@pytest.mark.parametrize("name", ["idle", "walk", "crouch", "brake", "punch", "land", "pant"])
def test_standing_clips_keep_a_foot_on_the_ground(name):
    world, clip = world_of(floor()), pip_clips.clip(name)
    for ticks in np.linspace(0, duration(clip), 4):
        stance = Animator(Frame(world)).stance(1)._replace(posture=posture_of(pose_after(clip, ticks)))
        assert corners(world, stance)[:, 1].min() == pytest.approx(2, abs=7)


def test_a_change_of_clip_is_blended():
    world = world_of(floor())
    animator = Animator(Frame(world))
    list(play(world, animator, [REST] * 5 + [qs.Input(jump=True)]))
    whole, made = (
        np.abs(pose_change(animator._before, end)).max() for end in (animator._pose(Frame(world).body), animator._now)
    )
    assert 0.2 * whole < made < 0.6 * whole


def test_the_stride_keeps_pace_with_the_footsteps():
    world = world_of(floor(x=(-9000, 9000), z=(-9000, 9000)))
    animator, steps, lefts = Animator(Frame(world)), 0, []
    for _ in range(150):
        animator.tick(happened := world.step(FORWARD))
        steps += any(isinstance(event, qs.events.Footstep) for event in happened)
        lefts.append(animator._now[14, 0] < animator._now[18, 0])
    assert steps > 15
    assert np.count_nonzero(np.diff(lefts)) == pytest.approx(steps, abs=1)


def test_a_jump_stretches_and_a_landing_squashes():
    world = world_of(floor())
    stretches = [stance.stretch for stance in play(world, Animator(Frame(world)), [qs.Input(jump=True)] * 60)]
    assert np.argmax(stretches) < 4 < 15 < np.argmin(stretches)
    assert (max(stretches) > 1.1, min(stretches) < 0.9, stretches[-1]) == (True, True, pytest.approx(1, abs=0.01))


def test_it_blinks_and_celebrates_a_star():
    world = world_of(floor())
    animator = Animator(Frame(world))
    looks = [stance.look for stance in play(world, animator, [REST] * 110)]
    assert 0 < looks.count(Eyes.SHUT) < 10
    animator.tick([*world.step(), qs.events.Emitted("star", None, "first")])
    stances = list(play(world, animator, [REST] * 80))
    assert (stances[30].look, stances[-1].look) == (Eyes.HAPPY, Eyes.OPEN)
    assert corners(world, stances[10])[:, 1].min() > 25


def test_it_stays_in_one_piece_near_its_feet_in_random_play():
    world = world_of(floor())
    for tick, stance in enumerate(play(world, Animator(Frame(world)), random_inputs(5, 400))):
        if tick % 20 == 0 and Frame(world).body.invulnerable_timer == 0:
            assert np.abs(corners(world, stance)).max() < 280


def test_a_hidden_character_is_not_drawn():
    world = world_of(floor())
    frame = Frame(world)
    stance = Animator(frame).stance(1)
    sight = sight_of(frame, CameraRig(frame).now, (64, 64), 1, stance, ShadowReceivers(frame), ModelAnimator(frame))
    assert len(sight.actors()) == 1
    world.player.visible = False
    assert sight.actors() == []
