"""Materials on the graphics card: their textures, and what they ask of a program and its vertices."""

from typing import Any
from weakref import WeakValueDictionary

import moderngl

from quarterstep.assets.patch import Material
from quarterstep.render.mesh_vertices import VERTEX_LAYOUT
from quarterstep.render.shaders import ShaderProgram

_GLOW_UNIT = 5  # Of texture.


class Textures:
    """Uploads each image once, however many materials and meshes use it, and keeps it while any does."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._uploaded: WeakValueDictionary[tuple[int, tuple[bool, bool], bool], Any] = WeakValueDictionary()

    def of(self, material: Material | None) -> Any:
        if material is None or material.texture is None:
            return None
        key = id(material.texture), material.repeats, material.smooth_texels
        if (texture := self._uploaded.get(key)) is None:
            texture = self._context.texture(material.texture.shape[1::-1], 4, material.texture.tobytes())
            texture.extra = material.texture  # While it is held, no other image can have its id.
            texture.build_mipmaps()
            texture.repeat_x, texture.repeat_y = material.repeats
            magnified = moderngl.LINEAR if material.smooth_texels else moderngl.NEAREST
            texture.filter = moderngl.LINEAR_MIPMAP_LINEAR, magnified
            self._uploaded[key] = texture
        return texture


class UploadedMaterial:
    options: str
    """The words that it adds to a variant of the mesh shaders."""
    layout: tuple[str, ...]
    """The format of its vertices, and then the names of their attributes."""

    def __init__(self, textures: Textures, material: Material) -> None:
        self._image = textures.of(material)
        self._glow_image = textures.of(material.glow)
        self._uniforms: dict[str, Any] = {}
        self.options = ""
        self.layout = VERTEX_LAYOUT
        if material.alpha == "cutout":
            self.options += " CUTOUT"
            self._uniforms["cutoff"] = material.cutoff
        if material.glow:
            self.options += " GLOWS"
            self._uniforms["glow"] = material.glow.color[:3]
        if self._glow_image:
            self.options += " GLOW_MAP"
            self._uniforms["glow_image"] = _GLOW_UNIT
            self.layout = f"{VERTEX_LAYOUT[0]} 2f", *VERTEX_LAYOUT[1:], "glow_uv"

    def use(self, program: ShaderProgram) -> None:
        if self._glow_image:
            self._glow_image.use(_GLOW_UNIT)
        if self._image:
            self._image.use()
        if self._uniforms:
            program.set(**self._uniforms)
