"""Draws the display lists of levels that were read from C source."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import moderngl
import numpy as np

from quarterstep.assets.display_list import Blending, Coordinate, Paint, Painted, PaintedTriangles, Picture, Scroll
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.render import shaders
from quarterstep.render.combiner import Recipe
from quarterstep.render.painting import Setting

_TICKS_A_SECOND = 30


class _Stage:
    """A program, and what its uniforms now hold."""

    def __init__(self, context: Any, recipe: Recipe, style: str) -> None:
        self.program = shaders.ShaderProgram(context, *recipe.sources(), style)
        self.members = {name: self.program.native[name] for name in self.program.native}
        self.held: dict[str, bytes] = {}
        self.setting: Setting | None = None
        for unit in (0, 1):
            self.program.set(**{f"image{unit}": unit})

    def write(self, values: Sequence[tuple[str, bytes]]) -> None:
        for name, data in values:
            if self.held.get(name) != data and (member := self.members.get(name)):
                member.write(data[: 4 * member.array_length * member.dimension])
                self.held[name] = data


class _Ready(NamedTuple):
    stage: _Stage
    array: Any
    textures: list[tuple[int, Any]]
    uniforms: list[tuple[str, bytes]]
    state: tuple[Blending, str]
    scrolling: Paint | None  # Its paint, if any of that scrolls.


class ListPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        # Slow to make, so they outlast areas.
        self._stages: dict[tuple[Recipe, str], _Stage] = vars(context).setdefault("stages", {})
        self._ready: dict[tuple[Painted, str], list[_Ready]] = {}
        self._textures: dict[Picture, Any] = {}

    def paint(self, draws: Sequence[tuple[Painted, Array]], layer: int, setting: Setting) -> None:
        models = np.array([model for _, model in draws])
        placings = np.ascontiguousarray(models.transpose(0, 2, 1), np.float32)
        turns = np.ascontiguousarray((setting.lens.basis @ models[:, :3, :3]).transpose(0, 2, 1), np.float32)
        state, style = None, " POINT_LIGHTS" if setting.has_lights else ""
        for index in _in_sight([painted for painted, _ in draws], models, setting):
            painted = draws[index][0]
            if (painted, style) not in self._ready:
                self._ready[painted, style] = [self._prepare(batch, style) for batch in painted.batches]
            pose = ("model", placings[index].tobytes()), ("turn", turns[index].tobytes())
            for stage, array, textures, uniforms, wanted, scrolling in self._ready[painted, style]:
                if stage.setting is not setting:
                    stage.setting = setting
                    stage.program.set(**setting.uniforms | {"fog_depths": _fog_depths(setting)})
                    stage.held.clear()
                if wanted != state:
                    self._apply(*(state := wanted), setting.depth_buffer)
                stage.write(pose)
                stage.write(uniforms)
                if scrolling:
                    stage.write(_as_bytes(_scrolled(scrolling, setting.time * _TICKS_A_SECOND), stage))
                for unit, texture in textures:
                    texture.use(unit)
                array.render()

    def _apply(self, blending: Blending, culls: str, depth_buffer: bool) -> None:
        context = self._context
        tests = moderngl.DEPTH_TEST if depth_buffer and blending.tests_depth else 0
        blends = moderngl.BLEND if blending.translucent else 0
        context.enable_only(tests | blends | (moderngl.CULL_FACE if culls else 0))
        context.cull_face = culls or "back"
        context.fbo.depth_mask = depth_buffer and blending.writes_depth
        context.polygon_offset = (-1, -2) if blending.decal else (0, 0)

    def _prepare(self, batch: PaintedTriangles, style: str) -> _Ready:
        paint, recipe = batch.paint, Recipe.of(batch.paint)
        if (recipe, style) not in self._stages:
            self._stages[recipe, style] = _Stage(self._context, recipe, style)
        stage = self._stages[recipe, style]
        tint = ["tint"] if paint.tinted else []
        layout = self._context.buffer(batch.vertices), "3f 2f 4f" + " 3f" * len(tint), "position", "st", "color", *tint
        array = self._context.vertex_array(stage.program.native, [layout], skip_errors=True)
        textures = [(unit, self._texture(sampler.picture)) for unit, sampler in enumerate(paint.samplers) if sampler]
        scrolls = paint.scrolls or any(sampler.scrolls for sampler in paint.samplers if sampler)
        state = paint.blending, paint.culls
        return _Ready(stage, array, textures, _as_bytes(_uniforms(paint), stage), state, paint if scrolls else None)

    def _texture(self, picture: Picture) -> Any:
        if picture not in self._textures:
            texture = self._context.texture(picture.pixels.shape[1::-1], 4, np.ascontiguousarray(picture.pixels))
            texture.build_mipmaps()
            texture.repeat_x, texture.repeat_y = picture.repeats
            texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.NEAREST if picture.nearest else moderngl.LINEAR
            self._textures[picture] = texture
        return self._textures[picture]


def _as_bytes(values: dict[str, Any], stage: _Stage) -> list[tuple[str, bytes]]:
    return [(name, np.array(value, np.float32).tobytes()) for name, value in values.items() if name in stage.members]


def _offsets(scrolls: tuple[Scroll, ...], ticks: float) -> list[float]:
    """For each `Coordinate`."""
    offsets = [0.0] * len(Coordinate)
    for scroll in scrolls:
        offsets[scroll.coordinate] += scroll.offset(ticks)
    return offsets


def _scrolled(paint: Paint, ticks: float) -> dict[str, Any]:
    """The uniforms that change with time."""
    values: dict[str, Any] = {"shift": _offsets(paint.scrolls, ticks)[:3]}
    for unit, sampler in enumerate(paint.samplers):
        if sampler:
            values[f"mapping{unit}"] = np.add(sampler.mapping, (0, 0, *_offsets(sampler.scrolls, ticks)[3:]))
    return values


def _uniforms(paint: Paint) -> dict[str, Any]:
    values: dict[str, Any] = {"environment": paint.environment, "primitive": paint.primitive, "detail": paint.detail}
    values |= _scrolled(paint, 0)
    if paint.lights:
        values["light_colors"] = [light.color for light in paint.lights]
        values["light_ways"] = normalized(np.array([light.direction for light in paint.lights], float))
    if paint.fog:
        values |= {"fog_color": paint.fog.color, "fog_line": paint.fog[1:]}
    return values


def _fog_depths(setting: Setting) -> tuple[float, float]:
    """Fog is by z/w between the planes that the level asked for, whatever planes the depth buffer uses."""
    near, far = max(setting.lens.near, 1), max(setting.lens.far, setting.lens.near + 2)
    return (far + near) / (far - near), 2 * far * near / (far - near)


def _in_sight(lists: list[Painted], models: Array, setting: Setting) -> list[int]:
    """The numbers of the lists whose bounding balls are in front of the camera and between its sides."""
    if not (spread := setting.lens.spread):
        return list(range(len(lists)))
    centres = np.einsum("nij,nj->ni", models[:, :3, :3], [painted.centre for painted in lists]) + models[:, :3, 3]
    radii = np.linalg.norm(models[:, :3, :3], axis=1).max(axis=1) * [painted.radius for painted in lists]
    x, y, back = (centres @ setting.lens.basis.T).T
    beside = [
        (np.abs(side) + tangent * back) / math.hypot(1, tangent) for side, tangent in zip((x, y), spread, strict=True)
    ]
    return np.flatnonzero(np.maximum(*beside) <= radii).tolist()
