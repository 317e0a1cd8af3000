"""Stand-ins for missing textures. They are quiet, and keep floors, walls and fences apart."""

import zlib

import numpy as np

from quarterstep.assets.display_list import Blending
from quarterstep.numeric.once import once_function
from quarterstep.numeric.records import Array

_SIDE = 32
_FLOORS = ((138, 178, 116), (152, 188, 128), (206, 194, 156), (126, 166, 124), (190, 190, 176), (176, 190, 134))
_WALLS = ((196, 174, 146), (180, 176, 176), (204, 186, 170), (170, 178, 190), (188, 160, 140), (210, 204, 190))
_VEIL = 90  # The alpha of a translucent one.
_LATTICE = 4  # Texels across each bar of one that is cut out.


def placeholder(name: str, blending: Blending, *, floor: bool, repeats: bool) -> Array:
    """The colour follows from the name, so that each texture's extent can be seen."""
    colors = _FLOORS if floor else _WALLS
    return _pixels(colors[zlib.crc32(name.encode()) % len(colors)], blending, repeats)


@once_function
def _pixels(color: tuple[int, ...], blending: Blending, repeats: bool) -> Array:
    """One that is cut out, or a decal, is a disc if it stands alone; and one that repeats is a fence."""
    x, y = np.meshgrid(*[np.arange(_SIDE)] * 2)
    chequer, half = (x * 2 // _SIDE + y * 2 // _SIDE) % 2, _SIDE // 2
    pixels = np.full((_SIDE, _SIDE, 4), 255, np.uint8)
    pixels[..., :3] = np.multiply.outer(1 - 0.06 * chequer, color)
    if blending.translucent:
        pixels[..., 3] = _VEIL
        pixels[..., :3] //= 4 if blending.decal else 1  # Most such are painted shadows.
    if not repeats and (blending.cutout or blending.translucent):
        pixels[..., 3] *= np.hypot(x + 0.5 - half, y + 0.5 - half) < half - 1
    elif blending.cutout:
        pixels[..., 3] *= ((x + y) % half <= _LATTICE) | ((x - y) % half <= _LATTICE)
    return pixels
