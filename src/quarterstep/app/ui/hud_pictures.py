"""The pictures of the HUD. Each takes the pixels to a unit, and then what it shows."""

import math

from PIL import Image

from quarterstep.app.ui.canvas import (
    DIM,
    GOLD,
    GREEN,
    NIGHT,
    PALE,
    RED,
    SLATE,
    WHITE,
    Color,
    Line,
    TextRun,
    UiCanvas,
    fitting,
    line_width,
    text_width,
    wrapped,
)

FULL_WEDGES = 8

_AMBER, _CREAM, _CRIMSON, _PINK = (226, 144, 30), (255, 240, 176), (186, 40, 62), (255, 178, 170)
_GLASS = (*NIGHT, 190)
_WIDEST_HEADING, _MOST_LETTERS = 820, 80
_SIGN_WIDTH, _SIGN_SIZES, _SIGN_HEIGHT = 640, (20, 17, 14, 11), 250
_MOST_PROBLEM_LINES = 9


def star(canvas: UiCanvas, x: float, y: float, radius: float) -> None:
    def points(scale: float) -> list[tuple[float, float]]:
        reaches = ((radius * scale * (0.52 if n % 2 else 1), n * math.pi / 5) for n in range(10))
        return [(x + reach * math.sin(angle), y + 0.08 * radius - reach * math.cos(angle)) for reach, angle in reaches]

    canvas.shape(points(0.9), NIGHT, 0.28 * radius)
    canvas.shape(points(0.9), _AMBER, 0.12 * radius)
    canvas.shape([(px, py - 0.05 * radius) for px, py in points(0.82)], GOLD, 0.09 * radius)
    canvas.shape([(px, py - 0.05 * radius) for px, py in points(0.36)], _CREAM, 0.05 * radius)


def coin(canvas: UiCanvas, x: float, y: float, *, red: bool = False) -> None:
    dark, face, light = (_CRIMSON, RED, _PINK) if red else (_AMBER, GOLD, _CREAM)
    for drop, radius, color in ((0.5, 17, NIGHT), (0.5, 14, dark), (-0.5, 13, face), (-0.5, 9, dark), (0.3, 8, face)):
        canvas.oval(x, y + drop, (radius * 0.92, radius), color)
    canvas.shape([(x, y - 5), (x + 3, y), (x, y + 5), (x - 3, y)], light, 0.6)


def heart(canvas: UiCanvas, x: float, y: float) -> None:
    angles = [n * math.pi / 20 for n in range(40)]
    curve = [(13 * math.sin(a) ** 3, 4 * math.cos(2 * a) + 1.6 * math.cos(3 * a) - 10.4 * math.cos(a)) for a in angles]
    for drop, swell, color in ((-1, 4.5, NIGHT), (-1, 1.5, _CRIMSON), (-2, 0.6, RED)):
        canvas.shape([(x + across, y + drop + down) for across, down in curve], color, swell)
    canvas.oval(x - 6.5, y - 6, (3, 2.4), _PINK)


def icon() -> Image.Image:
    """The window's."""
    canvas = UiCanvas(1, 64, 64)
    star(canvas, 32, 32, 26)
    return canvas.finish()


def gauge(unit: float, wedges: int) -> Image.Image:
    canvas, color = UiCanvas(unit, 76, 76), GREEN if wedges > 4 else GOLD if wedges > 2 else RED
    canvas.oval(38, 38, (37, 37), NIGHT)
    for wedge in range(FULL_WEDGES):
        canvas.arc(38, 38, 33, (wedge * 45 + 3, wedge * 45 + 42), 13, color if wedge < wedges else SLATE)
    canvas.text(38, 38, str(wedges), 25, align="m")
    return canvas.finish()


def clock(unit: float, reading: str, running: bool) -> Image.Image:
    canvas, color = UiCanvas(unit, 64 + text_width(reading, 24), 42), WHITE if running else GOLD
    canvas.panel(20, None, _GLASS)
    canvas.arc(25, 22, 11, (0, 360), 2.5, GOLD)
    canvas.shape([(25, 22), (28, 18)], GOLD, 1.1)
    canvas.plate((21, 7, 29, 9.5), 1, GOLD)
    canvas.text(46, 21, reading, 24, color)
    return canvas.finish()


def title(unit: float, name: str) -> Image.Image:
    name = name[:_MOST_LETTERS]
    size = fitting(name, 52, _WIDEST_HEADING)
    canvas = UiCanvas(unit, text_width(name, size) + 70, 100)
    middle, reach = canvas.width / 2, canvas.width / 2 - 40
    canvas.text(middle, 34, name, size, align="m", rim=5)
    for swell, color in ((4, NIGHT), (1.5, GOLD)):
        canvas.shape([(middle - reach, 81), (middle + reach, 81)], color, swell)
    star(canvas, middle, 80, 12)
    return canvas.finish()


def banner(unit: float, name: str) -> Image.Image:
    """For a star that has been won."""
    name, heading = name[:_MOST_LETTERS], "STAR WON!"
    size = fitting(name, 32, _WIDEST_HEADING - 150)
    canvas = UiCanvas(unit, max(text_width(name, size), 190) + 150, 104)
    canvas.plate((34, 12, canvas.width - 1, 94), 24, (*NIGHT, 238), GOLD)
    star(canvas, 52, 50, 42)
    canvas.text(116, 35 if name else 53, heading, 16 if name else 30, GOLD)
    canvas.text(116, 65, name, size)
    return canvas.finish()


def sign(unit: float, text: Line) -> Image.Image:
    """A long text is set smaller, and at last cut short."""
    for size in _SIGN_SIZES:
        lines, pitch = wrapped(text, size, _SIGN_WIDTH), 1.55 * size
        if len(lines) * pitch <= _SIGN_HEIGHT:
            break
    lines = _at_most(int(_SIGN_HEIGHT / pitch), lines)
    canvas = UiCanvas(unit, max(line_width(line, size) for line in lines) + 92, len(lines) * pitch + 32)
    canvas.panel(18, GOLD)
    canvas.oval(33, canvas.height / 2, (14, 14), GOLD)
    canvas.text(33, canvas.height / 2, "i", 21, NIGHT, align="m")
    for number, line in enumerate(lines):
        canvas.line(62, 15.5 + (number + 0.5) * pitch, line, size)
    return canvas.finish()


def note(unit: float, text: Line, color: Color = PALE) -> Image.Image:
    lines = _at_most(6, wrapped(text, 14, 500))
    canvas = UiCanvas(unit, max(line_width(line, 14) for line in lines) + 26, 20 * len(lines) + 12)
    canvas.panel(12, None, _GLASS)
    for number, line in enumerate(lines):
        canvas.line(12, 15.5 + 20 * number, line, 14, color)
    return canvas.finish()


def problem(unit: float, heading: str, text: str, advice: Line) -> Image.Image:
    lines = _at_most(_MOST_PROBLEM_LINES, wrapped((TextRun(text[:2000]),), 15, 660))
    canvas = UiCanvas(unit, 710, 21 * len(lines) + 92)
    canvas.panel(16, RED)
    canvas.text(24, 28, heading, 19, RED)
    for number, line in enumerate(lines):
        canvas.line(24, 58 + 21 * number, line, 15)
    canvas.line(24, canvas.height - 25, advice, 14, DIM)
    return canvas.finish()


def _at_most(count: int, lines: list[Line]) -> list[Line]:
    return lines if len(lines) <= count else [*lines[: count - 1], (TextRun("…"),)]
