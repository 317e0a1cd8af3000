"""What Python asks of the objects' kernels now and then. They share one entry, so that they are linked only once."""

from enum import IntEnum, auto

from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.vectors import get, get_point
from quarterstep.objects.clips import play_clip
from quarterstep.objects.ground import drop_to_floor
from quarterstep.objects.hitboxes import base_of, overlaps
from quarterstep.objects.interpreter import draw
from quarterstep.objects.motion import appear
from quarterstep.objects.pool import adopt, deactivate, list_rows, parent_of, row_named, row_of
from quarterstep.objects.records import Pool, row_at
from quarterstep.objects.updating import begin_updates


class Ask(IntEnum):
    DRAW = 0
    ROW_OF = auto()
    ROW_NAMED = auto()
    LIST_ROWS = auto()
    BEGIN_UPDATES = auto()
    DEACTIVATE = auto()  # From here on, the first argument is a row.
    PARENT_OF = auto()
    ADOPT = auto()
    APPEAR = auto()
    DROP_TO_FLOOR = auto()
    PLAY_CLIP = auto()
    OVERLAPS = auto()


@Entry
@wide_kernel
def object_command(address: int, what: int, first: int, second: int) -> int:
    pool = Pool.at(address, 0)
    if what == Ask.DRAW:
        return draw(pool)
    if what == Ask.ROW_OF:
        return row_of(pool, first)
    if what == Ask.ROW_NAMED:
        return row_named(pool, first)
    if what == Ask.LIST_ROWS:
        list_rows(pool, first != 0)
        return pool.found_count
    if what == Ask.BEGIN_UPDATES:
        begin_updates(pool, get(pool.player))
        return 0
    row = row_at(pool, first)
    if what == Ask.PARENT_OF:
        return parent_of(pool, row)
    if what == Ask.PLAY_CLIP:
        return play_clip(pool, row, second)
    if what == Ask.OVERLAPS:
        other = row_at(pool, second)
        return overlaps(row, row.hitbox, base_of(other), get_point(other.up), other.hitbox.radius, other.hitbox.height)
    if what == Ask.DEACTIVATE:
        deactivate(pool, row)
    elif what == Ask.ADOPT:
        adopt(pool, row, second)
    elif what == Ask.APPEAR:
        appear(row)
    else:
        drop_to_floor(pool, row)
    return 0
