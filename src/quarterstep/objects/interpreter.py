"""The interpreter of behaviour scripts. It returns to Python for a native that is not compiled, and is then resumed."""

from enum import IntEnum

from quarterstep.numeric.angles import HALF_TURN
from quarterstep.numeric.kernels import Entry, f32, f64, inlined, wide_kernel
from quarterstep.numeric.primitives import address_in, call_function, copy_bytes
from quarterstep.numeric.records import Float, Int, Long
from quarterstep.numeric.rng import next_random
from quarterstep.numeric.vectors import get, put_point
from quarterstep.objects.clips import play_clip
from quarterstep.objects.ground import drop_to_floor, water_level
from quarterstep.objects.natives import run_native
from quarterstep.objects.pool import deactivate, inherit, parent_of, spawn
from quarterstep.objects.records import Command, ExtraOp, Pool, Tables, ask, head_of, row_at
from quarterstep.objects.resting import disturb
from quarterstep.script.opcodes import BehaviorOp as Op
from quarterstep.state.objects import NO_OBJECT, STACK_SLOTS, Drawn, Moved, ObjectRow
from quarterstep.state.requests import Fault, Request

# What a command can give besides a request.
_GO_ON = Request.NONE
_YIELD = -1

_COUNT_MASK = 0xFFFF_FFFF


class Droplet(IntEnum):
    """Bits of a water droplet's flags."""

    ANY_YAW = 0x02
    SCATTERED_LEVEL = 0x04
    SCATTERED = 0x08
    ON_THE_WATER = 0x20
    TURNED_BACK = 0x40
    TURNED = 0x80


@wide_kernel
def draw(pool: Pool) -> int:
    """The world's next random number, from 0 to 65535."""
    world = head_of(pool).world
    world.random = next_random(world.random & 0xFFFF)
    return world.random


@wide_kernel
def _fault(pool: Pool, fault: int) -> int:
    return ask(pool, Request.FAULT, pool.current, fault)


@wide_kernel
def _stacked(row: ObjectRow, below_top: int) -> Int:
    return Int.at(address_in(row.call_stack), row.depth - 1 - below_top)


@wide_kernel
def _is_place(row: ObjectRow, below_top: int) -> bool:
    return row.depth > below_top and row.stacked_places >> (row.depth - 1 - below_top) & 1 != 0


@wide_kernel
def _push(row: ObjectRow, value: int, is_place: bool) -> None:
    bit = 1 << row.depth
    row.stacked_places = row.stacked_places | bit if is_place else row.stacked_places & ~bit
    row.depth += 1
    _stacked(row, 0).value = value


@wide_kernel
def _begin_block(pool: Pool, row: ObjectRow, command: Command) -> int:
    """A call, a loop or a repeat."""
    counts = command.op == Op.BEGIN_REPEAT or command.op == Op.BEGIN_REPEAT_UNUSED
    if row.depth + (2 if counts else 1) > STACK_SLOTS:
        return _fault(pool, Fault.STACK_OVERFLOW)
    _push(row, row.place, True)
    if counts:
        _push(row, command.first, False)
    if command.op == Op.CALL:
        row.place = command.first
    return _GO_ON


@wide_kernel
def _end_repeat(pool: Pool, row: ObjectRow, pauses: bool) -> int:
    if not _is_place(row, 1) or _is_place(row, 0):
        return _fault(pool, Fault.NO_MATCH)
    count = _stacked(row, 0)
    if count.value - 1 & _COUNT_MASK:
        count.value -= 1
        row.place = _stacked(row, 1).value
    else:
        row.depth -= 2
    return _YIELD if pauses else _GO_ON


@wide_kernel
def _delay(row: ObjectRow, ticks: int) -> int:
    if row.delay < ticks - 1:
        row.delay += 1
        row.place -= 1
    else:
        row.delay = 0
    return _YIELD


@wide_kernel
def _around(pool: Pool, width: float) -> float:
    return (draw(pool) / 65536.0 - 0.5) * width


@wide_kernel
def _scatter_droplet(pool: Pool, droplet: ObjectRow, command: Command) -> None:
    flags, position = command.first, droplet.position
    turn, scatter, least_speed = get(command.reals)
    speed_range, least_rise, rise_range = get(command.more_reals)
    least_size, size_range, _ = get(command.last_reals)
    if flags & Droplet.ANY_YAW:
        droplet.move_angles.yaw = draw(pool)
    if flags & (Droplet.TURNED_BACK | Droplet.TURNED):
        droplet.move_angles.yaw += (HALF_TURN if flags & Droplet.TURNED_BACK else 0) + int(_around(pool, turn))
    if flags & Droplet.ON_THE_WATER:
        position.y = water_level(pool, position.x, position.z)
    if flags & (Droplet.SCATTERED_LEVEL | Droplet.SCATTERED):
        position.x = f64(position.x) + _around(pool, scatter)
        if flags & Droplet.SCATTERED:
            position.y = f64(position.y) + _around(pool, scatter)
        position.z = f64(position.z) + _around(pool, scatter)
    droplet.speed = least_speed + speed_range * draw(pool) / 65536.0
    droplet.velocity.y = least_rise + rise_range * draw(pool) / 65536.0
    size = least_size + size_range * draw(pool) / 65536.0
    put_point(droplet.scale, (size, size, size))


