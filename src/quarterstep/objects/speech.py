"""What the steps of dialogue hold, and what they ask of the world."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from quarterstep.errors import Source
from quarterstep.numeric.vectors import Vec

WAITING = -1  # In place of an answer.

Page = str | Callable[[Any, Any], object]


@dataclass(frozen=True)
class Speech:
    pages: tuple[Page, ...]
    speaker: str | None  # None for the object's name.
    choices: tuple[str, ...]
    source: Source


@dataclass(frozen=True)
class Offer:
    """To talk."""

    reach: float
    prompt: str


class Listener(Protocol):
    """The world, as those steps see it."""

    @property
    def player_position(self) -> Vec: ...
    @property
    def attack_is_pressed(self) -> bool: ...
    def begin_talk(self, thing: Any, offer: Offer) -> bool: ...
    def speak(self, thing: Any, speech: Speech) -> int: ...
