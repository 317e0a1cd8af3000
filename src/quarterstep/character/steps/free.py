"""The steps under free rules. On level ground and upright walls they agree with the classic ones."""

from quarterstep.character.body import Stage, clear_contact, copy_contact, doom, heading
from quarterstep.character.catalog import Action, Does
from quarterstep.character.steps.frames import (
    ANY_TURN,
    feel_gravity,
    feel_vice,
    follow_movers,
    recentre,
    turn_to_gravity,
)
from quarterstep.character.steps.probes import (
    CENTRE,
    RADIUS,
    STRIDE,
    TALL,
    adopt,
    adopt_hit,
    centre_over,
    feet,
    fits,
    floor_is_wall,
    headroom,
    overlap_at,
    path_is_clear,
    perch,
    perch_if_wedged,
    probe,
    reach,
    reach_through_air,
    supports,
    take_spot,
    unseen,
)
from quarterstep.character.steps.results import Air, Grab, Ground, Hang, Water, wall_in_air, wall_on_ground
from quarterstep.collision.free.bvh import greatest, least
from quarterstep.collision.free.local_triangles import FAR, TOUCH, Local, forget
from quarterstep.collision.free.queries import EITHER_SIDE, cast, reset
from quarterstep.collision.free.volumes import surface_height
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN, angle_between, angle_of
from quarterstep.numeric.kernels import f64, outlined, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Vec, add, along, dot, flatten, get, length, map_point, put, scale, sub, unit
from quarterstep.state.body import Body, Death, Sense

_MOST_STRIDES = 64  # In a quarter step, which limits speed to 4096 units a tick.
_LONGEST_DROP = f64(20000)  # A floor further below than this is not felt.
_FALL_OUT_DISTANCE = f64(4000)
_STALL_RADIUS = f64(120)
_ONE_DEGREE = f64(0.99985)


@wide_kernel
def _divide(move: Vec) -> tuple[int, Vec]:
    """The number of strides in a move, and one of them."""
    if dot(move, move) < STRIDE * STRIDE - 1.0:
        return 1, move  # The usual answer, without the wait for a root and two divisions.
    distance = length(move)
    if not distance < 1e30:
        return 0, move
    count = min(int(min(distance / STRIDE, 1e6)) + 1, _MOST_STRIDES)
    return count, scale(move, min(1.0 / count, STRIDE / max(distance, 1.0)))


@wide_kernel
def free_look_around(body: Body, stage: Stage) -> None:
    """Remember the floor, ceiling and water here."""
    probe(body, stage, feet(body))
    _take_in(body, stage)


@wide_kernel
def _take_in(body: Body, stage: Stage) -> None:
    """`free_look_around`, where the feet have just been probed."""
    here, up, space = map_point(body.frame, feet(body)), get(body.frame.y), stage.space
    adopt(body, stage)
    if stage.column.floor < 0:
        reset(stage.hit, _LONGEST_DROP)
        cast(
            stage.hit,
            space.parts,
            along(here, up, CENTRE),
            scale(up, -1.0),
            unseen(body) & ~Trait.VANISH_PASSES,
            EITHER_SIDE,
            -1,
        )
        if stage.hit.part >= 0:
            adopt_hit(body, stage, body.y + CENTRE - stage.hit.distance)
        else:
            clear_contact(body.floor)
            body.floor_height = -FAR
    body.senses = 0 if supports(stage, body.y) else Sense.OFF_FLOOR
    body.water_level = body.y + surface_height(space.volumes, space.volume_count, False, here, up, CENTRE)
    if surface_height(space.volumes, space.volume_count, True, here, up, TALL) > 100.0:
        body.senses |= Sense.IN_GAS


