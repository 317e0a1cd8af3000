"""Hitboxes, findings in place, frame advance and the read-out of quarter steps."""

import math
import subprocess
import sys

import numpy as np
import pytest
from faults import GROUND, PLANTED, SLAB
from support import FORWARD, ROOT, ceiling, hold, wall, world_of

import quarterstep as qs
from quarterstep.app.input.camera_input import CameraInput
from quarterstep.app.input.controls import ControlReading
from quarterstep.app.ui.inspector import Inspector
from quarterstep.app.ui.inspector_pictures import step_row
from quarterstep.app.ui.notices import Notices
from quarterstep.assets.mesh import color_of, patches_of
from quarterstep.check.shapes import HITBOX_COLORS, hitboxes_near
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

HARBOUR = ROOT / "examples" / "faulty_harbour.py"


def reading(*pressed, held=(), turn=0):
    return ControlReading((0, 0), {*pressed, *held}, set(pressed), turn, 0, 0)


def inspector_of(world):
    return Inspector(world, Notices(), lambda: None)


def visit(inspector):
    inspector.obey(reading("finding"))
    if inspector._compiling:
        inspector._compiling.join()
    inspector.obey(reading())
    return inspector.chosen


def test_frame_advance_runs_one_tick_for_a_press_and_repeats_when_held():
    inspector = inspector_of(world_of(GROUND))
    assert inspector.obey(reading())
    presses = [["advance"], [], ["advance"], [], ["freeze"], [], ["freeze"]]
    assert [inspector.obey(reading(*keys)) for keys in presses] == [False, False, True, False, True, True, False]
    assert 2 <= sum(inspector.obey(reading(held=["advance"])) for _ in range(30)) <= 6


def test_a_turn_of_the_camera_while_frozen_is_seen_at_once_and_joins_the_next_input():
    world = world_of(GROUND)
    camera_input = CameraInput(Frame(world), camera_rig := CameraRig(Frame(world)))
    for _ in range(3):
        camera_input.input_of(reading(turn=10), waits=True)
    seen = camera_input.turned(camera_rig.now).eye
    world.step(camera_input.input_of(reading()))
    camera_rig.cut()
    assert world.camera.heading == pytest.approx(30, abs=0.1)
    assert camera_input.turned(camera_rig.now).eye == pytest.approx(seen, abs=2)


def test_the_key_goes_to_each_finding_in_turn_and_faces_it_from_safe_ground():
    world = qs.World(qs.load(HARBOUR))
    inspector = inspector_of(world)
    for number in range(6):
        found = visit(inspector)
        assert found is inspector.report.findings[number]
        way, before = np.subtract(found.position, world.player.position), world.player.position
        assert 50 < math.hypot(way[0], way[2]) < 1300
        assert np.dot(world.player.facing, way) == pytest.approx(math.hypot(way[0], way[2]), rel=0.01)
        hold(world, qs.Input(), 5)
        assert world.player.position == pytest.approx(before, abs=1)
        assert not inspector.frozen


def test_findings_under_free_rules_and_an_area_with_none():
    inspector = inspector_of(world_of(GROUND, qs.Mesh(SLAB.triangles[1:].reshape(-1, 3), np.arange(33).reshape(-1, 3))))
    assert visit(inspector).kind == "hole"
    assert any(len(extra.mesh) for extra in inspector.extras())
    assert visit(inspector_of(world_of(GROUND, rules="classic"))) is None


def test_hitboxes_show_under_free_rules():
    world = world_of(GROUND, wall(200), ceiling(400), wall(3000))
    world.spawn(qs.library.Coin, (100, 50, 0))
    world.spawn(qs.library.Beetle, (-300, 0, 0), pace=0, sight=0)
    world.spawn(qs.library.Coin, (3000, 0, 0))
    world.spawn(qs.library.Coin, (0, 0, -200))
    hold(world, qs.Input(), 1)
    world.objects[-1].tangible = False
    assert [(each.role, each.base[0]) for each in Frame(world).hitboxes(1500)] == [
        *(("player", 0), ("harmless", 100), ("harmful", -300))
    ]
    (inspector := inspector_of(world)).obey(reading("hitboxes"))
    patches = [patch for extra in inspector.extras() if not extra.through for patch in patches_of(extra.mesh)]
    centres = {patch.material.color[:3]: patch.corners.reshape(-1, 3).mean(axis=0) for patch in reversed(patches)}
    below, beside, above, harm = (centres[color_of(each)[:3]] for each in (*HITBOX_COLORS.values(), "#ff4df0"))
    assert (abs(below[1]) < 200, round(beside[2], -1), round(above[1], -1), round(harm[0])) == (True, 200, 400, -300)


def test_the_read_out_names_what_stopped_a_step():
    world = world_of(PLANTED["lone ceiling"][1], rules="classic")
    inspector_of(world).obey(reading("freeze"))
    world.player.place((0, 900, -205))
    hold(world, FORWARD, 6)
    assert any(row[0] == "air" and row[3].startswith("ceiling ") for row in map(step_row, Frame(world).trail()))


def test_hitboxes_are_where_the_queries_answer():
    slanted = wall(0, (-200, 200), (0, 300)).rotated((0, 1, 0), 25)
    world = world_of(GROUND, slanted, ceiling(400, (-100, 100), (-100, 100)), rules="classic")
    boxes, terrain = list(hitboxes_near(Frame(world), np.array([0.0, 200, 0]))), world.terrain
    assert {box.kind for box in boxes} == {Kind.FLOOR, Kind.WALL, Kind.CEILING}
    for kind, start, end in boxes:
        start, end = start.mean(axis=0), end.mean(axis=0)
        inside, outside = (start + share * (end - start) for share in (0.02, -0.02))
        if kind == Kind.WALL:
            assert [terrain.find_wall_collisions(*point, 0).count for point in (inside, outside)] == [1, 0]
        elif kind == Kind.FLOOR:
            assert [bool(terrain.find_floor(*point).surface) for point in (inside, outside)] == [True, False]
            assert end[1] == 100
        else:
            assert (start[1], end[1]) == (240, 700)


DRIVER = """
import sys, pygame, quarterstep as qs
from pathlib import Path
from quarterstep.app.game import TICK_SECONDS, Game

game = Game(qs.World(qs.load(sys.argv[1])), record=Path(sys.argv[2]))

def press(key):
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, scancode=getattr(pygame, "KSCAN_" + key)))
    game.frame(TICK_SECONDS)

press("F5")
while not game.inspector.chosen:
    game.frame(TICK_SECONDS)
press("F6")
before = game.world.tick
for key in ("F7", "W", "F7", "F4"):
    press(key)
assert game.world.tick == before + 2
world, replay = qs.World(qs.load(sys.argv[1])), game.session.timeline.recording
world.restore(replay.start)
for held in replay.inputs:
    world.step(held)
assert world.player.position == game.world.player.position
game.close()
"""


def test_in_the_window_with_a_recording(display, tmp_path):
    subprocess.run([sys.executable, "-c", DRIVER, HARBOUR, tmp_path / "run.json"], env=display, check=True, timeout=300)
