"""The triangles of simple shapes and of polygons, as (n, 3, 3) arrays that run anticlockwise from outside."""

import functools
import itertools
import math

import numpy as np

from quarterstep.numeric.matrices import cross, normalized
from quarterstep.numeric.portable_arrays import cosines, multiply_adds, sines
from quarterstep.numeric.records import Array

_MOST_EARS = 2000  # A concave polygon with more corners than this is cut as a fan.


def _outward(triangles: Array) -> Array:
    """Triangles around the origin, all facing away from it."""
    inward = np.linalg.det(triangles) < 0
    triangles[inward] = triangles[inward][:, ::-1]
    return triangles


def areas(triangles: Array) -> Array:
    """Each one's normal, with a length of twice its area."""
    return cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def sheet(grid: Array) -> Array:
    """Two triangles for each cell of a (rows, columns, 3) grid whose rows, from the front, run right and stack up."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def box() -> Array:
    """The cube of side 1 around the origin."""
    square = np.array([(0.5, -0.5, -0.5), (0.5, 0.5, -0.5), (0.5, 0.5, 0.5), (0.5, -0.5, 0.5)])
    faces = np.array([np.roll(square * (side, 1, 1), axis, axis=1) for axis in range(3) for side in (1, -1)])
    return _outward(faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3))


@functools.cache
def _icosahedron() -> Array:
    golden = (1 + math.sqrt(5)) / 2
    points = [np.roll((0, a, b * golden), turn) for a in (1, -1) for b in (1, -1) for turn in range(3)]
    faces = [
        face
        for face in itertools.combinations(points, 3)
        if all(np.linalg.norm(a - b) < 2.1 for a, b in itertools.combinations(face, 2))
    ]
    return _outward(np.array(faces))


def ball(detail: int) -> Array:
    """The unit sphere: an icosahedron with each edge cut into `detail` pieces."""
    i, j = np.nonzero(np.add.outer(range(detail), range(detail)) < detail)
    upright = np.transpose([(i, j), (i + 1, j), (i, j + 1)], (2, 0, 1))
    inverted = np.transpose([(i + 1, j), (i + 1, j + 1), (i, j + 1)], (2, 0, 1))[i + j < detail - 1]
    steps = np.concatenate([upright, inverted])
    u, v = steps[..., :1], steps[..., 1:]
    return normalized(np.concatenate([a * (detail - u - v) + b * u + c * v for a, b, c in _icosahedron()]))


def _lathe(profile: Array, normals: Array, sides: int) -> tuple[Array, Array]:
    """Corners and normals of a rising outline of (radius, y) points, spun about the y axis."""
    turn = np.arange(sides + 1) % sides * (2 * np.pi / sides)

    def spun(outline: Array) -> Array:
        radius, y = outline[:, :1], outline[:, 1:]
        return sheet(np.stack(np.broadcast_arrays(radius * sines(turn), y, radius * cosines(turn)), axis=-1))

    corners = spun(profile)
    has_area = areas(corners).any(axis=1)
    return corners[has_area], spun(normals)[has_area]


def torus(radius: float, tube: float, detail: int) -> tuple[Array, Array]:
    turn = np.arange(2 * detail + 1) % (2 * detail) * (np.pi / detail)
    normals = np.transpose([cosines(turn), sines(turn)])
    return _lathe(normals * tube + (radius, 0), normals, 4 * detail)


def capsule(radius: float, length: float, detail: int) -> tuple[Array, Array]:
    turn = np.linspace(0, np.pi / 2, detail + 1)
    cap = np.transpose([sines(turn[::-1]), sines(turn)])
    normals = np.concatenate([cap[::-1] * (1, -1), cap])
    ends = np.repeat([(0, -length / 2), (0, length / 2)], detail + 1, axis=0)
    return _lathe(normals * radius + ends, normals, 4 * detail)


def triangulate(corners: Array, sizes: Array) -> tuple[Array, Array]:
    """Cut polygons, whose corners are listed one after another, into triangles, keeping their order.

    Gives the rows of `corners` that make each triangle, and the polygon that it came from.
    """
    starts, counts = np.cumsum(sizes) - sizes, sizes - 2
    polygon = np.repeat(np.arange(len(sizes)), counts)
    firsts = np.cumsum(counts) - counts
    blade = np.arange(len(polygon)) - firsts[polygon]
    triangles = starts[polygon, None] + np.transpose([0 * blade, blade + 1, blade + 2])
    # A fan is right unless one of its blades faces the other way.
    blades = areas(corners[triangles])
    normals = np.add.reduceat(blades, firsts) if len(blades) else blades
    for number in np.unique(polygon[(blades * normals[polygon]).sum(axis=1) < 0]):
        if sizes[number] <= _MOST_EARS:
            ears = _clip_ears(corners[starts[number] : starts[number] + sizes[number]], normals[number])
            triangles[firsts[number] : firsts[number] + counts[number]] = starts[number] + ears
    return triangles, polygon


def _turns_left(first: complex, second: complex) -> bool:
    return first.real * second.imag > first.imag * second.real


def _holds_any(corners: Array, points: Array) -> bool:
    """Whether a triangle holds any of the points, even on an edge. All are complex numbers."""
    edges = (corners[[1, 2, 0]] - corners)[:, None]
    offsets = points - corners[:, None]
    sides = multiply_adds(offsets.real, -edges.imag, offsets.imag * edges.real)
    return bool((sides >= 0).all(axis=0).any())


def _clip_ears(outline: Array, normal: Array) -> Array:
    axis = int(np.argmax(np.abs(normal)))
    flat = outline[:, (axis + 1) % 3] + 1j * outline[:, (axis + 2) % 3] * np.sign(normal[axis])
    left, ears, place, refused = list(range(len(flat))), [], 0, 0
    while len(left) > 2:
        ear = left[(place - 1) % len(left)], left[place % len(left)], left[(place + 1) % len(left)]
        a, b, c = flat[list(ear)]
        others = flat[left]
        others = others[(others != a) & (others != b) & (others != c)]
        clean = _turns_left(b - a, c - a) and not _holds_any(flat[list(ear)], others)
        if clean or refused > len(left):  # An outline that crosses itself has no clean ear, and loses any corner.
            ears.append(ear)
            left.remove(ear[1])
            refused = 0 if clean else refused
        else:
            place, refused = place + 1, refused + 1
    return np.array(ears)
