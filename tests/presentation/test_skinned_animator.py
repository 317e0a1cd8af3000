"""A game's own model for the character."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import data_uri, png
from scenes import Scene, turn
from support import FORWARD, JUMP, REST, floor, level_of, random_inputs

import quarterstep as qs
from quarterstep.animation.clip_matching import cast
from quarterstep.animation.clips import CLIPS
from quarterstep.assets.rig import ROTATION, TRANSLATION, Track, as_matrices, points_of, row_of
from quarterstep.level.area import draft_of
from quarterstep.numeric import matrices
from quarterstep.presentation.animator import Animator
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.pip_clips import CLIP_NAMES
from quarterstep.render.screenshot import take_picture
from quarterstep.world.frame import Frame

STILL, BOWED = turn((1, 0, 0), 0), turn((1, 0, 0), 90)
HIPS, CHEST = 1, 2


def post(*, skinned=True):
    """A red post, 2 tall, whose upper half follows a joint. Like Mixamo's, its armature is in centimetres."""
    scene = Scene()
    hips = scene.node("Hips", parent=scene.node("Armature", scale=(0.01,) * 3))
    chest = scene.node("Chest", (0, 100, 0), parent=hips)
    lower, upper = (qs.Mesh.box((0.4, 1, 0.4), (0, y, 0)) for y in (0.5, 1.5))
    red = scene.material("Red", (1, 0, 0, 1))
    if not skinned:
        scene.node("Legs", mesh=scene.mesh((lower.scaled(100), red)), parent=hips)
        scene.node("Trunk", (0, -100, 0), scene.mesh((upper.scaled(100), red)), parent=chest)
        return scene
    body = scene.node("Body", (7, 7, 7), scene.mesh((lower + upper, red)))  # A skin's own node does not move it.
    binds = [matrices.affine(np.eye(3) * 100, (0, y, 0)).T for y in (0, -100)]
    skin = scene.add("skins", {"joints": [hips, chest], "inverseBindMatrices": scene.array(binds)})
    scene.document["nodes"][body]["skin"] = skin
    scene.document["meshes"][0]["primitives"][0]["attributes"] |= {
        "JOINTS_0": scene.array([(0, 1, 0, 0)] * 72, "<u2"),
        "WEIGHTS_0": scene.array([(1, 0, 0, 0)] * 36 + [(0, 0.5, 0, 0)] * 36),
    }
    return scene


@pytest.fixture
def dress(tmp_path):
    def dress(scene, **options):
        level = level_of(floor().colored("white"))
        level.set_character(scene.write(tmp_path / "héro.glb"), **options)
        return level

    return dress


def outline(world, inputs=(), animator=None):
    """The lowest and highest corners of the drawn body, in the character's own space, after some inputs."""
    animator = animator or Animator(Frame(world))
    for held in inputs:
        animator.tick(world.step(held))
    animator.stance(1)
    points = points_of(animator._skinned.custom_model.rig.skins, animator._skinned.posed.bones)
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize("skinned", [True, False])
def test_it_is_fitted_and_plays_the_animation_of_its_move(dress, skinned):
    scene = post(skinned=skinned)
    scene.animation("Armature|Crouching Idle", CHEST, "rotation", [0, 1], [BOWED, BOWED])
    world = qs.World(dress(scene))
    assert outline(world) == pytest.approx(np.array([(-16, 0, -16), (16, 160, 16)]), abs=1)
    assert outline(world, [qs.Input(crouch=True)] * 25)[1] == pytest.approx((16, 96, 80), abs=0.1)
    turned = qs.World(dress(scene, height=80, yaw=90, clips={"idle": "Crouching Idle"}))
    assert outline(turned)[1] == pytest.approx((80 / 1.2, 80, 16 / 1.2), abs=0.1)


