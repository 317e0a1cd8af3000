"""`broken-warp` and `bad-start`, by what each dialect's own engine needs."""

import pytest
from faults import report_on
from small_project import (
    DIALECTS,
    ENTRY,
    EXITS,
    GROUND,
    PIT,
    block,
    collision,
    found_in,
    level_files,
    line_of,
    node,
    outline,
    report_of,
    slab,
    thing,
    write_yard,
)
from support import floor, level_of

import quarterstep as qs

ERROR, NOTE = ("broken-warp", "error"), ("broken-warp", "note")
SOUND = [*ENTRY, *EXITS]
PIPE = thing("bhvWarp", (500, 0, 500), 0x0B)
OLD_HACKER = {"src/game/area.c": "void load_obj_warp_nodes(void) {}\n"}

# What the area has, the words of the cause, and the start of the line that is blamed.
BROKEN = {
    "no object": (
        [*SOUND, PIPE, node(0x0B, 0x0C), node(0x0C)],
        "node 0x0C of area 1, which has no warp object",
        "WARP_NODE(0x0b",
    ),
    "no area": ([*SOUND, PIPE, node(0x0B, area=3)], "area 3, which is not defined", "WARP_NODE(0x0b"),
    "no level": ([*SOUND, PIPE, node(0x0B, level="LEVEL_YARDS")], "level yards, which the project", "WARP_NODE(0x0b"),
    "no node to take": ([*SOUND, PIPE], "bhvWarp takes warp node 0x0B", "OBJECT("),
    "a star with no exit": ([*ENTRY, node(0xF1), thing("bhvStar", (0, 300, 500))], "takes warp node 0xF0", "OBJECT("),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_sound_level_has_no_finding(tmp_path, dialect):
    area = [*SOUND, PIPE, node(0x0B), thing("bhvStar", (0, 300, 500))]
    assert found_in(tmp_path, dialect, area=area, solid=GROUND + PIT) == []


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", BROKEN)
def test_a_planted_warp_is_found_on_its_line(tmp_path, dialect, name):
    area, words, line = BROKEN[name]
    (found,) = found_in(tmp_path, dialect, area=area)
    assert outline([found]) == [ERROR]
    assert words in found.cause
    assert line_of(found).startswith(line)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_death_plane_and_no_nodes_and_the_mends_that_are_given(tmp_path, dialect):
    death, entry = found_in(tmp_path, dialect, area=[], solid=GROUND + PIT)
    assert outline([death, entry]) == [ERROR, ERROR]
    assert "death plane takes warp node 0xF1" in death.cause
    assert "no entry" in entry.cause
    assert ("WARP_NODE" in entry.mend.text) == (dialect != "hacker")
    added = death.mend.text[death.mend.text.index("WARP_NODE") : death.mend.text.index(")") + 1]
    assert found_in(tmp_path, dialect, area=[*ENTRY, added], solid=GROUND + PIT) == []


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"solid": GROUND + slab((1000, 2000), surface="SURFACE_BURNING")}, "lava"),
        ({"tail": "COL_WATER_BOX_INIT(1), COL_WATER_BOX(0, 0, 0, 900, 900, 500),"}, "Drowning"),
        ({"area": [*ENTRY, thing("bhvGoomba", (500, 0, 0))]}, "bhvGoomba"),
        ({}, "Nothing here is known to kill"),
    ],
)
def test_a_missing_death_node_is_an_error_where_something_kills(tmp_path, parts, words):
    (found,) = found_in(tmp_path, **{"area": ENTRY} | parts)
    assert words in found.cause
    assert found.error == bool(parts)


@pytest.mark.parametrize(
    ("dialect", "files", "expected"),
    [("reference", {}, [ERROR]), ("hacker", {}, []), ("hacker", OLD_HACKER, [ERROR]), ("coop", {}, [ERROR])],
)
def test_only_a_recent_hackersm64_needs_no_destination_node(tmp_path, dialect, files, expected):
    area = [*SOUND, PIPE, node(0x0B, 0x0C), thing("bhvAirborneWarp", id=0x0C)]
    assert outline(found_in(tmp_path, dialect, files, area=area)) == expected


