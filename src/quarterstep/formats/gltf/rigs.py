"""Reads a file as a rig: its nodes, the meshes that they carry or deform, and its animations."""

from pathlib import Path
from typing import Any

import numpy as np

from quarterstep.assets.rig import ROTATION, SCALE, TRANSLATION, Rig, Skin, Take, Track, row_of
from quarterstep.errors import LARGEST, QuarterstepError, choice
from quarterstep.formats.gltf.document import GltfFile, node_matrix, opened
from quarterstep.formats.gltf.meshes import MeshReader, Primitive
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

MOST_NODES = 4096  # And bones.
_COLUMNS = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE}


def read_rig(path: Path, warn: Warn) -> Rig:
    with opened(path, warn) as document:
        return _Reader(document).read()


class _Reader:
    def __init__(self, document: GltfFile) -> None:
        self._document = document
        self._rows: dict[int, int] = {}  # Of a pose, by the node's index in the file.
        self._bones: list[tuple[int, Array]] = []
        self._morphs = False

    def read(self) -> Rig:
        document, parents, rest = self._document, [], []
        children = {child for node in document.json["nodes"] for child in node.get("children", ())}
        roots = [index for index in range(len(document.json["nodes"])) if index not in children]
        for index, node, parent in document.walk(roots):  # A joint need not be in the scene.
            self._rows[index] = _counted(len(self._rows), "nodes")
            parents.append(-1 if parent is None else self._rows[parent])
            rest.append(self._finite(self._rest(node)))
        meshes = MeshReader(document)
        shown = document.walk(document.scene.get("nodes", []))
        skins = [skin for index, node, _ in shown if (parts := meshes.of(node)) for skin in self._skins(index, parts)]
        meshes.finish()
        count = len(document.json.get("animations", ()))
        takes = [document.once("animations", index, self._take) for index in range(count)]
        if self._morphs:
            document.warn("its shape keys (morph targets) are animated, which is not shown")
        nodes, binds = zip(*self._bones, strict=True)
        return Rig(np.array(parents), np.array(rest), np.array(nodes), np.array(binds), skins, takes)

    def _rest(self, node: dict[str, Any]) -> Array:
        matrix = self._finite(node_matrix(node))
        if "matrix" in node:
            return row_of(matrix)
        turn, scale = matrices.normalized(node.get("rotation", (0, 0, 0, 1))), node.get("scale", (1, 1, 1))
        return np.concatenate([matrix[:3, 3], turn, np.array(scale, np.float64).reshape(3)])

    def _skins(self, index: int, parts: list[Primitive]) -> list[Skin]:
        document, skins = self._document, []
        node, own = document.item("nodes", index), self._add_bones([index], np.eye(4)[None])[0]
        for part in parts:
            shape = len(part.patch.corners), 3, 4
            bones, weights = np.full(shape, own), np.broadcast_to([1.0, 0, 0, 0], shape)
            if "skin" in node and (pulls := self._pulls(part)):
                joints = document.once("skins", node["skin"], self._joints)
                if not 0 <= pulls[0].min() <= pulls[0].max() < len(joints):
                    raise QuarterstepError(f"{document.place} uses joint {pulls[0].max()}, but has {len(joints)}")
                total = pulls[1].sum(axis=2, keepdims=True)
                bones, weights = joints[pulls[0]], np.where(total > 0, pulls[1] / total, weights)
            skins.append(Skin(part.patch, bones, weights))
        return skins

    def _pulls(self, part: Primitive) -> tuple[Array, Array] | None:
        """The four joints that weigh most on each corner, and their weights."""
        sets = [(part.attribute(f"JOINTS_{n}", 4), part.attribute(f"WEIGHTS_{n}", 4)) for n in range(3)]
        if not (given := [np.array(pair) for pair in sets if pair[0] is not None and pair[1] is not None]):
            return None
        joints, weights = self._finite(np.concatenate(given, axis=3))
        most = np.argsort(-weights, axis=2, kind="stable")[..., :4]
        joints, weights = np.take_along_axis(joints, most, 2), np.take_along_axis(weights, most, 2).clip(0)
        return np.where(weights > 0, joints, 0).astype(np.int64), weights

    def _joints(self, skin: dict[str, Any]) -> Array:
        joints = skin["joints"]
        binds: Array = np.tile(np.eye(4), (len(joints), 1, 1))
        if "inverseBindMatrices" in skin:
            rows = self._finite(self._document.array(skin["inverseBindMatrices"]))
            if rows.shape[1] != 16 or len(rows) < len(joints):
                raise QuarterstepError(f"{self._document.place} needs an inverse bind matrix for each of its joints")
            binds = rows[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1)
        return self._add_bones(joints, binds)

    def _add_bones(self, nodes: list[int], binds: Array) -> Array:
        first = len(self._bones)
        _counted(first + len(nodes) - 1, "bones")
        self._bones += [(self._row(node), bind) for node, bind in zip(nodes, binds, strict=True)]
        return np.arange(first, len(self._bones))

    def _take(self, animation: dict[str, Any]) -> Take:
        tracks = []
        for channel in animation["channels"]:
            target = channel["target"]
            self._morphs |= target["path"] == "weights"
            if "node" in target and (columns := _COLUMNS.get(target["path"])):
                tracks.append(
                    self._track(self._row(target["node"]), columns, animation["samplers"][channel["sampler"]])
                )
        return Take(str(animation.get("name", "")), tracks)

    def _track(self, row: int, columns: slice, sampler: dict[str, Any]) -> Track:
        place = self._document.place
        kinds = ("STEP", "LINEAR", "CUBICSPLINE")
        kind = choice(f"the interpolation of {place}", sampler.get("interpolation", "LINEAR"), kinds)
        times, values = (self._finite(self._document.array(sampler[name])) for name in ("input", "output"))
        each, width = 3 if kind == "CUBICSPLINE" else 1, columns.stop - columns.start
        if not len(times) or values.shape != (each * len(times), width):
            raise QuarterstepError(f"{place} has {len(times)} times, and values that do not match them")
        if (np.diff(times[:, 0]) < 0).any():
            raise QuarterstepError(f"the times of {place} are out of order")
        keys = values.reshape(len(times), each, width)
        if kind == "CUBICSPLINE":
            return Track(row, columns, times[:, 0], keys[:, 1], keys[:, ::2])
        return Track(row, columns, times[:, 0], keys[:, 0], steps=kind == "STEP")

    def _row(self, node: Any) -> int:
        self._document.item("nodes", node)
        if node not in self._rows:
            raise QuarterstepError(f"nodes[{node}] is its own ancestor")
        return self._rows[node]

    def _finite(self, values: Array) -> Array:
        if not (np.abs(values := values.astype(np.float64)) <= LARGEST).all():
            raise QuarterstepError(f"{self._document.place} has a value that is not a number, or is over {LARGEST:g}")
        return values


def _counted(number: int, what: str) -> int:
    if number >= MOST_NODES:
        raise QuarterstepError(f"a character can have at most {MOST_NODES:,} {what}", hint="export only deform bones")
    return number
