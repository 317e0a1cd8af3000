"""Draws rigs. The graphics card blends each vertex's bones, which it reads from a texture."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from quarterstep.assets.patch import Material
from quarterstep.assets.rig import Rig, Skin
from quarterstep.numeric.records import Array
from quarterstep.presentation.skinned_animator import PosedRig
from quarterstep.render import mesh_shaders
from quarterstep.render.materials import Textures, UploadedMaterial
from quarterstep.render.mesh_vertices import shading_normals, vertices_of
from quarterstep.render.painting import Setting
from quarterstep.render.shaders import ShaderProgram
from quarterstep.render.vertex_buffers import indexed
from quarterstep.script.names import Layer

_UNIT = 6  # Of texture.
_BARE = Material((0.85, 0.85, 0.85, 1))
_SOLID_ALPHA = 0.95  # What is at least this opaque hides what is behind it.


class _MaterialGroup(NamedTuple):
    blends: bool
    one_sided: bool
    program: ShaderProgram
    material: UploadedMaterial
    array: Any


class SkinPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._textures = Textures(context)
        self._programs: dict[str, ShaderProgram] = {}
        self._uploads: WeakKeyDictionary[Rig, tuple[Any, list[_MaterialGroup]]] = WeakKeyDictionary()

    def paint(self, draws: Sequence[tuple[PosedRig, Array]], layer: int, setting: Setting) -> None:
        for (rig, bones), model in draws:
            table, groups = self._uploads.get(rig) or self._upload(rig)
            if not (groups := [group for group in groups if group.blends == (layer >= Layer.TRANSPARENT)]):
                continue
            table.write(np.ascontiguousarray((model @ bones)[:, :3], np.float32))
            table.use(_UNIT)
            for program in {group.program for group in groups}:
                program.set(**setting.uniforms, bones=_UNIT)
            # Exporters mark a whole body as translucent for the sake of its hair, and it must still hide its far side.
            # So what is solid of such a material is drawn first, and then the rest, which hides nothing.
            self._context.fbo.depth_mask = setting.depth_buffer
            self._draw(groups, setting, _SOLID_ALPHA)
            if layer >= Layer.TRANSPARENT:
                self._context.fbo.depth_mask = False
                self._draw(groups, setting, 0)

    def _draw(self, groups: list[_MaterialGroup], setting: Setting, least_blended_alpha: float) -> None:
        for group in groups:
            state = moderngl.DEPTH_TEST if setting.depth_buffer else moderngl.NOTHING
            if group.one_sided:
                state |= moderngl.CULL_FACE
            if group.blends:
                state |= moderngl.BLEND
                group.program.set(cutoff=least_blended_alpha)
            self._context.enable_only(state)
            group.material.use(group.program)
            group.array.render()

    def _upload(self, rig: Rig) -> tuple[Any, list[_MaterialGroup]]:
        by_material = defaultdict(list)
        for skin in rig.skins:
            by_material[skin.patch.material or _BARE].append(skin)
        table = self._context.texture((3, len(rig.bone_nodes)), 4, dtype="f4")
        self._uploads[rig] = made = table, [self._group(*item) for item in by_material.items()]
        return made

    def _group(self, material: Material, skins: list[Skin]) -> _MaterialGroup:
        uploaded = UploadedMaterial(self._textures, material)
        blends = material.alpha == "blend"
        style = "TEXTURE" if material.texture is not None else "PLAIN"
        style += uploaded.options + (" CUTOUT" if blends else "")
        if style not in self._programs:
            shaders = mesh_shaders.VERTEX, mesh_shaders.FRAGMENT
            self._programs[style] = ShaderProgram(self._context, *shaders, f"{style} SMALL SKINNED")
        rows, indices = indexed(np.concatenate([_vertices(skin, material) for skin in skins]))
        context, program = self._context, self._programs[style]
        formats, *names = uploaded.layout
        content = [(context.buffer(rows), f"{formats} 4f 4f", *names, "joints", "weights")]
        array = context.vertex_array(program.native, content, context.buffer(indices), skip_errors=True)
        return _MaterialGroup(blends, material.one_sided, program, uploaded, array)


def _vertices(skin: Skin, material: Material) -> Array:
    patch = skin.patch
    color = np.array(material.color) * (1 if patch.colors is None else patch.colors)
    detail = np.zeros(3) if patch.uvs is None else np.insert(patch.uvs, 2, 0, axis=2)
    lit = np.array([material.lit], float)
    glow_uvs = () if patch.glow_uvs is None else (patch.glow_uvs,)
    return vertices_of(patch.corners, shading_normals(patch), color, detail, lit, *glow_uvs, skin.bones, skin.weights)
