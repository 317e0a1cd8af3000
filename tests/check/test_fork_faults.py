"""The check goes by a level's own rules: what a fork has mended goes, and its own faults come."""

import numpy as np
import pytest
from faults import GROUND, PLANTED, SOUND, box, checked, errors, mesh_of, report_on, shows
from folders import lone_level
from support import collision_text, floor, fork, quad, wall, world_of

import quarterstep as qs
from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.classic.limits import pool_overflows
from quarterstep.collision.rules import Switch
from quarterstep.world.frame import Frame

# For some of the planted faults: the errors under hacker, coop, fixed coop and square coop rules.
OUTCOMES = {
    "straight crack": ["floor-gap"] * 4,
    "flipped tile": ["floor-gap", "exposed-ceiling", "exposed-ceiling", "exposed-ceiling"],
    "lone ceiling": [None, "exposed-ceiling", "exposed-ceiling", "exposed-ceiling"],
    "wall that is a floor": ["leaning-wall"] * 4,
    "ramp through a deck": [None, "shadowed-floor", None, None],
    "slit": [None, "wall-seam", "wall-seam", "wall-seam"],
    "slit in a slanted wall": [None, "wall-seam", "wall-seam", "wall-seam"],
    "low tunnel": ["low-clearance", None, None, None],
}


def kinds(*meshes, rules, severity=errors):
    world, findings = checked(*meshes, rules=rules)
    assert all(shows(world.terrain, finding) for finding in findings)
    return [finding.kind for finding in severity(findings)]


@pytest.mark.parametrize("name", OUTCOMES)
def test_which_faults_stay(name):
    found = [kinds(PLANTED[name][1], rules=fork(each)) for each in ("hacker", "coop", "coop_fixed", "coop_square")]
    assert found == [[kind] if kind else [] for kind in OUTCOMES[name]]


@pytest.mark.parametrize("name", ["turned boxes", "stacked and sunken boxes", "room on wider ground", "stairs"])
def test_a_sound_level_stays_sound(name):
    assert kinds(SOUND[name], rules="hacker") == kinds(SOUND[name], rules=fork("coop_fixed")) == []


def test_a_ceiling_far_under_a_ledge_blocks_only_without_the_fixes():
    meshes = floor(0, z=(-900, 0)), floor(-3000), floor(-600, z=(0, 900)).inside_out()
    for name, walled in (("coop", True), ("coop_fixed", False), ("hacker", False)):
        assert ("exposed-ceiling" in kinds(*meshes, rules=fork(name))) == walled


def test_level_edges_have_no_reach_in_hackersm64():
    assert kinds(GROUND, wall(500, y=(0, 300)), wall(500, y=(303, 900)), rules="hacker", severity=list) == ["wall-seam"]


def test_a_gap_too_low_to_crawl_through():
    assert kinds(GROUND, box((600, 100, 600), (0, 140, 0)), rules="coop") == ["low-clearance"]


def test_height_limits_are_the_trees_own():
    assert [kinds(floor(-14000), rules=fork(name)) for name in ("hacker", "hacker_tuned")] == [["out-of-range"], []]


def test_a_wall_at_the_positive_bound():
    meshes = floor(z=(15000, 16384)), wall(16360)
    assert [kinds(*meshes, rules=fork(name)) for name in ("hacker", "hacker_2_1")] == [["out-of-range"], []]
    assert kinds(*(mesh.rotated((0, 1, 0), 180) for mesh in meshes), rules="hacker") == []


def test_water_that_floods_the_storey_under_its_bed():
    tank = box((1000, 100, 1000), (0, 650, 0)), (floor(1200, (-500, 500), (-500, 500)), {"surface": 2})
    bottom = floor(650, (-500, 500), (-500, 500)), {"surface": 3}
    assert kinds(GROUND, *tank, rules="hacker") == ["bottomless-water"]
    assert kinds(GROUND, *tank, bottom, rules="hacker", severity=list) == []
    assert kinds(GROUND, tank[1], rules="hacker") == []
    assert kinds(GROUND, tank[1], rules="hacker", severity=list) == ["bottomless-water"]


def test_a_corner_at_which_a_wall_is_crowded_out():
    """The slanted wall lies in all four of the cells at the origin, and the other only in the last."""
    slanted = quad((-300, 0, -300), (20, 0, 20), (20, 500, 20), (-300, 500, -300))
    corner = slanted + quad((20, 0, 20), (20, 0, 400), (20, 500, 400), (20, 500, 20))
    assert kinds(GROUND, corner, rules="hacker", severity=list) == ["wall-corner"]
    assert kinds(GROUND, corner.moved((400, 0, 400)), rules="hacker", severity=list) == []


def test_a_corner_with_a_ledge_on_one_side():
    room, ledge = box((1000, 500, 1000), (-200, 250, -200)).inside_out(), floor(500, (-700, 300), (300, 600))
    walls = mesh_of([each for each in room.triangles if np.ptp(each[:, 1])])
    found = [
        kinds(GROUND, order, ledge, rules="hacker", severity=list) for order in (walls, mesh_of(walls.triangles[::-1]))
    ]
    assert any("wall-corner" in each for each in found)


def test_a_triangle_with_no_area(tmp_path):
    point = mesh_of([[(500, 300, 500)] * 3])
    assert kinds(GROUND, point, rules=fork("hacker_2_1", on=Switch.DEGENERATE_FLOORS, off=Switch.DEGENERATES_TRAP)) == [
        "degenerate-triangle"
    ]
    assert kinds(GROUND, point, rules=fork("hacker", off=Switch.DEGENERATES_TRAP), severity=list) == []
    (file := tmp_path / "collision.inc.c").write_text(collision_text([*GROUND.triangles.astype(int), [(5, 0, 5)] * 3]))
    [(area, finding)] = report_on(qs.load(file, rules="hacker")).listed
    assert (finding.kind, finding.error, area.source(finding.surfaces[0]).line) == ("degenerate-triangle", True, 18)


@pytest.mark.parametrize(("rules", "overflows"), [("classic", 1), ("hacker", 0), ("coop", 0)])
def test_a_fork_has_no_pool_for_its_scenery(rules, overflows):
    world = world_of(*[floor(0, (-8000, 8000), (-8000, 8000))] * 14, rules=rules)
    assert len(list(pool_overflows(AreaGeometry(Frame(world)), True))) == overflows


def test_other_rules_than_the_trees_own_are_warned_of(tmp_path):
    (tmp_path / "main.lua").touch()
    folder = lone_level(tmp_path / "levels")
    warned = [
        any("sm64coopdx" in each for each in report_on(qs.load(folder, rules=rules)).warnings)
        for rules in (None, "classic")
    ]
    assert warned == [False, True]
