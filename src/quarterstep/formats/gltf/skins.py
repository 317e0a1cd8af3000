"""Reads how joints pull on a mesh, and poses a skinned mesh as its joints stand."""

import functools
import itertools
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.patch import Patch
from quarterstep.errors import QuarterstepError
from quarterstep.formats.gltf.document import GltfFile, node_matrix
from quarterstep.formats.gltf.meshes import Primitive
from quarterstep.numeric.portable_arrays import product
from quarterstep.numeric.records import Array

_ROUNDING = 1e-4  # Joints that move a mesh by less than this share of its reach stand as it was bound.


class Pulls(NamedTuple):
    """For each corner of each triangle: some of a skin's joints, heaviest first, and weights that add up to 1."""

    joints: Array
    weights: Array


def pulls_of(document: GltfFile, node: dict[str, Any], primitive: Primitive) -> Pulls | None:
    """None if no joints pull on it, so that its node places it."""
    if "skin" not in node:
        return None
    sets = []
    for number in itertools.count():
        pair = [primitive.vertices.at_corners(f"{name}_{number}", 4) for name in ("JOINTS", "WEIGHTS")]
        if pair[0] is None or pair[1] is None:
            break
        sets.append(np.array(pair))
    if not sets:
        document.warn(f"the skin of {document.place} is ignored: its mesh lacks JOINTS_0 or WEIGHTS_0")
        return None
    joints, weights = np.concatenate(sets, axis=3)
    count = len(document.item("skins", node["skin"])["joints"])
    usable = np.isfinite(weights) & (weights >= 0)
    weights = np.where(usable, weights, 0)
    loose = ~weights.any(axis=2)
    if loose.any() or not usable.all():
        document.warn(
            f"meshes[{node['mesh']}] has skin weights that are negative, not numbers or all zero; "
            "they are ignored, and a vertex that has no others follows its first joint"
        )
        weights[loose, 0] = 1
        joints[loose & ~(joints[..., 0] < count), 0] = 0
    joints = np.where(weights > 0, joints, 0)
    if not 0 <= joints.min() <= joints.max() < count:
        raise QuarterstepError(f"{document.place} uses joint {joints.max():g}, but has {count}")
    order = np.argsort(-weights, axis=2, kind="stable")
    weights = np.take_along_axis(weights, order, 2)
    return Pulls(np.take_along_axis(joints, order, 2).astype(np.int64), weights / weights.sum(axis=2, keepdims=True))


def binds_of(document: GltfFile, skin: dict[str, Any]) -> Array:
    """For each joint of a skin, the matrix from the mesh's space to the joint's."""
    count = len(skin["joints"])
    if "inverseBindMatrices" not in skin:
        return np.tile(np.eye(4), (count, 1, 1))
    rows = document.finite(document.array(skin["inverseBindMatrices"]))
    if rows.shape[1] != 16 or len(rows) < count:
        raise QuarterstepError(f"{document.place} needs an inverse bind matrix for each of its joints")
    return rows[:count].reshape(-1, 4, 4).transpose(0, 2, 1)


class RestPose:
    """The joints of a file, where its nodes put them when no animation plays."""

    def __init__(self, document: GltfFile) -> None:
        self._document = document

    def posed(self, node: dict[str, Any], patch: Patch, pulls: Pulls) -> Patch:
        """A skinned node's triangles in the scene's space."""
        bones = self._document.once("skins", node["skin"], self._bones)
        blended = np.zeros((len(patch.corners), 3, 3, 4))
        for column in range(pulls.joints.shape[2]):
            blended += bones[pulls.joints[..., column]] * pulls.weights[..., column, None, None]
        moved = patch.deformed(blended)
        # A file's matrices are rounded, which must not bend a flat floor or change the hash that saved files hold.
        if np.abs(moved.corners - patch.corners).max() <= _ROUNDING * np.abs(patch.corners).max():
            return patch
        return moved

    def _bones(self, skin: dict[str, Any]) -> Array:
        for joint in skin["joints"]:
            self._document.item("nodes", joint)
            if joint not in self._placed:
                raise QuarterstepError(f"nodes[{joint}] is its own ancestor")
        joints = np.array([self._placed[joint] for joint in skin["joints"]])
        return product(joints, binds_of(self._document, skin))[:, :3]

    @functools.cached_property
    def _placed(self) -> dict[int, Array]:
        """The matrix of every node, since a joint need not be in the scene."""
        placed: dict[int, Array] = {}
        with self._document.reading("the nodes"):
            for index, node, parent in self._document.walk(self._document.roots):
                placed[index] = node_matrix(node) if parent is None else product(placed[parent], node_matrix(node))
        return placed
