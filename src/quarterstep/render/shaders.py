"""Compiles GLSL, and holds the pieces of it that several painters share."""

from typing import Any

import moderngl
import numpy as np

MOST_LIGHTS = 16

# Every shader has this. GLSL leaves `smoothstep` undefined unless its first edge is the lower.
_FADE_OUT = "float fade_out(float low, float high, float x) { return 1.0 - smoothstep(low, high, x); }\n"

# For any fragment shader. `offset` is from the eye to the fragment, along the world's axes.
ATMOSPHERE = """
uniform vec3 haze, shadow_centre, shadow_axis;
uniform vec3 shadow;  // Radius, darkness, and how far the floor is below the centre.
uniform float submerged;
vec3 player_shadow(vec3 color, vec3 offset) {
    vec3 apart = offset - shadow_centre;
    float below = dot(apart, shadow_axis), across = dot(apart, apart) - below * below;
    float inside = fade_out(0.6, 1.0, across / (shadow.x * shadow.x));
    return color * (1.0 - shadow.y * inside * step(0.0, below) * step(below, shadow.z));
}
vec3 water_haze(vec3 color, vec3 offset) {
    return mix(color, haze, submerged * min(length(offset) / 4000.0, 0.85));
}
"""

# For any shader.
POINT_LIGHTS = f"#define MOST_LIGHTS {MOST_LIGHTS}\n"
POINT_LIGHTS += """
uniform float daylight = 1.0;  // Scales the sky's light.
uniform int light_count;
#ifndef LIGHT_SLOTS  // With a constant the loop is unrolled, and takes half the time on software OpenGL.
#define LIGHT_SLOTS light_count
#endif
uniform vec4 light_places[MOST_LIGHTS];  // From the eye; and then one over the square of the radius.
uniform vec3 light_tints[MOST_LIGHTS];
vec3 point_lights(vec3 offset, vec3 normal) {
    vec3 sum = vec3(0);
    for (int n = 0; n < LIGHT_SLOTS; n++) {
        vec3 apart = light_places[n].xyz - offset;
        float square = dot(apart, apart), left = max(1.0 - square * light_places[n].w, 0.0);
        float toward = dot(normal, apart) * inversesqrt(square + 1.0);
        sum += light_tints[n] * (left * left * left * clamp(0.8 * toward + 0.45, 0.0, 1.0));
    }
    // Lights count for less by day, and level off where they meet, so that what they light keeps its colour.
    return mix(1.7, 0.8, min(daylight, 1.0)) * sum / (1.0 + 0.7 * max(sum.r, max(sum.g, sum.b)));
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
    """A program that ignores the uniforms which its variant has optimised away.

    Each word of `style` is defined, and may be given a value after an `=`.
    """

    def __init__(self, context: Any, vertex: str, fragment: str, style: str = "PLAIN") -> None:
        header = "#version 330\n" + "".join(f"#define {word.replace('=', ' ')}\n" for word in style.split())
        header += _FADE_OUT
        self.native = context.program(vertex_shader=header + vertex, fragment_shader=header + fragment)
        self._members = {name: self.native[name] for name in self.native}
        self._values: dict[str, Any] = {}  # Setting one costs more than finding that it is the same.

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if (member := self._members.get(name)) is None:
                continue
            if isinstance(value, np.ndarray):
                value = as_uniform(value)
            elif isinstance(value, list):  # Of an array, whose unused end may have been optimised away.
                value = value[: member.array_length]
            if value != self._values.get(name):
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
