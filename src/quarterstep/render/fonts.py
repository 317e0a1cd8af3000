"""The typeface, and pictures of labels."""

import functools
import importlib.util
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

_INK, _PANEL = (255, 255, 255), (22, 26, 48, 205)
_MOST_LETTERS = 200


@functools.lru_cache(64)
def font(size: float) -> Any:
    """The bold face that comes with pygame, which has accents, Greek and Cyrillic; or else Pillow's own."""
    package = importlib.util.find_spec("pygame")  # Importing it would load SDL.
    if package and package.origin and (file := Path(package.origin).with_name("freesansbold.ttf")).is_file():
        return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(size)


def tag(text: str, size: int) -> Image.Image:
    """A short text on a dark plate."""
    text, face = text[:_MOST_LETTERS], font(size)
    _, _, width, _ = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, face)
    image = Image.new("RGBA", (round(width + size), round(size * (1.2 * text.count("\n") + 1.6))), (*_PANEL[:3], 0))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((0, 0, image.width - 1, image.height - 1), size * 0.45, _PANEL)
    draw.multiline_text((image.width / 2, image.height / 2), text, _INK, face, "mm", size * 0.2, "center")
    return image
