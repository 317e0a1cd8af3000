"""Unpacks a primitive that is compressed with Draco, which needs the extra `draco`."""

from typing import Any

import numpy as np

from quarterstep.errors import QuarterstepError
from quarterstep.formats.gltf.document import GltfFile, scaled_as
from quarterstep.formats.gltf.extensions import DRACO, extension
from quarterstep.numeric.records import Array


def is_packed(document: GltfFile, primitive: dict[str, Any]) -> bool:
    """Whether it must be unpacked. A file that does not require Draco may have a plain copy, which is exact."""
    positions = document.item("accessors", primitive["attributes"]["POSITION"])
    has_copy = "bufferView" in positions and DRACO not in document.json.get("extensionsRequired", ())
    return bool(extension(primitive, DRACO)) and not has_copy


def unpack(document: GltfFile, primitive: dict[str, Any]) -> tuple[dict[str, Array], Array]:
    """The attributes that were compressed, by name, and the three vertex indices of each triangle."""
    try:
        import DracoPy
    except ImportError:
        hint = "the extra `draco` reads it: pip install DracoPy; or export without compression"
        raise QuarterstepError(f"the meshes are compressed with {DRACO}", hint=hint) from None

    packing = extension(primitive, DRACO)
    try:
        mesh = DracoPy.decode(bytes(document.view(packing["bufferView"])[0]))
    except (DracoPy.FileTypeException, RuntimeError):
        raise QuarterstepError(f"the Draco data of {document.place} is damaged") from None
    attributes = {}
    for name, number in packing["attributes"].items():
        if (found := mesh.get_attribute_by_unique_id(number)) is None:
            raise QuarterstepError(f"the Draco data of {document.place} lacks its {name}")
        if name in primitive["attributes"]:
            attributes[name] = scaled_as(document.item("accessors", primitive["attributes"][name]), found["data"])
    return attributes, np.array(mesh.faces, np.int64).reshape(-1, 3)
