"""Opens a `.gltf` or `.glb` file, and reads its nodes and arrays within their bounds."""

import base64
import contextlib
import functools
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from quarterstep.assets.mesh import MAX_TRIANGLES
from quarterstep.errors import LARGEST, QuarterstepError, Source
from quarterstep.files import read_bytes, read_text
from quarterstep.formats import textures
from quarterstep.formats.gltf.extensions import check_extensions
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices, quaternions
from quarterstep.numeric.records import Array

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@contextlib.contextmanager
def opened(path: Path, warn: Warn) -> Iterator["GltfFile"]:
    """Whatever goes wrong while the document is being read becomes an error that names the file and the element."""
    document = GltfFile(path, warn)
    try:
        with np.errstate(all="ignore"):
            document.open()
            yield document
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=error.where or Source(str(path)), hint=error.hint) from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError, struct.error) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise QuarterstepError(f"{document.place} is not valid glTF: {cause}", where=Source(str(path))) from None


def node_matrix(node: dict[str, Any]) -> Array:
    """From a node's own space to its parent's."""
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    turn = quaternions.as_matrices(matrices.normalized(node.get("rotation", (0, 0, 0, 1))))
    linear = turn * np.array(node.get("scale", (1, 1, 1)), np.float64)
    return matrices.affine(linear, node.get("translation", (0, 0, 0)))


def scaled_as(accessor: dict[str, Any], rows: Array) -> Array:
    """Whole numbers become shares of their range, if the accessor says so."""
    if accessor.get("normalized") and rows.dtype.kind != "f":
        return np.maximum(rows / np.iinfo(rows.dtype).max, -1)
    return rows


class GltfFile:
    def __init__(self, path: Path, warn: Warn) -> None:
        self.place = "the file"  # What is being read, for errors.
        self.path = path
        self.warn: Warn = functools.cache(warn)  # Each thing is said once.
        self.json: dict[str, Any] = {}
        self._binary = b""
        self._made: dict[tuple[str, int], Any] = {}

    def open(self) -> None:
        self._parse()
        if not str(self.json["asset"]["version"]).startswith("2"):
            raise QuarterstepError("this is an old version of glTF", hint="export it again as glTF 2.0")
        check_extensions(self.json, self.warn)
        if not self.json.get("nodes"):
            self.json["nodes"] = [{"mesh": index} for index in range(len(self.json.get("meshes", ())))]

    @property
    def scene(self) -> dict[str, Any]:
        """The default one; in a file that has none, one of all the nodes."""
        if self.json.get("scenes"):
            return self.item("scenes", self.json.get("scene", 0))
        return {"nodes": self.roots}

    @property
    def roots(self) -> list[int]:
        """The nodes that have no parent, in whatever scene."""
        children = {child for node in self.json["nodes"] for child in node.get("children", ())}
        return [index for index in range(len(self.json["nodes"])) if index not in children]

    @contextlib.contextmanager
    def reading(self, place: str) -> Iterator[None]:
        """After an error the place stays, for its message."""
        outer = self.place
        self.place = place
        yield
        self.place = outer

    def finite(self, values: Array) -> Array:
        if not (np.abs(values := values.astype(np.float64)) <= LARGEST).all():
            raise QuarterstepError(f"{self.place} has a value that is not a number, or is over {LARGEST:g}")
        return values

    def walk(self, roots: list[int]) -> Iterator[tuple[int, dict[str, Any], int | None]]:
        """The index, the content and the parent's index of these nodes and all below them, depth first."""
        waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
        seen = set()
        while waiting:
            index, parent = waiting.pop()
            node, self.place = self.item("nodes", index), f"nodes[{index}]"
            if index in seen:
                raise QuarterstepError(f"{self.place} is its own ancestor, or has two parents")
            seen.add(index)
            waiting += [(child, index) for child in reversed(node.get("children", ()))]
            yield index, node, parent

    def array(self, accessor: Any) -> Array:
        """A row for each item."""
        return self.once("accessors", accessor, self._accessor)

    def item(self, kind: str, index: Any) -> Any:
        items = self.json.get(kind, ())
        if type(index) is not int or not 0 <= index < len(items):
            raise QuarterstepError(f"{self.place} refers to {kind}[{index}], but there are {len(items)}")
        return items[index]

    def once(self, kind: str, index: Any, make: Any) -> Any:
        item = self.item(kind, index)
        if (kind, index) not in self._made:
            with self.reading(f"{kind}[{index}]"):
                self._made[kind, index] = make(item)
        return self._made[kind, index]

    def buffer(self, buffer: dict[str, Any]) -> bytes:
        if (uri := buffer.get("uri")) is None:
            return self._binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if not (path := textures.find_beside(self.path, unquote(uri)) or textures.find_beside(self.path, uri)):
            raise QuarterstepError(f"its data file {uri} is not in the project's folder", hint="keep the two together")
        return read_bytes(path)

    def view(self, index: Any) -> tuple[memoryview, int]:
        view = self.item("bufferViews", index)
        data, start = memoryview(self.once("buffers", view["buffer"], self.buffer)), view.get("byteOffset", 0)
        if not 0 <= start <= start + view["byteLength"] <= len(data):
            raise QuarterstepError(
                f"bufferViews[{index}] runs past the end of its buffer", hint="was the file cut short?"
            )
        return data[start : start + view["byteLength"]], view.get("byteStride", 0)

    def _rows(self, holder: dict[str, Any], component: int, count: int, width: int) -> Array:
        dtype = np.dtype(_COMPONENTS[component])
        if "bufferView" not in holder or count == 0:
            return np.zeros((count, width), dtype)
        data, stride = self.view(holder["bufferView"])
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
        return scaled_as(accessor, rows)

    def _parse(self) -> None:
        data = read_bytes(self.path)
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
        elif not data:
            raise QuarterstepError("the file is empty", hint="is the export unfinished?")
        else:
            text = read_text(self.path)
        try:
            self.json = json.loads(text.rstrip("\0"))
        except json.JSONDecodeError as error:
            raise QuarterstepError(
                f"this is not glTF: {error.msg}", where=Source(str(self.path), error.lineno)
            ) from None
