"""Colours, materials, and patches: the triangles of a mesh that share a material."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from quarterstep.assets import vertex_attributes
from quarterstep.errors import QuarterstepError, number
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

Color = tuple[float, float, float, float]

_EVERY_TRIANGLE = np.array([True])


@dataclass(frozen=True, eq=False)
class Material:
    """How triangles look. Colours are sRGB from 0 to 1, with alpha."""

    color: Color = (1, 1, 1, 1)
    texture: Array | None = None  # (height, width, 4) bytes, from the top row.
    alpha: str = "opaque"  # Or `cutout`, or `blend`.
    lit: bool = True
    repeats: tuple[bool, bool] = (True, True)
    smooth_texels: bool = True
    chequer: bool = False
    one_sided: bool = False
    two_sided: bool = False  # With neither, the backs of triangles are drawn unless they are inside a closed solid.
    cutoff: float = 0.5  # A cutout has holes where its alpha is less than this.
    glow: "Material | None" = None  # Its colour and texture are light that is added. The colour may exceed 1.


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one material. Each array has a row for each corner of each triangle: (n, 3, ...)."""

    corners: Array
    normals: Array | None = None  # None for flat shading.
    uvs: Array | None = None  # v runs down the texture.
    colors: Array | None = None
    material: Material | None = None  # None is coloured by surface type.
    glow_uvs: Array | None = None  # If the material's glow has a texture.

    def transformed(self, matrix: Array) -> "Patch":
        """Under a mirroring the corners change order, so that fronts stay fronts."""
        linear = matrix[:3, :3]
        cofactors = matrices.cross(linear.T[[1, 2, 0]], linear.T[[2, 0, 1]]).T
        mirrors = float((cofactors[:, 0] * linear[:, 0]).sum()) < 0
        normals = None
        if self.normals is not None:
            normals = matrices.normalized(
                matrices.apply(matrices.affine(-cofactors if mirrors else cofactors), self.normals)
            )
        moved = replace(self, corners=matrices.apply(matrix, self.corners), normals=normals)
        return moved.rewound(_EVERY_TRIANGLE) if mirrors else moved

    def deformed(self, each: Array) -> "Patch":
        """As `transformed`, with the top three rows of a matrix for each corner, or for each triangle."""
        x, y, z, shift = np.moveaxis(each, -1, 0)
        cofactors = np.cross(y, z), np.cross(z, x), np.cross(x, y)
        mirrors = (cofactors[0] * x).sum(axis=(1, 2)) < 0
        normals = None
        if self.normals is not None:
            normals = matrices.normalized(_combined(self.normals, *cofactors))
            normals[mirrors] *= -1
        return replace(self, corners=_combined(self.corners, x, y, z) + shift, normals=normals).rewound(mirrors)

    def copied(self, instances: Array) -> "Patch":
        """All of the triangles once for each instance, which is the top three rows of a matrix."""
        copies = self._with_arrays(lambda array: np.tile(array, (len(instances), 1, 1)))
        return copies.deformed(np.repeat(instances, len(self.corners), axis=0)[:, None])

    def reversed(self) -> "Patch":
        """The same triangles, facing the other way."""
        return replace(self, normals=None if self.normals is None else -self.normals).rewound(_EVERY_TRIANGLE)

    def rewound(self, chosen: Array) -> "Patch":
        """With the corners of the chosen triangles in the opposite order."""
        return self._with_arrays(lambda array: rewound(array, chosen))

    def _with_arrays(self, change: Callable[[Array], Array]) -> "Patch":
        optional = self.normals, self.uvs, self.colors, self.glow_uvs
        normals, uvs, colors, glow_uvs = (None if array is None else change(array) for array in optional)
        return Patch(change(self.corners), normals, uvs, colors, self.material, glow_uvs)


def rewound(array: Array, chosen: Array) -> Array:
    """Values at the corners of triangles, in the opposite order for those that are `chosen`."""
    return np.where(chosen[:, None, None], array[:, [0, 2, 1]], array)


def _combined(vectors: Array, x: Array, y: Array, z: Array) -> Array:
    """Vectors along new axes. The sum is spelt out, so no BLAS changes the bits."""
    return vectors[..., :1] * x + vectors[..., 1:2] * y + vectors[..., 2:] * z


@functools.lru_cache(1024)
def _named_color(name: str) -> Color:
    from PIL import ImageColor

    try:
        return color_of([part / 255 for part in ImageColor.getrgb(name)])
    except ValueError:
        raise QuarterstepError(f"{name!r} is not a colour", hint="write it as '#44aa66' or 'teal'") from None


def color_of(value: Any) -> Color:
    """A colour from `"#rrggbb"`, a CSS name, or three or four numbers from 0 to 1."""
    if isinstance(value, str):
        return _named_color(value)
    if np.array(value, object).ndim != 1 or len(value) not in (3, 4):
        raise QuarterstepError(f"a colour is a name, '#rrggbb', or three or four numbers from 0 to 1, not {value!r}")
    red, green, blue, alpha = (number("a part of a colour", part, 0, 1) for part in (*value, 1)[:4])
    return red, green, blue, alpha


def painted(patch: Patch, paint: Callable[[Any, Any], Any], chequer: bool) -> Patch:
    points, normals = patch.corners, patch.normals
    if normals is None:
        points, normals = points.mean(axis=1, keepdims=True), vertex_attributes.face_normals(points)[:, None]
    color_at = functools.cache(lambda *spot: color_of(paint(spot[:3], spot[3:])))
    spots = np.concatenate([points, normals], axis=2).reshape(-1, 6).tolist()
    colors = np.reshape([color_at(*spot) for spot in spots], (*points.shape[:2], 4))
    material = Material(alpha="blend" if (colors[..., 3] < 1).any() else "opaque", chequer=chequer)
    return Patch(patch.corners, patch.normals, None, np.broadcast_to(colors, (len(colors), 3, 4)), material)
