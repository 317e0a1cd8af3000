"""A shot's progress: the move from one framing to the next, the hold, and the way back to the camera of play."""

from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.portable import arctangent, sine_and_cosine
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.vectors import (
    Vec,
    add,
    along,
    cross,
    dot,
    flatten,
    get,
    get_point,
    length,
    put,
    scale,
    sub,
    unit,
)
from quarterstep.objects.motion import to_world
from quarterstep.objects.pool import row_of
from quarterstep.objects.records import Pool, head_of, row_at
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.world import FramingRow, PlayerRow, ShotRow
from quarterstep.world.steering import latch_stick


@wide_kernel
def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


@Entry
@wide_kernel
def turn_between(start: Vec, end: Vec, up: Vec) -> float:
    """The radians about `up` from one direction to another."""
    return arctangent(dot(cross(start, end), up), dot(flatten(start, up), flatten(end, up)))


@Entry
@wide_kernel
def swung(start: Vec, end: Vec, up: Vec, turn: float, share: float) -> Vec:
    """An eye's offset from its focus on the way to another. It goes round by `turn` radians, and not through."""
    first, last = flatten(start, up), flatten(end, up)
    if min(length(first), length(last)) < 1e-6:
        return along(start, sub(end, start), share)
    sine, cosine = sine_and_cosine(turn * share)
    way = along(scale(unit(first), cosine), cross(up, unit(first)), sine)
    height = _between(dot(start, up), dot(end, up), share)
    return along(scale(way, _between(length(first), length(last), share)), up, height)


@wide_kernel
def _copy(target: FramingRow, source: FramingRow) -> None:
    put(target.eye, get(source.eye))
    put(target.focus, get(source.focus))
    put(target.up, get(source.up))
    target.fov = source.fov
    target.fov_weight = source.fov_weight
    target.weight = source.weight


@wide_kernel
def _frame(shot: ShotRow) -> None:
    """Work out `now`, with a gentle start and stop."""
    start, goal, now = shot.start, shot.goal, shot.now
    if shot.elapsed >= shot.ticks:
        _copy(now, goal)
        return
    share = shot.elapsed / shot.ticks
    share = share * share * (3.0 - 2.0 * share)
    up = unit(along(get(start.up), sub(get(goal.up), get(start.up)), share))
    up = up if length(up) > 0.0 else get(goal.up)
    first, last = sub(get(start.eye), get(start.focus)), sub(get(goal.eye), get(goal.focus))
    put(now.focus, along(get(start.focus), sub(get(goal.focus), get(start.focus)), share))
    put(now.eye, add(get(now.focus), swung(first, last, up, turn_between(first, last, up), share)))
    put(now.up, up)
    now.fov = _between(start.fov, goal.fov, share)
    now.fov_weight = _between(start.fov_weight, goal.fov_weight, share)
    now.weight = _between(start.weight, goal.weight, share)


@Entry
@wide_kernel
def start_move(player: int, ticks: int) -> None:
    """Begin to go from the present framing to the shot's `goal`."""
    shot = PlayerRow.at(player, 0).camera.shot
    _copy(shot.start, shot.now)
    if shot.now.weight == 0.0:  # The whole move is then the blend from the camera of play.
        _copy(shot.start, shot.goal)
        shot.start.weight = shot.start.fov_weight = 0.0
    if shot.start.fov_weight == 0.0:
        shot.start.fov = shot.goal.fov
    if shot.goal.fov_weight == 0.0:
        shot.goal.fov = shot.start.fov
    if shot.goal.weight > 0.0:
        latch_stick(PlayerRow.at(player, 0))
    shot.ticks = ticks
    shot.elapsed = 0
    _frame(shot)


@Entry
@wide_kernel
def give_back(player: int, ticks: int) -> None:
    """Begin to return to the camera of play, unless that is under way."""
    shot = PlayerRow.at(player, 0).camera.shot
    if shot.goal.weight > 0.0 or (shot.now.weight > 0.0 and ticks == 0):
        _copy(shot.goal, shot.now)
        shot.goal.weight = shot.goal.fov_weight = 0.0
        shot.director = NO_OBJECT
        shot.ticks_left = shot.tracks = 0
        PlayerRow.at(player, 0).camera.latched = False
        start_move(player, ticks)


@wide_kernel
def advance_shot(pool: Pool) -> None:
    """At the end of a tick. A shot with no time of its own lasts no longer than its object."""
    shot = head_of(pool).player.camera.shot
    number = row_of(pool, shot.director)
    if shot.tracks and number != NO_OBJECT:
        row = row_at(pool, number)
        put(shot.goal.eye, to_world(address_in(row), shot.own_eye.x, shot.own_eye.y, shot.own_eye.z))
        put(shot.goal.focus, to_world(address_in(row), shot.own_focus.x, shot.own_focus.y, shot.own_focus.z))
        put(shot.goal.up, get_point(row.up))
    shot.elapsed = min(shot.elapsed + 1, shot.ticks)
    _frame(shot)
    if shot.ticks_left:
        shot.ticks_left -= 1
        if shot.ticks_left == 0:
            give_back(pool.head, shot.ticks)
    elif shot.director != NO_OBJECT and number == NO_OBJECT:
        give_back(pool.head, shot.ticks)
