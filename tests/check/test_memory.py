"""`missing-segment`, and `pool-overflow` for objects and moving surfaces."""

import pytest
from small_project import (
    DIALECTS,
    ENTRY,
    EXITS,
    collision,
    display_list,
    found_in,
    level_files,
    line_of,
    outline,
    slab,
    thing,
)

SOUND = [*ENTRY, *EXITS]
MISSING, FULL = [("missing-segment", "error")], [("pool-overflow", "error")]


def raw(slot, name):
    return f"LOAD_RAW({slot}, _{name}_geoSegmentRomStart, _{name}_geoSegmentRomEnd)"


def packed(slot, name):
    return f"LOAD_MIO0({slot}, _{name}_mio0SegmentRomStart, _{name}_mio0SegmentRomEnd)"


def solid_behavior(shape, *steps, native="load_object_collision_model"):
    body = ", ".join(["BEGIN(OBJ_LIST_SURFACE)", f"LOAD_COLLISION_DATA({shape})", *steps, "BEGIN_LOOP()"])
    return {
        "data/behavior_data.c": f"const BehaviorScript bhvCrate[] = {{ {body}, CALL_NATIVE({native}), END_LOOP() }};\n"
    }


CRATE = slab((0, 99), (0, 99))
TREE = solid_behavior("crate_collision") | {
    "actors/group1_geo.c": "const GeoLayout crate_geo[] = { GEO_DISPLAY_LIST(LAYER_OPAQUE, crate_dl), GEO_END() };\n",
    "actors/group1.c": display_list("crate_dl", CRATE) + collision("crate_collision", CRATE),
    "levels/scripts.c": "LevelScript script_func_global_2[] = { LOAD_MODEL_FROM_GEO(0x54, crate_geo), RETURN() };",
}
DATA, LAYOUTS, MODEL = packed(5, "group1"), raw(0x0C, "group1"), "JUMP_LINK(script_func_global_2)"
SHOWN, SOLID = thing("bhvStaticObject", model=0x54), thing("bhvCrate", (500, 200, 500))

# The head of the script, the object, and words of the cause.
PLANTED = {
    "late": ([DATA, MODEL, LAYOUTS], SHOWN, "group1_geo, but that is not loaded until line 5"),
    "no layouts": ([DATA, MODEL], SHOWN, "group1_geo, but the script never loads that"),
    "no data": ([LAYOUTS, MODEL], SHOWN, "draws crate_dl, which is in group1, but the script never"),
    "no collision": ([], SOLID, "takes its collision, crate_collision, from group1"),
    "replaced": ([DATA, packed(5, "group2")], SOLID, "segment 0x05 holds group2 instead"),
    "wrong number": ([packed(6, "group1")], SOLID, "wrong segment number"),
    "no model": ([DATA, LAYOUTS], SHOWN, "model 0x54, which this level never loads"),
}


@pytest.mark.parametrize("dialect", ["reference", "hacker"])
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_segment_is_found(tmp_path, dialect, name):
    head, placed, words = PLANTED[name]
    (found,) = found_in(tmp_path, dialect, TREE, head=head, area=[*SOUND, placed])
    assert outline([found]) == MISSING
    assert words in found.cause
    assert found.lines[0].source.path.endswith("script.c")


@pytest.mark.parametrize(
    ("dialect", "head"), [("reference", [DATA, LAYOUTS]), ("hacker", ["LOAD_GROUPA(group1)"]), ("coop", [])]
)
def test_each_dialect_has_its_own_way_to_load_a_group(tmp_path, dialect, head):
    assert found_in(tmp_path, dialect, TREE, head=[*head, MODEL], area=[*SOUND, SHOWN, SOLID]) == []


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_object_that_comes_before_its_model(tmp_path, dialect):
    (found,) = found_in(tmp_path, dialect, TREE, head=[DATA, LAYOUTS], area=[*SOUND, SHOWN, MODEL])
    assert outline([found]) == MISSING
    assert line_of(found) == f"{SHOWN},"


