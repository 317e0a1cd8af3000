"""Triangle meshes: what is drawn and what is collided with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from quarterstep.assets import shapes
from quarterstep.errors import LARGEST, QuarterstepError, direction, integer, number, positive, sides, triple
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple

MAX_TRIANGLES = 5_000_000

Color = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Material:
    """How triangles look. Colours are sRGB from 0 to 1, with alpha."""

    color: Color = (1, 1, 1, 1)
    texture: Array | None = None  # (height, width, 4) bytes, from the top row.
    alpha: str = "opaque"  # Or `cutout`, or `blend`.
    lit: bool = True
    repeats: tuple[bool, bool] = (True, True)
    smooth_texels: bool = True


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one material. Each array has a row for each corner of each triangle: (n, 3, ...)."""

    corners: Array
    normals: Array | None = None  # None for flat shading.
    uvs: Array | None = None  # v runs down the texture.
    colors: Array | None = None
    material: Material | None = None  # None is coloured by surface type.

    def transformed(self, matrix: Array) -> "Patch":
        """Under a mirroring the corners change order, so that fronts stay fronts."""
        linear = matrix[:3, :3]
        cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]], axis=0)
        mirrors = float(cofactors[:, 0] @ linear[:, 0]) < 0
        normals = None
        if self.normals is not None:
            normals = matrices.normalized(
                matrices.apply(matrices.affine(-cofactors if mirrors else cofactors), self.normals)
            )
        moved = Patch(matrices.apply(matrix, self.corners), normals, self.uvs, self.colors, self.material)
        return moved.reversed(keep_normals=True) if mirrors else moved

    def reversed(self, *, keep_normals: bool = False) -> "Patch":
        """The same triangles, facing the other way."""
        normals = self.normals if keep_normals or self.normals is None else -self.normals
        normals, uvs, colors = (None if a is None else a[:, [0, 2, 1]] for a in (normals, self.uvs, self.colors))
        return Patch(self.corners[:, [0, 2, 1]], normals, uvs, colors, self.material)


def color_of(value: Any) -> Color:
    """A colour from `"#rrggbb"`, a CSS name, or three or four numbers from 0 to 1."""
    if isinstance(value, str):
        from PIL import ImageColor

        try:
            value = [part / 255 for part in ImageColor.getrgb(value)]
        except ValueError:
            raise QuarterstepError(f"{value!r} is not a colour", hint="write it as '#44aa66' or 'teal'") from None
    if np.ndim(value) != 1 or len(value) not in (3, 4):
        raise QuarterstepError(f"a colour is a name, '#rrggbb', or three or four numbers from 0 to 1, not {value!r}")
    red, green, blue, alpha = (number("a part of a colour", part, 0, 1) for part in (*value, 1)[:4])
    return red, green, blue, alpha


