"""Which hitboxes overlap."""

import math

from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.portable import hypotenuse
from quarterstep.numeric.records import F64, I32, Int, Record
from quarterstep.numeric.vectors import Vec, Vector, along, dot, get, get_point, put, sub
from quarterstep.objects.pool import is_alive
from quarterstep.objects.records import Pool, head_of, note_found, row_at
from quarterstep.state.objects import NO_OBJECT, Hitbox, ObjectRow

_CELL = f64(400)  # Boxes are binned by their centres, so that a query's cost is not their number.
_FARTHEST = f64(1e15)


class Box(Record):
    """An object's hitbox as it was when the index was made. There is one for each row."""

    centre: Vector
    bound: F64  # The radius of a ball round it. It is negative for an object that is not in the index.
    radius: F64
    half_height: F64
    next: I32  # In its bucket, or among the large ones.
    cell_x: I32  # The low bits of its cell, since cells share buckets.
    cell_y: I32
    cell_z: I32


@wide_kernel
def base_of(row: ObjectRow) -> Vec:
    """The middle of the bottom of its hitbox."""
    return along(get_point(row.position), get_point(row.up), -f64(row.hitbox_drop))


@wide_kernel
def overlaps(row: ObjectRow, box: Hitbox, base: Vec, up: Vec, radius: float, height: float) -> bool:
    """Whether an object's hitbox, or its hurtbox, meets a cylinder. Both are taken to stand along that one's axis."""
    half, reach = f64(box.height) / 2.0, radius + f64(box.radius)
    offset = sub(along(base_of(row), get_point(row.up), half), base)
    rise = dot(offset, up)
    return -half <= rise <= height + half and dot(offset, offset) - rise * rise < reach * reach


@wide_kernel
def _measure(box: Box, row: ObjectRow) -> None:
    box.radius = row.hitbox.radius
    box.half_height = f64(row.hitbox.height) / 2.0
    box.bound = hypotenuse(box.radius, box.half_height, 0.0)
    put(box.centre, along(get_point(row.position), get_point(row.up), box.half_height - f64(row.hitbox_drop)))


@wide_kernel
def _cell(coordinate: float) -> int:
    return math.floor(coordinate / _CELL)


@wide_kernel
def _bucket(pool: Pool, x: int, y: int, z: int) -> Int:
    return Int.at(
        pool.buckets,
        ((x & 0xFFFF) * 73_856_093 ^ (y & 0xFFFF) * 19_349_663 ^ (z & 0xFFFF) * 83_492_791) & pool.bucket_mask,
    )


@wide_kernel
def _is_binned(box: Box) -> bool:
    return box.bound < _CELL and abs(box.centre.x) + abs(box.centre.y) + abs(box.centre.z) < _FARTHEST


@wide_kernel
def _index_boxes(pool: Pool) -> None:
    for bucket in range(pool.bucket_mask + 1):
        Int.at(pool.buckets, bucket).value = NO_OBJECT
    pool.box_count = head_of(pool).table.used
    pool.large_boxes = NO_OBJECT
    pool.box_margin = 0.0
    for number in range(pool.box_count):
        row, box = row_at(pool, number), Box.at(pool.boxes, number)
        box.bound = -1.0
        if row.uid == NO_OBJECT or row.intangible:
            continue
        _measure(box, row)
        if _is_binned(box):
            x, y, z = _cell(box.centre.x), _cell(box.centre.y), _cell(box.centre.z)
            box.cell_x, box.cell_y, box.cell_z = x & 0xFFFF, y & 0xFFFF, z & 0xFFFF
            first = _bucket(pool, x, y, z)
            box.next, first.value = first.value, number
            pool.box_margin = max(pool.box_margin, box.bound)
        else:
            box.next, pool.large_boxes = pool.large_boxes, number


@wide_kernel
def _note_if_touching(pool: Pool, own: Box, asker: int, number: int) -> None:
    other = Box.at(pool.boxes, number)
    gap = sub(get(other.centre), get(own.centre))
    if number == asker or other.bound < 0.0 or not is_alive(row_at(pool, number)):
        return
    apart = hypotenuse(gap[0], gap[1], gap[2])
    rise, reach = abs(dot(gap, get_point(row_at(pool, asker).up))), own.radius + other.radius
    is_level = rise <= own.half_height + other.half_height
    if apart < own.bound + other.bound and is_level and apart * apart - rise * rise < reach * reach:
        note_found(pool, number)


@wide_kernel
def _search_cell(pool: Pool, own: Box, asker: int, x: int, y: int, z: int) -> None:
    number = int(_bucket(pool, x, y, z).value)
    while number != NO_OBJECT:
        box = Box.at(pool.boxes, number)
        if box.cell_x == x & 0xFFFF and box.cell_y == y & 0xFFFF and box.cell_z == z & 0xFFFF:
            _note_if_touching(pool, own, asker, number)
        number = int(box.next)


@wide_kernel
def _sort_found(pool: Pool) -> None:
    """Into the order in which the objects were made."""
    for place in range(1, pool.found_count):
        number, gap = int(Int.at(pool.found, place).value), place
        while gap and row_at(pool, Int.at(pool.found, gap - 1).value).uid > row_at(pool, number).uid:
            Int.at(pool.found, gap).value = Int.at(pool.found, gap - 1).value
            gap -= 1
        Int.at(pool.found, gap).value = number


@Entry
@wide_kernel
def find_touching(address: int, asker: int) -> int:
    """List the objects that touched one when any object first asked in this tick, and give their count."""
    pool = Pool.at(address, 0)
    if pool.box_count < 0:
        _index_boxes(pool)
    own = Box.at(Box.stack(), 0)
    if asker < pool.box_count and Box.at(pool.boxes, asker).bound >= 0.0:
        own = Box.at(pool.boxes, asker)
    else:
        _measure(own, row_at(pool, asker))
    pool.found_count = 0
    if _is_binned(own):
        (x, y, z), reach = get(own.centre), own.bound + pool.box_margin
        for cell_x in range(_cell(x - reach), _cell(x + reach) + 1):
            for cell_y in range(_cell(y - reach), _cell(y + reach) + 1):
                for cell_z in range(_cell(z - reach), _cell(z + reach) + 1):
                    _search_cell(pool, own, asker, cell_x, cell_y, cell_z)
        number = int(pool.large_boxes)
        while number != NO_OBJECT:
            _note_if_touching(pool, own, asker, number)
            number = int(Box.at(pool.boxes, number).next)
    else:
        for number in range(pool.box_count):
            _note_if_touching(pool, own, asker, number)
    _sort_found(pool)
    return pool.found_count
