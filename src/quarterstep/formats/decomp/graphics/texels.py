"""Textures: their bytes or PNG files, and the picture that a tile makes of what has been loaded."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.errors import QuarterstepError
from quarterstep.files import is_file, note, read_bytes
from quarterstep.formats import textures
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.cmacro.preprocessor import Absent
from quarterstep.formats.decomp.data import numbers
from quarterstep.formats.decomp.graphics.gbi import BITS, CLAMP, FORMATS, MIRROR
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.numeric.once import once_property
from quarterstep.numeric.records import Array

WORD_BYTES = 8  # Texture memory is addressed in these.
PALETTE_ADDRESS = 256

_LARGEST_MASK = 11
_ITEM_BYTES = {"u16": 2, "s16": 2, "u32": 4, "s32": 4, "u64": 8, "s64": 8}
_BUILT_FROM = re.compile(r"(.*?)(\.inc\.c|\.png)?")
_PATH = re.compile(r'\s*\{?\s*"([^"\0]+)"\s*\}?\s*')
_FORMAT_SUFFIX = re.compile(r"\.(rgba|ia|i|ci)(\d+)\.png$")


class Texture:
    """An array of texels. It has `data`, or a `png` from which a build would make that, or neither."""

    def __init__(self, sources: SourceFiles, name: str, declaration: Declaration | None) -> None:
        self.name, self._sources, self._declaration = name, sources, declaration
        self.item_bytes = _ITEM_BYTES.get(declaration.type, 1) if declaration else 1
        self._decoded: dict[tuple[str, int], Array] = {}

    @once_property
    def data(self) -> Array | None:
        if not self._declaration or self._wanted(self._declaration):
            return None
        values = numbers(self._sources, self._declaration)
        return values.astype(f">u{self.item_bytes}").view(np.uint8) if len(values) else None

    @once_property
    def png(self) -> Array | None:
        """As (height, width, 4), and as its format would store it."""
        if not self._declaration or not (wanted := self._wanted(self._declaration)):
            return None
        paths = [Path(_BUILT_FROM.fullmatch(str(place))[1] + ".png") for place in wanted.places]  # type: ignore[index]
        if not (path := next(filter(is_file, paths), None)):
            for each in paths:
                if each.parent.is_dir() and self._sources.may_read(each, self._declaration):
                    note(each.parent)
            return None
        if not self._sources.may_read(path, self._declaration):
            raise QuarterstepError(f"the texture {path.name!r} leaves the project's folder", where=wanted.source)
        pixels = textures.decode(
            read_bytes(path), path.name, lambda text: self._sources.warn(f"{wanted.source}: {text}")
        )
        suffix = _FORMAT_SUFFIX.search(path.name)
        return pixels if pixels is None or not suffix else _as_stored(pixels, suffix[1].upper(), int(suffix[2]))

    def _wanted(self, declaration: Declaration) -> Absent | None:
        """The file that it includes; or that it names in a string, as the ports to the PC have it."""
        project = self._sources.project
        wanted = next(iter(declaration.absent), None)
        if (
            not wanted
            and project
            and (named := _PATH.fullmatch(declaration.texts[0].text if declaration.texts else ""))
        ):
            wanted = Absent(named[1], (project.root / named[1],), declaration.source)
        if wanted and project and project.is_mod:  # Its paths may begin in these folders.
            inner = (project.root / folder / wanted.name for folder in ("levels", "actors"))
            return wanted._replace(places=(*wanted.places, *inner))
        return wanted

    @property
    def is_missing(self) -> bool:
        return self.data is None and self.png is None

    def texels(self, format: str, bits: int) -> Array:
        """Rows of red, green, blue and alpha; or indices, for a palette."""
        if (format, bits) not in self._decoded:
            assert self.data is not None
            self._decoded[format, bits] = _decode(self.data, format, bits)
        return self._decoded[format, bits]


class TexelLoad(NamedTuple):
    """A part of a texture in texture memory, from a word's `address`."""

    address: int
    texture: Texture
    start: int  # In bytes.
    row_bytes: int  # Of the texture that a rectangle was cut from; 0 for a block, whose rows the tile decides.


