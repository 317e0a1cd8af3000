"""The pages of the pause menu, and of a game's own screens."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from quarterstep.app.input.bindings import ACTIONS, GAMEPAD, KEYBOARD, Control, can_bind, label
from quarterstep.app.input.controls import Controls
from quarterstep.app.session import Session
from quarterstep.app.settings import RANGES, Settings
from quarterstep.app.ui.canvas import Line, TextRun, with_keys, wrapped
from quarterstep.app.ui.menu import COLUMNS, Menu, Page, Row, RowKind
from quarterstep.level.buttons import OwnButton
from quarterstep.level.screens import TITLE, MenuItem, Screen
from quarterstep.render.quality import QUALITIES
from quarterstep.world.frame import Frame

_MOVES = {
    "Triple jump": "Run, and {jump} on each landing",
    "Long jump": "Run, then {crouch} and {jump}",
    "Backflip": "Stand, hold {crouch} and {jump}",
    "Side flip": "Run, turn back and {jump}",
    "Wall kick": "{jump} just as you hit a wall",
    "Ground pound": "{crouch} in the air",
    "Punch, dive": "{attack} when still, or at a run",
    "Swim": "{jump} for a stroke",
    "Turn back time": "Hold {rewind}",
}
_MENU_KEYS = {
    KEYBOARD: {"choose": "Enter", "back": "Esc", "clear": "Delete", "cancel": "Esc"},
    GAMEPAD: {"choose": "A", "back": "B", "clear": "X", "cancel": "Start"},
}
_FOOTER = "{choose} Choose     {back} Back"
_HELP_WIDTH = 330
_OFF_ON = {False: "Off", True: "On"}


class Pages:
    """`start_over` does something that sends the character back, and `stop` ends play."""

    def __init__(
        self,
        menu: Menu,
        session: Session,
        settings: Settings,
        controls: Controls,
        *,
        start_over: Callable[[Callable[[], None]], None],
        stop: Callable[[], None],
    ) -> None:
        self._menu = menu
        self._session = session
        self._settings = settings
        self._controls = controls
        self._start_over = start_over
        self._stop = stop
        self._frame = Frame(session.world)
        self._back = Row("Back", choose=menu.back)

    def pause(self) -> Page:
        session = self._session
        rows = (
            Row("Resume", choose=self._menu.close),
            *map(self._item, self._frame.looks.pause_items.values()),
            self._going("Restart", session.restart),
            *([self._going("Leave the course", session.leave_course)] if session.away else []),
            self._link("Moves", self.moves),
            self._link("Controls", self._bindings),
            self._link("Settings", self._options),
            *([self._link("Erase progress", self._erasing)] if session.save else []),
            Row("Quit", choose=self._stop),
        )
        return Page("Paused", rows, 340, self._footer())

    def show(self, name: str) -> None:
        """Open one of the game's screens. The title has nothing behind it to go back to."""
        if name == TITLE:
            self._menu.close()
        self._menu.open(partial(self._screen, self._frame.looks.screens[name]))

    def moves(self) -> Page:
        own = {self._title(action): each.help or f"{{{each.name}}}" for action, each in self._own_buttons().items()}
        withheld = [f"{{{action}}}" for action in self._frame.looks.withheld]
        moves = own | {name: how for name, how in _MOVES.items() if name not in own}
        allowed = [(name, how) for name, how in moves.items() if not any(key in how for key in withheld)]
        rows = (
            Row(" " if number else name, RowKind.TEXT, text=line)
            for name, how in allowed
            for number, line in enumerate(wrapped(with_keys(how, self._controls.label), 16, _HELP_WIDTH))
        )
        return Page("Moves", (*rows, self._back), 560, self._footer())

    def _screen(self, screen: Screen) -> Page:
        return Page(screen.heading, tuple(map(self._item, screen.items)), 560, screen=screen)

    def _item(self, item: MenuItem) -> Row:
        return Row(item.label, choose=partial(self._carry_out, item))

    def _carry_out(self, item: MenuItem) -> None:
        menu, session = self._menu, self._session
        pages = {"moves": self.moves, "controls": self._bindings, "settings": self._options}
        match item.does:
            case "resume":
                menu.close()
            case "back":
                menu.back()
            case "restart":
                self._start_over(session.restart)
            case "new_game" if session.save and session.save.progress:
                menu.open(self._erasing)
            case "new_game":
                self._start_over(session.erase_progress)
            case "quit":
                self._stop()
            case str(name) if name in pages:
                menu.open(pages[name])
            case str(name):
                with session.catching():
                    item.check(self._frame.looks.screens)
                    self.show(name)
            case function:
                menu.close()
                session.call(function)

    def _options(self) -> Page:
        rows = (
            self._slider("Music", "music"),
            self._slider("Effects", "effects"),
            self._slider("Camera speed", "camera_speed"),
            self._choice("Invert left and right", "invert_x", _OFF_ON),
            self._choice("Invert up and down", "invert_y", _OFF_ON),
            self._slider("Field of view", "field_of_view"),
            self._choice("Less camera motion", "calm_camera", _OFF_ON),
            self._choice("Quality", "quality", {name: name.capitalize() for name in QUALITIES}),
            self._choice("Full screen", "full_screen", _OFF_ON),
        )
        return Page("Settings", (*rows, self._back), 560, self._footer())

    def _bindings(self) -> Page:
        known = dict.fromkeys(["jump", "attack", "crouch", *self._own_buttons(), *ACTIONS])
        actions = [action for action in known if action not in self._frame.looks.withheld]
        rows = *map(self._keys, actions), Row("Reset all controls", choose=self._reset), self._back
        footer = "{choose} Change     {clear} Clear     {back} Back"
        if self._menu.awaiting:
            what = "a key or a mouse button" if COLUMNS[self._menu.cursor.column][0] == KEYBOARD else "a gamepad button"
            footer = f"Press {what}, or {{cancel}} to keep this one"
        return Page("Controls", rows, 720, self._footer(footer))

    def _erasing(self) -> Page:
        warning = Row("", RowKind.TEXT, text=(TextRun("All that you have won will be gone for good."),))
        rows = (
            warning,
            Row("Keep my progress", choose=self._menu.back),
            self._going("Erase it", self._session.erase_progress),
        )
        return Page("Erase progress?", rows, 440, self._footer())

    def _footer(self, text: str = _FOOTER) -> Line:
        return with_keys(self._menu.message or text, _MENU_KEYS[self._controls.device].get)

    def _link(self, text: str, page: Callable[[], Page]) -> Row:
        return Row(text, choose=partial(self._menu.open, page))

    def _going(self, text: str, deed: Callable[[], None]) -> Row:
        return Row(text, choose=partial(self._start_over, deed))

    def _slider(self, text: str, setting: str) -> Row:
        (low, high, step), value = RANGES[setting], getattr(self._settings, setting)

        def put(wanted: float) -> None:
            setattr(self._settings, setting, min(max(round(wanted / step) * step, low), high))

        return Row(
            text,
            RowKind.SLIDER,
            (f"{value}%",),
            share=(value - low) / (high - low),
            adjust=lambda steps: put(value + steps * step),
            slide=lambda share: put(low + share * (high - low)),
        )

    def _choice(self, text: str, setting: str, names: dict[Any, str]) -> Row:
        values, value = list(names), getattr(self._settings, setting)

        def turn(steps: int = 1) -> None:
            setattr(self._settings, setting, values[(values.index(value) + steps) % len(values)])

        return Row(text, RowKind.CHOICE, (names[value],), choose=turn, adjust=turn)

    def _own_buttons(self) -> Mapping[str, OwnButton]:
        return self._settings.bindings.own

    def _title(self, action: str) -> str:
        own = self._own_buttons().get(action)
        return own.name.replace("_", " ").capitalize() if own else ACTIONS[action].title

    def _keys(self, action: str) -> Row:
        menu, bindings = self._menu, self._settings.bindings
        controls = (bindings.control(action, *column) for column in COLUMNS)
        return Row(
            self._title(action),
            RowKind.KEYS,
            tuple(label(control) if control else "" for control in controls),
            choose=lambda: setattr(menu, "awaiting", partial(self._offer, action)),
            clear=lambda: bindings.clear(action, *COLUMNS[menu.cursor.column]),
        )

    def _offer(self, action: str, control: Control) -> bool:
        (device, slot), bindings = COLUMNS[self._menu.cursor.column], self._settings.bindings
        if control.device != device or not can_bind(control):
            return False
        if loser := bindings.bind(action, slot, control):
            left = bindings.first(loser, device)
            has = f"now has {label(left)}" if left else f"now has nothing on the {device}"
            self._menu.message = f"{label(control)} was taken from “{self._title(loser)}”, which {has}"
        return True

    def _reset(self) -> None:
        self._settings.bindings.reset()
        self._menu.message = "The controls are as they first were"
