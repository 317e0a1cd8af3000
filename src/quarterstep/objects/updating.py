"""Updating the objects, list by list."""

from quarterstep.collision.poses import copy_angles
from quarterstep.numeric.angles import angle_of, cos, sin
from quarterstep.numeric.kernels import Entry, f64, inlined, kernel, sqrt, wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.vectors import Vec, add, dot, get, get_point, put, put_point, sub
from quarterstep.objects.clips import advance_clip
from quarterstep.objects.interpreter import run_script
from quarterstep.objects.motion import copy_drawn, mapped, own_axes, show, take_frame
from quarterstep.objects.natives import set_drawn, shares_room
from quarterstep.objects.pool import parent_of
from quarterstep.objects.records import KindRow, Pool, first_of, head_of, kind_at, row_at
from quarterstep.objects.resting import disturb, doze, is_resting, rest_of, travel
from quarterstep.script.linker import BUDGET
from quarterstep.script.names import Flag, Interact
from quarterstep.state.objects import NO_OBJECT, Active, Attached, Held, ObjectRow, Solidity
from quarterstep.state.requests import Request
from quarterstep.state.world import Stop

_LONGEST_TIMER = 0x3FFF_FFFF
_LOOKS_FOR_PLAYER = Flag.COMPUTE_ANGLE_TO_MARIO | Flag.COMPUTE_DIST_TO_MARIO
_TURNS = Flag.SET_FACE_ANGLE_TO_MOVE_ANGLE | Flag.SET_FACE_YAW_TO_MOVE_YAW
_MOVES = _TURNS | Flag.MOVE_XZ_USING_FVEL | Flag.MOVE_Y_WITH_TERMINAL_VEL | Flag.TRANSFORM_RELATIVE_TO_PARENT
_FOLLOWS_POSE = Flag.UPDATE_GFX_POS_AND_ANGLE | Flag.TRANSFORM_RELATIVE_TO_PARENT | Flag.SET_THROW_MATRIX_FROM_TRANSFORM


@wide_kernel
def begin_updates(pool: Pool, player: Vec) -> None:
    head = head_of(pool)
    put(pool.player, player)
    pool.frame = head.world.tick
    pool.stop = head.world.time_stop
    pool.rank = 0
    pool.current = NO_OBJECT
    pool.in_script = False
    pool.box_count = -1


@wide_kernel
def _is_asleep(pool: Pool, row: ObjectRow, kind: KindRow) -> bool:
    if row.action or row.last_action or row.place == kind.start:
        return False
    gap = sub(get_point(row.position), get(pool.player))
    return kind.wake_range == 0.0 or (kind.wake_range < 1e15 and dot(gap, gap) >= kind.wake_range * kind.wake_range)


@wide_kernel
def _runs_in_time_stop(pool: Pool, row: ObjectRow) -> bool:
    if pool.stop & Stop.EVERYTHING:
        return False
    is_free_door = row.interact_type & (Interact.DOOR | Interact.WARP_DOOR) != 0 and not pool.stop & Stop.PLAYER
    return is_free_door or row.active_flags & (Active.UNIMPORTANT | Active.STOPPED_TIME) != 0


@kernel
def _look_for_player(row: ObjectRow, x: float, y: float, z: float) -> float:
    """From the offset to the character. Gives the distance, if the object's flags ask for it."""
    if row.flags & Flag.COMPUTE_ANGLE_TO_MARIO:
        row.player_bearing = angle_of(z, x) if x != 0.0 or z != 0.0 else 0
    if not row.flags & Flag.COMPUTE_DIST_TO_MARIO:
        return 0.0
    row.player_distance = sqrt(x * x + y * y + z * z)
    return row.player_distance


@wide_kernel
def _note_new_action(row: ObjectRow) -> bool:
    if row.action == row.last_action:
        return False
    row.timer = row.sub_action = 0
    row.last_action = row.action
    return True


@wide_kernel
def _follow_parent(row: ObjectRow, parent: ObjectRow) -> None:
    axes, offset, size = own_axes(address_in(parent)), get_point(row.parent_offset), get_point(parent.scale)
    scaled = offset[0] * size[0], offset[1] * size[1], offset[2] * size[2]
    put_point(row.position, add(get_point(parent.position), mapped(axes, scaled)))
    take_frame(row, axes[1], axes[2])


@wide_kernel
def _follow_host(pool: Pool, row: ObjectRow) -> None:
    if row.attached_to == Attached.PLAYER:
        put_point(row.position, get(pool.player))
    elif parent_of(pool, row) != NO_OBJECT:
        put_point(row.position, get_point(row_at(pool, row.parent_row).position))


