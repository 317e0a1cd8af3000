"""Warns of an attribute that is set but does not exist, which is usually a misspelling."""

import inspect
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from quarterstep.errors import Source, suggest, warn

_store = object.__setattr__


class KnownAttributes:
    """A class's attributes are its members and its annotations. Any other is still set, and is warned of once."""

    __slots__ = ()
    _attribute_names: ClassVar[frozenset[str]]
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]]  # Calling one from here is quicker than the usual way.

    def __init_subclass__(cls) -> None:
        annotated = (name for owner in cls.__mro__ for name in inspect.get_annotations(owner))
        cls._attribute_names = frozenset((*dir(cls), *annotated))
        members = inspect.getmembers_static(cls, lambda member: isinstance(member, property))
        cls._setters = {name: member.fset for name, member in members if member.fset}

    if not TYPE_CHECKING:  # A type checker that saw this would accept every name.

        def __setattr__(self, name: str, value: object) -> None:
            if setter := self._setters.get(name):
                setter(self, value)
                return
            if name not in self._attribute_names and not name.startswith("_"):
                _warn_of(self, name)
            _store(self, name, value)


def _warn_of(owner: KnownAttributes, name: str) -> None:
    kind = type(owner)
    if hasattr(owner, name) or not kind.__module__.startswith("quarterstep."):  # A game's subclass may add its own.
        return
    frame = sys._getframe(2)
    hint = suggest(name, sorted(known for known in owner._attribute_names if not known.startswith("_")))
    message = f"{kind.__name__} has no attribute {name!r}, so setting it has no effect on play"
    warn(f"{message}; {hint}" if hint else message, Source(frame.f_code.co_filename, frame.f_lineno))
