"""Keyboard, mouse and gamepads, gathered into presses for each frame and one input for each tick."""

import contextlib
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import pygame
from pygame._sdl2 import controller

from quarterstep.app.input import bindings
from quarterstep.app.input.bindings import GAMEPAD, KEYBOARD, Control
from quarterstep.app.settings import Settings
from quarterstep.app.storage import Report

_DEAD_ZONE = 0.16
_FULL_TRAVEL, _PRESSED, _RELEASED = 32767, 14000, 9000  # Of an axis. Between the last two it stays as it was.
_TURN_SPEED, _PITCH_SPEED, _DRAG_DEGREES = 4.5, 2.5, 0.25  # Degrees a tick, and for each pixel.
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.09
_DRAG_BUTTONS = Control(KEYBOARD, "mouse_2"), Control(KEYBOARD, "mouse_3")

# The axes that also act as buttons: each name, and the direction that presses it.
_AXIS_BUTTONS = {
    pygame.CONTROLLER_AXIS_LEFTX: {"stick_left": -1, "stick_right": 1},
    pygame.CONTROLLER_AXIS_LEFTY: {"stick_up": -1, "stick_down": 1},
} | {axis: {name: 1} for axis, name in bindings.TRIGGERS.items()}
_STICK_LABELS = {"move": "Left stick", "camera": "Right stick"}
_KEY_GROUPS = {"move": ("forward", "left", "back", "right"), "camera": ("look_left", "look_right")}
_IN_DIALOGUE = {
    **dict.fromkeys((Control(KEYBOARD, "up"), Control(GAMEPAD, "dpad_up")), "forward"),
    **dict.fromkeys((Control(KEYBOARD, "down"), Control(GAMEPAD, "dpad_down")), "back"),
    **dict.fromkeys((Control(KEYBOARD, "return"), Control(KEYBOARD, "kp_enter")), "jump"),
}


class ControlReading(NamedTuple):
    """The controls over one tick."""

    stick: tuple[float, float]
    held: set[str]
    pressed: set[str]
    turn: float  # Degrees to the left.
    pitch: float  # Degrees by which the camera rises.
    zoom: float  # Steps outward.
    own: Mapping[str, bool] = {}  # The game's own buttons, by name.


class Presses(NamedTuple):
    """What was done during one frame."""

    controls: list[Control]
    repeated: Control | None = None  # The last one pressed, now and then while it is held.
    pointer: tuple[int, int] | None = None  # If the mouse has moved or clicked.
    wheel: int = 0
    closed: bool = False


def _stick(pad: Any, x_axis: int, y_axis: int) -> tuple[float, float]:
    x, y = pad.get_axis(x_axis) / _FULL_TRAVEL, -pad.get_axis(y_axis) / _FULL_TRAVEL
    size = math.hypot(x, y)
    gain = min(1, (size - _DEAD_ZONE) / (1 - _DEAD_ZONE)) / size if size > _DEAD_ZONE else 0
    return x * gain, y * gain


