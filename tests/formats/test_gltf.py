"""The parts of glTF that move triangles, and what is said of the parts that are not honoured."""

import contextlib
import sys

import DracoPy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import data_uri, png, textured_model, write_model
from scenes import Scene, turn

import quarterstep as qs
from quarterstep.animation.custom_model import CustomModel
from quarterstep.assets.mesh import patches_of
from quarterstep.assets.rig import points_of
from quarterstep.formats.gltf.rigs import read_rig
from quarterstep.formats.gltf.scenes import read_gltf
from quarterstep.numeric import matrices

CORNERS = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 0)], float)
DRACO = "KHR_draco_mesh_compression"


def as_scene(path, warn):
    return read_gltf(path, warn).triangles.reshape(-1, 3)


def as_character(path, warn):
    rig = read_rig(path, warn)
    return points_of(rig.skins, rig.bones(rig.rest))


@pytest.fixture(params=[as_scene, as_character])
def read(request, tmp_path):
    """Gives a scene's corners, and keeps its warnings."""

    def read(scene):
        return request.param(scene.write(tmp_path / "model.glb"), read.warnings.append)

    read.warnings = []
    return read


def triangle(**placing):
    scene = Scene()
    scene.node("Sheet", mesh=qs.Mesh(CORNERS, [(0, 1, 2)]), **placing)
    return scene, scene.document["nodes"][0], scene.document["meshes"][0]["primitives"][0]


def skinned(weights=((1, 0, 0, 0),) * 3, binds=None, **joint):
    """Its first joint is placed as asked, and its second is at the origin."""
    scene, node, primitive = triangle(at=(50, 50, 50))
    skin = {"joints": [scene.node("Moved", **joint), scene.node("Still")]}
    if binds is not None:
        skin["inverseBindMatrices"] = scene.array([bind.T for bind in binds])
    node["skin"] = scene.add("skins", skin)
    primitive["attributes"] |= {"JOINTS_0": scene.array([(0, 1, 0, 0)] * 3, "<u2"), "WEIGHTS_0": scene.array(weights)}
    return scene


def test_joints_pose_a_skin_and_its_own_node_does_not(read):
    weights = (1, 0, 0, 0), (0, 2, 0, 0), (0.5, 0.5, 0, 0)
    scene = skinned(weights, at=(7, 0, 0), scale=(100,) * 3, rotation=turn((0, 0, 1), 90))
    assert read(scene) == pytest.approx(np.array([(7, 0, 0), (0, 0, 1), (4, 50, 0)]))
    assert read.warnings == []


def test_a_mirrored_joint_keeps_fronts_in_front(read):
    first, second, third = read(skinned(scale=(-1, 1, 1)))
    assert np.cross(second - first, third - first).tolist() == [0, 1, 0]


def test_a_skin_that_stands_as_it_was_bound_keeps_its_bits(tmp_path):
    placed = matrices.affine(matrices.rotation((1, 2, 3), 40) * 0.01, (0.3, 0.7, 0.1))
    binds = np.linalg.inv(placed), np.eye(4)
    scene = skinned(binds=binds, at=(0.3, 0.7, 0.1), scale=(0.01,) * 3, rotation=turn((1, 2, 3), 40))
    assert qs.load_mesh(scene.write(tmp_path / "bound.glb"), scale=1).triangles.tolist() == [CORNERS.tolist()]


@pytest.mark.parametrize("bad", [(np.nan,) * 4, (np.inf, 0, 0, 0), (1, -1, np.nan, 0), (0, 0, 0, 0)])
def test_bad_weights_are_passed_over(read, bad):
    assert read(skinned([(1, 0, 0, 0), (1, 0, 0, 0), bad], at=(7, 0, 0))) == pytest.approx(
        CORNERS + np.array([7, 0, 0])
    )
    (warning,) = read.warnings
    assert "meshes[0] has skin weights" in warning


def test_a_flat_character_is_fitted_by_its_longest_side(tmp_path):
    level = qs.Level()
    level.set_character(triangle()[0].write(tmp_path / "flat.glb"))
    assert "has no height" in level.warnings[0]
    with pytest.raises(qs.QuarterstepError, match="no height"):
        level.set_character(triangle(scale=(0, 0, 0))[0].write(tmp_path / "point.glb"))


