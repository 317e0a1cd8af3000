"""`Dialogue`: the page that is open, as a game sees it and as a world keeps it."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Dialogue:
    """The page of dialogue that is open. Jump or attack goes on, and the stick's up and down choose an answer."""

    speaker: str
    """Empty for none."""
    text: str
    """As it was written, with any controls in braces."""
    choices: tuple[str, ...] = ()
    """The answers to a question."""
    selected: int = 0
    """The index of the answer that a press would give."""


class Talk(NamedTuple):
    """A `say` or an `ask` that is under way."""

    owner: int  # The number of the object whose step it is.
    page: int
    dialogue: Dialogue
    lean: int  # The stick in the last tick: 1 up, -1 down, or 0.
    holds: bool  # It took hold of the character, and so lets go at its end.
