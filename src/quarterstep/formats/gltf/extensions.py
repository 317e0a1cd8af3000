"""Which of glTF's extensions are honoured, and what is said of the rest."""

from collections.abc import Iterator
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.textures import Warn

DRACO = "KHR_draco_mesh_compression"
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"
INSTANCING = "EXT_mesh_gpu_instancing"
LIGHTS = "KHR_lights_punctual"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
TEXTURE_TRANSFORM = "KHR_texture_transform"
UNLIT = "KHR_materials_unlit"
WEBP = "EXT_texture_webp"

_HONOURED = {
    DRACO,
    EMISSIVE_STRENGTH,
    INSTANCING,
    LIGHTS,
    SPECULAR_GLOSSINESS,
    TEXTURE_TRANSFORM,
    UNLIT,
    WEBP,
    "KHR_mesh_quantization",
}
_MESHOPT = {"EXT_meshopt_compression", "KHR_meshopt_compression"}


def extension(element: dict[str, Any], name: str) -> dict[str, Any]:
    """What an element of a file holds for an extension. It is empty if the element does not use it."""
    return element.get("extensions", {}).get(name, {})


def check_extensions(content: dict[str, Any], warn: Warn) -> None:
    """Refuse a file whose triangles cannot be read, and name the other extensions that are not honoured."""
    required = set(content.get("extensionsRequired", ()))
    for buffer in content.get("buffers", ()):
        if "uri" not in buffer:  # With no plain copy of the data, the file needs the extension whatever it says.
            required |= {name for name in _MESHOPT if extension(buffer, name).get("fallback")}
    if compressions := required & _MESHOPT:
        hint = "export without compression, or with Draco"
        raise QuarterstepError(f"the meshes are compressed with {min(compressions)}", hint=hint)
    if needed := required - _HONOURED:
        warn(f"it may look wrong, since it requires extensions that are not supported: {', '.join(sorted(needed))}")
    if ignored := {*content.get("extensionsUsed", ()), *_names_in(content)} - _HONOURED - required:
        warn(f"these extensions are not supported, and are ignored: {', '.join(sorted(ignored))}")


def _names_in(value: Any) -> Iterator[str]:
    """The extensions that are used anywhere, since not every exporter declares them."""
    if isinstance(value, dict):
        yield from value.get("extensions") or ()
        value = [inner for key, inner in value.items() if key != "extras"]
    for inner in value:
        if isinstance(inner, dict | list):
            yield from _names_in(inner)
