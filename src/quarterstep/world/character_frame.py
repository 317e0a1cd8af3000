"""Between the world and the character's own frame, which under classic rules is the world itself."""

import math

from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.portable import cosine, sine
from quarterstep.numeric.vectors import Vec, dot, map_point, map_vector, unmap_point
from quarterstep.objects.motion import angle_of_degrees, bearing, degrees_of_angle
from quarterstep.state.body import Body

_RADIANS_A_DEGREE = math.pi / 180


@Entry
@wide_kernel
def feet_of(address: int, free: bool) -> Vec:
    body = Body.at(address, 0)
    if free:
        return map_point(body.frame, (body.x, body.y, body.z))
    return body.x, body.y, body.z


@Entry
@wide_kernel
def direction_in_world(address: int, free: bool, x: float, y: float, z: float) -> Vec:
    return map_vector(Body.at(address, 0).frame, (x, y, z)) if free else (x, y, z)


@Entry
@wide_kernel
def point_in_frame(address: int, free: bool, point: Vec) -> Vec:
    return unmap_point(Body.at(address, 0).frame, point) if free else point


@Entry
@wide_kernel
def facing_of(address: int, free: bool) -> Vec:
    turn = degrees_of_angle(Body.at(address, 0).yaw) * _RADIANS_A_DEGREE
    return direction_in_world(address, free, sine(turn), 0.0, cosine(turn))


@Entry
@wide_kernel
def yaw_toward(address: int, free: bool, way: Vec) -> int:
    """The yaw of a direction in the world."""
    across = 0.0 + dot(direction_in_world(address, free, 1.0, 0.0, 0.0), way)  # Adding 0 turns -0 into 0.
    ahead = 0.0 + dot(direction_in_world(address, free, 0.0, 0.0, 1.0), way)
    return angle_of_degrees(bearing(across, ahead))
