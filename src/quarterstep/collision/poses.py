"""Where a moving solid is, and the matrices that follow from that."""

import math
from typing import NamedTuple

from quarterstep.collision.free.bvh import Part
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.portable import sine_and_cosine
from quarterstep.numeric.records import I32, Point, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    along,
    cross,
    dot,
    flatten,
    get,
    get_point,
    map_point,
    map_vector,
    put,
    scale,
    unit,
)

Packed = tuple[Vec, Vec, Vec, Vec, Vec]


class Pose(NamedTuple):
    """The angles are pitch, yaw and roll, at 65536 to the turn, in the frame whose y is `up` and whose z is `ahead`."""

    position: Vec = (0.0, 0.0, 0.0)
    angles: Vec = (0, 0, 0)
    scale: Vec = (1.0, 1.0, 1.0)
    up: Vec = (0.0, 1.0, 0.0)
    ahead: Vec = (0.0, 0.0, 1.0)


class Angles(Record):
    pitch: I32
    yaw: I32
    roll: I32


class PoseRow(Record):
    """A `Pose` as an object has it."""

    position: Point
    angles: Angles
    scale: Point
    up: Point
    ahead: Point


@wide_kernel
def get_angles(angles: Angles) -> Vec:
    return angles.pitch, angles.yaw, angles.roll


@wide_kernel
def copy_angles(target: Angles, source: Angles) -> None:
    target.pitch, target.yaw, target.roll = source.pitch, source.yaw, source.roll


@wide_kernel
def get_pose(row: PoseRow) -> Packed:
    return (
        get_point(row.position),
        get_angles(row.angles),
        get_point(row.scale),
        get_point(row.up),
        get_point(row.ahead),
    )


@wide_kernel
def _turned(first: Vec, second: Vec, angle: float) -> tuple[Vec, Vec]:
    """Two axes, with the first turned toward the second."""
    sin, cos = sine_and_cosine(angle * math.pi / 32768.0) if angle else (angle, 1.0)
    return along(scale(first, cos), second, sin), along(scale(second, cos), first, -sin)


@wide_kernel
def _write(to_world: Affine, to_own: Affine, pose: Packed) -> float:
    """Set a pose's matrix and its inverse, and give its least scale."""
    position, angles, sizes, y, z = pose
    y = unit(y)
    z = unit(flatten(z, y))
    z, x = _turned(z, cross(y, z), angles[1])
    y, z = _turned(y, z, angles[0])
    x, y = _turned(x, y, angles[2])
    put(to_world.x, scale(x, sizes[0]))
    put(to_world.y, scale(y, sizes[1]))
    put(to_world.z, scale(z, sizes[2]))
    put(to_world.origin, position)
    x, y, z = scale(x, 1.0 / sizes[0]), scale(y, 1.0 / sizes[1]), scale(z, 1.0 / sizes[2])
    put(to_own.x, (x[0], y[0], z[0]))
    put(to_own.y, (x[1], y[1], z[1]))
    put(to_own.z, (x[2], y[2], z[2]))
    put(to_own.origin, (-dot(x, position), -dot(y, position), -dot(z, position)))
    return min(abs(sizes[0]), min(abs(sizes[1]), abs(sizes[2])))


@wide_kernel
def _compose(result: Affine, second: Affine, first: Affine) -> None:
    put(result.x, map_vector(second, get(first.x)))
    put(result.y, map_vector(second, get(first.y)))
    put(result.z, map_vector(second, get(first.z)))
    put(result.origin, map_point(second, get(first.origin)))


@wide_kernel
def _differ(now: Packed, before: Packed) -> bool:
    for part in range(len(now)):
        for axis in range(3):
            if now[part][axis] != before[part][axis]:
                return True
    return False


@wide_kernel
def note_pose(part: Part, extent: float) -> None:
    """Say that a part has new poses. In its own space, none of it is further than `extent` from the origin."""
    position, _, sizes, up, ahead = get_pose(PoseRow.at(part.poses, 0))
    x, y, z = abs(sizes[0]), abs(sizes[1]), abs(sizes[2])
    across = cross(up, ahead)
    has_inverse = x * y * z > 0.0 and dot(across, across) > 0.25 and dot(up, up) + dot(ahead, ahead) < 4.0
    put(part.centre, position)
    part.radius = 1.001 * extent * max(x, max(y, z)) + 1.0 if has_inverse else math.inf
    part.stale = True


@Entry
@wide_kernel
def pose_part(parts: int, number: int) -> None:
    """Work out a part's maps from its poses."""
    part, scratch = Part.at(parts, number), Affine.stack()
    now, before = get_pose(PoseRow.at(part.poses, 0)), get_pose(PoseRow.at(part.poses, 1))
    placed = get(part.placed), (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    part.stale = False
    part.moved = _differ(now, before)
    forward, back = Affine.at(scratch, 0), Affine.at(scratch, 1)
    part.least_scale = _write(part.to_world, part.to_own, now)
    _write(forward, back, before)
    _compose(part.motion, part.to_world, back)
    _write(forward, back, placed)
    _compose(part.to_placed, forward, part.to_own)
    _compose(part.from_placed, part.to_world, back)