def test_it_changes_nothing_but_the_drawing(dress):
    (scene := post()).animation("Run", CHEST, "rotation", [0, 1], [STILL, BOWED])
    worlds = qs.World(dress(scene)), qs.World(level_of(floor()))
    animator = Animator(Frame(worlds[0]))
    worlds[1].restore(worlds[0].snapshot())
    for held in random_inputs(3, 400):
        assert np.abs(outline(worlds[0], [held], animator)).max() < 400
        worlds[1].step(held)
    assert worlds[0].player.position == worlds[1].player.position


def test_a_model_with_no_animations_still_flips_and_crouches(dress):
    world, crouch = qs.World(dress(post())), qs.Input(crouch=True)
    animator = Animator(Frame(world))
    low, high = outline(world, [crouch] * 20, animator)
    assert -15 < low[1] < 5 < high[1] < 135
    flip = [np.ptp(outline(world, [qs.Input(crouch=True, jump=True)], animator), axis=0)[2] for _ in range(24)]
    assert max(flip) > 150


def test_a_run_that_travels_is_kept_on_the_spot_and_in_step(dress):
    (scene := post()).animation("mixamo.com", HIPS, "translation", [0, 0.5, 1], [(0, 0, 0), (0, 20, 200), (0, 0, 400)])
    world = qs.World(dress(scene))
    animator = Animator(Frame(world))
    outline(world, [qs.Input(stick=(0, 0.6))] * 30, animator)
    for _ in range(20):
        low, high = outline(world, [qs.Input(stick=(0, 0.6))], animator)
        assert (low[2] + high[2], low[1]) == pytest.approx((0, 16 * (1 - abs(Frame(world).body.gait - 1))), abs=0.5)


def test_a_games_own_action_has_its_own_animation(tmp_path):
    @qs.action(airborne=True, when=lambda body: body.pressed.jump)
    def hover(body):
        pass

    (scene := post()).animation("Hovering", CHEST, "rotation", [0], [BOWED])
    (level := level_of(floor())).add_action(hover)
    level.set_character(scene.write(tmp_path / "hero.gltf"))
    assert outline(qs.World(level), [JUMP] * 25)[1, 2] == pytest.approx(80, abs=0.1)


def test_it_is_worn_through_a_warp(dress):
    home, away = dress(post()), level_of(floor(), name="away")
    home.add_warp((0, 0, 300), away)
    world = qs.World(home)
    outline(world, [FORWARD] * 25 + [REST] * 40)
    assert (world.level_name, round(outline(world)[1, 1])) == ("away", 160)


@pytest.mark.parametrize(
    "expected",
    [
        {"idle": "Breathing Idle", "fall": "Falling Idle", "jump": "Running Jump", "dead": "Falling Back Death"},
        {"walk": "Armature|Walking|baselayer", "run": "Armature|runCycle", "idle": "IDLE.001", "land": "Jump_Land"},
        {"run": "Jog_Fwd_Loop", "tread": "Swim_Idle_Loop", "swim": "Swim_Fwd_Loop", "crawl": "Crouch_Fwd_Loop"},
        {"double_jump": "DoubleJump", "jump": "Jump", "belly_slide": "belly-slide", "hang": "Hanging Idle"},
    ],
)
def test_names_are_matched_as_animators_write_them(expected):
    names = ["TPose", *expected.values()]
    assert {clip: names[index] for clip, index in cast(names, CLIPS, {}).items()} == expected


def test_the_plainest_name_wins_unless_the_game_chooses():
    names = ["Walking Backwards", "Walking_A", "Run", "Sprint"]
    assert cast(names, CLIPS, {}) == {"walk": 1, "run": 2}
    assert cast(names, CLIPS, {"run": "Sprint", "walk": None, "idle": 0}) == {"run": 3, "idle": 0}
    assert cast(["2H_Melee_Idle", "Idle"], CLIPS, {}) == {"idle": 1}
    assert set(CLIP_NAMES) - set(CLIPS) == {"carry", "carry_heavy"}
    assert all(cast([clip, "other"], CLIPS, {}) == {clip: 0} for clip in CLIPS)


