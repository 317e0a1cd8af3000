"""Reads a file's default scene at rest. Triangles keep their order: node by node, depth first."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.lights import Light
from quarterstep.assets.mesh import Mesh, Patch, mesh_of
from quarterstep.errors import LARGEST, QuarterstepError
from quarterstep.formats.gltf.document import GltfFile, node_matrix, opened
from quarterstep.formats.gltf.lights import light_of
from quarterstep.formats.gltf.meshes import MeshReader, Primitive
from quarterstep.formats.gltf.skins import RestPose, pulls_of
from quarterstep.formats.textures import Warn
from quarterstep.numeric.portable_arrays import product
from quarterstep.numeric.records import Array


class Extras(NamedTuple):
    """The custom properties of one element of a file."""

    owner: str  # For errors, such as "the material 'Ice'".
    values: dict[str, Any]


class MeshPart(NamedTuple):
    patch: Patch  # In its node's space.
    material: Extras


@dataclass(eq=False)
class SceneNode:
    name: str
    parent: "SceneNode | None"
    matrix: Array  # To the scene's space.
    parts: list[MeshPart]
    extras: list[Extras]  # Its mesh's, and then its own.
    children: list["SceneNode"] = field(default_factory=list)
    light: Light | None = None


class Scene(NamedTuple):
    nodes: list[SceneNode]
    extras: Extras
    lacks_properties: bool  # It has Blender's empties, which serve only to carry properties, and no property at all.
    is_animated: bool

    @property
    def mesh(self) -> Mesh:
        return mesh_of(*(part.patch.transformed(node.matrix) for node in self.nodes for part in node.parts))


def read_gltf(path: Path, warn: Warn) -> Mesh:
    """All of a scene's triangles, in the file's own units."""
    scene = read_scene(path, warn)
    if any(node.light for node in scene.nodes):
        warn("a mesh holds no lights, so they are left out; load_model keeps them")
    return scene.mesh


def read_scene(path: Path, warn: Warn) -> Scene:
    with opened(path, warn) as document:
        meshes, has_empties = MeshReader(document), False
        nodes: dict[int, SceneNode] = {}
        rest_pose = RestPose(document)
        skinned = []
        for index, node, above in document.walk(document.scene.get("nodes", [])):
            parent, name = None if above is None else nodes[above], str(node.get("name") or document.place)
            matrix = node_matrix(node) if parent is None else product(parent.matrix, node_matrix(node))
            parts = [_part(document, rest_pose, node, matrix, primitive) for primitive in meshes.of(node)]
            extras = [_extras("mesh", document.item("meshes", node["mesh"]))] if parts else []
            nodes[index] = SceneNode(name, parent, matrix, parts, [*extras, _extras("object", node | {"name": name})])
            nodes[index].light = light_of(document, node)
            _check_reach(nodes[index], document.place)
            if "skin" in node:
                skinned.append(nodes[index])
            if parent:
                parent.children.append(nodes[index])
            has_empties |= not node.keys() & {"mesh", "camera", "children", "extensions"}
        meshes.finish()
        for made in skinned:  # Its parts are already in the scene's space. Its children have used its matrix.
            made.matrix = np.eye(4)
        from_blender = "Blender" in str(document.json["asset"].get("generator")) and not document.json.get("skins")
        bare = not any(each.values for node in nodes.values() for each in node.extras)
        lacks_properties = from_blender and has_empties and bare
        is_animated = bool(document.json.get("animations"))
        return Scene(list(nodes.values()), _extras("scene", document.scene), lacks_properties, is_animated)


def _part(document: GltfFile, pose: RestPose, node: dict[str, Any], matrix: Array, primitive: Primitive) -> MeshPart:
    patch = primitive.patch
    if pulls := pulls_of(document, node, primitive):
        patch = pose.posed(node, patch, pulls)
    elif "skin" in node:
        patch = patch.transformed(matrix)
    return MeshPart(patch, _extras("material", primitive.material))


def _extras(kind: str, element: dict[str, Any]) -> Extras:
    values, name = element.get("extras"), element.get("name")
    return Extras(f"the {kind} {name!r}" if name else f"a {kind}", values if isinstance(values, dict) else {})


def _check_reach(node: SceneNode, place: str) -> None:
    size = np.max([np.abs(part.patch.corners).max() for part in node.parts] or [1])
    if not (np.abs(node.matrix[:3]) @ (size, size, size, 1) <= LARGEST).all():
        raise QuarterstepError(f"{place} has a place or size that is not a number, or is further out than {LARGEST:g}")
