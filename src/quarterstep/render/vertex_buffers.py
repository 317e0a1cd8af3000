"""Vertices on the graphics card, in chunks that can be culled."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from quarterstep.assets import shapes
from quarterstep.assets.vertex_attributes import fingerprints
from quarterstep.numeric.records import Array
from quarterstep.render.materials import Textures, UploadedMaterial
from quarterstep.render.mesh_vertices import Look
from quarterstep.render.shaders import ShaderProgram

_CHUNK = 1300  # Triangles,
_MOST_CHUNKS = 256  # unless that would make more chunks than this.
_SIDES = np.array([(1.0, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (-1, 0, 0, 1), (0, -1, 0, 1)])  # In clip space.
_INSTANCE_LAYOUT = "4f 4f 4f/i", "row_x", "row_y", "row_z"


def _chunks(centres: Array, rows: Array, most: int) -> Iterator[Array]:
    """Groups of triangles that are near each other, each in its first order."""
    if len(rows) <= most:
        yield np.sort(rows)
        return
    points = centres[rows]
    order = rows[np.argpartition(points[:, np.argmax(np.ptp(points, axis=0))], len(rows) // 2)]
    for half in np.split(order, [len(rows) // 2]):
        yield from _chunks(centres, half, most)


def indexed(vertices: Array) -> tuple[Array, Array]:
    """The distinct vertices among the corners of triangles, and the index of each corner's."""
    rows = vertices.reshape(-1, vertices.shape[2])
    _, firsts, indices = np.unique(fingerprints(rows.view(np.uint32)), return_index=True, return_inverse=True)
    return rows[firsts], indices.astype(np.uint32)


def grain_of(corners: Array) -> float:
    """The length of a typical triangle's longest side, where each counts by its area."""
    sides = corners - np.roll(corners, 1, axis=1)
    areas = np.linalg.norm(shapes.areas(corners), axis=1)
    return float(np.sqrt((sides * sides).sum(axis=2).max(axis=1)) @ areas / max(areas.sum(), 1e-9))


class VertexBuffer:
    """The triangles of one look in one display list."""

    def __init__(self, context: Any, textures: Textures, look: Look, vertices: Array, instances: Any) -> None:
        self.look = look
        self.material = UploadedMaterial(textures, look.material)
        self._context = context
        self._instances = instances
        corners = vertices[..., :3]
        self.grain = grain_of(corners)
        most = len(corners) if look.blends or look.small else max(_CHUNK, len(corners) // _MOST_CHUNKS)
        chunks = list(_chunks(corners.mean(axis=1), np.arange(len(corners)), most))
        self.lows, self.highs = (np.array([end(corners[c], axis=(0, 1)) for c in chunks]) for end in (np.min, np.max))
        self._boxes = np.column_stack([self.highs, self.lows, np.ones(len(chunks))])
        self.has_chunks = len(chunks) > 1
        self._starts = (3 * np.cumsum([0, *map(len, chunks)])).tolist()
        self._vertices, self._indices = map(context.buffer, indexed(vertices[np.concatenate(chunks)]))
        self._arrays: dict[ShaderProgram, Any] = {}

    def draw(self, program: ShaderProgram, count: int, planes: Array | None = None) -> None:
        """Draw `count` instances. Given the `view_planes` of the only one, chunks that are out of view are left out."""
        if not (array := self._arrays.get(program)):
            content = [(self._vertices, *self.material.layout), (self._instances, *_INSTANCE_LAYOUT)]
            array = self._context.vertex_array(program.native, content, self._indices, skip_errors=True)
            self._arrays[program] = array
        if planes is None or not self.has_chunks:
            array.render(instances=count)
            return
        for chunk in self._in_view(planes):
            first, end = self._starts[chunk : chunk + 2]
            array.render(vertices=end - first, first=first, instances=1)

    def _in_view(self, planes: Array) -> list[int]:
        """Nearest first, so that what is hidden is not shaded."""
        furthest = (self._boxes @ planes).tolist()
        return [chunk for _, chunk in sorted((row[2], chunk) for chunk, row in enumerate(furthest) if min(row) >= 0)]


def view_planes(to_clip: Array) -> Array:
    """What takes a box, as its highs, its lows and a 1, to how far it reaches inside each of five sides of the view."""
    planes = (_SIDES @ to_clip).T
    return np.concatenate([np.maximum(planes[:3], 0), np.minimum(planes[:3], 0), planes[3:]])
