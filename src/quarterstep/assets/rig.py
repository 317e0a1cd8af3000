"""A jointed or skinned model, and the takes that move it.

A pose has a row for each node: its translation, its rotation as a quaternion, and its scale.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quarterstep.assets.lights import Light
from quarterstep.assets.patch import Patch
from quarterstep.numeric import matrices, quaternions
from quarterstep.numeric.records import Array

TRANSLATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)


class Track(NamedTuple):
    """How some columns of one node's row change."""

    node: int
    columns: slice
    times: Array  # Seconds, in order.
    values: Array  # A row for each time.
    tangents: Array | None = None  # For a cubic curve: (times, 2, columns), into and out of each value.
    steps: bool = False  # Whether each value is held until the next.

    def at(self, times: Array) -> Array:
        """A row for each of these times. Beyond its ends it keeps its first or last value."""
        last = len(self.times) - 1
        before = np.clip(np.searchsorted(self.times, times + 1e-6, side="right") - 1, 0, last)
        after = np.minimum(before + 1, last)
        span = (self.times[after] - self.times[before])[:, None]
        share = np.clip((times - self.times[before])[:, None] / np.maximum(span, 1e-9), 0, 1) * (not self.steps)
        start, end = self.values[before], self.values[after]
        if self.tangents is not None:
            bend = (1 - share) * self.tangents[before, 1] - share * self.tangents[after, 0]
            rows = start + (end - start) * share**2 * (3 - 2 * share) + span * share * (1 - share) * bend
            return matrices.normalized(rows) if self.columns == ROTATION else rows
        return quaternions.between(start, end, share) if self.columns == ROTATION else start + (end - start) * share


class Take(NamedTuple):
    """One of a file's animations."""

    name: str
    tracks: list[Track]

    @property
    def span(self) -> tuple[float, float]:
        """The times of its first and last keys."""
        ends = [float(track.times[end]) for track in self.tracks for end in (0, -1)] or [0.0]
        return min(ends), max(ends)

    @property
    def seconds(self) -> float:
        first, last = self.span
        return last - first


@dataclass(frozen=True, eq=False)
class Skin:
    """Triangles, and for each of their corners four bones and the weight of each."""

    patch: Patch
    bones: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Rig:
    parents: Array  # Of each node, which comes after its parent; -1 for none.
    rest: Array  # A pose.
    bone_nodes: Array  # The node that each bone follows,
    bone_binds: Array  # and the matrix from a skin's space to that node's.
    skins: list[Skin]
    takes: list[Take]
    names: list[str]  # Of each node.
    lights: list[tuple[int, Light]]  # With the node that carries each.

    @cached_property
    def takes_by_name(self) -> dict[str, int]:
        """Also without the name of the armature, which Blender puts before a `|`. The first of a name has it."""
        names = [(take.name, number) for number, take in enumerate(self.takes)]
        names += [(name.rpartition("|")[2], number) for name, number in names]
        return dict(reversed(names))

    @cached_property
    def blends(self) -> bool:
        """Whether any of it is translucent."""
        return any(skin.patch.material and skin.patch.material.alpha == "blend" for skin in self.skins)

    @cached_property
    def bone_boxes(self) -> tuple[Array, Array]:
        """The bones that move anything, and for each the `box_corners` of what it moves."""
        pulled = defaultdict(list)
        for skin in self.skins:
            for bone in np.unique(skin.bones[skin.weights > 0]).tolist():
                pulled[bone].append(skin.patch.corners[((skin.bones == bone) & (skin.weights > 0)).any(axis=2)])
        return np.array(list(pulled)), np.array(
            [matrices.box_corners(np.concatenate(each)) for each in pulled.values()]
        )

    @cached_property
    def _generations(self) -> list[tuple[Array, Array]]:
        """The nodes that have a parent, by depth, and their parents."""
        depths = np.zeros(len(self.parents), int)
        for node, parent in enumerate(self.parents.tolist()):
            depths[node] = 0 if parent < 0 else depths[parent] + 1
        generations = (np.flatnonzero(depths == depth) for depth in range(1, depths.max() + 1))
        return [(nodes, self.parents[nodes]) for nodes in generations]

    def nodes(self, pose: Array) -> Array:
        """The matrix of each node, to the model's space."""
        placed = as_matrices(pose)
        for nodes, parents in self._generations:
            placed[nodes] = placed.take(parents, 0) @ placed.take(nodes, 0)
        return placed

    def bones(self, pose: Array) -> Array:
        """The matrix of each bone, from its skin's space to the model's."""
        return self.nodes(pose)[self.bone_nodes] @ self.bone_binds

    def posed(self, pose: Array, fit: Array) -> "PosedRig":
        """`fit` takes the model's space to the one that it is drawn in."""
        nodes = fit @ self.nodes(pose)
        return PosedRig(self, nodes[self.bone_nodes] @ self.bone_binds, nodes)


@dataclass(frozen=True, eq=False)
class PosedRig:
    """A display list: a rig, and the matrices of its bones and of its nodes."""

    rig: Rig
    bones: Array
    nodes: Array

    def corners(self) -> Array:
        """Points that enclose it, each followed by a 1."""
        bones, boxes = self.rig.bone_boxes
        return (boxes @ self.bones[bones].transpose(0, 2, 1)).reshape(-1, 4)


def points_of(skins: list[Skin], bones: Array) -> Array:
    """Where bones put the corners of skins, as an (n, 3) array."""
    moved = []
    for skin in skins:
        corners = np.insert(skin.patch.corners, 3, 1, axis=2)
        pulls = (np.einsum("tcij,tcj->tci", bones[skin.bones[..., n], :3], corners) for n in range(4))
        moved.append(sum(pull * skin.weights[..., n, None] for n, pull in enumerate(pulls)))
    return np.concatenate(moved).reshape(-1, 3)


def as_matrices(pose: Array) -> Array:
    made = np.zeros((len(pose), 4, 4))
    made[:, :3, :3] = quaternions.quick_matrices(pose[:, ROTATION]) * pose[:, None, SCALE]
    made[:, :3, 3], made[:, 3, 3] = pose[:, TRANSLATION], 1
    return made


def row_of(matrix: Array) -> Array:
    """The row of a pose that stands for a matrix with no shear."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0) * (-1 if np.linalg.det(linear) < 0 else 1)
    return np.concatenate([matrix[:3, 3], quaternions.from_matrix(linear / np.where(scale, scale, 1)), scale])


def blend(start: Array, end: Array, share: float) -> Array:
    """The pose that is a share of the way from one to another."""
    pose = start + (end - start) * share
    pose[:, ROTATION] = quaternions.between(start[:, ROTATION], end[:, ROTATION], share)
    return pose
