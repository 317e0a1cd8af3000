"""The functions of behaviour scripts that the engine has as kernels, so that calling one needs no Python."""

from quarterstep.errors import QuarterstepError
from quarterstep.numeric.kernels import f64, sqrt, wide_kernel
from quarterstep.numeric.portable import hypotenuse
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.vectors import get, get_point, sub
from quarterstep.objects.clips import play_clip
from quarterstep.objects.ground import room_at
from quarterstep.objects.motion import move
from quarterstep.objects.records import ExtraOp, Pool, head_of
from quarterstep.script.names import Subtype
from quarterstep.state.objects import Drawn, ObjectRow, Solidity


class KernelNative:
    """What a script names in place of a Python function. The catalog makes the call into the command `op`."""

    def __init__(self, name: str, op: ExtraOp) -> None:
        self.__name__ = name
        self.op = op

    def __call__(self, *arguments: object) -> None:
        raise QuarterstepError(f"only a behaviour script can call {self.__name__}")


TRUNK_TICKS = 11  # A pole pushes the character away once it has had so many.

stay_solid = KernelNative("stay_solid", ExtraOp.STAY_SOLID)

NATIVES = {"load_object_collision_model": KernelNative("load_object_collision_model", ExtraOp.BE_SOLID_IF_NEAR)}


@wide_kernel
def set_drawn(row: ObjectRow, on: bool) -> None:
    row.node_flags = row.node_flags | Drawn.ACTIVE if on else row.node_flags & ~Drawn.ACTIVE


@wide_kernel
def shares_room(pool: Pool, row: ObjectRow) -> bool:
    room = head_of(pool).world.room
    return row.room == -1 or row.room == room or room == 0


@wide_kernel
def _be_solid_if_near(pool: Pool, row: ObjectRow) -> None:
    """Be solid for this tick, if the player is near enough and in the same room; and be drawn if it is near at all."""
    x, y, z = sub(get_point(row.position), get(pool.player))
    row.drawing_distance = max(row.drawing_distance, row.collision_distance)
    distance = sqrt(x * x + y * y + z * z)
    if min(abs(distance - row.collision_distance), abs(distance - row.drawing_distance)) <= 1e-12 * distance:
        distance = hypotenuse(x, y, z)  # Its last bit may decide.
    if distance < row.collision_distance and shares_room(pool, row):
        row.solidity = max(int(row.solidity), Solidity.THIS_TICK)
    set_drawn(row, distance < row.drawing_distance)


@wide_kernel
def run_native(pool: Pool, row: ObjectRow, op: int) -> None:
    if op == ExtraOp.STAY_SOLID:
        row.solidity = Solidity.ALWAYS
    elif op == ExtraOp.BE_SOLID_IF_NEAR:
        _be_solid_if_near(pool, row)
    elif op == ExtraOp.STAND_IN:  # For a missing function. It keeps the object solid, and in a pose.
        if row.collision:
            _be_solid_if_near(pool, row)
        if row.animation < 0:
            play_clip(pool, row, 0)
    elif op == ExtraOp.TURN_BY_SPINS:
        row.face_angles.pitch += row.spins.pitch
        row.face_angles.yaw += row.spins.yaw
        row.face_angles.roll += row.spins.roll
    elif op == ExtraOp.FLY:  # By its speed and its gravity, through anything.
        row.velocity.y = f64(row.velocity.y) + f64(row.gravity)
        move(address_in(row), row.speed, row.velocity.y, 0.0)
    elif op == ExtraOp.TAKE_ROOM:
        room = room_at(pool, get_point(row.position))
        row.room = room if room else -1
    elif op == ExtraOp.TAKE_POLE_HEIGHT:
        row.hitbox.height = f64(10 * row.second_byte)
    elif op == ExtraOp.BE_A_TRUNK and row.timer >= TRUNK_TICKS and not head_of(pool).player.body.uncorrected:
        row.subtype |= Subtype.TRUNK