@wide_kernel
def _spawn_child(pool: Pool, row: ObjectRow, command: Command) -> int:
    has_parameter = command.op == Op.SPAWN_CHILD_WITH_PARAM
    comes_first = command.op == Op.SPAWN_CHILD or command.op == Op.SPAWN_OBJ
    model, kind = (command.first, command.second) if comes_first else (command.second, command.third)
    request = spawn(address_in(pool), kind, model)
    if request == Request.MORE_ROWS:
        row.place -= 1  # It is tried again.
    if request:
        return request
    child = row_at(pool, pool.row)
    inherit(pool, child, pool.current)
    child.second_byte = command.first if has_parameter else 0
    if command.op == Op.SPAWN_OBJ:
        row.child = child.uid
    elif command.op == Op.SPAWN_WATER_DROPLET:
        _scatter_droplet(pool, child, command)
    return _GO_ON


@wide_kernel
def _spread(pool: Pool, width: float) -> float:
    return f32(width * (draw(pool) / 65536.0))


@wide_kernel
def _set_float(pool: Pool, row: ObjectRow, command: Command) -> bool:
    """False for a command of another sort."""
    op, slots = command.op, address_in(row)
    slot, operand = Float.at(slots, command.slot), command.reals.x
    if op == Op.ADD_FLOAT:
        slot.value = f64(slot.value) + operand
    elif op == Op.SET_FLOAT:
        slot.value = operand
    elif op == Op.SET_RANDOM_FLOAT:
        slot.value = _spread(pool, command.reals.y) + operand
    elif op == Op.ADD_RANDOM_FLOAT:
        slot.value = f64(f32(f64(slot.value) + operand)) + _spread(pool, command.reals.y)
    elif op == Op.SUM_FLOAT:
        slot.value = f64(Float.at(slots, command.first).value) + f64(Float.at(slots, command.second).value)
    else:
        return False
    return True


@wide_kernel
def _set_int(pool: Pool, row: ObjectRow, command: Command) -> bool:
    """False for a command of another sort."""
    op, slots = command.op, address_in(row)
    slot, operand = Int.at(slots, command.slot), command.first
    if op == Op.ADD_INT:
        slot.value += operand
    elif op == Op.SET_INT or op == Op.SET_INT_UNUSED:
        slot.value = operand
    elif op == Op.OR_INT:
        slot.value |= operand
    elif op == Op.BIT_CLEAR:
        slot.value &= ~operand & 0xFFFF
    elif op == Op.SET_INT_RAND_RSHIFT:
        slot.value = operand + (draw(pool) >> (command.second & 31))
    elif op == Op.ADD_INT_RAND_RSHIFT:
        slot.value += operand + (draw(pool) >> (command.second & 31))
    elif op == Op.SET_RANDOM_INT:
        slot.value = operand + int(_spread(pool, command.second))
    elif op == Op.SUM_INT:
        slot.value = Int.at(slots, operand).value + Int.at(slots, command.second).value
    elif op == Op.ANIMATE_TEXTURE:
        if pool.frame % (operand if operand else 1) == 0:
            slot.value += 1
    elif op == Op.PARENT_BIT_CLEAR:
        owner = pool.current if row.parent == row.uid else parent_of(pool, row)
        if owner != NO_OBJECT:
            disturb(pool, owner)
            Int.at(address_in(row_at(pool, owner)), command.slot).value &= ~operand
    else:
        return False
    return True


