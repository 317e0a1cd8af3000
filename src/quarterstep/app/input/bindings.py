"""Which keys and buttons do what, and what they are called."""

import functools
from typing import Any, NamedTuple, Self

import pygame

from quarterstep.errors import choice, instance

KEYBOARD, GAMEPAD = DEVICES = "keyboard", "gamepad"  # The mouse counts as part of the keyboard.
SLOTS = 2  # For each action on each device.


class Control(NamedTuple):
    device: str
    name: str


class BoundAction(NamedTuple):
    title: str
    keyboard: str  # The names of the default controls.
    gamepad: str


ACTIONS = {
    "jump": BoundAction("Jump", "space", "a"),
    "attack": BoundAction("Attack, dive, pick up", "j mouse_1", "x b"),
    "crouch": BoundAction("Crouch", "lshift k", "triggerleft triggerright"),
    "forward": BoundAction("Forward", "w", ""),
    "back": BoundAction("Backward", "s", ""),
    "left": BoundAction("Left", "a", ""),
    "right": BoundAction("Right", "d", ""),
    "slow": BoundAction("Walk slowly", "lctrl", ""),
    "look_left": BoundAction("Look left", "left q", ""),
    "look_right": BoundAction("Look right", "right e", ""),
    "look_up": BoundAction("Look up", "up", ""),
    "look_down": BoundAction("Look down", "down", ""),
    "zoom_in": BoundAction("Zoom in", "equals", "dpad_up"),
    "zoom_out": BoundAction("Zoom out", "minus", "dpad_down"),
    "centre": BoundAction("Camera behind", "c", "leftshoulder rightshoulder"),
    "rewind": BoundAction("Rewind", "backspace", "y"),
    "restart": BoundAction("Restart", "r", ""),
    "help": BoundAction("Show the moves", "h f1", "back"),
    "details": BoundAction("Show details", "f3", ""),
    "hitboxes": BoundAction("Show hitboxes and faults", "f4", ""),
    "finding": BoundAction("Go to the next fault", "f5", ""),
    "freeze": BoundAction("Freeze", "f6", ""),
    "advance": BoundAction("Advance one tick", "f7", ""),
}
PAUSE = Control(KEYBOARD, "escape"), Control(GAMEPAD, "start")
FULL_SCREEN = Control(KEYBOARD, "f11")
RESERVED = (*PAUSE, FULL_SCREEN)


def _constants(prefix: str) -> dict[int, str]:
    found = {
        getattr(pygame, name): name.removeprefix(prefix).lower() for name in dir(pygame) if name.startswith(prefix)
    }
    return {code: name for code, name in found.items() if name not in ("unknown", "invalid", "max")}


# Keys go by their place on the keyboard, so that W A S D is the same shape in every layout.
KEYS = _constants("KSCAN_") | {pygame.KSCAN_RETURN: "return"}
MOUSE_BUTTONS = {button: f"mouse_{button}" for button in (1, 2, 3, 6, 7)}  # 4 and 5 are the wheel.
PAD_BUTTONS = _constants("CONTROLLER_BUTTON_")
TRIGGERS = {pygame.CONTROLLER_AXIS_TRIGGERLEFT: "triggerleft", pygame.CONTROLLER_AXIS_TRIGGERRIGHT: "triggerright"}

_NAMES = {KEYBOARD: {*KEYS.values(), *MOUSE_BUTTONS.values()}, GAMEPAD: {*PAD_BUTTONS.values(), *TRIGGERS.values()}}
_LABELS = {
    "escape": "Esc",
    "return": "Enter",
    "lshift": "Shift",
    "lctrl": "Ctrl",
    "lalt": "Alt",
    "rshift": "Right Shift",
    "rctrl": "Right Ctrl",
    "ralt": "Right Alt",
    "mouse_1": "Left click",
    "mouse_2": "Middle click",
    "mouse_3": "Right click",
    "triggerleft": "LT",
    "triggerright": "RT",
    "leftshoulder": "LB",
    "rightshoulder": "RB",
    "leftstick": "L3",
    "rightstick": "R3",
}


def can_bind(control: Control) -> bool:
    return control.name in _NAMES[control.device] and control not in RESERVED


@functools.cache
def _printed_on_keys() -> dict[str, str]:
    """The character on each key in the user's layout."""
    numbers: Any = range(512)
    places = pygame.key.ScancodeWrapper(numbers)  # It is indexed by character, and so gives that key's place.
    letters = (chr(code) for code in range(ord("!"), 0x100) if not chr(code).isupper())
    return {KEYS[place]: letter.upper() for letter in letters if (place := places[ord(letter)]) in KEYS}


def label(control: Control) -> str:
    """What a player would call it."""
    printed = _printed_on_keys() if control.device == KEYBOARD and pygame.display.get_init() else {}
    spelt = control.name.replace("dpad", "d-pad").replace("kp_", "keypad_").replace("_", " ").capitalize()
    return _LABELS.get(control.name) or printed.get(control.name) or spelt


class Bindings:
    """No control does two things."""

    def __init__(self) -> None:
        self._slots: dict[tuple[str, str, int], str] = {}  # Controls' names, by action, device and slot.
        self.reset()

    def reset(self) -> None:
        self._slots = {
            (action, device, slot): name
            for action, usual in ACTIONS.items()
            for device in DEVICES
            for slot, name in enumerate(getattr(usual, device).split())
        }

    def action_of(self, control: Control) -> str | None:
        return place[0] if (place := self._place_of(control)) else None

    def control(self, action: str, device: str, slot: int) -> Control | None:
        return Control(device, name) if (name := self._slots.get((action, device, slot))) else None

    def first(self, action: str, device: str) -> Control | None:
        return self.control(action, device, 0) or self.control(action, device, 1)

    def bind(self, action: str, slot: int, control: Control) -> str | None:
        """If another action had the control, that gets the one which it replaces, and is named."""
        place, other = (action, control.device, slot), self._place_of(control)
        replaced = self._slots.pop(place, None)
        if other and other != place:
            del self._slots[other]
            self._slots |= {other: replaced} if replaced else {}
        self._slots[place] = control.name
        return other[0] if other and other[0] != action else None

    def clear(self, action: str, device: str, slot: int) -> None:
        self._slots.pop((action, device, slot), None)

    def encode(self) -> dict[str, Any]:
        return {
            device: {action: [self._slots.get((action, device, slot)) for slot in range(SLOTS)] for action in ACTIONS}
            for device in DEVICES
        }

    @classmethod
    def decode(cls, data: dict[str, Any]) -> Self:
        """An action that is not mentioned keeps those of its default controls that are still free."""
        bindings = cls()
        for device in DEVICES:
            for action, names in data.get(device, {}).items():
                if action in ACTIONS:
                    bindings._assign(action, device, instance(f"the controls of {action}", names, list))
        return bindings

    def _assign(self, action: str, device: str, names: list[Any]) -> None:
        allowed = [name for name in sorted(_NAMES[device]) if can_bind(Control(device, name))]
        for slot, name in enumerate([*names, *[None] * SLOTS][:SLOTS]):
            self.clear(action, device, slot)
            if name is not None:
                self.bind(action, slot, Control(device, choice(f"a control for {action}", name, allowed)))

    def _place_of(self, control: Control) -> tuple[str, str, int] | None:
        return next((place for place, name in self._slots.items() if (place[1], name) == control), None)
