"""Resolves the names in scripts, following only what an entry reaches."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.numeric.once import lock_of
from quarterstep.script.instructions import Script, Symbol, command_at, script_of
from quarterstep.script.opcodes import Opcode
from quarterstep.script.tables import LANGUAGES, MACROS, SYMBOL_KINDS

BUDGET = 100_000  # Instructions that one script may run without pausing.


class Step(NamedTuple):
    """A linked instruction. Its operands go by name; a reference to a script is a `Target`."""

    opcode: Opcode
    operands: dict[str, Any]
    source: Source


@dataclass(eq=False)
class Routine:
    """A linked script, with a name that is its own in the program."""

    name: str
    script: Script
    language: str
    owner: Any = None  # The Python behaviour whose script it is.
    steps: list[Step] = field(default_factory=list, repr=False)

    def overrun(self) -> QuarterstepError:
        where = self.steps[-1].source if self.steps else self.script.source
        return QuarterstepError(f"{self.script.name} runs past its end", where=where)


class Target(NamedTuple):
    routine: Routine
    index: int  # type: ignore[assignment]


def blame_native(error: Exception, function: object, source: Source) -> QuarterstepError:
    """An exception from an author's function, as an error at the last line of that function's file that it passed."""
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    path, trace, where = getattr(code, "co_filename", None), error.__traceback__, source
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            where = Source(str(path), trace.tb_lineno)
        trace = trace.tb_next
    if isinstance(error, QuarterstepError):
        return QuarterstepError(error.message, where=error.where or where, hint=error.hint)
    # Before Python 3.13, setting an attribute that is not there gives no name, and reading one does.
    undeclared = isinstance(error, AttributeError) and (error.name is None or "setting new attributes" in str(error))
    message = f"{getattr(function, '__name__', 'a native')} raised {type(error).__name__}: {error}"
    return QuarterstepError(message, where=where, hint="declare it with qs.field" if undeclared else "")


class Program:
    """Linked scripts and the data that they name.

    A name that is not in `symbols` is an error; or it is what `find(symbol, kind, language, where)` gives. A fault that
    can be got round is an error too, unless `excuse(error, outcome)` returns. `admit` is shown new routines and data
    before any other thread can see them.

    Any thread may link at any time. What has been linked keeps its names and never changes. `routines` and `data` are
    replaced and never edited, so they can be read without a lock, and hold nothing that is half linked.
    """

    def __init__(
        self,
        symbols: Mapping[str, Any],
        find: Callable[[Symbol, str, str, Source], Any] | None = None,
        excuse: Callable[[QuarterstepError, str], None] | None = None,
        admit: Callable[[Iterable[Routine], Iterable[object]], None] | None = None,
    ) -> None:
        self._symbols = symbols
        self._find = find
        self._excuse = excuse
        self._admit = admit
        self.routines: Mapping[str, Routine] = {}
        self.data: Mapping[str, Any] = {}  # By names that are the same each time that these scripts are linked.
        self._linked: dict[tuple[Any, str], Routine] = {}  # By a script or a behaviour, and its language.
        self._names: dict[int, str] = {}  # By the identity of a datum.

    def link(self, value: Any, language: str, where: Source) -> Target:
        """Link a script, a Python behaviour or a symbol for one, and all that it reaches."""
        if isinstance(value, Script | type) and (routine := self._linked.get((value, language))):
            return Target(routine, 0)
        with lock_of(self):
            linking = _Linking(self)
            target = linking.target(value, language, where)
            linking.finish()
            self._publish(linking)
        return target

    def _publish(self, linking: "_Linking") -> None:
        if not linking.linked:
            return
        if self._admit:
            self._admit(linking.routines.values(), linking.data.values())
        self._names.update(linking.names)
        self.data = {**self.data, **linking.data}
        self.routines = {**self.routines, **linking.routines}
        self._linked.update(linking.linked)  # This is last, since `link` reads it without the lock.

    def name_of(self, datum: Any) -> str:
        return "" if datum is None else self._names[id(datum)]

    def _resolve(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        value = self._symbols.get(symbol.name) if symbol.value is None else symbol.value
        if value is None and self._find:
            return self._find(symbol, kind, language, where)
        if value is None:
            raise QuarterstepError(f"unknown name {symbol.name}", where=where, hint=suggest(symbol.name, self._symbols))
        return value


class _Linking:
    """What one call of `Program.link` adds. If that fails, all of this is dropped."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.routines: dict[str, Routine] = {}
        self.data: dict[str, Any] = {}
        self.linked: dict[tuple[Any, str], Routine] = {}
        self.names: dict[int, str] = {}
        self._waiting: list[Routine] = []

    def target(self, value: Any, language: str, where: Source) -> Target:
        offset = value.offset if isinstance(value, Symbol) else 0
        if isinstance(value, Symbol):
            value = self._program._resolve(value, language, language, where)
        script = script_of(value)
        if not isinstance(script, Script) or script.language not in (language, ""):
            raise QuarterstepError(f"{value!s:.60} is not a {language} script", where=where)
        routine = self._program._linked.get((value, language)) or self.linked.get((value, language))
        if not routine:
            routine = Routine(self._unused_name(script.name), script, language, None if value is script else value)
            self.routines[routine.name] = self.linked[value, language] = routine
            self._waiting.append(routine)
        return Target(routine, self._index_at(script, offset, where) if offset else 0)

    def finish(self) -> None:
        while self._waiting:
            self._fill(self._waiting.pop())

    def _unused_name(self, wanted: str) -> str:
        name, copies = wanted, 1
        while name in self.routines or name in self._program.routines:
            copies += 1
            name = f"{wanted}~{copies}"
        return name

    def _index_at(self, script: Script, offset: int, where: Source) -> int:
        """The number of the command that is so many words into a script."""
        index = command_at(script, offset)
        if script._words[index] != offset:
            error = QuarterstepError(f"{script.name} + {offset} is not the start of a command", where=where)
            if not self._program._excuse:
                raise error
            self._program._excuse(error, "the nearest one is taken")
        return index

    def _fill(self, routine: Routine) -> None:
        for index, instruction in enumerate(routine.script.instructions):
            macro, operands = MACROS[routine.language][instruction.op], {}
            for (name, kind), value in zip(macro.operands, instruction.args, strict=True):
                if kind in LANGUAGES and (value is not None or kind != "geo"):  # A null layout just ends.
                    value = self.target(value, kind, instruction.source)
                elif kind in SYMBOL_KINDS:
                    value = self._datum(value, kind, routine.language, f"{routine.name}#{index}", instruction.source)
                operands[name] = value
            routine.steps.append(Step(macro.opcode, operands, instruction.source))

    def _datum(self, value: Any, kind: str, language: str, name: str, where: Source) -> Any:
        program = self._program
        if isinstance(value, Symbol):
            name, value = value.name, program._resolve(value, kind, language, where)
        if kind == "native" and not (value is None or callable(value)):
            raise QuarterstepError(f"{name} is not a function", where=where)
        if value is not None and id(value) not in self.names and id(value) not in program._names:
            if name in self.data or name in program.data:
                name += f"~{len(program.data) + len(self.data)}"
            self.names[id(value)] = name
            self.data[name] = value
        return value