@wide_kernel
def _set_up(pool: Pool, row: ObjectRow, command: Command) -> None:
    """The commands that set fixed values."""
    op, reals = command.op, command.reals
    if op == Op.SET_MODEL:
        row.model = command.first
    elif op == Op.DROP_TO_FLOOR:
        drop_to_floor(pool, row)
        row.move_flags |= Moved.ON_GROUND
    elif op == Op.BILLBOARD:
        row.node_flags |= Drawn.BILLBOARD
    elif op == Op.HIDE:
        row.node_flags |= Drawn.INVISIBLE
    elif op == Op.DISABLE_RENDERING:
        row.node_flags &= ~Drawn.ACTIVE
    elif op == Op.SET_HITBOX:
        row.hitbox.radius, row.hitbox.height = reals.x, reals.y
    elif op == Op.SET_HITBOX_WITH_OFFSET:
        row.hitbox.radius, row.hitbox.height, row.hitbox_drop = get(reals)
    elif op == Op.SET_HURTBOX:
        row.hurtbox.radius, row.hurtbox.height = reals.x, reals.y
    elif op == Op.LOAD_ANIMATIONS:
        row.animations = command.first
        row.animation = -1
    elif op == Op.LOAD_COLLISION:
        row.collision = command.first
    elif op == Op.SET_HOME:
        copy_bytes(address_in(row.home), address_in(row.position), 12)
    elif op == Op.SET_INTERACT_TYPE:
        row.interact_type = command.first
    elif op == Op.SET_INTERACT_SUBTYPE:
        row.subtype = command.first
    elif op == Op.SET_OBJ_PHYSICS:
        more = command.more_reals
        row.wall_radius, row.gravity, row.bounciness = reals.x, reals.y / 100.0, reals.z / 100.0
        row.drag, row.friction, row.buoyancy = more.x / 100.0, more.y / 100.0, more.z / 100.0
    elif op == Op.SCALE:
        put_point(row.scale, (reals.x / 100.0, reals.x / 100.0, reals.x / 100.0))


@wide_kernel
def _go_back(pool: Pool, row: ObjectRow) -> int:
    """To the place on top of the stack."""
    if not _is_place(row, 0):
        return _fault(pool, Fault.NO_MATCH)
    row.place = _stacked(row, 0).value
    return _GO_ON


@Entry
@wide_kernel
def _carry_out(address: int, command_address: int) -> int:
    """Any command that `run_script` leaves. The object's place is already that of the next."""
    pool, command = Pool.at(address, 0), Command.at(command_address, 0)
    row, op = row_at(pool, pool.current), command.op
    if op == Op.RETURN:
        if _go_back(pool, row):
            return Request.FAULT
        row.depth -= 1
    elif op == Op.BREAK_UNUSED or op == Op.DEACTIVATE:
        if op == Op.DEACTIVATE:
            deactivate(pool, row)
        row.place -= 1
        return _YIELD
    elif op == Op.DELAY:
        return _delay(row, command.first)
    elif op == Op.DELAY_VAR:
        return _delay(row, Int.at(address_in(row), command.slot).value)
    elif op == Op.CALL or op == Op.BEGIN_LOOP or op == Op.BEGIN_REPEAT or op == Op.BEGIN_REPEAT_UNUSED:
        return _begin_block(pool, row, command)
    elif op == Op.END_REPEAT or op == Op.END_REPEAT_CONTINUE:
        return _end_repeat(pool, row, op == Op.END_REPEAT)
    elif op == Op.GOTO:
        row.place = command.first
    elif op == Op.SPAWN_CHILD or op == Op.SPAWN_CHILD_WITH_PARAM or op == Op.SPAWN_OBJ or op == Op.SPAWN_WATER_DROPLET:
        return _spawn_child(pool, row, command)
    elif op == Op.ANIMATE:
        if row.animations and not play_clip(pool, row, command.first):
            return _fault(pool, Fault.NO_SUCH_ANIMATION)
    elif op == ExtraOp.PAST_THE_END:
        row.place -= 1
        return _fault(pool, Fault.RUNS_PAST_ITS_END)
    elif not (_set_float(pool, row, command) or _set_int(pool, row, command)):
        _set_up(pool, row, command)
    return _GO_ON


@wide_kernel
def _call_native(pool: Pool, row: ObjectRow, native: int) -> int:
    methods = pool.methods
    if row.kind < methods.kind_count and native < methods.native_count:
        function = Long.at(methods.functions, row.kind * methods.native_count + native).value
        if function:
            return Request.RAISE if call_function(function, methods.context, 0, pool.current) else _GO_ON
    return ask(pool, Request.CALL_NATIVE, pool.current, native)


@inlined
@wide_kernel
def run_script(pool: Pool) -> int:
    """Run the current object's script until it yields, or until it has a request.

    The commands that most objects run on every tick are here, and `_carry_out` has the rest.
    """
    while pool.budget:
        pool.budget -= 1
        row = row_at(pool, pool.current)  # A method may have moved the rows, or the commands.
        command = Command.at(Tables.at(pool.tables, 0).commands, row.place)
        op = command.op
        if op == Op.BREAK:
            return Request.NONE
        row.place += 1
        if op == Op.END_LOOP:
            return _go_back(pool, row)
        if op > ExtraOp.PAST_THE_END:
            run_native(pool, row, op)
            continue
        if op == Op.CALL_NATIVE:
            outcome = _call_native(pool, row, command.first)
        else:
            outcome = _carry_out(address_in(pool), address_in(command))
        if outcome != _GO_ON:
            return max(outcome, Request.NONE)
    return _fault(pool, Fault.NEVER_PAUSES)
