"""The typeface, and pictures of labels."""

import contextlib
import functools
import importlib.util
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from quarterstep.formats.pictures import Typeface

_INK, _PANEL = (255, 255, 255), (22, 26, 48, 205)
_MOST_LETTERS = 200

_typeface: ContextVar[Typeface | None] = ContextVar("typeface", default=None)


@contextlib.contextmanager
def using(typeface: Typeface | None) -> Iterator[None]:
    """Meanwhile, set all text in a game's own typeface; or with None, in the usual one."""
    token = _typeface.set(typeface)
    try:
        yield
    finally:
        _typeface.reset(token)


def current_typeface() -> Typeface | None:
    return _typeface.get()


def font(size: float) -> Any:
    return _font(_typeface.get(), size)


@functools.lru_cache(64)
def _font(typeface: Typeface | None, size: float) -> Any:
    """The usual face is the bold one that comes with pygame, with accents, Greek and Cyrillic; or else Pillow's own."""
    if typeface:
        return typeface.at(size)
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
