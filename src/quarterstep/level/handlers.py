"""What a level keeps of the functions that handle its events. The events themselves are in `world/events.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Event:
    """The base of all events."""


class Handler(NamedTuple):
    kinds: tuple[type[Event], ...]
    function: Callable[[Any, Any], object]
