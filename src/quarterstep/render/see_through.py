"""Shows the character through what hides it: objects in front of it fade, and its silhouette shows through the rest.

Both are drawn into a layer of their own, by the usual painters, and the layer is then laid over the scene with its
depths. So it works for every kind of model.
"""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import moderngl
import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.presentation.animator import Stance
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.camera_subject import CHEST
from quarterstep.presentation.fading import FadedObject, Fading, solid_draws
from quarterstep.render.painting import Setting
from quarterstep.render.shaders import Square
from quarterstep.scene.traversal import Draw, Pass

_GAP = 60  # How far in front of the character a thing must be to hide it.
_PROBE_HALVES = (25, 55)  # Of the upright patch that finds out whether anything does.
_PLAYER_RADIUS = 300  # With room for what it holds.
_BORDER = 12  # Pixels that are cleared round a layer, since the silhouette reads its neighbours.
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)

_LAYER = """
uniform sampler2D colors, depths;
out vec4 pixel;
float depth_at(int x, int y) {
    return texelFetch(depths, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(depths, 0) - 1), 0).r;
}
"""

_FADED = """
uniform float opacity;
void main() {
    gl_FragDepth = depth_at(0, 0);
    if (gl_FragDepth == 1.0) discard;
    pixel = vec4(texelFetch(colors, ivec2(gl_FragCoord.xy), 0).rgb, opacity);
}
"""

# It is dark with a light edge, so that it shows on anything.
_SILHOUETTE = """
uniform vec2 projection;  // At a distance d, the depth from -1 to 1 is x + y / d.
uniform float gap;
uniform int edge;
void main() {
    float depth = depth_at(0, 0);
    if (depth == 1.0) discard;
    float distance = projection.y / (2.0 * depth - 1.0 - projection.x);
    gl_FragDepth = 0.5 + 0.5 * (projection.x + projection.y / max(distance - gap, 1.0));
    float outside = max(max(depth_at(edge, 0), depth_at(-edge, 0)), max(depth_at(0, edge), depth_at(0, -edge)));
    pixel = outside == 1.0 ? vec4(1.0, 1.0, 1.0, 0.75) : vec4(0.08, 0.1, 0.25, 0.6);
}
"""

_NOTHING = "out vec4 pixel;\nvoid main() { pixel = vec4(0); }"


class SeeThrough:
    """For each frame, call `take` before the scene's pass is drawn, and `draw` after."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._squares: dict[str, Square] = {}
        self._layer: Any = None
        self._query = context.query(samples=True)
        self.cut()

    def cut(self) -> None:
        self._fading = Fading()
        self._has_probed = False

    def take(self, scene: Pass, shot: Shot, time: float) -> None:
        """Take the objects that are faded out of the pass."""
        shot = shot._replace(reveals=shot.reveals and scene.lens.follows)  # A geo layout's own camera is left alone.
        self._chest = shot.feet + CHEST * shot.body[:, 1]
        players = (draws for actor, draws in scene.actors if isinstance(actor.subject, Stance))
        self._player = next(players, []) if shot.reveals else []
        self._faded: list[FadedObject] = self._fading.follow(scene.actors, scene.lens.eye, shot, time)
        if taken := {id(draw) for each in self._faded for draw in each.draws}:
            scene.draws[:] = [draw for draw in scene.draws if id(draw) not in taken]

    def draw(self, setting: Setting, paint: Callable[[list[Draw]], None]) -> None:
        if self._player and self._is_hidden(setting):
            depth_gain = float(setting.camera[2, :3] @ setting.camera[3, :3])
            edge = max(round(self._context.viewport[3] / 400), 1)
            uniforms = {"projection": (depth_gain, float(setting.camera[2, 3])), "gap": _GAP, "edge": edge}
            area = self._paint_layer(solid_draws(self._player), self._chest + _PLAYER_RADIUS * _CORNERS, setting, paint)
            self._lay(_SILHOUETTE, ">", area, **uniforms)
        for each in sorted(self._faded, key=lambda each: -math.dist(each.corners.mean(axis=0), setting.lens.eye)):
            area = self._paint_layer(each.draws, each.corners, setting, paint)
            self._lay(_FADED, "<=", area, opacity=each.opacity)

    def _is_hidden(self, setting: Setting) -> bool:
        """Whether anything is in front of the character. The answer is the last frame's, so as not to wait for it."""
        was_hidden = self._has_probed and self._query.samples > 0
        right, up, _ = setting.lens.basis
        offset = self._chest - setting.lens.eye
        patch = np.eye(4)
        patch[:3, 0], patch[:3, 1] = right * _PROBE_HALVES[0], up * _PROBE_HALVES[1]
        patch[:3, 3] = offset * max(1 - 1.5 * _GAP / np.linalg.norm(offset), 0.1)
        with self._query:
            self._lay(_NOTHING, ">", setting.camera @ patch)
        is_first, self._has_probed = not self._has_probed, True
        return bool(self._query.samples) if is_first else was_hidden

    def _paint_layer(
        self, draws: list[Draw], corners: Array, setting: Setting, paint: Callable[[list[Draw]], None]
    ) -> Array:
        """Paint what lies among some corners, and give the placement of a square that covers it."""
        context, scene = self._context, self._context.fbo
        viewport = left, bottom, width, height = context.viewport
        size = left + width, bottom + height
        if self._layer is None or self._layer.size != size:
            depths = context.depth_texture(size)
            depths.compare_func = ""
            self._layer = context.framebuffer(context.texture(size, 4), depths)
        low, high = _extent(corners - setting.lens.eye, setting.camera)
        x, y = np.maximum(np.add((low + 1) / 2 * (width, height), (left, bottom)) - _BORDER, 0).astype(int).tolist()
        wide, tall = ((high - low) / 2 * (width, height) + 2 * _BORDER).astype(int).tolist()
        self._layer.use()
        self._layer.viewport, self._layer.depth_mask = viewport, True
        self._layer.clear(depth=1.0, viewport=(x, y, wide, tall))
        try:
            paint(sorted(draws, key=attrgetter("layer")))
        finally:
            scene.use()
        self._layer.color_attachments[0].use(0)
        self._layer.depth_attachment.use(1)
        placement = np.diag([*(high - low) / 2, 1, 1])
        placement[:2, 3] = (high + low) / 2
        return placement

    def _lay(self, main: str, depth_test: str, placement: Array, **uniforms: object) -> None:
        context = self._context
        if main not in self._squares:
            self._squares[main] = Square(context, main if main == _NOTHING else _LAYER + main)
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.fbo.depth_mask = False
        context.depth_func = depth_test
        context.polygon_offset = 0, 0
        self._squares[main].draw(placement=placement, colors=0, depths=1, **uniforms)


def _extent(offsets: Array, camera: Array) -> tuple[Array, Array]:
    """The corners, from -1 to 1, of the part of the picture that holds all between some offsets from the eye."""
    clip = offsets @ camera[:, :3].T + camera[:, 3]
    if clip[:, 3].min() <= 0:
        return -np.ones(2), np.ones(2)
    points = np.clip(clip[:, :2] / clip[:, 3:], -1, 1)
    return points.min(axis=0), points.max(axis=0)
