"""The one exception that a user's mistake raises, the checks of arguments that raise it, and warnings."""

import difflib
import functools
import inspect
import logging
import math
import numbers
import os
import re
from collections.abc import Iterable
from types import CodeType
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

LARGEST = 1e12  # No coordinate, size or speed may exceed this, so their squares and products stay finite.

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def printable(text: str) -> str:
    """Text that may come from a user's file, with a `?` for each character that a terminal would take as a command."""
    return _CONTROLS.sub("?", text)


class Source(NamedTuple):
    """A `path` to a user's file, and a `line` of it. Line 0 means the file as a whole."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class QuarterstepError(Exception):
    """A fault in a user's file or call: `where` it is, a `message` of what is wrong, and a `hint` of what to do."""

    message: str
    where: Source | None
    hint: str

    def __init__(self, message: str, *, where: Source | None = None, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.where = where
        self.hint = hint

    def __str__(self) -> str:
        # Gymnasium raises a worker's error again with that error as the message.
        text = f"{self.where}: {self.message}" if self.where else str(self.message)
        return printable(f"{text}\n  hint: {self.hint}" if self.hint else text)


def warn(message: str, where: Source | str | os.PathLike[str] | None = None) -> None:
    """Tell the user of something that is amiss, but does not stop the work.

    It goes to the `quarterstep` logger, and so to standard error unless the host program has set up logging.
    """
    place = f"{where}: " if where else ""
    logging.getLogger("quarterstep").warning("warning: %s", printable(place + message))


def warn_if_suspended(function: object) -> None:
    """Warn of a game's function that has `yield` or is `async`, since calling it runs none of its body."""
    code = getattr(function.func if isinstance(function, functools.partial) else function, "__code__", None)
    if isinstance(code, CodeType) and code.co_flags & _SUSPENDS:
        _warn_never_runs(code, Source(code.co_filename, code.co_firstlineno))


@functools.cache  # Each function is told of once, however many scripts have it.
def _warn_never_runs(code: CodeType, where: Source) -> None:
    cause = "has `yield`" if code.co_flags & inspect.CO_GENERATOR else "is `async`"
    advice = "write a plain function, and leave waiting to a script's op.delay, op.repeat and op.loop"
    warn(f"{code.co_name} {cause}, so it never runs; {advice}", where)


def accepts(function: Any, count: int) -> bool:
    """Whether something can be called with so many arguments, as far as can be told."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature.
        pass
    return True


def suggest(name: object, known: Iterable[str]) -> str:
    """A hint for a misspelt name: the nearest known one, or the whole list if it is short."""
    names = list(known)
    if close := difflib.get_close_matches(str(name), names, n=1):
        return f"did you mean {close[0]}?"
    return f"choose one of: {', '.join(names)}" if 0 < len(names) <= 12 else ""


def choice(what: str, value: Any, known: Iterable[str]) -> str:
    """`value`, if it is one of the `known` names."""
    names = list(known)
    if not isinstance(value, str) or value not in names:
        raise QuarterstepError(f"{what} cannot be {value!r}", hint=suggest(value, names))
    return value


def number(what: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    """`value` as a float, if it is a finite number from `low` to `high`."""
    if type(value) in (float, int) and low < value < high:
        return float(value)  # The usual case, which behaviours meet on every tick.
    is_number: bool = isinstance(value, numbers.Real)
    if not is_number or not -math.inf < value < math.inf:
        raise QuarterstepError(f"{what} must be a finite number, not {value!r}")
    if not low <= value <= high:
        raise QuarterstepError(f"{what} must be from {low:g} to {high:g}, not {value!r}")
    return float(value)


def positive(what: str, value: Any) -> float:
    """`value` as a float, if it is finite and above zero."""
    if (result := number(what, value)) <= 0:
        raise QuarterstepError(f"{what} must be above zero, not {value!r}")
    return result


def integer(what: str, value: Any, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if type(value) is int and low <= value <= high:
        return value
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise QuarterstepError(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def triple(what: str, value: Any) -> tuple[float, float, float]:
    """`value` as three finite floats."""
    try:
        x, y, z = value
    except (TypeError, ValueError):
        raise QuarterstepError(f"{what} must be three numbers, not {value!r}") from None
    if type(x) is type(y) is type(z) is float and abs(x) + abs(y) + abs(z) < LARGEST:
        return x, y, z
    return number(what, x), number(what, y), number(what, z)


def direction(what: str, value: Any) -> tuple[float, float, float]:
    """`value` scaled to unit length."""
    x, y, z = triple(what, value)
    if (size := math.hypot(x, y, z)) == 0:
        raise QuarterstepError(f"{what} must be a direction, but it has no length")
    return x / size, y / size, z / size


def sides(what: str, value: Any) -> tuple[float, float, float]:
    """Three lengths above zero, given as three or as one for all."""
    x, y, z = (value,) * 3 if isinstance(value, numbers.Real) else triple(what, value)
    return positive(what, x), positive(what, y), positive(what, z)


def instance(what: str, value: Any, kind: type[T]) -> T:
    """`value`, if it is of this class."""
    if not isinstance(value, kind):
        article = "an" if kind.__name__[0] in "AEIOUaeiou" else "a"
        raise QuarterstepError(f"{what} must be {article} {kind.__name__}, not {value!r:.80}")
    return value


def several(what: str, value: Any) -> list[Any]:
    """The items of `value`, if it is a list, a tuple or the like."""
    try:
        items = iter(value)
    except TypeError:
        raise QuarterstepError(f"{what} must be a list or a tuple, not {value!r:.80}") from None
    return list(items)