@wide_kernel
def _apply_flags(pool: Pool, row: ObjectRow) -> None:
    flags, position, velocity = row.flags, row.position, row.velocity
    if flags & Flag.SET_FACE_ANGLE_TO_MOVE_ANGLE:
        copy_angles(row.face_angles, row.move_angles)
    if flags & Flag.SET_FACE_YAW_TO_MOVE_YAW:
        row.face_angles.yaw = row.move_angles.yaw
    if flags & Flag.MOVE_XZ_USING_FVEL:
        velocity.x = row.speed * sin(row.move_angles.yaw)
        velocity.z = row.speed * cos(row.move_angles.yaw)
        position.x += velocity.x
        position.z += velocity.z
    if flags & Flag.MOVE_Y_WITH_TERMINAL_VEL:
        velocity.y = max(f64(velocity.y), -70.0)
        position.y += velocity.y
    if flags & Flag.TRANSFORM_RELATIVE_TO_PARENT and parent_of(pool, row) != NO_OBJECT:
        _follow_parent(row, row_at(pool, row.parent_row))


@wide_kernel
def _decide_visibility(pool: Pool, row: ObjectRow) -> None:
    goes_by_distance = row.flags & (Flag.COMPUTE_DIST_TO_MARIO | Flag.ACTIVE_FROM_AFAR) == Flag.COMPUTE_DIST_TO_MARIO
    if row.room != -1:
        if head_of(pool).world.room:
            set_drawn(row, shares_room(pool, row))
    elif goes_by_distance and not row.collision and row.active_flags:
        if pool.distance > row.drawing_distance:
            set_drawn(row, False)
            row.active_flags |= Active.FAR_AWAY
        elif row.held == Held.FREE:
            set_drawn(row, True)
            row.active_flags &= ~Active.FAR_AWAY


@inlined
@wide_kernel
def _update(pool: Pool, row: ObjectRow) -> int:
    if not pool.in_script:
        if not kind_at(pool, row.kind).drawn_asleep:
            set_drawn(row, True)
        if row.flags & _LOOKS_FOR_PLAYER:
            x, y, z = sub(get(pool.player), get_point(row.position))
            pool.distance = _look_for_player(row, x, y, z)
        else:
            pool.distance = 0.0
        if row.solidity == Solidity.THIS_TICK:
            row.solidity = Solidity.NONE
        _note_new_action(row)
        pool.budget = BUDGET
        pool.in_script = True
    request = run_script(pool)
    if request:
        return request
    row = row_at(pool, pool.current)
    pool.in_script = False
    if not _note_new_action(row) and row.timer < _LONGEST_TIMER:
        row.timer += 1
    if row.flags & _MOVES:
        _apply_flags(pool, row)
    if row.flags & _FOLLOWS_POSE:
        show(row)
    _decide_visibility(pool, row)
    if row.animation >= 0:
        advance_clip(pool, row)
    return Request.NONE


@Entry
@wide_kernel
def update_current(address: int) -> int:
    """Give the current object its tick, or go on with that after a request."""
    pool = Pool.at(address, 0)
    return _update(pool, row_at(pool, pool.current))


@wide_kernel
def _takes_its_turn(pool: Pool, number: int, row: ObjectRow) -> bool:
    """Whether an object is to be updated. A sleeper is only kept drawn where it is, since others may move it."""
    kind = kind_at(pool, row.kind)
    copy_drawn(row.was_drawn, row.drawn)
    if row.attached_to:
        _follow_host(pool, row)
    if _is_asleep(pool, row, kind):
        show(row)
        set_drawn(row, kind.drawn_asleep != 0 and shares_room(pool, row))
        doze(pool, number, row, kind.wake_range)
        return False
    disturb(pool, number)
    return row.active_flags != 0 and (not pool.stop or _runs_in_time_stop(pool, row))


@Entry
@wide_kernel
def update_lists(address: int, end: int) -> int:
    """Update the lists before the rank `end` that are still due. This reaches objects that are spawned meanwhile."""
    pool = Pool.at(address, 0)
    travel(pool, get(pool.player))
    while pool.rank < end:
        number = first_of(pool, pool.rank) if pool.current == NO_OBJECT else int(pool.current)
        while number != NO_OBJECT:
            if is_resting(pool, number):
                number = int(rest_of(pool, number).next)
                continue
            row = row_at(pool, number)
            if pool.in_script or _takes_its_turn(pool, number, row):
                pool.current = number
                request = _update(pool, row)
                if request:
                    return request
            number = int(row_at(pool, number).next)
        pool.current = NO_OBJECT
        pool.rank += 1
    return Request.NONE
