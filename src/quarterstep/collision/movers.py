"""Moving solids: the records that say what and where each is, and the kernels that bring collision into line."""

from quarterstep.collision.classic.dynamic import Platform, note_move
from quarterstep.collision.free.bvh import Part
from quarterstep.collision.poses import PoseRow, note_pose, pose_part
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.records import F64, I32, I64, Address, Point, Record
from quarterstep.numeric.vectors import Vector, get, get_point, put, put_point

POSE_SIZE = PoseRow.dtype.itemsize


class ShapeRow(Record):
    """What a mover is, wherever it is. It never changes, so worlds share it."""

    model: Address  # Its classic surfaces.
    count: I32  # Of its triangles.
    low: Point
    high: Point
    extent: F64  # How far its corners are from its origin, at most.
    nodes: Address
    triangles: Address
    bundles: Address
    placed: Vector  # The position at which its gravity fields are given.
    fields: Address  # Rows that the gravity package lays out.
    field_count: I32
    planetoid: Address  # Or 0.


class MoverRow(Record):
    uid: I64  # Of its object.
    name_key: I64
    made_from: I64  # Whatever tells a world that the shape is still the right one.
    shape: Address
    now: PoseRow
    before: PoseRow  # A tick ago.
    first_id: I32  # Of its surfaces.


@wide_kernel
def _pose_platform(platform: Platform, now: PoseRow, before: PoseRow) -> None:
    platform.x, platform.y, platform.z = get_point(now.position)
    platform.scale_x, platform.scale_y, platform.scale_z = get_point(now.scale)
    put_point(platform.last_position, get_point(before.position))
    put_point(platform.last_scale, get_point(before.scale))
    platform.pitch = now.angles.pitch & 0xFFFF
    platform.yaw = now.angles.yaw & 0xFFFF
    platform.roll = now.angles.roll & 0xFFFF
    platform.vx = f64(now.position.x) - f64(before.position.x)
    platform.vz = f64(now.position.z) - f64(before.position.z)
    platform.pitch_rate = platform.pitch - (before.angles.pitch & 0xFFFF)
    platform.yaw_rate = platform.yaw - (before.angles.yaw & 0xFFFF)
    platform.roll_rate = platform.roll - (before.angles.roll & 0xFFFF)


@Entry
@wide_kernel
def pose_mover(address: int, number: int, platform_too: bool) -> None:
    """Take a mover's part, and perhaps its classic platform, to the poses in its row."""
    space = Space.at(address, 0)
    mover = MoverRow.at(space.movers.rows, number)
    if platform_too:
        _pose_platform(Platform.at(space.grid.platforms, number), mover.now, mover.before)
        note_move(space.grid, number)
    if space.parts.count:
        part = space.movers.first_part + number
        note_pose(Part.at(space.parts.rows, part), ShapeRow.at(mover.shape, 0).extent)
        if space.free:  # Under classic rules only rays need the maps, and few come near.
            pose_part(space.parts.rows, part)


@wide_kernel
def _lay_out_platform(platform: Platform, shape: ShapeRow, first: int) -> None:
    platform.model, platform.first, platform.count = shape.model, first, shape.count
    put_point(platform.low, get_point(shape.low))
    put_point(platform.high, get_point(shape.high))


@Entry
@wide_kernel
def lay_out_movers(address: int, platforms_too: bool) -> None:
    """Make the parts, and perhaps the classic platforms, afresh for the movers' rows. There must be room for them."""
    space = Space.at(address, 0)
    movers, grid = space.movers, space.grid
    movers.surface_count = 0
    if space.parts.count:
        space.parts.count = movers.first_part + movers.count
    for number in range(movers.count):
        mover = MoverRow.at(movers.rows, number)
        shape = ShapeRow.at(mover.shape, 0)
        mover.first_id = movers.first_id + movers.surface_count
        if platforms_too:
            _lay_out_platform(Platform.at(grid.platforms, number), shape, movers.surface_count)
        if space.parts.count:
            part = Part.at(space.parts.rows, movers.first_part + number)
            part.nodes, part.triangles, part.bundles = shape.nodes, shape.triangles, shape.bundles
            part.poses = address_in(mover.now)
            put(part.placed, get(shape.placed))
            part.moves = True
            part.first_id = mover.first_id
        movers.surface_count += shape.count
        pose_mover(address, number, platforms_too)
    if platforms_too:
        grid.platform_count, grid.dynamic_count = movers.count, movers.surface_count
        grid.unmarked = movers.count != 0
        grid.listed = False
