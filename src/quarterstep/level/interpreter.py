"""The interpreter of level scripts. What they define is only logged here; `definitions` makes sense of the log."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from quarterstep.errors import QuarterstepError, integer
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import BUDGET, Program, Step, Target, blame_native
from quarterstep.script.opcodes import LevelOp as Op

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
_MODELS = (Op.LOAD_MODEL_FROM_DL, Op.LOAD_MODEL_FROM_GEO, Op.LOAD_MODEL_SCALED)
_DEFINING = {
    *_MODELS,
    *(Op.AREA, Op.END_AREA, Op.OBJECT, Op.PLAYER, Op.WARP_NODE, Op.PAINTING_WARP_NODE),
    *(Op.INSTANT_WARP, Op.PLAYER_START, Op.TERRAIN, Op.ROOMS, Op.SHOW_DIALOG, Op.TERRAIN_TYPE),
    *(Op.SET_BACKGROUND_MUSIC, Op.MACRO_OBJECTS, Op.WHIRLPOOL),
}
_FOR_THE_HOST = {
    *(Op.INIT_LEVEL, Op.CLEAR_LEVEL, Op.LOAD_AREA, Op.UNLOAD_AREA, Op.UNLOAD_PLAYER_AREA, Op.UPDATE_OBJECTS),
    *(Op.TRANSITION, Op.BLACKOUT, Op.GAMMA, Op.SET_MENU_MUSIC, Op.STOP_MUSIC),
}
_MOST_ENTRIES = 1_000_000


def play(argument: int, register: int) -> int:
    """Stands for the game itself: with 0 it starts the level, and with 1 it runs a frame. The host does both."""
    raise QuarterstepError("only a level script can call the game")


class Host(Protocol):
    def play(self, argument: int) -> int: ...
    def obey(self, step: Step) -> None: ...


class SavedScript(NamedTuple):
    """An interpreter's state, with places by the names of their routines."""

    place: tuple[str, int] | None = None
    register: int = 0
    stack: tuple[tuple[str, int] | int, ...] = ()
    base: int = 0
    sleeps: tuple[int, ...] = ()
    status: int = RUNNING
    variables: tuple[int, ...] = ()
    log: tuple[Entry, ...] = ()


def check_script(program: Program, saved: SavedScript) -> None:
    """Raise unless a state from a file can be restored."""
    for name, index, *_ in (item for item in (saved.place, *saved.stack, *saved.log) if isinstance(item, tuple)):
        if program.routines[name].language != "level":
            raise KeyError(name)
        integer("a place", index, 0, 1 << 30)
    integer("the stack's base", saved.base, 0, len(saved.stack))


