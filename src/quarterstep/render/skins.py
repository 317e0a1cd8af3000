"""Draws rigs. The graphics card blends each vertex's bones, which it reads from a texture."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from quarterstep.assets.patch import Material
from quarterstep.assets.rig import PosedRig, Rig, Skin, points_of
from quarterstep.numeric.records import Array
from quarterstep.render import mesh_shaders
from quarterstep.render.materials import Textures, UploadedMaterial
from quarterstep.render.mesh_shaders import BONES_A_ROW
from quarterstep.render.mesh_vertices import shading_normals, vertices_of
from quarterstep.render.painting import Setting
from quarterstep.render.shaders import ShaderProgram
from quarterstep.render.vertex_buffers import grain_of, indexed
from quarterstep.script.names import Layer

_UNIT = 6  # Of texture.
_BARE = Material((0.85, 0.85, 0.85, 1))
_SOLID_ALPHA = 0.95  # What is at least this opaque hides what is behind it.


class _MaterialGroup(NamedTuple):
    blends: bool
    one_sided: bool
    style: str
    grain: float  # In the pose in which it was first drawn.
    material: UploadedMaterial
    content: list[tuple[Any, ...]]
    indices: Any
    arrays: dict[ShaderProgram, Any]


class SkinPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._textures = Textures(context)
        self._programs: dict[str, ShaderProgram] = {}
        self._uploads: WeakKeyDictionary[Rig, list[_MaterialGroup]] = WeakKeyDictionary()
        self._table: Any = None  # The bones of all the rigs that are being drawn.

    def paint(self, draws: Sequence[tuple[PosedRig, Array]], layer: int, setting: Setting) -> None:
        blends = layer >= Layer.TRANSPARENT
        if not (draws := [(posed, model) for posed, model in draws if posed.rig.blends or not blends]):
            return
        self._load([model @ posed.bones for posed, model in draws])
        ready: set[ShaderProgram] = set()
        first_bone = 0
        for posed, model in draws:
            groups = [group for group in self._groups(posed) if group.blends == blends]
            scale = math.hypot(model.item(0, 0), model.item(1, 0), model.item(2, 0))
            # Exporters mark a whole body as translucent for the sake of its hair, and it must still hide its far side.
            # So what is solid of such a material is drawn first, and then the rest, which hides nothing.
            for least_alpha in (_SOLID_ALPHA, 0) if blends else (_SOLID_ALPHA,):
                self._context.fbo.depth_mask = setting.depth_buffer and least_alpha > 0
                for group in groups:
                    program = self._program(group.style + setting.lighting(group.grain * scale))
                    if program not in ready:
                        ready.add(program)
                        program.set(**setting.uniforms, bones=_UNIT)
                    program.set(first_bone=first_bone, cutoff=least_alpha)
                    self._draw(group, program, setting)
            first_bone += len(posed.bones)

    def _load(self, bones: list[Array]) -> None:
        matrices = np.concatenate(bones)[:, :3]
        height = math.ceil(len(matrices) / BONES_A_ROW)
        if self._table is None or self._table.height < height:
            self._table = self._context.texture((3 * BONES_A_ROW, height), 4, dtype="f4")
        texels = np.zeros((height * BONES_A_ROW, 3, 4), np.float32)
        texels[: len(matrices)] = matrices
        self._table.write(texels, (0, 0, 3 * BONES_A_ROW, height))
        self._table.use(_UNIT)

    def _draw(self, group: _MaterialGroup, program: ShaderProgram, setting: Setting) -> None:
        state = moderngl.DEPTH_TEST if setting.depth_buffer else moderngl.NOTHING
        if group.one_sided:
            state |= moderngl.CULL_FACE
        if group.blends:
            state |= moderngl.BLEND
        self._context.enable_only(state)
        group.material.use(program)
        if program not in group.arrays:
            array = self._context.vertex_array(program.native, group.content, group.indices, skip_errors=True)
            group.arrays[program] = array
        group.arrays[program].render()

    def _program(self, style: str) -> ShaderProgram:
        if style not in self._programs:
            shaders = mesh_shaders.VERTEX, mesh_shaders.FRAGMENT
            self._programs[style] = ShaderProgram(self._context, *shaders, f"{style} SMALL SKINNED")
        return self._programs[style]

    def _groups(self, posed: PosedRig) -> list[_MaterialGroup]:
        if (rig := posed.rig) not in self._uploads:
            by_material = defaultdict(list)
            for skin in rig.skins:
                by_material[skin.patch.material or _BARE].append(skin)
            self._uploads[rig] = [self._group(*item, posed.bones) for item in by_material.items()]
        return self._uploads[rig]

    def _group(self, material: Material, skins: list[Skin], bones: Array) -> _MaterialGroup:
        uploaded = UploadedMaterial(self._textures, material)
        blends = material.alpha == "blend"
        style = "TEXTURE" if material.texture is not None else "PLAIN"
        style += uploaded.options + (" CUTOUT" if blends else "")
        rows, indices = indexed(np.concatenate([_vertices(skin, material) for skin in skins]))
        formats, *names = uploaded.layout
        content = [(self._context.buffer(rows), f"{formats} 4f 4f", *names, "joints", "weights")]
        grain = grain_of(points_of(skins, bones).reshape(-1, 3, 3))
        triangles = self._context.buffer(indices)
        return _MaterialGroup(blends, material.one_sided, style, grain, uploaded, content, triangles, {})


def _vertices(skin: Skin, material: Material) -> Array:
    patch = skin.patch
    color = np.array(material.color) * (1 if patch.colors is None else patch.colors)
    detail = np.zeros(3) if patch.uvs is None else np.insert(patch.uvs, 2, 0, axis=2)
    lit = np.array([material.lit], float)
    glow_uvs = () if patch.glow_uvs is None else (patch.glow_uvs,)
    return vertices_of(patch.corners, shading_normals(patch), color, detail, lit, *glow_uvs, skin.bones, skin.weights)