@pytest.mark.parametrize(
    ("interpolation", "values", "heights"),
    [
        ("STEP", [0, 100], [0, 0, 0, 100]),
        ("LINEAR", [0, 100], [0, 25, 50, 100]),
        ("CUBICSPLINE", [9, 0, 0, 150, 100, 9], [0, 1.5625, 12.5, 100]),  # 12.5 t^3, over two seconds.
    ],
)
def test_each_interpolation(dress, interpolation, values, heights):
    (scene := post()).animation("Jump", HIPS, "translation", [1, 3], [(0, y, 0) for y in values], interpolation)
    reel = draft_of(dress(scene)).common.custom_model.reels["jump"]
    assert [reel.pose(share)[HIPS, TRANSLATION][1] for share in (0, 0.25, 0.5, 1)] == pytest.approx(heights)


def test_a_turn_goes_steadily_and_the_short_way():
    track = Track(0, ROTATION, np.array([0.0, 1]), np.array([STILL, np.negative(turn((0, 1, 0), 160))]))
    assert track.at(np.array([0.25]))[0] == pytest.approx(turn((0, 1, 0), 40))


@given(st.tuples(*[st.floats(-180, 180)] * 3), st.tuples(*[st.sampled_from([-2, 0.01, 1])] * 3))
def test_a_matrix_comes_apart_and_back(angles, scale):
    matrix = matrices.affine(matrices.euler(*angles) * scale, (1, 2, 3))
    assert as_matrices(row_of(matrix)[None])[0] == pytest.approx(matrix, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clips": {"runn": "Sprint"}}, "no clip or action named 'runn'\n.*did you mean run"),
        ({"clips": {"run": "Sprnt"}}, "héro.glb: .*no animation named 'Sprnt'\n.*did you mean Sprint"),
        ({"clips": {"run": 1}}, "from 0 to 0"),
        ({"clips": ["run"]}, "clips must be"),
        ({"height": 0}, "height must be"),
    ],
)
def test_a_mistake_is_named(dress, options, message):
    (scene := post()).animation("Sprint", CHEST, "rotation", [0], [STILL])
    with pytest.raises(qs.QuarterstepError, match=message):
        dress(scene, **options)


def test_names_that_match_nothing_are_listed(dress):
    scene = post()
    for name in ("Take 001", "Take 002"):
        scene.animation(name, CHEST, "rotation", [0], [STILL])
    assert "'Take 001', 'Take 002'" in dress(scene).warnings[0]


def _places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from _places(value[key])


@settings(max_examples=120)
@given(st.integers(0, 10_000), st.sampled_from([None, -1, 0, 1, 3, 99, 1e300, "x", [], {}, [0], [[0]]]))
def test_a_damaged_model_is_worn_or_refused(tmp_path_factory, place, value):
    (scene := post()).animation("Idle", CHEST, "rotation", [0, 1], [STILL, BOWED])
    holder, key = (places := list(_places(scene.document)))[place % len(places)]
    holder[key], level = value, level_of(floor())
    with contextlib.suppress(qs.QuarterstepError):
        level.set_character(scene.write(tmp_path_factory.getbasetemp() / "damaged.glb"))
        assert np.isfinite(outline(qs.World(level), [REST])).all()


def test_it_is_drawn_bent_and_textured(opengl, dress):
    scene = post()
    scene.animation("Crouch", CHEST, "rotation", [0], [BOWED])
    scene.add("textures", {"source": scene.add("images", {"uri": data_uri(png([[(255, 0, 255)]]))})})
    scene.document["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
    world, spans = qs.World(dress(scene)), []
    shot = CameraRig(Frame(world)).now._replace(eye=np.array([900.0, 80, 0]), focus=np.array([0.0, 80, 0]))
    for held in (REST, qs.Input(crouch=True)):
        outline(world, [held] * 15)
        red, green, blue = np.array(take_picture(Frame(world), shot, (220, 220)), int).transpose(2, 0, 1)
        spans.append(np.ptp(np.argwhere((red - green > 80) & (blue - green > 80)), axis=0))
    assert np.array(spans) * 4 == pytest.approx(np.array([(160, 32), (96, 96)]), abs=8)
