"""Runs display lists once, as the classic machine would each frame, and keeps what they draw as batches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.painted import Batch, Blending, Color, Fog, Light, Paint, Painted, Picture, Sampler
from quarterstep.errors import Source
from quarterstep.formats.decomp.gbi import COMBINERS, Mode
from quarterstep.formats.decomp.lists import VERTEX_SLOTS, DisplayList
from quarterstep.formats.decomp.placeholders import placeholder
from quarterstep.formats.decomp.sources import Sources
from quarterstep.formats.decomp.texels import PALETTE_ADDRESS, WORD_BYTES, Load, Texture, Tile, pixels_of, size_of
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.script.names import Layer

_WHITE = (1.0, 1.0, 1.0, 1.0)
_USUAL_LIGHTS = (Light(_WHITE[:3], (0x28, 0x28, 0x28)), *[Light((0.25, 0.25, 0.25), (0x28, 0x28, 0x28))] * 9)
_INDEX_BITS = 32  # A slot holds a vertex's index in these, and the number of its `_Origin` above.
_EMPTY, _UNKNOWN = -1, -2  # Slots that were never loaded, and ones loaded from an array that is missing.
_LEVEL_ENOUGH = 0.75  # The rise of the normal of what a placeholder paints as a floor.


class State(NamedTuple):
    """What carries from one list to the next. The defaults are those with which a frame starts."""

    modes: int = Mode.ZBUFFER | Mode.SHADE | Mode.SHADING_SMOOTH | Mode.CULL_BACK | Mode.LIGHTING
    combiner: tuple[str, ...] = COMBINERS["G_CC_SHADE"] * 2
    cycles: str = "1CYCLE"
    filter: str = "BILERP"
    palette_format: str = "NONE"
    alpha_test: str = "NONE"
    blending: Blending = Blending()
    blends_fog: bool = False
    environment: Color = _WHITE
    primitive: Color = _WHITE
    detail: float = 0
    blend_color: Color = (0, 0, 0, 0)
    fog_color: Color = _WHITE
    fog_factors: tuple[float, ...] = (0, 0)
    lights: tuple[Light, ...] = _USUAL_LIGHTS
    light_count: int = 1
    scale: tuple[float, ...] = (1, 1)
    tile: int = 0
    tiles: tuple[Tile, ...] = (Tile(),) * 8
    image: tuple[Texture, int, int, int] | None = None  # With its first byte, the bits of a texel, and its width.
    loads: tuple[Load, ...] = ()
    palettes: tuple[Load, ...] = ()


class _Shading(NamedTuple):
    """What is decided as a vertex is loaded."""

    modes: int
    lights: tuple[Light, ...]
    scale: tuple[float, ...]
    fog_factors: tuple[float, ...]


class _Origin(NamedTuple):
    vertices: Array
    shading: _Shading
    pose: Array


class Machine:
    """Takes the lists of one model or area, in the order in which they are drawn. `pictures` is shared by a level."""

    def __init__(self, sources: Sources, pictures: dict[Any, Picture], missing: set[str]) -> None:
        self._sources, self._pictures, self._missing = sources, pictures, missing
        self._state, self._layer, self._pose = State(), -1, np.eye(4)
        self._slots = [_EMPTY] * VERTEX_SLOTS
        self._origins: list[_Origin] = []
        self._latest: tuple[Any, ...] = (None, None, None)
        self._drawn: dict[State, list[int]] = {}
        self._corners: list[int] | None = None  # Of the present state.
        self._done: dict[tuple[DisplayList, State], tuple[Painted, State]] = {}
        self._borrows = self._incomplete = False

    def paint(self, commands: DisplayList, layer: int, pose: Array) -> Painted:
        """`pose` places the list in its model at rest, for triangles that use vertices which an earlier list loaded."""
        if layer != self._layer:
            self._layer = layer
            self.set({"blending": _layer_blending(layer), "blends_fog": False})
        key = commands, self._state
        if key in self._done:
            painted, self._state = self._done[key]
            return painted
        self._drawn, self._corners, self._pose, self._borrows, self._incomplete = {}, None, pose, False, False
        self.run(commands)
        painted = self._finish()
        if not self._borrows:
            self._done[key] = painted, self._state
        return painted

    def run(self, commands: DisplayList) -> None:
        for name, *arguments in commands.commands:
            getattr(self, name)(*arguments)

    def set(self, changes: dict[str, Any]) -> None:
        self._state, self._corners = self._state._replace(**changes), None

    def modes(self, clear: int, set: int) -> None:
        self.set({"modes": self._state.modes & ~clear | set})

    def light(self, slot: int, color: Color, direction: tuple[float, ...] | None) -> None:
        if 1 <= slot <= len(lights := self._state.lights):
            own = Light(color, direction if direction and any(direction) else lights[slot - 1].direction)
            self.set({"lights": (*lights[: slot - 1], own, *lights[slot:])})

    def tile(self, number: int, tile: Tile) -> None:
        old = self._state.tiles[number]
        self._put_tile(number, tile)
        self.tile_size(number, old.s.low, old.t.low, old.s.high, old.t.high)

    def tile_size(self, number: int, left: int, top: int, right: int, bottom: int) -> None:
        tile = self._state.tiles[number]
        s, t = tile.s._replace(low=left, high=right), tile.t._replace(low=top, high=bottom)
        self._put_tile(number, tile._replace(s=s, t=t))

    def _put_tile(self, number: int, tile: Tile) -> None:
        self.set({"tiles": (*self._state.tiles[:number], tile, *self._state.tiles[number + 1 :])})

    def load_block(self, number: int, left: int, top: int, last: int) -> None:
        if image := self._state.image:
            bits, width = image[2:]
            self._load(
                "loads", number, (top * width + left) * bits // 8, 0, (last - left + 1) * bits // 8 // WORD_BYTES
            )

    def load_tile(self, number: int, left: int, top: int, right: int, bottom: int) -> None:
        self.tile_size(number, left, top, right, bottom)
        if image := self._state.image:
            bits, width = image[2:]
            words = ((right - left) // 4 + 1) * ((bottom - top) // 4 + 1) * bits // 8 // WORD_BYTES
            self._load("loads", number, (top // 4 * width + left // 4) * bits // 8, width * bits // 8, words)

    def load_palette(self, number: int, count: int) -> None:
        self._load("palettes", number, 0, 0, count)

    def _load(self, memory: str, number: int, start: int, row_bytes: int, words: int) -> None:
        if image := self._state.image:
            address = self._state.tiles[number].address
            kept = [old for old in getattr(self._state, memory) if not 0 <= old.address - address < max(words, 1)]
            self.set({memory: (*kept, Load(address, image[0], image[1] + start, max(row_bytes, 0)))})

    def vertices(self, array: Array | None, offset: int, count: int, slot: int) -> None:
        self._slots[slot : slot + count] = [_UNKNOWN if array is None else _EMPTY] * count
        if array is None:
            return
        state = self._state
        if array is not self._latest[0] or state is not self._latest[1] or self._pose is not self._latest[2]:
            shading = _Shading(state.modes, state.lights[: state.light_count + 1], state.scale, state.fog_factors)
            self._origins.append(_Origin(array, shading, self._pose))
            self._latest = array, state, self._pose
        first, count = (len(self._origins) - 1 << _INDEX_BITS) + offset, max(min(count, len(array) - offset), 0)
        self._slots[slot : slot + count] = range(first, first + count)

    def triangles(self, slots: list[int], where: Source) -> None:
        if self._corners is None:
            self._corners = self._drawn.setdefault(self._state, [])
        held = self._slots
        corners = [held[slot] for slot in slots]
        if _EMPTY in corners:
            self._sources.warn(f"{where}: a triangle after this uses a vertex that was not loaded, so it is left out")
        self._corners += corners

    def _finish(self) -> Painted:
        parts: dict[Paint, list[Array]] = {}
        for state, corners in self._drawn.items():
            for shading, rows in self._by_shading(np.array(corners, np.int64).reshape(-1, 3)):
                if state.modes & Mode.CULL_FRONT == 0 or state.modes & Mode.CULL_BACK == 0:
                    parts.setdefault(self._paint(state, shading, rows), []).append(_shaded(rows, state, shading))
        batches = tuple(Batch(paint, np.concatenate(rows)) for paint, rows in parts.items())
        points = np.concatenate([batch.vertices[:, :3] for batch in batches] or [np.zeros((1, 3))])
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        return Painted(
            batches, tuple(centre.tolist()), float(np.linalg.norm(points - centre, axis=1).max()), not self._incomplete
        )

    def _by_shading(self, corners: Array) -> Iterator[tuple[_Shading, Array]]:
        """Triangles as (n, 3, 10), grouped by how their first corner was loaded."""
        corners = corners[(corners >= 0).all(axis=1)]
        numbers, indices = (corners >> _INDEX_BITS).reshape(-1), (corners & (1 << _INDEX_BITS) - 1).reshape(-1)
        rows, order = np.zeros((len(numbers), 10), np.float32), np.argsort(numbers, kind="stable")
        shadings: dict[_Shading, int] = {}
        groups = np.zeros(len(numbers), np.int64)
        for chosen in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else ():
            origin = self._origins[numbers[chosen[0]]]
            rows[chosen], groups[chosen] = (
                origin.vertices[indices[chosen]],
                shadings.setdefault(origin.shading, len(shadings)),
            )
            if origin.pose is not self._pose:
                self._borrows = True
                rows[chosen, :3] = matrices.apply(np.linalg.pinv(self._pose) @ origin.pose, rows[chosen, :3])
        for shading, group in shadings.items():
            if (own := groups[::3] == group).any():
                yield shading, rows.reshape(-1, 3, 10)[own]

    def _paint(self, state: State, shading: _Shading, rows: Array) -> Paint:
        combiner, blending = _cycles(state), state.blending
        if not state.modes & Mode.ZBUFFER:
            blending = blending._replace(tests_depth=False, writes_depth=False)
        if state.alpha_test == "DITHER" or (state.alpha_test == "THRESHOLD" and state.blend_color[3]):
            blending = (
                blending._replace(translucent=True)
                if state.alpha_test == "DITHER"
                else blending._replace(cutout=not blending.translucent)
            )
        used = " ".join(combiner)
        lit = bool(shading.modes & Mode.LIGHTING)
        generated = (
            ("linear" if shading.modes & Mode.TEXTURE_GEN_LINEAR else "sphere")
            if lit and shading.modes & Mode.TEXTURE_GEN
            else ""
        )
        first, second = (
            self._sampler(state._replace(blending=blending), number, shading, rows)
            if f"TEXEL{number}" in used
            else None
            for number in (0, 1)
        )
        fogs = state.blends_fog and shading.modes & Mode.FOG
        return Paint(
            combiner,
            (first, second),
            state.environment if "ENV" in used else _WHITE,
            state.primitive if "PRIMITIVE" in used else _WHITE,
            state.detail,
            shading.lights if lit and ("SHADE" in used or generated) else None,
            generated,
            Fog(state.fog_color[:3], *shading.fog_factors) if fogs else None,
            "back" if state.modes & Mode.CULL_BACK else "front" if state.modes & Mode.CULL_FRONT else "",
            blending,
        )

    def _sampler(self, state: State, number: int, shading: _Shading, rows: Array) -> Sampler | None:
        tile = state.tiles[state.tile + number & 7]
        if number and tile == Tile():  # There is no second texture.
            tile = state.tiles[state.tile]
        if not (load := _covering(state.loads, tile.address)):
            return None
        indexed = tile.size <= 1 and (state.palette_format != "NONE" or tile.format == 2)
        palette = (
            _covering(state.palettes, PALETTE_ADDRESS + (16 * tile.palette if tile.size == 0 else 0))
            if indexed
            else None
        )
        nearest, palette_format = state.filter == "POINT", "IA" if state.palette_format == "IA" else "RGBA"
        repeats = not tile.s.clamps, not tile.t.clamps
        s, t = (axis._replace(low=0, high=axis.high - axis.low) for axis in (tile.s, tile.t))
        placed = tile._replace(s=s, t=t)
        key: Any = placed, load, palette, palette_format, nearest
        if key not in self._pictures and (pixels := pixels_of(placed, load, palette, palette_format)) is not None:
            self._pictures[key] = Picture(pixels, repeats, nearest)
        if key in self._pictures:
            picture = self._pictures[key]
            size = np.minimum(picture.pixels.shape[1::-1], size_of(placed))
        else:
            self._missing.add(load.texture.name)
            pixels = placeholder(load.texture.name, state.blending, floor=_is_floor(rows), repeats=any(repeats))
            picture = self._pictures.setdefault((id(pixels), repeats), Picture(pixels, repeats, False))
            size, self._incomplete = np.array(size_of(placed)), True
        scale = np.multiply(shading.scale, (tile.s.gain, tile.t.gain)) / 32 / size
        offset = ((0 if nearest else 0.5) - np.array([tile.s.low, tile.t.low]) / 4) / size
        return Sampler(picture, (*scale.tolist(), *offset.tolist()))


def _layer_blending(layer: int) -> Blending:
    translucent, decal = layer >= Layer.TRANSPARENT, layer in (Layer.OPAQUE_DECAL, Layer.TRANSPARENT_DECAL)
    return Blending(translucent, layer == Layer.ALPHA, decal, True, not translucent and not decal)


def _covering(loads: tuple[Load, ...], address: int) -> Load | None:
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


def _shaded(rows: Array, state: State, shading: _Shading) -> Array:
    """Vertices as a batch holds them."""
    values = rows[..., 6:].astype(np.int64) & 0xFF
    if not state.modes & Mode.SHADING_SMOOTH:
        values[:] = values[:, :1]
    colors = values / 255
    if shading.modes & Mode.LIGHTING:
        colors[..., :3] = ((values[..., :3] ^ 0x80) - 0x80) / 127
    if shading.modes & Mode.FOG:  # The fog takes the place of alpha, and leaves the triangle solid.
        colors[..., 3] = 1
    return np.concatenate([rows[..., :3], rows[..., 4:6], colors], axis=2, dtype=np.float32).reshape(-1, 9)
