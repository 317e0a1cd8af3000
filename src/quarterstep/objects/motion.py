"""An object's own axes, and moving and turning by them. The entries take the address of its row."""

import math

import numpy as np

from quarterstep.collision.poses import Angles, copy_angles, get_angles
from quarterstep.numeric.angles import DEGREES_A_UNIT, HALF_TURN
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.portable import arctangent, hypotenuse, sine_and_cosine
from quarterstep.numeric.primitives import address_in, copy_bytes
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Vec, add, along, cross, dot, get_point, put_point, scale, sub
from quarterstep.state.objects import DrawnPose, ObjectRow

Axes = tuple[Vec, Vec, Vec]

_RADIANS_A_UNIT = math.tau / 0x10000
_DEGREES_A_RADIAN = 180 / math.pi
_TURNS_A_DEGREE = 1 / 360
_DRAWN_SIZE = DrawnPose.dtype.itemsize


@wide_kernel
def _within_a_turn(degrees: float) -> float:
    """`fmod` by 360, which is slow. Each step here is exact."""
    if abs(degrees) < 360.0:
        return degrees
    left = abs(degrees) - 360.0 * np.floor(abs(degrees) * _TURNS_A_DEGREE)
    is_right = abs(degrees) < 1e12 and 0.0 <= left < 360.0
    return math.copysign(left, degrees) if is_right else np.fmod(degrees, 360.0)


@wide_kernel
def angle_of_degrees(degrees: float) -> int:
    """`from_degrees`, for kernels. What is not finite comes to 0."""
    return wrap16(int(np.rint(_within_a_turn(degrees) * HALF_TURN / 180.0))) if math.isfinite(degrees) else 0


@wide_kernel
def degrees_of_angle(angle: int) -> float:
    return (angle & 0xFFFF) * DEGREES_A_UNIT


@wide_kernel
def bearing(across: float, ahead: float) -> float:
    """The yaw of a direction, in degrees."""
    return arctangent(across, ahead) * _DEGREES_A_RADIAN


@wide_kernel
def mapped(axes: Axes, vector: Vec) -> Vec:
    return along(along(scale(axes[0], vector[0]), axes[1], vector[1]), axes[2], vector[2])


@wide_kernel
def unmapped(axes: Axes, vector: Vec) -> Vec:
    return dot(axes[0], vector), dot(axes[1], vector), dot(axes[2], vector)


@wide_kernel
def frame_of(row: ObjectRow) -> Axes:
    """The axes in which its angles are measured."""
    up, ahead = get_point(row.up), get_point(row.ahead)
    return cross(up, ahead), up, ahead


@wide_kernel
def take_frame(row: ObjectRow, up: Vec, ahead: Vec) -> None:
    put_point(row.up, up)
    put_point(row.ahead, ahead)
    is_upright = up[0] == 0.0 and up[1] == 1.0 and up[2] == 0.0
    row.framed = not (is_upright and ahead[0] == 0.0 and ahead[1] == 0.0 and ahead[2] == 1.0)


@wide_kernel
def _sine_and_cosine(angle: float) -> tuple[float, float]:
    return sine_and_cosine(angle * _RADIANS_A_UNIT) if angle else (0.0, 1.0)


@Entry
@wide_kernel
def axes_at(address: int, angles: Vec) -> Axes:
    """Its own x, y and z in the world, when it has these angles."""
    row = ObjectRow.at(address, 0)
    sp, cp = _sine_and_cosine(angles[0])
    sy, cy = _sine_and_cosine(angles[1])
    sr, cr = _sine_and_cosine(angles[2])
    x = cy * cr + sp * sy * sr, cp * sr, sp * cy * sr - sy * cr
    y = sp * sy * cr - cy * sr, cp * cr, sy * sr + sp * cy * cr
    z = cp * sy, -sp, cp * cy
    if not row.framed:
        return x, y, z
    frame = frame_of(row)
    return mapped(frame, x), mapped(frame, y), mapped(frame, z)


@wide_kernel
def own_axes(address: int) -> Axes:
    return axes_at(address, get_angles(ObjectRow.at(address, 0).face_angles))


