"""Reads the triangles that a node shows: its mesh, in the shape of its morph weights, once for each instance."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.mesh import MAX_TRIANGLES, Material, Patch
from quarterstep.errors import LARGEST, QuarterstepError
from quarterstep.formats.gltf import draco
from quarterstep.formats.gltf.document import GltfFile
from quarterstep.formats.gltf.extensions import INSTANCING, extension
from quarterstep.formats.gltf.materials import MappedMaterial, Mapping, MaterialReader, srgb
from quarterstep.numeric import matrices, quaternions
from quarterstep.numeric.records import Array

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_UNDRAWN_MODES = {0: "POINTS", 1: "LINES", 2: "LINE_LOOP", 3: "LINE_STRIP"}
_UNMOVED = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}  # An instance's attributes.


class Vertices:
    """The attributes of one primitive, with its morph targets added in by these weights."""

    def __init__(self, document: GltfFile, primitive: dict[str, Any], weights: Sequence[float]) -> None:
        self._document = document
        self._accessors = primitive["attributes"]
        targets = zip(weights, primitive.get("targets", ()), strict=False)
        self._morphs = [(weight, target) for weight, target in targets if weight]
        self._unpacked: dict[str, Array] = {}
        if draco.is_packed(document, primitive):
            self._unpacked, self._triangles = draco.unpack(document, primitive)
            self._count = len(self._rows("POSITION"))
        else:
            self._count = len(self._rows("POSITION"))
            self._triangles = _triangles(self._indices(primitive), primitive.get("mode", _TRIANGLES))

    def at_corners(self, name: str, *widths: int) -> Array | None:
        """An attribute's value at each corner of each triangle, if the primitive has it."""
        if name not in self._accessors:
            return None
        values = self._spread(name, self._rows(name), widths)
        for weight, target in self._morphs:
            if name in target:
                change = self._spread(f"morphed {name}", self._document.array(target[name]), widths)
                values[..., : change.shape[2]] += weight * change
        return values

    def _rows(self, name: str) -> Array:
        return self._unpacked[name] if name in self._unpacked else self._document.array(self._accessors[name])

    def _spread(self, name: str, rows: Array, widths: Sequence[int]) -> Array:
        if rows.shape[1] not in widths or len(rows) < self._count:
            raise QuarterstepError(f"the {name} of {self._document.place} has the wrong size")
        return rows[self._triangles].astype(np.float64)

    def _indices(self, primitive: dict[str, Any]) -> Array:
        if "indices" not in primitive:
            return np.arange(self._count)
        indices = self._document.array(primitive["indices"])[:, 0].astype(np.int64)
        if len(indices) and not 0 <= indices.min() <= indices.max() < self._count:
            place = self._document.place
            raise QuarterstepError(f"{place} uses vertex {indices.max()}, but has {self._count} vertices")
        return indices


class Primitive(NamedTuple):
    patch: Patch
    material: dict[str, Any]  # As the file has it.
    vertices: Vertices


