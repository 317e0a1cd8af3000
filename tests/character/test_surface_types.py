"""Every id of the table of surface types has its effect, under both sets of rules and with the world turned."""

import functools
import re

import numpy as np
import pytest
from support import (
    FORWARD,
    JUMP,
    REST,
    ceiling,
    floor,
    hold,
    ramp,
    random_inputs,
    random_rotation,
    rows,
    until,
    wall,
    watch,
)

import quarterstep as qs
from quarterstep import events
from quarterstep.collision.surface_types import C_NAMES, STREAM_MARKERS, TYPES, Grip, Trait
from quarterstep.level.area import draft_of
from quarterstep.numeric import matrices
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

TABLE = {int(row["id"], 16): row for row in rows("surface_types.csv")}


class Scene:
    """Builds small worlds around one surface type, and reads them in their own axes."""

    def __init__(self, id, setting):
        self.id, self.rules = id, "classic" if setting == "classic" else "free"
        self.turn = random_rotation(3) if setting == "turned" else ((0, 1, 0), 0)
        self.rotation = matrices.rotation(*self.turn)

    def world(self, mesh=None, *plain, start=(0, 0, 0), water=False, flow_level=0, id=None, **options):
        level = qs.Level(rules=self.rules, **options)
        typed = {"surface": self.id if id is None else id, "flow": self.rotation[:, 0], "flow_level": flow_level}
        level.add((mesh or floor()).rotated(*self.turn), **typed)
        for other in plain:
            other, surface = other if isinstance(other, tuple) else (other, 0)
            level.add(other.rotated(*self.turn), surface=surface)
        if self.rules == "free":
            level.add_gravity(qs.gravity.Parallel(self.rotation[:, 1]))
        if water:
            level.add_water((0, 0, 0), size=(8000, 4000, 8000), axes=self.rotation.T)
        level.set_start(self.rotation @ start, facing=self.rotation[:, 2])
        return qs.World(level)

    def crossing(self, *others):
        """A world in which running forward crosses a strip of the type."""
        return self.world(floor(z=(200, 600)), floor(z=(-900, 200)), *(others or [floor(z=(600, 4000))]))

    def position(self, world):
        return self.rotation.T @ world.player.position

    def cues(self, world, ticks=45):
        return [event for event in hold(world, FORWARD, ticks) if not isinstance(event, events.Footstep)]

    def wall_stops_camera(self, world):
        return world.terrain.ray_cast(self.rotation @ (0, 99, 0), self.rotation[:, 2], camera=True) is not None


def inert(scene):
    """The same run as on default ground, of the same slipperiness."""
    course = (
        floor() + qs.Mesh.box(500, (0, 100, 500)) + ceiling(450, x=(300, 900)) + ramp(30, 300).moved((0, 170, -700))
    )
    like = {"default": 0, "very_slippery": 0x13, "slippery": 0x14, "not_slippery": 0x15}[
        TABLE[scene.id]["slipperiness"]
    ]
    worlds = scene.world(course, terrain="snow"), scene.world(course, terrain="snow", id=like)
    for held in random_inputs(scene.id, 300):
        first, second = ((world.step(held), world.player.position, world.player.action) for world in worlds)
        assert first == second


def grip(scene):
    """Braking, and the least tilt that forces a slide."""
    braking, holds, slides = {
        "default": (4, 36, 40),
        "not_slippery": (6, 70, None),
        "slippery": (1.4, 18, 22),
        "very_slippery": (0.4, 8, 12),
    }[TABLE[scene.id]["slipperiness"]]
    world = scene.world()
    world.player.start("walk")
    world.player.speed = 30
    assert watch(world, REST, 1, "speed") == [pytest.approx(30 - braking)]
    assert watch(scene.world(ramp(holds, 1000)), REST, 1, "action") == ["idle"]
    assert slides is None or watch(scene.world(ramp(slides)), REST, 1, "action") == ["belly_slide"]


def burns(scene):
    world = scene.world()
    assert (world.step(), world.player.action, world.player.vertical_speed) == (
        [events.Hurt(3)],
        "lava_boost",
        pytest.approx(80.8),
    )
    world = scene.world(wall(100), floor())
    until(world, qs.Input(stick=(0, 1), jump=True), "lava_boost")
    assert (world.player.yaw, world.player.speed) == (180, 24)


def hangs(scene):
    world = scene.world(ceiling(380), floor())
    assert watch(world, JUMP, 50, "action")[-1] == "ceiling_grab"
    assert scene.position(world)[1] == pytest.approx(220)


def slows(scene):
    assert max(watch(scene.world(), FORWARD, 80, "speed")) == pytest.approx(24.3, abs=0.3)


