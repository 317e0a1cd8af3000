"""Reads a node's light."""

import math
from typing import Any

from quarterstep.assets.lights import Light
from quarterstep.errors import choice, integer, number, positive, triple
from quarterstep.formats.gltf.document import GltfFile
from quarterstep.formats.gltf.extensions import LIGHTS, extension
from quarterstep.formats.textures import GAMMA

UNITS_PER_METRE = 100
_USUAL_INTENSITY = 5435  # Candelas. It is what Blender exports for a lamp of 100 watts, which reaches 10 metres.
_USUAL_REACH, _LEAST_REACH, _MOST_REACH = 10, 3, 100


def light_of(document: GltfFile, node: dict[str, Any]) -> Light | None:
    """Its reach is in engine units, for a file that is in metres."""
    if (index := extension(node, LIGHTS).get("light")) is None:
        return None
    known = extension(document.json, LIGHTS).get("lights", ())
    light = known[integer(f"the light of {document.place}", index, 0, len(known) - 1)]
    kind = choice(f"the type of the light of {document.place}", light.get("type"), ("point", "spot", "directional"))
    if kind == "directional":
        document.warn("its sun (a directional light) is left out, since the sky has its own")
        return None
    if kind == "spot":
        document.warn("its spot lights shine all round, as point lights")
    if not (intensity := number("a light's intensity", light.get("intensity", 1), 0)):
        return None
    reach = min(max(_USUAL_REACH * math.sqrt(intensity / _USUAL_INTENSITY), _LEAST_REACH), _MOST_REACH)
    reach = positive("a light's range", light.get("range", reach))
    linear = triple("a light's color", light.get("color", (1, 1, 1)))
    red, green, blue = (number("a part of a light's color", part, 0, 1) ** (1 / GAMMA) for part in linear)
    return Light((red, green, blue), max(reach * UNITS_PER_METRE, 1))
