"""On real levels, the public queries confirm every finding."""

import pytest
from faults import report_on, shows
from small_project import NEW_KINDS
from support import checkout, decomp

import quarterstep as qs
from quarterstep.check.scripts.level_script import NOT_PLAYED

# Each tree's variable, the levels that its author made, and its rules.
TREES = [
    ("TARREY_TOWN", ("bob", "castle_grounds", "wf"), "classic"),
    ("SLIDE64", ("bob", "castle_courtyard", "castle_grounds", "lll", "ssl"), "hacker"),
    ("HANGOUT_MAP", ("castle_grounds",), "coop"),
    ("HACKER_SM64", ("bob",), "hacker"),
]


def confirmed(path):
    report = report_on(qs.load(path))
    for area, finding in report.listed:
        assert shows(area.terrain, finding), (path, finding)
    return report


def test_all_the_areas_of_the_reference():
    files = sorted(decomp().glob("levels/*/areas/*/collision.inc.c"))
    assert len(files) == 45
    reports = [confirmed(file) for file in files]
    assert not any(report.warnings for report in reports)
    assert len({finding.kind for report in reports for _, finding in report.listed}) >= 7


@pytest.mark.parametrize("name", ["wf", "ttc"])
def test_a_level_with_its_solid_objects(name):
    listed = confirmed(decomp() / "levels" / name).listed
    assert any(area.model(finding.surfaces[0]).owner for area, finding in listed)


@pytest.mark.parametrize(("variable", "names", "rules"), TREES)
def test_the_levels_of_mods(variable, names, rules):
    for name in names:
        assert {area.geometry.rules for area in confirmed(checkout(variable) / "levels" / name).areas} == {rules}


def test_the_levels_of_the_reference_work_and_so_have_no_error_of_their_scripts_or_scenery():
    folders = [path.parent for path in decomp().glob("levels/*/script.c") if path.parent.name not in NOT_PLAYED]
    assert len(folders) == 30
    for folder in folders:
        report = report_on(qs.load(folder))
        assert report.warnings == []
        assert [finding for _, finding in report.listed if finding.error and finding.kind in NEW_KINDS] == []
