"""Reads the faces of an `.obj` file, which keep their order."""

import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.assets import shapes
from quarterstep.assets.mesh import Material, Mesh, Patch, mesh_of
from quarterstep.errors import LARGEST, QuarterstepError, Source
from quarterstep.formats.textures import Warn
from quarterstep.formats.wavefront.materials import Libraries, PlacedMaterial
from quarterstep.formats.wavefront.statements import Statement, statements
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array

_GROUPING = ("o", "g")  # These only name parts of the model.
_FLAT = 0  # The smoothing group of faces that are in none.
_ABSENT, _BAD = -1, -2  # In place of an index.


class _Face(NamedTuple):
    size: int
    line: int
    material: str
    smoothing: int


def read_obj(path: Path, warn: Warn) -> Mesh:
    """The faces of a file, in its own units."""
    reader = _Reader(path, warn)
    for statement in statements(path):
        reader.read(statement)
    return reader.mesh()


class _Reader:
    def __init__(self, path: Path, warn: Warn) -> None:
        self._path = path
        self._warn = warn
        self._libraries = Libraries(path, warn)
        self._positions: list[list[float]] = []
        self._colors: list[list[float]] = []
        self._uvs: list[list[float]] = []
        self._normals: list[list[float]] = []
        self._corners: list[list[int]] = []  # Each one's position, texture coordinate and normal.
        self._faces: list[_Face] = []
        self._material = ""
        self._smoothing = _FLAT
        self._groups = {"off": _FLAT, "0": _FLAT}
        self._ignored: dict[str, int] = {}  # The first line of each keyword.

    def read(self, statement: Statement) -> None:
        match statement.keyword:
            case "v":
                self._add_vertex(statement)
            case "vt":
                self._uvs.append([*statement.numbers(1), 0][:2])
            case "vn":  # Some exporters write -1.#IND for one that they could not work out.
                self._normals.append([0, 0, 0] if ".#" in statement.rest else statement.numbers(3)[:3])
            case "f":
                self._add_face(statement)
            case "s":
                self._smoothing = self._groups.setdefault("".join(statement.words).lower() or "off", len(self._groups))
            case "usemtl":
                self._material = statement.name
            case "mtllib":
                self._libraries.add(statement)
            case keyword if keyword not in _GROUPING:
                self._ignored.setdefault(keyword[:40], statement.line)

    def mesh(self) -> Mesh:
        if not self._faces:
            raise QuarterstepError("there are no faces in this file", where=Source(str(self._path)))
        indices = np.array(self._corners)
        if (bad := np.flatnonzero(indices[:, 0] >= len(self._positions))).size:
            message = f"this face uses vertex {indices[bad[0], 0] + 1}, but there are {len(self._positions)}"
            raise QuarterstepError(message, where=Source(str(self._path), self._line_of(bad[0])))
        if self._ignored:
            listed = [f"{keyword!r} (line {line})" for keyword, line in self._ignored.items()]
            self._warn(f"these statements are not supported, and are ignored: {', '.join(listed[:20])}")
        sizes = np.array([face.size for face in self._faces])
        positions = np.array(self._positions)[indices[:, 0]]
        triangles, _ = shapes.triangulate(positions, sizes)
        uvs = self._lookup("vt", self._uvs, indices[:, 1], 2)
        normals = self._lookup("vn", self._normals, indices[:, 2], 3)
        groups = np.repeat([face.smoothing for face in self._faces], sizes)
        if (smoothed := (groups != _FLAT) & ~normals.any(axis=1)).any():
            normals[smoothed] = _mean_normals(positions, triangles, groups << 32 | indices[:, 0])[smoothed]
        tints = self._tints(indices[:, 0])
        materials = self._libraries.materials(list(dict.fromkeys(face.material for face in self._faces)))
        plain = PlacedMaterial(None if tints is None else Material())
        unmapped = {}
        patches = []
        end = 0
        for name, run in itertools.groupby(self._faces, lambda face: face.material):
            rows = triangles[end : (end := end + sum(face.size - 2 for face in run))]
            material, placement, glow_placement = materials.get(name, plain)
            glow_uvs = None
            if material and material.glow and material.glow.texture is not None:
                glow_uvs = glow_placement.apply(uvs[rows])
            is_textured = glow_uvs is not None or (material and material.texture is not None)
            if is_textured and (indices[rows, 1] == _ABSENT).all():
                unmapped[name] = repr(name)
            colors = None if tints is None else tints[rows]
            patches.append(
                Patch(positions[rows], normals[rows], placement.apply(uvs[rows]), colors, material, glow_uvs)
            )
        if unmapped:
            self._warn(f"faces with no vt show one pixel of these materials' textures: {', '.join(unmapped.values())}")
        return mesh_of(*patches)

    def _add_vertex(self, statement: Statement) -> None:
        values = statement.numbers(3)
        if not math.hypot(*values[:3]) <= LARGEST or ".#" in statement.rest:
            raise QuarterstepError(f"the vertex {statement.rest[:60]} is not a finite position", where=statement.where)
        self._positions.append(values[:3])
        self._colors.append(values[3:6] if len(values) >= 6 else [1, 1, 1])

    def _add_face(self, statement: Statement) -> None:
        if len(words := statement.words) < 3:
            self._warn(f"the face on line {statement.line} is left out: it has fewer than three corners")
            return
        self._corners += (self._corner(word, statement) for word in words)
        self._faces.append(_Face(len(words), statement.line, self._material, self._smoothing))

    def _corner(self, word: str, statement: Statement) -> list[int]:
        """The position, texture coordinate and normal of a face's corner, counted from 0."""
        found = [_ABSENT, _ABSENT, _ABSENT]
        tables = self._positions, self._uvs, self._normals
        for kind, text in enumerate(word.split("/")[:3]):
            if text:
                number = int(text) if len(text) < 12 and text.removeprefix("-").isdecimal() else 0
                index = number - 1 if number >= 0 else len(tables[kind]) + number
                found[kind] = index if index >= 0 else _BAD
        if found[0] < 0:
            message = f"{word[:40]!r} does not name a vertex"
            raise QuarterstepError(message, where=statement.where, hint="they count from 1")
        return found

    def _line_of(self, corner: int) -> int:
        ends = np.cumsum([face.size for face in self._faces])
        return self._faces[np.searchsorted(ends, corner, side="right")].line

    def _lookup(self, keyword: str, values: list[list[float]], indices: Array, width: int) -> Array:
        """Rows of `values`, with zeros where the index is absent or out of range."""
        if (bad := (indices == _BAD) | (indices >= len(values))).any():
            line = self._line_of(int(np.argmax(bad)))
            self._warn(f"the face on line {line} is the first to use a {keyword} that does not exist, which is ignored")
        table = np.nan_to_num(np.array([*values, [0] * width], np.float64), posinf=0, neginf=0)
        return table[np.where(bad, _ABSENT, indices)]

    def _tints(self, indices: Array) -> Array | None:
        """The colour of each corner, if the vertices have any."""
        tints = np.array(self._colors)[indices]
        tints = np.clip(np.nan_to_num(tints / (255 if tints.max() > 2 else 1)), 0, 1)
        return np.column_stack([tints, np.ones(len(tints))]) if (tints != 1).any() else None


def _mean_normals(positions: Array, triangles: Array, keys: Array) -> Array:
    """For each corner, the mean normal of the triangles that have a corner with the same key."""
    _, shared = np.unique(keys, return_inverse=True)
    sums = np.zeros((shared.max() + 1, 3))
    np.add.at(sums, shared[triangles], shapes.areas(positions[triangles])[:, None])
    return normalized(sums)[shared]
