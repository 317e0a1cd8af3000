"""The shadows that the sun casts from an area's fixed scenery.

They are drawn into a depth map once, and again only when the camera has gone far in a large area.
"""

import itertools
from typing import Any

import moderngl
import numpy as np

from quarterstep.level.content import Drawing
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.render.meshes import MeshPainter
from quarterstep.scene.traversal import Lens, look_at

_UNIT = 7  # Of texture.
_REACH = 10000  # From the middle of the map to its edge, unless the camera is further than that from its focus.
_STRAY = 0.45  # The share of the reach by which the focus may leave the middle.


class ShadowMap:
    def __init__(self, context: Any, meshes: MeshPainter, drawing: Drawing, sun: Array, side: int) -> None:
        self._context = context
        self._meshes = meshes
        self._drawing = drawing
        self.side = side
        self._basis = look_at(sun, np.zeros(3), np.array([1e-3, 1, 0]))
        box = meshes.bounds(drawing)
        corners = np.array(list(itertools.product(*(np.zeros((3, 2)) if box is None else box.T)))) @ self._basis.T
        self._middle = (corners.max(axis=0) + corners.min(axis=0)) / 2
        self._half = np.ptp(corners, axis=0) / 2 + 100
        self._half[:2] *= 1.12  # Shadows fade at the map's edge.
        self._map = context.depth_texture((side, side))
        self._map.repeat_x = self._map.repeat_y = False
        self._frame = context.framebuffer(depth_attachment=self._map)
        self._drawn: tuple[Array, float] | None = None  # The centre, along the sun's axes, and the reach.

    def uniforms(self, lens: Lens, focus: Array) -> dict[str, Any]:
        """Bring the map up to date and bind it. This changes the state of depth testing."""
        reach = _REACH * 2.0 ** np.ceil(np.log2(max(float(np.linalg.norm(lens.eye - focus)) / _REACH, 1)))
        half = np.append(np.minimum(self._half[:2], reach), self._half[2])
        centre = np.clip(self._basis @ focus, self._middle - self._half + half, self._middle + self._half - half)
        camera = matrices.affine(self._basis / (half * (1, 1, -1))[:, None])
        if not self._drawn or self._drawn[1] != reach or np.abs(centre - self._drawn[0]).max() > _STRAY * reach:
            texel = 2 * half / self.side  # Moving by whole texels leaves the shadows' edges as they were.
            self._drawn = self._middle + np.round((centre - self._middle) / texel) * texel, reach
            self._draw(self._drawn[0] @ self._basis, camera)
        self._map.use(_UNIT)
        to_sun = camera @ matrices.affine(None, lens.eye - self._drawn[0] @ self._basis)
        return {"shadow_map": _UNIT, "to_sun": to_sun, "shadow_texel": 2 * float(half[:2].max()) / self.side}

    def _draw(self, centre: Array, camera: Array) -> None:
        context, outer = self._context, self._context.fbo
        self._frame.use()
        self._frame.clear(depth=1.0)
        context.enable_only(moderngl.DEPTH_TEST)
        context.polygon_offset = 1, 1
        self._meshes.cast(self._drawing, centre, camera)
        outer.use()
