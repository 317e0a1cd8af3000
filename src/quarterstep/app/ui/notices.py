"""Short messages that come and go. They can be given before there is a window."""

from quarterstep.app.ui.canvas import GOLD, PALE, Color
from quarterstep.errors import warn

_NOTICE, _WARNING = 2.5, 12  # Seconds.
_MOST_NOTICES = 4


class Notices:
    def __init__(self) -> None:
        self.showing: dict[str, tuple[float, Color]] = {}  # The seconds that each has left.

    def announce(self, text: str, seconds: float = _NOTICE, color: Color = PALE) -> None:
        self.showing = dict([*self.showing.items(), (text, (seconds, color))][-_MOST_NOTICES:])

    def warn(self, text: str) -> None:
        warn(text)
        self.announce(text, _WARNING, GOLD)

    def age(self, seconds: float) -> None:
        showing = list(self.showing.items())
        self.showing = {text: (left - seconds, color) for text, (left, color) in showing if left > seconds}
