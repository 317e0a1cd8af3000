"""Where a scene's nodes are and how large, in engine units; and the places that properties name."""

import re
from typing import Any, NamedTuple

import numpy as np

from quarterstep.errors import QuarterstepError, direction, suggest, triple
from quarterstep.formats.gltf.scenes import SceneNode
from quarterstep.importers.gltf_scene.properties import as_numbers, as_text, in_order
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec


class BoundingBox(NamedTuple):
    """The box round a node's mesh, along its own axes. An empty's is the cube that Blender can show it as."""

    centre: Array
    axes: Array  # Rows: its side, its up (Blender's z) and its front (Blender's -y).
    half: Array


def axes_of(matrix: Array) -> Array:
    """Rows of a right-handed frame with the matrix's own up, and as nearly as can be its own front."""
    side, up, front = matrices.normalized(matrix[:3, :3].T)
    up = up if up.any() else matrices.normalized(np.cross(front, side))
    if not (side := matrices.normalized(np.cross(up, front))).any():
        return np.eye(3)
    return np.array([side, up, np.cross(side, up)]).round(7) + 0.0


def yaw_of(matrix: Array) -> float:
    side, _, front = axes_of(matrix)
    x, z = (front[0], front[2]) if abs(front[1]) < 0.999 else (-side[2], side[0])
    return round(float(np.degrees(np.arctan2(x, z))), 3)


def box_of(node: SceneNode, matrix: Array) -> BoundingBox:
    corners = [part.patch.corners.reshape(-1, 3) for part in node.parts] or [np.array([[-1.0] * 3, [1.0] * 3])]
    low, high = np.concatenate(corners).min(axis=0), np.concatenate(corners).max(axis=0)
    half = (high - low) / 2 * np.linalg.norm(matrix[:3, :3], axis=0)
    return BoundingBox(matrices.apply(matrix, (low + high) / 2), axes_of(matrix), half)


class Places:
    def __init__(self, nodes: list[SceneNode], scale: float) -> None:
        self._scale = scale
        self._named = {node.name: node for node in reversed(nodes)}

    def matrix(self, node: SceneNode) -> Array:
        return node.matrix * [[self._scale], [self._scale], [self._scale], [1]]

    def position(self, node: SceneNode) -> Vec:
        return tuple(self.matrix(node)[:3, 3].tolist())

    def has(self, value: Any) -> bool:
        return isinstance(value, dict) or (isinstance(value, str) and value.strip() in self._named)

    def node(self, value: Any) -> SceneNode:
        if (name := as_text(value).strip()) not in self._named:
            hint = suggest(name, self._named) or "is it among what was exported?"
            raise QuarterstepError(f"there is no object named {name!r}", hint=hint)
        return self._named[name]

    def point(self, value: Any) -> Vec:
        """An object's origin, or a location as Blender shows it."""
        if self.has(value) or (isinstance(value, str) and not re.fullmatch(r"[-+.,;()\[\]\s\d]+", value)):
            return self.position(self.node(value))
        x, y, z = vector(value)
        return x * self._scale, y * self._scale, z * self._scale

    def way(self, start: SceneNode, value: Any) -> Vec:
        """A direction as Blender shows it, or that from a node to an object."""
        if self.has(value):
            return direction("it", np.subtract(self.point(value), self.position(start)))
        return direction("it", vector(value))

    def path(self, value: Any) -> tuple[Vec, ...]:
        """Objects' names with commas between. One name stands for its children, or else for it and its copies."""
        if not self.has(value):
            return tuple(self.position(self.node(name)) for name in as_text(value).split(",") if name.strip())
        first = self.node(value)
        copies = [node for name, node in self._named.items() if re.fullmatch(re.escape(first.name) + r"(\.\d+)?", name)]
        return self.along(first.children or copies)

    def along(self, nodes: list[SceneNode]) -> tuple[Vec, ...]:
        return tuple(map(self.position, sorted(nodes, key=lambda node: in_order(node.name))))


def vector(value: Any) -> Vec:
    """The exporter turns the scene so that y is up, but leaves properties in Blender's axes, where z is."""
    x, y, z = triple("it", as_numbers(value))
    return x, z, 0.0 - y
