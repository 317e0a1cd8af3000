"""One tick of an object's physics, under any gravity. It uses rays, so it is the same under both sets of rules."""

from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.queries import EITHER_SIDE, Hit, cast, front_normal, reset
from quarterstep.collision.free.volumes import surface_height
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import Trait
from quarterstep.gravity.pull import NORMAL_TYPE, Pull, Sources, find_pull
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import Float, Int
from quarterstep.numeric.vectors import Vec, along, cross, dot, flatten, map_point, scale, transport, unit
from quarterstep.objects.slots import AHEAD, FRAMED, MOVE_ANGLES, MOVE_FLAGS, POSITION, SPEED, UP, VELOCITY, Moved
from quarterstep.script.names import FIELDS

_RADIUS, _GRAVITY, _BOUNCE = FIELDS["oWallHitboxRadius"], FIELDS["oGravity"], FIELDS["oBounciness"]
_DRAG, _FRICTION, _BUOYANCY = FIELDS["oDragStrength"], FIELDS["oFriction"], FIELDS["oBuoyancy"]
_NOT_THERE = Trait.CAMERA_ONLY | Trait.INTANGIBLE
_KNEE = f64(40)  # It steps over what is lower than this, and down as far.


@wide_kernel
def _read(memory: int, slot: int) -> float:
    return Float.at(memory, slot).value


@wide_kernel
def _read_vector(memory: int, slot: int) -> Vec:
    return _read(memory, slot), _read(memory, slot + 1), _read(memory, slot + 2)


@wide_kernel
def _write_vector(memory: int, slot: int, value: Vec) -> None:
    Float.at(memory, slot).value, Float.at(memory, slot + 1).value, Float.at(memory, slot + 2).value = value


@wide_kernel
def _reach(hit: Hit, parts: Parts, own: int, start: Vec, way: Vec, limit: float) -> bool:
    """Whether a ray meets anything but the object's own part."""
    reset(hit, limit)
    cast(hit, parts, start, way, _NOT_THERE, EITHER_SIDE, own)
    return hit.part >= 0


@wide_kernel
def _follow_gravity(memory: int, space: Space, sources: Sources, own: int) -> Vec:
    up, ahead, pull = unit(_read_vector(memory, UP)), _read_vector(memory, AHEAD), Pull.at(Pull.stack(), 0)
    find_pull(
        pull, sources, space.parts, along(_read_vector(memory, POSITION), up, _KNEE), up, -1, False, NORMAL_TYPE, own
    )
    new = (-pull.down.x, -pull.down.y, -pull.down.z)
    if dot(new, new) < 0.5 or dot(new, up) > 1.0 - 1e-12:
        return up
    _write_vector(memory, UP, new)
    _write_vector(memory, AHEAD, unit(flatten(transport(ahead, up, new) if dot(new, up) > -0.999 else ahead, new)))
    Int.at(memory, FRAMED).value = 1
    return new


@Entry
@wide_kernel
def object_step(memory: int, space_address: int, sources: int, own: int, moves: bool, stops_at_edges: bool) -> None:
    """Turn an object's frame to gravity; and if it `moves`, take it along its move yaw and let it fall."""
    space, hit = Space.at(space_address, 0), Hit.at(Hit.stack(), 0)
    up, parts = _follow_gravity(memory, space, Sources.at(sources, 0), own), space.parts
    if not moves:
        return
    here, ahead, yaw = (
        _read_vector(memory, POSITION),
        _read_vector(memory, AHEAD),
        Int.at(memory, MOVE_ANGLES + 1).value,
    )
    speed, rise, down = _read(memory, SPEED), _read(memory, VELOCITY + 1), scale(up, -1.0)
    was_grounded, flags = Int.at(memory, MOVE_FLAGS).value & Moved.ON_GROUND != 0, 0
    way = unit(scale(along(scale(ahead, cos(yaw)), cross(up, ahead), sin(yaw)), speed))
    knee, stride = along(here, up, _KNEE), abs(speed)
    if stride > 0.0 and _reach(hit, parts, own, knee, way, stride + _read(memory, _RADIUS)):
        part = Part.at(parts.rows, hit.part)
        if abs(dot(front_normal(part, Triangle.at(part.triangles, hit.slot)), up)) < 0.5:
            stride, flags = max(0.0, hit.distance - _read(memory, _RADIUS) - 0.5), Moved.HIT_WALL
        stride = min(stride, max(0.0, hit.distance - 1.0))
    if stops_at_edges and was_grounded and not _reach(hit, parts, own, along(knee, way, stride), down, 3.0 * _KNEE):
        stride, flags = 0.0, flags | Moved.HIT_EDGE
    knee = along(knee, way, stride)

    rise = max(rise + _read(memory, _GRAVITY), -78.0)
    if surface_height(space.volumes, space.volume_count, False, knee, up, 0.0) > 0.0:
        rise, flags = (rise + _read(memory, _BUOYANCY)) * 0.85, flags | Moved.UNDER_WATER
    if rise > 0.0 and _reach(hit, parts, own, knee, up, rise + _KNEE):
        rise = 0.0
    here = along(knee, up, rise - _KNEE)
    if _reach(hit, parts, own, knee, down, _KNEE - rise + (_KNEE if was_grounded and rise <= 0.0 else 0.0)):
        here = along(knee, down, hit.distance)
        if Part.at(parts.rows, hit.part).moved:
            here = map_point(Part.at(parts.rows, hit.part).motion, here)
        flags |= Moved.ON_GROUND if was_grounded else Moved.ON_GROUND | Moved.LANDED
        rise, speed = rise * _read(memory, _BOUNCE), speed * _read(memory, _FRICTION)
        if rise < -2.0 * _read(memory, _GRAVITY):
            rise = 0.0
    else:
        flags |= Moved.IN_AIR
    _write_vector(memory, POSITION, here)
    Float.at(memory, SPEED).value = speed * max(0.0, 1.0 - abs(speed) * _read(memory, _DRAG) * 1e-4)
    Float.at(memory, VELOCITY + 1).value, Int.at(memory, MOVE_FLAGS).value = rise, flags
