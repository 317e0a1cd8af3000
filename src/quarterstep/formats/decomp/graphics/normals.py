"""Normals that are packed into a vertex's flag, so that it can have a colour too."""

import numpy as np

from quarterstep.formats.decomp.graphics.gbi import Mode
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array

_LENGTH_ERROR = 0.15  # The most by which a normal in five and six bits is not a unit vector.


def unpacked(flags: Array, modes: int) -> Array:
    """Unit vectors. F3DEX3 has changed its encoding and kept the name, so the flags must show which they are in."""
    flags = flags.astype(np.int64) & 0xFFFF
    if not modes & Mode.PACKED_NORMALS_EXT:
        normals = _from_fields(flags)
        if np.median(np.abs(np.linalg.norm(normals, axis=-1) - 1)) < _LENGTH_ERROR:
            return normalized(normals)
    return normalized(_from_octahedron(flags))


def _from_fields(flags: Array) -> Array:
    """Signed fields of five, six and five bits."""
    high_bytes = np.stack([flags >> 8 & 0xF8, flags >> 3 & 0xFC, flags << 3 & 0xF8], axis=-1)
    return high_bytes.astype(np.uint8).view(np.int8) / 127


def _from_octahedron(flags: Array) -> Array:
    """A sign and seven bits for x and for y, whose sizes add up to 127 with that of z. Behind, they are folded over."""
    pairs = np.stack([flags >> 8, flags & 0xFF], axis=-1)
    sizes = pairs & 0x7F
    z = 127 - sizes.sum(axis=-1, keepdims=True)
    sizes = np.where(z < 0, 127 - sizes, sizes)
    return np.concatenate([np.where(pairs & 0x80, -sizes, sizes), z], axis=-1).astype(float)
