"""Checks of the values that the library's fields are given."""

from typing import Any

from quarterstep.errors import QuarterstepError, choice, instance, integer, number, triple
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.fields import Check, plain
from quarterstep.objects.scripted import behavior_named, in_python

_MOST_AT_ONCE = 1000
_LONGEST = 1 << 30


def text(what: str, value: Any) -> str:
    return instance(what, value, str)


def count(what: str, value: Any) -> int:
    return integer(what, value, 0, _MOST_AT_ONCE)


def ticks(what: str, value: Any) -> int:
    return integer(what, value, 0, _LONGEST)


def lasting(what: str, value: Any) -> int:
    return integer(what, value, 1, _LONGEST)


def length(what: str, value: Any) -> float:
    return number(what, value, 0)


def factor(what: str, value: Any) -> float:
    return number(what, value, 0.01, 100)


def point(what: str, value: Any) -> Vec | None:
    return None if value is None else triple(what, value)


@in_python
def points(what: str, value: Any) -> tuple[Vec, ...]:
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        raise QuarterstepError(f"{what} must be a list of points, not {value!r:.60}")
    return tuple(triple(f"each point of {what}", each) for each in value)


def behavior(what: str, value: Any) -> Any:
    """A subclass of `Behavior`, or None."""
    if value is not None:
        behavior_named(plain(what, value))
    return value


def one_of(*names: str) -> Check:
    return lambda what, value: choice(what, value, names)
