"""The small projects that we wrote in each dialect."""

import json
import math

import numpy as np
import pytest
from folders import COVE, HALL, PIER, PROJECTS, STEPPE, copied, edit
from support import FORWARD, REST, ROOT, command, hold, random_inputs, until

import quarterstep as qs
from quarterstep.app.hot_reload import Watcher
from quarterstep.app.photograph import picture_after
from quarterstep.level.area import draft_of
from quarterstep.level.survey import count, inert_behaviors, survey

EACH = pytest.mark.parametrize("folder", [HALL, STEPPE, PIER, COVE], ids=lambda folder: folder.name)


def named(world, name):
    return [thing for thing in world.objects if thing.name == name]


def said(events):
    return [event.value for event in events if getattr(event, "name", "") == "say"]


def counts(folder, act=1):
    linked = draft_of(qs.load(folder)).link()
    ((index, area),) = survey(linked, act).areas.items()
    return count(linked, index, area)


def walk_until_warped(world):
    for _ in range(300):
        if any(isinstance(event, qs.events.Warped) for event in world.step(FORWARD)):
            return
    raise AssertionError(f"no warp; the player is at {world.player.position}")


@pytest.mark.parametrize(
    ("folder", "expected", "bounds"),
    [
        (HALL, (1, 6, 3, 2, 3, 8, 2, 2, 0, 0, 1), 8192),
        (STEPPE, (1, 2, 0, 0, 0, 8, 2, 2, 0, 0, 0), 16384),
        (PIER, (1, 3, 0, 0, 0, 8, 2, 2, 0, 0, 1), 32768),
        (COVE, (2, 3, 2, 1, 1, 9, 2, 2, 0, 0, 1), 16384),
    ],
)
def test_what_each_holds(folder, expected, bounds):
    assert counts(folder) == expected
    assert qs.World(qs.load(folder))._state.character.baked.geometry.rules.bounds == bounds


@pytest.mark.parametrize(
    ("folder", "ground", "ahead"),
    [
        (HALL, None, (255, 0, 0)),
        (STEPPE, (0, 0, 255), (255, 0, 0)),
        (PIER, (0, 0, 255), (255, 0, 0)),
        (COVE, (255, 255, 0), None),
    ],
)
def test_each_draws_its_ground_and_its_models(opengl, folder, ground, ahead):
    pixels = np.asarray(picture_after(qs.World(qs.load(folder)), [REST] * 2, (160, 90))).astype(int)
    if ground:
        assert tuple(pixels[-3, 20]) == pytest.approx(ground, abs=3)
    else:  # A placeholder: quiet, and not plain.
        assert pixels[-20:].min() > 40
        assert 3 < np.ptp(pixels[40:, :40, 1]) < 60
    assert not ahead or (np.abs(pixels - ahead).max(axis=2) < 4).sum() > 30


@EACH
def test_a_restored_run_equals_the_whole_one(folder, tmp_path):
    world, inputs = qs.World(qs.load(folder)), random_inputs(1, 150)
    for held in inputs[:50]:
        world.step(held)
    world.snapshot().save(tmp_path / "saved.json")
    other = qs.World(qs.load(folder))
    other.restore(qs.Snapshot.load(tmp_path / "saved.json"))
    for held in inputs[50:]:
        assert world.step(held) == other.step(held)
    assert [thing.position for thing in world.objects] == [thing.position for thing in other.objects]
    assert world.player.position == other.player.position


def test_the_first_format_of_snapshot_holds_the_librarys_objects_and_a_warp_under_way():
    world = qs.World(qs.load(HALL))
    world.restore(qs.Snapshot.load(ROOT / "tests/samples/snapshot-1-folder.json"))
    assert (world.progress["coins"], named(world, "bhvMessagePanel")[0].text) == (1, "Mind the plank.")
    walk_until_warped(world)
    assert (world.level_name, world.player.position[0]) == ("isle", pytest.approx(400, abs=10))