def test_a_character_whose_origin_is_at_its_edge_stands_on_its_middle(tmp_path):
    scene = Scene()
    scene.node("Crate", mesh=qs.Mesh.box(2, (1, 1, 0.5)))
    model = CustomModel(scene.write(tmp_path / "crate.glb"), [], {}, 160, 0, print)
    assert matrices.apply(model.fit, np.array([1, 0, 0])).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("factor", "texel", "vertex", "mode"),
    [(1, 255, 1, "opaque"), (0.5, 255, 1, "blend"), (1, 200, 1, "blend"), (1, 255, 0.5, "blend")],
)
def test_a_material_is_blended_only_if_something_shows_through_it(tmp_path, factor, texel, vertex, mode):
    scene, _, primitive = triangle()
    scene.add("textures", {"source": scene.add("images", {"uri": data_uri(png([[(1, 2, 3, texel)]]))})})
    shading = {"baseColorFactor": (1, 1, 1, factor), "baseColorTexture": {"index": 0}}
    primitive["material"] = scene.add("materials", {"alphaMode": "BLEND", "pbrMetallicRoughness": shading})
    primitive["attributes"]["TEXCOORD_0"] = scene.array(CORNERS[:, ::2])
    primitive["attributes"]["COLOR_0"] = scene.array([(1, 1, 1, vertex)] * 3)
    (patch,) = patches_of(qs.load_mesh(scene.write(tmp_path / "sheet.glb")))
    assert patch.material.alpha == mode


def test_morph_targets_have_the_weights_of_their_node_or_else_of_their_mesh(read):
    scene, _, primitive = triangle()
    primitive["targets"] = [{"POSITION": scene.array([shift] * 3)} for shift in ((0, 4, 0), (8, 0, 0))]
    scene.document["meshes"][0]["weights"] = [0.5, 0]
    scene.document["nodes"][scene.node("Other", mesh=0)]["weights"] = [1, 0.25]
    assert read(scene).tolist() == np.vstack([CORNERS + shift for shift in ((0, 2, 0), (2, 4, 0))]).tolist()


def test_instances_are_placed_within_their_node(read):
    scene, node, _ = triangle(scale=(2, 2, 2))
    attributes = {
        "TRANSLATION": scene.array([(5, 0, 0), (0, 3, 0)]),
        "ROTATION": scene.array([turn((0, 1, 0), 90), (0, 0, 0, 1)]),
        "SCALE": scene.array([(3, 1, 1), (-1, 1, 1)]),
    }
    node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    expected = [(10, 0, 0), (12, 0, 0), (10, 0, -6), (0, 6, 0), (-2, 6, 0), (0, 6, 2)]
    assert read(scene) == pytest.approx(np.array(expected), abs=1e-5)
    assert read.warnings == []
    attributes["SCALE"] = scene.array([(1, 1, 1)])
    with pytest.raises(qs.QuarterstepError, match="SCALE for each of its 2 instances"):
        read(scene)


