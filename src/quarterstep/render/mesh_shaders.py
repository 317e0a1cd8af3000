"""The GLSL that draws meshes. Light is worked out at the vertices, so that software OpenGL can hold the frame rate.

A variant has one of PLAIN, GRID, TEXTURE, WATER, LAVA and SAND; SMALL for things no larger than a character, which are
lit from over the shoulder and take no shadow, so that they always read well; and SHADED or SOFTLY_SHADED to take the
sun's shadows. SKINNED vertices follow bones. CUTOUT has holes, and GLOWS adds light, from a texture with GLOW_MAP.
POINT_LIGHTS are worked out for each pixel, since a triangle may be larger than a lamp's pool. VERTEX_LIGHTS are the
same lights, for triangles that are much smaller.
"""

from quarterstep.render.shaders import ATMOSPHERE, POINT_LIGHTS

BONES_A_ROW = 256  # Of the texture that holds them.

_SHARED = f"#define BONES_A_ROW {BONES_A_ROW}\n" + POINT_LIGHTS
_SHARED += """
#if defined(WATER) || defined(LAVA) || defined(SAND)
#define FLOWS
#endif
#if defined(SHADED) || defined(SOFTLY_SHADED)
#define TAKES_SHADE
#endif
#ifdef SMALL
#define SHARE_OF_LIGHTS 0.6  // It is bright already.
#else
#define SHARE_OF_LIGHTS 1.0
#endif
uniform float time;
uniform vec3 sun;
"""

_PLACING = """
in vec3 position;
#ifdef SKINNED
uniform sampler2D bones;  // Three texels for each, which are the rows of its matrix.
uniform int first_bone;
in vec4 joints, weights;
vec4 blended(int row) {
    vec4 sum = vec4(0);
    ivec4 own = ivec4(joints) + first_bone, across = own % BONES_A_ROW * 3 + row, down = own / BONES_A_ROW;
    for (int n = 0; n < 4; n++) sum += weights[n] * texelFetch(bones, ivec2(across[n], down[n]), 0);
    return sum;
}
#define row_x blended(0)
#define row_y blended(1)
#define row_z blended(2)
#else
in vec4 row_x, row_y, row_z;  // Of each instance's matrix, to offsets from the eye.
#endif
vec3 placed(vec4 point) {
    return vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
}
"""

VERTEX = (
    _SHARED
    + _PLACING
    + """
uniform mat4 camera, to_sun;
uniform vec3 lamp, up, sunlight, skylight, bounce, rim;
uniform float fog_distance, shadow_texel;
in vec3 normal, detail;  // The detail is texture coordinates, or a flow in units a second.
in vec4 color;
in float lit;
out vec4 tint, offset;  // The offset from the eye, and then the depth in fog.
out vec3 place, facing, sunlit, from_sun;
#ifdef POINT_LIGHTS
out vec3 paint;
#endif
#ifdef GLOW_MAP
in vec2 glow_uv;
out vec2 glow_place;
#endif
void main() {
#ifdef GLOW_MAP
    glow_place = glow_uv;
#endif
    vec3 point = placed(vec4(position, 1)), way = normalize(point);
    facing = normalize(placed(vec4(normal, 0)));
    if (dot(facing, way) > 0.25) facing = -facing;
    float head_on = abs(dot(facing, way)), edge = (1.0 - head_on) * (1.0 - head_on) * (1.0 - head_on);
    vec3 ambient = mix(bounce, skylight, dot(facing, up) * 0.5 + 0.5);
#ifdef SMALL
    float toward = dot(facing, lamp);
    ambient = mix(ambient, vec3(0.68), 0.5) + 0.1 * toward + 0.1 * head_on;
    vec3 direct = mix(sunlight, vec3(0.34, 0.3, 0.24), 0.6) * smoothstep(-0.1, 0.9, toward);
    vec3 gleam = edge * (0.12 + 0.3 * skylight + 0.5 * rim) * (0.65 + 0.35 * dot(facing, up))
        + 0.16 * pow(max(dot(facing, normalize(lamp - way)), 0.0), 20.0);
    float day = mix(daylight, 1.0, 0.35);
#else
    float toward = dot(facing, sun);
    ambient = 0.88 * ambient + 0.07 * toward + 0.09 * head_on;
    vec3 direct = 1.15 * sunlight * max(toward, 0.0), gleam = edge * rim;
    float day = daylight;
#endif
    tint = vec4(mix(color.rgb, day * (color.rgb * (ambient + gleam) + 0.25 * gleam), lit), color.a);
    sunlit = color.rgb * direct * (day * lit);
#ifdef POINT_LIGHTS
    paint = color.rgb * (lit * SHARE_OF_LIGHTS);
#endif
#ifdef VERTEX_LIGHTS
    tint.rgb += color.rgb * (lit * SHARE_OF_LIGHTS) * point_lights(point, facing);
#endif
#ifdef TAKES_SHADE
    from_sun = (to_sun * vec4(point + (2.0 * facing + sun) * shadow_texel, 1)).xyz * 0.5 + 0.5;
#else
    tint.rgb += sunlit;
#endif
#ifdef FLOWS
    place = (position - detail * time) / 100.0;
#else
    place = detail;
#endif
    gl_Position = camera * vec4(point, 1);
    offset = vec4(point, gl_Position.w / fog_distance);
}
"""
)

