"""Dialogue on the screen: the page with its speaker, the answers to choose from, and the prompt to talk."""

import math
from collections.abc import Callable

from PIL import Image

from quarterstep.app.ui.canvas import (
    GOLD,
    NIGHT,
    PALE,
    PANEL,
    WHITE,
    Line,
    UiCanvas,
    fitting,
    line_width,
    text_width,
    with_keys,
    wrapped,
)
from quarterstep.app.ui.overlay import Overlay
from quarterstep.world.dialogue import Dialogue
from quarterstep.world.frame import Frame

_WIDTH, _PADDING, _MARGIN = 720, 30, 22
_TAB_HEIGHT, _KEY_ROOM = 34, 62
_SIZES, _LEAST_HEIGHT, _MOST_HEIGHT = (22, 19, 16, 13, 10), 64, 170  # Of the text. A long page is set smaller.
_ANSWER_SIZE, _ANSWER_PITCH, _WIDEST_ANSWER = 20, 34, 520
_LONGEST_TEXT, _LONGEST_NAME = 4000, 120
_APPEARING = 0.15  # Seconds.


class DialogueBox:
    """`label` names the key or button of an action."""

    def __init__(self, frame: Frame, label: Callable[[str], str | None]) -> None:
        self._frame = frame
        self._label = label
        self._age = 0.0  # The seconds for which there has been something to show.

    def draw(self, overlay: Overlay, seconds: float) -> None:
        dialogue, prompt = self._frame.dialogue, self._frame.prompt
        self._age = self._age + seconds if dialogue or prompt else 0
        opacity = self._age / _APPEARING
        if dialogue:
            self._draw_page(overlay, dialogue, opacity)
        elif prompt:
            text = with_keys("{attack}  " + prompt[:_LONGEST_NAME], self._label)
            overlay.show(_prompt, text, anchor=(0.5, 1), shift=(0, -3 * _MARGIN), opacity=opacity)

    def _draw_page(self, overlay: Overlay, dialogue: Dialogue, opacity: float) -> None:
        text, speaker = with_keys(dialogue.text[:_LONGEST_TEXT].strip(), self._label), dialogue.speaker[:_LONGEST_NAME]
        _, height = overlay.show(_page, speaker, text, anchor=(0.5, 1), shift=(0, -_MARGIN), opacity=opacity)
        key = with_keys("{jump}", self._label)
        corner = (_WIDTH - line_width(key, 14)) / 2 - 16, -_MARGIN - 9 - 2 * abs(math.sin(3 * self._age))
        overlay.show(_key, key, anchor=(0.5, 1), shift=corner, opacity=opacity)
        if dialogue.choices:
            answers = tuple(with_keys(choice[:_LONGEST_NAME], self._label) for choice in dialogue.choices)
            above = (_WIDTH - _answers_width(answers)) / 2, -_MARGIN - height + _TAB_HEIGHT / 2 - 8
            overlay.show(_answers, answers, dialogue.selected, anchor=(0.5, 1), shift=above, opacity=opacity)


def _page(unit: float, speaker: str, text: Line) -> Image.Image:
    for size in _SIZES:
        lines, pitch = wrapped(text, size, _WIDTH - 2 * _PADDING - _KEY_ROOM), 1.45 * size
        if len(lines) * pitch <= _MOST_HEIGHT:
            break
    lines, top = lines[: int(_MOST_HEIGHT / pitch)], _TAB_HEIGHT / 2
    canvas = UiCanvas(unit, _WIDTH, top + max(len(lines) * pitch, _LEAST_HEIGHT) + 44)
    canvas.plate((0, top, _WIDTH - 1, canvas.height - 1), 20, PANEL, GOLD)
    if speaker:
        name_size = fitting(speaker, 19, _WIDTH / 2)
        canvas.plate((_PADDING - 8, 0, _PADDING + text_width(speaker, name_size) + 28, _TAB_HEIGHT), 16, GOLD)
        canvas.text(_PADDING + 10, top, speaker, name_size, NIGHT)
    for number, line in enumerate(lines):
        canvas.line(_PADDING, top + 26 + (number + 0.5) * pitch, line, size)
    return canvas.finish()


def _answers_width(answers: tuple[Line, ...]) -> float:
    return min(max(110, *(line_width(answer, _ANSWER_SIZE) for answer in answers)), _WIDEST_ANSWER) + 72


def _answers(unit: float, answers: tuple[Line, ...], selected: int) -> Image.Image:
    canvas = UiCanvas(unit, _answers_width(answers), len(answers) * _ANSWER_PITCH + 20)
    canvas.panel(18, GOLD)
    for number, answer in enumerate(answers):
        y = 10 + (number + 0.5) * _ANSWER_PITCH
        size = _ANSWER_SIZE * min(1, _WIDEST_ANSWER / max(line_width(answer, _ANSWER_SIZE), 1))
        if number == selected:
            canvas.plate((9, y - 16, canvas.width - 10, y + 16), 11, GOLD)
            canvas.shape([(24, y - 5), (32, y), (24, y + 5)], NIGHT, 1.2)
        canvas.line(44, y, answer, size, NIGHT if number == selected else PALE)
    return canvas.finish()


def _key(unit: float, key: Line) -> Image.Image:
    canvas = UiCanvas(unit, line_width(key, 14), 26)
    canvas.line(0, 12, key, 14)
    return canvas.finish()


def _prompt(unit: float, text: Line) -> Image.Image:
    canvas = UiCanvas(unit, line_width(text, 19) + 36, 44)
    canvas.panel(20, GOLD)
    canvas.line(16, 21, text, 19, WHITE)
    return canvas.finish()
