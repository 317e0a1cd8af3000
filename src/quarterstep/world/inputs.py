"""One tick's input, quantised as a classic controller's."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from quarterstep.errors import QuarterstepError, integer, number, suggest
from quarterstep.level.buttons import check_name
from quarterstep.numeric.angles import from_degrees
from quarterstep.state.body import FIRST_OWN_BUTTON, Button

FULL_TRAVEL = 80

Raw = tuple[int, int, int, int]  # Stick x, stick y, buttons, camera turn.
OwnButtons = Mapping[str, bool]  # Whether each is down. It is never edited.


class Input:
    """What the player holds during a tick.

    `stick` is (right, up), each from -1 to 1, relative to the camera. `jump`, `attack` and `crouch` are the
    buttons. `turn` swings the camera to the left by that many degrees before the tick. `look_up` says that the
    player is looking up in first person, which only a `look_up_warp` floor heeds.

    Any other keyword is a button from `Level.add_button`, and becomes an attribute.
    """

    __slots__ = ("_own", "_raw")
    _raw: Raw
    _own: OwnButtons

    def __init__(
        self,
        *,
        stick: Sequence[float] = (0, 0),
        jump: bool = False,
        attack: bool = False,
        crouch: bool = False,
        turn: float = 0,
        look_up: bool = False,
        **own: bool,
    ) -> None:
        try:
            x, y = stick
            x, y = round(min(max(x, -1.0), 1.0) * FULL_TRAVEL), round(min(max(y, -1.0), 1.0) * FULL_TRAVEL)
        except (TypeError, ValueError):
            raise QuarterstepError(f"stick must be two numbers from -1 to 1, not {stick!r}") from None
        try:
            buttons = (1 if jump else 0) | (2 if attack else 0) | (4 if crouch else 0) | (8 if look_up else 0)
            self._raw = x, y, buttons, from_degrees(number("turn", turn)) if turn else 0
            self._own = _checked(own) if own else own
        except ValueError:
            raise QuarterstepError("each button, and `turn`, must be one value and not an array") from None

    @classmethod
    def raw(cls, stick_x: int, stick_y: int, buttons: int = 0, **own: bool) -> Self:
        """From a controller's own numbers: axes from -128 to 127 (80 is full travel); 1 jump, 2 attack, 4 crouch."""
        x, y = integer("stick_x", stick_x, -128, 127), integer("stick_y", stick_y, -128, 127)
        made = cls.__new__(cls)
        made._raw = x, y, integer("buttons", buttons, 0, 7), 0
        made._own = _checked(own) if own else own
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

    def __getattr__(self, name: str) -> bool:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._own:
            hint = suggest(name, self._own) or "add it with Level.add_button"
            raise AttributeError(f"this input has no button {name!r}; {hint}", name=name)
        return self._own[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Input) and self._raw == other._raw and own_down(self) == own_down(other)

    def __hash__(self) -> int:
        return hash((self._raw, own_down(self)))

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        self._raw = state[1]["_raw"]
        self._own = state[1].get("_own", {})  # An older pickle has none.

    def __repr__(self) -> str:
        extras = [
            f", {name}={value}"
            for name in ("jump", "attack", "crouch", "turn", "look_up")
            if (value := getattr(self, name))
        ]
        extras += [f", {name}=True" for name in own_down(self)]
        return f"Input(stick={self.stick}{''.join(extras)})"


def _checked(own: Mapping[str, object]) -> OwnButtons:
    for name in own:
        check_name(name)
    return {name: bool(down) for name, down in own.items()}


def own_of(held: Input) -> OwnButtons:
    return held._own


def own_down(held: Input) -> tuple[str, ...]:
    """The names of the game's own buttons that are down, in alphabetical order."""
    return tuple(sorted(name for name, down in held._own.items() if down)) if held._own else ()


def own_names(inputs: Sequence[Input]) -> list[str]:
    """Of all the game's own buttons that any of these has."""
    return list({name: None for held in inputs for name in held._own})


def from_bits(stick_x: int, stick_y: int, buttons: int, own_bits: Mapping[str, int]) -> Input:
    """As kernels hold it, with the game's own buttons among the others."""
    own = {name: buttons & bit != 0 for name, bit in own_bits.items()}
    return from_raw((stick_x, stick_y, buttons % FIRST_OWN_BUTTON, 0), own)


def raw_of(held: Input) -> Raw:
    return held._raw


def from_raw(raw: Raw, own: OwnButtons | None = None) -> Input:
    """The reverse of `raw_of`. The numbers must already be in range."""
    made = Input.__new__(Input)
    made._raw = raw
    made._own = own or {}
    return made
