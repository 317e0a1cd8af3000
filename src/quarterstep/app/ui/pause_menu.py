"""The pause menu in the window: what opens it, and how a frame's presses reach it."""

from quarterstep.app.input.bindings import PAUSE, Control
from quarterstep.app.input.controls import Controls, Presses
from quarterstep.app.settings import Settings
from quarterstep.app.ui.menu import CLICK, Menu, Spot
from quarterstep.app.ui.menu_picture import page_picture, spot_at
from quarterstep.app.ui.overlay import Overlay
from quarterstep.app.ui.pages import Pages


class PauseMenu:
    def __init__(self, menu: Menu, pages: Pages, settings: Settings, controls: Controls, overlay: Overlay) -> None:
        self._menu = menu
        self._pages = pages
        self._settings = settings
        self._controls = controls
        self._overlay = overlay
        self._pointer = (0, 0)

    def take(self, presses: Presses) -> bool:
        """Say whether the frame's presses were the menu's, and so not the character's."""
        menu, was_open = self._menu, self._menu.is_open
        self._pointer = presses.pointer or self._pointer
        if was_open and presses.pointer and CLICK not in presses.controls:
            menu.point(self._spot(), held=self._controls.is_down(CLICK))
        for control in presses.controls:
            self._press(control)
            was_open |= menu.is_open
        if menu.is_open:
            menu.scroll(-presses.wheel)
            if presses.repeated:
                menu.repeat(presses.repeated)
        return was_open

    def draw(self) -> None:
        if (menu := self._menu).is_open:
            self._overlay.show(page_picture, menu.page, menu.cursor, bool(menu.awaiting), anchor=(0.5, 0.5))

    def _press(self, control: Control) -> None:
        menu, asks_for_help = self._menu, self._settings.bindings.action_of(control) == "help"
        if not menu.is_open:
            if control in PAUSE or asks_for_help:
                menu.open(self._pages.moves if asks_for_help else self._pages.pause)
        elif asks_for_help and menu.page == self._pages.moves():
            menu.back()
        elif control == CLICK and not menu.awaiting:
            menu.click(self._spot())
        else:
            menu.press(control)

    def _spot(self) -> Spot | None:
        return spot_at(self._menu.page, self._menu.cursor, self._overlay.from_centre(self._pointer))
