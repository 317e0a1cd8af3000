"""The pictures behind the calls of a `Hud`. Each takes the pixels to a unit, and then what it shows."""

import math
from collections.abc import Callable
from functools import partial

from PIL import Image

from quarterstep.app.ui import hud_pictures
from quarterstep.app.ui.canvas import NIGHT, SLATE, Color, Line, TextRun, UiCanvas, line_width, wrapped
from quarterstep.errors import QuarterstepError
from quarterstep.formats.pictures import Typeface
from quarterstep.render.fonts import using

LINE_PITCH = 1.45  # As a share of the size of the text.
ICON_SIDE = 44
ICONS: dict[str, Callable[[UiCanvas, float, float], None]] = {
    "star": partial(hud_pictures.star, radius=17),
    "coin": hud_pictures.coin,
    "red_coin": partial(hud_pictures.coin, red=True),
    "heart": hud_pictures.heart,
}

_TALLEST_TEXT = 1080  # Units. Lines beyond this could not be on the screen.
_LONGEST_SIDE = 8192  # Pixels.
_PIXEL_ART = 64  # A picture that is no taller than this keeps its pixels square when it is enlarged.


class Photo:
    """An image that can be a key: it is the same while it is the same object."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image

    def __hash__(self) -> int:
        return id(self.image)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Photo) and other.image is self.image


def text(
    unit: float, runs: Line, size: float, color: Color, typeface: Typeface | None, width: float, align: float
) -> Image.Image:
    """`align` is 0 for the left, and 1 for the right."""
    rim, pitch = 1 + size / 14, LINE_PITCH * size
    margin = rim + size / 16
    with using(typeface):
        lines = list(map(_joined, wrapped(runs, size, width)[: max(int(_TALLEST_TEXT / pitch), 1)]))
        widths = [line_width(line, size) for line in lines]
        canvas = UiCanvas(unit, 1.01 * max(widths) + 2 * margin, len(lines) * pitch + 2)
        for row, (line, own) in enumerate(zip(lines, widths, strict=True)):
            left = margin + align * (canvas.width - 2 * margin - own)
            canvas.line(left, (row + 0.5) * pitch, line, size, color[:3], rim=rim)
    image = canvas.finish()
    if color[3] < 255:
        image.putalpha(image.getchannel("A").point(lambda alpha: alpha * color[3] // 255))
    return image


def _joined(line: Line) -> Line:
    """With its words in as few runs as may be, since the rim of one would cover the last, and no space at its end."""
    runs: list[TextRun] = []
    for run in line:
        if runs and not (run.is_key or runs[-1].is_key):
            run = TextRun(runs.pop().text + run.text)
        runs.append(run)
    return (*runs[:-1], runs[-1]._replace(text=runs[-1].text.rstrip())) if runs else ()


def icon(unit: float, name: str, height: float | None) -> Image.Image:
    canvas = UiCanvas(unit * (height or ICON_SIDE) / ICON_SIDE, ICON_SIDE, ICON_SIDE)
    ICONS[name](canvas, 22, 21)
    return canvas.finish()


def drawing(unit: float, paint: Callable[[float], Image.Image], height: float | None) -> Image.Image:
    if not isinstance(image := paint(unit), Image.Image):
        raise QuarterstepError(f"a picture's function must give a Pillow image, not {image!r:.60}")
    return _fitted(image, image.height if height is None else height * unit)


def photo(unit: float, source: Photo, height: float | None) -> Image.Image:
    return _fitted(source.image, (height or source.image.height) * unit)


def _fitted(image: Image.Image, pixels: float) -> Image.Image:
    if not (image.width and image.height):
        raise QuarterstepError("this picture has no pixels")
    gain = min(pixels / image.height, _LONGEST_SIDE / max(image.size))
    size = max(round(image.width * gain), 1), max(round(image.height * gain), 1)
    image = image.convert("RGBA")
    if gain > 1 and image.height <= _PIXEL_ART:
        whole = math.ceil(gain)
        image = image.resize((image.width * whole, image.height * whole), Image.Resampling.NEAREST)
        return image.resize(size, Image.Resampling.BOX)
    return image.resize(size, Image.Resampling.LANCZOS)


def bar(unit: float, size: tuple[float, float], filled: float, color: Color) -> Image.Image:
    """`filled` is in units, out of its whole width."""
    (width, height), rim = size, min(min(size) / 6, 3)
    canvas, radius = UiCanvas(unit, width, height), min(size) / 2 - rim
    right, bottom = width - rim, height - rim
    canvas.plate((0, 0, width, height), radius + rim, NIGHT)
    canvas.plate((rim, rim, right, bottom), radius, SLATE)
    if filled:
        end = rim + (right - rim) * min(filled / width, 1)
        canvas.plate((rim, rim, end, bottom), radius, color)
        if end - rim > 2 * radius:
            shine = (*((part + 255) // 2 for part in color[:3]), color[3])
            canvas.plate(
                (rim + 0.8 * radius, rim + 0.3 * radius, end - 0.8 * radius, rim + 0.7 * radius), radius, shine
            )
    return canvas.finish()


def box(unit: float, size: tuple[float, float], color: Color) -> Image.Image:
    canvas = UiCanvas(unit, *size)
    canvas.plate((0, 0, *size), min(min(size) / 3, 16), color)
    return canvas.finish()
