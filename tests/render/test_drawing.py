"""What is drawn, by its pixels."""

import numpy as np
import pytest
from models import data_uri, png, textured_model, write_model
from support import ceiling, floor, level_of, wall, world_of

import quarterstep as qs
from quarterstep.numeric.matrices import normalized
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.screenshot import take_picture
from quarterstep.world.frame import Frame


def look(world, eye, focus, up=(0, 0, -1), size=(64, 64)):
    shot = CameraRig(Frame(world)).now._replace(
        eye=np.array(eye, float), focus=np.array(focus, float), up=np.array(up, float)
    )
    return np.asarray(take_picture(Frame(world), shot, size)).astype(int)


def colour_at(world, eye, focus):
    return look(world, eye, focus, (0.1, 0.3, -0.7))[30:34, 30:34].mean(axis=(0, 1))


def test_bare_collision_is_coloured_by_kind_and_type(opengl):
    patches = [
        (floor(0, (x, x + 400), (-200, 200)), {"surface": name})
        for x, name in ((1000, "lava"), (2000, "ice"), (3000, "quicksand"))
    ]
    world = world_of(floor(x=(-900, 900)), wall(900), ceiling(900, x=(-900, 900)), *patches, rules="classic")
    colours = [colour_at(world, (500, 450, 500), focus) for focus in ((500, 0, 500), (500, 450, 900), (500, 900, 500))]
    colours += [colour_at(world, (x, 300, 0), (x, 0, 0)) for x in (1200, 2200, 3200)]
    assert [np.argmax(colour) for colour in colours] == [1, 0, 0, 0, 2, 0]
    assert min(np.abs(a - b).max() for n, a in enumerate(colours) for b in colours[:n]) > 25


@pytest.mark.parametrize("up", [(0, 1, 0), (1, 0, 0), (0, -1, 0)])
def test_the_shadow_falls_along_gravity_and_stops_at_the_first_floor(opengl, up):
    up, level = np.array(up), qs.Level()
    side = normalized(np.cross(up, (0, 0, 1)))
    for depth in (0, 900):
        level.add(qs.Mesh.box(3000 - 2990 * np.abs(up), -up * depth))
    level.add_gravity(qs.gravity.Parallel(up))
    level.set_start(up * 500)
    level.set_sky("cave")  # With no sun, there is no other shadow.
    world = qs.World(level)
    under, beside, lower = (
        colour_at(world, spot + 200 * up + 90 * side, spot).sum() for spot in (0 * up, 400 * side, -900 * up)
    )
    assert under < 0.7 * beside
    assert lower > 0.9 * beside


def test_the_character_is_drawn_and_lit(opengl):
    pixels = look(world_of(floor()), (0, 100, 400), (0, 100, 0), (0, 1, 0), (200, 200))
    coat = pixels[(pixels[..., 0] > 1.8 * pixels[..., 1]) & (pixels[..., 0] > 100)]
    assert len(coat) > 300
    assert np.ptp(coat[:, 0]) > 40


@pytest.mark.parametrize("rules", ["classic", "free"])
def test_water_is_drawn_over_what_is_in_it(opengl, rules):
    level = level_of(floor(-300).colored("red"), rules=rules, start=(3000, -300, 0))
    level.add_water((0, -200, 0), size=(800, 400, 800))
    red, _, blue = colour_at(qs.World(level), (0, 500, 0), (0, 0, 0))
    assert min(red, blue) > 100
    assert colour_at(qs.World(level), (900, 500, 0), (900, 0, 0))[2] < 20


def test_textures_are_the_right_way_round_in_both_formats(opengl, tmp_path):
    tile = png(np.kron([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.ones((8, 8, 1))))
    (tmp_path / "tile.png").write_bytes(tile)
    (tmp_path / "floor.mtl").write_text("newmtl tile\nmap_Kd tile.png")
    corners = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\n"
    (tmp_path / "floor.obj").write_text(f"mtllib floor.mtl\nusemtl tile\n{corners}f 1/1 2/2 3/3 4/4")
    for path in (tmp_path / "floor.obj", write_model(tmp_path / "floor.glb", *textured_model(data_uri(tile)))):
        level = qs.load(path)
        level.set_start((0, 0, 0))
        lit = look(qs.World(level), (0, 1000, 0), (0, 0, 0))[16::32, 16::32] > 128
        assert lit.astype(int).tolist() == [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 0]]]


def test_a_cut_out_texture_shows_the_sky(opengl, tmp_path):
    model = textured_model(data_uri(png([[(255, 0, 0, 255), (255, 0, 0, 0)]])), alphaMode="MASK")
    left, right = look(qs.World(qs.load(write_model(tmp_path / "floor.glb", *model))), (0, 1000, 0), (0, 0, 0))[
        8, 16::32
    ]
    assert (np.argmax(left), np.argmax(right)) == (0, 2)


def test_a_moving_object_is_drawn_where_it_collides(opengl):
    world = world_of(floor(), (qs.Mesh.box(200).colored("blue"), {"name": "crate", "at": (900, 100, 0)}))
    world.object("crate").position = -900, 100, 0
    before = world.step(), world.snapshot()
    assert [np.argmax(colour_at(world, (x, 600, 0), (x, 0, 0))) for x in (900, -900)] == [1, 2]
    assert world.snapshot() == before[1]
