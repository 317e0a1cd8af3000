"""What the runtime, which is written in the subset, can ask of the translator. None of it can be called from Python.

`Lowering` has a method `intrinsic_NAME` for each.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from quarterstep.world.compiled.records import Context

F = TypeVar("F", bound=Callable[..., Any])

Any_ = Any  # A value of any type, tagged or not. Telling them apart is what the runtime is for.

OUTLINED: set[object] = set()


def outlined(function: F) -> F:
    """Have a function compiled once, for tagged values, and not copied into its callers."""
    OUTLINED.add(function)
    return function


def _intrinsic(name: str) -> Any:
    def refuse(*arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(f"only compiled code can call {name}")

    NAMES[refuse] = name
    return refuse


NAMES: dict[object, str] = {}

context: Callable[[], Context] = _intrinsic("context")
python: Callable[..., Any] = _intrinsic("python")  # Have Python call a function with the other arguments.
fail: Callable[..., NoReturn] = _intrinsic("fail")  # The same, for one that raises.
give_up: Callable[[], NoReturn] = _intrinsic("give_up")  # Fail with the error that Python already holds.
tag_of: Callable[[object], int] = _intrinsic("tag_of")
payload_of: Callable[[object], int] = _intrinsic("payload_of")
is_int: Callable[[object], bool] = _intrinsic("is_int")  # Or a bool.
is_number: Callable[[object], bool] = _intrinsic("is_number")
is_sequence: Callable[[object], bool] = _intrinsic("is_sequence")  # A tuple or a list.
float_of: Callable[[object], float] = _intrinsic("float_of")  # Only for what is a number.
tagged: Callable[[int, int], Any] = _intrinsic("tagged")
is_known: Callable[[object], bool] = _intrinsic("is_known")  # Whether its type is, at compile time.
is_constant: Callable[[object], bool] = _intrinsic("is_constant")
known_length: Callable[[object], int | None] = _intrinsic("known_length")
unpack: Callable[[object, int], tuple[Any, ...]] = _intrinsic("unpack")  # Into so many items.
collect: Callable[[object, type], Any] = _intrinsic("collect")  # An iterable's items, as a tuple or a list.
collect_early: Callable[[object], Any] = _intrinsic("collect_early")  # As a tuple, if that cannot be noticed.
runs_game_code: Callable[[object], bool] = _intrinsic("runs_game_code")  # Whether it is an iterator that does.
is_iterator: Callable[[object], bool] = _intrinsic("is_iterator")
narrow: Callable[[int, int], int] = _intrinsic("narrow")  # Promise that an int fits in so many bits.
instruction: Callable[..., Any] = _intrinsic("instruction")  # The result's type, LLVM text, and its operands.
library_call: Callable[..., float] = _intrinsic("library_call")  # A function of the C library, by its name.
allocate: Callable[[int], int] = _intrinsic("allocate")  # A `Sequence` of so many items.
deferred: Callable[..., Any] = _intrinsic("deferred")  # A call that Python makes only if it needs the result.
address_of: Callable[[object], int] = _intrinsic("address_of")  # A record.
thing_at: Callable[[int, object], Any] = _intrinsic("thing_at")  # By its row, and its class if that is a constant.
is_kind_of: Callable[[int, object], bool] = _intrinsic("is_kind_of")  # Whether a behaviour's handle is of a subclass.
call_address: Callable[[int, int], None] = _intrinsic("call_address")  # A compiled function of a row.
