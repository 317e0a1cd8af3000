"""Reads glTF 2 models, as `.gltf` or `.glb`. Triangles keep their order: node by node, depth first."""

import base64
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from quarterstep.assets.mesh import MAX_TRIANGLES, Material, Mesh, Patch
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import read_bytes, read_text
from quarterstep.formats import textures
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_CLAMP, _NEAREST = 33071, 9728


def read_gltf(path: Path, warn: Warn) -> Mesh:
    """The triangles of a file's default scene, in its own units and at rest."""
    reader = _Reader(path, warn)
    try:
        with np.errstate(all="ignore"):
            return reader.read()
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=error.where or Source(str(path)), hint=error.hint) from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError, struct.error) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise QuarterstepError(f"{reader.place} is not valid glTF: {cause}", where=Source(str(path))) from None


def _srgb(linear: Any) -> Array:
    color = np.clip(np.nan_to_num(np.array(linear, np.float64)), 0, 1)
    color[..., :3] **= 1 / 2.2
    return color


def _node_matrix(node: dict[str, Any]) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    x, y, z, w = matrices.normalized(node.get("rotation", (0, 0, 0, 1)))
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    linear = (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * np.array(node.get("scale", (1, 1, 1)), np.float64)
    return matrices.affine(linear, node.get("translation", (0, 0, 0)))


class _Reader:
    def __init__(self, path: Path, warn: Warn) -> None:
        self.place = "the file"  # What is being read, for errors.
        self._path, self._warn = path, warn
        self._document: dict[str, Any] = {}
        self._binary = b""
        self._made: dict[tuple[str, int], Any] = {}

    def read(self) -> Mesh:
        self._open()
        if not str(self._document["asset"]["version"]).startswith("2"):
            raise QuarterstepError("this is an old version of glTF", hint="export it again as glTF 2.0")
        if needed := _COMPRESSIONS & set(self._document.get("extensionsRequired", ())):
            raise QuarterstepError(f"the meshes are compressed with {min(needed)}", hint="export without compression")
        patches, count = [], 0
        for node, matrix in self._nodes():
            for patch in self._once("meshes", node["mesh"], self._mesh) if "mesh" in node else ():
                if (count := count + len(patch.corners)) > MAX_TRIANGLES:
                    raise QuarterstepError(f"the scene has more than {MAX_TRIANGLES:,} triangles")
                patches.append(patch if "skin" in node else patch.transformed(matrix))  # Joints place a skin.
        if not count:
            raise QuarterstepError("there are no triangles in this file")
        return Mesh._of(*patches)

    def _open(self) -> None:
        data = read_bytes(self._path)
        if data[:4] == b"glTF":
            at, chunks = 12, {}
            while at + 8 <= len(data):
                size, kind = struct.unpack_from("<I4s", data, at)
                if at + 8 + size > len(data):
                    raise QuarterstepError("the file ends in the middle of its data", hint="was it cut short?")
                chunks[kind], at = data[at + 8 : at + 8 + size], at + 8 + size
            text, self._binary = chunks.get(b"JSON", b"").decode("utf-8-sig", "replace"), chunks.get(b"BIN\0", b"")
        elif data.startswith(b"version https://git-lfs"):
            raise QuarterstepError("this is a Git LFS pointer and not the model", hint="run `git lfs pull`")
        else:
            text = read_text(self._path)
        try:
            self._document = json.loads(text.rstrip("\0"))
        except json.JSONDecodeError as error:
            raise QuarterstepError(
                f"this is not glTF: {error.msg}", where=Source(str(self._path), error.lineno)
            ) from None

    def _item(self, kind: str, index: Any) -> Any:
        items = self._document.get(kind, ())
        if type(index) is not int or not 0 <= index < len(items):
            raise QuarterstepError(f"{self.place} refers to {kind}[{index}], but there are {len(items)}")
        return items[index]

    def _once(self, kind: str, index: Any, make: Any) -> Any:
        item = self._item(kind, index)
        if (kind, index) not in self._made:
            outer, self.place = self.place, f"{kind}[{index}]"
            self._made[kind, index] = make(item)
            self.place = outer
        return self._made[kind, index]

    def _nodes(self) -> Iterator[tuple[dict[str, Any], Array]]:
        nodes = self._document.get("nodes", [])
        if self._document.get("scenes"):
            roots = self._item("scenes", self._document.get("scene", 0)).get("nodes", [])
        else:
            roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
        if not nodes:
            yield from (({"mesh": index}, np.eye(4)) for index in range(len(self._document.get("meshes", ()))))
        waiting, seen = [(root, np.eye(4)) for root in reversed(roots)], set()
        while waiting:
            index, parent = waiting.pop()
            node, self.place = self._item("nodes", index), f"nodes[{index}]"
            if index in seen:
                raise QuarterstepError(f"{self.place} is its own ancestor, or has two parents")
            seen.add(index)
            matrix = parent @ _node_matrix(node)
            waiting += [(child, matrix) for child in reversed(node.get("children", ()))]
            yield node, matrix

    def _buffer(self, buffer: dict[str, Any]) -> bytes:
        if (uri := buffer.get("uri")) is None:
            return self._binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if not (path := textures.find_beside(self._path, unquote(uri)) or textures.find_beside(self._path, uri)):
            raise QuarterstepError(f"its data file {uri} is not in the project's folder", hint="keep the two together")
        return read_bytes(path)

    def _view(self, index: Any) -> tuple[memoryview, int]:
        view = self._item("bufferViews", index)
        data, start = memoryview(self._once("buffers", view["buffer"], self._buffer)), view.get("byteOffset", 0)
        if not 0 <= start <= start + view["byteLength"] <= len(data):
            raise QuarterstepError(
                f"bufferViews[{index}] runs past the end of its buffer", hint="was the file cut short?"
            )
        return data[start : start + view["byteLength"]], view.get("byteStride", 0)

    def _rows(self, holder: dict[str, Any], component: int, count: int, width: int) -> Array:
        dtype = np.dtype(_COMPONENTS[component])
        if "bufferView" not in holder or count == 0:
            return np.zeros((count, width), dtype)
        data, stride = self._view(holder["bufferView"])
        start, stride = holder.get("byteOffset", 0), stride or width * dtype.itemsize
        if min(start, stride) < 0 or start + (count - 1) * stride + width * dtype.itemsize > len(data):
            raise QuarterstepError(f"{self.place} has {count} items, which run past the end of its data")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize)).copy()

    def _accessor(self, accessor: dict[str, Any]) -> Array:
        component, width = accessor["componentType"], _WIDTHS[accessor["type"]]
        if not 0 <= accessor["count"] <= 3 * MAX_TRIANGLES:
            raise QuarterstepError(
                f"{self.place} has {accessor['count']} items, and the limit is {3 * MAX_TRIANGLES:,}"
            )
        rows = self._rows(accessor, component, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            places = self._rows(
                sparse["indices"], sparse["indices"]["componentType"], min(sparse["count"], len(rows)), 1
            )
            rows[places[:, 0]] = self._rows(sparse["values"], component, len(places), width)
        if accessor.get("normalized") and rows.dtype.kind != "f":
            return np.maximum(rows / np.iinfo(rows.dtype).max, -1)
        return rows

    def _mesh(self, mesh: dict[str, Any]) -> list[Patch]:
        drawn = [part for part in mesh["primitives"] if part.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN)]
        return [self._primitive(part) for part in drawn if "POSITION" in part["attributes"]]

    def _primitive(self, primitive: dict[str, Any]) -> Patch:
        count = self._item("accessors", primitive["attributes"]["POSITION"])["count"]
        self._once("accessors", primitive["attributes"]["POSITION"], self._accessor)
        indices = np.arange(count)
        if "indices" in primitive:
            indices = self._once("accessors", primitive["indices"], self._accessor)[:, 0].astype(np.int64)
        if len(indices) and not 0 <= indices.min() <= indices.max() < count:
            raise QuarterstepError(f"{self.place} uses vertex {indices.max()}, but has {count} vertices")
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
            rows = self._once("accessors", primitive["attributes"][name], self._accessor)
            if rows.shape[1] not in widths or len(rows) < count:
                raise QuarterstepError(f"the {name} of {self.place} has the wrong size")
            return rows[triangles].astype(np.float64)

        corners, colors = attribute("POSITION", 3), attribute("COLOR_0", 3, 4)
        assert corners is not None
        if not np.isfinite(corners).all():
            raise QuarterstepError(f"{self.place} has a vertex that is not a finite position")
        material, channel, mapping = (None if colors is None else Material()), 0, np.eye(3)[:2]
        if "material" in primitive:
            material, channel, mapping = self._once("materials", primitive["material"], self._material)
        if (uvs := attribute(f"TEXCOORD_{channel}", 2)) is not None:
            uvs = uvs @ mapping[:, :2].T + mapping[:, 2]
        if colors is not None:
            colors = _srgb(np.concatenate([colors, np.ones((len(colors), 3, 1))], axis=2)[..., :4])
        return Patch(corners, attribute("NORMAL", 3), uvs, colors, material)

    def _material(self, material: dict[str, Any]) -> tuple[Material, int, Array]:
        """A material, which texture coordinates it uses, and the 2 x 3 matrix that maps them."""
        extensions = material.get("extensions", {})
        shading = extensions.get("KHR_materials_pbrSpecularGlossiness") or material.get("pbrMetallicRoughness", {})
        red, green, blue, alpha = _srgb(
            shading.get("baseColorFactor", shading.get("diffuseFactor", (1, 1, 1, 1)))
        ).tolist()
        use = shading.get("baseColorTexture") or shading.get("diffuseTexture") or {}
        image = None
        sampler: dict[str, Any] = {}
        if use:
            texture = self._item("textures", use["index"])
            source = texture.get("source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
            image = None if source is None else self._once("images", source, self._image)
            sampler = self._item("samplers", texture["sampler"]) if "sampler" in texture else {}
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

    def _image(self, image: dict[str, Any]) -> Array | None:
        if "bufferView" in image:
            return textures.decode(bytes(self._view(image["bufferView"])[0]), self.place, self._warn)
        if image["uri"].startswith("data:"):
            return textures.decode(self._buffer(image), self.place, self._warn)
        return textures.load(self._path, unquote(image["uri"]), self._warn)
