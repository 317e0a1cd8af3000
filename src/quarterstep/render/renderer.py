"""Carries out the draw commands that a world's scene graph gives."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image

from quarterstep.assets.mesh import Material, Mesh
from quarterstep.level.baked import Baked
from quarterstep.level.content import Label
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.render import lettering, scenery, shaders
from quarterstep.render.cast import sight_of
from quarterstep.render.painters import PAINTERS
from quarterstep.render.painting import Painter, Setting
from quarterstep.render.quality import resolved
from quarterstep.scene.traversal import SCREEN, Draw, Fill, Lens, Pass, Shadow, Sky, look_at, traverse
from quarterstep.script.names import Layer
from quarterstep.world.events import Event
from quarterstep.world.view import Shot
from quarterstep.world.world import World

_SUN = normalized((-0.36, 0.72, -0.58))
_DAY = {"haze": (0.8, 0.89, 0.97), "zenith": (0.3, 0.56, 0.92), "nadir": (0.5, 0.66, 0.86), "stars": 0.0}
_SPACE = {"haze": (0.17, 0.14, 0.36), "zenith": (0.03, 0.04, 0.14), "nadir": (0.04, 0.09, 0.2), "stars": 1.0}
_UNDER_WATER = dict.fromkeys(("haze", "zenith", "nadir"), (0.1, 0.38, 0.6)) | {"stars": 0.0}
_LABEL_UNITS = 1.2  # For each pixel of its picture.
_DECALS = (Layer.OPAQUE_DECAL, Layer.TRANSPARENT_DECAL)
_NO_SHADOW = (1.0, 0.0, 0.0)
_MOST_LISTS = 4096  # Beyond this, display lists that have not been drawn in the last frame are let go.


class Extra(NamedTuple):
    """A mesh in world space that is drawn with the scene. If it shows `through`, nothing hides it."""

    mesh: Mesh
    through: bool = False


class Renderer:
    """Draws into whichever framebuffer is in use."""

    def __init__(self, context: Any, world: World, *, quality: str = "auto") -> None:
        self._context, self._world, self.quality = context, world, resolved(context, quality)
        self._painters: dict[type, Painter] = {}
        self._solids = {style: shaders.solid_program(context, style) for style in shaders.SOLID_STYLES}
        self._sky, self._sprite, self._blot = (
            make(context) for make in (shaders.sky_program, shaders.sprite_program, shaders.blot_program)
        )
        square = context.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], np.float32))
        self._sky_quad, self._sprite_quad, self._blot_quad = (
            context.vertex_array(program.native, [(square, "2f", "corner")], mode=moderngl.TRIANGLE_STRIP)
            for program in (self._sky, self._sprite, self._blot)
        )
        self._baked: Baked | None = None
        self._uploaded: dict[Any, Any] = {}
        context.gc_mode = "auto"

    def set_quality(self, name: str) -> None:
        self.quality = resolved(self._context, name)

    def tick(self, happened: Iterable[Event] = ()) -> None:
        """Follow the world through one tick."""

    def cut(self) -> None:
        """Forget what was following the world, which has jumped to another moment."""

    def draw(self, shot: Shot, size: tuple[int, int], share: float = 1.0, *, extras: Sequence[Extra] = ()) -> None:
        """Draw the world at a fraction of the way through its last tick."""
        context, director = self._context, self._world._director
        if self._world._engine.baked is not self._baked:
            self._baked, self._uploaded, self._painters = self._world._engine.baked, {}, {}
        graph = None if director.screen["blackout"] else director.area.graph
        passes = traverse(graph, sight_of(self._world, shot, size, share)) if graph else []
        context.viewport, context.fbo.depth_mask = (0, 0, *size), True
        context.clear(0, 0, 0, depth=1.0)
        context.depth_func = "<="
        for each in passes:
            self._draw_pass(each, shot, size, share)
        for lens in [each.lens for each in passes if each.depth_buffer and each.lens.spread][:1]:
            for mesh, through in extras:
                self._draw_pass(Pass(lens, not through, [Draw(Layer.TRANSPARENT, np.eye(4), mesh)]), shot, size, share)
        context.viewport, context.fbo.depth_mask, context.polygon_offset = (0, 0, *size), True, (0, 0)
        if (fade := director.warps.fade).opacity:
            context.enable_only(moderngl.BLEND)
            self._fill((*(part / 255 for part in fade.color), fade.opacity))
        if len(self._uploaded) > _MOST_LISTS:
            drawn = {id(draw.what) for each in passes for draw in each.draws}
            self._uploaded = {key: value for key, value in self._uploaded.items() if key in drawn}

    def texture(self, image: Image.Image) -> Any:
        return self._context.texture(image.size, 4, image.tobytes())

    def overlay(self, texture: Any, corner: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw a picture over the frame, with its top left at a pixel."""
        reach = np.divide(texture.size, size)
        x, y = 2 * np.divide(corner, size) + reach - 1
        self._context.enable_only(moderngl.BLEND)
        self._draw_sprite(texture, matrices.affine(np.diag([*reach, 1]), (x, -y, 0)))

    def _draw_pass(self, each: Pass, shot: Shot, size: tuple[int, int], share: float) -> None:
        context, lens = self._context, each.lens
        context.viewport = tuple(round(part * size[axis % 2]) for axis, part in enumerate(lens.viewport))
        camera = _projection(lens, float(np.linalg.norm(shot.focus - shot.eye))) @ matrices.affine(lens.basis)
        sky, shared = self._atmosphere(lens, shot)
        shared |= {"camera": camera, "time": (self._world.tick + share) / 30, **_column(each, lens)}
        for program in self._solids.values():
            program.set(**shared)
        # With a depth buffer the sky can wait for the solid layers, and is then drawn only where it shows.
        late = {id(draw) for draw in each.draws if each.depth_buffer and isinstance(draw.what, Sky)}
        setting = Setting(lens, camera, each.depth_buffer, shared["time"], sky is _UNDER_WATER, shared)
        ordered = sorted(each.draws, key=lambda draw: Layer.ALPHA + 0.5 if id(draw) in late else draw.layer)
        for (layer, kind), run in itertools.groupby(ordered, lambda draw: (draw.layer, type(draw.what))):
            blends = layer >= Layer.TRANSPARENT or kind in (Shadow, Fill)
            context.enable_only(moderngl.DEPTH_TEST * each.depth_buffer | moderngl.BLEND * blends)
            context.fbo.depth_mask = each.depth_buffer and not blends
            context.polygon_offset = (-1, -2) if layer in _DECALS else (0, 0)
            context.depth_func, context.blend_func = "<=", moderngl.DEFAULT_BLENDING
            if kind in PAINTERS:
                if kind not in self._painters:
                    self._painters[kind] = PAINTERS[kind](context)
                to_eye = matrices.affine(None, -lens.eye)
                self._painters[kind].paint([(draw.what, to_eye @ draw.matrix) for draw in run], layer, setting)
            else:
                self._draw_run(run, setting, sky, shot)

    def _draw_run(self, run: Iterable[Draw], setting: Setting, sky: dict[str, Any], shot: Shot) -> None:
        lens, camera, shared = setting.lens, setting.camera, setting.uniforms
        for draw in run:
            what = draw.what
            model = draw.matrix.copy()
            model[:3, 3] -= lens.eye
            if isinstance(what, Sky):
                basis = lens.basis if lens.spread else look_at(shot.eye, shot.focus, shot.up)
                self._sky.set(rays=basis.T * (*(lens.spread or (0.8, 0.5)), 1), **sky)
                self._sky_quad.render()
            elif isinstance(what, Fill):
                self._fill(what.color)
            elif isinstance(what, Shadow):
                self._draw_shadow(what, draw.matrix, camera, lens)
            elif isinstance(what, Label):
                texture = self._upload(what)
                self._draw_sprite(texture, camera @ model * (*np.multiply(texture.size, _LABEL_UNITS / 2), 1, 1))
            else:
                self._draw_list(draw, model, shared)

    def _atmosphere(self, lens: Lens, shot: Shot) -> tuple[dict[str, Any], dict[str, Any]]:
        """The sky's colours, and the light and fog."""
        baked = self._world._engine.baked
        waters = (fluid for fluid in baked.geometry.fluids if not fluid.gas)
        under = any(
            np.linalg.norm(np.linalg.solve(f.matrix, (*lens.eye, 1))[:3], 2 if f.ball else np.inf) < 1 for f in waters
        )
        in_space = scenery.has_curved_gravity(baked) or bool(self._world._body.pull.curved and not baked.content.pieces)
        sky = _UNDER_WATER if under else _SPACE if in_space else _DAY
        depth = float(np.linalg.norm(lens.eye - (baked.low + baked.high) / 2) + np.linalg.norm(baked.high - baked.low))
        lamp = normalized(0.8 * shot.up + 0.45 * lens.basis[0] + 0.4 * lens.basis[2])  # For what has no fixed up.
        light = {"sun": lamp if in_space else _SUN, "lamp": lamp, "up": shot.up, "haze": sky["haze"]}
        return sky, light | {"submerged": float(under), "fog_distance": 4000.0 if under else max(24000.0, 1.5 * depth)}

    def _upload(self, what: Any) -> Any:
        """A label's texture, or a display list's origin and batches."""
        if id(what) not in self._uploaded:
            if isinstance(what, Label):
                made = self.texture(lettering.tag(what.text, 36))
                made.build_mipmaps()
            else:
                origin, batches = scenery.batches(self._world._engine.baked, what)
                made = (
                    origin,
                    [
                        (look, self._array(look.style, rows), self._image(look.material))
                        for look, rows in batches.items()
                    ],
                )
            self._uploaded[id(what)] = what, made
        return self._uploaded[id(what)][1]

    def _array(self, style: str, rows: Array) -> Any:
        layout = self._context.buffer(rows), "3f 3f 4f 2f", "position", "normal", "color", "uv"
        return self._context.vertex_array(self._solids[style].native, [layout], skip_errors=True)

    def _image(self, material: Material) -> Any:
        if material.texture is None:
            return None
        texture = self.texture(Image.fromarray(material.texture))
        texture.build_mipmaps()
        texture.repeat_x, texture.repeat_y = material.repeats
        texture.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR if material.smooth_texels else moderngl.NEAREST
        return texture

    def _draw_list(self, draw: Draw, model: Array, shared: dict[str, Any]) -> None:
        origin, batches = self._upload(draw.what)
        model[:3, 3] += model[:3, :3] @ origin
        for look, array, image in batches:
            cutoff = 0.5 if look.material.alpha == "cutout" or draw.layer == Layer.ALPHA else -1.0
            # Small things are lit from over the shoulder and take no shadow, so that they always read well.
            light = (
                {"sun": shared["lamp"], "shadow": _NO_SHADOW}
                if look.small
                else {"sun": shared["sun"], "shadow": shared["shadow"]}
            )
            self._solids[look.style].set(model=model, lit=float(look.lit), cutoff=cutoff, **light)
            if image:
                image.use()
            array.render()

    def _draw_shadow(self, shadow: Shadow, pose: Array, camera: Array, lens: Lens) -> None:
        ground = shadow.ground
        if shadow.form != "column":
            across = normalized(np.cross(ground.normal, pose[:3, 2] + 1e-6))
            axes = np.transpose([across, np.cross(across, ground.normal), ground.normal]) * shadow.radius
            placement = camera @ matrices.affine(axes, ground.point + 2 * ground.normal - lens.eye)
            self._blot.set(
                placement=placement, color=(0, 0, 0, _darkness(shadow)), roundness=float(shadow.form == "circle")
            )
            self._blot_quad.render()

    def _fill(self, color: tuple[float, ...]) -> None:
        self._blot.set(placement=matrices.affine(None, (0, 0, 1)), color=color, roundness=0.0)
        self._blot_quad.render()

    def _draw_sprite(self, texture: Any, placement: Array) -> None:
        texture.use()
        self._sprite.set(placement=placement)
        self._sprite_quad.render()


