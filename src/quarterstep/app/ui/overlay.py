"""Draws flat pictures over a frame. A picture is painted once, and after that costs one small quad."""

from collections.abc import Callable, Hashable
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from quarterstep.app.ui.canvas import Color
from quarterstep.render.fonts import current_typeface
from quarterstep.render.shaders import ShaderProgram

SCREEN = 960, 540  # Pictures are measured in units, of which any window holds at least this many.

_VERTEX = """
uniform vec4 box;
in vec2 corner;
out vec2 place;
void main() {
    place = corner;
    gl_Position = vec4((box.xy + corner * box.zw) * vec2(2, -2) + vec2(-1, 1), 0, 1);
}
"""
_FRAGMENT = """
uniform sampler2D picture;
uniform vec4 tint;
in vec2 place;
out vec4 color;
void main() { color = texture(picture, place) * tint; }
"""
_VEIL = (10, 12, 34, 150)


class Overlay:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._program = ShaderProgram(context, _VERTEX, _FRAGMENT)
        square = context.buffer(np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32))
        self._quad = context.vertex_array(
            self._program.native, [(square, "2f", "corner")], mode=moderngl.TRIANGLE_STRIP
        )
        self._white = context.texture((1, 1), 4, bytes([255] * 4))
        self._shown: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}
        self._size = SCREEN
        self._unit = 1.0

    def begin(self, size: tuple[int, int]) -> None:
        """Start a frame. Pictures that were not in the last one are let go."""
        self._size = size
        self._unit = max(min(size[0] / SCREEN[0], size[1] / SCREEN[1]), 0.25)
        self._kept = self._shown
        self._shown = {}
        self._context.enable_only(moderngl.BLEND)
        self._context.viewport = (0, 0, *size)
        self._context.blend_func = moderngl.DEFAULT_BLENDING

    def from_centre(self, pixel: tuple[int, int]) -> tuple[float, float]:
        """A pixel's place in units from the middle of the window."""
        return (pixel[0] - self._size[0] / 2) / self._unit, (pixel[1] - self._size[1] / 2) / self._unit

    def veil(self, color: Color = _VEIL, opacity: float = 1) -> tuple[float, float]:
        """Cover all that has been drawn, and give the window's size in units. The colour has alpha."""
        red, green, blue, alpha = (part / 255 for part in color)
        if opacity > 0:
            self._draw(self._white, (0, 0, 1, 1), (red, green, blue, alpha * min(opacity, 1)))
        return self._size[0] / self._unit, self._size[1] / self._unit

    def show(
        self,
        paint: Callable[..., Image.Image],
        *content: Hashable,
        anchor: tuple[float, float],
        shift: tuple[float, float] = (0, 0),
        opacity: float = 1,
        scale: float = 1,
    ) -> tuple[float, float]:
        """Draw `paint(pixels_per_unit, *content)`, and give its width and height in units.

        `anchor` goes from (0, 0), inside the window's top left corner, to (1, 1). `shift` moves it by units.
        """
        key = paint, content, self._unit, current_typeface()
        if (texture := self._shown.get(key) or self._kept.get(key)) is None:
            image = paint(self._unit, *content)
            texture = self._context.texture(image.size, 4, image.tobytes())
            texture.repeat_x = texture.repeat_y = False
        self._shown[key] = texture
        corner = [
            (round((whole - side) * share + moved * self._unit) - side * (scale - 1) / 2) / whole
            for whole, side, share, moved in zip(self._size, texture.size, anchor, shift, strict=True)
        ]
        sides = [side * scale / whole for side, whole in zip(texture.size, self._size, strict=True)]
        if opacity > 0:
            self._draw(texture, (*corner, *sides), (1, 1, 1, min(opacity, 1)))
        return texture.width / self._unit, texture.height / self._unit

    def _draw(self, texture: Any, box: tuple[float, ...], tint: tuple[float, ...]) -> None:
        texture.use()
        self._program.set(box=box, tint=tint)
        self._quad.render()
