"""The interpreter of behaviour scripts. Each command becomes a function of the object, which is true if it yields."""

from array import array
from collections.abc import Callable
from typing import Any

from quarterstep.assets.animation import Animation
from quarterstep.errors import QuarterstepError
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import BUDGET, Routine, Step, Target, blame_native
from quarterstep.script.names import FIELDS

STACK_SLOTS = 8

Command = Callable[[Object], object]


def single(value: float) -> float:
    """Round to float32."""
    return array("f", (value,))[0]


class Code:
    """A routine's commands, made when it is first run."""

    def __init__(self, routine: Routine, pool: Any) -> None:
        self.routine = routine
        self.commands = [_command(step, pool) for step in routine.steps]


def run(thing: Object) -> None:
    """Run an object's script until a command yields."""
    for _ in range(BUDGET):
        code, index = thing._code, thing._index
        if index >= len(code.commands):
            raise code.routine.overrun()
        thing._index = index + 1
        if code.commands[index](thing):
            return
    message = f"{thing._name} has run {BUDGET:,} commands in one tick"
    raise QuarterstepError(message, where=code.routine.steps[index].source, hint="a loop must end the tick or delay")


def _command(step: Step, pool: Any) -> Command:
    for make in (_flow, _arithmetic, _setting, _spawning):
        if command := make(step, pool):
            return command
    return lambda thing: None


def _flow(step: Step, pool: Any) -> Command | None:
    opcode, operands, source = step

    def push(thing: Object, *items: Any) -> None:
        if len(thing._stack) + len(items) > STACK_SLOTS:
            raise QuarterstepError(f"this overflows {thing._name}'s stack of {STACK_SLOTS} slots", where=source)
        thing._stack += items

    def top(thing: Object, *kinds: type) -> list[Any]:
        items = thing._stack[-len(kinds) :]
        if tuple(map(type, items)) != kinds:
            raise QuarterstepError("this has no matching call or start of a loop", where=source)
        return items

    def here(thing: Object) -> Target:
        return Target(thing._code.routine, thing._index)

    def go(thing: Object, target: Target) -> None:
        thing._code, thing._index = pool.code_of(target.routine), target.index

    def delay(thing: Object) -> bool:
        ints = thing._ints
        waits = ints[slots.DELAY] < (operands["frames"] if opcode == 0x01 else ints[operands["field"]]) - 1
        ints[slots.DELAY] = ints[slots.DELAY] + 1 if waits else 0
        thing._index -= waits
        return True

    def call(thing: Object) -> None:
        push(thing, here(thing))
        go(thing, operands["target"])

    def return_(thing: Object) -> None:
        go(thing, *top(thing, Target))
        thing._stack.pop()

    def end_repeat(thing: Object) -> bool:
        start, count = top(thing, Target, int)
        if count := (count - 1) & 0xFFFF_FFFF:
            thing._stack[-1] = count
            go(thing, start)
        else:
            del thing._stack[-2:]
        return opcode == 0x06

    def end_loop(thing: Object) -> bool:
        stack = thing._stack
        start = stack[-1] if stack and type(stack[-1]) is Target else top(thing, Target)[0]
        if start.routine is not thing._code.routine:
            go(thing, start)
        thing._index = start.index
        return True

    def rest(thing: Object) -> bool:
        thing._index -= 1
        return True

    function = operands.get("function")

    def native(thing: Object) -> None:
        try:
            function(thing, pool.host.world)  # type: ignore[misc]
        except Exception as error:
            raise blame_native(error, function, source) from error

    commands: dict[int, Command] = {0x02: call, 0x03: return_, 0x09: end_loop}
    commands |= {0x04: lambda thing: go(thing, operands["target"]), 0x08: lambda thing: push(thing, here(thing))}
    commands |= dict.fromkeys((0x05, 0x26), lambda thing: push(thing, here(thing), operands["count"] & 0xFFFF_FFFF))
    commands |= (
        dict.fromkeys((0x01, 0x25), delay) | dict.fromkeys((0x06, 0x07), end_repeat) | dict.fromkeys((0x0A, 0x0B), rest)
    )
    commands[0x1D] = lambda thing: pool.deactivate(thing) or rest(thing)
    return native if opcode == 0x0C and function else commands.get(opcode)


def _arithmetic(step: Step, pool: Any) -> Command | None:
    """The commands that give a field a new value, from its old one and the object's other fields."""
    opcode, operands, _ = step
    slot, value, least, span, bits = (operands.get(name, 0) for name in ("field", "value", "least", "range", "bits"))
    first, second, shift = operands.get("first"), operands.get("second"), operands.get("shift", 0) & 31

    def spread() -> float:
        return single(span * (pool.host.draw() / 65536))

    floats: dict[int, Callable[[Any], float]] = {
        0x0D: lambda fields: fields[slot] + value,
        0x0E: lambda fields: value,
        0x14: lambda fields: spread() + least,
        0x16: lambda fields: single(fields[slot] + least) + spread(),
        0x1F: lambda fields: fields[first] + fields[second],
    }
    ints: dict[int, Callable[[Any], int]] = {
        0x0F: lambda fields: fields[slot] + value,
        0x10: lambda fields: value,
        0x36: lambda fields: value,
        0x11: lambda fields: fields[slot] | bits,
        0x12: lambda fields: fields[slot] & ~bits & 0xFFFF,
        0x13: lambda fields: least + (pool.host.draw() >> shift),
        0x15: lambda fields: int(spread()) + least,
        0x17: lambda fields: fields[slot] + least + (pool.host.draw() >> shift),
        0x20: lambda fields: fields[first] + fields[second],
        0x33: lambda fields: fields[slot] & ~bits,
        0x34: lambda fields: fields[slot] + (pool.frame % (operands["rate"] or 1) == 0),
    }

    def assign_float(thing: Object) -> None:
        thing._floats[slot] = floats[opcode](thing._floats)

    def assign_int(thing: Object) -> None:
        if opcode != 0x33 or (thing := pool.by_uid.get(thing._parent)):
            thing._ints[slot] = wrapped(ints[opcode](thing._ints), "s32")

    return assign_float if opcode in floats else assign_int if opcode in ints else None


