"""How a menu is worked by keyboard, mouse and gamepad. What is on its pages is in `pages`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from quarterstep.app.input.bindings import DEVICES, GAMEPAD, KEYBOARD, PAUSE, SLOTS, Control
from quarterstep.app.ui.canvas import Line
from quarterstep.level.screens import Screen

CLICK = Control(KEYBOARD, "mouse_1")
COLUMNS = [(device, slot) for device in DEVICES for slot in range(SLOTS)]
MOST_ROWS = 10  # A longer page scrolls.

_KNOB, _LEFT_ARROW = 0.05, 0.25  # As shares of the width of a row's values.
_WAYS = ("up", "down", "left", "right")
_MEANINGS = {
    **{Control(KEYBOARD, name): way for way, letter in zip(_WAYS, "wsad", strict=True) for name in (way, letter)},
    **{Control(GAMEPAD, f"{part}_{way}"): way for way in _WAYS for part in ("dpad", "stick")},
    **dict.fromkeys(
        (*(Control(KEYBOARD, name) for name in ("return", "kp_enter", "space")), Control(GAMEPAD, "a")), "choose"
    ),
    **dict.fromkeys(
        (*(Control(KEYBOARD, name) for name in ("escape", "backspace", "mouse_3")), Control(GAMEPAD, "b")), "back"
    ),
    **dict.fromkeys((Control(KEYBOARD, "delete"), Control(GAMEPAD, "x")), "clear"),
    Control(GAMEPAD, "start"): "close",
}


class RowKind(Enum):
    BUTTON = auto()
    CHOICE = auto()
    SLIDER = auto()
    KEYS = auto()
    TEXT = auto()  # It cannot be selected.


def _nothing(*_: object) -> None:
    """What a row does with a press that means nothing to it."""


@dataclass(frozen=True)
class Row:
    """Rows are equal if they look the same."""

    label: str
    kind: RowKind = RowKind.BUTTON
    values: tuple[str, ...] = ()
    text: Line = ()
    share: float = 0  # Of a slider.
    choose: Callable[[], object] = field(default=_nothing, compare=False)
    adjust: Callable[[int], object] = field(default=_nothing, compare=False)  # By a step down or up.
    slide: Callable[[float], object] = field(default=_nothing, compare=False)  # To a share.
    clear: Callable[[], object] = field(default=_nothing, compare=False)


class Page(NamedTuple):
    title: str
    rows: tuple[Row, ...]
    width: int
    footer: Line = ()
    screen: Screen | None = None  # The game's own, whose items the rows are.


class Cursor(NamedTuple):
    row: int = 0
    column: int = 0
    first_shown: int = 0


class Spot(NamedTuple):
    """What the mouse is over: a row, and how far along its values, from 0 to 1, or outside that if beside them."""

    row: int
    share: float


class Menu:
    """A stack of pages. Each is a function that gives the page as it now is."""

    def __init__(self, sound: Callable[[str], None]) -> None:
        self._sound = sound
        self._stack: list[tuple[Callable[[], Page], Cursor]] = []
        self.cursor = Cursor()
        self.awaiting: Callable[[Control], bool] | None = None  # Is offered each press, until it takes one.
        self.message = ""
        self._sliding = False

    @property
    def is_open(self) -> bool:
        return bool(self._stack)

    @property
    def page(self) -> Page:
        return self._stack[-1][0]()

    @property
    def screen(self) -> Screen | None:
        """The game's own screen that is showing, or that the page was reached from."""
        return next(filter(None, (page().screen for page, _ in reversed(self._stack))), None)

    def open(self, page: Callable[[], Page]) -> None:
        if not self.is_open:
            self._sound("menu_open")
        self._stack.append((page, self.cursor))
        self.cursor = Cursor(self._selectable()[0])
        self.message = ""

    def back(self) -> None:
        self.cursor = self._stack.pop()[1]
        self.message = ""

    def close(self) -> None:
        self._stack = []
        self.awaiting = None

    def press(self, control: Control) -> None:
        if self.awaiting:
            if control in PAUSE or self.awaiting(control):
                self.awaiting = None
                self._sound("menu_back" if control in PAUSE else "menu_choose")
            return
        row = self.page.rows[self.cursor.row]
        match _MEANINGS.get(control):
            case "choose":
                self._choose(row)
            case "clear":
                row.clear()
            case "close" if self.page.screen:
                self._choose(row)
            case "back" if self._must_be_answered():
                pass
            case "back" | "close" as meaning:
                self._sound("menu_back")
                (self.back if meaning == "back" or self.screen else self.close)()
            case way:
                self._steer(way, wraps=True)

    def repeat(self, control: Control) -> None:
        """A direction that is held goes on acting, but does not go round."""
        way, kind = _MEANINGS.get(control), self.page.rows[self.cursor.row].kind
        if not self.awaiting and (way in ("up", "down") or kind == RowKind.SLIDER):
            self._steer(way, wraps=False)

    def point(self, spot: Spot | None, *, held: bool = False) -> None:
        """The mouse has moved, with its button `held` or not."""
        self._sliding &= held
        if self.awaiting or spot is None:
            return
        if self._sliding:
            self._change(lambda: self.page.rows[self.cursor.row].slide(min(max(spot.share, 0), 1)))
        elif spot.row in self._selectable():
            on_keys = self.page.rows[spot.row].kind == RowKind.KEYS and 0 <= spot.share < 1
            self._select(spot.row, int(spot.share * len(COLUMNS)) if on_keys else self.cursor.column)

    def click(self, spot: Spot | None) -> None:
        self.point(spot)
        if spot is None or spot.row != self.cursor.row:
            return
        row = self.page.rows[spot.row]
        if row.kind == RowKind.SLIDER:
            self._sliding = -_KNOB <= spot.share <= 1 + _KNOB
            self.point(spot, held=True)
        elif row.kind == RowKind.CHOICE and -_KNOB <= spot.share < _LEFT_ARROW:
            self._change(lambda: row.adjust(-1))
        else:
            self._choose(row)

    def scroll(self, rows: int) -> None:
        if not self.awaiting:
            first = min(max(self.cursor.first_shown + rows, 0), max(len(self.page.rows) - MOST_ROWS, 0))
            in_view = min(max(self.cursor.row, first), first + MOST_ROWS - 1)
            self.cursor = Cursor(
                in_view if in_view in self._selectable() else self.cursor.row, self.cursor.column, first
            )

    def _must_be_answered(self) -> bool:
        """Whether the page is a screen that was not reached from another, and has no item that goes back."""
        screen = self.page.screen
        return screen is not None and len(self._stack) == 1 and all(item.does != "back" for item in screen.items)

    def _selectable(self) -> list[int]:
        return [index for index, row in enumerate(self.page.rows) if row.kind != RowKind.TEXT]

    def _choose(self, row: Row) -> None:
        self._sound("menu_choose")
        self.message = ""
        row.choose()

    def _steer(self, way: str | None, *, wraps: bool) -> None:
        step, cursor = -1 if way in ("up", "left") else 1, self.cursor
        row, rows = self.page.rows[cursor.row], self._selectable()
        if way in ("up", "down") and len(rows) == 1:  # The rest is text to read.
            self.scroll(step)
        elif way in ("up", "down"):
            place = rows.index(cursor.row) + step
            if wraps or 0 <= place < len(rows):
                self._select(rows[place % len(rows)], cursor.column)
        elif way in ("left", "right") and row.kind == RowKind.KEYS:
            self._select(cursor.row, (cursor.column + step) % len(COLUMNS))
        elif way in ("left", "right"):
            self._change(lambda: row.adjust(step))

    def _select(self, row: int, column: int) -> None:
        if (row, column) != self.cursor[:2]:
            self._sound("menu_move")
            self.message = ""
            self.cursor = Cursor(row, column, min(max(self.cursor.first_shown, row - MOST_ROWS + 1), row))

    def _change(self, change: Callable[[], object]) -> None:
        before = self.page
        change()
        if self.page != before:
            self._sound("menu_move")
