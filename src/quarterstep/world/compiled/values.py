"""What the translator knows of a value. A `ref` is an operand in LLVM's text form."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quarterstep.errors import Source

FLOAT, INT, BOOL = "double", "i64", "i1"


class Value:
    pass


@dataclass(eq=False)
class Const(Value):
    """Known at compile time."""

    value: Any


@dataclass(eq=False)
class Scalar(Value):
    type: str
    ref: str
    bits: int = 64  # An int fits in this many, with its sign.


@dataclass(eq=False)
class Dynamic(Value):
    """Its type is known only as it runs."""

    tag: str
    payload: str


@dataclass(eq=False)
class Items(Value):
    """A tuple, a named tuple or a list of a known length."""

    items: list[Value]
    type: type = tuple


@dataclass(eq=False)
class Thing(Value):
    """An object of exactly the class `type`; or of any, if that is None."""

    row: str
    type: type | None


@dataclass(eq=False)
class Row(Value):
    """A record in memory."""

    address: str
    dtype: np.dtype[Any]


@dataclass(eq=False)
class Words(Value):
    """An object's slots, as ints or as floats."""

    thing: Thing
    dtype: np.dtype[Any]


@dataclass(eq=False)
class Table(Value):
    """A dict whose keys are known, such as keyword arguments."""

    entries: dict[Any, Value] = field(default_factory=dict)

    def pairs(self) -> Items:
        return Items([Items([Const(key), value]) for key, value in self.entries.items()])


@dataclass(eq=False)
class Lazy(Value):
    """An iterator. `run(each)` writes a loop, or its turns one by one, and calls `each` with the item."""

    run: Callable[[Callable[[Value], None]], None]
    runs_game_code: bool = False  # If so, it matters when each item is taken.


@dataclass(eq=False)
class Callee(Value):
    """A method or a nested function. `call(arguments, keywords)` writes a call of it."""

    call: Callable[[list[Value], dict[str, Value]], Value]


NONE = Const(None)


def bits_of(number: int) -> int:
    return max(number, ~number).bit_length() + 1


def is_games_enum(value: object) -> bool:
    """Such a member keeps its type even if it is a number. The engine's own are taken for plain ints."""
    return isinstance(value, enum.Enum) and not type(value).__module__.startswith("quarterstep.")


def is_named_tuple(value: Value) -> bool:
    kind = value.type if isinstance(value, Items) else type(value.value) if isinstance(value, Const) else tuple
    return issubclass(kind, tuple) and kind is not tuple


def can_be_deferred(kind: type) -> bool:
    """Whether it is a class of named tuples that are always true, and that their items are enough to make again."""
    own = [each for each in kind.__mro__ if each not in tuple.__mro__]
    is_plain = not any(name in vars(each) for each in own for name in ("__bool__", "__len__"))
    return is_plain and len(own) == 1 and bool(getattr(kind, "_fields", ()))


def nameless(value: Value) -> Value:
    """With a plain tuple in place of a named one."""
    return Items(value.items) if isinstance(value, Items) and is_named_tuple(value) else value


class UnsupportedError(Exception):
    """Code is outside the subset. The text says what is."""

    where: Source | None = None


class EndedError(Exception):
    """The path that is being translated goes no further: it has returned, raised or jumped."""
