"""How a page of the menu looks, and so what the mouse is over."""

from PIL import Image

from quarterstep.app.input.bindings import DEVICES
from quarterstep.app.ui.canvas import DIM, GOLD, NIGHT, PALE, SLATE, WHITE, Color, UiCanvas, fitting, line_width
from quarterstep.app.ui.hud_pictures import star
from quarterstep.app.ui.menu import COLUMNS, MOST_ROWS, Cursor, Page, Row, RowKind, Spot

_HEAD, _ROW, _FOOT, _MARGIN = 76, 36, 56, 22
_VALUES = {RowKind.KEYS: 440}  # The width of the right-hand part of a row.
_USUAL_VALUES, _TEXT_START = 200, 200
_WELL = (40, 44, 90)


def _height(page: Page) -> int:
    return _HEAD + _ROW * min(len(page.rows), MOST_ROWS) + _FOOT


def _values_span(page: Page, kind: RowKind) -> tuple[float, float]:
    right = page.width - _MARGIN - 16
    return right - _VALUES.get(kind, _USUAL_VALUES), right


def spot_at(page: Page, cursor: Cursor, from_centre: tuple[float, float]) -> Spot | None:
    x, y = from_centre[0] + page.width / 2, from_centre[1] + _height(page) / 2 - _HEAD
    if not (0 <= x <= page.width and 0 <= y < _ROW * min(len(page.rows), MOST_ROWS)):
        return None
    row = cursor.first_shown + int(y // _ROW)
    left, right = _values_span(page, page.rows[row].kind)
    return Spot(row, (x - left) / (right - left))


def page_picture(unit: float, page: Page, cursor: Cursor, awaiting: bool) -> Image.Image:
    canvas = UiCanvas(unit, page.width, _height(page))
    canvas.panel(22)
    _heading(canvas, page)
    for place, row in enumerate(page.rows[cursor.first_shown :][:MOST_ROWS]):
        y, selected = _HEAD + (place + 0.5) * _ROW, place + cursor.first_shown == cursor.row
        _row(canvas, page, row, y, selected)
        if row.kind == RowKind.KEYS:
            _keys(canvas, page, row, y, cursor.column if selected else None, awaiting)
    if len(page.rows) > MOST_ROWS:
        x, each = page.width - 15, _ROW * MOST_ROWS / len(page.rows)
        for first, count, color in ((0, len(page.rows), _WELL), (cursor.first_shown, MOST_ROWS, DIM)):
            canvas.plate((x, _HEAD + first * each, x + 5, _HEAD + (first + count) * each), 2.5, color)
    canvas.line((page.width - line_width(page.footer, 14)) / 2, canvas.height - 27, page.footer, 14, PALE)
    return canvas.finish()


def _heading(canvas: UiCanvas, page: Page) -> None:
    star(canvas, _MARGIN + 26, 37, 14)
    canvas.text(_MARGIN + 52, 38, page.title, 28)
    canvas.plate((_MARGIN, _HEAD - 11, page.width - _MARGIN, _HEAD - 9.5), 0.5, SLATE)
    if page.rows[0].kind == RowKind.KEYS:
        left, right = _values_span(page, RowKind.KEYS)
        for place, device in enumerate(DEVICES):
            canvas.text(left + (right - left) * (place + 0.5) / len(DEVICES), 46, device.upper(), 13, GOLD, align="m")


def _row(canvas: UiCanvas, page: Page, row: Row, y: float, selected: bool) -> None:
    lit = selected and row.kind == RowKind.BUTTON
    if selected:
        canvas.plate((_MARGIN, y - 16, page.width - _MARGIN, y + 16), 11, GOLD if lit else SLATE)
    color = NIGHT if lit else GOLD if selected or row.kind == RowKind.TEXT else WHITE
    size = fitting(row.label, 19, page.width - 2 * _MARGIN - 32) if row.kind == RowKind.BUTTON else 17
    if row.kind == RowKind.TEXT:
        size = fitting(row.label, size, _TEXT_START - _MARGIN - 24)
    canvas.text(_MARGIN + 16, y, row.label, size, color)
    left, right = _values_span(page, row.kind)
    if row.kind == RowKind.TEXT:
        canvas.line(_TEXT_START if row.label else _MARGIN + 16, y, row.text, 16, PALE)
    elif row.kind == RowKind.SLIDER:
        knob = left + (right - left) * row.share
        canvas.text(left - 18, y, row.values[0], 15, PALE, align="r")
        canvas.plate((left, y - 3, right, y + 3), 3, NIGHT if selected else SLATE)
        canvas.plate((left, y - 3, knob + 1, y + 3), 3, GOLD)
        canvas.oval(knob, y, (8, 8), WHITE)
    elif row.kind == RowKind.CHOICE:
        canvas.text((left + right) / 2, y, row.values[0], 17, WHITE if selected else PALE, align="m")
        for tip, base in ((left + 2, left + 9), (right - 2, right - 9)):
            canvas.shape([(tip, y), (base, y - 5), (base, y + 5)], GOLD if selected else DIM, 1)


def _keys(canvas: UiCanvas, page: Page, row: Row, y: float, column: int | None, awaiting: bool) -> None:
    left, right = _values_span(page, row.kind)
    width = (right - left) / len(COLUMNS)
    for place, name in enumerate(row.values):
        x, chosen = left + place * width, place == column
        fill: Color = (WHITE if awaiting else GOLD) if chosen else _WELL
        text = "Press…" if chosen and awaiting else name
        canvas.plate((x + 3, y - 13, x + width - 3, y + 13), 8, fill)
        canvas.text(x + width / 2, y, text, fitting(text, 14, width - 14), NIGHT if chosen else WHITE, align="m")
