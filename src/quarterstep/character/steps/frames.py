"""The carried frame of a body under free rules: how it follows gravity and what it stands on."""

from quarterstep.character.body import Stage, doom, set_speed
from quarterstep.character.catalog import Action, Does
from quarterstep.character.steps.probes import (
    CENTRE,
    TALL,
    centre_over,
    feet,
    fits,
    probe,
    supports,
    take_spot,
    unseen,
)
from quarterstep.collision.free.bvh import Part, Triangle
from quarterstep.collision.free.local_triangles import FAR, forget
from quarterstep.collision.free.queries import EITHER_SIDE, cast_part, front_normal, reset
from quarterstep.gravity.pull import NORMAL_TYPE, Pull, find_pull
from quarterstep.numeric.angles import angle_of, cos, sin
from quarterstep.numeric.kernels import f64, outlined, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    add,
    along,
    cross,
    dot,
    flatten,
    get,
    length,
    map_point,
    map_vector,
    put,
    scale,
    sub,
    transport,
    unit,
    unmap_vector,
)
from quarterstep.state.body import Body, Death, Sense

# Cosines of turns of up.
ANY_TURN = f64(1 - 1e-14)
_SHARP_TURN = f64(0.94)
_NEW_FIELD = f64(0.7071)
_REVERSAL = f64(-0.999)
_UNDISPUTED = f64(0.9)  # A field with less than this share of a blend is handing over to another.
_LONGEST_SWEEP = f64(1000)  # A solid that goes further than this in a tick has jumped there.
_LONGEST_LEAD = f64(100)  # A push leaves the centre no further than this ahead of what pushed it.


@wide_kernel
def set_axes(frame: Affine, up: Vec, forward: Vec) -> None:
    """Make a frame orthonormal again."""
    up = unit(up)
    forward = unit(flatten(forward, up))
    put(frame.x, cross(up, forward))
    put(frame.y, up)
    put(frame.z, forward)


@wide_kernel
def _centre(body: Body) -> Vec:
    """In the world, while the frame's origin is at the feet."""
    return map_point(body.frame, (0.0, CENTRE, 0.0))


@wide_kernel
def _copy_frame(target: Affine, source: Affine) -> None:
    put(target.x, get(source.x))
    put(target.y, get(source.y))
    put(target.z, get(source.z))
    put(target.origin, get(source.origin))


@wide_kernel
def recentre(body: Body, stage: Stage) -> None:
    """Move the frame's origin to the feet, and with it every stored height."""
    put(body.frame.origin, map_point(body.frame, feet(body)))
    body.floor_height -= body.y
    body.ceiling_height -= body.y
    body.water_level -= body.y
    body.peak_height -= body.y
    body.x = body.y = body.z = body.safe_x = body.safe_y = body.safe_z = 0.0
    forget(stage.nearby)


@wide_kernel
def swing_up(body: Body, up: Vec) -> None:
    """Carry the axes to a new up by the smallest rotation; for a reversal, by a roll about the camera's heading."""
    old, forward = get(body.frame.y), get(body.frame.z)
    if dot(old, up) < _REVERSAL:
        axis = unit(map_vector(body.frame, (f64(sin(body.camera_yaw)), 0.0, f64(cos(body.camera_yaw)))))
        old, forward = scale(old, -1.0), sub(scale(axis, 2.0 * dot(forward, axis)), forward)
    set_axes(body.frame, up, transport(forward, old, up))


@wide_kernel
def feel_gravity(pull: Pull, body: Body, stage: Stage, point: Vec) -> Vec:
    """Set `pull` to gravity at a point of the world, and give the up that it asks for: the present one if none."""
    up, grounded = get(body.frame.y), body.does & Does.GROUNDED != 0
    find_pull(pull, stage.sources, stage.space.parts, point, up, body.pull.planetoid, grounded, NORMAL_TYPE, -1)
    down = get(pull.down)
    return scale(down, -1.0) if dot(down, down) > 0.5 else up


@wide_kernel
def _keep_course(body: Body, old: Affine) -> None:
    """A flight or a shot goes where its yaw and its pitch point, so those are made to point the way that they did."""
    is_shot = body.action == Action.CANNON_SHOT
    level = f64(body.speed) if is_shot else f64(cos(body.pitch))
    rise = f64(body.vy) if is_shot else f64(sin(body.pitch))
    course = level * f64(sin(body.yaw)), rise, level * f64(cos(body.yaw))
    x, y, z = unmap_vector(body.frame, map_vector(old, course))
    level = length((x, 0.0, z))
    body.yaw = wrap16(angle_of(z, x))
    body.pitch = wrap16(angle_of(level, y))
    body.peak_height = body.y
    if is_shot:
        body.speed = level
    body.vx, body.vy, body.vz = scale((x, y, z), 1.0 if is_shot else f64(body.speed))


@wide_kernel
def _keep_velocity(body: Body, old: Affine, cosine: float) -> None:
    """Undo the carrying of the velocity where it would be wrong.

    In a new field all of it is kept. Between two fields the vertical part is, or it would follow the field lines,
    which never lead from one planet to another.
    """
    if cosine >= _NEW_FIELD and body.pull.share >= _UNDISPUTED:
        return
    if body.action == Action.FLY or body.action == Action.CANNON_SHOT:
        _keep_course(body, old)
        return
    facing = f64(sin(body.yaw)), 0.0, f64(cos(body.yaw))
    level, rising = along((f64(body.drift_x), 0.0, f64(body.drift_z)), facing, body.speed), (0.0, f64(body.vy), 0.0)
    if cosine < _NEW_FIELD:
        velocity = unmap_vector(body.frame, map_vector(old, add(level, rising)))
        body.peak_height, body.marks, body.boost_timer = body.y, 0, 0
    else:
        velocity = add(level, unmap_vector(body.frame, map_vector(old, rising)))
    body.vy = velocity[1]
    set_speed(body, dot(velocity, facing))
    body.drift_x, _, body.drift_z = flatten(velocity, facing)


@wide_kernel
def turn_to_gravity(body: Body, stage: Stage, least: float) -> bool:
    """Turn about the centre to follow gravity, if the cosine of the turn is under `least` and there is room.

    Gravity is felt at the centre too, so turning changes nothing about it and up cannot oscillate.
    """
    centre, old = map_point(body.frame, centre_over(feet(body))), get(body.frame.y)
    up, pull = feel_gravity(body.pull, body, stage, centre), body.pull
    if pull.rate < 1.0 and dot(old, up) >= _REVERSAL:
        up = unit(along(old, sub(up, old), pull.rate))
    cosine, grounded = dot(old, up), body.does & Does.GROUNDED != 0
    if cosine >= least:
        return False
    if grounded and pull.level_ground and cosine < _SHARP_TURN and abs(pull.distance - CENTRE) < 1.0:
        if body.floor.index >= 0 and _still_stands(body, stage):
            return False  # In an inside corner two faces are equally near: stay on this one.
    _copy_frame(stage.old_frame, body.frame)
    swing_up(body, up)
    put(body.frame.origin, sub(centre, map_vector(body.frame, centre_over(feet(body)))))
    forget(stage.nearby)
    probe(body, stage, feet(body))
    if not fits(body, stage):
        _copy_frame(body.frame, stage.old_frame)
        forget(stage.nearby)
        return False
    put(stage.spot, feet(body))
    floats = body.does & Does.WALKS_ON_WATER != 0 and body.water_level > stage.column.floor_height
    if grounded and supports(stage, body.y) and not floats:
        stage.spot.y = stage.column.floor_height
    take_spot(body, stage)
    if body.does & Does.FLIES:
        _keep_velocity(body, stage.old_frame, cosine)
    return True


@wide_kernel
def _still_stands(body: Body, stage: Stage) -> bool:
    probe(body, stage, feet(body))
    return stage.column.floor >= 0 and not stage.column.beside and abs(stage.column.floor_height - body.y) < 1.0


@wide_kernel
def _meets(body: Body, stage: Stage, number: int, start: Vec, end: Vec) -> bool:
    """Whether a segment in the world meets a part."""
    reset(stage.hit, length(sub(end, start)) + 0.01)
    cast_part(stage.hit, stage.space.parts, number, start, unit(sub(end, start)), unseen(body), EITHER_SIDE)
    return stage.hit.part >= 0


@wide_kernel
def _blocked(body: Body, stage: Stage, mover: int, start: Vec, end: Vec) -> bool:
    """Whether anything that has not moved, other than `mover`, lies between two points of the world."""
    for number in range(stage.space.parts.count):
        if number != mover and not Part.at(stage.space.parts.rows, number).moved:
            if _meets(body, stage, number, start, end):
                return True
    return False


@wide_kernel
def _ride(body: Body, stage: Stage, number: int) -> bool:
    """Move with a part, unless that leads through something."""
    motion, frame = Part.at(stage.space.parts.rows, number).motion, body.frame
    start = _centre(body)
    _copy_frame(stage.old_frame, frame)
    put(frame.origin, map_point(motion, get(frame.origin)))
    set_axes(frame, map_vector(motion, get(frame.y)), map_vector(motion, get(frame.z)))
    # A platform that tilts must not tilt the character: right it about the feet, which stay where they stood.
    up = feel_gravity(stage.pull, body, stage, _centre(body))
    if dot(up, get(frame.y)) > _SHARP_TURN and stage.pull.host != number:
        swing_up(body, up)
    end = _centre(body)
    if _blocked(body, stage, number, start, end) or _meets(body, stage, number, map_point(motion, start), end):
        _copy_frame(frame, stage.old_frame)
        return False
    return True


@wide_kernel
def _faces_away(body: Body, stage: Stage, number: int, point: Vec, way: Vec) -> bool:
    """Whether the first triangle of a part that a ray meets is seen from behind."""
    if not _meets(body, stage, number, point, along(point, way, FAR)):
        return False
    part = Part.at(stage.space.parts.rows, number)
    return dot(front_normal(part, Triangle.at(part.triangles, stage.hit.slot)), way) > 0.0


@outlined
@wide_kernel
def _overtakes(body: Body, stage: Stage, number: int, before: Vec, centre: Vec) -> bool:
    """Whether a part has passed through the centre, which was at `before` a tick ago. `stage.hit` gets its front.

    A part that has jumped to a far place has passed through nothing on the way, but may have arrived around the centre.
    """
    part = Part.at(stage.space.parts.rows, number)
    if not part.moved:
        return False
    carried = map_point(part.motion, before)
    if length(sub(carried, before)) > _LONGEST_SWEEP:
        way = unit(sub(carried, centre))
        if not _faces_away(body, stage, number, centre, way):
            return False
        if not _faces_away(body, stage, number, centre, scale(way, -1.0)):
            return False
    return _meets(body, stage, number, carried, centre)


@wide_kernel
def _settle_pushes(body: Body, stage: Stage, before: Vec) -> bool:
    """After a push, give way to any other part that it led through. False if no place is clear of them all."""
    parts, pushed = stage.space.parts, _centre(body)
    for number in range(parts.count):
        if _overtakes(body, stage, number, before, _centre(body)):
            travel = sub(map_point(Part.at(parts.rows, number).motion, before), before)
            put(body.frame.origin, add(get(body.frame.origin), travel))
    for number in range(parts.count):
        if _overtakes(body, stage, number, before, _centre(body)):
            return False
    return length(sub(_centre(body), pushed)) == 0.0 or not _blocked(body, stage, -1, pushed, _centre(body))


@wide_kernel
def follow_movers(body: Body, stage: Stage) -> None:
    """Ride the platform underfoot, or else the source of gravity; and be pushed by whatever would pass through."""
    parts, before = stage.space.parts, _centre(body)
    carrier = body.platform if body.platform >= 0 else body.pull.host
    if carrier >= 0 and not (Part.at(parts.rows, carrier).moved and _ride(body, stage, carrier)):
        carrier = -1
    unpushed = get(body.frame.origin)
    pushed = False
    for number in range(parts.count):
        part = Part.at(parts.rows, number)
        if not part.moved or number == carrier or body.action == Action.SQUISHED:
            continue
        centre = _centre(body)
        if not _overtakes(body, stage, number, before, centre):
            continue
        shoved = map_point(part.motion, before)
        if stage.hit.distance > _LONGEST_LEAD:
            shoved = along(shoved, unit(sub(centre, shoved)), stage.hit.distance - _LONGEST_LEAD)
        shove = sub(shoved, centre)
        if body.does & Does.GROUNDED and dot(unit(shove), get(body.frame.y)) < -0.5:
            body.ceiling.owner = number
            body.senses |= Sense.SQUISHED
        elif _blocked(body, stage, number, centre, shoved):
            doom(body, Death.CRUSHED, 1)
        else:
            put(body.frame.origin, add(get(body.frame.origin), shove))
            pushed = True
    if pushed and not body.senses & Sense.SQUISHED and not _settle_pushes(body, stage, before):
        put(body.frame.origin, unpushed)
        doom(body, Death.CRUSHED, 1)


@wide_kernel
def feel_vice(body: Body, stage: Stage) -> bool:
    """Find the gap around a squished body, whose centre is inside what presses on it. False once it is free."""
    up, origin, depth = get(body.frame.y), get(body.frame.origin), 2.0 * TALL
    reset(stage.hit, depth + TALL)
    if body.ceiling.owner >= 0:
        cast_part(stage.hit, stage.space.parts, body.ceiling.owner, along(origin, up, -depth), up, unseen(body), 0.3)
    body.floor_height, body.ceiling_height = 0.0, stage.hit.distance - depth if stage.hit.part >= 0 else FAR
    if body.ceiling_height < -20.0:
        doom(body, Death.CRUSHED, 1)
    return stage.hit.part >= 0
