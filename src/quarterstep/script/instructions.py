"""Instructions and scripts, which are the same whether they were written in Python or as C macros."""

import functools
import itertools
import numbers
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from quarterstep.errors import QuarterstepError, Source, instance, integer, number, suggest, warn_if_suspended
from quarterstep.numeric.once import once_property
from quarterstep.script.names import CONSTANTS, FIELD_COUNT
from quarterstep.script.tables import INTEGER_KINDS, LANGUAGES, MACROS, SYMBOL_KINDS, Macro, Operand

_ENGINE = str(Path(__file__).parents[1])

_serials = itertools.count()
_scripts: "weakref.WeakValueDictionary[int, Script]" = weakref.WeakValueDictionary()  # So that a snapshot can name one.


def caller() -> Source:
    """The line of the author's own code that led here."""
    frame = sys._getframe(1)
    while frame.f_back and _is_the_engines(frame.f_code.co_filename):
        frame = frame.f_back
    return Source(frame.f_code.co_filename, frame.f_lineno)


@functools.lru_cache(1024)
def _is_the_engines(file: str) -> bool:
    return file.startswith(_ENGINE) and "demo" not in Path(file).parts[-2:]


@dataclass(frozen=True)
class Symbol:
    """A name that the linker resolves. `offset` counts 32-bit words into a script."""

    name: str
    offset: int = 0
    value: Any = field(default=None, compare=False, repr=False)
    scope: Any = field(default=None, compare=False, repr=False)  # Its declaration, if its own file decides that.

    def __str__(self) -> str:
        return f"{self.name} + {self.offset}" if self.offset else self.name


@dataclass(frozen=True)
class Instruction:
    """One step of a script: the name of its macro, `op`; its `args`; and the `source` at which it was written."""

    op: str
    args: tuple[Any, ...]
    source: Source = field(compare=False)

    def __str__(self) -> str:
        return f"{self.op}({', '.join(str(getattr(value, '__name__', value)) for value in self.args)})"


