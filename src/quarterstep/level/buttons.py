"""The buttons that a game adds, and the names of the keys and gamepad buttons that they can start on."""

import keyword
import string
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, instance, suggest
from quarterstep.state.body import FIRST_OWN_BUTTON

MOST_BUTTONS = 10

# What an `Input` already has or takes, and the controls that the engine's own texts name.
_TAKEN = (
    *("jump", "attack", "crouch", "look_up", "stick", "turn", "raw", "self", "cls", "stick_x", "stick_y", "buttons"),
    *("move", "camera", "pause", "help", "rewind", "restart"),
)

# From the names that an author writes, in lower case, to those by which the window knows controls.
KEY_NAMES = {
    **{name: name for name in (*string.ascii_lowercase, *string.digits, "tab", "backspace", "space", "delete")},
    **{name: name for name in ("up", "down", "left", "right", "comma", "period", "slash", "semicolon")},
    **{f"f{number}": f"f{number}" for number in (*range(1, 11), 12)},
    "enter": "return",
    "shift": "lshift",
    "ctrl": "lctrl",
    "alt": "lalt",
    "right shift": "rshift",
    "left click": "mouse_1",
    "middle click": "mouse_2",
    "right click": "mouse_3",
}
PAD_NAMES = {
    **{name: name for name in ("a", "b", "x", "y", "back")},
    "lb": "leftshoulder",
    "rb": "rightshoulder",
    "lt": "triggerleft",
    "rt": "triggerright",
    "l3": "leftstick",
    "r3": "rightstick",
    **{f"d-pad {way}": f"dpad_{way}" for way in ("up", "down", "left", "right")},
}
_NEEDED = {"key": ("w", "a", "s", "d", "space"), "pad": ("a",)}  # Nothing else moves or jumps at first.


class OwnButton(NamedTuple):
    name: str
    key: str  # As the window knows it; empty for none.
    pad: str
    help: str


def new_button(known: Sequence[OwnButton], name: str, key: str | None, pad: str | None, help: str) -> OwnButton:
    """One that can be added to those that are `known`."""
    check_name(instance("a button's name", name, str))
    if len(known) == MOST_BUTTONS:
        raise QuarterstepError(f"a level can have {MOST_BUTTONS} buttons of its own")
    if key is None and pad is None:
        raise QuarterstepError(f"nothing would press {name}", hint='give it a control, as in key="L", pad="Y"')
    button = OwnButton(
        name, _control("key", key, KEY_NAMES), _control("pad", pad, PAD_NAMES), instance("help", help, str)
    )
    for other in known:
        if other.name == name:
            raise QuarterstepError(f"this level already has a button named {name!r}")
        if (button.key and button.key == other.key) or (button.pad and button.pad == other.pad):
            raise QuarterstepError(f"{name} and {other.name} would be on the same control")
    return button


def check_name(name: str) -> None:
    if not (name.isascii() and name.isidentifier()) or name.startswith("_") or keyword.iskeyword(name):
        raise QuarterstepError(f"a button cannot be named {name!r:.60}", hint="name it as you would a variable")
    if name in _TAKEN:
        raise QuarterstepError(f"{name} is built in, so a button needs another name")


def button_bits(buttons: Sequence[OwnButton]) -> dict[str, int]:
    return {button.name: FIRST_OWN_BUTTON << number for number, button in enumerate(buttons)}


def _control(what: str, given: str | None, names: Mapping[str, str]) -> str:
    if given is None:
        return ""
    name = instance(what, given, str).lower()
    if name not in names:
        hint = suggest(name, names) or "the manual's page on mechanics lists them"
        raise QuarterstepError(f"{what} cannot be {given!r}", hint=hint)
    if name in _NEEDED[what]:
        raise QuarterstepError(f"{what} cannot be {given!r}, since the player needs that to move or to jump")
    return names[name]
