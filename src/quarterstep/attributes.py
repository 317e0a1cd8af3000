"""Warns of an attribute that is set but does not exist, which is usually a misspelling."""

import inspect
import sys
from typing import TYPE_CHECKING, ClassVar

from quarterstep.errors import Source, suggest, warn

_store = object.__setattr__


class KnownAttributes:
    """A class's attributes are its members and its annotations. Any other is still set, and is warned of once."""

    __slots__ = ()
    _attribute_names: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        annotated = (name for owner in cls.__mro__ for name in inspect.get_annotations(owner))
        cls._attribute_names = frozenset((*dir(cls), *annotated))

    if not TYPE_CHECKING:  # A type checker that saw this would accept every name.

        def __setattr__(self, name: str, value: object) -> None:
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
