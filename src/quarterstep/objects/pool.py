"""Making objects, finding them and taking them away."""

import numpy as np

from quarterstep.collision.poses import copy_angles
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.primitives import address_in, copy_bytes
from quarterstep.numeric.records import Int, Long
from quarterstep.numeric.vectors import get_point, put_point
from quarterstep.objects.motion import appear, take_frame
from quarterstep.objects.records import (
    UNIMPORTANT_RANK,
    Pool,
    ask,
    first_from,
    first_of,
    head_of,
    kind_at,
    note_found,
    row_after,
    row_at,
)
from quarterstep.objects.resting import disturb
from quarterstep.state.objects import NO_OBJECT, Active, Drawn, ObjectRow, Solidity
from quarterstep.state.requests import Fault, Request
from quarterstep.state.world import LIST_COUNT

FIRST_CAPACITY = 240
MOST_OBJECTS = 30_720  # The first capacity, doubled seven times.

_ROW_WORDS = ObjectRow.dtype.itemsize // 8


def _fresh_row() -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    memory = ObjectRow.zeros(1)
    row = ObjectRow.view(memory)
    row.intangible = row.room = row.animation = row.origin = row.mover = -1
    row.next = row.child = row.parent_row = NO_OBJECT
    row.health = 2048
    row.collision_distance = 1000
    row.drawing_distance = 4000
    row.player_distance = 19000
    row.hitbox.radius, row.hitbox.height = 50, 100
    row.node_flags = Drawn.ACTIVE | Drawn.ANIMATING
    row.active_flags = Active.ACTIVE | Active.ALWAYS
    row.scale.x = row.scale.y = row.scale.z = row.up.y = row.ahead.z = 1
    return memory.view(np.int64).copy()


_FRESH = _fresh_row()


@wide_kernel
def is_alive(row: ObjectRow) -> bool:
    return row.active_flags & Active.ACTIVE != 0


@wide_kernel
def deactivate(pool: Pool, row: ObjectRow) -> None:
    """Have an object leave at the end of the tick."""
    if row.active_flags:
        row.active_flags = 0
        head_of(pool).table.leaving += 1


@wide_kernel
def _append(pool: Pool, number: int) -> None:
    """Put a row at the end of its list."""
    table, row = head_of(pool).table, row_at(pool, number)
    last = Int.at(address_in(table.lasts), row.rank)
    if last.value == NO_OBJECT:
        Int.at(address_in(table.firsts), row.rank).value = number
    else:
        row_at(pool, last.value).next = number
        disturb(pool, last.value)
    last.value = number
    row.next = NO_OBJECT
    disturb(pool, number)


@wide_kernel
def _make_room(pool: Pool) -> bool:
    head = head_of(pool)
    if head.table.count - head.table.leaving < head.world.capacity:
        return True
    number = first_of(pool, UNIMPORTANT_RANK)
    while number != NO_OBJECT:
        row = row_at(pool, number)
        if is_alive(row):
            deactivate(pool, row)
            return True
        number = row.next
    if head.world.capacity >= MOST_OBJECTS:
        return False
    head.world.capacity *= 2
    return True


@Entry
@wide_kernel
def spawn(address: int, handle: int, model: int) -> int:
    """Make an object at the origin, and leave its row in `pool.row`; or change nothing, and give a request."""
    pool = Pool.at(address, 0)
    head, kind = head_of(pool), kind_at(pool, handle)
    table = head.table
    if kind.rank < 0:
        return ask(pool, Request.FAULT, handle, Fault.NO_SUCH_LIST)
    if table.free == NO_OBJECT and table.used == pool.row_capacity:
        return Request.MORE_ROWS
    if not _make_room(pool):
        return ask(pool, Request.FAULT, pool.current, Fault.TOO_MANY_OBJECTS)
    number = int(table.free)
    if number == NO_OBJECT:
        number = int(table.used)
        table.used += 1
    else:
        table.free = row_at(pool, number).next
    row = row_at(pool, number)
    for word in range(_ROW_WORDS):
        Long.at(address_in(row), word).value = _FRESH[word]
    row.uid = row.parent = head.world.next_uid
    row.kind = handle
    row.name_key = kind.name_key
    row.rank = kind.rank
    row.place = kind.start
    row.model = model
    if kind.rank == UNIMPORTANT_RANK:
        row.active_flags |= Active.UNIMPORTANT
    if kind.solid_as:  # It can be stood on before its first tick.
        row.collision = kind.solid_as
        row.solidity = Solidity.ALWAYS
    head.world.next_uid += 1
    table.count += 1
    _append(pool, number)
    return ask(pool, Request.NONE, number, 0)


