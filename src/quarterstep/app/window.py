"""The window."""

import os
import sys

import pygame

from quarterstep.errors import QuarterstepError
from quarterstep.render.context import no_opengl, window_context

_BLIND_DRIVERS = ("dummy", "offscreen", "evdev")
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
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
        try:
            self._open(size, samples=0)
            # Smooth edges would halve the frame rate of software OpenGL.
            if not any(name in self.context.info["GL_RENDERER"].lower() for name in _SOFTWARE_RENDERERS):
                self._open(size, samples=4)
        except Exception as error:  # The OpenGL binding raises plain `Exception`.
            pygame.display.quit()
            raise no_opengl(error) from None
        self.name(title)

    def name(self, title: str) -> None:
        pygame.display.set_caption(title)

    def _open(self, size: tuple[int, int], *, samples: int) -> None:
        """Open the window afresh, giving up smooth edges and then vertical sync if the driver refuses them."""
        for attempt, (count, vsync) in enumerate(((samples, 1), (0, 1), (0, 0))):
            if attempt or samples:
                pygame.display.quit()
                pygame.display.init()
            for attribute, value in (
                *_ATTRIBUTES,
                (pygame.GL_MULTISAMPLEBUFFERS, min(count, 1)),
                (pygame.GL_MULTISAMPLESAMPLES, count),
            ):
                pygame.display.gl_set_attribute(attribute, value)
            try:
                pygame.display.set_mode(size, pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE, vsync=vsync)
                break
            except pygame.error:
                if not vsync:
                    raise
        self.context = window_context()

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
