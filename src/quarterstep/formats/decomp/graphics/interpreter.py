"""Runs display lists once, as the classic machine would each frame, and keeps what they draw as batches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.display_list import Blending, Color, Light, Paint, Painted, PaintedTriangles, Scroll
from quarterstep.errors import Source
from quarterstep.formats.decomp.graphics.commands import VERTEX_SLOTS, DisplayList
from quarterstep.formats.decomp.graphics.gbi import PACKED, Mode
from quarterstep.formats.decomp.graphics.normals import unpacked
from quarterstep.formats.decomp.graphics.paints import Paints
from quarterstep.formats.decomp.graphics.scrolling import VertexScroll
from quarterstep.formats.decomp.graphics.state import Shading, State
from quarterstep.formats.decomp.graphics.texels import (
    WORD_BYTES,
    TexelLoad,
    Tile,
)
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.script.names import Layer

_INDEX_BITS = 32  # A slot holds a vertex's index in these, and the number of its `_Origin` above.
_EMPTY, _UNKNOWN = -1, -2  # Slots that were never loaded, and ones loaded from an array that is missing.


class _Origin(NamedTuple):
    vertices: Array
    shading: Shading
    pose: Array
    scrolls: tuple[VertexScroll, ...]


class DisplayListInterpreter:
    """Takes the lists of one model or area, in the order in which they are drawn."""

    def __init__(self, sources: SourceFiles, paints: Paints) -> None:
        self._sources, self._paints = sources, paints
        self._state, self._layer, self._pose = State(), -1, np.eye(4)
        self._slots = [_EMPTY] * VERTEX_SLOTS
        self._origins: list[_Origin] = []
        self._latest: tuple[Any, ...] = (None, None, None)
        self._drawn: dict[State, list[int]] = {}
        self._corners: list[int] | None = None  # Of the present state.
        self._done: dict[tuple[DisplayList, State], tuple[Painted, State]] = {}
        self._borrows = False

    def paint(self, commands: DisplayList, layer: int, pose: Array) -> Painted:
        """`pose` places the list in its model at rest, for triangles that use vertices which an earlier list loaded."""
        if layer != self._layer:
            self._layer = layer
            self.set({"blending": _layer_blending(layer), "blends_fog": False})
        key = commands, self._state
        if key in self._done:
            painted, self._state = self._done[key]
            return painted
        self._drawn, self._corners, self._pose, self._borrows = {}, None, pose, False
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
        self._set_ends(number, old.s.low, old.t.low, old.s.high, old.t.high)

    def tile_size(self, number: int, *ends: int) -> None:
        self._set_ends(number, *ends)
        if self._state.tile_scrolls[number]:
            self.scroll_tile(number, ())

    def scroll_tile(self, number: int, scrolls: tuple[Scroll, ...]) -> None:
        old = self._state.tile_scrolls
        self.set({"tile_scrolls": (*old[:number], scrolls, *old[number + 1 :])})

    def _set_ends(self, number: int, left: int, top: int, right: int, bottom: int) -> None:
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
            self.set({memory: (*kept, TexelLoad(address, image[0], image[1] + start, max(row_bytes, 0)))})

    def vertices(
        self, array: Array | None, offset: int, count: int, slot: int, scrolls: tuple[VertexScroll, ...] = ()
    ) -> None:
        self._slots[slot : slot + count] = [_UNKNOWN if array is None else _EMPTY] * count
        if array is None:
            return
        state = self._state
        if array is not self._latest[0] or state is not self._latest[1] or self._pose is not self._latest[2]:
            shading = Shading(state.modes, state.lights[: state.light_count + 1], state.scale, state.fog_factors)
            self._origins.append(_Origin(array, shading, self._pose, scrolls))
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
                    parts.setdefault(self._paints.of(state, shading, rows), []).append(_shaded(rows, state, shading))
        return Painted(tuple(PaintedTriangles(paint, np.concatenate(rows)) for paint, rows in parts.items()))

    def _by_shading(self, corners: Array) -> Iterator[tuple[Shading, Array]]:
        """Triangles as (n, 3, 10), grouped by how their first corner was loaded."""
        corners = corners[(corners >= 0).all(axis=1)]
        numbers, indices = (corners >> _INDEX_BITS).reshape(-1), (corners & (1 << _INDEX_BITS) - 1).reshape(-1)
        rows, order = np.zeros((len(numbers), 10), np.float32), np.argsort(numbers, kind="stable")
        shadings: dict[Shading, int] = {}
        groups = np.zeros(len(numbers), np.int64)
        for chosen in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else ():
            origin = self._origins[numbers[chosen[0]]]
            rows[chosen] = origin.vertices[indices[chosen]]
            groups[chosen] = shadings.setdefault(origin.shading, len(shadings))
            if origin.scrolls:
                for index in np.unique(indices[chosen]).tolist():
                    scrolls = tuple(each.scroll for each in origin.scrolls if index in each.rows)
                    group = shadings.setdefault(origin.shading._replace(scrolls=scrolls), len(shadings))
                    groups[chosen[indices[chosen] == index]] = group
            if origin.pose is not self._pose:
                self._borrows = True
                rows[chosen, :3] = matrices.apply(np.linalg.pinv(self._pose) @ origin.pose, rows[chosen, :3])
        for shading, group in shadings.items():
            if (own := groups[::3] == group).any():
                yield shading, rows.reshape(-1, 3, 10)[own]


def _layer_blending(layer: int) -> Blending:
    translucent, decal = layer >= Layer.TRANSPARENT, layer in (Layer.OPAQUE_DECAL, Layer.TRANSPARENT_DECAL)
    return Blending(translucent, layer == Layer.ALPHA, decal, True, not translucent and not decal)


def _shaded(rows: Array, state: State, shading: Shading) -> Array:
    """Vertices as a batch holds them."""
    values = rows[..., 6:].astype(np.int64) & 0xFF
    flags = rows[..., 3]
    if not state.modes & Mode.SHADING_SMOOTH:
        values[:] = values[:, :1]
        flags = flags[:, [0, 0, 0]]
    colors = values / 255
    tints = []
    if shading.modes & Mode.LIGHTING and shading.modes & PACKED:
        tints = [values[..., :3] / 255]
        colors[..., :3] = unpacked(flags, shading.modes)
    elif shading.modes & Mode.LIGHTING:
        colors[..., :3] = ((values[..., :3] ^ 0x80) - 0x80) / 127
    if shading.modes & Mode.FOG:  # The fog takes the place of alpha, and leaves the triangle solid.
        colors[..., 3] = 1
    return np.concatenate([rows[..., :3], rows[..., 4:6], colors, *tints], axis=2, dtype=np.float32).reshape(
        3 * len(rows), -1
    )
