"""Water and gas as volumes: a box or a ball under any affine map."""

from quarterstep.collision.free.local_triangles import FAR
from quarterstep.numeric.kernels import sqrt, wide_kernel
from quarterstep.numeric.records import I32, Record
from quarterstep.numeric.vectors import Affine, Vec, dot, map_point, map_vector


class Volume(Record):
    to_unit: Affine  # Takes the volume to the box, or the ball, from -1 to 1.
    ball: I32
    gas: I32


@wide_kernel
def _span(volume: Volume, point: Vec, up: Vec) -> tuple[float, float]:
    """The stretch of a line that lies in a volume. It is empty if the first end is past the second."""
    start, step = map_point(volume.to_unit, point), map_vector(volume.to_unit, up)
    if volume.ball:
        middle = -dot(start, step) / dot(step, step)
        square = middle * middle + (1.0 - dot(start, start)) / dot(step, step)
        return (middle - sqrt(square), middle + sqrt(square)) if square > 0.0 else (FAR, -FAR)
    enters, leaves = -FAR, FAR
    for axis in range(3):
        rate = step[axis] if step[axis] != 0.0 else 1e-100
        first, second = (-1.0 - start[axis]) / rate, (1.0 - start[axis]) / rate
        enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
    return enters, leaves


@wide_kernel
def surface_height(volumes: int, count: int, gas: bool, point: Vec, up: Vec, reach: float) -> float:
    """How far up from a point the surface of the water or gas is; `-FAR` if there is none.

    A volume that only begins more than `reach` above the point is overhead, and does not count.
    """
    level = -FAR
    for number in range(count):
        volume = Volume.at(volumes, number)
        if (volume.gas != 0) == gas:
            enters, leaves = _span(volume, point, up)
            if enters < leaves and enters <= reach:
                level = max(level, leaves)
    return level
