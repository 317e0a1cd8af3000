"""Smooths edges: the scene is drawn in a framebuffer of its own, and copied from there."""

import contextlib
from collections.abc import Iterator
from typing import Any

import moderngl
import numpy as np

from quarterstep.render.shaders import Square

_SAMPLES = 4

_COPY = """
uniform sampler2D image;
out vec4 pixel;
void main() {
    pixel = vec4(texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb, 1);
}
"""

# Blends each pixel with its neighbours by as much as it lies on a step of an edge.
_FILTER = """
uniform sampler2D image;
uniform ivec2 last;
out vec4 pixel;
vec3 at(int x, int y) {
    return texelFetch(image, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), last), 0).rgb;
}
void main() {
    vec3 middle = at(0, 0), across = at(-1, 0) + at(1, 0), along = at(0, -1) + at(0, 1), weights = vec3(0.3, 0.5, 0.2);
    float x = dot(abs(across - 2.0 * middle), weights), y = dot(abs(along - 2.0 * middle), weights);
    float share = 0.3 * min(max(x, y) * 14.0, 1.0) + 0.45 * min(x, y) / (max(x, y) + 0.02);
    pixel = vec4(mix(middle, 0.25 * (across + along), share), 1);
}
"""


class Antialiasing:
    def __init__(self, context: Any, size: tuple[int, int], edges: str) -> None:
        self._context = context
        self.size = size
        self.edges = edges
        if edges == "sharp":
            return
        self._image = context.texture(size, 4)
        self._image.filter = moderngl.NEAREST, moderngl.NEAREST
        if edges == "multisampled":
            samples = min(_SAMPLES, context.max_samples)
            colors, depths = (
                context.renderbuffer(size, samples=samples),
                context.depth_renderbuffer(size, samples=samples),
            )
            self._frame = context.framebuffer(colors, depths)
            self._resolved = context.framebuffer(self._image)
        else:
            self._frame = context.framebuffer(self._image, context.depth_renderbuffer(size))
        self._copy = Square(context, _FILTER if edges == "filtered" else _COPY)

    @contextlib.contextmanager
    def drawing(self) -> Iterator[None]:
        """What is drawn inside ends up in the framebuffer that is in use."""
        context, outer = self._context, self._context.fbo
        if self.edges == "sharp":
            yield
            return
        self._frame.use()
        try:
            yield
            if self.edges == "multisampled":
                context.copy_framebuffer(self._resolved, self._frame)
        finally:
            outer.use()
        context.viewport = 0, 0, *self.size
        context.enable_only(moderngl.NOTHING)
        self._image.use()
        self._copy.draw(placement=np.eye(4), last=(self.size[0] - 1, self.size[1] - 1))
