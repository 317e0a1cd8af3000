"""Small flat shapes, as vertices: particles, stars, and the shadows under objects."""

from enum import IntEnum

import numpy as np

from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.records import F32, F64, Array, Point, Record, address_of
from quarterstep.numeric.vectors import Vec, Vector, along, cross, get, put_point, scale, unit

CORNERS = 6  # Of two triangles.
_RIGHTS = np.array([-1.0, 1, 1, -1, 1, -1])
_TOPS = np.array([-1.0, -1, 1, -1, 1, 1])


class BillboardShape(IntEnum):
    DISC = 0
    SQUARE = 1
    SPARKLE = 2
    RING = 3
    GLOW = 4


class BillboardVertex(Record):
    position: Point
    spot: Point  # Its corner of the square, and then the shape.
    color: Point
    alpha: F32


class Plate(Record):
    """A billboard that lies in a plane of its own."""

    centre: Vector
    normal: Vector
    ahead: Vector  # Roughly the way that its top edge is.
    radius: F64
    color: Vector
    alpha: F64
    shape: F64


@wide_kernel
def put_billboard(
    vertices: int, number: int, centre: Vec, right: Vec, top: Vec, color: Vec, alpha: float, shape: float
) -> None:
    """`right` and `top` go from its centre to its edges."""
    for corner in range(CORNERS):
        vertex = BillboardVertex.at(vertices, number * CORNERS + corner)
        put_point(vertex.position, along(along(centre, right, _RIGHTS[corner]), top, _TOPS[corner]))
        put_point(vertex.spot, (_RIGHTS[corner], _TOPS[corner], shape))
        put_point(vertex.color, color)
        vertex.alpha = alpha


@Entry
@wide_kernel
def _put_plates(plates: int, count: int, vertices: int) -> None:
    for number in range(count):
        plate = Plate.at(plates, number)
        right = scale(unit(cross(get(plate.normal), get(plate.ahead))), plate.radius)
        top = cross(right, get(plate.normal))
        put_billboard(vertices, number, get(plate.centre), right, top, get(plate.color), plate.alpha, plate.shape)


def empty_billboards(count: int) -> Array:
    """Room for their vertices, as (count, corners, numbers)."""
    return np.empty((count, CORNERS, BillboardVertex.dtype.itemsize // 4), np.float32)


def plate_vertices(plates: Array) -> Array:
    """From a float64 row for each, with the numbers of a `Plate`."""
    vertices = empty_billboards(len(plates))
    _put_plates.call(address_of(plates), len(plates), address_of(vertices))
    return vertices