class MeshReader:
    """Keeps count of the triangles in a scene, where a mesh may be used many times."""

    def __init__(self, document: GltfFile) -> None:
        self._document = document
        self._materials = MaterialReader(document)
        self._shapes: dict[tuple[int, tuple[float, ...]], list[Primitive]] = {}  # By mesh and morph weights.
        self._undrawn: set[str] = set()
        self._count = 0

    def of(self, node: dict[str, Any]) -> list[Primitive]:
        """In the node's own space."""
        if "mesh" not in node:
            return []
        found = self._shape(node)
        instances = self._instances(node)
        self._count += sum(len(each.patch.corners) for each in found) * (1 if instances is None else len(instances))
        if self._count > MAX_TRIANGLES:
            raise QuarterstepError(f"the scene has more than {MAX_TRIANGLES:,} triangles")
        if instances is None:
            return found
        return [each._replace(patch=each.patch.copied(instances)) for each in found if len(instances)]

    def finish(self) -> None:
        if not self._count:
            raise QuarterstepError("there are no triangles in this file")
        if self._undrawn:
            self._document.warn(f"only triangles are read, so these are left out: {', '.join(sorted(self._undrawn))}")
        self._materials.finish()

    def _shape(self, node: dict[str, Any]) -> list[Primitive]:
        mesh = self._document.item("meshes", node["mesh"])
        weights = tuple(map(float, node.get("weights", mesh.get("weights", ()))))
        if (key := (node["mesh"], weights)) not in self._shapes:
            with self._document.reading(f"meshes[{node['mesh']}]"):
                made = [self._primitive(part, weights) for part in mesh["primitives"] if self._is_drawn(part)]
            self._shapes[key] = [primitive for primitive in made if len(primitive.patch.corners)]
        return self._shapes[key]

    def _is_drawn(self, primitive: dict[str, Any]) -> bool:
        if (mode := primitive.get("mode", _TRIANGLES)) not in (_TRIANGLES, _STRIP, _FAN):
            self._undrawn.add(_UNDRAWN_MODES.get(mode, f"mode {mode}"))
            return False
        if "POSITION" not in primitive["attributes"]:
            self._undrawn.add("primitives with no POSITION")
            return False
        return True

    def _primitive(self, primitive: dict[str, Any], weights: Sequence[float]) -> Primitive:
        document = self._document
        vertices = Vertices(document, primitive, weights)
        corners = vertices.at_corners("POSITION", 3)
        assert corners is not None
        if not np.isfinite(corners).all():
            raise QuarterstepError(f"{document.place} has a vertex that is not a finite position")
        if (colors := vertices.at_corners("COLOR_0", 3, 4)) is not None:
            colors = srgb(np.concatenate([colors, np.ones((len(colors), 3, 1))], axis=2)[..., :4])
        mapped = MappedMaterial(None if colors is None else Material())
        written = {}
        if "material" in primitive:
            has_vertex_alpha = colors is not None and bool((colors[..., 3] < 1).any())
            mapped = self._materials.at(primitive["material"], has_vertex_alpha=has_vertex_alpha)
            written = document.item("materials", primitive["material"])
        material = mapped.material
        uvs = self._uvs(vertices, material, mapped.mapping)
        glow_uvs = None
        if material and material.glow and material.glow.texture is not None:
            glow_uvs = self._uvs(vertices, material.glow, mapped.glow_mapping)
            if glow_uvs is None:
                material = dataclasses.replace(material, glow=None)
        patch = Patch(corners, vertices.at_corners("NORMAL", 3), uvs, colors, material, glow_uvs)
        return Primitive(patch, written, vertices)

    def _uvs(self, vertices: Vertices, material: Material | None, mapping: Mapping) -> Array | None:
        if (uvs := vertices.at_corners(mapping.attribute, 2)) is not None:
            return uvs @ mapping.matrix[:, :2].T + mapping.matrix[:, 2]
        if material and material.texture is not None:
            self._document.warn(f"a texture of {self._document.place} has no place: the mesh lacks {mapping.attribute}")
        return None

    def _instances(self, node: dict[str, Any]) -> Array | None:
        """The top three rows of each instance's matrix, if the node has instances."""
        document = self._document
        if not (accessors := extension(node, INSTANCING).get("attributes")):
            return None
        if "skin" in node:
            document.warn(f"the {INSTANCING} of {document.place} is ignored, since joints place its mesh")
            return None
        given = {name: document.array(accessor) for name, accessor in accessors.items()}
        if others := sorted(given.keys() - _UNMOVED.keys()):
            document.warn(f"these attributes of {INSTANCING} are ignored: {', '.join(others)}")
        count = max(map(len, given.values()))
        columns = []
        for name, unmoved in _UNMOVED.items():
            rows = given.get(name, np.broadcast_to(unmoved, (count, len(unmoved)))).astype(np.float64)
            if rows.shape != (count, len(unmoved)) or not (np.abs(rows) <= LARGEST).all():
                raise QuarterstepError(f"{document.place} needs a finite {name} for each of its {count} instances")
            columns.append(rows)
        shifts, turns, scales = columns
        linear = quaternions.as_matrices(matrices.normalized(turns)) * scales[:, None]
        return np.concatenate([linear, shifts[..., None]], axis=2)


def _triangles(indices: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    first = np.arange(max(0, len(indices) - 2))
    if mode == _STRIP:
        return indices[np.transpose([first, first + 1 + first % 2, first + 2 - first % 2])]
    return indices[np.transpose([first + 1, first + 2, 0 * first])]
