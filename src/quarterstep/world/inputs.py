"""One tick's input, quantised as a classic controller's."""

from collections.abc import Sequence
from typing import Self

from quarterstep.errors import QuarterstepError, integer, number
from quarterstep.numeric.angles import from_degrees
from quarterstep.state.body import Button

FULL_TRAVEL = 80

Raw = tuple[int, int, int, int]  # Stick x, stick y, buttons, camera turn.


class Input:
    """What the player holds during a tick.

    `stick` is (right, up), each from -1 to 1, relative to the camera. `jump`, `attack` and `crouch` are the
    buttons. `turn` swings the camera to the left by that many degrees before the tick. `look_up` says that the
    player is looking up in first person, which only a `look_up_warp` floor heeds.
    """

    __slots__ = ("_raw",)
    _raw: Raw

    def __init__(
        self,
        *,
        stick: Sequence[float] = (0, 0),
        jump: bool = False,
        attack: bool = False,
        crouch: bool = False,
        turn: float = 0,
        look_up: bool = False,
    ) -> None:
        try:
            x, y = stick
            x, y = round(min(max(x, -1.0), 1.0) * FULL_TRAVEL), round(min(max(y, -1.0), 1.0) * FULL_TRAVEL)
        except (TypeError, ValueError):
            raise QuarterstepError(f"stick must be two numbers from -1 to 1, not {stick!r}") from None
        try:
            buttons = (1 if jump else 0) | (2 if attack else 0) | (4 if crouch else 0) | (8 if look_up else 0)
            self._raw = x, y, buttons, from_degrees(number("turn", turn)) if turn else 0
        except ValueError:
            raise QuarterstepError("each button, and `turn`, must be one value and not an array") from None

    @classmethod
    def raw(cls, stick_x: int, stick_y: int, buttons: int = 0) -> Self:
        """From a controller's own numbers: axes from -128 to 127 (80 is full travel); 1 jump, 2 attack, 4 crouch."""
        x, y = integer("stick_x", stick_x, -128, 127), integer("stick_y", stick_y, -128, 127)
        made = cls.__new__(cls)
        made._raw = x, y, integer("buttons", buttons, 0, 7), 0
        return made

    @property
    def stick(self) -> tuple[float, float]:
        return self._raw[0] / FULL_TRAVEL, self._raw[1] / FULL_TRAVEL

    @property
    def jump(self) -> bool:
        return bool(self._raw[2] & Button.JUMP)

    @property
    def attack(self) -> bool:
        return bool(self._raw[2] & Button.ATTACK)

    @property
    def crouch(self) -> bool:
        return bool(self._raw[2] & Button.CROUCH)

    @property
    def look_up(self) -> bool:
        return bool(self._raw[2] & Button.LOOK_UP)

    @property
    def turn(self) -> float:
        return self._raw[3] * 360 / 0x10000

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Input) and self._raw == other._raw

    def __hash__(self) -> int:
        return hash(self._raw)

    def __repr__(self) -> str:
        extras = [
            f", {name}={value}"
            for name in ("jump", "attack", "crouch", "turn", "look_up")
            if (value := getattr(self, name))
        ]
        return f"Input(stick={self.stick}{''.join(extras)})"


def raw_of(held: Input) -> Raw:
    return held._raw


def from_raw(raw: Raw) -> Input:
    """The reverse of `raw_of`. The numbers must already be in range."""
    made = Input.__new__(Input)
    made._raw = raw
    return made
