"""A glTF material looks the same in a level, on an object and on the character."""

import numpy as np
import pytest
from models import data_uri, png
from scenes import Scene
from support import floor, level_of

import quarterstep as qs
from quarterstep import library
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.screenshot import take_picture
from quarterstep.world.frame import Frame

BOX = qs.Mesh.box(1.6, (0, 0.8, 0))
WALL = qs.Mesh.box((3000, 3000, 10), (0, 0, -400)).colored("blue").glowing()
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
BLACK, RED, GREEN, BLUE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)
QUARTERS = [35, 45, 55, 65]  # The columns of a picture in which the middles of the box's quarters are.


@pytest.fixture(params=["level", "object", "character"])
def photo(request, opengl, tmp_path):
    """Gives the row of pixels across the middle of a model that stands before a blue wall."""

    def photo(scene):
        path = scene.write(tmp_path / "model.glb")
        level = level_of(floor(), start=(0, 0, 0) if request.param == "character" else (0, 0, -900))
        level.add(WALL, solid=False)
        if request.param == "level":
            level.add(qs.load_mesh(path), solid=False)
        elif request.param == "object":
            level.add_object(library.Thing.of(qs.load_mesh(path)), at=(0, 0, 0))
        else:
            level.set_character(path)
        world = qs.World(level)
        world.step(qs.Input())
        shot = CameraRig(Frame(world)).now._replace(eye=np.array([0.0, 80, 500]), focus=np.array([0.0, 80, 0]))
        return np.array(take_picture(Frame(world), shot, (100, 100)), int)[50]

    return photo


def colored(*color, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": color, **more}}


def model(*parts, pixels=None, sampler=None, **node):
    """Each part is a mesh and a material. Across the box, TEXCOORD_0 runs from 0 to 2 and TEXCOORD_1 from 1 to 0."""
    scene = Scene()
    scene.node("Model", mesh=scene.mesh(*((mesh, scene.add("materials", look)) for mesh, look in parts)), **node)
    for (mesh, _), primitive in zip(parts, scene.document["meshes"][0]["primitives"], strict=True):
        uvs = mesh.triangles.reshape(-1, 3)[:, :2] / 1.6 + 0.5
        primitive["attributes"] |= {"TEXCOORD_0": scene.array(2 * uvs), "TEXCOORD_1": scene.array(1 - uvs)}
    if pixels:
        source = scene.add("images", {"uri": data_uri(png([np.repeat(pixels, 8, axis=0)]))})
        scene.add("textures", {"source": source, "sampler": scene.add("samplers", sampler or {})})
    return scene


def near(*colors, within=25):
    return pytest.approx(np.squeeze(colors), abs=within)


def test_emission_shines_on_black(photo):
    glow = {
        "emissiveFactor": (0.25, 0.05, 0),
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }
    assert photo(model((BOX, colored(0, 0, 0, 1) | glow)))[50] == near((255, 123, 0))


def test_an_emissive_texture_has_its_own_coordinates(photo):
    glow = {"emissiveFactor": (1, 1, 0), "emissiveTexture": {"index": 0, "texCoord": 1}}
    row = photo(model((BOX, colored(0, 0, 0, 1) | glow), pixels=[RED, (0, 255, 255)]))
    assert row[QUARTERS] == near(GREEN, GREEN, RED, RED)


@pytest.mark.parametrize(
    ("wrap", "colors"),
    [(10497, (RED, GREEN, RED, GREEN)), (33648, (RED, GREEN, GREEN, RED)), (33071, (RED, GREEN, GREEN, GREEN))],
)
def test_each_kind_of_repeat(photo, wrap, colors):
    look = colored(1, 1, 1, 1, baseColorTexture={"index": 0}) | UNLIT
    assert photo(model((BOX, look), pixels=[RED, GREEN], sampler={"wrapS": wrap}))[QUARTERS] == near(*colors)


@pytest.mark.parametrize(("both_sides", "mirror", "middle"), [(False, 1, RED), (False, -1, RED), (True, 1, BLACK)])
def test_an_outline_shows_only_round_the_edge_unless_it_is_double_sided(photo, both_sides, mirror, middle):
    hull = BOX.inside_out(), colored(0, 0, 0, 1) | UNLIT | {"doubleSided": both_sides}
    body = qs.Mesh.box(0.8, (0, 0.8, 0)), colored(1, 0, 0, 1) | UNLIT
    assert photo(model(body, hull, scale=(mirror, 1, 1)))[[35, 50]] == near(BLACK, middle)


@pytest.mark.parametrize("textured", [False, True])
@pytest.mark.parametrize(
    ("mode", "color"),
    [
        ({}, RED),
        ({"alphaMode": "MASK"}, BLUE),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3}, RED),
        ({"alphaMode": "BLEND"}, (102, 0, 153)),
    ],
)
def test_each_alpha_mode(photo, textured, mode, color):
    look = colored(1, 1, 1, 1, baseColorTexture={"index": 0}) if textured else colored(1, 0, 0, 0.4)
    assert photo(model((BOX, look | UNLIT | mode), pixels=[(*RED, 102)]))[50] == near(color)


def test_glass_shows_what_is_behind_it(photo):
    blended = UNLIT | {"alphaMode": "BLEND"}
    face = qs.Mesh.box(0.8, (0, 0.8, 0)), colored(0, 1, 0, 1) | blended
    assert photo(model(face, (BOX, colored(1, 0, 0, 0.4) | blended)))[50] == near((102, 153, 0))
