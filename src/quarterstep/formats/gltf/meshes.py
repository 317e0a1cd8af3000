"""Reads a document's meshes, with their materials and textures."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from quarterstep.assets.mesh import MAX_TRIANGLES, Material, Patch
from quarterstep.errors import QuarterstepError
from quarterstep.formats import textures
from quarterstep.formats.gltf.document import GltfFile
from quarterstep.numeric.records import Array

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_CLAMP, _NEAREST = 33071, 9728


class Primitive(NamedTuple):
    patch: Patch
    material: dict[str, Any]  # As the file has it.
    attribute: Callable[..., Array | None]  # Given a name and its possible widths: its value at each corner.


class MeshReader:
    """Keeps count of the triangles in a scene, where a mesh may be used many times."""

    def __init__(self, document: GltfFile) -> None:
        self._document, self._count = document, 0

    def of(self, node: dict[str, Any]) -> list[Primitive]:
        found = self._document.once("meshes", node["mesh"], self._mesh) if "mesh" in node else []
        self._count += sum(len(primitive.patch.corners) for primitive in found)
        if self._count > MAX_TRIANGLES:
            raise QuarterstepError(f"the scene has more than {MAX_TRIANGLES:,} triangles")
        return found

    def finish(self) -> None:
        if not self._count:
            raise QuarterstepError("there are no triangles in this file")

    def _mesh(self, mesh: dict[str, Any]) -> list[Primitive]:
        drawn = [part for part in mesh["primitives"] if part.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN)]
        made = [_primitive(self._document, part) for part in drawn if "POSITION" in part["attributes"]]
        return [primitive for primitive in made if len(primitive.patch.corners)]


def _srgb(linear: Any) -> Array:
    color = np.clip(np.nan_to_num(np.array(linear, np.float64)), 0, 1)
    color[..., :3] **= 1 / 2.2
    return color


def _primitive(document: GltfFile, primitive: dict[str, Any]) -> Primitive:
    count = len(document.array(primitive["attributes"]["POSITION"]))
    indices = np.arange(count)
    if "indices" in primitive:
        indices = document.array(primitive["indices"])[:, 0].astype(np.int64)
    if len(indices) and not 0 <= indices.min() <= indices.max() < count:
        raise QuarterstepError(f"{document.place} uses vertex {indices.max()}, but has {count} vertices")
    mode, first = primitive.get("mode", _TRIANGLES), np.arange(max(0, len(indices) - 2))
    if mode == _TRIANGLES:
        triangles = indices[: len(indices) // 3 * 3].reshape(-1, 3)
    elif mode == _STRIP:
        triangles = indices[np.transpose([first, first + 1 + first % 2, first + 2 - first % 2])]
    else:
        triangles = indices[np.transpose([first + 1, first + 2, 0 * first])]

    def attribute(name: str, *widths: int) -> Array | None:
        if name not in primitive["attributes"]:
            return None
        rows = document.array(primitive["attributes"][name])
        if rows.shape[1] not in widths or len(rows) < count:
            raise QuarterstepError(f"the {name} of {document.place} has the wrong size")
        return rows[triangles].astype(np.float64)

    corners, colors = attribute("POSITION", 3), attribute("COLOR_0", 3, 4)
    assert corners is not None
    if not np.isfinite(corners).all():
        raise QuarterstepError(f"{document.place} has a vertex that is not a finite position")
    material, channel, mapping = (None if colors is None else Material()), 0, np.eye(3)[:2]
    if "material" in primitive:
        material, channel, mapping = document.once(
            "materials", primitive["material"], functools.partial(_material, document)
        )
    if (uvs := attribute(f"TEXCOORD_{channel}", 2)) is not None:
        uvs = uvs @ mapping[:, :2].T + mapping[:, 2]
    if colors is not None:
        colors = _srgb(np.concatenate([colors, np.ones((len(colors), 3, 1))], axis=2)[..., :4])
    patch = Patch(corners, attribute("NORMAL", 3), uvs, colors, material)
    return Primitive(
        patch, document.item("materials", primitive["material"]) if "material" in primitive else {}, attribute
    )


def _material(document: GltfFile, material: dict[str, Any]) -> tuple[Material, int, Array]:
    """A material, which texture coordinates it uses, and the 2 x 3 matrix that maps them."""
    extensions = material.get("extensions", {})
    shading = extensions.get("KHR_materials_pbrSpecularGlossiness") or material.get("pbrMetallicRoughness", {})
    red, green, blue, alpha = _srgb(shading.get("baseColorFactor", shading.get("diffuseFactor", (1, 1, 1, 1)))).tolist()
    use = shading.get("baseColorTexture") or shading.get("diffuseTexture") or {}
    image = None
    sampler: dict[str, Any] = {}
    if use:
        texture = document.item("textures", use["index"])
        source = texture.get("source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
        image = None if source is None else document.once("images", source, functools.partial(_image, document))
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    placement = use.get("extensions", {}).get("KHR_texture_transform", {})
    sine, cosine = np.sin(turn := float(placement.get("rotation", 0))), np.cos(turn)
    linear = np.array([[cosine, sine], [-sine, cosine]]) * np.array(placement.get("scale", (1, 1)), np.float64)
    look = Material(
        (red, green, blue, alpha),
        image,
        {"MASK": "cutout", "BLEND": "blend"}.get(material.get("alphaMode", ""), "opaque"),
        lit="KHR_materials_unlit" not in extensions,
        repeats=(sampler.get("wrapS") != _CLAMP, sampler.get("wrapT") != _CLAMP),
        smooth_texels=sampler.get("magFilter") != _NEAREST,
    )
    mapping = np.column_stack([linear, np.array(placement.get("offset", (0, 0)), np.float64)])
    return look, placement.get("texCoord", use.get("texCoord", 0)), mapping


def _image(document: GltfFile, image: dict[str, Any]) -> Array | None:
    if "bufferView" in image:
        return textures.decode(bytes(document.view(image["bufferView"])[0]), document.place, document.warn)
    if image["uri"].startswith("data:"):
        return textures.decode(document.buffer(image), document.place, document.warn)
    return textures.load(document.path, unquote(image["uri"]), document.warn)
