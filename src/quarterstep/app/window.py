"""The window."""

import contextlib
import os
import sys

import pygame
from PIL import Image

from quarterstep.app.ui.hud_pictures import icon
from quarterstep.errors import QuarterstepError
from quarterstep.render.context import no_opengl, window_context

_BLIND_DRIVERS = ("dummy", "offscreen", "evdev")
_ATTRIBUTES = (
    (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
    (pygame.GL_CONTEXT_MINOR_VERSION, 3),
    (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
    (pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, 1),
    (pygame.GL_DEPTH_SIZE, 24),
)


def has_display() -> bool:
    """Whether a window could be seen."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        return False
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in _BLIND_DRIVERS


class Window:
    """A resizable OpenGL window."""

    def __init__(self, title: str, size: tuple[int, int] = (960, 540)) -> None:
        if not has_display():
            hint = "`quarterstep run` and `quarterstep shot` work without one"
            raise QuarterstepError("there is no display to open a window on", hint=hint)
        self._title = ""
        self._windowed_size = size
        self._fills_screen = False
        self._vsync = 1
        try:
            self._open()
        except Exception as error:  # The OpenGL binding raises plain `Exception`.
            pygame.display.quit()
            raise no_opengl(error) from None
        self.name(title)

    def name(self, title: str) -> None:
        if title != self._title:
            self._title = title
            pygame.display.set_caption(title)

    def set_icon(self, picture: Image.Image | None) -> None:
        """None is for the engine's own."""
        shown = picture or icon()
        pygame.display.set_icon(pygame.image.frombytes(shown.tobytes(), shown.size, "RGBA"))

    def fill_screen(self, wanted: bool) -> None:
        """Take up the whole desktop, or go back to the window's last size. The OpenGL context stays."""
        if wanted != self._fills_screen:
            self._windowed_size = self.size if wanted else self._windowed_size
            self._fills_screen = wanted
            with contextlib.suppress(pygame.error):  # Not every desktop allows it.
                self._set_mode()
                if not wanted:  # SDL ignored the size while the window still filled the screen.
                    self._set_mode()

    def _open(self) -> None:
        """Give up vertical sync if the driver refuses it."""
        self.set_icon(None)
        for attribute, value in _ATTRIBUTES:
            pygame.display.gl_set_attribute(attribute, value)
        try:
            self._set_mode()
        except pygame.error:
            self._vsync = 0
            self._set_mode()
        self.context = window_context()

    def _set_mode(self) -> None:
        size, manner = ((0, 0), pygame.FULLSCREEN) if self._fills_screen else (self._windowed_size, pygame.RESIZABLE)
        pygame.display.set_mode(size, pygame.OPENGL | pygame.DOUBLEBUF | manner, vsync=self._vsync)

    @property
    def size(self) -> tuple[int, int]:
        width, height = pygame.display.get_window_size()
        return max(width, 1), max(height, 1)

    def begin(self) -> None:
        """Get ready to draw a frame."""
        screen = self.context.screen
        screen.viewport = screen.scissor = (0, 0, *self.size)
        screen.use()

    def show(self) -> None:
        pygame.display.flip()

    def close(self) -> None:
        self.context.gc_mode = None  # What is left goes with the context.
        pygame.display.quit()
