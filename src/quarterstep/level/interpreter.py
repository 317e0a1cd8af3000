"""The interpreter of level scripts. What they define is only logged here; `definitions` makes sense of the log."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from quarterstep.errors import QuarterstepError, integer
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import BUDGET, Program, Step, Target, blame_native

STACK_SLOTS = 32
RUNNING, PAUSED, PAUSED_FOR_EXIT = 1, 0, -1
ACT, AREA = 2, 4  # Variables.

# A command that defined something: its routine, its number there, and the act at the time.
Entry = tuple[str, int, int]

_TESTS = (
    operator.and_,
    lambda a, b: not a & b,
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
)
_MODELS = (0x21, 0x22, 0x23)
_DEFINING = {*_MODELS, 0x1F, 0x20, 0x24, 0x25, 0x26, 0x27, 0x28, 0x2B, 0x2E, 0x2F, 0x30, 0x31, 0x36, 0x39, 0x3B}
_FOR_THE_HOST = {0x1B, 0x1C, 0x29, 0x2A, 0x2C, 0x2D, 0x33, 0x34, 0x35, 0x37, 0x38}
_MOST_ENTRIES = 1_000_000


def play(argument: int, register: int) -> int:
    """Stands for the game itself: with 0 it starts the level, and with 1 it runs a frame. The host does both."""
    raise QuarterstepError("only a level script can call the game")


class Host(Protocol):
    def play(self, argument: int) -> int: ...
    def obey(self, step: Step) -> None: ...


class SavedMachine(NamedTuple):
    place: tuple[str, int] | None
    register: int
    stack: tuple[tuple[str, int] | int, ...]
    base: int
    sleeps: tuple[int, ...]
    status: int
    variables: tuple[int, ...]
    log: tuple[Entry, ...]


class LevelInterpreter:
    def __init__(self, program: Program, entry: Target, host: Host, act: int = 1) -> None:
        self._program, self._host = program, host
        self._budget = BUDGET + sum(len(routine.steps) for routine in program.routines.values())
        self.place: Target | None = entry  # None once the script has exited.
        self.register, self.base, self.status = 0, 0, RUNNING
        self.stack: list[Target | int] = []
        self.sleeps, self.variables = [0, 0], [1, 0, act, 0, 0]
        self._log: tuple[Entry, ...] = ()
        self._logged: list[Entry] = []

    @property
    def log(self) -> tuple[Entry, ...]:
        if self._logged:
            self._log, self._logged = (*self._log, *self._logged), []
        return self._log

    @property
    def only_plays(self) -> bool:
        """Whether the next frame is just a frame of the game."""
        steps = self.place.routine.steps[self.place.index :][:1] if self.place else ()
        return any(step.opcode == 0x12 and step.operands == {"argument": 1, "function": play} for step in steps)

    def frame(self) -> None:
        """Run until the script pauses or exits."""
        self.status = RUNNING
        for _ in range(self._budget):
            if self.status != RUNNING or self.place is None:
                return
            routine, index = here = self.place
            if index >= len(routine.steps):
                raise routine.overrun()
            self.place = self._run(step := routine.steps[index], here, Target(routine, index + 1))
        message = f"the level script has run over {BUDGET:,} commands without pausing"
        raise QuarterstepError(message, where=step.source, hint="a loop must sleep")

    def _push(self, step: Step, *items: Target | int) -> None:
        if len(self.stack) + len(items) > STACK_SLOTS:
            raise QuarterstepError(f"this overflows the level script's stack of {STACK_SLOTS} slots", where=step.source)
        self.stack += items

    def _pop(self, step: Step, *kinds: type) -> list[Any]:
        items = self.stack[max(self.base, len(self.stack) - len(kinds)) :]
        if tuple(map(type, items)) != kinds:
            raise QuarterstepError("this has no matching call or start of a loop", where=step.source)
        del self.stack[-len(kinds) :]
        return items

    def _holds(self, step: Step) -> bool:
        if step.operands["test"] >= len(_TESTS):
            raise QuarterstepError(f"there is no test numbered {step.operands['test']}", where=step.source)
        test: Callable[[int, int], object] = _TESTS[step.operands["test"]]
        return bool(test(self.register, step.operands["value"]))

    def _call(self, step: Step) -> int:
        function, argument = step.operands["function"], step.operands["argument"]
        if function is play:
            return self._host.play(argument)
        try:
            return wrapped(int(function(argument, self.register) or 0), "s32") if function else self.register
        except Exception as error:
            raise blame_native(error, function, step.source) from error

    def _run(self, step: Step, here: Target, after: Target) -> Target | None:
        """Carry out a command, and give the next."""
        opcode, operands, _ = step
        match opcode:
            case 0x00:
                self._push(step, after, self.base)
                self.base = len(self.stack)
                return operands["target"]
            case 0x01:
                del self.stack[self.base :]
                return operands["target"]
            case 0x02:
                del self.stack[self.base :]
                if not self.base:
                    return None
                self.base = 0
                back, self.base = self._pop(step, Target, int)
                return back
            case 0x03 | 0x04:
                left = self.sleeps[opcode - 3]
                self.sleeps[opcode - 3] = left - 1 if left else operands["frames"]
                if left != 1:
                    self.status = PAUSED if opcode == 0x03 else PAUSED_FOR_EXIT
                    return here
            case 0x05 | 0x06 | 0x0C | 0x0D if opcode < 0x0C or self._holds(step):
                self._push(step, *[after] * (opcode in (0x06, 0x0D)))
                return operands["target"]
            case 0x07:
                return self._pop(step, Target)[0]
            case 0x08 | 0x0A:
                self._push(step, after, operands.get("count", 0))
            case 0x09 | 0x0B:
                start, count = self._pop(step, Target, int)
                if not (count == 1 if opcode == 0x09 else self._holds(step)):
                    self._push(step, start, count and count - 1)
                    return start
            case 0x0E | 0x0F if opcode == 0x0F or not self._holds(step):
                routine, index = after
                while index < len(routine.steps) and routine.steps[index].opcode in (
                    0x10,
                    0x0F if opcode == 0x0E else 0x10,
                ):
                    index += 1
                return Target(routine, index + 1)
            case 0x11 | 0x12:
                self.register = self._call(step)
                if opcode == 0x12 and not self.register:
                    self.status = PAUSED
                    return here
            case 0x13:
                self.register = operands["value"]
            case 0x3C if operands["variable"] < len(self.variables):
                if operands["operation"]:
                    self.register = self.variables[operands["variable"]]
                else:
                    self.variables[operands["variable"]] = wrapped(self.register, "s16")
            case _:
                self._define(step, here)
        return after

    def _define(self, step: Step, here: Target) -> None:
        if step.opcode in _DEFINING:
            self._logged.append((here.routine.name, here.index, self.variables[ACT]))
            if len(self._log) + len(self._logged) > _MOST_ENTRIES:
                raise QuarterstepError(f"the script has defined over {_MOST_ENTRIES:,} things", where=step.source)
        elif step.opcode in (0x1B, 0x1C):  # Only the models outlast this.
            models = [entry for entry in self.log if self._program.routines[entry[0]].steps[entry[1]].opcode in _MODELS]
            self._log = tuple(reversed(dict.fromkeys(reversed(models))))
        if step.opcode in _FOR_THE_HOST:
            self._host.obey(step)

    def save(self) -> SavedMachine:
        def named(item: Any) -> Any:
            return (item.routine.name, item.index) if type(item) is Target else item

        stack, numbers = (
            tuple(map(named, self.stack)),
            (self.base, tuple(self.sleeps), self.status, tuple(self.variables)),
        )
        return SavedMachine(named(self.place), self.register, stack, *numbers, self.log)

    def restore(self, saved: SavedMachine) -> None:
        def found(item: Any) -> Any:
            return (
                Target(self._program.routines[item[0]], integer("a place", item[1], 0, 1 << 30))
                if type(item) is tuple
                else item
            )

        self.place = None if saved.place is None else found(tuple(saved.place))
        self.register, self.stack = int(saved.register), list(map(found, saved.stack))
        self.base, self.status = integer("the stack's base", saved.base, 0, len(self.stack)), saved.status
        (first, second), (file, course, act, level, area) = map(int, saved.sleeps), map(int, saved.variables)
        self.sleeps, self.variables = [first, second], [file, course, act, level, area]
        self._log, self._logged = saved.log, []
