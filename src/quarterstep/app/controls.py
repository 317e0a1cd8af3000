"""Keyboard, mouse and gamepads, gathered into one input for each tick."""

import contextlib
import math
from typing import Any, NamedTuple

import pygame
from pygame._sdl2 import controller

HELP = (
    ("Controls",),
    ("Move", "W A S D  (Ctrl: slowly)", "Left stick"),
    ("Jump", "Space", "A"),
    ("Attack, dive", "J, left click", "X or B"),
    ("Crouch", "Shift, K", "Triggers"),
    ("Camera", "Arrows, Q E, right drag", "Right stick"),
    ("Zoom; look ahead", "Wheel; C", "D-pad; bumpers"),
    ("Rewind", "Hold Backspace", "Hold Y"),
    ("Start again; quit", "R; Esc", "Back"),
    ("Hide this", "H", "Start"),
    ("Moves",),
    ("Triple jump", "Run, jump on each landing"),
    ("Long jump", "Run, crouch, jump"),
    ("Backflip", "Crouch, jump"),
    ("Side flip", "Turn back, jump"),
    ("Wall kick", "Jump as you hit a wall"),
    ("Ground pound", "Crouch in the air"),
)

# Letters go by their place on the keyboard, so that W A S D is the same shape in every layout.
_KEYS = {
    pygame.KSCAN_W: "forward",
    pygame.KSCAN_S: "back",
    pygame.KSCAN_A: "left",
    pygame.KSCAN_D: "right",
    pygame.KSCAN_LCTRL: "slow",
    pygame.KSCAN_SPACE: "jump",
    pygame.KSCAN_J: "attack",
    pygame.KSCAN_K: "crouch",
    pygame.KSCAN_LSHIFT: "crouch",
    pygame.KSCAN_RSHIFT: "crouch",
    pygame.KSCAN_Q: "look_left",
    pygame.KSCAN_E: "look_right",
    pygame.KSCAN_LEFT: "look_left",
    pygame.KSCAN_RIGHT: "look_right",
    pygame.KSCAN_UP: "look_up",
    pygame.KSCAN_DOWN: "look_down",
    pygame.KSCAN_C: "centre",
    pygame.KSCAN_BACKSPACE: "rewind",
    pygame.KSCAN_R: "restart",
    pygame.KSCAN_H: "help",
    pygame.KSCAN_F1: "help",
    pygame.KSCAN_ESCAPE: "quit",
}
_MOUSE_BUTTONS = {pygame.BUTTON_LEFT: "attack", pygame.BUTTON_RIGHT: "drag", pygame.BUTTON_MIDDLE: "drag"}
_PAD_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "jump",
    pygame.CONTROLLER_BUTTON_B: "attack",
    pygame.CONTROLLER_BUTTON_X: "attack",
    pygame.CONTROLLER_BUTTON_Y: "rewind",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "centre",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "centre",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "zoom_in",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "zoom_out",
    pygame.CONTROLLER_BUTTON_BACK: "restart",
    pygame.CONTROLLER_BUTTON_START: "help",
}
_DEAD_ZONE = 0.16
_TURN_SPEED, _PITCH_SPEED, _DRAG_DEGREES = 4.5, 2.5, 0.25  # Degrees a tick, and for each pixel.


class Reading(NamedTuple):
    """The controls over one tick."""

    stick: tuple[float, float]
    held: set[str]
    pressed: set[str]
    turn: float  # Degrees to the left.
    pitch: float  # Degrees by which the camera rises.
    zoom: float  # Steps outward.


def _stick(pad: Any, x_axis: int, y_axis: int) -> tuple[float, float]:
    x, y = pad.get_axis(x_axis) / 32767, -pad.get_axis(y_axis) / 32767
    size = math.hypot(x, y)
    gain = min(1, (size - _DEAD_ZONE) / (1 - _DEAD_ZONE)) / size if size > _DEAD_ZONE else 0
    return x * gain, y * gain


class Controls:
    """A tap that is over before the next tick still counts for that tick."""

    def __init__(self) -> None:
        controller.init()
        self._pads: dict[int, Any] = {}
        self._down: dict[tuple[object, int], str] = {}
        self._pressed: set[str] = set()
        self._drag, self._wheel = [0.0, 0.0], 0.0
        self.notice = ""  # The latest news of a gamepad, for the game to show and clear.
        for index in range(controller.get_count()):
            self._plug_in(index)

    def poll(self) -> None:
        """Take in what has happened since the last call."""
        for event in pygame.event.get():
            match event.type:
                case pygame.QUIT:
                    self._pressed.add("quit")
                case pygame.KEYDOWN | pygame.KEYUP:
                    self._note("key", event.scancode, _KEYS, event.type == pygame.KEYDOWN)
                case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                    self._note("mouse", event.button, _MOUSE_BUTTONS, event.type == pygame.MOUSEBUTTONDOWN)
                case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                    self._note(event.instance_id, event.button, _PAD_BUTTONS, event.type == pygame.CONTROLLERBUTTONDOWN)
                case pygame.MOUSEMOTION if "drag" in self._down.values():
                    self._drag = [total + moved for total, moved in zip(self._drag, event.rel, strict=True)]
                case pygame.MOUSEWHEEL:
                    self._wheel += event.y
                case pygame.CONTROLLERDEVICEADDED:
                    self._plug_in(event.device_index)
                case pygame.CONTROLLERDEVICEREMOVED:
                    self._unplug(event.instance_id)

    def read(self) -> Reading:
        """The input for the next tick."""
        pressed, self._pressed = self._pressed, set()
        held = {*self._down.values(), *pressed}

        def axis(plus: str, minus: str) -> float:
            return (plus in held) - (minus in held)

        x, y = axis("right", "left"), axis("forward", "back")
        gain = (0.5 if "slow" in held else 1) / max(1, math.hypot(x, y))
        stick, look = (x * gain, y * gain), (axis("look_right", "look_left"), axis("look_up", "look_down"))
        for pad in self._pads.values():
            stick = max(stick, _stick(pad, pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY), key=_size)
            look = max(look, _stick(pad, pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY), key=_size)
            if (
                max(map(pad.get_axis, (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT)))
                > 10000
            ):
                held.add("crouch")
        turn = -look[0] * _TURN_SPEED - self._drag[0] * _DRAG_DEGREES
        pitch = -look[1] * _PITCH_SPEED + self._drag[1] * _DRAG_DEGREES
        zoom = 0.3 * axis("zoom_out", "zoom_in") - self._wheel
        self._drag, self._wheel = [0.0, 0.0], 0.0
        return Reading(stick, held, pressed, turn, pitch, zoom)

    def close(self) -> None:
        self._pads.clear()
        controller.quit()

    def _note(self, device: object, code: int, meanings: dict[int, str], down: bool) -> None:
        if not down:
            self._down.pop((device, code), None)
        elif code in meanings:
            self._down[device, code] = meanings[code]
            self._pressed.add(meanings[code])

    def _plug_in(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # It may be gone again already.
            if controller.is_controller(index):
                pad = controller.Controller(index)
                self._pads.setdefault(pad.as_joystick().get_instance_id(), pad)
                self.notice = "Gamepad connected"

    def _unplug(self, instance: int) -> None:
        if self._pads.pop(instance, None):
            self._down = {key: meaning for key, meaning in self._down.items() if key[0] != instance}
            self.notice = "Gamepad disconnected"


def _size(stick: tuple[float, float]) -> float:
    return math.hypot(*stick)
