"""Where the camera's eye goes: when it follows, in zones and shots, and in first person."""

import itertools
import math
import runpy

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, ROOT, degrees_between, floor, level_of, random_inputs

import quarterstep as qs
from quarterstep import Input, Mesh, cameras, op
from quarterstep.app import photograph
from quarterstep.app.input.camera_input import CameraInput
from quarterstep.app.input.controls import ControlReading
from quarterstep.numeric.matrices import normalized
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

PLACES = runpy.run_path(str(ROOT / "benchmarks" / "tight_places.py"))["PLACES"]
BACK, RIGHT = Input(stick=(0, -1)), Input(stick=(1, 0))


class Watched:
    def __init__(self, level):
        self.world = qs.World(level)
        self.world.camera.follow = True
        self.rig = CameraRig(Frame(self.world))
        self._controls = CameraInput(Frame(self.world), self.rig)

    def play(self, held, ticks=1):
        """Gives each tick's shot."""
        return [(self.rig.update(self.world.step(held)), self.rig.now)[1] for _ in range(ticks)]

    def press(self, *pressed, stick=(0, 0), turn=0, pitch=0, ticks=1):
        """Gives the last tick's input."""
        for _ in range(ticks):
            self.play(held := self._controls.input_of(ControlReading(stick, {*pressed}, {*pressed}, turn, pitch, 0)))
        return held

    def is_hidden(self):
        span = chest(self.rig.now) - self.rig.now.eye
        return self.world.terrain.ray_cast(self.rig.now.eye, span, np.linalg.norm(span)) is not None


def chest(shot):
    return shot.feet + 90 * shot.body[:, 1]


def sight(shot):
    return normalized(shot.focus - shot.eye)


def pitch(shot):
    return degrees_between(sight(shot), shot.up) - 90


def on_screen(shot, point):
    """From -1 to 1 up the picture, and in the same units across it."""
    right = normalized(np.cross(sight(shot), shot.up))
    across, over, depth = np.array([right, np.cross(right, sight(shot)), sight(shot)]) @ (point - shot.eye)
    assert depth > 0
    return np.array([across, over]) / (depth * math.tan(math.radians(26)) * shot.widening)


def is_well_framed(shot):
    size = 80 / (math.dist(shot.eye, chest(shot)) * math.tan(math.radians(26)) * shot.widening)
    return np.abs(on_screen(shot, chest(shot))).max() < 0.8 and size < 0.7


def sharpest(shots):
    return np.linalg.norm(np.diff([shot.eye for shot in shots], 2, axis=0), axis=1).max()


@pytest.mark.parametrize("place", ["wall", "corner", "low roof", "dead end", "shaft", "small room"])
def test_backing_into_a_tight_place_keeps_the_character_in_sight(place):
    watched = Watched(PLACES[place]())
    for _ in range(90):
        assert is_well_framed(*watched.play(BACK)) and not watched.is_hidden()
    assert math.dist(watched.rig.now.eye, chest(watched.rig.now)) > 350


@pytest.mark.parametrize("place", ["doorways", "overhang", "ring planet"])
def test_random_play_never_loses_the_character(place):
    watched, hidden = Watched(PLACES[place]()), 0
    for held in random_inputs(3, 400):
        assert is_well_framed(*watched.play(held))
        hidden += watched.is_hidden()
    assert hidden <= 4


def test_it_follows_through_a_door_without_a_jolt():
    watched = Watched(PLACES["doorways"]())
    assert sharpest(watched.play(FORWARD, 90)) < 60 and watched.rig.now.eye[2] > 0 and not watched.is_hidden()


def test_it_stays_this_side_of_a_shut_door():
    level = PLACES["doorways"]()
    level.add_object(qs.library.Door, (0, 0, 330), locked=True, framed=False)
    level.set_start((0, 0, 1100))
    watched = Watched(level)
    watched.play(REST, 3)
    assert min(shot.eye[2] for shot in watched.play(BACK, 60)[10:]) > 340


def test_it_eases_back_once_there_is_room():
    watched = Watched(PLACES["wall"]())
    watched.play(BACK, 50)
    shots = watched.play(FORWARD, 60) + watched.play(REST, 90)
    assert sharpest(shots) < 40 and pitch(shots[-1]) == pytest.approx(11, abs=0.5)
    assert math.dist(shots[-1].eye, shots[-1].focus) == pytest.approx(1000, abs=10)


def test_it_ignores_a_post_unless_the_character_stays_behind_it():
    post = Mesh.box((60, 900, 60), (-500, 450, -400))
    bare, posted = Watched(level_of(floor())), Watched(level_of(floor(), post))
    assert posted.play(RIGHT, 50)[-1].eye == pytest.approx(bare.play(RIGHT, 50)[-1].eye)
    posted.world.player.place((-500, 0, 0))
    posted.play(REST, 70)
    assert not posted.is_hidden()


