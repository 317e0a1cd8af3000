"""The shapes and finishes that a mesh offers."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import quarterstep as qs
from quarterstep import Mesh
from quarterstep.assets.mesh import patches_of
from quarterstep.assets.vertex_attributes import face_normals, is_closed

ELL = [(0, 0), (200, 0), (200, 100), (100, 100), (100, 200), (0, 200)]


def volume(mesh):
    return np.linalg.det(mesh.triangles).sum() / 6


def terrain_of(mesh):
    level = qs.Level()
    level.add(mesh)
    return qs.World(level).terrain


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (Mesh.cylinder(100, 30, sides=200), math.pi * 3e5),
        (Mesh.cylinder(100, 30, top=0, sides=200), math.pi * 1e5),
        (Mesh.cylinder(0, 30, (5, 6, 7), top=100, sides=200), math.pi * 1e5),
        (Mesh.prism(ELL, -10, 10), 6e5),
        (Mesh.prism([*ELL, ELL[0]][::-1], -10, 10), 6e5),
        (Mesh.ribbon([(0, 0, 0), (600, 0, 800)], 200), 8e6),
    ],
)
def test_solids_are_closed_and_face_outward(mesh, expected):
    assert is_closed(mesh.triangles)
    assert volume(mesh) == pytest.approx(expected, rel=1e-3)
    assert not is_closed(mesh.triangles[1:])
    assert not is_closed(mesh.inside_out().triangles)


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.integers(1, 6))
def test_lumps_open_no_cracks(seed, detail):
    lumpy = Mesh.sphere(500, detail=detail).lumpy(50, 400, seed=seed).triangles
    assert is_closed(lumpy)
    assert 10 < np.ptp(np.linalg.norm(lumpy, axis=2)) < 250


def test_terrain_has_the_heights_of_its_function_or_rows_and_their_holes():
    ground = terrain_of(Mesh.terrain(lambda x, z: None if x > 350 else x / 4 + z / 8, (800, 1600), detail=8))
    assert ground.find_floor(200, 900, -160).height == pytest.approx(30)
    assert ground.find_floor(380, 900, 0).surface is None
    rows = Mesh.terrain([[0, 100], [0, 100]], (1000, 1000), (0, 5, 0))
    assert terrain_of(rows).find_floor(250, 900, 0).height == pytest.approx(80)


def test_a_chute_passes_through_its_points_between_its_lips():
    path = [(0, 900, 0), (0, 600, 1000), (900, 300, 1800), (2000, 0, 1800)]
    chute = Mesh.ribbon(path, 400, lip=100)
    ground = terrain_of(chute)
    assert is_closed(chute.triangles)
    assert [ground.find_floor(x, y + 50, z).height for x, y, z in path[1:3]] == pytest.approx([600, 300], abs=1)
    assert chute.triangles[..., 1].max() == pytest.approx(1000)


def test_smoothing_rounds_the_sides_and_keeps_the_rims():
    (patch,) = patches_of(Mesh.cylinder(100, 50).smooth())
    ends = np.abs(face_normals(patch.corners)[:, 1]) > 0.5
    assert np.allclose(np.abs(patch.normals[ends]), (0, 1, 0))
    assert np.allclose(patch.normals[~ends], patch.corners[~ends] * (0.01, 0, 0.01))
    assert patches_of(Mesh.sphere(1).flat())[0].normals is None


def test_a_function_colours_faces_by_where_they_are_and_face():
    box = Mesh.box(100).colored(lambda at, normal: "red" if normal[1] > 0.5 else (0, 0, float(at[1] < -49)))
    assert patches_of(box)[0].colors[:, 0, :3].sum(axis=0).tolist() == [2, 0, 2]


def test_images_and_arrays_make_the_same_texture():
    images = Image.new("RGB", (3, 2), "red"), np.full((2, 3, 3), (1.0, 0, 0)), [[(255, 0, 0, 255)] * 3] * 2
    for image in images:
        assert patches_of(Mesh.box(1).textured(image))[0].material.texture.tolist() == [[[255, 0, 0, 255]] * 3] * 2


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Mesh.cylinder(0, 10), "wider end"),
        (lambda: Mesh.prism([(0, 0), (1, 1), (2, 2)], 0, 1), "encloses nothing"),
        (lambda: Mesh.prism(ELL, 5, 5), "above zero"),
        (lambda: Mesh.prism([(0, 0, 0)], 0, 1), "2 finite numbers"),
        (lambda: Mesh.terrain([[1, 2], [3]], (1, 1)), "equal rows"),
        (lambda: Mesh.terrain([[1, 2], [3, math.inf]], (1, 1)), "not a number"),
        (lambda: Mesh.ribbon([(0, 0, 0), (0, 9, 0)], 5), "along `up`"),
        (lambda: Mesh.ribbon([(0, 0, 0)], 5), "two points"),
        (lambda: Mesh.box(1).colored(lambda at, normal: None), "a colour is"),
        (lambda: Mesh.box(1).textured("wall.png"), "Image.open"),
        (lambda: Mesh.box(1).textured(np.full((1, 1, 3), 2.0)), "from 0 to 1"),
        (lambda: qs.Level().set_sky("sunsett"), "did you mean sunset"),
    ],
)
def test_mistakes_are_explained(make, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        make()
