"""What an sm64coopdx mod gets from its Lua and from a base game; and what any project keeps in odd places."""

import random

import pytest
from folders import edit, lone_level
from support import REST, collision_text, hold

import quarterstep as qs
from quarterstep.cli.options import Opening
from quarterstep.formats.decomp.lua import Lua
from quarterstep.level.area import draft_of
from quarterstep.level.survey import inert_behaviors, survey

SLAB = collision_text([((-300, 0, -300), (0, 0, 300), (300, 0, -300))]).replace("test", "slab")
SETS = 'o.collisionData = smlua_collision_util_get("slab")'
LOADS = "load_object_collision_model()"
BASE = {
    "include/sm64.h": "",
    "include/model_ids.h": "#define MODEL_CRATE 0x44",
    "include/object_constants.h": "enum { CRATE_SMALL, CRATE_LARGE };",
    "levels/scripts.c": """const LevelScript script_func_global_1[] = {
        LOAD_MODEL_FROM_GEO(MODEL_CRATE, crate_geo), RETURN() };""",
    "levels/bob/header.h": "extern const Collision bob_seg7_plank[];",
    "levels/bob/leveldata.c": SLAB.replace("slab", "bob_seg7_plank"),
    "actors/common_geo.c": "const GeoLayout crate_geo[] = { GEO_SHADOW(0, 1, 77), GEO_END() };",
    "actors/common.c": SLAB.replace("slab", "crate_collision"),
    "data/behavior_data.c": """const BehaviorScript bhvCrate[] = { BEGIN(OBJ_LIST_SURFACE),
        LOAD_COLLISION_DATA(crate_collision), BEGIN_LOOP(), CALL_NATIVE(load_object_collision_model), END_LOOP() };""",
    "src/game/behaviors/seesaw.inc.c": "Collision *sSeesawPlatformCollisionModels[] = { bob_seg7_plank };",
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def placed(behavior, model=0, params=0):
    return f"OBJECT({model}, 0, 300, 0, 0, 0, 0, {params}, {behavior}),"


def mod(place, area, lua=""):
    """The character drops from y = 400, past whatever is at 300."""
    folder = lone_level(place / "mod/levels", area=area, data=SLAB)
    edit(folder / "script.c", "MARIO_POS(1, 0, 0, 0, 0)", "MARIO_POS(1, 0, 0, 400, 0)")
    (place / "mod/main.lua").write_text(lua)
    return folder


def landing(level):
    world = qs.World(level)
    hold(world, REST, 25)
    return round(world.player.position[1])


def definitions(level):
    return survey(draft_of(level).link())


def lacking(level):
    return [name for each in inert_behaviors(definitions(level).areas.values()) for name in each.lacks]


@pytest.mark.parametrize(
    "lua",
    [
        f"function a(o) {SETS} end function b(o) {LOADS} end id_bhvSlab = hook_behavior(nil, 9, true, a, b)",
        f"""hook_behavior(nil, OBJ_LIST_SURFACE, false, function(o)
            {SETS} -- end)
            o.oCollisionDistance = 0x800; o.oFlags = A | B
        end, function (o) {LOADS} end, 'bhvSlab')""",
        f"""local SHAPE = smlua_collision_util_get('slab')
        local a = function(obj) obj.collisionData = SHAPE {LOADS} end
        bhvSlab =
            hook_behavior(nil, 9, true, nil, a)""",
    ],
)
def test_a_lua_behaviour_that_only_sets_and_loads_its_collision_works(tmp_path, lua):
    level = qs.load(mod(tmp_path, placed("id_bhvSlab"), lua))
    assert (landing(level), lacking(level), level.warnings) == (300, [], [])


@pytest.mark.parametrize(
    ("init", "loop", "height", "lacks"),
    [
        (SETS, f"if o.oTimer > 3 then o.oPosY = 0 end {LOADS}", 300, ["b"]),
        (SETS, "", 0, []),
        (SETS, f"--[==[ ]] \n {LOADS} ]==]", 0, []),
        (f"if x then {SETS} else {SETS.replace('slab', 'test')} end", LOADS, 0, ["a", "b"]),
    ],
)
def test_one_that_does_more_is_listed_and_is_solid_only_if_that_is_clear(tmp_path, init, loop, height, lacks):
    lua = f"function a(o) {init} end\nfunction b(o) {loop} end\nid_bhvSlab = hook_behavior(nil, 9, true, a, b)"
    level = qs.load(mod(tmp_path, placed("id_bhvSlab"), lua))
    assert (landing(level), lacking(level)) == (height, lacks)


def test_lua_can_give_one_of_the_games_platforms_a_shape(tmp_path):
    lua = f"hook_behavior(id_bhvSeesawPlatform, 9, false, function(o) {SETS} end, nil)"
    level = qs.load(mod(tmp_path, placed("id_bhvSeesawPlatform"), lua))
    assert (landing(level), lacking(level)) == (300, [])


def test_any_text_can_be_read_as_lua():
    chance = random.Random(18)
    words = (
        f"function a ( ) , end if -- [[ ]] ' \" {{ }} = nil \n hook_behavior( add_scroll_target(1,'a' {LOADS}".split(
            " "
        )
    )
    for _ in range(300):
        text = " ".join(chance.choices(words, k=40))
        lua = Lua([text])
        assert lua.text.count("\n") == text.count("\n")
        assert not any(each.collision for each in lua.behaviors.values())
        assert all(each.part == "a" for each in lua.scroll_targets)


@pytest.mark.parametrize("behavior", ["id_bhvCrate", "bhvSeesawPlatform"])
def test_a_base_game_gives_scripts_and_collision(tmp_path, behavior):
    folder = mod(tmp_path, placed(behavior))
    alone = qs.load(folder)
    assert (landing(alone), "--base" in draft_of(alone).resolver.remarks()[0]) == (0, True)
    level = qs.load(folder, base=write(tmp_path / "game", BASE))
    assert (landing(level), lacking(level), level.warnings) == (300, [], [])


@pytest.mark.parametrize(
    ("loading", "model"),
    [
        ("", "E_MODEL_CRATE"),
        ("JUMP_LINK(script_func_global_1),", 68),
        ("LOAD_MODEL_FROM_GEO(MODEL_CRATE, crate_geo),", 68),
    ],
)
def test_and_models_and_constants(tmp_path, loading, model):
    folder = mod(tmp_path, loading + placed("id_bhvCrate", model, "CRATE_LARGE"))
    defined = definitions(Opening(str(folder), base=write(tmp_path / "game", BASE)).load())
    [spawn] = defined.areas[1].spawns
    assert (spawn.params, defined.models.get(spawn.model).operands["size"]) == (1, 77)


def test_a_base_game_must_be_a_tree_and_be_for_a_folder(tmp_path):
    with pytest.raises(qs.QuarterstepError, match="this is no base game"):
        qs.load(mod(tmp_path, ""), base=tmp_path)
    with pytest.raises(qs.QuarterstepError, match="from a ROM"):
        qs.load(mod(tmp_path, ""), base=write(tmp_path / "coop", BASE | {"src/pc/djui/djui.c": ""}))
    with pytest.raises(qs.QuarterstepError, match="only a level folder takes a base game"):
        qs.load("playground", base=tmp_path)


def test_a_mod_is_read_as_its_game_reads_it(tmp_path):
    folder = mod(tmp_path, "WARP_NODE(1, 24, 1, 10, 0) WARP_NODE(2, 9, 1, 255, 0),, TERRAIN(loose),")
    (folder / "script.c").rename(folder / "custom.script.c")
    write(
        folder,
        {"script.c": "const LevelScript level_yard_entry[] = { EXIT() };", "a/b.c": SLAB.replace("slab", "loose")},
    )
    area = definitions(qs.load(folder.rename(folder.with_name("bob")))).areas[1]
    assert (area.nodes[1].level, area.nodes[2].level, area.terrain.name) == ("wf", None, "loose")


def test_a_tree_may_keep_its_scripts_anywhere(tmp_path):
    files = {name: text for name, text in BASE.items() if name != "data/behavior_data.c"}
    files["src/game/ours.c"] = BASE["data/behavior_data.c"]
    files["actors/more/geo.c"] = f"const LevelScript crates[] = {{ {placed('bhvCrate')} RETURN() }};"
    folder = mod(tmp_path, "JUMP_LINK(crates),")
    (write(tmp_path / "mod", files) / "main.lua").unlink()
    level = qs.load(folder)
    assert (landing(level), level.warnings) == (300, [])


@pytest.mark.parametrize("written", ["SURFACE_ACID", "0x06"])
def test_a_projects_own_surface_type_can_be_one_of_ours(tmp_path, written):
    folder = lone_level(tmp_path)
    edit(folder / "leveldata.c", "SURFACE_DEFAULT", written)
    level = Opening(str(folder), surface=[f"{written}=ice", "SURFACE_ASID=ice"]).load()
    assert qs.World(level).terrain.find_floor(0, 0, 0).surface.type_name == "ice"
    assert ["SURFACE_ASID, so its mapping does nothing" in each for each in level.warnings] == [True]

    touches = []
    world = qs.World(qs.load(folder, symbols={written: qs.SurfaceType("acid", touches.append)}))
    hold(world, REST, 3)
    assert touches == [world] * 3


@pytest.mark.parametrize(("given", "words"), [("SURFACE_A", "must be a surface type and"), ("SURFACE_A=ise", "ice")])
def test_a_wrong_mapping_is_refused(tmp_path, given, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        Opening(str(lone_level(tmp_path)), surface=[given]).load()
