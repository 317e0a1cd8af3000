"""One tick of an object's physics, under any gravity. It uses rays, so it is the same under both sets of rules."""

from quarterstep.collision.free.bvh import Part, Parts, Triangle
from quarterstep.collision.free.queries import Hit, front_normal, reset
from quarterstep.collision.free.short_rays import cast_short, parts_to_ask
from quarterstep.collision.free.volumes import surface_height
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import Trait
from quarterstep.gravity.pull import NORMAL_TYPE, Pull, Sources, find_pull
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.vectors import (
    Vec,
    along,
    cross,
    dot,
    flatten,
    get_point,
    map_point,
    put_point,
    scale,
    transport,
    unit,
)
from quarterstep.objects.records import Pool
from quarterstep.state.objects import Held, Moved, ObjectRow

_NOT_THERE = Trait.CAMERA_ONLY | Trait.INTANGIBLE
_KNEE = f64(40)  # It steps over what is lower than this, and down as far.


@wide_kernel
def _reach(hit: Hit, parts: Parts, own: int, start: Vec, way: Vec, limit: float) -> bool:
    """Whether a ray meets anything but the object's own part."""
    reset(hit, limit)
    cast_short(hit, parts, start, way, _NOT_THERE, own)
    return hit.part >= 0


@wide_kernel
def _follow_gravity(row: ObjectRow, space: Space, sources: Sources, own: int) -> Vec:
    up, ahead, pull = unit(get_point(row.up)), get_point(row.ahead), Pull.at(Pull.stack(), 0)
    find_pull(pull, sources, space.parts, along(get_point(row.position), up, _KNEE), up, -1, False, NORMAL_TYPE, own)
    new = (-pull.down.x, -pull.down.y, -pull.down.z)
    if dot(new, new) < 0.5 or dot(new, up) > 1.0 - 1e-12:
        return up
    put_point(row.up, new)
    put_point(row.ahead, unit(flatten(transport(ahead, up, new) if dot(new, up) > -0.999 else ahead, new)))
    row.framed = 1
    return new


@wide_kernel
def _longest_reach(row: ObjectRow) -> float:
    """No ray of an object's step goes as far as this from its position."""
    along_ground = abs(f64(row.speed)) + abs(f64(row.wall_radius))
    rise = abs(f64(row.velocity.y)) + abs(f64(row.gravity)) + abs(f64(row.buoyancy))
    return 1.001 * (along_ground + rise) + 5.0 * _KNEE


@Entry
@wide_kernel
def object_step(pool_address: int, address: int, moves: bool, stops_at_edges: bool) -> None:
    """Turn an object's frame to gravity; and if it `moves`, take it along its move yaw and let it fall."""
    pool, row = Pool.at(pool_address, 0), ObjectRow.at(address, 0)
    if moves and row.held == Held.HELD:
        return
    space, hit = Space.at(pool.space, 0), Hit.at(Hit.stack(), 0)
    own = space.movers.first_part + row.mover if row.mover >= 0 else -1
    up = _follow_gravity(row, space, Sources.at(pool.sources, 0), own)
    if not moves:
        return
    parts = Parts.at(Parts.stack(), 0)
    parts.rows = space.parts.rows
    parts.count = parts_to_ask(space.parts, get_point(row.position), _longest_reach(row))
    here, ahead, yaw = get_point(row.position), get_point(row.ahead), row.move_angles.yaw
    speed, rise, down = f64(row.speed), f64(row.velocity.y), scale(up, -1.0)
    was_grounded, flags = row.move_flags & Moved.ON_GROUND != 0, 0
    way = unit(scale(along(scale(ahead, cos(yaw)), cross(up, ahead), sin(yaw)), speed))
    knee, stride = along(here, up, _KNEE), abs(speed)
    if stride > 0.0 and _reach(hit, parts, own, knee, way, stride + f64(row.wall_radius)):
        part = Part.at(parts.rows, hit.part)
        if abs(dot(front_normal(part, Triangle.at(part.triangles, hit.slot)), up)) < 0.5:
            stride, flags = max(0.0, hit.distance - f64(row.wall_radius) - 0.5), Moved.HIT_WALL
        stride = min(stride, max(0.0, hit.distance - 1.0))
    sees_ground = False  # Whether `hit` holds what is under the knee where it comes to.
    if stops_at_edges and was_grounded:
        sees_ground = _reach(hit, parts, own, along(knee, way, stride), down, 3.0 * _KNEE)
        if not sees_ground:
            stride, flags = 0.0, flags | Moved.HIT_EDGE
    knee = along(knee, way, stride)

    rise = max(rise + f64(row.gravity), -78.0)
    if surface_height(space.volumes, space.volume_count, False, knee, up, 0.0) > 0.0:
        rise, flags = (rise + f64(row.buoyancy)) * 0.85, flags | Moved.UNDER_WATER
    if rise > 0.0:
        sees_ground = False
        if _reach(hit, parts, own, knee, up, rise + _KNEE):
            rise = 0.0
    here = along(knee, up, rise - _KNEE)
    drop = _KNEE - rise + (_KNEE if was_grounded and rise <= 0.0 else 0.0)
    if (sees_ground and hit.distance < drop - 1.0) or _reach(hit, parts, own, knee, down, drop):
        here = along(knee, down, hit.distance)
        if Part.at(parts.rows, hit.part).moved:
            here = map_point(Part.at(parts.rows, hit.part).motion, here)
        flags |= Moved.ON_GROUND if was_grounded else Moved.ON_GROUND | Moved.LANDED
        rise, speed = rise * f64(row.bounciness), speed * f64(row.friction)
        if rise < -2.0 * f64(row.gravity):
            rise = 0.0
    else:
        flags |= Moved.IN_AIR
    put_point(row.position, here)
    row.speed = speed * max(0.0, 1.0 - abs(speed) * f64(row.drag) * 1e-4)
    row.velocity.y = rise
    row.move_flags = flags
