"""Reads a document's materials and their textures."""

import dataclasses
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from quarterstep.assets.patch import Material
from quarterstep.errors import number
from quarterstep.formats import textures
from quarterstep.formats.gltf import extensions
from quarterstep.formats.gltf.document import GltfFile
from quarterstep.formats.gltf.extensions import extension
from quarterstep.numeric.records import Array

_CLAMP = 33071
_MIRROR = 33648
_NEAREST = 9728
_ALPHA_MODES = {"OPAQUE": "opaque", "MASK": "cutout", "BLEND": "blend"}
_UNDRAWN_MAPS = ("normalTexture", "occlusionTexture", "metallicRoughnessTexture", "specularGlossinessTexture")


class Mapping(NamedTuple):
    """Where a texture lies on a primitive."""

    attribute: str = "TEXCOORD_0"
    matrix: Array = np.eye(3)[:2]  # From that attribute's u, v and 1 to the texture's u and v.


class MappedMaterial(NamedTuple):
    material: Material | None
    mapping: Mapping = Mapping()
    glow_mapping: Mapping = Mapping()


def srgb(linear: Any) -> Array:
    """Colours, with or without alpha, along the last axis."""
    color = np.clip(np.nan_to_num(np.array(linear, np.float64)), 0, 1)
    color[..., :3] **= 1 / textures.GAMMA
    return color


class MaterialReader:
    def __init__(self, document: GltfFile) -> None:
        self._document = document
        self._mirrored: dict[tuple[int, bool, bool], Array] = {}
        self._unblended: dict[int, MappedMaterial] = {}
        self._undrawn: set[str] = set()

    def at(self, index: Any, *, has_vertex_alpha: bool) -> MappedMaterial:
        mapped = self._document.once("materials", index, self._material)
        if has_vertex_alpha:
            return mapped
        if index not in self._unblended:
            self._unblended[index] = mapped._replace(material=_opaque_if_solid(mapped.material))
        return self._unblended[index]

    def finish(self) -> None:
        if self._undrawn:
            self._document.warn(f"these kinds of texture are not drawn: {', '.join(sorted(self._undrawn))}")

    def _material(self, material: dict[str, Any]) -> MappedMaterial:
        place = self._document.place
        shading = extension(material, extensions.SPECULAR_GLOSSINESS) or material.get("pbrMetallicRoughness", {})
        self._undrawn.update(name for name in _UNDRAWN_MAPS if name in material or name in shading)
        factor = shading.get("baseColorFactor", shading.get("diffuseFactor", (1, 1, 1, 1)))
        red, green, blue, alpha = srgb(factor).tolist()
        base, mapping = self._textured(shading.get("baseColorTexture") or shading.get("diffuseTexture"))
        if (mode := material.get("alphaMode", "OPAQUE")) not in _ALPHA_MODES:
            self._document.warn(f"{place} is drawn opaque, since its alphaMode {mode!r} is unknown")
        lit = extensions.UNLIT not in material.get("extensions", {})
        glow, glow_mapping = self._glow(material) if lit else (None, Mapping())
        two_sided = bool(material.get("doubleSided"))
        made = dataclasses.replace(
            base,
            color=(red, green, blue, alpha),
            alpha=_ALPHA_MODES.get(mode, "opaque"),
            cutoff=number(f"the alphaCutoff of {place}", material.get("alphaCutoff", 0.5)),
            lit=lit,
            one_sided=not two_sided,
            two_sided=two_sided,
            glow=glow,
        )
        return MappedMaterial(made, mapping, glow_mapping)

    def _glow(self, material: dict[str, Any]) -> tuple[Material | None, Mapping]:
        given = extension(material, extensions.EMISSIVE_STRENGTH).get("emissiveStrength", 1)
        strength = number(f"the emissiveStrength of {self._document.place}", given, 0) ** (1 / textures.GAMMA)
        red, green, blue = (srgb(material.get("emissiveFactor", (0, 0, 0))) * strength).tolist()
        if not (red or green or blue):
            return None, Mapping()
        glow, mapping = self._textured(use := material.get("emissiveTexture"))
        if use and glow.texture is None:  # It would glow all over.
            return None, mapping
        return dataclasses.replace(glow, color=(red, green, blue, 1)), mapping

    def _textured(self, use: dict[str, Any] | None) -> tuple[Material, Mapping]:
        """A white material with the texture that `use` refers to, if there is one."""
        if not use:
            return Material(), Mapping()
        document = self._document
        texture = document.item("textures", use["index"])
        source = texture.get("source", extension(texture, extensions.WEBP).get("source"))
        if source is None:
            formats = " or ".join(texture.get("extensions", ()))
            cause = f"its image needs {formats}" if formats else "it has no image"
            document.warn(f"the texture textures[{use['index']}] is left out: {cause}")
            return Material(), Mapping()
        image = document.once("images", source, self._image)
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        mapping = _mapping(use)
        across, down = sampler.get("wrapS"), sampler.get("wrapT")
        if image is not None and _MIRROR in (across, down):
            key = source, across == _MIRROR, down == _MIRROR
            if key not in self._mirrored:
                self._mirrored[key] = _beside_its_mirror_image(image, *key[1:])
            image = self._mirrored[key]
            mapping = mapping._replace(matrix=mapping.matrix * np.where(key[1:], 0.5, 1)[:, None])
        repeats = across != _CLAMP, down != _CLAMP
        return Material(texture=image, repeats=repeats, smooth_texels=sampler.get("magFilter") != _NEAREST), mapping

    def _image(self, image: dict[str, Any]) -> Array | None:
        document = self._document
        if "bufferView" in image:
            return textures.decode(bytes(document.view(image["bufferView"])[0]), document.place, document.warn)
        if image["uri"].startswith("data:"):
            return textures.decode(document.buffer(image), document.place, document.warn)
        return textures.load(document.path, unquote(image["uri"]), document.warn)


def _opaque_if_solid(material: Material) -> Material:
    """What is blended hides nothing behind it, and exporters mark many a solid material so."""
    if material.alpha != "blend" or material.color[3] < 1:
        return material
    if material.texture is not None and material.texture[..., 3].min() < 255:
        return material
    return dataclasses.replace(material, alpha="opaque")


def _mapping(use: dict[str, Any]) -> Mapping:
    placement = extension(use, extensions.TEXTURE_TRANSFORM)
    turn = float(placement.get("rotation", 0))
    sine, cosine = np.sin(turn), np.cos(turn)
    linear = np.array([[cosine, sine], [-sine, cosine]]) * np.array(placement.get("scale", (1, 1)), np.float64)
    matrix = np.column_stack([linear, np.array(placement.get("offset", (0, 0)), np.float64)])
    return Mapping(f"TEXCOORD_{placement.get('texCoord', use.get('texCoord', 0))}", matrix)


def _beside_its_mirror_image(image: Array, across: bool, down: bool) -> Array:
    """A texture whose plain repeat is the mirrored repeat of `image`."""
    height, width, _ = image.shape
    return np.pad(image, [(0, height if down else 0), (0, width if across else 0), (0, 0)], "symmetric")
