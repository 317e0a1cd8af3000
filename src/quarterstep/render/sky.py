"""Paints a climate's sky onto a cube once, and draws that and its stars behind everything."""

import functools
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import moderngl
import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.assets.noise import noise
from quarterstep.assets.skies import Climate, Panorama
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.presentation.billboards import BillboardShape, plate_vertices
from quarterstep.render.billboards import BillboardPainter
from quarterstep.render.shaders import ShaderProgram
from quarterstep.scene.traversal import Lens

_SIDE = 256
_FACES = 6
_STARS = 1500
_PANORAMA_DEGREES = 240  # From its top to its bottom.

# The faces are in one flat texture, which software OpenGL reads in half the time of a cube map.
_VERTEX = """
uniform mat4 camera;
in vec3 ray;
in vec2 spot;
out vec2 place;
void main() {
    place = spot;
    gl_Position = (camera * vec4(ray, 1)).xyww;
}
"""

_FRAGMENT = """
uniform sampler2D sky;
in vec2 place;
out vec4 pixel;
void main() {
    pixel = texture(sky, place);
}
"""


def rgb(color: str) -> Array:
    return np.array(color_of(color)[:3], np.float32)


def _ramp(low: float, high: float, value: Array) -> Array:
    """From 0 at `low` smoothly to 1 at `high`, as a column."""
    share = np.clip((value - low) / (high - low), 0, 1)[:, None]
    return share * share * (3 - 2 * share)


def _mix(start: Array, end: Array, share: Array) -> Array:
    return start + (end - start) * share


def _on_faces(down: Array, right: Array) -> Array:
    """The same points, from -1 to 1, on each face of the cube."""
    one = np.ones_like(down)
    faces = [(one, -down, -right), (-one, -down, right), (right, one, down), (right, -one, -down)]
    faces += [(right, -down, one), (-right, -down, -one)]
    return np.transpose(faces, (0, 2, 1)).reshape(-1, 3)


def _cube_rays() -> Array:
    """The way to each texel. Those at the edge of a face are on the cube's edge, so that no seam shows."""
    down, right = np.indices((_SIDE, _SIDE)).reshape(2, -1) * (2 / (_SIDE - 1)) - 1
    return normalized(_on_faces(down, right)).astype(np.float32)


def _cube() -> Array:
    """Its vertices, each with its place in the texture, where the faces are one below another."""
    down, right = np.array([(0, 0, 1, 0, 1, 1), (0, 1, 1, 0, 1, 0)])
    across = np.tile(0.5 + right * (_SIDE - 1), _FACES) / _SIDE
    along = (0.5 + down * (_SIDE - 1) + _SIDE * np.arange(_FACES)[:, None]).ravel() / (_FACES * _SIDE)
    return np.column_stack([_on_faces(2 * down - 1, 2 * right - 1), across, along]).astype(np.float32)


def _clouded(colors: Array, rays: Array, climate: Climate) -> Array:
    """Clouds lie on a shallow dome above, and a fainter one below for those who look down from a height."""
    rise = rays[:, 1]
    spots = rays * np.array([0.8, 1.3, 0.8], np.float32) / (np.abs(rays[:, 1:2]) + 0.42)
    thickness, higher = (noise(spots + np.array([0, lift, 0], np.float32), 11, octaves=4) for lift in (0, 0.07))
    edge = 0.9 - 1.5 * climate.cover
    cloud = _mix(rgb(climate.clouds[0]), rgb(climate.clouds[1]), _ramp(-0.2, 0.3, higher - thickness))
    return _mix(
        colors,
        cloud,
        _ramp(edge, edge + 0.32, thickness) * (0.92 * _ramp(0.02, 0.16, rise) + 0.4 * _ramp(-0.1, -0.4, rise)),
    )


def _nebula(rays: Array, tints: tuple[str, str]) -> Array:
    hues = noise(rays * 0.5, 8)
    wisps = noise(rays * 0.9 + 0.12 * hues[:, None], 5, octaves=5)
    band = _ramp(0.75, 0, np.abs(rays @ np.array([0.45, 0.85, 0.28], np.float32) + 0.25 * hues))
    glow = _ramp(-0.7, 1.5, wisps) * (0.15 + 0.85 * band)
    return 0.62 * glow * _mix(rgb(tints[0]), rgb(tints[1]), _ramp(-0.5, 0.5, hues)) + 0.16 * glow**3


