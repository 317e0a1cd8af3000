"""Draws one frame of a world: sky, scenery, the character and its shadow, water, labels and overlays."""

import math
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from quarterstep.assets.mesh import Material
from quarterstep.collision.geometry import Pose
from quarterstep.collision.layout import pose_matrix
from quarterstep.collision.surface_types import TYPE_IDS
from quarterstep.level.baked import Baked
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.render import figure, lettering, scenery, shaders
from quarterstep.render.poses import posture_of
from quarterstep.render.scenery import Look
from quarterstep.world.view import Shot
from quarterstep.world.world import World

FIELD_OF_VIEW = 52.0  # Degrees, across the window's shorter side.

_NEAR = 16.0
_SUN = normalized((-0.36, 0.72, -0.58))
_DAY = {"haze": (0.8, 0.89, 0.97), "zenith": (0.3, 0.56, 0.92), "nadir": (0.5, 0.66, 0.86), "stars": 0.0}
_SPACE = {"haze": (0.17, 0.14, 0.36), "zenith": (0.03, 0.04, 0.14), "nadir": (0.04, 0.09, 0.2), "stars": 1.0}
_UNDER_WATER = dict.fromkeys(("haze", "zenith", "nadir"), (0.1, 0.38, 0.6)) | {"stars": 0.0}
_LABEL_HEIGHT, _LABEL_RANGE = 70, 3800


def field_of_view(size: tuple[int, int]) -> Array:
    """The tangents of half the view's width and height."""
    return math.tan(math.radians(FIELD_OF_VIEW / 2)) * np.array(size) / min(size)


