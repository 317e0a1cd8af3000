"""Triangle meshes: what is drawn and what is collided with."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from quarterstep.assets import primitives, shapes, vertex_attributes
from quarterstep.assets.noise import noise
from quarterstep.assets.patch import Color, Material, Patch, color_of, painted
from quarterstep.errors import LARGEST, QuarterstepError, direction, integer, number, positive, sides, triple
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple

MAX_TRIANGLES = 5_000_000
_GRAIN = 64  # Lumps are rounded to 1/64 of a unit, so that the last bit of a sine does not change a level.

__all__ = ["MAX_TRIANGLES", "Color", "Material", "Mesh", "Patch", "color_of", "mesh_of", "patches_of", "reach_of"]


class Mesh:
    """Triangles in engine units. A mesh never changes: its methods give new ones, and `+` joins two.

    `Mesh(vertices, faces)` takes an (n, 3) array of positions and rows of indices into it, anticlockwise as seen from
    outside. A face may have any number of corners.
    """

    _patches: tuple[Patch, ...]

    def __init__(self, vertices: Any, faces: Any) -> None:
        try:
            points = np.asarray(vertices, np.float64)
        except (TypeError, ValueError, OverflowError):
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

    @classmethod
    def cylinder(
        cls, radius: float, height: float, centre: Triple = (0, 0, 0), *, top: float | None = None, sides: int = 16
    ) -> Self:
        """An upright cylinder with flat sides. `top` is the radius of its upper end: 0 makes a cone."""
        radii = number("radius", radius, 0), number("top", radius if top is None else top, 0)
        positive("the wider end's radius", max(radii))
        corners = primitives.cylinder(*radii, positive("height", height), integer("sides", sides, 3, 2000))
        return cls._of(Patch(corners + triple("centre", centre)))

    @classmethod
    def prism(cls, outline: Any, bottom: float, top: float) -> Self:
        """The solid between two heights inside an outline of (x, z) corners, which may be concave."""
        heights = number("bottom", bottom), number("top", top)
        positive("the height from bottom to top", heights[1] - heights[0])
        return cls._of(Patch(primitives.prism(_points("the outline", outline, 2), *heights)))

    @classmethod
    def terrain(cls, heights: Any, size: tuple[float, float], centre: Triple = (0, 0, 0), *, detail: int = 32) -> Self:
        """Ground that is `size` across in x and z. A height of None or NaN leaves a hole.

        `heights` is rows of numbers, which run along x; or a function of x and z, measured from the centre, which is
        asked at the corners of `detail` x `detail` cells.
        """
        width, depth = (positive("size", side) for side in _points("size", [size], 2)[0])
        if callable(heights):
            steps = np.linspace(-0.5, 0.5, integer("detail", detail, 1, 1500) + 1).tolist()
            heights = [[heights(x * width, z * depth) for x in steps] for z in steps]
        grid = _numbers(heights)
        if grid.ndim != 2 or min(grid.shape) < 2:
            raise QuarterstepError(
                "heights must be at least two equal rows of two numbers, or a function that gives one"
            )
        return cls._of(Patch(primitives.terrain(grid, width, depth) + triple("centre", centre)))

    @classmethod
    def ribbon(
        cls, path: Any, width: float, *, lip: float = 0, thickness: float = 40, detail: int = 6, up: Triple = (0, 1, 0)
    ) -> Self:
        """A road whose surface curves through the points of `path`, in `detail` pieces from each to the next.

        With a `lip`, the height of a wall along each side, it is a chute.
        """
        if len(points := _points("the path", path, 3)) < 2:
            raise QuarterstepError("a ribbon's path needs at least two points")
        section = positive("width", width), number("lip", lip, 0), positive("thickness", thickness)
        line = primitives.curve(points, integer("detail", detail, 1, 500))
        return cls._of(Patch(primitives.ribbon(line, *section, np.array(direction("up", up)))))

    @property
    def triangles(self) -> Array:
        """The corners, as a new (n, 3, 3) array."""
        return np.concatenate([np.zeros((0, 3, 3)), *(patch.corners for patch in self._patches)])

    @functools.cached_property
    def _reach(self) -> float:
        return float(np.linalg.norm(self.triangles, axis=2).max(initial=0))

    def moved(self, offset: Triple) -> Self:
        """Shifted by an offset."""
        return self._transformed(matrices.affine(None, triple("offset", offset)))

    def rotated(self, axis: Triple, degrees: float) -> Self:
        """Turned right-handedly about an axis through the origin."""
        return self._transformed(
            matrices.affine(matrices.rotation(direction("axis", axis), number("degrees", degrees)))
        )

    def scaled(self, factor: float | Triple) -> Self:
        """Scaled about the origin. A negative factor mirrors it, and outsides stay outsides."""
        return self._transformed(
            matrices.affine(np.diag(triple("factor", (factor,) * 3 if np.isscalar(factor) else factor)))
        )

    def inside_out(self) -> Self:
        """With every face turned round, for a room or a hollow world."""
        return self._of(*(patch.reversed() for patch in self._patches))

    def lumpy(self, height: float, size: float, *, seed: int = 0) -> Self:
        """With its corners pushed about by up to about `height`, in lumps about `size` apart, and flat faces."""
        height, size, seed = number("height", height), positive("size", size), integer("seed", seed, 0, 2**32)

        def pushed(corners: Array) -> Array:
            push = np.stack([noise(corners / size, 3 * seed + axis) for axis in range(3)], axis=-1)
            return np.round((corners + height * push) * _GRAIN) / _GRAIN

        return self._of(*(replace(patch, corners=pushed(patch.corners), normals=None) for patch in self._patches))

    def flat(self) -> Self:
        """Shaded so that each face shows."""
        return self._of(*(replace(patch, normals=None) for patch in self._patches))

    def smooth(self, crease: float = 50) -> Self:
        """Shaded as a curve, except at edges that bend by more than `crease` degrees."""
        normals = vertex_attributes.smooth_normals(self.triangles, number("crease", crease, 0, 180))
        parts = np.split(normals, np.cumsum([len(patch.corners) for patch in self._patches]))
        return self._of(*(replace(patch, normals=part) for patch, part in zip(self._patches, parts, strict=False)))

    def colored(self, color: str | Sequence[float] | Callable[[Any, Any], Any], *, chequer: bool = False) -> Self:
        """In a colour: a CSS name, `"#rrggbb"`, or numbers from 0 to 1. With alpha it is translucent.

        A function `color(position, normal)` is asked for each flat face, and for each corner of a smooth one. A faint
        `chequer` helps the eye to judge distance on large plain faces.
        """
        if callable(color):
            return self._of(*(painted(patch, color, bool(chequer)) for patch in self._patches))
        rgba = color_of(color)
        material = Material(rgba, alpha="blend" if rgba[3] < 1 else "opaque", chequer=bool(chequer))
        return self._of(*(Patch(patch.corners, patch.normals, material=material) for patch in self._patches))

    def textured(self, image: Any, *, tile: float | None = None) -> Self:
        """Covered by a Pillow image, or a (height, width, 3 or 4) array. Clear pixels are holes.

        The picture fills each side of the box round the mesh, upright; or it repeats every `tile` units.
        """
        texture, points = vertex_attributes.texture_of(image), self.triangles.reshape(-1, 3)
        low, size = np.zeros(3), np.full(3, 1 if tile is None else positive("tile", tile))
        if tile is None and len(points):
            low, size = points.min(axis=0), np.ptp(points, axis=0)
        alpha = "cutout" if texture[..., 3].min() < 128 else "opaque"
        material = Material(texture=texture, alpha=alpha, repeats=(tile is not None, tile is not None))
        return self._of(
            *(
                Patch(
                    patch.corners, patch.normals, vertex_attributes.box_uvs(patch.corners, low, size), material=material
                )
                for patch in self._patches
            )
        )

    def glowing(self) -> Self:
        """At its full colour whatever the light. Colour it first."""
        return self._with_material(lit=False)

    def one_sided(self) -> Self:
        """Seen only from the front, which is quicker to draw. Colour it first."""
        return self._with_material(one_sided=True)

    def _with_material(self, **changes: Any) -> Self:
        return self._of(
            *(replace(patch, material=replace(patch.material or Material(), **changes)) for patch in self._patches)
        )

    def _transformed(self, matrix: Array) -> Self:
        return self._of(*(patch.transformed(matrix) for patch in self._patches))

    def __add__(self, other: "Mesh") -> Self:
        return self._of(*self._patches, *other._patches) if isinstance(other, Mesh) else NotImplemented

    def __len__(self) -> int:
        """The number of triangles."""
        return sum(len(patch.corners) for patch in self._patches)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self)} triangles>"


def mesh_of(*patches: Patch) -> Mesh:
    """A mesh that is made of these patches. This and the next two are for the engine, and are not public."""
    return Mesh._of(*patches)


def patches_of(mesh: Mesh) -> tuple[Patch, ...]:
    """A mesh's triangles, grouped by material."""
    return mesh._patches


def reach_of(mesh: Mesh) -> float:
    """How far a mesh's furthest corner is from the origin."""
    return mesh._reach


def _numbers(value: Any) -> Array:
    """An array of floats; an empty one if it is anything else."""
    try:
        return np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.zeros(0)


def _points(what: str, value: Any, axes: int) -> Array:
    points = _numbers(value)
    if points.ndim != 2 or points.shape[1] != axes or not (np.abs(points) <= LARGEST).all():
        raise QuarterstepError(f"{what} must be given as {axes} finite numbers at a time, not {value!r:.60}")
    return points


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
