"""`quarterstep check` as a modder uses it."""

import json
import re

import pytest
import small_project
from faults import GROUND, PLANTED, SLAB, shifted, triangles_of
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, collision_text, command, decomp, floor
from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.check.baseline import read_baseline
from quarterstep.check.findings import KINDS, SUMMARIES
from quarterstep.cli import app

CRACKED = PLANTED["straight crack"][1]
SAMPLE = ROOT / "tests" / "samples" / "baseline-1.json"
HARBOUR = ROOT / "examples" / "faulty_harbour.py"


def write(path, *meshes, name="test", tail=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(collision_text(triangles_of(*meshes).astype(int).tolist(), tail).replace("test[]", f"{name}[]"))
    return path


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], catch_exceptions=False)


def findings(*arguments):
    return json.loads(check(*arguments, "--json").stdout)["findings"]


def test_the_json_and_the_exit_status_of_the_real_command(tmp_path):
    file = write(tmp_path / "collision.inc.c", CRACKED)
    done = command("check", file, "--json")
    assert done.returncode == 1
    assert "Checking area 1" in done.stderr
    report = json.loads(done.stdout)
    assert report["areas"] == [{"area": 1, "rules": "classic", "bounds": 8192, "triangles": 4}]
    (found,) = report["findings"]
    assert (found["kind"], found["severity"], found["area"]) == ("floor-gap", "error", 1)
    assert qs.World(qs.load(file)).terrain.find_floor(*found["position"]).surface is None
    lines = file.read_text().splitlines()
    for surface, source in zip(found["surfaces"], found["sources"], strict=True):
        assert source["file"] == str(file)
        assert f"COL_TRI({3 * surface}," in lines[source["line"] - 1]


def test_the_table_gives_the_rules_the_place_and_the_mend(tmp_path):
    done = check(write(tmp_path / "collision.inc.c", CRACKED))
    assert done.exit_code == 1
    for words in ("classic rules, bounds ±8192", "floor-gap", "(1, 0, 0)", "Weld vertex", "1 error (1 floor-gap)"):
        assert words in done.stdout


def test_notes_pass_and_are_listed_only_on_request(tmp_path):
    file = write(tmp_path / "collision.inc.c", GROUND, SLAB.moved((0, -270, 0)))
    brief, full = check(file), check(file, "--all")
    assert brief.exit_code == full.exit_code == 0
    assert "No errors" in brief.stdout
    assert "low-clearance" not in brief.stdout
    assert "low-clearance" in full.stdout


def test_a_name_is_neither_markup_nor_a_command_to_the_terminal(tmp_path):
    (file := tmp_path / "level.py").write_text("import quarterstep as qs\nlevel = qs.Level('[/bold]\\x1b[2J')\n")
    assert "[/bold]?[2J" in check(file).stdout


def folder(root):
    """A level whose second area has a crack, and whose first has a far object with a ceiling that pokes out."""
    level = root / "levels" / "bob"
    write(level / "one.inc.c", GROUND, floor(0, (4000, 6000), (-1000, 1000)), name="one")
    write(level / "two.inc.c", CRACKED, name="two")
    write(level / "raft" / "collision.inc.c", shifted(SLAB, (200, 300, 200), (2, 0, 0)), name="raft")
    (level / "leveldata.c").write_text(
        "".join(f'#include "{name}.inc.c"\n' for name in ("one", "two", "raft/collision"))
    )
    (level / "geo.c").write_text("const GeoLayout plain[] = { GEO_NODE_START(), GEO_END() };\n")
    (level / "script.c").write_text(
        """const BehaviorScript bhvRaft[] = { BEGIN(OBJ_LIST_SURFACE), LOAD_COLLISION_DATA(raft),
            BEGIN_LOOP(), CALL_NATIVE(load_object_collision_model), END_LOOP() };
        const LevelScript level_bob_entry[] = { INIT_LEVEL(),
            AREA(1, plain), OBJECT(0, 5000, 0, 0, 0, 0, 0, 0, bhvRaft), TERRAIN(one), END_AREA(),
            AREA(2, plain), TERRAIN(two), END_AREA(),
            MARIO_POS(1, 0, 0, 0, 0), CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), EXIT() };"""
    )
    return level


