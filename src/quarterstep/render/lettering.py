"""Pictures of text and gauges, for labels and overlays."""

import functools
from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageDraw, ImageFont

_INK, _DIM, _ACCENT, _PANEL = (255, 255, 255), (200, 210, 230), (255, 205, 90), (22, 26, 48, 205)
_MOST_LETTERS = 200


@functools.cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


def _panel(width: float, height: float, radius: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (round(width), round(height)), (*_PANEL[:3], 0))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((0, 0, image.width - 1, image.height - 1), radius, _PANEL)
    return image, draw


def tag(text: str, size: int) -> Image.Image:
    """A short text on a dark plate."""
    text, font = text[:_MOST_LETTERS], _font(size)
    _, _, width, _ = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font)
    image, draw = _panel(width + size, size * (1.2 * text.count("\n") + 1.6), size * 0.45)
    draw.multiline_text((image.width / 2, image.height / 2), text, _INK, font, "mm", size * 0.2, "center")
    return image


def table(rows: Sequence[Sequence[str]], size: int) -> Image.Image:
    """Rows of cells. A row of one cell is a heading."""
    font, pitch = _font(size), size * 1.42
    columns = max(map(len, rows))
    widths = [max(font.getlength(row[i]) for row in rows if len(row) > max(i, 1)) + 1.3 * size for i in range(columns)]
    image, draw = _panel(sum(widths) + 0.7 * size, pitch * len(rows) + 1.2 * size, size * 0.7)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            color = _ACCENT if len(row) == 1 else _DIM if column else _INK
            draw.text((size + sum(widths[:column]), 0.7 * size + number * pitch), cell, color, font)
    return image


def gauge(wedges: int, size: int) -> Image.Image:
    """The health dial."""
    image, draw = _panel(3 * size, 3 * size, 1.5 * size)
    color = (110, 220, 130) if wedges > 4 else (255, 205, 90) if wedges > 2 else (255, 100, 90)
    box = (0.25 * size, 0.25 * size, 2.75 * size, 2.75 * size)
    for wedge in range(8):
        draw.arc(box, wedge * 45 - 87, wedge * 45 - 48, color if wedge < wedges else (70, 76, 104), round(0.6 * size))
    draw.text((1.5 * size, 1.5 * size), str(wedges), _INK, _font(size), "mm")
    return image.resize((size, size), Image.Resampling.LANCZOS)
