"""The check under free rules."""

import numpy as np
import pytest
from faults import GROUND, ROOM, SLAB, SOUND, checked, errors, mended, mesh_of, report_on
from support import floor, level_of

import quarterstep as qs

BALL = qs.Mesh.sphere(1500, detail=4)
FIELD = sum(
    (floor(0, (x, x + 400), (z, z + 400)) for x in range(-1000, 1000, 400) for z in range(-1000, 1000, 400)),
    qs.Mesh(np.zeros((0, 3)), []),
)


def on_a_planet(triangles):
    return checked((mesh_of(triangles), {"gravity": "surface"}), rules="free", start=(0, 1600, 0))[1]


def on_the_ground(triangles):
    return checked(mesh_of(triangles), rules="free", start=(-900, 0, -900))[1]


PLACES = [(BALL, on_a_planet, 200), (FIELD, on_the_ground, 24), (FIELD + SLAB, on_the_ground, 53)]


@pytest.mark.parametrize(("mesh", "check", "index"), PLACES)
def test_a_flipped_face_is_found_and_mended(mesh, check, index):
    triangles = mesh.triangles
    assert check(triangles) == []
    triangles[index] = triangles[index, ::-1]
    (found,) = check(triangles)
    assert (found.kind, found.error, found.surfaces) == ("flipped-face", True, (index,))
    assert check(mended(triangles, found)) == []


@pytest.mark.parametrize(("mesh", "check", "index"), PLACES)
def test_a_lost_face_is_a_hole_that_the_mend_fills(mesh, check, index):
    triangles = np.delete(mesh.triangles, index, axis=0)
    (found,) = check(triangles)
    assert (found.kind, found.error) == ("hole", True)
    assert found.position == pytest.approx(mesh.triangles[index].mean(axis=0))
    assert check(mended(triangles, found)) == []


def test_the_face_under_the_start_may_be_the_flipped_one():
    triangles = FIELD.triangles
    triangles[:2] = triangles[:2, ::-1]
    assert [finding.surfaces for finding in on_the_ground(triangles)] == [(0, 1)]


@pytest.mark.parametrize(("mesh", "check"), [(BALL, on_a_planet), (FIELD, on_the_ground)])
def test_a_whole_mesh_that_faces_away_from_the_start(mesh, check):
    (found,) = check(mesh.inside_out().triangles)
    assert (found.kind, len(found.surfaces)) == ("flipped-face", len(mesh))


def test_a_solid_that_is_inside_out_is_an_error_and_a_room_is_a_note():
    triangles = (FIELD + SLAB.inside_out()).triangles
    (found,) = on_the_ground(triangles)
    assert (found.kind, found.error, len(found.surfaces)) == ("flipped-face", True, len(SLAB))
    assert on_the_ground(mended(triangles, found)) == []
    assert [finding.error for finding in checked(ROOM, rules="free")[1]] == [False]


def test_a_pit_with_a_bottom_is_only_a_note():
    pitted = np.delete(FIELD.triangles, [24, 25], axis=0)
    assert [finding.error for finding in on_the_ground(pitted)] == [True]
    assert [finding.error for finding in on_the_ground(np.concatenate([pitted, floor(-900).triangles]))] == [False]


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_level_has_no_error(name):
    assert errors(checked(SOUND[name], rules="free", start=(0, 0, 0) if "room" in name else None)[1]) == []


def test_the_playground_has_no_error_under_free_rules():
    assert not report_on(qs.load("playground", rules="free")).fails


def island_level(reach):
    level = level_of(GROUND, SLAB.moved((6000, 0, 0)))
    level.add_gravity(qs.gravity.Parallel(size=(reach, 4000, 4000)))
    level.add_entrance("island", (6000, 500, 0))
    return level


def test_ground_and_entrances_that_no_gravity_reaches():
    report = report_on(island_level(4000))
    found = [finding for _, finding in report.listed]
    assert [(finding.kind, finding.error) for finding in found] == [("no-gravity", True)] * 2
    assert any("'island'" in finding.cause for finding in found)
    assert all(report.areas[0].geometry.frame.gravity_at(finding.position).source is None for finding in found)
    assert report_on(island_level(14000)).listed == []


def test_a_start_that_no_gravity_reaches():
    level = level_of((BALL, {"gravity": qs.gravity.Planetoid(range=500)}), start=(0, 5000, 0))
    ((_, found),) = report_on(level).listed
    assert (found.kind, found.error, found.position) == ("no-gravity", True, (0, 5000, 0))
