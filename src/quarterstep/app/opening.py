"""Starts play. If the engine must be compiled first, the window opens at once and shows how far that is."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

import pygame

from quarterstep.app.game import Game
from quarterstep.app.photograph import FOR_SHOWING
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.overlay import Overlay
from quarterstep.app.window import Window
from quarterstep.numeric.kernels import expecting, prepare
from quarterstep.numeric.progress import reported_to
from quarterstep.world.world import World

_BACKGROUND = 0.07, 0.09, 0.2
_SHORTEST_FRAME = 0.7  # Seconds. While a frame is drawn, the workers get no new jobs.


def open_and_play(make_world: Callable[[], World], **options: Any) -> None:
    """Play until the window is closed. The options are those of `Game`."""
    screen = _ProgressScreen()
    with contextlib.suppress(_Closed), contextlib.ExitStack() as unless_it_plays:
        unless_it_plays.callback(screen.close)
        with expecting(*FOR_SHOWING), reported_to(screen.show):
            world = make_world()
            prepare()
        game = Game(world, window=screen.window, **options)
        unless_it_plays.pop_all()
        with contextlib.closing(game):
            game.run()


class _Closed(BaseException):
    """The window was closed before play began. It is no `Exception`, so that a level's own code lets it pass."""


class _ProgressScreen:
    """It has no window until there is progress to show."""

    def __init__(self) -> None:
        self.window: Window | None = None
        self._next_frame = 0.0

    def show(self, share: float) -> None:
        if not self.window:
            self.window = Window("Quarterstep")
            self._overlay = Overlay(self.window.context)
            self._hud = Hud(self._overlay, str, time.perf_counter)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            raise _Closed
        if time.perf_counter() >= self._next_frame:
            self._draw(self.window, share)
            self._next_frame = time.perf_counter() + _SHORTEST_FRAME

    def _draw(self, window: Window, share: float) -> None:
        window.name(f"Quarterstep is getting ready: {share:.0%}")
        window.begin()
        window.context.clear(*_BACKGROUND)
        self._overlay.begin(window.size)
        self._hud.text("Quarterstep", "centre", offset=(0, -80), size=64, color="#ffd75e")
        self._hud.bar(share, "centre", offset=(0, 10), size=(480, 24), color="#5ec8ff")
        self._hud.text("Compiling the engine for this computer", "centre", offset=(0, 60))
        self._hud.text("This happens only on the first start.", "centre", offset=(0, 95), size=18, color="#aab4d8")
        window.show()

    def close(self) -> None:
        if self.window:
            self.window.close()