def _setting(step: Step, pool: Any) -> Command | None:
    """The commands that set fixed values."""
    opcode, operands, source = step
    values = list(operands.values())
    physics = ("oWallHitboxRadius", "oGravity", "oBounciness", "oDragStrength", "oFriction", "oBuoyancy")
    places = {0x23: slots.HITBOX, 0x2B: slots.HITBOX, 0x2E: slots.HURTBOX}
    node_flags = {0x21: (0, 4), 0x22: (0, 0x10), 0x35: (1, 0)}  # What is cleared, and what is set.

    def settle(thing: Object) -> None:
        ints, floats = thing._ints, thing._floats
        match opcode:
            case 0x1B:
                thing._model = operands["model"]
            case 0x1E:
                pool.host.drop_to_floor(thing)
                ints[slots.MOVE_FLAGS] |= slots.Moved.ON_GROUND
            case 0x21 | 0x22 | 0x35:
                ints[slots.NODE_FLAGS] = ints[slots.NODE_FLAGS] & ~node_flags[opcode][0] | node_flags[opcode][1]
            case 0x23 | 0x2B | 0x2E:
                for slot, value in enumerate(values, places[opcode]):
                    floats[slot] = value
            case 0x27 if operands["field"] == FIELDS["oAnimations"]:
                if not all(isinstance(each, Animation) for each in operands["table"] or ()):
                    raise QuarterstepError("this needs a table of animations", where=source)
                thing._animations, ints[slots.ANIMATION] = operands["table"], -1
            case 0x28 if thing._animations is not None:
                try:
                    thing.animate(operands["index"])
                except QuarterstepError as error:
                    raise QuarterstepError(error.message, where=source) from None
            case 0x2A:
                thing._collision = operands["data"]
            case 0x2D:
                ints[slots.HOME : slots.HOME + 3] = ints[slots.POSITION : slots.POSITION + 3]
            case 0x2F | 0x31:
                ints[slots.INTERACT_TYPE if opcode == 0x2F else FIELDS["oInteractionSubtype"]] = wrapped(
                    values[0], "s32"
                )
            case 0x30:
                for name, value in zip(physics, values, strict=False):
                    floats[FIELDS[name]] = value if name == physics[0] else value / 100
            case 0x32:
                for axis in range(3):
                    floats[slots.SCALE + axis] = operands["percent"] / 100
            case 0x00 if thing._kind.script.name == "bhvMessagePanel":
                floats[FIELDS["oCollisionDistance"]] = 150
            case 0x00 if thing._kind.script.name in ("bhvHauntedChair", "bhvMadPiano"):
                ints[slots.ROOM] = pool.host.room_at(thing.position) or -1

    return None if opcode in (0x1C, 0x29, 0x2C, 0x37) else settle


def _spawning(step: Step, pool: Any) -> Command:
    opcode, operands, source = step

    def child(thing: Object) -> None:
        made = pool.spawn_child(thing, operands["behavior"], operands["model"], source)
        made._ints[FIELDS["oBhvParams2ndByte"]] = operands.get("parameter", 0)
        if opcode == 0x2C:
            thing._child = made._uid

    def droplet(thing: Object) -> None:
        if operands["data"] is None:
            return
        if not isinstance(operands["data"], tuple) or len(operands["data"]) != 11:
            raise QuarterstepError("a droplet's settings are the 11 values of a WaterDropletParams", where=source)
        flags, model, behavior, turn, scatter, *ranges = operands["data"]
        made = pool.spawn_child(thing, pool.program.link(behavior, "behavior", source), model, source)
        ints, floats = made._ints, made._floats

        def around(width: float) -> float:
            return (pool.host.draw() / 65536 - 0.5) * width

        if flags & 0x02:
            ints[slots.MOVE_ANGLES + 1] = pool.host.draw()
        if flags & 0xC0:
            ints[slots.MOVE_ANGLES + 1] += (0x8000 if flags & 0x40 else 0) + int(around(turn))
        if flags & 0x20:
            floats[slots.POSITION + 1] = pool.host.world.terrain.find_water_level(*made.position[::2])
        for axis in (0, 1, 2) if flags & 0x08 else (0, 2) if flags & 0x04 else ():
            floats[slots.POSITION + axis] += around(scatter)
        speed, rise, size = (
            least + span * pool.host.draw() / 65536 for least, span in zip(ranges[::2], ranges[1::2], strict=True)
        )
        floats[slots.SPEED], floats[slots.VELOCITY + 1] = speed, rise
        floats[slots.SCALE] = floats[slots.SCALE + 1] = floats[slots.SCALE + 2] = size

    return droplet if opcode == 0x37 else child