@pytest.mark.parametrize("dialect", ["reference", "hacker"])
def test_the_commands_of_a_mend_mend_it(tmp_path, dialect):
    (found,) = found_in(tmp_path, dialect, TREE, head=[MODEL], area=[*SOUND, SHOWN])
    commands = found.mend.text.partition(" add ")[2].rstrip(".").split(" and ")
    assert found_in(tmp_path, dialect, TREE, head=[*commands, MODEL], area=[*SOUND, SHOWN]) == []


def test_data_of_another_level_and_of_this_one(tmp_path):
    files = (
        solid_behavior("hub_collision")
        | level_files("hub")
        | {"levels/hub/header.h": "extern Collision hub_collision[];"}
    )
    (found,) = found_in(tmp_path / "a", files=files, area=[*SOUND, SOLID])
    assert "hub_segment_7, but that is another level's" in found.cause
    (found,) = found_in(tmp_path / "b", files={"sm64.ld": ""})
    assert "LOAD_MIO0(0x07, _yard_segment_7SegmentRomStart" in found.mend.text


@pytest.mark.parametrize(
    ("dialect", "files", "size"),
    [
        ("reference", {}, 240),
        ("hacker", {"src/game/object_list_processor.h": "#define OBJECT_POOL_CAPACITY (30 + 9)"}, 39),
        ("coop", {}, 1200),
    ],
)
def test_the_pool_of_objects_holds_the_player_too(tmp_path, dialect, files, size):
    area = [*SOUND, *[thing("bhvStaticObject")] * (size - 2), thing("bhvStaticObject", acts="ACT_4")]
    (found,) = found_in(tmp_path, dialect, files, area=area)
    assert outline([found]) == FULL
    assert f"{size + 1:,} objects in act 4" in found.cause
    assert outline(found_in(tmp_path, dialect, files, area=area[:-1])) == [("pool-overflow", "note")]


TILES = [each for n in range(30) for each in slab((100 + 10 * n, 110 + 10 * n), (100, 200))]


def rafts(root, dialect, count, files=None, apart=0, native="load_object_collision_model"):
    area = [
        *SOUND,
        *(thing("bhvCrate", (0, -300 - (200 + apart) * n // 200, apart * n // 4 - apart)) for n in range(count)),
    ]
    files = solid_behavior("tiles", native=native) | (files or {})
    found = found_in(root, dialect, files, area=area, data=collision("tiles", TILES))
    return [finding for finding in found if finding.subject.startswith("moving")]


def test_the_moving_surfaces_of_hackersm64_are_counted_in_bytes(tmp_path):
    each = 60 * (48 + 8)
    assert rafts(tmp_path, "hacker", 9) == []
    (found,) = rafts(tmp_path, "hacker", 10)
    assert found.error
    assert f"need {10 * each:,} bytes. The pool has 32,768" in found.cause
    assert len(found.lines) == 10
    assert rafts(tmp_path, "hacker", 10, apart=2000) == []
    assert rafts(tmp_path, "hacker", 10, native="load_object_static_model") == []
    assert outline(rafts(tmp_path, "hacker", 10, native="bhv_own_loop")) == [("pool-overflow", "note")]
    assert (
        rafts(tmp_path, "hacker", 10, {"src/engine/surface_load.h": f"#define DYNAMIC_SURFACE_POOL_SIZE {10 * each}"})
        == []
    )


def test_in_the_reference_they_share_the_pool_of_the_scenery(tmp_path):
    files = {"src/engine/surface_load.c": "void alloc(void) { sSurfacePoolSize = 181; }"}
    assert rafts(tmp_path / "a", "reference", 2, files) == []
    (found,) = rafts(tmp_path / "a", "reference", 3, files)
    assert "need 180 triangles. The scenery leaves room for 179 of 181" in found.cause
    assert rafts(tmp_path / "b", "coop", 12) == []