def test_every_area_of_a_folder_is_checked_with_its_far_objects(tmp_path):
    level = folder(tmp_path)
    exposed, gap = (found for found in findings(level) if found["severity"] == "error")
    assert (exposed["area"], exposed["kind"], gap["area"], gap["kind"]) == (1, "exposed-ceiling", 2, "floor-gap")
    assert exposed["sources"][0]["object"] == "bhvRaft"
    assert exposed["sources"][0]["file"].endswith("collision.inc.c")
    assert {found["area"] for found in findings(level, "--area", 2)} == {2}
    with pytest.raises(qs.QuarterstepError, match="area 5"):
        check(level, "--area", 5)


def test_a_hackersm64_tree_has_no_limit_on_scenery_but_keeps_that_on_boxes(tmp_path):
    tiles = [floor(0, (x, x + 100), (z, z + 100)) for x in range(-1700, 1700, 100) for z in range(-1700, 1700, 100)]
    boxes = "COL_WATER_BOX_INIT(21),\n" + "COL_WATER_BOX(0, 0, 0, 9, 9, -50),\n" * 21
    file = write(tmp_path / "levels" / "bob" / "collision.inc.c", *tiles, tail=boxes)

    def overflowing():
        causes = " ".join(found["cause"] for found in findings(file) if found["kind"] == "pool-overflow")
        return [pool for pool in ("triangles", "boxes") if pool in causes]

    assert overflowing() == ["triangles", "boxes"]
    (config := tmp_path / "include" / "config" / "config_world.h").parent.mkdir(parents=True)
    config.write_text("#define EXTENDED_BOUNDS_MODE 1\n")
    assert overflowing() == ["boxes"]


def test_a_lone_file_says_when_its_bounds_were_widened(tmp_path):
    file = write(tmp_path / "collision.inc.c", floor(0, (0, 9000)))
    assert "--bounds 8192" in check(file).stderr
    assert [found["kind"] for found in findings(file, "--bounds", 8192)] == ["out-of-range"]


def test_a_baseline_outlasts_a_new_export_and_fails_only_on_new_errors(tmp_path):
    file, baseline = write(tmp_path / "collision.inc.c", CRACKED), tmp_path / "known.json"
    assert check(file, "--save-baseline", baseline).exit_code == 0
    write(file, SLAB.moved((500, 0, 0)), CRACKED)
    assert check(file, "--baseline", baseline).exit_code == 0
    write(file, CRACKED, CRACKED.moved((0, 1000, 0)))
    assert check(file, "--baseline", baseline).exit_code == 1
    assert [(f["position"][1], f["known"]) for f in findings(file, "--baseline", baseline)] == [
        (1000, False),
        (0, True),
    ]


def test_saving_one_area_keeps_the_others_in_the_baseline(tmp_path):
    level, baseline = folder(tmp_path), tmp_path / "known.json"
    for area in (1, 2):
        check(level, "--area", area, "--save-baseline", baseline)
    assert check(level, "--baseline", baseline).exit_code == 0


def test_the_sample_baseline_still_covers_its_level():
    assert check(HARBOUR).exit_code == 1
    assert check(HARBOUR, "--baseline", SAMPLE).exit_code == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not JSON"),
        ("[]", "not a Quarterstep baseline"),
        ('{"format": "quarterstep-baseline", "version": 2}', "version 2"),
    ],
)
@pytest.mark.parametrize("option", ["--baseline", "--save-baseline"])
def test_another_file_is_neither_read_as_a_baseline_nor_written_over(tmp_path, text, words, option):
    (file := tmp_path / "known.json").write_text(text)
    with pytest.raises(qs.QuarterstepError, match=words):
        check(HARBOUR, option, file)
    assert file.read_text() == text


@settings(max_examples=60)
@given(
    st.sampled_from(["kind", "area", "low", "high", "triangles"]),
    st.recursive(
        st.none() | st.floats() | st.integers() | st.text(max_size=3), lambda each: st.lists(each, max_size=4)
    ),
)
def test_a_damaged_baseline_is_read_or_refused_by_name(tmp_path_factory, field, value):
    saved, file = json.loads(SAMPLE.read_text()), tmp_path_factory.getbasetemp() / "damaged.json"
    saved["errors"][0][field] = value
    file.write_text(json.dumps(saved))
    try:
        assert len(read_baseline(file)) == len(saved["errors"])
    except qs.QuarterstepError as error:
        assert "damaged.json" in str(error)