class Mesh:
    """Triangles in engine units. A mesh never changes: its methods give new ones, and `+` joins two.

    `Mesh(vertices, faces)` takes an (n, 3) array of positions and rows of indices into it, anticlockwise as seen from
    outside. A face may have any number of corners.
    """

    _patches: tuple[Patch, ...]

    def __init__(self, vertices: Any, faces: Any) -> None:
        try:
            points = np.asarray(vertices, np.float64)
        except (TypeError, ValueError):
            raise QuarterstepError("vertices must be an (n, 3) array of numbers") from None
        if points.ndim != 2 or points.shape[1] != 3:
            raise QuarterstepError(f"vertices must be an (n, 3) array, not one of shape {points.shape}")
        if (bad := np.flatnonzero(~(np.abs(points) <= LARGEST).all(axis=1))).size:
            raise QuarterstepError(f"vertex {bad[0]} is {points[bad[0]].tolist()}, which is not a finite position")
        self._patches = (Patch(points[_triangles(points, faces)]),)

    @classmethod
    def _of(cls, *patches: Patch) -> Self:
        mesh = cls.__new__(cls)
        mesh._patches = patches
        if len(mesh) > MAX_TRIANGLES:
            raise QuarterstepError(f"the mesh has {len(mesh):,} triangles, and the limit is {MAX_TRIANGLES:,}")
        if not all((np.abs(patch.corners) <= LARGEST).all() for patch in patches):
            raise QuarterstepError(f"the mesh has a vertex that is not a number, or is further out than {LARGEST:g}")
        return mesh

    @classmethod
    def _round(cls, surface: tuple[Array, Array], centre: Triple) -> Self:
        return cls._of(Patch(surface[0] + triple("centre", centre), surface[1]))

    @classmethod
    def box(cls, size: float | Triple, centre: Triple = (0, 0, 0)) -> Self:
        """A box with these side lengths."""
        return cls._of(Patch(shapes.box() * sides("size", size) + triple("centre", centre)))

    @classmethod
    def sphere(cls, radius: float, centre: Triple = (0, 0, 0), *, detail: int = 16) -> Self:
        """A ball of 20 x detail x detail nearly equal triangles."""
        normals = shapes.ball(integer("detail", detail, 1, 500))
        return cls._round((normals * positive("radius", radius), normals), centre)

    @classmethod
    def torus(cls, radius: float, tube: float, centre: Triple = (0, 0, 0), *, detail: int = 16) -> Self:
        """A doughnut around the y axis: a tube of radius `tube` bent into a circle of `radius`."""
        size = positive("radius", radius), positive("tube", tube), integer("detail", detail, 2, 500)
        return cls._round(shapes.torus(*size), centre)

    @classmethod
    def capsule(cls, radius: float, length: float, centre: Triple = (0, 0, 0), *, detail: int = 16) -> Self:
        """Everything within `radius` of a segment of `length` along the y axis."""
        size = positive("radius", radius), number("length", length, 0), integer("detail", detail, 2, 500)
        return cls._round(shapes.capsule(*size), centre)

    @property
    def triangles(self) -> Array:
        """The corners, as a new (n, 3, 3) array."""
        return np.concatenate([np.zeros((0, 3, 3)), *(patch.corners for patch in self._patches)])

    def moved(self, offset: Triple) -> Self:
        return self._transformed(matrices.affine(None, triple("offset", offset)))

    def rotated(self, axis: Triple, degrees: float) -> Self:
        """Turned right-handedly about an axis through the origin."""
        return self._transformed(
            matrices.affine(matrices.rotation(direction("axis", axis), number("degrees", degrees)))
        )

    def scaled(self, factor: float | Triple) -> Self:
        """Scaled about the origin. A negative factor mirrors it, and outsides stay outsides."""
        return self._transformed(
            matrices.affine(np.diag(triple("factor", (factor,) * 3 if np.ndim(factor) == 0 else factor)))
        )

    def inside_out(self) -> Self:
        """With every face turned round, for a room or a hollow world."""
        return self._of(*(patch.reversed() for patch in self._patches))

    def colored(self, color: str | Sequence[float]) -> Self:
        """In one plain colour: a CSS name, `"#rrggbb"`, or numbers from 0 to 1. With alpha it is translucent."""
        rgba = color_of(color)
        material = Material(rgba, alpha="blend" if rgba[3] < 1 else "opaque")
        return self._of(*(Patch(patch.corners, patch.normals, material=material) for patch in self._patches))

    def _transformed(self, matrix: Array) -> Self:
        return self._of(*(patch.transformed(matrix) for patch in self._patches))

    def __add__(self, other: "Mesh") -> Self:
        return self._of(*self._patches, *other._patches) if isinstance(other, Mesh) else NotImplemented

    def __len__(self) -> int:
        """The number of triangles."""
        return sum(len(patch.corners) for patch in self._patches)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self)} triangles>"


def _triangles(points: Array, faces: Any) -> Array:
    """Faces of any number of corners as an (n, 3) array of indices."""
    try:
        if isinstance(faces, np.ndarray) and faces.ndim == 2:
            sizes, indices = np.full(len(faces), faces.shape[1]), faces.reshape(-1)
        else:
            rows = [list(face) for face in faces]
            sizes, indices = np.array([len(row) for row in rows], int), np.array([i for row in rows for i in row])
    except (TypeError, ValueError):
        raise QuarterstepError("faces must be rows of vertex indices") from None
    if len(indices) and (indices.dtype.kind not in "iu" or indices.ndim != 1):
        raise QuarterstepError("faces must be rows of whole numbers")
    if (sizes < 3).any():
        raise QuarterstepError(f"face {np.argmax(sizes < 3)} has fewer than three corners")
    if (bad := np.flatnonzero((indices < 0) | (indices >= len(points)))).size:
        face = np.searchsorted(np.cumsum(sizes), bad[0], side="right")
        raise QuarterstepError(f"face {face} uses vertex {indices[bad[0]]}, but there are {len(points)} vertices")
    indices = indices.astype(np.int64)
    return indices[shapes.triangulate(points[indices], sizes)[0]]
