"""Turning a point as a platform's corners are turned."""

from quarterstep.collision.classic.dynamic import Row, _dot, _rotation
from quarterstep.numeric.kernels import Entry, kernel


@Entry
@kernel
def rotated(pitch: int, yaw: int, roll: int, x: float, y: float, z: float) -> Row:
    first, second, third = _rotation(pitch, yaw, roll, False)
    return _dot(first, x, y, z), _dot(second, x, y, z), _dot(third, x, y, z)
