"""The pause menu and a game's screens in the window: what opens them, and how a frame's presses reach them."""

from collections.abc import Callable

from quarterstep.app.input.bindings import PAUSE, Control
from quarterstep.app.input.controls import Controls, Presses
from quarterstep.app.settings import Settings
from quarterstep.app.ui import screen_picture
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.menu import CLICK, Menu, Spot
from quarterstep.app.ui.menu_picture import page_picture, spot_at
from quarterstep.app.ui.overlay import Overlay
from quarterstep.app.ui.pages import Pages
from quarterstep.level.screens import HudFunction, Screen

_DEAF_SECONDS = 0.6  # A screen that breaks into play ignores the presses that were meant for the character.


class PauseMenu:
    def __init__(self, menu: Menu, pages: Pages, settings: Settings, controls: Controls, overlay: Overlay) -> None:
        self._menu = menu
        self._pages = pages
        self._settings = settings
        self._controls = controls
        self._overlay = overlay
        self._pointer = (0, 0)
        self._screen: Screen | None = None  # The one that was drawn last,
        self._seconds = 0.0  # and for how long.
        self._deaf = 0.0
        self._hud = Hud(overlay, controls.label, lambda: self._seconds)

    def break_in(self, name: str) -> None:
        """Open a screen that the game has asked for."""
        self._menu.close()
        self._pages.show(name)
        self._deaf = _DEAF_SECONDS

    def take(self, presses: Presses) -> bool:
        """Say whether the frame's presses were the menu's, and so not the character's."""
        menu, was_open = self._menu, self._menu.is_open
        self._pointer = presses.pointer or self._pointer
        if was_open and self._deaf > 0:
            return True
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

    def draw(self, seconds: float, call: Callable[[HudFunction, Hud], None]) -> None:
        """`call` runs a function of the game's that draws."""
        menu, screen = self._menu, self._menu.screen
        self._seconds = self._seconds + seconds if screen is self._screen else seconds
        self._screen = screen
        self._deaf -= seconds
        if not menu.is_open:
            return
        if (page := menu.page).screen is None:
            self._overlay.show(page_picture, page, menu.cursor, bool(menu.awaiting), anchor=(0.5, 0.5))
            return
        screen_picture.draw_veil(self._hud, page.screen)
        if page.screen.draw:
            call(page.screen.draw, self._hud)
        screen_picture.draw_words(self._hud, page.screen)
        if self._deaf <= 0:
            items, shift = page._replace(screen=None), screen_picture.items_shift(page)
            self._overlay.show(screen_picture.items_picture, items, menu.cursor, anchor=(0.5, 0.5), shift=shift)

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
        page, place = self._menu.page, self._overlay.from_centre(self._pointer)
        return screen_picture.item_at(page, place) if page.screen else spot_at(page, self._menu.cursor, place)