@outlined
@wide_kernel
def free_start_frame(body: Body, stage: Stage) -> None:
    forget(stage.nearby)
    body.senses = Sense.SQUISHED if body.action == Action.SQUISHED else 0
    follow_movers(body, stage)
    if body.senses & Sense.SQUISHED and feel_vice(body, stage):
        return
    reached = reach(body, stage, feet(body), False)
    pushed = stage.spot.x != body.x or stage.spot.z != body.z
    if reached and fits(body, stage):
        body.x, body.z = stage.spot.x, stage.spot.z
    if pushed or not reached:
        probe(body, stage, feet(body))
    _take_in(body, stage)
    # A ceiling may have come down, or a floor up.
    body.y = max(min(f64(body.y), stage.column.ceiling_height - TALL), stage.column.floor_height)
    if body.senses & Sense.OFF_FLOOR and body.does & Does.GROUNDED and perch_if_wedged(body, stage):
        body.senses &= ~Sense.OFF_FLOOR


@outlined
@wide_kernel
def free_end_frame(body: Body, stage: Stage) -> None:
    """Follow gravity, note what carries the body, and see whether it has left the level for good."""
    body.platform = -1
    if body.does & (Does.GROUNDED | Does.CLINGS | Does.HELPLESS):
        hangs = body.action == Action.CEILING_GRAB or body.action == Action.CEILING_MOVE
        if hangs or abs(body.y - body.floor_height) < 4.0:
            body.platform = body.ceiling.owner if hangs else body.floor.owner
    if body.action != Action.SQUISHED:
        turn_to_gravity(body, stage, ANY_TURN)
    recentre(body, stage)
    here = get(body.frame.origin)
    if not length(flatten(sub(here, get(body.anchor)), get(body.frame.y))) < _STALL_RADIUS:
        put(body.anchor, here)
        body.stalled = 0
    elif body.senses & Sense.ABOVE_SLIDE and body.does & Does.GROUNDED:
        body.stalled += 1
    back = sub(greatest(get(stage.low), least(get(stage.high), here)), here)
    if length(back) > _FALL_OUT_DISTANCE and body.pull.host < 0 and body.platform < 0:
        middle = sub(scale(add(get(stage.low), get(stage.high)), 0.5), here)
        if dot(get(body.pull.down), middle) <= 0.0 and body.floor.index < 0:
            doom(body, Death.FELL, 20)


@wide_kernel
def _way_past(stage: Stage, stride: Vec) -> Vec:
    """What is left of a stride that slides along the line where the probed floor and ceiling close in."""
    column, closing = stage.column, (0.0, 0.0, 0.0)
    if column.ceiling >= 0:
        normal = get(Local.at(stage.nearby.rows, column.ceiling).normal)
        closing = scale(normal, 1.0 / normal[1])
    if column.floor >= 0:
        normal = get(Local.at(stage.nearby.rows, column.floor).normal)
        closing = along(closing, normal, -1.0 / normal[1])
    return flatten(stride, unit((closing[0], 0.0, closing[2]) if abs(closing[0]) + abs(closing[2]) > TOUCH else stride))


@wide_kernel
def _room_to_walk(body: Body, stage: Stage) -> bool:
    if supports(stage, body.y):
        return fits(body, stage)
    return body.y + TALL <= stage.column.ceiling_height + TOUCH


@wide_kernel
def _round_the_bend(body: Body, stage: Stage) -> bool:
    """Go to the spot that was reached and turn to the gravity there, if the ground bends and gravity does too."""
    column = stage.column
    if not body.pull.curved or body.pull.rate < 1.0:
        return False
    if column.floor >= 0 and not column.beside and abs(column.floor_height - body.y) < 8.0:
        if abs(Local.at(stage.nearby.rows, column.floor).normal.y) > 0.95:
            return False
    x, z, spot = body.x, body.z, get(stage.spot)
    body.x, body.z = spot[0], spot[2]
    if turn_to_gravity(body, stage, _ONE_DEGREE):
        return True
    body.x, body.z = x, z
    probe(body, stage, spot)
    return False


@wide_kernel
def _ground_stride(body: Body, stage: Stage, stride: Vec) -> tuple[int, bool]:
    reached = reach(body, stage, add(feet(body), stride), False)
    copy_contact(body.wall, stage.touched)
    if reached and not _round_the_bend(body, stage):
        if not _room_to_walk(body, stage):
            reached = reach(body, stage, add(feet(body), _way_past(stage, stride)), False)
            if not (reached and _room_to_walk(body, stage)) or length(sub(get(stage.spot), feet(body))) < 0.3 * length(
                stride
            ):
                return Ground.HIT_WALL, False
        if supports(stage, body.y):
            stage.spot.y = stage.column.floor_height
        take_spot(body, stage)
    if not reached:
        return Ground.HIT_WALL, False
    if not supports(stage, body.y) and not perch_if_wedged(body, stage):
        return Ground.LEFT, False
    return wall_on_ground(body), True


@outlined
@wide_kernel
def free_ground_quarter(body: Body, stage: Stage) -> tuple[int, bool]:
    count, stride = _divide(scale((f64(body.vx), 0.0, f64(body.vz)), f64(body.floor.ny) / 4.0))
    result, goes_on = int(Ground.NONE), True
    while count and goes_on:
        result, goes_on = _ground_stride(body, stage, stride)
        count -= 1
    return result, goes_on


@wide_kernel
def _stand_on_ledge(body: Body, stage: Stage, top: Vec, outward: int) -> bool:
    """Move onto the probed floor, if it is level enough and has room, to hang from its edge."""
    if floor_is_wall(stage) or stage.column.beside or headroom(stage) < TALL:
        return False
    if overlap_at(body, stage, top, 30.0, 150.0, RADIUS) > 8.0 or not path_is_clear(body, stage, feet(body), top):
        return False
    put(stage.spot, top)
    probe(body, stage, top)
    take_spot(body, stage)
    body.floor_angle = heading(body.floor)
    body.pitch, body.yaw = 0, wrap16(outward + HALF_TURN)
    return True


@wide_kernel
def _grab_ledge(body: Body, stage: Stage) -> bool:
    wall = stage.touched
    if body.vy > 0.0 or wall.nx * body.vx + wall.nz * body.vz > 0.0:
        return False
    x, y, z = along(feet(body), (f64(wall.nx), 0.0, f64(wall.nz)), -60.0)
    probe(body, stage, (x, y + 100.0, z))
    height = stage.column.floor_height
    return height - y > 100.0 and _stand_on_ledge(body, stage, (x, height, z), heading(wall))


@wide_kernel
def _air_stride(body: Body, stage: Stage, stride: Vec, grabs: int) -> int:
    target = add(feet(body), stride)
    reached = reach_through_air(body, stage, target)
    copy_contact(body.wall, stage.touched)
    if not reached and not reach_through_air(body, stage, (f64(body.x), target[1], f64(body.z))):
        if stride[1] < 0.0:
            perch(body, stage)
            return Air.LANDED
        body.vy = min(body.vy, 0.0)
        return wall_in_air(body)
    take_spot(body, stage)
    # A jump skims up a very steep floor. If that ended it, there would be no leaving a steep hollow.
    if target[1] <= stage.column.floor_height + TOUCH * TOUCH and (body.vy <= 0.0 or body.floor.ny > 0.65):
        return Air.LANDED
    if target[1] + TALL > stage.column.ceiling_height and body.vy >= 0.0:
        body.vy = 0.0
        return Air.GRABBED_CEILING if grabs & Grab.CEILING and body.ceiling.traits & Trait.HANGABLE else Air.NONE
    if grabs & Grab.LEDGE and reached and body.wall.index >= 0 and not body.wall.traits & Trait.BURNS:
        # Feel for more wall at head height: far enough ahead to find one that leans away, but not one alongside.
        ahead = along(feet(body), (f64(body.wall.nx), 0.0, f64(body.wall.nz)), -42.0)
        if overlap_at(body, stage, ahead, 150.0, 150.0, RADIUS - 2.0) <= 0.0:
            clear_contact(body.wall)
            return Air.GRABBED_LEDGE if _grab_ledge(body, stage) else Air.NONE
    return wall_in_air(body)


@outlined
@wide_kernel
def free_air_quarter(body: Body, stage: Stage, grabs: int) -> int:
    move = f64(body.vx) + body.drift_x, f64(body.vy), f64(body.vz) + body.drift_z
    count, stride = _divide(scale(move, 0.25))
    result = int(Air.NONE)
    while count and result <= Air.HIT_WALL:
        # As under classic rules, a quarter that lands goes its whole way, and may come off the floor again.
        outcome = _air_stride(body, stage, stride if body.vy != 0.0 else (stride[0], 0.0, stride[2]), grabs)
        if outcome != Air.NONE or result == Air.LANDED:
            result = outcome
        count -= 1
    return result


@wide_kernel
def free_swim_to(body: Body, stage: Stage, goal: Vec) -> int:
    count, stride = _divide(sub(goal, feet(body)))
    result = int(Water.NONE)
    for _ in range(count):
        target = add(feet(body), stride)
        if not reach_through_air(body, stage, target):
            if not reach_through_air(body, stage, (f64(body.x), target[1], f64(body.z))):
                return Water.CANCELLED
            result = Water.HIT_WALL
        take_spot(body, stage)
        if target[1] < stage.column.floor_height:
            result = Water.HIT_FLOOR
        elif target[1] + TALL > stage.column.ceiling_height:
            result = Water.HIT_CEILING
        elif stage.touched.index >= 0:
            result = Water.HIT_WALL
    return result


@wide_kernel
def free_hang_to(body: Body, stage: Stage, x: float, z: float) -> int:
    reached = reach(body, stage, (x, f64(body.y), z), False)
    copy_contact(body.wall, stage.touched)
    column = stage.column
    rise = column.ceiling_height - (body.y + TALL)
    if not reached or headroom(stage) <= TALL or rise < -30.0:
        return Hang.BLOCKED
    if rise > 30.0 or not Local.at(stage.nearby.rows, column.ceiling).traits & Trait.HANGABLE:
        return Hang.LET_GO
    stage.spot.y = column.ceiling_height - TALL
    take_spot(body, stage)
    return Hang.MOVED


@wide_kernel
def free_shift_to(body: Body, stage: Stage, target: Vec) -> None:
    if path_is_clear(body, stage, feet(body), target):
        probe(body, stage, target)
        if fits(body, stage):
            put(stage.spot, target)
            take_spot(body, stage)


@wide_kernel
def free_lower_onto_ledge(body: Body, stage: Stage) -> bool:
    """Turn to hang from the edge, if the feet have just gone past it over a long drop."""
    here = feet(body)
    if not stage.column.beside or overlap_at(body, stage, here, -10.0, -10.0, 10.0) <= 0.0:
        return False
    outward, depth = (stage.overlap.x, 0.0, stage.overlap.z), stage.overlap.depth
    yaw = angle_of(outward[2], outward[0])
    reset(stage.hit, CENTRE + TALL)
    start = map_point(body.frame, centre_over(along(here, outward, depth + RADIUS)))
    if dot(feel_gravity(stage.pull, body, stage, start), get(body.frame.y)) < 0.9:
        return False  # Gravity goes round this edge, and so will the character.
    cast(stage.hit, stage.space.parts, start, scale(get(body.frame.y), -1.0), unseen(body), EITHER_SIDE, -1)
    if stage.hit.part >= 0 or angle_between(yaw, body.yaw) >= QUARTER_TURN:
        return False
    x, _, z = top = along(here, outward, depth - 20.0)
    probe(body, stage, top)
    return supports(stage, body.y) and _stand_on_ledge(body, stage, (x, stage.column.floor_height, z), yaw)
