"""The levels of picture quality, and the automatic choice among them."""

import itertools
import statistics
import time
from typing import Any, NamedTuple

from quarterstep.errors import choice

LARGEST_SIDE = 8192  # Of a picture.
QUALITIES = ("auto", "low", "medium", "high")
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_SLOWEST_FRAME = 1 / 29
_TRIAL_SECONDS, _LEAST_FRAMES = 2, 10  # The median frame is judged, so a stall counts for nothing.


class Quality(NamedTuple):
    name: str
    shading: str  # The shader variant that takes the sun's shadows, if any does.
    shadow_map_side: int  # Of the shadow map.
    edges: str  # `sharp`, `filtered` or `multisampled`.
    lights: int  # The most point lights that shine at once.
    fine_grain: float  # Triangles up to this share of the smallest light's radius are lit only at their corners.


_LADDER = (
    Quality("high", "SOFTLY_SHADED", 4096, "multisampled", 16, 0.1),
    Quality("medium", "SHADED", 2048, "filtered", 8, 0.25),
    Quality("medium", "SHADED", 2048, "sharp", 8, 0.25),  # Only on the way down: smooth edges go before shadows.
    Quality("low", "", 0, "sharp", 4, 0.6),
)
SOFTWARE_LADDER = _LADDER[1:]  # What `auto` chooses from on software OpenGL.


class Governor:
    """Holds the quality. `auto` starts at high, or medium on software OpenGL, and steps down while frames are slow."""

    def __init__(self, context: Any, name: str) -> None:
        self._automatic = choice("the quality", name, QUALITIES) == "auto"
        if self._automatic:
            software = any(word in context.info["GL_RENDERER"].lower() for word in _SOFTWARE_RENDERERS)
            name = (SOFTWARE_LADDER if software else _LADDER)[0].name
        self._best = next(quality for quality in _LADDER if quality.name == name)
        self.start_afresh()

    def start_afresh(self) -> None:
        self.quality = self._best
        self._times: list[float] = []

    def hold(self, quality: Quality) -> None:
        self._automatic = False
        self._best = quality
        self.quality = quality

    def count_frame(self) -> None:
        if not self._automatic or self.quality is _LADDER[-1]:
            return
        self._times.append(time.perf_counter())
        if len(self._times) > _LEAST_FRAMES and self._times[-1] - self._times[0] > _TRIAL_SECONDS:
            if statistics.median(b - a for a, b in itertools.pairwise(self._times)) > _SLOWEST_FRAME:
                self.quality = _LADDER[_LADDER.index(self.quality) + 1]
            self._times.clear()
