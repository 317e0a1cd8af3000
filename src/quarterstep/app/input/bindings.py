"""Which keys and buttons do what, and what they are called."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import pygame

from quarterstep.errors import choice, instance
from quarterstep.level.buttons import OwnButton

KEYBOARD, GAMEPAD = DEVICES = "keyboard", "gamepad"  # The mouse counts as part of the keyboard.
SLOTS = 2  # For each action on each device.


Place = tuple[str, str, int]  # An action, a device and a slot.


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
    "first_person": BoundAction("Look round in first person", "v", "rightstick"),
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
    return _label(control, control.device == KEYBOARD and pygame.display.get_init())


@functools.cache
def _label(control: Control, knows_layout: bool) -> str:
    printed = _printed_on_keys() if knows_layout else {}
    spelt = control.name.replace("dpad", "d-pad").replace("kp_", "keypad_").replace("_", " ").capitalize()
    return _LABELS.get(control.name) or printed.get(control.name) or spelt


class Bindings:
    """No control does two things.

    The built-in actions are bound for all games alike. A game's own buttons, whose actions are named `game/button`, lie
    over those while it is played, and hide any whose controls they have.
    """

    def __init__(self) -> None:
        self._slots: dict[Place, str] = {}  # Controls' names.
        self._own: dict[str, OwnButton] = {}  # Those of the level in play, by their actions.
        self._own_slots: dict[Place, str] = {}
        self._chosen: dict[str, dict[Place, str]] = {}  # The slots of each own action that the player has changed.
        self.reset()

    @property
    def own(self) -> Mapping[str, OwnButton]:
        return self._own

    def use_own(self, game: str, buttons: Sequence[OwnButton]) -> None:
        """Take the buttons of the level in play."""
        if (own := {f"{game}/{button.name}": button for button in buttons}) != self._own:
            self._own = own
            self._lay_out_own()

    def reset(self) -> None:
        """The buttons of other games stay as they were chosen."""
        self._chosen = {action: slots for action, slots in self._chosen.items() if action not in self._own}
        self._lay_out_own()
        self._slots = {
            (action, device, slot): name
            for action, usual in ACTIONS.items()
            for device in DEVICES
            for slot, name in enumerate(getattr(usual, device).split())
        }

    def action_of(self, control: Control) -> str | None:
        return place[0] if (place := self._place_of(control)) else None

    def control(self, action: str, device: str, slot: int) -> Control | None:
        place = action, device, slot
        name = self._slots_of(action).get(place)
        return Control(device, name) if name and self._place_of(Control(device, name)) == place else None

    def first(self, action: str, device: str) -> Control | None:
        return self.control(action, device, 0) or self.control(action, device, 1)

    def bind(self, action: str, slot: int, control: Control) -> str | None:
        """If another action had the control, it is named. Unless it is only hidden, it gets the replaced one."""
        place, other = (action, control.device, slot), self._place_of(control)
        replaced = self.control(*place)
        for slots in (self._own_slots,) if action in self._own else (self._own_slots, self._slots):
            if (holder := _find(slots, control)) and holder != place:
                self._put(holder, replaced.name if replaced and holder == other else None)
        self._put(place, control.name)
        return other[0] if other and other[0] != action else None

    def clear(self, action: str, device: str, slot: int) -> None:
        self._put((action, device, slot), None)

    def encode(self) -> dict[str, Any]:
        actions = dict.fromkeys(ACTIONS, self._slots) | self._chosen
        return {
            device: {
                action: [slots.get((action, device, slot)) for slot in range(SLOTS)]
                for action, slots in actions.items()
            }
            for device in DEVICES
        }

    @classmethod
    def decode(cls, data: dict[str, Any]) -> Self:
        """An action that is not mentioned keeps those of its default controls that are still free."""
        bindings = cls()
        for device in DEVICES:
            for action, names in data.get(device, {}).items():
                if action in ACTIONS or "/" in action:
                    bindings._assign(action, device, instance(f"the controls of {action}", names, list))
        return bindings

    def _assign(self, action: str, device: str, names: list[Any]) -> None:
        allowed = [name for name in sorted(_NAMES[device]) if can_bind(Control(device, name))]
        for slot, name in enumerate([*names, *[None] * SLOTS][:SLOTS]):
            control = None if name is None else Control(device, choice(f"a control for {action}", name, allowed))
            if action not in ACTIONS:
                self._chosen.setdefault(action, {}).update({(action, device, slot): control.name} if control else {})
                continue
            self.clear(action, device, slot)
            if control:
                self.bind(action, slot, control)

    def _slots_of(self, action: str) -> dict[Place, str]:
        return self._slots if action in ACTIONS else self._own_slots

    def _put(self, place: Place, name: str | None) -> None:
        action, slots = place[0], self._slots_of(place[0])
        slots.pop(place, None)
        if name:
            slots[place] = name
        if action in self._own:
            self._chosen[action] = {each: control for each, control in slots.items() if each[0] == action}

    def _lay_out_own(self) -> None:
        """The player's choices come first, and so win over a default on the same control."""
        self._own_slots = {}
        for action in self._own:
            self._own_slots |= self._chosen.get(action, {})
        for action, button in self._own.items():
            usual = {(action, KEYBOARD, 0): button.key, (action, GAMEPAD, 0): button.pad}
            self._own_slots |= {place: name for place, name in usual.items() if name and action not in self._chosen}

    def _place_of(self, control: Control) -> Place | None:
        return _find(self._own_slots, control) or _find(self._slots, control)


def _find(slots: Mapping[Place, str], control: Control) -> Place | None:
    return next((place for place, name in slots.items() if (place[1], name) == control), None)
