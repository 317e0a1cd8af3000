"""Which vertices and tiles scroll. Fast64 writes that as C functions from fixed templates, which are matched here."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep.assets.display_list import Coordinate, Scroll
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import is_file, note, read_text
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.cmacro.tokens import sections
from quarterstep.formats.decomp.sources import SourceFiles

SCROLL_FILE = "texscroll.inc.c"

_TEXEL = 32  # In the units of a vertex's s and t.
_TILE_PERIOD = 1024  # In texels.
_LEAST_JUMP = 8  # In texels a tick.
_NEAREST_FOLDERS = 3  # Of those above a declaration's file, in which its scrolls are looked for.
_REAL = r"-?\d{1,9}(?:\.\d*)?(?:e[-+]?\d{1,2})?"
_FUNCTION = re.compile(r"\bvoid\s++(\w++)\s*+\(\s*+(?:void\s*+)?\)\s*+\{")
_CALL = re.compile(r"\b(\w++)\s*+\(\s*+\)\s*+;")
_SUBJECT = re.compile(r"\bsegmented_to_virtual\s*\(\s*&?(\w+)\s*\)")
_SETTING = re.compile(rf"\b(\w++)\s*+=\s*+({_REAL})f?(\s*\*\s*0x20)?\s*[;,]")
_MOVED = re.compile(r"\.tc\[([01])\]\s*\+=\s*delta([XY])")
_DELTA = re.compile(rf"\bdelta([XY])\s*=\s*\(int\)\s*\(\s*(?:({_REAL})f?\s*\*\s*0x20|(amplitude\w\s*\*\s*frequency))")
_SHIFT = re.compile(
    r"\bif\s*\(\s*--\s*(?P<counter>\w+)|(?P<closing>\})|\bshift_(?P<axis>[st])(?P<down>_down)?\s*\(\s*\w+\s*,"
    r"\s*(?P<index>\d{1,6})\s*,\s*PACK_TILESIZE\s*\(\s*(?P<whole>-?\d{1,6})\s*,\s*(?P<quarters>-?\d{1,6})\s*\)"
)


class VertexScroll(NamedTuple):
    rows: range  # Of its array.
    scroll: Scroll


class TileScroll(NamedTuple):
    command: int  # The number of a `gsDPSetTileSize` in its list, once macros are expanded.
    scroll: Scroll  # In texels.


class Scrolls:
    """One level's, by the names of vertex arrays and display lists. A file is read when something beside it is."""

    def __init__(self, sources: SourceFiles) -> None:
        self._sources = sources
        self._vertices: defaultdict[str, list[VertexScroll]] = defaultdict(list)
        self._tiles: defaultdict[str, list[TileScroll]] = defaultdict(list)
        self._searched: set[Path | str] = set()
        self.used: set[str] = set()  # The arrays and lists that have been found to scroll.

    def add(self, array: str, scroll: VertexScroll) -> None:
        if scroll not in self._vertices[array]:
            self._vertices[array].append(scroll)

    def of_vertices(self, array: Declaration) -> tuple[VertexScroll, ...]:
        self._look_beside(array)
        if array.name in self._vertices:
            self.used.add(array.name)
        return tuple(self._vertices.get(array.name, ()))

    def of_tiles(self, commands: Declaration) -> tuple[TileScroll, ...]:
        self._look_beside(commands)
        if commands.name in self._tiles:
            self.used.add(commands.name)
        return tuple(self._tiles.get(commands.name, ()))

    def _look_beside(self, declaration: Declaration) -> None:
        project = self._sources.project
        if not project or project.is_mod or declaration.source.path in self._searched:  # A mod's C is never run.
            return
        self._searched.add(declaration.source.path)
        for folder in Path(declaration.source.path).parents[:_NEAREST_FOLDERS]:
            if folder not in self._searched and project.may_read(path := folder / SCROLL_FILE):
                self._searched.add(folder)
                note(path)
                if is_file(path):
                    self._read(path)

    def _read(self, path: Path) -> None:
        try:
            functions = list(_functions(path))
        except QuarterstepError as error:
            self._sources.excuse(error, "its textures stand still")
            return
        called = {name for _, body, _ in functions for name in _CALL.findall(body)}
        for name, body, where in functions:
            if (name in called or not called) and (subject := _SUBJECT.search(body)):
                self._read_function(subject[1], body, name, where)

    def _read_function(self, subject: str, body: str, name: str, where: Source) -> None:
        settings = {key: float(value) * (_TEXEL if texels else 1) for key, value, texels in _SETTING.findall(body)}
        tiles, vertices = list(_tile_scrolls(body, settings)), list(_vertex_scrolls(body, settings))
        if tiles:
            self._tiles[subject] += tiles
        for scroll in vertices:
            self.add(subject, scroll)
        if len(vertices) < len(_MOVED.findall(body)):
            self._sources.warn(f"{where}: {name} scrolls neither steadily nor in a wave, so its texture stands still")


def _functions(path: Path) -> Iterator[tuple[str, str, Source]]:
    """The name of each, all the text from there to the next, and its place."""
    for line, text in sections(read_text(path), str(path)):
        heads = list(_FUNCTION.finditer(text))
        done = 0
        for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=False):
            line += text.count("\n", done, head.start())
            done = head.start()
            yield head[1], text[head.end() : end], Source(str(path), line)


def _vertex_scrolls(body: str, settings: dict[str, float]) -> Iterator[VertexScroll]:
    rows = range(int(settings.get("count", 0)))
    deltas = {letter: (speed, wave) for letter, speed, wave in _DELTA.findall(body)}
    for axis, letter in _MOVED.findall(body):
        coordinate = Coordinate.T if axis == "1" else Coordinate.S
        speed, is_wave = deltas.get(letter, ("", ""))
        if speed:
            period = abs(settings.get("width" if letter == "X" else "height", 0)) or 0x10000
            yield VertexScroll(rows, Scroll(coordinate, math.trunc(float(speed) * _TEXEL), period))
        elif is_wave:
            amplitude, frequency, offset = (
                settings.get(name + letter, 0) for name in ("amplitude", "frequency", "offset")
            )
            # The template takes a quarter of a turn for a whole one.
            wave = Scroll(coordinate, amplitude * frequency * _TEXEL, frequency=frequency / 4, phase=offset / 4)
            yield VertexScroll(rows, wave)


def _tile_scrolls(body: str, settings: dict[str, float]) -> Iterator[TileScroll]:
    interval = 1
    for found in _SHIFT.finditer(body):
        if found["counter"]:
            interval = max(int(settings.get(found["counter"], 1)), 1)
        elif found["closing"]:
            interval = 1
        else:
            texels = int(found["whole"]) + int(found["quarters"]) / 4
            step = texels if found["down"] else -texels  # To move a tile's origin on is to sample it earlier.
            coordinate = Coordinate.S if found["axis"] == "s" else Coordinate.T
            # Whole frames of a strip of pictures must not slide.
            is_jump = interval > 1 or abs(texels) >= _LEAST_JUMP
            scroll = Scroll(coordinate, step / interval, _TILE_PERIOD, interval if is_jump else 0)
            yield TileScroll(int(found["index"]), scroll)