def test_it_leads_a_run_unless_it_is_to_be_calm():
    for calm, lead in ((False, 0.3), (True, 0)):
        watched = Watched(level_of(floor()))
        watched.rig.suit(1, calm=calm)
        shot = watched.play(RIGHT, 60)[-1]
        assert -on_screen(shot, chest(shot))[0] == pytest.approx(lead, abs=0.15 * lead / 0.3 + 0.01)


def test_it_stays_level_through_a_jump_and_rises_after_a_landing_higher_up():
    watched = Watched(level_of(floor(), Mesh.box((2000, 150, 2000), (0, 75, 1200))))
    level = watched.rig.now.eye[1]
    assert [shot.eye[1] for shot in watched.play(JUMP, 30)] == pytest.approx([level] * 30, abs=1)
    watched.play(FORWARD, 8), watched.play(Input(stick=(0, 1), jump=True), 20)
    assert watched.play(REST, 50)[-1].eye[1] == pytest.approx(level + 150, abs=2)


def test_it_looks_down_in_a_long_fall():
    watched = Watched(level_of(floor(), start=(0, 4000, 0)))
    shots = watched.play(REST, 140)
    assert pitch(shots[45]) > 50 and pitch(shots[-1]) < 12 and all(map(is_well_framed, shots))


@pytest.mark.parametrize("radius", [300, 800, 2500])
def test_on_a_planet_it_shows_the_ground_ahead(radius):
    watched = Watched(level_of((Mesh.sphere(radius), {"gravity": "surface"}), start=(0, radius, 0)))
    shot = watched.play(FORWARD, 80)[-1]
    angle = min(450 / radius, 0.8)
    ground = radius * (math.cos(angle) * shot.body[:, 1] + math.sin(angle) * shot.body[:, 2])
    assert (shot.eye - ground) @ ground > 0  # It is this side of the horizon.
    assert on_screen(shot, ground)[1] > 0


def test_centring_resets_the_pitch():
    watched = Watched(level_of(floor()))
    watched.press(pitch=2.5, turn=4, ticks=40)
    assert pitch(watched.rig.now) == pytest.approx(80)
    watched.press("centre"), watched.press(ticks=15)
    assert (pitch(watched.rig.now), sight(watched.rig.now)[0]) == pytest.approx((11, 0), abs=0.01)


def test_a_new_push_goes_by_the_picture_after_a_swing_and_the_picture_stays():
    watched = Watched(PLACES["low roof"]())
    watched.press(stick=(0, -1), ticks=110)
    before = watched.rig.now
    assert abs(watched.rig.swing) > 45
    watched.press(stick=(0, 1))
    assert math.dist(watched.rig.now.eye, before.eye) < 40
    watched.press(stick=(0, 1), ticks=12)
    assert degrees_between(watched.world.player.facing, sight(before) * (1, 0, 1)) < 12


def zoned(camera, **options):
    level = level_of(floor())
    level.add_camera_zone(camera, (0, 0, 2200), size=(4000, 2000, 3600), **options)
    return Watched(level)


