"""Carries out the draw commands that a world's scene graph gives."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import moderngl
import numpy as np

from quarterstep.assets.lights import Light
from quarterstep.assets.mesh import Mesh
from quarterstep.assets.particles import Emitter
from quarterstep.errors import QuarterstepError
from quarterstep.level.baked import Baked
from quarterstep.level.content import Drawing, Label
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.presentation.actors import sight_of
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.decorations import Decorations
from quarterstep.presentation.effects import Effects
from quarterstep.presentation.model_animator import ModelAnimator
from quarterstep.presentation.shadow_receivers import ShadowReceivers
from quarterstep.render import blob_shadows
from quarterstep.render.antialiasing import Antialiasing
from quarterstep.render.billboards import BillboardPainter
from quarterstep.render.lighting import UNDER_WATER, Lighting, point_light_uniforms
from quarterstep.render.meshes import MeshPainter
from quarterstep.render.painters import PAINTERS
from quarterstep.render.painting import Painter, Setting
from quarterstep.render.quality import Governor
from quarterstep.render.see_through import SeeThrough
from quarterstep.render.shaders import as_uniform
from quarterstep.render.shadow_map import ShadowMap
from quarterstep.render.sky import SkyPainter, start_painting
from quarterstep.render.sprites import SpritePainter
from quarterstep.scene.traversal import SCREEN, Draw, Fill, Lens, Pass, Shadow, Sky, look_at, spread_of, traverse
from quarterstep.script.names import Layer
from quarterstep.world.events import Event
from quarterstep.world.frame import Frame

_MESHES = (Mesh, Drawing)
_SOURCES = (Light, Emitter)
_DECALS = (Layer.OPAQUE_DECAL, Layer.TRANSPARENT_DECAL)
_ANY_ORDER = (Layer.OPAQUE, Layer.ALPHA)  # With a depth buffer, the order within these layers makes no difference.
_SKY_DEGREES = 52  # Of a sky behind a scene that has no perspective.
_FOLLOWING_NEAR = 16  # The furthest near plane that stays out of the walls beside the follow camera.
_CLOCK_TICKS = 108_000  # The shaders' clock starts again each hour, since it is only a float32.


class Extra(NamedTuple):
    """A mesh in world space that is drawn with the scene. If it shows `through`, nothing hides it."""

    mesh: Mesh
    through: bool = False


class Renderer:
    """Draws into whichever framebuffer is in use. `effects` may have been following the world."""

    def __init__(self, context: Any, frame: Frame, *, quality: str = "auto", effects: Effects | None = None) -> None:
        context.gc_mode = "auto"
        self._context = context
        self._frame = frame
        self._effects = effects or Effects(frame)
        self._receivers = ShadowReceivers(frame)
        self._models = ModelAnimator(frame)
        self._meshes = MeshPainter(context)
        self._sprites = SpritePainter(context)
        self._sky = SkyPainter(context)
        self._billboards = BillboardPainter(context)
        self._see_through = SeeThrough(context)
        self._governor = Governor(context, quality)
        self._antialiasing: Antialiasing | None = None
        self._baked: Baked | None = None
        self._area = -1

    @property
    def quality(self) -> str:
        """`low`, `medium` or `high`."""
        return self._governor.quality.name

    def set_quality(self, name: str) -> None:
        self._governor = Governor(self._context, name)

    def tick(self, happened: Iterable[Event] = ()) -> None:
        """Follow the world through one tick."""
        self._effects.tick(happened)

    def idle(self) -> None:
        """Let a tick's time pass for what is only seen, while the world stands still."""
        self._effects.pass_time()

    def cut(self) -> None:
        """Forget what was following the world, which has jumped to another moment."""
        self._effects.cut()

    def draw(self, shot: Shot, size: tuple[int, int], share: float = 1.0, *, extras: Sequence[Extra] = ()) -> None:
        """Draw the world at a fraction of the way through its last tick."""
        context, frame, edges = self._context, self._frame, self._governor.quality.edges
        if frame.baked is not self._baked or frame.area != self._area:
            self._enter_area()
        if not self._antialiasing or (self._antialiasing.size, self._antialiasing.edges) != (size, edges):
            self._antialiasing = Antialiasing(context, size, edges)
        self._receivers.next_frame()
        self._models.next_frame(share)
        graph = None if frame.blackout else frame.graph
        sight = sight_of(frame, shot, size, share, self._effects.animator.stance(share), self._receivers, self._models)
        with self._antialiasing.drawing():
            self._draw_passes(traverse(graph, sight) if graph else [], shot, size, share, extras)
        if (fade := frame.fade).opacity:
            context.enable_only(moderngl.BLEND)
            self._sprites.fill((*(part / 255 for part in fade.color), fade.opacity))
        self._governor.count_frame()

    def _enter_area(self) -> None:
        self._baked = self._frame.baked
        self._area = self._frame.area
        self._lighting = Lighting(self._frame)
        self._decorations = Decorations(self._frame)
        start_painting(self._lighting.climate)
        self._painters: dict[type, Painter] = {}
        self._shadow_map: ShadowMap | None = None
        self._governor.start_afresh()
        self._effects.keep_up()
        self._meshes.enter(self._baked)
        self._see_through.cut()
        self._sky.forget()
        self._sprites.forget()

    def _draw_passes(
        self, passes: list[Pass], shot: Shot, size: tuple[int, int], share: float, extras: Sequence[Extra]
    ) -> None:
        context = self._context
        context.viewport, context.fbo.depth_mask = (0, 0, *size), True
        context.clear(0, 0, 0, depth=1.0)
        scene = next((each for each in passes if each.depth_buffer and each.lens.spread), None)
        # A sky that is drawn through a flat lens of its own is still the one that the scene's camera would see.
        sky_lens = scene.lens if scene else _sky_lens(shot, size)
        under_water = self._lighting.is_under_water(sky_lens.eye)
        sources = self._decorations.draws() + [draw for each in passes for draw in _take_sources(each)]
        emitters = [(draw.what, draw.matrix) for draw in sources if type(draw.what) is Emitter]
        self._effects.emitters.run(emitters, shot.focus, share)
        lights = [draw for draw in sources if type(draw.what) is Light]
        if scene:
            self._see_through.take(scene, shot, self._frame.tick + share)
        for each in passes:
            setting = self._setting(each, shot, share, under_water, lights)
            context.viewport = tuple(round(part * size[axis % 2]) for axis, part in enumerate(each.lens.viewport))
            paint = functools.partial(self._paint_runs, setting, each.lens if each.lens.spread else sky_lens)
            paint(each.draws)
            if each is scene:
                self._see_through.draw(setting, paint)
                self._draw_over(setting, share, extras)
        self._set_state(Layer.OPAQUE, True)
        context.viewport = 0, 0, *size

    def _paint_runs(self, setting: Setting, sky_lens: Lens, draws: list[Draw]) -> None:
        for kind, run in _runs(draws, setting.depth_buffer):
            self._set_state(run[0].layer, setting.depth_buffer, blends=kind in (Shadow, Fill))
            self._paint(kind, run, setting, sky_lens)

    def _setting(self, each: Pass, shot: Shot, share: float, under_water: bool, lights: list[Draw]) -> Setting:
        lens, time = each.lens, (self._frame.tick % _CLOCK_TICKS + share) / 30
        camera = _projection(lens, float(np.linalg.norm(shot.focus - shot.eye))) @ matrices.affine(lens.basis)
        uniforms = self._lighting.uniforms(lens, shot, under_water=under_water) | blob_shadows.column(
            each.draws, lens.eye
        )
        uniforms |= point_light_uniforms(lights, lens, shot.focus, self._governor.quality.lights, time)
        if shadow_map := self._shadow_map_of(each):
            uniforms |= shadow_map.uniforms(lens, shot.focus)
        uniforms = {name: as_uniform(value) for name, value in (uniforms | {"camera": camera, "time": time}).items()}
        fine_grain = self._governor.quality.fine_grain * min((draw.what.reach for draw in lights), default=0)
        return Setting(lens, camera, each.depth_buffer, time, under_water, uniforms, fine_grain)

    def _shadow_map_of(self, each: Pass) -> ShadowMap | None:
        side = self._governor.quality.shadow_map_side
        if not (side and self._lighting.casts_shadows and each.depth_buffer):
            return None
        if not self._shadow_map or self._shadow_map.side != side:
            drawings = (what for _, _, what in each.draws if isinstance(what, Drawing) and not what.blends)
            fixed = next((what for what in drawings if all(piece.position is None for piece in what.pieces)), None)
            self._shadow_map = (
                ShadowMap(self._context, self._meshes, fixed, self._lighting.sun, side) if fixed else None
            )
        return self._shadow_map

    def _set_state(self, layer: int, depth_buffer: bool, *, blends: bool = False) -> None:
        context, blends = self._context, blends or layer >= Layer.TRANSPARENT
        context.enable_only((moderngl.DEPTH_TEST if depth_buffer else 0) | (moderngl.BLEND if blends else 0))
        context.fbo.depth_mask = depth_buffer and not blends
        context.polygon_offset = (-1, -2) if layer in _DECALS else (0, 0)
        context.depth_func, context.blend_func = "<=", moderngl.DEFAULT_BLENDING
        context.front_face, context.cull_face = "ccw", "back"

    def _paint(self, kind: type, draws: list[Draw], setting: Setting, sky_lens: Lens) -> None:
        layer, to_eye = draws[0].layer, matrices.affine(None, -setting.lens.eye)
        if kind is Mesh:
            shading = self._governor.quality.shading if "shadow_map" in setting.uniforms else ""
            self._meshes.paint(draws, setting, shading, in_order=not setting.depth_buffer or layer not in _ANY_ORDER)
        elif kind is Shadow:
            if (blots := blob_shadows.blots(draws, setting.lens.eye)) is not None:
                self._billboards.paint(setting.camera, blots)
        elif kind is Sky:
            climate = UNDER_WATER if setting.under_water else self._lighting.climate
            self._sky.paint(climate, sky_lens, depth_buffer=setting.depth_buffer)
        elif kind is Fill:
            for draw in draws:
                self._sprites.fill(draw.what.color)
        elif kind is Label:
            for draw in draws:
                self._sprites.label(draw.what.text, setting.camera @ to_eye @ draw.matrix)
        elif kind in PAINTERS:
            if kind not in self._painters:
                self._painters[kind] = PAINTERS[kind](self._context)
            models = to_eye @ np.array([draw.matrix for draw in draws])
            self._painters[kind].paint([*zip((draw.what for draw in draws), models, strict=True)], layer, setting)
        else:
            raise QuarterstepError(f"{draws[0].what!r:.60} cannot be drawn", hint="a display list must be a Mesh")

    def _draw_over(self, setting: Setting, share: float, extras: Sequence[Extra]) -> None:
        """What is in the scene but not in its graph."""
        if (particles := self._effects.particles.vertices(setting.lens, share)) is not None:
            self._set_state(Layer.TRANSPARENT, True)
            self._billboards.paint(setting.camera, particles)
        for mesh, through in extras:
            self._set_state(Layer.TRANSPARENT_DECAL, not through)
            draws = [Draw(Layer.TRANSPARENT_DECAL, np.eye(4), mesh)]
            self._meshes.paint(draws, setting._replace(depth_buffer=not through), "", in_order=True)