@wide_kernel
def adopt(pool: Pool, child: ObjectRow, parent_row: int) -> None:
    """Make an object the child of another, in that one's frame and room."""
    parent = row_at(pool, parent_row)
    child.parent, child.parent_row = parent.uid, parent_row
    child.room = parent.room
    take_frame(child, get_point(parent.up), get_point(parent.ahead))


@wide_kernel
def inherit(pool: Pool, child: ObjectRow, parent_row: int) -> None:
    """Make an object the child of another, in that one's pose."""
    parent = row_at(pool, parent_row)
    child.parent, child.parent_row = parent.uid, parent_row
    copy_bytes(address_in(child.position), address_in(parent.position), 12)
    copy_angles(child.move_angles, parent.move_angles)
    copy_angles(child.face_angles, parent.face_angles)
    child.framed = parent.framed
    put_point(child.up, get_point(parent.up))
    put_point(child.ahead, get_point(parent.ahead))
    appear(child)


@wide_kernel
def parent_of(pool: Pool, row: ObjectRow) -> int:
    """The row of the object that spawned it, while that is in the world."""
    if row.parent_row != NO_OBJECT and row_at(pool, row.parent_row).uid == row.parent:
        return row.parent_row
    return NO_OBJECT


@wide_kernel
def row_of(pool: Pool, uid: int) -> int:
    """The row of the object with this number, while it is in the world."""
    for number in range(head_of(pool).table.used if uid != NO_OBJECT else 0):
        if row_at(pool, number).uid == uid:
            return number
    return NO_OBJECT


@wide_kernel
def row_named(pool: Pool, key: int) -> int:
    """The first living object with a name."""
    number = first_from(pool, 0)
    while number != NO_OBJECT:
        row = row_at(pool, number)
        if row.name_key == key and is_alive(row):
            break
        number = row_after(pool, row)
    return number


@wide_kernel
def list_rows(pool: Pool, living_only: bool) -> None:
    """Give the objects in the order of their updating."""
    pool.found_count = 0
    number = first_from(pool, 0)
    while number != NO_OBJECT:
        row = row_at(pool, number)
        if is_alive(row) or not living_only:
            note_found(pool, number)
        number = row_after(pool, row)


@Entry
@wide_kernel
def sweep(address: int, everything: bool) -> None:
    """Free the rows of the objects that were removed, or of all, and give them as a list. They can still be read."""
    pool = Pool.at(address, 0)
    head = head_of(pool)
    table = head.table
    pool.found_count = 0
    for rank in range(LIST_COUNT):
        number = first_of(pool, rank)
        Int.at(address_in(table.firsts), rank).value = Int.at(address_in(table.lasts), rank).value = NO_OBJECT
        while number != NO_OBJECT:
            row = row_at(pool, number)
            following = int(row.next)
            if row.active_flags and not everything:
                _append(pool, number)
            else:
                if row.uid == head.player.holder:
                    head.player.holder = NO_OBJECT
                row.uid = NO_OBJECT
                row.active_flags = 0
                row.next, table.free = table.free, number
                note_found(pool, number)
            number = following
    table.count -= pool.found_count
    table.leaving = 0
    pool.box_count = -1
