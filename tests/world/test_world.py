"""Snapshots, replays, the public surface, and a game's own actions and surfaces."""

import copy
import json
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support import (
    FORWARD,
    JUMP,
    REST,
    ROOT,
    both_rules,
    decomp,
    floor,
    hold,
    interpret_ticks,
    level_of,
    random_inputs,
    until,
    wall,
    watch,
    world_of,
)

import quarterstep as qs
from quarterstep import events
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.state.body import Body
from quarterstep.world.frame import Frame
from quarterstep.world.snapshot import FORMAT_VERSION

EXAMPLES = ROOT / "examples"
SAMPLES = ROOT / "tests" / "samples"
LEVELS = {
    "classic": lambda: qs.load("playground"),
    "free": lambda: qs.load("playground", rules="free"),
    "moving": lambda: qs.load(EXAMPLES / "moving_world.py"),
    "custom": lambda: qs.load(EXAMPLES / "glide.py"),
}


def following(level):
    world = qs.World(level)
    world.camera.follow = True
    return world


@pytest.mark.parametrize("name", LEVELS)
def test_a_restored_run_equals_the_uninterrupted_one(name, tmp_path):
    level, inputs = LEVELS[name](), random_inputs(11, 1500)
    world, other = following(level), qs.World(LEVELS[name]())
    history = [(world.step(held), world.snapshot()) for held in inputs]
    for start in range(0, 1400, 53):
        history[start][1].save(tmp_path / "saved.json")
        for saved in (qs.Snapshot.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(history[start][1]))):
            assert saved == history[start][1] == copy.deepcopy(saved)
        other.restore(saved)
        for tick in range(start + 1, start + 100):
            assert (other.step(inputs[tick]), other.snapshot()) == history[tick], (start, tick)


def test_riding_a_lift_is_restored():
    world = qs.World(qs.load("playground"))
    world.player.place((1300, 70, 5300))
    hold(world, REST, 90)
    saved, path = world.snapshot(), watch(world, REST, 60, "position")
    world.restore(saved)
    assert watch(world, REST, 60, "position") == path
    assert path[-1][1] > 1500


def test_a_replay_plays_in_a_new_process(tmp_path):
    world = following(qs.load("playground"))
    replay = qs.Replay(
        world.snapshot(), [*random_inputs(2, 300), qs.Input(stick=(0.5, 1), turn=-33.3), *[FORWARD] * 20]
    )
    for held in replay.inputs:
        world.step(held)
    replay.save(tmp_path / "run.json")
    assert qs.Replay.load(tmp_path / "run.json") == replay
    code = "import sys, quarterstep as qs; r = qs.Replay.load(sys.argv[1]); w = qs.World(qs.load('playground'))"
    code += "; w.restore(r.start); [w.step(i) for i in r.inputs]; print(w.player.position)"
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "run.json"], capture_output=True, text=True)
    assert done.stdout.strip() == str(world.player.position)


def sample_level(rules):
    return level_of(floor(), wall(700), (qs.Mesh.box(100), {"name": "crate", "at": (-900, 0, 0)}), rules=rules)


