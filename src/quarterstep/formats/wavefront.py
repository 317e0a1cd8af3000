"""Reads Wavefront `.obj` models and their `.mtl` materials. Faces keep their order."""

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from quarterstep.assets.mesh import Material, Mesh, Patch, mesh_of
from quarterstep.assets.shapes import triangulate
from quarterstep.errors import LARGEST, QuarterstepError, Source
from quarterstep.files import read_text
from quarterstep.formats import textures
from quarterstep.formats.textures import Warn
from quarterstep.numeric.records import Array

_MAP_OPTIONS = re.compile(r"(?:-[a-z]+(?:\s+(?:[-+]?[\d.]+|on|off|[rgbmlz]))+\s+)*")


def _statements(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each statement's line, keyword and remainder."""
    held = ""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.endswith("\\") and not line.startswith("#"):
            held += line[:-1] + " "
            continue
        words, held = (held + line).split(None, 1), ""
        if words:
            yield number, words[0], words[1].strip() if len(words) > 1 else ""


def _numbers(text: str, least: int, path: Path, line: int) -> list[float]:
    try:
        values = [float(word) for word in text.partition("#")[0].replace(",", ".").split()]
    except ValueError:
        values = []
    if len(values) < least:
        raise QuarterstepError(f"expected {least} numbers, but found {text[:60]!r}", where=Source(str(path), line))
    return values


def _read_materials(path: Path, warn: Warn) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    name, load = "", functools.cache(lambda file: textures.load(path, file, warn))
    for line, keyword, rest in _statements(path):
        name, keyword = rest if keyword == "newmtl" else name, keyword.lower()
        old = materials.setdefault(name, Material((0.8, 0.8, 0.8, 1)))
        try:
            if keyword == "kd" and old.texture is None:
                red, green, blue = (
                    min(1, max(0, part)) ** (1 / 2.2) for part in (_numbers(rest, 1, path, line) * 3)[:3]
                )
                materials[name] = dataclasses.replace(old, color=(red, green, blue, old.color[3]))
            elif keyword == "d" and 0 < (alpha := _numbers(rest, 1, path, line)[0]) < 1:
                materials[name] = dataclasses.replace(old, color=(*old.color[:3], alpha), alpha="blend")
            elif keyword == "map_kd" and (texture := load(_MAP_OPTIONS.sub("", rest, 1).strip('"'))) is not None:
                mode = "cutout" if old.alpha == "opaque" and texture[..., 3].min() < 128 else old.alpha
                materials[name] = Material((1, 1, 1, old.color[3]), texture, mode)
        except QuarterstepError as error:
            warn(f"{error.where}: {error.message}")
    return materials


def _libraries(path: Path, names: str, warn: Warn) -> dict[str, Material]:
    """One library whose name has spaces, or else several."""
    whole = textures.find_beside(path, names.strip('"'))
    found = [whole] if whole else [file for name in names.split() if (file := textures.find_beside(path, name))]
    if not found:
        warn(f"the material library {names} is left out: it is not in the project's folder")
    return {name: material for file in found for name, material in _read_materials(file, warn).items()}


def read_obj(path: Path, warn: Warn) -> Mesh:
    """The faces of a file, in its own units."""
    lists: tuple[list[list[float]], ...] = [], [], []
    colors: list[list[float]] = []
    corners: list[list[int]] = []
    faces: list[tuple[int, int, str]] = []  # The number of corners, the line and the material's name.
    materials: dict[str, Material] = {}
    material = ""
    for line, keyword, rest in _statements(path):
        if keyword == "v":
            values = _numbers(rest, 3, path, line)
            if not math.hypot(*values[:3]) <= LARGEST:
                raise QuarterstepError(
                    f"the vertex {rest[:60]} is not a finite position", where=Source(str(path), line)
                )
            lists[0].append(values[:3])
            colors.append(values[3:6] if len(values) >= 6 else [1, 1, 1])
        elif keyword == "vt":
            u, v = (*_numbers(rest, 1, path, line), 0)[:2]
            lists[1].append([u, 1 - v])
        elif keyword == "vn":
            lists[2].append(_numbers(rest, 3, path, line)[:3] if "#" not in rest else [0, 0, 0])  # Some write -1.#IND.
        elif keyword == "f" and len(words := rest.partition("#")[0].split()) >= 3:
            corners += (_corner(word, lists, path, line) for word in words)
            faces.append((len(words), line, material))
        elif keyword == "f":
            warn(f"the face on line {line} is left out: it has fewer than three corners")
        elif keyword == "usemtl":
            material = rest
        elif keyword == "mtllib":
            materials |= _libraries(path, rest, warn)
    if not faces:
        raise QuarterstepError("there are no faces in this file", where=Source(str(path)))

    indices, sizes = np.array(corners), np.array([face[0] for face in faces])
    if (bad := np.flatnonzero(indices[:, 0] >= len(lists[0]))).size:
        where = Source(str(path), faces[np.searchsorted(np.cumsum(sizes), bad[0], side="right")][1])
        raise QuarterstepError(
            f"this face uses vertex {indices[bad[0], 0] + 1}, but there are {len(lists[0])}", where=where
        )
    positions, tints = np.array(lists[0])[indices[:, 0]], np.array(colors)[indices[:, 0]]
    uvs, normals = _lookup(lists[1], indices[:, 1], 2), _lookup(lists[2], indices[:, 2], 3)
    tints = np.clip(np.nan_to_num(tints / (255 if tints.max() > 2 else 1)), 0, 1)
    tinted = (tints != 1).any()
    tints = np.column_stack([tints, np.ones(len(tints))])
    triangles, _ = triangulate(positions, sizes)
    patches, start = [], 0
    for name, run in itertools.groupby(faces, lambda face: face[2]):
        rows = triangles[start : (start := start + sum(face[0] - 2 for face in run))]
        look = materials.get(name, Material() if tinted else None)
        patches.append(Patch(positions[rows], normals[rows], uvs[rows], tints[rows] if tinted else None, look))
    return mesh_of(*patches)


def _corner(word: str, lists: tuple[list[list[float]], ...], path: Path, line: int) -> list[int]:
    """The vertex, texture coordinate and normal of a face's corner, from 0; -1 for one that is not given."""
    found = [-1, -1, -1]
    for kind, text in enumerate(word.split("/")[:3]):
        if text or kind == 0:
            number = int(text) if len(text) < 12 and text.removeprefix("-").isdecimal() else 0
            found[kind] = number - 1 if number >= 0 else max(-1, len(lists[kind]) + number)
    if found[0] < 0:
        raise QuarterstepError(
            f"{word[:40]!r} does not name a vertex", where=Source(str(path), line), hint="they count from 1"
        )
    return found


def _lookup(values: list[list[float]], indices: Array, width: int) -> Array:
    """Rows of `values`, with zeros where the index is absent or out of range."""
    table = np.nan_to_num(np.array([*values, [0] * width], np.float64), posinf=0, neginf=0)
    return table[np.where(indices < len(values), indices, -1)]