class Renderer:
    """Draws into whichever framebuffer is in use."""

    def __init__(self, context: Any, world: World) -> None:
        self._context, self._world = context, world
        self._solids = {style: shaders.solid_program(context, style) for style in shaders.SOLID_STYLES}
        self._sky, self._sprite = shaders.sky_program(context), shaders.sprite_program(context)
        square = context.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], np.float32))
        self._sky_quad, self._sprite_quad = (
            context.vertex_array(program.native, [(square, "2f", "corner")], mode=moderngl.TRIANGLE_STRIP)
            for program in (self._sky, self._sprite)
        )
        self._figure = [self._array("PLAIN", rows) for rows in figure.parts()]
        self._baked: Baked | None = None
        context.gc_mode = "auto"

    def draw(self, shot: Shot, size: tuple[int, int], share: float = 1.0) -> None:
        """Draw the world at a fraction of the way through its last tick."""
        context, baked = self._context, self._world._engine.baked
        if baked is not self._baked:
            self._load(baked)
        ahead = normalized(shot.focus - shot.eye)
        right = normalized(np.cross(ahead, shot.up))
        basis = np.array([right, np.cross(right, ahead), -ahead])
        spread = field_of_view(size)
        depth = float(np.linalg.norm(shot.eye - self._origin)) + self._extent
        near = max(_NEAR / max(1.0, float(spread.max())), float(np.linalg.norm(shot.focus - shot.eye)) / 200)
        projection = np.zeros((4, 4))  # With no far plane.
        projection[0, 0], projection[1, 1], projection[2:, 2], projection[2, 3] = *(1 / spread), -1, -2 * near
        camera = projection @ matrices.affine(basis)
        submerged = self._is_under_water(shot.eye)
        sky = _UNDER_WATER if submerged else _SPACE if self._in_space else _DAY
        lamp = normalized(0.8 * shot.up + 0.45 * right - 0.4 * ahead)  # Over the shoulder: for what has no fixed up.
        sun = lamp if self._in_space else _SUN
        shared = {"camera": camera, "sun": sun, "up": shot.up, "haze": sky["haze"], **self._shadow(shot)}
        shared |= {
            "fog_distance": 4000.0 if submerged else max(24000.0, 1.5 * depth),
            "time": (self._world.tick + share) / 30,
        }
        for program in self._solids.values():
            program.set(**shared)

        context.viewport = (0, 0, *size)
        context.fbo.depth_mask = True
        context.clear(depth=1.0)
        context.enable_only(moderngl.DEPTH_TEST)
        context.depth_func = "<="
        self._draw_scenery(shot, share, blends=False)
        self._draw_figure(shot, share, lamp)
        self._sky.set(rays=basis.T * (*spread, 1), **sky)
        self._sky_quad.render()
        context.enable(moderngl.BLEND)
        context.fbo.depth_mask = False
        self._solids["PLAIN"].set(**shared)
        self._draw_scenery(shot, share, blends=True)
        self._draw_labels(shot, camera, spread)
        context.fbo.depth_mask = True

    def texture(self, image: Image.Image) -> Any:
        return self._context.texture(image.size, 4, image.tobytes())

    def overlay(self, texture: Any, corner: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw a picture over the frame, with its top left at a pixel."""
        reach = np.divide(texture.size, size)
        x, y = 2 * np.divide(corner, size) + reach - 1
        self._context.enable_only(moderngl.BLEND)
        self._draw_sprite(texture, np.array([x, -y, 0, 1]), reach, 1.0)

    def _load(self, baked: Baked) -> None:
        self._baked, self._in_space = baked, scenery.has_curved_gravity(baked)
        self._origin, self._extent = (baked.low + baked.high) / 2, float(np.linalg.norm(baked.high - baked.low))
        self._batches = [
            (look, self._array(look.style, rows)) for look, rows in scenery.batches(baked, self._origin).items()
        ]
        self._textures = {
            look.material: self._upload(look.material) for look, _ in self._batches if look.style == "TEXTURE"
        }
        self._labels = [
            (np.array(label.position), self.texture(lettering.tag(label.text, 36))) for label in baked.content.labels
        ]
        for _, texture in self._labels:
            texture.build_mipmaps()
        self._waters = [(np.linalg.inv(fluid.matrix), fluid.ball) for fluid in baked.geometry.fluids if not fluid.gas]

    def _array(self, style: str, rows: Array) -> Any:
        layout = self._context.buffer(rows), "3f 3f 4f 2f", "position", "normal", "color", "uv"
        return self._context.vertex_array(self._solids[style].native, [layout], skip_errors=True)

    def _upload(self, material: Material) -> Any:
        assert material.texture is not None
        texture = self.texture(Image.fromarray(material.texture))
        texture.build_mipmaps()
        texture.repeat_x, texture.repeat_y = material.repeats
        texture.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR if material.smooth_texels else moderngl.NEAREST
        return texture

    def _is_under_water(self, eye: Array) -> bool:
        return any(
            np.linalg.norm(matrices.apply(to_unit, eye), 2 if ball else np.inf) < 1 for to_unit, ball in self._waters
        )

    def _shadow(self, shot: Shot) -> dict[str, Any]:
        """The shadow is a column along gravity, or along a shadow field, from the character to the first surface."""
        world = self._world
        centre, down = shot.feet + 80 * shot.body[:, 1], -np.array(world.player.up)
        if (
            world._engine.layout.free
            and (cast := world.gravity.at(centre, types="shadow")).source
            and any(cast.direction)
        ):
            down = np.array(cast.direction)
        hit = world.terrain.ray_cast(centre, down, 6000)
        if hit is None:
            return {"shadow": (1.0, 0.0, 0.0)}
        radius = 52 - 20 * min(hit.distance / 900, 1)
        slope = math.tan(math.acos(min(max(-float(np.dot(hit.normal, down)), 0.3), 1)))
        darkness = 0.25 if hit.surface.type == TYPE_IDS["ice"] else 0.45
        shadow = radius, darkness, hit.distance + radius * slope + 30
        return {"shadow": shadow, "shadow_centre": centre - shot.eye, "shadow_axis": down}

    def _placement(self, look: Look, share: float) -> Array:
        if look.mover < 0:
            return matrices.affine(None, self._origin)
        layout = self._world._engine.layout
        before, now = np.array(layout.poses_before[look.mover]), np.array(layout.poses[look.mover])
        change = now - before
        change[1] = (change[1] + 180) % 360 - 180
        return pose_matrix(Pose(*(before + change * share).tolist()))

    def _draw_scenery(self, shot: Shot, share: float, *, blends: bool) -> None:
        for look, array in self._batches:
            if look.blends == blends:
                model = self._placement(look, share)
                model[:3, 3] -= shot.eye
                cutoff = 0.5 if look.material.alpha == "cutout" else -1.0
                self._solids[look.style].set(model=model, lit=float(look.lit), cutoff=cutoff)
                if look.style == "TEXTURE":
                    self._textures[look.material].use()
                array.render()

    def _draw_figure(self, shot: Shot, share: float, lamp: Array) -> None:
        body, program = self._world._body, self._solids["PLAIN"]
        too_near = np.linalg.norm(shot.eye - shot.focus) < 70
        if too_near or body.invulnerable_timer % 4 >= 2:
            return
        stance = matrices.affine(shot.body, shot.feet - shot.eye)
        program.set(lit=1.0, sun=lamp, shadow=(1.0, 0.0, 0.0))
        for part, placement in figure.placements(posture_of(body, share - 1)):
            program.set(model=stance @ placement)
            self._figure[part].render()

    def _draw_labels(self, shot: Shot, camera: Array, spread: Array) -> None:
        placed = [(camera @ (*(position - shot.eye), 1), texture) for position, texture in self._labels]
        for centre, texture in sorted(placed, key=lambda label: -label[0][3]):
            if (opacity := min((centre[3] - 350) / 300, (_LABEL_RANGE - centre[3]) / 700, 1)) > 0:
                reach = np.array(texture.size) * (_LABEL_HEIGHT / 2 / 58) / spread
                self._draw_sprite(texture, centre, reach, opacity)

    def _draw_sprite(self, texture: Any, centre: Array, reach: Array, opacity: float) -> None:
        texture.use()
        self._sprite.set(centre=centre, reach=reach, opacity=opacity)
        self._sprite_quad.render()