def falls_out(scene):
    for height, expected in ((2060, []), (2040, [events.Died("fell")])):
        assert scene.world(floor(-4500), start=(0, height - 4500, 0)).step() == expected


def lifts(scene):
    falls_out(scene)
    world = scene.world(floor(-4500), start=(0, -1800, 0))
    assert set(watch(world, REST, 150, "action")) == {"updraft"}
    assert -1500 < scene.position(world)[1] < 500


def carries_swimmers(scene):
    for flow_level, speed in enumerate((28, 12, 8, 4)):
        world = scene.world(start=(0, 500, 0), water=True, flow_level=flow_level)
        hold(world, REST, 10)
        assert scene.position(world)[::2] == pytest.approx((10 * speed, 0), abs=1e-3)


def is_intangible(scene):
    world = scene.world(floor(), floor(-400), start=(0, 100, 0))
    until(world, REST, "land")
    assert scene.position(world)[1] == pytest.approx(-400)


def sinks(scene):
    effect, world = TABLE[scene.id]["effect"], scene.world(floor(x=(-8000, 8000)))
    if "on contact" in effect:
        assert until(world, REST, "sink") == 1
    elif "160" in effect:
        assert until(world, REST, "sink") == 317
    else:
        hold(world, REST, 200)
        assert world._state.character.body.sand_depth == int(effect.split()[-1])
    if "fatal" in effect:
        assert events.Died("quicksand") in hold(world, REST, 40)
    for flow_level, speed in enumerate((12, 8, 4, 0)):
        world = scene.world(flow_level=flow_level)
        hold(world, REST, 5)
        assert scene.position(world) == pytest.approx((5 * speed * ("drifting" in effect), 0, 0), abs=1e-3)


def blows(scene):
    standing, falling = scene.world(), scene.world(start=(0, 900, 0))
    for world in (standing, falling):
        hold(world, REST, 4)
    assert scene.position(standing)[0] == pytest.approx(4 * 3.2 + 6)
    assert scene.position(falling)[0] == pytest.approx(1.2 * 10)


def is_hard(scene):
    for terrain in ("snow", "sand"):
        for id, action in ((scene.id, "land"), (0, "buried")):
            assert until(scene.world(start=(0, 1100, 0), terrain=terrain, id=id), REST, action) < 30


def is_noisy(scene):
    assert set(hold(scene.world(terrain="stone"), FORWARD, 30)) == {events.Footstep("stone", alternative=True)}
    assert set(hold(scene.world(terrain="stone", id=0), FORWARD, 30)) == {events.Footstep("stone")}


def raises(event):
    def check(scene):
        assert scene.cues(scene.crossing()) == [event]

    return check


def is_a_pool(scene):
    world = scene.world(start=(0, 310, 0))
    until(world, REST, lambda _: scene.position(world)[1] < 80)
    assert events.PaintingEntered(14, scene.id - 0xFD) in world.step()


def times_a_race(scene):
    world = scene.world(floor(z=(200, 600)), floor(z=(-900, 200)), (floor(z=(600, 4000)), 0x34), id=0x33)
    started, stopped = scene.cues(world)
    assert (started, stopped) == (events.TimerStarted(), events.TimerStopped(16))
    assert world.race_ticks == 16


def sets_camera(mode):
    def check(scene):
        world, distances = scene.crossing(), {}
        for _ in range(45):
            happened = [event for event in world.step(FORWARD) if isinstance(event, events.CameraModeChanged)]
            if happened:
                shot = CameraRig(Frame(world)).now
                distances[happened[0].mode] = np.linalg.norm(shot.eye - shot.focus)
        assert list(distances) == [mode, "follow"]
        assert (distances[mode] < distances["follow"]) == (mode == "close")
        world = scene.world()
        world.camera.follow, world.camera.heading = True, 30
        hold(world, qs.Input(stick=(1, 0)), 20)
        assert {"free_roam": 30, "eight_directions": 45}.get(mode, world.camera.heading) == pytest.approx(
            world.camera.heading, abs=0.01
        )

    return check


def swings_camera(heading):
    def check(scene):
        world = scene.world()
        world.camera.follow, world.camera.heading = True, 100
        hold(world, REST, 40)
        assert world.camera.heading == pytest.approx(heading, abs=0.02)

    return check


def stops_only_the_camera(scene):
    world = scene.world(wall(200), floor())
    assert scene.wall_stops_camera(world)
    hold(world, FORWARD, 30)
    assert scene.position(world)[2] > 300


def passes_the_camera(scene):
    world = scene.world(wall(200), floor())
    assert not scene.wall_stops_camera(world)
    hold(world, FORWARD, 30)
    assert scene.position(world)[2] == pytest.approx(150)


