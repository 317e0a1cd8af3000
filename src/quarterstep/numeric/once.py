"""Builds on first use what threads share.

Kernels hold the addresses of shared tables, so a table that was built twice would be freed while one was in use. Here
each thing is built exactly once, while any other thread that wants it waits. Reading it afterwards takes no lock. If
building raises an error, nothing is kept, and the next use tries again.

The locks are kept apart from what they guard, so that can still be copied and pickled.
"""

import functools
import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import Any, Generic, ParamSpec, TypeVar, cast

K = TypeVar("K", bound=Hashable)
P = ParamSpec("P")
T = TypeVar("T")

_locks: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
_finding_a_lock = threading.RLock()


def lock_of(owner: object, key: Hashable = None) -> AbstractContextManager[object]:
    """The lock of an object, or of one part of it. A thread that holds it may take it again."""
    with _finding_a_lock:
        return _locks.setdefault((id(owner), key), threading.RLock())


def once(table: dict[K, T], key: K, make: Callable[[], T]) -> T:
    """`table[key]`, which `make` builds if it is not there yet."""
    if key not in table:
        with lock_of(table, key):
            if key not in table:
                table[key] = make()
    return table[key]


def once_function(function: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but all threads get the same result."""
    results: dict[Hashable, T] = {}

    @functools.wraps(function)
    def first_call(*arguments: P.args, **keywords: P.kwargs) -> T:
        return once(results, (arguments, *keywords.items()), lambda: function(*arguments, **keywords))

    return cast(Callable[P, T], functools.cache(first_call))


class once_property(Generic[T]):
    """Like `functools.cached_property`, but all threads get the same value."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make
        self.__doc__ = make.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        return once(vars(instance), self._name, lambda: self._make(instance))
