"""The GLSL programs. They are kept light, so that software OpenGL can hold the frame rate."""

from typing import Any

_SOLID_VERTEX = """
uniform mat4 camera, model;
uniform vec3 sun, up;
uniform float lit, fog_distance;
in vec3 position, normal;
in vec4 color;
in vec2 uv;
out vec4 tint;
out vec3 offset;
out vec3 place;  // Texture or grid coordinates, then fog.
void main() {
    vec3 point = (model * vec4(position, 1)).xyz, way = normalize(point);  // The model is placed relative to the eye.
    vec3 facing = normalize(mat3(model) * normal);
    if (dot(facing, way) > 0.25) facing = -facing;
    vec3 light = mix(vec3(0.62, 0.60, 0.66), vec3(0.60, 0.64, 0.70), dot(facing, up) * 0.5 + 0.5)
        + vec3(0.32, 0.27, 0.17) * max(dot(facing, sun), 0.0) + 0.13 * dot(facing, sun) + 0.12 * abs(dot(facing, way));
    tint = vec4(color.rgb * mix(vec3(1), light, lit), color.a);
    offset = point;
    place = vec3(uv, 0);
    gl_Position = camera * vec4(point, 1);
    place.z = gl_Position.w / fog_distance;
}
"""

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

_SOLID_FRAGMENT = """
uniform sampler2D image;
uniform float cutoff, time;
in vec4 tint;
in vec3 offset, place;
out vec4 pixel;
void main() {
    vec4 color = tint;
#if defined(TEXTURE)
    color *= texture(image, place.xy);
    if (color.a < cutoff) discard;
#elif defined(GRID)
    // A faint chequer, which fades where its squares are too small to see.
    vec2 edge = abs(fract(place.xy) - 0.5) - 0.25, blur = fwidth(place.xy) * 0.7 + 1e-5;
    vec2 side = clamp(edge / blur, -1.0, 1.0) * clamp(1.5 - 6.0 * blur, 0.0, 1.0);
    color.rgb *= 1.0 + 0.028 * side.x * side.y;
#elif defined(RIPPLE)
    vec2 wave = abs(fract(place.xy + 0.13 * sin(place.yx * 5.0 + time * vec2(1.3, 1.7))) - 0.5);
    color.rgb += (0.16 * smoothstep(0.36, 0.5, max(wave.x, wave.y))) * clamp(1.0 - 3.0 * place.z, 0.0, 1.0);
#endif
    color.rgb = player_shadow(color.rgb, offset);
    pixel = vec4(mix(color.rgb, haze, min(place.z * place.z, 0.85)), color.a);
}
"""

_SKY_VERTEX = """
uniform mat3 rays;
in vec2 corner;
out vec3 ray;
void main() {
    ray = rays * vec3(corner, -1);
    gl_Position = vec4(corner, 1, 1);
}
"""

_SKY_FRAGMENT = """
uniform vec3 haze, zenith, nadir;
uniform float stars;
in vec3 ray;
out vec4 pixel;
void main() {
    vec3 way = normalize(ray);
    vec3 color = mix(haze, way.y > 0.0 ? zenith : nadir, 1.0 - 1.0 / (1.0 + 5.0 * abs(way.y) + 9.0 * way.y * way.y));
    if (stars > 0.0) {
        vec3 cell = floor(way * 60.0), random = fract(cell * vec3(0.1031, 0.1130, 0.0973));
        random += dot(random, random.yxz + 33.33);
        random = fract((random.xxy + random.yxx) * random.zyx);
        vec3 gap = way * 60.0 - cell - 0.25 - 0.5 * random;
        color += max(0.0, 1.0 - dot(gap, gap) * 50.0) * step(0.72, fract(random.x * 17.0)) * (0.55 + 0.45 * random.zxy);
    }
    pixel = vec4(color, 1);
}
"""

_SPRITE_VERTEX = """
uniform mat4 placement;  // From the unit square to clip space.
in vec2 corner;
out vec2 uv;
void main() {
    uv = vec2(0.5, -0.5) * corner + 0.5;
    gl_Position = placement * vec4(corner, 0, 1);
}
"""

_SPRITE_FRAGMENT = """
uniform sampler2D image;
in vec2 uv;
out vec4 pixel;
void main() {
    pixel = texture(image, uv);
}
"""

_BLOT_FRAGMENT = """
uniform vec4 color;
uniform float roundness;
in vec2 uv;
out vec4 pixel;
void main() {
    pixel = vec4(color.rgb, color.a * (1.0 - roundness * smoothstep(0.15, 0.25, dot(uv - 0.5, uv - 0.5))));
}
"""

SOLID_STYLES = ("PLAIN", "GRID", "TEXTURE", "RIPPLE")


class Program:
    """A program that ignores the uniforms which its variant has optimised away."""

    def __init__(self, context: Any, vertex: str, fragment: str, style: str = "PLAIN") -> None:
        header = f"#version 330\n#define {style}\n"
        self.native = context.program(vertex_shader=header + vertex, fragment_shader=header + fragment)
        self._members = {name: self.native[name] for name in self.native}

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if member := self._members.get(name):
                member.value = tuple(value.T.flat) if hasattr(value, "shape") and value.shape else value


def solid_program(context: Any, style: str) -> Program:
    return Program(context, _SOLID_VERTEX, ATMOSPHERE + _SOLID_FRAGMENT, style)


def sky_program(context: Any) -> Program:
    return Program(context, _SKY_VERTEX, _SKY_FRAGMENT)


def blot_program(context: Any) -> Program:
    return Program(context, _SPRITE_VERTEX, _BLOT_FRAGMENT)


def sprite_program(context: Any) -> Program:
    return Program(context, _SPRITE_VERTEX, _SPRITE_FRAGMENT)