@Entry
@wide_kernel
def to_world(address: int, x: float, y: float, z: float) -> Vec:
    return add(get_point(ObjectRow.at(address, 0).position), mapped(own_axes(address), (x, y, z)))


@Entry
@wide_kernel
def to_own(address: int, x: float, y: float, z: float) -> Vec:
    return unmapped(own_axes(address), sub((x, y, z), get_point(ObjectRow.at(address, 0).position)))


@Entry
@wide_kernel
def move(address: int, forward: float, up: float, right: float) -> None:
    row = ObjectRow.at(address, 0)
    sin, cos = _sine_and_cosine(row.face_angles.yaw)
    step = forward * sin - right * cos, up, forward * cos + right * sin
    put_point(row.position, add(get_point(row.position), mapped(frame_of(row), step) if row.framed else step))


@Entry
@wide_kernel
def set_yaw(address: int, degrees: float) -> None:
    row = ObjectRow.at(address, 0)
    row.face_angles.yaw = row.move_angles.yaw = angle_of_degrees(degrees)


@wide_kernel
def set_angles(row: ObjectRow, pitch: int, yaw: int, roll: int) -> None:
    angles: Angles = row.face_angles
    angles.pitch, angles.yaw, angles.roll = pitch, yaw, roll
    copy_angles(row.move_angles, angles)


@Entry
@wide_kernel
def set_rotation(address: int, pitch: float, yaw: float, roll: float) -> None:
    set_angles(ObjectRow.at(address, 0), angle_of_degrees(pitch), angle_of_degrees(yaw), angle_of_degrees(roll))


@wide_kernel
def _turned(degrees: float, goal: float, most: float) -> float:
    """The short way round toward a goal."""
    return degrees + max(-most, min(most, (goal - degrees + 180.0) % 360.0 - 180.0))


@Entry
@wide_kernel
def face(address: int, x: float, y: float, z: float, most: float) -> None:
    row = ObjectRow.at(address, 0)
    across, _, ahead = unmapped(frame_of(row), sub((x, y, z), get_point(row.position)))
    set_yaw(address, _turned(degrees_of_angle(row.face_angles.yaw), bearing(across, ahead), most))


@Entry
@wide_kernel
def pitch_toward(address: int, x: float, y: float, z: float, most: float) -> None:
    """Raise or lower its +z toward a point. A positive pitch looks down."""
    row = ObjectRow.at(address, 0)
    across, up, ahead = unmapped(frame_of(row), sub((x, y, z), get_point(row.position)))
    pitch = _turned(degrees_of_angle(row.face_angles.pitch), bearing(-up, hypotenuse(across, ahead, 0.0)), most)
    row.face_angles.pitch = row.move_angles.pitch = angle_of_degrees(pitch)


@Entry
@wide_kernel
def seat(address: int, host: int, home: Vec, up: Vec, ahead: Vec, home_only: bool) -> None:
    """Give an object a home and a frame that are along its host's axes. It moves as its home does."""
    row, axes = ObjectRow.at(address, 0), own_axes(host)
    away = sub(get_point(row.position), get_point(row.home))
    new_home = add(get_point(ObjectRow.at(host, 0).position), mapped(axes, home))
    put_point(row.home, new_home)
    if not home_only:
        put_point(row.position, add(new_home, away))
        take_frame(row, mapped(axes, up), mapped(axes, ahead))


@wide_kernel
def copy_drawn(target: DrawnPose, source: DrawnPose) -> None:
    copy_bytes(address_in(target), address_in(source), _DRAWN_SIZE)


@wide_kernel
def show(row: ObjectRow) -> None:
    """Draw it where it is."""
    drawn = row.drawn.position
    drawn.x, drawn.y, drawn.z = row.position.x, f64(row.position.y) + f64(row.drawing_offset), row.position.z
    copy_angles(row.drawn.angles, row.face_angles)


@wide_kernel
def appear(row: ObjectRow) -> None:
    """Draw a new object where it is, with no glide from the origin."""
    show(row)
    copy_drawn(row.was_drawn, row.drawn)
