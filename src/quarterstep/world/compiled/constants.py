"""Which values can be taken for constants."""

import enum
import inspect
import types
from collections.abc import Hashable, Iterable
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from quarterstep.objects.fields import Field
from quarterstep.world.compiled import source
from quarterstep.world.compiled.values import (
    Const,
    Items,
    Table,
    UnsupportedError,
    Value,
)

UNKNOWN = object()

_FIXED = (
    *(type(None), int, float, str, bytes, tuple, frozenset, range, slice),
    *(types.ModuleType, type, enum.Enum, Field, types.MappingProxyType),
)


def constant_of(value: Value) -> Any:
    """What a value is, if all of it is known."""
    if isinstance(value, Items) and value.type in (tuple, list):
        items = [constant_of(item) for item in value.items]
        return UNKNOWN if any(item is UNKNOWN for item in items) else value.type(items)
    if isinstance(value, Table) and not value.entries:
        return {}
    return value.value if isinstance(value, Const) else UNKNOWN


def constant_key(value: Value) -> Hashable:
    constant = constant_of(value)
    if constant is UNKNOWN or changeable_type([constant]) or not isinstance(constant, Hashable):
        raise UnsupportedError("the keys of a dict must be constants")
    return constant


def is_fixed(value: Any) -> bool:
    return isinstance(value, _FIXED) or (is_dataclass(value) and _is_frozen(value))


def _is_frozen(instance: Any) -> bool:
    return instance.__dataclass_params__.frozen


def changeable_type(values: Iterable[Any]) -> type | None:
    """That of the first thing in these which could change. The engine's own things are only passed on."""
    for value in values:
        kind = type(value)
        if isinstance(value, np.generic):
            return kind
        if not (is_fixed(value) or callable(value) or kind is object or kind.__module__.startswith("quarterstep.")):
            return kind
        inner = value.values() if kind is types.MappingProxyType else value if isinstance(value, tuple) else ()
        if found := changeable_type(inner):
            return found
    return None


def has_own_method(kind: type, name: str) -> bool:
    """Whether a game has written this method or property."""
    member = inspect.getattr_static(kind, name, None)
    function = member.fget if isinstance(member, property) else member
    return isinstance(function, types.FunctionType) and not source.is_foreign(function.__code__.co_filename)
