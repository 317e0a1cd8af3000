"""What the renderer gives to a painter: something that draws one type of display list with shaders of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from quarterstep.numeric.records import Array
from quarterstep.render.shaders import MOST_LIGHTS
from quarterstep.scene.traversal import Lens

_LIGHT_SLOTS = (2, 4, 8, MOST_LIGHTS)


class Setting(NamedTuple):
    """What all the draws of one pass share. It is a new object for each pass of each frame."""

    lens: Lens
    camera: Array  # 4 x 4, from offsets from the eye, along the world's axes, to clip space.
    depth_buffer: bool
    time: float  # Seconds.
    under_water: bool
    uniforms: dict[str, Any]  # For `Program.set`: `camera`, `time`, and those of the shaders' shared pieces.
    fine_grain: float  # Triangles up to this long take point lights at their vertices.

    @property
    def has_lights(self) -> bool:
        return bool(self.uniforms["light_count"])

    def lighting(self, grain: float) -> str:
        """What it adds to a variant of the mesh shaders, for triangles that are so long."""
        if not (count := self.uniforms["light_count"]):
            return ""
        if grain <= self.fine_grain:
            return " VERTEX_LIGHTS"
        return f" POINT_LIGHTS LIGHT_SLOTS={next(slots for slots in _LIGHT_SLOTS if slots >= count)}"


class Painter(Protocol):
    def paint(self, draws: Sequence[tuple[Any, Array]], layer: int, setting: Setting) -> None:
        """Draw display lists in order, each with its 4 x 4 matrix from its own space to offsets from the eye.

        Depth and blending are set as the layer asks. Any state but the framebuffer and viewport may be left changed.
        """