class Controls:
    """A tap that is over before the next tick still counts for that tick."""

    def __init__(self, settings: Settings, announce: Report) -> None:
        controller.init()
        pygame.key.stop_text_input()  # Or an input method for Chinese, Japanese or Korean would take the letter keys.
        self._settings = settings
        self._announce = announce
        self._pads: dict[int, Any] = {}
        self._down: dict[tuple[int | None, Control], None] = {}  # By gamepad, in the order of pressing.
        self._spent: set[Control] = set()
        self._tapped: list[Control] = []
        self._meanings: Mapping[Control, str] = {}  # What controls do for now, whatever they are bound to.
        self._drag = [0.0, 0.0]
        self._wheel = 0.0
        self._until_repeat = 0.0
        self.device = KEYBOARD  # The one used last.
        for index in range(controller.get_count()):
            self._plug_in(index)

    def poll(self, seconds: float) -> Presses:
        """Take in what has happened since the last call, that long ago."""
        before, happened = len(self._tapped), pygame.event.get()
        for event in happened:
            self._take(event)
        places = [event.pos for event in happened if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN)]
        return Presses(
            self._tapped[before:],
            None if self._tapped[before:] else self._repeat(seconds),
            places[-1] if places else None,
            sum(event.y for event in happened if event.type == pygame.MOUSEWHEEL),
            any(event.type == pygame.QUIT for event in happened),
        )

    def is_down(self, control: Control) -> bool:
        return any(control == each for _, each in self._down)

    def discard(self) -> None:
        """What has been done so far was not meant for the character. Nor is a button, until it is pressed anew."""
        self._spent |= {control for control in self._tapped if self.is_down(control)}
        self._tapped = []
        self._drag = [0.0, 0.0]
        self._wheel = 0.0

    def read(self, *, in_dialogue: bool = False) -> ControlReading:
        """The input for the next tick. In dialogue, the keys that work a menu stand for the stick and for jump."""
        settings, meanings = self._settings, _IN_DIALOGUE if in_dialogue else {}
        self._spent |= {control for _, control in self._down if control in self._meanings and not in_dialogue}
        self._meanings = meanings
        pressed = self._actions(set(self._tapped))
        held = self._actions({control for _, control in self._down} - self._spent) | pressed

        def axis(plus: str, minus: str) -> float:
            return (1 if plus in held else 0) - (1 if minus in held else 0)

        x, y = axis("right", "left"), axis("forward", "back")
        gain = (0.5 if "slow" in held else 1) / max(1, math.hypot(x, y))
        stick, look = (x * gain, y * gain), (axis("look_right", "look_left"), axis("look_up", "look_down"))
        for pad in self._pads.values():
            stick = max(stick, _stick(pad, pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY), key=_size)
            look = max(look, _stick(pad, pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY), key=_size)
        speed = settings.camera_speed / 100
        turn = (-look[0] * _TURN_SPEED - self._drag[0] * _DRAG_DEGREES) * (-speed if settings.invert_x else speed)
        pitch = (-look[1] * _PITCH_SPEED + self._drag[1] * _DRAG_DEGREES) * (-speed if settings.invert_y else speed)
        zoom = 0.3 * axis("zoom_out", "zoom_in") - self._wheel
        self._tapped = []
        self._drag = [0.0, 0.0]
        self._wheel = 0.0
        own = {button.name: action in held for action, button in settings.bindings.own.items()}
        return ControlReading(stick, held, pressed, turn, pitch, zoom, own)

    def label(self, action: str) -> str | None:
        """What does an action, or `move`, `camera` or `pause`, on the device in use. None if there is no such thing."""
        if action == "pause":
            return bindings.label(bindings.PAUSE[self.device == GAMEPAD])
        if action in _KEY_GROUPS:
            keys = (str(self.label(each)) for each in _KEY_GROUPS[action])
            return _STICK_LABELS[action] if self.device == GAMEPAD else " ".join(keys)
        own = {button.name: each for each, button in self._settings.bindings.own.items()}
        if action not in bindings.ACTIONS and action not in own:
            return None
        action = own.get(action, action)
        first = self._settings.bindings.first
        control = first(action, self.device) or first(action, KEYBOARD) or first(action, GAMEPAD)
        return bindings.label(control) if control else "?"

    def close(self) -> None:
        self._pads.clear()
        controller.quit()

    def _actions(self, controls: set[Control]) -> set[str]:
        action_of = self._settings.bindings.action_of
        return {action for control in controls if (action := self._meanings.get(control) or action_of(control))}

    def _take(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                self._note(None, bindings.KEYS.get(event.scancode), event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._note(None, bindings.MOUSE_BUTTONS.get(event.button), event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                down = event.type == pygame.CONTROLLERBUTTONDOWN
                self._note(event.instance_id, bindings.PAD_BUTTONS.get(event.button), down)
            case pygame.CONTROLLERAXISMOTION:
                for name, sign in _AXIS_BUTTONS.get(event.axis, {}).items():
                    if not _RELEASED < sign * event.value < _PRESSED:
                        self._note(event.instance_id, name, sign * event.value > _RELEASED)
            case pygame.MOUSEMOTION if self._dragging():
                self._drag = [total + moved for total, moved in zip(self._drag, event.rel, strict=True)]
            case pygame.MOUSEWHEEL:
                self._wheel += event.y
            case pygame.WINDOWFOCUSGAINED:
                pygame.key.stop_text_input()  # On Windows it reaches only a window that has the focus.
            case pygame.CONTROLLERDEVICEADDED:
                self._plug_in(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                self._unplug(event.instance_id)

    def _dragging(self) -> bool:
        return any(self.is_down(button) and not self._actions({button}) for button in _DRAG_BUTTONS)

    def _note(self, pad: int | None, name: str | None, down: bool) -> None:
        if name is None:
            return
        control = Control(KEYBOARD if pad is None else GAMEPAD, name)
        if not down:
            self._down.pop((pad, control), None)
        elif (pad, control) not in self._down:
            self._down[pad, control] = None
            self.device = control.device
            self._until_repeat = _REPEAT_DELAY
            self._spent.discard(control)
            self._tapped.append(control)

    def _repeat(self, seconds: float) -> Control | None:
        self._until_repeat -= min(seconds, _REPEAT_INTERVAL)
        if self._until_repeat > 0 or not self._down:
            return None
        self._until_repeat = _REPEAT_INTERVAL
        return next(reversed(self._down))[1]

    def _plug_in(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # It may be gone again already.
            if controller.is_controller(index):
                pad = controller.Controller(index)
                if self._pads.setdefault(pad.as_joystick().get_instance_id(), pad) is pad:
                    self._announce("Gamepad connected")

    def _unplug(self, instance: int) -> None:
        if self._pads.pop(instance, None):
            self._down = {key: None for key in self._down if key[0] != instance}
            self.device = KEYBOARD
            self._announce("Gamepad disconnected")


def _size(stick: tuple[float, float]) -> float:
    return math.hypot(*stick)
