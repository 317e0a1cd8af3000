"""The levels of picture quality, and the automatic choice among them."""

import statistics
import time
from typing import Any, NamedTuple

from quarterstep.errors import choice

QUALITIES = ("auto", "low", "medium", "high")
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_SLOWEST_FRAME = 1 / 29
_FRAMES_JUDGED = 45


class Quality(NamedTuple):
    shading: str  # The shader variant that takes the sun's shadows, if any does.
    shade_side: int  # Of the shadow map.
    edges: str  # `sharp`, `filtered` or `multisampled`.


SETTINGS = {
    "low": Quality("", 0, "sharp"),
    "medium": Quality("SHADED", 2048, "filtered"),
    "high": Quality("SOFTLY_SHADED", 4096, "multisampled"),
}


class Governor:
    """Holds the quality. `auto` starts at high, or medium on software OpenGL, and steps down while frames are slow."""

    def __init__(self, context: Any, name: str) -> None:
        self._automatic = choice("the quality", name, QUALITIES) == "auto"
        software = any(word in context.info["GL_RENDERER"].lower() for word in _SOFTWARE_RENDERERS)
        self.name = name if not self._automatic else "medium" if software else "high"
        self._times: list[float] = []

    def count_frame(self) -> None:
        if not self._automatic or self.name == "low":
            return
        self._times.append(time.perf_counter())
        if len(self._times) > _FRAMES_JUDGED:
            if statistics.median(b - a for a, b in zip(self._times, self._times[1:], strict=False)) > _SLOWEST_FRAME:
                self.name = QUALITIES[QUALITIES.index(self.name) - 1]
            self._times.clear()
