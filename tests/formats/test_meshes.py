"""Meshes: built in Python, and as people export them."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import SQUARE, data_uri, png, square_model, textured_model, write_model
from support import FORWARD, REST, hold, watch

import quarterstep as qs
from quarterstep.assets.mesh import patches_of
from quarterstep.level.area import draft_of

CUBE = "".join(f"v {x} {y} {z}\n" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1))
CUBE += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


def volume(mesh):
    return np.linalg.det(mesh.triangles).sum() / 6


def areas(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (qs.Mesh.box((1, 2, 3), (5, 5, 5)), 6),
        (qs.Mesh.sphere(2, (9, 0, 0)), 32 * math.pi / 3),
        (qs.Mesh.torus(5, 1), 10 * math.pi**2),
        (qs.Mesh.capsule(1, 3), 13 * math.pi / 3),
        (qs.Mesh.box(1).scaled((-2, 1, 1)).rotated((1, 2, 3), 40), 2),
        (qs.Mesh.box(1).inside_out() + qs.Mesh.box(2).colored("teal"), 7),
    ],
)
def test_shapes_are_closed_and_face_outward(mesh, expected):
    assert volume(mesh) == pytest.approx(expected, rel=0.01)
    assert areas(mesh.triangles).sum(axis=0) == pytest.approx(0, abs=1e-9)
    for patch in patches_of(mesh):
        assert patch.normals is None or ((patch.normals[:, 0] * areas(patch.corners)).sum(axis=1) > 0).all()


@given(st.lists(st.floats(0.2, 5), min_size=4, max_size=14), st.integers(0, 13), st.booleans())
def test_any_star_shaped_polygon_is_cut_without_overlap(radii, first, reverse):
    turns = np.arange(len(radii)) * math.tau / len(radii)
    outline = np.roll(np.transpose([np.sin(turns) * radii, 0 * turns, np.cos(turns) * radii]), first, axis=0)[
        :: -1 if reverse else 1
    ]
    pieces = areas(qs.Mesh(outline, [range(len(radii))]).triangles)[:, 1] * (-1 if reverse else 1)
    assert pieces.min() > -1e-9
    assert pieces.sum() == pytest.approx(np.dot(radii, np.roll(radii, 1)) * math.sin(turns[1]) / 2)


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        (SQUARE[:, :2], [(0, 1, 2)], r"\(n, 3\)"),
        (SQUARE * (1, np.nan, 1), [(0, 1, 2)], "vertex 0"),
        (SQUARE, [(0, 1, 2), (0, 1, 4)], "face 1 uses vertex 4"),
        (SQUARE, [(0, 1)], "fewer than three"),
        (SQUARE, [(0, 1, 2.5)], "whole numbers"),
        (SQUARE, [0, 1, 2], "rows"),
    ],
)
def test_bad_arrays(vertices, faces, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        qs.Mesh(vertices, faces)


@pytest.mark.parametrize(
    "text",
    [
        CUBE,
        "\ufeff# é\r\no Cube\r\n" + CUBE.replace("\n", " # note\r\n").replace(" ", "\t"),
        "vt 0 0\nvn 0 1 0\n"
        + CUBE.replace("f 1 2 4 3", "f -8/1 -7/1/1 -5//1 \\\n -6/9/9").replace("v 1 1 1", "v 1,0 1e0 1 1"),
        "mtllib gone.mtl\nusemtl a\n"
        + CUBE.replace("f 1 5", "usemtl b\ns 1\nl 1 2\nf 1 2\nf 1 5").replace("f 2 6", "usemtl a\nf 2 6"),
    ],
)
def test_obj_forms(tmp_path, text):
    (tmp_path / "a cube.OBJ").write_bytes(text.encode())
    (tmp_path / "plain.obj").write_text(CUBE)
    mesh = qs.load_mesh(tmp_path / "a cube.OBJ", scale=1)
    assert volume(mesh) == pytest.approx(8)
    assert np.array_equal(mesh.triangles, qs.load_mesh(tmp_path / "plain.obj", scale=1).triangles)


def test_obj_materials(tmp_path):
    folder = tmp_path / "model"
    (folder / "Textures").mkdir(parents=True)
    for path in (folder / "Textures" / "Old Wood.png", tmp_path / "secret.png"):
        path.write_bytes(png([[(9, 8, 7)]]))
    (folder / "bad.png").write_text("not a picture")
    maps = {"wood": "-s 1 1 1 C:\\art\\old wood.PNG", "outside": "../secret.png", "bad": "bad.png"}
    (folder / "my cube.mtl").write_text(
        "newmtl red\nKd 1 0 0\nd 0.5\n" + "".join(f"newmtl {n}\nmap_Kd {m}\n" for n, m in maps.items())
    )
    faces = "".join(f"usemtl {name}\nf 1 2 3\n" for name in ("red", *maps))
    (folder / "cube.obj").write_text("mtllib my cube.mtl\n" + CUBE[: CUBE.index("f")] + faces)
    level = qs.load(folder / "cube.obj", scale=100)
    red, wood, outside, bad = (patch.material for patch in patches_of(draft_of(level).common.pieces[0].mesh))
    assert (red.color, red.alpha, wood.texture.tolist()) == ((1, 0, 0, 0.5), "blend", [[[9, 8, 7, 255]]])
    assert outside.texture is bad.texture is None
    assert ["secret.png" in level.warnings[0], "bad.png" in level.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("f 1 2 4 3", "f 1 2 4 9", ":9: this face uses vertex 9, but there are 8"),
        ("f 1 2 4 3", "f 1 2 4 0", ":9: '0' does not name a vertex"),
        ("f 1 2 4 3", "f 1 2 -20", ":9: '-20' does not"),
        ("v 1 1 1", "v 1 nan 1", ":8: the vertex"),
        ("v 1 1 1", "v 1 1", ":8: expected 3 numbers"),
        ("f ", "l ", "no faces"),
    ],
)
def test_obj_faults(tmp_path, old, new, message):
    (tmp_path / "cube.obj").write_text(CUBE.replace(old, new))
    with pytest.raises(qs.QuarterstepError, match=message):
        qs.load(tmp_path / "cube.obj")


@pytest.mark.parametrize("name", ["floor.gltf", "floor.glb"])
@pytest.mark.parametrize("rules", ["classic", "free"])
def test_a_mirrored_node_keeps_its_floor(tmp_path, name, rules):
    nodes = [
        {"children": [1], "scale": [-1, 1, 1], "translation": [0, 2, 0]},
        {"mesh": 0, "translation": [8, 0, 0], "rotation": [0, 1, 0, 0]},
    ]
    level = qs.load(write_model(tmp_path / name, *square_model(nodes=nodes)), rules=rules)
    world = qs.World(level)
    hit = world.terrain.find_floor(-800, 500, 0)
    assert (hit.height, hit.surface.normal, level.warnings) == (200, (0, 1, 0), [])
    drawn = draft_of(level).common.pieces[0].mesh.triangles
    assert np.allclose(drawn, [world.terrain.surface(index).vertices for index in range(2)])


@pytest.mark.parametrize(("mode", "indices"), [(4, None), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_gltf_primitives(tmp_path, mode, indices):
    document, buffer = square_model()
    primitive = document["meshes"][0]["primitives"][0] | {"mode": mode}
    if indices:
        buffer, document["accessors"][2]["count"] = buffer[:80] + np.array([*indices, 0, 0], "<u2").tobytes(), 4
    else:
        del primitive["indices"]
    document["meshes"][0]["primitives"] = [primitive, primitive | {"mode": 1}]
    mesh = qs.load_mesh(write_model(tmp_path / "floor.glb", document, buffer), scale=1)
    assert areas(mesh.triangles).tolist() == [[0, 50, 0]] * (2 if indices else 1)


def test_gltf_sparse_accessors_and_outside_files(tmp_path):
    document, buffer = textured_model("my%20tile.png")
    document["bufferViews"].append({"buffer": 0, "byteOffset": 92, "byteLength": 12})
    sparse = {"count": 1, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 2}}
    document["accessors"][0]["sparse"], document["buffers"][0]["uri"] = sparse, "my%20floor.bin"
    (tmp_path / "my floor.bin").write_bytes(buffer + np.array([1, 2, 3], "<f4").tobytes())
    path = write_model(tmp_path / "floor.gltf", document, b"")
    assert "my tile.png is left out" in qs.load(path).warnings[0]
    (tmp_path / "my tile.png").write_bytes(png([[(1, 2, 3)]]))
    (patch,) = patches_of(qs.load_mesh(path, scale=1))
    assert (patch.corners[0, 0].tolist(), patch.material.texture.shape) == ([1, 2, 3], (1, 1, 4))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d["nodes"][0].update(children=[0]), "its own ancestor"),
        (lambda d: d["nodes"][0].update(mesh=3), r"nodes\[0\] refers to meshes\[3\]"),
        (lambda d: d["nodes"][0].update(scale=[1e300, 1, 1]), "further out"),
        (lambda d: d["accessors"][0].update(count=2), "uses vertex 3, but has 2"),
        (lambda d: d["accessors"][0].update(count=5), r"accessors\[0\] has 5 items, which run past"),
        (lambda d: d["accessors"][0].update(count=10**12), "the limit"),
        (lambda d: d["accessors"][0].pop("type"), r"accessors\[0\] is not valid glTF: 'type'"),
        (lambda d: d["bufferViews"][0].update(byteOffset=-4), "past the end"),
        (lambda d: d["buffers"][0].update(uri="/etc/passwd"), "not in the project's folder"),
        (lambda d: d.update(extensionsRequired=["EXT_meshopt_compression"]), "without compression"),
        (lambda d: d.update(scenes=[{}]), "no triangles"),
    ],
)
def test_gltf_faults(tmp_path, change, message):
    document, buffer = square_model()
    change(document)
    with pytest.raises(qs.QuarterstepError, match=message) as caught:
        qs.load(write_model(tmp_path / "floor.glb", document, buffer))
    assert caught.value.where.path == str(tmp_path / "floor.glb")


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_model_gives_a_level_or_a_clear_error(tmp_path_factory, data):
    document, buffer = textured_model(data_uri(png([[(1, 2, 3)]])))
    holder = document
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, 0, 1, 2**40, 0.5, math.nan, "x", [], [[]], {}, True]))
    path = write_model(tmp_path_factory.getbasetemp() / "damaged.glb", document, buffer)
    if data.draw(st.integers(0, 9)) == 0:
        path.write_bytes(path.read_bytes()[: data.draw(st.integers(0, 900))])
    with contextlib.suppress(qs.QuarterstepError):
        assert len(qs.World(qs.load(path)).terrain) <= 2


@pytest.mark.parametrize(("size", "extent"), [(0.01, 4000), (1, 4000), (20, 4000), (1500, 3000), (1e6, 4000)])
def test_any_model_can_be_walked_round(tmp_path, size, extent):
    """Unwelded, with a hole, a face with no area and some faces the wrong way round."""
    triangles = qs.Mesh.sphere(size, detail=6).triangles[1:]
    triangles[::9] = triangles[::9, ::-1]
    lines = [f"v {x} {y} {z}" for x, y, z in triangles.reshape(-1, 3)] + ["f 1 1 2"]
    (tmp_path / "ball.obj").write_text(
        "\n".join(lines + [f"f {n + 1} {n + 2} {n + 3}" for n in range(0, 3 * len(triangles), 3)])
    )
    world = qs.World(qs.load(tmp_path / "ball.obj", gravity="surface"))
    hold(world, REST, 5)
    path = np.array(watch(world, FORWARD, 500, "position"))
    assert np.linalg.norm(path, axis=1) == pytest.approx(extent / 2, rel=0.05)
    assert np.ptp(path, axis=0).max() > 0.9 * extent