def test_each_fork_has_its_own_ways_out(tmp_path):
    star = [*ENTRY, node(0xF1), thing("bhvStar", (0, 300, 500))]
    assert (
        found_in(tmp_path / "a", "hacker", {"include/config/config_game.h": "#define NON_STOP_STARS\n"}, area=star)
        == []
    )
    floor = collision("yard_collision", GROUND + slab((1000, 2000), surface="SURFACE_WARP"))
    floor = floor.replace("COL_TRI(6, 7, 8)", "COL_TRI_SPECIAL(6, 7, 8, 0x21)")
    (found,) = found_in(tmp_path / "b", "hacker", {"levels/yard/leveldata.c": floor})
    assert "warp floor takes warp node 0x21" in found.cause
    stays = {"options.lua": "gServerSettings.stayInLevelAfterStar = 1\n"}
    assert found_in(tmp_path / "d", "coop", stays, area=star) == []
    into_the_base_game = [*ENTRY, node(0xF1, 0x64, level="LEVEL_CASTLE"), node(0xF0, 0x32)]
    assert outline(found_in(tmp_path / "c", "coop", area=into_the_base_game)) == [NOTE]


def test_a_node_that_nothing_takes_is_a_note(tmp_path):
    assert outline(found_in(tmp_path, area=[*SOUND, node(0x0B, area=3)])) == [NOTE]


def test_every_act_is_checked(tmp_path):
    area = [*SOUND, PIPE, node(0x0B, 0x0C), node(0x0C), thing("bhvAirborneWarp", id=0x0C, acts="ACT_1 | ACT_2")]
    (found,) = found_in(tmp_path, area=area)
    assert found.error
    assert found.cause.endswith("in acts 3, 4, 5, 6.")
    assert "only in other acts" in found.mend.text


def test_an_area_is_checked_only_in_the_acts_that_lead_to_it(tmp_path):
    door = thing("bhvWarp", (500, 0, 500), 0x0B, acts="ACT_2")
    second = ["TERRAIN(yard_collision)", "END_AREA()", "AREA(2, yard_geo)", PIPE, node(0x0B, 0x0B), node(0xF1)]
    assert found_in(tmp_path, area=[*SOUND, door, node(0x0B, 0x0B, area=2), *second]) == []


def test_warps_between_levels(tmp_path):
    def hub(*area):
        return level_files("hub", area=area)

    out = [*SOUND, PIPE, node(0x0B, 0x21, level="LEVEL_HUB")]
    (found,) = found_in(tmp_path, files=hub(*ENTRY), area=out)
    assert "node 0x21 of area 1 of hub" in found.cause
    assert found.mend.text.endswith("one of: 0x0A.")
    assert found_in(tmp_path, files=hub(node(0x21), thing("bhvDeathWarp", id=0x21)), area=out) == []
    side_door = [node(0x05, 0x05), thing("bhvAirborneWarp", id=0x05), node(0xF1, 0x05)]
    assert found_in(tmp_path, files=hub(node(0x01, 0x05)), area=side_door) == []
    (found,) = found_in(tmp_path, files=hub(node(0x01, 0x0A)), area=side_door)
    assert (found.error, found.subject) == (True, "no entry")


def test_a_level_that_cannot_be_read_is_named_and_not_blamed(tmp_path):
    files = {"levels/hub/script.c": "const LevelScript level_hub_entry[] = { INIT_LEVEL(),"}
    report = report_of(write_yard(tmp_path, files=files, area=[*SOUND, PIPE, node(0x0B, level="LEVEL_HUB")]))
    assert report.listed == []
    assert "hub are not checked" in report.warnings[0]


def test_instant_warps(tmp_path):
    solid = GROUND + slab((1000, 2000), surface="SURFACE_INSTANT_WARP_1B")
    for warp, expected in (
        ("4, 0, 0, 0", [ERROR]),
        ("1, 5000, 0, 0", [("bad-start", "error")]),
        ("1, -1500, 0, 0", []),
    ):
        assert outline(found_in(tmp_path, area=[*SOUND, f"INSTANT_WARP(0, {warp})"], solid=solid)) == expected


def test_an_instant_warp_of_hackersm64_can_cross_the_whole_level(tmp_path):
    solid = GROUND + slab((-16000, -15000), surface="SURFACE_INSTANT_WARP_1B") + slab((17000, 19000))
    wide = {"include/config/config_world.h": "#define EXTENDED_BOUNDS_MODE 3\n"}
    assert found_in(tmp_path, "hacker", wide, area=[*SOUND, "INSTANT_WARP(0, 1, 33500, 0, 0)"], solid=solid) == []


