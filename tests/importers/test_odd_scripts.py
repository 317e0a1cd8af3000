"""Scripts that stray from the usual form still play."""

import pytest
from folders import edit, lone_level
from support import FORWARD, hold

import quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.level.survey import count, survey

ENDING = "CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), EXIT(),"


def plays(level):
    hold(world := qs.World(level), FORWARD, 20)
    return world.player.position[2] > 50


@pytest.mark.parametrize("ending", ["", "RETURN(),", "CLEAR_LEVEL(), EXIT(),", "CALL(0, lvl_init_or_update), EXIT(),"])
def test_a_script_that_never_runs_the_game(tmp_path, ending):
    edit((folder := lone_level(tmp_path)) / "script.c", ENDING, ending)
    assert plays(level := qs.load(folder))
    assert ["lacks CALL_LOOP" in warning for warning in level.warnings] == [True]


def test_a_script_that_runs_the_game_in_another_is_left_alone(tmp_path):
    folder = lone_level(tmp_path, data=f"const LevelScript game[] = {{ {ENDING} }};")
    edit(folder / "script.c", ENDING, "JUMP_LINK(game), EXIT(),")
    assert plays(level := qs.load(folder))
    assert level.warnings == []


def test_an_entry_script_of_any_name(tmp_path):
    folder = lone_level(tmp_path)
    edit(folder / "script.c", "level_yard_entry[]", "part[] = { RETURN() }; const LevelScript whole[]")
    assert plays(qs.load(folder))


@pytest.mark.parametrize(
    ("file", "before"), [("script.c", "END_AREA"), ("geo.c", "GEO_END"), ("leveldata.c", "COL_END")]
)
def test_an_unknown_macro_without_arguments(tmp_path, file, before):
    path = (folder := lone_level(tmp_path)) / file
    edit(path, before, f"\n\nNOVELTY, {before}")
    line = path.read_text().partition("NOVELTY")[0].count("\n") + 1
    assert plays(level := qs.load(folder))
    assert [f"{file}:{line}:" in warning and "NOVELTY" in warning for warning in level.warnings] == [True]


@pytest.mark.parametrize("text", ["NOVELTY(1, 2)", "NOVELTY(struct Foo *, (x->y)),", "NOVELTY(1 +)"])
def test_an_unknown_macro_with_no_comma_or_with_any_arguments(tmp_path, text):
    assert plays(level := qs.load(lone_level(tmp_path, area=f"\n{text} TERRAIN_TYPE(1),")))
    assert ["script.c:3:" in warning and "NOVELTY" in warning for warning in level.warnings] == [True]


@pytest.mark.parametrize("text", ["TERRAIN_TYPE(1)", "TERRAIN_TYPE(1 +),", "NOVELTY(1,"])
def test_a_slip_in_a_known_macro_or_an_open_bracket_is_still_an_error(tmp_path, text):
    with pytest.raises(qs.QuarterstepError, match=r"script\.c:\d+: expected"):
        qs.load(lone_level(tmp_path, area=text))


def test_a_list_that_ends_open_after_an_unknown_macro(tmp_path):
    folder = lone_level(tmp_path, area="JUMP_LINK(more),", data="const LevelScript more[] = { NOVELTY(1);")
    with pytest.raises(qs.QuarterstepError, match=r"leveldata\.c:1: the text ends"):
        qs.load(folder)


def test_a_jump_into_the_middle_of_a_command(tmp_path):
    data = """const BehaviorScript bhvLift[] = {
        BEGIN(OBJ_LIST_DEFAULT), SET_HITBOX(1, 1), BEGIN_LOOP(), ADD_FLOAT(oPosY, 1), END_LOOP() };
    const BehaviorScript bhvOther[] = { BEGIN(OBJ_LIST_DEFAULT), GOTO(bhvLift + 2) };"""
    level = qs.load(lone_level(tmp_path, area="OBJECT(0, 500, 0, 0, 0, 0, 0, 0, bhvOther),", data=data))
    hold(world := qs.World(level), FORWARD, 10)
    assert [thing.position[1] for thing in world.objects] == [10]
    assert ["bhvLift + 2 is not the start" in warning for warning in level.warnings] == [True]


def test_behaviours_in_a_file_of_their_own(tmp_path):
    folder = lone_level(tmp_path, area="OBJECT(0, 500, 0, 0, 0, 0, 0, 0, bhvLift),")
    (folder / "behavior_data.c").write_text(
        "const BehaviorScript bhvLift[] = { BEGIN(OBJ_LIST_DEFAULT), BEGIN_LOOP(), ADD_FLOAT(oPosY, 1), END_LOOP() };"
    )
    hold(world := qs.World(qs.load(folder)), FORWARD, 10)
    assert [thing.position[1] for thing in world.objects] == [10]


def test_a_folder_with_only_its_collision(tmp_path):
    (tmp_path / "collision.inc.c").write_text((lone_level(tmp_path / "whole") / "leveldata.c").read_text())
    assert len(qs.World(qs.load(tmp_path)).terrain) == 2


def test_what_stands_in_for_a_layout_is_not_counted(tmp_path):
    ((folder := lone_level(tmp_path)) / "geo.c").unlink()
    linked = draft_of(qs.load(folder)).link()
    counts = count(linked, 1, survey(linked).areas[1])
    assert (counts.graph_nodes, counts.triangles, counts.floors) == (0, 0, 2)


def test_the_forms_of_older_trees(tmp_path):
    data = """const s16 things[] = { MACRO_OBJECT(macro_red_coin, 0, 900, 0, 0), MACRO_OBJECT_END() };
    const BehaviorScript bhvBig[] = { BEGIN(OBJ_LIST_DEFAULT), SCALE(200), BREAK() };"""
    folder = lone_level(tmp_path, area="MACRO_OBJECTS(things), OBJECT(0, 500, 0, 0, 0, 0, 0, 0, bhvBig),", data=data)
    edit(folder / "leveldata.c", "Collision", "s16")
    assert plays(level := qs.load(folder))
    assert (level.warnings, len(qs.World(level).objects)) == ([], 2)
    assert len(qs.World(qs.load(folder / "leveldata.c")).terrain) == 2
