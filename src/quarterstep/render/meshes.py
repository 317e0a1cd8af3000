"""Draws meshes: all the instances of each in one call."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.level.baked import Baked
from quarterstep.level.content import Drawing
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.render import mesh_shaders, mesh_vertices
from quarterstep.render.materials import Textures
from quarterstep.render.painting import Setting
from quarterstep.render.shaders import ShaderProgram
from quarterstep.render.vertex_buffers import VertexBuffer, view_planes
from quarterstep.scene.traversal import Draw
from quarterstep.script.names import Layer

_INSTANCE_BYTES = 48
_UNSHADED = ("LAVA", "WATER")


class _Upload(NamedTuple):
    origin: Array | None  # The matrix that puts its vertices in place, if they need one.
    instances: Any
    batches: list[VertexBuffer]
    has_chunks: bool


class MeshPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._textures = Textures(context)
        self._programs: dict[str, ShaderProgram] = {}
        self._settings: dict[ShaderProgram, Setting] = {}  # What each program was last given.
        self._uploads: WeakKeyDictionary[Mesh | Drawing, _Upload] = WeakKeyDictionary()

    def enter(self, baked: Baked) -> None:
        """Let go of the last area's vertices."""
        self._baked = baked
        self._uploads.clear()

    def paint(self, draws: Sequence[Draw], setting: Setting, shading: str, *, in_order: bool) -> None:
        """`shading` is the variant that takes the sun's shadows, or nothing."""
        groups = _runs(draws) if in_order else _instances(draws)
        models = np.array([matrix for _, placed in groups for matrix in placed])
        models[:, :3, 3] -= setting.lens.eye
        layer, rows = draws[0].layer, models[:, :3].astype(np.float32)
        state = moderngl.DEPTH_TEST * setting.depth_buffer | moderngl.BLEND * (layer >= Layer.TRANSPARENT)
        has_holes = layer == Layer.ALPHA
        programs: dict[tuple[object, ...], ShaderProgram] = {}  # By all that a variant takes from a batch.
        scales = np.abs(rows[:, :, :3]).max(axis=(1, 2)).tolist() if setting.has_lights else None
        first, culling = 0, False
        for what, placed in groups:
            upload, count = self._uploads.get(what) or self._upload(what), len(placed)
            own = slice(first, first := first + count)
            if upload.origin is not None:
                models[own] = models[own] @ upload.origin
                rows[own] = models[own, :3]
            if upload.instances.size != count * _INSTANCE_BYTES:
                upload.instances.orphan(count * _INSTANCE_BYTES)
            upload.instances.write(rows[own])
            planes = view_planes(setting.camera @ models[own.start]) if count == 1 and upload.has_chunks else None
            for batch in upload.batches:
                look, material = batch.look, batch.material
                if culling != look.closed:
                    culling = look.closed
                    self._context.enable_only(state | moderngl.CULL_FACE * culling)
                lighting = setting.lighting(batch.grain * max(scales[own])) if scales else ""
                key = look.style, material.options, look.material.alpha, look.small, lighting
                if not (program := programs.get(key)):
                    program = programs[key] = self._program(_variant(batch, layer, shading) + lighting, setting)
                if has_holes:
                    program.set(cutoff=look.material.cutoff)
                material.use(program)
                batch.draw(program, count, planes)

    def bounds(self, drawing: Drawing) -> Array | None:
        """The lowest and highest corners of the box round it."""
        upload = self._uploads.get(drawing) or self._upload(drawing)
        if not upload.batches:
            return None
        corners = np.concatenate([ends for batch in upload.batches for ends in (batch.lows, batch.highs)])
        shift = 0 if upload.origin is None else upload.origin[:3, 3]
        return np.array([corners.min(axis=0), corners.max(axis=0)], float) + shift

    def cast(self, drawing: Drawing, centre: Array, camera: Array) -> None:
        """Draw only its depth, through a camera that takes offsets from `centre`."""
        if "CASTER" not in self._programs:
            self._programs["CASTER"] = ShaderProgram(
                self._context, mesh_shaders.CASTER_VERTEX, mesh_shaders.CASTER_FRAGMENT
            )
        upload, program = self._uploads[drawing], self._programs["CASTER"]
        model = matrices.affine(None, -centre) @ (np.eye(4) if upload.origin is None else upload.origin)
        program.set(camera=camera)
        upload.instances.write(model[:3].astype(np.float32))
        for batch in upload.batches:
            if batch.look.material.alpha != "cutout":
                batch.draw(program, 1, view_planes(camera @ model))

    def _upload(self, what: Mesh | Drawing) -> _Upload:
        origin, found = mesh_vertices.batches(self._baked, what)
        instances = self._context.buffer(reserve=_INSTANCE_BYTES, dynamic=True)
        batches = [VertexBuffer(self._context, self._textures, *batch, instances) for batch in found.items()]
        if not any(look.blends for look in found):  # Chequers are mostly floors, which hide much else.
            batches.sort(key=lambda batch: (batch.look.style != "GRID", batch.look.style == "LAVA"))
        shift = matrices.affine(None, origin) if origin.any() else None
        self._uploads[what] = made = _Upload(shift, instances, batches, any(batch.has_chunks for batch in batches))
        return made

    def _program(self, variant: str, setting: Setting) -> ShaderProgram:
        if not (program := self._programs.get(variant)):
            program = ShaderProgram(self._context, mesh_shaders.VERTEX, mesh_shaders.FRAGMENT, variant)
            self._programs[variant] = program
        if self._settings.get(program) is not setting:
            self._settings[program] = setting
            program.set(**setting.uniforms)
        return program


def _variant(batch: VertexBuffer, layer: int, shading: str) -> str:
    look = batch.look
    words = look.style + batch.material.options
    if look.style == "TEXTURE" and layer == Layer.ALPHA and look.material.alpha != "cutout":
        words += " CUTOUT"
    return f"{words} SMALL" if look.small else words if look.style in _UNSHADED else f"{words} {shading}"


def _runs(draws: Iterable[Draw]) -> list[tuple[Any, list[Array]]]:
    return [(what, [draw.matrix for draw in run]) for what, run in itertools.groupby(draws, lambda draw: draw.what)]


def _instances(draws: Iterable[Draw]) -> list[tuple[Any, list[Array]]]:
    groups = defaultdict(list)
    for _, matrix, what in draws:
        groups[what].append(matrix)
    return list(groups.items())