def test_the_report_on_the_first_course_is_short():
    done = check(decomp() / "levels" / "bob")
    assert done.exit_code == 1
    assert len(done.stdout.splitlines()) < 150


def faulty_project(root):
    """With a broken warp, a crack, and a note, in a folder whose name is long and has spaces."""
    cracked = [(*map(tuple, corners), "SURFACE_DEFAULT") for corners in triangles_of(CRACKED).astype(int).tolist()]
    area = [
        *small_project.ENTRY,
        *small_project.EXITS,
        small_project.thing("bhvWarp", (500, 0, 500), 0x0B),
        small_project.node(0x0C, area=3),
    ]
    area[1] = small_project.thing("bhvSpinAirborneWarp", (-500, 200, 0), 0x0A)
    return small_project.write_yard(root / "my hack", area=area, solid=cracked, head=["LOAD_MODEL_FROM_GEO(1, gone)"])


def test_a_finding_has_one_number_and_one_path_in_every_output(tmp_path):
    level, page, sarif = faulty_project(tmp_path), tmp_path / "report.html", tmp_path / "report.sarif"
    done = check(level, "--all", "--html", page, "--sarif", sarif)
    found, (run,) = findings(level), json.loads(sarif.read_text())["runs"]
    assert [(each["number"], each["kind"]) for each in found] == [
        (1, "broken-warp"),
        (2, "floor-gap"),
        (3, "broken-warp"),
    ]
    for each, result in zip(found, run["results"], strict=True):
        file, line = each["lines"][0]["file"], each["lines"][0]["line"]
        assert re.search(rf"^#{each['number']} +{each['kind']}  {each['severity']}", done.stdout, re.MULTILINE)
        assert f" {file}:{line}" in done.stdout
        assert result["locations"] == [
            {"physicalLocation": {"artifactLocation": {"uri": file}, "region": {"startLine": line}}}
        ]
        assert (result["level"], result["properties"]["number"]) == (each["severity"], each["number"])
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == each["kind"]
    assert found[0]["lines"][0]["file"] == "levels/yard/script.c"
    assert "warning: levels/yard/script.c:3: unknown name gone" in done.stderr
    assert "my hack" not in done.stdout + done.stderr + page.read_text("utf-8") + sarif.read_text() + json.dumps(found)


def test_a_path_is_never_broken_across_lines(tmp_path):
    file = write(tmp_path / ("a long name " * 12).strip() / "collision.inc.c", CRACKED)
    assert f" {file}:" in check(file).stdout


def test_a_baseline_knows_a_warp_by_its_node_and_leaves_the_numbers(tmp_path):
    level, baseline, sarif = faulty_project(tmp_path), tmp_path / "known.json", tmp_path / "report.sarif"
    check(level, "--save-baseline", baseline)
    script = (level / "script.c").read_text().replace("500, 0, 500", "700, 0, 0")
    (level / "script.c").write_text(
        script.replace("TERRAIN", small_project.thing("bhvWarp", (500, 0, 500), 0x0D) + ", TERRAIN")
    )
    assert check(level, "--baseline", baseline, "--sarif", sarif).exit_code == 1
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    assert [(each["properties"]["number"], bool(each["suppressions"])) for each in results] == [
        (2, False),
        (1, True),
        (3, True),
        (4, False),
    ]
    assert "0x0D" in results[0]["message"]["text"]


def test_sarif_puts_a_finding_in_a_mesh_on_the_file_of_its_level(tmp_path):
    check(HARBOUR, "--sarif", sarif := tmp_path / "report.sarif")
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    places = {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results}
    assert places == {"examples/faulty_harbour.py"}
    assert len({each["partialFingerprints"]["quarterstep/v1"] for each in results}) == len(results)


def test_every_kind_has_a_summary():
    assert tuple(SUMMARIES) == KINDS