@both_rules
def test_files_of_format_1_still_open(rules):
    world, replay = qs.World(sample_level(rules)), qs.Replay.load(SAMPLES / f"replay-1-{rules}.json")
    world.restore(replay.start)
    for held in replay.inputs:
        world.step(held)
    assert world.snapshot() == qs.Snapshot.load(SAMPLES / f"snapshot-1-{rules}.json")
    assert (world.tick, world.player.action, world.player.position) == (
        31,
        "jump",
        pytest.approx((0, 253.68, 594.95), abs=0.01),
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.update(version=FORMAT_VERSION + 1), f"format version {FORMAT_VERSION + 1}"),
        (lambda data: data.update(rules_version=9), "rules version 9"),
        (lambda data: data.update(format="other"), "not a Quarterstep snapshot"),
        (lambda data: data.pop("camera"), "'camera' is missing"),
        (lambda data: data["level"].update(hash="0", name="harbor"), "saved in the level 'harbor'"),
        (lambda data: data["player"].update(action="moonwalk"), "moonwalk"),
        (lambda data: data["player"].update(action="recover", variant=99), "variant"),
        (lambda data: data["player"].update(action="custom", custom_action="fly"), "action 'fly'"),
        (lambda data: data["player"].update(platform=7), "damaged"),
        (lambda data: data["player"]["pull"].update(planetoid=1), "damaged"),
        (lambda data: data["player"].update(yaw=1e99), "yaw"),
        (lambda data: data["solids"][0][1].update(scale=[1, 1]), "scale"),
        (lambda data: data["pool"].update(objects=[]), "damaged"),
        (lambda data: data["pool"]["objects"][0].update(behavior="Undefined"), "behaviour 'Undefined'"),
        (lambda data: data["pool"]["objects"][0].update(stack=[["level", 0]]), "behaviour 'level'"),
        (lambda data: data["script"].update(place=["nowhere", 0]), "damaged"),
        (lambda data: data["script"].update(place=5), "damaged"),
        (lambda data: data["flow"].update(area=5), "damaged"),
    ],
)
def test_a_bad_snapshot_is_refused_and_changes_nothing(change, message, tmp_path):
    data, world = json.loads((SAMPLES / "snapshot-1-free.json").read_text()), qs.World(sample_level("free"))
    before = world.snapshot()
    change(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(qs.QuarterstepError, match=message):
        world.restore(qs.Snapshot.load(tmp_path / "bad.json"))
    assert world.snapshot() == before


@both_rules
def test_wild_numbers_in_a_snapshot_cannot_lead_a_kernel_astray(rules, monkeypatch):
    """Interpreted kernels check every index."""

    def cut(value):
        """As the processor does it, where Python would raise."""
        return int(value) if abs(value) < 2**63 else -(2**63)

    for name, module in [*sys.modules.items()]:
        if name.startswith("quarterstep.character.actions."):
            monkeypatch.setattr(module, "int", cut, raising=False)
    world, random = qs.World(sample_level(rules)), np.random.default_rng(0)
    interpret_ticks(monkeypatch)
    good, restored = world.snapshot()._encode(), 0
    names = [name for name, value in good["player"].items() if isinstance(value, int | float)]
    for action in qs.character.catalog.Action:
        data = copy.deepcopy(good)
        data["player"]["action"] = action.name.lower()
        for name in random.choice(names, 12):
            wild = (
                [math.nan, math.inf, 1e30, -3e4]
                if isinstance(good["player"][name], float)
                else [-(2**31), -3, 2**31 - 2]
            )
            value = wild[random.integers(len(wild))] if name not in ("platform", "timer") else 0
            data["player"][name] = max(-(2**15), min(value, 2**15 - 2)) if Body.dtype[name] == np.int16 else value
        try:
            world.restore(qs.Snapshot._decode(data, FORMAT_VERSION))
        except qs.QuarterstepError:
            continue
        restored += 1
        for held in (JUMP, FORWARD):
            world.step(held)
    assert restored > 50


def test_looking_changes_nothing():
    watched, unwatched = following(qs.load("playground")), following(qs.load("playground"))
    view = CameraRig(Frame(watched))
    for held in random_inputs(4, 300):
        watched.step(held), unwatched.step(held), view.update(), view.between(0.5)
    assert watched.snapshot() == unwatched.snapshot()


@both_rules
def test_the_camera_stays_out_of_walls(rules):
    room = qs.Mesh.box((1200, 500, 1200), (0, 250, 0)).inside_out() + qs.Mesh.box((200, 500, 200), (200, 250, 200))
    world = following(level_of(room, rules=rules))
    view, hidden = CameraRig(Frame(world)), []
    for held in random_inputs(8, 700):
        world.step(held)
        view.update()
        for shot in (view.between(0.4), view.between(1)):
            span = np.add(shot.feet, (0, 90, 0)) - shot.eye
            hidden.append(world.terrain.ray_cast(shot.eye, span, np.linalg.norm(span)) is not None)
            assert (np.abs(shot.eye - (0, 250, 0)) < (580, 230, 580)).all()
            assert np.abs(shot.eye - (200, 0, 200))[::2].max() > 100
    assert np.mean(hidden) < 0.01


def test_drawing_is_interpolated():
    world = world_of(floor())
    view = CameraRig(Frame(world))
    for _ in range(10):
        before = world.player.position[2]
        world.step(FORWARD)
        view.update()
    assert [view.between(share).feet[2] for share in (0, 0.25, 1)] == pytest.approx(
        np.interp([0, 0.25, 1], [0, 1], [before, world.player.position[2]])
    )


def test_the_camera_is_behind_a_placed_character_and_trails_only_when_asked():
    world = world_of(floor())
    world.player.place((0, 0, 0), yaw=90)
    hold(world, FORWARD, 10)
    assert world.player.position[0] > 100
    hold(world, qs.Input(stick=(1, 0)), 20)
    assert (world.camera.heading, world.player.yaw) == (90, 0)
    world.camera.follow = True
    hold(world, qs.Input(stick=(1, 0)), 20)
    assert 50 < world.camera.heading < 80


@both_rules
def test_an_action_of_a_games_own(rules):
    world = qs.World(qs.load(EXAMPLES / "glide.py", rules=rules))
    world.player.place((0, 600, -800))
    hold(world, REST, 3)
    heights = [y for _, y, _ in watch(world, JUMP, 20, "position")]
    assert (world.player.action, np.diff(heights)) == ("glide", pytest.approx(-6))
    assert watch(world, REST, 1, "action") == ["fall"]
    until(world, JUMP, "land")
    assert world.player.health == 2176


def test_an_action_on_the_ground_counts_its_ticks_and_water_interrupts_it():
    @qs.action(airborne=False)
    def dash(body):
        if body.ticks == 10:
            return body.switch_now("walk")
        body.speed = 60
        return body.switch_next_tick("fall") if body.ground_step() == "left" else None

    level = level_of(floor())
    level.add_action(dash)
    level.add_water((0, 0, 3000), size=1000)
    world = qs.World(level)
    world.player.start(dash)
    assert watch(world, FORWARD, 11, "action") == ["dash"] * 10 + ["walk"]
    world.player.place((0, 0, 2400))
    world.player.start(dash)
    assert until(world, REST, lambda player: player.action != "dash") == 3
    assert world.player.action in ("plunge", "tread")


@both_rules
def test_a_surface_type_of_a_games_own(rules):
    world = qs.World(qs.load(EXAMPLES / "glide.py", rules=rules))
    until(world, FORWARD, "fall")
    assert (world.player.floor.type_name, world.player.vertical_speed) == ("bouncy", 90)

    touches = []
    sticky = qs.SurfaceType("sticky", lambda world: touches.append(world.tick), like="slow")
    world = world_of(
        (floor(z=(-90, 1500)), {"surface": sticky}),
        floor(z=(1500, 4000)),
        (wall(2500), {"surface": sticky}),
        rules=rules,
    )
    assert max(watch(world, FORWARD, 60, "speed")) < 25
    until(world, FORWARD, lambda player: player.position[2] > 2449)
    assert touches[:60] == list(range(1, 61))
    assert touches[-1] == world.tick > touches[-2] + 20


def test_a_level_can_be_added_to_without_changing_its_worlds():
    level = level_of(floor())
    first = qs.World(level)
    level.add(wall(100))
    assert (len(first.terrain), len(qs.World(level).terrain)) == (2, 4)


def test_a_handle_to_a_removed_object_raises():
    world = qs.World(sample_level("free"))
    (crate,) = world.objects
    world.reload(level_of(floor(), rules="classic"))
    with pytest.raises(qs.QuarterstepError, match="no longer"):
        crate.position  # noqa: B018
    assert watch(world, REST, 3, "position") == [(0, 0, 0)] * 3


def test_events_and_inputs_are_plain_values():
    assert repr(events.PaintingEntered(2, 1)) == "PaintingEntered(painting=2, third=1)"
    assert len({events.Jumped(), events.Jumped(), events.Landed(), events.Hurt(1), events.InstantWarp(1)}) == 4
    assert (
        qs.Input(stick=(2, -0.5), crouch=1)
        == qs.Input.raw(80, -40, 4)
        == pickle.loads(pickle.dumps(qs.Input.raw(80, -40, 4)))
    )
    assert repr(qs.Input(stick=np.array([0, 1]), jump=True)) == "Input(stick=(0.0, 1.0), jump=True)"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda world: world.player.place((0, math.nan, 0)), "finite"),
        (lambda world: world.player.place((1e30, 0, 0)), "must be from"),
        (lambda world: world.player.place((0, 0)), "three numbers"),
        (lambda world: world.player.place((0, 0, 0), yaw=math.inf), "yaw"),
        (lambda world: world.player.start("jmup"), "did you mean jump"),
        (lambda world: world.step((0, 1)), "takes an Input"),
        (lambda world: world.step(qs.Input(stick=(math.nan, 0))), "stick"),
        (lambda world: world.restore(b""), "must be a Snapshot"),
        (lambda world: world.object("lift"), "no object named"),
        (lambda world: world.gravity.switch("x", True), "no gravity field"),
        (lambda world: qs.World("playground"), "qs.load"),
        (lambda world: qs.Replay(world.snapshot(), [1]), "must be an Input"),
        (lambda world: qs.Replay(world.snapshot(), None), "must be an Iterable"),
        (lambda world: world.warp(["cellar"]), "cannot lead to"),
        (lambda world: qs.Level().add_object(qs.library.Coin, (0, 0, 0), acts=7), "an act"),
        (copy.deepcopy, "snapshot"),
        (pickle.dumps, "snapshot"),
        (lambda world: qs.Level(rules="galaxy"), "choose one of"),
        (lambda world: qs.Level().add(floor(), surface="lavva"), "no surface type"),
        (lambda world: qs.Level().add_water((0, 0, 0)), "either"),
        (lambda world: world_of(floor(x=(0, 40000)), rules="classic"), "32767"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        misuse(world_of(floor()))


@pytest.mark.parametrize(("path", "message"), [(None, "a path is needed"), ("a\0b", "a path is"), ("x" * 300, "long")])
def test_a_path_that_cannot_be_used_is_refused(path, message):
    start = world_of(floor()).snapshot()
    for use in (qs.load, qs.load_mesh, qs.Snapshot.load, qs.Replay.load, start.save, qs.Replay(start).save):
        with pytest.raises(qs.QuarterstepError, match=message):
            use(path)


def test_one_act_can_be_given_as_a_number():
    level = level_of(floor())
    level.add_object(qs.library.Coin, (0, 0, 900), acts=3)
    assert [len(qs.World(level, act=act).objects) for act in (2, 3)] == [0, 1]


def end_of_a_run(level):
    world = qs.World(level)
    hold(world, FORWARD, 40)
    return world.snapshot()


@pytest.mark.parametrize("path", [EXAMPLES / "objects.py", ROOT / "tests/projects/reference/levels/hall"])
def test_a_copy_of_a_level_plays_the_same(path):
    level = qs.load(path)
    assert end_of_a_run(level) == end_of_a_run(copy.deepcopy(level))


def test_a_level_that_has_been_played_can_be_sent_to_another_process():
    level = qs.load(ROOT / "tests/vectors/moves/flat.collision.inc.c")
    level.add_object(qs.library.Coin, (0, 0, 2000), name="prize", worth=7)
    end, sent = end_of_a_run(level), pickle.loads(pickle.dumps(level))
    assert (end_of_a_run(sent), qs.World(sent).object("prize").worth) == (end, 7)


def assert_good_start(world):
    start = world.player.position
    assert hold(world, REST, 30) == []
    assert (world.player.action, world.player.position) == ("idle", pytest.approx(start, abs=1))


@both_rules
def test_the_chosen_start_avoids_hazards_and_the_inside_of_things(rules):
    meshes = (
        (floor(-3000, (-8000, 8000), (-8000, 8000)), {"surface": "death_plane"}),
        (floor(x=(-4000, 0)), {"surface": "lava"}),
    )
    world = world_of(
        *meshes, floor(x=(0, 4000)), qs.Mesh.box((2000, 900, 8000), (1000, 400, 0)), rules=rules, start=None
    )
    assert_good_start(world)
    assert world.player.position[0] > 2000 or world.player.position[1] == 850


@both_rules
def test_every_real_area_starts_well_and_survives_random_play(rules):
    for number, path in enumerate(sorted(decomp().glob("levels/*/areas/*/collision.inc.c"))):
        world = qs.World(qs.load(path, rules=rules))
        harmed = any(isinstance(event, events.Died | events.Hurt) for event in hold(world, REST, 60))
        assert not harmed or path.parts[-4] == "bowser_2", path  # Its only fixed floor is lava.
        assert np.isfinite([watch(world, held, 1, "position") for held in random_inputs(number, 1000)]).all(), path
