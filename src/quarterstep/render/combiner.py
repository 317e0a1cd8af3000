"""Writes the GLSL that does what the classic machine would with one kind of paint."""

from typing import NamedTuple

from quarterstep.assets.display_list import Blending, Paint
from quarterstep.render import shaders

_COLORS = {"TEXEL0": "texel0", "TEXEL1": "texel1", "SHADE": "shade", "COMBINED": "combined"}
_COLORS |= {"PRIMITIVE": "primitive", "ENVIRONMENT": "environment", "ENV": "environment"}
_SCALARS = {"1": "1.0", "PRIM_LOD_FRAC": "detail", "NOISE": "0.5"}

_VERTEX = """
uniform mat4 camera, model;
uniform mat3 turn;  // From the model's space to the camera's.
uniform vec4 mapping0, mapping1;
uniform vec3 shift;  // Of vertices that scroll.
uniform vec3 light_colors[LIGHTS + 1], light_ways[LIGHTS + 1];
in vec3 position;
in vec2 st;
in vec4 color;
in vec3 tint;
out vec4 shade, place;
out vec4 offset;  // From the eye; and then the depth.
void main() {
    vec3 point = (model * vec4(position + shift, 1)).xyz;
    gl_Position = camera * vec4(point, 1);
    offset = vec4(point, gl_Position.w);
#if BACKDROP
    gl_Position.z = gl_Position.w * 0.999999;
#endif
    shade = color;
    vec2 at = st;
#if LIT
    vec3 normal = turn * color.rgb;
    normal *= length(color.rgb) / max(length(normal), 1e-20);
    vec3 light = light_colors[LIGHTS];
    for (int n = 0; n < LIGHTS; n++) light += light_colors[n] * max(dot(normal, light_ways[n]), 0.0);
    shade.rgb = min(light, 1.0);
#if TINTED
    shade.rgb *= tint;
#endif
#if GENERATED == 1
    at = (normal.xy + 1.0) * 16384.0;
#elif GENERATED == 2
    at = acos(clamp(-normal.xy, -1.0, 1.0)) * (32768.0 / 3.14159265);
#endif
#endif
    place = vec4(at * mapping0.xy + mapping0.zw, at * mapping1.xy + mapping1.zw);
}
"""

_FRAGMENT = """
uniform sampler2D image0, image1;
uniform vec4 environment, primitive;
uniform float detail;
uniform vec3 fog_color;
uniform vec2 fog_line, fog_depths;  // The fog from z/w; and z/w from the reciprocal of the depth.
in vec4 shade, place, offset;
out vec4 pixel;
void main() {
    vec4 texel0 = TEXEL0, texel1 = TEXEL1, combined = vec4(0);
    CYCLES
#if CUTOUT
    if (combined.a < 0.3) discard;
#endif
    vec3 light = vec3(daylight);
#ifdef POINT_LIGHTS
    vec3 face = cross(dFdx(offset.xyz), dFdy(offset.xyz));
    light += point_lights(offset.xyz, face / max(length(face), 1e-20));
#endif
    vec3 color = player_shadow(combined.rgb * (BACKDROP == 1 ? vec3(1) : light), offset.xyz);
#if FOG
    color = mix(color, fog_color, clamp(fog_line.x * (fog_depths.x - fog_depths.y / offset.w) + fog_line.y, 0.0, 1.0));
#endif
    pixel = vec4(water_haze(color, offset.xyz), TRANSLUCENT == 1 ? combined.a : 1.0);
}
"""


class Recipe(NamedTuple):
    """The parts of a paint that need a program of their own."""

    combiner: tuple[str, ...]
    textured: tuple[bool, ...]
    lights: int
    generated: int
    fog: bool
    tinted: bool
    blending: Blending

    @classmethod
    def of(cls, paint: Paint) -> "Recipe":
        textured, generated = tuple(map(bool, paint.samplers)), ("", "sphere", "linear").index(paint.generated)
        blending = paint.blending._replace(decal=False, tests_depth=True, writes_depth=True)
        return cls(
            paint.combiner, textured, len(paint.lights or ()), generated, bool(paint.fog), paint.tinted, blending
        )

    def sources(self) -> tuple[str, str]:
        """The vertex and fragment shaders."""
        switches = {"LIT": self.lights > 0, "LIGHTS": max(self.lights - 1, 0), "GENERATED": self.generated}
        switches |= {"FOG": self.fog, "TINTED": self.tinted} | {
            name.upper(): on for name, on in self.blending._asdict().items()
        }
        head = "".join(f"#define {name} {int(value)}\n" for name, value in switches.items())
        for number, (textured, place) in enumerate(zip(self.textured, ("xy", "zw"), strict=True)):
            head += f"#define TEXEL{number} {f'texture(image{number}, place.{place})' if textured else 'vec4(1)'}\n"
        cycles = "\n".join(_cycle(self.combiner[at : at + 8]) for at in range(0, len(self.combiner), 8))
        return head + _VERTEX, head + shaders.ATMOSPHERE + shaders.POINT_LIGHTS + _FRAGMENT.replace("CYCLES", cycles)


def _cycle(inputs: tuple[str, ...]) -> str:
    color = "({} - {}) * {} + {}".format(*(f"vec3({_input(name, 'rgb')})" for name in inputs[:4]))
    alpha = "({} - {}) * {} + {}".format(*(_input(name, "a") for name in inputs[4:]))
    return f"combined = clamp(vec4({color}, {alpha}), 0.0, 1.0);"


def _input(name: str, part: str) -> str:
    if source := _COLORS.get(name.removesuffix("_ALPHA")):
        return f"{source}.{'a' if name.endswith('_ALPHA') else part}"
    return _SCALARS.get(name, "0.0")