FRAGMENT = (
    _SHARED
    + ATMOSPHERE
    + """
uniform sampler2D image;
uniform float cutoff;
uniform vec3 glow;
#ifdef GLOW_MAP
uniform sampler2D glow_image;
in vec2 glow_place;
#endif
uniform sampler2DShadow shadow_map;
in vec4 tint, offset;
in vec3 place, facing, sunlit, from_sun;
#ifdef POINT_LIGHTS
in vec3 paint;
#endif
out vec4 pixel;

// From -1 to 1, in cells that slowly change shape.
float churn(vec3 point, float phase) {
    vec3 bent = point + 0.8 * sin(point.zxy * vec3(0.83, 0.61, 0.71) + point.yzx * 0.37 + phase * vec3(1.0, 0.8, 1.2));
    return 0.5 * (sin(bent.x + 0.6 * bent.y) + sin(bent.z - 0.7 * bent.y + 0.3 * bent.x));
}

float sunshine() {
    vec3 spot = vec3(from_sun.xy, min(from_sun.z, 1.0));
#ifdef SOFTLY_SHADED
    float seen = 0.25 * (textureOffset(shadow_map, spot, ivec2(1, 0)) + textureOffset(shadow_map, spot, ivec2(-1, 0))
        + textureOffset(shadow_map, spot, ivec2(0, 1)) + textureOffset(shadow_map, spot, ivec2(0, -1)));
#else
    float seen = texture(shadow_map, spot);
#endif
    vec2 out_of_map = abs(from_sun.xy - 0.5) * 20.0 - 9.0;
    return max(seen, min(max(out_of_map.x, out_of_map.y), 1.0));
}

void main() {
    vec4 color = tint;
    float sharp = clamp(1.2 - offset.w * 3.0, 0.0, 1.0);  // Patterns fade before they are small enough to shimmer.
#ifdef TAKES_SHADE
    color.rgb += sunlit * sunshine();
#endif
#ifdef POINT_LIGHTS
    color.rgb += paint * point_lights(offset.xyz, facing);
#endif
#ifdef TEXTURE
    color *= texture(image, place.xy);
#endif
#ifdef GLOWS
    vec3 given_off = glow;
#ifdef GLOW_MAP
    given_off *= texture(glow_image, glow_place).rgb;
#endif
    color.rgb = min(sqrt(color.rgb * color.rgb + given_off * given_off), 1.0);  // Light adds up as squares, nearly.
#endif
#ifdef CUTOUT
    if (color.a < cutoff) discard;
#endif
#if defined(GRID)
    vec2 edge = abs(fract(place.xy) - 0.5) - 0.25, blur = fwidth(place.xy) * 0.7 + 1e-5;
    vec2 side = clamp(edge / blur, -1.0, 1.0) * clamp(1.5 - 6.0 * blur, 0.0, 1.0);
    color.rgb *= 1.0 + 0.028 * side.x * side.y;
#elif defined(WATER)
    float wave = churn(place * 2.6, 1.3 * time), slant = 1.0 - abs(dot(facing, normalize(offset.xyz)));
    float crest = fade_out(0.02, 0.13, abs(wave - 0.25)) * sharp, mirror = slant * slant * slant;
    color.rgb = mix(color.rgb * (1.0 + 0.1 * wave * sharp), haze, 0.4 * mirror) + 0.17 * crest;
    color.a += (1.0 - color.a) * (0.7 * mirror + 0.2 * crest);
#elif defined(LAVA)
    float heat = 0.7 * churn(place * 0.7, 0.5 * time) + 0.3 * churn(place.zyx * 1.9, -0.7 * time);
    color.rgb *= mix(vec3(1), vec3(0.74, 0.42, 0.5), smoothstep(0.15, 0.55, abs(heat)) * (0.3 + 0.7 * sharp));
    color.rgb += vec3(0.2, 0.3, 0.08) * fade_out(0.0, 0.17, abs(heat)) * sharp;
#elif defined(SAND)
    // Rings that close in on the low points of the pattern.
    float rings = sin(11.0 * abs(churn(place * 0.8, 0.1 * time)) - 2.2 * time);
    color.rgb *= 1.0 + 0.075 * clamp(2.0 * rings, -1.0, 1.0) * sharp;
#endif
#ifndef SMALL
    color.rgb = player_shadow(color.rgb, offset.xyz);
#endif
    float depth = mix(offset.w * offset.w, offset.w, submerged);
    pixel = vec4(mix(color.rgb, haze, min(depth, 0.92)), color.a);
}
"""
)

CASTER_VERTEX = (
    _PLACING + "uniform mat4 camera;\nvoid main() { gl_Position = camera * vec4(placed(vec4(position, 1)), 1); }"
)
CASTER_FRAGMENT = "void main() {}"
