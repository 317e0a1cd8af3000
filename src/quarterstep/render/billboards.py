"""Draws many billboards in one call."""

from typing import Any

from quarterstep.numeric.records import Array
from quarterstep.render.shaders import ShaderProgram

_VERTEX_BYTES = 40

_VERTEX = """
uniform mat4 camera;
in vec3 position, corner;  // The corner of the square, and then the shape.
in vec4 color;
out vec3 spot;
out vec4 tint;
void main() {
    spot = corner;
    tint = color;
    gl_Position = camera * vec4(position, 1);
}
"""

_FRAGMENT = """
in vec3 spot;
in vec4 tint;
out vec4 pixel;
void main() {
    float radius = length(spot.xy), shape = spot.z;
    float cover = shape < 0.5 ? fade_out(0.76, 1.0, radius) : fade_out(0.0, 1.0, radius);
    if (abs(shape - 2.0) < 1.5) {  // Discs and glows, which can fill the picture, are spared this.
        vec2 root = sqrt(abs(spot.xy));
        cover = shape < 1.5 ? 1.0
            : shape < 2.5 ? fade_out(0.8, 1.05, root.x + root.y) + 0.5 * fade_out(0.0, 0.7, radius)
            : fade_out(0.92, 1.0, radius) * (0.1 + 0.9 * smoothstep(0.68, 0.88, radius));
    }
    pixel = vec4(tint.rgb, min(tint.a * cover, 1.0));
}
"""


class BillboardPainter:
    def __init__(self, context: Any, vertices: Array | None = None) -> None:
        self._program = ShaderProgram(context, _VERTEX, _FRAGMENT)
        self._buffer = context.buffer(reserve=_VERTEX_BYTES)
        layout = self._buffer, "3f 3f 4f", "position", "corner", "color"
        self._array = context.vertex_array(self._program.native, [layout])
        if vertices is not None:
            self._load(vertices)

    def paint(self, camera: Array, vertices: Array | None = None) -> None:
        """Draw these vertices, or the last again."""
        if vertices is not None:
            self._load(vertices)
        self._program.set(camera=camera)
        self._array.render(vertices=self._buffer.size // _VERTEX_BYTES)

    def _load(self, vertices: Array) -> None:
        self._buffer.orphan(vertices.nbytes)
        self._buffer.write(vertices)
