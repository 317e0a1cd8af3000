"""The gravity that a node's properties ask for, fitted to the node's shape."""

import dataclasses
from collections.abc import Callable, Collection
from typing import Any

from quarterstep import gravity
from quarterstep.errors import choice
from quarterstep.formats.gltf.scenes import SceneNode
from quarterstep.importers.gltf_scene.properties import Properties, as_flag, as_number, as_text, word
from quarterstep.importers.gltf_scene.transforms import BoundingBox, Places, box_of
from quarterstep.numeric import matrices
from quarterstep.numeric.portable_arrays import product
from quarterstep.numeric.records import Array

SHAPES: dict[str, Any] = {
    "surface": gravity.Planetoid,
    "point": gravity.Point,
    "parallel": gravity.Parallel,
    "parallel_box": gravity.Parallel,
    "parallel_sphere": gravity.Parallel,
    "parallel_cylinder": gravity.Parallel,
    "cube": gravity.Cube,
    "disk": gravity.Disk,
    "ring": gravity.Ring,
    "segment": gravity.Segment,
    "wire": gravity.Wire,
    "cone": gravity.Cone,
}
_FROM_THE_SCENE = ("centre", "up", "size", "axes", "normal", "axis", "side", "start", "end", "points", "host", "name")
_FACES = {"+x": "+x", "-x": "-x", "+z": "+y", "-z": "-y", "+y": "-z", "-y": "+z"}  # By Blender's names.
_LEAST_LENGTH = 0.01


def options_of(shape: str) -> list[str]:
    return [field.name for field in dataclasses.fields(SHAPES[shape]) if field.name not in _FROM_THE_SCENE]


def pull_of(
    shape: str, node: SceneNode, properties: Properties, places: Places, into: Array, taken: Collection[str]
) -> Any:
    """A field or a planetoid, mapped by the matrix `into`. A behaviour has the properties that are `taken`."""
    settings = _fitted(shape, box_of(node, product(into, places.matrix(node))), bool(node.parts))
    if shape != "surface":
        settings["name"] = node.name
    if shape == "wire":
        points = properties.read("points", places.path) or places.along(node.children)
        settings["points"] = [matrices.apply(into, matrices.affine(None, point)[:3, 3]).tolist() for point in points]
    with properties.blaming("gravity"):
        made = SHAPES[shape](**settings)
    for name in options_of(shape):
        key = f"gravity_{name}" if f"gravity_{name}" in properties or name in taken else name
        if (value := properties.read(key, _reader(name, getattr(made, name)))) is not None:
            with properties.blaming(key):
                made = dataclasses.replace(made, **{name: value})
    return made


def _reader(name: str, usual: Any) -> Callable[[Any], Any]:
    if name == "faces":
        return lambda value: [_FACES[_face(face)] for face in as_text(value).lower().replace(",", " ").split()]
    if name == "types":
        return lambda value: as_text(value).lower().replace(",", " ").split()
    if isinstance(usual, str):
        return lambda value: word(as_text(value))
    return as_flag if isinstance(usual, bool) else as_number


def _face(name: str) -> str:
    return choice("a face", name, _FACES)


def _fitted(shape: str, box: BoundingBox, is_mesh: bool) -> dict[str, Any]:
    """A mesh is the ground, and the field's shape is its core. An empty is the shape itself."""
    (side, up, _), (x, y, z) = box.axes, box.half.tolist()
    centre, radius, thickness = box.centre.tolist(), max(x, z), y * is_mesh
    foot, sector = (box.centre - y * up).tolist(), {"side": side.tolist()}
    match shape:
        case "point":
            return {"centre": centre, "distant": (x + y + z) / 3 * is_mesh}
        case "parallel":
            return {"centre": centre, "up": up.tolist()}
        case "parallel_box":
            return {"centre": centre, "up": up.tolist(), "size": (2 * x, 2 * y, 2 * z), "axes": box.axes.tolist()}
        case "parallel_sphere":
            return {"centre": centre, "up": up.tolist(), "range": max(x, y, z)}
        case "parallel_cylinder":
            return {"centre": foot, "up": up.tolist(), "radius": radius, "height": 2 * y}
        case "cube":
            return {"centre": centre, "size": (2 * x, 2 * y, 2 * z), "axes": box.axes.tolist()}
        case "disk":
            return {"centre": centre, "radius": radius, "normal": up.tolist(), "distant": thickness} | sector
        case "ring":
            return {"centre": centre, "radius": radius - thickness, "normal": up.tolist(), "distant": thickness}
        case "segment":
            reach = max(y - radius * is_mesh, _LEAST_LENGTH) * up
            ends = {"start": (box.centre - reach).tolist(), "end": (box.centre + reach).tolist()}
            return ends | {"distant": radius * is_mesh} | sector
        case "cone":
            return {"centre": foot, "radius": radius, "height": 2 * y, "axis": up.tolist()}
    return {}
