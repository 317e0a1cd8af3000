"""Kernels: the functions that are compiled.

A kernel is plain Python whose annotations are its signature. Under `@kernel` every float, literals included, is
float32; under `@wide_kernel` it is float64. Called from Python a kernel is interpreted and gives the same bits,
which is how one is debugged. `Entry` makes a kernel, with all that it calls, into machine code.

Kernels may use other kernels, entries, primitives, records, `IntEnum`s, NumPy scalars and tables, ints,
`math`, `np`, `min` and `max`.
"""

import contextlib
import functools
import inspect
import os
import threading
import types
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast, get_args

import numpy as np

from quarterstep.numeric.cache import shared_code
from quarterstep.numeric.declarations import Kernel, SharedCode
from quarterstep.numeric.loader import machine_code

P = ParamSpec("P")
R = TypeVar("R")

if TYPE_CHECKING:

    def f32(value: float) -> float: ...
    def f64(value: float) -> float: ...
    def sqrt(value: float) -> float: ...
else:
    f32, f64, sqrt = np.float32, np.float64, np.sqrt


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Declare a kernel whose floats are float32, rounded after every operation."""
    return _declare(function, np.float32)


def wide_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Declare a kernel whose floats are float64."""
    return _declare(function, np.float64)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Have a kernel copied into its callers. Each copy costs compile time, so this is for the hottest few."""
    function.kernel = replace(function.kernel, inlining="alwaysinline")  # type: ignore[attr-defined]
    return function


def outlined(function: Callable[P, R]) -> Callable[P, R]:
    """Keep a kernel out of its callers, whose usual path is then short."""
    function.kernel = replace(function.kernel, inlining="noinline")  # type: ignore[attr-defined]
    return function


def _declare(source: Callable[P, R], real: type[np.floating[Any]]) -> Callable[P, R]:
    def typed(constant: Any) -> Any:
        if isinstance(constant, tuple):
            return tuple(map(typed, constant))
        return real(constant) if isinstance(constant, float) else constant

    code = source.__code__
    function = types.FunctionType(code.replace(co_consts=typed(code.co_consts)), source.__globals__)
    hints = dict(inspect.get_annotations(source))
    result = hints.pop("return")
    declared = Kernel(function, real, tuple(hints.values()), result)

    @functools.wraps(source)
    def interpreted(*arguments: Any) -> Any:
        converted = [_convert(value, hint, real) for value, hint in zip(arguments, declared.parameters, strict=True)]
        return _convert(function(*converted), result, real)

    interpreted.kernel = declared  # type: ignore[attr-defined]
    return cast(Callable[P, R], interpreted)


def _convert(value: Any, hint: Any, real: type[np.floating[Any]]) -> Any:
    """Convert a value at a call or a return, as compiled code does."""
    if hint is float:
        return value.astype(real) if isinstance(value, np.ndarray) else real(value)
    if hint is int or hint is bool:
        return hint(value)
    if parts := get_args(hint):
        return tuple(_convert(item, part, real) for item, part in zip(value, parts, strict=True))
    return value


class Entry(SharedCode, Generic[P, R]):
    """A kernel that Python calls as machine code. Its arguments are numbers and addresses.

    `entry.call(...)` compiles it on first use, or loads it from the disk cache. With `NUMBA_DISABLE_JIT=1` in the
    environment it is interpreted instead. A kernel that calls `entry(...)` shares that machine code, and takes no copy.
    """

    _lock = threading.RLock()

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self.kernel: Kernel = function.kernel  # type: ignore[attr-defined]
        self.call: Callable[P, R] = self._first_call
        self._ready = False

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return self.function(*arguments, **keywords)

    def interpret(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        """Run it as Python."""
        with np.errstate(all="ignore"):
            return self.function(*arguments, **keywords)

    def _first_call(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        prepare(self)
        return self.call(*arguments, **keywords)


def threaded_entry(function: Callable[P, R]) -> Entry[P, R]:
    """An entry that several threads can be in at once."""
    entry = Entry(function)
    entry.kernel = replace(entry.kernel, threaded=True)
    return entry


def entries_of(*modules: types.ModuleType) -> tuple[Entry[..., Any], ...]:
    """Those that these modules define or import."""
    return tuple(dict.fromkeys(value for each in modules for value in vars(each).values() if isinstance(value, Entry)))


expected: ContextVar[tuple[Entry[..., Any], ...]] = ContextVar("expected", default=())


@contextlib.contextmanager
def expecting(*entries: Entry[..., Any]) -> Iterator[None]:
    """Say what a command will need. The first entry that is prepared brings these with it, so there is one wait."""
    token = expected.set(entries)
    try:
        yield
    finally:
        expected.reset(token)


def prepare(*entries: Entry[..., Any]) -> None:
    """Make entries ready to call, with one progress display for all that must be compiled."""
    with Entry._lock:
        waiting = [entry for entry in (*entries, *expected.get()) if not entry._ready]
        if not waiting:
            return
        if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
            calls = [entry.interpret for entry in waiting]
        else:
            waiting = callees_first(waiting)
            calls = machine_code([entry.kernel for entry in waiting])
        for entry, call in zip(waiting, calls, strict=True):
            entry.call, entry._ready = call, True


def callees_first(entries: Iterable[Entry[..., Any]], *, ready_too: bool = False) -> list[Entry[..., Any]]:
    """These entries and all that they call, without those that are ready unless they are asked for."""
    order: dict[Entry[..., Any], None] = {}

    def visit(entry: SharedCode) -> None:
        if isinstance(entry, Entry) and (ready_too or not entry._ready) and entry not in order:
            for callee in shared_code(entry.kernel):
                visit(callee)
            order[entry] = None

    for entry in entries:
        visit(entry)
    return list(order)