def _darkness(shadow: Shadow) -> float:
    return shadow.darkness * (0.55 if shadow.ground.kind == "ice" else 1)


def _column(each: Pass, lens: Lens) -> dict[str, Any]:
    """The player's shadow darkens a column of whatever is drawn, from the character to just past the first surface."""
    for _, _, shadow in each.draws:
        if isinstance(shadow, Shadow) and shadow.form == "column":
            ground, drop = shadow.ground, float(np.linalg.norm(shadow.ground.point - shadow.centre))
            radius = shadow.radius * (1 - 0.4 * min(drop / 900, 1))
            slope = math.tan(math.acos(min(max(-float(ground.normal @ ground.down), 0.3), 1)))
            extent = radius, _darkness(shadow), 40 + drop + radius * slope + 30
            return {
                "shadow": extent,
                "shadow_centre": shadow.centre - 40 * ground.down - lens.eye,
                "shadow_axis": ground.down,
            }
    return {"shadow": _NO_SHADOW}


def _projection(lens: Lens, distance: float) -> Array:
    if lens.spread is None:
        return matrices.affine(np.diag([2 / (SCREEN[0] * lens.zoom), 2 / (SCREEN[1] * lens.zoom), -1e-4]), (-1, -1, 0))
    # A wide window, or a distant view, moves the near plane to keep it out of walls and the depth buffer precise.
    near = max(lens.near / max(1.0, *lens.spread), distance / 200, 1e-3)
    far = max(lens.far, 2 * near)
    projection = np.diag([1 / lens.spread[0], 1 / lens.spread[1], (far + near) / (near - far), 0])
    projection[3, 2], projection[2, 3] = -1, 2 * far * near / (near - far)
    return projection
