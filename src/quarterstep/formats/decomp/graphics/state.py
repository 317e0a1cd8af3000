"""What the classic machine remembers between commands."""

from typing import NamedTuple

from quarterstep.assets.display_list import Blending, Color, Light, Scroll
from quarterstep.formats.decomp.graphics.gbi import COMBINERS, Mode
from quarterstep.formats.decomp.graphics.texels import (
    TexelLoad,
    Texture,
    Tile,
)

WHITE = (1.0, 1.0, 1.0, 1.0)
_USUAL_LIGHTS = (Light(WHITE[:3], (0x28, 0x28, 0x28)), *[Light((0.25, 0.25, 0.25), (0x28, 0x28, 0x28))] * 9)


class State(NamedTuple):
    """What carries from one list to the next. The defaults are those with which a frame starts."""

    modes: int = Mode.ZBUFFER | Mode.SHADE | Mode.SHADING_SMOOTH | Mode.CULL_BACK | Mode.LIGHTING
    combiner: tuple[str, ...] = COMBINERS["G_CC_SHADE"] * 2
    cycles: str = "1CYCLE"
    filter: str = "BILERP"
    palette_format: str = "NONE"
    alpha_test: str = "NONE"
    depth_source: str = "PIXEL"
    fixed_depth: float = 0
    blending: Blending = Blending()
    blends_fog: bool = False
    environment: Color = WHITE
    primitive: Color = WHITE
    detail: float = 0
    blend_color: Color = (0, 0, 0, 0)
    fog_color: Color = WHITE
    fog_factors: tuple[float, ...] = (0, 0)
    lights: tuple[Light, ...] = _USUAL_LIGHTS
    light_count: int = 1
    scale: tuple[float, ...] = (1, 1)
    tile: int = 0
    tiles: tuple[Tile, ...] = (Tile(),) * 8
    tile_scrolls: tuple[tuple[Scroll, ...], ...] = ((),) * 8
    image: tuple[Texture, int, int, int] | None = None  # With its first byte, the bits of a texel, and its width.
    loads: tuple[TexelLoad, ...] = ()
    palettes: tuple[TexelLoad, ...] = ()


class Shading(NamedTuple):
    """What is decided as a vertex is loaded."""

    modes: int
    lights: tuple[Light, ...]
    scale: tuple[float, ...]
    fog_factors: tuple[float, ...]
    scrolls: tuple[Scroll, ...] = ()
