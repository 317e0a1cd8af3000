"""Each planted fault is found, shows where the finding says, and goes when it is mended; sound levels pass."""

import numpy as np
import pytest
from faults import (
    GROUND,
    PLANTED,
    SLAB,
    SOUND,
    WEST,
    checked,
    errors,
    mended,
    mesh_of,
    report_on,
    shifted,
    shows,
    triangles_of,
)
from support import FORWARD, ceiling, collision_text, floor, hold, level_of

import quarterstep as qs
from quarterstep.world import tools
from quarterstep.world.frame import Frame


def quarter_turned(mesh, turns):
    return triangles_of(mesh.rotated((0, 1, 0), 90 * turns))


@pytest.mark.parametrize("turns", [0, 1, 2])
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_one_error_that_shows_and_that_its_mend_removes(name, turns):
    kind, mesh = PLANTED[name]
    triangles = quarter_turned(mesh, turns)
    world, findings = checked(mesh_of(triangles))
    assert [finding.kind for finding in errors(findings)] == [kind]
    assert all(shows(world.terrain, finding) for finding in findings)
    assert findings[0].mend.edits, findings[0].mend.text
    after = checked(mesh_of(mended(triangles, findings[0])))[1]
    assert errors(after) == []


@pytest.mark.parametrize("turns", [0, 1])
@pytest.mark.parametrize("name", SOUND)
def test_a_sound_level_has_no_error(name, turns):
    world, findings = checked(mesh_of(quarter_turned(SOUND[name], turns)))
    assert errors(findings) == []
    assert all(shows(world.terrain, finding) for finding in findings)


def test_joined_levels_are_named_as_left_out():
    (level := level_of(GROUND)).add_level("attic", lambda: qs.Level("attic"))
    assert report_on(level).warnings == ["the levels that are joined to this one are not checked: attic"]


def test_the_playground_passes():
    assert not report_on(qs.load("playground")).fails


@pytest.mark.parametrize("name", ["straight crack", "ceiling one unit out"])
def test_a_real_step_is_stopped_at_the_position(name):
    world, findings = checked(PLANTED[name][1])
    x, y, z = findings[0].position
    tools.keep_trail(world, True)
    obstacles = set()
    for distance in np.arange(8, 12, 0.25):  # A quarter step has to end in the very column.
        world.player.place((x - distance, y, z), yaw=90)
        for _ in range(6):
            hold(world, FORWARD, 1)
            obstacles |= {step.obstacle for step in Frame(world).trail() if int(step.intended[0]) == x}
    assert obstacles == {"out_of_bounds" if findings[0].kind == "floor-gap" else "ceiling"}


def test_a_crack_that_bares_a_ceiling_has_one_mend_for_both():
    top = floor(500, (-400, 0), (-400, 400)) + floor(500, (2, 400), (-400, 400))
    gap, exposed = errors(checked(GROUND, top, ceiling(300, (-400, 400), (-400, 400)))[1])
    assert (gap.kind, exposed.kind) == ("floor-gap", "exposed-ceiling")
    assert gap.mend == exposed.mend


def test_a_crack_under_a_solid_is_a_note():
    cracked = WEST + floor(0, (2, 900), (-900, 900))
    cover = [each for each in qs.Mesh.box((600, 400, 2000), (0, 200, 0)).triangles if each[:, 1].any()]
    gaps = [
        f for f in checked(cracked, mesh_of(cover), floor(-50, (-900, 900), (901, 1100)))[1] if f.kind == "floor-gap"
    ]
    assert [gap.error for gap in gaps] == [False]


def test_faults_on_the_ground_come_before_those_in_the_air():
    high, low = ceiling(900, (600, 900), (600, 900)), shifted(SLAB, (200, 300, 200), (2, 0, 0))
    assert [finding.position[1] for finding in errors(checked(GROUND, high, low)[1])] == [500, 901]


def test_rounding_on_slanted_seams_is_one_note_whose_every_mark_shows():
    world, findings = checked(GROUND, *(SLAB.rotated((0, 1, 0), 7 * n).moved((0, 500 * n, 0)) for n in range(6)))
    (note,) = findings
    assert (note.kind, note.error) == ("wall-seam", False)
    assert len(note.marks) > 1
    for x, y, z in note.marks:
        assert world.terrain.closest_point((x, y, z)).distance < 0.01
        assert world.terrain.find_wall_collisions(x, y, z, 0).count == 0


def test_a_solid_object_is_checked_where_it_starts_and_mended_in_its_own_space():
    model = shifted(SLAB, (200, 300, 200), (2, 0, 0))
    world, findings = checked(GROUND, (model, {"name": "raft", "at": (700, 100, -300)}))
    (found,) = errors(findings)
    assert shows(world.terrain, found)
    assert min(found.surfaces) >= len(GROUND)
    assert found.position[1] == 600
    assert [(edit.start, edit.end) for edit in found.mend.edits] == [((202, 300, 200), (200, 300, 200))]


@pytest.mark.parametrize("surface", ["camera_boundary", "intangible"])
def test_surfaces_that_the_character_passes_do_not_close_a_crack(surface):
    found = errors(checked(PLANTED["straight crack"][1], (floor(0, (-50, 50)), {"surface": surface}))[1])
    assert [finding.kind for finding in found] == ["floor-gap"]


@pytest.mark.parametrize(
    ("mesh", "words"), [(floor(0, (8000, 9000), (0, 500)), "±8192"), (floor(-11500, (0, 500), (0, 500)), "-11000")]
)
def test_a_floor_out_of_range_is_not_found_at_the_position(mesh, words):
    world, findings = checked(GROUND, mesh, bounds=8192)
    (found,) = findings
    assert (found.kind, found.error) == ("out-of-range", True)
    assert words in found.cause
    assert world.terrain.closest_point(found.position).distance < 0.01
    assert world.terrain.find_floor(*found.position).surface is None


def tiles(count, side):
    return [
        floor(0, (x * side, (x + 1) * side), (z * side, (z + 1) * side)) for x in range(count) for z in range(count)
    ]


@pytest.mark.parametrize(
    ("meshes", "words"),
    [
        (tiles(34, 20), "2,312 triangles"),
        ([floor(-200 * n, (-8000, 8000), (-8000, 8000)) for n in range(14)], "7,168 entries"),
    ],
)
def test_the_pools_of_the_reference_bind_only_its_own_files(tmp_path, meshes, words):
    (file := tmp_path / "collision.inc.c").write_text(collision_text(triangles_of(*meshes).astype(int).tolist()))
    for level, binding in ((qs.load(file), True), (level_of(*meshes, rules="classic"), False)):
        ((_, found),) = report_on(level).listed
        assert (found.kind, found.error) == ("pool-overflow", binding)
        assert words in found.cause
    assert checked(*meshes[: -len(meshes) // 10])[1] == []


@pytest.mark.parametrize("rules", ["classic", "free"])
def test_a_level_with_nothing_in_it(rules):
    assert report_on(qs.Level(rules=rules)).listed == []
