"""Compiles GLSL, and holds the pieces of it that several painters share."""

from typing import Any

import moderngl
import numpy as np

# For any fragment shader. `offset` is from the eye to the fragment, along the world's axes.
ATMOSPHERE = """
uniform vec3 haze, shadow_centre, shadow_axis;
uniform vec3 shadow;  // Radius, darkness, and how far the floor is below the centre.
uniform float submerged;
vec3 player_shadow(vec3 color, vec3 offset) {
    vec3 apart = offset - shadow_centre;
    float below = dot(apart, shadow_axis), across = dot(apart, apart) - below * below;
    float inside = 1.0 - smoothstep(0.6, 1.0, across / (shadow.x * shadow.x));
    return color * (1.0 - shadow.y * inside * step(0.0, below) * step(below, shadow.z));
}
vec3 water_haze(vec3 color, vec3 offset) {
    return mix(color, haze, submerged * min(length(offset) / 4000.0, 0.85));
}
"""

SQUARE_VERTEX = """
uniform mat4 placement;  // From the unit square to clip space.
in vec2 corner;
out vec2 uv;
void main() {
    uv = vec2(0.5, -0.5) * corner + 0.5;
    gl_Position = placement * vec4(corner, 0, 1);
}
"""


def as_uniform(value: Any) -> Any:
    """An array becomes a tuple, column by column."""
    return tuple(value.T.ravel().tolist()) if isinstance(value, np.ndarray) else value


class ShaderProgram:
    """A program that ignores the uniforms which its variant has optimised away. Each word of `style` is defined."""

    def __init__(self, context: Any, vertex: str, fragment: str, style: str = "PLAIN") -> None:
        header = "#version 330\n" + "".join(f"#define {word}\n" for word in style.split())
        self.native = context.program(vertex_shader=header + vertex, fragment_shader=header + fragment)
        self._members = {name: self.native[name] for name in self.native}
        self._values: dict[str, Any] = {}  # Setting one costs more than finding that it is the same.

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if (member := self._members.get(name)) and (value := as_uniform(value)) != self._values.get(name):
                member.value = self._values[name] = value


class Square:
    """A program that is drawn on one square, whose `corner` goes from -1 to 1."""

    def __init__(self, context: Any, fragment: str, vertex: str = SQUARE_VERTEX) -> None:
        self._program = ShaderProgram(context, vertex, fragment)
        corners = context.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], np.float32)), "2f", "corner"
        self._array = context.vertex_array(self._program.native, [corners], mode=moderngl.TRIANGLE_STRIP)

    def draw(self, **uniforms: Any) -> None:
        self._program.set(**uniforms)
        self._array.render()