class Axis(NamedTuple):
    """A tile along s or t. Its ends are in quarters of a texel."""

    flags: int = 0
    mask: int = 0
    shift: int = 0
    low: int = 0
    high: int = 0

    @property
    def clamps(self) -> bool:
        return bool(self.flags & CLAMP) or not self.mask

    @property
    def gain(self) -> float:
        return 2.0 ** (-self.shift if self.shift <= 10 else 16 - self.shift)

    def indices(self, available: int) -> Array:
        """The texel at each step of one period, or from one clamped edge to the other."""
        period = min(1 << min(self.mask or _LARGEST_MASK, _LARGEST_MASK), max(available, 1))
        length = min((self.high - self.low) // 4 + 1, 1 << _LARGEST_MASK) if self.high > self.low else period
        mirrors = self.flags & MIRROR and self.mask
        steps = np.arange(length if self.clamps else 2 * period if mirrors else period)
        return np.where(mirrors and steps // period % 2, period - 1 - steps % period, steps % period)


class Tile(NamedTuple):
    format: int = 0
    size: int = 2
    line: int = 0  # Words to a row.
    address: int = 0
    palette: int = 0
    s: Axis = Axis()
    t: Axis = Axis()


def pixels_of(tile: Tile, load: TexelLoad, palette: TexelLoad | None, palette_format: str) -> Array | None:
    """What a tile shows, with its mirroring and clamping written out; None if the texture is missing."""
    texture, format, bits = load.texture, FORMATS[min(tile.format, 4)], BITS[tile.size & 3]
    start = (load.start + (tile.address - load.address) * WORD_BYTES) * 8 // bits
    row_bytes = load.row_bytes or tile.line * WORD_BYTES * (2 if bits == 32 else 1)
    row = row_bytes * 8 // bits or len(tile.s._replace(flags=CLAMP).indices(1 << _LARGEST_MASK))
    if texture.is_missing:
        return None
    if texture.png is not None:
        texels = texture.png.reshape(-1, 4)
        if texture.png.shape[1] > row and not start and len(texels) > 4096 * 8 // bits:  # Too large for the machine.
            return _stretched(texture.png, tile)
    else:
        texels = texture.texels("CI" if palette and bits <= 8 else format, bits)
    across, down = tile.s.indices(row), tile.t.indices(-((start - len(texels)) // row))
    if not len(texels):
        return None
    found = texels[(start + down[:, None] * row + across) % len(texels)]
    return found if found.ndim == 3 else _looked_up(found, tile, palette, palette_format)


def size_of(tile: Tile) -> tuple[int, int]:
    """How many texels across and down the picture of a tile stands for, if its texture is as large as it says."""
    return len(tile.s.indices(1 << _LARGEST_MASK)), len(tile.t.indices(1 << _LARGEST_MASK))


def _stretched(pixels: Array, tile: Tile) -> Array:
    """A replacement at a higher resolution, over the whole of one period."""
    for axis, settings in ((1, tile.s), (0, tile.t)):
        if settings.flags & MIRROR and not settings.clamps:
            pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
    return pixels


def _looked_up(indices: Array, tile: Tile, palette: TexelLoad | None, format: str) -> Array | None:
    if palette is None or palette.texture.data is None:
        return None
    colors = palette.texture.texels(format, 16)
    bank = 16 * tile.palette if BITS[tile.size & 3] == 4 else 0
    first = palette.start // 2 + PALETTE_ADDRESS + bank - palette.address
    return colors[(indices.astype(np.int64) + first) % len(colors)] if len(colors) else None


def _decode(data: Array, format: str, bits: int) -> Array:
    if bits == 32:
        return data[: len(data) // 4 * 4].reshape(-1, 4)
    if bits == 16:
        values = data[: len(data) // 2 * 2].view(">u2").astype(np.int64)
    else:
        values = (np.stack([data >> 4, data & 15], axis=1).reshape(-1) if bits == 4 else data).astype(np.int64)
    if format == "CI" and bits <= 8:
        return values.astype(np.uint8)
    if format == "IA":
        alpha_bits = {4: 1, 8: 4, 16: 8}[bits]
        parts = [(alpha_bits, bits - alpha_bits)] * 3 + [(0, alpha_bits)]
    else:
        parts = [(11, 5), (6, 5), (1, 5), (0, 1)] if bits == 16 else [(0, bits)] * 4
    channels = [((values >> shift & (1 << width) - 1) * 510 // ((1 << width) - 1) + 1) // 2 for shift, width in parts]
    return np.stack(channels, axis=1).astype(np.uint8)


def _as_stored(pixels: Array, format: str, bits: int) -> Array:
    pixels = pixels.copy()
    if format in ("I", "IA"):
        pixels[..., :3] = pixels[..., :3].mean(axis=2, keepdims=True).round()
    if format == "I":
        pixels[..., 3] = pixels[..., 0]
    elif format == "CI" or (format, bits) in (("RGBA", 16), ("IA", 4)):
        pixels[..., 3] = np.where(pixels[..., 3], 255, 0)
    return pixels
