"""The materials of an OBJ file, and what is said of the statements that are not honoured."""

import numpy as np
import pytest
from models import png

from quarterstep.assets.mesh import patches_of
from quarterstep.formats.wavefront.model import read_obj

VERTICES = "v 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nvt 0 1\nvt 1 0\n"
FACE = "f 1/1 2/2 3/3\n"


@pytest.fixture
def read(tmp_path):
    """Gives the patch of a triangle whose material has these statements, and keeps its warnings."""
    for name in ("wood.png", "2 by 4.png"):
        (tmp_path / name).write_bytes(png([[(9, 8, 7)]]))

    def read(material="", faces=FACE):
        (tmp_path / "a.mtl").write_text(f"newmtl unused\nmap_Kd gone.png\nnewmtl Material #25 # wood\n{material}\n")
        (tmp_path / "a.obj").write_text(f"mtllib a.mtl # it\no A\ng B\n{VERTICES}usemtl Material #25\n{faces}")
        (patch,) = patches_of(read_obj(tmp_path / "a.obj", read.warnings.append))
        return patch

    read.warnings = []
    return read


@pytest.mark.parametrize(
    ("rest", "uvs", "repeats"),
    [
        ("wood.png # oak", [[0, 1], [0, 0], [1, 1]], True),
        ("-s 8 8 1 wood.png", [[0, 1], [0, -7], [8, 1]], True),
        ("-s 2 3 1 2 by 4.png", [[0, 1], [0, -2], [2, 1]], True),
        ('-o 0,5 -2.5e-1 0 -s 2 "2 by 4.png"', [[0.5, 1.25], [0.5, 0.25], [2.5, 1.25]], True),
        ("-blendu on -mm 0.0 1.0 -clamp on wood.png", [[0, 1], [0, 0], [1, 1]], False),
    ],
)
def test_options_place_a_texture(read, rest, uvs, repeats):
    patch = read(f"map_Kd {rest}")
    assert (patch.uvs.tolist(), patch.material.repeats) == ([uvs], (repeats, repeats))
    assert read.warnings == []


@pytest.mark.parametrize(
    ("material", "alpha"),
    [("Tr 0.75", 0.25), ("Tr 0", 1), ("d 0.5\nTr 0.9", 0.5), ("Tr 1\nd 1", 1), ("Tr 0.75\nmap_Kd wood.png", 0.25)],
)
def test_opacity_is_d_or_else_the_opposite_of_tr(read, material, alpha):
    made = read(material).material
    assert (made.color[3], made.alpha, read.warnings) == (alpha, "opaque" if alpha == 1 else "blend", [])


@pytest.mark.parametrize(("greys", "mode"), [([0, 255], "cutout"), ([100, 100], "blend")])
def test_a_mask_is_the_textures_alpha(read, tmp_path, greys, mode):
    (tmp_path / "mask.png").write_bytes(png([greys]))
    made = read("map_d mask.png\nmap_Kd wood.png").material
    assert (made.texture.tolist(), made.alpha) == ([[[9, 8, 7, grey] for grey in greys]], mode)


def test_emission(read):
    assert read("Ke 0 0 0").material.glow is None
    assert read("Ke 1 0 0").material.glow.color == (1, 0, 0, 1)
    patch = read("map_Ke -s 2 1 1 wood.png")
    assert (patch.material.glow.texture.shape, patch.glow_uvs[0, 2].tolist()) == ((1, 1, 4), [2, 1])


@pytest.mark.parametrize(("second_group", "normal"), [("1", (0, 0.5**0.5, 0.5**0.5)), ("2", (0, 1, 0))])
def test_faces_of_one_smoothing_group_share_normals(read, second_group, normal):
    patch = read(faces=f"v 0 1 0\ns 1\nf 1 2 3\ns {second_group}\nf 1 3 4\n")
    assert patch.normals[0, 0] == pytest.approx(np.array(normal))


def test_a_comment_hides_nothing_but_itself(read):
    patch = read(faces="  # from C:\\art\\\nvn 1 0 0 # east\nf 1//1 2//1 \\ \n 3//1 \\")
    assert (patch.normals.tolist(), read.warnings) == ([[[1, 0, 0]] * 3], [])


@pytest.mark.parametrize(
    ("material", "faces", "name"),
    [
        ("", "usemtl brick\n" + FACE, "'brick'"),
        ("", "mtllib a.mtl lost.mtl\n" + FACE, "lost.mtl"),
        ("", FACE + "l 1 2\n", "'l' (line 12)"),
        ("", FACE + "surf 0 1 0 1 1 2 3\n", "'surf'"),
        ("", "f 1/1 2/2 3/9\n", "vt that does not exist"),
        ("", "f 1//-4 2 3\n", "vn that does not exist"),
        ("map_Kd wood.png", "f 1 2 3\n", "no vt"),
        ("map_Bump -bm 2 wood.png", FACE, "map_Bump"),
        ("map_Kd -mm 0.2 2 -s 1 1 1 wood.png", FACE, "map_Kd -mm"),
        ("map_Kd -imfchan r wood.png", FACE, "map_Kd -imfchan"),
        ("Tf 0.5 0.5 0.5", FACE, "Tf"),
        ("Kd spectral sun.rfl", FACE, "spectral"),
        ("Kd 255 128 0", FACE, "Kd 255 128 0"),
        ("Kd nan 0 0", FACE, "not finite"),
        ("d -halo 0.5", FACE, "-halo"),
        ("d 0", FACE, "invisible"),
        ("Tr 1", FACE, "Tr 1"),
    ],
)
def test_what_is_not_honoured_is_named(read, material, faces, name):
    read(f"Ns 250\nKa 1 1 1\nKs 0.5 0.5 0.5\nNi 1.45\nillum 2\nTf 1 1 1\n{material}", faces)
    (warning,) = read.warnings
    assert name in warning
