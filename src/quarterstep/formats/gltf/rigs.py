"""Reads a file as a rig: its nodes, the meshes that they carry or deform, and its animations."""

import dataclasses
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from quarterstep.assets.patch import rewound
from quarterstep.assets.rig import ROTATION, SCALE, TRANSLATION, Rig, Skin, Take, Track, row_of
from quarterstep.errors import QuarterstepError, choice, suggest
from quarterstep.formats.gltf.document import GltfFile, node_matrix, opened
from quarterstep.formats.gltf.lights import light_of
from quarterstep.formats.gltf.meshes import MeshReader, Primitive
from quarterstep.formats.gltf.skins import binds_of, pulls_of
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

MOST_NODES = 4096  # And bones.
_MOST_PULLS = 4  # Bones that one vertex follows.
_SLIGHT_PULL = 0.01
_COLUMNS = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE}


def read_rig(path: Path, warn: Warn, hide: Collection[str] = ()) -> Rig:
    """The nodes that are named in `hide`, and those below them, keep their places but show nothing."""
    with opened(path, warn) as document:
        return _Reader(document).read(hide)


class _Reader:
    def __init__(self, document: GltfFile) -> None:
        self._document = document
        self._rows: dict[int, int] = {}  # Of a pose, by the node's index in the file.
        self._bones: list[tuple[int, Array]] = []
        self._morphs = False

    def read(self, hide: Collection[str]) -> Rig:
        document = self._document
        parents, rest, names = [], [], []
        hidden: set[int | None] = set()
        for index, node, parent in document.walk(document.roots):  # A joint need not be in the scene.
            self._rows[index] = _counted(len(self._rows), "nodes")
            parents.append(-1 if parent is None else self._rows[parent])
            rest.append(self._document.finite(self._rest(node)))
            names.append(str(node.get("name", "")))
            if names[-1] in hide or parent in hidden:
                hidden.add(index)
        for name in hide:
            if name not in names:
                hint = suggest(name, filter(None, names)) or "load_model(path).nodes lists them"
                raise QuarterstepError(f"there is no node named {name!r} to hide", hint=hint)
        meshes = MeshReader(document)
        skins, lights = [], []
        for index, node, _ in document.walk(document.scene.get("nodes", [])):
            if index not in hidden:
                lights += [(self._rows[index], light)] if (light := light_of(document, node)) else []
                skins += self._skins(index, parts) if (parts := meshes.of(node)) else []
        if hide and not skins:
            raise QuarterstepError("nothing is left of this model", hint="hiding a node hides those below it too")
        meshes.finish()
        count = len(document.json.get("animations", ()))
        takes = [document.once("animations", index, self._take) for index in range(count)]
        if self._morphs:
            document.warn("its shape keys (morph targets) are animated, which is not shown")
        nodes, binds = zip(*self._bones, strict=True)
        rig = Rig(np.array(parents), np.array(rest), np.array(nodes), np.array(binds), skins, takes, names, lights)
        handedness = np.sign(np.linalg.det(rig.bones(rig.rest)))
        return dataclasses.replace(rig, skins=[_facing_out(skin, handedness) for skin in skins])

    def _rest(self, node: dict[str, Any]) -> Array:
        matrix = self._document.finite(node_matrix(node))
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
            if pulls := pulls_of(document, node, part):
                if pulls.weights[..., _MOST_PULLS:].max(initial=0) > _SLIGHT_PULL:
                    document.warn("some vertices have more than four bones (JOINTS_1), and follow the four heaviest")
                bones = document.once("skins", node["skin"], self._joints)[pulls.joints[..., :_MOST_PULLS]]
                weights = pulls.weights[..., :_MOST_PULLS]
                weights = weights / weights.sum(axis=2, keepdims=True)
            skins.append(Skin(part.patch, bones, weights))
        return skins

    def _joints(self, skin: dict[str, Any]) -> Array:
        return self._add_bones(skin["joints"], binds_of(self._document, skin))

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
        times, values = (self._document.finite(self._document.array(sampler[name])) for name in ("input", "output"))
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


def _facing_out(skin: Skin, handedness: Array) -> Skin:
    """Triangles that their bones mirror change order, so that fronts stay fronts."""
    mirrored = handedness[skin.bones[..., 0]].sum(axis=1) < 0
    return Skin(skin.patch.rewound(mirrored), rewound(skin.bones, mirrored), rewound(skin.weights, mirrored))


def _counted(number: int, what: str) -> int:
    if number >= MOST_NODES:
        raise QuarterstepError(f"a model can have at most {MOST_NODES:,} {what}", hint="export only deform bones")
    return number