@EACH
def test_files_as_people_save_them_read_like_clean_ones(folder, tmp_path):
    copy = copied(folder, tmp_path / "Mes niveaux é")
    for path in tmp_path.rglob("*.[ch]"):
        comment = "// café\n".encode("cp1252") if len(path.name) % 2 else b"\xef\xbb\xbf"
        path.write_bytes((comment + path.read_bytes()).replace(b"\n", b"\r\n"))
    assert counts(copy) == counts(folder)


def test_acts_choose_objects_by_the_rule_of_the_dialect():
    assert [counts(HALL, act).script_objects for act in range(1, 7)] == [6, 7, 7, 6, 6, 6]
    assert [counts(STEPPE, act).script_objects for act in (5, 6)] == [2, 1]


def test_only_what_the_level_reaches_is_resolved():
    (warning,) = qs.load(HALL).warnings
    assert "hall_texture" in warning


def test_a_behaviour_of_the_tree_runs_with_the_trees_constants():
    world = qs.World(qs.load(HALL))
    hold(world, REST, 16)
    assert named(world, "bhvLamp")[0].yaw == pytest.approx(90 + 16 * 0x200 * 360 / 0x10000)


def test_hackersm64s_wide_flags_and_parameters():
    world = qs.World(qs.load(STEPPE))
    world.step(REST)
    (beacon,) = named(world, "bhvBeacon")
    assert (beacon["oFlags"], beacon["oBhvParams"]) == (1 | 1 << 20, 0x01020304)


def test_a_bone_rests_turned_under_an_uneven_scale():
    world = qs.World(qs.load(PIER))
    scale = world._state.definitions.models.get("E_MODEL_FLAG")
    assert (scale.matrix @ scale.children[0].matrix) @ (0, 0, 10, 1) == pytest.approx((20, 5, 0, 1))


@pytest.mark.parametrize(("folder", "text"), [(HALL, "Mind the plank."), (PIER, "No fishing.")])
def test_a_sign_says_the_projects_own_words(folder, text):
    world = qs.World(qs.load(folder))
    world.player.place(named(world, "bhvMessagePanel")[0].position)
    assert said(hold(world, REST, 2)) == [text]


def test_an_object_whose_native_is_lacking_is_solid_and_listed_once():
    level = qs.load(HALL)
    (raft,) = inert_behaviors(survey(draft_of(level).link()).areas.values())
    assert (raft.name, raft.objects, raft.lacks, raft.first.line) == ("bhvRaft", 1, ["bhv_raft_loop"], 5)
    world = qs.World(level)
    world.player.place((-1500, 400, 0))
    hold(world, REST, 30)
    assert world.player.position[1] == 300


def test_a_native_or_a_whole_behaviour_can_be_supplied_in_python():
    def rise(thing, world):
        thing.move(up=2)

    class Kite(qs.Behavior):
        script = (qs.op.loop(rise),)

    for folder, symbols, name in (HALL, {"bhv_raft_loop": rise}, "bhvRaft"), (COVE, {"bhvKite": Kite}, "Kite"):
        level = qs.load(folder, symbols=symbols)
        world = qs.World(level)
        before = named(world, name)[0].position[1]
        hold(world, REST, 10)
        assert named(world, name)[0].position[1] == before + 20
        assert not inert_behaviors(survey(draft_of(level).link()).areas.values())


def test_the_manuals_example_moves_a_solid_object(tmp_path):
    project = copied(HALL, tmp_path).parents[1]
    page = (ROOT / "docs/modding.md").read_text(encoding="utf-8")
    (project / "mine.py").write_text(page.split("```python\n")[1].partition("```")[0])
    world = qs.World(level := qs.load(project / "mine.py"))
    world.player.place((-1500, 320, 0))
    hold(world, REST, 50)
    assert world.player.position[1] == pytest.approx(500, abs=5)
    assert project / "levels/hall/script.c" in draft_of(level).files()


