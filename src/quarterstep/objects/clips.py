"""The clocks of objects' animations."""

from quarterstep.assets.animation import ONE_FRAME, Playing
from quarterstep.numeric.kernels import wide_kernel
from quarterstep.objects.records import ClipRow, ClipsRow, Pool, Tables
from quarterstep.state.objects import ObjectRow


@wide_kernel
def _table_of(pool: Pool, row: ObjectRow) -> ClipsRow:
    return ClipsRow.at(Tables.at(pool.tables, 0).clip_tables, row.animations)


@wide_kernel
def _clip(pool: Pool, row: ObjectRow) -> ClipRow:
    return ClipRow.at(Tables.at(pool.tables, 0).clips, _table_of(pool, row).first + row.animation)


@wide_kernel
def play_clip(pool: Pool, row: ObjectRow, index: int) -> bool:
    """Start one of its animations, unless that is playing. False if it has no such one."""
    if not 0 <= index < _table_of(pool, row).count:
        return False
    if row.animation != index:
        row.animation = index
        row.animation_clock = _clip(pool, row).first_clock
    return True


@wide_kernel
def advance_clip(pool: Pool, row: ObjectRow) -> None:
    clip = _clip(pool, row)
    if clip.flags & Playing.FROZEN:
        return
    first, last = int(clip.loop_start), int(clip.loop_end) - 1
    once = clip.flags & Playing.ONCE != 0
    if clip.flags & Playing.BACKWARD:
        clock = row.animation_clock - clip.rate
        row.animation_clock = clock if clock >> 16 >= first else (first if once else last) * ONE_FRAME
    else:
        clock = row.animation_clock + clip.rate
        row.animation_clock = clock if clock >> 16 <= last else (last if once else first) * ONE_FRAME