def entered_at(at, behavior="bhvSpinAirborneWarp"):
    return [node(0x0A), thing(behavior, at, 0x0A), *EXITS]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("at", "solid", "words"),
    [
        ((3000, 200, 0), GROUND, "over no floor"),
        ((3000, 200, 0), GROUND + PIT, "over a death plane"),
        ((600, 0, 600), GROUND + block((500, 600, 500), (600, 290, 600)), "inside a solid"),
    ],
)
def test_a_planted_arrival_is_found_and_its_mend_is_sound(tmp_path, dialect, at, solid, words):
    (found,) = found_in(tmp_path, dialect, area=entered_at(at), solid=solid)
    assert (found.kind, found.error, found.position) == ("bad-start", True, at)
    assert words in found.cause
    assert "bhvSpinAirborneWarp" in line_of(found)
    if "inside" in words:
        assert found.mend.text.startswith("Raise it by 590")
    else:
        spot = tuple(map(int, found.mend.text.partition("(")[2].rstrip(").").split(",")))
        assert found_in(tmp_path, dialect, area=entered_at(spot), solid=solid) == []


def test_the_written_start_is_an_error_only_where_the_game_may_use_it(tmp_path):
    far = "1, 0, 5000, 0, 0"
    assert outline(found_in(tmp_path / "a", "hacker", start=far)) == [("bad-start", "note")]
    first = {"include/config/config_game.h": "#define START_LEVEL LEVEL_YARD\n"}
    (found,) = found_in(tmp_path / "b", "hacker", first, area=[node(0xF1, 0xF8)], start=far)
    assert (found.error, line_of(found)) == (True, f"MARIO_POS({far}),")
    both = found_in(tmp_path / "c", "hacker", area=entered_at((5000, 200, 0)), start=far)
    assert outline(both) == [("bad-start", "error")] * 2


def test_arrivals_over_a_pit_that_are_sound_or_in_doubt(tmp_path):
    at, solid = (3000, 200, 0), GROUND + PIT
    assert found_in(tmp_path, area=entered_at(at, "bhvFlyingWarp"), solid=solid) == []
    assert found_in(tmp_path, area=[*SOUND, thing("bhvWarp", at, 0x0B), node(0x0B)], solid=solid) == []
    (found,) = found_in(tmp_path, area=[*entered_at(at), thing("bhvOwnRaft", (3000, 0, 0))], solid=solid)
    assert not found.error
    assert "bhvOwnRaft" in found.cause


@pytest.mark.parametrize(("code", "severity"), [("", "error"), ("CALL_NATIVE(open_the_cage),", "note")])
def test_an_arrival_inside_an_object_is_in_doubt_if_its_code_is_not_run(tmp_path, code, severity):
    files = {
        "actors/cage.c": collision("cage_collision", block((500, 600, 500), (0, 290, 0))),
        "data/behavior_data.c": "BehaviorScript bhvCage[] = { BEGIN(OBJ_LIST_SURFACE), "
        f"LOAD_COLLISION_DATA(cage_collision), BEGIN_LOOP(), {code} "
        "CALL_NATIVE(load_object_collision_model), END_LOOP() };",
    }
    area = [*entered_at((600, 0, 600)), thing("bhvCage", (600, 0, 600))]
    found = found_in(tmp_path, "hacker", files, area=area)
    assert outline(found) == [("bad-start", severity)]
    assert "inside a solid" in found[0].cause


@pytest.mark.parametrize("rules", ["classic", "free"])
def test_a_level_in_python(rules):
    level = level_of(floor(0), rules=rules)
    level.add_entrance("ledge", (5000, 0, 0))
    level.add_entrance("yard", (500, 0, 0))
    level.add_level("attic", lambda: qs.Level("attic"))
    level.add_warp((0, 0, 500), ("attic", "hatch"))
    warp, entrance = (finding for _, finding in report_on(level).listed)
    assert outline([warp, entrance]) == [ERROR, ("bad-start", "error")]
    assert "'hatch'" in warp.cause
    assert "add_entrance" in line_of(entrance)