def test_a_seesaw_has_the_levels_own_shape_from_the_start_and_tilts():
    world = qs.World(qs.load(HALL))
    assert world.terrain.find_floor(1690, 400, 190).height == 300
    assert world.terrain.find_floor(1710, 400, 0).height == 0
    world.player.place((1500, 300, 150))
    hold(world, REST, 40)
    assert named(world, "bhvSeesawPlatform")[0].rotation[0] > 3
    assert world.player.position[1] < 295


def test_a_platform_on_a_track_waits_and_then_follows_the_levels_trajectory():
    world = qs.World(qs.load(HALL))
    hold(world, REST, 30)
    assert named(world, "bhvPlatformOnTrack")[0].position == (2500, 200, -2500)
    world.player.place((2500, 200, -2500))
    platform = named(world, "bhvPlatformOnTrack")[0]
    assert until(world, REST, lambda player: platform.position[2] != -2500) > 20
    _, y, z = platform.position  # It has dipped under its rider.
    hold(world, REST, 100)
    share = 1000 / math.hypot(800 - y, -1500 - z)
    assert platform.position == pytest.approx((2500, y + (800 - y) * share, z + (-1500 - z) * share), abs=1)
    assert platform.stood_on and math.dist(world.player.position, platform.position) < 30


def test_a_pipe_leads_to_another_level_and_its_star_leads_back():
    world = qs.World(qs.load(HALL))
    world.player.place((0, 300, -2000))
    hold(world, REST, 90)
    assert (world.level_name, world.player.position) == ("isle", (0, 0, 0))
    walk_until_warped(world)
    assert (world.level_name, world.player.position[::2]) == ("hall", pytest.approx((-800, -800), abs=10))
    assert world.progress["stars"] == ("isle star 3",)


@pytest.mark.parametrize(("z", "yaw", "x"), [(2200, 0, 400), (2800, 180, 1000)])
def test_a_door_lets_out_on_the_side_that_the_character_was_going_to(z, yaw, x):
    world = qs.World(qs.load(HALL))
    world.player.place((0, 0, z), yaw=yaw)
    world.camera.heading = yaw
    walk_until_warped(world)
    assert (world.level_name, world.player.position[0]) == ("isle", pytest.approx(x, abs=10))


def test_a_lone_export_warns_with_file_and_line_and_plays():
    level = qs.load(COVE)
    assert [text for text in level.warnings if "script.c:11" in text and "SCROLL_TEXTURES" in text]
    world = qs.World(level)
    hold(world, REST, 2)
    assert [coin.position for coin in named(world, "Coin")] == [(2000, 0, z) for z in range(-320, 321, 160)]
    assert named(world, "bhvExclamationBox")[0].count == 3


def test_a_mods_folder_stands_for_its_only_level_and_a_trees_names_its_levels():
    assert qs.load(PROJECTS / "coop").name == "pier"
    with pytest.raises(qs.QuarterstepError, match=r"holds 2 levels(.|\n)*hall, isle"):
        qs.load(PROJECTS / "reference")


def test_info_prints_a_table_or_json():
    table, data = command("info", HALL), command("info", HALL, "--json", "--act", 2)
    assert (table.returncode, data.returncode) == (0, 0)
    assert table.stdout.count("bhv_raft_loop") == 1
    report = json.loads(data.stdout)
    assert report["areas"] == [counts(HALL, 2)._asdict()]
    assert sum("bhv_raft_loop" in warning for warning in report["warnings"]) == 1


def test_an_export_that_is_half_written_is_an_error_until_it_is_whole(tmp_path):
    folder = copied(COVE, tmp_path)
    world = qs.World(level := qs.load(folder))
    hold(world, FORWARD, 20)
    watcher, path, place = Watcher(level), folder / "area_2/collision.inc.c", world.player.position
    whole = path.read_text()

    def outcome():
        watcher.look()
        watcher.look()
        return watcher.take()

    path.write_text(whole[:150])
    assert "collision.inc.c" in str(error := outcome())
    assert isinstance(error, qs.QuarterstepError)
    path.write_text(whole)
    edit(path, "0, 0, ", "0, -200, ")
    world.reload(outcome())
    assert world.player.position == place
    hold(world, REST, 30)
    assert world.player.position[1] == -200
