"""How a game's screen looks: its heading, its text, which rolls if it is long, and its items."""

import functools

from PIL import Image

from quarterstep.app.ui.canvas import GOLD, NIGHT, WHITE, UiCanvas, fitting, text_width
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.hud_pictures import star
from quarterstep.app.ui.menu import Cursor, Page, Spot
from quarterstep.app.ui.overlay import SCREEN
from quarterstep.app.ui.widgets import LINE_PITCH
from quarterstep.formats.pictures import Typeface
from quarterstep.level.screens import Screen
from quarterstep.render.fonts import current_typeface

_ROW, _ITEM_SIZE = 38, 22
_TOP, _BOTTOM = 44 - SCREEN[1] / 2, SCREEN[1] / 2 - 26  # From the middle of the window.
_HEADING_SIZE, _TEXT_SIZE, _WIDEST = 68, 21, 820
_PITCH = LINE_PITCH * _TEXT_SIZE
_ROLL_SPEED, _ROLL_WAIT, _FADE_IN = 34, 1.5, 0.4  # Units a second, and seconds.


def items_shift(page: Page) -> tuple[float, float]:
    """Of the picture of the items, from the middle of the window."""
    return 0, _BOTTOM - _ROW * len(page.rows) / 2


def item_at(page: Page, from_centre: tuple[float, float]) -> Spot | None:
    row = int((from_centre[1] - _BOTTOM) // _ROW) + len(page.rows)
    return Spot(row, 0) if 0 <= row < len(page.rows) and abs(from_centre[0]) < page.width / 2 else None


def items_picture(unit: float, page: Page, cursor: Cursor) -> Image.Image:
    canvas = UiCanvas(unit, page.width, _ROW * len(page.rows))
    middle = page.width / 2
    for place, row in enumerate(page.rows):
        y, size = (place + 0.5) * _ROW, fitting(row.label, _ITEM_SIZE, page.width - 110)
        if place == cursor.row:
            reach = max(text_width(row.label, size) / 2 + 46, 100)
            canvas.plate((middle - reach, y - 18, middle + reach, y + 18), 18, GOLD, NIGHT)
            star(canvas, middle - reach + 21, y - 0.5, 10)
            canvas.text(middle, y, row.label, size, NIGHT, align="m")
        else:
            canvas.text(middle, y, row.label, size, WHITE, align="m", rim=3)
    return canvas.finish()


def draw_veil(hud: Hud, screen: Screen) -> None:
    """Long text needs a darker ground."""
    hud.box(color="#0a0c22b4" if "\n" in screen.text.strip() else "#0a0c2230", opacity=hud.seconds / _FADE_IN)


def draw_words(hud: Hud, screen: Screen) -> None:
    shown, top = min(hud.seconds / _FADE_IN, 1), _TOP
    if heading := " ".join(screen.heading.split()):
        size = max(fitting(heading, _HEADING_SIZE, _WIDEST), 12)
        drop = top + LINE_PITCH * size / 2 - 24 * (1 - shown) ** 2
        top += hud.text(heading, "centre", offset=(0, drop), size=size, color="#ffce4a", opacity=shown)[1]
    lines = _lines(screen.text, current_typeface())
    room = _BOTTOM - _ROW * len(screen.items) - 12 - top
    rolls = len(lines) * _PITCH > room
    rolled = max(hud.seconds - _ROLL_WAIT, 0) * _ROLL_SPEED if rolls else 0
    lap = len(lines) * _PITCH + room / 2  # It comes round again after a gap.
    for number, line in enumerate(lines):
        down = (number + 0.5) * _PITCH
        if rolls:
            down = (down - rolled) % lap
        inside = min(down, room - down) / (_PITCH / 2) if rolls else 1
        if line and inside > 0:
            hud.text(line, "centre", offset=(0, top + down), size=_TEXT_SIZE, opacity=shown * min(inside, 1))


@functools.lru_cache(4)
def _lines(text: str, typeface: Typeface | None) -> list[str]:
    """Wrapped for the typeface that is in use, and without their indentation."""
    lines: list[str] = []
    for paragraph in text.strip().splitlines():
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and text_width(f"{lines[-1]} {word}", _TEXT_SIZE) > _WIDEST - 100:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines
