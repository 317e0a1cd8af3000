"""Keeps the collision and the gravity in step with the objects that are solid or that have gravity: the movers."""

from quarterstep.collision.movers import POSE_SIZE, MoverRow, ShapeRow, lay_out_movers, pose_mover
from quarterstep.collision.poses import PoseRow, copy_angles
from quarterstep.collision.space import Space
from quarterstep.gravity.gathering import gather_sources
from quarterstep.gravity.pull import PlanetoidRow, Sources
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.primitives import address_in, copy_bytes
from quarterstep.numeric.records import Int, Long, Point
from quarterstep.objects.records import (
    SOLID_RANKS,
    Pool,
    ShapeEntry,
    Tables,
    first_of,
    head_of,
    kind_at,
    note_found,
    row_at,
)
from quarterstep.state.objects import NO_OBJECT, ObjectRow
from quarterstep.state.requests import Request
from quarterstep.world.tick_record import Tick, body_of

_REFERENCES = 6  # How many movers the body can remember.
_POINT_SIZE = Point.dtype.itemsize


@wide_kernel
def _copy_pose(target: PoseRow, source: PoseRow) -> None:
    copy_bytes(address_in(target), address_in(source), POSE_SIZE)


@wide_kernel
def _has_poses(mover: MoverRow, row: ObjectRow) -> bool:
    """Whether a mover has both of an object's poses, to the bit. In each record the two lie side by side."""
    differences = 0
    for word in range(2 * POSE_SIZE // 8):
        differences |= Long.at(address_in(mover.now), word).value ^ Long.at(address_in(row.pose), word).value
    return differences == 0


@wide_kernel
def _take_pose(row: ObjectRow) -> None:
    _copy_pose(row.pose_before, row.pose)
    copy_bytes(address_in(row.pose.position), address_in(row.position), _POINT_SIZE)
    copy_angles(row.pose.angles, row.face_angles)
    copy_bytes(address_in(row.pose.scale), address_in(row.scale), _POINT_SIZE)
    copy_bytes(address_in(row.pose.up), address_in(row.up), _POINT_SIZE)
    copy_bytes(address_in(row.pose.ahead), address_in(row.ahead), _POINT_SIZE)
    if row.mover < 0:
        _copy_pose(row.pose_before, row.pose)
    row.solid_as = row.collision if row.solidity else 0


@Entry
@wide_kernel
def number_movers(address: int, take_poses: bool) -> None:
    """Number the movers afresh, in their rows and in what the body remembers of them. This changes only the state.

    With `take_poses`, they are the objects that are now solid, where they now are. Without, those that have not gone.
    """
    tick = Tick.at(address, 0)
    pool, body = tick.pool, body_of(tick)
    space, sources = Space.at(pool.space, 0), Sources.at(pool.sources, 0)
    first = int(space.movers.first_part) if space.free else 0
    planetoid_part = -1
    if sources.own_planetoid_count <= body.pull.planetoid < sources.planetoid_count:
        planetoid_part = int(PlanetoidRow.at(sources.planetoids, body.pull.planetoid).part)
        body.pull.planetoid = -1
    old = (
        int(body.platform),
        int(body.pull.host),
        int(body.floor.owner),
        int(body.ceiling.owner),
        int(body.wall.owner),
        planetoid_part,
    )
    new = Int.stack()
    for reference in range(_REFERENCES):
        Int.at(new, reference).value = old[reference] if old[reference] < first else -1
    remembers_mover = max(max(max(old[0], old[1]), max(old[2], old[3])), max(old[4], old[5])) >= first
    count = 0
    for rank in range(SOLID_RANKS):
        number = first_of(pool, rank)
        while number != NO_OBJECT:
            row = row_at(pool, number)
            if (row.solidity != 0 or kind_at(pool, row.kind).has_gravity != 0) if take_poses else row.mover >= 0:
                for reference in range(_REFERENCES if remembers_mover and row.mover >= 0 else 0):
                    if old[reference] == first + row.mover:
                        Int.at(new, reference).value = first + count
                if take_poses:
                    _take_pose(row)
                row.mover = count
                count += 1
            else:
                row.mover = -1
            number = int(row.next)
    body.platform, body.pull.host = Int.at(new, 0).value, Int.at(new, 1).value
    body.floor.owner, body.ceiling.owner, body.wall.owner = (
        Int.at(new, 2).value,
        Int.at(new, 3).value,
        Int.at(new, 4).value,
    )
    tick.planetoid_part = Int.at(new, 5).value


@wide_kernel
def _made_from(row: ObjectRow) -> int:
    return row.kind << 32 | row.solid_as


@wide_kernel
def _shape_of(pool: Pool, row: ObjectRow) -> int:
    """The address of an object's `ShapeRow`, or 0 if that is yet to be made."""
    tables = Tables.at(pool.tables, 0)
    for number in range(tables.shape_count):
        entry = ShapeEntry.at(tables.shapes, number)
        if entry.kind == row.kind and entry.collision == row.solid_as:
            return entry.shape
    return 0


@wide_kernel
def _list_movers(pool: Pool) -> bool:
    """Give the movers' rows, and say whether collision is laid out for just those."""
    movers, same = Space.at(pool.space, 0).movers, True
    pool.found_count = 0
    for rank in range(SOLID_RANKS):
        number = first_of(pool, rank)
        while number != NO_OBJECT:
            row = row_at(pool, number)
            if row.mover >= 0:
                same = same and pool.found_count < movers.count
                if same:
                    mover = MoverRow.at(movers.rows, pool.found_count)
                    same = (
                        mover.uid == row.uid and mover.name_key == row.name_key and mover.made_from == _made_from(row)
                    )
                note_found(pool, number)
            number = int(row.next)
    return same and pool.found_count == movers.count


@wide_kernel
def _has_room(pool: Pool) -> bool:
    """Whether the listed movers have shapes, and there is room for those."""
    movers, sources = Space.at(pool.space, 0).movers, Sources.at(pool.sources, 0)
    surfaces, fields, planetoids = 0, int(sources.own_field_count), int(sources.own_planetoid_count)
    for place in range(pool.found_count):
        address = _shape_of(pool, row_at(pool, Int.at(pool.found, place).value))
        if not address:
            return False
        shape = ShapeRow.at(address, 0)
        surfaces += shape.count
        fields += shape.field_count
        if shape.planetoid:
            planetoids += 1
    fits_collision = pool.found_count <= movers.capacity and surfaces <= movers.surface_capacity
    return fits_collision and fields <= sources.field_capacity and planetoids <= sources.planetoid_capacity


@Entry
@wide_kernel
def follow_movers(address: int, switches_changed: bool) -> int:
    """Bring collision and gravity into line with the state; or change nothing, list the movers and ask for room."""
    tick = Tick.at(address, 0)
    pool = tick.pool
    space, sources = Space.at(pool.space, 0), Sources.at(pool.sources, 0)
    same = _list_movers(pool)
    if not (same or _has_room(pool)):
        return Request.MORE_SOLIDS
    space.movers.count = pool.found_count
    for place in range(pool.found_count):
        row, mover = row_at(pool, Int.at(pool.found, place).value), MoverRow.at(space.movers.rows, place)
        if same and _has_poses(mover, row):
            continue
        _copy_pose(mover.now, row.pose)
        _copy_pose(mover.before, row.pose_before)
        if same:
            pose_mover(pool.space, place, not space.free)
        else:
            mover.uid, mover.name_key, mover.made_from = row.uid, row.name_key, _made_from(row)
            mover.shape = _shape_of(pool, row)
    if not same:
        lay_out_movers(pool.space, not space.free)
    if switches_changed or not same:
        gather_sources(pool.sources, pool.space, address_in(head_of(pool).flipped_switches))
    for number in range(sources.own_planetoid_count, sources.planetoid_count):
        if PlanetoidRow.at(sources.planetoids, number).part == tick.planetoid_part:
            body_of(tick).pull.planetoid = number
    tick.planetoid_part = -1
    return Request.NONE
