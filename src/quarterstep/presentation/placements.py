"""Where objects are drawn, part of the way through a tick."""

import math

import numpy as np

from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.portable import sine_and_cosine
from quarterstep.numeric.records import Array, Double, Int, Point, address_of
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Vec, along, cross, get_point, length, scale, sub
from quarterstep.objects.slots import AHEAD, DRAWN, FRAMED, SLOT_COUNT, UP, WAS_DRAWN
from quarterstep.state.objects import DrawnPose

_LONGEST_GLIDE = f64(1500)  # An object that goes further in a tick is not drawn on the way.
_RADIANS_A_UNIT = f64(math.pi / 0x8000)
_INFINITY = f64(math.inf)


@wide_kernel
def _sine_and_cosine(was: int, now: int, lag: float) -> tuple[float, float]:
    radians = (f64(now) - f64(wrap16(now - was)) * lag) * _RADIANS_A_UNIT
    return sine_and_cosine(radians)


@wide_kernel
def _put_column(matrices: int, number: int, column: int, value: Vec) -> None:
    """A script can write any bits, and those that are no finite number count as 0."""
    for row in range(3):
        part = value[row]
        Double.at(matrices, 16 * number + 4 * row + column).value = part if abs(part) < _INFINITY else 0.0


@wide_kernel
def _in_frame(row: int, way: Vec, is_framed: bool) -> Vec:
    if not is_framed:
        return way
    up, ahead = get_point(Point.at(row + 4 * UP, 0)), get_point(Point.at(row + 4 * AHEAD, 0))
    return along(along(scale(cross(up, ahead), way[0]), up, way[1]), ahead, way[2])


@Entry
@wide_kernel
def _place(rows: int, count: int, share: float, only_turns: bool, matrices: int) -> None:
    for number in range(count):
        row = rows + 4 * SLOT_COUNT * number
        was, now = DrawnPose.at(row + 4 * WAS_DRAWN, 0), DrawnPose.at(row + 4 * DRAWN, 0)
        move = sub(get_point(now.position), get_point(was.position))
        lag = 1.0 - share if length(move) < _LONGEST_GLIDE else 0.0
        sp, cp = _sine_and_cosine(was.angles.pitch, now.angles.pitch, lag)
        sy, cy = _sine_and_cosine(was.angles.yaw, now.angles.yaw, lag)
        sr, cr = _sine_and_cosine(was.angles.roll, now.angles.roll, lag)
        is_framed = Int.at(row, FRAMED).value != 0 and not only_turns
        left = cy * cr + sp * sy * sr, cp * sr, sp * cy * sr - sy * cr
        up = sp * sy * cr - cy * sr, cp * cr, sy * sr + sp * cy * cr
        _put_column(matrices, number, 0, _in_frame(row, left, is_framed))
        _put_column(matrices, number, 1, _in_frame(row, up, is_framed))
        _put_column(matrices, number, 2, _in_frame(row, (cp * sy, -sp, cp * cy), is_framed))
        if not only_turns:
            at = get_point(now.position)
            _put_column(matrices, number, 3, along(at, move, -lag) if lag else at)
        Double.at(matrices, 16 * number + 15).value = 1.0


def placements(rows: Array, share: float, *, only_turns: bool = False) -> Array:
    """A matrix for each object, from its slots. With `only_turns` it has no place, and no frame of gravity."""
    matrices = np.zeros((len(rows), 4, 4))
    _place.call(address_of(rows), len(rows), share, only_turns, address_of(matrices))
    return matrices