class LevelInterpreter:
    def __init__(self, program: Program, entry: Target, host: Host, act: int = 1) -> None:
        self._program, self._host = program, host
        self._budget = BUDGET + sum(
            len(routine.steps) for routine in program.routines.values() if routine.language == "level"
        )
        self.place: Target | None = entry  # None once the script has exited.
        self.register, self.base, self.status = 0, 0, RUNNING
        self.stack: list[Target | int] = []
        self.sleeps, self.variables = [0, 0], [1, 0, act, 0, 0]
        self._log: tuple[Entry, ...] = ()
        self._logged: list[Entry] = []
        self.frame_is_due = False  # Whether the script may still have the game run a frame in this tick,
        self.waits_for_frame = False  # and whether it has stopped for that.

    @property
    def act(self) -> int:
        return self.variables[ACT]

    def set_area(self, index: int) -> None:
        self.variables[AREA] = index

    @property
    def log(self) -> tuple[Entry, ...]:
        if self._logged:
            self._log, self._logged = (*self._log, *self._logged), []
        return self._log

    @property
    def only_plays(self) -> bool:
        """Whether the next frame is just a frame of the game."""
        steps = self.place.routine.steps[self.place.index :][:1] if self.place else ()
        return any(step.opcode == Op.CALL_LOOP and step.operands == {"argument": 1, "function": play} for step in steps)

    def frame(self, *, frame_is_due: bool = False) -> None:
        """Run until the script pauses or exits, or until the host has it wait."""
        self.status = RUNNING
        self.frame_is_due = frame_is_due
        self.go_on()

    def wait_for_frame(self) -> None:
        """Stop after this command, so that the game can run a frame. Then comes `go_on`."""
        self.frame_is_due = False
        self.waits_for_frame = True

    def go_on(self) -> None:
        self.waits_for_frame = False
        for _ in range(self._budget):
            if self.status != RUNNING or self.place is None or self.waits_for_frame:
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
            case Op.EXECUTE:
                self._push(step, after, self.base)
                self.base = len(self.stack)
                return operands["target"]
            case Op.EXIT_AND_EXECUTE:
                del self.stack[self.base :]
                return operands["target"]
            case Op.EXIT:
                del self.stack[self.base :]
                if not self.base:
                    return None
                self.base = 0
                back, self.base = self._pop(step, Target, int)
                return back
            case Op.SLEEP | Op.SLEEP_BEFORE_EXIT:
                which = 0 if opcode == Op.SLEEP else 1
                left = self.sleeps[which]
                self.sleeps[which] = left - 1 if left else operands["frames"]
                if left != 1:
                    self.status = PAUSED if opcode == Op.SLEEP else PAUSED_FOR_EXIT
                    return here
            case Op.JUMP | Op.JUMP_LINK | Op.JUMP_IF | Op.JUMP_LINK_IF if "test" not in operands or self._holds(step):
                if opcode in (Op.JUMP_LINK, Op.JUMP_LINK_IF):
                    self._push(step, after)
                return operands["target"]
            case Op.RETURN:
                return self._pop(step, Target)[0]
            case Op.JUMP_LINK_PUSH_ARG | Op.LOOP_BEGIN:
                self._push(step, after, operands.get("count", 0))
            case Op.JUMP_N_TIMES | Op.LOOP_UNTIL:
                start, count = self._pop(step, Target, int)
                if not (count == 1 if opcode == Op.JUMP_N_TIMES else self._holds(step)):
                    self._push(step, start, count and count - 1)
                    return start
            case Op.SKIP_IF | Op.SKIP if opcode == Op.SKIP or not self._holds(step):
                routine, index = after
                passed_over = (Op.SKIP_NOP, Op.SKIP) if opcode == Op.SKIP_IF else (Op.SKIP_NOP,)
                while index < len(routine.steps) and routine.steps[index].opcode in passed_over:
                    index += 1
                return Target(routine, index + 1)
            case Op.CALL | Op.CALL_LOOP:
                self.register = self._call(step)
                if opcode == Op.CALL_LOOP and not self.register:
                    self.status = PAUSED
                    return here
            case Op.SET_REG:
                self.register = operands["value"]
            case Op.GET_OR_SET if operands["variable"] < len(self.variables):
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
        elif step.opcode in (Op.INIT_LEVEL, Op.CLEAR_LEVEL):  # Only the models outlast this.
            models = [entry for entry in self.log if self._program.routines[entry[0]].steps[entry[1]].opcode in _MODELS]
            self._log = tuple(reversed(dict.fromkeys(reversed(models))))
        if step.opcode in _FOR_THE_HOST:
            self._host.obey(step)

    def save(self) -> SavedScript:
        place = self.place and (self.place.routine.name, self.place.index)
        stack = tuple((item.routine.name, item.index) if isinstance(item, Target) else item for item in self.stack)
        sleeps, variables = tuple(self.sleeps), tuple(self.variables)
        return SavedScript(place, self.register, stack, self.base, sleeps, self.status, variables, self.log)

    def restore(self, saved: SavedScript) -> None:
        routines = self._program.routines
        self.place = saved.place and Target(routines[saved.place[0]], saved.place[1])
        self.stack = [item if isinstance(item, int) else Target(routines[item[0]], item[1]) for item in saved.stack]
        self.register = saved.register
        self.base = saved.base
        self.status = saved.status
        self.sleeps = list(saved.sleeps)
        self.variables = list(saved.variables)
        self._log, self._logged = saved.log, []