class Script:
    """A level script, geo layout or behaviour script. Its instructions may be nested in tuples and lists."""

    name: str
    """By which other scripts and saved files know it."""
    instructions: tuple[Instruction, ...]
    """In order."""
    language: str
    """`level`, `geo` or `behavior`; empty if its instructions do not tell."""
    source: Source
    """Where it was written."""

    def __init__(self, name: str, *instructions: Any) -> None:
        self.name, self.source = str(name), caller()
        self.instructions = tuple(flatten(instructions))
        self.language = self._language() if self.instructions else ""
        _scripts[next(_serials)] = self

    def _language(self) -> str:
        languages = list(LANGUAGES)
        for instruction in self.instructions:
            languages = [language for language in languages if _fits(instruction, language)]
            if not languages:
                raise QuarterstepError(
                    f"{instruction.op} is not in the language of {self.name}", where=instruction.source
                )
        return languages[0] if len(languages) == 1 else ""

    @once_property
    def _words(self) -> list[int]:
        """How many 32-bit words come before each instruction, and before the end."""
        words = [0]
        for instruction in self.instructions:
            words.append(words[-1] + MACROS[self.language or "behavior"][instruction.op].size // 4)
        return words

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        """The script, disassembled."""
        return "\n    ".join([f"{self.name}:", *map(str, self.instructions)])


class HasScript(Protocol):
    """A class that stands for a script, as a behaviour does."""

    @classmethod
    def _script(cls) -> Script: ...


def script_of(value: type[HasScript] | Script) -> Script:
    return value._script() if hasattr(value, "_script") else value


def script_from_source(
    name: str, language: str, source: Source, instructions: Iterable[Instruction], words: Callable[[Instruction], int]
) -> Script:
    """A script that was read from C. `words` gives the size of a command there, which differs between dialects."""
    script = Script(name)
    script.language = language
    script.source = source
    script.instructions = tuple(instructions)
    script._words = list(itertools.accumulate(map(words, script.instructions), initial=0))
    return script


def command_at(script: Script, offset: int) -> int:
    """The number of the command that starts nearest to so many words into a script; the later of two as near."""
    starts = script._words[:-1]
    return min(reversed(range(len(starts))), key=lambda index: abs(starts[index] - offset), default=0)


def scripts_named(name: str) -> list[Script]:
    """Those that there still are, in the order in which they were made."""
    alive = (reference() for reference in _scripts.valuerefs())  # A copy, since other threads may make more.
    return [script for script in alive if script and script.name == name]


def flatten(items: Iterable[object]) -> Iterator[Instruction]:
    for item in items:
        if isinstance(item, Instruction):
            yield item
        elif isinstance(item, tuple | list):
            yield from flatten(item)
        else:
            raise QuarterstepError(f"a script is made of instructions, not of {item!r:.60}", where=caller())


def _fits(instruction: Instruction, language: str) -> bool:
    macro = MACROS[language].get(instruction.op)
    return macro is not None and len(macro.operands) == len(instruction.args)


def find_macro(name: str, count: int, languages: Iterable[str], where: Source) -> Macro:
    """The macro of this name and number of arguments."""
    named = [MACROS[language][name] for language in languages if name in MACROS[language]]
    if not named:
        known = [known for language in languages for known in MACROS[language]]
        raise QuarterstepError(f"there is no command {name}", where=where, hint=suggest(name, known))
    for macro in named:
        if len(macro.operands) == count:
            return macro
    names = ", ".join(operand.name for operand in named[0].operands)
    raise QuarterstepError(f"{name}({names}) does not take {count} arguments", where=where)


def wrapped(value: int, kind: str) -> int:
    """A whole number as a field of this kind holds it."""
    bits, signed = INTEGER_KINDS[kind]
    half = signed << bits - 1
    return (value + half) % (1 << bits) - half


def make(macro: str, *args: Any, source: Source | None = None) -> Instruction:
    """Any command of the three languages, by the name of its C macro. A string is a constant, field or symbol."""
    source = caller() if source is None else instance("source", source, Source)
    operands = find_macro(instance("a command's name", macro, str), len(args), LANGUAGES, source).operands
    try:
        return Instruction(macro, tuple(map(_checked, operands, args)), source)
    except QuarterstepError as error:
        raise QuarterstepError(f"in {macro}, {error.message}", where=source, hint=error.hint) from None


def _checked(operand: Operand, value: Any) -> Any:
    name, kind = operand
    if kind == "any":
        return None
    if kind in LANGUAGES or kind in SYMBOL_KINDS:
        if isinstance(value, str):
            script, _, offset = value.partition("+")
            return Symbol(script.strip(), int(offset) if offset.strip().isdecimal() else 0)
        if value is None and kind in ("level", "behavior"):
            raise QuarterstepError(f"{name} must be a script, or the name of one")
        if kind == "native" and not (value is None or callable(value) or isinstance(value, Symbol)):
            raise QuarterstepError(f"{name} must be a function, not {value!r:.60}")
        warn_if_suspended(value)
        return Symbol(value.name, 0, value) if isinstance(value, Script) else value
    if isinstance(value, str):
        if value not in CONSTANTS and kind != "key":
            raise QuarterstepError(f"there is no constant {value}", hint=suggest(value, CONSTANTS))
        value = CONSTANTS.get(value, value)
    if kind == "key":
        return int(value) if isinstance(value, numbers.Integral) else value
    if kind == "field":
        return integer(name, value, 0, FIELD_COUNT - 1)
    if kind in INTEGER_KINDS:
        bits = INTEGER_KINDS[kind][0]
        return wrapped(integer(name, value, -(1 << bits - 1), (1 << bits) - 1), kind)
    return int(value) if isinstance(value, numbers.Integral) else number(name, value)
