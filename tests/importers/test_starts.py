"""Where play begins in a level folder, and where its warps come out."""

import pytest
from folders import edit, lone_level
from support import FORWARD, REST, collision_text, hold

import quarterstep as qs

ENTRY = "OBJECT(0, 3000, 200, 0, 0, 90, 0, 0x000A0000, bhvSpinAirborneWarp),"
OTHER = "OBJECT(0, 3200, 0, 0, 0, 0, 0, 0x00050000, bhvAirborneWarp),"
ISLAND = ((2000, 0, -1000), (3000, 0, 1000), (4000, 0, -1000))
RAFT = """const BehaviorScript bhvRaft[] = { BEGIN(OBJ_LIST_SURFACE), LOAD_COLLISION_DATA(raft),
    BEGIN_LOOP(), CALL_NATIVE(load_object_collision_model), END_LOOP(), };"""
RAFT += collision_text([((-300, 0, -300), (0, 0, 300), (300, 0, -300))]).replace("test", "raft")


def yard(place, start, area=ENTRY, ground="SURFACE_DEFAULT", tail=""):
    """An island round x = 3000; and ground of some type round the origin, 500 lower."""
    folder = lone_level(place, area=area)
    edit(folder / "script.c", "MARIO_POS(1, 0, 0, 0, 0)", f"MARIO_POS(1, 0, {str(start)[1:-1]})")
    near = ((-1000, -500, -1000), (0, -500, 1000), (1000, -500, -1000), ground)
    (folder / "leveldata.c").write_text(collision_text([ISLAND, near], tail) + RAFT)
    return folder


def start_of(folder, **options):
    return qs.World(qs.load(folder), **options).player.position


def test_a_sound_written_start_is_kept(tmp_path):
    assert start_of(yard(tmp_path, (10, -500, 0))) == (10, -500, 0)


@pytest.mark.parametrize("start", [(0, 0, 0), (10, 700, 0), (-5000, 0, 0)], ids=["default", "high", "over nothing"])
def test_a_leftover_start_gives_way_to_the_entry_warp(tmp_path, start):
    player = qs.World(qs.load(yard(tmp_path, start, OTHER + ENTRY))).player
    assert (player.position, player.yaw) == ((3000, 200, 0), 90)


@pytest.mark.parametrize("ground", ["DEATH_PLANE", "BURNING", "INSTANT_QUICKSAND", "DEEP_QUICKSAND", "WARP"])
def test_so_does_a_deadly_one(tmp_path, ground):
    assert start_of(yard(tmp_path, (10, 0, 0), ground=f"SURFACE_{ground}")) == (3000, 200, 0)


def test_the_default_start_is_kept_without_an_entry_warp_or_right_under_it(tmp_path):
    assert start_of(yard(tmp_path, (0, 0, 0), OTHER)) == (0, 0, 0)
    assert start_of(yard(tmp_path, (0, 0, 0), ENTRY.replace("3000", "0"))) == (0, 0, 0)


def test_deep_water_or_a_solid_object_makes_deadly_ground_safe(tmp_path):
    water = "COL_WATER_BOX_INIT(1), COL_WATER_BOX(0, -900, -900, 900, 900, 100),"
    assert start_of(yard(tmp_path, (10, 0, 0), ground="SURFACE_BURNING", tail=water)) == (10, 0, 0)
    assert start_of(yard(tmp_path, (10, 3000, 0), tail=water)) == (10, 3000, 0)
    raft = "OBJECT(0, 0, -100, 0, 0, 0, 0, 0, bhvRaft),"
    world = qs.World(qs.load(yard(tmp_path, (10, 0, 0), ENTRY + raft, "SURFACE_BURNING")))
    hold(world, REST, 30)
    assert world.player.position == (10, -100, 0)


def test_any_other_warp_comes_next_and_then_open_ground_with_a_warning(tmp_path, caplog):
    lost = ENTRY.replace("3000", "0")
    assert start_of(yard(tmp_path, (10, 0, 0), lost + OTHER, "SURFACE_BURNING")) == (3200, 0, 0)
    assert not caplog.text
    assert start_of(yard(tmp_path, (10, 0, 0), lost, "SURFACE_BURNING"))[0] > 2000
    assert "over deadly ground, so play starts on other ground" in caplog.text


def test_the_entry_warp_may_be_in_another_area_unless_one_is_asked_for(tmp_path):
    folder = yard(tmp_path, (0, 0, 0), f"END_AREA(), AREA(2, yard_geo), TERRAIN(test), {ENTRY}")
    assert qs.World(qs.load(folder)).area == 2
    assert start_of(folder, area=1) == (0, 0, 0)


def test_the_fall_from_a_high_warp_does_no_harm(tmp_path):
    world = qs.World(qs.load(yard(tmp_path, (0, 0, 0), ENTRY.replace("200", "4000"))))
    health = world.player.health
    hold(world, REST, 100)
    assert (world.player.position, world.player.health) == ((3000, 0, 0), health)


def test_a_start_in_a_warp_does_not_take_it(tmp_path):
    area = "OBJECT(0, 3000, 0, 0, 0, 0, 0, 0x000A0000, bhvWarp), WARP_NODE(0x0A, LEVEL_YARD, 1, 0x0A, 0),"
    world = qs.World(qs.load(yard(tmp_path, (0, 0, 0), area)))
    assert not any(isinstance(event, qs.events.Warped) for _ in range(60) for event in world.step())
    assert world.player.position[0] == 3000


@pytest.mark.parametrize(
    ("area_source", "arrives"),
    [(None, True), ("void get_destination_warp_object(void);", True), ("void load_obj_warp_nodes(void);", False)],
)
def test_a_newer_hackersm64_needs_no_node_at_a_warps_end(tmp_path, area_source, arrives):
    area = OTHER + "OBJECT(0, 0, -500, 200, 0, 0, 0, 0x00010000, bhvWarp), WARP_NODE(1, LEVEL_YARD, 1, 5, 0),"
    folder = yard(tmp_path / "levels", (10, -500, 0), area)
    for name, text in (("include/config/config_world.h", ""), ("src/game/area.c", area_source)):
        if text is not None:
            (tmp_path / name).parent.mkdir(parents=True)
            (tmp_path / name).write_text(text)
    level = qs.load(folder, rules="classic")
    assert any("leads to node 5" in warning for warning in level.warnings) != arrives
    world = qs.World(level)
    world.camera.heading = 0
    while not any(isinstance(event, qs.events.Warped) for event in world.step(FORWARD)):
        assert world.tick < 200
    assert round(world.player.position[0], -2) == (3200 if arrives else 0)


def test_a_tree_can_add_behaviours_at_which_warps_come_out(tmp_path):
    folder = yard(tmp_path / "levels", (0, 0, 0), ENTRY.replace("bhvSpinAirborneWarp", "bhvHatch"))
    assert start_of(folder) == (0, 0, 0)
    (tmp_path / "src/game").mkdir(parents=True)
    (tmp_path / "src/game/area.c").write_text("const BehaviorScript *sWarpBhvSpawnTable[] = { bhvWarp, bhvHatch };")
    assert start_of(folder) == (3000, 200, 0)


def test_a_node_that_is_only_arrived_at_may_lead_nowhere(tmp_path):
    assert not qs.load(yard(tmp_path, (0, 0, 0), ENTRY + "WARP_NODE(0x0A, LEVEL_YARD, 1, 0, 0),")).warnings
