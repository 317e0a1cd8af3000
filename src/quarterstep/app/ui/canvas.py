"""Smooth shapes and text in the interface's colours, measured in units that grow with the window."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

from quarterstep.render.fonts import font

Color = tuple[int, ...]
KeyLabel = Callable[[str], str | None]  # Names the key or the button of an action.
Box = tuple[float, float, float, float]  # Left, top, right and bottom.

WHITE, PALE, DIM = (255, 255, 255), (206, 214, 240), (140, 150, 192)
GOLD, GREEN, RED = (255, 206, 74), (104, 222, 140), (255, 98, 96)
NIGHT, SLATE, PANEL = (24, 26, 58), (62, 68, 118), (28, 31, 68, 238)

_MEASURING_SIZE = 64
_FINE_PIXELS = 1.6e6  # A picture is drawn up to three times too large, within this, and then shrunk.
_KEY_TEXT, _KEY_MARGIN = 0.8, 0.42  # As shares of the size of the text around.


class TextRun(NamedTuple):
    """Some text, or the label of a key."""

    text: str
    is_key: bool = False

    def width(self, size: float) -> float:
        if self.is_key:
            return max(text_width(self.text, size * _KEY_TEXT), 0.55 * size) + 2 * _KEY_MARGIN * size
        return text_width(self.text, size)


Line = tuple[TextRun, ...]


def text_width(text: str, size: float) -> float:
    return font(_MEASURING_SIZE).getlength(text) * size / _MEASURING_SIZE


def line_width(line: Line, size: float) -> float:
    return sum(piece.width(size) for piece in line)


def fitting(text: str, size: float, width: float) -> float:
    """`size`, or a smaller one at which the text fits."""
    return min(size, size * width / max(text_width(text, size), 1))


def with_keys(text: str, label: KeyLabel) -> Line:
    """Text in which each placeholder that has a label, such as `{jump}`, becomes a key. Others stay as written."""
    if "{" not in text:
        return (TextRun(text),) if text else ()
    parts = enumerate(re.split(r"(\{\w+\})", text))
    keys = ((part, label(part[1:-1]) if index % 2 else None) for index, part in parts if part)
    return tuple(TextRun(key or part, key is not None) for part, key in keys)


def wrapped(text: Line, size: float, width: float) -> list[Line]:
    """Lines that break at spaces and line ends, and within a word only if it is longer than a line."""
    lines: list[list[TextRun]] = [[]]
    used = 0.0
    for word in _words(text, size, width):
        if word.text == "\n" or (used and word.text != " " and used + word.width(size) > width):
            lines.append([])
            used = 0
        if word.text != "\n":
            lines[-1].append(word)
            used += word.width(size)
    return [tuple(line) for line in lines]


def _words(text: Line, size: float, width: float) -> Iterator[TextRun]:
    for piece in text:
        if piece.is_key:
            yield piece
            continue
        for word in re.findall(r"\S+|\s", piece.text.replace("\r", "")):
            if word.isspace():
                yield TextRun(word if word == "\n" else " ")
            else:
                yield from map(TextRun, word if text_width(word, size) > width else [word])


class UiCanvas:
    """A shape replaces what is under it, so only the first should be translucent."""

    def __init__(self, unit: float, width: float, height: float) -> None:
        pixels = max(math.ceil(width * unit), 1), max(math.ceil(height * unit), 1)
        self._fineness = min(max(int((_FINE_PIXELS / math.prod(pixels)) ** 0.5), 1), 3)
        self._image = Image.new("RGBA", (pixels[0] * self._fineness, pixels[1] * self._fineness), (*NIGHT, 0))
        self._draw = ImageDraw.Draw(self._image)
        self._scale = unit * self._fineness
        self.width = width
        self.height = height

    def finish(self) -> Image.Image:
        return self._image.reduce(self._fineness)

    def panel(self, radius: float, edge: Color | None = SLATE, fill: Color = PANEL) -> None:
        """A plate behind the whole picture."""
        self.plate((0, 0, self.width - 1, self.height - 1), radius, fill, edge)

    def plate(self, box: Box, radius: float, fill: Color, edge: Color | None = None) -> None:
        self._draw.rounded_rectangle(self._scaled(box), radius * self._scale, fill, edge, self._stroke(2))

    def oval(self, x: float, y: float, radii: tuple[float, float], fill: Color) -> None:
        self._draw.ellipse(self._scaled((x - radii[0], y - radii[1], x + radii[0], y + radii[1])), fill)

    def arc(self, x: float, y: float, radius: float, degrees: tuple[float, float], width: float, fill: Color) -> None:
        """Clockwise from the top."""
        box = self._scaled((x - radius, y - radius, x + radius, y + radius))
        self._draw.arc(box, degrees[0] - 90, degrees[1] - 90, fill, self._stroke(width))

    def shape(self, points: Sequence[tuple[float, float]], fill: Color, swell: float = 0) -> None:
        """A polygon, which `swell` widens all round and so rounds off."""
        scaled = [(x * self._scale, y * self._scale) for x, y in points]
        self._draw.polygon(scaled, fill)
        if swell:
            self._draw.line([*scaled, scaled[0]], fill, self._stroke(2 * swell))
            for x, y in points:
                self.oval(x, y, (swell, swell), fill)

    def text(
        self, x: float, y: float, text: str, size: float, color: Color = WHITE, *, align: str = "l", rim: float = 0
    ) -> None:
        """`y` is the middle of the capitals, and `align` is `l`, `m` or `r`. A dark `rim` sets it off from a scene."""
        place, face = (x * self._scale, (y + 0.36 * size) * self._scale), self._font(size)
        text, anchor = " ".join(text.splitlines()), align + "s"
        for drop in (rim * 0.7, 0) if rim else ():
            under = place[0], place[1] + drop * self._scale
            self._draw.text(under, text, NIGHT, face, anchor, stroke_width=self._stroke(rim), stroke_fill=NIGHT)
        self._draw.text(place, text, color, face, anchor)

    def line(self, x: float, y: float, line: Line, size: float, color: Color = WHITE, *, rim: float = 0) -> None:
        for piece in line:
            width = piece.width(size)
            if piece.is_key:
                self.plate((x + 1, y - 0.6 * size, x + width - 1, y + 0.72 * size), 0.3 * size, DIM)
                self.plate((x + 1, y - 0.64 * size, x + width - 1, y + 0.56 * size), 0.3 * size, WHITE)
                self.text(x + width / 2, y - 0.04 * size, piece.text, size * _KEY_TEXT, NIGHT, align="m")
            else:
                self.text(x, y, piece.text, size, color, rim=rim)
                width = self._font(size).getlength(piece.text) / self._scale  # Small letters are fitted to pixels.
            x += width

    def _font(self, size: float) -> Any:
        return font(max(size * self._scale, 1))

    def _scaled(self, box: Box) -> list[float]:
        return [side * self._scale for side in box]

    def _stroke(self, width: float) -> int:
        return max(round(width * self._scale), 1)