@functools.lru_cache(8)
def start_painting(climate: Climate) -> Future[bytes]:
    """On another thread, so that an area's meshes can be made ready meanwhile."""
    threads = ThreadPoolExecutor(1, "sky")
    texels = threads.submit(_painted, climate)
    threads.shutdown(wait=False)
    return texels


def _painted(climate: Climate) -> bytes:
    rays = _cube_rays()
    colors = _pictured(climate.picture, rays) if climate.picture else _generated(climate, rays)
    return np.insert(np.clip(colors, 0, 1) * 255 + 0.5, 3, 255, axis=1).astype(np.uint8).tobytes()


def _pictured(panorama: Panorama, rays: Array) -> Array:
    """A camera that looks along +z has the picture's left quarter in view. Each pole gets its row's mean."""
    pixels = panorama.pixels[..., :3] / np.float32(255)
    height, width, _ = pixels.shape
    x, rise, z = rays.T
    across = (1 / 8 - np.arctan2(x, z) / (2 * np.pi)) * width - 0.5
    down = np.clip(
        (0.5 - np.degrees(np.arcsin(np.clip(rise, -1, 1))) / _PANORAMA_DEGREES) * height - 0.5, 0, height - 1
    )
    left, top = np.floor(across).astype(int), down.astype(int)
    upper, lower = (
        _mix(pixels[row, left % width], pixels[row, (left + 1) % width], (across - left)[:, None])
        for row in (top, np.minimum(top + 1, height - 1))
    )
    colors = _mix(upper, lower, (down - top)[:, None])
    return _mix(colors, pixels.mean(axis=1)[top], _ramp(0.9, 0.995, np.abs(rise)))


def _generated(climate: Climate, rays: Array) -> Array:
    rise = rays[:, 1:2]
    pole = np.where(rise > 0, rgb(climate.zenith), rgb(climate.nadir))
    colors = _mix(rgb(climate.horizon), pole, 1 - 1 / (1 + 3 * np.abs(rise) + 16 * rise * rise))
    if climate.nebula:
        colors += _nebula(rays, climate.nebula)
    if climate.sun_disc:
        apart, warm = np.linalg.norm(rays - normalized(climate.sun), axis=1), rgb(climate.sunlight)
        colors = _mix(colors, np.minimum(0.55 + 1.5 * warm, 1), 0.85 / (1 + (apart[:, None] / 0.17) ** 2))
        colors = _mix(colors, np.minimum(0.85 + warm, 1), _ramp(0.062, 0.046, apart))
    if climate.cover:
        colors = _clouded(colors, rays, climate)
    return colors


def _stars(climate: Climate) -> Array:
    chance = np.random.default_rng(64)
    ways, bright = normalized(chance.normal(size=(_STARS, 3))), chance.random((_STARS, 1)) ** 9
    colors = np.hstack(
        [1 - 0.3 * chance.random((_STARS, 1)) * chance.permuted([(1, 0.5, 0)] * _STARS, axis=1), 0.55 + bright]
    )
    if not climate.nebula:
        colors[:, 3] *= np.clip(4 * ways[:, 1], 0, 1)
    tops, shapes = np.tile((0.1, 1, 0), (_STARS, 1)), np.full((_STARS, 1), BillboardShape.SPARKLE)
    return plate_vertices(np.hstack([ways, ways, tops, 0.0032 + 0.009 * bright, colors, shapes]))


class SkyPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._program = ShaderProgram(context, _VERTEX, _FRAGMENT)
        self._cube = context.vertex_array(self._program.native, [(context.buffer(_cube()), "3f 2f", "ray", "spot")])
        self._skies: dict[Climate, tuple[Any, BillboardPainter | None]] = {}

    def forget(self) -> None:
        self._skies.clear()

    def paint(self, climate: Climate, lens: Lens, *, depth_buffer: bool) -> None:
        context, spread = self._context, lens.spread or (1, 1)
        if climate not in self._skies:
            stars = BillboardPainter(context, _stars(climate)) if climate.stars else None
            faces = context.texture((_SIDE, _FACES * _SIDE), 4, start_painting(climate).result())
            self._skies[climate] = faces, stars
        faces, stars = self._skies[climate]
        camera = np.zeros((4, 4))  # It puts everything at infinity.
        camera[:, :3] = lens.basis[[0, 1, 2, 2]] * [[1 / spread[0]], [1 / spread[1]], [1e-6 - 1], [-1]]
        faces.use()
        context.fbo.depth_mask = False
        self._program.set(camera=camera)
        self._cube.render()
        if stars:
            context.enable_only((moderngl.DEPTH_TEST if depth_buffer else 0) | moderngl.BLEND)
            stars.paint(camera)