def _sky_lens(shot: Shot, size: tuple[int, int]) -> Lens:
    return Lens(spread=spread_of(_SKY_DEGREES, *size), eye=shot.eye, basis=look_at(shot.eye, shot.focus, shot.up))


def _take_sources(each: Pass) -> list[Draw]:
    """Take the lights and the emitters out of a pass. They are in its first layer."""
    first = list(itertools.takewhile(lambda draw: draw.layer == Layer.FORCE, each.draws))
    each.draws[: len(first)] = [draw for draw in first if type(draw.what) not in _SOURCES]
    return [draw for draw in first if type(draw.what) in _SOURCES]


def _kind(draw: Draw) -> type:
    """The type by which its painter is chosen."""
    return Mesh if isinstance(draw.what, _MESHES) else type(draw.what)


def _runs(all_draws: list[Draw], depth_buffer: bool) -> Iterator[tuple[type, list[Draw]]]:
    """A pass's draws, in runs of one layer and kind.

    With a depth buffer the sky can wait for the solid layers, and is then drawn only where it shows.
    """
    skies: list[Draw] = []
    for layer, draws in itertools.groupby(all_draws, attrgetter("layer")):
        if skies and layer > Layer.ALPHA:
            yield Sky, skies
            skies = []
        if depth_buffer and layer in _ANY_ORDER:
            kinds = defaultdict(list)
            for draw in draws:
                kinds[_kind(draw)].append(draw)
            yield from sorted(kinds.items(), key=lambda item: item[0] is Shadow)
            continue
        for kind, run in itertools.groupby(draws, _kind):
            if kind is Sky and depth_buffer:
                skies += run
            else:
                yield kind, list(run)
    if skies:
        yield Sky, skies


def _projection(lens: Lens, distance: float) -> Array:
    if lens.spread is None:
        return matrices.affine(np.diag([2 / (SCREEN[0] * lens.zoom), 2 / (SCREEN[1] * lens.zoom), -1e-4]), (-1, -1, 0))
    # A wide window, or a distant view, moves the near plane to keep it out of walls and the depth buffer precise.
    near = min(lens.near, _FOLLOWING_NEAR) if lens.follows else lens.near
    near = max(near / max(1.0, *lens.spread), distance / 200, 1e-3)
    far = max(lens.far, 2 * near)
    projection = np.diag([1 / lens.spread[0], 1 / lens.spread[1], (far + near) / (near - far), 0])
    projection[3, 2], projection[2, 3] = -1, 2 * far * near / (near - far)
    return projection