@pytest.mark.parametrize(
    ("camera", "offset"),
    [
        (cameras.SideOn((1, 0, 0), 900, 0), lambda z: (-900, 160, z)),
        (cameras.TopDown(None, 1500, 90), lambda z: (0, 1660, z - 26)),
        (cameras.Fixed((700, 900, 0)), lambda z: (700, 900, 0)),
        (cameras.Fixed((0, 2500, 1500), (0, 0, 1500)), lambda z: (0, 2500, 1500)),
        (cameras.Rail([(600, 500, -900), (600, 500, 9000)], 300), lambda z: (600, 500, z - 300)),
        (cameras.Follow(distance=2000, pitch=30), lambda z: (0, 1160, z - 1732)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_zone_blends_to_its_view_and_back(camera, offset):
    watched = zoned(camera, blend=30)
    shots = watched.play(FORWARD, 60) + watched.play(REST, 90)
    assert sharpest(shots) < 45 and all(np.abs(on_screen(shot, chest(shot))).max() < 1 for shot in shots)
    assert shots[-1].eye == pytest.approx(offset(shots[-1].feet[2]), abs=3)
    assert CameraRig(Frame(watched.world)).now.eye == pytest.approx(shots[-1].eye, abs=3)
    watched.world.player.move_to((0, 0, 300))
    shot = watched.play(REST, 90)[-1]
    assert (math.dist(shot.eye, shot.focus), pitch(shot)) == pytest.approx((1000, 11), abs=1)


def test_no_frame_is_drawn_from_part_of_the_way_through_a_cut():
    watched = zoned(cameras.Fixed((700, 900, 0), fov=26), blend=0)
    for _ in range(40):
        watched.play(FORWARD)
        assert math.dist(watched.rig.between(0.5).eye, watched.rig.now.eye) < 40
    assert watched.rig.now.widening == pytest.approx(math.tan(math.radians(13)) / math.tan(math.radians(26)))


@pytest.mark.parametrize("camera", [cameras.SideOn((1, 0, 0)), cameras.TopDown(None), cameras.Fixed((3000, 0, 0))])
def test_zones_keep_the_stick_true_all_round_a_planet(camera):
    level = level_of((Mesh.sphere(700), {"gravity": "surface"}), start=(0, 700, 0))
    level.add_camera_zone(camera)
    watched = Watched(level)
    for _ in range(8):
        shot = watched.play(RIGHT, 20)[-1]
        across, over = on_screen(shot, shot.feet + 50 * shot.body[:, 2]) - on_screen(shot, shot.feet)
        assert across > 2 * abs(over)


class Statue(qs.Behavior):
    script = (
        op.delay(5),
        op.shot((0, 300, 600), (0, 100, 0), fov=30),
        op.delay(5),
        op.shake(),
        op.delay(20),
        op.end_shot(),
    )


def test_a_shot_is_the_same_after_a_rewind_and_in_a_new_rig():
    level = level_of(floor())
    level.add_object(Statue, (0, 0, 900), yaw=90)
    watched = Watched(level)
    states, shots = zip(*((watched.world.snapshot(), *watched.play(REST)) for _ in range(80)), strict=True)
    assert shots[27].eye == pytest.approx((600, 300, 900))
    assert 1 < math.dist(shots[32].eye, shots[27].eye) < 20
    assert shots[-1].eye == pytest.approx(shots[0].eye) and sharpest(shots) < 60
    for state, shot in zip(states[:0:-1], shots[-2::-1], strict=True):
        watched.world.restore(state)
        watched.rig.update()
        assert watched.rig.now.eye == pytest.approx(shot.eye)
        assert CameraRig(Frame(watched.world)).now.eye == pytest.approx(shot.eye)


def test_a_picture_of_some_inputs_has_the_view_that_play_has(monkeypatch):
    played, world, shots = Watched(PLACES["small room"]()), qs.World(PLACES["small room"]()), []
    inputs = [played.press(stick=stick) for stick in ((0, -1), (1, 0), (0, -1)) for _ in range(25)]
    assert any(held.turn for held in inputs)
    monkeypatch.setattr(photograph, "take_picture", lambda frame, shot, size, effects: shots.append(shot))
    world.camera.follow = True
    photograph.picture_after(world, inputs, (16, 9))
    assert shots[0].eye == pytest.approx(played.rig.now.eye)


def test_first_person_looks_round_and_up_and_comes_out_facing_that_way():
    watched = Watched(level_of(floor()))
    watched.press("first_person")
    assert watched.press(stick=(-1, 0), ticks=30) == Input()
    assert watched.rig.now.is_inside_player and sight(watched.rig.now) == pytest.approx((1, 0, 0))
    assert watched.press(stick=(0, 1), ticks=15) == Input(look_up=True)
    assert watched.press("jump").jump
    watched.press(ticks=12)
    assert watched.world.camera.heading == pytest.approx(90) and is_well_framed(watched.rig.now)


@pytest.mark.parametrize("wall", [False, True])
def test_a_cannon_stays_in_the_picture_however_steeply_it_aims(wall):
    level = level_of(floor(0, (-3000, 3000), (-3000, 3000)), rules="free")
    if wall:
        level.add(Mesh.box((2000, 2000, 200)), at=(0, 1000, 850))
    level.add_object(qs.library.Cannon, (0, 0, 500), yaw=180)
    watched = Watched(level)
    while watched.world.player.action != "cannon":
        watched.play(FORWARD)
    shots = watched.play(BACK, 90) + watched.play(FORWARD, 90)
    assert watched.world.player.action == "cannon"
    assert max(sight(shot)[1] for shot in shots) > 0.3
    assert max(np.abs(on_screen(shot, chest(shot))).max() for shot in shots) < 1.001


def test_a_moon_stays_in_the_picture_from_the_cannon_to_the_landing():
    watched, moon = Watched(qs.load(ROOT / "examples" / "powers.py")), np.array([0, 4300, 5200])
    player = watched.world.player
    while player.action != "cannon":
        watched.play(FORWARD)
    watched.play(REST, 50)
    shots = watched.play(JUMP)
    while player.action in ("cannon_shot", "fly"):
        shots += watched.play(Input(stick=(0, 0.5)))
    assert math.dist(player.position, moon) < 950
    for before, shot in itertools.pairwise(shots):
        to_moon = moon - shot.eye
        assert degrees_between(sight(shot), to_moon) - math.degrees(math.asin(900 / math.hypot(*to_moon))) < 20
        assert max(degrees_between(sight(before), sight(shot)), degrees_between(before.up, shot.up)) < 12
    assert all(degrees_between(sight(shot), chest(shot) - shot.eye) < 22 for shot in shots[8:])
