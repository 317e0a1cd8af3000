"""Works out the paint that a state of the classic machine gives to triangles."""

from typing import Any

import numpy as np

from quarterstep.assets.display_list import Blending, Coordinate, Fog, Paint, Picture, Sampler, Scroll
from quarterstep.formats.decomp.graphics.gbi import COMBINERS, FORMATS, PACKED, Mode
from quarterstep.formats.decomp.graphics.placeholders import placeholder
from quarterstep.formats.decomp.graphics.state import WHITE, Shading, State
from quarterstep.formats.decomp.graphics.texels import PALETTE_ADDRESS, TexelLoad, Tile, pixels_of, size_of
from quarterstep.numeric.records import Array

_LEVEL_ENOUGH = 0.75  # The rise of the normal of what a placeholder paints as a floor.
_FAR_OFF = 0.9  # A fixed depth beyond this makes a backdrop.


class Paints:
    """One level's. `missing` has the names of the textures that got placeholders."""

    def __init__(self) -> None:
        self.missing: set[str] = set()
        self._pictures: dict[Any, Picture | None] = {}

    def of(self, state: State, shading: Shading, triangles: Array) -> Paint:
        """What a combiner does not use is left at its default, so that more triangles share a batch."""
        combiner, state = _cycles(state), state._replace(blending=_blending(state))
        used, lit = " ".join(combiner), shading.modes & Mode.LIGHTING
        generated = ""
        if lit and shading.modes & Mode.TEXTURE_GEN:
            generated = "linear" if shading.modes & Mode.TEXTURE_GEN_LINEAR else "sphere"
        first, second = (self._sampler(state, n, shading, triangles) if f"TEXEL{n}" in used else None for n in (0, 1))
        return Paint(
            combiner,
            (first, second),
            state.environment if "ENV" in used else WHITE,
            state.primitive if "PRIMITIVE" in used else WHITE,
            state.detail,
            shading.lights if lit and ("SHADE" in used or generated) else None,
            generated,
            Fog(state.fog_color[:3], *shading.fog_factors) if state.blends_fog and shading.modes & Mode.FOG else None,
            "back" if state.modes & Mode.CULL_BACK else "front" if state.modes & Mode.CULL_FRONT else "",
            state.blending,
            bool(lit and shading.modes & PACKED),
            tuple(scroll for scroll in shading.scrolls if scroll.coordinate < Coordinate.S),
        )

    def _sampler(self, state: State, number: int, shading: Shading, triangles: Array) -> Sampler | None:
        index = state.tile + number & 7
        if state.tiles[index] == Tile():  # There is no second texture.
            index = state.tile
        tile = state.tiles[index]
        if not (load := _covering(state.loads, tile.address)):
            return None
        s, t = (axis._replace(low=0, high=axis.high - axis.low) for axis in (tile.s, tile.t))
        size = np.array(size_of(cornered := tile._replace(s=s, t=t)))
        if picture := self._picture(state, cornered, load):
            size = np.minimum(picture.pixels.shape[1::-1], size)
        else:
            picture = self._placeholder(load.texture.name, state.blending, tile, triangles)
        scale = np.multiply(shading.scale, (tile.s.gain, tile.t.gain)) / 32 / size
        centring = 0 if state.filter == "POINT" else 0.5  # Filtering takes whole numbers for the middles of texels.
        offset = (centring - np.array([tile.s.low, tile.t.low]) / 4) / size
        scrolls = (*_in_the_picture(shading.scrolls, scale), *_in_the_picture(state.tile_scrolls[index], 1 / size))
        return Sampler(picture, (*scale.tolist(), *offset.tolist()), scrolls)

    def _picture(self, state: State, tile: Tile, load: TexelLoad) -> Picture | None:
        palette, bank = None, 16 * tile.palette if tile.size == 0 else 0
        if tile.size <= 1 and (state.palette_format != "NONE" or tile.format == FORMATS.index("CI")):
            palette = _covering(state.palettes, PALETTE_ADDRESS + bank)
        texels, nearest = (
            (tile, load, palette, "IA" if state.palette_format == "IA" else "RGBA"),
            state.filter == "POINT",
        )
        if (texels, nearest) not in self._pictures:
            pixels = pixels_of(*texels)
            self._pictures[texels, nearest] = None if pixels is None else Picture(pixels, _repeats(tile), nearest)
        return self._pictures[texels, nearest]

    def _placeholder(self, name: str, blending: Blending, tile: Tile, triangles: Array) -> Picture:
        self.missing.add(name)
        pixels = placeholder(name, blending, floor=_is_floor(triangles), repeats=any(_repeats(tile)))
        picture = self._pictures.get(key := (id(pixels), _repeats(tile))) or Picture(
            pixels, _repeats(tile), False, True
        )
        self._pictures[key] = picture
        return picture


def _in_the_picture(scrolls: tuple[Scroll, ...], scale: Array) -> list[Scroll]:
    """Those of s and t, in widths and heights of the picture."""
    factors = dict(zip((Coordinate.S, Coordinate.T), scale.tolist(), strict=True))
    return [scroll.scaled(factors[scroll.coordinate]) for scroll in scrolls if scroll.coordinate in factors]


def _repeats(tile: Tile) -> tuple[bool, bool]:
    return not tile.s.clamps, not tile.t.clamps


def _blending(state: State) -> Blending:
    blending = state.blending
    if state.depth_source == "PRIM" and state.fixed_depth > _FAR_OFF:
        blending = blending._replace(backdrop=True)
    elif state.depth_source == "PRIM" or not state.modes & Mode.ZBUFFER:
        blending = blending._replace(tests_depth=False, writes_depth=False)
    if state.alpha_test == "DITHER":
        return blending._replace(translucent=True)
    if state.alpha_test == "THRESHOLD" and state.blend_color[3] and not blending.translucent:
        return blending._replace(cutout=True)
    return blending


def _covering(loads: tuple[TexelLoad, ...], address: int) -> TexelLoad | None:
    return max((load for load in loads if load.address <= address), key=lambda load: load.address, default=None)


def _cycles(state: State) -> tuple[str, ...]:
    """In the second cycle the two textures change places. A list may count on its game to have chosen two cycles."""
    first, second = state.combiner[:8], state.combiner[8:]
    chained = first != second and any(name.startswith("COMBINED") for name in second)
    if second == COMBINERS["G_CC_PASS2"] or not (chained or (state.cycles == "2CYCLE" and first != second)):
        return first
    swapped = {f"TEXEL{n}{part}": f"TEXEL{1 - n}{part}" for n in (0, 1) for part in ("", "_ALPHA")}
    return first + tuple(swapped.get(name, name) for name in second)


def _is_floor(rows: Array) -> bool:
    normals = np.cross(rows[:, 1, :3] - rows[:, 0, :3], rows[:, 2, :3] - rows[:, 0, :3])
    return bool(normals[:, 1].sum() > _LEVEL_ENOUGH * np.linalg.norm(normals, axis=1).sum())