def is_not_looked_over(scene):
    heights = [
        (scene.rotation.T @ CameraRig(Frame(scene.world(wall(-300, y=(0, 400)), floor(), id=id))).now.eye)[1]
        for id in (scene.id, 0)
    ]
    assert heights[0] < 400 < heights[1]


def passes_the_vanished(scene):
    for vanish in (False, True):
        world = scene.world(wall(200) + floor())
        world.player.vanish = vanish
        hold(world, FORWARD, 30)
        assert (scene.position(world)[2] > 200, world.player.action) == (vanish, "walk")


def is_no_type(scene):
    with pytest.raises(qs.QuarterstepError, match="not a surface type"):
        scene.world()


def painting(event, first):
    return lambda scene: raises(event(*divmod(scene.id - first, 3)))(scene)


# By the words of the table's own description. The first that fits is used.
CHECKS = {
    "stream marker": is_no_type,
    "ordinary|nothing reads|no special|^slide|^(reduced|extra) grip(?!.*footstep)": inert,
    "burns": burns,
    "hang": hangs,
    "capped at 24": slows,
    "updraft": lifts,
    "less than 2048": falls_out,
    "current": carries_swimmers,
    "200 lower": is_intangible,
    "stuck": is_hard,
    "sink|sand": sinks,
    "sideways wind": blows,
    "footstep": is_noisy,
    "music": raises(events.MusicCue()),
    "looking up": raises(events.LookUpSpot()),
    "at any height": raises(events.WarpFloor()),
    "warp slot": lambda scene: raises(events.InstantWarp(scene.id - 0x1B))(scene),
    "race clock": times_a_race,
    "close mode": sets_camera("close"),
    "boss mode": sets_camera("boss"),
    "free-roaming": sets_camera("free_roam"),
    "eight-direction": sets_camera("eight_directions"),
    "recentres": swings_camera(0),
    "swings right": swings_camera(160),
    "swings left": swings_camera(40),
    "camera only": stops_only_the_camera,
    "camera passes": passes_the_camera,
    "does not steer": is_not_looked_over,
    "vanish": passes_the_vanished,
    "painting 14 (.a pool|warp range)": is_a_pool,
    "ripples": painting(events.PaintingRippled, 0xA6),
    "enters": painting(events.PaintingEntered, 0xD3),
}


@pytest.mark.parametrize("setting", ["classic", "free", "turned"])
@pytest.mark.parametrize("id", TABLE, ids=lambda id: TABLE[id]["name"])
def test_effect(id, setting):
    scene = Scene(id, setting)
    next(check for words, check in CHECKS.items() if re.search(words, TABLE[id]["effect"]))(scene)
    if id not in STREAM_MARKERS and not TYPES[id].traits & (
        Trait.BURNS | Trait.SAND | Trait.INTANGIBLE | Trait.CAMERA_ONLY | Trait.UPDRAFT | Trait.WIND
    ):
        grip(scene)


def test_the_engines_table_has_the_same_names_classes_and_forces():
    assert set(TYPES) == set(TABLE) - set(STREAM_MARKERS)
    for id, info in TYPES.items():
        row = TABLE[id]
        assert C_NAMES[row["name"]] == id
        assert (info.traits & Trait.GRIP, bool(info.traits & Trait.HAS_FORCE)) == (
            Grip[row["slipperiness"].upper()],
            row["has_force"] == "1",
        )


@pytest.mark.parametrize("setting", ["classic", "turned"])
def test_slide_terrain_and_steep_jumps(setting):
    scene = Scene(0, setting)
    assert watch(scene.world(ramp(2), terrain="slide"), REST, 1, "action") == ["belly_slide"]
    world = scene.world(ramp(33))
    hold(world, FORWARD, 10)
    assert watch(world, qs.Input(stick=(0, 1), jump=True), 1, "action") == ["steep_jump"]


@functools.cache
def playground_types():
    terrain = qs.World(qs.load("playground")).terrain
    return {terrain.surface(index).type for index in range(len(terrain))}


def test_the_playground_has_a_labelled_patch_of_each_kind():
    def kind(info):
        traits = info.traits & ~Trait.CUE_WHEN_NEAR
        traits &= ~Trait.GRIP if traits & ~Trait.GRIP else -1
        return traits & ~(0 if traits & ~Trait.HAS_FORCE else Trait.HAS_FORCE), info.cue and info.cue.kind

    assert {kind(TYPES[id]) for id in playground_types()} == {kind(info) for info in TYPES.values()}
    labels = " ".join(label.text for label in draft_of(qs.load("playground")).common.labels)
    assert [id for id in playground_types() if TYPES[id].name.replace("_", " ") not in labels] == []
    assert qs.World(qs.load("playground")).terrain.find_water_level(-4000, 0) == -60