def test_instances_count_toward_the_limit(read):
    scene = Scene()
    scene.node("Ball", mesh=qs.Mesh.sphere(1))
    attributes = {"TRANSLATION": scene.array(np.zeros((1000, 3)))}
    scene.document["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    with pytest.raises(qs.QuarterstepError, match="more than 5,000,000 triangles"):
        read(scene)


def compressed(*, keep_plain=False, length=None):
    """A red triangle. Its compressed form is twice as large as its plain one, to tell them apart."""
    scene, _, primitive = triangle()
    arrays = {7: np.array([(255, 0, 0, 255)] * 3, np.uint8)}
    data = DracoPy.encode(2 * CORNERS, np.array([(0, 1, 2)]), preserve_order=True, generic_attributes=arrays)
    positions = DracoPy.decode(data).get_attribute_by_type(DracoPy.AttributeType.POSITION)["unique_id"]
    view = scene.add("bufferViews", {"buffer": 0, "byteOffset": len(scene.buffer), "byteLength": length or len(data)})
    scene.buffer += data
    primitive["extensions"] = {DRACO: {"bufferView": view, "attributes": {"POSITION": positions, "COLOR_0": 7}}}
    if not keep_plain:
        colors = {"componentType": 5121, "normalized": True, "count": 3, "type": "VEC4"}
        primitive["attributes"]["COLOR_0"] = scene.add("accessors", colors)
        del scene.document["accessors"][0]["bufferView"]
        scene.document["extensionsRequired"] = [DRACO]
    return scene


def test_draco_is_unpacked_unless_there_is_a_plain_copy(read, tmp_path):
    assert read(compressed()) == pytest.approx(2 * CORNERS)
    assert read(compressed(keep_plain=True)).tolist() == CORNERS.tolist()
    assert read.warnings == []
    (patch,) = patches_of(qs.load_mesh(compressed().write(tmp_path / "red.gltf")))
    assert patch.colors.tolist() == [[[1, 0, 0, 1]] * 3]


def test_draco_that_cannot_be_unpacked_says_why(read, monkeypatch):
    with pytest.raises(qs.QuarterstepError, match=r"Draco data of meshes\[0\] is damaged"):
        read(compressed(length=20))
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    with pytest.raises(qs.QuarterstepError, match="extra `draco` reads it: pip install DracoPy"):
        read(compressed())


def primitives(document):
    return document["meshes"][0]["primitives"]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda d: d.update(extensionsRequired=["ACME_needed"]), "ACME_needed"),
        (lambda d: d.update(extensionsUsed=["KHR_materials_variants"]), "KHR_materials_variants"),
        (lambda d: d["materials"][0].update(extensions={"KHR_materials_sheen": {}}), "KHR_materials_sheen"),
        (lambda d: d.update(textures=[{"extensions": {"KHR_texture_basisu": {"source": 0}}}]), "KHR_texture_basisu"),
        (lambda d: d["materials"][0].update(normalTexture={"index": 0}), "normalTexture"),
        (lambda d: d["materials"][0].update(alphaMode="ADD"), "alphaMode 'ADD'"),
        (lambda d: primitives(d)[0]["attributes"].pop("TEXCOORD_0"), "TEXCOORD_0"),
        (lambda d: primitives(d).append(primitives(d)[0] | {"mode": 1}), "LINES"),
        (lambda d: d.update(animations=[{"channels": [], "samplers": []}]), "animations"),
    ],
)
def test_what_is_not_honoured_is_named(tmp_path, change, name):
    document, buffer = textured_model(data_uri(png([[(1, 2, 3)]])), extras={"extensions": {"own": 1}})
    assert qs.load(write_model(tmp_path / "floor.glb", document, buffer)).warnings == []
    change(document)
    warnings = qs.load(write_model(tmp_path / "floor.glb", document, buffer)).warnings
    assert warnings
    assert all(name in warning for warning in warnings)


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def elaborate():
    """A skinned, morphed and glowing triangle, which another node shows as instances."""
    scene = skinned(binds=[np.eye(4)] * 2, at=(1, 2, 3))
    scene.add("textures", {"source": scene.add("images", {"uri": data_uri(png([[(1, 2, 3)]]))}), "sampler": 0})
    scene.add("samplers", {"wrapS": 33648})
    material = {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "alphaMode": "MASK", "alphaCutoff": 0.2}
    primitive = primitives(scene.document)[0]
    primitive["attributes"]["TEXCOORD_0"] = scene.array(CORNERS[:, ::2])
    primitive |= {"material": scene.add("materials", material), "targets": [{"POSITION": 0}]}
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    scene.document["nodes"][scene.node("Copies", mesh=0)] |= {"weights": [0.5], "extensions": instancing}
    return scene


@settings(max_examples=500)
@given(
    st.sampled_from([elaborate, compressed]),
    st.sampled_from([as_scene, as_character]),
    st.integers(0, 10_000),
    st.sampled_from([None, -1, 0, 1, 3, 1e300, np.nan, "x", [], {}, [0], [[0]]]),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, make, reader, place, value):
    scene = make()
    found = list(places(scene.document))
    holder, key = found[place % len(found)]
    holder[key] = value
    with contextlib.suppress(qs.QuarterstepError):
        assert np.isfinite(reader(scene.write(tmp_path_factory.getbasetemp() / "damaged.glb"), [].append)).all()
