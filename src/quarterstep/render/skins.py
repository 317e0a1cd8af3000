"""Draws rigs. The graphics card blends each vertex's bones, which it reads from a texture."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from quarterstep.assets.patch import Material
from quarterstep.assets.rig import Rig, Skin
from quarterstep.numeric.records import Array
from quarterstep.presentation.skinned_animator import PosedRig
from quarterstep.render import mesh_shaders
from quarterstep.render.mesh_vertices import VERTEX_LAYOUT, shading_normals, vertices_of
from quarterstep.render.painting import Setting
from quarterstep.render.shaders import ShaderProgram
from quarterstep.render.vertex_buffers import indexed, texture_of
from quarterstep.script.names import Layer

_LAYOUT = f"{VERTEX_LAYOUT[0]} 4f 4f", *VERTEX_LAYOUT[1:], "joints", "weights"
_UNIT = 6  # Of texture.
_BARE = Material((0.85, 0.85, 0.85, 1))


class _MaterialGroup(NamedTuple):
    blends: bool
    program: ShaderProgram
    image: Any
    array: Any


class SkinPainter:
    def __init__(self, context: Any) -> None:
        self._context = context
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
            self._context.fbo.depth_mask = setting.depth_buffer
            for group in groups:
                if group.image:
                    group.image.use()
                group.array.render()

    def _upload(self, rig: Rig) -> tuple[Any, list[_MaterialGroup]]:
        by_material = defaultdict(list)
        for skin in rig.skins:
            by_material[skin.patch.material or _BARE].append(skin)
        table = self._context.texture((3, len(rig.bone_nodes)), 4, dtype="f4")
        self._uploads[rig] = made = table, [self._group(*item) for item in by_material.items()]
        return made

    def _group(self, material: Material, skins: list[Skin]) -> _MaterialGroup:
        style = "PLAIN" if material.texture is None else "TEXTURE" if material.alpha == "opaque" else "CUTOUT"
        if style not in self._programs:
            shaders = mesh_shaders.VERTEX, mesh_shaders.FRAGMENT
            self._programs[style] = ShaderProgram(self._context, *shaders, f"{style} SMALL SKINNED")
        rows, indices = indexed(np.concatenate([_vertices(skin, material) for skin in skins]))
        context, program = self._context, self._programs[style]
        content = [(context.buffer(rows), *_LAYOUT)]
        array = context.vertex_array(program.native, content, context.buffer(indices), skip_errors=True)
        return _MaterialGroup(material.alpha == "blend", program, texture_of(context, material), array)


def _vertices(skin: Skin, material: Material) -> Array:
    patch = skin.patch
    color = np.array(material.color) * (1 if patch.colors is None else patch.colors)
    detail = np.zeros(3) if patch.uvs is None else np.insert(patch.uvs, 2, 0, axis=2)
    lit = np.array([material.lit], float)
    return vertices_of(patch.corners, shading_normals(patch), color, detail, lit, skin.bones, skin.weights)
